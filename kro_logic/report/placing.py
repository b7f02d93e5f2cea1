"""Moving what was found in the output of builds to the files that they were built from."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from kro_logic.base.findings import DocumentVerdict, Finding, Fix, Occurrence, Span
from kro_logic.model.contrast import worst_verdicts
from kro_logic.project.builds.build import Build, Built, Home
from kro_logic.report.snippets import excerpt, window
from kro_logic.source.document import Document
from kro_logic.source.lines import lines_of


class _Found(NamedTuple):
    build: Build
    document: Document
    start: int
    end: int


class Placing:
    """What cannot be traced goes to its document's source, or else to the build's manifest."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._built = {file: text for file, text in texts.items() if isinstance(text, Built)}

    def sources(self, unchecked: bool = False) -> set[str]:
        """The files of all builds, or of those that the run did not check."""
        builds = (
            each.build for each in self._built.values() if not (unchecked and each.is_checked)
        )
        return {file for each in builds for file in (each.file, *each.sources)}

    def span(self, span: Span) -> Span:
        if span.file not in self._built:
            return span
        return self._traced(span) or Span.unquoted(*self.home(span.file, span.line)[:2])

    def builds_at(self, span: Span) -> tuple[str, ...]:
        return (self._built[span.file].build.name,) if span.file in self._built else ()

    def written(self, document: Document) -> list[Document]:
        """The documents whose comments are about this one."""
        text = self._built.get(document.file)
        return text.build.written(document) if text else [document]

    def home(self, file: str, line: int, name: str = "") -> Home:
        found = self._find(Span.unquoted(file, line))
        if file in self._built:
            file, line = self._built[file].build.manifest, 1
        return (found and found.build.home(found.document)) or Home(file, line, name)

    def verdicts(self, documents: Iterable[DocumentVerdict]) -> list[DocumentVerdict]:
        """A document of several builds counts once, with its worst verdict."""
        placed = [d._replace(**self.home(d.file, d.line, d.name)._asdict()) for d in documents]
        return sorted(worst_verdicts({"": placed}))

    def findings(self, findings: Iterable[Finding]) -> list[Finding]:
        """Each once, with all the builds that have it."""
        merged: dict[object, Finding] = {}
        for each in map(self._finding, findings):
            key = (each.span, each.rule, each.severity, each.message, each.field)
            first = merged.setdefault(key if each.builds else len(merged), each)
            if first is not each:
                merged[key] = replace(
                    first,
                    builds=(*first.builds, *each.builds),
                    related=tuple(dict.fromkeys((*first.related, *each.related))),
                    help=tuple(dict.fromkeys((*first.help, *each.help))),
                    fix=first.fix if first.fix == each.fix else None,
                )
        return [
            each if self._suits_all(each) else replace(each, fix=None) for each in merged.values()
        ]

    def _finding(self, finding: Finding) -> Finding:
        span = self.span(finding.span)
        # One finding may stand for several builds, as that of a missing schema does.
        places = [finding.span, *(at for at, _ in finding.related if self.span(at) == span)]
        occurrences = []
        for at in (each for each in places if each.file in self._built):
            home = self.home(at.file, at.line, finding.document or "")
            occurrences.append(Occurrence(self._built[at.file].build.name, home.file, home.name))
        related = (
            each._replace(span=self.span(each.span))
            for each in finding.related
            if each.span.file == finding.span.file or each.span not in places
        )
        return replace(
            finding,
            span=span,
            document=finding.document
            and (occurrences[0].name if occurrences else finding.document),
            help=(*self._built_line(finding.span), *finding.help),
            related=tuple(dict.fromkeys(related)),
            fix=finding.fix and self._fix(finding.fix),
            builds=tuple(occurrences),
        )

    def _traced(self, span: Span) -> Span | None:
        found = self._find(span)
        return found and found.build.place(*found[1:])

    def _built_line(self, span: Span) -> Iterator[str]:
        """What the report cannot quote from a source."""
        found = self._find(span)
        if found and found.start < found.end and not self._traced(span):
            document, line = found.document, lines_of(found.document.text).line(span.line)
            text = excerpt(line, *window(line, span.column - 1)).strip()
            if document.kind != "Secret":
                yield f"the build gives the {document.kind} `{document.name}` the line `{text}`"

    def _fix(self, fix: Fix) -> Fix | None:
        edits = []
        for edit in fix.edits:
            if edit.span.file in self._built:
                found = self._find(edit.span)
                if not (found and (placed := found.build.edit(*found[1:], edit.text))):
                    return None
                edit = placed
            edits.append(edit)
        overlap = any(a.span[3:] > b.span[1:3] for a, b in pairwise(sorted(edits)))
        is_apart = len({each.span.file for each in edits}) > 1
        return None if overlap or is_apart else fix._replace(edits=tuple(edits))

    def _suits_all(self, finding: Finding) -> bool:
        """A shared file is fixed only for what all of its builds have."""
        files = {each.span.file for each in finding.fix.edits} if finding.fix else set()
        builds = (each.build for each in self._built.values()) if files and finding.builds else ()
        return all(b.name in finding.build_names for b in builds if not files.isdisjoint(b.sources))

    def _find(self, span: Span) -> _Found | None:
        if not (text := self._built.get(span.file)):
            return None
        start, end = lines_of(text).offsets(span)
        documents = text.build.documents
        position = bisect_right(documents, start, key=lambda each: each.region[0])
        while (
            position > 1
            and documents[position - 1].root
            and documents[position - 1].line > span.line
        ):
            position -= 1  # the items of a list share a region
        if not position or start >= documents[position - 1].region[1]:
            return None
        return _Found(text.build, documents[position - 1], start, end)
