"""Applying findings' fixes, and checking the result before anything is written."""

from __future__ import annotations

import codecs
import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from kro_logic.base.findings import Finding, Fix
from kro_logic.base.options import UsageError
from kro_logic.base.writing import write_atomically
from kro_logic.features.check.api import Checker
from kro_logic.model.analysis import Analysis
from kro_logic.project.files import read_content
from kro_logic.report.outcome import Report
from kro_logic.source.edits import edited
from kro_logic.source.lines import lines_of, with_ends
from kro_logic.source.yaml_reader import ReadError, decode, parse

# A fix can uncover another finding, and fixes that overlap wait for the next round.
_MOST_ROUNDS = 40
_BYTE_ORDERS = {codecs.BOM_UTF16_BE: "utf-16-be", b"\0\0": "utf-32-be"}


class Change(NamedTuple):
    file: str
    old: str
    new: str
    fixes: int


class Fixed(NamedTuple):
    analysis: Analysis  # of the new texts
    changes: list[Change]
    withheld: list[str]  # files with a fix that did not pass the second check


class _Offer(NamedTuple):
    finding: Finding
    fix: Fix

    @property
    def key(self) -> tuple[str, ...]:
        """The same wherever other fixes have moved it."""
        return self.finding.document or "", self.finding.message, self.fix.message


class _File:
    """The fixes of one file. When one turns out badly, the file starts again without it."""

    def __init__(self, name: str, text: str, unsafe: bool) -> None:
        self.name = name
        self.texts = [text]  # after each round
        self.rounds: list[list[_Offer]] = []
        self.rejected: set[tuple[str, ...]] = set()
        self._unsafe = unsafe
        self._one_at_a_time = False  # to learn which fix is at fault

    def offer(self, finding: Finding) -> _Offer | None:
        fix = finding.fix
        if not (fix and fix.edits and (fix.safe or self._unsafe)):
            return None
        is_here = all(edit.span.file == self.name for edit in fix.edits)
        offer = _Offer(finding, fix)
        return offer if is_here and offer.key not in self.rejected else None

    def advance(self, findings: list[Finding]) -> bool:
        """Apply fixes that do not overlap. Safe ones go first, so that no guess holds them back."""
        offers = sorted(filter(None, map(self.offer, findings)), key=lambda o: min(o.fix.edits))
        chosen: list[_Offer] = []
        for offer in [each for each in offers if each.fix.safe] or offers:
            if not chosen or min(offer.fix.edits).span[1:3] > max(chosen[-1].fix.edits).span[3:]:
                chosen.append(offer)
        if chosen := chosen[: 1 if self._one_at_a_time else None]:
            edits = (edit for offer in chosen for edit in offer.fix.edits)
            self.texts.append(edited(lines_of(self.texts[-1]), edits))
            self.rounds.append(chosen)
        return bool(chosen)

    def review(self, before: _State, after: _State) -> bool:
        """Whether the last round stands."""
        chosen = self.rounds[-1]
        if (seen := self.texts.index(self.texts[-1])) < len(self.rounds):  # they undid each other
            culprits = [offer for offers in self.rounds[seen:] for offer in offers]
        else:
            culprits = list(self._to_no_avail(before, after))
        if not culprits and self._is_worse(before, after):
            culprits, self._one_at_a_time = chosen * (len(chosen) == 1), len(chosen) > 1
        elif not culprits:
            return True
        self.rejected.update(offer.key for offer in culprits)
        del self.texts[1:], self.rounds[:]
        return False

    def _to_no_avail(self, before: _State, after: _State) -> Iterator[_Offer]:
        """The guesses that leave a new error, which no fix mends, in what they wrote."""
        old, new = (lines_of(text) for text in self.texts[-2:])
        known = {finding.message for finding in before.findings}
        errors = [new.offsets(e.span) for e in self._unfixable(after) if e.message not in known]
        shift = 0
        for offer in self.rounds[-1]:
            for edit in sorted(offer.fix.edits):
                start, end = old.offsets(edit.span)
                first, last = start + shift, start + shift + len(edited(old, [edit], start, end))
                shift = last - end
                if not offer.fix.safe and any(a <= last and first <= b for a, b in errors):
                    yield offer

    def _is_worse(self, before: _State, after: _State) -> bool:
        """A safe fix may bring errors to light that were there all along; a guess may not."""
        chosen = self.rounds[-1]
        left = Counter(finding.message for finding in after.findings)
        gone = Counter(finding.message for finding in before.findings) - left
        more_errors = len(self._unfixable(after)) > len(self._unfixable(before))
        return (
            after.accepted < before.accepted
            or _reads_worse(self.name, *self.texts[-2:])
            or not any(gone[offer.finding.message] for offer in chosen)
            or (not chosen[0].fix.safe and more_errors and after.errors > before.errors)
        )

    def _unfixable(self, state: _State) -> list[Finding]:
        return [
            each for each in state.findings if each.severity == "error" and not self.offer(each)
        ]


