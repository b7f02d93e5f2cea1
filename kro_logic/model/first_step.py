"""The rules that every batch starts with, and those that a check goes on to."""

from __future__ import annotations

from kro_logic.base.options import Options
from kro_logic.rulebook import checks
from kro_logic.rulebook.files import rule_files

CORE_RULES = ("findings.lp", "versions", "types", "cel", "graph")


def first_step(options: Options, for_verdict: bool = True) -> tuple[str, ...]:
    """Types need only the checks that decide what goes into the CRD."""
    stages = ("form", "declarations", *(("cel", "rgd") if for_verdict else ()))
    selected = checks.selected(options)
    files = (file for stage in stages for file in checks.check_files(stage, selected))
    return (*rule_files(*CORE_RULES), *files)


def hazard_rules(options: Options) -> list[checks.Rule]:
    """The checks that ask the search. There are none if they could only say what it left out."""
    wanted = [
        rule
        for rule in map(checks.rules().__getitem__, sorted(checks.selected(options)))
        if rule.stage == "search" and (options.show_notes or rule.severity != "note")
    ]
    return [] if all(rule.leaves_unchecked for rule in wanted) else wanted


def hazard_step(options: Options) -> tuple[str, ...]:
    files = [rule.file for rule in hazard_rules(options)]
    return (*rule_files("search"), *files) if files else ()
