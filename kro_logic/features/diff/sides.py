"""A side once it is analysed, and what of the two sides cannot be compared."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, TypeVar

from kro_logic.base import limits
from kro_logic.base.findings import Finding, Span
from kro_logic.base.json_data import list_at, text_at
from kro_logic.base.options import Options
from kro_logic.base.paths import is_built, relative
from kro_logic.base.timings import phase
from kro_logic.catalog.schema_files import pulled_folders
from kro_logic.features.diff.checkout import Gap, is_below
from kro_logic.features.diff.facts import is_edited
from kro_logic.features.diff.reading import SideReading
from kro_logic.features.diff.revisions import Side
from kro_logic.model.analysis import Analysis, analyse_inputs
from kro_logic.model.compiled import Model
from kro_logic.model.scheduling import Memory
from kro_logic.model.stages import Stages
from kro_logic.project.files import Files
from kro_logic.project.inputs import Inputs
from kro_logic.project.kustomize import KUSTOMIZATIONS
from kro_logic.project.sorting import PassedOver
from kro_logic.project.walk import excluded
from kro_logic.rulebook.checks import word
from kro_logic.source.document import RGD_KIND, Document
from kro_logic.source.yaml_writer import to_yaml

if TYPE_CHECKING:
    from kro_logic.features.check.results import Results

_PATCH_KEYS = ("patches", "patchesStrategicMerge", "patchesJson6902")

Item = TypeVar("Item")
Pair = tuple[Model | None, Model | None]


class _BothSides(Memory):
    """The new side may draw on the last run, and the old side on the new."""

    stored: Results | None = None

    def recall(self, begun: Model, stages: Stages) -> dict[str, object] | None:
        if not self.stored:
            return super().recall(begun, stages)
        if derived := self.stored.recall(begun, stages):
            super().keep(copy(begun).completed(derived), stages)
        return derived

    def keep(self, compiled: Model, stages: Stages) -> None:
        super().keep(compiled, stages)
        if self.stored:
            self.stored.keep(compiled, stages)


class Analysed:
    """`apart` is the other side's path, and `more` are further inputs for both."""

    def __init__(
        self,
        side: Side,
        options: Options,
        apart: str | None,
        more: Inputs,
        later: Analysed | None = None,
        is_cached: bool = False,
    ) -> None:
        self.side = side
        self._places: dict[str, str] = {}
        self.options = options
        if later and side.path and not pulled_folders([os.path.join(side.path, "file")]):
            # Schemas pulled since then serve the old side too.
            pulled = pulled_folders(later.analysis.inputs.texts)
            self.options = replace(self.options, schemas=(*options.schemas, *pulled))
        self._files: Files = later._files.apart() if later else Files(options.flux)
        with phase("read files"):
            inputs = SideReading(
                [side.path] if side.path else [], self.options, self._files, apart=apart
            ).inputs()
        builds = inputs.reading and inputs.reading.builds
        self._failed = builds.failed if builds else []
        self.unbuilt = builds.unbuilt if builds else {}
        # Unpatched, they would seem to be what the other side's build has changed from, or to.
        unbuilt = {file for each in self._failed for file in each.sources}
        inputs.documents = [each for each in inputs.documents if each.file not in unbuilt]
        inputs.documents += (each for each in more.documents if not (each.is_rgd or each.is_crd))
        inputs.findings, inputs.texts = inputs.findings + more.findings, more.texts | inputs.texts
        self._memory: _BothSides = later._memory if later else _BothSides()
        is_large = sum(each.is_rgd for each in inputs.documents) >= limits.CACHED_FROM
        if is_cached and is_large and side.path and not side.copy:
            from kro_logic.features.check.results import Results

            self._memory.stored = Results(["diff", side.path], options)
        self.analysis: Analysis = analyse_inputs(inputs, self.options, memory=self._memory)
        if self._memory.stored:
            self._memory.stored.save()
            self._memory.stored = None
        inputs = self.analysis.inputs
        self._unparsed = {each.name for each in inputs.unread if each.kind == RGD_KIND}
        self._broken = {self.place(each.span.file) for each in inputs.findings}
        self._passed_over = {self.place(each.file): each for each in inputs.passed_over}

    def place(self, file: str) -> str:
        """The same for a file on both sides."""
        if file not in self._places:
            self._places[file] = relative(file, self.side.path or ".")
        return self._places[file]

    def unread(self) -> dict[tuple[str, str], Finding]:
        findings = (*self.analysis.inputs.findings, *self.analysis.catalog.findings)
        return {(self.place(each.span.file), each.message): each for each in findings}

    def patches(self) -> dict[str, tuple[str, str]]:
        """By place, each kustomization's patches, with the text of the files that they name."""
        found = {}
        for each in self.analysis.inputs.documents:
            if os.path.basename(each.file) in KUSTOMIZATIONS:
                entries = [entry for key in _PATCH_KEYS for entry in list_at(each.data, key)]
                names = (
                    entry if isinstance(entry, str) else text_at(entry, "path") for entry in entries
                )
                files = (os.path.join(os.path.dirname(each.file), name) for name in names)
                texts = (Files().glance(file) for file in files if os.path.isfile(file))
                found[self.place(each.file)] = each.file, "".join([to_yaml(entries), *texts])
        return found

    def cannot_read(self, document: Document, other: Analysed) -> bool:
        """Whether it may have the other side's document, where it could not look."""
        gaps = [gap.path for gap in self.side.gaps]
        is_in_gap = bool(gaps) and is_below(other.side.from_top(document.file), gaps)
        is_unparsed = document.is_rgd and document.name in self._unparsed
        is_unparsed |= bool(self._failed) and is_built(document.file)
        return is_in_gap or is_unparsed or other.place(document.file) in self._broken

    def passes_over(self, document: Document, other: Analysed) -> PassedOver | None:
        """Whether it left out the file in which the other side has the document."""
        return self._passed_over.get(other.place(document.file))


