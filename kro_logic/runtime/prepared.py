"""An accepted RGD, prepared once to run for any number of instances."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, partial

from kro_logic.base.json_data import text_at
from kro_logic.base.json_paths import Steps, general
from kro_logic.base.schema import RULES, Schema, as_schema
from kro_logic.cel.evaluator import compile_expression
from kro_logic.cel.syntax import Expr
from kro_logic.cel.values import Value, from_json
from kro_logic.model.compiled import Model
from kro_logic.rulebook.releases import features_of
from kro_logic.runtime.objects import Slots, identity, slots_of, with_kros_labels, with_metadata
from kro_logic.runtime.outlook import Outlook
from kro_logic.runtime.places import Address, place_of
from kro_logic.runtime.reads import ReadIndex
from kro_logic.runtime.results import Object
from kro_logic.runtime.supplied import Sampler, StandIn, within_object
from kro_logic.schema.admission.objects import Admission, admit
from kro_logic.schema.kinds import KindSchema, published
from kro_logic.schema.sharing import map_children
from kro_logic.source.rgd import Resource, Site

Program = Callable[[Mapping[str, Value]], Value]
INSTANCE = "schema"
_GENERATED_PREFIX = 58  # the server adds five random characters to this much of `generateName`


class Runtime:
    def __init__(self, compiled: Model) -> None:
        if compiled.crd is None:
            raise ValueError(f"the RGD `{compiled.rgd.name}` has no CRD, so it cannot run")
        self.compiled = compiled
        self.features = features_of(compiled.options)
        # The fields of `metadata` that kro adds to.
        self.stamped = ["labels", *["annotations"] * ("apply_order_annotation" in self.features)]
        self.rgd = compiled.rgd
        self.kind: KindSchema = published(compiled.crd)[0]
        if compiled.instance_rules:
            rules = [*self.kind.schema.get(RULES, ()), *compiled.instance_rules]
            self.kind = self.kind._replace(held=self.kind.schema | as_schema({RULES: rules}))
        self.resources = {resource.id: resource for resource in self.rgd.resources}
        self.position = {name: position for position, name in enumerate(compiled.order)}
        self._instance_schema = _as_kro_reads_it(self.kind.schema)
        # These two are set before the first run, if at all.
        self.sampler: Sampler | None = None
        # Told the way of each ternary, and with no node, of each `includeWhen`.
        self.on_choice: Callable[[Site, Expr | None, bool], None] | None = None
        # Each of these is made when it is first asked for.
        self.program, self.slots = cache(self._program), cache(self._slots)
        self.stand_in, self.outlook = cache(self._stand_in), cache(self._outlook)

    def admit(self, data: Object, namespace: str = "default") -> Admission:
        """The instance as the API server stores it, if it has no violations."""
        stored, violations = admit(data, self.kind)
        if self.kind.namespaced and not identity(stored).namespace:
            stored = with_metadata(stored, namespace=namespace)
        if not identity(stored).name:
            prefix = text_at(stored["metadata"], "generateName")
            stored = with_metadata(stored, name=prefix[:_GENERATED_PREFIX] + "xxxxx")
        return Admission(stored, violations)

    def _program(self, site: Site) -> Program:
        assert site.expr
        types = self.compiled.fixed_operands.get(site.path, {})
        calls = site.expr.walk() if types else ()
        fixed = {call: name for call in calls if (name := types.get((call.start, call.end)))}
        told = partial(self.on_choice, site) if self.on_choice else None
        return compile_expression(site.expr, "kro", fixed, self.features, told)

    def references(self, site: Site) -> frozenset[str]:
        return self.compiled.references.get(site.index, frozenset())

    def dependencies(self, resource: Resource) -> list[str]:
        return self.compiled.dependencies.get(resource.id, [])

    def schema(self, name: str) -> Schema | None:
        """Of the instance, or of one object of a resource."""
        if name == INSTANCE:
            return self._instance_schema
        kind = self.compiled.schemas.get(name)
        return kind.schema if kind else None

    def value_of(self, name: str, data: Object) -> Value:
        """The instance, or one object of a resource, as expressions see it."""
        return from_json(data, None if "plain_objects" in self.features else self.schema(name))

    def as_sent(self, data: Object) -> Object:
        """A rendered object as the API server gets it, less what kro adds."""
        for field in self.stamped:
            data = with_kros_labels(data, {}, field)
        return data

    def allows_items(self, count: int) -> bool:
        most = self.compiled.options.rgd_max_collection_size
        return count <= most or "unlimited_collections" in self.features

    @cached_property
    def read_back(self) -> set[str]:
        """The resources whose objects some expression sees."""
        nodes = (node for site in self.rgd.status if site.expr for node in site.expr.walk())
        named = {node.name.removeprefix(".") for node in nodes if node.kind == "ident"}
        awaited = {each.id for each in self.rgd.resources if each.ready_when}
        return named.union(awaited, *self.compiled.references.values())

    @cached_property
    def waves(self) -> dict[str, int]:
        """The layer of each resource, from 1. Those that nothing depends on are in the last."""
        heights = dict.fromkeys(self.position, 0)
        for name in reversed(self.position):
            for dependency in self.dependencies(self.resources[name]):
                heights[dependency] = max(heights[dependency], heights[name] + 1)
        layers = max(heights.values()) + 1
        return {name: layers - height for name, height in heights.items()}

    def is_namespaced(self, resource: Resource) -> bool:
        kind = self.compiled.schemas.get(resource.id)
        return kind is None or kind.namespaced is not False

    def _slots(self, resource: Resource) -> Slots:
        return slots_of(expressions(resource.fields), resource.body_path)

    def _stand_in(self, name: str) -> StandIn:
        resource, schema = self.resources.get(name), self._schemas[name]
        return StandIn(resource, schema, self.reads.objects[name], self.likely_places, self.sampler)

    @cached_property
    def reads(self) -> ReadIndex:
        return ReadIndex(self.rgd, self._schemas)

    def _outlook(self, placeholders: frozenset[Steps]) -> Outlook:
        return Outlook(self.compiled, self._schemas, self.reads, placeholders)

    @cached_property
    def _schemas(self) -> dict[str, Schema]:
        return {name: self.schema(name) or {} for name in (INSTANCE, *self.resources)}

    def likely_places(self) -> Iterator[Address]:
        """Those that its stand-ins may ask about."""
        for name, schema in self._schemas.items():
            resource = self.resources.get(name)
            for place in (each for root in self.reads.objects[name] for each in root.subtree()):
                yield place_of(resource, schema, general(within_object(resource, place.path)))


def expressions(sites: list[Site]) -> list[Site]:
    return [site for site in sites if site.expr]


def ternaries(site: Site) -> list[Expr]:
    return [n for n in site.expr.walk() if n.name == "_?_:_" and n.args] if site.expr else []


def _as_kro_reads_it(schema: Schema) -> Schema:
    """kro's own copy of the instance's schema has no status, and has lost its list types."""

    def plain(node: Schema) -> Schema:
        copy = map_children(node, plain)
        copy.pop("x-kubernetes-list-type", None)
        return copy

    properties = schema["properties"] | {"spec": plain(schema["properties"].get("spec", {}))}
    properties.pop("status", None)
    return {**schema, "properties": properties}
