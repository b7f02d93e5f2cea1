"""Paths into a type: `.name`, `["odd.name"]`, `[]` for items and `[*]` for a map's values."""

from __future__ import annotations

import json
import re

from kro_logic.base.json_paths import MEMBERS, Every, spelt
from kro_logic.base.options import UsageError
from kro_logic.base.schema import Schema, step_into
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
    if found := step_into(schema, name):
        return MEMBERS.get(str(found[0][0]), name or ""), found[1]
    if "items" in schema:
        raise UsageError(f"`{start}` is a list; its items are `{start}[]`")
    if name is None:
        raise UsageError(f"`{start}` is not a list or a map")
    hint = spelling_hint(name, schema.get("properties", ()))
    raise UsageError(f"no field `{name}` in `{start}`{hint}")
