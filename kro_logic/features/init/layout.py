"""Where a repository keeps its RGDs and instances, and which tools they pass through."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from kro_logic.base.json_data import leaves, list_at, member, text_at
from kro_logic.base.options import Options
from kro_logic.base.paths import lineage, relative
from kro_logic.base.terminal import counted
from kro_logic.features.init.controller import is_kros_chart
from kro_logic.features.init.entries import Entry, pattern_of, some
from kro_logic.features.init.helm_values import ways_to_render
from kro_logic.project.files import Files
from kro_logic.project.flux import FluxDocument
from kro_logic.project.inputs import Glimpse, read_inputs
from kro_logic.project.kustomize import FLUX_GROUP, KUSTOMIZATIONS, Overlays
from kro_logic.source.document import CRD_KIND, KRO_GROUP, RGD_KIND
from kro_logic.source.headings import headings

_VENDORED = {
    "vendor",
    "vendored",
    "_vendor",
    "third_party",
    "third-party",
    "thirdparty",
    "3rdparty",
}
_DEFINED_KIND = re.compile(r"""(?m)^( +)schema:.*\n(?:\1 .*\n|\r?\n)*?\1 +kind: *["']?(\w+)""")
_GROUP = re.compile(r"""\bgroup["']?: *["']?([\w.-]+)""")


