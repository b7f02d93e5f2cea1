"""Calls in processes of their own, which can be stopped and whose memory is given back.

clingo cannot be interrupted while it grounds, and never frees a symbol.
"""

from __future__ import annotations

import gc
import os
import pickle
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import IO, TYPE_CHECKING, Any, TypeVar

from kro_logic.base import limits, timings
from kro_logic.base.bounds import Lost, is_alone, memory_capped

if TYPE_CHECKING:
    from subprocess import Popen

Result = TypeVar("Result")

_POLL_SECONDS = 0.002
_GRACE_SECONDS = 2  # past its time, a worker whose parent was killed stops itself
_SERVE = "import sys; sys.path[:] = sys.argv[1:]; from kro_logic.base.workers import serve; serve()"


def usable_cpus() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def run_apart(
    calls: Sequence[tuple[Callable[[], Result], float]],
    processes: int,
    is_stale: Callable[[], bool] = bool,
    own_work: Callable[[], object] | None = None,
) -> Iterator[tuple[int, Result | Exception | Lost]]:
    """Each call's position and outcome, as they finish. A call comes with its seconds.

    Calls and results must pickle. Once `is_stale` says so, their time is up. This process does
    `own_work` while the first of them run.
    """
    waiting = list(enumerate(calls))[::-1]
    running: dict[int, tuple[_Forked | Popen[bytes], IO[bytes], float]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < processes:
                position, (call, seconds) = waiting.pop()
                output: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115  # closed below
                process = (_fork if can_fork() else _spawn)(call, seconds, output)
                running[position] = process, output, time.monotonic() + seconds
            (own_work or partial(time.sleep, _POLL_SECONDS))()
            own_work = None
            for position, (process, output, deadline) in list(running.items()):
                status = process.poll()
                if status is not None or time.monotonic() > deadline or is_stale():
                    outcome = _stop(process) if status is None else _outcome(status, output)
                    output.close()
                    del running[position]
                    yield position, outcome
    finally:
        for process, output, _ in running.values():
            _stop(process)
            output.close()


def each_of(
    calls: Sequence[Callable[[], Result]], weights: Sequence[int], processes: int
) -> list[Result]:
    """The results of short calls, which this process shares with forks, and redoes if one fails."""
    results: dict[int, Result] = {}

    def share(positions: Iterable[int]) -> dict[int, Result]:
        return {position: calls[position]() for position in positions}

    if processes > 1 and can_fork():
        own, *others = balanced(weights, processes)
        shares = [(partial(share, each), limits.WORKER_SECONDS) for each in others]
        for _, found in run_apart(shares, processes, own_work=lambda: results.update(share(own))):
            results.update(found if isinstance(found, dict) else {})
    return [results[at] if at in results else call() for at, call in enumerate(calls)]


def balanced(weights: Sequence[int], count: int) -> list[list[int]]:
    """Positions: the heaviest first, each to the lightest share, so all get some of every sort."""
    loads = [0] * count
    shares: list[list[int]] = [[] for _ in range(count)]
    for position in sorted(range(len(weights)), key=weights.__getitem__, reverse=True):
        lightest = loads.index(min(loads))
        loads[lightest] += weights[position]
        shares[lightest].append(position)
    return [sorted(share) for share in shares if share]


def can_fork() -> bool:
    """A fork copies the locks that other threads hold, and macOS' libraries forbid it."""
    return sys.platform == "linux" and is_alone()


def _stop(process: _Forked | Popen[bytes]) -> Lost:
    process.kill()
    process.wait()
    return Lost("time")


def _outcome(status: int, output: IO[bytes]) -> Any:
    if status or not output.seek(0, os.SEEK_END):
        how = f"signal {-status}" if status < 0 else f"status {status}"
        return Lost("death", f"its worker process ended with {how}")
    output.seek(0)
    try:
        outcome, phases = pickle.load(output)
    except Exception as error:  # such as an exception whose class takes other arguments
        return Lost("death", f"its worker's answer could not be read: {error}")
    timings.add(phases)
    return outcome


def _answer(call: Callable[[], object], output: IO[bytes]) -> None:
    gc.disable()  # the process ends with the call, which keeps most of what it allocates
    timings.take()
    try:
        with memory_capped():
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
        self._status: int | None = None

    def poll(self, block: bool = False) -> int | None:
        if self._status is None:
            try:
                pid, status = os.waitpid(self._pid, 0 if block else os.WNOHANG)
            except ChildProcessError:  # whoever started this process ignores SIGCHLD
                pid, status = self._pid, 0
            self._status = os.waitstatus_to_exitcode(status) if pid else None
        return self._status

    def kill(self) -> None:
        if self.poll() is None:
            os.kill(self._pid, signal.SIGKILL)

    def wait(self) -> int | None:
        return self.poll(block=True)


def _fork(call: Callable[[], object], seconds: float, output: IO[bytes]) -> _Forked:
    if pid := os.fork():
        return _Forked(pid)
    try:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(int(seconds) + _GRACE_SECONDS)
        _answer(call, output)
        os._exit(0)
    finally:
        os._exit(1)


def _spawn(call: Callable[[], object], seconds: float, output: IO[bytes]) -> Popen[bytes]:
    """Unlike `multiprocessing`, this does not run the caller's main script again."""
    import subprocess

    with tempfile.TemporaryFile() as request:
        pickle.dump((call, seconds), request, pickle.HIGHEST_PROTOCOL)
        request.seek(0)
        command = [sys.executable, "-c", _SERVE, *sys.path]
        return subprocess.Popen(command, stdin=request, stdout=output, stderr=subprocess.DEVNULL)


def serve() -> None:
    """The main program of a spawned worker."""
    import faulthandler

    call, seconds = pickle.load(sys.stdin.buffer)
    faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True)  # Windows has no alarm
    output, sys.stdout = sys.stdout, sys.stderr
    _answer(call, output.buffer)
