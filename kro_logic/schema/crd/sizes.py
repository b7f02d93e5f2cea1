"""How large the API server takes a value of a schema to be, when it estimates a rule's cost."""

from __future__ import annotations

from collections.abc import Sequence

from kro_logic.base.schema import TEXT, Schema, map_values
from kro_logic.cel.names import escape, unescape

REQUEST_BYTES = 3 * 1024 * 1024
_INSIDE_DELIMITERS = REQUEST_BYTES - 2
_BYTES_A_CHARACTER = 4
_NAMES: Schema = {"type": "object", "properties": {"name": TEXT, "generateName": TEXT}}
# The least and the most bytes of JSON.
_TIME_FORMATS = {"duration": (3, 32), "date": (12, 12), "date-time": (21, 32)}
_LEAST_SCALAR_BYTES = {"boolean": 4, "integer": 1, "number": 1, "string": 2}


def with_resource_fields(schema: Schema) -> Schema:
    """The rules of a resource can always read its `apiVersion`, `kind` and name."""
    properties = schema.get("properties") or {}
    names = properties.get("metadata", {}).get("properties", {})
    if {"apiVersion", "kind"} <= properties.keys() and {"name", "generateName"} <= names.keys():
        return schema
    implied = {"apiVersion": TEXT, "kind": TEXT, "metadata": _NAMES}
    return schema | {"properties": properties | implied}


def _element(schema: Schema) -> Schema | None:
    element = schema.get("items") if schema.get("type") == "array" else map_values(schema)
    return element if isinstance(element, dict) else None


def _fields(schema: Schema) -> dict[str, Schema]:
    if schema.get("x-kubernetes-embedded-resource"):
        schema = with_resource_fields(schema)
    return schema.get("properties") or {}


def least_bytes(schema: Schema) -> int | None:
    """The shortest JSON that fits; None if the schema has no type that a rule could see."""
    if schema.get("x-kubernetes-int-or-string"):
        return 1
    declared = schema.get("type", "")
    if declared == "string" and schema.get("format") in _TIME_FORMATS:
        return _TIME_FORMATS[schema["format"]][0]
    if declared not in ("array", "object"):
        return _LEAST_SCALAR_BYTES.get(declared)
    if (element := _element(schema)) is not None:
        return None if least_bytes(element) is None else 2
    if declared == "array":
        return None
    required = set(schema.get("required") or ())
    return 2 + sum(
        len(name.encode(errors="replace")) + size + len('"":,')
        for name, field in _fields(schema).items()
        if name in required and field.get("default") is None and (size := least_bytes(field))
    )


def declared_count(schema: Schema) -> int | None:
    """How many times a node's children can occur in it; None if nothing bounds that."""
    if schema.get("type") == "array":
        bound = schema.get("maxItems")
    elif schema.get("type") == "object" and schema.get("additionalProperties") is not None:
        bound = schema.get("maxProperties")
    else:
        return 1
    return None if bound is None else max(int(bound), 0)


def most_elements(schema: Schema) -> int:
    """Items, entries or bytes; 0 for what has no length."""
    either = schema.get("x-kubernetes-int-or-string")
    if either or schema.get("type") == "string":
        name, length = "" if either else schema.get("format"), schema.get("maxLength")
        if name in _TIME_FORMATS:
            return _TIME_FORMATS[name][1]
        if length is not None:
            return max(int(length), 0) * (1 if name == "byte" else _BYTES_A_CHARACTER)
        if schema.get("enum") and not either and name != "byte":
            texts = (member for member in schema["enum"] if isinstance(member, str))
            return max((len(text.encode(errors="replace")) for text in texts), default=0)
        return _INSIDE_DELIMITERS
    if (element := _element(schema)) is None:
        return 0
    if (count := declared_count(schema)) is not None:
        return count
    overhead = 1 if schema.get("type") == "array" else 6
    return _INSIDE_DELIMITERS // ((least_bytes(element) or 0) + overhead)


def most_elements_at(schema: Schema, steps: Sequence[str]) -> int | None:
    """Follow cel-go's path of field names, `@items`, `@values` and `@keys`."""
    for step in steps:
        below: Schema | None
        if step in ("@items", "@values"):
            below = _element(schema)
        elif step == "@keys":
            # The server gives a map's keys no length at all.
            below = {} if schema.get("type") == "object" and _element(schema) else None
        else:
            below = _fields(schema).get(unescape(step) or "") if _is_escaped(step) else None
        if below is None:
            return None
        schema = below
    return most_elements(schema)


def _is_escaped(field: str) -> bool:
    """`self.namespace` compiles, but the server knows sizes only under `__namespace__`."""
    return escape(unescape(field) or "") == field
