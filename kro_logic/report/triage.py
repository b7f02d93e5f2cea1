"""The one place that decides which findings are shown, how severe they are, and in what order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from kro_logic.base.findings import DocumentVerdict, Finding, Severity
from kro_logic.base.options import Options, UsageError
from kro_logic.project.config import Override, Settings
from kro_logic.project.walk import Patterns
from kro_logic.report.ignores import MARKER, Ignores
from kro_logic.report.outcome import Report, Unchecked
from kro_logic.report.sources import Sources
from kro_logic.rulebook import checks


class Triage:
    def __init__(self, settings: Settings, rules: Mapping[str, checks.Rule] | None = None) -> None:
        self._settings = settings
        self._rules = checks.known_rules(settings.options) if rules is None else rules
        tables = [settings.severity, *(override.severity for override in settings.overrides)]
        self._rerated = {name for table in tables for name in table}
        named = self._rerated.union(
            settings.named_rules, *(override.ignore for override in settings.overrides)
        )
        try:
            checks.selected(Options(ignore=tuple(sorted(named))), self._rules)
        except UsageError as error:
            raise UsageError(f"{settings.file or 'settings'}: {error}") from None
        self.selected = checks.selected(settings.options, self._rules)
        root = settings.options.cluster_root
        self._overrides = [(Patterns.parse(root, each.paths), each) for each in settings.overrides]
        self._overrides_by_file: dict[str, list[Override]] = {}

    @property
    def rules(self) -> Mapping[str, checks.Rule]:
        return self._rules

    @property
    def options(self) -> Options:
        """The options to analyse with: notes are needed if one of them may be raised."""
        if any(_has_notes(rule) and rule.name in self._rerated for rule in self._rules.values()):
            return replace(self._settings.options, show_notes=True)
        return self._settings.options

    def report(
        self,
        findings: Iterable[Finding],
        sources: Sources,
        documents: Sequence[DocumentVerdict] = (),
    ) -> Report:
        """Settings can hide a finding, but not that something went unchecked."""
        findings = list(findings)
        shown, ignored = self.sort_out(findings, sources, documents)
        report = Report(
            tuple(documents),
            tuple(shown),
            ignored=tuple(ignored),
            refusals_turned_off=self.refusals_turned_off(findings),
            fail_on=self._settings.fail_on,
            sources=sources,
            rules=self._rules,
        )
        return replace(report, unchecked=tuple(sorted(set(_unchecked(report, findings)))))

    def sort_out(
        self,
        findings: Iterable[Finding],
        sources: Sources,
        verdicts: Iterable[DocumentVerdict] | None = None,
    ) -> tuple[list[Finding], list[Finding]]:
        """The findings to show, and those that comments hide.

        With the `verdicts` of a whole check, comments that hide nothing are reported too.
        """
        ignores = {
            file: Ignores(file, text) for file, text in sources.texts.items() if MARKER in text
        }
        shown: list[Finding] = []
        ignored: list[Finding] = []
        for finding in findings:
            is_hidden = finding.span.file in ignores and ignores[finding.span.file].hides(finding)
            (ignored if is_hidden else shown).append(finding)
        if verdicts is not None:
            verdicts = list(verdicts)
            checked = {document.file for document in verdicts}
            cut_short = {document.file for document in verdicts if document.verdict != "accepted"}
            for file in ignores.keys() & checked:
                shown += ignores[file].mistakes(self._rules, self.complete(file not in cut_short))
        return self._rated(shown), self._rated(ignored)

    def refusals_turned_off(self, findings: Iterable[Finding]) -> int:
        """How many refusals the settings hide. Other rules that are off may not run at all."""
        refusals = (finding for finding in findings if finding.category == "refusal")
        return len({_order(each) for each in refusals if self._severity(each) is None})

    def complete(self, accepted: bool = True) -> set[str]:
        """The rules and categories that had every chance to find something in a file."""
        names: set[str] = set(checks.CATEGORIES)
        for rule in self._rules.values():
            ran = rule.name in self.selected and (accepted or rule.category in ("refusal", "input"))
            if ran and (rule.severity != "note" or self._settings.options.show_notes):
                names.add(rule.name)
            elif not ran:
                names.discard(rule.category)
        return names

    def _rated(self, findings: list[Finding]) -> list[Finding]:
        kept = {}
        for finding in findings:
            severity = self._severity(finding)
            if severity and (severity != "note" or self._settings.options.show_notes):
                rated = (
                    finding if severity == finding.severity else replace(finding, severity=severity)
                )
                kept[_order(rated)] = rated
        return [kept[key] for key in sorted(kept)]

    def _severity(self, finding: Finding) -> Severity | None:
        """None if the finding's rule is turned off for its file."""
        if finding.rule in self._rules and finding.rule not in self.selected:
            return None
        severity = finding.severity
        tables = [self._settings.severity]
        for override in self._overrides_of(finding.span.file):
            if finding.rule in override.ignore or finding.category in override.ignore:
                return None
            tables.append(override.severity)
        for table in tables:
            # A category's severity would otherwise turn all of its notes into failures.
            if finding.severity != "note":
                severity = table.get(finding.category, severity)
            severity = table.get(finding.rule, severity)
        return severity

    def _overrides_of(self, file: str) -> list[Override]:
        if file not in self._overrides_by_file:
            self._overrides_by_file[file] = [
                override for patterns, override in self._overrides if patterns.decide(file)
            ]
        return self._overrides_by_file[file]


def _unchecked(report: Report, findings: list[Finding]) -> Iterator[Unchecked]:
    shown = set(map(_order, report.findings))
    gaps = list(filter(report.leaves_unchecked, findings))
    yield from (Unchecked.of(each) for each in gaps if _order(each) not in shown)
    refusals = (each for each in (*report.findings, *report.ignored) if each.category == "refusal")
    told = {(each.span.file, each.document or "") for each in (*gaps, *refusals)}
    for file, line, _, name, verdict in report.documents:
        if verdict != "accepted" and told.isdisjoint([(file, name), (file, "")]):
            reason = (
                "is refused, by a rule that is off" if verdict == "refused" else "has no verdict"
            )
            yield Unchecked(file, line, f"`{name}` {reason}")


def _has_notes(rule: checks.Rule) -> bool:
    return any(message.severity == "note" for message in rule.messages)


def _order(finding: Finding) -> tuple[Any, ...]:
    return finding.span, finding.rule, finding.message, finding.document or "", finding.field or ""
