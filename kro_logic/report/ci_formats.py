"""A report as GitHub annotations, as GitLab's code quality report, or as JUnit cases."""

from __future__ import annotations

import os
from collections.abc import Iterator

from kro_logic.base.findings import Finding
from kro_logic.base.json_data import Json
from kro_logic.base.terminal import printable
from kro_logic.report.identity import fingerprints, published_file
from kro_logic.report.junit import Case
from kro_logic.report.outcome import Report, fails
from kro_logic.report.text import advice, full_text, in_builds, place

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_GITLAB_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}
_IN_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_DATA | str.maketrans({":": "%3A", ",": "%2C"})


def _with_unchecked(report: Report) -> list[Finding]:
    return [*report.findings, *(each.as_note() for each in report.unchecked)]


def github_annotations(report: Report) -> str:
    workspace = os.environ.get("GITHUB_WORKSPACE")
    return "".join(_annotation(finding, workspace) for finding in _with_unchecked(report))


def _annotation(finding: Finding, workspace: str | None) -> str:
    span = finding.span
    properties = {
        "title": f"kro-logic ({finding.rule})",
        "file": published_file(span.file, workspace),
        "line": span.line,
        "endLine": span.end_line,
    }
    if span.line == span.end_line:  # GitHub takes columns only within one line
        properties |= {"col": span.column, "endColumn": span.end_column}
    listed = ",".join(
        f"{key}={printable(str(value)).translate(_IN_PROPERTY)}"
        for key, value in properties.items()
    )
    # The log shows only the message, so that repeats the place.
    message = "\n".join([f"{place(span)}: {printable(finding.message)}", *advice(finding)])
    return f"::{_GITHUB_LEVELS[finding.severity]} {listed}::{message.translate(_IN_DATA)}\n"


def gitlab_issues(report: Report) -> list[dict[str, Json]]:
    project = os.environ.get("CI_PROJECT_DIR")
    findings = _with_unchecked(report)
    prints = fingerprints(findings, report.sources)
    return [
        {
            "description": printable(finding.message + in_builds(finding.build_names)),
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": _GITLAB_SEVERITIES[finding.severity],
            "location": {
                "path": published_file(finding.span.file, project),
                "lines": {"begin": finding.span.line, "end": finding.span.end_line},
            },
        }
        for finding, fingerprint in zip(findings, prints, strict=True)
    ]


def junit_cases(report: Report) -> Iterator[Case]:
    """A case for each finding, and one for each document with none.

    What fails the run is failed, and what was not checked, or is refused all the same, is skipped.
    """
    for finding in report.findings:
        file, line, column = finding.span[:3]
        failure = finding.message if fails(finding, report.fail_on) else None
        is_skipped = finding.category == "refusal" or report.leaves_unchecked(finding)
        details = full_text([finding], report.sources).rstrip()
        name = f"{finding.rule} at {line}:{column}"
        yield Case(file, name, failure, details, line, finding.message if is_skipped else None)
    for file, line, reason in report.unchecked:
        yield Case(file, f"unchecked at {line}", line=line, skipped=reason)
    reported = {owner for finding in report.findings for owner in finding.owners}
    for file, line, kind, name, verdict in report.documents:
        if (file, name) not in reported and verdict != "unknown":
            skipped = "it is refused, and its findings are hidden" if verdict == "refused" else None
            yield Case(file, f"{kind} {name}", line=line, skipped=skipped)
