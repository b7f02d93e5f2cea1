"""Fixtures that state their own findings, in comments such as `# error: [rule] "text"`.

An annotation is about its own line or, standing alone, about the next line that is not a comment.
If that line opens a block scalar, where `#` is content, it is about the whole scalar.
"""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable
from typing import NamedTuple

from kro_logic.base.findings import Finding
from kro_logic.base.paths import display_name
from kro_logic.base.terminal import printable
from kro_logic.project.walk import walk
from kro_logic.report.sources import Sources
from kro_logic.report.text import place
from kro_logic.source.comments import last_nested_line, subject_line
from kro_logic.source.lines import Lines

_ANNOTATION = re.compile(r'# (error|warning|note): \[([\w./-]+)\](?: +"(.*?)"(?=\s*$|\s+#))?')
_OPENS_BLOCK = re.compile(r"[:-] +[|>][-+0-9]*\s*(?:#.*)?$")
_DIRECTIVE = re.compile(r"# (options|command): (.*)")


class Annotation(NamedTuple):
    file: str
    lines: range
    severity: str
    rule: str
    text: str  # part of the message, the label, the help or the fix

    def matches(self, finding: Finding) -> bool:
        fix = (
            [finding.fix.message, *(edit.text for edit in finding.fix.edits)] if finding.fix else []
        )
        return (
            (finding.span.file, finding.severity, finding.rule)
            == (self.file, self.severity, self.rule)
            and finding.span.line in self.lines
            and any(
                self.text in said for said in (finding.message, finding.label, *finding.help, *fix)
            )
        )


class Fixture:
    """A file, or a folder of files that are checked together."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fspath(path)
        self.annotations: list[Annotation] = []
        self._directives: dict[str, list[str]] = {}
        sources = Sources()
        for file in walk(self.path, None, []) if os.path.isdir(self.path) else [self.path]:
            self._read(display_name(file), sources.lines(file))

    def directive(self, name: str) -> list[str]:
        """The words of a comment such as `# options: --flux` at the top of a file.

        `{folder}` in them stands for the folder of that file.
        """
        return self._directives.get(name, [])

    def mismatches(self, findings: Iterable[Finding]) -> list[str]:
        """Each finding that no annotation expects, and each annotation that no finding meets."""
        left = list(findings)
        problems = []
        # The most particular annotations choose first.
        for wanted in sorted(self.annotations, key=lambda each: (len(each.lines), -len(each.text))):
            if found := next(filter(wanted.matches, left), None):
                left.remove(found)
            else:
                text = f' "{wanted.text}"' if wanted.text else ""
                where = f"{wanted.file}:{wanted.lines[0]}"
                problems.append(f"{where}: missing {wanted.severity}: [{wanted.rule}]{text}")
        problems += [
            f'{place(each.span)}: unexpected {each.severity}: [{each.rule}] "{each.message}"'
            for each in left
        ]
        return sorted(map(printable, problems))

    def _read(self, file: str, lines: Lines) -> None:
        for number in range(1, subject_line(lines, 1)):
            if found := _DIRECTIVE.fullmatch(lines.line(number)):
                folder = os.path.dirname(file) or "."
                words = [word.replace("{folder}", folder) for word in shlex.split(found[2])]
                self._directives.setdefault(found[1], words)
        for number in range(1, len(lines) + 1):
            for found in _ANNOTATION.finditer(lines.line(number)):
                first = last = subject_line(lines, number)
                if _OPENS_BLOCK.search(lines.line(first)):
                    last = last_nested_line(lines, first)
                covered = range(first, last + 1)
                self.annotations.append(
                    Annotation(file, covered, found[1], found[2], found[3] or "")
                )
