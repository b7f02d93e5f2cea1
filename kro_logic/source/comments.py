"""Comments, and the lines that each one is about."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress

from yaml import YAMLError

from kro_logic.base import limits
from kro_logic.source.lines import LINE_BREAK, Lines
from kro_logic.source.yaml_reader import regions
from kro_logic.source.yaml_values import parser_of


def outside_strings(text: str, matches: list[re.Match[str]]) -> list[re.Match[str]]:
    """The matches that are not part of a scalar, where `#` is only a character."""
    scalars = [
        (start + first, start + last)
        for start, end, _ in regions(text)
        for first, last in _scalars(text[start:end])
    ]

    def is_inside(offset: int) -> bool:
        before = bisect_right(scalars, (offset, len(text)))
        return before > 0 and offset < scalars[before - 1][1]

    return [match for match in matches if not is_inside(match.start())]


def _scalars(source: str) -> Iterator[tuple[int, int]]:
    next_token = parser_of(source).get_token
    depth = 0
    with suppress(YAMLError):
        while (token := next_token()) and depth <= limits.YAML_NESTING:
            depth += (token.id in ("[", "{")) - (token.id in ("]", "}"))
            if token.id == "<scalar>":
                start, end = token.start_mark.index, token.end_mark.index
                if token.style in ("|", ">"):  # a comment may follow the header
                    header_end = LINE_BREAK.search(source, start, end)
                    start = header_end.start() if header_end else end
                yield start, end


def subject_line(lines: Lines, line: int) -> int:
    """The line itself if it holds more than a comment, or else the next one that does."""
    while line < len(lines) and _indentation(lines.line(line)) is None:
        line += 1
    return line


def last_nested_line(lines: Lines, line: int) -> int:
    """The last line of all that YAML nests under this one."""
    text = lines.line(line)
    outer, last = _indentation(text) or 0, line
    for number in range(line + 1, len(lines) + 1):
        inner = _indentation(lines.line(number))
        if inner is None:
            continue
        # A list may stand at the same indentation as its key.
        is_own_item = inner == outer and _is_item(lines.line(number)) and not _is_item(text)
        if inner <= outer and not is_own_item:
            break
        last = number
    return last


def _indentation(line: str) -> int | None:
    content = line.lstrip()
    # Helm's actions stand at any indentation.
    return (
        None if content[:1] in ("", "#") or content.startswith("{{") else len(line) - len(content)
    )


def _is_item(line: str) -> bool:
    return line.split(maxsplit=1)[:1] == ["-"]
