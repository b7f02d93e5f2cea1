"""What each looping macro does with its range and its bodies."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from kro_logic.cel.access import find
from kro_logic.cel.budget import spend, spend_on_items
from kro_logic.cel.code import Code, Frame, outcome
from kro_logic.cel.errors import EvalError, NoOverload
from kro_logic.cel.values import MAPS, MISSING, Map, Value, entries_of, keys_of, type_name

Turns = Iterator[Value]  # sets the variables for each turn, and gives the first of them
Loop = Callable[[Frame, Turns, list[Code]], Value]


def turns(frame: Frame, source: Value, slots: list[int], cost: int) -> Turns:
    if not isinstance(source, (list, *MAPS)):
        raise EvalError(f"got '{type_name(source)}', expected iterable type")
    if not isinstance(source, list):
        spend(len(source))
    if len(slots) == 1:
        slot = slots[0]
        for frame[slot] in source if isinstance(source, list) else keys_of(source):
            spend(cost)
            yield frame[slot]
    else:
        first, second = slots
        entries = enumerate(source) if isinstance(source, list) else entries_of(source)
        for frame[first], frame[second] in entries:
            spend(cost)
            yield frame[first]


def _search_for(decisive: bool) -> Loop:
    def search(frame: Frame, turns: Turns, bodies: list[Code]) -> bool:
        failure = None
        for _ in turns:
            result = outcome(bodies[0], frame)
            if result is decisive:
                return decisive
            if isinstance(result, EvalError):
                failure = failure or result
        if failure:
            raise failure
        return not decisive

    return search


def _chosen(frame: Frame, turns: Turns, condition: Code) -> Turns:
    """The turns on which the condition holds. Of several errors in it, cel-go keeps the last."""
    failure = None
    for first in turns:
        result = outcome(condition, frame)
        if isinstance(result, EvalError):
            failure = result
        elif result and not failure:
            yield first
    if failure:
        raise failure


def _filtered(frame: Frame, turns: Turns, bodies: list[Code]) -> Turns:
    return _chosen(frame, turns, bodies[0]) if len(bodies) == 2 else turns


def _filter(frame: Frame, turns: Turns, bodies: list[Code]) -> list[Value]:
    return list(_chosen(frame, turns, bodies[0]))


def _exists_one(frame: Frame, turns: Turns, bodies: list[Code]) -> bool:
    return len(_filter(frame, turns, bodies)) == 1


def _map(frame: Frame, turns: Turns, bodies: list[Code]) -> list[Value]:
    transform = bodies[-1]
    return [transform(frame) for _ in _filtered(frame, turns, bodies)]


def _transform_map(frame: Frame, turns: Turns, bodies: list[Code]) -> Map:
    result = Map()
    for key in _filtered(frame, turns, bodies):
        result.put(key, bodies[-1](frame))
    return result


def _transform_entries(frame: Frame, turns: Turns, bodies: list[Code]) -> Map:
    result = Map()
    for _ in _filtered(frame, turns, bodies):
        entries = bodies[-1](frame)
        if not isinstance(entries, MAPS):
            raise NoOverload()
        spend_on_items(len(entries))
        for key, value in entries_of(entries):
            if find(result, key) is not MISSING:
                raise EvalError("insert failed: the key already exists")
            result.put(key, value)
    return result


def _sort_by(frame: Frame, turns: Turns, bodies: list[Code]) -> list[Value]:
    from kro_logic.cel.library.lists import sorted_by

    items, keys = [], []
    for item in turns:
        items.append(item)
        keys.append(bodies[0](frame))
    return sorted_by(items, keys)


LOOPS: dict[str, Loop] = {
    "all": _search_for(False),
    "exists": _search_for(True),
    "exists_one": _exists_one,
    "existsOne": _exists_one,
    "filter": _filter,
    "map": _map,
    "transformList": _map,
    "transformMap": _transform_map,
    "transformMapEntry": _transform_entries,
    "sortBy": _sort_by,
}
