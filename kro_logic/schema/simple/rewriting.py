"""The SimpleSchema for a field that was written as OpenAPI."""

from __future__ import annotations

import json
from collections.abc import Mapping

from kro_logic.schema.simple.syntax import BUILT_IN_TYPES, enum_members, parse_declaration

_NAMES = {openapi: own for own, openapi in BUILT_IN_TYPES.items()}
_MARKERS = (
    *("required", "default", "enum", "minimum", "maximum", "minLength", "maxLength", "pattern"),
    *("minItems", "maxItems", "description"),
)


def from_openapi(schema: Mapping[str, object]) -> str | None:
    """None unless one string can say all of it."""
    name, others = _type(schema), schema.keys() - {"type", "items", "additionalProperties"}
    if not name or not others <= set(_MARKERS) or isinstance(schema.get("required"), list):
        return None
    markers = [f"{key}={_value(key, schema[key])}" for key in _MARKERS if key in schema]
    text = f"{name} | {' '.join(markers)}" if markers else name
    read = {marker.key: marker.value for marker in parse_declaration(text).markers}
    return text if all(_is_kept(key, schema[key], read.get(key)) for key in others) else None


def _is_kept(key: str, value: object, read: str | None) -> bool:
    """A marker has no escape for a line break, nor an enum for a comma."""
    if key == "enum" and isinstance(value, list) and read is not None:
        return enum_members(read) == [str(each) for each in value if type(each) in (str, int)]
    return value is not None and (
        key == "description" or not isinstance(value, str) or value == read
    )


def _type(schema: Mapping[str, object]) -> str | None:
    for keyword, container in (("items", "[]"), ("additionalProperties", "map[string]")):
        if isinstance(inner := schema.get(keyword), dict):
            element = from_openapi(inner)
            return container + element if element and "|" not in element else None
    return _NAMES.get(str(schema.get("type")))


def _value(key: str, value: object) -> str:
    if key == "enum" and isinstance(value, list):
        value = ",".join(map(str, value))
    if isinstance(value, str):
        value = " ".join(value.split("\n")).strip()
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
