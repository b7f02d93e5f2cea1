"""Withhold the fixes that would break an instance, a test or an RGD of the project."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from kro_logic.base.findings import Finding
from kro_logic.base.json_data import Json, entries, list_at, member, text_at
from kro_logic.base.json_paths import Path, Steps
from kro_logic.base.names import group_of
from kro_logic.base.paths import is_built, is_within
from kro_logic.base.schema import Schema, field_schema, map_values
from kro_logic.model.analysis import Analysis
from kro_logic.model.compiled import Model
from kro_logic.project.inputs import Glimpse, Reading
from kro_logic.project.suites import TEST_SUFFIXES
from kro_logic.source.document import Document
from kro_logic.source.rgd import SCHEMA_PATH

# An expression with one of these may give a nested instance no value.
_MAY_VANISH = re.compile(r"(?s)\$\{.*(\bomit\(|\bnull\b|[.\[]\?|\boptional\.)")
_Kinds = Mapping[str, list[Model]]


class _Use(NamedTuple):
    file: str
    data: Json  # a text, if the instance cannot be made out
    document: Document | None = None
    path: Path = ()

    def __str__(self) -> str:
        return f"{self.file}:{self.document.span(self.path).line}" if self.document else self.file


def without_breaking_fixes(analysis: Analysis) -> list[Finding]:
    """What cannot be made out, such as a Helm template, is taken to leave the field out."""
    reading = analysis.inputs.reading
    demanding = {(each.span.file, each.document) for each in analysis.findings if each.demand}
    named = (((each.rgd.document.file, each.rgd.name), each) for each in analysis.rgds)
    owners: dict[object, Model] = {key: compiled for key, compiled in named if key in demanding}
    by_kind, uses = defaultdict(list), defaultdict(list)
    for compiled in owners.values():
        by_kind[compiled.rgd.kind].append(compiled)
    found = [_uses(file, reading, by_kind) for file in (*reading.names, *reading.others)]
    built = (each for each in analysis.inputs.documents if is_built(each.file))
    found += (_within(_Use(each.file, each.data, each), by_kind) for each in built)
    for compiled, use in chain(*found):
        uses[compiled].append(use)

    def reviewed(finding: Finding) -> Finding:
        compiled = owners.get((finding.span.file, finding.document))
        if not (finding.demand and compiled):
            return finding
        for use in uses[compiled]:
            is_bound = finding.demand.refuses or use.file.endswith(TEST_SUFFIXES)
            if is_bound and _lacks(use.data, compiled.root_schema or {}, finding.demand.path):
                reason = f"no fix is offered, since {use} may leave the field out"
                finding = replace(finding, fix=None, demand=None, help=(*finding.help, reason))
                listed = (was := finding.listed) and was._replace(item=f"{was.item}; {reason}")
                return replace(finding, listed=listed)
        return finding

    return list(map(reviewed, analysis.findings))


def _uses(file: str, reading: Reading, by_kind: _Kinds) -> Iterator[tuple[Model, _Use]]:
    kinds = reading.glimpse(file).kinds & by_kind.keys()
    if not (kinds or file.endswith(TEST_SUFFIXES)):
        return
    parsed = reading.files.read(file).parsed
    for kind in kinds if parsed.errors else ():
        yield from ((compiled, _Use(file, "")) for compiled in by_kind[kind])
    for document in parsed.documents:
        own = text_at(member(document.data, *SCHEMA_PATH), "kind") if document.is_rgd else ""
        if others := {kind: by_kind[kind] for kind in kinds - {own}}:
            yield from _within(_Use(file, document.data, document), others)
        if file.endswith(TEST_SUFFIXES):
            yield from _of_no_kind(document, by_kind)


def _within(use: _Use, by_kind: _Kinds) -> Iterator[tuple[Model, _Use]]:
    """Instances at any depth: in a template, in a test, or as text in another object."""
    data = use.data
    if isinstance(data, str) and "kind" in data:
        for kind in Glimpse.of(data).kinds:
            yield from ((compiled, use) for compiled in by_kind.get(kind, ()))
    elif isinstance(data, dict) and text_at(data, "kind") in by_kind:
        # With no `spec`, a nested one is mostly a reference, and one with a status an assertion.
        is_whole = use.path[-1:] in ((), ("template",), ("instance",)) and "status" not in data
        version = text_at(data, "apiVersion")
        for compiled in by_kind[text_at(data, "kind")] if is_whole or "spec" in data else ():
            if not version or group_of(version) == compiled.rgd.group:
                yield compiled, use
    for step, inner in entries(data):
        yield from _within(use._replace(data=inner, path=(*use.path, step)), by_kind)


def _of_no_kind(tests: Document, by_kind: _Kinds) -> Iterator[tuple[Model, _Use]]:
    """A test may leave the kind to be told from the RGDs that its file names."""
    names = list_at(tests.data, "rgds") or ["."]
    places = [os.path.abspath(os.path.join(tests.file, "..", str(name))) for name in names]
    for compiled in chain(*by_kind.values()):
        if any(is_within(os.path.abspath(compiled.rgd.document.file), place) for place in places):
            for position, test in enumerate(list_at(tests.data, "tests")):
                given, path = member(test, "instance"), ("tests", position, "instance")
                if isinstance(given, dict) and "kind" not in given:
                    yield compiled, _Use(tests.file, given, tests, path)


def _lacks(value: Json, schema: Schema, path: Steps) -> bool:
    """Whether, once defaults are filled in, the field's parent may be there without it."""
    value = schema.get("default") if value is None else value
    if not path:
        return value is None or (isinstance(value, str) and bool(_MAY_VANISH.search(value)))
    if isinstance(value, str) or value is None:
        return value is not None
    if isinstance(step := path[0], str):
        return _lacks(member(value, step), field_schema(schema, step), path[1:])
    element = schema.get("items") or map_values(schema) or {}
    return any(_lacks(each, element, path[1:]) for _, each in entries(value))
