"""The syntax of one SimpleSchema declaration, such as `[]string | minItems=1`."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from kro_logic.cel.golang import WHITE_SPACE

BUILT_IN_TYPES = {
    "string": "string",
    "integer": "integer",
    "float": "number",
    "boolean": "boolean",
    "object": "object",
}
MOST_CONTAINERS = 16

_CONTAINER = re.compile(rf"(?:(\[\])|map\[string\])[{WHITE_SPACE}]*")
_TOKEN = re.compile(
    rf'"(?:[^"\\]++|\\.)*+"|[{WHITE_SPACE}]+|[^"\[\]{{}}={WHITE_SPACE}]+|.', re.DOTALL
)
_ESCAPED = re.compile(r'\\(["\\]|\Z)')


class Marker(NamedTuple):
    key: str
    value: str
    start: int
    equals: int  # where its `=` stands
    end: int


class Flaw(NamedTuple):
    name: str
    start: int
    end: int


class Declaration(NamedTuple):
    containers: tuple[str, ...]  # `items` or `values`, outermost first
    name: str  # empty if the type is malformed
    name_start: int
    markers: tuple[Marker, ...]
    flaws: tuple[Flaw, ...]


@lru_cache(maxsize=8192)
def parse_declaration(text: str) -> Declaration:
    head, bar, _ = text.partition("|")
    start = position = len(head) - len(head.lstrip(WHITE_SPACE))
    containers = []
    while found := _CONTAINER.match(head, position):
        containers.append("items" if found[1] else "values")
        position = found.end()
    name = head[position:].rstrip(WHITE_SPACE)
    markers, flaws = _markers(text, len(head) + 1) if bar else ([], [])
    if flaw := _type_flaw(name, len(containers)):
        flaws.append(Flaw(flaw, start, max(start, len(head.rstrip(WHITE_SPACE)))))
        containers, name = [], ""
    return Declaration(tuple(containers), name, position, tuple(markers), tuple(flaws))


def _type_flaw(name: str, containers: int) -> str:
    if not name:
        return "no_element" if containers else "no_type"
    if name.startswith("map["):
        return "map_key"
    return "too_deep" if containers > MOST_CONTAINERS else ""


def _markers(text: str, offset: int) -> tuple[list[Marker], list[Flaw]]:
    """kro's scanner: white space ends a value, and is dropped from a key."""
    markers: list[Marker] = []
    key, start, equals, depth = "", -1, -1, 0
    for token in _TOKEN.finditer(text, offset):
        piece = token[0]
        if not depth and piece[0] in WHITE_SPACE:
            if equals >= 0:
                markers.append(_marker(text, key, start, equals, token.start()))
                key, start, equals = "", -1, -1
            continue
        if start < 0:
            start = token.start()
        if piece == "=" and equals < 0 and not depth:
            equals = token.start()
        elif equals < 0:
            key += piece
        if piece == '"':
            return markers, [Flaw("unclosed_quote", token.start(), len(text))]
        depth += (piece in ("[", "{")) - (piece in ("]", "}"))
        if depth < 0:
            return markers, [Flaw("stray_bracket", *token.span())]
    trimmed = len(text.rstrip(WHITE_SPACE))
    if depth:
        return markers, [Flaw("unclosed_bracket", start, trimmed)]
    if equals >= 0:
        return [*markers, _marker(text, key, start, equals, len(text))], []
    if key:
        return markers, [Flaw("no_value", start, trimmed)]
    if markers:
        return markers, [Flaw("trailing_space", markers[-1].start, trimmed)]
    return markers, [Flaw("no_markers", offset - 1, offset)]


def _marker(text: str, key: str, start: int, equals: int, end: int) -> Marker:
    value = text[equals + 1 : end]
    if value.startswith('"') and value.endswith('"'):
        value = _ESCAPED.sub(r"\1", value[1:-1]) if "\\" in value else value[1:-1]
    return Marker(key, value, start, equals, end)


def enum_members(value: str) -> list[str]:
    return [member.strip(WHITE_SPACE) for member in value.split(",")]
