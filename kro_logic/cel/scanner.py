"""Finding `${...}` in a string as kro does, and parsing the string as a whole."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from kro_logic.cel.golang import quote
from kro_logic.cel.parser import MAX_DEPTH, MAX_LENGTH, parse, parse_range
from kro_logic.cel.syntax import CelSyntaxError, Expr

Range = tuple[int, int]

# Each unclosed `${` is followed to the end of the string; this many characters of that are enough.
MAX_RESCANNED = 2_000_000

# kro's scanner knows only braces and double quotes, and the strict one single quotes too.
# A string that never ends takes the rest.
_MARK = re.compile(r'"(?:[^"\\]++|\\.)*+(?:"|\\?\Z)|\$?\{|\}', re.DOTALL)
_STRICT_MARK = rf"(?s)'(?:[^'\\]++|\\.)*+(?:'|\\?\Z)|{_MARK.pattern}"


def scan(text: str, strict: bool = False) -> list[Range]:
    """Where each expression stands, with its `${` and `}`. Raises CelSyntaxError."""
    found = []
    rescanned = 0
    start = text.find("${")
    while start >= 0:
        if end := _closing(text, start, strict):
            found.append((start, end))
        elif strict:
            raise CelSyntaxError("this `${` is never closed", start, start + 2)
        elif rescanned > MAX_RESCANNED:
            raise CelSyntaxError("too many `${` in this string are never closed", start, start + 2)
        else:
            rescanned += len(text) - start
        start = text.find("${", end or start + 2)
    return found


def _closing(text: str, start: int, strict: bool) -> int | None:
    depth = 1
    for match in (re.compile(_STRICT_MARK) if strict else _MARK).finditer(text, start + 2):
        mark = match[0]
        if mark == "}":
            depth -= 1
            if depth == 0:
                return match.end()
        elif mark == "${" and (strict or text[match.start() - 1] != '"'):
            raise CelSyntaxError("an expression cannot hold another `${`", *match.span())
        elif mark[0] not in "\"'":
            depth += 1
    return None


def parse_template(text: str, strict: bool = False) -> tuple[Expr | None, bool]:
    """The string's tree, if it has expressions, and whether it is exactly one of them.

    Equal strings may share one tree. Raises CelSyntaxError.
    """
    return _parse_template(text, strict) if "${" in text else (None, False)


@lru_cache(maxsize=16384)
def _parse_template(text: str, strict: bool) -> tuple[Expr | None, bool]:
    ranges = scan(text, strict)
    if not ranges:
        return None, False
    if ranges[0] == (0, len(text)):
        return parse_range(text, 2, len(text) - 1, backticks=True), True
    # kro parses `"text" + (expression) + ...` as one. That differs from parsing each part alone
    # only near a limit, or when a bracket, string or comment runs from one part into the next.
    try:
        tree = _join_parts(text, ranges)
    except CelSyntaxError as error:
        try:
            return _parse_concatenation(text, ranges), False
        except CelSyntaxError:
            raise error from None
    if _near_a_limit(text, ranges):
        _parse_concatenation(text, ranges)
    return tree, False


def parse_apart(text: str, strict: bool = False) -> Expr | None:
    """The tree of a string whose expressions parse one by one, even if they cannot be joined."""
    try:
        return _join_parts(text, scan(text, strict), closed=False)
    except CelSyntaxError:
        return None


def joins_parts(node: Expr) -> bool:
    """Whether a node of a string's tree joins its parts. Only those start before the first `${`."""
    return node.kind == "interpolation" or (node.name == "_+_" and node.start == 0 < node.at)


def _parts(text: str, ranges: list[Range]) -> Iterator[tuple[int, int, bool]]:
    """Each stretch of the string, and whether it is an expression."""
    position = 0
    for start, end in ranges:
        if position < start:
            yield position, start, False
        yield start, end, True
        position = end
    if position < len(text):
        yield position, len(text), False


def _join_parts(text: str, ranges: list[Range], closed: bool = True) -> Expr:
    parts = [
        parse_range(text, start + 2, end - 1, backticks=True, closed=closed)
        if is_expression
        else Expr("text", "", (), start, end, start, text[start:end])
        for start, end, is_expression in _parts(text, ranges)
    ]
    if len(parts) > len(ranges):
        return Expr("interpolation", "", tuple(parts), 0, len(text), 0)
    tree = parts[0]
    for part, (start, end) in zip(parts[1:], ranges[1:], strict=True):
        tree = Expr("call", "_+_", (tree, part), 0, end, start)
    return tree


def _near_a_limit(text: str, ranges: list[Range]) -> bool:
    # A part adds at most two levels, any other level takes two characters, and quoting makes at
    # most ten characters of one.
    longest = max(end - start for start, end in ranges)
    return 2 * len(ranges) + longest // 2 >= MAX_DEPTH or len(text) * 10 >= MAX_LENGTH


def _parse_concatenation(text: str, ranges: list[Range]) -> Expr:
    if len(text) > MAX_LENGTH:
        message = f"a string with expressions may hold {MAX_LENGTH:,} characters"
        raise CelSyntaxError(message, *ranges[0])
    pieces = []
    origins: list[int] = []  # for each character of the concatenation, its offset in the text
    for start, end, is_expression in _parts(text, ranges):
        if is_expression:
            pieces.append(f"({text[start + 2 : end - 1]})")
            origins += range(start + 1, end)
        else:
            pieces.append(quote(text[start:end]))
            origins += [start] + [end - 1] * (len(pieces[-1]) - 1)
        origins += [end - 1] * len(" + ")
    try:
        tree = parse(" + ".join(pieces), backticks=True)
    except CelSyntaxError as error:
        message = f"{error.message}, once kro has joined the string's parts with `+`"
        raise CelSyntaxError(message, *ranges[0]) from None
    for node in tree.walk():
        node.start, node.at = origins[node.start], origins[node.at]
        node.end = origins[node.end - 1] + 1
    return tree
