"""One input under several kro releases."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from kro_logic.base.findings import Contrast, DocumentVerdict, Finding, Verdict
from kro_logic.base.terminal import listed

Findings = Mapping[str, Sequence[Finding]]  # by release, as the verdicts are
Verdicts = Mapping[str, Sequence[DocumentVerdict]]

_WORST_FIRST: tuple[Verdict, ...] = ("refused", "unknown", "accepted")


def merged_findings(findings: Findings) -> list[Finding]:
    """Each finding once. A refusal or a hazard that only some releases have names them."""
    merged = []
    for finding, releases in _with_releases(findings):
        under = f"under kro {listed(releases)}"
        if len(releases) < len(findings) and finding.category == "refusal":
            finding = replace(finding, message=f"{finding.message} ({under})")
        elif len(releases) < len(findings) and finding.category == "hazard":
            finding = replace(finding, help=(f"this is found only {under}", *finding.help))
        merged.append(finding)
    return merged


def worst_verdicts(verdicts: Verdicts) -> list[DocumentVerdict]:
    worst: dict[tuple[object, ...], DocumentVerdict] = {}
    every = [verdict for each in verdicts.values() for verdict in each]
    for verdict in sorted(every, key=lambda each: _WORST_FIRST.index(each.verdict)):
        worst.setdefault(verdict[:-1], verdict)
    return list(worst.values())


def contrasts(verdicts: Verdicts, findings: Findings) -> dict[tuple[str, int], Contrast]:
    """For each document, by its file and line."""
    with_other_hazards = {
        (finding.span.file, finding.document)
        for finding, releases in _with_releases(findings)
        if finding.category == "hazard" and finding.severity != "note"
        if len(releases) < len(findings)
    }
    found: dict[tuple[str, int, str], dict[str, Verdict]] = defaultdict(dict)
    for release, documents in verdicts.items():
        for document in documents:
            found[document.file, document.line, document.name][release] = document.verdict
    return {
        (file, line): Contrast(own, len({*own.values()}) > 1 or (file, name) in with_other_hazards)
        for (file, line, name), own in found.items()
    }


def _with_releases(findings: Findings) -> list[tuple[Finding, list[str]]]:
    merged: dict[object, tuple[Finding, dict[str, None]]] = {}
    for release, of_release in findings.items():
        for finding in of_release:
            key = finding.span, finding.rule, finding.severity, finding.message, finding.field
            merged.setdefault(key, (finding, {}))[1][release] = None
    return [(finding, list(releases)) for finding, releases in merged.values()]
