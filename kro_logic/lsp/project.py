"""A project's files and compiled RGDs, kept while its buffers change."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from kro_logic.base import limits
from kro_logic.base.paths import display_name, is_within
from kro_logic.features.check.api import Checker
from kro_logic.model.scheduling import ExactMemory
from kro_logic.project.config import load_settings, project_root
from kro_logic.project.files import Files
from kro_logic.project.inputs import Glimpse, Inputs, Reading
from kro_logic.project.walk import excluded, walk
from kro_logic.rulebook.releases import resolve_releases
from kro_logic.schema.plural import pluralize


def root_of(file: str, folders: Sequence[str]) -> str | None:
    """As for `check`, or else the editor's folder."""
    holding = (folder for folder in folders if is_within(file, folder))
    return project_root(file) or max(holding, key=len, default=None)


class Project:
    def __init__(self, root: str, is_walked: bool) -> None:
        self.settings = load_settings([root])
        options = self.settings.options
        self.verdict_options = replace(options, select=("refusal",), ignore=(), rules=())
        self.type_options = replace(
            self.verdict_options, kro_versions=resolve_releases(options)[0][:1]
        )
        self.memory = ExactMemory(most=limits.EDITOR_MODELS)
        self.files = Files(options.flux)
        self._glimpses: dict[str, Glimpse] = {}
        self._root = root
        self._exclude = excluded(options)
        self._texts: Mapping[str, str] = {}
        found = walk(root, self._exclude, []) if is_walked else ()
        self._on_disk = [display_name(file) for file in found]

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.settings)

    def update(self, texts: Mapping[str, str]) -> None:
        changed = {file: text for file, text in texts.items() if self._texts.get(file) != text}
        if closed := self._texts.keys() - texts.keys():
            self.files, changed = Files(self.settings.options.flux), dict(texts)
        self.files, self._texts = self.files.with_texts(changed), texts
        for file in (*changed, *closed):
            self._glimpses.pop(file, None)
        opened = (f for f in texts if is_within(f, self._root) and not self.is_excluded(f))
        self.manifests = list(dict.fromkeys([*self._on_disk, *opened]))

    def is_excluded(self, file: str) -> bool:
        return bool(self._exclude and self._exclude.decide(file))

    def text(self, file: str) -> str:
        return self._texts.get(file) or self.files.glance(file)

    def read(
        self, files: Iterable[str], named: bool = False, texts: Mapping[str, str] | None = None
    ) -> Inputs:
        """Unless `named`, patches and templates are passed over, as in a check of the folder."""
        names = dict.fromkeys(files, named)
        given = self.files.with_texts(texts) if texts else self.files
        options = replace(self.settings.options, charts=(), overlays=())  # an editor builds nothing
        return _Part([*names], options, given, names, project=self).inputs()

    def mentioning(self, kinds: Iterable[str], names: Iterable[str] = ()) -> list[str]:
        """The files that may use or define one of the kinds, or hold an RGD of one of the names."""
        plurals = {pluralize(kind.lower()) for kind in kinds}
        glimpses = {file: self.glimpse(file) for file in self.manifests}
        words = {kind for each in glimpses.values() for kind in each.kinds}
        wanted = {word for word in words if pluralize(word.lower()) in plurals}
        spelt = "|".join(map(re.escape, filter(None, names)))
        naming = re.compile(rf"""name["']?: *["']?(?:{spelt})(?![\w.-])""")
        return [
            file
            for file, glimpse in glimpses.items()
            if not wanted.isdisjoint(glimpse.kinds)
            or (spelt and glimpse.defines and naming.search(self.files.glance(file)))
        ]

    def glimpse(self, file: str) -> Glimpse:
        if file not in self._glimpses:
            self._glimpses[file] = Glimpse.of(self.files.glance(file))
        return self._glimpses[file]


@dataclass
class _Part(Reading):
    """Some files of a project, whose others have been listed and glimpsed already."""

    project: Project = field(kw_only=True)

    @cached_property
    def others(self) -> list[str]:
        return [file for file in self.project.manifests if file not in self.names]

    def glimpse(self, file: str) -> Glimpse:
        return self.project.glimpse(file)

    def evidence(self) -> list[str]:
        return [*self.tests, *filter(os.path.exists, self.kustomizations)]
