"""CEL's values, and their way from JSON and back.

`bool`, `int`, `float`, `str`, `bytes`, `None`, `list` and `dict` stand for themselves.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import ClassVar, NamedTuple

from kro_logic.base import limits
from kro_logic.base.schema import Schema, map_values
from kro_logic.cel.budget import spend, spend_on_reading, too_deep, within_budget
from kro_logic.cel.errors import ErrorKind
from kro_logic.cel.errors import EvalError as EvalError
from kro_logic.cel.errors import LimitError as LimitError
from kro_logic.cel.golang import MAX_INT, MIN_INT, decode_base64
from kro_logic.cel.names import escape, unescape
from kro_logic.cel.times import (
    FIRST_SECOND,
    SECOND,
    Duration,
    Timestamp,
    parse_kubernetes_duration,
    parse_timestamp,
)
from kro_logic.rulebook.releases import Features

Value = object

MISSING = object()  # what a lookup gives when it finds nothing


class UInt(int):
    __slots__ = ()


class Optional(NamedTuple):
    value: Value  # MISSING in the empty one


NONE = Optional(MISSING)


class Type(NamedTuple):
    name: str


class Failure(NamedTuple):
    """Data that does not fit its schema. It fails only the expression that reads it."""

    message: str
    kind: ErrorKind = "failed"


class Opaque:
    """A library's own value, which has no JSON form."""

    type_name: ClassVar[str]

    def identity(self) -> Hashable:
        """What `==` compares."""
        return tuple(vars(self).values())


class Omit(Opaque):
    type_name = "kro.omit"


OMIT = Omit()


class Runtime(Opaque):
    type_name = "kro.run.Runtime"


class Condition(Opaque):
    type_name = "kro.run.Condition"

    def __init__(self, type: str, status: str, reason: str = "", message: str = "") -> None:
        self.type, self.status, self.reason, self.message = type, status, reason, message


class Key:
    """A map key that is neither string nor int. Python would take `true`, `1u` and `1` for one."""

    __slots__ = ("_identity", "value")

    def __init__(self, value: Value) -> None:
        self.value = value
        by_value = type(value) in (bool, UInt, float, Duration, Timestamp, Type) or value is None
        self._identity = (type(value), value if by_value else id(value))

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Key) and self._identity == other._identity


class Map(dict[Hashable, Value]):
    """A map that an expression built. A plain `dict` is JSON."""

    __slots__ = ()

    def put(self, key: Value, value: Value) -> None:
        if type(key) is bytes:
            raise EvalError("internal error: runtime error: hash of unhashable type types.Bytes")
        self[stored_key(key)] = value


def stored_key(key: Value) -> Hashable:
    if type(key) is str:
        spend_on_reading(key)
        return key
    return key if type(key) is int else Key(key)


class SchemaMap:
    """A JSON object with its schema. Members are converted when they are first read."""

    __slots__ = ("_read", "properties", "raw", "schema")

    def __init__(self, raw: dict[str, Value], schema: Schema) -> None:
        self.raw = raw
        self.schema = schema
        self.properties: dict[str, Schema] | None = schema.get("properties")
        self._read: dict[str, Value] = {}

    def __len__(self) -> int:
        return len(self.raw)

    def __iter__(self) -> Iterator[str]:
        if self.properties is None:
            return iter(self.raw)
        return (escape(name) or name for name in self.raw)

    def member_schema(self, name: str) -> Schema | None:
        if self.properties is None:
            return map_values(self.schema)
        return self.properties.get(name)

    def get(self, field: str, default: Value) -> Value:
        if field in self._read:
            return self._read[field]
        name = field if self.properties is None else unescape(field)
        if name not in self.raw or (self.raw[name] is None and self.properties is not None):
            return default
        value = self._read[field] = from_json(self.raw[name], self.member_schema(name))
        return value


class SchemaList(list[Value]):
    """A JSON array with its schema, which may make it a set or a map by keys."""

    __slots__ = ("raw", "schema")

    def __init__(self, raw: list[Value], schema: Schema) -> None:
        super().__init__([from_json(item, schema["items"]) for item in raw])
        self.raw = raw
        self.schema = schema


ZEROS = {"int": 0, "uint": UInt(0), "double": 0.0, "duration": Duration(0)}  # of what has a sum
MAPS = (dict, SchemaMap)
MapValue = dict[Hashable, Value] | SchemaMap
_TYPE_NAMES: dict[type, str] = {
    bool: "bool",
    int: "int",
    UInt: "uint",
    float: "double",
    str: "string",
    bytes: "bytes",
    list: "list",
    SchemaList: "list",
    dict: "map",
    Map: "map",
    SchemaMap: "map",
    type(None): "null_type",
    Optional: "optional_type",
    Type: "type",
    Failure: "error",
    Duration: "google.protobuf.Duration",
    Timestamp: "google.protobuf.Timestamp",
}


def class_name(kind: type) -> str:
    """CEL's name for the type of the values of a class."""
    return kind.type_name if issubclass(kind, Opaque) else _TYPE_NAMES[kind]


