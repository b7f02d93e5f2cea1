"""CustomResourceDefinitions as facts: a tree of parts, in which equal subtrees are stated once."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from kro_logic.base.json_data import Json, member
from kro_logic.base.json_paths import Path
from kro_logic.base.schema import Schema, as_schema
from kro_logic.engine.terms import Value, expect, quote
from kro_logic.model.facts.store import Facts, Location, Source, Thing, locate_below
from kro_logic.schema.admission.defaulting import RESOURCE_FIELDS
from kro_logic.schema.admission.field_paths import field_steps
from kro_logic.schema.crd.flaws import Flaw, approval_of, flaw_of, flaws_of
from kro_logic.schema.crd.sizes import declared_count

API_VERSION = "apiextensions.k8s.io/v1"
_JUNCTORS = ("allOf", "anyOf", "oneOf", "not")
# By role, the role of the parts below each field.
_CHILDREN: dict[str, dict[str, str]] = {
    "crd": {"spec": "spec"},
    "spec": {"names": "names", "versions": "version", "conversion": "conversion"},
    "version": {
        "schema": "validation",
        "subresources": "subresources",
        "additionalPrinterColumns": "column",
        "selectableFields": "selectable",
    },
    "validation": {"openAPIV3Schema": "schema"},
    "subresources": {"status": "status", "scale": "scale"},
    "conversion": {"webhook": "webhook"},
    "webhook": {"clientConfig": "client"},
    "client": {"service": "service"},
    "schema": {
        **dict.fromkeys(("properties", "items", "additionalProperties", *_JUNCTORS), "schema"),
        "x-kubernetes-validations": "rule",
    },
}
_LISTS_OF_TEXT = ("required", "x-kubernetes-list-map-keys", "conversionReviewVersions")
# The server tells these from their absence even when they are empty, zero or false.
_KEPT_IF_EMPTY = frozenset(
    {
        *("default", "$ref", "dependencies", "additionalItems"),
        *("minimum", "maximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems"),
        *("minProperties", "maxProperties", "additionalProperties", "x-kubernetes-map-type"),
        *("x-kubernetes-preserve-unknown-fields", "x-kubernetes-list-type", "url"),
        *("deprecationWarning", "optionalOldSelf", "reason"),
    }
)
# No rule asks about these in an ordinary place, and leaving them out makes more subtrees equal.
_UNREMARKABLE = frozenset(
    {
        *("description", "title", "format", "pattern", "enum", "minimum", "maximum"),
        *("minLength", "maxLength", "minItems", "maxItems", "required"),
    }
)
_OF_A_SCALAR = (_UNREMARKABLE - {"required"}) | {"type", "default"}
_IGNORED = ("example", "externalDocs")
_OPAQUE = frozenset({"default", "description", "caBundle", "rule", "message"})
_TYPED = ("type", "x-kubernetes-int-or-string", "x-kubernetes-preserve-unknown-fields")
_ROOT = ("root",)
_OF_A_FIELD = ("crd_field", "crd_child", "crd_entry")  # their first argument is the field's name

Row = tuple[Hashable, ...]  # a predicate, then its arguments after the part's id


class Part(Thing):
    """`key(Id, Step…)` and `value(Id, Step…)` lie below it, and `flaw(Id, I)` is a flaw's place."""

    __slots__ = ("flaws", "id", "occurrences")

    def __init__(self, facts: Facts) -> None:
        self.id = facts.new(self)
        self.flaws: list[Flaw] = []
        self.occurrences: list[tuple[Source, Path, Json]] = []

    def add_flaw(self, facts: Facts, flaw: Flaw) -> None:
        index, field = len(self.flaws), quote(str(flaw.steps[0]))
        self.flaws.append(flaw)
        facts.add("crd_flaw", self.id, index, flaw.topic, field, quote(flaw.text))
        for choice in flaw.choices:
            facts.add("crd_flaw_choice", self.id, index, quote(choice))

    def locate(self, part: str, arguments: Sequence[Value]) -> list[Location]:
        offsets = None
        if part == "flaw":
            flaw = self.flaws[expect(int, arguments[0])]
            part, arguments, offsets = "key" if flaw.at_key else "value", flaw.steps, flaw.offsets
        return [
            locate_below(*occurrence, part, arguments)._replace(offsets=offsets)
            for occurrence in self.occurrences
        ]


