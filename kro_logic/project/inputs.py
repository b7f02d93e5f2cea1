"""From the paths of a run to its documents, with an account of all that was left out."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from kro_logic.base import limits
from kro_logic.base.findings import Finding, Span
from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import (
    display_name,
    file_identity,
    is_built,
    is_stream,
    is_within,
    lineage,
    relative,
    repository_root,
)
from kro_logic.base.terminal import counted, reason_of
from kro_logic.project.config import project_root
from kro_logic.project.files import STDIN, Files, Twin
from kro_logic.project.kustomize import KUSTOMIZATIONS
from kro_logic.project.sorting import PassedOver as PassedOver
from kro_logic.project.sorting import Sorted, Sorter, cannot_open
from kro_logic.project.suites import CHAINSAW, KUTTL, TEST_FILES
from kro_logic.project.templates import has_other_extension
from kro_logic.project.walk import absent_below, excluded, is_manifest, walk
from kro_logic.rulebook.checks import word
from kro_logic.source.document import CRD_KIND, RGD_KIND, Document
from kro_logic.source.rgd import Rgd

if TYPE_CHECKING:
    from kro_logic.project.builds.reading import Builds

_KIND = re.compile(r"""kind["']?: *["']?(?:&\S+ +)?(\w+)""")


@dataclass(slots=True, eq=False, repr=False)
class Inputs(Sorted):
    """What a run checks, and the way to read more."""

    reading: Reading = field(default_factory=lambda: Reading([], Options(), Files()))
    # The project's RGDs and CRDs that the documents need. They are used, and not reported on.
    context: list[Document] = field(default_factory=list)
    wanted: Sequence[tuple[str, str]] = ()  # further kinds to look for there

    def is_named(self, file: str) -> bool:
        return self.reading.names.get(file, not self.reading.paths)

    @property
    def lent(self) -> frozenset[str]:
        """The files that only lend a definition, and are not checked."""
        return frozenset({each.file for each in self.context} - {e.file for e in self.documents})

    def in_cluster(self, built: str) -> list[Document]:
        """Those of one build, after those of none. With no build named, all."""
        others = [each for each in self.documents if not (built and is_built(each.file))]
        return others + [each for each in self.documents if each.file == built]

    @property
    def unparsable(self) -> list[PassedOver]:
        """The broken files that are no concern of kro's."""
        files = {doubt.unparsed for doubt in self.doubts} - {f.span.file for f in self.findings}
        return [PassedOver(file, "unparsable file") for file in files if file]


class Glimpse(NamedTuple):
    """What a file's words suggest, unparsed."""

    kinds: set[str]
    defines: bool
    is_test: bool

    @classmethod
    def of(cls, text: str) -> Glimpse:
        defines = RGD_KIND in text or CRD_KIND in text
        return cls(set(_KIND.findall(text)), defines, CHAINSAW in text or KUTTL in text)


def read_inputs(
    paths: Sequence[str | os.PathLike[str]],
    options: Options,
    texts: Mapping[str, str] | None = None,
    twin_of: Callable[[str], Twin | None] | None = None,
) -> Inputs:
    """Read files, folders and `-`. `texts` are read in place of those files on the disk."""
    names = [os.fspath(path) for path in paths]
    given = {STDIN: _standard_input()} if "-" in names else {}
    files = Files(options.flux, given).with_texts(texts or {})
    files.twin_of = twin_of or files.twin_of
    reading = Reading(names, options, files)
    for file in reading.names:
        if file == STDIN or (reading.names[file] and is_stream(file) and file != os.devnull):
            parsed = files.read(file).parsed
            if not (parsed.errors or parsed.strays or any(map(_is_object, parsed.documents))):
                raise UsageError(
                    f"`{file}` holds no manifest; did the command before the pipe fail?"
                )
    return reading.inputs()


def with_texts(inputs: Inputs, texts: Mapping[str, str]) -> Inputs:
    """The same inputs, as if some of their files held other text."""

    return replace(inputs.reading, files=inputs.reading.files.with_texts(texts)).inputs()


@dataclass(eq=False, repr=False)
class Reading:
    """The files that a run was given, and the rest of their project."""

    paths: list[str]
    options: Options
    files: Files
    names: dict[str, bool] = field(default_factory=dict)  # and whether each was named itself
    unlistable: list[Finding] = field(default_factory=list)
    builds: Builds | None = None

    def __post_init__(self) -> None:
        if not (self.names or self.unlistable):
            self._list()

    def inputs(self) -> Inputs:
        inputs = Inputs(findings=list(self.unlistable), reading=self)
        if self.paths and (self.options.charts or self.options.overlays):
            from kro_logic.project.builds.reading import Builds

            self.builds = Builds(self.paths, self.names, self.options, self.files, self.builds)
        manifests = (file for file, named in self.names.items() if named or is_manifest(file))
        self.files.read_all(manifests, self.options.jobs)
        Sorter(self.files, self.names, self.evidence()).sort_into(inputs, self.builds)
        if self.builds:
            self.builds.add_to(inputs)
        return inputs

    def definitions(self, is_wanted: Callable[[str], bool]) -> Sorted:
        """The other files of the project that may define a kind whose name is wanted."""
        kinds = {file: each.kinds for file, each in self._glimpses.items() if each.defines}
        wanted = set(filter(is_wanted, set().union(*kinds.values())))
        return self.beside(file for file in kinds if kinds[file] & wanted)

    def beside(self, files: Iterable[str]) -> Sorted:
        """Some of the other files, with what the builds that are not checked lend."""
        found = Sorted()
        if names := dict.fromkeys(files, False):
            evidence = [*self.tests, *self.kustomizations, *filter(is_manifest, self.names)]
            Sorter(self.files, names, evidence).sort_into(found, self.builds)
        if self.builds:
            self.builds.lend_to(found)
        return found

    @cached_property
    def others(self) -> list[str]:
        """The manifests of the project that the paths do not cover."""
        if not self.options.in_project:
            return []
        # A pipe lies in no folder, and belongs to the project that the command is run in.
        starts = ["." if is_stream(p) else p for p in self.paths]
        roots = {root for root in map(project_root, starts) if root}
        roots -= {os.path.abspath(path) for path in self.paths}
        exclude = excluded(self.options)
        found = [file for root in sorted(roots) for file in walk(relative(root), exclude, [])]
        own = set(map(file_identity, self.names)) if found else set()
        by_identity = {file_identity(file): display_name(file) for file in reversed(found)}
        return sorted(file for identity, file in by_identity.items() if identity not in own)

    @cached_property
    def kustomizations(self) -> list[str]:
        return [file for file in self.others if os.path.basename(file) in KUSTOMIZATIONS]

    @property
    def tests(self) -> list[str]:
        return [file for file, each in self._glimpses.items() if each.is_test]

    @cached_property
    def _glimpses(self) -> dict[str, Glimpse]:
        return {file: self.glimpse(file) for file in self.others}

    def glimpse(self, file: str) -> Glimpse:
        return Glimpse.of(self.files.glance(file))

    def _list(self) -> None:
        """A file that is reached twice is read once."""
        exclude, errors = excluded(self.options), list[OSError]()
        found: dict[object, tuple[str, bool]] = {}
        for path in self.paths:
            if path == "-":
                found[STDIN] = STDIN, True
            elif os.path.isdir(path):
                for file in walk(path, exclude, errors, _may_be_source):
                    identity = file_identity(file) if is_manifest(file) else file
                    found.setdefault(identity, (display_name(file), False))
            elif self.files.exists(path):
                found[file_identity(path)] = display_name(path), True
            elif not is_built(path):
                raise UsageError(f"`{path}` does not exist")
        self.names = dict(found.values())
        self.unlistable = [cannot_open(display_name(e.filename), reason_of(e)) for e in errors]
        self.unlistable += dict.fromkeys(self.not_checked_out())

    def not_checked_out(self) -> Iterator[Finding]:
        for folder in filter(os.path.isdir, self.paths):
            submodules, manifests = absent_below(folder, excluded(self.options))
            for path in submodules:
                yield word("submodule_absent", Span.unquoted(display_name(path)))
            if manifests:
                span = Span.unquoted(display_name(manifests[0]))
                yield word("sparse_checkout", span, Files=counted(len(manifests), "file"))

    def evidence(self) -> list[str]:
        """The kustomizations and tests that may own files in the named folders."""
        folders = [os.path.abspath(path) for path in self.paths if os.path.isdir(path)]
        above = {
            os.path.join(at, name)
            for folder in folders
            for top in [repository_root(folder) or project_root(folder) or folder]
            for at in lineage(folder)
            if at != folder and is_within(at, top)
            for name in (*KUSTOMIZATIONS, *TEST_FILES)
        }
        # A base, or a folder of patches, has its overlays beside it. Whole RGDs are neither.
        walked = [file for file, named in self.names.items() if not named and is_manifest(file)]
        documents = (each for file in walked for each in self.files.read(file).parsed.documents)
        is_layer = any(os.path.basename(file) in KUSTOMIZATIONS for file in walked) or bool(
            walked and not any(each.is_rgd and Rgd(each).kind for each in documents)
        )
        return [*filter(os.path.isfile, sorted(above)), *(self.kustomizations if is_layer else ())]


def _is_object(document: Document) -> bool:
    return bool(document.kind or document.api_version or document.is_rgd)


def _may_be_source(file: str) -> bool:
    return is_manifest(file) or has_other_extension(file)


def _standard_input() -> bytes:
    if sys.stdin is None:
        raise UsageError("`-` means standard input, which is closed")
    return sys.stdin.buffer.read(limits.FILE_BYTES + 1)
