"""What kro's controller gives an expression: `omit()`, and the conditions of `runtime`."""

from __future__ import annotations

from kro_logic.cel.budget import spend
from kro_logic.cel.calls import CONDITION_FIELDS
from kro_logic.cel.dispatch import Functions
from kro_logic.cel.errors import EvalError
from kro_logic.cel.golang import quote
from kro_logic.cel.values import MAPS, OMIT, Condition, Runtime, Value, entries_of, type_name


def _from_map(fields: Value) -> Condition:
    texts = (fields.get(name, "") for name in CONDITION_FIELDS)
    return Condition(*(text if type(text) is str else "" for text in texts))


def _new_condition(runtime: Runtime, fields: Value) -> Condition:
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


def _shaped(value: Value, kinds: tuple[type, ...], problem: str) -> Value:
    if not isinstance(value, kinds):
        raise EvalError(f"runtime.condition: {problem}")
    return value


def _condition(runtime: Runtime, resource: Value, wanted: str) -> Condition:
    """An absent condition has empty fields."""
    status = _shaped(resource, MAPS, "obj must be an object").get("status", {})
    listed = _shaped(status, MAPS, "obj.status must be an object").get("conditions", [])
    spend(10 * len(_shaped(listed, (list,), "obj.status.conditions must be a list")))
    items = [_shaped(item, (Condition, *MAPS), "a condition must be an object") for item in listed]
    conditions = (item if type(item) is Condition else _from_map(item) for item in items)
    return next((each for each in conditions if each.type == wanted), Condition("", ""))


FUNCTIONS: Functions = {
    "omit": lambda: OMIT,
    "newCondition": _new_condition,
    "condition": _condition,
}
