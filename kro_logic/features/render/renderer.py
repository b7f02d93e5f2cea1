"""Rendering the instances of an analysis: admission, kro's runtime, then the reasons."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from kro_logic.base import limits
from kro_logic.base.findings import Finding
from kro_logic.features.render.preparation import obstacles
from kro_logic.features.render.reasons import Reasons
from kro_logic.features.render.report import Outcome, RenderedResource, Rendering
from kro_logic.model.analysis import Analysis
from kro_logic.model.compiled import Model
from kro_logic.model.instances import instance_findings
from kro_logic.rulebook.checks import word
from kro_logic.runtime.cluster import Cluster
from kro_logic.runtime.objects import identity, merged
from kro_logic.runtime.prepared import Runtime
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Object, ResourceResult
from kro_logic.runtime.status import status_of
from kro_logic.runtime.waits import may_resolve
from kro_logic.source.document import Document
from kro_logic.values.examples import NoExample, example_instance


class Renderer:
    """Each RGD is prepared once. `namespace` is that of the instances that name none."""

    def __init__(
        self,
        analysis: Analysis,
        *,
        namespace: str = "default",
        assume_ready: bool = False,
        recursive: bool = False,
    ) -> None:
        self._analysis = analysis
        self._namespace = namespace
        self._assume_ready = assume_ready
        self._recursive = recursive
        self._by_document = {compiled.rgd.document: compiled for compiled in analysis.rgds}
        self._runtimes: dict[Document, Runtime | None] = {}
        self._nested = 0

    def render(self, instance: Document, compiled: Model, cluster: Cluster) -> Rendering:
        rendering = _begun(instance, compiled, instance.data)
        if runtime := self._runtime(compiled):
            stored, violations = runtime.admit(instance.data, self._namespace)
            found = instance_findings(instance, compiled, violations)
            if refusals := [each for each in found if not instance.is_unknown(each.span)]:
                rendering.findings += refusals
            else:
                self._run(rendering, runtime, stored, cluster)
        return rendering

    def render_example(self, compiled: Model, cluster: Cluster) -> Rendering:
        rgd = compiled.rgd
        named = {"apiVersion": rgd.api_version, "kind": rgd.kind, "metadata": {"name": "example"}}
        rendering = replace(_begun(rgd.document, compiled, named), generated=True)
        if runtime := self._runtime(compiled):
            try:
                example = example_instance(runtime.kind, namespace=self._namespace)
            except NoExample:
                span = rgd.document.span(("spec", "schema", "spec"))
                rendering.findings.append(word("no_example", span, rgd.name, kind=rgd.kind))
            else:
                self._run(rendering, runtime, runtime.admit(example).object, cluster)
        return rendering

    def _runtime(self, compiled: Model) -> Runtime | None:
        if compiled.rgd.document not in self._runtimes:
            is_ordered = len(compiled.order) == len(compiled.rgd.resources)
            runs = compiled.verdict != "refused" and compiled.crd is not None and is_ordered
            self._runtimes[compiled.rgd.document] = Runtime(compiled) if runs else None
        return self._runtimes[compiled.rgd.document]

    def _run(
        self,
        rendering: Rendering,
        runtime: Runtime,
        stored: Object,
        cluster: Cluster,
        level: int = 0,
    ) -> None:
        def expand(data: Object) -> Object:
            return self._expand(rendering, runtime, data, cluster, level + 1)

        if level == 0:
            self._nested = 0
        seen = cluster.reconciling(expand) if self._recursive else cluster
        run = Run(runtime, stored, seen, assume_ready=self._assume_ready)
        results, reasons = run.resources(), Reasons(run, sampled=self._assume_ready)
        invalid = list(reasons.overlong_name()) if any(r.objects for r in results.values()) else []
        for name, result in results.items():
            found = list(_findings(reasons, result))
            rendering.resources[name] = _summary(run, result, found)
            rendering.findings += [*found, *reasons.lost_labels(result)]
            invalid += reasons.invalid_objects(result)
        status = status_of(run, apply_refused=bool(invalid))
        rendering.findings += invalid
        rendering.findings += map(reasons.finding, status.causes)
        rendering.instance, rendering.status = stored, status.fields
        rendering.state, rendering.conditions = status.state, status.conditions
        rendering.has_authors_conditions = any(s.role == "condition" for s in runtime.rgd.status)
        rendering.outcome = "failed" if status.failed else _outcome(results)

    def _expand(
        self, parent: Rendering, owner: Runtime, data: Object, cluster: Cluster, level: int
    ) -> Object:
        """An object as its parent reads it back; an instance has its defaults and its status."""
        named, near = identity(data), owner.rgd.document
        found = self._analysis.catalog.lookup(named.api_version, named.kind, near.file)
        if not isinstance(found, Document):
            return data
        self._nested += 1
        if level > limits.RENDER_LEVELS or self._nested > limits.RENDER_NESTED:
            if not any(each.rule == "render-incomplete" for each in parent.findings):
                parent.findings.append(_too_far(owner, named.kind))
            return data
        compiled = self._by_document[found]
        child = replace(_begun(near, compiled, data), file=parent.file, line=parent.line)
        parent.nested.append(child)
        runtime = self._runtime(compiled)
        # Violations are the parent's to report, as an object that the server would refuse.
        if runtime is None or (admission := runtime.admit(data)).violations:
            return data
        self._run(child, runtime, admission.object, cluster, level)
        status = {**child.status, "state": child.state, "conditions": child.conditions}
        read_back: Object = merged(child.instance, {"status": status})
        return read_back


def _begun(source: Document, compiled: Model, instance: Object) -> Rendering:
    """Refused until it has run. An RGD that is not accepted brings its own findings."""
    findings = obstacles(compiled)
    return Rendering(
        source.file, source.line, compiled.rgd.name, instance, "refused", findings=findings
    )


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


def _too_far(owner: Runtime, kind: str) -> Finding:
    resource = next((each for each in owner.rgd.resources if each.kind == kind), None)
    span = owner.rgd.document.span((*resource.body_path, "kind") if resource else ())
    return word(
        "nested_too_far",
        span,
        owner.rgd.name,
        kind=kind,
        depth=limits.RENDER_LEVELS,
        count=limits.RENDER_NESTED,
    )
