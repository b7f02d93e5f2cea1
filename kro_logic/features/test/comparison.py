"""Comparing rendered data with what a test expects of it."""

from __future__ import annotations

import re
from difflib import unified_diff

from kro_logic.base.json_data import Json
from kro_logic.source.yaml_writer import to_yaml


def projected(actual: Json, expected: Json) -> Json:
    """`actual`, less the keys that `expected` does not name. A null stands for an absent key."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        return {
            key: projected(actual.get(key), value)
            for key, value in expected.items()
            if key in actual or value is None
        }
    if isinstance(actual, list) and isinstance(expected, list):
        return [*map(projected, actual, expected), *actual[len(expected) :]]
    if isinstance(actual, list) and isinstance(expected, dict) and expected:
        return {key: _picked(actual, key, value) for key, value in expected.items()}
    return actual


def _picked(items: list[Json], key: str, expected: Json) -> Json:
    """A mapping asks about some items of a list: by their positions, or that it `contains` them."""
    if re.fullmatch(r"-?[0-9]{1,9}", key):
        return (
            projected(items[int(key)], expected) if -len(items) <= int(key) < len(items) else None
        )
    if key != "contains" or not expected:
        return "(not a key for a list: write a position, or `contains` with some items)"
    wanted = expected if isinstance(expected, list) else [expected]
    missing = [each for each in wanted if all(difference(each, projected(i, each)) for i in items)]
    if missing:  # the diff then shows what the list has in its place
        return [projected(item, missing[0]) for item in items]
    return expected


def difference(expected: Json, actual: Json, *, sort_keys: bool = False) -> str:
    """A diff of the two as YAML; empty if they are equal. Unlike in Python, true is not 1."""
    before, after = (to_yaml(each, sort_keys=sort_keys).splitlines() for each in (expected, actual))
    return "\n".join(unified_diff(before, after, "expected", "rendered", lineterm=""))
