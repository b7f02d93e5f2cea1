"""A report as SARIF 2.1.0."""

from __future__ import annotations

import os
from pathlib import Path
from urllib.parse import quote

from kro_logic.base.findings import Finding, Fix, Span
from kro_logic.base.json_data import Json
from kro_logic.base.terminal import printable, sentence
from kro_logic.base.version import __version__
from kro_logic.report.identity import fingerprints, published_file
from kro_logic.report.outcome import Report
from kro_logic.report.text import advice
from kro_logic.rulebook.checks import Rule

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_BRACES = str.maketrans({"{": "{{", "}": "}}"})  # single ones mark a placeholder (3.11.5)


def sarif(report: Report) -> dict[str, Json]:
    rules = report.rules
    names = sorted({finding.rule for finding in report.findings})
    prints = fingerprints(report.findings, report.sources)
    driver: Json = {
        "name": "kro-logic",
        "version": __version__,
        "rules": [_rule(rules[name]) if name in rules else {"id": name} for name in names],
    }
    results = [
        _result(finding, names.index(finding.rule), fingerprint)
        for finding, fingerprint in zip(report.findings, prints, strict=True)
    ]
    notifications: Json = [
        {
            "level": "warning",
            "message": _message(printable(n.message)),
            "locations": [_location(n.span)],
        }
        for n in (each.as_note() for each in report.unchecked)
    ]
    run: Json = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> dict[str, Json]:
    summary, why = (sentence(text).translate(_BRACES) for text in (rule.summary, rule.why))
    explanation = f"{summary}\n\n{why}".strip()
    return {
        "id": rule.name,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": why or summary},
        "help": {"text": explanation, "markdown": explanation},
        "defaultConfiguration": {"level": rule.severity},
        "properties": {"tags": [rule.category]},
    }


def _result(finding: Finding, rule_index: int, fingerprint: str) -> dict[str, Json]:
    result: dict[str, Json] = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": _message(printable(finding.message), *advice(finding, with_related=False)),
        "locations": [_location(finding.span)],
        # GitHub reads only the second.
        "partialFingerprints": {
            "kroLogic/v1": fingerprint,
            "primaryLocationLineHash": f"{fingerprint[:16]}:1",
        },
    }
    if finding.related:
        result["relatedLocations"] = [
            {"id": number, **_location(span), "message": _message(printable(message))}
            for number, (span, message) in enumerate(finding.related, 1)
        ]
    if finding.fix and finding.fix.edits:
        result["fixes"] = [_fix(finding.fix)]
    if finding.witness is not None:
        result["properties"] = {"witness": finding.witness}
    return result


def _message(*lines: str) -> dict[str, str]:
    # `[text](target)` in a message is a link, and CEL can look like one.
    return {"text": "\n".join(lines).replace("](", "\\](").translate(_BRACES)}


def _fix(fix: Fix) -> dict[str, Json]:
    changes: Json = [
        {
            "artifactLocation": _artifact(file),
            "replacements": [
                {"deletedRegion": _region(edit.span), "insertedContent": {"text": edit.text}}
                for edit in fix.edits
                if edit.span.file == file
            ],
        }
        for file in sorted({edit.span.file for edit in fix.edits})
    ]
    description = _message(printable(fix.message))
    return {
        "description": description,
        "artifactChanges": changes,
        "properties": {"safe": fix.safe},
    }


def _location(span: Span) -> dict[str, Json]:
    return {"physicalLocation": {"artifactLocation": _artifact(span.file), "region": _region(span)}}


def _artifact(file: str) -> dict[str, str]:
    relative = published_file(file)
    if relative.startswith("../"):
        return {"uri": Path(os.path.abspath(file)).as_uri()}
    return {"uri": quote(os.fsencode(relative))}


def _region(span: Span) -> dict[str, int]:
    return dict(zip(("startLine", "startColumn", "endLine", "endColumn"), span[1:], strict=True))
