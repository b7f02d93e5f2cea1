"""Reading one side: only what can bear on kro, and nothing of the other side."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from kro_logic.base.findings import Finding
from kro_logic.base.paths import is_within
from kro_logic.project.inputs import Reading
from kro_logic.project.kustomize import KUSTOMIZATIONS
from kro_logic.schema import bundled
from kro_logic.source.document import CRD_KIND

_HEADINGS = re.compile(r"""(apiVersion|kind)["']?\s*:[ \t]*["']?([^\s"',}]*)""")
_FEW = 200  # files, which are not worth a second look


@dataclass
class SideReading(Reading):
    apart: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.names = {f: named for f, named in self.names.items() if named or not self._is_apart(f)}
        if len(self.names) > _FEW:
            self.names = {file: self.names[file] for file in self._of_concern()}

    @cached_property
    def others(self) -> list[str]:
        return [file for file in super().others if not self._is_apart(file)]

    def not_checked_out(self) -> Iterator[Finding]:
        """A comparison has its own account of these, by whether they change."""
        return iter(())

    def _is_apart(self, file: str) -> bool:
        """A side that lies within the other keeps its own files."""
        if not self.apart:
            return False
        whole, apart = os.path.abspath(file), os.path.abspath(self.apart)
        own = (path for path in map(os.path.abspath, self.paths) if is_within(path, apart))
        return is_within(whole, apart) and not any(is_within(whole, path) for path in own)

    def _of_concern(self) -> list[str]:
        """All but the files that hold only built-in objects, of kinds to which no RGD refers."""
        entries = bundled.kind_entries(self.options.kubernetes_version)
        built_in = {word for key in entries for word in key} - {CRD_KIND}
        plain: dict[str, frozenset[str]] = {}
        referred: set[str] = set()
        for file, named in self.names.items():
            text = self.files.glance(file)
            words = frozenset(word for _, word in _HEADINGS.findall(text))
            if named or not text or os.path.basename(file) in KUSTOMIZATIONS:
                continue
            if "externalRef" in text:
                tails = text.split("externalRef")[1:]
                referred.update(
                    next((w for k, w in _HEADINGS.findall(t) if k == "kind"), "") for t in tails
                )
            elif words <= built_in and "kro" not in text and "ResourceGraph" not in text:
                plain[file] = words
        return [file for file in self.names if file not in plain or plain[file] & referred]