def type_name(value: Value) -> str:
    return class_name(type(value))


def checked(value: Value) -> Value:
    if type(value) is Failure:
        raise EvalError(value.message, kind=value.kind)
    return value


def keys_of(mapping: MapValue) -> list[Value]:
    return [key.value if type(key) is Key else key for key in mapping]


def entries_of(mapping: MapValue) -> list[tuple[Value, Value]]:
    if isinstance(mapping, SchemaMap):
        return [
            (key, mapping.get(key, Failure(f"no such key: {key}", "no_key"))) for key in mapping
        ]
    return list(zip(keys_of(mapping), mapping.values(), strict=True))


TEXT_FORMATS: dict[str, Callable[[str], Value]] = {
    "byte": lambda text: decode_base64(text, b"-_"),
    "duration": parse_kubernetes_duration,
    "date": lambda text: parse_timestamp(f"{text}T00:00:00Z"),
    "date-time": lambda text: (
        (parse_timestamp(text) or parse_timestamp(f"{text}Z")) if text else Timestamp(0)
    ),
}


def from_json(data: Value, schema: Schema | None = None) -> Value:
    """The data as kro hands it to an expression. Without a schema it stays plain JSON."""
    if schema is None:
        return data
    declared = schema.get("type")
    if data is None:
        nullable = schema.get("nullable")
        return None if nullable else Failure("invalid data, got null for a field that takes none")
    if schema.get("x-kubernetes-int-or-string"):
        declared = "string or integer"
        if type(data) in (str, int):
            return data
    elif declared == "object" and type(data) is dict:
        has_members = "properties" in schema or type(schema.get("additionalProperties")) is dict
        return SchemaMap(data, schema) if has_members else data
    elif declared == "string" and type(data) is str:
        if not (read := TEXT_FORMATS.get(schema.get("format", ""))):
            return data
        value = read(data)
        return Failure(f"Invalid {schema['format']} formatted string") if value is None else value
    elif declared == "array" and type(data) is list:
        return SchemaList(data, schema) if "items" in schema else data
    elif declared == "number" and (type(data) is int or type(data) is float):
        return float(data)
    elif declared == "integer" and (type(data) is int or type(data) is float):
        if MIN_INT <= data <= MAX_INT and data == int(data):
            return int(data)
    elif not declared or (declared == "boolean" and type(data) is bool):
        return data
    return Failure(f"invalid data, expected {declared}, got {type_name(data)}")


def to_json(value: Value, features: Features) -> Value:
    """A result as kro holds it: JSON, but for infinities, `omit()` and what stays native."""
    if type(value) is str:
        return value
    result = within_budget(partial(converted, keeps_times="native_times" in features), value)
    return result if "native_results" in features else with_scalars(result, _json_safe)


def with_scalars(result: Value, change: Callable[[Value], Value]) -> Value:
    """A result, with all that is no list or map in it changed."""
    if isinstance(result, list):
        return [with_scalars(item, change) for item in result]
    if isinstance(result, dict):
        return {key: with_scalars(member, change) for key, member in result.items()}
    return change(result)


def _json_safe(result: Value) -> Value:
    if type(result) is bytes:
        raise EvalError("kro cannot write bytes; encode them, as with `base64.encode(…)`")
    if type(result) is UInt and result > MAX_INT:
        raise EvalError(f"the uint {result} is too large for an integer")
    return int(result) if type(result) is UInt else result


def converted(value: Value, depth: int = 0, keeps_times: bool = False) -> Value:
    """`to_json`, within an evaluation's own budget."""
    while type(value) is Optional:
        value = None if value.value is MISSING else value.value
    if isinstance(value, (str, bytes)):
        spend_on_reading(value)
        return value
    if isinstance(value, (int, float)) or value is None or value is OMIT:
        return value
    if keeps_times and type(value) in (Duration, Timestamp):
        return value
    if type(value) is Duration:
        return value.in_units()
    if type(value) is Timestamp:
        is_zero = value.nanos == FIRST_SECOND * SECOND
        return None if is_zero else Timestamp(value.nanos // SECOND * SECOND).text()
    if not isinstance(value, (list, dict, SchemaMap)):
        raise EvalError(f"unsupported type: {type_name(checked(value))}")
    if depth >= limits.CEL_RESULT_NESTING:
        raise too_deep()
    spend(2 * len(value))
    if isinstance(value, list):
        return [converted(item, depth + 1, keeps_times) for item in value]
    # An object that is passed on whole keeps its text: base64, and a time's offset.
    entries = value.raw.items() if isinstance(value, SchemaMap) else entries_of(value)
    return {
        _json_key(key, depth): converted(member, depth + 1, keeps_times) for key, member in entries
    }


def _json_key(key: Value, depth: int) -> str:
    text = converted(key, depth + 1)
    if not isinstance(text, str):
        raise EvalError(f"map key must be string, got {type_name(key)}")
    return text
