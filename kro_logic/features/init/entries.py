"""What `init` has to say, and the lines of `kro-logic.toml` that follow from it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kro_logic.base.json_data import Json
from kro_logic.base.paths import relative
from kro_logic.base.terminal import listed, printable, wrapped

_WIDTH = 100


class Entry(NamedTuple):
    said: str  # also the comment above the settings
    settings: Mapping[str, Json] = {}
    table: str = ""  # if set, the settings are one more `[[table]]`


def to_toml(entries: Iterable[Entry], existing: str = "") -> str:
    """Keys go above the existing text and tables below it, where neither changes its meaning."""
    keys, tables = list[str](), list[str]()
    for said, settings, table in (each for each in entries if each.settings):
        lines = wrapped(printable(said), "# ", "# ").splitlines()
        lines += [f"[[{table}]]"] if table else []
        for key, value in settings.items():
            line = f"{key} = {_value(value)}"
            if len(line) > _WIDTH and isinstance(value, list):
                line = f"{key} = [\n" + "".join(f"    {_value(each)},\n" for each in value) + "]"
            lines.append(line)
        (tables if table else keys).append("\n".join(lines) + "\n")
    return "\n".join(filter(None, [*keys, existing, *tables]))


def _value(value: Json) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_value(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def pattern_of(path: str, root: str = ".") -> str:
    """The gitignore pattern for just this path."""
    return "/" + re.sub(r"[\\*?\[]| $", r"\\\g<0>", relative(path, root))


def some(names: Sequence[str], most: int = 3) -> str:
    more = len(names) - most
    return listed([*names[:most], f"{more} more"] if more > 1 else names)
