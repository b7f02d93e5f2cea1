"""One node of an OpenAPI schema, as Kubernetes writes it."""

from __future__ import annotations

from typing import TypedDict

from kro_logic.base.json_data import Json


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
