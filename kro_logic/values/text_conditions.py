"""What a schema or a simple CEL condition demands of a text, as a language."""

from __future__ import annotations

import operator
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, reduce
from typing import NamedTuple

from kro_logic.base.schema import Schema, rule_texts
from kro_logic.cel.library.string_formats import PATTERNS, is_checked_format
from kro_logic.cel.parser import parsed
from kro_logic.cel.patterns import PatternError
from kro_logic.cel.syntax import EQUALITIES, ORDERINGS, Expr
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
_CONNECTIVES: dict[str, Callable[..., Language]] = {
    "!_": operator.invert,
    "_&&_": operator.and_,
    "_||_": operator.or_,
    "_?_:_": lambda test, then, otherwise: test & then | ~test & otherwise,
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
    demands += (_satisfying(parsed(rule)) if is_text else None for rule in rule_texts(schema))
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


def constant_last(test: Expr) -> tuple[str, Expr, Expr]:
    """The function and operands of a call that has two, with `1 < x` read as `x > 1`."""
    one, other = test.args
    if one.kind == "literal" and test.calls(*EQUALITIES, *ORDERINGS):
        return test.name.translate(str.maketrans("<>", "><")), other, one
    return test.name, one, other


def _satisfying(rule: Expr | None) -> Language | None:
    """The texts that make a rule true; all others make it false. None if it is not simple."""
    match rule:
        case Expr(kind="literal", name="bool"):
            return ANY if rule.value else NOTHING
        case Expr(kind="call") if rule.name in _CONNECTIVES:
            operands = list(map(_satisfying, rule.args))
            return _CONNECTIVES[rule.name](*operands) if all(operands) else None
        case Expr(kind="call" | "method", args=(_, _)):
            return _tested(*constant_last(rule))
    return None


def _tested(name: str, subject: Expr, constant: Expr) -> Language | None:
    is_size = subject.calls("size") and len(subject.args) == 1
    text = subject.args[0] if is_size else subject
    if (text.kind, text.name) != ("ident", "self"):
        return None
    if is_size:
        is_simple = constant.is_literal("int") and name in _WITH_A_SIZE
        return _WITH_A_SIZE[name](constant.value) if is_simple else None
    is_listed = name == "@in" and constant.kind == "list"
    if is_listed and all(each.is_literal("string") for each in constant.args):
        return one_of(*(each.value for each in constant.args))
    return passing(name, constant.value) if constant.is_literal("string") else None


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
