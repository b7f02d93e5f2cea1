"""Work on users' rules in a process of its own, which names the file that it could not finish."""

from __future__ import annotations

import os
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from kro_logic.base import limits
from kro_logic.base.bounds import Lost
from kro_logic.base.workers import run_apart
from kro_logic.rulebook.mistakes import RuleError

Result = TypeVar("Result")

_OUT_OF_TIME = 124
_ADVICE = "look for a rule that builds ever larger terms, or that joins unrelated atoms"


class WorkLost(Exception):
    """The process was lost while no user's file was running."""


class Watch:
    """`with watch(file):` gives a user's file its time, and the blame for what goes wrong."""

    def __init__(self, note: Path, seconds: float) -> None:
        self._note = note
        self._seconds = seconds

    @contextmanager
    def __call__(self, file: str) -> Iterator[None]:
        self._note.write_bytes(os.fsencode(file))
        timer = threading.Timer(self._seconds, os._exit, [_OUT_OF_TIME])
        timer.start()
        try:
            yield
        except RecursionError:
            raise RuleError(f"{file}: a term is nested too deeply") from None
        finally:
            timer.cancel()
        self._note.unlink()


def watched(work: Callable[[Watch], Result], seconds: float = limits.WORKER_SECONDS) -> Result:
    """`work` and its result must pickle. `seconds` are for all of it."""
    with tempfile.TemporaryDirectory() as folder:
        note = Path(folder, "running")
        call = partial(work, Watch(note, limits.RULE_SECONDS))
        [(_, outcome)] = run_apart([(call, seconds + limits.RULE_SECONDS)], 1)
        file = os.fsdecode(note.read_bytes()) if note.exists() else None
    if isinstance(outcome, Exception):
        raise outcome
    if not isinstance(outcome, Lost):
        return outcome
    if outcome.cause == "memory":
        problem = f"needed more than {limits.WORKER_BYTES >> 20} MiB"
    elif outcome.cause == "time" or outcome.detail.endswith(f"status {_OUT_OF_TIME}"):
        problem = f"ran for more than {limits.RULE_SECONDS if file else round(seconds)} seconds"
    else:
        problem = f"crashed ({outcome.detail})"
    if file is None:
        raise WorkLost(f"the rules {problem}")
    raise RuleError(f"{file}: stopped, since it {problem}\nhelp: {_ADVICE}")
