"""Applying findings' fixes, and checking the result before anything is written."""

from __future__ import annotations

import codecs
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from kro_logic.base.findings import Finding, Fix
from kro_logic.base.options import UsageError
from kro_logic.base.writing import write_atomically
from kro_logic.features.check.api import Checker
from kro_logic.model.analysis import Analysis, analyse_inputs
from kro_logic.project.files import read_content
from kro_logic.project.inputs import with_texts
from kro_logic.report.outcome import Report
from kro_logic.source.edits import edited
from kro_logic.source.lines import Lines
from kro_logic.source.yaml_reader import ReadError, decode, read_text

# A fix can uncover another finding, and fixes that overlap wait for the next round.
_MOST_ROUNDS = 10
_BYTE_ORDERS = {codecs.BOM_UTF16_BE: "utf-16-be", b"\0\0": "utf-32-be"}


class Change(NamedTuple):
    file: str
    old: str
    new: str
    fixes: int


class Fixed(NamedTuple):
    analysis: Analysis  # of the new texts
    changes: list[Change]
    withheld: list[str]  # files whose fixes did not pass the second check


def fix(checker: Checker, analysis: Analysis) -> Fixed:
    """Work out the new texts in memory. Hidden findings are left alone."""
    originals = analysis.inputs.texts
    applied: Counter[str] = Counter()
    withheld: set[str] = set()
    report = checker.report(analysis)
    for _ in range(_MOST_ROUNDS):
        chosen = _choose(report, checker.settings.unsafe_fixes, withheld)
        if not chosen:
            break
        texts = {
            file: edited(report.sources.lines(file), (e for _, fix in fixes for e in fix.edits))
            for file, fixes in chosen.items()
        }
        failed = {
            file for file, text in texts.items() if not _still_reads(file, originals[file], text)
        }
        if not failed:
            options = checker.triage.options
            trial = analyse_inputs(
                with_texts(analysis.inputs, texts, options), options, stages=checker.stages
            )
            after = checker.report(trial)
            failed = set(_not_improved(report, after, chosen))
        if failed:
            withheld |= failed
        else:
            analysis, report = trial, after
            applied.update({file: len(fixes) for file, fixes in chosen.items()})
    changes = [
        Change(file, originals[file], analysis.inputs.texts[file], count)
        for file, count in sorted(applied.items())
    ]
    if withheld:  # so that the report does not offer them again
        findings = [
            replace(each, fix=None) if each.span.file in withheld else each
            for each in analysis.findings
        ]
        analysis = replace(analysis, findings=findings)
    return Fixed(analysis, changes, sorted(withheld))


def _choose(
    report: Report, unsafe: bool, withheld: set[str]
) -> dict[str, list[tuple[Finding, Fix]]]:
    """By file, fixes that do not overlap. Safe ones go first, so that no guess holds them back."""
    offered = [
        (finding, fix)
        for finding in report.findings
        if (fix := finding.fix) and fix.edits and (fix.safe or unsafe)
        if finding.span.file in report.sources.texts and finding.span.file not in withheld
        if all(edit.span.file == finding.span.file for edit in fix.edits)
    ]
    with_safe = {finding.span.file for finding, fix in offered if fix.safe}
    chosen: dict[str, list[tuple[Finding, Fix]]] = defaultdict(list)
    reached: dict[str, tuple[int, ...]] = {}
    for finding, fix in sorted(offered, key=lambda pair: min(pair[1].edits)):
        file = finding.span.file
        if (fix.safe or file not in with_safe) and min(fix.edits).span[1:3] > reached.get(file, ()):
            reached[file] = max(edit.span[3:] for edit in fix.edits)
            chosen[file].append((finding, fix))
    return chosen


def _still_reads(file: str, old: str, new: str) -> bool:
    (documents, errors), (new_documents, new_errors) = read_text(file, old), read_text(file, new)
    return len(new_documents) >= len(documents) and len(new_errors) <= len(errors)


def _not_improved(
    before: Report, after: Report, chosen: dict[str, list[tuple[Finding, Fix]]]
) -> Iterator[str]:
    """Files where no fixed finding went away, or where an accepted document no longer is."""

    def accepted(report: Report) -> Counter[str]:
        return Counter(each.file for each in report.documents if each.verdict == "accepted")

    def found(report: Report) -> Counter[tuple[str, str]]:
        return Counter((finding.span.file, finding.message) for finding in report.findings)

    lost, gone = accepted(before) - accepted(after), found(before) - found(after)
    for file, fixes in chosen.items():
        if lost[file] or not any(gone[file, finding.message] for finding, _ in fixes):
            yield file


def write(change: Change) -> None:
    """Write the new text in the file's own encoding, unless the file has changed meanwhile."""
    try:
        content = read_content(change.file)
        is_unchanged = decode(change.file, content) == change.old
    except (OSError, ReadError):
        is_unchanged = False
    if not is_unchanged:
        raise UsageError(f"`{change.file}` changed during the run, so it was not fixed")
    # Python would write its own byte order, whatever the file's was.
    if big_endian := _BYTE_ORDERS.get(content[:2]):
        encoded = ("\ufeff" + change.new).encode(big_endian)
    else:
        encoded = change.new.encode(json.detect_encoding(content))
    write_atomically(change.file, encoded)


def unified_diff(change: Change) -> str:
    import difflib

    def split(text: str) -> list[str]:
        lines = Lines(text)
        every = (
            text[lines.offset(n, 1) : lines.offset(n + 1, 1)] for n in range(1, len(lines) + 1)
        )
        return list(filter(None, every))

    rows = difflib.unified_diff(split(change.old), split(change.new), change.file, change.file)
    return "".join(
        row if row[-1] in "\r\n" else row + "\n\\ No newline at end of file\n" for row in rows
    )
