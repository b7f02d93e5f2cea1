"""Source lines with places underlined, in rustc's manner."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kro_logic.base.findings import Span
from kro_logic.base.terminal import Paint, printable, width
from kro_logic.source.lines import Lines

_WIDEST_LINE = 160
_LEAD_IN = 40  # what is kept of a long line before its first place
_MOST_LINES = 4  # of one place


class Mark(NamedTuple):
    span: Span
    label: str
    style: str  # a severity for the finding's own place, and `frame` for a related one


class _Stroke(NamedTuple):
    start: int
    end: int
    label: str
    style: str


def snippet(lines: Lines, marks: Sequence[Mark], gutter: int, paint: Paint) -> Iterator[str]:
    strokes: dict[int, list[_Stroke]] = defaultdict(list)
    for mark in marks:
        for number, stroke in _strokes(lines, mark):
            strokes[number].append(stroke)
    bar = paint("frame", " " * gutter + " |")
    yield bar
    previous = None
    for number in sorted(strokes):
        if previous is not None and number > previous + 1:
            yield paint("frame", "...")
        previous, text = number, lines.line(number)
        pending = strokes[number]
        while pending:  # on a long line, places that are far apart each get their own excerpt
            left, right = window(text, pending[0].start)
            visible = [stroke for stroke in pending if left <= stroke.start <= right] or pending
            pending = [stroke for stroke in pending if stroke not in visible]
            yield f"{paint('frame', f'{number:>{gutter}} |')} {excerpt(text, left, right)}".rstrip()
            for start, end, label, style in visible:
                indent = width(_shown(text[left:start])) + (3 if left else 0)
                length = max(1, width(_shown(text[start : min(end, right)])))
                underline = ("-" if style == "frame" else "^") * length
                labelled = f"{underline} {printable(label)}".rstrip()
                yield f"{bar} {' ' * indent}{paint(style, labelled)}"


def window(text: str, focus: int) -> tuple[int, int]:
    """The part of a line to show, so that the offset `focus` is in it."""
    is_near_start = len(text) <= _WIDEST_LINE or focus < _WIDEST_LINE - _LEAD_IN
    left = 0 if is_near_start else focus - _LEAD_IN
    return left, left + _WIDEST_LINE


def excerpt(text: str, left: int, right: int) -> str:
    return "..." * (left > 0) + _shown(text[left:right]) + "..." * (right < len(text))


def _shown(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _strokes(lines: Lines, mark: Mark) -> Iterator[tuple[int, _Stroke]]:
    _, first, column, last, end_column = mark.span
    numbers: Sequence[int] = range(first, last + 1)
    if len(numbers) > _MOST_LINES:
        numbers = [*numbers[: _MOST_LINES - 1], last]
    for number in numbers:
        text = lines.line(number)
        start = column - 1 if number == first else len(text) - len(text.lstrip())
        end = end_column - 1 if number == last else len(text.rstrip())
        if start < end or number in (first, last):
            yield number, _Stroke(start, end, mark.label if number == last else "", mark.style)
