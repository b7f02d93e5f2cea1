"""Sample values to stand for what a cluster may add to an object."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from functools import cache
from itertools import islice
from typing import Literal

from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Path, Steps, general
from kro_logic.base.schema import Schema
from kro_logic.runtime.places import Likely, may_supply
from kro_logic.runtime.reads import Wanted, encoded
from kro_logic.runtime.results import Object
from kro_logic.source.rgd import Resource
from kro_logic.values.examples import example_values, type_of

_SAMPLE_UID = "00000000-0000-4000-8000-000000000000"
ANY_KEY = "example"  # of a map that is read by no constant key
_NOT_WHILE_ALIVE = ("deletionTimestamp", "deletionGracePeriodSeconds")
_LONGEST_LIST = 16
_MOST_ITEMS = 1000  # in lists within lists, past which the inner ones have one
_HOPED = {"string": str, "integer": int, "boolean": bool}
_ARBITRARY = re.compile(rf"example\d*|{_SAMPLE_UID}")

# From an object, a place in it and the sample for that, to the value to use there.
Sampler = Callable[[Object, Path, Json], Json]


def is_arbitrary(sample: Json) -> Literal["plain", "encoded"] | None:
    """How a sample is written, if it is a text for which any other would do as well."""
    if isinstance(sample, str) and _ARBITRARY.fullmatch(sample):
        return "plain"
    return "encoded" if sample == encoded("example") else None


def within_object(resource: Resource | None, path: Steps) -> Steps:
    """A read's path, less the step that picks one object of a collection."""
    return path[1:] if resource and resource.is_collection else path


class StandIn:
    """Sample values for the parts of one resource that expressions read and a cluster may set."""

    def __init__(
        self,
        resource: Resource | None,
        schema: Schema,
        roots: list[Wanted],
        likely_next: Likely,
        sampler: Sampler | None = None,
    ) -> None:
        self._sampler = sampler
        self._sample = _mapping(roots, 0, 1)
        self._supplied = cache(lambda path: may_supply(resource, schema, path, likely_next))

    def under(self, data: Object, wholly: bool = False, unset: Container[Steps] = ()) -> Object:
        """The object, with samples where it has nothing; `wholly`, even where no cluster would.

        Nothing is put at the paths in `unset`.
        """

        def takes_sample(path: Steps) -> bool:
            is_ruled_out = path[-1] in _NOT_WHILE_ALIVE or path in unset
            return not is_ruled_out and (wholly or self._supplied(path))

        def entries(given: Object, sample: Object, path: Path) -> Object:
            result = dict(given)
            for key, value in sample.items():
                at = (*path, key)
                if given.get(key) is not None:
                    result[key] = filled(given[key], value, at)
                elif not (given and sample.keys() == {ANY_KEY}) and takes_sample(general(at)):
                    result[key] = (
                        entries({}, value, at) if isinstance(value, dict) else chosen(value, at)
                    )
            return result

        def filled(given: Json, sample: Json, path: Path) -> Json:
            if isinstance(given, list) and isinstance(sample, list) and sample:
                return [filled(item, sample[0], (*path, n)) for n, item in enumerate(given)]
            if isinstance(given, dict) and isinstance(sample, dict):
                return entries(given, sample, path)
            return given

        def chosen(sample: Json, path: Path) -> Json:
            if isinstance(sample, dict):
                return {key: chosen(value, (*path, key)) for key, value in sample.items()}
            if isinstance(sample, list):
                return [chosen(item, (*path, n)) for n, item in enumerate(sample)]
            return self._sampler(data, path, sample) if self._sampler else sample

        return entries(data, self._sample, ())


def _sample(places: list[Wanted], nth: int, copies: int) -> Json:
    """One value for places that have one schema. It is the `nth` item of the list around it."""
    first, has_names = places[0], any(place.named for place in places)
    items = [item for place in places for item in place.unnamed()]
    if first.kind == "array" or (first.kind == "any" and items and not has_names):
        items = items or [Wanted(first.schema.get("items", {}))]
        hopes = (len(inner.hopes) for item in items for inner in item.subtree())
        length = max(*hopes, *(place.length + place.spare for place in places))
        length = min(length, _LONGEST_LIST, _MOST_ITEMS // copies)
        return [_sample(items, position, copies * length) for position in range(length)]
    if has_names or type_of(first.schema) == "object":
        return _mapping(places, nth, copies)
    if decoded := [place.decoded for place in places if place.decoded]:
        value: Json = decoded[0][1](_sample([inner for inner, _ in decoded], nth, copies))
    else:
        value = _scalar(first, [hope for place in places for hope in place.hopes], nth)
    return encoded(value) if first.schema.get("format") == "byte" else value


def _mapping(places: list[Wanted], nth: int, copies: int) -> Object:
    shared = [place.element for place in places if place.element]
    result = {
        name: _sample([p.named[name] for p in places if name in p.named] + shared, nth, copies)
        for name in sorted({name for place in places for name in place.named})
    }
    return result or ({ANY_KEY: _sample(shared, nth, copies)} if shared else {})


def _scalar(place: Wanted, hopes: list[Json], nth: int) -> Json:
    schema, kind = place.schema, type_of(place.schema)
    if hopes := [hope for hope in hopes if place.kind == "any" or type(hope) is _HOPED.get(kind)]:
        return hopes[nth % len(hopes)]
    if place.path[-2:] == ("metadata", "uid"):
        return _SAMPLE_UID
    if schema.get("default") or kind == "boolean":
        return schema.get("default") or True
    if schema.get("format") == "byte" or (nth and schema == {"type": "string"}):
        return f"example{nth + 1}" if nth else "example"
    values = list(islice(example_values(schema), nth + 1))
    return values[-1] if values else "example"
