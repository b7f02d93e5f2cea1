"""A diff for people: each RGD's effect, then its plans, then its findings."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from kro_logic.base.findings import Finding
from kro_logic.base.json_data import mapping_at
from kro_logic.base.terminal import Paint, counted, listed, printable
from kro_logic.features.diff.object_diff import whole
from kro_logic.features.diff.results import Diff, ObjectChange, Plan, Upgrade
from kro_logic.report.summary import unchecked_lines
from kro_logic.report.text import advice, in_builds, place, witness_lines
from kro_logic.runtime.objects import identity
from kro_logic.runtime.results import Object

_SIGNS = {"create": "+", "update": "~", "replace": "-/+", "delete": "-", "orphan": "-/+"}
_STYLES = {"+": "added", "-": "removed"}
_STATES = {"kept": "", "edited": " (edited)", "added": " (new)", "removed": " (removed)"}
_DOES = {
    "updates": "objects change",
    "stalls": "an instance waits for ever",
    "fails": "an instance fails",
    "deletes": "data is deleted",
}
_BASES = {
    "proved": "no object of any instance changes (proved)",
    "not refuted": "no object changes in any instance that was tried (not proved)",
}
_MOST_LINES = 40  # of a new object
_SHORT_SPEC = 80
_MOST_NAMES = 8
_MOST_ASIDES = 3  # reasons, and names for each
_MOST_OBJECTS = 6  # of one resource in one plan
_MOST_PLANS = 12  # that only update


def diff_text(diff: Diff, paint: Paint) -> str:
    blocks = [_finding(each, paint) for each in diff.unread if each.severity == "error"]
    told: set[object] = set()
    for upgrade in diff.upgrades:
        if not upgrade.is_unchanged:
            title = paint("strong", printable(headline(upgrade)))
            lines = (f"  {_painted(printable(line), paint)}".rstrip() for line in details(upgrade))
            effect = paint(upgrade.severity or "note", effect_of(upgrade))
            blocks.append([f"{effect}: {title}", f"  --> {place(upgrade.span)}", *lines])
            blocks += (_finding(each, paint) for each in untold(upgrade, told))
    blocks += (_finding(each, paint) for each in diff.unread if each.severity == "warning")
    blocks.append([*asides(diff), summary(diff)])
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def asides(diff: Diff) -> Iterator[str]:
    """What is lacking for the RGDs and files that stay as they are, the commonest reasons first."""
    idle = (each for each in diff.upgrades if each.is_unchanged)
    lacks = [(f, f"`{each.name}` in {each.span.file}") for each in idle for f in each.findings]
    lacks += ((each, f"`{each.span.file}`") for each in diff.unread if each.severity == "note")
    names: dict[str, list[str]] = {}
    for finding, name in lacks:
        names.setdefault(finding.message, []).append(name)
    for reason, own in sorted(names.items(), key=lambda each: -len(each[1]))[:_MOST_ASIDES]:
        few = _few(list(dict.fromkeys(own)), _MOST_ASIDES)
        yield printable(f"Not edited, and not checked in full: {few}: {reason}.")
    if len(names) > _MOST_ASIDES:
        yield f"And {counted(len(names) - _MOST_ASIDES, 'more such reason')}, which `check` gives."
    yield from unchecked_lines(diff.report)


def _few(names: list[str], most: int = _MOST_NAMES) -> str:
    more = len(names) - most
    return listed(names[:most] + [f"{more} more"] * (more > 0))


def untold(upgrade: Upgrade, told: set[object]) -> Iterator[Finding]:
    """Several RGDs may share a finding, such as that of a missing schema."""
    for finding in upgrade.findings:
        if (key := (finding.span, finding.message)) not in told:
            told.add(key)
            yield finding


def effect_of(upgrade: Upgrade) -> str:
    """The word that labels an RGD and counts it. Only harm to instances outranks a refusal."""
    if upgrade.effect in ("none", "updates") and upgrade.outcome in ("refused", "immutable"):
        return "refused"
    return upgrade.effect or "unknown"


def headline(upgrade: Upgrade) -> str:
    name = f"`{upgrade.name}`{in_builds(upgrade.builds)}"
    if upgrade.was_refused and upgrade.refusals and upgrade.effect not in _DOES:
        return f"{name}: there is no plan, since kro refuses both sides"
    if upgrade.effect in _DOES:
        does = _DOES[upgrade.effect]
    elif upgrade.basis:
        does = _BASES[upgrade.basis]
    elif upgrade.possible_effect in _DOES:
        does = f"no instance here changes, but others can ({upgrade.possible_effect})"
    elif upgrade.outcome in ("added", "removed"):
        does = f"the RGD is {upgrade.outcome}"
    else:
        does = (
            "the change reaches no instance"
            if upgrade.effect
            else "its instances were not compared"
        )
    is_stopped = upgrade.severity == "error" and upgrade.effect in ("none", "updates")
    return f"{name}: {does}" + "; the change has errors" * is_stopped


def details(upgrade: Upgrade) -> Iterator[str]:
    """The lines of an object's difference are indented by six, and start with their sign."""
    if upgrade.outcome != "unchanged" and upgrade.is_named:
        yield f"RGD {upgrade.outcome}: {upgrade.reason}"
        for change in upgrade.changes:
            yield f"  {change.weight}: `{change.path}` {change.message} (line {change.span.line})"
        if upgrade.safe == "yes" and upgrade.changes:
            yield "  safe: the new schema admits every `spec` that the old one did"
    told = {f"`{change.path}` {change.message}" for change in upgrade.changes}
    yield from (edit for edit in upgrade.edits if edit not in told)
    if upgrade.schema_diff:
        yield from ("", "the schema is edited", *_cut(upgrade.schema_diff, _MOST_LINES))
    mild = [plan for plan in upgrade.plans if not plan.harms]
    left_out = mild[_MOST_PLANS:]
    for plan in upgrade.plans:
        if not any(plan is each for each in left_out):
            yield from ("", *_plan(plan))
    if left_out:
        yield from (
            "",
            f"and {counted(len(left_out), 'more plan')} with no harm, in `--format json`",
        )
    for edit in upgrade.templates:
        unseen = "; no instance tried shows a difference" * bool(
            (upgrade.effect and upgrade.plans) or upgrade.basis
        )
        yield from (
            "",
            f"the resource `{edit.id}` is {edit.change}{unseen}",
            *_cut(edit.diff, _MOST_LINES),
        )
    steady = upgrade.planned - sum(len(plan.instances) for plan in upgrade.plans)
    if steady and upgrade.possible_effect != "none":
        yield from ("", f"no object changes for {counted(steady, 'instance')} here")


