"""The order of work: each RGD is compiled after those that define its resources' kinds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import partial
from typing import Any

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.catalog.lookup import Catalog
from kro_logic.model.batch import Batch
from kro_logic.model.compiled import Model
from kro_logic.model.facts.rgd import Kinds
from kro_logic.model.jobs import Jobs
from kro_logic.model.kinds import kinds_of, providers_of
from kro_logic.model.stages import Stage
from kro_logic.schema.kinds import KindSchema, published
from kro_logic.source.document import Document
from kro_logic.source.rgd import Rgd

# What a worker sends back. The caller has the rest, which is large.
_GIVEN = ("rgd", "kinds", "schemas")
_DERIVED = [each.name for each in fields(Model) if each.init and each.name not in _GIVEN]


def compile_rgds(
    documents: Sequence[Document],
    catalog: Catalog,
    options: Options,
    advance: Callable[[int], None],
    stages: Sequence[Stage[object]],
) -> list[Model]:
    waiting = [Rgd(document) for document in documents]
    needs = {rgd.document: providers_of(rgd, catalog) for rgd in waiting}
    wanted: set[Document] = set().union(*needs.values())
    provided: dict[Document, KindSchema] = {}
    done: dict[Document, Model] = {}

    def run(wave: list[Rgd], count: Callable[[int], None]) -> dict[Document, Model]:
        items = [(rgd.document, (rgd, kinds_of(rgd, catalog, provided))) for rgd in wave]
        results = Jobs(partial(_compile, stages), options, count).run(items)
        compiled = {document: _completed(*item, results[document]) for document, item in items}
        if failed := [each for each in items if isinstance(results[each[0]], Finding)]:
            compiled |= _without_stages(failed, results, options, stages)
        for document in wanted & compiled.keys():
            for kind in published(compiled[document].draft_crd or {}, options.kubernetes_version):
                provided[document] = kind
        return compiled

    while waiting:
        wave = [rgd for rgd in waiting if needs[rgd.document] <= done.keys()]
        if not wave:
            # RGDs that use each other's kinds get those from a first pass without them.
            wave = waiting
            run(wave, lambda _: None)
        done |= run(wave, advance)
        waiting = [rgd for rgd in waiting if rgd.document not in done]
    return [done[document] for document in documents]


def _without_stages(
    failed: list[tuple[Document, tuple[Rgd, Kinds]]],
    failures: Mapping[Document, Any],
    options: Options,
    stages: Sequence[Stage[object]],
) -> Iterator[tuple[Document, Model]]:
    """The RGDs that failed only in a stage, which need not cost them a verdict."""
    if stages:
        results = Jobs(partial(_compile, ()), options, lambda _: None).run(failed, apart=True)
        for document, item in failed:
            if not isinstance(results[document], Finding):
                compiled = _completed(*item, results[document])
                compiled.findings += (stage.excuse(failures[document]) for stage in stages)
                yield document, compiled


def _compile(
    stages: Sequence[Stage[object]], rgds: list[tuple[Rgd, Kinds]], options: Options
) -> list[list[Any]]:
    batch = Batch([Model(*each) for each in rgds], options).solve()
    for stage in stages:
        stage.run(batch)
    return [[getattr(compiled, name) for name in _DERIVED] for compiled in batch.models]


def _completed(rgd: Rgd, kinds: Kinds, result: list[Any] | Finding) -> Model:
    compiled = Model(rgd, kinds)
    if isinstance(result, Finding):
        compiled.findings = [result]
    else:
        for name, value in zip(_DERIVED, result, strict=True):
            setattr(compiled, name, value)
    return compiled
