"""A progress bar, drawn only on a terminal and only once a run has proved to be long."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

_CELLS = 30


@contextmanager
def progress_bar(
    stream: TextIO, quiet_seconds: float = 0.5
) -> Iterator[Callable[[int, int], None]]:
    is_wanted = stream.isatty() and os.environ.get("TERM") != "dumb"
    shown_from, drawn = time.monotonic() + quiet_seconds, ""

    def draw(done: int, total: int) -> None:
        nonlocal drawn
        if is_wanted and total and time.monotonic() >= shown_from:
            line = f"Checking [{'=' * (_CELLS * done // total):{_CELLS}}] {done}/{total}"
            print(end=f"\r{line:{len(drawn)}}\r", file=stream, flush=True)
            drawn = line

    try:
        yield draw
    finally:
        if drawn:
            print(end=f"\r{' ' * len(drawn)}\r", file=stream, flush=True)
