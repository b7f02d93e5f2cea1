"""Other states of the cluster, in which a condition that reads it may go the other way."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import starmap
from typing import NamedTuple

from kro_logic.base.json_data import Json, list_at, mapping_at, text_at
from kro_logic.base.json_paths import Steps, spelt
from kro_logic.cel.syntax import Expr
from kro_logic.runtime.objects import filled, identity, labels_of, merged, with_metadata
from kro_logic.runtime.prepared import INSTANCE, expressions
from kro_logic.runtime.reads import encoded
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Object
from kro_logic.runtime.supplied import ANY_KEY, within_object
from kro_logic.schema.admission.violations import shown
from kro_logic.search.replay import values_at
from kro_logic.source.rgd import Resource, Site

_GONE = "\0"  # in place of a value that is taken away
_HEADING = ("apiVersion", "kind", "metadata")


class Setting(NamedTuple):
    """What a test has besides its instance."""

    assume_ready: bool = True
    cluster: Sequence[Object] = ()
    changed: tuple[str, ...] = ()  # the values that were put in the cluster, in words


def other_settings(run: Run, setting: Setting, site: Site, condition: Expr) -> Iterator[Setting]:
    """The simplest first. Only what no template sets is changed."""
    if not run.outlook.of_value("from_cluster", site, condition):
        return
    yield Setting(assume_ready=False)
    places = list(dict.fromkeys(_places(run, site, condition)))
    literals = (node.value for node in condition.walk() if node.kind == "literal")
    constants = [v.decode(errors="replace") if isinstance(v, bytes) else v for v in literals]
    ways = [[_GONE, *_others(run, *place, constants)] for place in places]
    edits = [{place: value} for place, values in zip(places, ways, strict=True) for value in values]
    edits += (dict(zip(places, values, strict=True)) for values in zip(*ways, strict=False))
    for root, read in _maps_asked(run, site, condition):
        if (resource := run.runtime.resources.get(root)) and resource.external:
            at = within_object(resource, read)
            if values_at([*(run.resource(root).observed or ())], at)[:1] == [{}]:
                edits.append({(root, at): {ANY_KEY: "example"}})
    edits.sort(key=lambda each: _GONE in each.values())
    # What a text is split at decides what the conditions on its parts see.
    splits = (node for node in (site.expr or condition).walk() if node.name == "split")
    marks = [*dict.fromkeys(n.value for s in splits for n in s.args[1:] if n.name == "string")]
    edits += ({at: v} for at in places for v in _others(run, *at, marks) if v in marks)
    for edit in edits:
        # Samples would fill in what is gone, so then every object has to be given.
        is_sampled = setting.assume_ready and _GONE not in edit.values()
        given = {identity(data) for data in setting.cluster}
        objects = [
            _supplied(data, applied, {path: v for (root, path), v in edit.items() if root == name})
            for name, data, applied in _observed(run)
            if not is_sampled or identity(data) in given or any(root == name for root, _ in edit)
        ]
        yield Setting(
            is_sampled,
            [each for each in objects if each],
            (*setting.changed, *starmap(_told, edit.items())),
        )
    yield from _empty_selections(run, setting, site, condition)


def with_sample_keys(run: Run, instance: Object, site: Site, condition: Expr) -> Iterator[Object]:
    """A key that is worked out from the cluster's samples, in each map that is asked for one."""
    for root, path in _maps_asked(run, site, condition):
        if root == INSTANCE and path[:1] == ("spec",) and all(isinstance(s, str) for s in path):
            sample: Object = {ANY_KEY: "example"}
            yield merged(instance, reduce(lambda inner, key: {str(key): inner}, path[::-1], sample))


def _maps_asked(run: Run, site: Site, condition: Expr) -> Iterator[tuple[str, Steps]]:
    for node in (each for each in condition.walk() if each.name == "@in"):
        yield from ((root, path) for root, path, _ in run.runtime.reads.at(site, node.args[1]))


def _empty_selections(run: Run, setting: Setting, site: Site, condition: Expr) -> Iterator[Setting]:
    reads = (read for node in condition.walk() for read in run.runtime.reads.at(site, node))
    for root in dict.fromkeys(root for root, _, _ in reads):
        if (resource := run.runtime.resources.get(root)) and resource.has_selector:
            rest = (_supplied(data, own, {}) for name, data, own in _observed(run) if name != root)
            yield Setting(False, [*filter(None, rest)], (*setting.changed, f"`{root}` is empty"))


