"""Parts of objects as facts, and what `rules/cluster/supply.lp` says of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from kro_logic.base.json_paths import Step, Steps
from kro_logic.base.schema import Schema, step_into
from kro_logic.engine.program import Program
from kro_logic.engine.terms import quote
from kro_logic.model.facts.store import Facts, Thing
from kro_logic.rulebook.files import rule_files
from kro_logic.source.rgd import Resource

SUPPLY_RULES = "cluster/supply.lp"


class Address(NamedTuple):
    """All that the rules are told of a path, so that equal places have one answer in any RGD."""

    holder: str
    api_version: str
    kind: str
    steps: tuple[tuple[Step, bool], ...]  # each with whether it is taken from a map


def place_of(resource: Resource | None, schema: Schema, path: Steps) -> Address:
    """In one object of a resource, or with no resource, in the instance."""
    steps = []
    for step in path:
        steps.append((step, "additionalProperties" in schema))
        schema = found[1] if (found := step_into(schema, step)) else {}
    if resource is None:
        return Address("instance", "", "", tuple(steps))
    holder = "external" if resource.external else "template"
    return Address(holder, resource.api_version, resource.kind, tuple(steps))


def step_term(step: Step) -> str:
    if step is None:
        return "any"
    # clingo's integers have 32 bits.
    return f"key({quote(step)})" if isinstance(step, str) else f'index("{step}")'


class PlaceFacts:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._ids: dict[tuple[object, ...], int] = {}

    def state(self, place: Address, owner: str = "") -> int:
        """The place's id. Two owners share no place."""
        facts, root = self._facts, (owner, place.holder, place.api_version, place.kind)
        if root not in self._ids:
            self._ids[root] = facts.new(Thing())
            kind = quote(place.api_version), quote(place.kind)
            facts.add("object_root", self._ids[root], place.holder, *kind)
        current = self._ids[root]
        for step, is_from_map in place.steps:
            if (key := (current, step, is_from_map)) not in self._ids:
                self._ids[key] = facts.new(Thing())
                facts.add("place", self._ids[key], current, step_term(step))
                if is_from_map:
                    facts.add("map_entry", self._ids[key])
                if isinstance(step, str) and "/" in step:
                    facts.add("key_prefix", quote(step), quote(step.partition("/")[0]))
            current = self._ids[key]
        return current


Likely = Callable[[], Iterable[Address]]
_answers: dict[Address, bool] = {}


def may_supply(
    resource: Resource | None, schema: Schema, path: Steps, likely_next: Likely = tuple
) -> bool:
    """Whether the server or a controller may set this path of a resource, or of the instance.

    Answers are kept. If the rules must run, `likely_next` is answered in the same grounding.
    """
    if (place := place_of(resource, schema, path)) not in _answers:
        answer_together((place, *likely_next()))
    return _answers[place]


def answer_together(asked: Iterable[Address]) -> None:
    """A grounding costs much more than one more place in it."""
    facts = Facts()
    places = PlaceFacts(facts)
    if ids := {each: places.state(each) for each in asked if each not in _answers}:
        program = Program()
        program.ground(rule_files(SUPPLY_RULES), facts.take())
        supplied = {found for (found,) in program.atoms("supplied", 1)}
        _answers.update((each, own in supplied) for each, own in ids.items())
