"""An upgrade as findings, which give its severity and serve the formats of `check`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from kro_logic.base.findings import Finding, Related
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
            slots = {"id": resource.id, "fate": resource.message}
            yield word("resource_pruned", resource.span or upgrade.span, upgrade.name, **slots)
        yield from upgrade.conflicts
    yield from upgrade.unchecked


def _of_the_crd(upgrade: Upgrade) -> Iterator[Finding]:
    name, span, reason = upgrade.name, upgrade.span, upgrade.reason
    for each in upgrade.refusals:
        finding = word("new_rgd_refused", each.span, name, name=name, problem=each.message)
        yield replace(finding, help=each.help)
    weight = "unseen" if upgrade.outcome == "ignored" else "breaking"
    changes = [each for each in upgrade.changes if each.weight == weight]
    related = tuple(Related(each.span, f"`{each.path}` {each.message}") for each in changes)
    span = changes[0].span if changes else span
    if len(related) == 1:
        reason, related = f"{reason}: {related[0].message}", ()
    if upgrade.outcome in ("refused", "immutable", "ignored") and not upgrade.refusals:
        message = (
            "upgrade_breaking"
            if upgrade.outcome == "refused" and changes
            else f"upgrade_{upgrade.outcome}"
        )
        finding = word(message, span, name, name=name, reason=reason, annotation=OVERRIDE)
        yield replace(finding, related=related)
    elif upgrade.outcome == "applied" and changes:
        yield replace(word("break_allowed", span, name, name=name), related=related)
    elif upgrade.outcome == "removed":
        yield word("rgd_removed", span, name, name=name)
    elif upgrade.outcome == "unknown" and not upgrade.unchecked:
        yield word("rgd_uncompared", span, name, name=name, reason=reason)
    yield from (
        word("rgd_uncompared", upgrade.span, name, name=name, reason=each)
        for each in upgrade.warnings
    )


def _of_the_schema(upgrade: Upgrade) -> Iterator[Finding]:
    name, found = upgrade.name, []
    places = {each.path: each.span for each in reversed(upgrade.changes)}
    for each in upgrade.breaks:
        span = places.get(each.path, upgrade.span)
        if each.instance:
            finding = word(
                "instances_no_longer_fit",
                span,
                name,
                name=name,
                path=each.path,
                why=each.message,
                refusal=each.refusal,
            )
            found.append(replace(finding, witness=each.instance))
        else:
            finding = word("fit_undecided", span, name, name=name, path=each.path, why=each.message)
            yield replace(finding, undecided=True)
    for noun, casualties in (("parent", upgrade.parents), ("instance", upgrade.instances)):
        found += (
            word(
                "dependent_breaks",
                each.span,
                name,
                name=name,
                noun=noun,
                other=each.name,
                problem=each.message,
            )
            for each in casualties
        )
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
        others = len(plan.instances) - 1
        whom = (
            f"the instance `{plan.instances[0].name}`"
            + f" and {counted(others, 'other')}" * bool(others)
        )
    finding = word(
        f"harm_{harm.reach}",
        harm.span,
        upgrade.name,
        name=upgrade.name,
        whom=whom,
        harm=harm.message,
        effect=harm.effect,
    )
    related = tuple(each for each in related if each.span != harm.span)
    return replace(finding, related=related, witness=plan.witness)
