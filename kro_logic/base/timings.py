"""The seconds that this process and its workers have spent in each phase."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

_seconds: dict[str, float] = {}


@contextmanager
def phase(name: str) -> Iterator[None]:
    start = time.perf_counter()
    try:
        yield
    finally:
        add({name: time.perf_counter() - start})


def add(phases: Mapping[str, float]) -> None:
    for name, seconds in phases.items():
        _seconds[name] = _seconds.get(name, 0.0) + seconds


def take() -> dict[str, float]:
    """What was spent since the last call."""
    taken = dict(_seconds)
    _seconds.clear()
    return taken