class RuleSite(NamedTuple):
    """A validation rule, whose expressions are still to be stated."""

    part: Part
    schema: Schema  # of `self`
    is_root: bool
    runs: int | None  # how often its field can occur; None if nothing bounds that


class CrdFacts:
    def __init__(self, facts: Facts) -> None:
        self.rules: list[RuleSite] = []
        self.fields: set[str] = set()  # every field that was stated of some part
        self._facts = facts
        self._parts: dict[Hashable, Part] = {}

    def state(self, crd: dict[str, Any], source: Source, generated: bool) -> None:
        self._source = source
        self._origin = "generated" if generated else "file"
        self._unknown: dict[Path, list[Flaw]] = {}
        if not generated:
            if crd.get("apiVersion") != API_VERSION:
                return self._unread(crd, [Flaw("api_version", ("apiVersion",), "")])
            from kro_logic.schema.crd.decoding import decode_crd, fits_a_request

            if not fits_a_request(crd):
                return self._unread(crd, [Flaw("size", ("spec",), "")])
            crd, unknown, mistyped = decode_crd(crd)
            for violation in unknown:
                *parent, name = violation.path
                flaw = Flaw("unknown", (name,), str(name), True, violation.choices)
                self._unknown.setdefault(tuple(parent), []).append(flaw)
            if mistyped:
                last_steps = [each._replace(path=each.path[-1:]) for each in mistyped]
                flaws = [
                    flaw_of("mistyped", short)._replace(steps=whole.path)
                    for short, whole in zip(last_steps, mistyped, strict=True)
                ]
                return self._unread(crd, flaws)
        self._part("crd", crd, (), (), 1)
        if self._unknown:
            self._unread(crd, [])

    def _unread(self, crd: dict[str, Any], flaws: list[Flaw]) -> None:
        """State flaws that belong to no part, with the unknown fields that no part has taken."""
        for path, unknown in self._unknown.items():
            flaws += [flaw._replace(steps=(*path, *flaw.steps)) for flaw in unknown]
        self._intern(None, "unread", [], flaws).occurrences.append((self._source, (), crd))

    def _part(
        self, role: str, data: dict[str, Any], path: Path, context: Row, runs: int | None
    ) -> Part:
        """Parts are shared only within a `context`, which is empty in an ordinary place."""
        flaws = flaws_of("root" if context == _ROOT else role, data)
        if self._unknown:
            flaws += self._unknown.pop(path, ())
        plain = role == "schema" and not context
        if plain and not flaws and data.get("type") and _OF_A_SCALAR.issuperset(data):
            part = self._scalar(data["type"], "default" in data)
        else:
            rows = self._rows(role, data, path, context, runs)
            # What a rule, a flaw or a missing type means depends on all that lies above it.
            alone = flaws or role == "rule" or (plain and not any(map(data.get, _TYPED)))
            key = None if alone else (role, self._origin, context, *rows)
            part = self._parts.get(key) or self._intern(key, role, rows, flaws)
        part.occurrences.append((self._source, path, data))
        return part

    def _scalar(self, declared: str, has_default: bool) -> Part:
        """A short way for most parts of most CRDs."""
        key = (self._origin, declared, has_default)
        if (part := self._parts.get(key)) is None:
            rows: list[Row] = [
                ("crd_field", "type", quote(declared)),
                ("crd_field", "default", "set"),
            ]
            part = self._intern(key, "schema", rows[: 1 + has_default], [])
        return part

    def _rows(
        self, role: str, data: dict[str, Any], path: Path, context: Row, runs: int | None
    ) -> list[Row]:
        children = _CHILDREN.get(role, ())
        plain = role == "schema" and not context
        rows: list[Row] = []
        for field, value in data.items():
            if plain and field in _UNREMARKABLE and (field != "required" or path[-1] != "items"):
                continue
            if field in children and type(value) is not bool:
                rows += self._children(_CHILDREN[role][field], data, field, path, context, runs)
            elif field in _LISTS_OF_TEXT:
                rows += [("crd_entry", field, *pair) for pair in enumerate(map(quote, value))]
                rows += [("crd_field", field, "set")] * bool(value)
            elif value is not None and field not in _IGNORED and (value or field in _KEPT_IF_EMPTY):
                rows.append(("crd_field", field, _stated(field, value)))
        if role != "schema":
            rows += _lexical_rows(role, data)
        return rows

    def _children(
        self,
        role: str,
        data: dict[str, Any],
        field: str,
        path: Path,
        context: Row,
        runs: int | None,
    ) -> list[Row]:
        value, below = data[field], (*path, field)
        if field == "items" and isinstance(value, list):
            return [("crd_field", field, "list")] * bool(value)
        if role == "schema" and runs is not None:
            count = declared_count(as_schema(data))
            runs = None if count is None else runs * count
        if field != "properties" and not isinstance(value, list):
            part = self._part(role, value, below, _context(context, data, field, None), runs)
            return [("crd_child", field, "only", part.id)]
        parts: dict[str | int, Part] = {}
        for name, child in value.items() if field == "properties" else enumerate(value):
            ordinary = role != "schema" or not (
                context or name in RESOURCE_FIELDS or field in _JUNCTORS
            )
            inner = () if ordinary else _context(context, data, field, name)
            part = parts[name] = self._part(role, child, (*below, name), inner, runs)
            if role == "rule":
                self.rules.append(RuleSite(part, as_schema(data), context == _ROOT, runs))
        if field != "properties":
            return [("crd_child", field, index, part.id) for index, part in parts.items()]
        # In a generated CRD only a list's key is ever looked up by name. Elsewhere a child goes by
        # its id, so that an object is stated by the different schemas of its members.
        if self._origin == "generated" and path[-1] != "items":
            ids = sorted({part.id for part in parts.values()})
            return [("crd_child", field, child, child) for child in ids]
        return [("crd_child", field, quote(name), part.id) for name, part in parts.items()]

    def _intern(self, key: Hashable, role: str, rows: list[Row], flaws: list[Flaw]) -> Part:
        part, add = Part(self._facts), self._facts.add
        if key is not None:
            self._parts[key] = part
        add("crd_part", part.id, role, self._origin)
        for predicate, *arguments in rows:
            if predicate in _OF_A_FIELD:
                self.fields.add(field := str(arguments[0]))
                arguments[0] = quote(field)
            add(str(predicate), part.id, *arguments)
        for flaw in flaws:
            part.add_flaw(self._facts, flaw)
        return part


