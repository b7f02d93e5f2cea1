"""kro's ways to merge two maps. The second wins."""

from __future__ import annotations

from kro_logic.cel.access import find
from kro_logic.cel.budget import spend, spend_on_items
from kro_logic.cel.dispatch import Functions
from kro_logic.cel.errors import NoOverload
from kro_logic.cel.values import MAPS, MISSING, Map, MapValue, Value, entries_of, stored_key


def _copy(mapping: MapValue, room: int) -> Map:
    spend_on_items(len(mapping) + room)
    spend(2 * (len(mapping) + room))
    return Map({stored_key(key): value for key, value in entries_of(mapping)})


def _merge(first: MapValue, second: MapValue) -> Map:
    later = _copy(second, len(first))
    earlier = (entry for entry in entries_of(first) if find(later, entry[0]) is MISSING)
    return Map({stored_key(key): value for key, value in earlier} | later)


def _deep_merge(first: Value, second: Value) -> Value:
    if not (isinstance(first, MAPS) and isinstance(second, MAPS)):
        raise NoOverload()
    if not (first and second):
        return second or first
    merged = _copy(first, len(second))
    for key, value in entries_of(second):
        earlier = merged.get(stored_key(key))
        are_maps = isinstance(earlier, MAPS) and isinstance(value, MAPS)
        merged.put(key, _deep_merge(earlier, value) if are_maps else value)
    return merged


FUNCTIONS: Functions = {"merge": _merge, "deepMerge": _deep_merge}
