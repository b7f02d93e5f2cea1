"""kro's runtime for one instance: which resources are included, and what objects they become."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import product, takewhile
from typing import NamedTuple

from kro_logic.base import limits
from kro_logic.base.json_data import mapping_at
from kro_logic.base.json_paths import Path, Steps, general
from kro_logic.cel.values import Value, from_json
from kro_logic.runtime.cluster import Cluster
from kro_logic.runtime.evaluation import Evaluation, Halt
from kro_logic.runtime.objects import (
    INDEX_LABEL,
    NAMESPACE,
    ORDER_ANNOTATION,
    Identity,
    filled,
    identity,
    kros_labels,
    with_kros_labels,
    with_metadata,
)
from kro_logic.runtime.outlook import Outlook
from kro_logic.runtime.prepared import INSTANCE, Runtime, expressions
from kro_logic.runtime.results import Cause, Object, Reason, ResourceResult
from kro_logic.schema.admission.applying import unstored_paths
from kro_logic.schema.admission.objects import stored_form
from kro_logic.schema.selectors import Requirement, ShapeError, requirements
from kro_logic.source.rgd import Resource


class Reconciled(NamedTuple):
    """An object after the API server, or its own controller, has had it."""

    data: Object
    unset: frozenset[Path] = frozenset()  # where nothing will ever stand


class Run:
    """Resources are worked out when asked for, each with only what it depends on.

    `instance` is as admitted. With `assume_ready`, no `readyWhen` is evaluated, and samples stand
    wherever the cluster would supply a value. With `assume_rendered` as well, a resource whose
    template waits or fails holds nothing back: its dependents read samples.

    `placeholders` are paths at which the instance does not hold its real value. A nested instance
    has a `parent`, with the resource that it comes from. `controller` reconciles applied objects.
    """

    def __init__(
        self,
        runtime: Runtime,
        instance: Object,
        cluster: Cluster | None = None,
        *,
        assume_ready: bool = False,
        assume_rendered: bool = False,
        placeholders: Iterable[Path] = (),
        parent: tuple[Run, Resource] | None = None,
        controller: Callable[[Run, Resource, Object], Reconciled] | None = None,
    ) -> None:
        self.runtime = runtime
        self.parent = parent
        self.unset: dict[str, set[Steps]] = {}  # by resource, where nothing will ever stand
        self._placeholders = placeholders
        self._controller = controller
        self.instance = runtime.stand_in(INSTANCE).under(instance) if assume_ready else instance
        self.evaluation = Evaluation(runtime)
        self.scope: dict[str, Value] = {INSTANCE: runtime.value_of(INSTANCE, self.instance)}
        self._cluster = cluster or Cluster()
        self.assume_ready = assume_ready
        self._assume_rendered = assume_rendered
        self._results: dict[str, ResourceResult] = {}
        self._characters = 0
        self._undecided: set[str] = set()  # those whose inclusion waits or fails

    @cached_property
    def placeholders(self) -> frozenset[Path]:
        """Those that were given, and what the parent fills in from its cluster."""
        paths = list(self._placeholders)
        if self.parent:
            run, resource = self.parent
            paths += (
                site.path[len(resource.body_path) :]
                for site in resource.fields
                if site.expr and run.outlook.of_value("from_cluster", site, site.expr)
            )
            paths += run.placeholders & {NAMESPACE}
        # One unknown item makes its list unknown, since a read need not say which it takes.
        return frozenset(tuple(takewhile(lambda step: type(step) is str, path)) for path in paths)

    @property
    def outlook(self) -> Outlook:
        return self.runtime.outlook(self.placeholders)

    def resource(self, name: str) -> ResourceResult:
        """One resource by itself: a collision with another shows only in `resources`."""
        needed, pending = set(), [name]
        while pending:
            current = pending.pop()
            if current not in needed and current not in self._results:
                needed.add(current)
                pending += self.runtime.dependencies(self.runtime.resources[current])
        for current in sorted(needed, key=self.runtime.position.__getitem__):
            self._results[current] = self._process(self.runtime.resources[current])
        return self._results[name]

    def resources(self) -> dict[str, ResourceResult]:
        """Every resource, in kro's order. Of two with one object, the later has failed."""
        results = {name: self.resource(name) for name in self.runtime.position}
        if "shared_identities" in self.runtime.features:
            return results
        owners: dict[Identity, str] = {}
        for name, result in results.items():
            resource = self.runtime.resources[name]
            if cause := _collision(resource, self.identities(resource, result.objects), owners):
                results[name] = ResourceResult(name, "failed", [], (cause,), result.observed)
        return results

    def identities(self, resource: Resource, objects: list[Object]) -> list[Identity]:
        found = list(map(identity, objects))
        if self.runtime.is_namespaced(resource):
            return found
        return [each._replace(namespace="") for each in found]

    def _process(self, resource: Resource) -> ResourceResult:
        try:
            self._decide_inclusion(resource)
        except Halt as halt:
            if halt.causes[0].effect != "skipped":
                self._undecided.add(resource.id)
            return ResourceResult(resource.id, halt.causes[0].effect, [], halt.causes)
        try:
            self._await(resource, self.runtime.dependencies(resource))
            desired = self._desired(resource)
            observed = self._observe(resource, desired)
        except Halt as halt:
            sampled = self._bind(
                resource, [self._made_up(resource)] if self._assume_rendered else None
            )
            return ResourceResult(resource.id, halt.causes[0].effect, [], halt.causes, sampled)
        self._bind(resource, observed)
        objects = [] if resource.external else desired
        unready = None if self.assume_ready else self._unready(resource, observed)
        return ResourceResult(resource.id, "rendered", objects, (), observed, unready)

    def _decide_inclusion(self, resource: Resource) -> None:
        def spread(reason: Reason, result: ResourceResult) -> Halt:
            return Halt(self._passed_on(reason, resource, result, result.cause))

        dependencies = [self._results[name] for name in self.runtime.dependencies(resource)]
        for result in dependencies:
            if result.state == "skipped":
                raise spread("dependency_skipped", result)
        for result in dependencies:
            if result.id in self._undecided:
                raise spread("dependency_undecided", result)
        conditions = expressions(resource.include_when)
        named = {name for site in conditions for name in self.runtime.references(site)}
        self._await(resource, [result.id for result in dependencies if result.id in named])
        for site in conditions:
            try:
                holds = self.evaluation.holds(resource.id, site, self.scope)
            except Halt as halt:
                # Only a condition that names another resource can wait.
                if self.runtime.references(site) - {INSTANCE}:
                    raise
                raise Halt(halt.causes[0]._replace(effect="failed")) from None
            if self.runtime.on_choice:
                self.runtime.on_choice(site, None, holds)
            if not holds:
                raise Halt(Cause("condition_false", "skipped", resource.id, site, site.expr))

    def _await(self, resource: Resource, dependencies: list[str]) -> None:
        for result in map(self._results.__getitem__, dependencies):
            if result.unready:
                raise Halt(
                    self._passed_on("dependency_not_ready", resource, result, result.unready)
                )
            # kro takes a selector that has found nothing as ready, even if it never ran.
            if result.observed is None and not self.runtime.resources[result.id].has_selector:
                cause = self._passed_on("dependency_not_ready", resource, result, result.cause)
                raise Halt(cause._replace(effect="waiting"))

    def _passed_on(
        self, reason: Reason, resource: Resource, dependency: ResourceResult, because: Cause | None
    ) -> Cause:
        """A cause at the first place where the resource names the dependency."""
        assert because
        mentions = (
            (site, node)
            for site in (*resource.include_when, *resource.for_each, *resource.fields)
            if site.expr and dependency.id in self.runtime.references(site)
            for node in site.expr.walk()
            if node.kind == "ident" and node.name == dependency.id
        )
        site, node = next(mentions, (None, None))
        return Cause(
            reason, because.effect, resource.id, site, node, other=dependency.id, because=because
        )

    def _desired(self, resource: Resource) -> list[Object]:
        iterators = {site.iterator for site in resource.for_each}
        sites = expressions(resource.fields)
        looping = [site for site in sites if iterators & self.runtime.references(site)]
        fixed = [site for site in sites if iterators.isdisjoint(self.runtime.references(site))]
        values, causes = self.evaluation.fields(resource.id, fixed, self.scope)
        if causes:
            raise Halt(*causes)
        slots = self.runtime.slots(resource)
        if not resource.for_each:
            data = self._counted(resource, filled(resource.body, slots, values))
            return [self._in_namespace(resource, data)]
        objects, scope = [], dict(self.scope)
        for item, bindings in enumerate(self.combinations(resource)):
            scope.update(bindings)
            own, causes = self.evaluation.fields(resource.id, looping, scope, item)
            if causes:
                raise Halt(*causes)
            data = self._counted(resource, filled(resource.body, slots, values | own))
            objects.append(with_kros_labels(data, {INDEX_LABEL: str(item)}))
        if cause := _collision(resource, list(map(identity, objects)), {}):
            raise Halt(cause)
        return [self._in_namespace(resource, data) for data in objects]

    def _counted(self, resource: Resource, data: Object) -> Object:
        self._characters += len(repr(data))
        if self._characters > limits.RENDER_CHARACTERS:
            detail = f"the objects pass the limit of {limits.RENDER_CHARACTERS:,} characters"
            raise Halt(Cause("limit", "failed", resource.id, detail=detail))
        return data

    def combinations(self, resource: Resource) -> Iterator[dict[str, Value]]:
        dimensions, total = [], 1
        for site in resource.for_each:
            # An iterator is plain JSON: it has lost its schema.
            dimensions.append(
                list(map(from_json, self.evaluation.items(resource.id, site, self.scope)))
            )
            total *= len(dimensions[-1])
            if not total:
                return
        if not self.runtime.allows_items(total):
            site = resource.for_each[-1]
            raise Halt(Cause("too_many_items", "failed", resource.id, site, site.expr, str(total)))
        names = [site.iterator for site in resource.for_each]
        for combination in product(*dimensions):
            yield dict(zip(names, combination, strict=True))

    def _in_namespace(self, resource: Resource, data: Object) -> Object:
        is_exempt = resource.has_selector or not self.runtime.is_namespaced(resource)
        if is_exempt or identity(data).namespace:
            return data
        if namespace := identity(self.instance).namespace:
            return with_metadata(data, namespace=namespace)
        raise Halt(Cause("no_namespace", "failed", resource.id))

    def _observe(self, resource: Resource, desired: list[Object]) -> list[Object]:
        namespaced = self.runtime.is_namespaced(resource)
        if not resource.external:
            return list(self._read_back(resource, desired))
        if resource.has_selector:
            wanted = _requirements(resource, mapping_at(desired[0], "metadata").get("selector"))
            observed = self._cluster.select(identity(desired[0]), namespaced, wanted)
            if not observed and self.assume_ready:
                observed = [self._made_up(resource)]
        elif found := self._cluster.get(identity(desired[0]), namespaced):
            observed = [found]
        elif self.assume_ready:
            observed = desired
        else:
            named = str(self.identities(resource, desired)[0])
            raise Halt(Cause("not_found", "waiting", resource.id, detail=named))
        if self.assume_ready:
            return list(map(self.runtime.stand_in(resource.id).under, observed))
        return observed

    def stored(self, resource: Resource, objects: list[Object]) -> list[Reconciled]:
        """Rendered objects as the API server stores them, less what only the cluster knows."""
        labels = kros_labels(self.instance, resource, len(objects))
        objects = [with_kros_labels(data, labels) for data in objects]
        if "annotations" in self.runtime.stamped:
            wave = {ORDER_ANNOTATION: str(self.runtime.waves[resource.id])}
            objects = [with_kros_labels(data, wave, "annotations") for data in objects]
        if not (kind := self.runtime.compiled.schemas.get(resource.id)):
            return list(map(Reconciled, objects))
        pairs = ((data, stored_form(data, kind)) for data in objects)
        return [
            Reconciled(kept, frozenset(unstored_paths(data, kept, kind))) for data, kept in pairs
        ]

    def _read_back(self, resource: Resource, desired: list[Object]) -> Iterator[Object]:
        is_read = resource.id in self.runtime.read_back
        for data, unset in self.stored(resource, desired) if is_read else map(Reconciled, desired):
            if self._controller:
                data, by_controller = self._controller(self, resource, data)
                unset |= by_controller
            never = {*unset, *map(general, unset)}
            self.unset.setdefault(resource.id, set()).update(never)
            data = self._cluster.applied(data, self.runtime.is_namespaced(resource))
            if self.assume_ready and is_read:
                data = self.runtime.stand_in(resource.id).under(data, unset=never)
            yield data

    def _made_up(self, resource: Resource) -> Object:
        """An object of the resource's kind, with the template's plain values and samples."""
        plain = filled(resource.body, self.runtime.slots(resource), {})
        metadata = {"name": "example"} | mapping_at(plain, "metadata")
        metadata.pop("selector", None)
        return self.runtime.stand_in(resource.id).under(plain | {"metadata": metadata}, wholly=True)

    def _bind(self, resource: Resource, observed: list[Object] | None) -> list[Object] | None:
        if observed is not None:
            values = [self.runtime.value_of(resource.id, data) for data in observed]
            self.scope[resource.id] = values if resource.is_collection else values[0]
        return observed

    def _unready(self, resource: Resource, observed: list[Object]) -> Cause | None:
        """`readyWhen` sees plain JSON, and for a collection nothing but `each`."""
        is_list = resource.is_collection
        for position, data in enumerate(observed if resource.ready_when else ()):
            scope = {"each" if is_list else resource.id: from_json(data)}
            item = position if is_list else None
            for site in expressions(resource.ready_when):
                try:
                    if not self.evaluation.holds(resource.id, site, scope, item):
                        return Cause(
                            "condition_false", "waiting", resource.id, site, site.expr, item=item
                        )
                except Halt as halt:
                    return halt.causes[0]
        return None


def _requirements(resource: Resource, selector: object) -> list[Requirement]:
    try:
        found = requirements(selector if isinstance(selector, dict) else None)
        problem = next((flaw.message for each in found for flaw in each.flaws()), "")
    except ShapeError as error:
        problem = str(error)
    if problem:
        raise Halt(Cause("bad_selector", "failed", resource.id, detail=problem))
    return found


def _collision(
    resource: Resource, identities: list[Identity], owners: dict[Identity, str]
) -> Cause | None:
    """The first identity that is taken. The others are added to `owners`."""
    for position, each in enumerate(identities):
        if each in owners:
            item = position if resource.for_each else None
            return Cause(
                "collision", "failed", resource.id, detail=str(each), item=item, other=owners[each]
            )
        owners[each] = resource.id
    return None
