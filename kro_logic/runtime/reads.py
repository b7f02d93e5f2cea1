"""Which parts of the instance and of each resource an RGD's expressions read, and hope to find."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Step, Steps
from kro_logic.base.schema import Schema
from kro_logic.cel.effects import Effect
from kro_logic.cel.golang import encode_base64, utf8
from kro_logic.cel.syntax import Expr
from kro_logic.model.flow import NOWHERE, Flow, computed, either
from kro_logic.model.following import Follower
from kro_logic.schema.places import Place
from kro_logic.source.rgd import Rgd, Site
from kro_logic.values.texts import PARSED, around, parsable

_MOST_FIELDS = 16  # that one value is followed into
_LONGEST_SAMPLE = 200
_TEXTS: Schema = {"type": "array", "items": {"type": "string"}}
# By how much a number must differ from the constant to its right, for the comparison to hold.
_MARGINS = {"_==_": 0, "_>_": 1, "_>=_": 0, "_<_": -1, "_<=_": 0}


class Wanted(Place):
    """A place that expressions read, with hints for a sample that lets them go on."""

    def __init__(self, schema: Schema, parent: Wanted | None = None, step: Step = None) -> None:
        super().__init__(schema, parent, step)
        self.root: str = parent.root if parent else ""  # `schema`, or a resource's id
        self.positions: dict[int, Wanted] = {}
        self.hopes: list[Json] = []
        self.length = 1  # of a list, once `spare` items have been cut from it
        self.spare = 0
        # What is read of the value that a text stands for, and how to make that text.
        self.decoded: tuple[Wanted, Callable[[object], str]] | None = None

    def indexed(self, position: object) -> Wanted | None:
        if not isinstance(position, int):
            return self.items()
        self.length = max(self.length, position + 1)
        item = Wanted(self.schema.get("items", {}), self, position)
        return self.positions.setdefault(position, item)

    def below(self) -> Iterator[Wanted]:
        yield from self.named.values()
        yield from self.unnamed()

    def unnamed(self) -> list[Wanted]:
        return [*self.positions.values(), *filter(None, [self.element])]

    def subtree(self) -> Iterator[Wanted]:
        yield self
        for place in self.below():
            yield from place.subtree()


class Read(NamedTuple):
    root: str
    path: Steps
    derived: bool  # the value was computed from the one at the path, or chosen by it


class Reads(Follower[Wanted]):
    """Grows the places that an expression reads, and notes what it hopes to find there."""

    def decides(self, way: str, flow: Flow[Wanted]) -> Flow[Wanted]:
        return NOWHERE if way == "entries" else computed(flow if way == "walked" else flow.whole())

    def index(self, container: Flow[Wanted], key: Flow[Wanted]) -> Flow[Wanted]:
        for position in (each for each in key.constants if type(each) is int):
            _lengthen(container.measured, position + 1)
        return either(super().index(container, key), *map(container.step, key.constants))

    def call(self, node: Expr, effect: Effect, operands: list[Flow[Wanted]]) -> Flow[Wanted]:
        flow = super().call(node, effect, operands)
        if not operands:
            return flow
        name, first, last = node.name, operands[0], operands[-1]
        if name in _MARGINS:
            _hope_beside(first, last, _MARGINS[name])
            _hope_beside(last, first, -_MARGINS[name])
        elif name == "@in":
            _hope(first, *last.whole().constants[:1])
            for key in first.constants:
                if any(place.kind == "array" for place in last.fields):
                    _hope(last.members(), key)
                else:
                    last.step(key)
        elif name == "json.unmarshal":
            return either(flow, _decoded(first, {}, json.dumps))
        elif name == "base64.decode":
            if any(place.schema.get("format") == "byte" for place in _much_as_is(first)):
                _hope(first, "plain text")  # few Secrets hold what was encoded twice
                return flow
            decoded = _decoded(first, {"type": "string"}, encoded)
            return either(flow, Flow(pieces=((decoded,),)))
        elif name in PARSED:
            _hope(first, parsable(name))
        for constant in (each for operand in operands[1:] for each in operand.constants):
            if name == "split" and isinstance(constant, str):
                return either(flow, _decoded(first, _TEXTS, _joiner(constant), length=3))
            if effect.ways[0] == "members" and type(constant) is int:
                for place in first.fields + first.measured:
                    place.spare = max(place.spare, constant + 1)
            elif any(place.root != "schema" for place in _much_as_is(first)):
                _hope(first, *_text_for(name, constant))
        return flow


class ReadIndex(Reads):
    """`objects` has the places in the instance and in each resource's objects."""

    def __init__(self, rgd: Rgd, schemas: Mapping[str, Schema]) -> None:
        self._flows: dict[Expr, Flow[Wanted]] = {}  # of the expression that is being followed
        self._by_site: dict[int, dict[Expr, Flow[Wanted]]] = {}
        self._shared: dict[Expr, dict[Expr, Flow[Wanted]]] = {}  # among sites with no iterator
        collections = {resource.id for resource in rgd.resources if resource.is_collection}
        scope: dict[str, Flow[Wanted]] = {}
        self._scope = scope
        for name, schema in schemas.items():
            root = Wanted({"type": "array", "items": schema} if name in collections else schema)
            root.root, scope[name] = name, Flow((root,))
        for resource in rgd.resources:
            iterators = {s.iterator: self._enter(s, scope).members() for s in resource.for_each}
            inner = {**scope, **iterators} if iterators else scope
            for site in (*resource.include_when, *resource.fields):
                self._enter(site, inner)
            own = scope[resource.id]
            for site in resource.ready_when:
                self._enter(site, {resource.id: own, "each": own.members()})
        for site in rgd.status:
            self._enter(site, scope)
        self.objects = {
            name: flow.fields[0].unnamed() if name in collections else list(flow.fields)
            for name, flow in scope.items()
        }

    def at(self, site: Site, node: Expr) -> list[Read]:
        """Where the node's value may come from."""
        flow = self._by_site.get(site.index, {}).get(node, NOWHERE)
        whole = flow.whole()
        inner = (place for place in whole.fields if place not in flow.fields)
        reads = [Read(place.root, place.path, False) for place in flow.fields]
        reads += (Read(at.root, at.path, True) for at in (*inner, *whole.sources, *whole.measured))
        return [read for read in reads if read.root]

    def arrived(self, node: Expr, flow: Flow[Wanted]) -> Flow[Wanted]:
        if len(flow.fields) > _MOST_FIELDS:
            flow = computed(flow.whole())
        self._flows[node] = flow
        return flow

    def _enter(self, site: Site, scope: Mapping[str, Flow[Wanted]]) -> Flow[Wanted]:
        if not site.expr:
            return NOWHERE
        self._flows = self._shared.setdefault(site.expr, {}) if scope is self._scope else {}
        self._by_site[site.index] = self._flows
        return self._flows.get(site.expr) or self.visit(site.expr, scope)


