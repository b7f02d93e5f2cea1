"""One RGD's reads as facts, and which waits `rules/cluster/outlook.lp` says a cluster can end."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal

from kro_logic.base.json_paths import Steps
from kro_logic.base.schema import Schema
from kro_logic.cel.effects import effect_of
from kro_logic.cel.syntax import Expr
from kro_logic.engine.program import Program
from kro_logic.engine.terms import Term, quote
from kro_logic.model.compiled import Model
from kro_logic.model.facts.store import Facts, Thing
from kro_logic.rulebook.files import rule_files
from kro_logic.runtime.objects import Slots, slots_of
from kro_logic.runtime.places import SUPPLY_RULES, PlaceFacts, place_of, step_term
from kro_logic.runtime.reads import Read, ReadIndex
from kro_logic.runtime.supplied import within_object
from kro_logic.source.rgd import Resource, Site

# Predicates, which `rules/cluster/vocabulary.lp` explains.
Question = Literal["may_end", "steered", "from_cluster", "avoidable"]
_READ = {"may_end": 1, "steered": 1, "from_cluster": 1, "avoidable": 1}


class Outlook:
    """Grounded when it is made. `schemas` is by root name.

    It holds for every instance whose values are known but for those at `placeholders`.
    """

    def __init__(
        self,
        compiled: Model,
        schemas: Mapping[str, Schema],
        reads: ReadIndex,
        placeholders: Iterable[Steps],
    ) -> None:
        rgd = compiled.rgd
        self._resources = {resource.id: resource for resource in rgd.resources}
        self._schemas = schemas
        self._facts = Facts()
        self._places = PlaceFacts(self._facts)
        self._place_ids: dict[tuple[str, Steps], int] = {}
        self._nodes: dict[tuple[int, Expr], int] = {}
        self._expressions = {
            site.index: self._state_expression(site, site.expr, reads)
            for site in rgd.sites
            if site.expr
        }
        for resource in rgd.resources:
            self._state_template(resource, compiled.dependencies.get(resource.id, ()))
        for path in placeholders:
            self._facts.add("placeholder", self._place("schema", path))
        program = Program()
        program.ground(rule_files(SUPPLY_RULES, "cluster/outlook.lp"), self._facts.take())
        self._answers = {name: set(program.atoms(name, arity)) for name, arity in _READ.items()}
        trees = {own: node for (_, node), own in self._nodes.items()}
        self._dead_ends = {expr: trees[lookup] for expr, lookup in program.atoms("dead_end", 2)}

    def of_value(self, question: Question, site: Site, node: Expr) -> bool:
        """A predicate that is about objects too takes `value(Expr)`, and the others `Expr`."""
        own = self._nodes.get((site.index, node), -1)
        return not self._answers[question].isdisjoint([(own,), (Term("value", (own,)),)])

    def of_objects(self, question: Question, resource: str) -> bool:
        return (Term("object", (self._place(resource, ()),)),) in self._answers[question]

    def awaited(self, site: Site, node: Expr) -> Expr:
        """What a wait at this node is really for."""
        return self._dead_ends.get(self._nodes.get((site.index, node), -1), node)

    def _place(self, root: str, path: Steps) -> int:
        if (root, path) not in self._place_ids:
            place = place_of(self._resources.get(root), self._schemas[root], path)
            self._place_ids[root, path] = self._places.state(place, root)
        return self._place_ids[root, path]

    def _state_expression(self, site: Site, node: Expr, reads: ReadIndex) -> int:
        own = self._nodes[site.index, node] = self._facts.new(Thing())
        if node.kind in ("call", "method"):
            self._facts.add("calls", own, quote(node.name))
        elif node.kind == "select":
            self._facts.add("selection", own)
        elif node.kind == "macro" and effect_of(node).ways[0] != "named":
            self._facts.add("loop", own)
        for position, operand in enumerate(node.args):
            self._facts.add("operand", own, position, self._state_expression(site, operand, reads))
        for read in reads.at(site, node):
            self._state_read(own, read)
        return own

    def _state_read(self, expr: int, read: Read) -> None:
        resource = self._resources.get(read.root)
        if resource and resource.is_collection:
            self._facts.add("reads_members", expr, self._place(read.root, ()))
            if not read.path:
                return
        place = self._place(read.root, within_object(resource, read.path))
        self._facts.add("reads", expr, place, "derived" if read.derived else "as_is")

    def _state_template(self, resource: Resource, dependencies: Iterable[str]) -> None:
        root = self._place(resource.id, ())
        for other in dependencies:
            self._facts.add("waits_on", root, self._place(other, ()))
        for site in (*resource.for_each, *resource.include_when):
            if site.expr:
                predicate = "collects_from" if site.role == "for_each" else "included_if"
                self._facts.add(predicate, root, self._expressions[site.index])
        sites = [site for site in resource.fields if site.expr]
        self._state_slots(root, slots_of(sites, resource.body_path))

    def _state_slots(self, parent: int, slots: Slots) -> None:
        for step, below in slots.items():
            slot = self._facts.new(Thing())
            self._facts.add("template_slot", slot, parent, step_term(step))
            if isinstance(below, int):
                self._facts.add("fills", self._expressions[below], slot)
            else:
                self._state_slots(slot, below)
