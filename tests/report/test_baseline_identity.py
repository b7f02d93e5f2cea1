"""A baseline hides exactly what it recorded."""

import json
import shutil
from pathlib import Path

import pytest
from checkout import ROOT
from workspace import MISSPELT, rgd, write

from kro_logic import check
from kro_logic.cli.main import main

pytestmark = pytest.mark.usefixtures("in_repository")
BASELINE = Path("kro-logic-baseline.json")
READ = "${schema.spec.name}"
INSTANCE = "apiVersion: kro.run/v1alpha1\nkind: Web\nmetadata: {name: shop}\nspec: {%s}\n"


def resource(name, value):
    template = (
        f"{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, data: {{a: '{value}'}}}}"
    )
    return f"    - id: {name}\n      template: {template}\n"


def optional(*readers):
    text = rgd(value="${string(schema.spec.port)}").replace(' | default="web"', "")
    return text + "".join(resource(name, READ) for name in readers)


def bounded(marker):
    return rgd().replace("default=80", marker) + "---\n" + INSTANCE % "port: 5"


def new_after(before, after):
    write({"web.yaml": before})
    main(["check", "--write-baseline"])
    assert check().baselined and not check().findings
    write({"web.yaml": after})
    return [each.rule for each in check(ignore="unused-field").findings]


@pytest.mark.parametrize(
    ("before", "after", "rule"),
    [
        (bounded("minimum=10"), bounded("maximum=1"), "invalid-instance"),
        (optional("one"), optional("one", "two"), "absent-value"),
        (optional("one"), optional("two", "one"), "absent-value"),
        (optional("one"), optional("two"), "absent-value"),
        (rgd() + resource("a", MISSPELT), rgd() + resource("b", MISSPELT), "unknown-field"),
        (rgd(value="${1 + + schema.spec.name}"), rgd(value="${1 + + nope}"), "cel-syntax"),
    ],
)
def test_another_fault_is_new(before, after, rule):
    assert new_after(before, after) == [rule]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (optional("one", "two"), optional("two")),
        (optional("one", "two"), optional("two", "one")),
        (
            optional("one"),
            optional("one").replace("name: string", 'name: string | description="a"'),
        ),
        (rgd(value=MISSPELT), rgd(value=f'"text {MISSPELT}"  # why')),
        (rgd(value="${schema.spec.a}-" + MISSPELT), rgd(value=f"{READ}-{MISSPELT}")),
    ],
)
def test_the_same_fault_stays_hidden(before, after):
    assert new_after(before, after) == []


def test_a_graver_finding_is_new_and_a_milder_one_is_not():
    write({"web.yaml": rgd(value=MISSPELT)})
    main(["check", "--write-baseline"])
    assert not check(severity={"refusal": "warning"}).findings
    write({"kro-logic.toml": "severity = { refusal = 'warning' }"})
    main(["check", "--write-baseline"])
    assert not check(severity={"refusal": "error"}).ok


def test_no_value_is_stored():
    write({"web.yaml": rgd() + "---\n" + INSTANCE % "port: canary"})
    assert main(["check", "--write-baseline"]) == 0
    assert "canary" not in BASELINE.read_text()


def test_what_leaves_something_unchecked_is_not_recorded(capsys):
    write({"web.yaml": rgd(value=READ.replace("$", "$$")).replace("name: $", "name: $$")})
    write({"far.yaml": INSTANCE.replace("Web", "Stranger") % ""})
    main(["check", "--write-baseline"])
    assert "Left out" in capsys.readouterr().err
    assert "unchecked-instance" in {each.rule for each in check().findings}
    assert not {"flux-escapes", "unchecked-instance"} & {each.rule for each in check().baselined}


def test_format_1_is_rewritten_as_far_as_the_run_went():
    shutil.copytree(ROOT / "fixtures/stored/baseline-1", ".", dirs_exist_ok=True)
    assert {"fluxed.yaml", "stranger.yaml"} <= {each.file for each in check().unchecked}
    main(["check", "api.yaml", "--write-baseline"])
    assert json.loads(BASELINE.read_text())["version"] == 2 and "big" not in BASELINE.read_text()
    assert check(fail_on="warning").ok
    main(["check", "--write-baseline"])
    assert all(row["severity"] for row in json.loads(BASELINE.read_text())["findings"])


def test_files_with_the_same_finding_move_together():
    write({f"old/{folder}/web.yaml": rgd(value=MISSPELT) for folder in ("east", "west")})
    main(["check", "--write-baseline"])
    Path("old").rename("new")
    assert not check().findings


def test_a_file_that_only_lends_its_rgd_keeps_its_entries():
    write({"web.yaml": rgd(), "shop.yaml": INSTANCE % "port: 1"})
    main(["check", "--write-baseline"])
    before = BASELINE.read_text()
    assert "unused-field" in before and not check("shop.yaml").stale_baseline_entries
    main(["check", "shop.yaml", "--write-baseline"])
    assert BASELINE.read_text() == before
