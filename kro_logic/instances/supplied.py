"""What a cluster may add to an object, and sample values to stand for it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from kro_logic.instances.examples import example_values, field_schema, type_of
from kro_logic.instances.reads import Read, ReadIndex, Step
from kro_logic.instances.results import Object
from kro_logic.kubernetes.kinds import Schema
from kro_logic.source.rgd import Resource

Steps = tuple[Step, ...]

_SET_BY_THE_SERVER = ("uid", "resourceVersion", "generation", "creationTimestamp", "managedFields")
_KRO_KEYS = ("kro.run/", "applyset.kubernetes.io/", "app.kubernetes.io/managed-by")
_SAMPLE_UID = "00000000-0000-4000-8000-000000000000"
_NOT_WHILE_ALIVE = ("deletionTimestamp", "deletionGracePeriodSeconds")
_LONGEST_LIST = 16


def may_supply(resource: Resource | None, schema: Schema, path: Steps) -> bool:
    """Whether the server or a controller may set this path of a resource, or of the instance."""
    if resource and resource.external:
        return True
    match path:
        case ("metadata", "labels" | "annotations"):
            return True
        case ("metadata", "annotations", *_) if resource:
            return True
        case ("metadata", "labels" | "annotations", key, *_):
            return isinstance(key, str) and key.startswith(_KRO_KEYS)
        case ("metadata", field, *_):
            return field in (*_SET_BY_THE_SERVER, "finalizers") or bool(
                resource and field == "ownerReferences"
            )
    if resource is None or not path:
        return False
    # A Secret's data comes from its `stringData`, or from the controller of its type.
    if path[0] == "status" or (resource.kind, path[0]) == ("Secret", "data"):
        return True
    if resource.kind == "ConfigMap":
        return False
    # Defaults and controllers fill declared fields, but add no keys to the author's maps.
    for step in path:
        if isinstance(step, str) and "additionalProperties" in schema:
            return False
        schema = field_schema(schema, step) if isinstance(step, str) else schema.get("items", {})
    return not isinstance(path[-1], int)


def is_collection(resource: Resource) -> bool:
    """Whether expressions see the resource as a list of objects."""
    return bool(resource.for_each) or resource.has_selector


def within_object(resource: Resource | None, path: Steps) -> Steps:
    """A read's path, less the step that picks one object of a collection."""
    return path[1:] if resource and is_collection(resource) else path


class StandIn:
    """Sample values for the parts of one resource that expressions read and a cluster may set."""

    def __init__(self, resource: Resource | None, schema: Schema, reads: ReadIndex) -> None:
        self._resource = resource
        self._schema = schema
        root = resource.id if resource else "schema"
        self._expected = {
            _general(within_object(resource, read.path)): value
            for read, value in reads.expected.items()
            if read == Read(root, read.path)
        }
        paths = {within_object(resource, path) for path in reads.paths.get(root, ())}
        self._sample = self._value(schema, paths - {()}, ()) if paths - {()} else {}

    def under(self, data: Object, wholly: bool = False) -> Object:
        """The object, with samples where it has nothing; `wholly`, even where no cluster would."""
        filled: Object = self._filled(data, self._sample, (), wholly)
        return filled

    def _filled(self, given: Any, sample: Any, path: Steps, wholly: bool) -> Any:
        if isinstance(given, list) and isinstance(sample, list) and sample:
            return [self._filled(item, sample[0], (*path, None), wholly) for item in given]
        if not (isinstance(given, dict) and isinstance(sample, dict)):
            return given
        result = dict(given)
        for key, value in sample.items():
            if given.get(key) is not None:
                result[key] = self._filled(given[key], value, (*path, key), wholly)
            elif key not in _NOT_WHILE_ALIVE and (wholly or self._may_supply((*path, key))):
                blank = {} if isinstance(value, dict) else value
                result[key] = self._filled(blank, value, (*path, key), wholly)
        return result

    def _may_supply(self, path: Steps) -> bool:
        return may_supply(self._resource, self._schema, path)

    def _value(self, schema: Schema, wanted: set[Steps], path: Steps) -> Any:
        below = _by_first_step(wanted)
        names = sorted(step for step in below if isinstance(step, str))
        is_free = "type" not in schema
        if schema.get("type") == "array" or (is_free and below and not names):
            items = set().union(*below.values())
            length = max((step + 1 for step in below if isinstance(step, int)), default=1)
            item = self._value(schema.get("items", {}), items, (*path, None))
            return [item] * min(max(length, 1), _LONGEST_LIST)
        if names or type_of(schema) == "object":
            shared = below.get(None, set())
            return {
                name: self._value(field_schema(schema, name), below[name] | shared, (*path, name))
                for name in names
            }
        return self._scalar(schema, path)

    def _scalar(self, schema: Schema, path: Steps) -> Any:
        kind, hoped = type_of(schema), self._expected.get(path)
        if type(hoped) is {"string": str, "integer": int, "boolean": bool}.get(kind) and (
            schema.get("format") != "byte"
        ):
            return hoped
        if path == ("metadata", "uid"):
            return _SAMPLE_UID
        if schema.get("default"):
            return schema["default"]
        return True if kind == "boolean" else next(example_values(schema), "example")


def _general(path: Steps) -> Steps:
    return tuple(None if isinstance(step, int) else step for step in path)


def _by_first_step(paths: Iterable[Steps]) -> dict[Step, set[Steps]]:
    grouped: dict[Step, set[Steps]] = defaultdict(set)
    for path in paths:
        if path:
            grouped[path[0]].add(path[1:])
    return grouped
