"""A file of the findings that a repository has accepted for now, so that only new ones fail."""

from __future__ import annotations

import json
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from kro_logic.base.findings import GRAVEST_FIRST, Finding
from kro_logic.base.json_data import json_text
from kro_logic.base.options import UsageError
from kro_logic.base.paths import is_built, relative
from kro_logic.base.terminal import reason_of
from kro_logic.base.writing import write_atomically
from kro_logic.report.identity import content_hash, fault_hashes
from kro_logic.report.outcome import Report, Unchecked

VERSION = 2

# The rules that a run looked for in a document, given whether that was accepted.
Complete = Callable[[bool], Collection[str]]


class Entry(NamedTuple):
    """One place of a finding. One from format 1 has no severity, and is a whole finding."""

    file: str  # from the baseline's folder
    document: str
    rule: str
    hash: str
    severity: str = ""


def _was_recordable(finding: Finding, report: Report) -> bool:
    """Format 1 held any finding but an error of input."""
    rule = report.rules.get(finding.rule)
    return not (rule and rule.category == "input" and rule.severity == "error")


class Baseline:
    def __init__(self, file: str, must_exist: bool = True) -> None:
        self.file = file
        self._folder = os.path.dirname(file)
        self._counts: Counter[Entry] = Counter()
        if must_exist or os.path.exists(file):
            self._read()

    def apply(self, report: Report, complete: Complete) -> Report:
        """Move the recorded findings out of sight."""
        left = self._counts.copy()
        moved: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
        for entry in left:
            if not self._exists(entry.file):
                moved[entry[1:]].append(entry)

        def take(entry: Entry) -> bool:
            """An entry also covers its finding once that is milder."""
            rank = GRAVEST_FIRST.index(entry.severity) if entry.severity else -1
            for severity in GRAVEST_FIRST[: rank + 1][::-1] or [""]:
                own = entry._replace(severity=severity)
                for found in (own, *moved[own[1:]]):
                    if left[found] > 0:
                        left[found] -= 1
                        return True
            return False

        has_format_1 = any(not entry.severity for entry in left)
        new: list[Finding] = []
        known: list[Finding] = []
        for finding in report.findings:
            taken = [take(entry) for entry in self._entries(finding, report)]
            is_known = bool(taken) and all(taken)
            if has_format_1 and not is_known and _was_recordable(finding, report):
                is_known = take(self._first_format_entry(finding, report))
            (known if is_known else new).append(finding)
        gaps = (Unchecked.of(each) for each in known if report.leaves_unchecked(each))
        return replace(
            report,
            findings=tuple(new),
            baselined=tuple(known),
            unchecked=tuple(sorted({*report.unchecked, *gaps})),
            stale_baseline_entries=sum(left[entry] for entry in self._within(report, complete)),
        )

    def record(self, report: Report, complete: Complete) -> None:
        """Write the report's findings, keeping the entries of files and rules outside the run."""
        superseded = (self._first_format_entry(finding, report) for finding in report.findings)
        for entry in (*self._within(report, complete), *superseded):
            del self._counts[entry]
        self._counts |= Counter(e for each in report.findings for e in self._entries(each, report))
        rows = [
            {**entry._asdict(), "count": count} for entry, count in sorted(self._counts.items())
        ]
        write_atomically(self.file, json_text({"version": VERSION, "findings": rows}).encode())

    def _entries(self, finding: Finding, report: Report) -> list[Entry]:
        """None for what leaves something unchecked: behind it, a new fault would pass unseen."""
        if report.leaves_unchecked(finding):
            return []
        hashes = fault_hashes(finding, report.rules.get(finding.rule), report.sources)
        return [self._entry(finding, each, finding.severity) for each in hashes]

    def _first_format_entry(self, finding: Finding, report: Report) -> Entry:
        entry = self._entry(finding, content_hash(finding, report.sources))
        # A finding that now counts several documents was recorded under the name of the first.
        namesakes = (each for each in self._counts if each._replace(document="") == entry)
        return entry if finding.document else next(namesakes, entry)

    def _entry(self, finding: Finding, digest: str, severity: str = "") -> Entry:
        file = relative(finding.span.file, self._folder)
        return Entry(file, finding.document or "", finding.rule, digest, severity)

    def _within(self, report: Report, complete: Complete) -> Iterable[Entry]:
        """The entries that this run could have found again, and those of deleted files."""
        placing = report.sources.placing
        unbuilt = placing.sources(unchecked=True) if placing else ()
        read = {relative(f, self._folder) for f in report.sources.texts if f not in unbuilt}
        rules = {accepted: complete(accepted) for accepted in (True, False)}
        cut_short = {
            (relative(document.file, self._folder), document.name)
            for document in report.documents
            if document.verdict != "accepted"
        }
        return [
            entry
            for entry in self._counts
            if (
                entry.rule in rules[entry[:2] not in cut_short]
                if entry.file in read
                else not self._exists(entry.file)
            )
        ]

    def _exists(self, file: str) -> bool:
        stored = os.path.dirname(file) if is_built(file) else file
        return os.path.exists(os.path.join(self._folder, stored or "."))

    def _read(self) -> None:
        advice = "delete it and run `kro-logic check --write-baseline`"
        try:
            with open(self.file, "rb") as stream:
                data = json.load(stream)
            if not 1 <= int(data["version"]) <= VERSION:
                raise UsageError(
                    f"the baseline `{self.file}` has format version {data['version']}, "
                    f"and this release reads 1 to {VERSION}; upgrade kro-logic, or {advice}"
                )
            for row in data["findings"]:
                row = {"severity": "", **row}
                self._counts[Entry(*(str(row[key]) for key in Entry._fields))] += int(row["count"])
        except OSError as error:
            raise UsageError(
                f"cannot read the baseline `{self.file}`: {reason_of(error)}"
            ) from None
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            cause = f"no {error} key" if isinstance(error, KeyError) else error
            raise UsageError(
                f"`{self.file}` is not a baseline ({cause}); if it was one, {advice}"
            ) from None
