"""From a key or value in a build's output to the YAML that it was copied from."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left
from typing import NamedTuple

from kro_logic.base.findings import Edit, Span
from kro_logic.base.json_data import member
from kro_logic.base.json_paths import Path
from kro_logic.base.spelling import shared_start
from kro_logic.source import scalar_text
from kro_logic.source.document import Document
from kro_logic.source.lines import lines_of
from kro_logic.source.nodes import Node, compose
from kro_logic.source.yaml_reader import parse


class Piece(NamedTuple):
    """A resource, a values file, a patch or one operation: `data` is what it puts at `at`."""

    document: Document
    data: object
    at: Path = ()
    target: object = None  # a kind and a name, as patterns
    holder: tuple[Document, Path] | None = None  # the string that a patch is written in

    def span(self, path: Path, key: bool, offsets: tuple[int, int] | None) -> Span:
        span = self.document.span(path, key, offsets)
        if not self.holder:
            return span
        return self.holder[0].span(
            self.holder[1], False, lines_of(self.document.text).offsets(span)
        )


class Spot(NamedTuple):
    path: Path
    key: bool
    node: Node


class Tracing(ABC):
    @abstractmethod
    def writer(self, document: Document, spot: Spot) -> tuple[Piece, Path, bool] | None:
        """The piece, the path in it, and whether it says there just what the output does."""

    def place(self, document: Document, start: int, end: int) -> Span | None:
        """Where the output between two offsets is written, if that can be known."""
        spot = _spot(document.text, document, start, end)
        if not (found := self.writer(document, spot)):
            return None
        piece, path, is_equal = found
        is_part = is_equal and spot.node.value is not None
        offsets = _offsets(document.text, spot.node, start, end) if is_part else None
        if offsets and not spot.key:
            offsets = _carried(offsets, spot.node.value or "", str(member(piece.data, *path)))
        return piece.span(path, spot.key, offsets)

    def edit(self, document: Document, start: int, end: int, text: str) -> Edit | None:
        """A build spells a string its own way, so it is the change of value that carries over."""
        spot = _spot(document.text, document, start, end)
        found, old = self.writer(document, spot), spot.node.value
        if not (found and found[2]) or old is None or (spot.key and not found[1]):
            return None
        piece, path, _ = found
        changed = document.text[:start] + text + document.text[end:]
        after = next((d for d in parse("", changed).documents if d.start == document.start), None)
        node = after and _spot(changed, after, spot.node.start, spot.node.start + 1).node
        if not node or node.value is None or (node.value, node.style) == (old, spot.node.style):
            return None
        new = node.value
        head = tail = 0  # where only the quotes are to change
        if old != new:
            head = shared_start(old, new)
            tail = shared_start(old[head:][::-1], new[head:][::-1])
        own = old if spot.key else str(member(piece.data, *path))
        offsets = _carried((head, len(old) - tail), old, own)
        edit = piece.document.edit(path, offsets, new[head : len(new) - tail], spot.key)
        if not (edit and piece.holder):
            return edit
        offsets = lines_of(piece.document.text).offsets(edit.span)
        return piece.holder[0].edit(piece.holder[1], offsets, edit.text)


def _carried(offsets: tuple[int, int], built: str, written: str) -> tuple[int, int]:
    """From one string to another that differs at most in white space."""
    if built == written or "\n" not in built:
        return offsets
    marks = [at for at, each in enumerate(written) if not each.isspace()] + [len(written)]
    first, last = (len("".join(built[:at].split())) for at in offsets)
    return marks[first], marks[last - 1] + 1 if last > first else marks[first]


def _spot(text: str, document: Document, start: int, end: int) -> Spot:
    """The innermost key or value that holds all between two offsets."""
    path, node = tuple[str | int, ...](), compose(text, *document.region)
    while True:
        for step, (key, value) in node.children.items():
            if key and key.start <= start and end <= key.end:
                return Spot((*path, step), True, key)
            if value.start <= start and end <= value.end:
                path, node = (*path, step), value
                break
        else:
            return Spot(path, False, node)


def _offsets(text: str, node: Node, start: int, end: int) -> tuple[int, int] | None:
    """The code points of a scalar that are spelt between two offsets; None for all of them."""
    if (start, end) == scalar_text.extent(text, node):
        return None
    every = range(len(node.value or ""))

    def spelt_at(position: int) -> int:
        return scalar_text.locate(text, node, position, position + 1)[0]

    return bisect_left(every, start, key=spelt_at), bisect_left(every, end, key=spelt_at)
