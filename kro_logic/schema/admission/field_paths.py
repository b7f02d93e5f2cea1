"""The small part of JSONPath that a rule's `fieldPath` and a selectable field may use."""

from __future__ import annotations

import re

_STEP = r"\.([^.\[\]]+)|\['((?:[^'\\]|\\.)*)'\]"


def field_steps(path: str, *, brackets: bool) -> list[str] | None:
    """The names in a path such as `.a['b.c']`; None if it is not one."""
    if not re.fullmatch(f"(?:{_STEP})+", path) or ("[" in path and not brackets):
        return None
    return [plain or re.sub(r"\\(.)", r"\1", quoted) for plain, quoted in re.findall(_STEP, path)]
