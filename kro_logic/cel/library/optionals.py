"""Making and reading optional values."""

from __future__ import annotations

from kro_logic.cel.dispatch import Functions
from kro_logic.cel.errors import EvalError, NoOverload
from kro_logic.cel.times import FIRST_SECOND, SECOND, Duration, Timestamp
from kro_logic.cel.values import MISSING, NONE, Optional, SchemaList, SchemaMap, Value, checked


def _is_zero(value: Value) -> bool:
    if type(value) is Timestamp:
        return value.nanos == FIRST_SECOND * SECOND
    if type(value) is Duration:
        return not value.nanos
    # Kubernetes' own lists and maps never say that they are zero.
    return not isinstance(value, SchemaList | SchemaMap) and not value


def _value(optional: Optional) -> Value:
    if optional.value is MISSING:
        raise EvalError("optional.none() dereference")
    return optional.value


def _unwrap(items: list[Value]) -> list[Value]:
    if len(optionals := [item for item in items if type(item) is Optional]) < len(items):
        raise NoOverload()
    return [item.value for item in optionals if item.value is not MISSING]


FUNCTIONS: Functions = {
    "optional.of": Optional,
    "optional.ofNonZeroValue": lambda value: NONE if _is_zero(value) else Optional(value),
    "optional.none": lambda: NONE,
    "value": _value,
    "hasValue": lambda optional: optional.value is not MISSING,
    "first": lambda items: Optional(checked(items[0])) if items else NONE,
    "last": lambda items: Optional(checked(items[-1])) if items else NONE,
    "optional.unwrap": _unwrap,
    "unwrapOpt": _unwrap,
}