class Layout:
    """Of the working folder. All paths are relative to it."""

    def __init__(self) -> None:
        inputs = read_inputs(["."], Options())

        self._files, self._texts = inputs.reading.files, inputs.texts
        self._documents = inputs.documents
        self._charts = [_folder(f) for f in self._texts if os.path.basename(f) == "Chart.yaml"]
        # By their text, since templates do not parse.
        self._kinds = {file: Glimpse.of(text).kinds for file, text in self._texts.items()}
        self._defined = {
            file: {kind for _, kind in _DEFINED_KIND.findall(text)}
            for file, text in self._texts.items()
            if RGD_KIND in self._kinds[file] and any(h.kind == RGD_KIND for h in headings(text))
        }
        for each in (each for each in self._documents if each.is_rgd):
            kind = text_at(member(each.data, "spec", "schema"), "kind")
            self._defined.setdefault(each.file, set()).add(kind)
        self.holders = sorted({*self._defined, *self._with_instances()})

    def _with_instances(self) -> Iterator[str]:
        kinds = set[str]().union(*self._defined.values())
        groups = {group for file in self._defined for group in _GROUP.findall(self._texts[file])}
        for file, text in self._texts.items():
            if KRO_GROUP in text or self._kinds[file] & kinds:
                named = ((h.api_version.partition("/")[0], h.kind) for h in headings(text))
                if any(g == KRO_GROUP or (k in kinds and g in groups) for g, k in named):
                    yield file

    def entries(self) -> Iterator[Entry]:
        vendored = self._vendored()
        own = [file for file in self.holders if not _is_below(file, *vendored)]
        yield from self._flux(own)
        if vendored:
            with_crds = [
                each
                for each in vendored
                if any(d.is_crd and _is_below(d.file, each) for d in self._documents)
            ]
            yield Entry(
                f"Vendored, and not checked: {some(vendored)}."
                + " Their CRDs still give schemas." * bool(with_crds),
                {"exclude": [pattern_of(each) + "/" for each in vendored]}
                | ({"schemas": with_crds} if with_crds else {}),
            )
        if overlays := self._overlays(own, vendored):
            said = f"{counted(len(overlays), 'overlay')} with RGDs or instances: {some(overlays)}."
            yield Entry(said, {"overlays": overlays})
        for folder in self._charts_with(own):
            ways = ways_to_render(folder, self._documents, self._texts)
            values = list(dict.fromkeys(file for way in ways for file in way.values))
            said = f"A chart with RGDs or instances: {folder}"
            said += f", with {some(values)}." if values else "."
            for way in ways:
                yield Entry(said, {k: v for k, v in way._asdict().items() if v}, "charts")
                said = ""

    def _flux(self, own: list[str]) -> Iterator[Entry]:
        substituting = [
            each.file
            for each in self._documents
            if each.api_version.startswith(FLUX_GROUP)
            and any("postBuild" in f"{path}{value}" for path, value in leaves(each.data))
        ]
        if not substituting and not any("$${" in self._texts[file] for file in own):
            return
        rgds = [
            each
            for each in read_inputs(["."], Options(flux=True)).documents
            if each.is_rgd and isinstance(each, FluxDocument) and each.file in own
        ]
        plain = [each.file for each in rgds if each.unescaped]
        escaped = [each.file for each in rgds if not each.unescaped and "$${" in each.text]
        if len(escaped) > len(plain):
            yield Entry(f"Expressions are escaped for Flux, as in {escaped[0]}.", {"flux": True})
        elif substituting and not plain:
            yield Entry(f"Flux substitutes variables ({substituting[0]}).", {"flux": True})
        elif substituting or escaped:
            yield Entry(
                f"Flux is in use ({(escaped or substituting)[0]}), but {plain[0]} does not escape "
                "its expressions. Set `flux = true` if Flux substitutes variables in the RGDs."
            )

    def _vendored(self) -> list[str]:
        """Those with something to check. One that defines a kind in use outside stays in."""
        marked = {*filter(is_kros_chart, self._charts), *self._declared_vendored()}
        crds = [file for file, kinds in self._kinds.items() if CRD_KIND in kinds]
        folders = set()
        for file in (*self.holders, *crds):
            above = [at for at in _above(file) if at in marked or os.path.basename(at) in _VENDORED]
            folders.update(above[-1:])
        folders.discard(".")
        own = [file for file in self.holders if not _is_below(file, *folders)]
        used = set[str]().union(*(self._kinds[file] for file in own))
        used.difference_update(*(self._defined.get(file, ()) for file in own))
        needed = [file for file, kinds in self._defined.items() if kinds & used]
        return sorted(at for at in folders if own and not any(_is_below(f, at) for f in needed))

    def _declared_vendored(self) -> Iterator[str]:
        glance = Files().glance
        yield from re.findall(r"(?m)^\s*path *= *(.*\S)", glance(".gitmodules"))
        attribute = r"(?m)^/?(\S+?)[/*]*\s.*(?<![-!])linguist-vendored(?!=false)"
        yield from re.findall(attribute, glance(".gitattributes"))
        for each in self._documents:
            folder = _folder(each.file)
            if each.api_version.startswith("vendir.k14s.io/"):
                paths = (text_at(entry, "path") for entry in list_at(each.data, "directories"))
                yield from (relative(os.path.join(folder, path)) for path in paths if path)
            for entry in list_at(each.data, "dependencies") if folder in self._charts else ():
                if re.match("oci:|https?:|@|alias:", text_at(entry, "repository")):
                    yield relative(os.path.join(folder, "charts", text_at(entry, "name")))

    def _overlays(self, own: list[str], vendored: list[str]) -> list[str]:
        """The kustomizations that no other includes."""
        layers = [each for each in self._documents if os.path.basename(each.file) in KUSTOMIZATIONS]
        tops = Overlays(layers, self._files).tops
        holders = set(map(os.path.abspath, own))
        folders = (_folder(each.file) for each in layers if each.kind != "Component")
        return sorted(
            folder
            for folder in folders
            if holders & tops.get(os.path.abspath(folder), set())
            and not _is_below(folder, *vendored)
        )

    def _charts_with(self, own: list[str]) -> list[str]:
        """A subchart is rendered with its parent."""
        found = set()
        for file in own:
            templates = (_folder(at) for at in _above(file) if os.path.basename(at) == "templates")
            if chart := next(filter(self._charts.__contains__, templates), None):
                while os.path.basename(up := _folder(chart)) == "charts" and (
                    _folder(up) in self._charts
                ):
                    chart = _folder(up)
                found.add(chart)
        libraries = {_folder(d.file) for d in self._documents if d.data.get("type") == "library"}
        return sorted(found - libraries)


def _folder(path: str) -> str:
    return os.path.dirname(path) or "."


def _above(file: str) -> list[str]:
    """The folders from the file's own up to the working folder."""
    return [at for at in map(relative, lineage(_folder(file))) if at.split("/")[0] != ".."]


def _is_below(path: str, *folders: str) -> bool:
    return any(each == "." or f"{path}/".startswith(f"{each}/") for each in folders)
