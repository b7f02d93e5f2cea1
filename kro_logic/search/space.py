"""All the instances of one RGD, stated for the rules in `rules/search/`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from kro_logic.base.schema import RULES, as_schema
from kro_logic.cel.parser import parse
from kro_logic.cel.syntax import CelSyntaxError
from kro_logic.cel.values import Map, UInt
from kro_logic.engine.terms import quote
from kro_logic.model.facts.store import Thing
from kro_logic.runtime.objects import slots_of
from kro_logic.runtime.prepared import INSTANCE, expressions
from kro_logic.schema.kinds import member
from kro_logic.search import clashes
from kro_logic.search.candidates import Candidates, is_exhausted, is_free
from kro_logic.search.effort import Effort
from kro_logic.search.fields import Field, instance_field
from kro_logic.search.flaws import flaws_of
from kro_logic.search.flows import NOWHERE, POSITION, Flow
from kro_logic.search.inputs import Input, Inputs
from kro_logic.search.lexicon import Lexicon
from kro_logic.search.targets import Target, Targets
from kro_logic.search.templates import Template
from kro_logic.search.tracing import Trace, tested, trace
from kro_logic.source.document import Path
from kro_logic.source.rgd import Resource, Site

if TYPE_CHECKING:
    from kro_logic.model.compiled import Model


class Extent(NamedTuple):
    """How much to state. What no selected rule looks at costs nothing."""

    odd_values: bool
    absent_spec: bool
    writes: bool
    identities: bool


class Space:
    """Traces the RGD when it is made. More may be asked of `instance` until `state` is called."""

    def __init__(self, compiled: Model, lexicon: Lexicon, targets: Targets, extent: Extent) -> None:
        assert compiled.crd
        self.compiled = compiled
        self.effort = lexicon.efforts[compiled.expressions] = Effort()
        self.sites = {own: site for site, own in compiled.site_ids.items()}
        self.resources = {own: resource for resource, own in compiled.resource_ids.items()}
        self.traces: dict[Site, Trace] = {}
        self.kinds = {
            resource: compiled.schemas.get(resource.id) or targets.unknown_kind(resource)
            for resource in compiled.rgd.resources
        }
        self._facts = lexicon.facts
        self._lexicon = lexicon
        self._targets = targets
        self._extent = extent
        version = compiled.crd["spec"]["versions"][0]
        spec = member(version, "schema", "openAPIV3Schema", "properties", "spec") or {}
        self.instance = instance_field(as_schema(spec))
        self._candidates = Candidates(extent.odd_values)
        self._inputs = Inputs(
            self._facts,
            compiled.id,
            lexicon.values,
            self._candidates,
            self.effort,
            compiled.rgd.namespaced,
        )
        self._rule_traces: dict[Field, list[Trace]] = defaultdict(list)
        self._last: tuple[Mapping[Input, str], dict[str, Any]] | None = None
        self._by_text: dict[str, Trace] = {}
        self._templates: dict[Resource, Template] = {}
        self.scope: dict[str, Flow] = {INSTANCE: Flow((self.instance,))}
        by_id = {resource.id: resource for resource in compiled.rgd.resources}
        for name in compiled.order:
            self._trace_resource(by_id[name])
        for site in expressions(compiled.rgd.status):
            if site.role == "status" and site.path[3] not in ("state", "conditions"):
                self._trace(site, self.scope)
                self._write_anywhere(site)

    def state(self) -> None:
        add, rgd = self._facts.add, self.compiled.id
        self._trace_rules(self.instance)
        for keys, joined in (each for found in self.traces.values() for each in found.lookups):
            clashes.note_keys(keys, joined, self._candidates)
        if self._extent.identities:
            self._state_identities()
        self._root = self._inputs.state(self.instance)
        spec = self._root.children["spec"]
        add("searched_rgd", rgd, self._root.id, spec.id)
        add("instance_namespace", rgd, self._root.children["metadata"].children["namespace"].id)
        if self._extent.absent_spec and "default" not in spec.field.schema:
            add("spec_may_be_absent", spec.id)
        self._state_constants()
        for resource in self._templates:
            for site in expressions(resource.include_when):
                if self.is_approximate(site):
                    add("approximate", self.compiled.site_ids[site])

    def witness(self, picks: Mapping[Input, str]) -> dict[str, Any]:
        rgd = self.compiled.rgd
        if self._last is None or self._last[0] != picks:
            self._last = picks, self._inputs.document(self._root, picks)
        document = self._last[1]
        if self._root.children["spec"] not in picks:
            document.setdefault("spec", {})
        heading = {"apiVersion": rgd.api_version, "kind": rgd.kind, "metadata": None}
        return heading | document

    def is_approximate(self, site: Site) -> bool:
        """Whether some instance may take the expression down a path that no candidate does."""
        found = self.traces[site]
        reads_others = bool(self.compiled.references.get(site.index))
        if reads_others and (found.rough or site.role == "include_when"):
            return True
        holders = {holder for field in found.reached for holder in field.lineage()}
        rules = (rule for holder in holders for rule in self._rule_traces.get(holder, ()))
        return not all(
            all(map(is_exhausted, each.rough))
            and all(map(self._candidates.has_every_class, each.reached))
            for each in (found, *rules)
        )

    def _trace(self, site: Site, scope: Mapping[str, Flow]) -> Flow:
        assert site.expr
        shared = self._by_text if scope is self.scope else {}
        if site.text not in shared:
            shared[site.text] = trace(site.expr, scope)
            for flow, text in shared[site.text].equations:
                clashes.note_equation(flow, text)
        found = self.traces[site] = shared[site.text]
        self._lexicon.sources[self.compiled.site_ids[site]] = partial(_sources, found)
        return found.flow

    def _trace_resource(self, resource: Resource) -> None:
        for site in expressions(resource.include_when):
            tested(self._trace(site, self.scope))
            for field in self.traces[site].rough:
                field.is_in_condition = True
        iterators, lists = {}, []
        for site in expressions(resource.for_each):
            lists.append(self._trace(site, self.scope))
            iterators[site.iterator] = lists[-1].members()
            self._write_anywhere(site)
            for field in lists[-1].fields + lists[-1].measured:
                field.calls.add("loop")
        scope = {**self.scope, **iterators} if iterators else self.scope
        sites = expressions(resource.fields)
        root = self._targets.root(self.kinds[resource])
        for site in expressions(resource.for_each):
            assert site.expr
            node = self.compiled.expressions.node_of(site.expr, site.text, self.compiled.id)
            self.effort.loop_sizes[node] = sum(1 for s in sites if s.expr for _ in s.expr.walk())
        is_written = self._extent.writes and not resource.external
        for site in sites:
            flow = self._trace(site, scope)
            if is_written:
                self._write(site, site.path[len(resource.body_path) :], root, flow)
        slots = slots_of(sites, resource.body_path)
        template = self._templates[resource] = Template(
            self._facts,
            self._lexicon.values,
            self.compiled.id,
            resource,
            self.kinds[resource],
            slots,
            self._filling,
        )
        own = self.compiled.resource_ids[resource]
        for flaw in flaws_of(resource, slots, root) if is_written else ():
            self._facts.add("template_flaw", own, self._facts.new(flaw), quote(flaw.keyword))
        seen = Flow(parts=(template.root,))
        if lists:
            sizes = tuple(field for flow in lists for field in flow.inputs + flow.measured)
            seen = Flow(built=((POSITION, seen),), measured=sizes)
        self.scope[resource.id] = NOWHERE if resource.has_selector else seen
        if not resource.has_selector:
            self._facts.add("template_root", own, template.root.id)

    def _filling(self, index: int) -> tuple[int, Flow]:
        site = self.compiled.rgd.sites[index]
        return self.compiled.site_ids[site], self.traces[site].flow

    def _write(self, site: Site, path: Path, target: Target, flow: Flow) -> None:
        for step in path:
            target = target.below(step)
        flow.pour(target)
        demands = "constrained" if target.is_constrained else "typed"
        self._facts.add("site_target", self.compiled.site_ids[site], target.id, demands)

    def _write_anywhere(self, site: Site) -> None:
        if self._extent.writes:
            self._facts.add(
                "site_target", self.compiled.site_ids[site], self._targets.anywhere.id, "typed"
            )

    def _trace_rules(self, field: Field) -> None:
        """A `validation` rule reads fields too. Those of a scalar only sift its candidates."""
        for entry in field.schema.get(RULES, ()):
            text = entry.get("rule", "")
            try:
                expr = parse(text, backticks=False)
            except CelSyntaxError:
                continue
            if any(node.kind == "ident" and node.name == "oldSelf" for node in expr.walk()):
                continue
            found = trace(expr, {"self": Flow((field,))})
            tested(found.flow)
            self._rule_traces[field].append(found)
            if not field.is_scalar:
                scope = self._facts.new(Thing())
                field.rules.append(
                    (scope, self.compiled.expressions.state(expr, text, scope, None))
                )
        if field.element:
            for key in field.schema.get("x-kubernetes-list-map-keys", ()):
                field.element.member(key)
        for below in list(field.below()):
            self._trace_rules(below)

    def _state_identities(self) -> None:
        rivals: dict[tuple[str, str], list[Resource]] = defaultdict(list)
        for resource in self._templates:
            if not resource.external:
                rivals[resource.api_version, resource.kind].append(resource)
        for group in rivals.values():
            is_contested = len(group) > 1 or bool(group[0].for_each)
            if not is_contested and self.compiled.rgd.namespaced:
                continue
            parts = [dict(self._identity(resource)) for resource in group]
            for name in ("name", "namespace") if is_contested else ():
                flows = [part[name] for part in parts if name in part]
                for flow in flows:
                    clashes.note_repeats(flow)
                if self._extent.odd_values:
                    clashes.note_clashes(flows, self._candidates)

    def _identity(self, resource: Resource) -> Iterator[tuple[str, Flow]]:
        own = self.compiled.resource_ids[resource]
        namespace = Flow((self.instance.named["metadata"].named["namespace"],))
        for metadata in self._templates[resource].metadata():
            for name in ("name", "namespace"):
                what, flow = metadata.member(name)
                if name == "namespace" and not what.startswith(("site", "value")):
                    what, flow = 'value(scalar(string,""))', namespace
                if what.startswith(("site", "value")):
                    self._facts.add("identity_part", own, name, what)
                    yield name, flow

    def _state_constants(self) -> None:
        for node in self.compiled.expressions.nodes():
            expr = node.expr
            if expr.kind == "literal":
                value = UInt(expr.value) if expr.name == "uint" else expr.value
            elif expr.args or expr.kind == "ident":
                continue
            elif expr.kind == "call":
                value = self._lexicon.constant(expr)
            else:
                value = [] if expr.kind == "list" else Map()
            term = self._lexicon.values.term(value)
            self.effort.mark(term)
            self._facts.add("constant", node.id, node.scope, term)


def _sources(found: Trace) -> list[int]:
    fields = {*found.flow.sources, *found.flow.fields, *found.rough}
    return [field.id for field in fields if field.id >= 0 and is_free(field)]
