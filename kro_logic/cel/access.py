"""Reading a member of a map or an item of a list."""

from __future__ import annotations

from typing import TypeGuard

from kro_logic.cel.budget import spend_on_reading
from kro_logic.cel.calls import CONDITION_FIELDS
from kro_logic.cel.errors import EvalError, NoOverload
from kro_logic.cel.golang import MAX_INT, MAX_UINT, MIN_INT, format_float
from kro_logic.cel.values import (
    MAPS,
    MISSING,
    Condition,
    Key,
    MapValue,
    SchemaList,
    SchemaMap,
    UInt,
    Value,
    checked,
    stored_key,
    type_name,
)


def is_number(value: Value) -> TypeGuard[float]:
    return type(value) in (int, UInt, float)


def find(mapping: MapValue, key: Value) -> Value:
    """The member, or MISSING. A number finds an equal key of any numeric type."""
    if type(key) is str:
        spend_on_reading(key)
        return mapping.get(key, MISSING)
    if isinstance(mapping, SchemaMap):
        if isinstance(key, (list, *MAPS)):
            raise NoOverload()
        return mapping.get(_key_text(key), MISSING) if isinstance(key, (int, float)) else MISSING
    found = mapping.get(stored_key(key), MISSING)
    if found is MISSING and is_number(key) and (whole := _whole(key)) is not None:
        if whole <= MAX_INT:
            found = mapping.get(whole, MISSING)
        if found is MISSING:
            found = mapping.get(Key(UInt(whole)), MISSING)
    return found


def read(target: Value, key: Value) -> Value:
    """`target.key` or `target[key]`, or MISSING. A scalar has no members, which is no error."""
    if not isinstance(key, (str, int, float)):
        raise EvalError(f"invalid qualifier type: {type_name(key)}")
    if isinstance(target, MAPS):
        return checked(find(target, key))
    if isinstance(target, list):
        if not is_number(key):
            raise EvalError(f"unsupported index type '{type_name(key)}' in list")
        index = _whole(key)
        if index is None or index > MAX_INT:
            raise EvalError(f"unsupported index value {_key_text(key)} in list")
        if not 0 <= index < len(target):
            return MISSING
        if type(target) is SchemaList and type(key) is not int:
            raise EvalError(f"unsupported index: {_key_text(key)}")
        return checked(target[index])
    if type(checked(target)) is Condition:
        if key not in CONDITION_FIELDS:
            raise EvalError(f'Condition: no such field "{_key_text(key)}"', kind="no_key")
        return getattr(target, key)
    return MISSING


def absence(target: Value, key: Value) -> EvalError:
    """The error for a key that `read` did not find. Both texts make kro wait."""
    spend_on_reading(text := _key_text(key))
    if isinstance(target, list):
        return EvalError(f"index out of bounds: {text}", kind="no_index")
    return EvalError(f"no such key: {text}", kind="no_key")


def _whole(number: float) -> int | None:
    is_whole = not isinstance(number, float) or number.is_integer()
    return int(number) if is_whole and MIN_INT <= number <= MAX_UINT else None


def _key_text(key: Value) -> str:
    if type(key) is bool:
        return str(key).lower()
    return format_float(key, "g") if type(key) is float else str(key)
