"""The conflicts between RGDs that a change brings in, such as a second RGD of one kind."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterator

from kro_logic.base.findings import Finding, Span
from kro_logic.model.analysis import Analysis
from kro_logic.model.compiled import Model


def new_conflicts(
    old: Analysis, new: Analysis, untouched: Container[Model]
) -> defaultdict[Model, list[Finding]]:
    """Each under the first of the new side's RGDs in it that the change adds or edits."""
    # Not by message or place, which depend on the order of the files.
    known = Counter(_identity(*each) for each in _conflicts(old))
    found = defaultdict(list)
    for finding, parties in _conflicts(new):
        known[identity := _identity(finding, parties)] -= 1
        if known[identity] < 0:
            found[min(parties, key=untouched.__contains__)].append(finding)
    return found


def _identity(finding: Finding, parties: list[Model]) -> object:
    return finding.rule, finding.severity, frozenset(each.rgd.name for each in parties)


def _conflicts(analysis: Analysis) -> Iterator[tuple[Finding, list[Model]]]:
    """The findings about the repository that lie in RGDs, none of which is at fault by itself."""
    by_file = defaultdict(list)
    for document in analysis.inputs.documents:
        by_file[document.file].append(document)
    models = {compiled.rgd.document: compiled for compiled in analysis.rgds}

    def holders(span: Span) -> list[Model]:
        above = [each for each in by_file[span.file] if each.line <= span.line]
        return [models[each] for each in above[-1:] if each in models]

    for finding in analysis.findings:
        if finding.category == "repository" and (parties := holders(finding.span)):
            parties += (each for related in finding.related for each in holders(related.span))
            if all(each.verdict != "refused" for each in parties):
                yield finding, parties
