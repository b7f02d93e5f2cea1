"""`render`: from paths to the objects that kro would apply."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from kro_logic.base.findings import Finding, Related
from kro_logic.base.names import name_rule
from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import Paths, is_built, path_list
from kro_logic.base.terminal import counted
from kro_logic.features.render.foresight import Foresee, objects_of, shared_objects
from kro_logic.features.render.preparation import unreadable_inputs, verdicts_only
from kro_logic.features.render.renderer import Renderer, Trace
from kro_logic.features.render.report import Rendering, RenderReport
from kro_logic.model.analysis import Analysis
from kro_logic.model.instances import completed_elsewhere
from kro_logic.project.config import Config, load_settings
from kro_logic.report.sources import Sources
from kro_logic.report.summary import unchecked_lines
from kro_logic.report.triage import Triage
from kro_logic.rulebook.checks import rules
from kro_logic.runtime.cluster import Cluster
from kro_logic.runtime.objects import NAME, identity
from kro_logic.source.document import Document


def render(
    paths: Paths = ".",
    *,
    namespace: str = "default",
    assume_ready: bool = False,
    recursive: bool = False,
    example: bool = False,
    stored: bool = False,
    config: Config = True,
    **settings: object,
) -> RenderReport:
    """Render the instances in files and folders as `kro-logic render` does.

    `config` and `settings` are those of `check`, but notes are reported unless `show_notes` is
    False. Raises `UsageError` where the command would exit with 2.
    """
    listed = path_list(paths)
    loaded = load_settings(listed, config, **{"show_notes": True, **settings})
    if problem := name_rule("v1", "Namespace").problem(namespace):
        raise UsageError(f"the namespace `{namespace}` {problem}")
    triage = Triage(loaded)
    analysis = verdicts_only(listed, loaded.options)
    renderer = Renderer(
        analysis, namespace=namespace, assume_ready=assume_ready, recursive=recursive, stored=stored
    )
    clusters = cache(
        lambda built: Cluster((each.data for each in analysis.inputs.in_cluster(built)), namespace)
    )

    def cluster_of(document: Document) -> Cluster:
        return clusters(document.file * is_built(document.file))

    if example:
        renderings = [renderer.render_example(c, cluster_of(c.rgd.document)) for c in analysis.rgds]
        findings = unreadable_inputs(analysis)
        findings += (finding for each in renderings for finding in each.all_findings)
    else:
        traces = _render_instances(analysis, renderer, cluster_of)
        renderings = [trace.rendering for trace in traces.values()]
        findings = _findings(
            traces, analysis, lambda each: renderer.foresee(cluster_of(each), each), loaded.options
        )
        findings += analysis.findings
    if not renderings and all(finding.severity != "error" for finding in findings):
        raise UsageError(_nothing_to_render(analysis, findings))
    sources = Sources(analysis.inputs.texts)
    report = triage.report(findings, sources)
    flattened = [part for each in renderings for part in each.with_nested()]
    if placing := sources.placing:
        for each in flattened:
            each.findings = placing.findings(each.findings)
    notices = [*loaded.notices, *analysis.notices, *unchecked_lines(report)]
    return RenderReport(flattened, list(report.findings), notices, sources)


def _render_instances(
    analysis: Analysis, renderer: Renderer, cluster_of: Callable[[Document], Cluster]
) -> dict[Document, Trace]:
    refusals = defaultdict(list)
    for finding in analysis.findings:
        if finding.category == "refusal":
            refusals[finding.span].append(finding)
    traces = {}
    for document in analysis.inputs.documents:
        if compiled := analysis.rgd_of(document):
            trace = renderer.trace(document, compiled, cluster_of(document))
            fails = any(each.severity == "error" for each in trace.rendering.findings)
            if fails and compiled.verdict == "accepted" and document.is_patched(("spec",)):
                analysis.findings.append(completed_elsewhere(document))
            else:
                traces[document] = trace
        # An instance of a version that its RGD does not serve.
        elif (
            not (document.is_crd or document.is_rgd)
            and refusals
            and (found := refusals.get(document.span(("apiVersion",))))
        ):
            place = document.file, document.line
            rendering = Rendering(*place, None, document.data, "refused", findings=found)
            traces[document] = Trace(rendering, [])
    # A bare status that another instance has read was given only to stand for the cluster's.
    return {
        document: trace
        for document, trace in traces.items()
        if not (document.is_bare_status and cluster_of(document).has_served(document.data))
    }


def _findings(
    traces: dict[Document, Trace], analysis: Analysis, foresee: Foresee, options: Options
) -> list[Finding]:
    """Each finding once, with the instances that have it. What a wait hides is among them."""
    instances: dict[Finding, dict[Document, None]] = defaultdict(dict)
    objects = {}
    for document, trace in traces.items():
        found = trace.rendering.all_findings
        if _has_stopped_short(trace, analysis):
            trace = foresee(document)
            found += (
                each for run in trace.runs for each in run.foreseen if each.severity == "error"
            )
        objects[document] = objects_of(trace)
        for finding in found:
            instances[finding][document] = None
    findings = list(shared_objects(objects, foresee, options))
    for finding, (first, *others) in instances.items():
        if len(traces) > 1 and rules()[finding.rule].stage == "render":
            more = f" and {counted(len(others), 'other')}" if others else ""
            origin = Related(first.span(NAME), f"for this instance{more}")
            finding = replace(finding, related=(*finding.related, origin))
        findings.append(finding)
    return findings


def _has_stopped_short(trace: Trace, analysis: Analysis) -> bool:
    """At a wait, or at a nested instance."""
    rendering, lookup = trace.rendering, analysis.catalog.lookup
    return any(run.waits for run in trace.runs) or any(
        isinstance(lookup(named.api_version, named.kind, rendering.file), Document)
        for named in map(identity, rendering.objects)
    )


def _nothing_to_render(analysis: Analysis, findings: list[Finding]) -> str:
    lines = [f"nothing to render: found no {'instance of an RGD' if analysis.rgds else 'RGD'}"]
    for finding in findings:
        lines.append(f"note: {finding.span.file}:{finding.span.line}: {finding.message}")
        lines += (f"help: {text}" for text in finding.help)
    if analysis.rgds:
        lines.append("help: give an instance too, or pass `--example` to generate one")
    return "\n".join(lines)
