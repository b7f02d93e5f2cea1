"""A report as JSON, with everything that the text shows."""

from __future__ import annotations

from kro_logic.base.findings import DocumentVerdict, Finding, Fix
from kro_logic.base.json_data import Json
from kro_logic.report.outcome import Report
from kro_logic.report.sources import Sources
from kro_logic.report.summary import rule_counts
from kro_logic.report.text import fixed_lines


def report_json(report: Report) -> dict[str, Json]:
    return {
        "documents": [_document_json(document, report) for document in report.documents],
        "findings": [finding_json(finding, report.sources) for finding in report.findings],
        "passed_over": [each._asdict() for each in report.passed_over],
        "unchecked": [each._asdict() for each in report.unchecked],
        "notices": list(report.notices),
        "statistics": rule_counts(report),
        "summary": {
            "ok": report.ok,
            "kro_versions": list(report.kro_versions),
            **({"changing_rgds": report.changing_rgds} if len(report.kro_versions) > 1 else {}),
            "ignored": len(report.ignored),
            "baselined": len(report.baselined),
            "refusals_turned_off": report.refusals_turned_off,
            "stale_baseline_entries": report.stale_baseline_entries,
        },
    }


def _document_json(document: DocumentVerdict, report: Report) -> Json:
    contrast = report.contrasts.get(document[:2])
    return document._asdict() | (contrast._asdict() if contrast else {})


def finding_json(finding: Finding, sources: Sources) -> dict[str, Json]:
    of_hazards = {"field": finding.field, "witness": finding.witness, "edited": finding.edited}
    return {
        "rule": finding.rule,
        "category": finding.category,
        "severity": finding.severity,
        "message": finding.message,
        **finding.span._asdict(),
        "document": finding.document,
        "label": finding.label,
        "help": list(finding.help),
        "related": [{"message": message, **span._asdict()} for span, message in finding.related],
        "fix": finding.fix and _fix_json(finding.fix, sources),
        **({"builds": finding.build_names} if finding.builds else {}),
        **{key: value for key, value in of_hazards.items() if value is not None},
    }


def _fix_json(fix: Fix, sources: Sources) -> dict[str, Json]:
    return {
        "message": fix.message,
        "safe": fix.safe,
        "edits": [{**edit.span._asdict(), "text": edit.text} for edit in fix.edits],
        "preview": "\n".join(line for _, line in fixed_lines(fix, sources)),
    }
