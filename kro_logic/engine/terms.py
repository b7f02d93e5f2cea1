"""clingo's terms as Python values, and text as a clingo string."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any, NamedTuple


class Term(NamedTuple):
    """A constant, a function term, or (with no name) a tuple. Arguments are int, str or Term."""

    name: str
    args: tuple[Any, ...] = ()

    def __str__(self) -> str:
        if self.name and not self.args:
            return self.name
        inner = ",".join(map(encode, self.args))
        return f"{self.name}({inner}{',' * (not self.name and len(self.args) == 1)})"


# clingo knows three escapes, ends a string at NUL, and takes no lone surrogate.
_SPECIAL = re.compile('[\\\\"\n\0\ud800-\udfff]')
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\0": "\N{SYMBOL FOR NULL}"}
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[^(),"]+\(?|[()]')
_ESCAPED = re.compile(r"\\(.)")


@lru_cache(maxsize=1 << 16)
def quote(text: str) -> str:
    return '"' + _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], "\ufffd"), text) + '"'


def encode(value: Any) -> str:
    return quote(value) if isinstance(value, str) else str(value)


def decode(text: str) -> Any:
    """Read a term as clingo prints it, which is faster than a foreign call an argument."""
    enclosing: list[tuple[str, list[Any]]] = []
    values: list[Any] = []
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
