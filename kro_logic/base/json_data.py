"""Plain JSON data, and reading it without trusting its shape."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from kro_logic.base.json_paths import Path

# The containers are abstract so that `list[str]` is JSON too. At run time they are dict and list.
Json: TypeAlias = "Mapping[str, Json] | Sequence[Json] | str | int | float | bool | None"
JSON_TYPES: dict[type, str] = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
    type(None): "null",
}


def member(data: object, *keys: str | int) -> Any:
    """The value at a path of keys, or None where the data has another shape."""
    for key in keys:
        if isinstance(data, dict):
            data = data.get(key)
        else:
            data = data[int(key)] if isinstance(data, list) and key in range(len(data)) else None
    return data


def mapping_at(node: object, key: str) -> dict[str, Any]:
    value = node.get(key) if isinstance(node, dict) else None
    return value if isinstance(value, dict) else {}


def list_at(node: object, key: str) -> list[Any]:
    value = node.get(key) if isinstance(node, dict) else None
    return value if isinstance(value, list) else []


def text_at(node: object, key: str, default: str = "") -> str:
    value = node.get(key) if isinstance(node, dict) else None
    return value if isinstance(value, str) else default


def entries(value: Json) -> Iterable[tuple[str | int, Json]]:
    """Those of a mapping or a list; any other value has none."""
    if isinstance(value, dict):
        return value.items()
    return enumerate(value) if isinstance(value, list) else ()


def descendants(value: Json, path: Path = ()) -> Iterator[tuple[Path, Json]]:
    """All that lies within a value, each part before its own."""
    for step, inner in entries(value):
        yield (*path, step), inner
        yield from descendants(inner, (*path, step))


def leaves(value: Json, path: Path = ()) -> Iterator[tuple[Path, Json]]:
    """Each scalar, and each empty mapping or list, with its path."""
    if value and isinstance(value, dict | list):
        for step, inner in entries(value):
            yield from leaves(inner, (*path, step))
    else:
        yield path, value


def json_type(value: Json) -> str:
    return JSON_TYPES[type(value)]


def json_text(data: object) -> str:
    return json.dumps(data, indent=2) + "\n"
