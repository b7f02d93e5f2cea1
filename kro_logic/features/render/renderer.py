"""Rendering the instances of an analysis: admission, kro's runtime, then the reasons."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import copy, deepcopy
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kro_logic.base import limits
from kro_logic.base.findings import Finding, Verdict
from kro_logic.base.json_data import Json, member
from kro_logic.base.json_paths import Path
from kro_logic.features.render.preparation import obstacles
from kro_logic.features.render.reasons import Reasons
from kro_logic.features.render.report import Outcome, RenderedResource, Rendering
from kro_logic.model.analysis import Analysis
from kro_logic.model.compiled import Model, verdict_of
from kro_logic.model.instances import instance_findings
from kro_logic.rulebook.checks import word
from kro_logic.runtime.cluster import Cluster
from kro_logic.runtime.objects import identity, merged, with_metadata
from kro_logic.runtime.prepared import Runtime
from kro_logic.runtime.reconciling import Reconciled, Run
from kro_logic.runtime.results import Cause, Object, ResourceResult
from kro_logic.runtime.status import status_of, stored_status
from kro_logic.runtime.waits import may_resolve, unset_status
from kro_logic.schema.admission.objects import Admission
from kro_logic.source.document import Document
from kro_logic.source.rgd import Resource
from kro_logic.values.examples import NoExample, example_instance

_SAMPLES: dict[str, Json] = {"integer": 1, "number": 1, "boolean": True, "array": [], "object": {}}


class Trace(NamedTuple):
    rendering: Rendering
    runs: list[Reasons]  # the instance's own, then those of the instances nested in it


class Renderer:
    """Each RGD is prepared once. `namespace` is that of the instances that name none."""

    def __init__(
        self,
        analysis: Analysis,
        *,
        namespace: str = "default",
        assume_ready: bool = False,
        recursive: bool = False,
        stored: bool = False,
    ) -> None:
        self.analysis = analysis
        self._namespace = namespace
        self.assume_ready = assume_ready
        self.recursive = recursive
        self._shows_stored = stored
        self._runtimes: dict[Document, Runtime | None] = {}

    def foresee(self, cluster: Cluster, instance: Document) -> Trace:
        """With samples for all that the cluster would supply, and through nested RGDs."""
        other, compiled = copy(self), self.analysis.rgd_of(instance)
        assert compiled
        other.assume_ready = other.recursive = True
        return other.trace(instance, compiled, cluster)

    def trace(self, instance: Document, compiled: Model, cluster: Cluster) -> Trace:
        trace = Trace(_begun(instance, compiled, instance.data), [])
        if runtime := self.runtime(compiled):
            stored, violations = self.admit(runtime, instance.data)
            found = instance_findings(instance, compiled, violations)
            if refusals := [each for each in found if not instance.is_unknown(each.span)]:
                trace.rendering.findings += refusals
                trace.rendering.outcome = _unrendered(verdict_of(refusals, False))
            else:
                # What is left is in text that Flux fills in, and a sample must have its type.
                for each in violations if self.assume_ready else ():
                    declared = member(compiled.root_schema, *each.schema_path)
                    if each.keyword == "type" and declared in _SAMPLES:
                        stored = deepcopy(stored)
                        member(stored, *each.path[:-1])[each.path[-1]] = _SAMPLES[declared]
                self._run(trace, runtime, stored, cluster, instance.placeholders)
        return trace

    def render_example(self, compiled: Model, cluster: Cluster) -> Rendering:
        rgd = compiled.rgd
        named = with_metadata({"apiVersion": rgd.api_version, "kind": rgd.kind}, name="example")
        rendering = replace(_begun(rgd.document, compiled, named), generated=True)
        if runtime := self.runtime(compiled):
            try:
                example = example_instance(runtime.kind, namespace=self._namespace)
            except NoExample:
                span = rgd.document.span(("spec", "schema", "spec"))
                rendering.findings.append(word("no_example", span, rgd.name, kind=rgd.kind))
            else:
                self._run(Trace(rendering, []), runtime, runtime.admit(example).object, cluster)
        return rendering

    def admit(self, runtime: Runtime, data: Object) -> Admission:
        return runtime.admit(data, self._namespace)

    def runtime(self, compiled: Model) -> Runtime | None:
        if compiled.rgd.document not in self._runtimes:
            is_ordered = len(compiled.order) == len(compiled.rgd.resources)
            runs = compiled.verdict != "refused" and compiled.crd is not None and is_ordered
            self._runtimes[compiled.rgd.document] = Runtime(compiled) if runs else None
        return self._runtimes[compiled.rgd.document]

    def _run(
        self,
        trace: Trace,
        runtime: Runtime,
        stored: Object,
        cluster: Cluster,
        placeholders: Iterable[Path] = (),
        parent: tuple[Run, Resource] | None = None,
    ) -> tuple[Run, tuple[Cause, ...]]:
        """Fills in the trace's rendering. Gives the run, and why status fields have no value."""
        run = Run(
            runtime,
            stored,
            cluster,
            assume_ready=self.assume_ready,
            placeholders=placeholders,
            parent=parent,
            controller=partial(self._expand, trace, cluster) if self.recursive else None,
        )
        rendering, reasons = trace.rendering, Reasons(run, sampled=self.assume_ready)
        trace.runs.append(reasons)
        results = run.resources()
        invalid = list(reasons.overlong_name()) if any(r.objects for r in results.values()) else []
        for name, result in results.items():
            found = list(_findings(reasons, result))
            rendering.resources[name] = summary = _summary(run, result, found)
            if self._shows_stored:
                kept = [each.data for each in run.stored(runtime.resources[name], result.objects)]
                rendering.resources[name] = summary._replace(objects=kept)
            rendering.findings += [*found, *reasons.lost_labels(result)]
            invalid += reasons.invalid_objects(result)
        status = status_of(run, apply_refused=bool(invalid))
        rendering.findings += invalid
        rendering.findings += map(reasons.finding, status.causes)
        rendering.instance, rendering.status = stored, status.fields
        if self._shows_stored:
            rendering.status = stored_status(runtime, status.fields)
        rendering.state, rendering.conditions = status.state, status.conditions
        rendering.has_authors_conditions = any(s.role == "condition" for s in runtime.rgd.status)
        rendering.outcome = "failed" if status.failed else _outcome(results)
        return run, status.causes

    def _expand(
        self, trace: Trace, cluster: Cluster, run: Run, resource: Resource, data: Object
    ) -> Reconciled:
        """An object as its parent reads it back; an instance has its defaults and its status."""
        parent, named, near = trace.rendering, identity(data), run.runtime.rgd.document
        found = self.analysis.catalog.lookup(named.api_version, named.kind, near.file)
        if not isinstance(found, Document):
            return Reconciled(data)
        if _depth(run) >= limits.RENDER_LEVELS or len(trace.runs) > limits.RENDER_NESTED:
            if (finding := _too_far(near, resource)) not in parent.findings:
                parent.findings.append(finding)
                trace.runs[0].foreseen.append(finding)
            return Reconciled(data)
        compiled = self.analysis.models[found]
        child = replace(_begun(near, compiled, data), file=parent.file, line=parent.line)
        parent.nested.append(child)
        if not (runtime := self.runtime(compiled)):
            return Reconciled(data)
        # Violations are the parent's to report, as an object that the server would refuse.
        if (admission := self.admit(runtime, data)).violations:
            child.outcome = "refused"
            return Reconciled(data)
        below = Trace(child, trace.runs)
        ran = self._run(below, runtime, admission.object, cluster, parent=(run, resource))
        fields = stored_status(runtime, child.status)
        status = {**fields, "state": child.state, "conditions": child.conditions}
        return Reconciled(merged(child.instance, {"status": status}), unset_status(*ran))


