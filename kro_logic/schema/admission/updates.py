"""An object beside the one that it replaces: what an apply keeps, and what it changes."""

from __future__ import annotations

from collections.abc import Iterator

from kro_logic.base.json_data import entries
from kro_logic.base.json_paths import Path
from kro_logic.base.schema import RULES, Schema, field_schema, map_values
from kro_logic.schema.admission.built_in import demands_of, is_quantity
from kro_logic.schema.admission.go_types import in_billionths
from kro_logic.schema.admission.violations import UNKNOWN


def counterpart(item: object, others: object, schema: Schema) -> object:
    """The item of another list that has the same keys. Only a keyed list has any."""
    keys = schema.get("x-kubernetes-list-map-keys")
    if not (keys and isinstance(item, dict) and isinstance(others, list)):
        return None
    fields = schema.get("items", {}).get("properties", {})

    def identity(each: dict[str, object]) -> list[object]:
        return [each.get(key, fields.get(key, {}).get("default")) for key in keys]

    own = identity(item)
    return next((each for each in others if isinstance(each, dict) and identity(each) == own), None)


def applied_over(new: object, applied: object, stored: object, schema: Schema) -> object:
    """A server-side apply removes only what was applied before. Defaults belong to no one."""
    if isinstance(new, list):
        return [
            applied_over(
                item,
                counterpart(item, applied, schema),
                counterpart(item, stored, schema),
                schema.get("items", {}),
            )
            for item in new
        ]
    if _is_atomic(schema) or not (isinstance(new, dict) and isinstance(stored, dict)):
        return new
    applied = applied if isinstance(applied, dict) else {}
    result = {
        name: kept
        for name, kept in stored.items()
        if name not in applied and not list(unknown_paths(kept))
    }
    for name, given in new.items():
        if not isinstance(given, (dict, list)):
            result[name] = given
            continue
        member = field_schema(schema, name)
        result[name] = applied_over(given, applied.get(name), stored.get(name), member)
        if given == result[name] == {} and applied.get(name) and not _is_atomic(member):
            del result[name]  # a mapping goes with its last member
    return result


def differences(new: object, old: object, schema: Schema, path: Path = ()) -> Iterator[Path]:
    """Where two stored values are known to differ. Quantities count by their size."""
    if new is UNKNOWN or old is UNKNOWN or new == old:
        return
    if isinstance(new, dict) and isinstance(old, dict):
        for name in new | old:
            below = field_schema(schema, name)
            yield from differences(new.get(name), old.get(name), below, (*path, name))
    elif isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        for index, (item, former) in enumerate(zip(new, old, strict=True)):
            yield from differences(item, former, schema.get("items", {}), (*path, index))
    elif not (is_quantity(schema) and in_billionths(str(new)) == in_billionths(str(old))):
        yield path


def _is_atomic(schema: Schema) -> bool:
    return schema.get("x-kubernetes-map-type") == "atomic"


def update_rules(schema: Schema) -> Iterator[str]:
    """The rules at and below a place that compare with the old value; "" for an immutable field."""
    demands = demands_of(schema)
    rules = demands.rules if demands else schema.get(RULES, [])
    yield from (rule["rule"] for rule in rules if "oldSelf" in rule.get("rule", ""))
    if demands and demands.immutable:
        yield ""
    members = [field_schema(schema, name) for name in schema.get("properties", ())]
    for member in filter(None, [*members, schema.get("items"), map_values(schema)]):
        yield from update_rules(member)


def unknown_paths(value: object, path: Path = ()) -> Iterator[Path]:
    if value is UNKNOWN:
        yield path
    elif isinstance(value, (dict, list)):
        for step, member in entries(value):
            if member is UNKNOWN:
                yield (*path, step)
            elif isinstance(member, (dict, list)):
                yield from unknown_paths(member, (*path, step))
