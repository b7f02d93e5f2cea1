"""The outcome of a check, or of any command that has findings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kro_logic.base.findings import GRAVEST_FIRST, Contrast, DocumentVerdict, Finding, Span
from kro_logic.project.config import FailOn
from kro_logic.project.inputs import PassedOver
from kro_logic.report.sources import Sources
from kro_logic.rulebook.checks import Rule, rules
from kro_logic.source.document import RGD_KIND


def strictness(fail_on: FailOn) -> int:
    return ("never", *GRAVEST_FIRST).index(fail_on)


def fails(finding: Finding, fail_on: FailOn) -> bool:
    return strictness(finding.severity) <= strictness(fail_on)


class Unchecked(NamedTuple):
    """Something that was not checked in full, and of which no finding on show tells."""

    file: str
    line: int
    reason: str

    @classmethod
    def of(cls, finding: Finding) -> Unchecked:
        return cls(finding.span.file, finding.span.line, finding.message)

    def as_note(self) -> Finding:
        span = Span.unquoted(self.file, self.line)
        return Finding("unchecked", "input", "note", f"not checked in full: {self.reason}", span)


@dataclass(frozen=True, slots=True)
class Report:
    """Findings are sorted by place. Hiding one never changes its document's verdict."""

    documents: tuple[DocumentVerdict, ...]
    findings: tuple[Finding, ...]
    passed_over: tuple[PassedOver, ...] = ()
    ignored: tuple[Finding, ...] = ()  # by an inline comment
    baselined: tuple[Finding, ...] = ()
    stale_baseline_entries: int = 0
    refusals_turned_off: int = 0  # by `select`, `ignore` or an override
    notices: tuple[str, ...] = ()  # about the run itself
    fail_on: FailOn = "error"
    unchecked: tuple[Unchecked, ...] = ()
    kro_versions: tuple[str, ...] = ()
    # With several of those, each document's verdicts, by its file and line.
    contrasts: Mapping[tuple[str, int], Contrast] = field(default_factory=dict)
    sources: Sources = field(default_factory=Sources, compare=False, repr=False)
    rules: Mapping[str, Rule] = field(default_factory=rules, compare=False, repr=False)

    @property
    def ok(self) -> bool:
        """Whether the command line would exit with 0."""
        return not any(fails(finding, self.fail_on) for finding in self.findings)

    @property
    def changing_rgds(self) -> int:
        """How many have a verdict or hazards that differ among the releases."""
        rgds = (each[:2] for each in self.documents if each.kind == RGD_KIND)
        return sum(self.contrasts[place].changes for place in rgds if place in self.contrasts)

    def leaves_unchecked(self, finding: Finding) -> bool:
        rule = self.rules.get(finding.rule)
        return finding.undecided or (rule.leaves_unchecked if rule else finding.category == "input")
