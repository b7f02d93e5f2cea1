"""Comparing rendered data with what a test expects of it."""

from __future__ import annotations

from difflib import unified_diff
from typing import Any

from kro_logic.source.yaml_writer import to_yaml


def projected(actual: Any, expected: Any) -> Any:
    """`actual`, less the keys that `expected` does not name. A null stands for an absent key."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        return {
            key: projected(actual.get(key), value)
            for key, value in expected.items()
            if key in actual or value is None
        }
    if isinstance(actual, list) and isinstance(expected, list):
        return [*map(projected, actual, expected), *actual[len(expected) :]]
    return actual


def difference(expected: Any, actual: Any, *, sort_keys: bool = False) -> str:
    """A diff of the two as YAML; empty if they are equal. Unlike in Python, true is not 1."""
    before, after = (to_yaml(each, sort_keys=sort_keys).splitlines() for each in (expected, actual))
    return "\n".join(unified_diff(before, after, "expected", "rendered", lineterm=""))
