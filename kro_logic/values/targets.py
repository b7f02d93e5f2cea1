"""The places that expressions write to, with all that the API server demands there."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from kro_logic.base import names
from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Path, spelt
from kro_logic.base.names import NameRule
from kro_logic.base.schema import Schema, keywords, only
from kro_logic.schema.admission.built_in import demands_of, enforced
from kro_logic.schema.admission.objects import validate
from kro_logic.schema.kinds import KindSchema
from kro_logic.source.rgd import Resource

ANY_KEY = "*"
_LIMITING = frozenset(
    {"enum", "minimum", "maximum", "multipleOf", "minLength", "maxLength", "pattern", "format"}
    | {"oneOf", "anyOf", "allOf", "not", "x-kubernetes-validations"}
)
_COUNTS = {"list": ("minItems", "maxItems"), "map": ("minProperties", "maxProperties")}
_FREE: Schema = {}
_UNDECLARED: Schema = {"not": {}}
_LABELS: Schema = {"type": "object", "additionalProperties": {"type": "string"}}
_METADATA: Schema = {
    "type": "object",
    "properties": {
        **{name: {"type": "string"} for name in ("name", "namespace")},
        **dict.fromkeys(("labels", "annotations"), _LABELS),
    },
    "x-kubernetes-preserve-unknown-fields": True,
}
# All that is known of a kind that has no schema.
_UNKNOWN_KIND: Schema = {
    "type": "object",
    "properties": {"metadata": _METADATA},
    "x-kubernetes-preserve-unknown-fields": True,
}


class Target:
    """A path into objects of one kind; `*` stands for every item, and every key of a map."""

    def __init__(
        self,
        kind: KindSchema | None,
        schema: Schema,
        path: tuple[str, ...] = (),
        *,
        is_required: bool = False,
        is_item: bool = False,
    ) -> None:
        self._below: dict[str, Target] = {}
        self.kind = kind  # None where anything goes
        self.schema = schema
        self.path = path
        self.is_required = is_required
        self._is_item = is_item
        self.naming = _naming(kind, path) if kind and "metadata" in path else None
        demands = demands_of(schema)
        hidden = (demands.syntax, demands.key_syntax) if demands else ()
        self.allowed = [rule for rule in hidden if isinstance(rule, NameRule)]
        is_limited = bool(demands and demands.syntax) or not _LIMITING.isdisjoint(schema)
        self._takes_any_text = schema.get("type") == "string" and not is_limited
        self.is_constrained = bool(
            self.naming
            or self.allowed
            or is_limited
            or schema.get("x-kubernetes-list-type") in ("set", "map")
            or (is_required and kind and kind.built_in and path[-1] == "name")
        )

    @property
    def name(self) -> str:
        return spelt(None if step == ANY_KEY else step for step in self.path)

    @property
    def syntaxes(self) -> Iterator[NameRule]:
        return (rule for rule in (self.naming, *self.allowed) if isinstance(rule, NameRule))

    @property
    def is_label(self) -> bool:
        return self.naming is names.LABEL_VALUE

    @property
    def is_set(self) -> bool:
        return bool(self.schema.get("x-kubernetes-list-type") == "set")

    @cached_property
    def required(self) -> list[str]:
        """The keys that must be given, since no default stands in for them."""
        required = self.schema.get("required", [])
        if demands_of(self.schema):
            return required
        declared = self.schema.get("properties", {})
        return [name for name in required if "default" not in declared.get(name, {})]

    def covers(self, path: Path) -> bool:
        pairs = zip(self.path, path, strict=False)
        return len(path) == len(self.path) and all(own in (ANY_KEY, step) for own, step in pairs)

    def below(self, key: object) -> Target:
        if isinstance(key, str) and key in self._below:
            return self._below[key]
        if self.kind is None:
            return self
        declared = self.schema.get("properties", {})
        step = key if isinstance(key, str) and key in declared else ANY_KEY
        if step not in self._below:
            self._below[step] = self._member(step, declared)
        return self._below[step]

    def _member(self, step: str, declared: dict[str, Schema]) -> Target:
        assert self.kind
        path = (*self.path, step)
        others = self.schema.get("items", self.schema.get("additionalProperties"))
        if step in declared:
            schema = declared[step]
            if self.path == ("metadata",) and self.kind.name_schemas:
                schema = schema | self.kind.name_schemas.get(step, {})
            is_required = path == ("metadata", "name") or step in self.required
            is_ignored = path == ("status",) or (
                path == ("metadata", "namespace") and self.kind.namespaced is False
            )
            if not is_ignored:
                return Target(self.kind, schema, path, is_required=is_required)
        elif isinstance(others, dict):
            return Target(self.kind, others, path, is_item="items" in self.schema)
        elif declared and not (others or self.schema.get("x-kubernetes-preserve-unknown-fields")):
            return Target(self.kind, _UNDECLARED, path)
        return Target(None, _FREE)

    def keyword_against(self, value: Json) -> str | None:
        """The keyword, as a `Violation` names it, that a value breaks here."""
        if self.kind is None:
            return None
        if self.schema is _UNDECLARED:
            return "unknown-field"
        if value is None and not self._is_item:
            return self._missing() if self.is_required else None
        needs_text = self.is_required and (self.kind.built_in or self.naming)
        if value == "" and self.path[-1] == "name" and needs_text:
            return self._missing()
        is_plain_text = type(value) is str and self._takes_any_text
        if not is_plain_text:
            for violation in validate(value, self.schema, built_in=self.kind.built_in):
                return violation.keyword
        if isinstance(value, str) and value and self.naming and self.naming.problem(value):
            return "label" if self.is_label else "name"
        return None

    def keyword_against_container(self, kind: str, size: int) -> str | None:
        """The same for a `list` or `map` of this size, whatever it holds."""
        if self.kind is None:
            return None
        if self.schema is _UNDECLARED:
            return "unknown-field"
        if validate([] if kind == "list" else {}, self._own_type()):
            return "type"
        least, most = _COUNTS[kind]
        if size < keywords(self.schema).get(least, 0):
            return least
        return most if size > keywords(self.schema).get(most, size) else None

    def keyword_against_key(self, key: str) -> str | None:
        if any(rule.problem(key) for rule in self.syntaxes):
            return "limit"
        if self.has_qualified_keys:
            is_annotation = self.path[-1] == "annotations"
            if names.qualified_name_problem(key.lower() if is_annotation else key):
                return "label"
        return None

    @cached_property
    def has_qualified_keys(self) -> bool:
        return bool(
            self.kind
            and self.path[-1:] in (("labels",), ("annotations",))
            and _is_metadata(self.kind, self.path[:-1])
        )

    @cached_property
    def counts(self) -> list[int]:
        """The sizes just outside its limits."""
        return [
            keywords(self.schema)[keyword] + beyond
            for pair in _COUNTS.values()
            for keyword, beyond in zip(pair, (-1, 1), strict=True)
            if keyword in self.schema
        ]

    def _own_type(self) -> Schema:
        if "type" not in self.schema and "oneOf" in self.schema:
            return {"oneOf": self.schema["oneOf"]}
        return only(self.schema, "type", "x-kubernetes-int-or-string")

    def _missing(self) -> str:
        return "name" if self.naming else "required"


class Targets:
    """The targets of one batch, which its RGDs share."""

    def __init__(self) -> None:
        self._roots: dict[tuple[str, str, int], Target] = {}
        self.anywhere = Target(None, _FREE)

    def root(self, kind: KindSchema) -> Target:
        key = kind.api_version, kind.kind, id(kind.schema)
        if key not in self._roots:
            self._roots[key] = Target(kind, enforced(kind) if kind.built_in else kind.schema)
        return self._roots[key]

    @staticmethod
    def unknown_kind(resource: Resource) -> KindSchema:
        return KindSchema(resource.api_version, resource.kind, "", None, _UNKNOWN_KIND)


def _is_metadata(kind: KindSchema, path: tuple[str, ...]) -> bool:
    return path == ("metadata",) or (kind.built_in and path[-2:] == ("template", "metadata"))


def _naming(kind: KindSchema, path: tuple[str, ...]) -> NameRule | None:
    if path == ("metadata", "name"):
        return names.name_rule(kind.api_version, kind.kind)
    if path == ("metadata", "namespace"):
        return names.DNS_LABEL
    is_label = path[-2:] == ("labels", ANY_KEY) and _is_metadata(kind, path[:-2])
    return names.LABEL_VALUE if is_label else None
