"""Processes that keep a workspace in memory, and are replaced when stuck or worn.

clingo cannot be interrupted while it grounds, and never frees a symbol.
"""

from __future__ import annotations

import asyncio
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from kro_logic.base import limits
from kro_logic.lsp.buffers import State

Result = TypeVar("Result")

_SERVE = "import sys; sys.path[:] = sys.argv[2:]; from kro_logic.lsp.session import serve; serve()"
_SIZE_BYTES = 8


class Failure(Exception):
    """A job gave no result, for a reason that the user should see."""


class Worker:
    """Runs one job at a time. A job is a function of a `Session`, and must pickle."""

    def __init__(self, seconds: float, niceness: int = 0) -> None:
        self._niceness = niceness
        self._seconds = seconds
        self._turn = asyncio.Lock()
        self._process: asyncio.subprocess.Process | None = None
        self._jobs = 0
        self._running: set[asyncio.Task[object]] = set()

    async def run(self, state: State, file: str, job: Callable[..., Result]) -> Result:
        """Cancelled before its turn, a job never runs. One that is running has a moment to end."""
        await self._turn.acquire()
        is_stale = asyncio.Event()
        task = asyncio.create_task(self._attempt(state, file, job, is_stale))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        try:
            outcome = await asyncio.shield(task)
        finally:
            is_stale.set()
        if isinstance(outcome, Failure):
            raise outcome
        return outcome

    def stop(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
        self._process, self._jobs = None, 0

    async def close(self) -> None:
        if process := self._process:
            with suppress(ProcessLookupError):
                process.kill()
            async with self._turn:
                await process.wait()
                self.stop()

    async def _attempt(
        self, state: State, file: str, job: Callable[..., Result], is_stale: asyncio.Event
    ) -> Result | Failure:
        async def abandon() -> None:
            await is_stale.wait()
            if sys.platform == "linux" and self._process:
                with suppress(ProcessLookupError):
                    self._process.send_signal(signal.SIGUSR1)  # ends a fork at once
            await asyncio.sleep(limits.EDITOR_STALE_SECONDS)
            self.stop()

        try:
            self._jobs += 1
            # Reading the project serves later jobs too, so it goes on even for a stale one.
            await asyncio.wait_for(self._exchange((state, file)), limits.WORKER_SECONDS)
            abandoning = asyncio.create_task(abandon())
            try:
                outcome = await asyncio.wait_for(self._exchange(job), self._seconds)
            finally:
                abandoning.cancel()
            if self._jobs >= limits.EDITOR_WORKER_JOBS:
                self.stop()
                await self._started()
            result: Result | Failure = pickle.loads(outcome)
            return result
        except TimeoutError:
            self.stop()
            return Failure(f"the analysis ran for more than {self._seconds} seconds")
        except (EOFError, OSError):
            self.stop()
            return Failure("the process of the analysis ended")
        finally:
            self._turn.release()

    async def _started(self) -> asyncio.subprocess.Process:
        pipe = asyncio.subprocess.PIPE
        if self._process is None:
            command = sys.executable, "-c", _SERVE, str(self._niceness), *sys.path
            self._process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
        return self._process

    async def _exchange(self, request: object) -> bytes:
        process = await self._started()
        assert process.stdin and process.stdout
        process.stdin.write(pickle.dumps(request))
        await process.stdin.drain()
        size = int.from_bytes(await process.stdout.readexactly(_SIZE_BYTES))
        return await process.stdout.readexactly(size)


def framed(outcome: object) -> bytes:
    body = pickle.dumps(outcome)
    return len(body).to_bytes(_SIZE_BYTES) + body
