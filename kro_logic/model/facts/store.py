"""The facts of one batch, and the things that their ids stand for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from kro_logic.base.findings import Edit, Span
from kro_logic.base.json_data import Json, member
from kro_logic.base.json_paths import Path
from kro_logic.engine.terms import Term, Value, expect


class Source(Protocol):
    """What turns a path into a place: a document, or something generated from one."""

    @property
    def name(self) -> str: ...

    def span(
        self, path: Path, key: bool = False, offsets: tuple[int, int] | None = None
    ) -> Span: ...

    def edit(
        self, path: Path, offsets: tuple[int, int], text: str, key: bool = False
    ) -> Edit | None: ...


class Location(NamedTuple):
    source: Source
    path: Path
    text: str = ""  # what stands there, if it is a scalar or part of one
    key: bool = False
    offsets: tuple[int, int] | None = None

    def span(self) -> Span:
        return self.source.span(self.path, self.key, self.offsets)

    def is_within(self, extent: tuple[int, int] | None) -> bool:
        """Whether it starts between these offsets of its own scalar. None is all of that."""
        return not (extent and self.offsets) or extent[0] <= self.offsets[0] < extent[1]

    def replace(self, text: str) -> Edit | None:
        return self.source.edit(self.path, self.offsets or (0, len(self.text)), text, self.key)


class Thing:
    """What an id stands for. Equal things are stated once, so one may stand in many places."""

    __slots__ = ()

    @property
    def name(self) -> str:
        """What its author calls it."""
        return ""

    def locate(self, part: str, arguments: Sequence[Value]) -> list[Location]:
        """Where the place `part(Id, *arguments)` is; `part` is empty for the bare id."""
        return []

    def members(self) -> Iterable[str]:
        """The names that it declares, for "did you mean"."""
        return ()


Kind = TypeVar("Kind", bound=Thing)


class Spot(Thing):
    """The value at one path of one document; `key(Id)` is its key, `value(Id, Step…)` below it."""

    __slots__ = ("data", "path", "source", "title")

    def __init__(self, source: Source, path: Path, data: Json, title: str = "") -> None:
        self.source = source
        self.path = path
        self.data = data
        self.title = title

    @property
    def name(self) -> str:
        return self.title

    def locate(self, part: str, arguments: Sequence[Value]) -> list[Location]:
        return [locate_below(self.source, self.path, self.data, part, arguments)]

    def members(self) -> Iterable[str]:
        return self.data if isinstance(self.data, dict) else ()


def locate_below(
    source: Source, path: Path, data: Json, part: str, steps: Sequence[Value]
) -> Location:
    """The key or value that `steps` lead to from `data`, which is at `path`."""
    below = [each if isinstance(each, int) else expect(str, each) for each in steps]
    path, data = (*path, *below), member(data, *below)
    if part == "key":
        return Location(source, path, str(path[-1]), key=True)
    return Location(source, path, data if isinstance(data, str) else "")


class Facts:
    """Rows hold ids, numbers, constants as bare strings, and text that went through `quote`."""

    def __init__(self) -> None:
        self.rows: defaultdict[str, list[tuple[object, ...]]] = defaultdict(list)
        self.things: list[Thing] = []

    def new(self, thing: Thing) -> int:
        self.things.append(thing)
        return len(self.things) - 1

    def thing(self, own: Value, kind: type[Kind]) -> Kind:
        found = self.things[expect(int, own)]
        assert isinstance(found, kind)
        return found

    def add(self, predicate: str, *arguments: object) -> None:
        self.rows[predicate].append(arguments)

    def take(self) -> dict[str, list[tuple[object, ...]]]:
        """The rows stated since the last call."""
        taken = dict(self.rows)
        self.rows.clear()
        return taken

    def locate(self, place: Value) -> list[Location]:
        """Every location of a place: an id, `part(Id, …)`, `within(Outer, P)` or `earliest(P)`."""
        if isinstance(place, int):
            return self.things[place].locate("", ())
        if not isinstance(place, Term) or not place.args:
            return []
        if place.name == "earliest":
            return sorted(self.locate(place.args[0]), key=Location.span)[:1]
        if place.name == "within":
            outer, inner = map(self.locate, place.args)
            extents = defaultdict(list)
            for at in outer:
                extents[id(at.source), at.path].append(at.offsets)
            return [at for at in inner if any(map(at.is_within, extents[id(at.source), at.path]))]
        return self.things[place.number(0)].locate(place.name, place.args[1:])
