"""The search for hazards, as a stage of an analysis."""

from __future__ import annotations

from collections.abc import Iterable

from kro_logic.base.findings import Finding
from kro_logic.base.timings import phase
from kro_logic.model.batch import Batch
from kro_logic.model.stages import Stage
from kro_logic.rulebook import checks


class Hazards(Stage[None]):
    def run(self, batch: Batch) -> Iterable[None]:
        if checks.check_files("search", batch.selected):
            with phase("search instances"):
                from kro_logic.search.solving import find_hazards

                find_hazards(batch)
        return ()

    def excuse(self, failure: Finding) -> Finding:
        return checks.word("search_failed", failure.span, failure.document, reason=failure.message)


HAZARDS = Hazards()
