"""Holding this process to the limits on time and memory, which costs less than starting another."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Literal, NamedTuple, NoReturn, TypeVar

from kro_logic.base import limits

Result = TypeVar("Result")

_AGAIN_SECONDS = 0.5  # an exception that is raised in a finalizer is lost


class Lost(NamedTuple):
    """In place of the result of a call that did not return."""

    cause: Literal["time", "memory", "death"]
    detail: str = ""


class _OutOfTime(BaseException):
    """No `Exception`, so that nothing takes it for a failure of its own work."""


def is_alone() -> bool:
    threading = sys.modules.get("threading")
    return threading is None or threading.active_count() == 1


@contextmanager
def meanwhile(work: Callable[[], object]) -> Iterator[None]:
    """Use another core beside the block. Either must be in clingo, which lets Python run.

    The work only saves time: if it fails, whoever needs it does it again, and says why.
    """
    from threading import Thread

    def attempt() -> None:
        with suppress(Exception):
            work()

    thread = Thread(target=attempt)
    with ExitStack() as stack:
        with suppress(RuntimeError):  # no more threads are allowed
            thread.start()
            stack.callback(thread.join)
        yield


def run_here(call: Callable[[], Result], seconds: float) -> Result | Exception | Lost:
    """The limits are those of the whole process, so they are not set beside other threads."""
    try:
        with ExitStack() as stack:
            if is_alone():
                stack.enter_context(memory_capped())
                stack.enter_context(_timed(seconds))
            return call()
    except _OutOfTime:
        return Lost("time")
    except MemoryError:
        return Lost("memory")
    except Exception as error:
        return error


@contextmanager
def memory_capped() -> Iterator[None]:
    with ExitStack() as stack:
        if sys.platform == "linux":
            import resource

            with suppress(OSError), open("/proc/self/statm") as sizes:
                most = int(sizes.read().split()[0]) * resource.getpagesize() + limits.WORKER_BYTES
                cap, ceiling = resource.getrlimit(resource.RLIMIT_AS)
                if cap == resource.RLIM_INFINITY or cap > most:
                    resource.setrlimit(resource.RLIMIT_AS, (most, ceiling))
                    stack.callback(resource.setrlimit, resource.RLIMIT_AS, (cap, ceiling))
        yield


@contextmanager
def _timed(seconds: float) -> Iterator[None]:
    """Counts the processor's time, and acts when Python next runs, as it does for an `@` call."""

    def stop(*_: object) -> NoReturn:
        raise _OutOfTime

    with ExitStack() as stack:
        if sys.platform != "win32" and signal.getsignal(signal.SIGVTALRM) == signal.SIG_DFL:
            stack.callback(signal.signal, signal.SIGVTALRM, signal.signal(signal.SIGVTALRM, stop))
            stack.callback(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds, _AGAIN_SECONDS)
        yield
