"""What release 0.1.0 stored opens whole, and means what it did."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from checkout import ROOT

from kro_logic import check
from kro_logic.cli.main import main
from kro_logic.project.config import load_settings

pytestmark = pytest.mark.usefixtures("in_repository")

# The default of 0.1.0. The sample writes `bytes`, on which kro 0.9.4 itself fails.
TEST = ["test", "--kro-version", "0.9.3"]


def take(sample):
    shutil.copytree(ROOT / "fixtures/stored" / sample, ".", dirs_exist_ok=True)


def edit(file, old, new):
    Path(file).write_text(Path(file).read_text().replace(old, new))


def test_a_baseline_of_format_1_hides_each_finding_that_it_did():
    take("baseline-1")
    rows = json.loads(Path("kro-logic-baseline.json").read_text())["findings"]
    report = check(fail_on="warning")
    hidden = Counter((each.span.file, each.rule) for each in report.baselined)
    assert hidden == {(row["file"], row["rule"]): row["count"] for row in rows}
    assert report.ok and not report.stale_baseline_entries
    edit("named.yaml", "spec.name", "spec.nope")
    assert [each.span.file for each in check(select="refusal").findings] == ["named.yaml"]


def test_every_key_of_the_configuration(capsys):
    take("configuration")
    settings = load_settings()
    assert settings.options.kro_versions == ("0.9.2", "0.9.3")
    assert (settings.fail_on, settings.unsafe_fixes, settings.options.jobs) == ("warning", True, 1)
    assert main(["check"]) == 1
    findings = json.loads(capsys.readouterr().out)["findings"]
    assert [(each["file"], each["severity"], each["rule"]) for each in findings] == [
        ("old/old.yaml", "warning", "unknown-field"),
        ("old/store.yaml", "warning", "missing-schema"),
        ("shop.yaml", "error", "required-labels"),
        ("spare.yaml", "error", "unused-field"),
        ("spare.yaml", "error", "required-labels"),
        ("west/twin.yaml", "error", "duplicate-name"),
    ]


def test_a_test_file_and_its_snapshot_pass_untouched(capsys):
    take("tests")
    (snapshot,) = Path("__snapshots__").glob("*/*.yaml")
    before = snapshot.read_bytes()
    assert main(TEST) == 0 and "2 passed" in capsys.readouterr().out
    assert snapshot.read_bytes() == before


@pytest.mark.parametrize("file", ["shop.yaml", "login.yaml"])
def test_a_snapshot_in_the_clear_still_sees_a_changed_secret(file):
    take("tests")
    edit(file, "dummy-", "other-")
    assert main(TEST) == 1


def test_pulled_schemas_are_found_and_read():
    take("pulled")
    verdicts = {each.name: each.verdict for each in check().documents}
    assert verdicts == {"shop": "accepted", "typo": "refused"}


def test_update_conceals_what_a_first_snapshot_held_in_the_clear():
    take("tests")
    assert main([*TEST, "--update"]) == main(TEST) == 0
    (snapshot,) = Path("__snapshots__").glob("*/*.yaml")
    assert "dummy" not in snapshot.read_text() and "ZHVtbXk" not in snapshot.read_text()


def test_a_baseline_of_format_1_hides_an_obsolete_crd_that_is_now_only_counted():
    take("baseline-1-crd")
    report = check()
    assert (report.findings, len(report.baselined)) == ((), 1)
