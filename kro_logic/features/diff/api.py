"""`diff`: from two sides to what each RGD's upgrade does."""

from __future__ import annotations

import os
from dataclasses import replace
from itertools import chain

from kro_logic.base.findings import Finding
from kro_logic.base.options import UsageError
from kro_logic.base.paths import Paths, path_list
from kro_logic.features.diff.accepting import HARMS
from kro_logic.features.diff.comparison import compare
from kro_logic.features.diff.dependents import add_dependents
from kro_logic.features.diff.effects import Accepted, with_effects
from kro_logic.features.diff.findings import findings_of
from kro_logic.features.diff.results import Diff, merged
from kro_logic.features.diff.revisions import as_shown, opened_sides
from kro_logic.features.diff.safety import judge_safety
from kro_logic.features.diff.sides import Analysed, paired, unread
from kro_logic.features.diff.trials import Subject, try_instances
from kro_logic.project.config import Config, StrPath, load_settings
from kro_logic.project.inputs import read_inputs
from kro_logic.report.sources import Sources
from kro_logic.report.triage import Triage
from kro_logic.rulebook import checks
from kro_logic.rulebook.releases import resolve_releases


def diff(
    old: StrPath,
    new: StrPath | None = None,
    *,
    instances: Paths = (),
    accept: Accepted | None = None,
    config: Config = True,
    **settings: object,
) -> Diff:
    """Compare two sides as `kro-logic diff` does. Each is a path or a git revision.

    `instances` are further files for both sides, and `accept` names harms by RGD. `config` and
    `settings` are those of `check`. Raises `UsageError` where the command would exit with 2.
    """
    names = os.fspath(old), None if new is None else os.fspath(new)
    loaded = load_settings(configured_by(*names), config, **settings)
    options, accept = loaded.options, accept or {}
    # A selection that was made for `check` must not turn the comparison off.
    select = options.select and (*options.select, "upgrade")
    triage = Triage(loaded._replace(options=replace(options, select=select, show_notes=True)))
    releases, notices = resolve_releases(options)
    shared = (rule for rule in checks.rules().values() if rule.category == "repository")
    rules = ("refusal", "input", *(rule.name for rule in shared if rule.name in triage.selected))
    options = replace(options, kro_versions=releases[:1], select=rules, ignore=())
    denials = None
    if options.rules:
        from kro_logic.features.admission_policies.instances import denials_of

        denials = denials_of(loaded.options)
    more = read_inputs(path_list(instances), replace(options, charts=(), overlays=()))
    with opened_sides(*names, is_whole=options.build) as sides:
        both = [replace(options, cluster_root=s.counterpart(options.cluster_root)) for s in sides]
        if loaded.file and (options.build or options.charts or options.overlays):
            from kro_logic.features.diff.building import with_builds

            both[:] = with_builds(options, loaded.file, *sides)
        later = Analysed(sides[1], both[1], sides[0].path, more, is_cached=loaded.cache)
        earlier = Analysed(sides[0], both[0], sides[1].path, more, later)
        placing = Sources(earlier.analysis.inputs.texts | later.analysis.inputs.texts).placing
        problems = [as_shown(each, sides, placing) for each in unread(earlier, later, options)]
        subjects = _subjects(earlier, later)
        try_instances(subjects, earlier, later)
        _refuse_idle(subjects, problems, accept)
        judged = with_effects(subjects, accept, placing, denials)
        upgrades = merged(as_shown(each, sides, placing) for each in judged)
    texts = {
        each.side.name_of(file): str(text)  # no longer a build, whose places are moved
        for each in (earlier, later)
        for file, text in each.analysis.inputs.texts.items()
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


def configured_by(old: str, new: str | None) -> list[str]:
    """The path above which to look for the configuration; none means the working folder."""
    return [name for name in (new, old) if new and name and os.path.exists(name)][:1]


def _refuse_idle(subjects: list[Subject], problems: list[Finding], accept: Accepted) -> None:
    bearing = (s.upgrade.is_named or s.trials or s.has_untouched_instance for s in subjects)
    if not (problems or any(bearing)):
        raise UsageError("nothing to compare: neither side has an RGD")
    for name, harms in accept.items():
        if all(each.upgrade.name != name for each in subjects):
            raise UsageError(
                f"cannot accept a harm for `{name}`: neither side has an RGD of that name"
            )
        if not set(harms) <= set(HARMS):
            raise UsageError(f"the harms that can be accepted are {', '.join(HARMS)}")


def _subjects(old: Analysed, new: Analysed) -> list[Subject]:
    subjects = compare(list(paired(old, new)), old, new)
    judge_safety(subjects, new.options)
    add_dependents(subjects, new.analysis, new.options)
    return subjects