def _plan(plan: Plan) -> Iterator[str]:
    if plan.instances:
        first, *others = plan.instances
        yield f"{first}{_STATES[first.change]}, in {first.span.file}: {plan.effect}"
        names = [str(each).partition(" ")[2] for each in others]
        yield from [f"  and alike: {_few(names)}"] * bool(names)
    else:
        yield from _witness(plan)
    counts: Counter[tuple[str | None, str, str]] = Counter()
    for change in plan.objects:
        counts[key := (change.within, change.resource, change.action)] += 1
        if counts[key] <= _MOST_OBJECTS:
            yield from _object(change)
    for (_, resource, action), count in counts.items():
        if count > _MOST_OBJECTS:
            yield f"  {_SIGNS[action]} {action} {count - _MOST_OBJECTS} more of `{resource}`"


def _witness(plan: Plan) -> Iterator[str]:
    assert plan.witness
    named, spec = identity(plan.witness), json.dumps(plan.witness.get("spec"), ensure_ascii=False)
    is_plain = mapping_at(plan.witness, "metadata").keys() <= {"name", "namespace"}
    if is_plain and len(spec) <= _SHORT_SPEC:
        yield f"a possible {named} with `spec: {spec}`: {plan.effect}"
    else:
        yield f"a possible {named}: {plan.effect}"
        brief: Object = {
            key: plan.witness[key] for key in ("metadata", "spec") if key in plan.witness
        }
        yield from (f"  {line}" for line in whole("|", brief))
    yield from (f"  where {each}" for each in plan.assuming)


def _object(change: ObjectChange) -> Iterator[str]:
    verb = "replace, once nothing waits or fails," if change.action == "orphan" else change.action
    within = f" of the nested {change.within}" if change.within else ""
    yield (
        f"  {_SIGNS[change.action]} {verb} {change} (`{change.resource}`{within})"
        + ": refused" * change.refused
    )
    yield from _cut(change.diff, _MOST_LINES if change.action == "create" else 10 * _MOST_LINES)


def _cut(lines: Sequence[str], most: int) -> Iterator[str]:
    yield from (f"      {line}" for line in lines[:most])
    if len(lines) > most:
        yield f"        … and {counted(len(lines) - most, 'more line')}"


def _painted(line: str, paint: Paint) -> str:
    style = _STYLES.get(line[6:7]) if line.startswith(" " * 6) else None
    return paint(style, line) if style else line


def _finding(finding: Finding, paint: Paint) -> list[str]:
    title = paint(finding.severity, f"{finding.severity}[{finding.rule}]")
    # A harm's witness heads its plan.
    lines = [f"--> {place(finding.span)}", *advice(finding, with_witness=False)]
    if finding.witness and not finding.label:
        lines += ("witness:", *(f"  | {line}" for line in witness_lines(finding)))
    return [f"{title}: {printable(finding.message)}", *(f"  {line}" for line in lines)]


def summary(diff: Diff) -> str:
    states = Counter("unchanged" if each.is_unchanged else _state(each) for each in diff.upgrades)
    tally = ", ".join(f"{count} {state}" for state, count in sorted(states.items()))
    levels = Counter(diff.severities)
    found = [counted(levels[level], level) for level in ("error", "warning") if levels[level]]
    if partial := sum(bool(upgrade.unchecked) for upgrade in diff.upgrades):
        found.append(f"{partial} not compared in full")
    verdict = listed(found) or ("no other problems" if diff.report.unchecked else "no problems")
    return f"Compared {counted(len(diff.upgrades), 'RGD')}{f' ({tally})' * bool(tally)}: {verdict}."


def _state(upgrade: Upgrade) -> str:
    if upgrade.outcome in ("added", "removed"):
        return upgrade.outcome
    return "with no effect" if effect_of(upgrade) == "none" else effect_of(upgrade)
