"""The OpenAPI schema that a SimpleSchema expands to, given what the rules derived about it."""

from __future__ import annotations

import json
from collections.abc import Container, Mapping
from typing import Any, NamedTuple

from kro_logic.base import limits
from kro_logic.base.schema import LIST_KEYS, LIST_TYPE, PRESERVES, RULES
from kro_logic.cel.golang import parse_bool, parse_float, parse_int, quote
from kro_logic.schema.bad_json import BadJson
from kro_logic.schema.simple.syntax import BUILT_IN_TYPES, Declaration, Marker, enum_members
from kro_logic.schema.simple.tree import Definition, SimpleSchema
from kro_logic.source.scalars import json_number

# The keyword that each marker sets, where it has another name.
KEYWORDS = {
    "validation": RULES,
    "immutable": RULES,
    "uniqueItems": LIST_TYPE,
    "listType": LIST_TYPE,
    "listMapKey": LIST_KEYS,
}


class Declared(dict[str, Any]):
    """A schema node. `raw` has its `default` and `enum` as the JSON text that kro sends."""

    raw: Mapping[str, str | list[str]] = {}
    size = 1  # nodes, once every custom type is expanded
    depth = 1
    is_whole = True  # nothing at or below it was left out for a mistake


class Derived(NamedTuple):
    """By node id."""

    resolved: Mapping[int | None, int]  # the custom type that a reference stands for
    requirements: Mapping[int, int]  # how often the field is listed as required
    implied_defaults: Container[int]
    unbuildable: Container[int]
    faulty_markers: Container[tuple[int, int]]
    replacing_validation: bool


class TooDeep(Exception):
    pass


class Expansion:
    """Each custom type is built once, and its nodes are shared by its uses."""

    def __init__(self, schema: SimpleSchema, derived: Derived) -> None:
        self._types = {each.id: each for each in schema.types.values()}
        self._derived = derived
        self._built: dict[int, Declared] = {}

    def custom_type(self, own: int, level: int = 0) -> Declared:
        if own not in self._built:
            self._built[own] = self.build(self._types[own], level + 1)
        return self._built[own]

    def build(self, definition: Definition, level: int = 0) -> Declared:
        """Raises TooDeep."""
        if level > limits.SCHEMA_DEPTH:
            raise TooDeep
        if definition.fields is not None:
            return self._object(definition.id, definition.fields, level)
        if definition.declaration is None or definition.id in self._derived.unbuildable:
            node = Declared({"type": "object", PRESERVES: True})
            node.is_whole = False
            return node
        node = self._typed(
            definition.declaration, self._derived.resolved.get(definition.reference), level
        )
        for position, marker in enumerate(definition.declaration.markers):
            if (definition.id, position) in self._derived.faulty_markers:
                node.is_whole = False
            elif node.is_whole:
                self._apply(node, marker)
        return node

    def _object(self, node_id: int, fields: dict[str, Definition], level: int) -> Declared:
        properties = {name: self.build(field, level + 1) for name, field in fields.items()}
        node = _around(Declared(type="object"), *properties.values())
        if properties:
            node["properties"] = properties
        counts = self._derived.requirements
        required = [name for name, field in fields.items() for _ in range(counts.get(field.id, 0))]
        if required:
            node["required"] = sorted(required)
        if node_id in self._derived.implied_defaults:
            node["default"], node.raw = {}, {"default": "{}"}
        return node

    def _typed(self, declaration: Declaration, custom: int | None, level: int) -> Declared:
        if custom is None:
            node = Declared(type=BUILT_IN_TYPES[declaration.name])
            if declaration.name == "object":
                node[PRESERVES] = True
        else:
            node = self._use(custom, len(declaration.containers), level)
        for container in reversed(declaration.containers):
            if container == "items":
                node = _around(Declared(type="array", items=node), node)
            else:
                node = _around(Declared(type="object", additionalProperties=node), node)
        return node

    def _use(self, custom: int, containers: int, level: int) -> Declared:
        """A node of its own, for its markers, which shares all that lies below."""
        node = Declared(original := self.custom_type(custom, level + containers))
        node.__dict__.update(original.__dict__)
        return node

    def _apply(self, node: Declared, marker: Marker) -> None:
        key, value = marker[:2]
        match key:
            case "description" if not value:
                node.pop(key, None)
            case "description" | "pattern" | "listType":
                node[KEYWORDS.get(key, key)] = value
            case "default":
                text = f'"{value}"' if node["type"] == "string" else value
                node.raw = {**node.raw, key: text}
                node[key] = _json(text) if text else None
                if node[key] is None:
                    del node[key]
            case "enum":
                texts = enum_members(value)
                texts = list(map(quote, texts)) if node["type"] == "string" else texts
                node[key], node.raw = list(map(_json, texts)), {**node.raw, key: texts}
            case "minimum" | "maximum":
                bound = parse_float(value) or 0.0
                node[key] = json_number(bound) if bound.is_integer() else bound
            case "minLength" | "maxLength" | "minItems" | "maxItems":
                node[key] = parse_int(value)
            case "uniqueItems" if parse_bool(value):
                node[LIST_TYPE] = "set"
            case "listMapKey":
                node[LIST_KEYS] = [*node.get(LIST_KEYS, ()), value]
            case "validation":
                earlier = () if self._derived.replacing_validation else node.get(RULES, ())
                node[RULES] = [*earlier, {"rule": value, "message": "validation failed"}]
            case "immutable" if parse_bool(value):
                rule = {"rule": "self == oldSelf", "message": "field is immutable"}
                node[RULES] = [*node.get(RULES, ()), rule]


def _around(node: Declared, *children: Declared) -> Declared:
    for child in children:
        node.size += child.size
        node.depth = max(node.depth, child.depth + 1)
        node.is_whole = node.is_whole and child.is_whole
    if node.depth > limits.SCHEMA_DEPTH:
        raise TooDeep
    return node


def _number(text: str) -> int | float:
    number = parse_int(text) or parse_float(text)
    if number is None or text.lstrip("-").isalpha():  # Python alone takes `NaN` and `Infinity`
        raise ValueError(text)
    return json_number(number)


_DECODER = json.JSONDecoder(parse_int=_number, parse_float=_number, parse_constant=_number)


def _json(text: str) -> object:
    try:
        return _DECODER.decode(text)
    except ValueError:
        return BadJson(text)
