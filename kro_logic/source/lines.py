"""Offsets in a file's text as lines and columns, and back."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import lru_cache
from io import StringIO
from itertools import accumulate

from kro_logic.base.findings import Span

LINE_BREAK = re.compile(r"\r\n?|\n")


class Lines:
    def __init__(self, text: str) -> None:
        self.text = text
        self._starts = [0, *accumulate(map(len, StringIO(text, newline="")))]
        if text and not text.endswith(("\n", "\r")):
            self._starts.pop()

    def __len__(self) -> int:
        return len(self._starts)

    def line(self, number: int) -> str:
        """The text of a line without its end; empty past the end of the file."""
        return self.text[self.offset(number, 1) : self.offset(number + 1, 1)].rstrip("\r\n")

    def offset(self, line: int, column: int) -> int:
        return self._starts[line - 1] + column - 1 if line <= len(self) else len(self.text)

    def offsets(self, span: Span) -> tuple[int, int]:
        return self.offset(span.line, span.column), self.offset(span.end_line, span.end_column)

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def span(self, file: str, start: int, end: int) -> Span:
        return Span(file, *self.position(start), *self.position(end))


@lru_cache(maxsize=32)
def lines_of(text: str) -> Lines:
    return Lines(text)


def with_ends(text: str) -> list[str]:
    """Its lines. `splitlines` would also end one at a form feed or U+2028."""
    return StringIO(text, newline="").readlines()
