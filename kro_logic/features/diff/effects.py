"""What a change does to instances, as the rules sum it up from the trials."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import TYPE_CHECKING, get_args

from kro_logic.base.findings import Span
from kro_logic.base.json_data import mapping_at, text_at
from kro_logic.engine.program import Program
from kro_logic.engine.terms import among, quote
from kro_logic.features.diff.accepting import accepted
from kro_logic.features.diff.edits import edited_resources, template_edit
from kro_logic.features.diff.plans import Wording, grouped, topics
from kro_logic.features.diff.rehearsal import Trial
from kro_logic.features.diff.results import (
    BASES,
    Harm,
    Plan,
    PlannedInstance,
    Reach,
    ResourceChange,
    TemplateEdit,
    Upgrade,
)
from kro_logic.features.diff.trials import Subject
from kro_logic.model.facts.store import Facts
from kro_logic.rulebook.checks import word
from kro_logic.rulebook.files import rule_files
from kro_logic.runtime.objects import NAME, identity
from kro_logic.runtime.rollout import (
    EFFECTS,
    Action,
    Applied,
    Change,
    Denials,
    Halt,
    RolloutFacts,
    Step,
)
from kro_logic.source.rgd import Resource

if TYPE_CHECKING:
    from kro_logic.report.placing import Placing

Accepted = Mapping[str, Sequence[str]]  # harms, by the name of an RGD


def with_effects(
    subjects: Sequence[Subject], harms: Accepted, placing: Placing | None, denials: Denials | None
) -> Iterator[Upgrade]:
    """One grounding serves them all, and costs much more than one of them."""
    facts, program = _facts(subjects, harms, placing, denials), Program()
    program.ground(rule_files("cluster/rollout.lp", "upgrades/instances/effects.lp"), facts.take())
    effects = {
        (own, scope.name): among(EFFECTS, effect)
        for own, scope, effect in program.atoms("upgrade_effect", 3)
    }
    bases = {own: BASES[basis.name] for own, basis in program.atoms("upgrade_basis", 2)}
    counted = {facts.things[trial] for trial, _, _ in program.atoms("counted_trial", 3)}
    for trial, old, new, action in sorted(program.atoms("rollout_action", 4), key=itemgetter(1)):
        steps = facts.thing(old, Step), facts.thing(new, Step)
        facts.thing(trial, Trial).changes.append(Change(among(get_args(Action), action), *steps))
    for trial, at, effect, reach in sorted(program.atoms("harm_reach", 4), key=itemgetter(1)):
        harm = facts.things[at], among(EFFECTS, effect), among(get_args(Reach), reach)
        facts.thing(trial, Trial).harms.append(harm)
    untried, unshown = set(program.atoms("without_trial", 1)), set(program.atoms("unshown", 2))
    for own, subject in enumerate(subjects):
        if subject.after:
            rgd = subject.after.rgd
            if (own,) in untried:
                subject.lacks(word("no_instance_to_try", subject.upgrade.span, rgd.name))
            for each in (each for each in rgd.resources if (own, each.id) in unshown):
                span = rgd.document.span((*each.path, "id"))
                subject.lacks(word("samples_fall_short", span, rgd.name, id=each.id))
        trials = [each for each in subject.trials if each in counted]
        plans = [_plan(each, subject) for each in trials if each.changes or each.harms]
        given = grouped(each for each in plans if each.instances)
        given.sort(key=lambda plan: -EFFECTS.index(plan.effect))
        planned = sum(each.origin != "possible" for each in trials)
        if subject.upgrade.is_named or planned:
            yield replace(
                subject.upgrade,
                templates=() if subject.runs_under and subject.is_same else (*_untold(subject),),
                effect=effects.get((own, "given")),
                possible_effect=effects.get((own, "any")),
                basis=bases.get(own),
                plans=(*given, *_witnesses([each for each in plans if not each.instances], given)),
                resources=tuple(_fates(subject, trials)),
                planned=planned,
            )


def _untold(subject: Subject) -> Iterator[TemplateEdit]:
    if subject.before and subject.after and subject.upgrade.is_named and subject.is_edited:
        changes = (change for trial in subject.trials for change in trial.changes)
        sides = (side for each in changes for side in (each.before, each.new.after) if side)
        told = {_own_resource(side).id for side in sides}
        for name, pair in edited_resources(subject.before.rgd, subject.after.rgd).items():
            if name not in told:
                yield template_edit(name, *pair)


def _own_resource(applied: Applied) -> Resource:
    """For an object of a nested instance, the resource that this comes from."""
    run, resource = applied.run, applied.resource
    while run.parent:
        run, resource = run.parent
    return resource


def _facts(
    subjects: Sequence[Subject], harms: Accepted, placing: Placing | None, denials: Denials | None
) -> Facts:
    facts, numbers = Facts(), {subject: own for own, subject in enumerate(subjects)}
    for subject, own in numbers.items():
        flags = {
            "rollout_of": subject.runs_under,
            "out_of_reach": subject.is_shielded or subject.upgrade.outcome in ("added", "removed"),
            "edited": subject.is_edited,
            "same_objects": subject.is_same,
            "other_surroundings": subject.has_other_surroundings,
            "stored_as_it_was": subject.has_untouched_instance,
        }
        for name in (name for name, holds in flags.items() if holds):
            facts.add(name, own)
        for child in subject.nested.values():
            facts.add("nests", own, numbers[child])
        before, after = (
            side.rgd.document if side else None for side in (subject.before, subject.after)
        )
        for effect in accepted(before, after, placing).union(harms.get(subject.upgrade.name, ())):
            facts.add("accepts", f"rgd({own})", effect)
        if subject.upgrade.is_named and not subject.is_same:
            _state_resources(facts, own, subject)
        for trial in subject.trials:
            case = facts.new(trial)
            RolloutFacts(facts, case, denials).state(trial.succession)
            _state_trial(facts, own, case, trial, placing)
    return facts


def _state_resources(facts: Facts, own: int, subject: Subject) -> None:
    assert subject.before and subject.after
    facts.add("trials_wanted", own)
    for name in edited_resources(subject.before.rgd, subject.after.rgd):
        facts.add("edited_resource", own, quote(name))
    for name, others in subject.after.dependencies.items():
        for other in others:
            facts.add("resource_reads", own, quote(name), quote(other))
    for trial in subject.trials:
        for run in trial.succession.after[:1]:
            for name in (n for n in run.runtime.resources if run.resource(n).state == "rendered"):
                facts.add("rendered_in_trial", own, quote(name))


def _state_trial(facts: Facts, own: int, case: int, trial: Trial, placing: Placing | None) -> None:
    facts.add("trial", case, own, trial.origin)
    if trial.refusals:
        facts.add("manifest_refused", case)
    if trial.setting.changed:
        facts.add("assumes_values", case)
    named = identity(trial.instance.document.data)
    if trial.origin != "possible":
        for effect in accepted(*trial.instance, placing):
            facts.add("accepts", f"trial({case})", effect)
    elif named.name != "example" or named.namespace not in ("default", ""):
        facts.add("oddly_named", case)


def _plan(trial: Trial, subject: Subject) -> Plan:
    instance, document = trial.instance, trial.instance.document
    wording = Wording(trial.succession, trial.samples)
    own = document.span(NAME)
    is_own_doing = trial.origin == "stored" and instance.is_edited and not subject.is_edited
    harms: dict[object, Harm] = {}
    for at, effect, reach in trial.harms:
        if isinstance(at, Step | Halt):
            message, place = wording.harm(effect, at)
            if isinstance(at, Step) and at.before and subject.after and not place:
                # The resource that no longer gives the object, or else its RGD.
                place = _successor(subject, _own_resource(at.before)) or subject.upgrade.span
            span = own if is_own_doing or not place else place
        else:
            violation = trial.refusals[0]
            message = wording.text(f"the API server refuses the manifest: {violation.message}")
            span = document.span(violation.path, violation.at_key)
        # The items of a collection tend to repeat one refusal. Each loss is told.
        key = message if effect == "deletes" else span
        harms.setdefault(key, Harm(effect, message, reach, span))
    ranked = sorted(harms.values(), key=lambda each: -EFFECTS.index(each.effect))
    worst = max((effect for _, effect, _ in trial.harms), key=EFFECTS.index, default=None)
    plan = Plan(worst or "updates", (), tuple(map(wording.change, trial.changes)), tuple(ranked))
    if trial.origin == "possible":
        return plan._replace(
            witness=document.data,
            assuming=tuple(map(wording.text, trial.setting.changed)),
        )
    runs = [*trial.succession.before, *trial.succession.after]
    named = identity(runs[0].instance if runs else document.data)
    change = "added" if trial.origin == "added" else instance.change
    return plan._replace(
        instances=(PlannedInstance(named.kind, named.namespace, named.name, change, own),)
    )


def _successor(subject: Subject, resource: Resource) -> Span | None:
    """The place of an old resource in the new RGD."""
    for each in (rgd := subject.after.rgd).resources if subject.after else ():
        if (each.id, each.kind) == (resource.id, resource.kind) and not each.external:
            return rgd.document.span((*each.path, "id"))
    return None


def _witnesses(possible: list[Plan], given: list[Plan]) -> list[Plan]:
    """A smallest instance for each harm, and for each change that no plan before it shows."""
    told: set[object] = set()
    chosen: list[Plan] = []
    possible.sort(
        key=lambda plan: (-EFFECTS.index(plan.effect), len(plan.assuming), len(repr(plan.witness)))
    )
    for plan in (*given, *possible):
        objects = tuple(each for each in plan.objects if not told.issuperset(topics(each)))
        harms = tuple(each for each in plan.harms if (each.effect, each.span) not in told)
        told.update(topic for each in objects for topic in topics(each))
        told.update(
            (each.effect, each.span)
            for each in harms
            if each.reach != "accepted" or not plan.instances
        )
        if not plan.instances and (harms or objects):
            effect = max((each.effect for each in harms), key=EFFECTS.index, default=None)
            chosen.append(plan._replace(effect=effect or "updates", objects=objects, harms=harms))
    return chosen


def _fates(subject: Subject, trials: list[Trial]) -> Iterator[ResourceChange]:
    """The RGD's own resources whose objects some instance loses through no edit of its own."""
    changes: dict[Resource, Change] = {}
    for trial in (each for each in trials if not each.instance.is_edited):
        for change in trial.changes:
            if change.before and change.action != "update" and not change.before.run.parent:
                changes.setdefault(change.before.resource, change)
    for resource in subject.before.rgd.resources if subject.before else ():
        if resource not in changes:
            continue
        pruned, after = (
            f"{resource.kind} {_written(resource)} is pruned",
            changes[resource].new.after,
        )
        span = _successor(subject, resource)
        if after:
            name = _written(after.resource)
            again = "under another name" if name == _written(resource) else f"as {name}"
            yield ResourceChange(
                resource.id, "renamed", f"{pruned}, and created anew {again}", span
            )
        elif span:
            message = f"{pruned} where the RGD now leaves it out"
            yield ResourceChange(resource.id, "conditional", message, span)
        else:
            yield ResourceChange(resource.id, "pruned", pruned)


def _written(resource: Resource) -> str:
    metadata = mapping_at(resource.body, "metadata")
    namespace = text_at(metadata, "namespace")
    return f"`{text_at(metadata, 'name')}`" + (f" in `{namespace}`" if namespace else "")