def _begun(source: Document, compiled: Model, instance: Object) -> Rendering:
    """As it stays if it cannot run. An RGD that is not accepted brings its own findings."""
    outcome, findings = _unrendered(compiled.verdict), obstacles(compiled)
    return Rendering(
        source.file, source.line, compiled.rgd.name, instance, outcome, findings=findings
    )


def _unrendered(verdict: Verdict) -> Outcome:
    return "refused" if verdict == "refused" else "unknown"


def _depth(run: Run) -> int:
    return 1 + _depth(run.parent[0]) if run.parent else 0


def _findings(reasons: Reasons, result: ResourceResult) -> Iterator[Finding]:
    causes = result.causes or filter(None, [result.unready])
    told = set()
    for cause in causes:
        finding = reasons.finding(cause)
        # One absent field, read in several places, is one mistake.
        if finding.message not in told:
            told.add(finding.message)
            yield finding


def _summary(run: Run, result: ResourceResult, findings: list[Finding]) -> RenderedResource:
    causes = [cause for cause in (*result.causes, result.unready) if cause]
    if not causes:
        return RenderedResource(result.state, result.objects, True)
    waits = causes[0].effect == "waiting"
    hopeful = all(may_resolve(run, cause) for cause in causes) if waits else None
    return RenderedResource(result.state, result.objects, False, findings[0].message, hopeful)


def _outcome(results: dict[str, ResourceResult]) -> Outcome:
    states = {result.state for result in results.values()}
    return "failed" if "failed" in states else "waiting" if "waiting" in states else "rendered"


def _too_far(owner: Document, resource: Resource) -> Finding:
    return word(
        "nested_too_far",
        owner.span((*resource.body_path, "kind")),
        owner.name,
        kind=resource.kind,
        depth=limits.RENDER_LEVELS,
        count=limits.RENDER_NESTED,
    )
