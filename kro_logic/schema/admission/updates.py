"""An object beside the one that it replaces: what an apply keeps, and what it changes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from types import EllipsisType
from typing import cast

from kro_logic.base.json_data import Json, entries
from kro_logic.base.json_paths import Path
from kro_logic.base.schema import RULES, Schema, field_schema, map_values
from kro_logic.schema.admission.built_in import Demands, demands_of, is_quantity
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
        if name not in applied and not unknown_paths(kept)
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


def update_rule(schema: Schema) -> str | None:
    """A rule at or below a place that compares with the old value; "" for an immutable field."""
    if not (demands := demands_of(schema)):
        return _update_rule(schema, None)
    if isinstance(demands.update_rule, EllipsisType):
        demands.update_rule = _update_rule(schema, demands)
    return demands.update_rule


def _update_rule(schema: Schema, demands: Demands | None) -> str | None:
    for rule in demands.rules if demands else schema.get(RULES, ()):
        if "oldSelf" in rule.get("rule", ""):
            return rule["rule"]
    if demands and demands.immutable:
        return ""
    properties = schema.get("properties", {})
    # A built-in field that no definition names has no rules, and is spared its overlay.
    members = [properties[name] for name in (demands.defined if demands else properties)]
    below = filter(None, [*members, schema.get("items"), map_values(schema)])
    return next((rule for rule in map(update_rule, below) if rule is not None), None)


def unknown_paths(value: object, path: Path = ()) -> list[Path]:
    found: list[Path] = []

    def search(members: Iterable[tuple[str | int, object]], path: Path) -> None:
        for step, member in members:
            if type(member) is str:
                continue
            if member is UNKNOWN:
                found.append((*path, step))
            elif isinstance(member, dict):
                search(member.items(), (*path, step))
            elif isinstance(member, list):
                search(enumerate(member), (*path, step))

    search(entries(cast(Json, value)), path)
    return [path] if value is UNKNOWN else found
