"""`diff`: from two sides to what each RGD's upgrade does."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from kro_logic.base.findings import Finding
from kro_logic.base.options import UsageError
from kro_logic.base.terminal import listed
from kro_logic.features.diff import safety
from kro_logic.features.diff.accepting import HARMS
from kro_logic.features.diff.comparison import compare, name_span
from kro_logic.features.diff.conflicts import new_conflicts
from kro_logic.features.diff.dependents import Instances, broken_parents
from kro_logic.features.diff.effects import Accepted, with_effects
from kro_logic.features.diff.facts import allows_breaking, is_edited
from kro_logic.features.diff.findings import findings_of
from kro_logic.features.diff.results import Diff, Upgrade
from kro_logic.features.diff.revisions import opened_sides
from kro_logic.features.diff.sides import Analysed, paired, unchecked, unread
from kro_logic.features.diff.trials import Subject, try_instances
from kro_logic.model.compiled import Model
from kro_logic.project.config import Settings, StrPath, load_settings
from kro_logic.project.inputs import read_inputs
from kro_logic.report.sources import Sources
from kro_logic.report.triage import Triage
from kro_logic.rulebook import checks
from kro_logic.rulebook.checks import word
from kro_logic.rulebook.releases import resolve_releases
from kro_logic.source.rgd import SCHEMA_PATH


def diff(
    old: StrPath,
    new: StrPath | None = None,
    *,
    instances: Sequence[StrPath] = (),
    accept: Accepted | None = None,
    config: StrPath | bool = True,
    **settings: object,
) -> Diff:
    """Compare two sides as `kro-logic diff` does. Each is a path or a git revision.

    `instances` are further files for both sides, and `accept` names harms by RGD. `config` and
    `settings` are those of `check`. Raises `UsageError` where the command would exit with 2.
    """
    names = os.fspath(old), None if new is None else os.fspath(new)
    loaded = load_settings(configured_by(*names), config, **settings)
    files = [instances] if isinstance(instances, str | os.PathLike) else instances
    return diff_sides(*names, loaded, files, accept or {})


def configured_by(old: str, new: str | None) -> list[str]:
    """The path above which to look for the configuration; none means the working folder."""
    return [name for name in (new, old) if new and name and os.path.exists(name)][:1]


def diff_sides(
    old_name: str,
    new_name: str | None,
    settings: Settings,
    instances: Sequence[StrPath],
    accept: Accepted,
) -> Diff:
    options = settings.options
    # A selection that was made for `check` must not turn the comparison off.
    select = options.select and (*options.select, "upgrade")
    triage = Triage(settings._replace(options=replace(options, select=select, show_notes=True)))
    releases, notices = resolve_releases(options)
    shared = (rule for rule in checks.rules().values() if rule.category == "repository")
    rules = ("refusal", "input", *(rule.name for rule in shared if rule.name in triage.selected))
    options = replace(options, kro_versions=releases[:1], select=rules, ignore=())
    denials = None
    if options.rules:
        from kro_logic.features.admission_policies.instances import denials_of

        denials = denials_of(settings.options)
    more = read_inputs(instances, options)
    with opened_sides(old_name, new_name) as (old_side, new_side):
        new = Analysed(new_side, options, old_side.path, more, is_cached=settings.cache)
        old = Analysed(old_side, options, new_side.path, more, new)
        problems = list(unread(old, new, options))
        subjects = _subjects(old, new)
        try_instances(subjects, old, new, denials)
        subjects_named = {each.upgrade.name for each in subjects}
        if not (
            any(
                each.upgrade.is_named or each.trials or each.has_untouched_instance
                for each in subjects
            )
            or problems
        ):
            raise UsageError("nothing to compare: neither side has an RGD")
        _refuse_unknown(accept, subjects_named)
        upgrades = [
            each
            for each in with_effects(subjects, old, new, accept)
            if each.is_named or each.planned
        ]
        texts = {
            s.side.name_of(f): text
            for s in (old, new)
            for f, text in s.analysis.inputs.texts.items()
        }
    found = [list(findings_of(each)) for each in upgrades]
    report = triage.report([*problems, *chain(*found)], Sources(texts))
    rated = {(each.span, each.rule, each.message): each for each in report.findings}

    def left(findings: list[Finding]) -> tuple[Finding, ...]:
        return tuple(filter(None, (rated.get((f.span, f.rule, f.message)) for f in findings)))

    upgrades = [
        replace(each, findings=left(own)) for each, own in zip(upgrades, found, strict=True)
    ]
    upgrades.sort(key=lambda each: (each.name, each.span))
    return Diff(tuple(upgrades), left(problems), replace(report, notices=tuple(notices)))


def _refuse_unknown(accept: Accepted, names: set[str]) -> None:
    for name, harms in accept.items():
        if name not in names:
            raise UsageError(
                f"cannot accept a harm for `{name}`: neither side has an RGD of that name"
            )
        if not set(harms) <= set(HARMS):
            raise UsageError(f"the harms that can be accepted are {', '.join(HARMS)}")


def _subjects(old: Analysed, new: Analysed) -> list[Subject]:
    pairs = list(paired(old, new))
    both = [(before, after) for before, after in pairs if before and after]
    compared = zip(compare(both, new.options), safety.judge(both, new.options), strict=True)
    named = {*old.analysis.rgds, *new.analysis.rgds}
    owners = {
        (b.rgd.group, b.rgd.kind): b.rgd.name
        for b, after in pairs
        if b in named and b and not after
    }
    conflicts = _conflicts_by_cause(old, new, both)
    subjects = []
    for before, after in pairs:
        if before and after:
            subject, verdict = next(compared)
            subject.upgrade = replace(subject.upgrade, safe=verdict.safe, breaks=verdict.breaks)
        elif after:
            subject = Subject(None, after, _added(after, old, new, bool(conflicts[id(after)])))
            if owner := owners.get((after.rgd.group, after.rgd.kind)):
                span = after.rgd.document.span((*SCHEMA_PATH, "kind"))
                conflicts[id(after)].append(word("left_behind", span, owner=owner))
        else:
            assert before
            subject = Subject(before, None, _removed(before, old, new))
        own = tuple(each for each in conflicts[id(after)] if each.rule in new.options.select)
        is_named = not named.isdisjoint((before, after))
        subject.upgrade = replace(subject.upgrade, conflicts=own, is_named=is_named)
        if after:
            subject.lacks(*unchecked(before, after, subject.upgrade.span, old, new))
        subjects.append(subject)
    _add_dependents(subjects, new)
    for subject in subjects:
        subject.upgrade = _with_shown_places(subject.upgrade, new if subject.after else old, new)
    return subjects


def _add_dependents(subjects: list[Subject], new: Analysed) -> None:
    changed = {
        each: (each.before, each.after)
        for each in subjects
        if each.before and each.upgrade.is_named
        if each.upgrade.outcome not in ("unchanged", "unknown")
    }
    parents = broken_parents(list(changed.values()), new.analysis, new.options)
    instances = Instances(new.analysis, new.options)
    for subject, (before, after) in changed.items():
        subject.upgrade = replace(
            subject.upgrade,
            parents=tuple(parents.get(before, ())),
            instances=tuple(instances.broken(before, after)),
        )


def _conflicts_by_cause(
    old: Analysed, new: Analysed, both: list[tuple[Model, Model]]
) -> defaultdict[int, list[Finding]]:
    """By the `id` of an RGD: of those in a conflict, the first that the change adds or edits."""
    untouched = {id(after) for before, after in both if not is_edited(before.rgd, after.rgd)}
    conflicts = defaultdict(list)
    for finding, parties in new_conflicts(old.analysis, new.analysis):
        conflicts[min(map(id, parties), key=untouched.__contains__)].append(finding)
    return conflicts


def _added(after: Model, old: Analysed, new: Analysed, conflicts: bool) -> Upgrade:
    name, span = after.rgd.name, name_span(after)
    refusals = tuple(each for each in after.findings if each.category == "refusal")
    if old.cannot_read(after.rgd, new):
        return Upgrade(name, "unknown", "the old RGD cannot be read", span, refusals=refusals)
    if passed := old.passes_over(after.rgd, new):
        why = (word("not_read_before", passed[0], name, reason=passed[1]),)
        reason = "the old RGD was not read"
        return Upgrade(name, "unknown", reason, span, refusals=refusals, unchecked=why)
    kinds = [f"{each.kind} `{each.id}`" for each in after.rgd.resources]
    reason = "it is new, and has a conflict" if conflicts else "kro creates its CRD"
    return Upgrade(
        name,
        "added",
        "kro refuses it" if refusals else reason,
        span,
        refusals=refusals,
        allows_breaking=allows_breaking(after.rgd),
        edits=(f"its resources are {listed(kinds)}",) if kinds else (),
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
