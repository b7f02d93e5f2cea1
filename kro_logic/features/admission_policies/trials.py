"""Admission policies over all the instances of an RGD."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from kro_logic.base.findings import Finding
from kro_logic.base.json_paths import Path
from kro_logic.base.schema import Schema
from kro_logic.base.timings import phase
from kro_logic.cel.logic import (
    AND,
    CHOICE,
    Formula,
    call,
    junction,
    parts_of,
    tree_of,
    whatever_else,
)
from kro_logic.cel.syntax import Expr
from kro_logic.features.admission_policies.judging import Judge, Key, Objection
from kro_logic.features.admission_policies.requests import rendered, templated
from kro_logic.features.admission_policies.wording import finding_of, span_in
from kro_logic.model.batch import Batch
from kro_logic.model.compiled import Model
from kro_logic.runtime.prepared import Runtime
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Object
from kro_logic.schema.sharing import map_children
from kro_logic.search.conditions import Answer, Condition, ask
from kro_logic.source.rgd import Resource
from kro_logic.values.examples import NoExample, example_instance


class Denial(NamedTuple):
    finding: Finding
    resource: int
    paths: set[Path]  # the parts of its object that it turns on


def denials(judge: Judge, batch: Batch) -> list[Denial]:
    """What a template's own text decides is evaluated once, and the rest is asked of the search."""
    runnable = (m for m in batch.models if m.verdict != "refused" and m.crd and m.order)
    with phase("run admission policies"):
        trials = [_Trial(judge, compiled) for compiled in runnable]
        for trial in trials:
            trial.try_examples()
    with phase("search for denied objects"):
        asked = [(trial, *each) for trial in trials for each in trial.conditions()]
        answers = ask(batch, [condition for _, condition, _ in asked])
        for (trial, condition, keys), answer in zip(asked, answers, strict=True):
            trial.take(answer, condition.resource, keys)
    return [each for trial in trials for each in trial.denials()]


class _Trial:
    """One RGD's doubts, each of which ends in a proof, a replayed witness, or stays."""

    def __init__(self, judge: Judge, compiled: Model) -> None:
        self._judge = judge
        self._compiled = compiled
        self._found: list[tuple[Finding, Resource, Objection]] = []
        self._unproved: set[tuple[Resource, Key]] = set()
        self._doubts = {
            resource: {each.key: each for each in judge.objections(templated(compiled, resource))}
            for resource in compiled.rgd.resources
            if not resource.external
        }

    @cached_property
    def _runtime(self) -> Runtime:
        return Runtime(self._compiled)

    def try_examples(self) -> None:
        """Most denials are of every instance that gets as far as the object, and need no search."""
        for shape in (None, _filled):
            if any(self._doubts.values()):
                kind = self._runtime.kind
                with suppress(NoExample):
                    schema = shape(kind.schema) if shape else kind.schema
                    self._replay(example_instance(kind._replace(held=schema)), self._doubts)

    def _replay(self, instance: Object, wanted: Mapping[Resource, Iterable[Key]]) -> None:
        stored, violations = self._runtime.admit(instance)
        if violations:
            return
        run = Run(self._runtime, stored, assume_ready=True, assume_rendered=True)
        for resource, keys in wanted.items():
            doubts = self._doubts[resource]
            only = {key[0] for key in keys if key in doubts}
            for data in run.resource(resource.id).objects if only else ():
                for objection in self._judge.objections(rendered(run, resource, data), only):
                    if objection.passes is None and (doubt := doubts.pop(objection.key, None)):
                        finding = self._finding(resource, objection, is_certain=not doubt.passes)
                        self._found.append((replace(finding, witness=instance), resource, doubt))

    def conditions(self) -> Iterator[tuple[Condition, list[Key]]]:
        """Policies often ask the same, most of all whether the resource is ever made."""
        for resource, doubts in self._doubts.items():
            alike: dict[Condition, list[Key]] = defaultdict(list)
            for key, each in doubts.items():
                for part in _independent_parts(
                    whatever_else(each.passes) if each.passes else False
                ):
                    alike[Condition(self._compiled, resource, part, each.bound.ignores_errors)] += [
                        key
                    ]
            yield from alike.items()

    def take(self, answer: Answer, resource: Resource, keys: list[Key]) -> None:
        if answer.verdict != "holds":
            self._unproved.update((resource, key) for key in keys)
        if answer.witness and not self._doubts[resource].keys().isdisjoint(keys):
            self._replay(answer.witness, {resource: keys})

    def denials(self) -> Iterator[Denial]:
        for finding, resource, doubt in (*self._found, *self._undecided()):
            paths = _paths(doubt.passes) if doubt.passes else set()
            yield Denial(finding, self._compiled.resource_ids[resource], paths)

    def _undecided(self) -> Iterator[tuple[Finding, Resource, Objection]]:
        for resource, doubts in self._doubts.items():
            left = (each for key, each in doubts.items() if (resource, key) in self._unproved)
            # One is enough to say that a policy is not decided for a resource.
            for each in {each.bound.policy.name: each for each in left}.values():
                reason = "no instance was found, but not all could be tried"
                finding = self._finding(resource, each, is_certain=False)
                yield finding.doubted(each.doubt(reason)), resource, each

    def _finding(self, resource: Resource, objection: Objection, *, is_certain: bool) -> Finding:
        rgd = self._compiled.rgd
        subject = f"`{resource.id}`" + ("" if is_certain else " for some instance")
        return finding_of(objection, subject, span_in(rgd.document, resource, objection), rgd.name)


def _independent_parts(condition: Formula) -> list[Expr]:
    """Conditions that all hold just where this one does, one for each set of places read.

    The values to try then add up, where they would multiply.
    """
    parts = defaultdict(list)
    for each in _conjuncts(tree_of(condition)):
        parts[frozenset(_paths(each))].append(each)
    return [tree_of(junction(AND, each)) for each in parts.values()]


def _conjuncts(tree: Expr) -> Iterator[Expr]:
    for part in map(tree_of, parts_of(tree, AND)):
        if (
            part.name == CHOICE
            and part.args[2].value is True
            and part.args[1].name in (AND, CHOICE)
        ):
            yield from (call(CHOICE, part.args[0], each, True) for each in _conjuncts(part.args[1]))
        elif part.value is not True:
            yield part


def _paths(tree: Expr, below: Path = ()) -> set[Path]:
    """Each selection from `object`, as far as its keys are constant."""
    if tree.kind == "ident":
        return {below} if tree.name == "object" else set()
    if tree.kind in ("select", "optional_select", "has"):
        return _paths(tree.args[0], (tree.name, *below))
    if tree.name in ("_[_]", "_[?_]") and tree.args[1].kind == "literal":
        return _paths(tree.args[0], (tree.args[1].value, *below))
    return set[Path]().union(*map(_paths, tree.args))


def _filled(schema: Schema) -> Schema:
    """A schema that demands each field that has no default, and that each switch is on."""
    if schema.get("type") == "boolean":
        return {"type": "boolean", "enum": [True]}
    filled = map_children(schema, _filled)
    return filled | {"required": [*filled["properties"]]} if "properties" in filled else filled
