"""The one place that decides which findings are shown, how severe they are, and in what order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from kro_logic.base.findings import DocumentVerdict, Finding, Severity, Span
from kro_logic.base.options import Options, UsageError
from kro_logic.project.config import Settings
from kro_logic.project.mistakes import with_helm_source
from kro_logic.project.walk import Patterns
from kro_logic.report.ignores import MARKER, Ignores
from kro_logic.report.outcome import Report, Unchecked
from kro_logic.report.sources import Sources
from kro_logic.rulebook import checks


class Triage:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.rules = dict(checks.rules())
        if settings.options.rules or settings.options.parameters:
            from kro_logic.project.admission_policies import known_rules

            self.rules = known_rules(settings.options)
        tables = [settings.severity, *(override.severity for override in settings.overrides)]
        self._rerated = {name for table in tables for name in table}
        named = self._rerated.union(
            settings.named_rules, *(override.ignore for override in settings.overrides)
        )
        try:
            checks.refuse_unknown(sorted(named), self.rules)
        except UsageError as error:
            raise UsageError(f"{settings.file or 'settings'}: {error}") from None
        self.selected = checks.selected(settings.options, self.rules)
        root = settings.options.cluster_root
        overrides = [(Patterns.parse(root, each.paths), each) for each in settings.overrides]
        self._overrides_of = cache(lambda file: [o for paths, o in overrides if paths.decide(file)])

    @property
    def options(self) -> Options:
        """The options to analyse with: notes are needed if one of them may be raised."""
        messages = (message for rule in self.rules.values() for message in rule.messages)
        if any(each.severity == "note" and each.rule in self._rerated for each in messages):
            return replace(self._settings.options, show_notes=True)
        return self._settings.options

    def report(
        self,
        findings: Iterable[Finding],
        sources: Sources,
        documents: Sequence[DocumentVerdict] = (),
    ) -> Report:
        """Settings can hide a finding, but not that something went unchecked."""
        findings = list(with_helm_source(findings, sources.texts))
        of_builds: set[str] = set()  # a comment there may be meant for other values
        if placing := sources.placing:
            findings, documents = placing.findings(findings), placing.verdicts(documents)
            of_builds = placing.sources()
        ignores = {
            file: Ignores(file, text) for file, text in sources.texts.items() if MARKER in text
        }
        shown: list[Finding] = []
        ignored: list[Finding] = []
        for finding in findings:
            is_hidden = finding.span.file in ignores and ignores[finding.span.file].hides(finding)
            (ignored if is_hidden else shown).append(finding)
        # Only where a document was checked can a comment be known to hide nothing.
        cut_short = {document.file for document in documents if document.verdict != "accepted"}
        for file in ignores.keys() & {document.file for document in documents}:
            complete = () if file in of_builds else self.complete(file not in cut_short)
            shown += ignores[file].mistakes(self.rules, complete)
        off = {_order(f) for f in findings if f.category == "refusal" and not self._severity(f)}
        report = Report(
            tuple(documents),
            self._rated(shown),
            ignored=self._rated(ignored),
            refusals_turned_off=len(off),
            fail_on=self._settings.fail_on,
            sources=sources,
            rules=self.rules,
        )
        return replace(report, unchecked=tuple(sorted(set(_unchecked(report, findings)))))

    def complete(self, accepted: bool) -> set[str]:
        """The rules and categories that had every chance to find something in a file."""
        names: set[str] = set(checks.CATEGORIES)
        for rule in self.rules.values():
            ran = rule.name in self.selected and (accepted or rule.category in ("refusal", "input"))
            if ran and (rule.severity != "note" or self._settings.options.show_notes):
                names.add(rule.name)
            elif not ran:
                names.discard(rule.category)
        return names

    def _rated(self, findings: list[Finding]) -> tuple[Finding, ...]:
        kept = {
            _order(each): each if each.severity == severity else replace(each, severity=severity)
            for each in findings
            if (severity := self._severity(each))
            if severity != "note" or self._settings.options.show_notes
        }
        return tuple(kept[key] for key in sorted(kept))

    def _severity(self, finding: Finding) -> Severity | None:
        """None if the finding's rule is turned off for its file."""
        rule = self.rules.get(finding.rule)
        if rule and rule.name not in self.selected:
            return None
        severity = finding.severity
        tables, names = [self._settings.severity], checks.names_for(finding)
        for override in self._overrides_of(finding.span.file):
            if any(name in override.ignore for name in names):
                return None
            tables.append(override.severity)
        for table in tables:
            # A category's severity would otherwise turn all of its notes into failures.
            if finding.severity != "note" and finding.category in names:
                severity = table.get(finding.category, severity)
            severity = table.get(finding.rule, severity)
        return severity


def _unchecked(report: Report, findings: list[Finding]) -> Iterator[Unchecked]:
    shown = set(map(_order, report.findings))
    gaps = list(filter(report.leaves_unchecked, findings))
    yield from (Unchecked.of(each) for each in gaps if _order(each) not in shown)
    refusals = (each for each in (*report.findings, *report.ignored) if each.category == "refusal")
    told = {owner for each in (*gaps, *refusals) for owner in each.owners}
    # One finding stands for all that lack the same thing, and not every format shows its places.
    shared = {span.file: each.message for each in gaps for span, _ in each.related}
    for file, line, _, name, verdict in report.documents:
        if verdict != "accepted" and told.isdisjoint([(file, name), (file, "")]):
            unknown = f"has no verdict: {shared[file]}" if file in shared else "has no verdict"
            reason = "is refused, by a rule that is off" if verdict == "refused" else unknown
            yield Unchecked(file, line, f"`{name}` {reason}")


def _order(finding: Finding) -> tuple[Span, str, str, str, str]:
    return finding.span, finding.rule, finding.message, finding.document or "", finding.field or ""
