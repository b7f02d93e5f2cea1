"""The list functions of cel-go, Kubernetes and kro, and cel-go's set functions."""

from __future__ import annotations

from functools import cmp_to_key, reduce
from itertools import pairwise
from operator import itemgetter

from kro_logic.cel.budget import CHARACTERS_A_STEP, spend, spend_on_items
from kro_logic.cel.comparison import ORDERED, compare, position
from kro_logic.cel.dispatch import Function, Functions, overloads
from kro_logic.cel.errors import EvalError, LimitError, NoOverload
from kro_logic.cel.values import ZEROS, SchemaList, Value, checked, stored_key

_LONGEST_RANGE = 1_000_000


def _range(count: int) -> list[int]:
    spend_on_items(count)
    return list(range(count))


def _bounded_range(count: int) -> list[int]:
    if not 0 <= count <= _LONGEST_RANGE:
        raise EvalError(f"lists.range: size must be from 0 to {_LONGEST_RANGE}, got {count}")
    return _range(count)


def _slice(items: list[Value], start: int, end: int) -> list[Value]:
    if min(start, end) < 0:
        problem = "negative indexes not supported"
    elif start > end:
        problem = "start index must be less than or equal to end index"
    elif end > len(items):
        problem = f"list is length {len(items)}"
    else:
        return items[start:end]
    raise EvalError(f"cannot slice({start}, {end}), {problem}")


def _flatten(items: list[Value], depth: int = 1) -> list[Value]:
    if depth < 0:
        raise EvalError("level must be non-negative")
    while depth and any(isinstance(item, list) for item in items):
        groups = [item if isinstance(item, list) else [item] for item in items]
        spend(2 * len(groups))
        spend_on_items(sum(map(len, groups)))
        items, depth = [item for group in groups for item in group], depth - 1
    return list(items)


def sorted_by(items: list[Value], keys: list[Value]) -> list[Value]:
    kinds = {type(checked(key)) for key in keys}
    if keys and type(keys[0]) not in ORDERED:
        raise EvalError("list elements must be comparable")
    if len(kinds) > 1:
        raise EvalError("list elements must have the same type")
    if kinds <= {int, str}:
        spend(sum(1 + len(key) // CHARACTERS_A_STEP if type(key) is str else 1 for key in keys))
    else:
        spend(2 * len(keys) * len(keys).bit_length())
        keys = list(map(cmp_to_key(_order), keys))
    return [item for _, item in sorted(zip(keys, items, strict=True), key=itemgetter(0))]


def _order(left: Value, right: Value) -> int:
    """As these functions see it: values that have no order are level."""
    try:
        return compare(left, right)
    except LimitError:
        raise
    except EvalError:
        return 0


def _ordered(items: list[Value]) -> list[Value]:
    spend(2 * len(items))
    if any(type(checked(item)) not in ORDERED for item in items):
        raise NoOverload()
    return items


def _extreme(name: str, beaten: int) -> Function:
    def find(items: list[Value]) -> Value:
        if not items:
            raise EvalError(f"{name} called on empty list")
        return reduce(
            lambda best, item: item if _order(best, item) == beaten else best, _ordered(items)
        )

    return find


def _sum(items: list[Value]) -> Value:
    if not items:
        declared = isinstance(items, SchemaList) and items.schema["items"].get("type")
        return 0.0 if declared == "number" else 0
    zero = next((each for each in ZEROS.values() if type(each) is type(items[0])), None)
    if zero is None:
        raise NoOverload()
    add = overloads("_+_", False, frozenset())
    return reduce(lambda total, item: add[type(total), type(item)](total, item), items, zero)


def _distinct(items: list[Value]) -> list[Value]:
    if all(type(item) is str for item in items) or all(type(item) is int for item in items):
        return list(dict.fromkeys(map(stored_key, items)))
    kept: list[Value] = []
    for item in items:
        spend(len(kept))
        if position(kept, item) < 0:
            kept.append(item)
    return kept


def _last_index_of(items: list[Value], wanted: Value) -> int:
    index = position(items[::-1], wanted)
    return index if index < 0 else len(items) - 1 - index


def _members(items: list[Value], candidates: list[Value]) -> list[bool]:
    """Whether each candidate is among the items."""
    if all(type(item) is str for item in (*items, *candidates)):
        members = set(map(stored_key, items))
        return [stored_key(candidate) in members for candidate in candidates]
    spend(len(items) * len(candidates))
    return [position(items, candidate) >= 0 for candidate in candidates]


def _edit(name: str, replaced: int) -> Function:
    def edit(items: list[Value], index: int, *added: Value) -> list[Value]:
        if not 0 <= index <= len(items) - replaced:
            bounds = f"[0, {len(items)}{')' if replaced else ']'}"
            raise EvalError(f"lists.{name}: index {index} out of bounds {bounds}")
        return [*items[:index], *added, *items[index + replaced :]]

    return edit


FUNCTIONS: Functions = {
    "lists.range": _range,
    "bounded_ranges:lists.range": _bounded_range,
    "slice": _slice,
    "flatten": _flatten,
    "sort": lambda items: sorted_by(items, items),
    "reverse": lambda items: items[::-1],
    "distinct": _distinct,
    "isSorted": lambda items: all(_order(*pair) <= 0 for pair in pairwise(_ordered(items))),
    "sum": _sum,
    "min": _extreme("min", 1),
    "max": _extreme("max", -1),
    "indexOf": position,
    "lastIndexOf": _last_index_of,
    "sets.contains": lambda left, right: all(_members(left, right)),
    "sets.intersects": lambda left, right: any(_members(left, right)),
    "sets.equivalent": lambda left, right: all(_members(left, right) + _members(right, left)),
    "lists.setAtIndex": _edit("setAtIndex", 1),
    "lists.insertAtIndex": _edit("insertAtIndex", 0),
    "lists.removeAtIndex": _edit("removeAtIndex", 1),
}
