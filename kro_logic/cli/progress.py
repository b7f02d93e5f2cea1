"""A progress bar, drawn only on a terminal and only once a run has proved to be long."""

from __future__ import annotations

import os
import time
from typing import TextIO

_QUIET_SECONDS = 0.5
_CELLS = 30


class ProgressBar:
    def __init__(self, stream: TextIO, quiet_seconds: float = _QUIET_SECONDS) -> None:
        self._stream = stream
        self._wanted = stream.isatty() and os.environ.get("TERM") != "dumb"
        self._shown_from = time.monotonic() + quiet_seconds
        self._drawn = ""

    def __enter__(self) -> ProgressBar:
        return self

    def __call__(self, done: int, total: int) -> None:
        if self._wanted and total and time.monotonic() >= self._shown_from:
            self._draw(f"Checking [{'=' * (_CELLS * done // total):{_CELLS}}] {done}/{total}")

    def __exit__(self, *exception: object) -> None:
        if self._drawn:
            self._draw("")

    def _draw(self, line: str) -> None:
        self._stream.write(f"\r{line:{len(self._drawn)}}\r")
        self._stream.flush()
        self._drawn = line
