"""`diff --build`: what each side builds."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from glob import glob

from kro_logic.base.json_data import list_at, text_at
from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import relative, stays_within
from kro_logic.features.diff.revisions import Side
from kro_logic.project.config import listed_builds
from kro_logic.project.files import Files


def with_builds(options: Options, file: str, old: Side, new: Side) -> tuple[Options, Options]:
    """For both sides. `file` is the run's configuration, of which each side may have a version."""
    later = _of_side(options, file, new, old)
    if not options.build:  # which is said once
        return replace(
            options, cluster_root=old.counterpart(options.cluster_root), charts=(), overlays=()
        ), later
    earlier = _of_side(options, file, old, new)
    # What both sides have must be read in one way, or it would seem to come or go with the list.
    today = _moved(later, earlier.cluster_root)
    charts = {each.path for each in today.charts}

    def stays(folder: str, listed: Iterable[str]) -> bool:
        there = os.path.join(later.cluster_root, relative(folder, earlier.cluster_root))
        return folder in listed or not os.path.isdir(there)

    own = [each for each in earlier.charts if stays(each.path, charts)]
    own += (
        each._replace(values=tuple(filter(os.path.isfile, each.values)))
        for each in today.charts
        if all(each.path != other.path for other in earlier.charts)
    )
    overlays = [*(each for each in earlier.overlays if stays(each, ())), *today.overlays]
    earlier = replace(
        earlier,
        charts=tuple(each for each in own if os.path.isdir(each.path)),
        overlays=tuple(filter(os.path.isdir, overlays)),
    )
    for side, built in ((old, earlier), (new, later)):
        for chart in built.charts if side.copy else ():
            folder = os.path.join(options.cluster_root, relative(chart.path, built.cluster_root))
            _lend_dependencies(folder, chart.path)
    return earlier, later


def _of_side(options: Options, file: str, side: Side, other: Side) -> Options:
    """With the lists of the side's own configuration, or else those of the run."""
    root = side.counterpart(options.cluster_root)
    if side.path and other.path and not (side.copy or other.copy or stays_within(side.path, root)):
        is_twin = stays_within(root, other.path) and not stays_within(root, side.path)
        root = os.path.join(side.path, relative(root, other.path)) if is_twin else root
    own = os.path.join(root, os.path.basename(file))
    moved = _moved(options, root)
    if root == options.cluster_root:
        return moved
    with suppress(UsageError):  # it has none, or one that the change repairs
        charts, overlays = listed_builds(own)
        return replace(moved, charts=charts, overlays=tuple(map(os.path.normpath, overlays)))
    return moved


def _moved(options: Options, root: str) -> Options:
    def moved(path: str) -> str:
        return os.path.normpath(os.path.join(root, relative(path, options.cluster_root)))

    charts = (
        each._replace(path=moved(each.path), values=tuple(map(moved, each.values)))
        for each in options.charts
    )
    overlays = tuple(map(moved, options.overlays))
    return replace(options, cluster_root=root, charts=tuple(charts), overlays=overlays)


def _lend_dependencies(folder: str, copy: str) -> None:
    """Git seldom has what `helm dependency build` fetched. It serves any equal demand."""

    def asked(chart: str) -> list[object]:
        files = (os.path.join(chart, name) for name in ("Chart.yaml", "Chart.lock"))
        documents = (each for file in files for each in Files().read(file).parsed.documents)
        return [entry for each in documents for entry in list_at(each.data, "dependencies")]

    wanted = asked(copy)
    is_local = any(text_at(each, "repository").startswith("file:") for each in wanted)
    target = os.path.join(copy, "charts")
    if wanted and wanted == asked(folder) and not (is_local or glob("*.tgz", root_dir=target)):
        os.makedirs(target, exist_ok=True)
        for name in glob("*.tgz", root_dir=os.path.join(folder, "charts")):
            shutil.copyfile(os.path.join(folder, "charts", name), os.path.join(target, name))
