"""What policies read beyond the core's facts: each template value and instance field, by itself."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kro_logic.base.json_data import Json, entries, mapping_at, member
from kro_logic.base.json_paths import OF_POLICIES, Path, Step, spelt
from kro_logic.base.names import group_of
from kro_logic.base.schema import PRESERVES, Schema, keywords, map_values, step_into
from kro_logic.cel.syntax import Expr
from kro_logic.engine.terms import Value, quote
from kro_logic.features.admission_policies.requests import kind_of
from kro_logic.model.compiled import Model
from kro_logic.model.facts.store import Facts, Location, Spot, Thing
from kro_logic.runtime.objects import outline
from kro_logic.schema.admission.built_in import demands_of, enforced, is_quantity
from kro_logic.schema.admission.objects import assigned_paths, stored_with_sources
from kro_logic.schema.instance import instance_schema
from kro_logic.schema.simple.origins import ROOT, Generated
from kro_logic.source.document import Document
from kro_logic.source.rgd import SCHEMA_PATH, Resource

_STRUCTURE = ("type", "properties", "items", "additionalProperties", "required", PRESERVES)
_FORMS = {dict: "mapping", list: "list", type(None): "null"}


def extended(name: str, key: object) -> str:
    """A path's text, one step further. A step that is not known reads `[*]`."""
    return spelt([key if isinstance(key, str | int) else None], name, OF_POLICIES)


def schema_below(schema: Schema, step: Step) -> Schema:
    """Empty if it is not known."""
    return found[1] if (found := step_into(schema, step)) else {}


def _has_room_for_pods(schema: Schema) -> bool:
    if not schema or schema.get(PRESERVES) or "containers" in schema.get("properties", {}):
        return True
    parts = (*schema.get("properties", {}).values(), schema.get("items"), map_values(schema))
    return any(_has_room_for_pods(part) for part in parts if part is not None)


class Entry(NamedTuple):
    holder: int
    key: str | int
    form: str
    data: Json


