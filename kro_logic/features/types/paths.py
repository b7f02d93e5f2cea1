"""Paths into a type: `.name`, `["odd.name"]`, `[]` for items and `[*]` for a map's values."""

from __future__ import annotations

import json
import re

from kro_logic.base.json_paths import Every, spelt
from kro_logic.base.options import UsageError
from kro_logic.base.schema import Schema, map_values
from kro_logic.rulebook.checks import spelling_hint

NAME = r"[^.\[\]]+"
_STEP = re.compile(rf'\.(?P<name>{NAME})|\[(?P<quoted>"(?:[^"\\]|\\["\\])*")\]|\[(?P<any>\*|\d*)\]')


def follow(start: str, schema: Schema, steps: str) -> tuple[str, Schema]:
    """The path in its one spelling, after `start`, and the schema there."""
    position = 0
    while position < len(steps):
        step = _STEP.match(steps, position)
        if not step:
            raise UsageError(f"cannot read `{steps[position:]}` as a path, after `{start}`")
        name = json.loads(step["quoted"], strict=False) if step["quoted"] else step["name"]
        taken, schema = _below(start, schema, name)
        start, position = spelt([taken], start), step.end()
    return start, schema


def _below(start: str, schema: Schema, name: str | None) -> tuple[str | Every, Schema]:
    fields = schema.get("properties", {})
    if name is not None and name in fields:
        return name, fields[name]
    if (values := map_values(schema)) is not None:
        return Every.VALUE, values
    if isinstance(schema.get("items"), dict):
        if name is None:
            return Every.ITEM, schema["items"]
        raise UsageError(f"`{start}` is a list; its items are `{start}[]`")
    if name is None:
        raise UsageError(f"`{start}` is not a list or a map")
    raise UsageError(f"no field `{name}` in `{start}`{spelling_hint(name, fields)}")
