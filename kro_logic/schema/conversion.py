"""From schemas as they are written to schemas as kro's resolver hands them to its builder."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from kro_logic.base import limits
from kro_logic.base.json_paths import pointer_steps
from kro_logic.base.schema import Schema, as_schema
from kro_logic.schema.sharing import LISTED_CHILDREN, map_children, share

STRING = share({"type": "string"})
BARE_OBJECT = share({"type": "object"})
_INTEGER_OR_STRING = [share({"type": "integer"}), STRING]

# The server omits these when they are false or empty.
_OMITTED_IF_EMPTY: dict[str, type] = {
    "type": str,
    "format": str,
    "pattern": str,
    "properties": dict,
    "enum": list,
    **dict.fromkeys(LISTED_CHILDREN, list),
    "nullable": bool,
    "uniqueItems": bool,
    "exclusiveMinimum": bool,
    "exclusiveMaximum": bool,
    "x-kubernetes-preserve-unknown-fields": bool,
    "x-kubernetes-embedded-resource": bool,
    "x-kubernetes-int-or-string": bool,
    "x-kubernetes-list-type": str,
    "x-kubernetes-map-type": str,
}
_KEPT_IF_EMPTY: dict[str, tuple[type, ...]] = {
    "default": (dict, list, str, int, float, bool),
    "items": (dict,),
    "not": (dict,),
    "additionalProperties": (dict, bool),
    **dict.fromkeys(("minimum", "maximum", "multipleOf"), (int, float)),
    **dict.fromkeys(("minLength", "maxLength", "minItems", "maxItems"), (int,)),
    **dict.fromkeys(("minProperties", "maxProperties"), (int,)),
}
_LIST_MEMBERS: dict[str, type] = {
    "required": str,
    "x-kubernetes-list-map-keys": str,
    "x-kubernetes-validations": dict,
}
_HOLD_ANY_JSON = frozenset({"default", "enum", "x-kubernetes-validations"})


class SchemaError(Exception):
    """A schema cannot be read; the message says why."""


def known_keywords(written: object) -> Schema:
    """One node's keywords, less prose and less any whose value has the wrong JSON type."""
    if not isinstance(written, dict):
        return {}
    node = {}
    for keyword, value in written.items():
        json_type = dict if isinstance(value, dict) else type(value)  # generated CRDs subclass it
        if json_type is _OMITTED_IF_EMPTY.get(keyword):
            if value:
                node[keyword] = value
        elif json_type in _KEPT_IF_EMPTY.get(keyword, ()):
            node[keyword] = value
        elif keyword in _LIST_MEMBERS and isinstance(value, list):
            members = [member for member in value if type(member) is _LIST_MEMBERS[keyword]]
            if members:
                node[keyword] = members
    # With keys in the server's order, copies of a schema are one however they were written.
    if "properties" in node:
        node["properties"] = _sorted(node["properties"])
    for keyword in node.keys() & _HOLD_ANY_JSON:
        node[keyword] = _deeply_sorted(node[keyword])
    return as_schema(node)


def _sorted(mapping: dict[str, Any]) -> dict[str, Any]:
    return dict(sorted(mapping.items()))


def _deeply_sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _deeply_sorted(value[key]) for key in sorted(value)}
    return list(map(_deeply_sorted, value)) if isinstance(value, list) else value


def custom_resource(written: object, metadata: Schema) -> Schema:
    """What the server publishes for a CRD's `openAPIV3Schema`, given ObjectMeta."""

    def with_object_fields(node: Schema) -> Schema:
        fields = {"apiVersion": STRING, "kind": STRING, "metadata": metadata}
        return {**node, "properties": _sorted(node.get("properties", {}) | fields)}

    converted: dict[int, Schema] = {}  # a part that occurs in many places is visited once

    def convert(child: object) -> Schema:
        if child == STRING:  # nearly half of all nodes
            return STRING
        if id(child) in converted:
            return converted[id(child)]
        node = map_children(known_keywords(child), convert)
        if "x-kubernetes-int-or-string" in node:
            _spell_out_int_or_string(node)
        if "x-kubernetes-embedded-resource" in node:
            required = node.get("required", [])
            added = [name for name in ("kind", "apiVersion") if name not in required]
            node = with_object_fields({**node, "required": required + added})
        shared = converted[id(child)] = share(node)
        return shared

    return share(with_object_fields(convert(written)))


def _spell_out_int_or_string(node: Schema) -> None:
    all_of = node.get("allOf", [])
    if any(place.get("anyOf") == _INTEGER_OR_STRING for place in (node, *all_of[:1])):
        return
    if "anyOf" in node:
        node["allOf"] = [share({"anyOf": _INTEGER_OR_STRING}), *all_of]
    else:
        node["anyOf"] = _INTEGER_OR_STRING


class References:
    """Resolves `$ref` within one document, as Kubernetes' `PopulateRefs` does.

    A reference replaces its whole node, also from inside `allOf`, and a definition met again
    within itself becomes a bare object. `adapt` rewrites each node of another dialect first.
    """

    def __init__(self, document: object, adapt: Callable[[Schema], Schema] | None = None) -> None:
        self._document = document
        self._adapt = adapt
        self._resolved: dict[str, tuple[Schema, int]] = {}  # with its expanded size
        self._open: set[str] = set()
        self._cycles_cut = 0
        self._nodes = 0  # with each use of a definition counted

    def resolve(self, reference: str, depth: int = 0) -> Schema:
        if reference in self._open:
            self._cycles_cut += 1
            return BARE_OBJECT
        if reference in self._resolved:
            schema, size = self._resolved[reference]
            self._count(size)
            return schema
        cut_before, nodes_before = self._cycles_cut, self._nodes
        self._open.add(reference)
        try:
            schema = self._convert(pointed_at(self._document, reference), depth)
        finally:
            self._open.remove(reference)
        if self._cycles_cut == cut_before:  # otherwise the result depends on the way here
            self._resolved[reference] = schema, self._nodes - nodes_before
        return schema

    def _count(self, nodes: int) -> None:
        self._nodes += nodes
        if self._nodes > limits.REFERENCE_NODES:
            raise SchemaError(
                f"its references expand to more than {limits.REFERENCE_NODES:,} schemas"
            )

    def _convert(self, written: object, depth: int) -> Schema:
        self._count(1)
        if depth > limits.REFERENCE_NESTING:
            raise SchemaError(
                f"its references are nested more than {limits.REFERENCE_NESTING} deep"
            )
        if self._adapt and isinstance(written, dict):
            written = self._adapt(as_schema(written))
        reference = _reference_of(written)
        if reference is not None:
            return self.resolve(reference, depth + 1)
        node = known_keywords(written)
        return share(map_children(node, lambda child: self._convert(child, depth + 1)))


def pointed_at(document: object, reference: str) -> object:
    if reference.partition("/")[0] != "#":
        raise SchemaError(f"`{reference}` refers to another file")
    target: Any = document
    for name in pointer_steps(reference):
        if not isinstance(target, dict) or name not in target:
            raise SchemaError(f"`{reference}` refers to nothing")
        target = target[name]
    return target


def _reference_of(written: object) -> str | None:
    if not isinstance(written, dict):
        return None
    reference, wrapped = written.get("$ref"), written.get("allOf")
    if isinstance(reference, str):
        return reference
    if isinstance(wrapped, list):
        return next(filter(None, map(_reference_of, wrapped)), None)
    return None
