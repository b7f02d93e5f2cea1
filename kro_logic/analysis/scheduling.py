"""Which documents are judged when: in batches, and each RGD after those that define its kinds."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kro_logic.analysis.batch import Batch
from kro_logic.analysis.compiled import CompiledRgd
from kro_logic.analysis.crds import CrdSubject, judge_crds
from kro_logic.analysis.kinds import kinds_of, providers_of
from kro_logic.diagnostics.model import Finding, Verdict
from kro_logic.kubernetes.catalog import Catalog
from kro_logic.kubernetes.kinds import KindSchema, published
from kro_logic.options import Options
from kro_logic.source.document import Document
from kro_logic.source.rgd import Rgd


class JudgedCrd(NamedTuple):
    document: Document
    verdict: Verdict
    findings: list[Finding]


class Scheduler:
    def __init__(
        self,
        documents: Sequence[Document],
        catalog: Catalog,
        options: Options,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self._rgds = [Rgd(document) for document in documents if document.is_rgd]
        self._crds = [document for document in documents if document.is_crd]
        self._catalog = catalog
        self._options = options

    def run(self) -> tuple[list[CompiledRgd], list[JudgedCrd]]:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))
        needs = {rgd: providers_of(rgd, self._catalog) for rgd in self._rgds}
        wanted = set().union(*needs.values())
        provided: dict[Document, KindSchema] = {}
        done: dict[Document, CompiledRgd] = {}
        waiting = self._rgds
        while waiting:
            wave = [rgd for rgd in waiting if needs[rgd] <= done.keys()]
            for rgds in [wave] if wave else [waiting, waiting]:
                batch = Batch(
                    [(r, kinds_of(r, self._catalog, provided)) for r in rgds], self._options
                )
                for unit in batch.solve().units:
                    compiled = done[unit.compiled.rgd.document] = unit.compiled
                    if compiled.crd and compiled.rgd.document in wanted:
                        for kind in published(compiled.crd, self._options.kubernetes_version):
                            provided[compiled.rgd.document] = kind
            waiting = [rgd for rgd in waiting if rgd.document not in done]
        found = judge_crds([CrdSubject.of_file(each) for each in self._crds], self._options)
        crds = [
            JudgedCrd(d, "refused" if any(f.category == "refusal" for f in fs) else "accepted", fs)
            for d, fs in zip(self._crds, found, strict=True)
        ]
        return [done[rgd.document] for rgd in self._rgds], crds
