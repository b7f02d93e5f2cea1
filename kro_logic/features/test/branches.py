"""The branches of an RGD, and which of them a run takes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from kro_logic.base.findings import Span
from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Steps, spelt
from kro_logic.base.terminal import shortened
from kro_logic.cel.syntax import Expr
from kro_logic.features.render.renderer import Renderer, Trace
from kro_logic.model.compiled import Model
from kro_logic.runtime.cluster import Cluster
from kro_logic.runtime.prepared import INSTANCE, Runtime, expressions, ternaries
from kro_logic.runtime.reconciling import Run
from kro_logic.schema.simple.origins import ROOT, Generated
from kro_logic.search.replay import values_at
from kro_logic.source.document import Document
from kro_logic.source.rgd import Site

_LONGEST = 60


class Fork(NamedTuple):
    """kro evaluates equal strings once, so a condition is known by its text."""

    kind: Literal["condition", "ternary", "field"]
    key: tuple[str | int | None, ...]  # the string; that and the ternary in it; or a path


Branch = tuple[Fork, bool]  # and whether it holds, or the field is set


class Place(NamedTuple):
    span: Span
    subject: str
    site: Site | None = None
    node: Expr | None = None  # the condition


def forks_of(runtime: Runtime) -> dict[Fork, Place]:
    """No `readyWhen` is among them: a test that takes readiness for granted evaluates none."""
    rgd, found = runtime.rgd, dict[Fork, Place]()
    for resource in rgd.resources:
        for site in expressions(resource.include_when):
            assert site.expr
            subject = f"`{_code(site, site.expr)}`, a condition of `{resource.id}`,"
            place = Place(rgd.document.span(site.path), subject, site, site.expr)
            found.setdefault(fork_at(site), place)
    for site in (each for each in rgd.sites if each.role != "ready_when"):
        for node in ternaries(site):
            test = node.args[0]
            span = rgd.document.span(site.path, offsets=(test.start, test.end))
            found.setdefault(fork_at(site, node), Place(span, f"`{_code(site, test)}`", site, test))
    for path in _optional_fields(runtime):
        steps = (part for step in path for part in (("properties", step) if step else ("items",)))
        span = Generated(rgd).span((*ROOT, *steps))
        found[Fork("field", path)] = Place(span, f"`{spelt(path)}`")
    return found


def fork_at(site: Site, ternary: Expr | None = None) -> Fork:
    if ternary:
        return Fork("ternary", (site.text, site.text[ternary.start : ternary.end]))
    return Fork("condition", (site.text,))


def way_of(branch: Branch) -> str:
    fork, holds = branch
    return ("left out", "set")[holds] if fork.kind == "field" else ("false", "true")[holds]


class Watching(Renderer):
    """Notes the branches that its runs take, by the RGD's document."""

    def watch(
        self,
        instance: Document,
        compiled: Model,
        cluster: Cluster,
        assume_ready: bool,
        recursive: bool = False,
    ) -> tuple[Trace, Taken]:
        self.assume_ready, self.recursive = assume_ready, recursive
        self._taken: Taken = {}
        trace = self.trace(instance, compiled, cluster)
        for run in (each.run for each in trace.runs):
            taken = self._taken.setdefault(run.runtime.rgd.document, set())
            taken.update(_fields_taken(run))
        return trace, self._taken

    def runtime(self, compiled: Model) -> Runtime | None:
        def note(site: Site, node: Expr | None, holds: bool) -> None:
            self._taken.setdefault(compiled.rgd.document, set()).add((fork_at(site, node), holds))

        if runtime := super().runtime(compiled):
            runtime.on_choice = runtime.on_choice or note
        return runtime


Taken = dict[Document, set[Branch]]


def _fields_taken(run: Run) -> Iterator[Branch]:
    for path in _optional_fields(run.runtime):
        holders: list[Json] = values_at([run.instance], path[:-1])
        yield from (
            (Fork("field", path), path[-1] in each) for each in holders if isinstance(each, dict)
        )


@lru_cache(maxsize=16)
def _optional_fields(runtime: Runtime) -> list[Steps]:
    """Those of `spec` that an expression names, and that have no default."""
    found: dict[Steps, None] = {}
    for place in (each for root in runtime.reads.objects[INSTANCE] for each in root.subtree()):
        holder, name = place.parent, place.path[-1] if place.path else None
        if not holder or place.path[0] != "spec" or len(place.path) < 2:
            continue
        is_declared = name in holder.schema.get("properties", ()) and "default" not in place.schema
        is_in_map = any(each.kind == "map" for each in holder.lineage())
        if is_declared and name not in holder.schema.get("required", ()) and not is_in_map:
            found[tuple(step if isinstance(step, str) else None for step in place.path)] = None
    return list(found)


def _code(site: Site, node: Expr) -> str:
    return shortened(" ".join(site.text[node.start : node.end].split()), _LONGEST)
