"""What an analysis gives."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeVar, cast

from kro_logic.base.findings import Contrast, DocumentVerdict, Finding
from kro_logic.catalog.lookup import Catalog
from kro_logic.model.compiled import Model
from kro_logic.model.stages import Stage
from kro_logic.project.inputs import Inputs
from kro_logic.source.document import Document

Result = TypeVar("Result")


@dataclass(slots=True, eq=False, repr=False)
class Analysis:
    """All that was found, before settings hide or rate any of it."""

    inputs: Inputs
    catalog: Catalog
    rgds: list[Model]
    results: dict[Stage[object], list[object]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    verdicts: list[DocumentVerdict] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # about the run itself
    # Those of `rgds`, and those of the project's RGDs that they or the instances need.
    models: dict[Document, Model] = field(default_factory=dict)
    contrasts: dict[tuple[str, int], Contrast] = field(default_factory=dict)  # of several releases

    def results_of(self, stage: Stage[Result]) -> list[Result]:
        return cast(list[Result], self.results.get(stage, []))

    def rgd_of(self, instance: Document) -> Model | None:
        found = self.catalog.lookup(instance.api_version, instance.kind, instance.file)
        return self.models.get(found) if isinstance(found, Document) else None
