"""Where a value may come from.

This only decides which fields and which candidate values are stated, and errs towards more.
What an expression gives is for the rules to say.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, islice, product
from typing import Any, Protocol, TypeVar

from kro_logic.base.schema import Schema
from kro_logic.values.clashes import MOST_SHAPES, Shape
from kro_logic.values.fields import Field
from kro_logic.values.targets import Target

_MOST_BUILT = 256  # members of built lists and maps, or ways to join a text, that one flow keeps
_MOST_PIECES = 16  # in one shape
_Item = TypeVar("_Item")


class Part(Protocol):
    """A list or mapping of another resource."""

    def step(self, key: Any) -> Flow: ...


class Flow:
    __slots__ = ("built", "constants", "fields", "measured", "parts", "pieces", "sources")

    def __init__(
        self,
        fields: tuple[Field, ...] = (),
        sources: tuple[Field, ...] = (),
        measured: tuple[Field, ...] = (),
        constants: tuple[Any, ...] = (),
        parts: tuple[Part, ...] = (),
        built: tuple[tuple[Flow, Flow], ...] = (),
        pieces: tuple[tuple[Flow, ...], ...] = (),
    ) -> None:
        self.fields = fields  # it may be one of these, as it is
        self.sources = sources  # or be computed from these
        self.measured = measured  # or from the size of these
        self.constants = constants
        self.parts = parts
        self.built = built  # the keys and members of a list or map that an expression makes
        self.pieces = pieces  # each way in which it is joined from other texts

    @property
    def inputs(self) -> tuple[Field, ...]:
        return self.fields + self.sources

    @property
    def is_constant(self) -> bool:
        if self.fields or self.sources or self.measured or self.parts or self.pieces:
            return False
        return bool(self.constants) or (
            bool(self.built) and all(member.is_constant for _, member in self.built)
        )

    def step(self, key: Any) -> Flow:
        """The member under a constant key."""
        if not (self.sources or self.parts or self.built) and len(self.fields) <= 1:
            member = _member(self.fields[0], key) if self.fields else None
            return Flow((member,)) if member else NOWHERE
        members = (_member(field, key) for field in self.fields)
        return either(
            Flow(tuple(filter(None, members)), self.sources),
            *(part.step(key) for part in self.parts),
            *(
                member
                for keys, member in self.built
                if key in keys.constants or not keys.is_constant
            ),
        )

    def members(self) -> Flow:
        """Any member."""
        items = tuple(filter(None, (field.opened() for field in self.fields)))
        named = (member for field in self.fields for member in field.named.values())
        return either(
            Flow((*items, *named), self.sources, self.measured),
            *(part.step(None) for part in self.parts),
            *(member for _, member in self.built),
        )

    def keys(self) -> Flow:
        """Any key of a map, or index of a list."""
        for field in self.fields:
            field.opened()
        return either(
            Flow(
                tuple(field.key for field in self.fields if field.kind == "map"),
                self.sources,
                tuple(field for field in self.fields if field.kind != "map"),
            ),
            *(keys for keys, _ in self.built),
        )

    def looped(self) -> Flow:
        """What a macro's one variable takes: the keys of a map, or the items of a list."""
        maps = Flow(
            tuple(field for field in self.fields if field.kind in ("map", "free", "object")),
            built=tuple(entry for entry in self.built if entry[0] is not POSITION),
        )
        lists = Flow(
            tuple(field for field in self.fields if field not in maps.fields),
            self.sources,
            self.measured,
            parts=self.parts,
            built=tuple(entry for entry in self.built if entry[0] is POSITION),
        )
        return either(maps.keys(), lists.members())

    def whole(self) -> Flow:
        """Everything in it, however deep, for a function that takes it all."""
        if not self.built and all(field.is_scalar for field in self.fields):
            return self
        flows = list(self._nested())
        return Flow(
            _distinct(leaf for flow in flows for field in flow.fields for leaf in _within(field)),
            _distinct(field for flow in flows for field in flow.sources),
            _distinct(field for flow in flows for field in flow.measured),
            _distinct(constant for flow in flows for constant in flow.constants),
        )

    def shapes(self, known: dict[Flow, list[Shape]] | None = None) -> list[Shape]:
        """Some ways in which it is a text of fixed parts and fields."""
        known = {} if known is None else known
        if self not in known:
            found: list[Shape] = [(each,) for each in self.constants if isinstance(each, str)]
            found += ((field,) for field in self.fields if field.is_scalar)
            for pieces in self.pieces[:MOST_SHAPES]:
                ways = islice(product(*(piece.shapes(known) for piece in pieces)), MOST_SHAPES)
                found += (shape for way in ways if len(shape := sum(way, ())) <= _MOST_PIECES)
            found = found or [(field,) for field in self.sources[:1] if field.is_scalar]
            known[self] = found[:MOST_SHAPES]
        return known[self]

    def _nested(self) -> Iterator[Flow]:
        seen, pending = {self}, [self]
        while pending:
            flow = pending.pop()
            yield flow
            for inner in chain.from_iterable(flow.built):
                if inner not in seen:
                    seen.add(inner)
                    pending.append(inner)

    def pour(self, target: Target, seen: set[tuple[Flow, Target]] | None = None) -> None:
        """Note on each field where its value ends up."""
        if target.kind is None:
            return
        for field in self.fields:
            _pour(field, target)
        if (self.sources or self.measured) and (target.is_constrained or target.counts):
            for field in self.sources + self.measured:
                field.note_target(target, False)
        if self.sources and target.schema.get("type") == "array":
            Flow((), self.sources).pour(target.below(0))
        seen = set() if seen is None else seen
        for keys, member in self.built:
            _pour_keys(keys.inputs, target)
            for key in keys.constants or (None,):
                if (member, below := target.below(key)) not in seen:
                    seen.add((member, below))
                    member.pour(below, seen)


