"""A string value against its spelling: through quotes, escapes and folding, and back again."""

from __future__ import annotations

import json
import re
from functools import lru_cache

from kro_logic.source.lines import LINE_BREAK
from kro_logic.source.nodes import Node
from kro_logic.source.yaml_values import YamlError, load

_BLOCK_HEADER = re.compile(r"[|>][-+0-9]*([^\r\n\x85\u2028\u2029]*)")
# One match for each character that a spelling yields; a first group yields white space or nothing.
_UNITS = {
    '"': re.compile(
        r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w"
        r"|\\(?:x\w{2}|u\w{4}|U\w{8})|(\\[\stnrvfN_LP])|\\.|\S"
    ),
    "'": re.compile(r"''|\S"),
}
_PLAIN_UNIT = re.compile(r"\S")
_ODD_SPACE = re.compile(r"[^\S \t\r\n]")  # YAML takes some for line breaks, and some for text
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def extent(text: str, node: Node) -> tuple[int, int]:
    """The whole scalar: with its quotes, and without a block's header or trailing blank lines."""
    if node.style not in ("|", ">"):
        return node.start, node.end
    bounds = _bounds(text, node)
    last = len((node.value or "").rstrip())
    if not last:
        return node.start, node.start + 1
    return bounds[0][0], bounds[last - 1][1]


def locate(text: str, node: Node, start: int, end: int) -> tuple[int, int]:
    """Where the value's code points from `start` to `end` are spelt."""
    first, last = _body(text, node)
    if start < end <= last - first and text[first:last] == node.value:  # spelt as it reads
        return first + start, first + end
    bounds = _bounds(text, node)
    if not bounds:
        return _body(text, node)[0], _body(text, node)[0]
    end = min(end, len(bounds))
    if start >= len(bounds):
        return bounds[-1][1], bounds[-1][1]
    return bounds[start][0], bounds[end - 1][1] if end > start else bounds[start][0]


def replacement(
    text: str, node: Node, start: int, end: int, new: str
) -> tuple[int, int, str] | None:
    """The change to the file that puts `new` in place of that part of the value."""
    old = node.value or ""
    value = old[:start] + new + old[end:]
    if _ODD_SPACE.search(text, node.start, node.end):
        return None
    # In the middle of folded white space, no one place in the file stands for an offset.
    in_place = all(old[max(at - 1, 0) : at + 1].strip() for at in (start, end))
    if in_place and node.style == '"':
        return *locate(text, node, start, end), quoted(new)[1:-1]
    in_place = in_place and new.isprintable()
    if in_place and node.style == "'":
        return *locate(text, node, start, end), new.replace("'", "''")
    if in_place and not node.style and _can_be_plain(value, node.in_flow):
        return *locate(text, node, start, end), new
    if node.style not in ("|", ">"):
        return node.start, node.end, quoted(value) if node.end > node.start else " " + quoted(value)
    header = _BLOCK_HEADER.match(text, node.start)
    assert header
    if value == old.rstrip("\n"):
        indentation = header[0][1 : header.start(1) - node.start].strip("+-")
        return node.start, header.start(1), f"{node.style}{indentation}-"
    # The white space that a block starts with decides its indentation.
    if in_place and end <= len(old.rstrip()) and value.strip() and _lead(value) == _lead(old):
        return *locate(text, node, start, end), new
    return None if "#" in header[1] else (node.start, extent(text, node)[1], quoted(value))


def _lead(value: str) -> str:
    return value[: len(value) - len(value.lstrip())]


def spelt(value: str, in_flow: bool) -> str:
    """The string, in quotes only if it needs them."""
    if not value.isprintable():
        return quoted(value)
    return value if _can_be_plain(value, in_flow) else in_quotes(value)


def quoted(value: str) -> str:
    spelling = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", spelling)


def in_quotes(plain: str) -> str:
    """An unquoted spelling in quotes. Its line breaks stay, and fold as they did."""
    plain = LINE_BREAK.sub("\n", plain)
    if '"' in plain or "\\" in plain:
        return "'" + plain.replace("'", "''") + "'"
    return f'"{plain}"'


def _can_be_plain(value: str, in_flow: bool) -> bool:
    try:
        return bool(load(f"[{value}]" if in_flow else f"- {value}")[0] == [value])
    except YamlError:
        return False


def _body(text: str, node: Node) -> tuple[int, int]:
    if node.style in ("'", '"'):
        return node.start + 1, node.end - 1
    if node.style and (header := _BLOCK_HEADER.match(text, node.start)):
        return header.end(), node.end
    return node.start, node.end


@lru_cache(maxsize=16)
def _bounds(text: str, node: Node) -> list[tuple[int, int]]:
    """The start and end of each code point's spelling.

    Folding changes only white space, so the other characters pair off in order.
    """
    value = node.value or ""
    position, end = _body(text, node)
    units = (
        match.span()
        for match in _UNITS.get(node.style, _PLAIN_UNIT).finditer(text, position, end)
        if not _is_blank_escape(match)
    )
    bounds: list[tuple[int, int]] = []
    blanks = 0
    for character in value:
        if character.isspace():
            blanks += 1
            continue
        unit = next(units, (end, end))
        bounds += _spread(position, unit[0], blanks)
        bounds.append(unit)
        position, blanks = unit[1], 0
    return bounds + _spread(position, position if node.style in ("|", ">") else end, blanks)


def _is_blank_escape(match: re.Match[str]) -> bool:
    unit = match[0]
    return bool(match.lastindex) or (len(unit) in (4, 6, 10) and chr(int(unit[2:], 16)).isspace())


def _spread(start: int, end: int, count: int) -> list[tuple[int, int]]:
    """Bounds for a run of white space; unless it is spelt as it reads, the last takes it all."""
    if end - start == count:
        return [(offset, offset + 1) for offset in range(start, end)]
    return [(start, start)] * (count - 1) + [(start, end)] if count else []
