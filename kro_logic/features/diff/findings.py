"""An upgrade as findings, which give its severity and serve the formats of `check`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from kro_logic.base.findings import Finding, Related, Span
from kro_logic.base.terminal import counted
from kro_logic.features.diff.facts import OVERRIDE
from kro_logic.features.diff.results import Harm, Plan, Upgrade
from kro_logic.rulebook.checks import word

_MOST_HARMS = 5  # of one plan; the plan itself shows every object


def findings_of(upgrade: Upgrade) -> Iterator[Finding]:
    for plan in upgrade.plans:
        yield from (_harm(upgrade, plan, harm) for harm in plan.harms[:_MOST_HARMS])
    if upgrade.is_named:
        yield from _of_the_crd(upgrade)
        yield from _of_the_schema(upgrade)
        losses = {h.span for plan in upgrade.plans for h in plan.harms if h.effect == "deletes"}
        for resource in (each for each in upgrade.resources if each.span not in losses):
            span = resource.span or upgrade.span
            yield _about(upgrade, "resource_pruned", span, id=resource.id, fate=resource.message)
        yield from upgrade.conflicts
    yield from upgrade.unchecked


def _about(upgrade: Upgrade, message: str, span: Span, **slots: object) -> Finding:
    return word(message, span, upgrade.name, name=upgrade.name, **slots)


def _of_the_crd(upgrade: Upgrade) -> Iterator[Finding]:
    span, reason = upgrade.span, upgrade.reason
    for each in upgrade.refusals:
        finding = _about(upgrade, "new_rgd_refused", each.span, problem=each.message)
        yield replace(finding, help=each.help)
    weight = "unseen" if upgrade.outcome == "ignored" else "breaking"
    changes = [each for each in upgrade.changes if each.weight == weight]
    related = tuple(Related(each.span, f"`{each.path}` {each.message}") for each in changes)
    span = changes[0].span if changes else span
    if len(related) == 1:
        reason, related = f"{reason}: {related[0].message}", ()
    if upgrade.outcome in ("refused", "immutable", "ignored") and not upgrade.refusals:
        how = "breaking" if upgrade.outcome == "refused" and changes else upgrade.outcome
        finding = _about(upgrade, f"upgrade_{how}", span, reason=reason, annotation=OVERRIDE)
        yield replace(finding, related=related)
    elif upgrade.outcome == "applied" and changes:
        yield replace(_about(upgrade, "break_allowed", span), related=related)
    elif upgrade.outcome == "removed":
        yield _about(upgrade, "rgd_removed", span)
    elif upgrade.outcome == "unknown" and not upgrade.unchecked:
        yield _about(upgrade, "rgd_uncompared", span, reason=reason)
    for warning in upgrade.warnings:
        yield _about(upgrade, "rgd_uncompared", upgrade.span, reason=warning)


def _of_the_schema(upgrade: Upgrade) -> Iterator[Finding]:
    found = []
    places = {each.path: each.span for each in reversed(upgrade.changes)}
    for each in upgrade.breaks:
        span = places.get(each.path, upgrade.span)
        slots = {"path": each.path, "why": each.message, "refusal": each.refusal}
        if each.instance:
            finding = _about(upgrade, "instances_no_longer_fit", span, **slots)
            found.append(replace(finding, witness=each.instance))
        else:
            yield replace(_about(upgrade, "fit_undecided", span, **slots), undecided=True)
    for noun, casualties in (("parent", upgrade.parents), ("instance", upgrade.instances)):
        for _, other, problem, span in casualties:
            slots = {"noun": noun, "other": other, "problem": problem}
            found.append(_about(upgrade, "dependent_breaks", span, **slots))
    advice = f'to accept the break, annotate the RGD with `{OVERRIDE}: "true"`'
    for position, finding in enumerate(found):
        if upgrade.allows_breaking:
            yield replace(finding, severity="warning")
        elif position == len(found) - 1 and upgrade.outcome in ("applied", "ignored"):
            yield replace(finding, help=(*finding.help, advice))
        else:
            yield finding


def _harm(upgrade: Upgrade, plan: Plan, harm: Harm) -> Finding:
    whom = f"an instance of `{upgrade.name}`"
    related = tuple(Related(each.span, f"the instance `{each.name}`") for each in plan.instances)
    if plan.instances:
        first, *others = plan.instances
        whom = f"the instance `{first.name}`"
        whom += f" and {counted(len(others), 'other')}" * bool(others)
    slots = {"whom": whom, "harm": harm.message, "effect": harm.effect}
    finding = _about(upgrade, f"harm_{harm.reach}", harm.span, **slots)
    related = tuple(each for each in related if each.span != harm.span)
    return replace(finding, related=related, witness=plan.witness)
