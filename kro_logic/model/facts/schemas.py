"""OpenAPI schemas as facts: each node once, and only the fields that something may reach.

The structure is always stated. What else a program needs to know of a node, it adds as a layer.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable

from kro_logic.base.schema import Schema, keywords
from kro_logic.cel.names import escape, unescape
from kro_logic.engine.terms import quote
from kro_logic.model.facts.store import Facts, Thing

_TYPES = frozenset(("object", "array", "string", "integer", "number", "boolean"))
_FLAGS = {
    "x-kubernetes-preserve-unknown-fields": "preserves_unknown",
    "x-kubernetes-int-or-string": "int_or_string",
    "additionalProperties": "open",
}


class Node(Thing):
    """A schema node, with as many of its properties as have been stated."""

    __slots__ = ("element", "id", "schema", "stated", "whole")

    def __init__(self, schema: Schema, facts: Facts) -> None:
        self.schema = schema
        self.id = facts.new(self)
        self.element: Node | None = None  # of a list or a map
        self.stated: dict[str, Node] = {}
        self.whole = False

    def members(self) -> Iterable[str]:
        properties: Iterable[str] = self.schema.get("properties", ())
        return properties


Layer = Callable[[Node], None]


class SchemaFacts:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._nodes: dict[int, Node] = {}
        self._names: set[str] = set()
        self._described: defaultdict[Layer, set[int]] = defaultdict(set)
        self._ranked: list[tuple[str, tuple[object, ...], float]] = []

    def node(self, schema: Schema) -> Node:
        """State a schema without its properties."""
        node = self._nodes.get(id(schema))
        if node is None:
            node = self._nodes[id(schema)] = Node(schema, self._facts)
            self._state(node)
        return node

    def whole(self, node: Node) -> Node:
        """State everything below a node."""
        if not node.whole:
            node.whole = True
            for name in node.schema.get("properties", ()):
                self.whole(self._property(node, name))
            if node.element:
                self.whole(node.element)
        return node

    def state(self, schema: Schema, *layers: Layer) -> Node:
        """State a whole schema. Each layer is given each node once, however many share it."""
        for layer in layers:
            pending, seen = [self.whole(self.node(schema))], self._described[layer]
            while pending:
                if (node := pending.pop()).id not in seen:
                    seen.add(node.id)
                    layer(node)
                    pending += [*node.stated.values(), *filter(None, [node.element])]
        return self.whole(self.node(schema))

    def required(self, node: Node) -> None:
        """The layer of required fields."""
        for name in node.schema.get("required", ()):
            self._facts.add("required_field", node.id, quote(name))

    def ranked(self, predicate: str, *arguments: object, number: float) -> None:
        """A fact that ends in a number of any size. clingo's have 32 bits, so it gets a rank."""
        self._ranked.append((predicate, arguments, number))

    def state_ranks(self) -> dict[float, int]:
        """To be called once all numbers are known."""
        numbers = sorted({number for *_, number in self._ranked})
        ranks = {number: rank for rank, number in enumerate(numbers)}
        for predicate, arguments, number in self._ranked:
            self._facts.add(predicate, *arguments, ranks[number])
        return ranks

    def step(self, node: Node, name: str) -> Node | None:
        """State the one property that a key leads to, and return what stands under the key."""
        if name in node.schema.get("properties", ()):
            return self._property(node, name)
        return node.element if "additionalProperties" in node.schema else None

    def selected(self, node: Node, field: str) -> Node | None:
        """The same for a field as CEL spells it."""
        if "__" in field:
            self.step(node, field)
            field = unescape(field) or field
        found = self.step(node, field)
        # For the help of a mistake, and for what could stand in its place.
        for name in () if found else node.schema.get("properties", ()):
            self._property(node, name)
        for part in () if found else ("spec", "status", "metadata"):
            if part in node.schema.get("properties", ()):
                self.step(self._property(node, part), field)
        return found

    def graft(self, node: Node, name: str, child: int) -> None:
        """Make a node that is stated elsewhere, and whole, a property of this one."""
        node.stated[name] = Node({}, self._facts)
        self.property(node.id, name, child)

    def property(self, parent: int, name: str, child: int) -> None:
        quoted = quote(name)
        self._facts.add("property", parent, quoted, child)
        if name not in self._names:
            self._names.add(name)
            spelling = escape(name)
            if spelling != name:
                self._facts.add("cel_spelling", quoted, quote(spelling) if spelling else "none")
            if spelling == f"__{name}__":
                self._facts.add("cel_keyword", quoted)

    def _property(self, node: Node, name: str) -> Node:
        child = node.stated.get(name)
        if child is None:
            child = node.stated[name] = self.node(node.schema["properties"][name])
            self.property(node.id, name, child.id)
        return child

    def _state(self, node: Node) -> None:
        add, schema = self._facts.add, node.schema
        declared = schema.get("type")
        add("node_type", node.id, declared if str(declared) in _TYPES else "none")
        if isinstance(schema.get("format"), str):
            add("node_format", node.id, quote(schema["format"]))
        for keyword, flag in _FLAGS.items():
            if schema.get(keyword) is True:
                add("node_flag", node.id, flag)
        for keyword, predicate in (("items", "items"), ("additionalProperties", "values")):
            if isinstance(schema.get(keyword), dict):
                node.element = self.node(keywords(schema)[keyword])
                add(predicate, node.id, node.element.id)
        for keyword, group in (("oneOf", "one_of"), ("anyOf", "any_of")):
            for branch in keywords(schema).get(keyword, ()):
                declared = branch.get("type")
                add("branch", node.id, group, declared if str(declared) in _TYPES else "none")
                if branch.get("required") or "not" in branch:
                    add("branch", node.id, group, "constrained")
