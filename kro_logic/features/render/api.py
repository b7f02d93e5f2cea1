"""`render`: from paths to the objects that kro would apply."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from kro_logic.base.findings import Finding, Related
from kro_logic.base.names import name_rule
from kro_logic.base.options import UsageError
from kro_logic.base.terminal import counted
from kro_logic.features.render.preparation import unreadable_inputs, verdicts_only
from kro_logic.features.render.renderer import Renderer
from kro_logic.features.render.report import Rendering, RenderReport
from kro_logic.model.analysis import Analysis
from kro_logic.project.config import Settings, StrPath, load_settings
from kro_logic.report.sources import Sources
from kro_logic.report.triage import Triage
from kro_logic.runtime.cluster import Cluster
from kro_logic.source.document import Document


def render(
    paths: StrPath | Sequence[StrPath] = ".",
    *,
    namespace: str = "default",
    assume_ready: bool = False,
    recursive: bool = False,
    example: bool = False,
    config: StrPath | bool = True,
    **settings: Any,
) -> RenderReport:
    """Render the instances in files and folders as `kro-logic render` does.

    `config` and `settings` are those of `check`, but notes are reported unless `show_notes` is
    False. Raises `UsageError` where the command would exit with 2.
    """
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    loaded = load_settings(listed, config, **{"show_notes": True, **settings})
    return render_with(
        loaded,
        [os.fspath(path) for path in listed],
        namespace=namespace,
        assume_ready=assume_ready,
        recursive=recursive,
        example=example,
    )


def render_with(
    settings: Settings,
    paths: Sequence[str],
    *,
    namespace: str,
    assume_ready: bool,
    recursive: bool,
    example: bool,
) -> RenderReport:
    if problem := name_rule("v1", "Namespace").problem(namespace):
        raise UsageError(f"the namespace `{namespace}` {problem}")
    triage = Triage(settings)
    analysis = verdicts_only(paths, settings.options)
    renderer = Renderer(
        analysis, namespace=namespace, assume_ready=assume_ready, recursive=recursive
    )
    cluster = Cluster((document.data for document in analysis.inputs.documents), namespace)
    findings = unreadable_inputs(analysis)
    if example:
        renderings = [renderer.render_example(compiled, cluster) for compiled in analysis.rgds]
        findings += (f for each in renderings for part in each.with_nested() for f in part.findings)
    else:
        by_instance = _render_instances(analysis, renderer, cluster)
        renderings = list(by_instance.values())
        findings += _shared_findings(by_instance)
        findings += _unchecked(analysis)
    if not renderings and all(finding.severity != "error" for finding in findings):
        raise UsageError(_nothing_to_render(analysis, findings))
    sources = Sources(analysis.inputs.texts)
    shown, _ = triage.sort_out(findings, sources)
    flattened = [part for each in renderings for part in each.with_nested()]
    return RenderReport(flattened, shown, list(analysis.notices), sources)


def _render_instances(
    analysis: Analysis, renderer: Renderer, cluster: Cluster
) -> dict[Document, Rendering]:
    refusals = defaultdict(list)
    for finding in analysis.findings:
        if finding.rule == "invalid-instance":
            refusals[finding.span].append(finding)
    renderings = {}
    for document in analysis.inputs.documents:
        if compiled := analysis.rgd_of(document):
            renderings[document] = renderer.render(document, compiled, cluster)
        # An instance of a version that its RGD does not serve.
        elif (
            not document.is_crd
            and refusals
            and (found := refusals.get(document.span(("apiVersion",))))
        ):
            place = document.file, document.line
            renderings[document] = Rendering(*place, None, document.data, "refused", findings=found)
    # A bare status that another instance has read was given only to stand for the cluster's.
    return {
        document: rendering
        for document, rendering in renderings.items()
        if "spec" in document.data
        or "status" not in document.data
        or not cluster.has_served(document.data)
    }


def _shared_findings(renderings: dict[Document, Rendering]) -> Iterator[Finding]:
    """Each finding once. One that points into an RGD also points at the instances that have it."""
    instances: dict[Finding, dict[Document, None]] = defaultdict(dict)
    for document, rendering in renderings.items():
        for part in rendering.with_nested():
            for finding in part.findings:
                instances[finding][document] = None
    for finding, documents in instances.items():
        if not finding.rule.startswith("render-") or len(renderings) == 1:
            yield finding
            continue
        first, *others = documents
        more = f" and {counted(len(others), 'other')}" if others else ""
        origin = Related(first.span(("metadata", "name")), f"for this instance{more}")
        yield replace(finding, related=(*finding.related, origin))


def _unchecked(analysis: Analysis) -> Iterator[Finding]:
    """Of the documents that look like instances, and have no RGD."""
    for finding in analysis.findings:
        if finding.rule == "unchecked-instance" and finding.severity != "note":
            yield finding


def _nothing_to_render(analysis: Analysis, findings: list[Finding]) -> str:
    lines = [f"nothing to render: found no {'instance of an RGD' if analysis.rgds else 'RGD'}"]
    for finding in findings:
        lines.append(f"note: {finding.span.file}:{finding.span.line}: {finding.message}")
        lines += (f"help: {text}" for text in finding.help)
    if analysis.rgds:
        lines.append("help: give an instance too, or pass `--example` to generate one")
    return "\n".join(lines)
