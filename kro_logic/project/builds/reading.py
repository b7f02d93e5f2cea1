"""The builds of one run: which it reports on, and what their output stands for."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from kro_logic.base.findings import Finding, Span
from kro_logic.base.options import Options
from kro_logic.base.paths import display_name, is_within, relative
from kro_logic.base.timings import phase
from kro_logic.project.builds.build import Build, BuildError, Built
from kro_logic.project.builds.charts import ChartBuild
from kro_logic.project.builds.overlays import OverlayBuild
from kro_logic.project.files import Files
from kro_logic.project.kustomize import FLUX_GROUP
from kro_logic.project.sorting import Sorted, Sorter
from kro_logic.project.walk import is_manifest
from kro_logic.rulebook.checks import word

_MOST_AT_ONCE = 8


class Builds:
    """A build is checked if the paths hold it or a source of it. Any other only lends its kinds.

    With `earlier`, this is a trial of fixes, and only the builds that they change are run again.
    """

    def __init__(
        self,
        paths: Sequence[str],
        names: Collection[str],
        options: Options,
        files: Files,
        earlier: Builds | None = None,
    ) -> None:
        self._options = options
        self._known = {os.path.realpath(file): file for file in names}
        charts = list(dict.fromkeys(options.charts))
        self._builds: list[Build] = [
            ChartBuild(
                each, [c for c in charts if c.path == each.path], options, files, self._named
            )
            for each in charts
        ]
        folders = dict.fromkeys(map(self._named, options.overlays))
        self._builds += (OverlayBuild(each, options, files, self._named) for each in folders)
        for position, each in enumerate(self._builds):  # a folder may be a chart and an overlay
            if any(each.file == other.file for other in self._builds[:position]):
                each.file = f"{each.file[:-1]} {position + 1}>"
        self._outputs: dict[str, tuple[Build, bytes | Exception]] = {}
        self.failed: list[Build] = []
        self.unbuilt: dict[Finding, list[str]] = {}  # each that says so, with the build's sources
        self.covered: set[str] = set()
        self.rendered: set[str] = set()
        if options.build:
            with phase("build"), ThreadPoolExecutor(options.jobs or _MOST_AT_ONCE) as pool:
                outputs = pool.map(lambda each: _output(each, earlier), self._builds)
                self._outputs = {build.file: (build, output) for build, output in outputs}
        # Flux patches what an overlay builds.
        manifests = filter(is_manifest, names if self._outputs and options.overlays else ())
        self._of_flux = [file for file in manifests if FLUX_GROUP in files.glance(file)]
        self._sorted = {file: self._sort(*each) for file, each in self._outputs.items()}
        self._builds = [build for build, _ in self._outputs.values()] or self._builds
        tops = [os.path.realpath(path) for path in paths]
        self._checked = {
            each.file
            for each in self._builds
            if any(is_within(os.path.realpath(each.file), top) for top in tops)
            or any(file in names for file in each.sources)
        }

    def add_to(self, found: Sorted) -> None:
        for build in self._builds:
            own, is_checked = self._sorted.get(build.file, Sorted()), build.file in self._checked
            text = found.texts[build.file] = Built(own.texts.get(build.file, ""))
            text.build, text.is_checked = build, is_checked and bool(own.texts)
            if is_checked or not own.texts:
                found.findings += own.findings
            if is_checked and not self._options.build:
                finding = word("not_built", Span.unquoted(build.manifest), name=build.name)
                found.findings.append(finding)
                self.unbuilt[finding] = build.sources
            elif is_checked:
                found.documents += own.documents
                found.unread += own.unread
                found.doubts += own.doubts
                sources = (file for file in build.sources if file not in found.texts)
                found.texts |= {file: build.files.glance(file) for file in sources}

    def lend_to(self, found: Sorted) -> None:
        for file in self._sorted.keys() - self._checked:
            found.documents += self._sorted[file].documents
        found.documents.sort(key=lambda each: each.file)

    def _sort(self, build: Build, output: bytes | Exception) -> Sorted:
        found = Sorted()
        if isinstance(output, Exception):
            span = Span.unquoted(build.manifest)
            self.failed.append(build)
            reason = str(output).replace(os.path.realpath(self._options.cluster_root) + os.sep, "")
            found.findings.append(word("build_failed", span, name=build.name, reason=reason))
            if isinstance(build, ChartBuild):  # as they lie, its templates tell nothing more
                self.covered.update(filter(build.is_template, build.sources))
            return found
        files = Files(self._options.flux and build.is_substituted, {build.file: output})
        Sorter(files, {build.file: True}, self._of_flux).sort_into(found)
        # A trial of fixes keeps a build that they do not change, with what it knows of these.
        build.documents = build.documents or files.read(build.file).parsed.documents
        found.findings += build.mistakes()
        build.sources = list(dict.fromkeys([*build.sources, *(covered := build.covered())]))
        self.covered.update(covered)
        if isinstance(build, ChartBuild):
            self.rendered.add(os.path.abspath(build.folder))
        return found

    def _named(self, path: str) -> str:
        real = os.path.realpath(path)
        return self._known.get(real) or display_name(relative(real))


def _output(build: Build, earlier: Builds | None) -> tuple[Build, bytes | Exception]:
    """A fix that breaks the build is taken to change nothing, and so is withdrawn."""
    before = earlier and earlier._outputs[build.file]
    if before and all(
        build.files.glance(f) == before[0].files.glance(f) for f in before[0].sources
    ):
        return before
    if before:
        with suppress(BuildError, OSError):
            return build, build.run(is_trial=True)
        return before
    outputs, key = build.options.built, os.path.realpath(build.file)
    if key not in outputs:
        try:
            outputs[key] = build.run()
        except (BuildError, OSError) as error:
            outputs[key] = error
    return build, outputs[key]
