"""What kustomizations say of other files: which are patches, and what those set."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kro_logic.base.json_data import list_at, mapping_at, text_at
from kro_logic.base.json_paths import Path, pointer_steps
from kro_logic.base.paths import is_built, repository_root
from kro_logic.project.files import Files
from kro_logic.source.document import Document, set_paths
from kro_logic.source.yaml_reader import Parsed, parse

KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
MEMBERS = ("resources", "bases", "components", "transformers")
PATCHES = ("patchesStrategicMerge", "patches", "patchesJson6902")  # as they are applied
FLUX_GROUP = "kustomize.toolkit.fluxcd.io/"


class _Patch(NamedTuple):
    kind: str  # both are patterns, and empty for any
    name: str
    paths: list[Path]

    def selects(self, document: Document) -> bool:
        return fits(self.kind, document.kind) and fits(self.name, document.name)


class Overlays:
    """A layer is a kustomization's folder, a file of transformers, or a Flux Kustomization."""

    def __init__(self, documents: Iterable[Document], files: Files) -> None:
        self._files = files
        self._patch_files: set[str] = set()
        self._members: defaultdict[str, list[str]] = defaultdict(list)
        self._patches: defaultdict[str, list[_Patch]] = defaultdict(list)
        for document in documents:
            self._add(document)
        self.members = {each for members in self._members.values() for each in members}
        # By a resource's file, all the patches of each build that holds it.
        self._builds: defaultdict[str, list[list[_Patch]]] = defaultdict(list)
        self.tops: dict[str, set[str]] = {}  # the layers that none includes, and all they reach
        for top in self._members.keys() - self.members:
            reached, pending = {top}, [top]
            for layer in pending:
                pending += set(self._members.get(layer, ())) - reached
                reached.update(self._members.get(layer, ()))
            self.tops[top] = reached
            patches = [patch for layer in reached for patch in self._patches.get(layer, ())]
            for member in reached:
                self._builds[member].append(patches)

    def is_patch(self, file: str) -> bool:
        path = os.path.abspath(file) if self._patch_files else ""
        return path in self._patch_files and path not in self.members

    def patched(self, document: Document) -> list[list[Path]]:
        """For each build that holds the document, the paths that it sets there."""
        member = os.path.dirname(document.file) if is_built(document.file) else document.file
        builds = self._builds.get(os.path.abspath(member), ()) if self._builds else ()
        return [
            [path for patch in patches if patch.selects(document) for path in patch.paths]
            for patches in builds
        ]

    def _add(self, document: Document) -> None:
        file, data = os.path.abspath(document.file), document.data
        folder, name = os.path.split(file)
        entries: list[object]
        if document.api_version.startswith(FLUX_GROUP):
            layer, spec = f"{file}#{document.name}", mapping_at(data, "spec")
            top = repository_root(folder) or folder
            self._members[layer].append(_beside(top, text_at(spec, "path").lstrip("/")))
            entries = list_at(spec, "patches")
        elif name in KUSTOMIZATIONS:
            layer, entries = folder, [each for key in PATCHES for each in list_at(data, key)]
            names = [each for key in MEMBERS for each in list_at(data, key)]
            self._members[layer] += [_beside(folder, n) for n in names if isinstance(n, str)]
            marks = [("annotations", key) for key in mapping_at(data, "commonAnnotations")]
            pairs = [mapping_at(each, "pairs") for each in list_at(data, "labels")]
            pairs.append(mapping_at(data, "commonLabels"))
            marks += [("labels", key) for each in pairs for key in each]
            self._patches[layer].append(_Patch("", "", [("metadata", *each) for each in marks]))
        elif document.api_version == "builtin" and document.kind.startswith(("Patch", "Repl")):
            layer, entries = file, [data, *list_at(data, "paths")]
        else:
            return
        for entry in entries:
            self._patches[layer] += self._read_patch(folder, entry)
        for entry in list_at(data, "replacements"):
            path = text_at(entry, "path")
            for each in _values(self._parsed(folder, path)) if path else [entry]:
                self._patches[layer] += _replacements(each)

    def _read_patch(self, folder: str, entry: object) -> Iterator[_Patch]:
        path, inline = text_at(entry, "path"), text_at(entry, "patch") or text_at(entry, "jsonOp")
        if isinstance(entry, str):
            path, inline = ("", entry) if "\n" in entry else (entry, "")
        if path:
            self._patch_files.add(_beside(folder, path))
        target = mapping_at(entry, "target")
        for value in _values(self._parsed(folder, path) if path else parse("", inline)):
            named = target or {**mapping_at(value, "metadata"), "kind": text_at(value, "kind")}
            if operation := text_at(value, "op"):
                at = pointer_steps(text_at(value, "path"))
                below = set_paths(mapping_at(value, "value"), at) if operation == "add" else []
                paths = [] if operation == "test" else below or [at]
            else:
                paths = set_paths(value)
            yield _Patch(text_at(named, "kind"), text_at(named, "name"), paths)

    def _parsed(self, folder: str, name: str) -> Parsed:
        file = _beside(folder, name)
        return self._files.read(file).parsed if os.path.isfile(file) else parse("", "")


def _replacements(entry: object) -> Iterator[_Patch]:
    for target in list_at(entry, "targets"):
        select = mapping_at(target, "select")
        fields = (str(field).partition(".[")[0] for field in list_at(target, "fieldPaths"))
        paths: list[Path] = [tuple(field.split(".")) for field in fields]
        yield _Patch(text_at(select, "kind"), text_at(select, "name"), paths)


def _values(parsed: Parsed) -> list[object]:
    items = [item for _, data in parsed.strays if isinstance(data, list) for item in data]
    return [*(document.data for document in parsed.documents), *items]


def _beside(folder: str, name: str) -> str:
    return os.path.normpath(os.path.join(folder, name))


def fits(pattern: str, text: str) -> bool:
    if pattern in ("", text) or pattern.replace("-", "").isalnum():
        return pattern in ("", text)
    from kro_logic.cel.patterns import matches, pattern_error

    return not pattern_error(whole := f"^(?:{pattern})$") and matches(whole, text)