NOWHERE = Flow()  # from the cluster, or from nothing that an instance can change
POSITION = Flow()  # the key of a list's item


def either(*flows: Flow) -> Flow:
    present = [flow for flow in dict.fromkeys(flows) if flow is not NOWHERE]
    if len(present) <= 1:
        return present[0] if present else NOWHERE
    return Flow(
        _distinct(each for flow in present for each in flow.fields),
        _distinct(each for flow in present for each in flow.sources),
        _distinct(each for flow in present for each in flow.measured),
        _distinct(each for flow in present for each in flow.constants),
        _distinct(each for flow in present for each in flow.parts),
        tuple(islice(_distinct(each for flow in present for each in flow.built), _MOST_BUILT)),
        tuple(islice(_distinct(each for flow in present for each in flow.pieces), _MOST_BUILT)),
    )


def computed(*operands: Flow, pieces: tuple[tuple[Flow, ...], ...] = ()) -> Flow:
    return Flow(
        sources=_distinct(field for flow in operands for field in flow.inputs),
        measured=_distinct(field for flow in operands for field in flow.measured),
        pieces=pieces,
    )


def _distinct(items: Iterable[_Item]) -> tuple[_Item, ...]:
    return tuple(dict.fromkeys(items))


def _member(field: Field, key: Any) -> Field | None:
    if isinstance(key, str):
        return field.member(key)
    field.note_constants("_[_]", [key])
    return field.opened()


def _within(field: Field) -> Iterator[Field]:
    yield field
    if not field.is_scalar:
        field.opened()
        if field.kind == "map":
            yield field.key
        for member in field.below():
            yield from _within(member)


def _pour(field: Field, target: Target) -> None:
    if target.kind is None or field.targets.get(target):
        return
    if field.is_scalar:
        if target.is_constrained or field.kind != target.schema.get("type", field.kind):
            field.note_target(target, True)
        return
    field.note_target(target, True)
    if element := field.opened():
        if target.is_set:
            element.note_set()
        _pour(element, target.below(None))
    if field.kind == "map":
        _pour_keys((field.key,), target)
    names = list(field.schema.get("properties", ()))
    if field.kind in ("map", "free"):
        # Beside the required keys, one more that could get a value of the wrong type.
        spare = target.schema.get("properties") or ["key"] * (field.kind == "free")
        names = [*target.required, *islice(spare, 1)]
    for name in names:
        below = target.below(name)
        schema = field.schema.get("properties", {}).get(name, {})
        if _matters(schema, below) and (member := field.member(name)):
            _pour(member, below)


def _matters(schema: Schema, target: Target) -> bool:
    """Whether a value of this schema could break anything that the target demands."""
    if target.kind is None:
        return False
    is_plain = schema.get("type") in ("string", "integer", "number", "boolean")
    return target.is_constrained or target.is_required or not is_plain


def _pour_keys(keys: Iterable[Field], target: Target) -> None:
    if target.has_qualified_keys or target.allowed or "properties" in target.schema:
        for key in keys:
            key.note_call("key")
