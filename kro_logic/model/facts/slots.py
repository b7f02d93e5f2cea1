"""YAML values as facts. Documents of one form share a tree of slots: one for each path in use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kro_logic.base.json_data import JSON_TYPES, Json, entries
from kro_logic.base.json_paths import Every, Path, Step, spelt
from kro_logic.engine.terms import Value, quote
from kro_logic.model.facts.schemas import Node, SchemaFacts
from kro_logic.model.facts.store import Facts, Location, Source, Thing, locate_below
from kro_logic.source.rgd import is_standalone

Occurrence = tuple[Source, Path, Json]


class Slot(Thing):
    """`key(Id)` is each key that leads to it, and `holding(Id, Form)` each value of that form.

    `unpadded(Id)` is each string that is more than an expression with white space around it.
    """

    __slots__ = ("any_value", "children", "forms", "id", "is_open", "node", "steps", "tree")

    def __init__(self, tree: SlotTree, node: Node | None, steps: tuple[Step | Every, ...]) -> None:
        self.tree = tree
        self.id = tree.facts.new(self)
        self.node = node
        self.steps = steps
        self.is_open = tree.looks_into(self)
        self.children: dict[str | None, Slot] = {}  # None leads to a list's items
        self.any_value: Slot | None = None  # all keys of a map share one
        self.forms: set[str] = set()

    @property
    def name(self) -> str:
        return spelt(self.steps, self.tree.title)

    def locate(self, part: str, arguments: Sequence[Value]) -> list[Location]:
        return [
            locate_below(source, path, value, "key" if part == "key" else "", ())
            for source, path, value in self.tree.occurrences(self)
            if part != "holding" or form_of(value) == str(arguments[0])
            if part != "unpadded" or form_of(value) == "string" == form_of(str(value).strip())
        ]


class SlotTree:
    """The values of one kind of object. It follows the kind's schema, and ends where that does."""

    def __init__(self, facts: Facts, schemas: SchemaFacts, node: Node | None, title: str) -> None:
        self.facts = facts
        self._schemas = schemas
        self.title = title
        self.root = Slot(self, node, ())
        self._placed: list[Occurrence] = []
        self._occurrences: dict[int, list[Occurrence]] = {}

    def state(self, source: Source, path: Path, value: Json) -> None:
        self._placed.append((source, path, value))
        self._state(self.root, value)

    def slot_at(self, steps: Path) -> Slot | None:
        slot = self.root
        for step in steps:
            if not slot.is_open:
                return None
            key = step if type(step) is str else None
            slot = slot.children.get(key) or self._child(slot, key)
        return slot

    def occurrences(self, slot: Slot) -> list[Occurrence]:
        if not self._occurrences:
            self._occurrences = defaultdict(list)
            for source, path, value in self._placed:
                for found, at, inner in self._walk(self.root, path, value):
                    self._occurrences[found.id].append((source, at, inner))
        return self._occurrences[slot.id]

    def _walk(self, slot: Slot, path: Path, value: Json) -> Iterator[tuple[Slot, Path, Json]]:
        yield slot, path, value
        if form_of(value) != "split" and slot.is_open:
            for step, inner in entries(value):
                child = slot.children[step if isinstance(step, str) else None]
                yield from self._walk(child, (*path, step), inner)

    def _state(self, slot: Slot, value: Json) -> None:
        form = form_of(value)
        if form not in slot.forms:
            slot.forms.add(form)
            self._state_form(slot, form)
        if not slot.is_open:
            return
        children = slot.children
        if form == "object" and type(value) is dict:
            for key, inner in value.items():
                child = children.get(key) or self._child(slot, key)
                # Most values are plain text in a slot that has held some already.
                if type(inner) is not str or "string" not in child.forms or "${" in inner:
                    self._state(child, inner)
        elif type(value) is list:
            for inner in value:
                self._state(children.get(None) or self._child(slot, None), inner)

    def _state_form(self, slot: Slot, form: str) -> None:
        # Either fits any field that is known.
        if form != "null" and form != "expression":
            self.facts.add("holds", slot.id, form)

    def looks_into(self, slot: Slot) -> bool:
        return slot.node is not None

    def _child(self, slot: Slot, key: str | None) -> Slot:
        node = slot.node
        if key is None:
            step, below = "item", node.element if node and "items" in node.schema else None
        else:
            step, below = quote(key), self._schemas.step(node, key) if node else None
            if node and below and key not in node.stated:
                step = "value"
        child = slot.any_value if step == "value" else None
        if child is None:
            child = Slot(self, below, (*slot.steps, Every.VALUE if step == "value" else key))
            self.facts.add("slot", child.id, slot.id, step)
        if step == "value":
            slot.any_value = child
        slot.children[key] = child
        return child


def form_of(value: Json) -> str:
    """A JSON type, `expression` for one lone `${…}`, or `split` for one that YAML cut at `: `."""
    if type(value) is str:
        return "expression" if value[:2] == "${" and is_standalone(value) else "string"
    if type(value) is dict and len(value) == 1:
        for key, inner in value.items():
            if "${" in key and key.count("{") > key.count("}") and "}" in str(inner):
                return "split"
    return JSON_TYPES[type(value)]
