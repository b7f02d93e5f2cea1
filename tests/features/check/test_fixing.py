"""`--fix` and `--diff`."""

import os
from dataclasses import replace
from pathlib import Path

import pytest
from workspace import MISSPELT, rgd, write

from kro_logic import Edit, UsageError
from kro_logic.cli.main import main
from kro_logic.features.check import fixing
from kro_logic.features.check.api import Checker
from kro_logic.project.config import load_settings

pytestmark = pytest.mark.usefixtures("in_repository")
WEB = Path("web.yaml")
BROKEN = rgd(value="${true ? 'é' : 'b'}:${schema.spec.port}   # kept")
MENDED = rgd(value="\"${true ? 'é' : 'b'}:${string(schema.spec.port)}\"   # kept")


@pytest.mark.parametrize(
    ("mark", "encoding", "line_end"),
    [
        ("", "utf-8", "\n"),
        ("\ufeff", "utf-8", "\r\n"),
        ("\ufeff", "utf-16-le", "\r\n"),
        ("\ufeff", "utf-16-be", "\n"),
    ],
)
def test_one_fix_uncovers_the_next_and_every_other_byte_is_kept(mark, encoding, line_end):
    def saved(text):
        return (mark + text.replace("\n", line_end)).encode(encoding)

    write({WEB: saved(BROKEN)})
    assert main(["check", "--fix"]) == 0
    assert WEB.read_bytes() == saved(MENDED)


def test_a_link_stays_a_link_and_the_mode_is_kept():
    write({"real/web.yaml": BROKEN})
    os.chmod("real/web.yaml", 0o640)
    WEB.symlink_to("real/web.yaml")
    main(["check", "--fix", "web.yaml"])
    assert WEB.is_symlink() and WEB.read_text() == MENDED and WEB.stat().st_mode & 0o777 == 0o640
    assert os.listdir("real") == ["web.yaml"]


def test_a_ternary_that_yaml_reads_as_a_mapping():
    def with_condition(condition):
        return rgd().replace(
            "      template:", f"      includeWhen:\n      - {condition}\n      template:"
        )

    write({WEB: with_condition("${schema.spec.port > 1 ? true : false}")})
    assert main(["check", "--fix"]) == 0
    assert WEB.read_text() == with_condition('"${schema.spec.port > 1 ? true : false}"')


def test_a_guess_needs_unsafe_fixes():
    write({WEB: rgd(value=MISSPELT)})
    assert main(["check", "--fix"]) == 1 and WEB.read_text() == rgd(value=MISSPELT)
    assert main(["check", "--fix", "--unsafe-fixes"]) == 0 and WEB.read_text() == rgd()


def test_a_hidden_finding_is_left_alone():
    write({WEB: BROKEN + "# kro-logic: ignore-file[unquoted-value]\n"})
    main(["check", "--fix"])
    assert WEB.read_text().startswith(BROKEN)


def test_diff_changes_nothing(capsys):
    write({WEB: BROKEN})
    assert main(["check", "--fix", "--diff"]) == 1
    changed = [row for row in capsys.readouterr().out.splitlines() if row[0] in "+-"]
    old, new = BROKEN.splitlines()[-1], MENDED.splitlines()[-1]
    assert changed == ["--- web.yaml", "+++ web.yaml", "-" + old, "+" + new]
    assert WEB.read_text() == BROKEN


@pytest.mark.parametrize("text", ["name}: [", "nmae"])
def test_a_fix_that_fails_the_second_check_is_withheld(text):
    write({WEB: rgd(value=MISSPELT)})
    checker = Checker(load_settings())
    analysis = checker.analyse([WEB])
    (finding,) = (each for each in analysis.findings if each.category == "refusal")
    bad_fix = finding.fix._replace(edits=(Edit(finding.span, text),), safe=True)
    analysis.findings[:] = [replace(finding, fix=bad_fix)]
    fixed = fixing.fix(checker, analysis)
    assert (fixed.changes, fixed.withheld) == ([], ["web.yaml"])
    assert not any(finding.fix for finding in fixed.analysis.findings)


def test_a_block_with_an_indentation_indicator():
    block = "|2\n              indented ${%s}\n            second"
    write({WEB: rgd(value=block % "schema.spec.port")})
    assert main(["check", "--fix"]) == 0
    assert WEB.read_text() == rgd(value=block % "string(schema.spec.port)")


def test_a_field_in_the_style_of_openapi():
    field = "\n        type: integer\n        default: 80"
    write({WEB: rgd().replace(" integer | default=80", field)})
    assert main(["check", "--fix", "--unsafe-fixes"]) == 0
    assert WEB.read_text() == rgd()


def test_a_file_that_changed_during_the_run_is_not_overwritten():
    write({WEB: "edited meanwhile"})
    with pytest.raises(UsageError, match="changed during the run"):
        fixing.write(fixing.Change("web.yaml", BROKEN, MENDED, 1))
    assert WEB.read_text() == "edited meanwhile"


def test_diff_mentions_the_guesses_that_it_leaves(capsys):
    write({WEB: rgd(value=MISSPELT)})
    assert main(["check", "--diff"]) == 1
    assert "1 more fixable with `--unsafe-fixes`" in capsys.readouterr().err


def test_the_report_after_a_fix_has_all_that_a_fresh_check_has():
    instance = (
        "---\n{apiVersion: kro.run/v1alpha1, kind: Web, metadata: {name: a}, spec: {port: 0}}\n"
    )
    write({WEB: rgd(value="a${8 / schema.spec.port}") + instance})
    assert main(["check", "--fix"]) == main(["check"]) == 1
    assert "string(8 / schema.spec.port)" in WEB.read_text()
