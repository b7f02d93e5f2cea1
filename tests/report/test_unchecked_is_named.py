"""However a finding is hidden, a run that passes names what it did not check."""

import pytest
from workspace import MISSPELT, rgd, write

from kro_logic import check
from kro_logic.cli.main import main
from kro_logic.project.config import FORMATS
from kro_logic.report.formats import formatted

pytestmark = pytest.mark.usefixtures("in_repository")
UNKNOWN = rgd("gap").replace("apiVersion: v1\n", "apiVersion: example.com/v1\n")
BROKEN = rgd("gap") + "  oops: [\n"


@pytest.mark.parametrize(
    ("text", "configuration"),
    [
        (BROKEN, "ignore = ['invalid-yaml', 'lint']"),
        (BROKEN, "severity = { invalid-yaml = 'note' }"),
        (UNKNOWN + "# kro-logic: ignore-file[missing-schema, lint]\n", ""),
        (UNKNOWN, "[[overrides]]\npaths = 'gap.yaml'\nignore = ['input', 'lint']"),
        (rgd("gap", MISSPELT), "select = 'hazard'"),
    ],
)
def test_in_every_format(text, configuration):
    write({"web.yaml": rgd(), "gap.yaml": text, "kro-logic.toml": configuration})
    report = check()
    assert report.ok and {each.file for each in report.unchecked} == {"gap.yaml"}
    assert "gap.yaml" not in {each.span.file for each in report.findings}
    for name in FORMATS:
        assert "gap.yaml" in formatted(report, name), name
    assert "<skipped" in formatted(report, "junit")


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (BROKEN, "invalid-yaml"),
        (rgd("gap", "${true ? 'a' : 'b'}"), "unquoted-value"),
        (rgd("gap") + "kind: ConfigMap\n", "repeated-key"),
        (rgd("gap").replace("\nspec:", "\nspecs:"), "rgd-field"),
        (rgd("gap").replace("Definition", "Defintion"), "rgd-value"),
    ],
)
def test_only_its_own_name_turns_off_the_rule_for_an_unreadable_rgd(text, rule):
    write({"web.yaml": rgd(), "gap.yaml": text})
    assert not check(select="hazard").ok
    assert not check(ignore=["input", "refusal"]).ok
    assert check(select="hazard", ignore=rule).ok
    write({"kro-logic.toml": "[[overrides]]\npaths = 'gap.yaml'\nignore = ['input', 'refusal']"})
    assert not check().ok
    write({"kro-logic.toml": "severity = { input = 'note', refusal = 'warning' }"})
    assert not check().ok
    for names, is_hidden in (("input, refusal", False), (rule, True)):
        write({"kro-logic.toml": "", "gap.yaml": f"# kro-logic: ignore-file[{names}]\n{text}"})
        assert check(select="hazard").ok == is_hidden


def test_a_warning_that_leaves_something_unchecked_is_no_pass_in_junit():
    write({"gap.yaml": UNKNOWN})
    report = check(ignore_missing_schemas=True)
    assert report.ok and not report.unchecked and "<skipped" in formatted(report, "junit")


def test_the_summary_names_the_release(capsys):
    write({"web.yaml": rgd()})
    main(["check", "--kro-version", "0.9.2"])
    assert "kro 0.9.2" in capsys.readouterr().out
