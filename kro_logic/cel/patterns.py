"""Patterns as Go's `regexp` reads them, through RE2."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Protocol

from kro_logic.cel.golang import utf8

# A pattern's pieces: quoted text, a bracketed class, an escape or a character.
_ESCAPE = r"\\[pPx]\{[^}]*\}?|\\[pP].|\\x..|\\[0-7]{1,3}|\\."
CLASS_ITEM = re.compile(rf"(?s)\[:\^?\w+:\]|{_ESCAPE}|.")
PIECE = re.compile(rf"(?s)\\Q.*?(?:\\E|\Z)|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*+\]?|{_ESCAPE}|.")


class _Compiled(Protocol):
    programsize: int

    def search(self, text: bytes, position: int = 0, /) -> re.Match[bytes] | None: ...


class PatternError(ValueError):
    """A pattern that Go refuses."""


class TooLargeError(PatternError):
    """One that RE2 reads and has no room for. Go allows more."""


def pattern_error(pattern: str) -> str | None:
    """Why Go refuses the pattern, or None if it compiles."""
    try:
        _compile(pattern)
    except PatternError as error:
        return str(error)
    return None


def matches(pattern: str, text: str) -> bool:
    """Whether the pattern matches anywhere in the text. Raises PatternError."""
    return _compile(pattern).search(utf8(text)) is not None


def program_size(pattern: str) -> int:
    """How many instructions the pattern compiles to. Raises PatternError."""
    return _compile(pattern).programsize


def find_all(pattern: str, text: str) -> Iterator[str]:
    """Each whole match, less any empty one that touches the one before. Raises PatternError."""
    compiled, subject = _compile(pattern), utf8(text)
    position, previous_end = 0, -1
    while position <= len(subject) and (match := compiled.search(subject, position)):
        start, end = match.span()
        # RE2 works on bytes, and an empty match can fall inside a character.
        inside_character = start < len(subject) and subject[start] & 0xC0 == 0x80
        if end > start or (start != previous_end and not inside_character):
            yield subject[start:end].decode(errors="replace")
        position, previous_end = max(end, start + 1), end


@lru_cache(maxsize=1024)
def _compile(pattern: str) -> _Compiled:
    import re2

    # RE2's "any byte" is the one escape that Go leaves out.
    if "\\C" in pattern and "\\C" in PIECE.findall(pattern):
        raise PatternError("invalid escape sequence: \\C")
    if "\\p" in pattern or "\\P" in pattern:
        pattern = PIECE.sub(lambda piece: _with_known_classes(piece[0]), pattern)
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = 64 << 20  # the default refuses `\pL{1000}`, which Go takes
    try:
        compiled: _Compiled = re2.compile(utf8(pattern), options)
    except re2.error as error:
        reason = error.args[0]
        reason = reason.decode(errors="replace") if isinstance(reason, bytes) else reason
        try:
            re2.Set.SearchSet(options).Add(utf8(pattern))  # which only parses it
        except re2.error:
            raise PatternError(reason) from None
        raise TooLargeError(reason) from None
    return compiled


def _with_known_classes(piece: str) -> str:
    from kro_logic.cel.unicode_classes import respelled

    if piece.startswith("["):
        return CLASS_ITEM.sub(lambda item: respelled(item[0]) or item[0], piece)
    return f"[{members}]" if (members := respelled(piece)) else piece
