"""What goes wrong only under a real controller: the facts for its checks, and their replays.

Their place is `pitfall(At, Resource, Name)`, where `At` is a site or a spot of the RGD.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from kro_logic.base.json_data import Json, mapping_at
from kro_logic.base.json_paths import Path, Steps, spelt
from kro_logic.base.schema import Schema, field_schema
from kro_logic.cel.syntax import Expr
from kro_logic.engine.terms import quote
from kro_logic.model.facts.store import Spot
from kro_logic.runtime.health import ABSENT, Obstacle, health_of, obstacle
from kro_logic.runtime.objects import NAME, NAMESPACE, identity, outline, with_metadata
from kro_logic.runtime.prepared import expressions
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Object
from kro_logic.schema.admission.applying import refused_nulls, unstored_paths
from kro_logic.schema.admission.objects import examine, stored_form
from kro_logic.schema.admission.violations import TRANSITION, UNKNOWN
from kro_logic.search.sketch import Sketch
from kro_logic.search.space import Space
from kro_logic.source.rgd import Resource, Site
from kro_logic.source.spellings import OWN_NAME, OWN_NAMESPACE, Spellings, matches
from kro_logic.values.examples import example_values
from kro_logic.values.fields import Field

Shown = tuple[str, str] | None  # an effect of `report.EFFECTS`, and a detail
Rerun = Callable[[Object], Run | None]
# How a second instance may differ from the first, beside its required fields.
_TWINS = {"renamed": "name", "moved": "namespace"}


class Pitfalls:
    def __init__(self, space: Space, needs: Collection[str]) -> None:
        self._space = space
        self._compiled = space.compiled
        self._needs = needs
        self._ids = space.compiled.resource_ids
        self._made = [resource for resource in self._ids if not resource.external]
        self.is_suspect = self._state()

    def _state(self) -> bool:
        """States the facts that need no instance, and gives whether any check may find a fault."""
        count = len(self._space.facts.things)
        for resource in self._ids if "objects" in self._needs else ():
            if not resource.external:
                self._state_template(resource)
            elif site := _site_at(resource, NAME):
                self._add("reference_name", resource, self._compiled.site_ids[site])
        for resource in self._ids if "health" in self._needs else ():
            if resource.ready_when and not resource.has_selector:
                self._state_readiness(resource)
        return len(self._space.facts.things) > count or bool(self._shareable)

    def state_names(self) -> None:
        """What the least instance names, and what other instances of its like do."""
        spaces = [
            each for each in self._made if each.kind == "Namespace" and "." not in each.api_version
        ]
        waiting = [each for each in spaces if self._compiled.dependencies.get(each.id)]
        placed = [each for each in self._made if any(matches(each.body, NAMESPACE))] * bool(waiting)
        twinned = {each: None for group in self._shareable.values() for each in group}
        if "names" not in self._needs or not (twinned or placed):
            return
        for resource in self._made:
            for field in self._naming_fields(resource):
                self._add("named_by", resource, self._space.ids[field])
        least = self._space.instance_with(())
        for twin, resources in {"first": [*waiting, *placed, *twinned], **self._shareable}.items():
            stored, violations = self._space.runtime.admit(self._twin(least, twin))
            sketch = Sketch(self._space.runtime, stored, self._space.read_sites)
            for resource in dict.fromkeys(() if violations else resources):
                for each in sketch.identities(resource):
                    names = map(quote, (each.kind, each.namespace, each.name))
                    self._add("names_object", resource, twin, *names)
                if twin == "first":
                    space = NAMESPACE if any(matches(resource.body, NAMESPACE)) else NAME
                    self._add(
                        "named_at", resource, self._at(resource, NAME), self._at(resource, space)
                    )

    def _twin(self, instance: Object, how: str) -> Object:
        if how not in _TWINS:
            return instance
        own = mapping_at(instance, "metadata").get(_TWINS[how])
        other = with_metadata(instance, **{_TWINS[how]: "other" if own != "other" else "another"})
        return other | {
            "spec": _unlike(instance.get("spec"), self._space.instance.named["spec"].schema)
        }

    @cached_property
    def _shareable(self) -> dict[str, list[Resource]]:
        """By twin, the resources whose names do not plainly hold what tells it apart."""
        found: dict[str, list[Resource]] = {}
        spellings = Spellings(self._compiled.rgd) if "twins" in self._needs else None
        for resource in self._made if spellings else ():
            assert spellings
            name, kind = spellings.at(resource, NAME), self._space.kinds[resource]
            if not name or any(map(_is_demanded, self._naming_fields(resource))):
                continue
            space = () if kind.namespaced is False else spellings.namespace(resource).stem
            if OWN_NAME.stem[0] not in name.stem + space:
                found.setdefault("renamed", []).append(resource)
            if self._compiled.rgd.namespaced and OWN_NAMESPACE.stem[0] not in name.stem + space:
                found.setdefault("moved", []).append(resource)
        return found

    def _naming_fields(self, resource: Resource) -> list[Field]:
        sites = filter(None, (_site_at(resource, path) for path in (NAME, NAMESPACE)))
        fields = (field for site in sites for field in self._space.traces[site].flow.inputs)
        return [field for field in fields if field.path[:1] == ("spec",)]

    def _state_template(self, resource: Resource) -> None:
        kind, status = self._space.kinds[resource], resource.body.get("status")
        if not kind.built_in:
            for violation in refused_nulls(resource.body, kind):
                if isinstance(violation.path[-1], str):  # an item is of the wrong type anyway
                    self._add("writes_null", resource, self._at(resource, violation.path))
        elif _has_empty(resource.body):
            for violation in self._space.templates[resource].examination.unsettled:
                self._add("writes_empty", resource, self._at(resource, violation.path))
        # Whether a whole field is restless may turn on the rest of the object.
        for site in (each for each in expressions(resource.fields) if len(each.path) == 5):
            if kind.built_in and any(
                each.path == site.path[4:]
                for each in examine(outline(resource, {site.index: {}}), kind).unsettled
            ):
                self._add("restless_field", resource, self._compiled.site_ids[site])
        if isinstance(status, dict) and status and (kind.built_in or kind.status_subresource):
            spellings = Spellings(self._compiled.rgd)
            for site, own in self._compiled.site_ids.items():
                for node in site.expr.walk() if site.expr and site.role != "ready_when" else ():
                    source, path = spellings.copied(node) or (None, ())
                    if (
                        source is resource
                        and path[:1] == ("status",)
                        and spellings.at(source, path)
                    ):
                        self._add("reads_written_status", resource, own, self._at(resource, path))

    def _state_readiness(self, resource: Resource) -> None:
        health = health_of(self._compiled, resource)
        site = _site_at(resource, health.decider) if health.decider else None
        if found := self._obstacle(resource, outline(resource)):
            self._add("never_holds", resource, self._spot(found.site.path))
        for value in health.cases if site and not found else ():
            assert site
            if found := self._obstacle(resource, outline(resource, {site.index: value})):
                datum, own = self._space.values.term(value), self._compiled.site_ids[site]
                self._add("never_holds_if", resource, self._spot(found.site.path), own, datum)
                for field in self._space.traces[site].flow.fields:
                    if value in (field.schema.get("minimum"), *field.schema.get("enum", ())):
                        field.note_call("_==_", [value])

    def _obstacle(self, resource: Resource, data: Object) -> Obstacle | None:
        kind, health = self._space.kinds[resource], health_of(self._compiled, resource)
        decided: object = UNKNOWN
        written: dict[Steps, object] = {}
        if not resource.external and kind.built_in and data.get("spec") is not UNKNOWN:
            decided = next((found for _, found in matches(data, health.decider)), health.usual)
            decided = decided if health.decider and isinstance(decided, str | int) else UNKNOWN
            if any(node.name in data.keys() - {"metadata"} for node in _nodes(resource.ready_when)):
                stored = stored_form(data, kind)
                written = dict.fromkeys(unstored_paths(data, stored, kind), (ABSENT,))
                written |= {path: (value,) for path, value in _kept_texts(data, stored)}
        return obstacle(resource, kind.schema, health, decided, written)

    def _add(self, predicate: str, resource: Resource, *arguments: int | str) -> None:
        self._space.facts.add(predicate, self._ids[resource], *arguments)

    def _at(self, resource: Resource, path: Path) -> int:
        site = _site_at(resource, path)
        return self._compiled.site_ids[site] if site else self._spot((*resource.body_path, *path))

    def _spot(self, path: Path) -> int:
        return self._space.facts.new(Spot(self._compiled.rgd.document, path, None))

    # The replays, by the name in the place. `rerun` admits and runs another instance.

    def shown(self, name: str, run: Run, at: int, resource: Resource, rerun: Rerun) -> Shown:
        site = self._space.sites.get(at)
        whole = site.path if site else self._space.facts.thing(at, Spot).path
        if name == "shared":
            return self._shared(run, resource, rerun)
        show: Callable[[Run, Resource, Path], Shown] = getattr(self, f"_show_{name}")
        return show(run, resource, whole[len(resource.body_path) :])

    def _show_null(self, run: Run, resource: Resource, path: Path) -> Shown:
        for data in run.resource(resource.id).objects:
            for violation in refused_nulls(data, self._space.kinds[resource]):
                if violation.path[: len(path)] == path:
                    return "refused", spelt(violation.path)
        return None

    def _show_empty(self, run: Run, resource: Resource, path: Path) -> Shown:
        for data in run.resource(resource.id).objects:
            for violation in examine(data, self._space.kinds[resource]).unsettled:
                if violation.path[: len(path)] == path:
                    effect = "refused_again" if violation.keyword == TRANSITION else "restless"
                    return effect, spelt(violation.path)
        return None

    def _show_nameless(self, run: Run, resource: Resource, _: Path) -> Shown:
        result = run.resource(resource.id)
        is_shown = result.state == "rendered" and not identity((result.observed or [{}])[0]).name
        return ("failed", "") if is_shown else None

    def _show_unready(self, run: Run, resource: Resource, _: Path) -> Shown:
        result = run.resource(resource.id)
        for data in result.objects or (result.observed if resource.external else None) or ():
            if found := self._obstacle(resource, data):
                code = " ".join(found.site.text[found.node.start : found.node.end].split())
                how = "is absent from" if found.is_absent else "is false of"
                return "unready", f"`{code}` {how} a healthy {resource.kind}"
        return None

    def _show_status(self, run: Run, resource: Resource, path: Path) -> Shown:
        objects = run.resource(resource.id).objects
        stored = (each.data for each in run.stored(resource, objects))
        is_shown = objects and not any(any(matches(data, path)) for data in stored)
        return ("unset", spelt(path)) if is_shown else None

    def _show_homeless(self, run: Run, resource: Resource, _: Path) -> Shown:
        spaces = {identity(data).namespace for data in run.resource(resource.id).objects}
        for other in self._made:
            for data in run.resource(other.id).objects if other.kind == "Namespace" else ():
                if identity(data).name in spaces:
                    return "refused", other.id
        return None

    def _shared(self, run: Run, resource: Resource, rerun: Rerun) -> Shown:
        own = run.identities(resource, run.resource(resource.id).objects)
        for twin in (how for how, group in self._shareable.items() if resource in group):
            if other := rerun(self._twin(self._space.instance_with(()), twin)):
                theirs = set(other.identities(resource, other.resource(resource.id).objects))
                for each in (each for each in own if each in theirs):
                    return twin, str(each)
        return None


def _site_at(resource: Resource, path: Path) -> Site | None:
    site = resource.site_at(path)
    return site if site and site.expr else None


def _has_empty(value: object) -> bool:
    members = value.values() if isinstance(value, dict) else value
    return (
        isinstance(members, Collection)
        and type(value) is not str
        and (not value or any(map(_has_empty, members)))
    )


def _kept_texts(written: object, stored: object, path: Path = ()) -> Iterator[tuple[Path, str]]:
    if isinstance(written, dict) and isinstance(stored, dict):
        for key in written.keys() - {"metadata"}:
            yield from _kept_texts(written[key], stored.get(key), (*path, key))
    elif isinstance(stored, str) and written == stored:
        yield path, stored


def _nodes(sites: list[Site]) -> Iterator[Expr]:
    return (node for site in sites if site.expr for node in site.expr.walk())


def _is_demanded(field: Field) -> bool:
    """Whether every instance must write it, and so can be expected to choose its own."""
    steps = [each for each in field.lineage() if each.parent and each.parent.parent]
    return all(
        "default" not in each.schema
        and each.parent
        and each.path[-1] in each.parent.schema.get("required", ())
        for each in steps
    )


def _unlike(value: Json, schema: Schema) -> Json:
    """Another value for each field that was given, where the schema has one."""
    if isinstance(value, dict):
        return {key: _unlike(member, field_schema(schema, key)) for key, member in value.items()}
    if isinstance(value, list):
        return [_unlike(item, schema.get("items", {})) for item in value]
    return next((other for other in example_values(schema) if other != value), value)
