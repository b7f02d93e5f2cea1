"""The CEL syntax tree, which the typing rules and the evaluator share."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any, Literal

# Enough frames to parse, pickle and walk the deepest tree that cel-go allows. It is set on import,
# because a tree may also come from another process.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 12_000))

Kind = Literal[
    "literal",  # name: int, uint, double, string, bytes, bool or null; value: the Python value
    "ident",  # name, with its leading dot if it has one
    "select",  # args[0].name
    "optional_select",  # args[0].?name
    "has",  # has(args[0].name)
    "call",  # name(args); operators as cel-go names them (`_+_`); `json.marshal` is one name
    "method",  # args[0].name(args[1:])
    "macro",  # value: the variables' names; args: the range (or bound value), then the bodies
    "list",  # args: the elements
    "optional_element",  # ?args[0] in a list
    "map",  # args: the entries
    "entry",  # args[0]: args[1]
    "optional_entry",  # ?args[0]: args[1]
    "message",  # name{args}; each entry's key is a string literal holding the field's name
    "interpolation",  # args: text and expressions in turn, with at least one text
    "text",  # value: what stands between the expressions of an interpolation
]

EQUALITIES = ("_==_", "_!=_")
ORDERINGS = ("_<_", "_<=_", "_>_", "_>=_")


class Expr:
    """One node. Offsets count code points in the whole string that holds the expression."""

    __slots__ = ("args", "at", "end", "kind", "name", "start", "value")

    def __init__(
        self,
        kind: Kind,
        name: str,
        args: tuple[Expr, ...],
        start: int,
        end: int,
        at: int,
        value: Any = None,
    ) -> None:
        self.kind = kind
        self.name = name
        self.args = args
        self.start = start
        self.end = end
        self.at = at  # where the field's, function's or operator's own token starts
        self.value = value

    def walk(self) -> Iterator[Expr]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.args))

    def is_literal(self, *types: str) -> bool:
        return self.kind == "literal" and self.name in types

    def calls(self, *functions: str) -> bool:
        """As an operator, a global function or a method."""
        return self.kind in ("call", "method") and self.name in functions


class CelSyntaxError(Exception):
    """Text that kro's scanner or cel-go's parser refuses."""

    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message, start, end)
        self.message = message
        self.start = start
        self.end = end
