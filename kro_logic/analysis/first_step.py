"""The rules that every batch starts with."""

from __future__ import annotations

from kro_logic.diagnostics import catalog
from kro_logic.engine.rule_files import rule_files
from kro_logic.options import Options

CORE_RULES = ("vocabulary.lp", "findings.lp", "versions", "types", "cel", "graph")


def first_step(options: Options) -> tuple[str, ...]:
    selected = catalog.selected(options)
    checks = (file for stage in ("cel", "rgd") for file in catalog.check_files(stage, selected))
    return (*rule_files(*CORE_RULES), *checks)
