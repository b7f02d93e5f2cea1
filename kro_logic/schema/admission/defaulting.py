"""What the API server does while it decodes an object: pruning, nulls and defaults."""

from __future__ import annotations

from typing import Any

from kro_logic.base.schema import Schema
from kro_logic.schema.admission.violations import Violation
from kro_logic.source.document import Path

RESOURCE_FIELDS = ("apiVersion", "kind", "metadata")
# `additionalProperties: true` allows any key, and yet the server prunes the values' own members.
_NO_MEMBERS: Schema = {"nullable": True}


class Decoder:
    """Copies a value as the server would store it, noting the fields that it does not know.

    With `fill` off, nulls stay and no default is added, which is how a default itself is read.
    """

    def __init__(self, *, built_in: bool = False, fill: bool = True) -> None:
        self.unknown: list[Violation] = []
        self._built_in = built_in
        self._fill = fill

    def decode(
        self, value: Any, schema: Schema, path: Path = (), at: Path = (), keep: bool = False
    ) -> Any:
        """`keep` is set on the items of a list that preserves unknown fields."""
        if not isinstance(value, dict | list):
            return value
        keep = keep or bool(schema.get("x-kubernetes-preserve-unknown-fields"))
        if isinstance(value, dict):
            if "object" not in schema.get("type", "object"):
                return value
            return self._mapping(value, schema, path, at, keep)
        items = schema.get("items")
        if not isinstance(items, dict):
            return value
        at = (*at, "items")
        return [
            self.decode(self._or_default(item, items), items, (*path, index), at, keep)
            for index, item in enumerate(value)
        ]

    def _mapping(
        self, value: dict[str, Any], schema: Schema, path: Path, at: Path, keep: bool
    ) -> dict[str, Any]:
        properties = schema.get("properties") or {}
        others = schema.get("additionalProperties")
        embedded = schema.get("x-kubernetes-embedded-resource")
        # A built-in object that declares nothing is a RawExtension.
        keep = keep or (self._built_in and not properties)
        if others is True and not self._built_in:
            others = _NO_MEMBERS
        absent = {}
        if self._fill:
            absent = {
                name: default
                for name, member in properties.items()
                if "default" in member
                and name not in value
                and (default := self._default(member)) is not None
            }
        result = {}
        for name, given in (value | absent).items():
            if embedded and name in RESOURCE_FIELDS:
                result[name] = given
                continue
            if name in properties:
                member, step = properties[name], (*at, "properties", name)
            elif isinstance(others, dict):
                member, step = others, (*at, "additionalProperties")
            elif keep:
                result[name] = given
                continue
            else:
                choices = tuple(other for other in properties if other not in value)
                problem = "is not a known field"
                self.unknown.append(
                    Violation((*path, name), at, "unknown-field", problem, True, choices)
                )
                continue
            given = self._or_default(given, member)
            if given is not None or member.get("nullable") or not self._fill:
                result[name] = self.decode(given, member, (*path, name), step)
        return result

    def _or_default(self, value: Any, schema: Schema) -> Any:
        if value is None and self._fill and not schema.get("nullable"):
            return self._default(schema)
        return value

    def _default(self, schema: Schema) -> Any:
        default = schema.get("default")
        # Built-in schemas publish Go's zero values as defaults, which mean "not set".
        return (default or None) if self._built_in else default
