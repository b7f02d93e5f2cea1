"""Noticing changes on the disk, which not every editor reports."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from kro_logic.base.options import UsageError
from kro_logic.base.paths import display_name
from kro_logic.project.config import load_settings
from kro_logic.project.walk import EXTENSIONS

_WATCHED = (*EXTENSIONS, ".toml", ".lp", ".gitignore", "Kustomization")
_PASSED = (".git", ".hg", ".svn", ".venv", "node_modules")

Stamps = dict[str, tuple[int, int]]


def stamps(root: str) -> Stamps:
    """The time and size of each file that a check of the folder may read."""
    paths = [root]
    with suppress(UsageError):  # the diagnostics say what is wrong with it
        settings = load_settings([root])
        named = settings.file, settings.baseline, *settings.options.schemas, *settings.options.rules
        paths += (path for path in named if path)
    found = {}
    for file in _files(map(os.path.abspath, paths)):
        with suppress(OSError):
            status = os.stat(file)
            found[display_name(file)] = status.st_mtime_ns, status.st_size
    return found


def _files(paths: Iterable[str]) -> Iterator[str]:
    for path in paths:
        if os.path.isfile(path):
            yield path
        for folder, below, names in os.walk(path):
            below[:] = [name for name in below if name not in _PASSED]
            yield from (os.path.join(folder, name) for name in names if name.endswith(_WATCHED))
