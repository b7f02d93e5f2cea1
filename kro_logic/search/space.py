"""All the instances of one RGD, stated for the rules in `rules/search/`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property, partial
from itertools import chain, permutations, product
from math import prod

from kro_logic.base import limits
from kro_logic.base.json_data import member
from kro_logic.base.json_paths import Path
from kro_logic.base.schema import RULES, as_schema, rule_texts
from kro_logic.cel.parser import parsed
from kro_logic.cel.syntax import Expr
from kro_logic.cel.values import Map, UInt
from kro_logic.engine.terms import Term, quote
from kro_logic.model.compiled import Model
from kro_logic.model.facts.expressions import ExprNode
from kro_logic.model.facts.store import Thing
from kro_logic.model.flow import NOWHERE, POSITION
from kro_logic.runtime.objects import slots_of
from kro_logic.runtime.prepared import INSTANCE, Runtime, expressions
from kro_logic.runtime.results import Object
from kro_logic.search.effort import Dimension, Effort
from kro_logic.search.flaws import Flaw, examined
from kro_logic.search.flows import Flow, pour, shapes
from kro_logic.search.inputs import Input, Inputs
from kro_logic.search.lexicon import Lexicon
from kro_logic.search.questions import Question
from kro_logic.search.templates import Template
from kro_logic.search.tracing import Trace, tested, trace
from kro_logic.source.rgd import Resource, Site
from kro_logic.values import clashes
from kro_logic.values.candidates import Candidates, is_free
from kro_logic.values.fields import COMPARISONS, Field, instance_field
from kro_logic.values.targets import SELECTING, Target, Targets

_TURNS = 4000  # that `search.lp` has room for
_TOTAL = ("_&&_", "_||_", "!_", "_?_:_", "_[_]", "_[?_]", "size", "orValue", "hasValue")
_GUESSED_ITEMS = 4  # of a list that functions make


class Space:
    """Traces the RGD when it is made. More may be asked of `instance` until `state` is called.

    With a `leader`, the RGD reads that one's instance, and is stated along with it.
    """

    def __init__(
        self,
        compiled: Model,
        lexicon: Lexicon,
        targets: Targets,
        needs: Collection[str],
        leader: Space | None = None,
    ) -> None:
        assert compiled.crd
        self.compiled = compiled
        self.effort: Effort = leader.effort if leader else Effort()
        lexicon.efforts[compiled.expressions] = self.effort
        self.sites = {own: site for site, own in compiled.site_ids.items()}
        self.resources = {own: resource for resource, own in compiled.resource_ids.items()}
        self.traces: dict[Site, Trace] = {}
        self.kinds = {
            resource: compiled.schemas.get(resource.id) or targets.unknown_kind(resource)
            for resource in compiled.rgd.resources
        }
        self.facts = lexicon.facts
        self._lexicon = lexicon
        self._targets = targets
        self._needs = needs
        self.values = lexicon.values
        self.ids = lexicon.ids
        lexicon.turns[compiled.id] = lambda own: self._turns[own]
        version = compiled.crd["spec"]["versions"][0]
        spec = member(version, "schema", "openAPIV3Schema", "properties", "spec") or {}
        rules = member(version, "schema", "openAPIV3Schema", RULES) or []
        rules = [*rules, *compiled.instance_rules]
        self.instance: Field = instance_field(as_schema(spec), rules)
        self._candidates: Candidates = Candidates(
            "odd_values" in needs, compiled.options.rgd_max_collection_size
        )
        namespaced = compiled.rgd.namespaced
        self.inputs: Inputs = Inputs(
            lexicon, compiled.id, self._candidates, self.effort, namespaced
        )
        self._readers = [self]
        if leader:
            self.instance, self._candidates = leader.instance, leader._candidates
            self.inputs = leader.inputs
            leader._readers.append(self)
        self._is_flawed = False
        self.has_odd = "odd_values" in needs
        self.questions: list[Question] = []
        self.read_sites: dict[str, set[Site]] = defaultdict(set)  # of each resource, by others
        self.scopes: dict[Resource, Mapping[str, Flow]] = {}
        self._by_text: dict[str, Trace] = {}
        self.templates: dict[Resource, Template] = {}
        self.scope: dict[str, Flow] = {INSTANCE: Flow((self.instance,))}
        self._external = {resource.id for resource in compiled.rgd.resources if resource.external}
        by_id = {resource.id: resource for resource in compiled.rgd.resources}
        for name in compiled.order:
            self._trace_resource(by_id[name])
        for site in expressions(compiled.rgd.status):
            if site.role == "status" and site.path[3] not in ("state", "conditions"):
                self._trace(site, self.scope)
                self._write_anywhere(site)

    @property
    def is_idle(self) -> bool:
        """Whether it has no expression, no flaw, and no object whose identity could go wrong."""
        kinds = {(each.api_version, each.kind) for each in self.templates}
        is_plain = len(kinds) == len(self.templates) and self.compiled.rgd.namespaced
        return is_plain and not (self.traces or self._is_flawed or self.questions)

    def state(self) -> None:
        self._trace_rules(self.instance)
        for reader in self._readers:
            reader._suggest_values()
        self._root = self.inputs.state(self.instance)
        for reader in self._readers:
            reader._state_reading(self._root)

    def ask(self, question: Question) -> None:
        self.questions.append(question)
        self.state_question(question)

    def target_of(self, resource: Resource) -> Target:
        return self._targets.root(self.kinds[resource])

    def state_question(self, question: Question) -> None:
        question.id = self.facts.new(question)
        resource = self.compiled.resource_ids[question.resource]
        self.facts.add("object_question", question.id, question.topic, resource)

    @cached_property
    def runtime(self) -> Runtime:
        return Runtime(self.compiled)

    def fields_behind(self, site: Site, whole: bool = True) -> set[Field]:
        """Those that its value may turn on, also through what it reads of other resources."""
        found = self.traces[site]
        fields = {*found.reached, *(found.flow.whole().inputs if whole else ())}
        for name in self.compiled.references.get(site.index, ()):
            fields.update(*map(self.fields_behind, self.read_sites[name]))
        return fields

    def _suggest_values(self) -> None:
        self._note_echoes()
        for keys, joined in (each for found in self.traces.values() for each in found.lookups):
            clashes.note_keys(keys, shapes(joined), self._candidates)
        if "identities" in self._needs:
            self._state_identities()

    def _state_reading(self, root: Input) -> None:
        add, rgd = self.facts.add, self.compiled.id
        spec = root.children["spec"]
        add("searched_rgd", rgd, root.id, spec.id)
        add("instance_namespace", rgd, root.children["metadata"].children["namespace"].id)
        if "absent_spec" in self._needs and "default" not in spec.field.schema:
            add("spec_may_be_absent", spec.id)
        self._state_constants(self.compiled.expressions.nodes())
        for position, (resource, own) in enumerate(self.compiled.resource_ids.items()):
            add("listed_at", own, position)
            for entries in (resource.include_when, resource.for_each):
                for at, site in enumerate(expressions(entries)):
                    add("listed_at", self.compiled.site_ids[site], at)
            if len(sites := expressions(resource.for_each)) > 1:
                self.effort.narrow([self._estimate(site) for site in sites])

    def state_coverage(self) -> None:
        """The facts of `rules/search/proof/`."""
        nodes = self.compiled.expressions.nodes
        known = len(nodes())
        for own in self.inputs.state_coverage():
            for expr, text in _creation_rules(own.field):
                self.facts.add("sifting_rule", own.id, *self._state_rule(expr, text))
        self._state_constants(nodes()[known:])
        for node in self.effort.skipped:
            if isinstance(node, ExprNode):
                self.facts.add("cut_short", node.id)

    def instance_with(self, choices: Iterable[Term]) -> Object:
        """The instance that has these `picks(Input, Value)`, and nothing else to spare."""
        picks = {self.facts.thing(each.args[0], Input): str(each.args[1]) for each in choices}
        return self.instance_of(picks)

    def instance_of(self, picks: Mapping[Input, str]) -> Object:
        document, rgd = self.inputs.document(self._root, picks), self.compiled.rgd
        if self._root.children["spec"] not in picks:
            document.setdefault("spec", {})
        return {"apiVersion": rgd.api_version, "kind": rgd.kind, "metadata": None} | document

    @cached_property
    def _turns(self) -> dict[int, int]:
        nodes = (node.id for node in self.compiled.expressions.nodes())
        return {own: at % _TURNS for at, own in enumerate(chain(self.resources, self.sites, nodes))}

    def _estimate(self, site: Site) -> Dimension:
        assert site.expr
        flow, candidates = self.traces[site].flow, self._candidates
        inputs = [own for own in self.inputs.all if own.field in flow.inputs + flow.measured]
        sizes = [len(flow.built), *(len(own.items or own.children) for own in inputs)]
        sizes += (each for own in inputs for each in own.ordinary if type(each) is int)
        sizes += (e.value for e in site.expr.walk() if e.kind == "literal" and e.name == "int")
        members = (each for field in flow.fields for each in field.below() if each.is_scalar)
        values = prod(len(candidates.others(each)) + 1 for each in members)
        node = self.compiled.expressions.node_of(site.expr, site.text, self.compiled.id)
        return Dimension(node, min(max(sizes) or _GUESSED_ITEMS, limits.SEARCH_LIST_ITEMS), values)

    def _note_echoes(self) -> None:
        """A test of what another resource holds does not suggest the value to an instance."""
        names = {resource.id for resource in self.templates}
        met: dict[bool, set[tuple[Field, object]]] = {False: set(), True: set()}
        for found in self.traces.values():
            for call, operands in found.given.items():
                if call.name in COMPARISONS:
                    is_echo = any(e.kind == "ident" and e.name in names for e in call.walk())
                    for one, other in permutations(operands):
                        met[is_echo].update(product(one.inputs, other.constants))
        for field, constant in met[True] - met[False]:
            field.echoed += (constant,)

    def _trace(self, site: Site, scope: Mapping[str, Flow]) -> Flow:
        assert site.expr
        shared = self._by_text if scope is self.scope else {}
        if site.text not in shared:
            shared[site.text] = trace(site.expr, scope)
            for flow, text in shared[site.text].equations:
                clashes.note_equation(shapes(flow), text)
        found = self.traces[site] = shared[site.text]
        self._lexicon.sources[self.compiled.site_ids[site]] = partial(self._sources, found)
        return found.flow

    def _sources(self, found: Trace) -> list[int]:
        fields = {*found.flow.sources, *found.flow.fields, *found.rough}
        return [self.ids[field] for field in fields if field in self.ids and is_free(field)]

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
                field.note_call("loop")
        scope = {**self.scope, **iterators} if iterators else self.scope
        self.scopes[resource] = scope
        sites = expressions(resource.fields)
        root = self._targets.root(SELECTING if resource.has_selector else self.kinds[resource])
        for site in expressions(resource.for_each):
            assert site.expr
            node = self.compiled.expressions.node_of(site.expr, site.text, self.compiled.id)
            self.effort.loop_sizes[node] = sum(1 for s in sites if s.expr for _ in s.expr.walk())
        is_written = "writes" in self._needs and not resource.external
        related = []
        for site in sites:
            flow = self._trace(site, scope)
            if is_written or (resource.has_selector and "writes" in self._needs):
                related += [site] * self._write(
                    site, site.path[len(resource.body_path) :], root, flow
                )
        slots = slots_of(sites, resource.body_path)
        template = self.templates[resource] = Template(
            self.facts,
            self._lexicon.values,
            self.compiled.id,
            resource,
            self.kinds[resource],
            slots,
            self._filling,
        )
        own = self.compiled.resource_ids[resource]
        for each in (
            examined(resource, template.kind, template.examination, related) if is_written else ()
        ):
            if isinstance(each, Flaw):
                self._is_flawed = True
                keyword = quote(each.violation.keyword)
                self.facts.add("template_flaw", own, self.facts.new(each), keyword)
            else:
                self.ask(each)
        self.read_sites[resource.id].update(expressions(resource.for_each))
        seen = Flow(parts=(template.root,))
        if lists:
            sizes = tuple(field for flow in lists for field in flow.inputs + flow.measured)
            seen = Flow(built=((POSITION, seen),), measured=sizes)
        self.scope[resource.id] = NOWHERE if resource.has_selector else seen
        if not resource.has_selector:
            self.facts.add("template_root", own, template.root.id)
            self._trace_readiness(resource, Flow(parts=(template.root,)))

    def _trace_readiness(self, resource: Resource, seen: Flow) -> None:
        for site in expressions(resource.ready_when):
            assert site.expr
            if any(
                each.kind in ("call", "method") and _may_fail(each) for each in site.expr.walk()
            ):
                self._trace(site, {"each" if resource.for_each else resource.id: seen})
                self.facts.add("computes_readiness", self.compiled.site_ids[site])

    def _filling(self, index: int) -> tuple[int, Flow]:
        site = self.compiled.rgd.sites[index]
        self.read_sites[self.compiled.rgd.resources[int(site.path[2])].id].add(site)
        return self.compiled.site_ids[site], self.traces[site].flow

    def _write(self, site: Site, path: Path, target: Target, flow: Flow) -> bool:
        """Gives whether the value may break what its target alone does not show."""
        for step in path:
            target = target.at(step)
        pour(flow, target)
        demands = "constrained" if target.is_constrained else "typed"
        self.facts.add("site_target", self.compiled.site_ids[site], self.ids[target], demands)
        return target.relates_values

    def awaits_cluster(self, site: Site) -> bool:
        assert site.expr
        names = self.compiled.references.get(site.index, frozenset())
        if not names.isdisjoint(self._external):
            return True
        is_likely = names and "status" in site.text
        return bool(is_likely) and any(node.name == "status" for node in site.expr.walk())

    def _write_anywhere(self, site: Site) -> None:
        if "writes" in self._needs:
            self.facts.add(
                "site_target",
                self.compiled.site_ids[site],
                self.ids[self._targets.anywhere],
                "typed",
            )

    def _trace_rules(self, field: Field) -> None:
        """A `validation` rule reads fields too. Those of a scalar only sift its candidates."""
        for expr, text in _creation_rules(field):
            tested(trace(expr, {"self": Flow((field,))}).flow)
            if not field.is_scalar:
                self.inputs.rules.setdefault(field, []).append(self._state_rule(expr, text))
        if field.element:
            for key in field.schema.get("x-kubernetes-list-map-keys", ()):
                field.element.member(key)
        for below in list(field.below()):
            self._trace_rules(below)

    def _state_rule(self, expr: Expr, text: str) -> tuple[int, int]:
        scope = self.facts.new(Thing())
        return scope, self.compiled.expressions.state(expr, text, scope, None)

    def _state_identities(self) -> None:
        rivals: dict[tuple[str, str], list[Resource]] = defaultdict(list)
        for resource in self.templates:
            if not resource.external:
                rivals[resource.api_version, resource.kind].append(resource)
        for group in rivals.values():
            is_contested = len(group) > 1 or bool(group[0].for_each)
            if not is_contested and self.compiled.rgd.namespaced:
                continue
            parts = [dict(self._identity(resource)) for resource in group]
            for name in ("name", "namespace") if is_contested else ():
                flows = [part[name] for part in parts if name in part]
                for field in (field for flow in flows for field in flow.inputs):
                    field.note_name()
                if "odd_values" in self._needs:
                    names = (shape for flow in flows for shape in shapes(flow))
                    clashes.note_clashes(names, self._candidates)

    def _identity(self, resource: Resource) -> Iterator[tuple[str, Flow]]:
        own = self.compiled.resource_ids[resource]
        namespace = Flow((self.instance.named["metadata"].named["namespace"],))
        for metadata in self.templates[resource].metadata():
            for name in ("name", "namespace"):
                what, flow = metadata.member(name)
                if name == "namespace" and not what.startswith(("site", "value")):
                    what, flow = 'value(scalar(string,""))', namespace
                if what.startswith(("site", "value")):
                    self.facts.add("identity_part", own, name, what)
                    yield name, flow

    def _state_constants(self, nodes: Iterable[ExprNode]) -> None:
        for node in nodes:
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
            self.facts.add("constant", node.id, node.scope, term)


def _may_fail(call: Expr) -> bool:
    """For another reason than that something is not there yet."""
    return call.name not in COMPARISONS and call.name not in _TOTAL


def _creation_rules(field: Field) -> Iterator[tuple[Expr, str]]:
    for text in rule_texts(field.schema):
        expr = parsed(text)
        if expr and not any(e.kind == "ident" and e.name == "oldSelf" for e in expr.walk()):
            yield expr, text
