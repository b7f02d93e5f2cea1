"""Parse errors that come from a value which only lacks its quotes: `key: ${a ? b : c}`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import yaml

from kro_logic.cel.scanner import scan
from kro_logic.cel.syntax import CelSyntaxError
from kro_logic.source.yaml_values import YamlError, load, parser_of

_MOST_LINES = 50  # of one expression
_MOST_REREAD = 4_000_000  # characters; each mistake costs a reading of its document
_LINE_END = re.compile(r"[\r\n]|\Z")
_BLOCK_END = re.compile(r"(?<![ \t])[ \t]*(?:[ \t]#|[\r\n]|\Z)")
_FLOW_END = re.compile(r"(?<![ \t])[ \t]*(?:[ \t]#|[\r\n,\]}]|\Z)")
_LIST_TYPE = re.compile(r":[ \t]+(?=\[\](?:\[\])*\w)")
_EXPRESSIONS = re.compile(r"\$\{(?:[^{}\r\n]|\{[^{}\r\n]*\})*\}")
_MARKER_TEXT = re.compile(r'"(?:[^"\\\r\n]|\\.)*"')


class Unquoted(NamedTuple):
    start: int
    end: int
    cause: str  # `ternary`, `expression` (any other with `: `), `flow`, `list`, or `text`


def mistakes(text: str, error: YamlError) -> Iterator[Unquoted | YamlError]:
    """Each value that needs quotes, from `error` on, and then the first error of another kind."""
    for _ in range(1 + _MOST_REREAD // max(len(text), 1)):
        value = None if error.limit else _culprit(text, error.offset)
        value = value and _with_continuation(text, value)
        yield value or error
        if not value:
            return
        # A blank string of the same length keeps the offsets of all that follows.
        blank = " " * (value.end - value.start - 2)
        text = f'{text[: value.start]}"{blank}"{text[value.end :]}'
        try:
            load(text)
            return
        except YamlError as later:
            error = later


def _with_continuation(text: str, value: Unquoted) -> Unquoted:
    """A plain scalar may go on in the lines below. YAML says how far, once it reads as one."""
    rest = _EXPRESSIONS.sub(lambda found: "x" * len(found[0]), text[value.end :])
    masked = text[: value.start] + "x" * (value.end - value.start) + rest
    ends = [
        end for start, end, _ in _plain_scalars_before(masked, value.start) if start == value.start
    ]
    if not ends or masked[ends[0] :].lstrip(" \t").startswith(":"):  # a key, indented too far
        return value
    return value._replace(end=max(value.end, ends[0]))


def _culprit(text: str, offset: int) -> Unquoted | None:
    scalars = _plain_scalars_before(text, offset)
    if found := _list_type(text, offset, scalars):
        return found
    for start, end, in_flow in scalars[::-1]:
        # YAML ended the scalar in the middle of an expression; in a flow, right at its brace.
        opened = text.rfind("${", start, end + 1)
        if opened >= 0 and (found := _expression(text, start, opened, offset, in_flow)):
            return found
    if scalars and text[offset : offset + 1] == ":":
        start, end, in_flow = scalars[-1]
        # Over several lines, it is more likely that the indentation is wrong.
        if not in_flow and not text[end:offset].strip() and _end(_LINE_END, text, start) > offset:
            return Unquoted(start, _end(_BLOCK_END, text, offset), "text")
    return None


def _list_type(text: str, offset: int, scalars: list[tuple[int, int, bool]]) -> Unquoted | None:
    """A value such as `[]string`, which YAML takes for an empty list and something more."""
    colon = _LIST_TYPE.match(text, scalars[-1][1]) if scalars else None
    if not colon:
        return None
    start = colon.end()
    line = text[start : _end(_LINE_END, text, start)]
    # Within a marker's quotes, neither ` #` nor `,` ends the value.
    bare = _MARKER_TEXT.sub(lambda found: "x" * len(found[0]), line).replace("]", "x")
    end = start + _end(_FLOW_END if scalars[-1][2] else _BLOCK_END, bare, 0)
    return Unquoted(start, end, "list") if start < offset < end else None


def _plain_scalars_before(text: str, offset: int) -> list[tuple[int, int, bool]]:
    """The last few, each with its start, its end, and whether it is inside `[ ]` or `{ }`."""
    next_event = parser_of(text).get_event
    found, flows = [], [False]
    with suppress(yaml.YAMLError):
        while (event := next_event()) and event.start_mark.index <= offset:
            if isinstance(event, yaml.CollectionStartEvent):
                flows.append(bool(event.flow_style))
            elif isinstance(event, yaml.CollectionEndEvent):
                flows.pop()
            elif getattr(event, "value", "") and not (event.style or event.anchor or event.tag):
                found.append((event.start_mark.index, event.end_mark.index, flows[-1]))
    return found[-8:]


def _expression(text: str, start: int, opened: int, offset: int, in_flow: bool) -> Unquoted | None:
    """The value that starts at `start`, if the error lies in its expression at `opened`."""
    broken = None
    for line_end in islice(_LINE_END.finditer(text, offset), _MOST_LINES):
        try:
            ranges = [(start + a, start + b) for a, b in scan(text[start : line_end.start()])]
        except CelSyntaxError:
            return None
        if broken := next((each for each in ranges if each[0] == opened), None):
            break
    if not broken or offset >= broken[1]:
        return None
    stop = _FLOW_END if in_flow else _BLOCK_END
    end = _end(stop, text, broken[1])
    for first, last in ranges:
        if broken[1] <= first < end:
            end = _end(stop, text, last)
    if re.search(r"\s#", text[start:end].rpartition("\n")[0]):
        return None  # a comment would become part of the string
    is_ternary = re.search(r":\s", text[broken[0] : broken[1]].partition("?")[2])
    return Unquoted(start, end, "flow" if in_flow else "ternary" if is_ternary else "expression")


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.search(text, start)
    return found.start() if found else len(text)
