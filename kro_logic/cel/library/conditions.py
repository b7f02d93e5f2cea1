"""What kro's controller gives an expression: `omit()`, and the conditions of `runtime`."""

from __future__ import annotations

from kro_logic.cel.budget import spend
from kro_logic.cel.calls import CONDITION_FIELDS
from kro_logic.cel.dispatch import Functions
from kro_logic.cel.errors import EvalError
from kro_logic.cel.golang import quote
from kro_logic.cel.values import (
    MAPS,
    OMIT,
    Condition,
    MapValue,
    Runtime,
    Value,
    entries_of,
    type_name,
)


def _from_map(fields: MapValue) -> Condition:
    texts = (fields.get(name, "") for name in CONDITION_FIELDS)
    return Condition(*(text if type(text) is str else "" for text in texts))


def _new_condition(runtime: Runtime, fields: MapValue) -> Condition:
    for name, value in entries_of(fields):
        if type(value) is not str:
            problem = f"{name} must be a string, got {type_name(value)}"
        elif name == "type" and not value:
            problem = "type must not be empty"
        elif name == "status" and value not in ("True", "False", "Unknown"):
            problem = f"status must be one of True, False, Unknown (got {quote(value)})"
        else:
            continue
        raise EvalError(f"runtime.newCondition: {problem}")
    return _from_map(fields)


def _object(value: Value, title: str) -> MapValue:
    if not isinstance(value, MAPS):
        raise EvalError(f"runtime.condition: {title} must be an object")
    return value


def _condition(runtime: Runtime, resource: Value, wanted: str) -> Condition:
    """An absent condition has empty fields."""
    status = _object(_object(resource, "obj").get("status", {}), "obj.status")
    if not isinstance(listed := status.get("conditions", []), list):
        raise EvalError("runtime.condition: obj.status.conditions must be a list")
    spend(10 * len(listed))
    conditions = [
        c if type(c) is Condition else _from_map(_object(c, "a condition")) for c in listed
    ]
    return next((each for each in conditions if each.type == wanted), Condition("", ""))


FUNCTIONS: Functions = {
    "omit": lambda: OMIT,
    "newCondition": _new_condition,
    "condition": _condition,
}
