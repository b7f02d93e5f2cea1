"""`rule test`: each policy against the annotated fixtures that lie beside it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from kro_logic.base.options import Options
from kro_logic.features.check.annotations import Fixture
from kro_logic.features.check.api import Checker
from kro_logic.project.config import Settings
from kro_logic.project.walk import FIXTURE_SUFFIX, rule_of_fixture
from kro_logic.rulebook.checks import Rule
from kro_logic.rulebook.policies import find_policies


class Outcome(NamedTuple):
    rule: str
    fixture: str
    problems: list[str]


def fixture_outcomes(
    paths: Sequence[str], options_of: Callable[[list[str]], Options]
) -> Iterator[Outcome]:
    """A path is a folder, a rule or one fixture. `options_of` reads a fixture's `# options:`."""
    places = tuple(rule_of_fixture(path) or path for path in paths)
    for policy in find_policies(Options(rules=places)).values():
        rule = policy.rule
        folder = os.path.dirname(rule.file)
        beside = (os.path.join(folder, name) for name in sorted(os.listdir(folder or ".")))
        files = [file for file in beside if rule_of_fixture(file) == rule.file]
        chosen = [file for file in files if file in map(os.path.normpath, paths)]
        fixtures = list(map(Fixture, chosen or files))
        for fixture in fixtures:
            options = options_of(fixture.directive("options"))
            yield Outcome(rule.name, fixture.path, _problems(rule, fixture, options))
        if not chosen and not any(a.rule == rule.name for f in fixtures for a in f.annotations):
            wanted = rule.file.removesuffix(".lp") + FIXTURE_SUFFIX
            problem = (
                f"no fixture expects a finding; write `# {rule.severity}: [{rule.name}]` in it"
            )
            yield Outcome(rule.name, wanted, [problem])


def _problems(rule: Rule, fixture: Fixture, options: Options) -> list[str]:
    """A fixture that kro would refuse is a failure too, unless it says so."""
    options = replace(
        options,
        rules=(rule.file,),
        select=(rule.name, "refusal"),
        ignore=("missing-schema",),
        show_notes=True,
    )
    checker = Checker(Settings(options))
    findings = checker.report(checker.analyse([fixture.path])).findings
    return fixture.mismatches(findings)
