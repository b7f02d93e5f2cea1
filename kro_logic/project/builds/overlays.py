"""A Kustomize overlay. A value it prints is traced to the last patch or resource that has it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import cached_property

from kro_logic.base.findings import Finding
from kro_logic.base.json_data import list_at, mapping_at, member, text_at
from kro_logic.base.json_paths import Path, pointer_steps
from kro_logic.base.options import Options
from kro_logic.base.paths import BUILT
from kro_logic.base.spelling import is_slip
from kro_logic.project.builds.build import Build, Home, program
from kro_logic.project.builds.tracing import Piece, Spot
from kro_logic.project.files import Files
from kro_logic.project.kustomize import KUSTOMIZATIONS, MEMBERS, PATCHES, fits
from kro_logic.rulebook.checks import word
from kro_logic.source.document import IDENTITY, Document, Region
from kro_logic.source.yaml_reader import parse, regions

_OF_GENERATORS = ("configMapGenerator", "secretGenerator")


class OverlayBuild(Build):
    is_substituted = True

    def __init__(
        self, folder: str, options: Options, files: Files, named: Callable[[str], str]
    ) -> None:
        super().__init__(folder, options, files, named)
        self.name, self.file = self.shown(folder), named(os.path.join(folder, f"{BUILT}>"))
        self.sources, self._data = [], list[str]()
        self._resources: list[Piece] = []
        self._patches: list[Piece] = []  # in the order in which they apply
        self._targets: list[tuple[Document, Path]] = []
        self.manifest = self._add_layer(folder)

    def command(self) -> list[str]:
        words = program("kustomize build", "kubectl kustomize")
        return [*words, *self.options.kustomize_args, "."]

    def needed(self) -> list[str]:
        return [*self.sources, *self._data]

    def covered(self) -> list[str]:
        return self.sources

    def home(self, document: Document) -> Home | None:
        if len(origins := self._origins(document)) != 1:
            return None
        source = origins[0].document
        return Home(source.file, source.line, source.name)

    def written(self, document: Document) -> list[Document]:
        return [each.document for each in (*self._origins(document), *self._patches_of(document))]

    def mistakes(self) -> Iterator[Finding]:
        """Kustomize is silent on a target that selects nothing. Only a near miss is surely one."""
        every = [*self.documents, *(each.document for each in self._resources)]
        headings = [_selectable(each) for each in every]
        for layer, path in self._targets:
            left = headings
            for key in headings[0] if headings else ():
                wanted, names = text_at(member(layer.data, *path), key), {h[key] for h in left}
                if not (left := [each for each in left if fits(wanted, each[key])]):
                    span = layer.span((*path, key))
                    for meant in sorted(each for each in names if is_slip(wanted, each))[:1]:
                        yield word("target_misspelt", span, key=key, wanted=wanted, meant=meant)
                    break

    def _add_layer(self, folder: str) -> str:
        choices = [self.named(os.path.join(folder, name)) for name in KUSTOMIZATIONS]
        file = next(filter(os.path.isfile, choices), choices[0])
        for layer in [] if file in self.sources else self._read(file):
            for key in (*MEMBERS, "generators"):
                for name in (each for each in list_at(layer.data, key) if isinstance(each, str)):
                    self._add_member(folder, name)
            for key in PATCHES:
                for position in range(len(list_at(layer.data, key))):
                    self._add_patch(folder, layer, (key, position))
            for entry in list_at(layer.data, "replacements"):
                self._read(os.path.join(folder, text_at(entry, "path")))
            names = [*list_at(layer.data, "configurations"), *list_at(layer.data, "crds")]
            names.append(text_at(layer.data.get("openapi"), "path"))
            for entry in (each for key in _OF_GENERATORS for each in list_at(layer.data, key)):
                names += [*list_at(entry, "files"), *list_at(entry, "envs"), text_at(entry, "env")]
            paths = (os.path.join(folder, str(name).rpartition("=")[2]) for name in names)
            self._data += map(self.named, filter(os.path.isfile, paths))
        return file

    def _add_member(self, folder: str, name: str) -> None:
        if os.path.isdir(path := os.path.join(folder, name)):
            self._add_layer(path)
        for document in [] if self.named(path) in self.sources else self._read(path):
            if document.api_version == "builtin":
                self._add_patch(folder, document, ())
            else:
                self._resources.append(Piece(document, document.data))

    def _read(self, path: str) -> list[Document]:
        if not os.path.isfile(path):  # the program will say so, unless it is remote
            return []
        self.sources.append(file := self.named(path))
        return self.files.read(file).parsed.documents

    def _add_patch(self, folder: str, layer: Document, path: Path) -> None:
        entry = member(layer.data, *path)
        name = entry if isinstance(entry, str) else text_at(entry, "path")
        holder = None
        if os.path.isfile(file := os.path.join(folder, name)):
            self._read(file)
            text, parsed, _ = self.files.read(file := self.named(file))
        else:
            text = entry if isinstance(entry, str) else text_at(entry, "patch")
            holder = layer, path if isinstance(entry, str) else (*path, "patch")
            parsed = parse("", text)
        target = mapping_at(entry, "target")
        self._targets.append((layer, (*path, "target")))
        for each in parsed.documents:
            own = target or {"kind": each.kind, "name": each.name}
            self._patches.append(Piece(each, each.data, (), own, holder))
        ends = {start: end for start, end, _ in regions(text)}
        for start, steps in parsed.strays:
            for position, step in enumerate(steps if isinstance(steps, list) else ()):
                if text_at(step, "op") in ("add", "replace") and "value" in step:
                    region: Region = start, ends.get(start, len(text)), "kubectl"
                    document = Document(file, text, {}, start, region, (position, "value"))
                    at = pointer_steps(text_at(step, "path"))
                    self._patches.append(Piece(document, step["value"], at, target, holder))

    @cached_property
    def _by_heading(self) -> dict[tuple[str, str], list[Piece]]:
        found: dict[tuple[str, str], list[Piece]] = {}
        for each in self._resources:
            found.setdefault((each.document.kind, each.document.name), []).append(each)
        return found

    @cached_property
    def _renamed(self) -> list[tuple[str, str]]:
        built = {(each.kind, each.name) for each in self.documents}
        return [heading for heading in self._by_heading if heading not in built]

    def _origins(self, document: Document) -> list[Piece]:
        """The resources that it may come from, allowing for a prefix and a suffix."""
        names = [n for kind, n in self._renamed if kind == document.kind and n in document.name]
        found = self._by_heading.get((document.kind, document.name)) or self._by_heading.get(
            (document.kind, max(names, key=len, default="")), []
        )
        for path in (("metadata", "namespace"), ("spec",)):
            own = member(document.data, *path)
            found = [each for each in found if member(each.data, *path) == own] or found
        return found

    def _patches_of(self, document: Document) -> list[Piece]:
        names = [document.name, *(each.document.name for each in self._origins(document))]
        return [
            each
            for each in self._patches
            if fits(text_at(each.target, "kind"), document.kind)
            if any(fits(text_at(each.target, "name"), name) for name in names)
        ]

    def writer(self, document: Document, spot: Spot) -> tuple[Piece, Path, bool] | None:
        path, origins = spot.path[len(document.root) :], self._origins(document)
        pieces = origins * (len(origins) == 1)
        pieces += () if path in IDENTITY else self._patches_of(document)
        value = member(document.data, *path)
        holders = [(each, own) for each in pieces for own in _paths_in(each, document.data, path)]
        for piece, own in reversed(holders):
            if _dense(member(piece.data, *own)) == _dense(value):
                return piece, own, True
        if not holders or not (spot.key or spot.node.value is None or path in IDENTITY):
            return None
        # A patch of a custom resource replaces a list, and adds to a mapping.
        return *holders[-1 if any(isinstance(step, int) for step in path) else 0], spot.key


def _selectable(document: Document) -> dict[str, str]:
    group, _, version = document.api_version.rpartition("/")
    own = {"kind": document.kind, "group": group, "version": version, "name": document.name}
    return own | {"namespace": text_at(document.data.get("metadata"), "namespace")}


def _paths_in(piece: Piece, data: object, path: Path) -> Iterator[Path]:
    """The piece's own path to what the output has at `path`, if it has one."""
    above, below = path[: len(piece.at)], path[len(piece.at) :]
    if len(above) < len(piece.at):
        return
    data, source, own = member(data, *above), piece.data, list[str | int]()
    for step, written in zip(above, piece.at, strict=True):
        if str(step) != written and not (written == "-" and _title(data) == _title(source)):
            return
    for step in below:
        data = member(data, step)
        if isinstance(source, list) and isinstance(step, int):
            like = [at for at, item in enumerate(source) if _title(item) == _title(data)]
            # An item with no name, which a patch has changed, is taken to have kept its place.
            if not (like or (step < len(source) and _title(data) is data)):
                return
            step = step if step in like or not like else like[0]
        elif not (isinstance(source, dict) and step in source):
            return
        source = member(source, step)
        own.append(step)
    yield tuple(own)


def _dense(value: object) -> object:
    """Kustomize adds blank lines to a folded string that has indented ones."""
    return value.split() if isinstance(value, str) else value


def _title(item: object) -> object:
    return text_at(item, "id") or text_at(item, "name") or item
