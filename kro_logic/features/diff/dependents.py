"""The parent RGDs and the instances that a change to a kind breaks."""

from __future__ import annotations

import copy
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.catalog.lookup import used_kinds
from kro_logic.features.diff.results import Casualty
from kro_logic.features.diff.safety import served_kind
from kro_logic.model.analysis import Analysis, analyse_inputs
from kro_logic.model.compiled import Model
from kro_logic.project.inputs import Inputs
from kro_logic.schema.admission.objects import admit
from kro_logic.schema.kinds import KindKey, member
from kro_logic.search.stage import HAZARDS
from kro_logic.source.document import Document
from kro_logic.source.rgd import Rgd


def kind_of(compiled: Model) -> KindKey:
    return compiled.rgd.api_version, compiled.rgd.kind


class Instances:
    """Those of the new side: one that was brought up to date with its RGD is not broken."""

    def __init__(self, analysis: Analysis, options: Options) -> None:
        self._analysis = analysis
        self._options = options
        self._by_kind: defaultdict[KindKey, list[Document]] = defaultdict(list)
        for document in analysis.inputs.documents:
            self._by_kind[document.api_version, document.kind].append(document)

    def broken(self, old: Model, new: Model | None) -> Iterator[Casualty]:
        documents = self._by_kind[kind_of(old)]
        before = served_kind(old, self._options) if documents else None
        after = served_kind(new, self._options) if documents and new else None
        for document in documents:
            if not before or admit(document.data, before).violations:
                continue
            if self._analysis.catalog.lookup(*kind_of(old), document.file) is None:
                message = f"nothing defines `{document.kind}` of `{document.api_version}` any more"
                yield Casualty(document.kind, document.name, message, document.span(("kind",)))
            elif after and self._analysis.rgd_of(document) is new:
                for violation in admit(document.data, after).violations:
                    span = document.span(violation.path, violation.at_key)
                    yield Casualty(document.kind, document.name, violation.message, span)


def broken_parents(
    changed: Iterable[KindKey],
    sides: Sequence[tuple[Analysis, Options]],
    old_files: Mapping[str, str],
) -> dict[KindKey, list[Casualty]]:
    """The findings that the new side's parents have among the new RGDs, and not among the old.

    `old_files` gives the file that a new RGD, by its name, had on the old side.
    """
    (old, old_options), (new, new_options) = sides
    changed = set(changed)
    parents = [
        each.rgd.document for each in new.rgds if changed & set(used_kinds(each.rgd.document))
    ]
    if not parents:
        return {}
    moved = [_as_visitor(parent, old_files.get(parent.name, parent.file)) for parent in parents]
    broken = defaultdict(list)
    for parent, before, after in zip(
        parents,
        _findings(moved, old, old_options),
        _findings(parents, new, new_options),
        strict=True,
    ):
        known = {(finding.rule, finding.message) for finding in before}
        for finding in after:
            if (finding.rule, finding.message) not in known and finding.severity != "note":
                casualty = Casualty(parent.kind, parent.name, finding.message, finding.span)
                for key in _blamed(parent, finding, changed):
                    broken[key].append(casualty)
    return broken


def _as_visitor(parent: Document, file: str) -> Document:
    """A copy for the old side, under a kind that takes nothing from the RGDs there."""
    visitor = copy.copy(parent)
    spec = parent.data["spec"]
    schema = member(spec, "schema")
    if isinstance(schema, dict):
        spec = {**spec, "schema": {**schema, "group": "visitor.kro-logic.test"}}
    visitor.file, visitor.data = file, {**parent.data, "spec": spec}
    return visitor


def _findings(parents: list[Document], side: Analysis, options: Options) -> list[list[Finding]]:
    """Check the parents, hazards included, among only the documents that they need."""
    documents = {id(parent): parent for parent in parents}
    kinds = set()
    pending = list(parents)
    while pending:
        user = pending.pop()
        for key in used_kinds(user):
            kinds.add(key[1])
            provider = side.catalog.lookup(*key, user.file)
            if isinstance(provider, Document) and id(provider) not in documents:
                documents[id(provider)] = provider
                pending.append(provider)
    inputs = Inputs()
    inputs.texts = side.inputs.texts
    inputs.documents = [*documents.values()] + [
        each
        for each in side.inputs.documents
        if each.is_crd and member(each.data, "spec", "names", "kind") in list(kinds)
    ]
    analysis = analyse_inputs(
        inputs, replace(options, select=("refusal", "hazard", "input")), stages=[HAZARDS]
    )
    by_document = {id(each.rgd.document): each.findings for each in analysis.rgds}
    return [by_document[id(parent)] for parent in parents]


def _blamed(parent: Document, finding: Finding, changed: set[KindKey]) -> set[KindKey]:
    """Among a parent's changed kinds, those whose resources the finding reads or lies in."""
    used = changed & set(used_kinds(parent))
    resources = Rgd(parent).resources
    text = parent.source(finding.span._replace(column=1))
    read = [each for each in resources if re.search(rf"\b{re.escape(each.id)}\b[.\[]", text)]
    above = [each for each in resources if parent.span(each.path).line <= finding.span.line]
    for suspects in (read, above[-1:]):
        if kinds := used & {(each.api_version, each.kind) for each in suspects}:
            return kinds
    return used
