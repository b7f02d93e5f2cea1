"""What is certain to go wrong for the committed instances, once their dependencies are ready."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kro_logic.base.findings import Finding, Related
from kro_logic.base.json_data import member
from kro_logic.base.options import Options
from kro_logic.catalog.lookup import Catalog
from kro_logic.features.render.renderer import Renderer, Trace
from kro_logic.model.analysis import Analysis
from kro_logic.model.jobs import Jobs
from kro_logic.model.kinds import with_schema_source
from kro_logic.model.repository import circles_of
from kro_logic.rulebook.checks import word
from kro_logic.runtime.cluster import Cluster
from kro_logic.runtime.objects import NAME, Identity, identity, in_any_version
from kro_logic.source.document import Document

Foresee = Callable[[Document], Trace]


class Prospect(NamedTuple):
    findings: list[Finding]  # each at the instance
    objects: list[Identity]


def committed_findings(
    analysis: Analysis, instances: list[Document], options: Options
) -> list[Finding]:
    """For `check`. No input stands for the cluster, since it may be meant for another."""
    foresee = partial(Renderer(analysis).foresee, Cluster())
    results = Jobs(partial(_prospects, foresee, analysis.catalog), options).run(
        [(each, each) for each in instances], apart=True
    )
    findings = [each for each in results.values() if isinstance(each, Finding)]
    prospects = {each: found for each in instances if isinstance(found := results[each], Prospect)}
    findings += (finding for each in prospects.values() for finding in each.findings)
    objects = {instance: each.objects for instance, each in prospects.items()}
    return [*findings, *shared_objects(objects, foresee, options)]


def _prospects(
    foresee: Foresee, catalog: Catalog, instances: list[Document], _: Options
) -> list[Prospect]:
    return [
        Prospect(list(_at_instance(instance, trace, catalog)), objects_of(trace))
        for instance, trace in zip(instances, map(foresee, instances), strict=True)
    ]


def _at_instance(instance: Document, trace: Trace, catalog: Catalog) -> Iterator[Finding]:
    """The mistake is the instance's: a baseline or an ignore comment for one hides no other's."""
    told: set[object] = set()
    for run in trace.runs:
        for finding in run.foreseen:
            # The items of a collection tend to repeat one mistake, as do several reads of a field.
            keys = {finding.message, (finding.span, finding.rule)}
            is_new, told = told.isdisjoint(keys), told | keys
            if is_new:
                within = "" if run is trace.runs[0] else f", in its nested `{run.instance}`"
                path = run.blamed.get(finding.span) if run is trace.runs[0] else None
                is_written = path and member(instance.data, *path) is not None
                yield replace(
                    finding,
                    message=f"for the instance `{trace.runs[0].instance.name}`{within}, "
                    + finding.message,
                    span=instance.span(path if path and is_written else NAME),
                    document=instance.name,
                    label="",
                    related=(
                        Related(finding.span, finding.label or "in its RGD"),
                        *with_schema_source(finding, catalog).related,
                    ),
                )


def objects_of(trace: Trace) -> list[Identity]:
    return [in_any_version(named) for run in trace.runs for named, _ in run.objects()]


def shared_objects(
    objects: Mapping[Document, list[Identity]], foresee: Foresee, options: Options
) -> Iterator[Finding]:
    """One finding for each instance that renders an object which is taken in its cluster."""
    counts = Counter(named for listed in objects.values() for named in listed)
    circles = circles_of(options)
    owners: dict[tuple[str, Identity], Document] = {}
    for instance, listed in objects.items():
        if instance.is_test_step or all(counts[named] == 1 for named in listed):
            continue
        runs, own = foresee(instance).runs, circles(instance.file)
        findings: list[Finding] = []
        for run, (named, resource) in ((r, each) for r in runs for each in r.objects(certain=True)):
            # The server makes up the rest of a name that starts with `generateName`.
            if not named.name or (not instance.name and runs[0].instance.name in str(named)):
                continue
            if instance.is_by_default(str(named)):
                continue
            keys = [(circle, in_any_version(named)) for circle in own]
            rival = next(filter(None, map(owners.get, keys)), None)
            # Two resources with one nested instance have been reported as a failure.
            is_told = rival is instance and len({run.instance for run in runs}) < len(runs)
            if rival and not findings and not is_told:
                place = Related(run.span_within(resource, NAME), "the object is named here")
                findings.append(_shared(instance, rival, named, place))
            owners.update((key, instance) for key in keys if key not in owners)
        yield from findings


def _shared(instance: Document, rival: Document, named: Identity, place: Related) -> Finding:
    span, name = instance.span(NAME), instance.name
    if rival is instance:
        return replace(
            word("object_rendered_twice", span, name, name=name, object=named), related=(place,)
        )
    other = Related(rival.span(NAME), "the other instance")
    if _own_identity(instance) == _own_identity(rival):
        return replace(word("instance_repeated", span, name, name=name), related=(other,))
    own, theirs = (name, rival.name) if name != rival.name else map(_in_full, (instance, rival))
    finding = word("object_shared", span, name, name=own, other=theirs, object=named)
    return replace(finding, related=(other, place))


def _in_full(instance: Document) -> str:
    return str(identity(instance.data))


def _own_identity(instance: Document) -> Identity:
    named = in_any_version(identity(instance.data))
    return named._replace(namespace=named.namespace or "default")
