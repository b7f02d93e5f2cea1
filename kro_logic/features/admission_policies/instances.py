"""Admission policies on given instances and on the objects that they render."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.features.admission_policies.judging import Judge
from kro_logic.features.admission_policies.requests import Request, rendered, subject
from kro_logic.features.admission_policies.wording import (
    at_instance,
    finding_of,
    span_in,
)
from kro_logic.features.render.renderer import Renderer
from kro_logic.model.analysis import Analysis
from kro_logic.runtime.cluster import Cluster
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.rollout import Applied, Denials
from kro_logic.schema.admission.objects import admit
from kro_logic.schema.admission.violations import UNDECIDED, Violation
from kro_logic.source.document import Document


def committed_denials(
    judge: Judge, analysis: Analysis, instances: list[Document]
) -> Iterator[Finding]:
    renderer = Renderer(analysis, assume_ready=True, recursive=True)
    for instance in instances:
        compiled = analysis.rgd_of(instance)
        runs = (
            [each.run for each in renderer.trace(instance, compiled, Cluster()).runs]
            if compiled
            else []
        )
        if runs and not instance.placeholders:
            yield from _of_itself(judge, instance, runs[0])
        for run in runs:
            yield from (at_instance(each, instance) for each in _of_objects(judge, instance, run))


def _of_itself(judge: Judge, instance: Document, run: Run) -> Iterator[Finding]:
    kind = run.runtime.kind
    stored = run.runtime.admit(instance.data).object
    for each in judge.objections(Request(kind, subject(stored, kind))):
        finding = finding_of(
            each, f"the instance `{instance.name}`", instance.span(each.path), instance.name
        )
        yield finding.doubted(each.doubt()) if each.passes else finding


def _of_objects(judge: Judge, instance: Document, run: Run) -> Iterator[Finding]:
    """What stays open here is open for the RGD too, and is said there."""
    rgd = run.runtime.rgd
    for resource in rgd.resources:
        objects = run.resource(resource.id).objects
        found = (
            each for data in objects for each in judge.objections(rendered(run, resource, data))
        )
        for each in {each.key: each for each in found if each.passes is None}.values():
            what = f"`{resource.id}` of the instance `{instance.name}`"
            yield finding_of(each, what, span_in(rgd.document, resource, each), rgd.name)


def denials_of(options: Options) -> Denials | None:
    judge = Judge(options)
    return partial(_denials, judge) if judge else None


def _denials(judge: Judge, after: Applied, before: Applied | None) -> list[Violation]:
    """A doubt that the old object raised too is not the change's, and is left to `check`."""
    data = (
        admit(after.data, after.kind, before.data).object if before and after.kind else after.data
    )
    request, doubted = rendered(after.run, after.resource, data), set()
    if before:
        creation = rendered(before.run, before.resource, before.data)
        request = request._replace(old=creation.object)
        doubted = {each.key for each in judge.objections(creation) if each.passes}
    return [
        Violation(
            each.path,
            (),
            UNDECIDED if each.passes else "policy",
            f"{'may be' if each.passes else 'is'} denied by `{each.bound.policy.name}`: "
            + each.message,
        )
        for each in judge.objections(request)
        if each.severity == "error" and not (each.passes and each.key in doubted)
    ]
