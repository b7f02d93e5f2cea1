"""The places in the values of one schema, as a tree that grows where something looks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Self

from kro_logic.base.json_paths import OF_FIELDS, Every, Step, Steps, spelt
from kro_logic.base.schema import PRESERVES, Schema, field_schema, map_values
from kro_logic.cel.names import unescape


class Place:
    """A subclass notes what it learns of each place, and may take several keys for one."""

    def __init__(self, schema: Schema, parent: Self | None = None, step: Step = None) -> None:
        self.schema = schema
        self.parent = parent
        self.path: Steps = (*parent.path, step) if parent else ()
        self.kind = _kind(schema)
        self.is_scalar = self.kind not in ("object", "map", "array", "free")
        self.named: dict[str, Self] = {}
        self.element: Self | None = None  # any item of a list, or any value of a map

    @property
    def name(self) -> str:
        if self.parent is None:
            return ""
        step = Every.VALUE if self.path[-1] is None and self.parent.kind == "map" else self.path[-1]
        return spelt([step], self.parent.name, OF_FIELDS)

    def member(self, name: str) -> Self | None:
        """What stands under a key, which CEL may have escaped."""
        if name not in self.named:
            declared = self.schema.get("properties", {})
            if name not in declared and (plain := unescape(name)) and plain in declared:
                return self.member(plain)
            self.named[name] = type(self)(field_schema(self.schema, name), self, name)
        return self.named[name]

    def items(self) -> Self | None:
        """The items of a list or the values of a map."""
        if self.element is None and self.kind in ("array", "map", "any"):
            schema = self.schema.get("items") or map_values(self.schema)
            self.element = type(self)(schema or {}, self)
        return self.element

    def below(self) -> Iterator[Self]:
        yield from self.named.values()
        if self.element:
            yield self.element

    def lineage(self) -> Iterator[Self]:
        place: Self | None = self
        while place:
            yield place
            place = place.parent

    # What an expression does to it.

    def indexed(self, position: object) -> Self | None:
        """It takes the item under a constant that is no text."""
        return self.opened()

    def opened(self) -> Self | None:
        """It walks or counts the members."""
        return self.items()

    def key_place(self) -> Self | None:
        """It takes the keys, for which there may be a place of their own."""
        return None

    def within(self) -> Iterable[Self]:
        """It takes all that is here, for which these stand."""
        return (self,)


def _kind(schema: Schema) -> str:
    """A JSON type, `map`, `free` for a mapping of anything, or `any`."""
    declared = schema.get("type", "any")
    if declared != "object" or "properties" in schema:
        return declared
    if map_values(schema) is not None:
        return "map"
    return "free" if schema.get(PRESERVES) else "object"
