"""A Helm chart with its values. Its output is traced back by comparing lines with the templates."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from kro_logic.base.findings import Edit, Span
from kro_logic.base.json_data import descendants, entries, member
from kro_logic.base.json_paths import Path
from kro_logic.base.options import Chart, Options
from kro_logic.base.paths import BUILT, relative
from kro_logic.base.terminal import listed
from kro_logic.project.builds.build import Build, BuildError, Home, program
from kro_logic.project.builds.tracing import Piece, Spot
from kro_logic.project.files import Files
from kro_logic.project.mistakes import HELM_SOURCE
from kro_logic.project.templates import has_other_extension
from kro_logic.project.walk import is_manifest, walk
from kro_logic.source.document import IDENTITY, KRO_GROUP, RGD_KIND, Document
from kro_logic.source.headings import headings
from kro_logic.source.lines import LINE_BREAK, lines_of
from kro_logic.source.yaml_reader import regions

_OF_KRO = (f"{KRO_GROUP}/v1alpha1", f"{KRO_GROUP}/v1alpha1/{RGD_KIND}")
_ACTION = re.compile(r"""\{\{(?>"(?:[^"\\]|\\.)*"|`[^`]*`|.)*?\}\}""")


class _Line(NamedTuple):
    file: str
    number: int


class ChartBuild(Build):
    """`rivals` are the chart's entries in the configuration, this one among them."""

    is_substituted = False

    def __init__(
        self,
        chart: Chart,
        rivals: list[Chart],
        options: Options,
        files: Files,
        named: Callable[[str], str],
    ) -> None:
        super().__init__(chart.path, options, files, named)
        self._chart = chart
        self.name, label = self.shown(chart.path), ""
        if len(rivals) > 1:
            marks = [*map(self.shown, chart.values)]
            if sum(each.values == chart.values for each in rivals) > 1:
                marks += [f"release {chart.release}"] * bool(chart.release)
                marks += [f"namespace {chart.namespace}"] * bool(chart.namespace)
                marks += chart.api_versions
            label = f" with {listed(marks)}" if marks else " as it is"
        self.name, label = self.name + label, label.replace("/", "+")
        self.file = named(os.path.join(chart.path, f"{BUILT}{label}>"))
        self.manifest = named(os.path.join(chart.path, "Chart.yaml"))
        self._values = [named(each) for each in chart.values]
        found = walk(chart.path, None, [], lambda f: is_manifest(f) or has_other_extension(f))
        self._texts = {file: files.glance(file) for file in map(named, found)}
        self._values += (f for f in self._texts if os.path.basename(f) == "values.yaml")
        self._partials = [f for f in self._texts if os.path.basename(f).startswith("_")]
        own = (f for f, text in self._texts.items() if "{{" in text or self.is_template(f))
        self.sources = [self.manifest, *self._values, *own]
        self._aligned: dict[Document, dict[int, _Line]] = {}

    def command(self) -> list[str]:
        chart = self._chart
        words = ["template", "--include-crds", f"--kube-version={self.options.kubernetes_version}"]
        words.append(f"--namespace={chart.namespace or 'default'}")  # not the kubeconfig's
        words += (f"--api-versions={each}" for each in (*_OF_KRO, *chart.api_versions))
        for file in chart.values:
            if not os.path.isfile(file):
                raise BuildError(f"`{self.shown(file)}` does not exist")
            # Helm reads this flag as CSV, and would take some names for a URL or standard input.
            path = relative(os.path.realpath(file), os.path.realpath(self.folder))
            words.append('--values="{}"'.format(os.path.join(".", path).replace('"', '""')))
        return [*program("helm"), *words, "--", *filter(None, [chart.release]), "."]

    def needed(self) -> list[str]:
        below = os.walk(self.folder)
        paths = (os.path.join(at, name) for at, _, names in below for name in names)
        return [*self._values, *(each for each in paths if ".git" not in each.split(os.sep))]

    def covered(self) -> list[str]:
        """A template that these values switch off is not among them."""
        found = {self.manifest, *self._values, *filter(self.is_template, self._partials)}
        found.update(filter(None, self._templates.values()))
        for file in set(filter(None, self._writers.values())) - found:
            written = [] if "{{" in self._texts[file] else self.files.read(file).parsed.documents
            if all(any(each.data == d.data for d in self.documents) for each in written):
                found.add(file)
        return list(found)

    def home(self, document: Document) -> Home | None:
        if not (file := self._writers[document]):
            return None
        first, written = _part_for(document, self._texts[file])
        heading = (
            at for at, line in enumerate(written) if line.startswith(("apiVersion:", "kind:"))
        )
        return Home(file, first + next(heading, 0), document.name)

    def place(self, document: Document, start: int, end: int) -> Span | None:
        first = self._point(document, start, end)
        if not (first and first[1]) and (in_values := super().place(document, start, end)):
            return in_values
        if not first or "\n" not in document.text[start:end]:
            return first and first[0]
        last = self._point(document, end - 1, end)
        if last and last[0].file == first[0].file and last[0] > first[0]:
            return first[0]._replace(end_line=last[0].end_line, end_column=last[0].end_column)
        return first[0]

    def edit(self, document: Document, start: int, end: int, text: str) -> Edit | None:
        found = self._point(document, start, end)
        if not (found and found[1]):
            return super().edit(document, start, end, text)
        if "\n" in document.text[start:end]:
            return None
        built, span = lines_of(document.text), found[0]
        own = lines_of(self.files.glance(span.file)).line(span.line)
        is_same = own == built.line(built.position(start)[0])
        return Edit(span, text) if is_same or "\n" not in text else None

    def writer(self, document: Document, spot: Spot) -> tuple[Piece, Path, bool] | None:
        """The one entry of the values that has this value, under this key or one that is named."""
        path = spot.path[len(document.root) :]
        line = self._lines(document).get(lines_of(document.text).position(spot.node.start)[0])
        if not path or (line and path in IDENTITY):
            return None
        written = lines_of(self.files.glance(line.file)).line(line.number) if line else ""
        named = () if spot.key else re.findall(r"\.(\w+)", written)
        value, around = member(document.data, *path), member(document.data, *path[:-1])
        title = f"{document.kind} {document.name}".lower()  # a key above may repeat either
        ranked: defaultdict[tuple[int, ...], list[tuple[Piece, Path, bool]]] = defaultdict(list)
        for at, piece in self._entries.items():
            shared = len(list(takewhile(bool, map(eq, reversed(at), reversed(path)))))
            if not (at[-1] in named or any(isinstance(s, str) for s in at[len(at) - shared :])):
                continue
            own, beside = member(piece.data, *at), member(piece.data, *at[:-1])
            is_equal = own == value or (spot.node.value is not None and str(own) == str(value))
            is_made = isinstance(own, str) and _makes(own, str(value))  # by `tpl`
            if is_equal or is_made or (spot.key and not line):
                alike = sum(member(around, key) == each for key, each in entries(beside))
                is_titled = any(key.lower() in title for key in map(str, at[:-1]) if key[3:])
                rank = at[-1] in named, is_equal, shared, alike, beside == around, is_titled
                ranked[rank].append((piece, at, is_equal or spot.key))
        best = ranked[max(ranked)] if ranked else []
        return best[0] if len(best) == 1 else None

    @cached_property
    def _entries(self) -> dict[Path, Piece]:
        """Each path of the values, with the file that wins there."""
        found: dict[Path, Piece] = {}
        given = len(self._chart.values)
        for file in (*self._values[given:], *self._values[:given]):
            for document in self.files.read(file).parsed.documents:
                piece = Piece(document, document.data)
                found |= {path: piece for path, _ in descendants(document.data) if path}
        return found

    def is_template(self, file: str) -> bool:
        return "templates" in relative(file, self.folder).split("/")[:-1]

    @cached_property
    def _kinds(self) -> dict[str, list[str]]:
        return {file: [each.kind for each in headings(text)] for file, text in self._texts.items()}

    @cached_property
    def _templates(self) -> dict[Document, str | None]:
        """The file that Helm names above each document. A subchart may go by an alias."""
        found, file = {}, None
        for document in self.documents:
            if source := HELM_SOURCE.match(document.text, document.region[0]):
                file = self.named(os.path.join(self.folder, source[1].partition("/")[2]))
                if file not in self._texts:
                    tail = "/templates/" + source[1].rpartition("/templates/")[2]
                    like = [f for f in self._texts if f.endswith(tail) and "/charts/" in f"/{f}"]
                    like = [f for f in like if _fits(document, self._texts[f])]
                    file = like[0] if len(like) == 1 else None
            found[document] = file
        return found

    @cached_property
    def _writers(self) -> dict[Document, str | None]:
        """That template, or the file from which it takes the document by `include` or `tpl`."""
        found = {}
        for document, template in self._templates.items():
            found[document] = template
            if template and document.kind not in self._kinds[template]:
                others = (f for f, text in self._texts.items() if f"kind: {document.kind}" in text)
                shares = {file: _fits(document, self._texts[file]) for file in others}
                best = [file for file, share in shares.items() if share == max(shares.values()) > 0]
                found[document] = best[0] if len(best) == 1 else self._maker(document, template)
        return found

    def _maker(self, document: Document, template: str) -> str:
        """The template, or a partial for objects of any kind that has more of the lines."""
        own = _stripped(_text_of(document))
        generic = (f for f in self._partials if re.search(r"kind: \S*\{\{", self._texts[f]))
        return max(
            [template, *generic],
            key=lambda file: len(_aligned(own, _part_for(document, self._texts[file])[1])),
        )

    def _lines(self, document: Document) -> dict[int, _Line]:
        """For the lines of the output that a source holds, with or without actions in them."""
        if document not in self._aligned:
            file = self._writers[document] or ""
            origin, written = _part_for(document, self._texts.get(file, ""))
            first = lines_of(document.text).position(document.region[0])[0]
            pairs = _aligned(_stripped(_text_of(document)), written)
            self._aligned[document] = {first + a: _Line(file, origin + b) for a, b in pairs}
        return self._aligned[document]

    def _point(self, document: Document, start: int, end: int) -> tuple[Span, bool] | None:
        """The place as far as its first line goes, and whether it is spelt there as it reads."""
        number, column = lines_of(document.text).position(start)
        built = lines_of(document.text).line(number)
        part = built[column - 1 :][: end - start]
        line = self._lines(document).get(number) or self._only_line(built.strip())
        if not line:
            return None
        written = lines_of(self.files.glance(line.file)).line(line.number)
        first, last, is_exact = _within(built, column - 1, part, written)
        return Span(line.file, line.number, first + 1, line.number, last + 1), is_exact

    def _only_line(self, text: str) -> _Line | None:
        """What `toYaml` or `include` brings in is known if it stands in one place, and no other."""
        found = [
            _Line(file, number)
            for file in dict.fromkeys([*self._values, *self._partials])
            for number, line in enumerate(_stripped(self.files.glance(file)), 1)
            if line == text or (file in self._partials and _makes(line, text))
        ]
        return found[0] if len(found) == 1 else None


