"""Sorting what files hold into documents to check, fragments of other tools, and doubts."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple, Protocol

from kro_logic.base.findings import DocumentVerdict, Finding, Related, Span
from kro_logic.base.json_data import text_at
from kro_logic.base.paths import is_within, relative
from kro_logic.project import mistakes, templates
from kro_logic.project.files import Contents, Files
from kro_logic.project.kustomize import Overlays
from kro_logic.project.suites import Suites
from kro_logic.project.walk import is_manifest
from kro_logic.rulebook.checks import word
from kro_logic.source.document import CRD_KIND, KRO_GROUP, RGD_KIND, Document
from kro_logic.source.headings import Heading, headings
from kro_logic.source.lines import lines_of

Placed = tuple[Heading, Callable[[], Span]]  # few places are ever asked for


class PassedOver(NamedTuple):
    file: str
    reason: str  # a countable noun, such as "kustomize patch"
    line: int | None = None  # of the document, unless the whole file is meant


class Doubt(NamedTuple):
    """Text that was not checked. It is reported if one of its headings is kro's concern.

    Which kinds are instances is known only once the RGDs are, those of the project among them.
    """

    headings: Sequence[Placed]
    findings: Callable[[list[Span]], Iterable[Finding]]  # given the places of those that are
    unparsed: str | None = None  # the file, if it is broken


@dataclass(slots=True, eq=False, repr=False)
class Sorted:
    """Every part of every file ends in one of these."""

    documents: list[Document] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)  # of the files that findings may point into
    unread: list[DocumentVerdict] = field(default_factory=list)  # could not be parsed
    doubts: list[Doubt] = field(default_factory=list)  # those that are not reported, so far

    def settle(self, matters: Callable[[Heading], bool]) -> None:
        doubts, self.doubts = self.doubts, []
        for doubt in doubts:
            if places := [place() for heading, place in doubt.headings if matters(heading)]:
                self.findings = [*self.findings, *doubt.findings(places)]
            else:
                self.doubts.append(doubt)
            for heading, place in doubt.headings if doubt.unparsed else ():
                if matters(heading):
                    verdict = *place()[:2], heading.kind, heading.name
                    self.unread = [*self.unread, DocumentVerdict(*verdict, "unknown")]


class Superseding(Protocol):
    """Builds, whose output stands for some files."""

    covered: set[str]  # the files that are not judged as they lie
    rendered: set[str]  # the folders of the charts that were built


def is_kros(heading: Heading) -> bool:
    """Whether it is kro's concern whatever RGDs there are."""
    is_definition = heading.kind.lower() in (RGD_KIND.lower(), CRD_KIND.lower())
    return is_definition or heading.api_version.startswith(KRO_GROUP + "/")


