"""Reading a user's rule file, and showing the mistakes in it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from kro_logic.base import limits
from kro_logic.base.options import UsageError
from kro_logic.base.terminal import reason_of

_MOST_MISTAKES = 20


class Mistake(NamedTuple):
    line: int
    column: int  # in code points
    problem: str


class RuleError(UsageError):
    """A user's rule file is at fault."""

    placed: tuple[str, str, list[Mistake]] | None = None  # the arguments of `rule_error`


def rule_error(file: str, source: str, mistakes: Iterable[Mistake]) -> RuleError:
    lines, shown = source.split("\n"), []
    mistakes = sorted(set(mistakes))[:_MOST_MISTAKES]
    for line, column, problem in mistakes:
        code = "".join(lines[line - 1 : line]).replace("\t", " ")
        start = max(column - 80, 0)
        excerpt = f"\n    {code[start : start + 160]}\n    {' ' * (column - 1 - start)}^"
        shown.append(f"{file}:{line}:{column}: {problem}{excerpt if code.strip() else ''}")
    error = RuleError("\nerror: ".join(shown))
    error.placed = file, source, mistakes
    return error


def read_source(file: str) -> str:
    try:
        with open(file, "rb") as stream:
            content = stream.read(limits.RULE_FILE_BYTES + 1)
        if len(content) > limits.RULE_FILE_BYTES:
            raise RuleError(f"{file}: a rule file may have {limits.RULE_FILE_BYTES >> 10} KiB")
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except OSError as error:
        raise RuleError(f"cannot read `{file}`: {reason_of(error)}") from None
    except UnicodeDecodeError:
        raise RuleError(f"{file}: a rule file must be UTF-8") from None
