"""The worst-case cost of one run of a validation rule, as the API server estimates it.

This is arithmetic on 64-bit numbers, over the types that the rules derived.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from kro_logic.base.schema import Schema
from kro_logic.cel.syntax import Expr
from kro_logic.engine.terms import Term
from kro_logic.schema.crd.call_costs import (
    ONE,
    UNBOUNDED,
    UNKNOWN,
    Operand,
    Size,
    global_cost,
    may_all_be,
    member_cost,
)
from kro_logic.schema.crd.sizes import most_elements_at

_NEW_LIST, _NEW_MAP, _NEW_MESSAGE = 10, 30, 40
_SCALARS = frozenset({"bool", "double", "duration", "int", "timestamp", "uint"})
_EMPTY = Size(0, 0)
_DYN = Term("dyn")
# What a macro's expansion adds to its bodies: once, and for each element.
_MACRO_COSTS = {
    "all": (1, 3),
    "exists": (1, 4),
    "exists_one": (2, 2),
    "existsOne": (2, 2),
    "filter": (_NEW_LIST + 1, _NEW_LIST + 3),
    "map": (_NEW_LIST + 1, _NEW_LIST + 2),
    "transformList": (_NEW_LIST + 1, _NEW_LIST + 2),
    "transformMap": (_NEW_MAP + 1, 3),
    "transformMapEntry": (_NEW_MAP + 1, 2),
}


class _Entries(NamedTuple):
    """The sizes of what a list or map that the rule itself builds may hold."""

    key: Size
    value: Size


class _Estimate(NamedTuple):
    cost: int
    size: Size | None = None
    path: tuple[str, ...] = ()
    entries: _Entries | None = None


_Scope = Mapping[str, _Estimate]


def estimate_cost(rule: Expr, schema: Schema, types: Mapping[Expr, Term]) -> int:
    """`schema` is that of `self`, and `rule` must be well typed."""
    return _Estimator(schema, types).estimate(rule, {}).cost


def _kind(cel_type: Term) -> str:
    if cel_type.name in ("object", "opaque") and isinstance(cel_type.args[0], str):
        return cel_type.args[0].rpartition(".")[2].lower()
    return cel_type.name


def _either(left: _Entries | None, right: _Entries | None) -> _Entries | None:
    return left and right and _Entries(left.key.either(right.key), left.value.either(right.value))


def _spanning(parts: list[_Estimate]) -> Size:
    return reduce(Size.either, [part.size or UNKNOWN for part in parts] or [_EMPTY])


class _Estimator:
    def __init__(self, schema: Schema, types: Mapping[Expr, Term]) -> None:
        self._schema = schema
        self._types = types

    def estimate(self, node: Expr, scope: _Scope) -> _Estimate:
        cost, size, path, entries = self._unsized(node, scope)
        size = size or self._size(path, self._types[node])
        return _Estimate(min(cost, UNBOUNDED), size, path, entries)

    def _declared_size(self, path: tuple[str, ...]) -> Size | None:
        # The server takes a path's first step to be `self`, whatever it is.
        most = most_elements_at(self._schema, path[1:]) if path else None
        return None if most is None else Size(0, most)

    def _size(self, path: tuple[str, ...], cel_type: Term) -> Size | None:
        while cel_type.name == "optional":
            cel_type = cel_type.term(0)
        return self._declared_size(path) or (ONE if cel_type.name in _SCALARS else None)

    def _unsized(self, node: Expr, scope: _Scope) -> _Estimate:
        if node.kind == "literal":
            length = len(node.value) if node.name in ("string", "bytes") else 1
            return _Estimate(0, Size(length, length))
        if node.kind == "ident":
            return scope.get(node.name) or _Estimate(1, None, (node.name,))
        if node.kind == "select" and self._types[node].name == "type":  # a type's dotted name
            return _Estimate(1, None, (node.name,))
        if node.kind == "macro":
            return self._macro(node, scope)
        if node.kind in ("map", "message"):
            keys = [self.estimate(entry.args[0], scope) for entry in node.args]
            values = [self.estimate(entry.args[1], scope) for entry in node.args]
            cost = sum(part.cost for part in keys + values)
            if node.kind == "message":
                return _Estimate(cost + _NEW_MESSAGE)
            entries = _Entries(_spanning(keys), _spanning(values))
            return _Estimate(cost + _NEW_MAP, Size(len(keys), len(keys)), (), entries)
        args = [arg.args[0] if arg.kind == "optional_element" else arg for arg in node.args]
        parts = [self.estimate(arg, scope) for arg in args]
        cost = sum(part.cost for part in parts)
        if node.kind == "list":
            entries = _Entries(ONE, _spanning(parts))
            return _Estimate(cost + _NEW_LIST, Size(len(parts), len(parts)), (), entries)
        if node.kind == "select":
            lookup = self._types[args[0]].name in ("map", "object")
            return _Estimate(cost + lookup, None, (*parts[0].path, node.name))
        if node.kind in ("has", "optional_select"):
            return _Estimate(cost + (node.kind == "optional_select"))
        return self._call(node, parts, cost)

    def _call(self, node: Expr, parts: list[_Estimate], cost: int) -> _Estimate:
        if node.name in ("_&&_", "_||_"):
            return _Estimate(cost)
        if node.name == "dyn":
            return parts[0]._replace(cost=cost + 1, path=())
        if node.name == "_?_:_":
            test, yes, no = parts
            cost = test.cost + max(yes.cost, no.cost)
            return _Estimate(cost, _spanning([yes, no]), (), _either(yes.entries, no.entries))
        operands = [self._operand(*pair) for pair in zip(node.args, parts, strict=True)]
        if node.name == "_[_]" and may_all_be(operands[:1], "list", "map"):
            step = "@items" if operands[0].kind == "list" else "@values"
            held = parts[0].entries
            return _Estimate(cost + 1, held and held.value, (*parts[0].path, step))
        if node.kind == "method":
            own, size = member_cost(node.name, operands[0], operands[1:])
        else:
            own, size = global_cost(node.name, operands)
        entries = _either(parts[0].entries, parts[1].entries) if node.name == "_+_" else None
        return _Estimate(cost + own, size, (), entries)

    def _operand(self, node: Expr, part: _Estimate) -> Operand:
        cel_type = self._types[node]
        item_size = self._declared_size((*part.path, "@items")) if part.path else None
        return Operand(
            _kind(cel_type),
            part.size or UNKNOWN,
            cel_type.term(0).name if cel_type.name == "list" else "",
            item_size or UNKNOWN,
            node.value if node.kind == "literal" else None,
        )

    def _macro(self, node: Expr, scope: _Scope) -> _Estimate:
        source = self.estimate(node.args[0], scope)
        if node.name not in _MACRO_COSTS:
            return self._optional_macro(node, source, scope)
        variables = self._variables(source, self._types[node.args[0]], len(node.value))
        inner = {**scope, **dict(zip(node.value, variables, strict=True))}
        bodies = [self.estimate(body, inner) for body in node.args[1:]]
        once, each = _MACRO_COSTS[node.name]
        count = source.size or UNKNOWN
        cost = source.cost + once + count.most * (each + sum(body.cost for body in bodies))
        if node.name in ("filter", "map", "transformList"):
            item = variables[0] if node.name == "filter" else bodies[-1]
            return _Estimate(cost, count, (), _Entries(ONE, _EMPTY.either(item.size or UNKNOWN)))
        return _Estimate(cost, count if node.name.startswith("transformMap") else ONE)

    def _variables(self, source: _Estimate, range_type: Term, count: int) -> list[_Estimate]:
        def variable(step: str, cel_type: Term, held: Size | None) -> _Estimate:
            path = (*source.path, step)
            return _Estimate(1, self._size(path, cel_type) or held, path)

        key_size, value_size = source.entries or (None, None)
        if range_type.name == "list":
            index = variable("@indices", Term("int"), key_size)
            return [index, variable("@items", range_type.term(0), value_size)][-count:]
        key, value = map(range_type.term, (0, 1)) if range_type.name == "map" else (_DYN, _DYN)
        return [variable("@keys", key, key_size), variable("@values", value, value_size)][:count]

    def _optional_macro(self, node: Expr, source: _Estimate, scope: _Scope) -> _Estimate:
        """`optMap` and `optFlatMap` read their receiver twice, and bind its value in a loop."""
        body = self.estimate(node.args[1], {**scope, node.value[0]: _Estimate(1)})
        wrapping = node.name == "optMap"
        return _Estimate(2 * (source.cost + 1) + _NEW_LIST + body.cost + wrapping)
