"""Literals of protobuf's well-known types, such as `google.protobuf.Int32Value{value: 1}`."""

from __future__ import annotations

from array import array
from typing import TypeVar

from kro_logic.cel.errors import EvalError
from kro_logic.cel.golang import encode_base64
from kro_logic.cel.library.operators import as_int, as_timestamp
from kro_logic.cel.times import SECOND, Duration
from kro_logic.cel.values import Map, UInt, Value, converted, with_scalars

_WRAPPED: dict[str, type[object]] = {
    "BoolValue": bool,
    "BytesValue": bytes,
    "StringValue": str,
    "Int32Value": int,
    "Int64Value": int,
    "UInt32Value": UInt,
    "UInt64Value": UInt,
    "FloatValue": float,
    "DoubleValue": float,
}
_RANGES = {"Int32Value": range(-(2**31), 2**31), "UInt32Value": range(2**32)}
_Field = TypeVar("_Field")
_LARGEST_EXACT = 2**53 - 1


def construct(full_name: str, fields: Map) -> Value:
    name = full_name.removeprefix("google.protobuf.")
    if name in _WRAPPED:
        value = _field(fields, "value", _WRAPPED[name])
        if isinstance(value, int) and name in _RANGES and int(value) not in _RANGES[name]:
            raise EvalError("integer overflow")
        return array("f", [value])[0] if name == "FloatValue" and type(value) is float else value
    if name in ("Duration", "Timestamp"):
        nanos = _field(fields, "seconds", int) * SECOND + _field(fields, "nanos", int)
        return Duration(as_int(nanos)) if name == "Duration" else as_timestamp(nanos)
    if name == "Value":
        return None if "null_value" in fields else protobuf_json(next(iter(fields.values()), None))
    if name in ("ListValue", "Struct"):
        return protobuf_json(next(iter(fields.values()), [] if name == "ListValue" else {}))
    raise EvalError(f"unknown type '{full_name}'")


def _field(fields: Map, name: str, kind: type[_Field]) -> _Field:
    value = fields.get(name, kind())
    if type(value) is not kind:
        raise EvalError(f"field type conversion error for `{name}`")
    return value


def protobuf_json(value: Value) -> Value:
    return with_scalars(converted(value), _in_doubles)


def _in_doubles(data: Value) -> Value:
    """Protobuf's JSON has no other numbers, and writes as text one that a double cannot hold."""
    if type(data) is int or type(data) is UInt:
        return str(data) if abs(data) > _LARGEST_EXACT else float(data)
    return encode_base64(data) if type(data) is bytes else data
