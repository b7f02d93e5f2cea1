"""A report in the format that was asked for."""

from __future__ import annotations

import json
from typing import Any

from kro_logic.report import summary
from kro_logic.report.outcome import Report

READ_BY_PEOPLE = ("text", "concise", "github")


def formatted(report: Report, name: str, colour: bool = False, statistics: bool = False) -> str:
    """With `statistics`, the formats that people read count each rule instead of listing."""
    if name not in READ_BY_PEOPLE:
        return _for_programs(report, name)
    counts = summary.statistics(report, colour) if statistics else ""
    return _findings(report, name, colour, statistics) + counts + summary.summary(report, colour)


def _findings(report: Report, name: str, colour: bool, statistics: bool) -> str:
    if name == "github":
        from kro_logic.report.ci_formats import github_annotations

        return github_annotations(report.findings)
    if statistics or not report.findings:
        return ""
    from kro_logic.report.text import concise_text, full_text

    if name == "concise":
        return concise_text(report.findings, colour)
    return full_text(report.findings, report.sources, colour)


def _for_programs(report: Report, name: str) -> str:
    if name == "json":
        from kro_logic.report.json_report import report_json

        return to_json(report_json(report))
    if name == "sarif":
        from kro_logic.report.sarif import sarif

        return to_json(sarif(report, report.rules))
    from kro_logic.report.ci_formats import gitlab_issues, junit_cases
    from kro_logic.report.junit import junit_xml

    return to_json(gitlab_issues(report)) if name == "gitlab" else junit_xml(junit_cases(report))


def to_json(data: Any) -> str:
    return json.dumps(data, indent=2) + "\n"
