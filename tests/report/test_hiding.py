"""Ignore comments, severities, overrides and the baseline."""

import json
from pathlib import Path

import pytest
from workspace import MISSPELT, rgd, write

from kro_logic import UsageError, check
from kro_logic.cli.main import main

pytestmark = pytest.mark.usefixtures("in_repository")
BASELINE = Path("kro-logic-baseline.json")
BAD = rgd(value=MISSPELT)
IGNORE = "# kro-logic: ignore[refusal]"


def shown(*paths, **settings):
    return [(each.span.file, each.severity) for each in check(*paths, **settings).findings]


@pytest.mark.parametrize(
    "text",
    [
        rgd(value=f"{MISSPELT}  {IGNORE} because"),
        rgd(value=f"|-  {IGNORE}\n            text\n            {MISSPELT}"),
        BAD.replace("    - id:", f"    {IGNORE}\n\n    # more\n    - id:"),
        BAD.replace("resources:", f"resources:  {IGNORE}").replace("\n", "\r\n"),
        BAD + "# kro-logic: ignore-file[refusal]\n",
    ],
)
def test_a_comment_hides_the_finding_and_not_the_verdict(text):
    write({"web.yaml": text})
    report = check()
    assert (report.findings, len(report.ignored)) == ((), 1)
    assert report.documents[0].verdict == "refused"


def test_a_comment_does_not_reach_its_neighbours():
    write({"web.yaml": BAD.replace("        metadata:", f"        metadata:  {IGNORE}")})
    assert [each.category for each in check().findings] == ["lint", "refusal"]


def test_text_that_looks_like_a_comment_hides_nothing():
    write({"web.yaml": rgd(value=f"|-\n            {MISSPELT}  {IGNORE}")})
    assert shown() == [("web.yaml", "error")]


def test_a_comment_is_unused_only_if_its_rule_was_looked_for():
    write({"web.yaml": rgd(value="x  # kro-logic: ignore[hazard]")})
    assert [each.rule for each in check(ignore="unused-field").findings] == ["unused-ignore"]
    assert shown(select="lint", ignore="unused-field") == []


def test_severities_and_overrides(monkeypatch):
    names = {"a.yaml": "one", "old/b.yaml": "two", "old/older/c.yaml": "three"}
    write({file: rgd(name, MISSPELT) for file, name in names.items()})
    config = "[severity]\nrefusal = 'warning'\n"
    config += "[[overrides]]\npaths = 'old/'\nseverity = { refusal = 'error' }\n"
    write({"kro-logic.toml": config + "[[overrides]]\npaths = '/old/older'\nignore = 'refusal'"})
    assert shown() == [("a.yaml", "warning"), ("old/b.yaml", "error")]
    monkeypatch.chdir("old")
    assert shown() == [("b.yaml", "error")]


def test_a_severity_for_an_unknown_rule_is_an_error():
    write({"web.yaml": BAD, "kro-logic.toml": "severity = { refusel = 'note' }"})
    with pytest.raises(UsageError, match=r"kro-logic\.toml: no rule or category `refusel`"):
        check()


def test_a_baseline_survives_moved_lines_and_another_working_folder(monkeypatch):
    write({"app/web.yaml": BAD})
    assert main(["check", "--write-baseline"]) == 0
    write({"app/web.yaml": ("# moved\n\n" + BAD).replace("  ", "    ").replace("- ", "-   ")})
    monkeypatch.chdir("app")
    report = check()
    assert report.ok and len(report.baselined) == 1 and not check(baseline=False).ok


def test_only_new_findings_fail():
    write({"web.yaml": BAD})
    main(["check", "--write-baseline"])
    write({"web.yaml": BAD + f"          other: {MISSPELT}\n"})
    assert [each.span.line for each in check().findings] == [21]


def test_writing_drops_what_is_gone_and_keeps_what_the_run_did_not_cover():
    write({f"{name}.yaml": rgd(name, MISSPELT) for name in ("fixed", "deleted", "apart")})
    main(["check", "--write-baseline"])
    write({"fixed.yaml": rgd("fixed")})
    Path("deleted.yaml").unlink()
    assert check("fixed.yaml").stale_baseline_entries == 2
    main(["check", "fixed.yaml", "--write-baseline", "--ignore", "unused-field"])
    assert [row["file"] for row in json.loads(BASELINE.read_text())["findings"]] == ["apart.yaml"]


def test_a_missing_schema_is_never_recorded():
    write({"web.yaml": rgd().replace("apiVersion: v1\n", "apiVersion: example.com/v1\n")})
    assert main(["check", "--write-baseline"]) == 1
    assert [each.rule for each in check().findings] == ["missing-schema"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"version": 3}', "has format version 3"),
        ("<<<<<<< HEAD", "line 1 column 1"),
        ('{"version": 1, "findings": [1]}', "is not a baseline"),
    ],
)
def test_a_baseline_that_cannot_be_read_is_neither_used_nor_overwritten(text, said, capsys):
    write({"web.yaml": BAD, BASELINE: text})
    assert main(["check"]) == main(["check", "--write-baseline"]) == 2
    assert said in capsys.readouterr().err and BASELINE.read_text() == text


def test_a_file_that_does_not_parse_is_never_recorded():
    write({"web.yaml": rgd() + "  oops: [\n"})
    assert main(["check", "--write-baseline"]) == 1
    assert json.loads(Path("kro-logic-baseline.json").read_text())["findings"] == []


def test_a_baseline_follows_a_moved_file_but_not_a_copy():
    write({"web.yaml": rgd(value=MISSPELT)})
    main(["check", "--write-baseline"])
    write({"rgds/web.yaml": rgd(value=MISSPELT)})
    assert not check("rgds").ok
    Path("web.yaml").unlink()
    report = check()
    assert report.ok and report.baselined and not report.stale_baseline_entries


def test_the_summary_owns_up_to_refusals_that_are_turned_off(capsys):
    write({"web.yaml": rgd(value=MISSPELT)})
    assert main(["check", "--ignore", "refusal,lint"]) == 0
    said = capsys.readouterr().out
    assert "Hid 1 refusal by `select` or `ignore`.\nNo other findings." in said


def test_an_unknown_rule_is_blamed_on_the_file_only_if_it_stands_there():
    write({"web.yaml": rgd(), "kro-logic.toml": 'ignore = "lint"'})
    with pytest.raises(UsageError, match=r"^no rule"):
        check(ignore="lnit")
    write({"kro-logic.toml": 'ignore = "lnit"'})
    with pytest.raises(UsageError, match=r"^kro-logic\.toml: no rule"):
        check()
