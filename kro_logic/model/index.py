"""What stands at each position of an RGD's strings. It holds no ids, and so outlives its batch."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from kro_logic.base.json_paths import Path, Steps

# In place of what is being typed. The rules then say what could stand there.
CURSOR = "kroLogicCursor"


class Place(NamedTuple):
    """A value, its key, or some code points of it."""

    path: Path
    key: bool = False
    offsets: tuple[int, int] | None = None


class Origin(NamedTuple):
    """A field of a resource's kind, or of the instance."""

    resource: int | None  # its position in `Rgd.resources`
    steps: Steps


class Mention(NamedTuple):
    """The name of a variable, a field, a function or a custom type."""

    place: Place
    name: str
    type: str | None = None  # none if a mistake leaves it without one
    declared: Place | None = None
    origin: Origin | None = None
    may_be_absent: bool = False
    signatures: tuple[str, ...] = ()


class Offer(NamedTuple):
    sort: Literal["variable", "field", "function", "marker", "key", "value"]
    name: str  # none for a `value`, which is any of the field at `origin`
    detail: str = ""  # a type, or a function's signature
    origin: Origin | None = None


class Index(NamedTuple):
    """An RGD that holds CURSOR has offers, and any other has mentions."""

    mentions: list[Mention]
    offers: list[Offer]

    def at(self, path: Path, offset: int) -> Mention | None:
        for mention in self.mentions:
            start, end = mention.place.offsets or (0, 0)
            if mention.place.path == path and start <= offset <= end:
                return mention
        return None

    def type_at(self, path: Path, offset: int) -> str | None:
        mention = self.at(path, offset)
        return mention.type if mention else None

    def references(self, declared: Place) -> Iterator[Mention]:
        return (mention for mention in self.mentions if mention.declared == declared)
