"""The OpenAPI schema of `status`, from the types that the rules inferred for its expressions."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Mapping
from functools import lru_cache

from kro_logic.base.json_paths import Path
from kro_logic.base.schema import PRESERVES, TEXT, Schema
from kro_logic.cel.golang import parse_int
from kro_logic.cel.names import RESERVED
from kro_logic.engine.terms import Term, expect

_SEGMENT = re.compile(r'(?:\["([^"]*)"\]|([^.\[]+)|(?=\[(?!")))(?:\[(?!")([^\]]*)\])?\.?')
SCALAR_SCHEMAS: dict[str, Schema] = {
    "bool": {"type": "boolean"},
    "int": {"type": "integer"},
    "uint": {"type": "integer"},
    "double": {"type": "number"},
    "string": {"type": "string"},
    "bytes": {"type": "string", "format": "byte"},
}
_OUTSIDE_OBJECTS: dict[str, Schema] = {
    "dyn": {PRESERVES: True},
    "free": {PRESERVES: True},
    "null": {PRESERVES: True, "description": "null type - any value allowed"},
    "timestamp": {
        "type": "string",
        "format": "date-time",
        "description": "Timestamp representing a creation time",
    },
    # Of an expression with a mistake. It reads as `dyn`, so the RGDs that use it stay quiet.
    "none": {"x-kubernetes-int-or-string": True},
}
_CEL_NAMES = {
    "optional": "optional_type",
    "timestamp": "google.protobuf.Timestamp",
    "duration": "google.protobuf.Duration",
    "null": "null_type",
    "free": "dyn",
}
_CONDITIONS: Schema = {
    "type": "array",
    "items": {
        "type": "object",
        "properties": {
            **dict.fromkeys(("type", "status", "reason", "message", "lastTransitionTime"), TEXT),
            "observedGeneration": {"type": "integer"},
        },
    },
}


@lru_cache(maxsize=8192)
def reread(path: Path) -> Path | None:
    """kro prints a field's path and parses it again, so `a[0]` in a key is an index."""
    if all(isinstance(step, int) or step.isalnum() for step in path):
        return path
    text = "".join(
        f"[{step}]"
        if isinstance(step, int)
        else f'["{step}"]'
        if "." in step or not step
        else "." * bool(position) + step
        for position, step in enumerate(path)
    )
    steps: list[str | int] = []
    position = 0
    while position < len(text):
        found = _SEGMENT.match(text, position)
        if not found or not found[0] or (found[3] is not None and parse_int(found[3]) is None):
            return None
        steps += [name for name in found.group(1, 2) if name is not None]
        steps += [] if found[3] is None else [int(found[3])]
        position = found.end()
    return tuple(steps)


class StatusSchemas:
    def __init__(
        self,
        structs: Container[int],
        members: Mapping[int, list[tuple[str, Term]]],
        name_of: Callable[[int], str],
    ) -> None:
        self._structs = structs
        self._members = members
        self._name_of = name_of
        self._built: dict[int, Schema] = {}

    def status(self, fields: Iterable[tuple[Path, Term]]) -> Schema:
        root: Schema = {"type": "object", "properties": {}}
        for path, cel_type in fields:
            root = _with_field(root, reread(path) or (), self._schema(cel_type, False))
        defaults = {"state": TEXT, "conditions": _CONDITIONS}
        return {**root, "properties": {**defaults, **root["properties"]}}

    def _schema(self, cel_type: Term, in_object: bool) -> Schema:
        name, arguments = cel_type
        if name in SCALAR_SCHEMAS:
            return SCALAR_SCHEMAS[name]
        if name == "list":
            return {"type": "array", "items": self._schema(cel_type.term(0), in_object)}
        if name == "map":
            values = self._schema(cel_type.term(1), in_object)
            return {"type": "object", "additionalProperties": values}
        if name == "object" and arguments[-1] in self._structs:
            return self._struct(cel_type.number(-1))
        if name == "object":
            return {"type": "object", "additionalProperties": True}
        if in_object:
            return {PRESERVES: True}
        description = f"unknown CEL type: {self._name(cel_type)}"
        return _OUTSIDE_OBJECTS.get(name, {PRESERVES: True, "description": description})

    def _struct(self, node: int) -> Schema:
        if node not in self._built:
            members = sorted(self._members.get(node, ()))
            properties = {name: self._schema(member, True) for name, member in members}
            self._built[node] = (
                {"type": "object", "properties": properties} if members else {"type": "object"}
            )
        return self._built[node]

    def _name(self, cel_type: Term) -> str:
        """As cel-go prints it."""
        name, arguments = cel_type
        if name in ("object", "opaque") and len(arguments) == 1:
            return str(arguments[0])
        if name != "object":
            inner = ", ".join(self._name(expect(Term, each)) for each in arguments)
            return _CEL_NAMES.get(name, name) + (f"({inner})" if arguments else "")
        root, path = cel_type.term(0), cel_type.term(1)
        steps = ""
        while path.args:
            path, step = path.term(0), path.args[1]
            if isinstance(step, Term):
                steps = (".@idx" if step.name == "item" else ".@elem") + steps
            else:
                steps = (f".__{step}__" if step in RESERVED else f".{step}") + steps
        owner = self._name_of(root.number(0)) if root.name == "resource" else "schema"
        return f"__type_{owner}{steps}"


def _with_field(node: Schema, path: Path, leaf: Schema) -> Schema:
    if not path:
        return node
    step, rest = path[0], path[1:]
    if isinstance(step, int) and step >= 0:
        items = _with_field({"type": "object", **node.get("items", {})}, rest, leaf)
        return {**node, "type": "array", "items": items if rest else leaf}
    name = step if isinstance(step, str) else ""
    properties = node.get("properties", {})
    inner = _with_field({"type": "object", **properties.get(name, {})}, rest, leaf)
    return {**node, "properties": {**properties, name: inner if rest else leaf}}
