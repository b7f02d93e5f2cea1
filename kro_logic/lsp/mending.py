"""Making half-written text readable, so that the one parser and the rules can answer about it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from math import inf

from kro_logic.cel.scanner import parse_template, scan
from kro_logic.cel.syntax import CelSyntaxError
from kro_logic.cel.tokens import tokenize
from kro_logic.model.index import CURSOR
from kro_logic.source.lines import LINE_BREAK, lines_of, with_ends
from kro_logic.source.yaml_reader import regions
from kro_logic.source.yaml_values import YamlError, load

KEY_GOES_ON = re.compile(r"[\w./-]*:")

_LEAD = re.compile(r"""\s*(?:-\s+)*(?:(?:[\w./-]+|"[^"]*"|'[^']*'):\s+)?""")
_KEY_BEGUN = re.compile(r"\s*(?:-\s+)*[\w./-]*")
_MOST_MISTAKES = 10
_LINES_BACK = 3  # a missing colon or a wrong indentation shows only on a later line
_CLOSERS = {"(": ")", "[": "]", "{": ": 0}", ":": "}", "?": ": 0"}


def mended(text: str) -> str:
    """The text without what keeps it from being YAML. All else keeps its line and column."""
    for start, end, _ in reversed(list(regions(text))):
        text = text[:start] + _mended(text[start:end]) + text[end:]
    return text


def with_cursor(text: str, offset: int) -> str:
    """The mended text, in which CURSOR is part of the key or the value at the offset."""
    start, end = next(((a, b) for a, b, _ in regions(text) if a <= offset <= b), (offset, offset))
    first = max(start, offset - lines_of(text).position(offset)[1] + 1)
    line_end = LINE_BREAK.search(text, offset, end)
    last = line_end.start() if line_end else end
    before, after = text[first:offset], text[offset:last]
    as_typed = before + CURSOR + after
    if _KEY_BEGUN.fullmatch(before) and not KEY_GOES_ON.match(after):
        whole = before + CURSOR + ":"
        lines = [whole, as_typed]
    else:
        lead = _lead(before)
        whole = lead + json.dumps(re.sub("^[\"']", "", before[len(lead) :]) + CURSOR)
        lines = [as_typed, before + CURSOR + _flow_closers(before[len(lead) :]), whole]
        whole = next((each for each in lines if _reach(each.strip()) == inf), whole)
    above, below = text[start:first], text[last:end]
    line = next((each for each in lines if _reach(above + each + below) == inf), whole)
    return mended(text[:start] + above + line + below + text[end:])


def closed(before: str) -> str | None:
    """A whole `${…}` that ends in CURSOR, if a string that begins so is inside an expression."""
    start, pending = before.rfind("${"), list[str]()
    with suppress(CelSyntaxError):
        if start < 0 or any(first <= start < last for first, last in scan(before)):
            return None
        previous = "("
        for kind, _, _ in tokenize(before, start + 2, len(before)):
            if kind in ("(", "[", "{") or (kind == "?" and previous not in ".,([{"):
                pending.append(kind)
            elif kind in (")", "]", "}") or (kind == ":" and pending[-1:] == ["?"]):
                del pending[-1:]
            elif (kind, *pending[-1:]) in ((":", "{"), (",", ":")):  # a map's key, then its value
                pending[-1] = ":" if kind == ":" else "{"
            previous = kind
        closers = "".join(_CLOSERS[each] for each in reversed(pending))
        for name in (CURSOR, CURSOR + ".field"):  # `has` takes only a field
            with suppress(CelSyntaxError):
                parse_template(expression := before[start:] + name + closers + "}")
                return expression
    return None


def _mended(source: str) -> str:
    """Each step drops the value or the line that lets the parser get furthest."""
    reached = _reach(source)
    for _ in range(_MOST_MISTAKES):
        if reached == inf:
            break
        trials = _without_one(with_ends(source), int(reached))
        further, trial = max(((_reach(t), t) for t in trials), key=lambda t: t[0], default=(0, ""))
        if further <= reached:
            break
        source, reached = trial, further
    return source


def _without_one(lines: list[str], failing: int) -> Iterator[str]:
    earlier = [n for n, line in enumerate(lines[:failing]) if line.strip() and CURSOR not in line]
    # A quote or a bracket that is never closed may lie far above.
    is_open = (n for n in reversed(earlier) if _reach(lines[n].strip()) < inf)
    suspects = [*(n for n, _ in zip(is_open, range(_LINES_BACK), strict=False))]
    for number in dict.fromkeys([*suspects, *earlier[: -_LINES_BACK - 1 : -1]]):
        line = lines[number]
        content = line.rstrip("\r\n")
        for kept in dict.fromkeys([_lead(content), ""]):
            yield "".join([*lines[:number], kept + line[len(content) :], *lines[number + 1 :]])


def _flow_closers(value: str) -> str:
    """What ends the `{` and `[` of YAML, and a string, that are open in a value."""
    pending: list[str] = []
    for mark in re.findall(r""""[^"]*"|'[^']*'|["'].*|[\[\]{}]""", value):
        if mark in "]}":
            del pending[-1:]
        elif mark in "[{":
            pending.append("]" if mark == "[" else "}")
        elif len(mark) == 1 or mark[0] != mark[-1]:
            pending.append(mark[0])
    return "".join(reversed(pending))


def _lead(line: str) -> str:
    """Its indentation, dashes and key."""
    found = _LEAD.match(line)
    return found[0] if found else ""


@lru_cache(maxsize=8)
def _reach(source: str) -> float:
    """The line on which the parser fails."""
    try:
        load(source)
    except YamlError as error:
        return len(LINE_BREAK.findall(source, 0, error.offset)) + 1
    return inf
