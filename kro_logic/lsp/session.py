"""A worker's side: the projects that it keeps between jobs."""

from __future__ import annotations

import gc
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from lsprotocol import types

from kro_logic.base import limits
from kro_logic.base.bounds import Lost, memory_capped
from kro_logic.base.findings import Edit, Span
from kro_logic.base.options import UsageError
from kro_logic.base.workers import can_fork, run_apart
from kro_logic.engine.program import preparing_again
from kro_logic.lsp.buffers import State
from kro_logic.lsp.mending import mended
from kro_logic.lsp.project import Project, root_of
from kro_logic.lsp.workers import Failure, framed

Result = TypeVar("Result")

_FORKS_IN_A_ROW = 20


class Session:
    """What a job is given: the file that it is about, in its project."""

    state: State
    file: str

    def __init__(self) -> None:
        self._projects: dict[str, Project] = {}
        self._epoch = 0
        self._surroundings: object = None
        self._edits = 0
        self.is_stale = False

    def turn_to(self, state: State, file: str) -> None:
        self.state, self.file, self.is_stale = state, file, False
        if state.epoch != self._epoch:
            self._projects, self._epoch = {}, state.epoch
            gc.unfreeze()
        self.project.update({file: buffer.text for file, buffer in state.buffers.items()})

    def in_a_fork(self, work: Callable[[], Result]) -> Result:
        """A fork can be stopped at once, and leaves the prepared rules for the next keystroke.

        It keeps nothing, so work is done here now and then, and when other files have changed.
        """
        others = {file: each for file, each in self.state.buffers.items() if file != self.file}
        surroundings = self.file, self._epoch, others
        self._edits = self._edits + 1 if surroundings == self._surroundings else 0
        self._surroundings = surroundings
        if self.is_stale:  # it became so while the rules were being prepared
            self._edits -= 1
            raise UsageError("the text has changed since")
        if self._edits % _FORKS_IN_A_ROW == 0 or not can_fork():
            return work()
        [(_, outcome)] = run_apart([(work, limits.EDITOR_SECONDS)], 1, lambda: self.is_stale)
        if isinstance(outcome, Lost):
            raise UsageError(outcome.detail or f"the analysis ran out of {outcome.cause}")
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    @property
    def project(self) -> Project:
        root = root_of(self.file, self.state.folders)
        key = root or os.path.dirname(self.file)
        if key not in self._projects:
            self._projects[key] = Project(key, is_walked=root is not None)
            gc.collect()
            gc.freeze()  # what is kept for long would slow every collection
        return self._projects[key]

    @property
    def text(self) -> str:
        return self.state.buffers[self.file].text

    @property
    def readable(self) -> dict[str, str] | None:
        """The text to read in place of the file's, if that is no YAML as it stands."""
        is_broken = self.project.files.read(self.file).parsed.errors
        return {self.file: mended(self.text)} if is_broken else None

    def offset(self, position: types.Position) -> int:
        return self.state.offset(self.text, position)

    def range(self, span: Span) -> types.Range:
        return self.state.range(self.project.text(span.file), span)

    def edit(self, edit: Edit) -> types.TextEdit:
        return types.TextEdit(self.range(edit.span), edit.text)

    def location(self, span: Span) -> types.Location:
        return types.Location(self.state.uri(span.file), self.range(span))


def serve() -> None:
    """The main program of a worker. It ends when the server does."""
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    gc.set_threshold(50_000)
    session = Session()
    if sys.platform != "win32":
        os.nice(int(sys.argv[1]))
        signal.signal(signal.SIGUSR1, lambda *_: setattr(session, "is_stale", True))

    def answer(work: Callable[[], object]) -> None:
        output.write(framed(_outcome(work)))
        output.flush()

    with memory_capped(), suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            with preparing_again():  # while the user thinks
                state, file = pickle.load(sys.stdin.buffer)
                answer(partial(session.turn_to, state, file))
                job = pickle.load(sys.stdin.buffer)
            answer(partial(job, session))


def _outcome(work: Callable[[], object]) -> object:
    try:
        return work()
    except UsageError as error:
        return Failure(str(error))
    except Exception as error:
        traceback.print_exc()  # editors keep a server's standard error as its log
        return Failure(f"the analysis failed, with {type(error).__name__}: {error}")
