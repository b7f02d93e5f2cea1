"""Every check against its annotated fixtures.

`fixtures/checks/<category>/<rule>.yaml`, or a folder of that name, is judged on its own rule and on
all refusal and input rules. Further fixtures of a rule are named `<rule>.<anything>`. Comments at
the top may give `# options: ...`, or `# command: render {folder}/x.yaml` for a rule that `check`
does not report.
"""

import re

import pytest
from checkout import ROOT

from kro_logic.base.findings import Finding, Span
from kro_logic.cli.common import settings_from
from kro_logic.cli.main import main, parse_arguments
from kro_logic.features.check.annotations import Fixture
from kro_logic.features.check.api import Checker
from kro_logic.rulebook.checks import rules

CHECKS = ROOT / "fixtures" / "checks"
FIXTURES = sorted(CHECKS.glob("*/*"))
PRINTED = re.compile(r"^(error|warning|note)\[(.+?)\]: (.*)\n *--> (.*):(\d+):(\d+)$", re.MULTILINE)
# Git cannot store a file that may not be read, or its own state, and a patch needs `kustomize`;
# tests/project covers them.
WITHOUT_FIXTURE = {"not-checked-out", "unmatched-patch", "unreadable-file"}


def rule_of(path):
    return path.name.split(".")[0]


def checked(path, options):
    config = path / "kro-logic.toml"
    source = ["--config", str(config)] if config.exists() else ["--isolated"]
    arguments = parse_arguments(["check", str(path), "--show-notes", "-j1", *source, *options])
    checker = Checker(settings_from(arguments))
    return checker.report(checker.analyse(arguments.paths)).findings


def printed(words, capsys):
    main(words)
    return [
        Finding(rule, rules()[rule].category, severity, message, Span(file, *[int(line), 1] * 2))
        for severity, rule, message, file, line, _ in PRINTED.findall("".join(capsys.readouterr()))
    ]


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.name)
def test_fixture(path, capsys):
    rule, fixture = rule_of(path), Fixture(path)
    assert rules()[rule].category == path.parent.name
    assert any(annotation.rule == rule for annotation in fixture.annotations)
    command, options = fixture.directive("command"), fixture.directive("options")
    findings = printed(command + options, capsys) if command else checked(path, options)
    judged = {rule, *(annotation.rule for annotation in fixture.annotations)}
    problems = fixture.mismatches(
        each for each in findings if each.rule in judged or each.category in ("refusal", "input")
    )
    assert not problems, "\n".join(problems)


def test_every_rule_has_a_fixture():
    assert rules().keys() - set(map(rule_of, FIXTURES)) - WITHOUT_FIXTURE == set()
