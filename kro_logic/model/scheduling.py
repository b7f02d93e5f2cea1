"""The order of work: each RGD is compiled after those that define its resources' kinds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.catalog.lookup import Catalog
from kro_logic.model.batch import Batch, begun
from kro_logic.model.compiled import CompiledRgd
from kro_logic.model.facts.rgd import Kinds
from kro_logic.model.jobs import Jobs
from kro_logic.model.kinds import kinds_of, providers_of
from kro_logic.rulebook.checks import rules, selected, word
from kro_logic.schema.kinds import KindSchema, published
from kro_logic.source.document import Document
from kro_logic.source.rgd import Rgd

# What a worker sends back. The caller has the rest, which is large.
_DERIVED = [each.name for each in fields(CompiledRgd) if each.name not in ("rgd", "schemas")]


def compile_rgds(
    documents: Sequence[Document],
    catalog: Catalog,
    options: Options,
    advance: Callable[[int], None],
) -> list[CompiledRgd]:
    waiting = [Rgd(document) for document in documents]
    needs = {rgd.document: providers_of(rgd, catalog) for rgd in waiting}
    wanted: set[Document] = set().union(*needs.values())
    provided: dict[Document, KindSchema] = {}
    done: dict[Document, CompiledRgd] = {}

    def run(wave: list[Rgd], count: Callable[[int], None]) -> dict[Document, CompiledRgd]:
        items = [(rgd.document, (rgd, kinds_of(rgd, catalog, provided))) for rgd in wave]
        results = Jobs(_compile, options, count).run(items)
        compiled = {document: _completed(*item, results[document]) for document, item in items}
        if failed := [each for each in items if isinstance(results[each[0]], Finding)]:
            compiled |= _without_search(failed, results, options)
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


def _without_search(
    failed: list[tuple[Document, tuple[Rgd, Kinds]]],
    failures: Mapping[Document, Any],
    options: Options,
) -> Iterator[tuple[Document, CompiledRgd]]:
    """The RGDs that failed only in the search for hazards, which need not cost them a verdict."""
    searching = {name for name in rules() if rules()[name].stage == "instances"} & selected(options)
    if searching:
        plain = replace(options, ignore=(*options.ignore, *searching))
        results = Jobs(_compile, plain, lambda _: None).run(failed, apart=True)
        for document, item in failed:
            if not isinstance(results[document], Finding):
                compiled, failure = _completed(*item, results[document]), failures[document]
                compiled.findings.append(
                    word("search_failed", failure.span, document.name, reason=failure.message)
                )
                yield document, compiled


def _compile(rgds: list[tuple[Rgd, Kinds]], options: Options) -> list[list[Any]]:
    units = Batch(rgds, options).solve().units
    return [[getattr(unit.compiled, name) for name in _DERIVED] for unit in units]


def _completed(rgd: Rgd, kinds: Kinds, result: list[Any] | Finding) -> CompiledRgd:
    compiled = begun(rgd, kinds)
    if isinstance(result, Finding):
        compiled.findings = [result]
    else:
        for name, value in zip(_DERIVED, result, strict=True):
            setattr(compiled, name, value)
    return compiled
