"""`--enforce`: the findings of a second run, over which the repository has no say."""

from __future__ import annotations

from dataclasses import replace

from kro_logic.base.findings import Finding
from kro_logic.report.outcome import Report, fails, strictness
from kro_logic.report.sources import Sources


def with_enforced(report: Report, enforced: Report, names: tuple[str, ...]) -> Report:
    """`enforced` has the last word on the rules and categories in `names`."""
    # What kept a policy from seeing all of an RGD is enforced with it.
    gaps = {name for name, rule in enforced.rules.items() if rule.stage == "policy"}

    def is_enforced(finding: Finding) -> bool:
        return finding.rule in (*names, *gaps) or finding.category in names

    def others(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
        return tuple(each for each in findings if not is_enforced(each))

    policies = {
        name: rule
        for name, rule in enforced.rules.items()
        if rule.category == "policy" and (name in names or "policy" in names)
    }
    grave = {
        name
        for name, rule in policies.items()
        if "error" in (rule.severity, *(message.severity for message in rule.messages))
    }

    def rated(finding: Finding) -> Finding:
        """What is not proved fails wherever a violation would."""
        is_open = finding.rule in gaps or (finding.undecided and finding.rule in grave)
        is_raised = grave and is_open and finding.severity == "warning"
        return replace(finding, severity="error") if is_raised else finding

    own = [*map(rated, filter(is_enforced, (*enforced.findings, *enforced.ignored)))]
    levels = [report.fail_on, *(enforced.fail_on for f in own if fails(f, enforced.fail_on))]
    findings = sorted((*others(report.findings), *own), key=lambda each: (each.span, each.rule))
    known = {each[:4] for each in report.documents}
    excluded = (each for each in enforced.documents if each[:4] not in known)
    return replace(
        report,
        documents=tuple(sorted((*report.documents, *excluded))),
        findings=tuple(findings),
        ignored=others(report.ignored),
        baselined=others(report.baselined),
        fail_on=max(levels, key=strictness),
        sources=Sources({**enforced.sources.texts, **report.sources.texts}),
    )
