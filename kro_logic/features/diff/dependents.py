"""The parent RGDs and the instances that a change to a kind breaks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.features.diff.results import Casualty
from kro_logic.features.diff.trials import Subject
from kro_logic.model.analysis import Analysis
from kro_logic.model.batch import Batch
from kro_logic.model.compiled import Model
from kro_logic.model.facts.rgd import Kinds
from kro_logic.model.jobs import Jobs
from kro_logic.rulebook.checks import word
from kro_logic.schema.admission.objects import admit
from kro_logic.schema.kinds import KindKey
from kro_logic.search.stage import HAZARDS
from kro_logic.source.document import Document
from kro_logic.source.rgd import Rgd


def add_dependents(subjects: Sequence[Subject], new: Analysis, options: Options) -> None:
    changed = {
        each: (each.before, each.after)
        for each in subjects
        if each.before and each.upgrade.is_named
        if each.upgrade.outcome not in ("unchanged", "unknown")
    }
    parents = _broken_parents(list(changed.values()), new, options)
    # Those of the new side: one that was brought up to date with its RGD is not broken.
    instances: defaultdict[KindKey, list[Document]] = defaultdict(list)
    for document in new.inputs.documents:
        instances[document.api_version, document.kind].append(document)
    for subject, (before, after) in changed.items():
        own = instances[_kind_of(before)]
        broken = _broken_instances(own, before, after, new, options) if own else ()
        subject.upgrade = replace(
            subject.upgrade, parents=(*parents[before],), instances=(*broken,)
        )


def _kind_of(compiled: Model) -> KindKey:
    return compiled.rgd.api_version, compiled.rgd.kind


def _broken_instances(
    documents: list[Document], old: Model, new: Model | None, analysis: Analysis, options: Options
) -> Iterator[Casualty]:
    before, after = (each and each.served(options.kubernetes_version) for each in (old, new))
    for document in documents:
        if not before or admit(document.data, before).violations:
            continue
        if analysis.catalog.lookup(*_kind_of(old), document.file) is None:
            message = f"nothing defines `{document.kind}` of `{document.api_version}` any more"
            yield Casualty(document.kind, document.name, message, document.span(("kind",)))
        elif after and analysis.rgd_of(document) is new:
            for violation in admit(document.data, after).violations:
                span = document.span(violation.path, violation.at_key)
                yield Casualty(document.kind, document.name, violation.message, span)


def _broken_parents(
    changed: Sequence[tuple[Model, Model | None]], new: Analysis, options: Options
) -> dict[Model, list[Casualty]]:
    """By the old RGD: the findings that a parent has, and would not have with the old kind."""
    trials: dict[tuple[Model, Model | None], Model] = {}
    for before, after in changed:
        key, provider = _kind_of(before), after and after.rgd.document
        for parent in new.rgds:
            if key in parent.kinds and parent.providers.get(key) in (provider, None):
                kinds = {**parent.kinds, key: before.served(options.kubernetes_version)}
                trials[parent, None] = _among(parent, parent.kinds)
                trials[parent, before] = _among(parent, kinds)
    options = replace(options, select=("refusal", "hazard"))
    items = [(each.rgd.document, each) for each in trials.values()]
    outcomes = Jobs(_findings, options).run(items)

    def found(parent: Model, before: Model | None) -> list[Finding]:
        outcome = outcomes[trials[parent, before].rgd.document]
        return [outcome] if isinstance(outcome, Finding) else outcome

    broken: dict[Model, list[Casualty]] = defaultdict(list)
    for parent, cause in trials:
        if cause:
            known = {(each.rule, each.message) for each in found(parent, cause)}
            broken[cause] += (
                Casualty(parent.rgd.document.kind, parent.rgd.name, each.message, each.span)
                for each in (*found(parent, None), *_undefined(parent, _kind_of(cause)))
                if (each.rule, each.message) not in known and each.severity != "note"
            )
    return broken


def _among(parent: Model, kinds: Kinds) -> Model:
    return Model(Rgd(copy(parent.rgd.document)), kinds)


def _findings(parents: list[Model], options: Options) -> list[list[Finding]]:
    batch = Batch(parents, options)
    HAZARDS.run(batch)
    return [each.findings for each in batch.models]


def _undefined(parent: Model, key: KindKey) -> Iterator[Finding]:
    for resource in map(parent.rgd.resources.__getitem__, parent.missing):
        if (resource.api_version, resource.kind) == key:
            span = parent.rgd.document.span((*resource.body_path, "kind"))
            yield word("missing_schema", span, api_version=key[0], kind=key[1])
