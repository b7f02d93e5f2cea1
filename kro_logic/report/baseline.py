"""A file of the findings that a repository has accepted for now, so that only new ones fail."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from kro_logic.base.findings import Finding
from kro_logic.base.options import UsageError
from kro_logic.base.writing import write_atomically
from kro_logic.report.identity import content_hash, relative_file
from kro_logic.report.outcome import Report

VERSION = 1

# The rules that a run looked for in a document, given whether that was accepted.
Complete = Callable[[bool], Collection[str]]


class Entry(NamedTuple):
    file: str  # from the baseline's folder
    document: str
    rule: str
    hash: str


def _is_recordable(finding: Finding, report: Report) -> bool:
    """Not so an error of input, at whatever severity: it leaves something unchecked."""
    rule = report.rules.get(finding.rule)
    return not (rule and rule.category == "input" and rule.severity == "error")


class Baseline:
    def __init__(self, file: str, must_exist: bool = True) -> None:
        self.file = file
        self._folder = os.path.dirname(file)
        self._counts: Counter[Entry] = Counter()
        self._messages: dict[Entry, str] = {}  # only for those who read the file
        if must_exist or os.path.exists(file):
            self._read()

    def apply(self, report: Report, complete: Complete) -> Report:
        """Move the recorded findings out of sight."""
        left = self._counts.copy()
        new, known = [], []
        moved = {each[1:]: each for each in left if not self._exists(each.file)}
        for finding in report.findings:
            entry = self._entry(finding, report)
            entry = entry if left[entry] else moved.get(entry[1:], entry)
            if left[entry] > 0 and _is_recordable(finding, report):
                left[entry] -= 1
                known.append(finding)
            else:
                new.append(finding)
        stale = sum(left[entry] for entry in self._within(report, complete))
        return replace(
            report, findings=tuple(new), baselined=tuple(known), stale_baseline_entries=stale
        )

    def record(self, report: Report, complete: Complete) -> None:
        """Write the report's findings, keeping the entries of files and rules outside the run."""
        for entry in self._within(report, complete):
            del self._counts[entry]
        recordable = (finding for finding in report.findings if _is_recordable(finding, report))
        found = [(self._entry(finding, report), finding.message) for finding in recordable]
        self._counts |= Counter(entry for entry, _ in found)
        self._messages.update(found)
        rows = [
            {**entry._asdict(), "count": count, "message": self._messages[entry]}
            for entry, count in sorted(self._counts.items())
        ]
        text = json.dumps({"version": VERSION, "findings": rows}, indent=2) + "\n"
        write_atomically(self.file, text.encode())

    def _entry(self, finding: Finding, report: Report) -> Entry:
        file = relative_file(finding.span.file, self._folder)
        return Entry(
            file, finding.document or "", finding.rule, content_hash(finding, report.sources)
        )

    def _within(self, report: Report, complete: Complete) -> Iterable[Entry]:
        """The entries that this run could have found again, and those of deleted files."""
        read = {relative_file(file, self._folder) for file in report.sources.texts}
        rules = {accepted: complete(accepted) for accepted in (True, False)}
        cut_short = {
            (relative_file(document.file, self._folder), document.name)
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
        return os.path.exists(os.path.join(self._folder, file))

    def _read(self) -> None:
        advice = "delete it and run `kro-logic check --write-baseline`"
        try:
            with open(self.file, "rb") as stream:
                data = json.load(stream)
            if int(data["version"]) != VERSION:
                raise UsageError(
                    f"the baseline `{self.file}` has format version {data['version']}, "
                    f"and this release reads version {VERSION}; upgrade kro-logic, or {advice}"
                )
            for row in data["findings"]:
                entry = Entry(*(str(row[name]) for name in Entry._fields))
                self._counts[entry] += int(row["count"])
                self._messages[entry] = str(row.get("message", ""))
        except OSError as error:
            reason = str(error.strerror).lower()
            raise UsageError(f"cannot read the baseline `{self.file}`: {reason}") from None
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            cause = f"no {error} key" if isinstance(error, KeyError) else error
            raise UsageError(
                f"`{self.file}` is not a baseline ({cause}); if it was one, {advice}"
            ) from None
