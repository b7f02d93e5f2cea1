"""The rules that every batch starts with."""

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