def paired(old: Analysed, new: Analysed) -> Iterator[Pair]:
    """By name. Alternatives that share a name are told apart by their files, then by order."""
    named: defaultdict[str, tuple[list[Model], list[Model]]] = defaultdict(lambda: ([], []))
    for position, side in enumerate((old, new)):
        for compiled in side.analysis.models.values():
            named[compiled.rgd.name][position].append(compiled)
    for befores, afters in named.values():
        yield from side_by_side(befores, afters, old, new, lambda each: each.rgd.document.file)


def side_by_side(
    befores: Sequence[Item],
    afters: Sequence[Item],
    old: Analysed,
    new: Analysed,
    file_of: Callable[[Item], str],
) -> Iterator[tuple[Item | None, Item | None]]:
    waiting = defaultdict(list)
    for before in befores:
        waiting[old.place(file_of(before))].append(before)
    moved = []
    for after in afters:
        if same_file := waiting[new.place(file_of(after))]:
            yield same_file.pop(0), after
        else:
            moved.append(after)
    yield from zip_longest(chain.from_iterable(waiting.values()), moved)


def unread(old: Analysed, new: Analysed, options: Options) -> Iterator[Finding]:
    """A file that the change repairs or removes is not held against it, nor an earlier warning."""
    before, now = old.unread(), new.unread()
    yield from (replace(f, severity="warning") for at, f in before.items() if at not in now)
    texts = {old.place(file): text for file, text in old.analysis.inputs.texts.items()}
    edited = {
        new.place(file)
        for file, text in new.analysis.inputs.texts.items()
        if texts.get(new.place(file)) != text
    }
    for at, finding in now.items():
        if not edited.isdisjoint(map(new.place, new.unbuilt.get(finding, ()))):
            finding = replace(finding, severity="warning")
        is_earlier = finding.severity == "warning" and at in before and at[0] not in edited
        yield replace(finding, severity="note") if is_earlier else finding
    yield from _edited_patches(old, new)
    exclude = excluded(options)
    told = set()
    for own, other in ((old, new), (new, old)):
        for gap in own.side.gaps:
            assert own.side.repository
            path = os.path.join(own.side.repository.top, gap.path)
            if exclude and exclude.decide(path, is_folder=True):
                continue
            if gap.path not in told and _may_hide_a_change(gap, other):
                told.add(gap.path)
                span = Span.unquoted(relative(path))
                if gap.kind == "submodule":
                    yield word("submodule_not_there", span, commit=gap.stands_for[:12])
                else:
                    yield word("link_leaves_repository", span, revision=own.side.revision)


def _edited_patches(old: Analysed, new: Analysed) -> Iterator[Finding]:
    """What Kustomize makes of an RGD or an instance is not worked out, so neither is its change."""
    kinds = {RGD_KIND, *(each.rgd.kind for each in new.analysis.models.values() if each.rgd.kind)}
    named = re.compile(rf"""kind["']?:\s*["']?(?:{"|".join(map(re.escape, kinds))})\b""")
    before, after = old.patches(), new.patches()
    listed = {new.place(file) for files in new.unbuilt.values() for file in files}  # `not-built`
    for place in sorted((after | before).keys() - listed):
        (_, was), (_, now) = (side.get(place, ("", "")) for side in (before, after))
        if was != now and named.search(was + now):
            yield word("patch_not_applied", Span.unquoted((before | after)[place][0]))


def _may_hide_a_change(gap: Gap, other: Analysed) -> bool:
    if gap.kind == "submodule" or other.side.revision:
        return gap not in other.side.gaps
    files = {compiled.rgd.document.file for compiled in other.analysis.rgds}
    return any(is_below(other.side.from_top(file), [gap.path]) for file in files)


def unchecked(before: Model | None, after: Model, caveats: Iterable[Finding]) -> list[Finding]:
    """What keeps the comparison of an RGD from being whole."""
    found = _obstacles(after)
    if not before:
        return found
    earlier = {each.message: each for each in _obstacles(before)}
    is_idle = not is_edited(before.rgd, after.rgd) and earlier.keys() == {f.message for f in found}
    if is_idle and (after.crd or before.verdict == after.verdict == "refused"):
        # It lacks on both sides what it would need only if it had changed.
        found = [replace(each, severity="note") for each in found]
    for each in found:
        earlier.pop(each.message, None)
    # With a CRD there is something to compare, and the change has mended the rest.
    rest = (replace(each, severity="warning") if before.crd else each for each in earlier.values())
    return [*found, *caveats, *rest]


def _obstacles(compiled: Model) -> list[Finding]:
    found = [each for each in compiled.findings if each.category == "input"]
    if compiled.verdict == "unknown" and not found:
        span = compiled.rgd.document.span(("metadata", "name"))
        found.append(word("verdict_left_open", span, compiled.rgd.name))
    return found