def _much_as_is(flow: Flow[Wanted]) -> tuple[Wanted, ...]:
    """Its places, also through a function such as `string` or `trim`."""
    is_one_piece = len(flow.pieces) == 1 and len(flow.pieces[0]) == 1
    return _much_as_is(flow.pieces[0][0]) if is_one_piece else flow.fields


def _hope(flow: Flow[Wanted], *values: object) -> None:
    plain = [v.decode(errors="replace") if isinstance(v, bytes) else v for v in values]
    for place in _much_as_is(flow):
        place.hopes += (v for v in plain if isinstance(v, str | int) and v not in place.hopes)


def _hope_beside(flow: Flow[Wanted], other: Flow[Wanted], margin: int) -> None:
    for constant in other.constants[:1]:
        if type(constant) is int:
            _hope(flow, constant + margin)
            _lengthen(flow.measured, constant + margin)
        elif not margin:
            _hope(flow, constant)


def _lengthen(places: Iterable[Wanted], length: int) -> None:
    for place in places:
        place.length = max(place.length, length)


def _text_for(method: str, argument: object) -> Iterator[str]:
    """One for which the method holds, or does not fail."""
    if method in ("substring", "charAt") and type(argument) is int and argument < _LONGEST_SAMPLE:
        yield "example" * (argument // len("example") + 2)
    elif method in ("matches", "find", "findAll") and isinstance(argument, str):
        from kro_logic.values.languages import TooLarge
        from kro_logic.values.text_conditions import passing

        with suppress(TooLarge):
            texts = passing("matches", argument)
            yield from filter(None, [texts and texts.shortest()])
    elif isinstance(argument, str) and method not in _MARGINS:
        yield from around(method, argument, "example")[:1]


def _decoded(
    text: Flow[Wanted], schema: Schema, encode: Callable[[object], str], length: int = 1
) -> Flow[Wanted]:
    """Places for the value that a text stands for. They belong to no object."""
    places = _much_as_is(text)
    for place in places:
        place.decoded = place.decoded or (Wanted(schema), encode)
        _lengthen(place.decoded[:1], length)
    return Flow(tuple(place.decoded[0] for place in places if place.decoded))


def encoded(value: object) -> str:
    return encode_base64(utf8(str(value)))


def _joiner(separator: str) -> Callable[[object], str]:
    return lambda parts: separator.join(map(str, parts)) if isinstance(parts, list) else ""
