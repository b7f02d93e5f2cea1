"""What happens on the cluster when one rendering of an instance is followed by another."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from kro_logic.base.json_data import mapping_at, text_at
from kro_logic.engine.terms import quote
from kro_logic.model.facts.store import Facts, Thing
from kro_logic.runtime.objects import INDEX_LABEL, Identity, identity, in_any_version, labels_of
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Cause, Object
from kro_logic.runtime.sampling import has_sampled_identity, holds_a_sample, may_be_a_samples_fault
from kro_logic.runtime.status import status_of
from kro_logic.runtime.waits import is_steered, may_resolve
from kro_logic.schema.admission.objects import admit, stored_form
from kro_logic.schema.admission.violations import TRANSITION, Violation
from kro_logic.schema.kinds import KindSchema
from kro_logic.source.rgd import Resource

Effect = Literal["none", "updates", "stalls", "fails", "deletes"]
# An `orphan` is no longer rendered, and is deleted once its instance has nothing left to wait for.
Action = Literal["create", "update", "replace", "delete", "orphan"]
EFFECTS: tuple[Effect, ...] = get_args(Effect)  # the mildest first


class Applied(NamedTuple):
    """An object as a run gives it to the API server, less the label of its place in a list."""

    data: Object
    run: Run
    resource: Resource
    position: int  # in a collection

    @property
    def kind(self) -> KindSchema | None:
        return self.run.runtime.compiled.schemas.get(self.resource.id)


# Why admission policies keep an object from being applied, over an earlier one or as a new one.
Denials = Callable[[Applied, Applied | None], list[Violation]]


@dataclass(eq=False)
class Step(Thing):
    """One object, with each version of its group taken as the same."""

    before: Applied | None
    after: Applied | None
    refusals: Sequence[Violation] = ()  # of `after`


@dataclass(eq=False)
class Halt(Thing):
    """Where a run's waiting or failing starts."""

    run: Run
    cause: Cause


class Change(NamedTuple):
    action: Action
    old: Step
    new: Step  # the same, but for `replace`

    @property
    def before(self) -> Applied | None:
        return None if self.action == "create" else self.old.before


class Succession(NamedTuple):
    """Each side is an instance's run, then those nested in it. A deleted one has no `after`."""

    before: Sequence[Run]
    after: Sequence[Run]


class RolloutFacts:
    """Those of `rules/cluster/rollout.lp`, for one case."""

    def __init__(self, facts: Facts, case: int, denials: Denials | None) -> None:
        self._denials = denials
        self._facts = facts
        self._case = case
        self._ids: dict[Identity, int] = {}

    def state(self, succession: Succession) -> None:
        self._facts.add("succession", self._case)
        before, after = (dict(_objects(runs)) for runs in succession)
        for named in after | before:
            self._state_step(named, Step(before.get(named), after.get(named)))
        for side, runs in zip(("before", "after"), succession, strict=True):
            for run in runs:
                self._facts.add("reconciled", self._case, side, self._owner(run))
                self._state_halts(side, run)

    def _owner(self, run: Run) -> int | str:
        return self._ids.get(_own_name(run), "none") if run.parent else "top"

    def _state_step(self, named: Identity, step: Step) -> None:
        add, before, after = self._facts.add, step.before, step.after
        own = self._ids[named] = self._facts.new(step)
        add("cluster_object", own, self._case, *map(quote, named[:2]))
        for side, applied in (("before", before), ("after", after)):
            if applied:
                owner, name = self._owner(applied.run), quote(applied.resource.id)
                add("rendered_by", own, side, owner, name, applied.position)
        if before and "deletion_policies" in before.run.runtime.features:
            policy = text_at(labels_of(before.data, "annotations"), "kro.run/deletion-policy")
            add("deletion_policy", own, quote(policy))
        if before and (
            refusals := [each for each in self._applying(before, None)[0] if not each.is_undecided]
        ):
            add("apply_refused", own, "before")
            step.refusals, before = refusals if after and after.data == before.data else [], None
        if after and not (before and before.data == after.data and before.kind == after.kind):
            refusals, differs = self._applying(after, before)
            step.refusals = step.refusals or refusals
            if differs:
                add("stored_differs", own)
        if after and step.refusals:
            add("apply_refused", own, "after")
            paths = (each.path for each in step.refusals)
            is_sampled = all(holds_a_sample(after.run, after.resource, path) for path in paths)
            is_doubted = is_sampled or all(each.is_undecided for each in step.refusals)
            if is_doubted or is_steered(after.run, after.resource.id):
                add("swayed", own)
        elif before and not after and _is_swayed(before):
            add("swayed", own)

    def _applying(self, applied: Applied, earlier: Applied | None) -> tuple[list[Violation], bool]:
        """Why the object is refused, and whether the server would store another than `earlier`."""
        (data, run, resource, _), kind = applied, applied.kind
        former = earlier and {**earlier.data, "apiVersion": data.get("apiVersion")}
        differs, found = former is not None and data != former, []
        if kind:
            stored, violations = admit(data, kind, former)
            # What a sample may have caused is no refusal, unless it is that the value changes.
            found = [
                each
                for each in violations
                if not each.is_undecided
                if each.keyword == TRANSITION or not holds_a_sample(run, resource, each.path)
            ]
            # To spell out a default changes nothing.
            differs = bool(former and differs and stored != stored_form(former, kind))
        if self._denials and not found:  # the server validates an object before any policy sees it
            found = sorted(self._denials(applied, earlier), key=lambda each: each.is_undecided)
        return found, differs

    def _state_halts(self, side: str, run: Run) -> None:
        add, owner = self._facts.add, self._owner(run)
        causes = [cause for result in run.resources().values() if (cause := result.cause)]
        causes += (cause for cause in status_of(run).causes if cause.effect == "failed")
        for cause in causes:
            root = cause.root
            if root.effect == "skipped":
                if is_steered(run, cause.resource):
                    add("skipped_on_sample", self._case, side, owner, quote(cause.resource))
                continue
            is_waiting = root.effect == "waiting"
            is_doubted = (may_resolve if is_waiting else may_be_a_samples_fault)(run, root)
            if is_doubted or root.reason == "limit":
                add("unseen_resource", self._case, side, owner, quote(cause.resource))
            elif cause is root:
                own = self._facts.new(Halt(run, cause))
                add("halts", own, self._case, side, owner, cause.effect)
                if is_steered(run, cause.resource, cause.site, cause.node):
                    add("swayed", own)


def _objects(runs: Sequence[Run]) -> Iterator[tuple[Identity, Applied]]:
    """A nested instance comes before its own objects."""
    for run in runs:
        for name, result in run.resources().items():
            resource = run.runtime.resources[name]
            identities = run.identities(resource, result.objects)
            for position, (named, data) in enumerate(zip(identities, result.objects, strict=True)):
                yield (
                    in_any_version(named),
                    Applied(_plain(run.runtime.as_sent(data)), run, resource, position),
                )


def _plain(data: Object) -> Object:
    labels = {key: value for key, value in labels_of(data).items() if key != INDEX_LABEL}
    metadata = mapping_at(data, "metadata") | {"labels": labels}
    return {**data, "metadata": {key: value for key, value in metadata.items() if value != {}}}


def _own_name(run: Run) -> Identity:
    named = in_any_version(identity(run.instance))
    return named if run.runtime.kind.namespaced else named._replace(namespace="")


def _is_swayed(applied: Applied) -> bool:
    run, resource = applied.run, applied.resource
    return has_sampled_identity(run, resource) or is_steered(run, resource.id)
