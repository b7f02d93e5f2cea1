"""The lines that close a report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from kro_logic.base.terminal import Paint, counted, listed, printable
from kro_logic.project.inputs import PassedOver
from kro_logic.report.outcome import Report
from kro_logic.source.document import CRD_KIND, RGD_KIND

_NOUNS = {RGD_KIND: "RGD", CRD_KIND: "CRD"}


def summary(report: Report, colour: bool = False) -> str:
    return "".join(f"{line}\n" for line in _summary(report, Paint(colour)))


def _summary(report: Report, paint: Paint) -> Iterator[str]:
    nouns = Counter(_NOUNS.get(document.kind, "instance") for document in report.documents)
    verdicts: Counter[str] = Counter(document.verdict for document in report.documents)
    if report.documents:
        checked = [counted(nouns[noun], noun) for noun in ("RGD", "CRD", "instance") if nouns[noun]]
        outcome = [f"{verdicts[v]} {v}" for v in ("accepted", "refused", "unknown") if verdicts[v]]
        line, versions = f"Checked {listed(checked)}: {', '.join(outcome)}.", report.kro_versions
        yield f"{line} Verdicts are those of kro {listed(versions)}." if versions else line
    if len(report.kro_versions) > 1:
        count, verb = report.changing_rgds, "changes" if report.changing_rgds == 1 else "change"
        yield f"{counted(count, 'RGD')} {verb} between them, in verdict or hazards."
    if report.passed_over:
        yield f"Passed over {passed_over_counts(report.passed_over)}."
    yield from unchecked_lines(report)
    hidden = [
        f"{counted(len(findings), 'finding')} {how}"
        for findings, how in (
            (report.baselined, "in the baseline"),
            (report.ignored, "by comments"),
        )
        if findings
    ]
    if report.refusals_turned_off:
        hidden.append(f"{counted(report.refusals_turned_off, 'refusal')} by `select` or `ignore`")
    if hidden:
        yield f"Hid {listed(hidden)}."
    if stale := report.stale_baseline_entries:
        yield f"`--write-baseline` would drop {counted(stale, 'finding')} no longer found."
    severities: Counter[str] = Counter(finding.severity for finding in report.findings)
    found = [
        paint(s, counted(severities[s], s)) for s in ("error", "warning", "note") if severities[s]
    ]
    is_partial = bool(report.refusals_turned_off or report.unchecked)
    others = "new " if report.baselined else "other " * is_partial
    yield (f"Found {listed(found)}." if found else paint("added", f"No {others}findings."))
    fixes = Counter(finding.fix.safe for finding in report.findings if finding.fix)
    if fixes:
        ways = ((fixes[True], "`--fix`"), (fixes[False], "`--fix --unsafe-fixes`"))
        yield listed([f"{count} fixable with {flags}" for count, flags in ways if count]) + "."


def unchecked_lines(report: Report) -> Iterator[str]:
    most = 20 if report.ok else 3  # in a run that fails, the findings come first
    for file, line, reason in report.unchecked[:most]:
        yield printable(f"Not checked in full: {file}:{line}: {reason}.")
    if (more := len(report.unchecked) - most) > 0:
        yield f"Not checked in full: {more} more, listed by `check --format json`."


def passed_over_counts(passed_over: Iterable[PassedOver]) -> str:
    reasons = Counter(each.reason for each in passed_over)
    return listed([counted(count, reason) for reason, count in sorted(reasons.items())])


def rule_counts(report: Report) -> list[dict[str, str | int]]:
    """How often each rule fired, the commonest first."""
    counts = Counter((finding.rule, finding.severity) for finding in report.findings)
    fixable = Counter((f.rule, f.severity) for f in report.findings if f.fix and f.fix.safe)
    return [
        {"rule": key[0], "severity": key[1], "count": count, "fixable": fixable[key]}
        for key, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    ]


def statistics(report: Report, colour: bool = False) -> str:
    paint = Paint(colour)
    return "".join(
        f"{row['count']:>5}  {paint(str(row['severity']), format(row['severity'], '7'))}  "
        + printable(str(row["rule"]))
        + (f" ({row['fixable']} fixable)\n" if row["fixable"] else "\n")
        for row in rule_counts(report)
    )
