"""Knowing a finding again after lines have moved or messages have been reworded."""

from __future__ import annotations

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterable

from kro_logic.base.findings import Finding
from kro_logic.report.sources import Sources

_CONTEXT = 200  # bounds the work on a very long line


def relative_file(file: str, folder: str = ".") -> str:
    return os.path.relpath(file, folder or ".").replace(os.sep, "/")


def content_hash(finding: Finding, sources: Sources) -> str:
    """Of the underlined text and what precedes it on its line, whatever the white space."""
    lines = sources.lines(finding.span.file)
    start, end = lines.offsets(finding.span)
    before = lines.text[max(lines.offset(finding.span.line, 1), start - _CONTEXT) : start]
    parts = [re.sub(r"\s+", "", part) for part in (before, lines.text[start:end])]
    return _digest(*parts, finding.field or "")[:16]


def fingerprints(findings: Iterable[Finding], sources: Sources) -> list[str]:
    """One for each finding, and all different: equal findings are numbered in order."""
    seen: Counter[tuple[str, ...]] = Counter()
    result = []
    for finding in findings:
        file = relative_file(finding.span.file)
        key = file, finding.rule, finding.document or "", content_hash(finding, sources)
        seen[key] += 1
        result.append(_digest(*key, str(seen[key]))[:32])
    return result


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()
