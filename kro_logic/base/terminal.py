"""Putting users' text on a terminal: nothing in it may act as a control."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

# Controls, line separators, direction overrides and lone surrogates.
DIRECTIONS = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
_UNSAFE = f"[\x00-\x1f\x7f-\x9f\u2028\u2029{DIRECTIONS}\ud800-\udfff\ufffe\uffff]"
_CODES = {
    "error": "1;31",
    "warning": "1;33",
    "note": "1;36",
    "frame": "1;34",
    "added": "32",
    "removed": "31",
    "strong": "1",
}


def printable(text: str, before: str = "") -> str:
    """One line, with each control character spelt as an escape, after `before`."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: before + ascii(match[0])[1:-1], text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def width(text: str) -> int:
    """How many cells printable text takes."""
    if text.isascii():
        return len(text)
    return sum(map(_cells, text))


def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


class Paint:
    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def __call__(self, style: str, text: str) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self._colour and text else text


def sentence(text: str) -> str:
    """With a capital, unless it starts with a name that has none."""
    return text if text.startswith(("kro", "kubectl")) else text[:1].upper() + text[1:]


def counted(count: int, noun: str) -> str:
    plural = "es" if noun.endswith(("ch", "x")) else "s"
    return f"{count} {noun}{'' if count == 1 else plural}"


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if words[1:] else "".join(words)


def shortened(text: str, most: int) -> str:
    return text[:most] + "…" * (len(text) > most)


def first_few(words: Sequence[str], most: int) -> str:
    return ", ".join(words[:most]) + ", …" * (len(words) > most)


def wrapped(text: str, first: str = "", hanging: str = "") -> str:
    """In lines of 100 columns, with no word or name broken."""
    from textwrap import TextWrapper

    return TextWrapper(100, first, hanging, break_long_words=False, break_on_hyphens=False).fill(
        text
    )


def reason_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
