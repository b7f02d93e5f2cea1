"""Conversions between CEL's standard types."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import TypeVar

from kro_logic.cel import golang
from kro_logic.cel.budget import spend
from kro_logic.cel.dispatch import Functions
from kro_logic.cel.errors import EvalError
from kro_logic.cel.library.operators import as_int, as_timestamp, as_uint
from kro_logic.cel.times import SECOND, Duration, Timestamp, parse_duration, parse_timestamp
from kro_logic.cel.values import Type, UInt, Value, type_name

_Parsed = TypeVar("_Parsed")
_STRICT_CLOCK = r"\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)"
_DURATION = "google.protobuf.Duration"


def _refusal(source: str, target: str) -> EvalError:
    return EvalError(f"type conversion error from '{source}' to '{target}'")


def _parser(parse: Callable[[str], _Parsed | None], target: str) -> Callable[[str], _Parsed]:
    def convert(text: str) -> _Parsed:
        spend(10 + len(text))
        if (value := parse(text)) is None:
            raise _refusal("string", target)
        return value

    return convert


def _same(value: Value) -> Value:
    return value


def _double_to_int(number: float) -> int:
    if not -(2.0**63) < number < 2.0**63:
        raise EvalError("integer overflow")
    return int(number)


def _double_to_uint(number: float) -> UInt:
    return as_uint(int(number) if 0 <= number < math.inf else -1)


def _int_to_duration(number: int) -> Duration:
    """cel-go declares this conversion and does not have it."""
    raise _refusal("int", _DURATION)


def _timestamp_text(at: Timestamp) -> str:
    spend(20)
    return at.text()


def _decode(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise EvalError("invalid UTF-8 in bytes, cannot convert to string") from None


def _strict_timestamp(text: str) -> Timestamp:
    if not re.fullmatch(_STRICT_CLOCK, text.partition("T")[2]):
        raise EvalError(f"invalid RFC 3339 timestamp {golang.quote(text)}")
    return as_timestamp(*_text_to_timestamp(text))


_text_to_uint = _parser(golang.parse_uint, "uint")
_text_to_timestamp = _parser(parse_timestamp, "google.protobuf.Timestamp")

FUNCTIONS: Functions = {
    "dyn": _same,
    "type": lambda value: Type(type_name(value)),
    "bool(bool)": _same,
    "bool(string)": _parser(golang.parse_bool, "bool"),
    "bytes(bytes)": _same,
    "bytes(string)": golang.utf8,
    "double": float,
    "double(string)": _parser(golang.parse_float, "double"),
    "duration(duration)": _same,
    "duration(int)": _int_to_duration,
    "duration(string)": _parser(parse_duration, _DURATION),
    "int(int)": _same,
    "int(uint)": lambda number: as_int(int(number)),
    "int(double)": _double_to_int,
    "int(duration)": lambda span: span.nanos,
    "int(timestamp)": lambda at: at.nanos // SECOND,
    "int(string)": _parser(golang.parse_int, "int"),
    "string(string)": _same,
    "string(int)": str,
    "string(uint)": str,
    "string(bool)": lambda truth: str(truth).lower(),
    "string(bytes)": _decode,
    "string(double)": lambda number: golang.format_float(number, "g"),
    "string(duration)": Duration.in_seconds,
    "string(timestamp)": _timestamp_text,
    "timestamp(timestamp)": _same,
    "timestamp(int)": lambda seconds: as_timestamp(seconds * SECOND),
    "timestamp(string)": lambda text: as_timestamp(*_text_to_timestamp(text)),
    "strict_times:timestamp(string)": _strict_timestamp,
    "uint": as_uint,
    "uint(double)": _double_to_uint,
    "uint(string)": lambda text: UInt(_text_to_uint(text)),
}
