"""Evaluating as much of an expression as the known values decide. The rest stays an expression.

Whatever reads only known values is run by the evaluator, so this knows no function's meaning.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import NamedTuple

from kro_logic.base.json_paths import Path
from kro_logic.cel.chains import is_step
from kro_logic.cel.errors import EvalError, LimitError
from kro_logic.cel.evaluator import Program
from kro_logic.cel.logic import (
    AND,
    CHOICE,
    LITERALS,
    NOT,
    OR,
    UNKNOWABLE,
    call,
    free_names,
    ident,
    junction,
    make,
    method,
    operation,
    program,
    scalar,
    tree_of,
)
from kro_logic.cel.syntax import Expr
from kro_logic.cel.values import MISSING, NONE, Failure, Optional, Value, entries_of

_NEVER_FAIL = ("_==_", "_!=_", NOT, AND, OR, "orValue", "or", "hasValue", "dyn")
_DECISIVE = {AND: False, OR: True, "all": False, "exists": True}


class Residual(NamedTuple):
    """What is left of an expression. As a member that is not total, it may be absent."""

    expr: Expr
    is_total: bool = False  # it cannot fail


class Part(NamedTuple):
    """A map or list whose members are followed one by one. They may be residuals or parts."""

    members: dict[str, Value] | list[Value]
    source: Expr | None = None  # an expression for the whole, if it is not made of its members
    path: Path | None = None  # for a part of the subject, whose reads are noted


def unknowable(what: str) -> Residual:
    return Residual(ident(UNKNOWABLE + what), True)


class _Unwritable(Exception):
    """A value that no literal has, such as a quantity."""


def literal(value: Value) -> Expr:
    if isinstance(value, Residual):
        return value.expr
    if isinstance(value, Part):
        return value.source or literal(value.members)
    if isinstance(value, Failure):
        return call("_>_", call("_/_", literal(1), literal(0)), literal(0))
    if isinstance(value, Optional):
        held = [] if value.value is MISSING else [literal(value.value)]
        return call("optional.of" if held else "optional.none", *held)
    if isinstance(value, list):
        return make("list", "", *map(literal, value))
    if isinstance(value, dict):
        entries = (make("entry", "", literal(k), literal(v)) for k, v in entries_of(value))
        return make("map", "", *entries)
    if value is None or type(value) in LITERALS:
        return scalar(value)
    raise _Unwritable


def _is_plain(value: Value) -> bool:
    kind = type(value.value if type(value) is Optional else value)
    return kind is not Residual and kind is not Part


def _plain(value: Value) -> Value:
    """A value that the evaluator takes; MISSING if it holds a residual."""
    if type(value) is Optional and value.value is not MISSING:
        return MISSING if (held := _plain(value.value)) is MISSING else Optional(held)
    if type(value) is not Part:
        return MISSING if type(value) is Residual else value
    members = value.members
    plain = list(map(_plain, members.values() if isinstance(members, dict) else members))
    if any(each is MISSING for each in plain):
        return MISSING
    return dict(zip(members, plain, strict=True)) if isinstance(members, dict) else plain


def _is_total(value: Value) -> bool:
    return value.is_total if type(value) is Residual else type(value) is not Failure


def _run(compiled: Program, names: Mapping[str, Value]) -> Value:
    try:
        return compiled(names)
    except LimitError:
        return unknowable("an evaluation that passes a limit of kro-logic")
    except EvalError as error:
        return Failure(error.message)


class Specialiser:
    """Gives a value, a Failure where the evaluation is certain to fail, or a Residual.

    `lookup` gives each free name's value, or MISSING, and is asked only when that is needed.
    """

    def __init__(self, lookup: Callable[[str], Value]) -> None:
        self._lookup = lookup
        self._fresh = count()
        self.last_read: Path = ()  # the likeliest cause of the last result

    def value(self, node: Expr, bound: Mapping[str, Value]) -> Value:
        if node.kind == "ident":
            found = bound[node.name] if node.name in bound else self._lookup(node.name)
            return _run(program(node), {}) if found is MISSING else found
        if node.kind == "has" or is_step(node):
            return self._step(node, bound)
        free = free_names(node)
        if not free:
            return _run(program(node), {})
        if free <= bound.keys() and all(_is_plain(bound[name]) for name in free):
            return _run(program(node), bound)
        if node.kind == "macro":
            return self._macro(node, bound)
        if node.name in (AND, OR):
            return self.joined(node.name, (self.value(arg, bound) for arg in node.args))
        if node.name == CHOICE:
            return self._conditional(node, bound)
        if node.kind in ("list", "map", "message"):
            return self._built(node, bound)
        return self._call(node, bound)

    def _written(self, value: Value, node: Expr, bound: Mapping[str, Value]) -> Expr:
        try:
            return literal(value)
        except _Unwritable:
            if node.kind not in ("call", "method"):
                return unknowable("a value that is kept in a variable").expr
            args = (self._written(self.value(arg, bound), arg, bound) for arg in node.args)
            return make(node.kind, node.name, *args)

    def _left(self, node: Expr, values: list[Value], bound: Mapping[str, Value]) -> Residual:
        args = (self._written(*pair, bound) for pair in zip(values, node.args, strict=True))
        is_safe = node.name in _NEVER_FAIL and node.kind in ("call", "method")
        is_safe |= node.name == "@in" and type(values[1]) in (list, Part)
        is_safe |= node.kind in ("has", "optional_select") or node.name == "_[?_]"
        return Residual(make(node.kind, node.name, *args), is_safe and all(map(_is_total, values)))

    def _applied(self, node: Expr, values: list[Value], bound: Mapping[str, Value]) -> Value:
        if failure := next((each for each in values if type(each) is Failure), None):
            return failure
        plain = list(map(_plain, values))
        if any(each is MISSING for each in plain):
            return self._left(node, values, bound)
        return _run(
            operation(node.kind, node.name, len(plain)),
            {str(at): each for at, each in enumerate(plain)},
        )

    def _step(self, node: Expr, bound: Mapping[str, Value]) -> Value:
        values = [self.value(arg, bound) for arg in node.args]
        holder, key = values[0], values[1] if node.kind == "call" else node.name
        is_optional = node.kind == "optional_select" or node.name == "_[?_]"
        if type(holder) is Optional and not _is_plain(holder):
            holder, is_optional = holder.value, True
        if type(holder) is not Part or type(key) is not (str if _is_map(holder) else int):
            return self._applied(node, values, bound)
        members, found = holder.members, MISSING
        if isinstance(members, dict):
            found = members.get(str(key), MISSING)
        elif isinstance(key, int) and 0 <= key < len(members):
            found = members[key]
        if holder.path is not None and isinstance(key, str | int):
            self.last_read = (*holder.path, key)
        if type(found) is Residual and not found.is_total and (is_optional or node.kind == "has"):
            return _presence(found.expr, is_test=node.kind == "has")
        if node.kind == "has":
            return found is not MISSING
        if is_optional:
            return Optional(found)
        return Failure(f"no such key: {key}") if found is MISSING else found

    def joined(self, name: str, operands: Iterable[Value]) -> Value:
        """By `_&&_` or `_||_`, or as `all` or `exists` would."""
        decisive, left = _DECISIVE[name], []
        for operand in operands:
            if operand is decisive:
                return decisive
            if type(operand) is not bool:
                is_usable = type(operand) in (Residual, Failure)
                left.append(operand if is_usable else Failure("no such overload"))
        if not any(type(each) is Residual for each in left):
            return left[0] if left else not decisive
        tree = junction(OR if decisive else AND, map(literal, left))
        return Residual(tree_of(tree), all(map(_is_total, left)))

    def _conditional(self, node: Expr, bound: Mapping[str, Value]) -> Value:
        condition = self.value(node.args[0], bound)
        if type(condition) is bool:
            return self.value(node.args[1 if condition else 2], bound)
        if type(condition) is not Residual:
            return condition if type(condition) is Failure else Failure("no such overload")
        branches = [self.value(arg, bound) for arg in node.args[1:]]
        if condition.is_total and type(branches[0]) is bool and branches[0] is branches[1]:
            return branches[0]
        return self._left(node, [condition, *branches], bound)

    def _call(self, node: Expr, bound: Mapping[str, Value]) -> Value:
        first = self.value(node.args[0], bound)
        if type(first) is Optional and node.kind == "method":
            if node.name in ("or", "orValue") and first.value is MISSING:
                return self.value(node.args[1], bound)
            if node.name == "hasValue":
                return first.value is not MISSING
            if node.name in ("or", "orValue", "value") and first.value is not MISSING:
                return first if node.name == "or" else first.value
        values = [first, *(self.value(arg, bound) for arg in node.args[1:])]
        if node.name == "dyn":
            return first
        if node.name in ("orValue", "or") and type(first) is Residual:
            return self._left(node, values, bound)
        if Part in map(type, values) and (shaped := self._by_shape(node, values)) is not MISSING:
            return shaped
        return self._applied(node, values, bound)

    def _by_shape(self, node: Expr, values: list[Value]) -> Value:
        """What does not depend on the members' values; MISSING for all else."""
        shapes = [each.members if type(each) is Part else each for each in values]
        first, last = shapes[0], shapes[-1]
        if node.name == "_+_" and isinstance(first, list) and isinstance(last, list):
            return Part(first + last)
        if node.name in ("_==_", "_!=_") and (first is None or last is None):
            return node.name == "_!=_"
        if node.name == "@in" and isinstance(last, dict) and isinstance(first, str):
            found = last.get(first, MISSING)
            if type(found) is Residual and not found.is_total:
                return _presence(found.expr, is_test=True)
            return found is not MISSING
        if node.name == "size" and (entries := _entries(values[0])) is not None:
            return len(entries)
        return MISSING

    def _built(self, node: Expr, bound: Mapping[str, Value]) -> Value:
        def filled(part: Expr) -> Expr:
            if part is node or part.kind in ("entry", "optional_entry", "optional_element"):
                return make(part.kind, part.name, *map(filled, part.args))
            return self._written(self.value(part, bound), part, bound)

        if node.kind == "list" and all(arg.kind != "optional_element" for arg in node.args):
            return _list_of([self.value(arg, bound) for arg in node.args]) or Residual(filled(node))
        tree = filled(node)
        return Residual(tree) if free_names(tree) else _run(program(tree), {})

    def _macro(self, node: Expr, bound: Mapping[str, Value]) -> Value:
        source, name, names = self.value(node.args[0], bound), node.name, node.value
        if name == "cel.bind":
            return self.value(node.args[1], {**bound, names[0]: source})
        if type(source) is Failure or (source == NONE and name in ("optMap", "optFlatMap")):
            return source
        if (entries := _entries(source)) is not None:
            is_map = _is_map(source)
            turns = [
                {**bound, names[0]: key if is_map or names[1:] else item}
                | dict.fromkeys(names[1:], item)
                for key, item in entries
            ]
            if name in _DECISIVE:
                return self.joined(name, (self.value(node.args[1], turn) for turn in turns))
            if (made := self._listed(node, turns)) is not None:
                return made
        renamed = tuple(f"{each}_{next(self._fresh)}" for each in names)
        stand_ins = (Residual(ident(each), True) for each in renamed)
        inner = {**bound, **dict(zip(names, stand_ins, strict=True))}
        bodies = [self._written(self.value(body, inner), body, inner) for body in node.args[1:]]
        whole = _plain(source)
        written = self._written(source if whole is MISSING else whole, node.args[0], bound)
        tree = make("macro", name, written, *bodies, value=renamed)
        return Residual(tree) if free_names(tree) else _run(program(tree), {})

    def _listed(self, node: Expr, turns: list[dict[str, Value]]) -> Value:
        """The result of `map` or `filter`; None unless it is known which items it has."""
        if node.name not in ("map", "filter"):
            return None
        is_filter = node.name == "filter"
        if is_filter or len(node.args) == 3:
            kept = [self.value(node.args[1], turn) for turn in turns]
            if any(type(each) is not bool for each in kept):
                return None
            turns = [turn for turn, keeps in zip(turns, kept, strict=True) if keeps]
        first = node.value[0]
        return _list_of([t[first] if is_filter else self.value(node.args[-1], t) for t in turns])


def _is_map(value: Value) -> bool:
    return isinstance(value.members if type(value) is Part else value, dict)


def _entries(value: Value) -> list[tuple[Value, Value]] | None:
    """Of a map or a list whose keys are all known."""
    members = value.members if type(value) is Part else value
    if not isinstance(members, dict | list):
        return None
    entries = entries_of(members) if isinstance(members, dict) else list(enumerate(members))
    return list(entries) if all(_is_total(member) for _, member in entries) else None


def _list_of(items: list[Value]) -> Part | Failure | None:
    """None if an item may fail, which would fail the list even if nothing read that item."""
    failure = next((each for each in items if type(each) is Failure), None)
    return failure or (Part(items) if all(map(_is_total, items)) else None)


def _presence(member: Expr, *, is_test: bool) -> Residual:
    """`has` or `.?` of a member that may be absent."""
    if member.kind == "ident":
        return Residual(member, True)  # an unknowable one
    if member.kind == "select":
        return Residual(
            make("has" if is_test else "optional_select", member.name, *member.args), True
        )
    optional = call("_[?_]", *member.args)
    return Residual(method("hasValue", optional) if is_test else optional, True)
