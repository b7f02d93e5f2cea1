"""How Kubernetes spells a property's name as a CEL field."""

from __future__ import annotations

import re

RESERVED = frozenset(
    {
        *("as", "break", "const", "continue", "else", "false", "for", "function", "if", "import"),
        *("in", "let", "loop", "namespace", "null", "package", "return", "true", "var", "void"),
        "while",
    }
)

_WORDS = {"__": "underscores", ".": "dot", "-": "dash", "/": "slash"}
_MARKS = {word: mark for mark, word in _WORDS.items()}


def escape(name: str) -> str | None:
    """The field for a property, or None if CEL cannot reach it."""
    if name in RESERVED:
        return f"__{name}__"
    if name.isascii() and name.isidentifier() and "__" not in name:
        return name
    if not re.fullmatch(r"[A-Za-z_./-][A-Za-z0-9_./-]*", name):
        return None
    return re.sub(r"__|[./-]", lambda mark: f"__{_WORDS[mark[0]]}__", name)


def unescape(field: str) -> str | None:
    """The property that a field stands for, or None if it holds an unknown escape."""
    if "__" not in field:
        return field
    if field[2:-2] in RESERVED and field[:2] == field[-2:] == "__":
        return field[2:-2]
    try:
        return re.sub(r"__([^_]+)__", lambda word: _MARKS[word[1]], field)
    except KeyError:
        return None
