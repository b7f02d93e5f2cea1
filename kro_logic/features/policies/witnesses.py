"""`forbid`: seeking an instance that puts a forbidden value somewhere, as hazards are sought."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from kro_logic.base.findings import Finding
from kro_logic.base.schema import Schema
from kro_logic.engine.terms import Term
from kro_logic.features.policies.findings import Goal, undecided
from kro_logic.features.policies.program import PolicyProgram
from kro_logic.model.batch import Batch
from kro_logic.rulebook.files import rule_files
from kro_logic.runtime.status import status_of
from kro_logic.schema.kinds import KindSchema
from kro_logic.search import solving
from kro_logic.search.replay import Evidence, Replay
from kro_logic.search.report import Confirmed
from kro_logic.search.space import Extent, Space
from kro_logic.search.targets import Target
from kro_logic.source.rgd import SCHEMA_PATH, Site

_EXTENT = Extent(odd_values=False, absent_spec=False, writes=False, identities=False)


def seek_witnesses(model: PolicyProgram, goals: Sequence[Goal]) -> Iterator[tuple[Goal, Finding]]:
    rows = [(number, goal.value, goal.test) for number, goal in enumerate(goals)]
    model.program.ground(rule_files("policy/forbidden.lp"), {"forbidden_value": rows}, "forbidden")
    states = {(number, state.name) for number, state in model.program.atoms("goal_state", 2)}
    sought = {number: goal for number, goal in enumerate(goals) if (number, "sought") in states}
    found, unsettled = _search(model, sought) if sought else ({}, set())
    refused = {each.rgd.document for each in model.batch.models if each.verdict == "refused"}
    for number, goal in enumerate(goals):
        if (number, "met") in states:
            yield goal, goal.finding
        elif hazard := found.get(number):
            label = f"an instance makes this {hazard.evidence.detail}"
            yield goal, replace(goal.finding, label=label, witness=hazard.witness)
        elif number in unsettled and goal.written.source in refused:
            yield (
                goal,
                undecided(goal.finding, "kro refuses this RGD, so it has no instances to try"),
            )
        elif number in unsettled or (number, "unsure") in states:
            yield goal, undecided(goal.finding, "no instance was found, but not all could be tried")


def _search(model: PolicyProgram, goals: dict[int, Goal]) -> tuple[dict[int, Confirmed], set[int]]:
    """The goals with a witness, and those of which the search did not cover every instance."""
    documents = {goal.written.source for goal in goals.values()}
    rgds = [compiled for compiled in model.batch.models if compiled.rgd.document in documents]
    batch = model.batch.apart(rgds)
    seeking = _Seeking(batch, goals)
    found = {each.fault.args[0]: each for some in seeking.confirmed().values() for each in some}
    return found, {number for number in goals if not seeking.is_exhausted(number)}


class _Seeking(solving.Search):
    """Each goal is one more target of its site, with a schema that refuses the forbidden values."""

    def __init__(self, batch: Batch, goals: dict[int, Goal]) -> None:
        super().__init__(batch, _EXTENT)
        self._sought = goals
        self._sites: dict[int, tuple[Space, Site]] = {}
        self._unconfirmed: set[int] = set()
        sites = {
            (id(space.compiled.rgd.document), site.path): (space, site)
            for space in self.spaces.values()
            for site in space.traces
        }
        for number, goal in goals.items():
            if found := sites.get((id(goal.written.source), goal.written.path)):
                self._sites[number] = found
                self._aim(number, goal, *found)
        self.ground(rule_files("policy/witnesses.lp"))

    def is_exhausted(self, number: int) -> bool:
        """Whether the candidates that were tried stand for every instance."""
        if number not in self._sites or number in self._unconfirmed:
            return False
        space, site = self._sites[number]
        resources = space.compiled.rgd.resources
        conditions = [each for r in resources for each in r.include_when if each in space.traces]
        return not (
            space.effort.skipped
            or space.compiled.id in self.abandoned
            or any(map(space.is_approximate, [site, *conditions]))
        )

    def _aim(self, number: int, goal: Goal, space: Space, site: Site) -> None:
        facts, flow = self._batch.facts, space.traces[site].flow
        schema = _allowing(goal.test)
        for step in reversed(goal.steps):
            schema = _holding(step, schema)
        kind = KindSchema("", "", "", None, schema)
        target = Target(facts, kind, schema, ("forbidden",))
        flow.pour(target)
        for step in goal.steps:
            flow = flow.step(step) if isinstance(step, str | int) else flow.members()
        for field in flow.inputs:
            role = "_<_" if goal.test.name in ("below", "above") else "_==_"
            field.calls.add(role)
            field.met[role, _operand(goal.test)] = None
        facts.add("site_target", space.compiled.site_ids[site], target.id, "constrained")
        for step in goal.steps:
            target = target.below(step)
        facts.add("forbidden_at", space.compiled.site_ids[site], number, target.id)

    def _replayed(
        self, goal: solving.Goal, attempt: solving.Attempt, choices: list[Term], replay: Replay
    ) -> Confirmed | None:
        number = goal.fault.args[0]
        space, site = self._sites[number]
        witness = space.witness({self._things[each.args[0]]: str(each.args[1]) for each in choices})
        self._unconfirmed.add(number)
        if not (run := replay.run(witness)):
            return None
        if site.path[:2] == SCHEMA_PATH:
            roots, path = [status_of(run).fields], site.path[3:]
        else:
            owner = next(r for r in space.compiled.rgd.resources if r.path == site.path[:3])
            roots, path = list(run.resource(owner.id).objects), site.path[4:]
        sought = self._sought[number]
        for value in _below(roots, (*path, *sought.steps)):
            if _passes(value, sought.test):
                evidence = Evidence("", detail=f"`{json.dumps(value, ensure_ascii=False)}`")
                return Confirmed(goal.fault, "warning", attempt[1], [], witness, [], evidence)
        return None


def _operand(test: Term) -> Any:
    operand = test.args[0]
    return operand.name == "true" if isinstance(operand, Term) else operand


def _allowing(test: Term) -> Schema:
    operand = _operand(test)
    schemas: dict[str, Schema] = {
        "below": {"minimum": operand},
        "above": {"maximum": operand},
        "unequal": {"enum": [operand]},
        "equal": {"not": {"enum": [operand]}},
    }
    return schemas[test.name]


def _holding(step: Any, schema: Schema) -> Schema:
    if isinstance(step, str):
        return {"properties": {step: schema}, "x-kubernetes-preserve-unknown-fields": True}
    return {"items": schema, "additionalProperties": schema}


def _below(values: list[Any], steps: Sequence[Any]) -> list[Any]:
    for step in steps:
        entries = (
            entry
            for value in values
            if isinstance(value, dict | list)
            for entry in (value.items() if isinstance(value, dict) else enumerate(value))
        )
        values = [v for key, v in entries if key == step or not isinstance(step, str | int)]
    return values


def _passes(value: Any, test: Term) -> bool:
    """The replay's check of what the rules claimed."""
    operand = _operand(test)
    if test.name in ("equal", "unequal"):
        is_equal = value == operand and isinstance(value, bool) == isinstance(operand, bool)
        return value is not None and is_equal == (test.name == "equal")
    is_number = type(value) in (int, float)
    return is_number and bool(value < operand if test.name == "below" else value > operand)