@dataclass(slots=True)
class _State:
    """What a report says of one file."""

    findings: list[Finding] = field(default_factory=list)
    accepted: int = 0

    @property
    def errors(self) -> int:
        return sum(finding.severity == "error" for finding in self.findings)


def fix(checker: Checker, analysis: Analysis) -> Fixed:
    """Work out the new texts in memory. Hidden findings are left alone."""
    files = [
        _File(name, text, checker.settings.unsafe_fixes)
        for name, text in analysis.inputs.texts.items()
    ]

    def with_last_texts(changed: list[_File]) -> tuple[Analysis, dict[str, _State]]:
        result = checker.reanalyse(analysis, {file.name: file.texts[-1] for file in changed})
        return result, _states(checker.report(result))

    before = _states(checker.report(analysis))
    for _ in range(_MOST_ROUNDS):
        moved = [file for file in files if file.advance(before[file.name].findings)]
        if not moved:
            break
        analysis, after = with_last_texts(moved)
        if undone := [f for f in moved if not f.review(before[f.name], after[f.name])]:
            analysis, after = with_last_texts(undone)
        before = after
    changes = [
        Change(file.name, file.texts[0], file.texts[-1], sum(map(len, file.rounds)))
        for file in sorted(files, key=lambda file: file.name)
        if file.rounds
    ]
    rejected = {file.name: file.rejected for file in files if file.rejected}
    findings = [  # so that the report does not offer them again
        replace(each, fix=None)
        if each.fix and _Offer(each, each.fix).key in rejected.get(each.span.file, ())
        else each
        for each in analysis.findings
    ]
    return Fixed(replace(analysis, findings=findings), changes, sorted(rejected))


def _states(report: Report) -> dict[str, _State]:
    states: dict[str, _State] = defaultdict(_State)
    for finding in report.findings:
        states[finding.span.file].findings.append(finding)
    for document in report.documents:
        states[document.file].accepted += document.verdict == "accepted"
    return states


def _reads_worse(file: str, old: str, new: str) -> bool:
    """Whether it has lost a document, has a new fault as YAML or JSON, or repeats a key."""

    def read(text: str) -> tuple[int, int, bool, int]:
        documents, errors, _, repeats = parse(file, text)
        is_json = any(document.region[2] == "json" for document in documents)
        keys = sum(len(each) for _, each in repeats)
        return len(documents), sum(not error.unquoted for error in errors), is_json, keys

    (count, errors, is_json, keys), (had, had_errors, was_json, had_keys) = read(new), read(old)
    repeats = count == had and keys > had_keys
    return count < had or errors > had_errors or is_json < was_json or repeats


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

    # As git spells names: `patch` would end a bare one at its first space.
    is_plain = change.file.isprintable() and not {'"', "\\"} & set(change.file)
    spelt = "".join(
        chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03o}"
        for b in os.fsencode(change.file)
    )
    name = change.file + "\t" * (" " in change.file) if is_plain else f'"{spelt}"'
    rows = difflib.unified_diff(with_ends(change.old), with_ends(change.new), name, name)
    return "".join(
        row if row[-1] in "\r\n" else row + "\n\\ No newline at end of file\n" for row in rows
    )
