"""`forbid`: seeking an instance that puts a forbidden value somewhere, as hazards are sought."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from kro_logic.base.findings import Finding
from kro_logic.base.json_data import Json
from kro_logic.base.schema import Schema
from kro_logic.engine.terms import Term
from kro_logic.features.policies.findings import Goal, undecided
from kro_logic.features.policies.program import PolicyProgram
from kro_logic.model.facts.store import Facts
from kro_logic.rulebook.files import rule_files
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Object
from kro_logic.runtime.status import status_of
from kro_logic.schema.kinds import KindSchema
from kro_logic.search.flows import pour
from kro_logic.search.replay import Evidence, Replay, values_at
from kro_logic.search.solving import Search, Witness
from kro_logic.search.space import Space
from kro_logic.source.rgd import SCHEMA_PATH, Site
from kro_logic.values.targets import Target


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
            yield goal, replace(goal.finding, label=label, witness=hazard.instance)
        elif number in unsettled and goal.written.source in refused:
            yield (
                goal,
                undecided(goal.finding, "kro refuses this RGD, so it has no instances to try"),
            )
        elif number in unsettled or (number, "unsure") in states:
            yield goal, undecided(goal.finding, "no instance was found, but not all could be tried")


def _search(model: PolicyProgram, goals: dict[int, Goal]) -> tuple[dict[int, Witness], set[int]]:
    """The goals with a witness, and those that no proof rules out."""
    documents = {goal.written.source for goal in goals.values()}
    rgds = [compiled for compiled in model.batch.models if compiled.rgd.document in documents]
    search = Search(model.batch.apart(rgds), ())
    sites = {
        (id(space.compiled.rgd.document), site.path): (space, site)
        for space in search.spaces.values()
        for site in space.traces
    }
    aims = {
        number: place
        for number, goal in goals.items()
        if (place := sites.get((id(goal.written.source), goal.written.path)))
    }
    by_target = {_aim(search.batch.facts, n, goals[n], *aims[n]): n for n in aims}

    def confirm(replay: Replay, instance: Object, place: Term) -> Evidence | None:
        number = by_target[place.number(1)]
        run = replay.run(instance)
        return _evidence(run, goals[number], *aims[number]) if run else None

    search.ground(rule_files("policy/witnesses.lp"))
    found = {each.goal.fault.number(0): each for each in search.witnesses(confirm)}
    derived = {*found, *(each.fault.number(0) for each in search.unconfirmed)}
    claims = [
        (space.compiled.id, Term("never_forbidden", (number,)), Term("anywhere"))
        for number, (space, _) in aims.items()
        if number not in derived
    ]
    return found, goals.keys() - {claim.number(0) for _, claim in search.proved(claims)}


def _aim(facts: Facts, number: int, goal: Goal, space: Space, site: Site) -> int:
    """Make the goal one more target of its site, with a schema that refuses what is forbidden."""
    flow, own = space.traces[site].flow, space.compiled.site_ids[site]
    schema = _allowing(goal.test)
    for step in reversed(goal.steps):
        schema = _holding(step, schema)
    target = Target(_holding("forbidden", schema), owner=KindSchema("", "", "", None, schema)).at(
        "forbidden"
    )
    pour(flow, target)
    facts.add("site_target", own, space.ids[target], "constrained")
    for depth, step in enumerate(goal.steps):
        is_fixed = isinstance(step, str | int)
        flow, target = flow.step(step) if is_fixed else flow.members(), target.at(step)
        use = f"step(optional,{space.values.term(step)})" if is_fixed else "all"
        facts.add("forbidden_use", number, depth, use)
    role, aspect = ("_<_", "order") if goal.test.name in ("below", "above") else ("_==_", "equal")
    for field in flow.inputs:
        field.note_call(role, [_operand(goal.test)])
    test = f"{aspect}({space.values.term(_operand(goal.test))})"
    facts.add("forbidden_use", number, len(goal.steps), test)
    facts.add("forbidden_at", own, number, space.ids[target])
    return space.ids[target]


def _evidence(run: Run, goal: Goal, space: Space, site: Site) -> Evidence | None:
    roots: list[Json]
    if site.path[:2] == SCHEMA_PATH:
        roots, path = [status_of(run).fields], site.path[3:]
    else:
        owner = next(r for r in space.compiled.rgd.resources if r.path == site.path[:3])
        roots, path = list(run.resource(owner.id).objects), site.path[4:]
    for value in values_at(roots, (*path, *goal.steps)):
        if _passes(value, goal.test):
            return Evidence("rendered", detail=f"`{json.dumps(value, ensure_ascii=False)}`")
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


def _passes(value: Any, test: Term) -> bool:
    """The replay's check of what the rules claimed."""
    operand = _operand(test)
    if test.name in ("equal", "unequal"):
        is_equal = value == operand and isinstance(value, bool) == isinstance(operand, bool)
        return value is not None and is_equal == (test.name == "equal")
    is_number = type(value) in (int, float)
    return is_number and bool(value < operand if test.name == "below" else value > operand)
