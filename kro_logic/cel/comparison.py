"""Equality and order of values."""

from __future__ import annotations

import operator
from collections.abc import Hashable

from kro_logic.base.schema import LIST_TYPE
from kro_logic.cel.access import find, is_number
from kro_logic.cel.budget import spend, spend_on_reading
from kro_logic.cel.errors import EvalError, NoOverload
from kro_logic.cel.times import Duration, Timestamp
from kro_logic.cel.values import (
    MAPS,
    MISSING,
    OMIT,
    Failure,
    MapValue,
    Opaque,
    Optional,
    SchemaList,
    SchemaMap,
    UInt,
    Value,
    checked,
    entries_of,
    stored_key,
)

Ordered = float | str | bytes | tuple[object, ...]
ORDERED = (int, UInt, float, bool, str, bytes, Duration, Timestamp)


def equal(left: Value, right: Value) -> bool | None:
    """None where cel-go has an error, which `==` raises and everything else takes as unequal."""
    if left is None or right is None:
        return left is right
    if isinstance(left, (str, bytes)):
        spend_on_reading(left)
        return type(left) is type(right) and left == right
    if is_number(left):
        return is_number(right) and operator.eq(*_alike(left, right)) is True
    if isinstance(left, list):
        return _equal_lists(left, right)
    if isinstance(left, MAPS):
        return _equal_maps(left, right)
    if isinstance(left, Opaque):
        if left is OMIT or not isinstance(right, type(left)):
            return None
        return left.identity() == right.identity()
    if type(left) is Optional and type(right) is Optional:
        is_empty = left.value is MISSING or right.value is MISSING
        return left.value is right.value if is_empty else equal(left.value, right.value)
    if type(left) is Timestamp and type(right) is Timestamp:
        return left.nanos == right.nanos
    return None if type(left) is Failure else type(left) is type(right) and left == right


def _alike(left: float, right: float) -> tuple[float, float]:
    """An integer that meets a double becomes one."""
    return (float(left), float(right)) if float in (type(left), type(right)) else (left, right)


def _equal_lists(left: list[Value], right: Value) -> bool | None:
    has_schema = isinstance(left, SchemaList)
    if not isinstance(right, list):
        return None if has_schema else False
    if len(left) != len(right):
        return False
    spend(2 * len(left))
    if isinstance(left, SchemaList) and left.schema.get(LIST_TYPE) in ("set", "map"):
        by_key = {item_key(left, raw): item for raw, item in zip(left.raw, left, strict=True)}
        left = [by_key.get(item_key(left, raw_of(item))) for item in right]
        if left.count(None):
            return False
    for one, other in zip(left, right, strict=True):
        if (same := equal(one, other)) is False or (same is None and has_schema):
            return same
    return True


def _equal_maps(left: MapValue, right: Value) -> bool | None:
    if not isinstance(right, MAPS):
        return None if isinstance(left, SchemaMap) else False
    if len(left) != len(right):
        return False
    spend(4 * len(left))
    if isinstance(left, SchemaMap):
        return _equal_objects(left, right)
    for key, one in entries_of(left):
        other = find(right, key) if type(key) is str or isinstance(right, dict) else MISSING
        if other is MISSING or equal(one, other) is False:
            return False
    return True


def _equal_objects(left: SchemaMap, right: MapValue) -> bool | None:
    for name, raw in left.raw.items():
        same: bool | None
        if left.member_schema(name) is not None:
            one, other = left.get(name, MISSING), right.get(name, MISSING)
            same = one is other if one is MISSING or other is MISSING else equal(one, other)
        elif type(right) is SchemaMap:
            same = name not in right.raw or equal(raw, right.raw[name])
        else:
            same = None
        if not same:
            return same
    return True


def raw_of(value: Value) -> Value:
    return value.raw if isinstance(value, SchemaMap | SchemaList) else value


def item_key(items: SchemaList, raw: Value) -> Hashable:
    """What tells an item of a set or of a map list from the others."""
    if items.schema[LIST_TYPE] == "set" or type(raw) is not dict:
        return stored_key(raw)
    names = items.schema.get("x-kubernetes-list-map-keys", ())
    return tuple(stored_key(raw.get(name)) for name in names)


def position(items: list[Value], wanted: Value) -> int:
    """The index of the first item that equals `wanted`, or -1."""
    return next((index for index, item in enumerate(items) if equal(wanted, item)), -1)


def compare(left: Value, right: Value) -> int:
    """-1, 0 or 1. Numbers of any type compare; other values need one type."""
    left, right = checked(left), checked(right)
    if is_number(left) and is_number(right):
        if left != left or right != right:
            raise EvalError("NaN values cannot be ordered")
        return sign(*_alike(left, right))
    if isinstance(left, (Duration, Timestamp)) and isinstance(right, type(left)):
        return sign(left.nanos, right.nanos)
    if not isinstance(left, (bool, str, bytes)) or not isinstance(right, type(left)):
        raise NoOverload()
    if not isinstance(left, bool):
        spend_on_reading(left)
    return sign(left, right)


def sign(left: Ordered, right: Ordered = 0) -> int:
    return int(operator.gt(left, right)) - int(operator.lt(left, right))