class Written(Spot):
    """A value in a template or in status, named by its path."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return spelt(self.path[2 if self.path[:2] == SCHEMA_PATH else 4 :], "", OF_POLICIES)


class Field(Thing):
    __slots__ = ("path", "schema", "source", "title")
    schema: Schema

    def __init__(self, source: Generated, path: Path, title: str) -> None:
        self.source = source
        self.path = path
        self.title = title

    @property
    def name(self) -> str:
        return self.title or "schema"

    def locate(self, part: str, arguments: Sequence[Value]) -> list[Location]:
        return [Location(self.source, self.path, self.name)]


class PolicyFacts:
    """`texts` collects all that `matches` and `starts_with` may be asked about."""

    def __init__(self, facts: Facts, rgds: Mapping[Document, int]) -> None:
        self._facts = facts
        self._rgds = rgds
        self._is_custom = False  # whether a custom resource is being stated
        self.texts: set[str] = set()
        self.entries: dict[int, Entry] = {}  # of each written value
        self.children: dict[int, dict[str | int, int]] = defaultdict(dict)
        self.statuses: set[int] = set()
        self.shifting: dict[int, int] = {}  # of a list, the first position that may be omitted

    def state(self, compiled: Model) -> None:
        add, rgd = self._facts.add, compiled.rgd
        sites = {
            site.path: None if site.error else own
            for site, own in compiled.site_ids.items()
            if site.expr or site.error
        }
        if rgd.document.file in compiled.options.lent:
            add("lent", compiled.id)
        add("rgd_name", compiled.id, self._text(rgd.name))
        add("rgd_kind", compiled.id, self._text(rgd.group), self._text(rgd.kind))
        for resource, own in compiled.resource_ids.items():
            self.texts.update((resource.id, resource.kind, resource.api_version))
            add("api_group", own, self._text(group_of(resource.api_version)))
            provider = compiled.providers.get((resource.api_version, resource.kind))
            if provider and provider in self._rgds:  # not one that only serves as context
                add("instance_of", own, self._rgds[provider])
            body, kind = (
                Spot(rgd.document, resource.body_path, resource.body),
                compiled.schemas.get(resource.id),
            )
            self._is_custom = not (kind and kind.built_in)
            self._written(own, own, body, kind.schema if kind else {}, sites)
            if any(resource.id in names for names in compiled.references.values()):
                self._stored(compiled, resource, own)
        self._is_custom = False
        status = Written(rgd.document, (*SCHEMA_PATH, "status"), mapping_at(rgd.schema, "status"))
        own = self._facts.new(status)
        add("status_of", compiled.id, own)
        self.statuses.add(own)
        self._written(own, compiled.id, status, {}, sites)
        for node in compiled.expressions.nodes():
            self._expression(node.id, node.expr)
        if compiled.crd and compiled.root_schema:
            root = instance_schema(compiled.root_schema["properties"]["spec"], rgd.namespaced)
            own = self._field(compiled.id, Field(Generated(rgd), ROOT, ""), root)
            add("instance_root", compiled.id, own)

    def _written(
        self, own: int, owner: int, at: Spot, schema: Schema, sites: Mapping[Path, int | None]
    ) -> str:
        add, data = self._facts.add, at.data
        form = "expression" if at.path in sites else _FORMS.get(type(data), "scalar")
        add("written", own, owner, form)
        if form == "expression":
            if (site := sites[at.path]) is not None:
                add("written_site", own, site)
                if self._is_custom and at.path[4] != "metadata" and _has_room_for_pods(schema):
                    add("room_for_pods", own)
        elif form == "scalar":
            add("written_constant", own, self._constant(data))
        elif form != "null":
            for key, inner in entries(data):
                below = Written(at.source, (*at.path, key), inner)
                child = self._facts.new(below)
                add("written_entry", own, self._constant(key), child)
                shape = self._written(child, owner, below, schema_below(schema, key), sites)
                self.entries[child] = Entry(own, key, shape, inner)
                self.children[own][key] = child
                if isinstance(key, int) and shape == "expression" and "omit" in str(inner):
                    self.shifting.setdefault(own, key)
        return form

    def _stored(self, compiled: Model, resource: Resource, root: int) -> None:
        """What the server's stored form keeps of each written value. The rules trust no other."""
        kind = kind_of(compiled, resource)
        sent = outline(resource)
        stored, sources = stored_with_sources(sent, kind)
        added_to = {("metadata", "labels"), *assigned_paths(stored, kind)}  # kro adds labels
        added_to |= {path[:-1] for path in added_to}
        pending: list[tuple[int, Path, Schema]] = [(root, (), enforced(kind))]
        for holder, above, outer in pending:
            for key, own in self.children[holder].items():
                path, schema = (*above, key), schema_below(outer, key)
                (_, _, form, data), kept = self.entries[own], member(stored, *path)
                if isinstance(key, int) and key > self.shifting.get(holder, key):
                    continue
                pending.append((own, path, schema))
                if form in ("mapping", "list") and isinstance(kept, dict | list):
                    is_closed = form == "list" or map_values(schema) is not None
                    is_same = is_closed and len(kept) == len(self.children[own])
                    how = "written" if is_same and path not in added_to else "extended"
                elif form == "expression" and sources.get(path) == (path,):
                    how = _fate(schema)
                    how = "extended" if how and path in added_to and map_values(schema) else how
                else:
                    how = "written" if form == "scalar" and kept == data else ""
                if how == "extended" or (how and path not in added_to):
                    self._facts.add("stored_as", own, how)

    def _expression(self, own: int, expr: Expr) -> None:
        leading = ""
        if expr.kind == "literal" and expr.name not in ("null", "bytes"):
            self._facts.add("written_constant", own, self._constant(expr.value))
        elif expr.kind == "interpolation" and expr.args and expr.args[0].kind == "text":
            leading = expr.args[0].value
        elif expr.kind == "method" and expr.name == "format" and expr.args[0].name == "string":
            leading = str(expr.args[0].value or "").partition("%")[0]
        for part in (each for each in expr.args if each.kind == "text"):
            self._facts.add("joined_text", own, quote(part.value))
        if leading:
            self._facts.add("leading_text", own, self._text(leading))

    def _field(self, rgd: int, field: Field, schema: Schema) -> int:
        add, own = self._facts.add, self._facts.new(field)
        field.schema = schema
        add("field", own, rgd, self._text(field.title))
        add("field_type", own, schema.get("type") or "none")
        if schema.get(PRESERVES):
            add("free_form", own)
        for keyword in schema.keys() - _STRUCTURE:
            setting = keywords(schema)[keyword]
            values = setting if keyword == "enum" else [setting]
            if keyword == "x-kubernetes-validations":
                keyword, values = "validation", [each.get("rule") for each in setting]
            for value in values:
                add("field_marker", own, quote(keyword), self._constant(value))
        for key, inner in schema.get("properties", {}).items():
            path = (*field.path, "properties", key)
            child = self._field(rgd, Field(field.source, path, extended(field.title, key)), inner)
            add("field_entry", own, self._text(key), child)
            if key in schema.get("required", ()):
                add("field_marker", child, '"required"', "true")
            elif "default" not in inner:
                add("optional_field", child)
        for keyword in ("items", "additionalProperties"):
            if isinstance(inner := keywords(schema).get(keyword, False), dict):
                element = Field(field.source, (*field.path, keyword), extended(field.title, None))
                add("field_entry", own, "any", self._field(rgd, element, inner))
        return own

    def _text(self, text: str) -> str:
        self.texts.add(text)
        return quote(text)

    def _constant(self, value: Json) -> str:
        return self._text(value) if isinstance(value, str) else constant(value)


def constant(value: Json) -> str:
    """A JSON value as a term. Clingo's integers have 32 bits."""
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        is_small = abs(value) < 2**31 and value == int(value)
        return str(int(value)) if is_small else f"number({quote(str(value))})"
    return f"json({quote(json.dumps(value, default=str))})"


def _fate(schema: Schema) -> str:
    """Of a value that is not known. The server may change what has fields, or is a quantity."""
    leaf = schema_below(schema, None) or schema
    if is_quantity(leaf) or leaf.get("type") in ("object", "array"):
        return ""
    demands = demands_of(schema)
    return "unless_empty" if leaf is not schema or (demands and demands.drops_zero) else "written"
