"""The conflicts between RGDs that a change brings in, such as a second RGD of one kind."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from kro_logic.base.findings import Finding, Span
from kro_logic.model.analysis import Analysis
from kro_logic.model.compiled import Model

OWNED_BY_CRD = "kind-owned-by-crd"
CONFLICT_RULES = frozenset({"duplicate-name", "duplicate-kind", OWNED_BY_CRD, "rgd-cycle"})


def new_conflicts(old: Analysis, new: Analysis) -> Iterator[tuple[Finding, list[Model]]]:
    """Each with the new side's RGDs that take part in it."""
    # Not by message or place, which depend on the order of the files.
    known = Counter(_identity(*each) for each in _conflicts(old))
    for conflict in _conflicts(new):
        known[identity := _identity(*conflict)] -= 1
        if known[identity] < 0:
            yield conflict


def _identity(finding: Finding, parties: list[Model]) -> object:
    return finding.rule, finding.severity, frozenset(each.rgd.name for each in parties)


def _conflicts(analysis: Analysis) -> Iterator[tuple[Finding, list[Model]]]:
    by_file = defaultdict(list)
    for compiled in analysis.rgds:
        by_file[compiled.rgd.document.file].append(compiled)

    def holders(span: Span) -> list[Model]:
        return [each for each in by_file[span.file] if each.rgd.document.line <= span.line][-1:]

    for finding in analysis.findings:
        if finding.rule in CONFLICT_RULES:
            rivals = () if finding.rule == OWNED_BY_CRD else finding.related
            spans = [finding.span, *(related.span for related in rivals)]
            yield finding, [each for span in spans for each in holders(span)]
