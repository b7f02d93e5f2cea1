"""The search for hazards, as a stage of an analysis."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.base.timings import phase
from kro_logic.model.batch import Batch
from kro_logic.model.compiled import Model
from kro_logic.model.first_step import hazard_rules, hazard_step
from kro_logic.model.stages import Stage
from kro_logic.rulebook import checks


class Hazards(Stage[None]):
    is_per_release = True

    def searches(self, options: Options) -> bool:
        return bool(hazard_rules(options))

    def later_files(self, options: Options) -> tuple[str, ...]:
        return hazard_step(options)

    def get_ready(self, options: Options) -> None:
        if self.searches(options):
            for name in ("search.hazards", "cel.library.lists", "cel.library.strings"):
                import_module(f"kro_logic.{name}")
            import_module("re2")  # the server's rules for most kinds use all of these

    def run(self, batch: Batch) -> Iterable[None]:
        if self.searches(batch.options):
            with phase("search instances"):
                from kro_logic.search.hazards import find_hazards

                find_hazards(batch)
        return ()

    def excuse(self, compiled: Model, failure: Finding) -> Iterable[None]:
        span, name = failure.span, failure.document
        compiled.findings.append(checks.word("search_failed", span, name, reason=failure.message))
        return ()


HAZARDS = Hazards()
