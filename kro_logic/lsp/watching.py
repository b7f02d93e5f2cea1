"""Noticing changes on the disk, which not every editor reports."""

from __future__ import annotations

import asyncio
import os
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress

from kro_logic.base.options import UsageError
from kro_logic.base.paths import display_name
from kro_logic.project.config import load_settings
from kro_logic.project.walk import EXTENSIONS

_WATCHED = (*EXTENSIONS, ".toml", ".lp", ".gitignore", "Kustomization")
_PASSED = (".git", ".hg", ".svn", ".venv", "node_modules")
_POLL_SECONDS = 1
_REST = 10  # times as long as a look took, in a large project


class Watcher:
    """An open file counts as changed only once it is closed, since its buffer stands in for it."""

    def __init__(self, opened: Collection[str], on_change: Callable[[], None]) -> None:
        self._opened = opened
        self._on_change = on_change
        self._roots: dict[str, tuple[asyncio.Event, asyncio.Task[None]]] = {}

    async def include(self, root: str) -> None:
        """Any change below the folder from now on will be noticed."""
        if root not in self._roots:
            begun = asyncio.Event()
            self._roots[root] = begun, asyncio.create_task(self._watch(root, begun))
        await self._roots[root][0].wait()

    async def _watch(self, root: str, begun: asyncio.Event) -> None:
        before = None
        while True:
            start = time.monotonic()
            try:
                now = await asyncio.to_thread(_stamps, root)
            finally:
                begun.set()
            if before is not None:
                now |= {file: before[file] for file in self._opened if file in before}
                if now != before:
                    self._on_change()
            before = now
            await asyncio.sleep(max(_POLL_SECONDS, _REST * (time.monotonic() - start)))


def _stamps(root: str) -> dict[str, tuple[int, int]]:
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
