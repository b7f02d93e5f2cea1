"""A diff as text."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator

from kro_logic.base.findings import Finding, Span
from kro_logic.base.terminal import Paint, counted, listed, printable
from kro_logic.features.diff.facts import OVERRIDE
from kro_logic.features.diff.results import Break, Diff, Upgrade

_SAFETY = {
    "yes": "safe: the new schema admits every `spec` that the old one did",
    "no": "not safe: the new schema refuses instances that the old one admitted",
    "undecided": "undecided: the new schema may refuse instances that the old one admitted",
}
_LONGEST_SPEC = 300


def diff_text(diff: Diff, paint: Paint) -> str:
    gaps = [*diff.unread, *(each for upgrade in diff.upgrades for each in upgrade.unchecked)]
    blocks = list({(each.span, each.message): _finding(each, paint) for each in gaps}.values())
    for upgrade in diff.upgrades:
        if upgrade.outcome != "unchanged" or upgrade.severity:
            details = ("  " + printable(line) for line in _details(upgrade))
            blocks.append([_heading(upgrade, paint), *details])
    blocks.append([_summary(diff)])
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def _finding(finding: Finding, paint: Paint) -> list[str]:
    title = paint(finding.severity, f"{finding.severity}[{finding.rule}]")
    details = (f"  --> {_at(finding.span)}", *(f"  help: {text}" for text in finding.help))
    return [f"{title}: {printable(finding.message)}", *map(printable, details)]


def _heading(upgrade: Upgrade, paint: Paint) -> str:
    level = upgrade.severity or "note"
    title = paint("strong", printable(f"`{upgrade.name}`: {upgrade.reason}"))
    return f"{paint(level, f'{level}[{upgrade.outcome}]')}: {title}"


def _details(upgrade: Upgrade) -> Iterator[str]:
    yield f"--> {_at(upgrade.span)}"
    for finding in (*upgrade.refusals, *upgrade.conflicts):
        yield f"{finding.rule}: {finding.message} ({_at(finding.span)})"
    for change in upgrade.changes:
        yield f"{change.weight}: `{change.path}` {change.message} (line {change.span.line})"
    if upgrade.safe and (upgrade.changes or upgrade.breaks):
        yield _SAFETY[upgrade.safe]
    for each in upgrade.breaks:
        yield from _break(each)
    for resource in upgrade.resources:
        yield f"resource `{resource.id}`: {resource.message}"
    for noun, casualties in (("parent", upgrade.parents), ("instance", upgrade.instances)):
        for casualty in casualties:
            yield f"breaks the {noun} `{casualty.name}`: {casualty.message} ({_at(casualty.span)})"
    yield from (f"warning: {warning}" for warning in upgrade.warnings)
    if advice := _advice(upgrade):
        yield f"help: {advice}"


def _break(broken: Break) -> Iterator[str]:
    yield f"  at `{broken.path}`, {broken.message}"
    if broken.instance:
        spec = json.dumps(broken.instance.get("spec"), ensure_ascii=False)
        spec = spec if len(spec) <= _LONGEST_SPEC else spec[:_LONGEST_SPEC] + "…"
        yield (
            f"    was valid: spec: {spec}"
            if "spec" in broken.instance
            else "    was valid: no spec"
        )
        yield f"    and now:   {broken.refusal}"


def _advice(upgrade: Upgrade) -> str:
    if upgrade.outcome == "ignored":
        return "kro writes the whole CRD once it sees any change, such as an edited description"
    if upgrade.outcome == "immutable":
        return "add a second RGD, with another name and kind, and move the instances to it"
    if advice := [text for conflict in upgrade.conflicts for text in conflict.help]:
        return advice[0]
    if upgrade.severity == "error" and not (
        upgrade.refusals or upgrade.conflicts or upgrade.unchecked
    ):
        return f'to accept the break, annotate the RGD with `{OVERRIDE}: "true"`' * (
            upgrade.outcome != "removed"
        )
    return ""


def _summary(diff: Diff) -> str:
    outcomes = Counter(upgrade.outcome for upgrade in diff.upgrades)
    levels = Counter(diff.severities)
    tally = ", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items()))
    found = [counted(levels[level], level) for level in ("error", "warning") if levels[level]]
    if partial := sum(bool(upgrade.unchecked) for upgrade in diff.upgrades):
        found.append(f"{partial} not compared in full")
    verdict = listed(found, "and") if found else "no problems"
    return f"Compared {counted(len(diff.upgrades), 'RGD')}{f' ({tally})' * bool(tally)}: {verdict}."


def _at(span: Span) -> str:
    return f"{span.file}:{span.line}:{span.column}"
