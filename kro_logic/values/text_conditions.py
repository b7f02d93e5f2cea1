"""What a schema or a simple CEL condition demands of a text, as a language."""

from __future__ import annotations

import operator
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, reduce
from typing import NamedTuple

from kro_logic.base.schema import RULES, Schema
from kro_logic.cel.library.string_formats import PATTERNS, is_checked_format
from kro_logic.cel.parser import parse
from kro_logic.cel.patterns import PatternError
from kro_logic.cel.syntax import CelSyntaxError, Expr
from kro_logic.cel.values import TEXT_FORMATS
from kro_logic.values.languages import ANY, Language, TooLarge, lengths, one_of
from kro_logic.values.pattern_language import matching

NOTHING = one_of()
_WITH_A_TEXT: dict[str, Callable[[str], Language]] = {
    "_==_": one_of,
    "_!=_": lambda text: ~one_of(text),
    "startsWith": lambda text: one_of(text) + ANY,
    "endsWith": lambda text: ANY + one_of(text),
    "contains": lambda text: ANY + one_of(text) + ANY,
    "matches": matching,
}
_WITH_A_SIZE: dict[str, Callable[[int], Language]] = {
    "_==_": lambda size: lengths(size, size),
    "_!=_": lambda size: ~lengths(size, size),
    "_<_": lambda size: lengths(0, size - 1),
    "_<=_": lambda size: lengths(0, size),
    "_>_": lambda size: lengths(size + 1),
    "_>=_": lengths,
}
_MIRRORED = {
    "_==_": "_==_",
    "_!=_": "_!=_",
    "_<_": "_>_",
    "_<=_": "_>=_",
    "_>_": "_<_",
    "_>=_": "_<=_",
}


class Legal(NamedTuple):
    """Every legal text is in `texts`. Unless `is_exact`, some others are too."""

    texts: Language
    is_exact: bool


class Near(NamedTuple):
    """A format takes every text that `within` does, and none that `around` does not."""

    within: Schema
    around: Schema


_LABEL = "[a-zA-Z0-9]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?"
_WORDS = r"[\w+%-]+(\.[\w+%-]+)*"
NEAR_FORMATS = {
    "hostname": Near(
        {"pattern": rf"^([a-zA-Z0-9]{{1,63}}|({_LABEL}\.)+[a-zA-Z]{{2,63}})$", "maxLength": 255},
        {"pattern": r"^[^\s/:@_]+$", "maxLength": 255},
    ),
    "email": Near({"pattern": f"^{_WORDS}@{_WORDS}$"}, {"pattern": "(?s).@."}),
    "uri": Near(
        {"pattern": r"^[a-z][a-z0-9+.-]*://[a-zA-Z0-9.-]+(:\d+)?(/[\w.~/-]*)?$"},
        {"pattern": r"^[/*]|:"},
    ),
    "duration": Near({"pattern": r"^(\d+(ns|us|ms|s|m|h))+$"}, {"pattern": r"\d"}),
}


def formatted(name: str) -> Language | None:
    """The texts of a format, if a pattern describes it."""
    pattern = PATTERNS.get(name.replace("-", ""))
    return passing("matches", f"^({pattern})$") if pattern else None


def legal_texts(schema: Schema) -> Legal:
    """The strings that a schema admits, whatever other types it may."""
    if schema.get("type", "string") != "string" and not schema.get("x-kubernetes-int-or-string"):
        return Legal(NOTHING, True)
    demands: list[Language | None] = [lengths(schema.get("minLength", 0), schema.get("maxLength"))]
    if members := schema.get("enum"):
        demands.append(one_of(*(each for each in members if isinstance(each, str))))
    if "pattern" in schema:
        demands.append(passing("matches", schema["pattern"]))
    if is_checked_format(schema.get("format", "")):
        demands.append(formatted(schema["format"]))
    is_text = schema.get("format") not in TEXT_FORMATS  # to CEL
    rules = (entry.get("rule", "") for entry in schema.get(RULES, ()))
    demands += (_of_rule(rule) if is_text else None for rule in rules)
    demands += map(_exactly, schema.get("allOf", ()))
    if "not" in schema:
        refused = _exactly(schema["not"])
        demands.append(refused and ~refused)
    for branches, only_one in ((schema.get("anyOf"), False), (schema.get("oneOf"), True)):
        if branches:
            demands.append(_some(list(map(_exactly, branches)), only_one))
    return Legal(reduce(operator.and_, filter(None, demands)), all(demands))


@lru_cache(maxsize=1024)
def passing(function: str, constant: str) -> Language | None:
    """The texts for which `text.function(constant)` is true; None if that is not known."""
    with suppress(PatternError, TooLarge):
        if function in _WITH_A_TEXT:
            return _WITH_A_TEXT[function](constant)
    return None


def satisfying(condition: Expr, is_the_text: Callable[[Expr], bool]) -> Language | None:
    """The texts that make a condition true; all others make it false. None if it is not simple."""
    name, arguments = condition.name, condition.args
    if condition.kind == "literal" and name == "bool":
        return ANY if condition.value else NOTHING
    if condition.kind not in ("call", "method"):
        return None
    if name in ("!_", "_&&_", "_||_", "_?_:_"):
        known = [each for argument in arguments if (each := satisfying(argument, is_the_text))]
        if len(known) < len(arguments):
            return None
        if name == "_?_:_":
            return known[0] & known[1] | ~known[0] & known[2]
        return (
            ~known[0]
            if name == "!_"
            else reduce(operator.and_ if name == "_&&_" else operator.or_, known)
        )
    if len(arguments) != 2:
        return None
    subject, constant = arguments
    if subject.kind == "literal" and name in _MIRRORED:
        name, subject, constant = _MIRRORED[name], constant, subject
    if is_the_text(subject):
        if name == "@in" and constant.kind == "list" and all(map(_is_text, constant.args)):
            return one_of(*(each.value for each in constant.args))
        return passing(name, constant.value) if _is_text(constant) else None
    is_size = subject.kind in ("call", "method") and subject.name == "size"
    if (
        is_size
        and is_the_text(subject.args[0])
        and constant.kind == "literal"
        and constant.name == "int"
    ):
        return _WITH_A_SIZE[name](constant.value) if name in _WITH_A_SIZE else None
    return None


def _is_text(node: Expr) -> bool:
    return node.kind == "literal" and node.name == "string"


def _of_rule(rule: str) -> Language | None:
    try:
        condition = parse(rule)
    except CelSyntaxError:
        return None
    return satisfying(condition, lambda node: node.kind == "ident" and node.name == "self")


def _exactly(schema: Schema) -> Language | None:
    legal = legal_texts(schema)
    return legal.texts if legal.is_exact else None


def _some(branches: list[Language | None], only_one: bool) -> Language | None:
    none, some = ANY, NOTHING
    for branch in branches:
        if branch is None:
            return None
        none, some = none & ~branch, (some & ~branch if only_one else some) | none & branch
    return some