def _context(outer: Row, data: dict[str, Any], field: str, name: str | int | None) -> Row:
    """Roots, a resource's own fields and the branches of junctors follow rules of their own."""
    if field == "openAPIV3Schema":
        return _ROOT
    if outer and outer != _ROOT:
        return (*outer, field, name, repr(data[field]) if field in _JUNCTORS else "")
    if field in _JUNCTORS:
        return (object() if outer else repr(data[field]), field, name)
    if name in RESOURCE_FIELDS and (outer or data.get("x-kubernetes-embedded-resource")):
        return (outer, name)
    return ()


def _stated(field: str, value: Json) -> str:
    if field in _OPAQUE:
        return "set"
    if isinstance(value, bool):
        return "true" if value else "false"
    return quote(value) if isinstance(value, str) else "set"


def _lexical_rows(role: str, data: dict[str, Any]) -> Iterator[Row]:
    if role == "crd":
        plural, group = member(data, "spec", "names", "plural"), member(data, "spec", "group")
        name = member(data, "metadata", "name")
        if plural and group and isinstance(name, str):
            yield "crd_name", quote(name), quote(f"{plural}.{group}")
        domain = ".".join((group or "").split(".")[-2:])
        yield "crd_domain", quote(domain), approval_of(data)
    elif role == "spec" and len(versions := data.get("versions", ())) > 1:
        for field in ("schema", "selectableFields"):
            first, *others = (version.get(field) or None for version in versions)
            if any(other != first for other in others):
                yield "crd_varies", quote(field)
    elif role == "names" and "kind" in data:
        yield "crd_kind_length", len(data["kind"])
    elif role in ("rule", "selectable"):
        text = data.get("rule", "").strip()
        if re.search("[\r\n]", text):
            yield ("crd_multiline",)
        path = data.get("fieldPath") or data.get("jsonPath")
        if path and (steps := field_steps(path, brackets=role == "rule")):
            yield "crd_path", len(steps)
            yield from (("crd_path_step", *pair) for pair in enumerate(map(quote, steps)))
