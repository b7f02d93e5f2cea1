"""The values files with which a repository renders one of its charts."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from kro_logic.base.json_data import Json, list_at, mapping_at, member
from kro_logic.base.options import Chart
from kro_logic.base.paths import relative
from kro_logic.source.document import Document

_OWN_VALUES = re.compile(
    r"(?:values[-_.][^/]+|[^/]+[-_.]values|(?:values|ci|envs?|environments)/.+)\.ya?ml"
)
_DEMANDS_VALUES = re.compile(r"[{(|]-? *(?:required|fail) ")
_ACTION = re.compile(r"(\{\{.*?\}\})")
_MOST_ACTIONS = 5  # in one path; matching takes time to that power


class _Release(NamedTuple):
    """Its paths may hold actions, as those of an ApplicationSet do."""

    chart: str
    values: Sequence[str]
    skips_missing: bool = False


def ways_to_render(chart: str, documents: list[Document], texts: Mapping[str, str]) -> list[Chart]:
    """As the repository deploys it, or else with each file of values that it comes with."""
    deployed = [
        Chart(chart, values)
        for document in documents
        for release in _releases(document, chart)
        for _, bound in _matches(release.chart, [chart], {})
        for values in _filled(release, texts, bound)
    ]
    if deployed:
        return list(dict.fromkeys(deployed))
    own = {relative(file, chart): file for file in texts}
    ways = [Chart(chart, (own[name],)) for name in own if _OWN_VALUES.fullmatch(name)]
    templates = (texts[own[name]] for name in own if name.startswith("templates/"))
    needs_values = ways and any(map(_DEMANDS_VALUES.search, templates))
    return ways if needs_values else [Chart(chart), *ways]


def _releases(document: Document, chart: str) -> Iterator[_Release]:
    """What Argo CD, Flux or helmfile installs from a folder, which may be that chart's."""
    spec, folder = mapping_at(document.data, "spec"), os.path.dirname(document.file)
    if document.kind in ("Application", "ApplicationSet"):
        spec = mapping_at(spec.get("template"), "spec") or spec
        for source in (spec.get("source"), *list_at(spec, "sources")):
            helm = mapping_at(source, "helm")
            values = _paths(chart, *list_at(helm, "valueFiles"))
            for path in _paths(".", member(source, "path")):
                yield _Release(path, values, helm.get("ignoreMissingValueFiles") is True)
    elif document.kind == "HelmRelease":
        source = member(spec, "chart", "spec")
        values = _paths(".", *list_at(source, "valuesFiles"))
        for path in _paths(".", member(source, "chart")):
            yield _Release(path, values, member(source, "ignoreMissingValuesFiles") is True)
    for release in list_at(document.data, "releases") if "helmfile" in document.file else ():
        for path in _paths(folder, member(release, "chart")):
            yield _Release(path, _paths(folder, *list_at(release, "values")))


def _paths(folder: str, *names: Json) -> list[str]:
    """From the top of the repository come `/a` and Argo CD's `$source/a`."""
    texts = (re.subn(r"^(?:\$[\w-]+)?/", "", each) for each in names if isinstance(each, str))
    return [relative(os.path.join("" if is_top else folder, name) or ".") for name, is_top in texts]


def _filled(
    release: _Release, files: Collection[str], bound: dict[str, str]
) -> Iterator[tuple[str, ...]]:
    """Each list of files that its values can stand for, with an action the same text in all."""
    if not release.values:
        yield ()
        return
    rest = release._replace(values=release.values[1:])
    matches = list(_matches(release.values[0], files, bound))
    for file, further in matches:
        yield from ((file, *others) for others in _filled(rest, files, further))
    if release.skips_missing and not matches:
        yield from _filled(rest, files, bound)


def _matches(
    path: str, names: Collection[str], bound: dict[str, str]
) -> Iterator[tuple[str, dict[str, str]]]:
    parts = _ACTION.split(_ACTION.sub(lambda action: bound.get(action[0], action[0]), path))
    texts, actions = parts[::2], parts[1::2]
    # A path of actions alone would fit everything.
    if len(actions) <= _MOST_ACTIONS and any(text.strip("/") for text in texts):
        pattern = re.compile("(.*)".join(map(re.escape, texts)))
        for found in filter(None, map(pattern.fullmatch, names)):
            yield found[0], bound | dict(zip(actions, found.groups(), strict=True))
