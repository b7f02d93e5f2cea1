"""A resolved type as an outline in SimpleSchema's words, or as OpenAPI."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import count, islice

from kro_logic.base import limits
from kro_logic.base.json_paths import MEMBERS, in_pointer, spelt
from kro_logic.base.options import UsageError
from kro_logic.base.schema import LIST_KEYS, PRESERVES, RULES, Schema, as_schema, keywords

_CONTAINERS = {"items": "[]", "additionalProperties": "map[string]"}
_TYPES = {"number": "float"}
_MARKERS = {
    "x-kubernetes-list-type": "listType",
    LIST_KEYS: "listMapKey",
    RULES: "validation",
    "x-kubernetes-embedded-resource": "embeddedResource",
}
_STRUCTURE = ("type", "properties", "required", "items", "additionalProperties", PRESERVES)
_UNSHOWN = (*_STRUCTURE, "description", "x-kubernetes-int-or-string", "x-kubernetes-map-type")


def outline(name: str, schema: Schema, depth: int | None = None) -> list[str]:
    """One line for each field. A type met again within itself is named by its path."""
    depth = -1 if depth is None else depth
    lines = list(islice(_lines(name, schema, "", {}, False, depth), limits.SHOWN_TYPE_NODES + 1))
    _check_size(len(lines))
    return lines


def _lines(
    name: str, schema: Schema, path: str, enclosing: dict[int, str], required: bool, depth: int
) -> Iterator[str]:
    prefix, markers = "", [["required=true"] * required + _markers(schema)]
    while _identity(schema) not in enclosing and (keyword := _container(schema)):
        enclosing = {**enclosing, _identity(schema): path}
        prefix, path = prefix + _CONTAINERS[keyword], spelt([MEMBERS[keyword]], path)
        schema = keywords(schema)[keyword]
        markers.append(_markers(schema))
    again = enclosing.get(_identity(schema))
    core = _core(schema) if again is None else f"<{again or 'top'}>"
    after = "".join(f" | {'each: ' * n}{' '.join(each)}" for n, each in enumerate(markers) if each)
    yield f"{name}: {prefix}{core}{after}"
    if again is None and depth:
        enclosing = {**enclosing, _identity(schema): path}
        for field, member in schema.get("properties", {}).items():
            is_required = field in schema.get("required", ())
            below = _lines(field, member, spelt([field], path), enclosing, is_required, depth - 1)
            yield from (f"  {line}" for line in below)


def _identity(schema: Schema) -> int:
    """Each use of a custom type is a node of its own, and they share what lies below."""
    below = schema.get("properties") or schema.get(_container(schema) or "")
    return id(below) if below else -id(schema)


def _container(schema: Schema) -> str | None:
    return next((keyword for keyword in _CONTAINERS if isinstance(schema.get(keyword), dict)), None)


def _core(schema: Schema) -> str:
    if schema.get("x-kubernetes-int-or-string"):
        return "integer or string"
    if "type" not in schema:
        types = [branch.get("type", "") for branch in schema.get("oneOf", ())]
        return " or ".join(_TYPES.get(t, t) for t in types) if types and all(types) else "any"
    if schema["type"] != "object":
        return str(_TYPES.get(schema["type"], schema["type"]))
    is_open = schema.get(PRESERVES) or schema.get("additionalProperties") is True
    return "object" if is_open else "struct"


def _markers(schema: Schema) -> list[str]:
    markers = []
    for keyword, value in keywords(schema).items():
        is_type_list = keyword in ("oneOf", "anyOf") and " or " in _core(schema)
        if keyword in _UNSHOWN or is_type_list:
            continue
        repeated = keyword in (RULES, LIST_KEYS)
        for each in value if repeated else [value]:
            setting = each.get("rule") if repeated and isinstance(each, dict) else each
            text = json.dumps(setting, ensure_ascii=False, separators=(",", ":"), default=repr)
            markers.append(f"{_MARKERS.get(keyword, keyword)}={text}")
    return markers


def as_openapi(schema: Schema) -> Schema:
    """A plain tree. Where a type is met again within itself, `$ref` points back to it."""
    nodes = count(1)

    def copy(node: Schema, pointer: str, enclosing: dict[int, str]) -> Schema:
        _check_size(next(nodes))
        if _identity(node) in enclosing:
            markers = {key: value for key, value in node.items() if key not in _STRUCTURE}
            return as_schema({"$ref": enclosing[_identity(node)], **markers})
        enclosing = {**enclosing, _identity(node): pointer}
        plain = dict(keywords(node))
        if keyword := _container(node):
            plain[keyword] = copy(plain[keyword], f"{pointer}/{keyword}", enclosing)
        if "properties" in node:
            plain["properties"] = {
                name: copy(member, f"{pointer}/properties/{in_pointer(name)}", enclosing)
                for name, member in node["properties"].items()
            }
        return as_schema(plain)

    return copy(schema, "#", {})


def _check_size(nodes: int) -> None:
    if nodes > limits.SHOWN_TYPE_NODES:
        raise UsageError(
            f"the type has more than {limits.SHOWN_TYPE_NODES:,} fields; name a part of it, "
            "or give `--depth`"
        )