class Sorter:
    """`names` says of each file whether it was named, and `evidence` are further files to heed."""

    def __init__(self, files: Files, names: Mapping[str, bool], evidence: Iterable[str]) -> None:
        self._files = files
        known = dict.fromkeys([*(f for f in names if names[f] or is_manifest(f)), *evidence])
        documents = [each for file in known for each in files.read(file).parsed.documents]
        self._overlays = Overlays(documents, files)
        self._suites = Suites(documents)
        # A kustomization may list a file of any name.
        odd = sorted(each for each in self._overlays.members if not is_manifest(each))
        paths = set(map(os.path.abspath, names)) if odd else set()
        folders = set(map(os.path.dirname, paths))
        beside = (each for each in odd if each not in paths and os.path.dirname(each) in folders)
        self._names = {
            **names,
            **{relative(each): False for each in beside if os.path.isfile(each)},
        }
        self._charts: defaultdict[str, list[str]] = defaultdict(list)

    def sort_into(self, found: Sorted, builds: Superseding | None = None) -> None:
        self._found = found
        for file, named in self._names.items():
            if builds and file in builds.covered:
                found.texts[file] = self._files.glance(file)
                found.passed_over.append(PassedOver(file, "build source"))
            elif named or is_manifest(file) or os.path.abspath(file) in self._overlays.members:
                self._add_file(file, named, self._files.read(file))
            elif "kind" in (text := self._files.glance(file, whole=False)) and "\0" not in text:
                self._found.texts[file] = text
                if chart := templates.chart_of(file, text):
                    self._charts[chart].append(file)
                else:
                    self._doubt([file], partial(_at_first, "other_extension"))
        for chart, files in self._charts.items():
            if builds and any(is_within(chart, each) for each in builds.rendered):
                for file in files:
                    self._doubt([file], partial(_at_first, "template_switched_off"))
            else:
                shown = mistakes.shell_path(chart)
                self._doubt(files, partial(_at_first, "templated_chart", Chart=shown))
        found.settle(is_kros)

    def _add_file(self, file: str, named: bool, contents: Contents) -> None:
        found, text = self._found, contents.text
        if contents.failure:
            found.findings.append(cannot_open(file, contents.failure))
            return
        found.texts[file] = text
        chart = templates.chart_of(file, text)
        if chart and not named:
            found.passed_over.append(PassedOver(file, "Helm template"))
            self._charts[chart].append(file)
        elif not named and (tool := templates.tool_of(contents)):
            found.passed_over.append(PassedOver(file, tool))
            if tool != templates.OVERLAY:
                self._doubt([file], partial(_at_first, "other_template", What=tool))
        else:
            self._add_errors(file, named, contents, chart)
            role = "kustomize patch" if self._overlays.is_patch(file) else self._suites.role(file)
            if role and not named:
                found.passed_over.append(PassedOver(file, role))
            else:
                self._add_shapes(file, contents)
                for document in contents.parsed.documents:
                    self._add_document(document, named)

    def _add_errors(self, file: str, named: bool, contents: Contents, chart: str | None) -> None:
        """kubectl stops at a document that it cannot read, so any in the file counts."""
        text = contents.text
        # Each of a template's documents fails for the one reason.
        errors = contents.parsed.errors[: 1 if chart else None]
        if not errors:
            return

        def findings(_: object) -> list[Finding]:
            return [mistakes.unparsed(error, text, chart) for error in errors]

        if named:
            self._found.findings += findings(())
        own = [
            each
            for at in dict.fromkeys(e.extent for e in errors)
            for each in headings(text, *at or ())
        ]
        broken = Doubt(_placed(file, text, own), (lambda _: ()) if named else findings, file)
        self._found.doubts.append(broken)
        if contents.parsed.documents and not named:
            self._found.doubts.append(Doubt(_of_documents(contents), findings))

    def _add_shapes(self, file: str, contents: Contents) -> None:
        """Valid YAML that kubectl refuses for its shape, or of which it would lose a part."""
        text, doubts = contents.text, self._found.doubts
        beside = _of_documents(contents)
        for start, data in contents.parsed.strays:
            items = [_heading(each) for each in data] if isinstance(data, list) else []
            items += headings(data) if isinstance(data, str) else []
            place = partial(mistakes.separator, file, text, start)
            own: list[Placed] = [(heading, place) for heading in items]
            doubts.append(Doubt(own + beside, partial(_at, "not_a_mapping", place)))
        for document in contents.parsed.documents:
            if not (document.is_rgd or (document.api_version and document.kind)):
                place = partial(mistakes.separator, file, text, document.region[0])
                own = [(_heading(document.data), place)]
                lacking = "`kind`" if document.api_version else "`apiVersion`"
                lacking += "" if document.api_version or document.kind else " and no `kind`"
                findings = partial(_at, "no_heading", place, Key=lacking)
                doubts.append(Doubt(own + beside, findings))
        for extent, repeats in contents.parsed.repeats:
            own = _placed(file, text, headings(text, *extent))
            doubts.append(Doubt(own, partial(_repeated, file, text, repeats)))

    def _add_document(self, document: Document, named: bool) -> None:
        found, file = self._found, document.file
        is_step = self._suites.applies(document)
        inherited = [] if named else self._suites.inherited(document)
        if not named and self._suites.fills_in(document):
            found.passed_over.append(PassedOver(file, "test template", document.line))
        elif (document.is_rgd or document.is_crd) and not _ESSENTIAL.isdisjoint(inherited):
            found.passed_over.append(PassedOver(file, "test patch", document.line))
        else:
            document.patched = [inherited] if inherited else self._overlays.patched(document)
            if self._files.flux and "$" in document.text:
                from kro_logic.project.flux import substitute

                document = substitute(document)
            document.is_test_step = is_step
            found.documents.append(document)
        inner = [] if document.is_rgd or document.is_crd else templates.embedded(document)
        if places := [(heading, partial(document.span, path)) for heading, path in inner]:
            holder = f"this {document.kind or 'file'}"
            found.doubts.append(Doubt(places, partial(_at_first, "embedded", Holder=holder)))

    def _doubt(self, files: list[str], findings: Callable[[list[Span]], list[Finding]]) -> None:
        texts = self._found.texts
        places = [each for f in files for each in _placed(f, texts[f], headings(texts[f]))]
        wanted = [each for each in places if each[0].kind != CRD_KIND]
        self._found.doubts.append(Doubt(wanted, findings))


# An RGD or a CRD that leaves one of these to an earlier step is no whole definition.
_ESSENTIAL = {("spec", "schema", "kind"), ("spec", "resources"), ("spec", "names", "kind")}


def cannot_open(file: str, reason: str) -> Finding:
    return word("cannot_open", Span.unquoted(file), Reason=reason)


def _heading(data: object) -> Heading:
    """Also with its keys in another case, or pasted from a diff. A `kind` alone is none."""
    keys = {k.lower().lstrip("+"): v for k, v in data.items()} if isinstance(data, dict) else {}
    is_object = keys.keys() & {"apiversion", "metadata", "spec"}
    return Heading(text_at(keys, "apiversion"), text_at(keys, "kind") if is_object else "")


def _placed(file: str, text: str, found: list[Heading]) -> list[Placed]:
    return [(each, partial(_span, file, text, each.start, each.end)) for each in found]


def _span(file: str, text: str, start: int, end: int) -> Span:
    return lines_of(text).span(file, start, end)


def _of_documents(contents: Contents) -> list[Placed]:
    """One for each sort of object in the file."""
    whole = (each for each in contents.parsed.documents if each.api_version and each.kind)
    sorts = {Heading(each.api_version, each.kind): each for each in whole}
    return [(heading, partial(each.span, ())) for heading, each in sorts.items()]


def _at(message: str, place: Callable[[], Span], _: object, **slots: str) -> list[Finding]:
    return [word(message, place(), None, **slots)]


def _at_first(message: str, places: list[Span], **slots: str) -> list[Finding]:
    related = tuple(Related(span, "also not checked") for span in places[1:])
    return [replace(word(message, places[0], None, **slots), related=related)]


def _repeated(
    file: str, text: str, repeats: list[tuple[str, int, int]], _: object
) -> Iterator[Finding]:
    for key, start, end in repeats:
        span = _span(file, text, start, end)
        if span.column == 1 and key in ("apiVersion", "kind", "metadata"):
            yield word("documents_joined", span, Key=key)
            return
        yield word("repeated_key", span, Key=key)
