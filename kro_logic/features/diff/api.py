"""`diff`: from two sides to what each RGD's upgrade does."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options, UsageError
from kro_logic.features.diff import safety
from kro_logic.features.diff.comparison import compare, name_span
from kro_logic.features.diff.conflicts import new_conflicts
from kro_logic.features.diff.dependents import Instances, broken_parents
from kro_logic.features.diff.facts import allows_breaking, is_edited
from kro_logic.features.diff.results import Diff, Upgrade
from kro_logic.features.diff.revisions import opened_sides
from kro_logic.features.diff.sides import Analysed, paired, unchecked, unread
from kro_logic.model.compiled import Model
from kro_logic.project.config import StrPath, load_settings
from kro_logic.rulebook import checks
from kro_logic.rulebook.checks import word
from kro_logic.rulebook.policies import known_rules
from kro_logic.rulebook.releases import resolve_releases
from kro_logic.source.rgd import SCHEMA_PATH


def diff(
    old: StrPath, new: StrPath | None = None, *, config: StrPath | bool = True, **settings: object
) -> Diff:
    """Compare two sides as `kro-logic diff` does. Each is a path or a git revision.

    `config` and `settings` are those of `check`. Raises `UsageError` where the command would exit
    with 2.
    """
    names = os.fspath(old), None if new is None else os.fspath(new)
    return diff_sides(*names, load_settings(configured_by(*names), config, **settings).options)


def configured_by(old: str, new: str | None) -> list[str]:
    """The path above which to look for the configuration; none means the working folder."""
    return [name for name in (new, old) if new and name and os.path.exists(name)][:1]


def diff_sides(old_name: str, new_name: str | None, options: Options) -> Diff:
    releases, _ = resolve_releases(options)
    wanted = checks.selected(options, known_rules(options))
    shared = (rule for rule in checks.rules().values() if rule.category == "repository")
    rules = ("refusal", "input", *(rule.name for rule in shared if rule.name in wanted))
    options = replace(options, kro_versions=releases[:1], select=rules, ignore=())
    with opened_sides(old_name, new_name) as (old_side, new_side):
        new = Analysed(new_side, options)
        old = Analysed(old_side, options, new)
        problems = tuple(unread(old, new, options))
        if not (old.analysis.rgds or new.analysis.rgds or problems):
            raise UsageError("nothing to compare: neither side has an RGD")
        upgrades = sorted(_upgrades(old, new), key=lambda each: (each.name, each.span))
        return Diff(tuple(upgrades), problems)


def _upgrades(old: Analysed, new: Analysed) -> Iterator[Upgrade]:
    pairs = list(paired(old, new))
    both = [(before, after) for before, after in pairs if before and after]
    compared = zip(compare(both, new.options), safety.judge(both, new.options), strict=True)
    owners = {(b.rgd.group, b.rgd.kind): b.rgd.name for b, after in pairs if b and not after}
    conflicts = _conflicts_by_cause(old, new, both)
    drafts = []
    for before, after in pairs:
        if before and after:
            upgrade, verdict = next(compared)
            own = tuple(conflicts[id(after)])
            if own:
                upgrade = replace(upgrade, reason=f"{upgrade.reason}; there is a new conflict")
            drafts.append(replace(upgrade, safe=verdict.safe, breaks=verdict.breaks, conflicts=own))
        elif after:
            owner = owners.get((after.rgd.group, after.rgd.kind))
            span = after.rgd.document.span((*SCHEMA_PATH, "kind"))
            if (
                owner
                and (left := word("left_behind", span, owner=owner)).rule in new.options.select
            ):
                conflicts[id(after)].append(left)
            drafts.append(_added(after, old, new, tuple(conflicts[id(after)])))
        elif before:
            drafts.append(_removed(before, old, new))

    changed = {
        number: (before, after)
        for number, ((before, after), draft) in enumerate(zip(pairs, drafts, strict=True))
        if before and draft.outcome not in ("unchanged", "unknown")
    }
    parents = broken_parents(list(changed.values()), new.analysis, new.options)
    instances = Instances(new.analysis, new.options)
    for number, ((before, after), draft) in enumerate(zip(pairs, drafts, strict=True)):
        if before and number in changed:
            draft = replace(
                draft,
                parents=tuple(parents.get(before, ())),
                instances=tuple(instances.broken(before, after)),
            )
        if after:
            draft = replace(
                draft, unchecked=(*draft.unchecked, *unchecked(before, after, old, new))
            )
        yield _with_shown_places(draft, new if after else old, new)


def _conflicts_by_cause(
    old: Analysed, new: Analysed, both: list[tuple[Model, Model]]
) -> defaultdict[int, list[Finding]]:
    """By the `id` of an RGD: of those in a conflict, the first that the change adds or edits."""
    untouched = {id(after) for before, after in both if not is_edited(before.rgd, after.rgd)}
    conflicts = defaultdict(list)
    for finding, parties in new_conflicts(old.analysis, new.analysis):
        conflicts[min(map(id, parties), key=untouched.__contains__)].append(finding)
    return conflicts


def _added(after: Model, old: Analysed, new: Analysed, conflicts: tuple[Finding, ...]) -> Upgrade:
    name, span = after.rgd.name, name_span(after)
    refusals = tuple(each for each in after.findings if each.category == "refusal")
    if old.cannot_read(after.rgd, new):
        return Upgrade(name, "unknown", "the old RGD cannot be read", span, refusals=refusals)
    if passed := old.passes_over(after.rgd, new):
        why = (word("not_read_before", passed[0], name, reason=passed[1]),)
        reason = "the old RGD was not read"
        return Upgrade(name, "unknown", reason, span, refusals=refusals, unchecked=why)
    reason = "it is new, and has a conflict" if conflicts else "kro creates its CRD"
    return Upgrade(
        name,
        "added",
        "kro refuses it" if refusals else reason,
        span,
        refusals=refusals,
        conflicts=conflicts,
        allows_breaking=allows_breaking(after.rgd),
    )


def _removed(before: Model, old: Analysed, new: Analysed) -> Upgrade:
    name, span = before.rgd.name, name_span(before)
    if new.cannot_read(before.rgd, old):
        return Upgrade(name, "unknown", "the new RGD cannot be read", span)
    if passed := new.passes_over(before.rgd, old):
        why = word("no_longer_read", passed[0], name, reason=passed[1])
        return Upgrade(name, "unknown", "the new RGD was not read", span, unchecked=(why,))
    return Upgrade(name, "removed", "kro stops reconciling its instances", span)


def _with_shown_places(upgrade: Upgrade, home: Analysed, new: Analysed) -> Upgrade:
    shown = new.side.shown
    return replace(
        upgrade,
        span=home.side.shown(upgrade.span),
        changes=tuple(each._replace(span=shown(each.span)) for each in upgrade.changes),
        parents=tuple(each._replace(span=shown(each.span)) for each in upgrade.parents),
        instances=tuple(each._replace(span=shown(each.span)) for each in upgrade.instances),
        refusals=tuple(map(new.shown, upgrade.refusals)),
        conflicts=tuple(map(new.shown, upgrade.conflicts)),
    )
