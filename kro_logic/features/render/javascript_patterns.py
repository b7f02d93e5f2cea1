"""Go's patterns for editors, which read those of a JSON schema as JavaScript."""

from __future__ import annotations

import re

from kro_logic.cel.patterns import CLASS_ITEM, PIECE, matches, pattern_error

_SPACES = r"\t\n\f\r "  # JavaScript's `\s` takes more
_OUTSIDE_BRACKETS = {
    r"\A": "^",
    r"\z": "$",
    ".": r"[^\n]",
    r"\s": f"[{_SPACES}]",
    r"\S": f"[^{_SPACES}]",
    r"\b": r"\b",
    r"\B": r"\B",
}
_SAME_ESCAPE = re.compile(r"\\(?:[dDwWfnrtv]|x[0-9A-Fa-f]{2})")
_STRUCTURE = re.compile(r"(?P<group>\(\?(?:P?<\w+>|:))|\{\d+(?:,\d*)?\}|(?P<flags>\(\?)|[$^*+?()|]")
_REPEATED_ASSERTION = re.compile(r"(?:[$^]|\\[bB]) [*+?{]")


class _NoTranslationError(Exception):
    pass


def for_javascript(pattern: str) -> str | None:
    """A pattern that Go and JavaScript both read as Go reads this one, or None."""
    if pattern_error(pattern):
        return None
    pieces, position = [], 0
    try:
        while found := _STRUCTURE.match(pattern, position) or PIECE.match(pattern, position):
            position = found.end()
            if found.re is PIECE:
                pieces.append(_piece(found[0]))
            elif found["flags"] or (
                pieces and _REPEATED_ASSERTION.match(f"{pieces[-1]} {found[0]}")
            ):
                return None
            else:
                pieces.append("(?:" if found["group"] else found[0])
    except _NoTranslationError:
        return None
    return "".join(pieces)


def _piece(piece: str) -> str:
    if piece.startswith(r"\Q"):
        return "".join(map(_literal, piece[2:].removesuffix(r"\E")))
    if piece.startswith("["):
        opening = "[^" if piece.startswith("[^") else "["
        return opening + _members(CLASS_ITEM.findall(piece[len(opening) : -1])) + "]"
    return _OUTSIDE_BRACKETS.get(piece) or _character(piece)


def _members(items: list[str]) -> str:
    """JavaScript refuses a `-` beside a class, as in `[\\w-.]`, where Go takes it as itself."""
    members, at = "", 0
    while at < len(items):
        item = items[at]
        is_class = item.startswith("[:") or item.lower() in (r"\d", r"\w", r"\s")
        if not is_class and items[at + 1 : at + 2] == ["-"] and at + 2 < len(items):
            members += f"{_member(item)}-{_member(items[at + 2])}"
            at += 3
        else:
            members += "-" if item == "-" and at in (0, len(items) - 1) else _member(item)
            at += 1
    return members


def _member(item: str) -> str:
    if item.startswith("[:") and not item.startswith("[:^"):
        codes = [code for code in range(128) if matches(f"[{item}]", chr(code))]
        firsts = [code for code in codes if code - 1 not in codes]
        lasts = [code for code in codes if code + 1 not in codes]
        return "".join(f"\\x{a:02x}-\\x{b:02x}" for a, b in zip(firsts, lasts, strict=True))
    if item in ("-", r"\-"):
        return r"\-"
    if len(item) == 1 and item not in "[]^":
        return item
    return _SPACES if item == r"\s" else _character(item)


def _character(written: str) -> str:
    if _SAME_ESCAPE.fullmatch(written):
        return written
    if len(written) == 1 or (len(written) == 2 and not written[1].isalnum()):
        return _literal(written[-1])
    raise _NoTranslationError


def _literal(character: str) -> str:
    """Under its `u` flag, JavaScript refuses an escape that is not needed."""
    return "\\" + character if character in r"^$\.*+?()[]{}|" else character
