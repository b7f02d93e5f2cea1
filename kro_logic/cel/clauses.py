"""The clauses of a `format` string."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kro_logic.cel.golang import parse_int

MOST_DIGITS = 100  # of a precision, where cel-go bounds it


class Clause(NamedTuple):
    verb: str  # one of s d f e b x X o
    precision: int | None


class FormatError(ValueError):
    """A clause that cel-go refuses, in cel-go's words."""


def format_pieces(text: str) -> Iterator[str | Clause]:
    """Plain text and clauses in order. A bad clause raises FormatError when it is reached."""
    for piece in re.finditer(r"(?s)[^%]+|%%|%(?:\.([0-9]*))?(.?)", text):
        digits, verb = piece.groups()
        if verb is None:
            yield "%" if piece[0] == "%%" else piece[0]
        elif piece[0] == "%":
            raise FormatError("unexpected end of string")
        else:
            yield _clause(digits, verb)


def _clause(digits: str | None, verb: str) -> Clause:
    precision = None if digits is None else parse_int(digits)
    if not verb:
        problem = "error while parsing precision: could not find end of precision specifier"
    elif digits is not None and precision is None:
        problem = "error while parsing precision: error while converting precision to integer"
    elif verb not in "sdfebxXo":
        problem = f'unrecognized formatting clause "{verb}"'
    else:
        return Clause(verb, precision)
    raise FormatError(f"could not parse formatting clause: {problem}")
