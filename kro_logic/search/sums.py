"""The bounds that `validation` rules across fields put on a sum of those fields."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from kro_logic.base.schema import rule_texts
from kro_logic.cel.parser import parsed
from kro_logic.cel.syntax import Expr
from kro_logic.values.fields import Field

Sum = Counter[Field | None]  # each field's factor; that of None is the constant

# Each comparison of integers as `sign * (left - right) >= least`.
_AT_LEAST = {"_>=_": [(1, 0)], "_>_": [(1, 1)], "_<=_": [(-1, 0)], "_<_": [(-1, 1)]}
_AT_LEAST["_==_"] = [(1, 0), (-1, 0)]


def narrowed(
    span: tuple[int, int], expr: Expr, field_of: Callable[[Expr], Field | None]
) -> tuple[int, int]:
    least, most = span
    own = _sum(expr, field_of) or Sum()
    fields = [field for field in own if field]
    for holder in fields[0].lineage() if fields else ():
        for ruled in _never_negative(holder):
            for sign in (1, -1):
                rest = _plus(own, ruled, -sign)
                if not any(factor for field, factor in rest.items() if field):
                    least = max(least, rest[None]) if sign > 0 else least
                    most = min(most, rest[None]) if sign < 0 else most
    return least, most


def _never_negative(holder: Field) -> Iterator[Sum]:
    pending = list(filter(None, map(parsed, rule_texts(holder.schema))))
    for rule in (each for each in pending if each.kind == "call"):
        pending += rule.args if rule.name == "_&&_" else ()
        for sign, least in _AT_LEAST.get(rule.name, ()):
            left, right = (_sum(each, partial(_below, holder)) for each in rule.args)
            if left is not None and right is not None:
                yield _plus(Sum({None: -least}), _plus(left, right, -1), sign)


def _below(holder: Field, expr: Expr) -> Field | None:
    if expr.kind == "ident":
        return holder if expr.name == "self" else None
    above = _below(holder, expr.args[0]) if expr.kind == "select" else None
    return above.named.get(expr.name) if above and above.kind == "object" else None


def _sum(expr: Expr, field_of: Callable[[Expr], Field | None]) -> Sum | None:
    if expr.is_literal("int"):
        return Sum({None: expr.value})
    if expr.calls("_+_", "_-_", "_*_"):
        left, right = (_sum(each, field_of) for each in expr.args)
        if left is None or right is None:
            return None
        if expr.name != "_*_":
            return _plus(left, right, 1 if expr.name == "_+_" else -1)
        constant, other = (right, left) if any(left) else (left, right)
        return None if any(constant) else _plus(Sum(), other, constant[None])
    # One field stands for all the items of a list, which a sum may tell apart.
    field = field_of(expr)
    return Sum([field]) if field and field.kind == "integer" and None not in field.path else None


def _plus(one: Sum, other: Sum, factor: int) -> Sum:
    return Sum({key: one[key] + factor * other[key] for key in (*one, *other)})
