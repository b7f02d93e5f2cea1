"""Where the rules are."""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module

ROOT: str = import_module("kro_logic.rules").__path__[0]  # mapped in by pyproject.toml
VOCABULARY = "vocabulary.lp"  # a folder's declarations, which clingo has no use for


@cache
def rule_files(*names: str) -> tuple[str, ...]:
    """The paths of rule files, named from `rules/`; a folder stands for its own files."""
    files: list[str] = []
    for name in names:
        path = os.path.join(ROOT, *name.split("/"))
        if name.endswith(".lp"):
            files.append(path)
        else:
            own = sorted(f for f in os.listdir(path) if f.endswith(".lp") and f != VOCABULARY)
            files += [os.path.join(path, f) for f in own]
    return tuple(files)
