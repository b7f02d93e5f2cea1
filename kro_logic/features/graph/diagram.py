"""What depends on what, within one RGD or among a run's RGDs, and the order to apply them in."""

from __future__ import annotations

from collections import Counter
from typing import Literal, NamedTuple

import networkx

from kro_logic.model.analysis import Analysis
from kro_logic.model.compiled import Model, apply_order
from kro_logic.model.repository import KindUse, kind_uses
from kro_logic.source.rgd import Resource, Site

Mark = Literal["conditional", "collection", "external", "refused"]


class Node(NamedTuple):
    name: str
    kind: str
    file: str
    notes: tuple[str, ...]
    marks: frozenset[Mark]


class Edge(NamedTuple):
    """`first` is applied before `then`. Both are positions among the nodes."""

    first: int
    then: int
    label: str
    conditional: bool


class Diagram:
    def __init__(self, nodes: list[Node], edges: list[Edge]) -> None:
        self.nodes = nodes
        self.edges = edges
        graph: networkx.DiGraph[int] = networkx.DiGraph()
        graph.add_nodes_from(range(len(nodes)))
        graph.add_edges_from((edge.first, edge.then) for edge in edges)
        self._cycles = networkx.condensation(graph)  # each as one node
        self.cyclic = [edge for edge in edges if len(set(self._ends(edge))) == 1]
        self.order = apply_order(graph.pred)

    def implied_edges(self) -> set[Edge]:
        """Those outside cycles whose order a longer way gives too."""
        needed = networkx.transitive_reduction(self._cycles)
        return {e for e in self.edges if not needed.has_edge(*self._ends(e))} - set(self.cyclic)

    def _ends(self, edge: Edge) -> tuple[int, int]:
        component = self._cycles.graph["mapping"]
        return component[edge.first], component[edge.then]


def resource_diagram(compiled: Model) -> Diagram:
    resources = compiled.rgd.resources
    positions = {resource.id: position for position, resource in enumerate(resources)}
    edges = [
        _resource_edge(compiled, resource, needed, positions[needed], position)
        for position, resource in enumerate(resources)
        for needed in compiled.dependencies.get(resource.id, ())
        if needed in positions
    ]
    return Diagram([_resource_node(each, compiled.rgd.document.file) for each in resources], edges)


def repository_diagram(analysis: Analysis) -> Diagram:
    names = Counter(compiled.rgd.name for compiled in analysis.rgds)
    nodes = [_rgd_node(compiled, names[compiled.rgd.name] > 1) for compiled in analysis.rgds]
    return Diagram(nodes, [_rgd_edge(use) for uses in kind_uses(analysis.rgds) for use in uses])


def _resource_node(resource: Resource, file: str) -> Node:
    notes = (
        *["external"] * resource.external,
        *(f"for {site.iterator} in {_code(site)}" for site in resource.for_each),
        *(f"if {_code(site)}" for site in resource.include_when),
    )
    marks: dict[Mark, object] = {
        "conditional": resource.include_when,
        "collection": resource.is_collection,
        "external": resource.external,
    }
    return Node(resource.id, resource.kind, file, notes, frozenset(filter(marks.get, marks)))


def _resource_edge(compiled: Model, resource: Resource, needed: str, first: int, then: int) -> Edge:
    sites = {
        "": resource.fields,
        "forEach": resource.for_each,
        "includeWhen": resource.include_when,
    }
    readers = [
        role
        for role, places in sites.items()
        if any(needed in compiled.references.get(site.index, ()) for site in places)
    ]
    return Edge(first, then, ", ".join(filter(None, readers)), readers == ["includeWhen"])


def _rgd_node(compiled: Model, has_namesake: bool) -> Node:
    rgd = compiled.rgd
    marks: tuple[Mark, ...] = ("refused",) if compiled.verdict == "refused" else ()
    notes = (*[f"in {rgd.document.file}"] * has_namesake, *marks)
    return Node(rgd.name, rgd.kind, rgd.document.file, notes, frozenset(marks))


def _rgd_edge(use: KindUse) -> Edge:
    label = ", ".join(each.id + "[]" * each.is_collection for each in use.resources)
    return Edge(use.provider, use.user, label, all(each.include_when for each in use.resources))


def _code(site: Site) -> str:
    return site.text[2:-1] if site.standalone else site.text
