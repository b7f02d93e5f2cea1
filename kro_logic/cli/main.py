"""Choosing a command, and turning every way that it can end into an exit status."""

from __future__ import annotations

import argparse
import atexit
import io
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from kro_logic.base import timings
from kro_logic.base.options import UsageError
from kro_logic.base.terminal import printable, printable_lines, reason_of

COULD_NOT_RUN, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    # Here, so that `main` words a failure to import, such as that of PyYAML without libyaml.
    from kro_logic.cli.arguments import COMMANDS, build_parser

    if words and words[0] not in COMMANDS and not words[0].startswith("-"):
        raise UsageError(f"no command `{words[0]}`; {_command_advice(words[0], COMMANDS)}")
    parser = build_parser(words[:1] if words and words[0] in COMMANDS else COMMANDS)
    arguments, rest = parser.parse_known_args(words or ["--help"])
    # argparse stops collecting paths at the first option.
    end = rest.index("--") if "--" in rest else len(rest)
    unknown = [word for word in rest[:end] if word.startswith("-") and word != "-"]
    del rest[end : end + 1]
    if unknown or (rest and not hasattr(arguments, "paths")):
        name = (unknown or rest)[0]
        raise UsageError(f"unexpected argument `{name}`; see `kro-logic {words[0]} --help`")
    if hasattr(arguments, "paths"):
        arguments.paths = [*arguments.paths, *rest] or getattr(arguments, "usual_paths", [])
    return arguments


def _command_advice(word: str, commands: Iterable[str]) -> str:
    from kro_logic.rulebook.checks import closest

    like = f"check {word}" if os.path.exists(word) else closest(word, commands)
    return f"did you mean `kro-logic {like}`?" if like else "see `kro-logic --help`"


def main(words: Sequence[str] | None = None) -> int:
    try:
        arguments = parse_arguments(sys.argv[1:] if words is None else words)
        timings.take()
        with timings.phase("total"):
            status: int = import_module(f"kro_logic.cli.{arguments.command}").run(arguments)
            sys.stdout.flush()
        if getattr(arguments, "timings", False):
            for name, seconds in timings.take().items():
                print(f"{seconds:8.3f} s  {name}", file=sys.stderr)
        return status
    except UsageError as error:
        print(f"error: {printable_lines(str(error))}", file=sys.stderr)
        return COULD_NOT_RUN
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except Exception as error:
        if os.environ.get("KRO_LOGIC_TRACEBACK"):
            raise
        print(f"error: {_unexpected(error)}", file=sys.stderr)
        return COULD_NOT_RUN


def _unexpected(error: Exception) -> str:
    if isinstance(error, OSError):  # such as a full disk
        where = f"`{error.filename}`: " if error.filename else ""
        return printable(where + reason_of(error))
    return (
        f"internal error: {type(error).__name__}: {printable_lines(str(error)[:2000])}\n"
        "note: this is a bug in kro-logic; set KRO_LOGIC_TRACEBACK=1 to see where it happened"
    )


def _stand_in_for_closed_streams() -> None:
    """Output to a closed stream is dropped, and no file that is opened later takes its number."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            lowest_free = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(lowest_free, True)
            if name != "stdin":
                setattr(sys, name, os.fdopen(lowest_free, "w"))


def run_as_program() -> NoReturn:
    statuses: list[int] = []
    atexit.register(_leave, statuses)  # the first to be registered runs last
    _stand_in_for_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    statuses.append(main())
    sys.exit(*statuses)


def _leave(statuses: list[int]) -> None:
    """Spares freeing every object and logic program one by one."""
    with suppress(OSError, ValueError):  # Python's own exit then reports it
        for status in statuses:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)
