"""A report in the format that was asked for."""

from __future__ import annotations

import re
from dataclasses import replace

from kro_logic.base.json_data import json_text
from kro_logic.report import summary
from kro_logic.report.outcome import Report

# How each format starts, and a patch of `--diff`. Text must also end in its summary.
_REPORT = r"""(?x)\s*\Z
    | \{\s*"documents":\s*\[(?s:.*)\],\s*"findings":\s*\[
    | \{\s*"\$schema":\s*"[^"]*sarif[^{]*\{\s*"tool":\s*\{\s*"driver":\s*\{\s*"name":\s*"kro-logic"
    | \[\s*(\]\s*\Z | \{\s*"description":.*\s*"check_name":)
    | <\?xml.*\s*<testsuites\ name="kro-logic"
    | \#\#\#\ kro-logic\n\n(Checked|Compared|Passed|Not|Hid|Found|No)\b
    | \[\s*\{\s*"name":.*\s*"effect":
    | (?s:.*\n)?Compared\ \d+\ RGDs?\b.*\.\n\Z
    | ---\ (.+)\n\+\+\+\ \3\n@@
    | (?=Checked|Passed|Not\ checked|Hid|Found|No\ |::|\ *\d+\ \ |.*(error|warning|note)\[)
      (?s:.*\n)?(Found\ \d+\ (error|warning|note).*|No\ (new\ |other\ )?findings)\.\n
      ((\d+\ fixable|Some\ kinds).*\n)*\Z"""


def is_report(text: str) -> bool:
    """Whether `--output` could have written this, or there is nothing in it to lose."""
    return bool(re.match(_REPORT, text))


def formatted(
    report: Report, name: str, colour: bool = False, statistics: bool = False, verbose: bool = False
) -> str:
    """With `statistics`, the formats for a terminal count each rule instead of listing."""
    places = ((each, report.sources.narrowed(each.span)) for each in report.findings)
    narrowed = (each if at == each.span else replace(each, span=at) for each, at in places)
    report = replace(report, findings=tuple(narrowed))
    if name not in ("text", "concise", "github"):
        return _for_programs(report, name)
    counts = summary.statistics(report, colour) if statistics else ""
    findings = findings_as(report, name, colour, statistics, verbose)
    return findings + counts + summary.summary(report, colour)


def findings_as(
    report: Report, name: str, colour: bool, statistics: bool = False, verbose: bool = False
) -> str:
    if name == "github":
        from kro_logic.report.ci_formats import github_annotations

        return github_annotations(report)
    if statistics or not report.findings:
        return ""
    from kro_logic.report.text import concise_text, grouped_text

    if name == "concise":
        return concise_text(report.findings, colour)
    return grouped_text(report.findings, report.sources, colour, verbose)


def _for_programs(report: Report, name: str) -> str:
    if name == "json":
        from kro_logic.report.json_report import report_json

        return json_text(report_json(report))
    if name == "sarif":
        from kro_logic.report.sarif import sarif

        return json_text(sarif(report))
    if name == "markdown":
        from kro_logic.report.markdown import markdown

        return markdown(report)
    from kro_logic.report.ci_formats import gitlab_issues, junit_cases
    from kro_logic.report.junit import junit_xml

    return json_text(gitlab_issues(report)) if name == "gitlab" else junit_xml(junit_cases(report))
