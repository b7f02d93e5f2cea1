"""Comments of the form `# kro-logic: ignore[rule, ...]` and `# kro-logic: ignore-file[...]`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from kro_logic.diagnostics import catalog
from kro_logic.diagnostics.model import Finding, Span
from kro_logic.source.lines import lines_of

MARKER = "kro-logic:"

_COMMENT = re.compile(rf"#[ \t]*{MARKER}[ \t]*(?:ignore(-file)?[ \t]*\[([^\]\r\n]*)\])?")
_NAME = re.compile(r"[^\s,]+")


@dataclass(slots=True)
class _Ignore:
    span: Span  # of the name in the comment
    lines: range
    used: bool = False


class Ignores:
    """One file's comments. Each covers a line and all that is nested under it."""

    def __init__(self, file: str, text: str) -> None:
        from kro_logic.source.comments import last_nested_line, outside_strings, subject_line

        self._by_name: dict[str, list[_Ignore]] = defaultdict(list)
        self._malformed: list[Span] = []
        lines = lines_of(text)
        matches = list(_COMMENT.finditer(text))
        for comment in outside_strings(text, matches) if matches else ():
            names = list(_NAME.finditer(text, *comment.span(2))) if comment[2] else []
            if not names:
                # Prose may begin with the tool's name; only an attempt to ignore is a mistake.
                if comment[2] is not None or text.startswith(("ignore", "disable"), comment.end()):
                    self._malformed.append(lines.span(file, *comment.span()))
                continue
            first = 1 if comment[1] else subject_line(lines, lines.position(comment.start())[0])
            last = len(lines) if comment[1] else last_nested_line(lines, first)
            for name in names:
                ignore = _Ignore(lines.span(file, *name.span()), range(first, last + 1))
                self._by_name[name[0]].append(ignore)

    def hides(self, finding: Finding) -> bool:
        covering = [
            ignore
            for name in (finding.rule, finding.category)
            for ignore in self._by_name.get(name, ())
            if finding.span.line in ignore.lines
        ]
        for ignore in covering:
            ignore.used = True
        return bool(covering)

    def mistakes(self, rules: Collection[str], complete: Collection[str]) -> Iterator[Finding]:
        """Comments that are malformed, name no rule, or name a `complete` one and hid nothing."""
        yield from (catalog.word("malformed_ignore", span) for span in self._malformed)
        known = [*rules, *catalog.CATEGORIES]
        for name, ignores in self._by_name.items():
            for ignore in ignores:
                if name not in known:
                    finding = catalog.word("ignore_of_unknown_rule", ignore.span, name=name)
                    like = catalog.closest(name, known)
                    yield replace(finding, help=(f"did you mean `{like}`?",)) if like else finding
                elif name in complete and not ignore.used:
                    yield catalog.word("ignore_hides_nothing", ignore.span, name=name)
