"""Admission policies over all the instances of an RGD, as a stage of an analysis."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from kro_logic.base.findings import Finding
from kro_logic.base.timings import phase
from kro_logic.cel.partial import literal, make, unknowables
from kro_logic.cel.syntax import Expr
from kro_logic.features.admission_policies.judging import Judge, Objection
from kro_logic.features.admission_policies.requests import rendered, templated
from kro_logic.features.admission_policies.wording import finding_of, span_in, undecided
from kro_logic.model.batch import Batch
from kro_logic.model.compiled import Model
from kro_logic.model.stages import Stage
from kro_logic.runtime.prepared import Runtime
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Object
from kro_logic.search.conditions import Condition, ask
from kro_logic.source.rgd import Resource
from kro_logic.values.examples import NoExample, example_instance

Doubt = tuple[Resource, Objection]


class AdmissionStage(Stage[Finding]):
    """What a template's own text decides is evaluated once, and the rest is asked of the search."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge

    def run(self, batch: Batch) -> Iterable[Finding]:
        runnable = (m for m in batch.models if m.verdict != "refused" and m.crd and m.order)
        with phase("run admission policies"):
            trials = [_Trial(self.judge, compiled) for compiled in runnable]
            for trial in trials:
                trial.try_least()
        with phase("search for denied objects"):
            asked = [(trial, *each) for trial in trials for each in trial.conditions()]
            answers = ask(batch, [condition for *_, condition in asked]) if asked else []
            for (trial, doubt, _), answer in zip(asked, answers, strict=True):
                if answer.verdict == "holds":
                    trial.settle(doubt)
                elif answer.witness:
                    trial.replay(answer.witness)
        return [finding for trial in trials for finding in trial.findings()]

    def excuse(self, compiled: Model, failure: Finding) -> Iterable[Finding]:
        return [failure]


class _Trial:
    """One RGD's doubts, each of which ends in a proof, a replayed witness, or stays."""

    def __init__(self, judge: Judge, compiled: Model) -> None:
        self._judge = judge
        self._compiled = compiled
        self._found: list[Finding] = []
        self._replayed: list[Object] = []
        self._doubts = {
            resource: {each.key: each for each in judge.objections(templated(compiled, resource))}
            for resource in compiled.rgd.resources
            if not resource.external
        }

    @cached_property
    def _runtime(self) -> Runtime:
        return Runtime(self._compiled)

    def try_least(self) -> None:
        """Most denials are of every instance, and need no search."""
        if any(self._doubts.values()):
            with suppress(NoExample):
                self.replay(example_instance(self._runtime.kind))

    def replay(self, instance: Object) -> None:
        if instance in self._replayed:
            return
        self._replayed.append(instance)
        stored, violations = self._runtime.admit(instance)
        if violations:
            return
        run = Run(self._runtime, stored, assume_ready=True, assume_rendered=True)
        for resource, doubts in self._doubts.items():
            for data in run.resource(resource.id).objects if doubts else ():
                request, only = rendered(run, resource, data), {number for number, _ in doubts}
                for objection in self._judge.objections(request, only):
                    if objection.passes is None and (doubt := doubts.pop(objection.key, None)):
                        finding = self._finding(resource, objection, is_certain=not doubt.passes)
                        self._found.append(replace(finding, witness=instance))

    def conditions(self) -> Iterator[tuple[Doubt, Condition]]:
        for resource, doubts in self._doubts.items():
            for each in list(doubts.values()):
                tree = _whatever_else(each.passes, True) if each.passes else literal(False)
                if tree.kind != "literal" or not each.passes:
                    condition = Condition(self._compiled, resource, tree, each.bound.ignores_errors)
                    yield (resource, each), condition
                elif tree.value:
                    self.settle((resource, each))

    def settle(self, doubt: Doubt) -> None:
        resource, objection = doubt
        self._doubts[resource].pop(objection.key, None)

    def findings(self) -> Iterator[Finding]:
        yield from self._found
        for resource, doubts in self._doubts.items():
            # One is enough to say that a policy is not decided for a resource.
            for each in {each.bound.policy.name: each for each in doubts.values()}.values():
                reason = "no instance was found, but not all could be tried"
                yield undecided(self._finding(resource, each, is_certain=False), each, reason)

    def _finding(self, resource: Resource, objection: Objection, *, is_certain: bool) -> Finding:
        rgd = self._compiled.rgd
        subject = f"`{resource.id}`" + ("" if is_certain else " for some instance")
        return finding_of(objection, subject, span_in(rgd.document, resource, objection), rgd.name)


def _whatever_else(tree: Expr, wanted: bool) -> Expr:
    """A condition under which the tree has that value, whatever the unknowables in it are."""
    if not unknowables(tree):
        if tree.kind == "literal":
            return literal(tree.value is wanted)
        return tree if wanted else make("call", "!_", tree)
    first, *others = tree.args or [tree]
    if tree.name == "!_":
        return _whatever_else(first, not wanted)
    if tree.name in ("_&&_", "_||_"):
        needs_all = (tree.name == "_&&_") == wanted
        return _joined(needs_all, *(_whatever_else(each, wanted) for each in tree.args))
    if tree.name == "_?_:_":
        ways = zip((False, True), others, strict=True)
        left, right = (
            _joined(False, _whatever_else(first, is_other), _whatever_else(branch, wanted))
            for is_other, branch in ways
        )
        return _joined(True, left, right)
    return literal(False)


def _joined(needs_all: bool, left: Expr, right: Expr) -> Expr:
    for one, other in ((left, right), (right, left)):
        if one.kind == "literal":
            return other if one.value is needs_all else one
    return make("call", "_&&_" if needs_all else "_||_", left, right)
