"""The change that a rule asks for, as edits of the text. docs/design.md lists the changes."""

from __future__ import annotations

import re
from collections.abc import Iterable

from kro_logic.base.findings import Edit
from kro_logic.cel.parser import parsed
from kro_logic.engine.terms import Term
from kro_logic.model.facts.expressions import ExprNode
from kro_logic.model.facts.store import Facts, Location
from kro_logic.schema.simple.origins import marked
from kro_logic.source.document import Document
from kro_logic.source.rgd import Rgd

# What people write around an expression in place of `${` and `}`.
_MISTAKEN = (("{{", "}}"), ("{", "}"), ("$(", ")"), ("${", ""), ("$", ""), ("", "}"))


def edits_for(at: Location, change: Term, facts: Facts) -> list[Edit | None]:
    """None stands for an edit that cannot be made here."""
    match change.name, at.source:
        case "replace", _:
            return [at.replace(change.text(0))]
        case "trim", _:
            return [at.replace(at.text.strip())]
        case "enquote", _:
            return [at.replace('"' + at.text.replace("\\", "\\\\").replace('"', '\\"') + '"')]
        case "wrap", _:
            return _wrapped(
                at, change.text(0), "".join(map(change.text, range(1, len(change.args))))
            )
        case "guard", _:
            code = " ".join(facts.thing(change.args[0], ExprNode).code.split())
            return _wrapped(at, f"has({code}) && ", "")
        case "enclose", Document() as document:
            return _enclosed(at, (each.id for each in Rgd(document).resources))
        case "quote", Document() as document:
            return [document.quote(at.path)]
        case "itemise" | "itemise_word", Document() as document:
            is_ambiguous = change.name == "itemise_word" and re.search(r"[\s,\[]|^$", at.text)
            return [None if is_ambiguous else document.itemise(at.path)]
        case "mark", Document() as document:
            return [marked(document, at.path, change.text(0))]
        case "collapse", Document() as document:
            return [document.replace_value(at.path, change.text(0))]
    return [None]


def _wrapped(at: Location, before: str, after: str) -> list[Edit | None]:
    start, end = at.offsets or (0, len(at.text))
    # Two insertions keep the line breaks and escapes of what lies between them.
    insertions = [(where, text) for where, text in ((start, before), (end, after)) if text]
    edits = [at.source.edit(at.path, (where, where), text, at.key) for where, text in insertions]
    # Where the scalar must gain quotes, each of them would rewrite all of it.
    if any(edit and edit.span[1:3] != edit.span[3:] for edit in edits):
        return [at.replace(before + at.text + after)]
    return edits


def _enclosed(at: Location, ids: Iterable[str]) -> list[Edit | None]:
    text, names = at.text.strip(), {"schema", "each", *ids}
    start = at.text.index(text)
    at = at._replace(text=text, offsets=(start, start + len(text)))
    if _reads_as_code(text, names):
        return _wrapped(at, "${", "}")
    for before, after in _MISTAKEN:
        code = text.removeprefix(before).removesuffix(after)
        if before + code + after == text and "\n" not in code and _reads_as_code(code, names):
            return [at.replace(f"${{{code.strip()}}}")]
    return [None]


def _reads_as_code(text: str, names: set[str]) -> bool:
    """Whether it parses, and is a truth value or selects from one of the names."""
    nodes = tree.walk() if (tree := parsed(text)) else ()
    # Not an operator, since `web-ready` parses too.
    selected = (e.args[0] for e in nodes if e.args and (e.name.isidentifier() or e.name == "_[_]"))
    return text in ("true", "false") or any(e.kind == "ident" and e.name in names for e in selected)
