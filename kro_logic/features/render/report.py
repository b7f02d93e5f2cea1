"""What `render` gives for an instance."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kro_logic.base.findings import Finding
from kro_logic.report.sources import Sources
from kro_logic.runtime.results import Object, State

Outcome = Literal["rendered", "waiting", "failed", "refused", "unknown"]


class RenderedResource(NamedTuple):
    state: State
    objects: list[Object]
    ready: bool
    reason: str | None = None  # why it is not rendered, or not ready
    may_resolve: bool | None = None  # of a wait: whether the cluster can still end it


@dataclass(slots=True)
class Rendering:
    file: str
    line: int
    rgd: str | None
    instance: Object  # with its defaults, unless it is refused
    outcome: Outcome
    resources: dict[str, RenderedResource] = field(default_factory=dict)  # in kro's order
    status: Object = field(default_factory=dict)  # without `state` and `conditions`
    state: str | None = None
    conditions: list[dict[str, str]] = field(default_factory=list)
    has_authors_conditions: bool = False
    findings: list[Finding] = field(default_factory=list)
    generated: bool = False  # by `--example`
    nested: list[Rendering] = field(default_factory=list)  # instances among its objects

    @property
    def objects(self) -> list[Object]:
        return [data for resource in self.resources.values() for data in resource.objects]

    @property
    def all_findings(self) -> list[Finding]:
        """With those of the instances nested in it."""
        return [finding for each in self.with_nested() for finding in each.findings]

    def with_nested(self) -> list[Rendering]:
        return [self, *(below for child in self.nested for below in child.with_nested())]


class RenderReport(NamedTuple):
    instances: list[Rendering]  # each followed by those nested in it
    findings: list[Finding]  # of the inputs and of every instance; equal ones appear once
    notices: list[str]  # about the run itself
    sources: Sources

    @property
    def ok(self) -> bool:
        """Whether the command line would exit with 0."""
        return all(finding.severity != "error" for finding in self.findings) and all(
            each.outcome in ("rendered", "waiting") for each in self.instances
        )
