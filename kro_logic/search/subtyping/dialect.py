"""Built-in schemas restated as a CRD's, so that one set of rules reads both."""

from __future__ import annotations

from kro_logic.base.schema import PRESERVES, Schema
from kro_logic.schema.admission.go_types import QUANTITY
from kro_logic.schema.sharing import map_children, share
from kro_logic.search.subtyping.answers import Type

_STRUCTURE = frozenset({"properties", "additionalProperties", "oneOf"})
_as_custom: dict[int, tuple[Schema, Schema]] = {}  # with the original, which keeps its id in use


def enforced(subject: Type) -> Schema:
    return _built_in(subject.schema) if subject.built_in else subject.schema


def _built_in(schema: Schema) -> Schema:
    """What decoding into a Go type enforces, in the keywords that a CRD would use."""
    if id(schema) not in _as_custom:
        node: Schema = {}
        _as_custom[id(schema)] = schema, node  # for a type that contains itself
        node |= map_children(schema, _built_in)
        if not node.get("default"):  # Go's zero value, which means "not set"
            node.pop("default", None)
        if node.get("format") in ("int32", "int-or-string"):
            node |= {"minimum": -(2**31), "maximum": 2**31 - 1, **node}
        if {"type": "number"} in node.get("oneOf", ()):
            node["pattern"] = f"^{QUANTITY}$"
        if node.get("type", "object") == "object" and _STRUCTURE.isdisjoint(node):
            node[PRESERVES] = True
        _as_custom[id(schema)] = schema, share(node)
    return _as_custom[id(schema)][1]
