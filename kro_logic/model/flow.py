"""Where an expression's value may come from. It errs towards more, and gives no value itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import Any, Generic, Protocol, TypeVar

from kro_logic.schema.places import Place

_MOST_BUILT = 256  # members of built lists and maps, or ways to join a text, that one flow keeps
_Item = TypeVar("_Item")
P = TypeVar("P", bound=Place)


class Part(Protocol[P]):
    """A list or mapping of another resource."""

    def step(self, key: object) -> Flow[P]: ...


@dataclass(slots=True, eq=False, repr=False)
class Flow(Generic[P]):
    fields: tuple[P, ...] = ()  # it may be one of these, as it is
    sources: tuple[P, ...] = ()  # or be computed from these
    measured: tuple[P, ...] = ()  # or from the size of these
    constants: tuple[object, ...] = ()
    parts: tuple[Part[P], ...] = ()
    built: tuple[tuple[Flow[P], Flow[P]], ...] = ()  # the keys and members of what it makes
    pieces: tuple[tuple[Flow[P], ...], ...] = ()  # each way in which it is joined from texts

    @property
    def inputs(self) -> tuple[P, ...]:
        return self.fields + self.sources

    @property
    def is_constant(self) -> bool:
        if self.fields or self.sources or self.measured or self.parts or self.pieces:
            return False
        return bool(self.constants) or (
            bool(self.built) and all(member.is_constant for _, member in self.built)
        )

    def step(self, key: object) -> Flow[P]:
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

    def members(self) -> Flow[P]:
        """Any member."""
        items = tuple(filter(None, (field.opened() for field in self.fields)))
        named = (member for field in self.fields for member in field.named.values())
        return either(
            Flow((*items, *named), self.sources, self.measured),
            *(part.step(None) for part in self.parts),
            *(member for _, member in self.built),
        )

    def keys(self) -> Flow[P]:
        """Any key of a map, or index of a list."""
        for field in self.fields:
            field.opened()
        places = {field: field.key_place() for field in self.fields}
        others = tuple(field for field, key in places.items() if key is None)
        return either(
            Flow(tuple(filter(None, places.values())), self.sources, others),
            *(keys for keys, _ in self.built),
        )

    def looped(self) -> Flow[P]:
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

    def whole(self) -> Flow[P]:
        """Everything in it, however deep, for a function that takes it all."""
        if not self.built and all(field.is_scalar for field in self.fields):
            return self
        flows, seen = [self], {self}
        for flow in flows:
            for inner in chain.from_iterable(flow.built):
                if inner not in seen:
                    seen.add(inner)
                    flows.append(inner)
        return Flow(
            _distinct([tuple(field.within()) for flow in flows for field in flow.fields]),
            _distinct([flow.sources for flow in flows]),
            _distinct([flow.measured for flow in flows]),
            _distinct([flow.constants for flow in flows]),
        )


_ASPECTS = attrgetter(*Flow.__dataclass_fields__)
NOWHERE: Flow[Any] = Flow()  # from no place that is followed
POSITION: Flow[Any] = Flow()  # the key of a list's item
EMPTY: Flow[Any] = Flow()  # `[]` or `{}`


def either(*flows: Flow[P]) -> Flow[P]:
    present = [flow for flow in dict.fromkeys(flows) if flow is not NOWHERE]
    if len(present) <= 1:
        return present[0] if present else NOWHERE
    whole: Flow[P] = Flow(*map(_distinct, zip(*map(_ASPECTS, present), strict=True)))
    if more := whole.built[_MOST_BUILT:]:
        whole.built = whole.built[:_MOST_BUILT]
        return either(whole, computed(Flow(built=more).whole()))
    whole.pieces = whole.pieces[:_MOST_BUILT]
    return whole


def computed(*operands: Flow[P], pieces: tuple[tuple[Flow[P], ...], ...] = ()) -> Flow[P]:
    return Flow(
        sources=_distinct([flow.fields + flow.sources for flow in operands]),
        measured=_distinct([flow.measured for flow in operands]),
        pieces=pieces,
    )


def listed(*items: Flow[P]) -> Flow[P]:
    return Flow(built=tuple((POSITION, item) for item in items))


def _distinct(groups: Sequence[tuple[_Item, ...]]) -> tuple[_Item, ...]:
    return tuple(dict.fromkeys(chain(*groups))) if any(groups) else ()


def _member(field: P, key: object) -> P | None:
    return field.member(key) if isinstance(key, str) else field.indexed(key)
