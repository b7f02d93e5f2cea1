"""Calls in processes of their own, which can be stopped and whose memory is given back.

clingo cannot be interrupted while it grounds, and never frees a symbol.
"""

from __future__ import annotations

import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import IO, Any, Literal, NamedTuple, Protocol, TypeVar

from kro_logic import limits, timings

Result = TypeVar("Result")

_POLL_SECONDS = 0.002
_SERVE = "import sys; sys.path[:] = sys.argv[1:]; from kro_logic.workers import serve; serve()"


class Lost(NamedTuple):
    """In place of the result of a call that did not return."""

    cause: Literal["time", "memory", "death"]
    detail: str = ""


class _Process(Protocol):
    def poll(self) -> int | None: ...
    def kill(self) -> None: ...
    def wait(self) -> int: ...


def usable_cpus() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def run_apart(
    calls: Sequence[tuple[Callable[[], Result], float]], processes: int
) -> Iterator[tuple[int, Result | Exception | Lost]]:
    """Each call's position and outcome, as they finish. A call comes with its seconds.

    Calls and results must pickle.
    """
    waiting = list(enumerate(calls))[::-1]
    running: dict[int, tuple[_Process, IO[bytes], float]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < processes:
                position, (call, seconds) = waiting.pop()
                process, output = _fork(call, seconds) if can_fork() else _spawn(call)
                running[position] = process, output, time.monotonic() + seconds
            time.sleep(_POLL_SECONDS)
            for position, (process, output, deadline) in list(running.items()):
                status = process.poll()
                if status is not None or time.monotonic() > deadline:
                    del running[position]
                    with output:
                        outcome = _stop(process) if status is None else _outcome(status, output)
                    yield position, outcome
    finally:
        for process, output, _ in running.values():
            _stop(process)
            output.close()


def can_fork() -> bool:
    """A fork copies the locks that other threads hold, and macOS' libraries forbid it."""
    threading = sys.modules.get("threading")
    return sys.platform == "linux" and (threading is None or threading.active_count() == 1)


def _stop(process: _Process) -> Lost:
    process.kill()
    process.wait()
    return Lost("time")


def _outcome(status: int, output: IO[bytes]) -> Any:
    if status:
        how = f"signal {-status}" if status < 0 else f"status {status}"
        return Lost("death", f"its worker process ended with {how}")
    output.seek(0)
    outcome, phases = pickle.load(output)
    timings.add(phases)
    return outcome


def _answer(call: Callable[[], object], output: IO[bytes]) -> None:
    timings.take()
    try:
        outcome = call()
    except MemoryError:
        outcome = Lost("memory")
    except Exception as error:
        import traceback

        error.add_note(traceback.format_exc())
        outcome = error
    output.write(pickle.dumps((outcome, timings.take()), pickle.HIGHEST_PROTOCOL))
    output.flush()


class _Forked:
    def __init__(self, pid: int) -> None:
        self._pid = pid

    def poll(self) -> int | None:
        pid, status = os.waitpid(self._pid, os.WNOHANG)
        return os.waitstatus_to_exitcode(status) if pid else None

    def kill(self) -> None:
        os.kill(self._pid, signal.SIGKILL)

    def wait(self) -> int:
        return os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])


def _fork(call: Callable[[], object], seconds: float) -> tuple[_Process, IO[bytes]]:
    output = open(os.memfd_create("result"), "w+b")  # noqa: SIM115  # the caller closes it
    if pid := os.fork():
        return _Forked(pid), output
    try:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(int(seconds) + 2)  # in case the parent is killed first
        _cap_memory()
        _answer(call, output)
        os._exit(0)
    finally:
        os._exit(1)


def _cap_memory() -> None:
    import resource

    with suppress(OSError, ValueError), open("/proc/self/statm") as sizes:  # a lower cap stays
        most = int(sizes.read().split()[0]) * resource.getpagesize() + limits.WORKER_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (most, most))


def _spawn(call: Callable[[], object]) -> tuple[_Process, IO[bytes]]:
    """Unlike `multiprocessing`, this does not run the caller's main script again."""
    import subprocess
    import tempfile

    output = tempfile.TemporaryFile()  # noqa: SIM115  # the caller closes it
    with tempfile.TemporaryFile() as request:
        pickle.dump(call, request, pickle.HIGHEST_PROTOCOL)
        request.seek(0)
        command = [sys.executable, "-c", _SERVE, *sys.path]
        return subprocess.Popen(
            command, stdin=request, stdout=output, stderr=subprocess.DEVNULL
        ), output


def serve() -> None:
    """The main program of a spawned worker."""
    if sys.platform == "linux":
        _cap_memory()
    _answer(pickle.load(sys.stdin.buffer), sys.stdout.buffer)
