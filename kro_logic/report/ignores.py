"""Comments of the form `# kro-logic: ignore[rule, ...]` and `# kro-logic: ignore-file[...]`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from kro_logic.base.findings import Finding, Span
from kro_logic.rulebook import checks
from kro_logic.source.lines import lines_of

MARKER = "kro-logic:"

_COMMENT = re.compile(rf"#[ \t]*{MARKER}[ \t]*(?:ignore(-file)?[ \t]*\[([^\]\r\n]*)\])?")
_NAME = re.compile(r"[^\s,]+")


class _Ignore(NamedTuple):
    name: str  # of a rule or a category
    lines: range


class Ignores:
    """One file's comments. Each covers a line and all that is nested under it."""

    def __init__(self, file: str, text: str) -> None:
        from kro_logic.source.comments import last_nested_line, outside_strings, subject_line

        self._written: dict[_Ignore, list[Span]] = defaultdict(list)
        self._used: set[_Ignore] = set()
        self._malformed: list[Span] = []
        lines, block = lines_of(text), range(0)
        matches = list(_COMMENT.finditer(text))
        for comment in outside_strings(text, matches) if matches else ():
            names = list(_NAME.finditer(text, *comment.span(2))) if comment[2] else []
            # Prose may begin with the tool's name; only an attempt to ignore is a mistake.
            is_attempt = text.startswith(("ignore", "disable"), comment.end())
            if not names and (comment[2] is not None or is_attempt):
                self._malformed.append(lines.span(file, *comment.span()))
            line = lines.position(comment.start())[0]
            if line > block.start:  # a run of comments shares its subject
                first = subject_line(lines, line)
                block = range(first, last_nested_line(lines, first) + 1)
            for name in names:
                ignore = _Ignore(name[0], range(1, len(lines) + 1) if comment[1] else block)
                self._written[ignore].append(lines.span(file, *name.span()))
        self._by_line: dict[int, list[_Ignore]] = defaultdict(list)
        for ignore in self._written:
            for line in ignore.lines:
                self._by_line[line].append(ignore)

    def hides(self, finding: Finding) -> bool:
        names = checks.names_for(finding)
        covering = [each for each in self._by_line[finding.span.line] if each.name in names]
        self._used.update(covering)
        return bool(covering)

    def mistakes(self, rules: Collection[str], complete: Collection[str]) -> Iterator[Finding]:
        """Comments that are malformed, name no rule, or name a `complete` one and hid nothing."""
        yield from (checks.word("malformed_ignore", span) for span in self._malformed)
        known = [*rules, *checks.CATEGORIES]
        for ignore, spans in self._written.items():
            name = ignore.name
            for span in spans:
                if name not in known:
                    finding = checks.word("ignore_of_unknown_rule", span, name=name)
                    yield checks.with_spelling(finding, name, known)
                elif name in complete and ignore not in self._used:
                    yield checks.word("ignore_hides_nothing", span, name=name)
