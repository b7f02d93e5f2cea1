"""Knowing a finding again after lines have moved, and from another working folder."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterable

from kro_logic.base.findings import Finding, Span
from kro_logic.base.paths import relative, repository_root
from kro_logic.project.files import STDIN
from kro_logic.report.sources import Sources
from kro_logic.rulebook.checks import Rule

_CONTEXT = 200  # bounds the work on a very long line
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')


def published_file(file: str, root: str | None = None) -> str:
    """As a code host names it: from `root`, or else from the top of the repository."""
    return file if file == STDIN else relative(file, root or repository_root(".") or ".")


def fault_hashes(finding: Finding, rule: Rule | None, sources: Sources) -> list[str]:
    """One for each place of the fault: of what is wrong, and of what is written there."""
    further = {message.entry("related also") for message in rule.messages} if rule else ()
    spans = [finding.span, *(span for span, note in finding.related if note in further)]
    # The texts that the search made up may change with any edit.
    fault = finding.message if finding.witness is None else _QUOTED.sub("", finding.message)
    own = finding.document or "", fault, finding.field or ""
    return [_digest(*own, *_written_at(span, sources))[:16] for span in spans]


def _written_at(span: Span, sources: Sources) -> list[str]:
    """The keys that lead to a place, and its text, whatever the white space.

    That is the whole `${…}`, since one mistake in an expression mutes the next.
    """
    lines = sources.lines(span.file)
    start, end = lines.offsets(span)
    keys, node = sources.trail(span.file, start)
    if node and node.style in ("'", '"') and (start, end) == (node.start, node.end):
        start, end = start + 1, end - 1
    if node and (opened := lines.text.rfind("${", node.start, start + 2)) >= 0:
        depth = 0
        for brace in re.compile("[{}]").finditer(lines.text, opened, node.end):
            if not (depth := depth + (1 if brace[0] == "{" else -1)):
                break
        if (closed := node.end if depth else brace.end()) > start:
            start, end = min(start, opened), max(end, closed)
    return [*keys, "".join(lines.text[start:end].split())]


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
        file = published_file(finding.span.file)
        key = file, finding.rule, finding.document or "", content_hash(finding, sources)
        seen[key] += 1
        result.append(_digest(*key, str(seen[key]))[:32])
    return result


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()
