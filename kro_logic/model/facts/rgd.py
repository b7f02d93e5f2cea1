"""ResourceGraphDefinitions as facts."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from kro_logic.base.json_data import Json, list_at, mapping_at
from kro_logic.base.names import group_of, kind_problem
from kro_logic.base.schema import Schema
from kro_logic.engine.terms import Value, quote
from kro_logic.model.facts.expressions import ExpressionFacts, Scope
from kro_logic.model.facts.form import FormFacts
from kro_logic.model.facts.schemas import Node, SchemaFacts
from kro_logic.model.facts.simpleschema import SimpleSchemaFacts
from kro_logic.model.facts.sites import SiteFacts, uses_of
from kro_logic.model.facts.slots import SlotTree, form_of
from kro_logic.model.facts.store import Facts, Location, Spot
from kro_logic.model.facts.versions import state_previous_versions
from kro_logic.rulebook.checks import closest
from kro_logic.schema.instance import instance_schema
from kro_logic.schema.kinds import KindKey, KindSchema
from kro_logic.schema.selectors import Requirement, ShapeError, requirements
from kro_logic.schema.simple.status import reread
from kro_logic.schema.simple.tree import SimpleSchema
from kro_logic.source.rgd import SCHEMA_PATH, Resource, Rgd, Site

# For a kind without a schema, the known kinds that it may be a slip for; None if it is defined.
Kinds = Mapping[KindKey, KindSchema | Sequence[KindKey] | None]

_LOWER_CAMEL_CASE = re.compile("[a-z][a-zA-Z0-9]*")
_SCOPES = {True: "namespaced", False: "cluster", None: "unstated"}
_CRD = ("apiextensions.k8s.io/v1", "CustomResourceDefinition")


class StatedRgd(NamedTuple):
    id: int
    schema: SimpleSchema
    expressions: ExpressionFacts
    site_ids: dict[Site, int]
    resource_ids: dict[Resource, int]


class ResourceSpot(Spot):
    """`body(Id, Step…)` and `body_key(Id, Step…)` lie in its template or external reference.

    `named(Id)` is its id, wherever that is written.
    """

    __slots__ = ("body_key", "rgd")

    def __init__(self, rgd: Rgd, resource: Resource) -> None:
        super().__init__(rgd.document, resource.path, resource.entry, resource.id)
        self.rgd = rgd
        self.body_key = resource.body_path[-1]

    def locate(self, part: str, arguments: Sequence[Value]) -> list[Location]:
        if part == "named":
            return self.locate("", ()) + [
                Location(self.source, site.path, self.title, offsets=offsets)
                for site in self.rgd.sites
                for offsets in uses_of(self.title, site.text)
            ]
        if part.startswith("body"):
            part, arguments = "key" if part == "body_key" else "value", (self.body_key, *arguments)
        return super().locate(part, arguments or ("id",) * (not part and "id" in self.members()))


class RgdFacts:
    def __init__(self, facts: Facts, object_meta: Schema) -> None:
        self._facts = facts
        self.schemas = SchemaFacts(facts)
        self._simple = SimpleSchemaFacts(facts, self.schemas)
        self._form = FormFacts(facts, self.schemas)
        self._trees: dict[tuple[int, str, bool], SlotTree] = {}
        self._instances = {each: instance_schema({}, each, object_meta) for each in (True, False)}

    def state(self, rgd: Rgd, kinds: Kinds) -> StatedRgd:
        add, document = self._facts.add, rgd.document
        own = self._facts.new(Spot(document, (), document.data, rgd.name))
        add("rgd", own)
        add("instance_scope", own, _SCOPES[rgd.namespaced])
        self._form.state_rgd(rgd, own)
        schema = self._simple.state(own, document, rgd.schema, SCHEMA_PATH)

        nodes = {
            resource: self.schemas.node(found.schema)
            for resource in rgd.resources
            if isinstance(found := kinds.get((resource.api_version, resource.kind)), KindSchema)
        }
        roots = {resource.id: node for resource, node in nodes.items()}
        roots["schema"] = self._instance(rgd, own, schema.spec.id)
        expressions = ExpressionFacts(self._facts, self.schemas, roots)
        sites = SiteFacts(self._facts, rgd, expressions)
        ids = {}
        for resource in rgd.resources:
            ids[resource] = self._resource(rgd, own, resource, kinds)
            if resource.for_each and resource in nodes:
                roots["each"] = nodes[resource]
            self._sites(rgd, own, resource, ids[resource], nodes.get(resource), sites)
            if resource.has_selector:
                self._selector(rgd, resource, sites)
        sites.state_status(own)
        state_previous_versions(self._facts, rgd, own)
        self._borrow(ids, nodes, roots, expressions, sites)
        return StatedRgd(own, schema, expressions, sites.ids, ids)

    def _instance(self, rgd: Rgd, own: int, spec: int) -> Node:
        node = self.schemas.node(self._instances[rgd.namespaced].copy())
        self.schemas.graft(node, "spec", spec)
        self._facts.add("instance_schema", own, node.id)
        return node

    def _resource(self, rgd: Rgd, rgd_id: int, resource: Resource, kinds: Kinds) -> int:
        add, body = self._facts.add, resource.body
        own = self._facts.new(ResourceSpot(rgd, resource))
        add("resource", own, rgd_id, quote(resource.id))
        self._form.state_keys(own, ("spec", "resources", None), resource.entry)
        if isinstance(resource.entry.get("id"), str):
            self._name(own, resource.id)
        add("resource_kind", own, quote(resource.api_version), quote(resource.kind))
        if resource.external:
            add("external", own, "selector" if resource.has_selector else "name")
        found = kinds.get((resource.api_version, resource.kind))
        if isinstance(found, KindSchema):
            add(
                "resource_schema",
                own,
                self.schemas.node(found.schema).id,
                _SCOPES[found.namespaced],
            )
        elif isinstance(resource.entry.get(str(resource.body_path[-1])), dict):
            self._unknown_kind(own, resource, found)
        metadata = mapping_at(body, "metadata")
        if not resource.external and isinstance(resource.entry.get("template"), dict):
            if type(body.get("metadata")) is not dict:
                add("metadata_form", own, _form_at(body, "metadata"))
            for field in ("labels", "annotations"):
                for key, text in mapping_at(metadata, field).items():
                    if "kro.run/" in key:
                        add("metadata_key", own, quote(field), quote(key), quote(key.split("/")[0]))
                        if isinstance(text, str) and "${" not in text:
                            add("metadata_text", own, quote(field), quote(key), quote(text))
        if "namespace" in metadata:
            add("namespace_form", own, _form_at(metadata, "namespace"))
        if resource.external and metadata.get("name") == "":
            add("empty_name", own)
        if dimensions := len(list_at(resource.entry, "forEach")):
            add("dimensions", own, dimensions)
        return own

    def _name(self, place: int | str, name: str) -> None:
        if _LOWER_CAMEL_CASE.fullmatch(name):
            return
        first, *others = re.findall("[a-zA-Z0-9]+", name) or [""]
        first = first.lower() if first.isupper() else first[:1].lower() + first[1:]
        camel = first + "".join(word[0].upper() + word[1:] for word in others)
        self._facts.add("malformed_name", place, quote(camel if camel[:1].isalpha() else "name"))

    def _unknown_kind(
        self, own: int, resource: Resource, similar: Sequence[KindKey] | None
    ) -> None:
        add = self._facts.add
        for field in ("apiVersion", "kind"):
            form, text = _form_at(resource.body, field), str(resource.body.get(field))
            if form == "string" and (
                kind_problem(text) if field == "kind" else text.count("/") > 1
            ):
                form = "malformed"
            add("heading_form", own, quote(field), "expression" if "${" in text else form)
        if similar is not None:
            group = group_of(resource.api_version)
            add("undefined_kind", own, "dotted" if "." in group else "dotless")
            for other_version, other_kind in similar:
                add("similar_kind", own, quote(other_version), quote(other_kind))

    def _sites(
        self,
        rgd: Rgd,
        rgd_id: int,
        resource: Resource,
        own: int,
        node: Node | None,
        sites: SiteFacts,
    ) -> None:
        add = self._facts.add
        for site in resource.for_each:
            iterator = sites.state(site, own, rgd_id)
            add("iterator", iterator, own, quote(site.iterator))
            self._name(f"key({iterator})", site.iterator)
        for site in resource.include_when:
            sites.state(site, own, rgd_id)
        for site in resource.ready_when:
            sites.state(site, own, f"ready({own})" if resource.for_each else rgd_id)

        tree = node and self._tree(resource, node)
        if tree and not resource.external:
            tree.state(rgd.document, resource.body_path, resource.body)
        scope: Scope = f"item({own})" if resource.for_each else rgd_id
        is_crd = (resource.api_version, resource.kind) == _CRD
        for site in resource.fields:
            site_id, steps = sites.state(site, own, scope), site.path[len(resource.body_path) :]
            if steps == ("metadata", "name") or steps == ("metadata", "namespace"):
                add("identity_site", site_id, own, steps[1])
            if is_crd and (steps[0] != "metadata" or len(steps) == 1):
                add("beyond_metadata", site_id)
            # A path that kro cannot read back, as with the key `a[0]`, takes any type.
            if tree and reread(steps) == steps and (slot := tree.slot_at(steps)):
                add("target", site_id, slot.id)
                if slot.node and site.standalone:
                    self.schemas.whole(slot.node)

    def _selector(self, rgd: Rgd, resource: Resource, sites: SiteFacts) -> None:
        add, root = self._facts.add, (*resource.body_path, "metadata", "selector")
        inside = [
            site
            for site in resource.fields
            if site.path[: len(root)] == root and (site.expr or site.error)
        ]
        for site in inside:
            if slot := self._form.slot_at(site.path):
                add("selector_site", sites.ids[site], slot.id)
            if "." in str(site.path[-1]) or site.path[-1] == "":
                add("dotted_key", sites.ids[site])
        with suppress(ShapeError):  # the facts of its form tell of that
            selector = None if inside else mapping_at(resource.body, "metadata")["selector"]
            for path, message, at_key in chain(*map(Requirement.flaws, requirements(selector))):
                spot = self._facts.new(Spot(rgd.document, (*root, *path), None))
                add("literal_selector_flaw", f"key({spot})" if at_key else spot, quote(message))

    def _tree(self, resource: Resource, node: Node) -> SlotTree:
        key = (node.id, resource.kind, resource.external)
        if key not in self._trees:
            tree = self._trees[key] = SlotTree(self._facts, self.schemas, node, resource.kind)
            self._facts.add("root_slot", tree.root.id, node.id)
            if resource.external:
                self._facts.add("reference_root", tree.root.id)
        return self._trees[key]

    def _borrow(
        self,
        ids: dict[Resource, int],
        nodes: dict[Resource, Node],
        roots: dict[str, Node],
        expressions: ExpressionFacts,
        sites: SiteFacts,
    ) -> None:
        """State each collection's `readyWhen` again, as if `each` were of each other kind."""
        looping = [each for each in nodes if each.for_each and each.ready_when]
        lenders = {nodes[resource]: resource for resource in looping}
        for node, lender in lenders.items():
            roots["each"] = node
            for resource in looping:
                for site in resource.ready_when if nodes[resource] is not node else ():
                    if site.expr:
                        root = expressions.state(
                            site.expr, site.text, f"ready({ids[lender]})", None
                        )
                        self._facts.add("borrowed", sites.ids[site], ids[lender], root)


def _form_at(mapping: Mapping[str, Json], key: str) -> str:
    if key not in mapping:
        meant = closest(key, mapping)
        return f"misspelt({quote(meant)})" if meant else "absent"
    value = mapping[key]
    if isinstance(value, str) and not value.strip():
        return "blank" if value else "empty"
    return form_of(value)
