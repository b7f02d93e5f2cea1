"""The rules that every batch starts with."""

from __future__ import annotations

from kro_logic.base.options import Options
from kro_logic.rulebook import checks
from kro_logic.rulebook.files import rule_files

CORE_RULES = ("findings.lp", "versions", "types", "cel", "graph")


def first_step(options: Options) -> tuple[str, ...]:
    selected = checks.selected(options)
    files = (
        file for stage in ("form", "cel", "rgd") for file in checks.check_files(stage, selected)
    )
    return (*rule_files(*CORE_RULES), *files)
