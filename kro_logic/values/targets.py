"""The places that expressions write to, with all that the API server demands there."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from kro_logic.base import names
from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Path, Steps
from kro_logic.base.names import NameRule
from kro_logic.base.schema import (
    LIST_TYPE,
    PRESERVES,
    RULES,
    TEXT,
    Schema,
    keywords,
    only,
    parts_of,
)
from kro_logic.schema.admission.built_in import demands_of, enforced
from kro_logic.schema.admission.objects import validate
from kro_logic.schema.admission.updates import update_rule
from kro_logic.schema.kinds import KindSchema
from kro_logic.schema.places import Place
from kro_logic.schema.selectors import SELECTOR
from kro_logic.source.rgd import Resource

_RELATING = frozenset({"oneOf", "anyOf", "allOf", "not"})
_LIMITING = _RELATING | {"enum", "minimum", "maximum", "multipleOf", "minLength", "maxLength"}
_LIMITING |= {"pattern", "format", RULES}
_CONTAINERS = ("object", "array")
_COUNTS = {"list": ("minItems", "maxItems"), "map": ("minProperties", "maxProperties")}
_FREE: Schema = {}
_UNDECLARED: Schema = {"not": {}}
_LABELS: Schema = {"type": "object", "additionalProperties": TEXT}
_NAMED = {"name": TEXT, "namespace": TEXT, "labels": _LABELS, "annotations": _LABELS}
_METADATA: Schema = {"type": "object", "properties": _NAMED, PRESERVES: True}
# All that is known of a kind that has no schema.
_UNKNOWN_KIND: Schema = {"type": "object", "properties": {"metadata": _METADATA}, PRESERVES: True}
# What kro itself demands of an `externalRef` that selects.
_SELECTS: Schema = {"properties": {"selector": SELECTOR}, PRESERVES: True}
SELECTING = KindSchema("", "", "", None, {"properties": {"metadata": _SELECTS}})
_SELECTED_LABELS = ("metadata", "selector", "matchLabels")
_SELECTED_VALUES = ("metadata", "selector", "matchExpressions", None, "values")


class Target(Place):
    """A place in the objects of one kind. All items are one, and so are all values of a map."""

    named: dict[str, Target]
    element: Target | None

    def __init__(
        self,
        schema: Schema,
        parent: Target | None = None,
        step: str | None = None,
        *,
        owner: KindSchema | None = None,
        is_required: bool = False,
    ) -> None:
        super().__init__(schema, parent, step)
        path, kind = self.path, parent.owner if parent else owner
        self.owner: KindSchema | None = kind  # None where anything goes
        self.is_required = is_required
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
    def syntaxes(self) -> Iterator[NameRule]:
        return (rule for rule in (self.naming, *self.allowed) if isinstance(rule, NameRule))

    @property
    def is_set(self) -> bool:
        return self.schema.get(LIST_TYPE) == "set"

    @cached_property
    def required(self) -> list[str]:
        """The keys that must be given, since no default stands in for them."""
        required = self.schema.get("required", [])
        if demands_of(self.schema):
            return required
        declared = self.schema.get("properties", {})
        return [name for name in required if "default" not in declared.get(name, {})]

    @cached_property
    def relates_values(self) -> bool:
        """Whether a demand here or below needs more of the object than one scalar."""
        demands = demands_of(self.schema)
        if self.owner is None or not demands:
            return self.owner is not None and _has_rules(self.schema, self.is_scalar)
        return bool(demands.rules) or not self.is_scalar

    @cached_property
    def may_be_fixed(self) -> bool:
        """Whether a rule here, above or below compares with the old object."""
        for place in self.lineage():
            holder = place.parent.schema if place.parent else _FREE
            demands = demands_of(holder)
            rules = demands.rules if demands else holder.get(RULES, ())
            fixed = demands.immutable if demands else ()
            if any("oldSelf" in each.get("rule", "") for each in rules) or any(
                name == place.path[-1] or when for name, when in fixed
            ):
                return True
        return update_rule(self.schema) is not None

    @property
    def sways_defaults(self) -> bool:
        """Whether the server may work out a default from what stands here."""
        near = (demands_of(each.schema) for each in (self, self.parent) if each)
        return any(demands and demands.derived for demands in near)

    def covers(self, path: Path) -> bool:
        pairs = zip(self.path, path, strict=False)
        return len(path) == len(self.path) and all(own in (None, step) for own, step in pairs)

    def at(self, key: object) -> Target:
        if self.owner is None:
            return self
        if isinstance(key, str) and key in self.schema.get("properties", {}):
            return self.named.get(key) or self.named.setdefault(key, self._field(key, self.owner))
        self.element = self.element or self._other()
        return self.element

    def _field(self, name: str, kind: KindSchema) -> Target:
        path, schema = (*self.path, name), self.schema["properties"][name]
        if path == ("status",) or (path == ("metadata", "namespace") and kind.namespaced is False):
            return Target(_FREE)
        if self.path == ("metadata",) and kind.name_schemas:
            schema = schema | kind.name_schemas.get(name, {})
        is_required = path == ("metadata", "name") or name in self.required
        return Target(schema, self, name, is_required=is_required)

    def _other(self) -> Target:
        others = self.schema.get("items", self.schema.get("additionalProperties"))
        if isinstance(others, dict):
            return Target(others, self)
        is_closed = self.schema.get("properties") and not (others or self.schema.get(PRESERVES))
        return Target(_UNDECLARED, self) if is_closed else Target(_FREE)

    def keyword_against(self, value: Json) -> str | None:
        """The keyword, as a `Violation` names it, that a value breaks here."""
        if self.owner is None:
            return None
        if self.schema is _UNDECLARED:
            return "unknown-field"
        if value is None and not (self.parent and "items" in self.parent.schema):
            return self._missing() if self.is_required else None
        if value == "" and self.is_required and (self.owner.built_in or self.naming):
            return self._missing()
        if not (type(value) is str and self._takes_any_text):
            for violation in validate(value, self.schema, built_in=self.owner.built_in):
                return violation.keyword
        if isinstance(value, str) and value and self.naming and self.naming.problem(value):
            return "label" if self.naming is names.LABEL_VALUE else "name"
        return None

    def keyword_against_container(self, kind: str, size: int) -> str | None:
        """The same for a `list` or `map` of this size, whatever it holds."""
        if self.owner is None:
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
        return self.path == _SELECTED_LABELS or bool(
            self.owner
            and self.path[-1:] in (("labels",), ("annotations",))
            and _is_metadata(self.owner, self.path[:-1])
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
        self.anywhere = Target(_FREE)

    def root(self, kind: KindSchema) -> Target:
        key = kind.api_version, kind.kind, id(kind.schema)
        if key not in self._roots:
            self._roots[key] = Target(enforced(kind) if kind.built_in else kind.schema, owner=kind)
        return self._roots[key]

    @staticmethod
    def unknown_kind(resource: Resource) -> KindSchema:
        return KindSchema(resource.api_version, resource.kind, "", None, _UNKNOWN_KIND)


def _has_rules(schema: Schema, is_scalar: bool) -> bool:
    if not is_scalar and not _RELATING.isdisjoint(schema) and "properties" in schema:
        return True
    if "x-kubernetes-list-map-keys" in schema or (not is_scalar and RULES in schema):
        return True
    return any(_has_rules(each, each.get("type") not in _CONTAINERS) for each in parts_of(schema))


def _is_metadata(kind: KindSchema, path: Steps) -> bool:
    return path == ("metadata",) or (kind.built_in and path[-2:] == ("template", "metadata"))


def _naming(kind: KindSchema, path: Steps) -> NameRule | None:
    if path == ("metadata", "name"):
        return names.name_rule(kind.api_version, kind.kind)
    if path == ("metadata", "namespace"):
        return names.DNS_LABEL
    is_label = path[-2:] == ("labels", None) and _is_metadata(kind, path[:-2])
    is_selected = path[:-1] in (_SELECTED_LABELS, _SELECTED_VALUES)
    return names.LABEL_VALUE if is_label or is_selected else None