def _text_of(document: Document) -> str:
    return document.text[slice(*document.region[:2])]


def _stripped(text: str) -> list[str]:
    return [line.strip() for line in LINE_BREAK.split(text)]


def _fits(document: Document, text: str) -> int:
    """How many of the document's lines the text has, if that is most of them."""
    own = set(filter(None, _stripped(_text_of(document))))
    shared = len(own.intersection(_stripped(text)))
    return shared if 2 * shared > len(own) else 0


@lru_cache(maxsize=32)
def _parts(text: str) -> list[tuple[int, list[str]]]:
    return [(lines_of(text).position(a)[0], _stripped(text[a:b])) for a, b, _ in regions(text)]


def _part_for(document: Document, text: str) -> tuple[int, list[str]]:
    """The first line and the lines of that document of a template which is most like this one."""
    own, parts = set(_stripped(_text_of(document))), _parts(text)

    def likeness(part: tuple[int, list[str]]) -> int:
        named = (line for line in part[1] if line.startswith("name:") and "{{" in line)
        is_named = any(_makes(line, f"name: {document.name}") for line in named)
        return len(own.intersection(part[1])) + is_named

    return max(parts, key=likeness)


def _aligned(own: list[str], written: list[str]) -> list[tuple[int, int]]:
    """Pairs of positions: of equal lines, and between those, of a line and its maker."""
    pairs: list[tuple[int, int]] = []
    for how, first, last, start, end in SequenceMatcher(None, own, written).get_opcodes():
        if how == "equal":
            pairs += zip(range(first, last), range(start, end), strict=True)
            continue
        for at in range(first, last):
            # A loop repeats lines that have been paired already.
            for within in (range(start, end), range(len(written))):
                if makers := [each for each in within if _makes(written[each], own[at])]:
                    pairs += [(at, makers[0])] * (len(makers) == 1)
                    break
    return pairs


