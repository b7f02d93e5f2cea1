"""Questions about whole objects, put to each combination of the values that they turn on.

An object is rendered and judged concretely. `rules/search/questions.lp` says which of these trials
some legal instance is, and `proof/questions.lp` whether they stand for all.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from kro_logic.base.json_paths import Path
from kro_logic.cel.values import from_json
from kro_logic.model.facts.store import Thing
from kro_logic.runtime.evaluation import Halt
from kro_logic.runtime.objects import identity, labels_of, outline, with_metadata
from kro_logic.runtime.prepared import expressions
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Object
from kro_logic.schema.admission.objects import stored_form
from kro_logic.schema.admission.violations import UNDECIDED, Violation
from kro_logic.search.inputs import Input
from kro_logic.search.questions import Question, Verdict
from kro_logic.search.space import Space
from kro_logic.source.rgd import Resource, Site
from kro_logic.values.fields import Field

Picks = tuple[tuple[Input, str], ...]  # in the order of the inputs

_UNEVALUATED = Violation((), (), UNDECIDED, "has a value that only the cluster knows")
_MOST_ITEMS = 16  # of a collection that are judged
_MOST_UNPROVING = 128  # trials, where they cannot all be made and so only seek a witness


class Draft(NamedTuple):
    objects: list[Object]
    is_whole: bool  # each of the sites had a value, for every item
    has_gaps: bool = False  # some site had none


class _Heedless(Run):
    """Whether a resource is included is for the rules to say."""

    def _decide_inclusion(self, resource: Resource) -> None:
        pass

    def _await(self, resource: Resource, dependencies: list[str]) -> None:
        pass


class Trials:
    """The trials of one RGD's questions."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._runs: dict[Picks, Run] = {}
        self._objects: dict[tuple[Resource, str, str], Object] = {}

    def state(self, question: Question) -> None:
        space, facts = self._space, self._space.facts
        if question.may_widen:
            question.sites = [site for site in question.sites if not space.awaits_cluster(site)]
        if not question.sites and question.may_widen:
            return
        inputs, found, is_full = self._tried(question)
        verdicts: dict[tuple[Path, str], tuple[int, int, str]] = {}
        for picks, violations in found.items():
            trial = self.state_trial(question, picks)
            for each in violations:
                if (key := (each.path, each.keyword)) not in verdicts:
                    site = self._culprit(question, picks, each.path)
                    how = "undecided" if each.is_undecided else _bearing(question, each.path, site)
                    place = space.compiled.site_ids[site] if site else question.id
                    verdicts[key] = place, facts.new(Verdict(question, each)), how
                facts.add("trial_gives", trial, *verdicts[key])
        for own in inputs:
            facts.add("varied", question.id, own.id)
        for site in question.sites:
            facts.add("question_reads", question.id, space.compiled.site_ids[site])
        if is_full:
            facts.add("tried_in_full", question.id)
        elif question.may_widen:  # any other question is then undecided
            space.effort.untried.append(question.resource)

    def _tried(self, question: Question) -> tuple[list[Input], dict[Picks, list[Violation]], bool]:
        space, resource, most = self._space, question.resource, question.most_trials
        inputs = self.inputs(resource, question.sites, question.fields)
        ordinary = list(islice(assignments(inputs, False), most + 1))
        is_full = len(ordinary) <= most
        ordinary = ordinary if is_full else ordinary[:_MOST_UNPROVING]
        # Odd values have a budget of their own, so that showing notes changes no warning.
        odd = islice(assignments(inputs, True), most) if space.has_odd else ()
        unread = {
            site.path[len(resource.body_path) :]: site
            for site in expressions(resource.fields)
            if question.may_widen and site not in question.sites and not space.awaits_cluster(site)
        }
        start = len(resource.body_path)
        judge = question.judge_of_trials({site.path[start:] for site in question.sites})
        judged: dict[int, Sequence[Violation]] = {}
        found = {}
        for picks in dict.fromkeys((*ordinary, *odd)):
            draft = self.draft(resource, question.sites, picks, question.is_as_sent)
            violations = [] if draft.is_whole else [_UNEVALUATED]
            for data in draft.objects if question.may_widen or not draft.has_gaps else ():
                if (key := id(data)) not in judged:
                    judged[key] = judge(data)
                violations += judged[key]
            if more := {each.path for each in violations if each.is_undecided} & unread.keys():
                question.sites = [
                    *question.sites,
                    *(unread[path] for path in unread if path in more),
                ]
                return self._tried(question)
            if kept := [
                each for each in violations if not (question.may_widen and each.is_undecided)
            ]:
                found[picks] = kept
        return inputs, found, is_full

    def state_trial(self, question: Question, picks: Picks) -> int:
        facts = self._space.facts
        trial = facts.new(Thing())
        facts.add("question_trial", trial, question.id)
        for own, term in picks:
            facts.add("trial_pick", trial, own.id, term)
        return trial

    def inputs(
        self, resource: Resource, sites: Sequence[Site], fields: Collection[Field] = ()
    ) -> list[Input]:
        """Those with a choice that the sites may turn on."""
        space = self._space
        if self._is_per_item(resource, sites):
            sites = [*sites, *expressions(resource.for_each)]
        # A question that names its fields needs no others of a list or mapping that is copied.
        reached = {f for site in sites for f in space.fields_behind(site, whole=not fields)}
        held = {holder for field in (*reached, *fields) for holder in field.lineage()}
        inputs = [own for own in space.inputs.all if own.field in held and own.alternatives]
        return [own for own in inputs if not (fields and own.is_behind_the_first)]

    def draft(
        self, resource: Resource, sites: Sequence[Site], picks: Picks, as_sent: bool = True
    ) -> Draft:
        runtime, run = self._space.runtime, self.run(picks)
        scopes: list[Mapping[str, object]] = [run.scope]
        is_per_item = self._is_per_item(resource, sites)
        lists = expressions(resource.for_each) if is_per_item else []
        for site in (*sites, *lists):
            for name in sorted(runtime.references(site) & runtime.resources.keys()):
                run.resource(name)
        try:
            if is_per_item:
                items = [run.evaluation.items(resource.id, site, run.scope) for site in lists]
                names = [site.iterator for site in lists]
                chosen = islice(product(*items), _MOST_ITEMS + 1)
                scopes = [
                    run.scope | dict(zip(names, map(from_json, c), strict=True)) for c in chosen
                ]
        except Halt:
            return Draft([], False)
        objects, has_gaps = [], False
        for item, scope in enumerate(scopes):
            at = item if is_per_item else None
            values, causes = run.evaluation.fields(resource.id, sites, scope, at)
            has_gaps |= bool(causes)
            key = resource, f"{as_sent}{values!r}", identity(run.instance).namespace
            if key not in self._objects:
                self._objects[key] = self._object(resource, values, key[2], as_sent)
            objects.append(self._objects[key])
        return Draft(objects, len(scopes) <= _MOST_ITEMS and not has_gaps, has_gaps)

    def _object(
        self, resource: Resource, values: dict[int, object], namespace: str, as_sent: bool
    ) -> Object:
        runtime = self._space.runtime
        data = outline(resource, values)
        for field in runtime.stamped if as_sent else ():
            if nulls := [key for key, each in labels_of(data, field).items() if each is None]:
                data = with_metadata(
                    data, **{field: labels_of(data, field) | dict.fromkeys(nulls, "")}
                )
        metadata = data.get("metadata")
        is_homeless = isinstance(metadata, dict) and not metadata.get("namespace")
        if is_homeless and runtime.is_namespaced(resource):
            return with_metadata(data, namespace=namespace)
        return data

    def _is_per_item(self, resource: Resource, sites: Sequence[Site]) -> bool:
        iterators = {site.iterator for site in resource.for_each}
        return any(iterators & self._space.runtime.references(site) for site in sites)

    def run(self, picks: Picks) -> Run:
        if picks not in self._runs:
            runtime = self._space.runtime
            instance = stored_form(self._space.instance_of(dict(picks)), runtime.kind)
            self._runs[picks] = _Heedless(runtime, instance)
        return self._runs[picks]

    def _culprit(self, question: Question, picks: Picks, path: Path) -> Site | None:
        """The string nearest to the fault, of those that the trial's choices reach."""
        whole, picked = (*question.resource.body_path, *path), {own.field for own, _ in picks}

        def nearness(site: Site) -> tuple[bool, int]:
            pairs = enumerate(zip(site.path, whole, strict=False))
            shared = next((at for at, (one, other) in pairs if one != other), len(whole))
            return not picked.isdisjoint(self._space.fields_behind(site)), shared

        return max(question.sites, key=nearness, default=None)


def assignments(inputs: Sequence[Input], with_odd: bool) -> Iterator[Picks]:
    """Each way to pick among inputs once, those first that change the fewest things.

    To change what lies inside the last pick is free: an item needs its list.
    """

    def longer(picks: Picks, start: int, inside: bool) -> Iterator[tuple[Picks, int]]:
        chosen = dict(picks)
        for position, own in enumerate(inputs[start:], start + 1):
            if bool(picks and own.lies_in(picks[-1][0])) == inside and own.is_there(chosen):
                for term in own.alternatives:
                    if with_odd or not own.is_odd(term):
                        yield (*picks, (own, term)), position

    pending: deque[Iterator[tuple[Picks, int]]] = deque([iter([((), 0)])])
    while pending:
        if found := next(pending[0], None):
            yield found[0]
            pending.appendleft(longer(*found, inside=True))
            pending.append(longer(*found, inside=False))
        else:
            pending.popleft()


def _bearing(question: Question, path: Path, site: Site | None) -> str:
    """Whether the fault lies in the string's `own` value, or `beside` it."""
    whole = (*question.resource.body_path, *path)
    return "own" if site and whole[: len(site.path)] == site.path else "beside"
