"""CustomResourceDefinitions as facts: a tree of parts, in which equal subtrees are stated once."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from kro_logic.engine.terms import quote
from kro_logic.facts.store import Facts, Location, Source, Thing, locate_below
from kro_logic.kubernetes.crd_decoding import decode_crd
from kro_logic.kubernetes.crd_flaws import Flaw, approval_of, flaw_of, flaws_of
from kro_logic.kubernetes.defaulting import RESOURCE_FIELDS
from kro_logic.kubernetes.field_paths import field_steps
from kro_logic.kubernetes.kinds import Schema, member
from kro_logic.kubernetes.sizes import REQUEST_BYTES, declared_count
from kro_logic.source.document import Path

API_VERSION = "apiextensions.k8s.io/v1"
# No CRD with more parts fits a request, since each takes at least this much JSON.
_MOST_PARTS = REQUEST_BYTES // len('"a":{"type":"array"}')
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
_IGNORED = ("example", "externalDocs")
_OPAQUE = frozenset({"default", "description", "caBundle", "rule", "message"})
_TYPED = frozenset({"type", "x-kubernetes-int-or-string", "x-kubernetes-preserve-unknown-fields"})
_ROOT = ("root",)

Row = tuple[Any, ...]  # a predicate, then its arguments after the part's id


class Part(Thing):
    """`key(Id, Step…)` and `value(Id, Step…)` lie below it, and `flaw(Id, I)` is a flaw's place."""

    __slots__ = ("flaws", "id", "occurrences")

    def __init__(self, facts: Facts) -> None:
        self.id = facts.new(self)
        self.flaws: list[Flaw] = []
        self.occurrences: list[tuple[Source, Path, Any]] = []

    def add_flaw(self, facts: Facts, flaw: Flaw) -> None:
        index, field = len(self.flaws), quote(str(flaw.steps[0]))
        self.flaws.append(flaw)
        facts.add("crd_flaw", self.id, index, flaw.topic, field, quote(flaw.text))
        for choice in flaw.choices:
            facts.add("crd_flaw_choice", self.id, index, quote(choice))

    def locate(self, part: str, arguments: Sequence[Any]) -> list[Location]:
        offsets = None
        if part == "flaw":
            flaw = self.flaws[arguments[0]]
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


class _TooLarge(Exception):
    pass


class CrdFacts:
    def __init__(self, facts: Facts) -> None:
        self.rules: list[RuleSite] = []
        self._facts = facts
        self._parts: dict[Hashable, Part] = {}

    def state(self, crd: dict[str, Any], source: Source, generated: bool) -> None:
        self._source = source
        self._origin = "generated" if generated else "file"
        self._parts_left = _MOST_PARTS
        self._unknown: dict[Path, list[Flaw]] = {}
        if not generated:
            if crd.get("apiVersion") != API_VERSION:
                return self._unread(crd, [Flaw("api_version", ("apiVersion",), "")])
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
        rules_before = len(self.rules)
        try:
            self._part("crd", crd, (), (), 1)
        except _TooLarge:
            del self.rules[rules_before:]
            return self._unread(crd, [Flaw("size", ("spec",), "")])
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
        self._parts_left -= 1
        if self._parts_left < 0:
            raise _TooLarge
        children = _CHILDREN.get(role, {})
        plain = role == "schema" and not context
        rows: list[Row] = []
        for field, value in data.items():
            if plain and field in _UNREMARKABLE and (field != "required" or path[-1] != "items"):
                continue
            if field in children and type(value) is not bool:
                rows += self._children(children[field], data, field, path, context, runs)
            elif field in _LISTS_OF_TEXT:
                rows += [
                    ("crd_entry", quote(field), *pair) for pair in enumerate(map(quote, value))
                ]
                rows += [("crd_field", quote(field), "set")] * bool(value)
            elif (value and field not in _IGNORED) or (field in _KEPT_IF_EMPTY and value is not None):
                rows.append(("crd_field", quote(field), _stated(field, value)))
        flaws = list(flaws_of(role, data))
        if self._unknown:
            flaws += self._unknown.pop(path, ())
        if role != "schema":
            rows += _lexical_rows(role, data)
        # What a rule, a flaw or a missing type means depends on all that lies above it.
        alone = flaws or role == "rule" or (plain and _TYPED.isdisjoint(data))
        key = None if alone else (role, self._origin, context, *rows)
        part = self._parts.get(key) or self._intern(key, role, rows, flaws)
        part.occurrences.append((self._source, path, data))
        return part

    def _children(
        self,
        role: str,
        data: dict[str, Any],
        field: str,
        path: Path,
        context: Row,
        runs: int | None,
    ) -> Iterator[Row]:
        value, quoted, path = data[field], quote(field), (*path, field)
        if field == "items" and isinstance(value, list):
            yield from [("crd_field", quoted, "list")] * bool(value)
            return
        if role == "schema" and runs is not None:
            count = declared_count(data)
            runs = None if count is None else runs * count
        if field == "properties":
            named = value.items()
        elif isinstance(value, list):
            named = enumerate(value)
        else:
            inner = _context(context, data, field, None)
            yield "crd_child", quoted, "only", self._part(role, value, path, inner, runs).id
            return
        for name, child in named:
            inner = _context(context, data, field, name) if role == "schema" else ()
            part = self._part(role, child, (*path, name), inner, runs)
            if role == "rule":
                self.rules.append(RuleSite(part, data, context == _ROOT, runs))
            yield "crd_child", quoted, quote(name) if isinstance(name, str) else name, part.id

    def _intern(self, key: Hashable, role: str, rows: list[Row], flaws: list[Flaw]) -> Part:
        part, add = Part(self._facts), self._facts.add
        if key is not None:
            self._parts[key] = part
        add("crd_part", part.id, role, self._origin)
        for predicate, *arguments in rows:
            add(predicate, part.id, *arguments)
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


def _stated(field: str, value: Any) -> str:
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