def _makes(written: str, built: str) -> bool:
    """Whether the text around the line's actions is there, in order."""
    if "{{" not in written:
        return written == built
    first, *rest = (part.strip() for part in _ACTION.split(written))
    if not ((first or any(rest)) and rest and built.startswith(first) and built.endswith(rest[-1])):
        return False
    at = len(first)
    for part in rest:
        if (at := built.find(part, at)) < 0:
            return False
        at += len(part)
    return True


def _within(built: str, start: int, part: str, written: str) -> tuple[int, int, bool]:
    """Where a part of a line is in the line that makes it; failing that, where the actions are."""
    indent, own_indent = (len(line) - len(line.lstrip()) for line in (built, written))
    built, written, start = built.strip(), written.strip(), max(start - indent, 0)
    literals = _ACTION.split(written)
    head, tail = len(literals[0]), len(literals[-1])
    if start + len(part) <= head and built[:head] == written[:head]:
        at, is_exact = start, True
    elif start >= len(built) - tail and built.endswith(written[len(written) - tail :]):
        at, is_exact = start + len(written) - len(built), True
    elif part and written.count(part) == built.count(part) == 1:
        at = written.index(part)
        is_exact = any(part in each for each in literals)
    else:
        return own_indent + min(start, head), own_indent + max(len(written) - tail, head), False
    return own_indent + at, own_indent + at + len(part), is_exact
