"""What policies read beyond the core's facts: each template value and instance field, by itself."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

from kro_logic.base.json_data import Json, entries, mapping_at, member
from kro_logic.base.json_paths import OF_POLICIES, Path, Step, spelt
from kro_logic.base.names import group_of
from kro_logic.base.schema import PRESERVES, Schema, keywords, map_values, parts_of, step_into
from kro_logic.cel.syntax import Expr
from kro_logic.engine.terms import Value, quote
from kro_logic.features.admission_policies.requests import kind_of
from kro_logic.model.compiled import Model
from kro_logic.model.facts.store import Facts, Location, Source, Spot, Thing
from kro_logic.runtime.objects import outline
from kro_logic.schema.admission.built_in import demands_of, enforced, is_quantity
from kro_logic.schema.admission.objects import assigned_paths, stored_with_sources
from kro_logic.schema.instance import instance_schema
from kro_logic.schema.kinds import KindSchema
from kro_logic.schema.simple.origins import ROOT, Generated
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
    return any(map(_has_room_for_pods, parts_of(schema)))


class Written(Spot):
    """A template or a status, or a value in one, which is named by its path."""

    __slots__ = ("form", "owner", "schema", "steps")

    def __init__(self, source: Source, path: Path, data: Json, owner: int, schema: Schema) -> None:
        super().__init__(source, path, data)
        self.owner = owner
        self.schema = schema
        self.steps = path[3 if path[:2] == SCHEMA_PATH else 4 :]
        self.form = _FORMS.get(type(data), "scalar")

    @property
    def name(self) -> str:
        return spelt(self.steps, "status" * (self.path[:2] == SCHEMA_PATH), OF_POLICIES)


Values = list[tuple[int, Written]]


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

    def __init__(self, facts: Facts, models: Sequence[Model]) -> None:
        self._facts = facts
        self._rgds = {each.rgd.document: each.id for each in models}
        self.texts: set[str] = set()
        self.written: dict[int, Written] = {}  # a resource's id is that of its template too
        self.ids: dict[tuple[int, Path], int] = {}  # of those, by their owners and steps
        for compiled in models:
            self._state(compiled)

    def _state(self, compiled: Model) -> None:
        add, rgd = self._facts.add, compiled.rgd
        read = set[str]().union(*compiled.references.values())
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
            kind, is_read = kind_of(compiled, resource), resource.id in read
            schema = enforced(kind) if is_read else kind.schema
            body = Written(rgd.document, resource.body_path, resource.body, own, schema)
            _, *values = self._written(own, body, sites)
            for each, at in (each for each in values if not kind.built_in):
                if at.path in sites and at.steps[0] != "metadata" and _has_room_for_pods(at.schema):
                    add("room_for_pods", each)
            if is_read:
                self._stored(resource, kind, values)
        data = mapping_at(rgd.schema, "status")
        status = Written(rgd.document, (*SCHEMA_PATH, "status"), data, compiled.id, {})
        add("status_of", compiled.id, own := self._facts.new(status))
        self._written(own, status, sites)
        for node in compiled.expressions.nodes():
            self._expression(node.id, node.expr)
        if compiled.crd and compiled.root_schema:
            root = instance_schema(compiled.root_schema["properties"]["spec"], rgd.namespaced)
            own = self._field(compiled.id, Field(Generated(rgd), ROOT, ""), root)
            add("instance_root", compiled.id, own)

    def _written(self, own: int, at: Written, sites: Mapping[Path, int | None]) -> Values:
        add, found = self._facts.add, [(own, at)]
        self.written[own], self.ids[at.owner, at.steps] = at, own
        at.form = "expression" if at.path in sites else at.form
        add("written", own, at.owner, at.form)
        if at.form == "scalar":
            add("written_constant", own, self._constant(at.data))
        elif (site := sites.get(at.path)) is not None:
            add("written_site", own, site)
        for key, data in entries(at.data) if at.form != "expression" else ():
            below = Written(
                at.source, (*at.path, key), data, at.owner, schema_below(at.schema, key)
            )
            add("written_entry", own, self._constant(key), child := self._facts.new(below))
            found += self._written(child, below, sites)
        return found

    def _stored(self, resource: Resource, kind: KindSchema, values: Values) -> None:
        """What the server's stored form keeps of each written value. The rules trust no other."""
        stored, sources = stored_with_sources(outline(resource), kind)
        added_to = {("metadata", "labels"), *assigned_paths(stored, kind)}  # kro adds labels
        added_to |= {path[:-1] for path in added_to}
        for own, at in values:
            kept, is_map = member(stored, *at.steps), map_values(at.schema) is not None
            if isinstance(at.data, dict | list) and isinstance(kept, dict | list):
                is_same = (is_map or at.form == "list") and len(kept) == len(at.data)
                how = "written" if is_same else "extended"
            elif at.form == "expression" and sources.get(at.steps) == (at.steps,):
                how = _fate(at.schema)
            else:
                how = "written" if at.form == "scalar" and kept == at.data else ""
            if how and at.steps in added_to:
                how = "extended" if is_map or isinstance(at.data, dict | list) else ""
            if how:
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
