"""An RGD together with what the rules derived about it."""

from __future__ import annotations

import graphlib
import heapq
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, TypeVar

from kro_logic.base.findings import Finding, Span, Verdict
from kro_logic.base.json_paths import Path
from kro_logic.base.options import Options
from kro_logic.base.schema import Schema, ValidationRule
from kro_logic.model.facts.expressions import ExpressionFacts
from kro_logic.model.facts.rgd import Kinds
from kro_logic.schema.kinds import KindKey, KindSchema, published
from kro_logic.schema.simple.origins import ROOT, Generated
from kro_logic.schema.simple.tree import SimpleSchema
from kro_logic.source.document import Document
from kro_logic.source.rgd import Resource, Rgd, Site

if TYPE_CHECKING:
    from kro_logic.model.index import Index
_Name = TypeVar("_Name")


def apply_order(needs: Mapping[_Name, Iterable[_Name]]) -> list[_Name]:
    """As in kro: always the earliest one whose needs are all placed. Empty if there is a cycle."""
    names = list(needs)
    positions = {name: position for position, name in enumerate(names)}
    sorter = graphlib.TopologicalSorter(needs)
    try:
        sorter.prepare()
    except graphlib.CycleError:
        return []
    ready: list[int] = []
    order = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heapq.heappush(ready, positions[name])
        order.append(names[heapq.heappop(ready)])
        sorter.done(order[-1])
    return order


@dataclass(slots=True, eq=False, repr=False)
class Model:
    """Its first four fields are given, and a `Batch` fills in the rest."""

    rgd: Rgd
    kinds: Kinds
    # The RGDs that define some of those kinds.
    providers: Mapping[KindKey, Document] = field(default_factory=dict)
    options: Options = field(default_factory=Options)  # under which it is judged, and runs
    findings: list[Finding] = field(default_factory=list)
    # Whether something was left unchecked that no finding of its own tells of.
    is_partial: bool = False
    # None when the instance schema could not be built. Whole only if the verdict is `accepted`.
    crd: dict[str, Any] | None = None
    # The same, with free-form objects in place of faulty fields; for RGDs that use its kind.
    draft_crd: dict[str, Any] | None = None
    # Of its instances, with prose, even where a mistake elsewhere leaves it without a CRD.
    root_schema: Schema | None = None
    # Of the findings, those for which the API server would refuse the CRD that kro sends it.
    crd_refusals: list[Finding] = field(default_factory=list)
    # By resource id; a kind with no schema has no entry.
    schemas: dict[str, KindSchema] = field(default_factory=dict)
    # Positions in `rgd.resources` of those whose kind a CRD could supply, and none does.
    missing: list[int] = field(default_factory=list)
    # Resource id to the ids that it directly depends on.
    dependencies: dict[str, list[str]] = field(default_factory=dict)
    # Site index to the resource ids and iterators that it mentions. `readyWhen` has no entry.
    references: dict[int, frozenset[str]] = field(default_factory=dict)
    # By a site's path and a call's offsets, the checked type that fixes the call's overload.
    fixed_operands: dict[Path, dict[tuple[int, int], str]] = field(default_factory=dict)
    index: Index | None = None  # only the stage `Indexing` makes it
    # By stage, its share of a run's results, for a `Memory` to keep with it.
    results: list[list[object]] = field(default_factory=list)

    # The ids of its parts. Only stages have them, since they mean nothing outside one batch.
    id: int = field(init=False)
    schema: SimpleSchema = field(init=False)
    expressions: ExpressionFacts = field(init=False)
    site_ids: dict[Site, int] = field(init=False)
    resource_ids: dict[Resource, int] = field(init=False)
    # What admission policies demand of its instances, beyond the CRD. A stage sets it for the rest.
    instance_rules: list[ValidationRule] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        for resource in self.rgd.resources:
            found = self.kinds.get((resource.api_version, resource.kind))
            if isinstance(found, KindSchema):
                self.schemas[resource.id] = found
            else:
                self.is_partial = True

    def derived(self) -> dict[str, object]:
        """What a worker sends back. Its caller has the rest, which is large."""
        return {name: getattr(self, name) for name in _DERIVED}

    def completed(self, derived: Mapping[str, object]) -> Model:
        for name, value in derived.items():
            setattr(self, name, value)
        return self

    def add(self, finding: Finding) -> None:
        """One in text that Flux fills in is dropped; if it is a refusal, so is the verdict."""
        if not self.rgd.document.is_unknown(finding.span):
            self.findings.append(finding)
        elif finding.category == "refusal":
            self.is_partial = True

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.findings, self.is_partial)

    @property
    def order(self) -> list[str]:
        """Resource ids in the order that kro applies them; empty if there is a cycle."""
        return apply_order({r.id: self.dependencies.get(r.id, ()) for r in self.rgd.resources})

    def served(self, kubernetes_version: str) -> KindSchema | None:
        """Its instances' kind. A mistake among its resources leaves that fit to check against."""
        crd = {} if self.crd is None or self.crd_refusals else self.crd
        return next(iter(published(crd, kubernetes_version)), None)

    def locate(self, path: Path) -> Span:
        """The place in the RGD that a path into its `root_schema` comes from."""
        return Generated(self.rgd).span((*ROOT, *path))


_GIVEN = ("rgd", "kinds", "providers", "options", "schemas")
_DERIVED = [each.name for each in fields(Model) if each.init and each.name not in _GIVEN]


def verdict_of(findings: list[Finding], is_partial: bool) -> Verdict:
    if any(finding.category == "refusal" for finding in findings):
        return "refused"
    is_partial = is_partial or any(finding.category == "input" for finding in findings)
    return "unknown" if is_partial else "accepted"
