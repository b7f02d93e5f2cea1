"""clingo's terms as Python values, and text as a clingo string."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, TypeAlias, TypeVar

Value: TypeAlias = "int | str | Term"
Sort = TypeVar("Sort", bound=Value)
Name = TypeVar("Name", bound=str)


class Term(NamedTuple):
    """A constant, a function term, or (with no name) a tuple."""

    name: str
    args: tuple[Value, ...] = ()

    def term(self, position: int) -> Term:
        return expect(Term, self.args[position])

    def number(self, position: int) -> int:
        return expect(int, self.args[position])

    def text(self, position: int) -> str:
        return expect(str, self.args[position])

    def __str__(self) -> str:
        if self.name and not self.args:
            return self.name
        inner = ",".join(map(encode, self.args))
        return f"{self.name}({inner}{',' * (not self.name and len(self.args) == 1)})"


def expect(sort: type[Sort], value: Value) -> Sort:
    if not isinstance(value, sort):
        raise TypeError(f"the rules gave {encode(value)} where `{sort.__name__}` is wanted")
    return value


def among(names: Iterable[Name], constant: Value) -> Name:
    return {str(name): name for name in names}[str(constant)]


# clingo knows three escapes, ends a string at NUL, and takes no lone surrogate.
_SPECIAL = re.compile('[\\\\"\n\0\ud800-\udfff]')
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\0": "\N{SYMBOL FOR NULL}"}
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[^(),"]+\(?|[()]')
_ESCAPED = re.compile(r"\\(.)")


@lru_cache(maxsize=1 << 16)
def quote(text: str) -> str:
    return '"' + _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], "\ufffd"), text) + '"'


def encode(value: Value) -> str:
    return quote(value) if isinstance(value, str) else str(value)


def decode(text: str) -> Value:
    """Read a term as clingo prints it, which is faster than a foreign call an argument."""
    enclosing: list[tuple[str, list[Value]]] = []
    values: list[Value] = []
    for token in _TOKEN.findall(text):
        if token[0] == '"':
            body = token[1:-1]
            if "\\" in body:
                body = _ESCAPED.sub(lambda found: "\n" if found[1] == "n" else found[1], body)
            values.append(body)
        elif token[-1] == "(":
            enclosing.append((token[:-1], values))
            values = []
        elif token == ")":
            name, outer = enclosing.pop()
            outer.append(Term(name, tuple(values)))
            values = outer
        else:
            values.append(int(token) if token[-1].isdigit() and token[0] <= "9" else Term(token))
    return values[0]
