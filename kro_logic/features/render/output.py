"""A render report as YAML for kubectl, or as JSON."""

from __future__ import annotations

from collections.abc import Iterator

from kro_logic.features.render.report import Rendering, RenderReport
from kro_logic.report.json_report import finding_json
from kro_logic.runtime.objects import identity
from kro_logic.source.yaml_writer import comment, to_yaml


def report_yaml(report: RenderReport, beside_findings: bool = False) -> str:
    """Only the objects are documents; all else is comment, unless a finding beside it says it."""
    told = {finding.message for finding in report.findings if beside_findings}
    return "\n".join("".join(_instance_yaml(each, told)) for each in report.instances)


def _instance_yaml(rendering: Rendering, told: set[str]) -> Iterator[str]:
    place = f"{rendering.file}:{rendering.line}"
    yield comment(f"{identity(rendering.instance)} ({place}): {rendering.outcome}")
    if rendering.generated and "spec" in rendering.instance:
        yield comment(to_yaml({"spec": rendering.instance["spec"]}))
    for resource in rendering.resources.values():
        if resource.reason and resource.reason not in told:
            yield comment(resource.reason)
    if rendering.state:
        status = {**rendering.status, "state": rendering.state}
        if rendering.has_authors_conditions:  # kro's own only repeat the state
            status["conditions"] = rendering.conditions
        yield comment(to_yaml({"status": status}))
    for name, resource in rendering.resources.items():
        for data in resource.objects:
            yield "---\n" + comment(name) + to_yaml(data)


def report_json(report: RenderReport) -> list[dict[str, object]]:
    parents = {
        id(child): position
        for position, parent in enumerate(report.instances)
        for child in parent.nested
    }
    return [
        {
            "file": each.file,
            "line": each.line,
            "kind": named.kind,
            "name": named.name,
            "namespace": named.namespace or None,
            "rgd": each.rgd,
            "parent": parents.get(id(each)),
            "outcome": each.outcome,
            "instance": each.instance,
            "resources": {name: resource._asdict() for name, resource in each.resources.items()},
            "status": each.status,
            "state": each.state,
            "conditions": each.conditions,
            "findings": [finding_json(finding, report.sources) for finding in each.findings],
        }
        for each in report.instances
        for named in [identity(each.instance)]
    ]
