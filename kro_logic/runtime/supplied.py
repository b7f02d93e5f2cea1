"""Sample values to stand for what a cluster may add to an object."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from typing import Any

from kro_logic.base.schema import Schema
from kro_logic.runtime.places import Place, Steps, is_supplied, place_of
from kro_logic.runtime.reads import Read, ReadIndex, Step
from kro_logic.runtime.results import Object
from kro_logic.source.rgd import Resource
from kro_logic.values.examples import example_values, field_schema, type_of

_SAMPLE_UID = "00000000-0000-4000-8000-000000000000"
_NOT_WHILE_ALIVE = ("deletionTimestamp", "deletionGracePeriodSeconds")
_LONGEST_LIST = 16


def may_supply(resource: Resource | None, schema: Schema, path: Steps) -> bool:
    """Whether the server or a controller may set this path of a resource, or of the instance."""
    return is_supplied(place_of(resource, schema, path))


def is_collection(resource: Resource) -> bool:
    """Whether expressions see the resource as a list of objects."""
    return bool(resource.for_each) or resource.has_selector


def within_object(resource: Resource | None, path: Steps) -> Steps:
    """A read's path, less the step that picks one object of a collection."""
    return path[1:] if resource and is_collection(resource) else path


def read_places(resource: Resource | None, schema: Schema, reads: ReadIndex) -> set[Place]:
    """The places that a stand-in is likely to ask about."""
    paths = reads.paths.get(resource.id if resource else "schema", ())
    return {place_of(resource, schema, _general(within_object(resource, path))) for path in paths}


class StandIn:
    """Sample values for the parts of one resource that expressions read and a cluster may set."""

    def __init__(
        self,
        resource: Resource | None,
        schema: Schema,
        reads: ReadIndex,
        supplied: Callable[[Place], bool],
    ) -> None:
        self._resource = resource
        self._schema = schema
        self._supplied = supplied
        self._answers: dict[Steps, bool] = {}
        root = resource.id if resource else "schema"
        self._expected = {
            _general(within_object(resource, read.path)): value
            for read, value in reads.expected.items()
            if read == Read(root, read.path)
        }
        paths = {within_object(resource, path) for path in reads.paths.get(root, ())}
        self._sample = self._value(schema, paths - {()}, ()) if paths - {()} else {}

    def under(self, data: Object, wholly: bool = False, unset: Container[Steps] = ()) -> Object:
        """The object, with samples where it has nothing; `wholly`, even where no cluster would.

        Nothing is put at the paths in `unset`.
        """

        def takes_sample(path: Steps) -> bool:
            is_ruled_out = path[-1] in _NOT_WHILE_ALIVE or path in unset
            return not is_ruled_out and (wholly or self._may_supply(path))

        filled: Object = _filled(data, self._sample, (), takes_sample)
        return filled

    def _may_supply(self, path: Steps) -> bool:
        if path not in self._answers:
            self._answers[path] = self._supplied(place_of(self._resource, self._schema, path))
        return self._answers[path]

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


def _filled(given: Any, sample: Any, path: Steps, takes_sample: Callable[[Steps], bool]) -> Any:
    if isinstance(given, list) and isinstance(sample, list) and sample:
        return [_filled(item, sample[0], (*path, None), takes_sample) for item in given]
    if not (isinstance(given, dict) and isinstance(sample, dict)):
        return given
    result = dict(given)
    for key, value in sample.items():
        if given.get(key) is not None:
            result[key] = _filled(given[key], value, (*path, key), takes_sample)
        elif takes_sample((*path, key)):
            blank = {} if isinstance(value, dict) else value
            result[key] = _filled(blank, value, (*path, key), takes_sample)
    return result


def _general(path: Steps) -> Steps:
    return tuple(None if isinstance(step, int) else step for step in path)


def _by_first_step(paths: Iterable[Steps]) -> dict[Step, set[Steps]]:
    grouped: dict[Step, set[Steps]] = defaultdict(set)
    for path in paths:
        if path:
            grouped[path[0]].add(path[1:])
    return grouped