def _told(place: tuple[str, Steps], value: Json) -> str:
    return f"`{spelt(place[1], place[0])}` is {'missing' if value is _GONE else shown(value)}"


def _observed(run: Run) -> Iterator[tuple[str, Object, Object]]:
    for name, result in run.resources().items():
        resource = run.runtime.resources[name]
        for position, data in enumerate(result.observed or ()):
            if resource.has_selector and result.state == "rendered":
                data = _selected(run, resource, data)
            yield name, data, result.objects[position] if result.objects else {}


def _selected(run: Run, resource: Resource, data: Object) -> Object:
    """A sample for a selector, made into an object that the selector finds."""
    values, _ = run.evaluation.fields(resource.id, expressions(resource.fields), run.scope)
    wanted = mapping_at(filled(resource.body, run.runtime.slots(resource), values), "metadata")
    selector = mapping_at(wanted, "selector")
    labels = dict(mapping_at(selector, "matchLabels"))
    for each in list_at(selector, "matchExpressions"):
        if text_at(each, "operator") in ("In", "Exists"):
            labels[text_at(each, "key")] = [*list_at(each, "values"), "example"][0]
    place = {"namespace": wanted["namespace"]} if wanted.get("namespace") else {}
    return with_metadata(data, labels=labels_of(data) | labels, **place)


def _places(run: Run, site: Site, condition: Expr) -> Iterator[tuple[str, Steps]]:
    for node in condition.walk():
        for root, read, _ in run.runtime.reads.at(site, node):
            if root in run.runtime.resources:
                steps = within_object(run.runtime.resources[root], read)
                keys = [node.value for node in condition.walk() if node.name == "string"]
                for path in (steps, *((*steps, key) for key in keys)):
                    result = run.resource(root)
                    is_there = values_at([*(result.observed or ())], path)
                    if path[1:] and is_there and not values_at([*result.objects], path):
                        yield root, path


def _others(run: Run, root: str, path: Steps, constants: list[Json]) -> list[Json]:
    for value in values_at([*(run.resource(root).observed or ())], path)[:1]:
        plain: dict[type, list[Json]] = {
            bool: [not value],
            int: [0],
            str: ["other", ""],
            list: [[]],
        }
        found = [*plain.get(type(value), ()), *(c for c in constants if type(c) is type(value))]
        if isinstance(value, dict) and value.keys() == {ANY_KEY}:
            found.append({"other": value[ANY_KEY]})  # an empty map would get its sample back
        found += (
            each + step
            for each in constants
            if type(each) is int is type(value)
            for step in (1, -1)
        )
        if run.runtime.resources[root].kind == "Secret" and path[0] == "data":
            found = list(map(encoded, found))
        return [each for each in found if each != value]
    return []


def _supplied(data: Object, applied: Object, edits: dict[Steps, Json]) -> Object | None:
    """The object's name, and the parts of it that come from the cluster."""
    changed: Json = data
    for path, value in edits.items():
        changed = _with(changed, path, value)
    assert isinstance(changed, dict)
    named = identity(data)
    parts = {k: v for k, v in changed.items() if k not in _HEADING and v != applied.get(k)}
    metadata: Json = {"name": named.name} | (
        {"namespace": named.namespace} if named.namespace else {}
    )
    if not applied or any(path[0] == "metadata" for path in edits):
        metadata = changed["metadata"]
    elif not parts:
        return None
    return {"apiVersion": named.api_version, "kind": named.kind, "metadata": metadata, **parts}


def _with(node: Json, path: Steps, value: Json) -> Json:
    """A step that is no key or index stands for every member."""
    step, rest = path[0], path[1:]
    if not isinstance(node, dict | list):
        return node

    def edited(key: str | int, member: Json) -> Json:
        if step not in (key, None):
            return member
        return _with(member, rest, value) if rest else value

    if isinstance(node, list):
        return [each for each in starmap(edited, enumerate(node)) if each is not _GONE]
    members = ((key, edited(key, member)) for key, member in node.items())
    return {key: member for key, member in members if member is not _GONE}
