"""Paths into JSON values, and the one way to write them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

Path = tuple[str | int, ...]
Step = str | int | None  # None is any item of a list or any value of a map
Steps = tuple[Step, ...]


class Every(Enum):
    """A step to any member, where it is known what holds the member."""

    ITEM = 0
    VALUE = 1


# The keywords of a schema that describe them.
MEMBERS = {"items": Every.ITEM, "additionalProperties": Every.VALUE}


class Notation(NamedTuple):
    item: str = "[]"
    value: str = "[*]"
    quote: str = '"'  # around a key that cannot follow a dot


USUAL = Notation()
# The paths that policies name and match.
OF_POLICIES = Notation("[*]", "[*]", "'")
# A finding's `field`, which baselines record.
OF_FIELDS = Notation(value=".*", quote="")

_PLAIN_KEY = re.compile(r"[^.\[\]\s]+")


def general(path: Steps) -> Steps:
    """The path to the same place in any item of each list on the way."""
    return tuple(None if isinstance(step, int) else step for step in path)


def spelt(steps: Iterable[Step | Every], start: str = "", notation: Notation = USUAL) -> str:
    """Such as `spec.ports[].name`. `start` is a name, or a path that this one goes on from."""
    for step in steps:
        if not isinstance(step, str):
            every = notation.value if step is Every.VALUE else notation.item
            start += f"[{step}]" if isinstance(step, int) else every
        elif not notation.quote or _PLAIN_KEY.fullmatch(step):
            start = f"{start}.{step}" if start else step
        elif notation.quote == '"':
            start += f"[{json.dumps(step, ensure_ascii=False)}]"
        else:
            start += f"[{notation.quote}{step}{notation.quote}]"
    return start


def pointer_steps(pointer: str) -> tuple[str, ...]:
    return tuple(step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:])


def in_pointer(name: str) -> str:
    return name.replace("~", "~0").replace("/", "~1")
