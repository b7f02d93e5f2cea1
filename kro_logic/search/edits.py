"""Edits of one field of an instance that the server refuses in an object, or that rename one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import islice

from kro_logic.base import limits
from kro_logic.base.json_data import member
from kro_logic.base.json_paths import Path
from kro_logic.model.facts.store import Thing
from kro_logic.runtime.objects import NAME, NAMESPACE, identity
from kro_logic.runtime.prepared import expressions
from kro_logic.runtime.results import Object
from kro_logic.schema.admission.objects import admit, examine
from kro_logic.schema.admission.settled import NOTHING, Settled
from kro_logic.schema.admission.violations import TRANSITION
from kro_logic.schema.kinds import KindSchema
from kro_logic.search.inputs import Input
from kro_logic.search.questions import Question
from kro_logic.search.space import Space
from kro_logic.search.trials import Picks, Trials, assignments
from kro_logic.source.rgd import Resource, Site
from kro_logic.values.candidates import listed
from kro_logic.values.fields import Field
from kro_logic.values.targets import Target

# The kinds whose names are tried. The check's rules say for which a renaming is a fault.
_HOLD_DATA = ("PersistentVolumeClaim", "Namespace")
_MOST_STARTS = 2  # instances from which an edit of one field is tried
_MOST_FIELDS = 2  # of one resource that are shown
_MOST_VALUES = 3  # that it is changed to


class Change(Thing):
    """A new value at one path of the instance; None removes what is there."""

    def __init__(self, resource: Resource, field: Field, path: Path, value: object) -> None:
        self.resource = resource
        self.field = field
        self.path = path
        self.value = value

    def made(self, instance: Object, stored: Object) -> Object:
        """`stored` is the instance with its defaults, which has any list on the way."""

        def changed(node: object, path: Path) -> object:
            if len(path) == len(self.path):
                return self.value
            step, whole = self.path[len(path)], member(stored, *path)
            if isinstance(whole, list) and isinstance(step, int):
                return [*whole[:step], changed(whole[step], (*path, step)), *whole[step + 1 :]]
            given = node if isinstance(node, dict) else whole if isinstance(whole, dict) else {}
            members = {**given, step: changed(given.get(step), (*path, step))}
            return {str(key): each for key, each in members.items() if each is not None}

        result = changed(instance, ())
        assert isinstance(result, dict)
        return result


def harm(
    old: Sequence[Object], new: Sequence[Object], kind: KindSchema, known: Settled = NOTHING
) -> tuple[str, str] | None:
    """What an update of a resource's objects comes to, `refused` or `renames`, and its detail."""
    later = {identity(data): data for data in new}
    for data in old:
        if (named := identity(data)) in later and later[named] != data:
            update = examine(later[named], kind, data, known)
            refusals = [each for each in update.violations if each not in update.unsettled]
            # A default of the old object stays, and may not suit the new one.
            if any(each.keyword != TRANSITION for each in refusals):
                anyway = admit(later[named], kind).violations
                refusals = [each for each in refusals if not (each in anyway or each.is_undecided)]
            if refusals:
                return "refused", refusals[0].message
    gone = [identity(data) for data in old if identity(data) not in later]
    return ("renames", str(gone[0])) if gone and len(old) == len(new) else None


def state_edits(space: Space, trials: Trials, resource: Resource) -> None:
    sites = {
        site.path[len(resource.body_path) :]: site
        for site in expressions(resource.fields)
        if not space.awaits_cluster(site)
    }
    behind = {s: {f for f in space.fields_behind(s) if f.is_editable} for s in sites.values()}
    if not (any(behind.values()) and (kind := space.compiled.schemas.get(resource.id))):
        return
    root = space.target_of(resource)
    places = {path: reduce(Target.at, path, root) for path, site in sites.items() if behind[site]}
    read = {
        path
        for path, place in places.items()
        if place.sways_defaults and any(map(listed, behind[sites[path]]))
    }
    examination = space.templates[resource].examination
    if any(place.may_be_fixed for place in places.values()):
        read.update(path for each in examination.open_to_edits() for path in each.reads)
    if kind.built_in and kind.kind in _HOLD_DATA:
        read |= {NAME, NAMESPACE, NAME[:1]}
    fixed = [site for path, site in sites.items() if path in read]
    editable = set().union(*map(behind.__getitem__, fixed))
    if not editable:
        return
    evaluated = [
        site
        for path, site in sites.items()
        if site in fixed
        or behind[site] & editable
        or NAME[: len(path)] == path
        or path == NAMESPACE
    ]
    known = examination.settled({path for path, site in sites.items() if site in evaluated})
    harm_of = partial(harm, kind=kind, known=known)
    question = Question("edit", resource, evaluated, lambda _: (), limits.SEARCH_TRIALS)
    space.state_question(question)
    inputs = trials.inputs(resource, fixed)
    starts = list(islice(assignments(inputs, False), limits.SEARCH_TRIALS))
    for own in inputs:
        space.facts.add("varied", question.id, own.id)
    harms: list[str] = []
    for own in (each for each in space.inputs.all if each.field in editable):
        reached = [site for site in fixed if own.field in behind[site]]
        olds = (picks for picks in starts if own.is_there(dict(picks)))
        whole = (picks for picks in olds if trials.draft(resource, fixed, picks).is_whole)
        for picks in islice(whole, _MOST_STARTS):
            if found := _state_edit(space, trials, question, harm_of, reached, own, picks):
                if found not in harms:
                    space.facts.add("first_edited", question.id, found, space.ids[own.field])
                harms.append(found)
                break
        if len(harms) == _MOST_FIELDS:
            return


def _state_edit(
    space: Space,
    trials: Trials,
    question: Question,
    harm_of: Callable[[list[Object], list[Object]], tuple[str, str] | None],
    sites: list[Site],
    own: Input,
    picks: Picks,
) -> str | None:
    resource = question.resource
    old = trials.draft(resource, question.sites, picks).objects
    for term, is_declared in islice(space.inputs.other_terms(own, dict(picks)), _MOST_VALUES):
        edited = (*(each for each in picks if each[0] is not own), (own, term))
        new = trials.draft(resource, question.sites, edited)
        found = harm_of(old, new.objects) if new.is_whole else None
        # A claim may grow. That it may not shrink matters only between values that are named.
        if found and (is_declared or harm_of(new.objects, old)):
            value = member(trials.run(edited).instance, *own.path)
            change = space.facts.new(Change(resource, own.field, own.path, value))
            trial = trials.state_trial(question, picks)
            space.facts.add(
                "trial_edit", trial, space.compiled.site_ids[sites[0]], change, found[0]
            )
            return found[0]
    return None
