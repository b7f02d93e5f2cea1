"""Equality and order of values."""

from __future__ import annotations

from collections.abc import Hashable

from kro_logic.base.schema import LIST_TYPE
from kro_logic.cel.access import NUMBERS, find
from kro_logic.cel.budget import spend, spend_on_reading
from kro_logic.cel.errors import NO_OVERLOAD, EvalError
from kro_logic.cel.times import Duration, Timestamp
from kro_logic.cel.values import (
    MAPS,
    MISSING,
    OMIT,
    Failure,
    Opaque,
    Optional,
    SchemaList,
    SchemaMap,
    Value,
    checked,
    entries_of,
    stored_key,
)

ORDERED = (*NUMBERS, bool, str, bytes, Duration, Timestamp)


def equal(left: Value, right: Value) -> bool | None:
    """None where cel-go has an error, which `==` raises and everything else takes as unequal."""
    kind = type(left)
    if kind is type(right):
        if kind is str or kind is bytes:
            spend_on_reading(left)
            return bool(left == right)
        if kind is int or kind is bool:
            return bool(left == right)
    if left is None or right is None:
        return left is right
    if kind in NUMBERS:
        if type(right) not in NUMBERS:
            return False
        return float(left) == float(right) if float in (kind, type(right)) else bool(left == right)
    if isinstance(left, list):
        return _equal_lists(left, right)
    if isinstance(left, MAPS):
        return _equal_maps(left, right)
    if isinstance(left, Opaque):
        is_comparable = kind is type(right) and left is not OMIT
        return left.identity() == right.identity() if is_comparable else None
    if kind is Failure:
        return None
    if kind is not type(right):
        return False
    if kind is Optional:
        if left.value is MISSING or right.value is MISSING:
            return left.value is right.value
        return equal(left.value, right.value)
    return bool(left[0] == right[0])  # the instant, the length of time, or the type's name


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


def _equal_maps(left: Value, right: Value) -> bool | None:
    has_schema = type(left) is SchemaMap
    if not isinstance(right, MAPS):
        return None if has_schema else False
    if len(left) != len(right):
        return False
    spend(4 * len(left))
    if has_schema:
        return _equal_objects(left, right)
    for key, one in entries_of(left):
        other = find(right, key) if type(key) is str or isinstance(right, dict) else MISSING
        if other is MISSING or equal(one, other) is False:
            return False
    return True


def _equal_objects(left: SchemaMap, right: Value) -> bool | None:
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
    for index, item in enumerate(items):
        if equal(wanted, item):
            return index
    return -1


def compare(left: Value, right: Value) -> int:
    """-1, 0 or 1. Numbers of any type compare; other values need one type."""
    kinds = type(checked(left)), type(checked(right))
    if kinds[0] in NUMBERS and kinds[1] in NUMBERS:
        if left != left or right != right:
            raise EvalError("NaN values cannot be ordered")
        if float in kinds:
            left, right = float(left), float(right)
    elif kinds[0] is not kinds[1] or kinds[0] not in ORDERED:
        raise EvalError(NO_OVERLOAD)
    elif kinds[0] is Timestamp:
        left, right = left.nanos, right.nanos
    elif kinds[0] in (str, bytes):
        spend_on_reading(left)
    return int(left > right) - int(left < right)
