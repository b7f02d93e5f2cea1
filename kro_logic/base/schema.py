"""One node of an OpenAPI schema, as Kubernetes writes it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, Final, TypedDict, cast

from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Path, Step

RULES: Final = "x-kubernetes-validations"
PRESERVES: Final = "x-kubernetes-preserve-unknown-fields"
EMBEDDED: Final = "x-kubernetes-embedded-resource"
LIST_TYPE: Final = "x-kubernetes-list-type"
LIST_KEYS: Final = "x-kubernetes-list-map-keys"


class ValidationRule(TypedDict, total=False):
    rule: str
    message: str
    messageExpression: str
    reason: str
    fieldPath: str
    optionalOldSelf: bool


# A mapping and no class: schemas are read from JSON by the hundred thousand, and printed as JSON.
Schema = TypedDict(
    "Schema",
    {
        "type": str,
        "format": str,
        "description": str,
        "default": Json,
        "nullable": bool,
        "enum": list[Json],
        "properties": "dict[str, Schema]",
        "required": list[str],
        "additionalProperties": "Schema | bool",
        "minProperties": int,
        "maxProperties": int,
        "items": "Schema",
        "minItems": int,
        "maxItems": int,
        "uniqueItems": bool,
        "pattern": str,
        "minLength": int,
        "maxLength": int,
        "minimum": int | float,
        "maximum": int | float,
        "exclusiveMinimum": bool,
        "exclusiveMaximum": bool,
        "multipleOf": int | float,
        "allOf": "list[Schema]",
        "anyOf": "list[Schema]",
        "oneOf": "list[Schema]",
        "not": "Schema",
        "x-kubernetes-preserve-unknown-fields": bool,
        "x-kubernetes-embedded-resource": bool,
        "x-kubernetes-int-or-string": bool,
        "x-kubernetes-list-type": str,
        "x-kubernetes-list-map-keys": list[str],
        "x-kubernetes-map-type": str,
        "x-kubernetes-validations": list[ValidationRule],
    },
    total=False,
)

ANYTHING: Schema = {PRESERVES: True, "nullable": True}
TEXT: Schema = {"type": "string"}


def as_schema(written: Mapping[str, object]) -> Schema:
    """For keywords that were checked as they were read, or that were picked from a table."""
    return cast(Schema, written)


def keywords(schema: Schema) -> dict[str, Any]:
    """The node itself, for code that goes through a table of keywords."""
    return cast("dict[str, Any]", schema)


def only(schema: Schema, *kept: str) -> Schema:
    return as_schema({keyword: value for keyword, value in schema.items() if keyword in kept})


def rule_texts(schema: Schema) -> list[str]:
    return [entry.get("rule", "") for entry in schema.get(RULES, ())]


def branches(schema: Schema, *junctors: str) -> list[Schema]:
    return [branch for junctor in junctors for branch in keywords(schema).get(junctor, ())]


def number_range(schema: Schema) -> tuple[float, float]:
    return schema.get("minimum", -math.inf), schema.get("maximum", math.inf)


def map_values(schema: Schema) -> Schema | None:
    """The schema of a map's values; None also where `additionalProperties` is a boolean."""
    values = schema.get("additionalProperties")
    return None if isinstance(values, bool) else values


def field_schema(schema: Schema, name: str) -> Schema:
    """The schema of a property or a map's value; empty if anything goes, or nothing does."""
    found = schema.get("properties", {}).get(name, schema.get("additionalProperties"))
    return found if isinstance(found, dict) else {}


def parts_of(schema: Schema) -> list[Schema]:
    """The schemas of its fields, and of a list's items or a map's values."""
    parts = (*schema.get("properties", {}).values(), schema.get("items"), map_values(schema))
    return [part for part in parts if isinstance(part, dict)]


def step_into(schema: Schema, step: Step) -> tuple[Path, Schema] | None:
    """The schema of a field, an item or a map's value, after the keywords that lead to it."""
    if isinstance(step, str) and step in schema.get("properties", ()):
        return ("properties", step), schema["properties"][step]
    if isinstance(schema.get("items"), dict) and not isinstance(step, str):
        return ("items",), schema["items"]
    return None if (values := map_values(schema)) is None else (("additionalProperties",), values)
