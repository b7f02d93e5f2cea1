"""Plain JSON data, and reading it without trusting its shape."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

# The containers are abstract so that `list[str]` is JSON too. At run time they are dict and list.
Json: TypeAlias = "Mapping[str, Json] | Sequence[Json] | str | int | float | bool | None"
