"""Questions about all the instances of a batch's RGDs, answered by witnesses and proofs."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from kro_logic.base import limits
from kro_logic.engine.search import Assumptions, GaveUp, Solver, on_terms
from kro_logic.engine.terms import Term
from kro_logic.model.batch import Batch
from kro_logic.model.compiled import Model
from kro_logic.rulebook.files import rule_files
from kro_logic.runtime.places import answer_together
from kro_logic.runtime.results import Object
from kro_logic.search.edits import state_edits
from kro_logic.search.lexicon import Lexicon
from kro_logic.search.pitfalls import Pitfalls
from kro_logic.search.replay import Evidence, Replay
from kro_logic.search.space import Space
from kro_logic.search.trials import Trials
from kro_logic.values.targets import Targets

STAGE = "search"
_GROUP = 32  # RGDs in one survey, which takes a model for each fault and a decision for each choice
_MOST_SOLVES = 8  # for the witness of one fault
_MODES = [*map(Term, ("surveying", "witnessing", "sharing", "required_only", "proving"))]
_GRADES = ("conjecture", "warning", "note")  # of `meets`, in the order that they are tried

Claim = tuple[int, Term]  # an RGD, and something said of its instances


class Attempt(NamedTuple):
    grade: str
    place: Term
    avoided: tuple[Term, ...] = ()  # choices


class Goal:
    """A fault that some model meets, while a witness of it is sought."""

    def __init__(self, rgd: int, fault: Term, places: dict[str, list[Term]]) -> None:
        self.rgd = rgd
        self.fault = fault
        self.places = {
            grade: sorted(places[grade], key=_order) for grade in _GRADES if grade in places
        }
        self._grades = deque(self.places)
        self._attempts: deque[Attempt] = deque()
        self._solves = 0
        self.best = Attempt(self._grades[0], self.places[self._grades[0]][0])

    def next_attempt(self) -> Attempt | None:
        if not self._attempts or self._solves == _MOST_SOLVES:
            if not self._grades:
                return None
            grade = self._grades.popleft()
            self._attempts = deque(Attempt(grade, place) for place in self.places[grade][:3])
            self._solves = 0
        self._solves += 1
        return self._attempts.popleft()

    def retry_without(self, attempt: Attempt, choices: list[Term]) -> None:
        """The model rested on something that the rules do not know. Other choices may not."""
        if attempt.place.name == "read" and not attempt.avoided:
            choices = [Term("crowded", attempt.place.args[:1]), *choices]
        self._attempts += (attempt._replace(avoided=(*attempt.avoided, each)) for each in choices)

    def assumptions(self, attempt: Attempt) -> list[tuple[Term, bool]]:
        aim = Term("meets", (self.rgd, self.fault, attempt.place, Term(attempt.grade)))
        return [(aim, True), *((choice, False) for choice in attempt.avoided)]


class Witness(NamedTuple):
    """An instance that the API server admits, and that was run until it met the fault."""

    goal: Goal
    grade: str
    place: Term
    instance: Object
    evidence: Evidence
    choices: list[Term]  # its `picks` atoms
    advice: list[str]

    @property
    def claim(self) -> Claim:
        return self.goal.rgd, self.goal.fault


class Search:
    """The RGDs of a batch share no choices, so one solve serves a question about each.

    Making one traces the RGDs. More facts may be stated until `ground` is called with the rules
    that ask. Then `witnesses` shows what some instance meets, `instance` gives one of which some
    atoms hold, and `proved` says what holds of all.
    """

    def __init__(
        self, batch: Batch, needs: Collection[str], only: Sequence[Model] | None = None
    ) -> None:
        self.batch = batch
        self._needs = needs
        self._lexicon = Lexicon(batch.facts, batch.options)
        self.functions = {name: on_terms(each) for name, each in self._lexicon.functions().items()}
        self._targets = Targets()
        self.spaces = {
            compiled.id: Space(compiled, self._lexicon, self._targets, needs)
            for compiled in (batch.models if only is None else only)
            if compiled.verdict != "refused" and compiled.crd and compiled.order
        }
        self._pitfalls = {rgd: Pitfalls(space, needs) for rgd, space in self.spaces.items()}
        self._aside = {rgd: Term("set_aside", (rgd,)) for rgd in self.spaces}
        self.abandoned: set[int] = set()  # the RGDs on which the solver gave up
        self.unsearched: set[int] = set()  # those of which no legal instance was found
        self.refuted: set[Claim] = set()
        self.unconfirmed: list[Goal] = []  # what the rules derive, and no replay showed
        self.deliberate: set[Claim] = set()

    @property
    def is_idle(self) -> bool:
        """Whether no hazard check could find anything."""
        is_suspect = any(each.is_suspect for each in self._pitfalls.values())
        return not is_suspect and all(space.is_idle for space in self.spaces.values())

    def follow(self, rgd: int, other: Model) -> None:
        """Have another RGD of the batch read the same instance, so that rules can compare them."""
        Space(other, self._lexicon, self._targets, self._needs, self.spaces[rgd])
        self._aside[other.id] = Term("set_aside", (other.id,))

    def ground(self, files: Iterable[str]) -> None:
        facts, program = self.batch.facts, self.batch.program
        for rgd, space in self.spaces.items():
            space.state()
            if len(space.inputs.all) > limits.SEARCH_VALUES:
                continue  # what follows writes whole instances; `search-limit` tells of it
            self._pitfalls[rgd].state_names()
            trials = Trials(space)
            for question in space.questions:
                trials.state(question)
            for resource in space.templates if "edits" in self._needs else ():
                if not resource.external:
                    state_edits(space, trials, resource)
        if "odd_values" in self._needs:
            facts.add("shown_severity", "note")
        program.ground([*rule_files("search"), *files], facts.take(), STAGE, self.functions)
        self.solver = Solver(program, limits.SEARCH_CONFLICTS)

    def witnesses(self) -> list[Witness]:
        """One for each fault that a replay shows."""
        found: list[Witness] = []
        pending = self.goals()
        replays = {rgd: Replay(self.spaces[rgd], self._pitfalls[rgd]) for rgd in pending}
        answer_together(
            place
            for rgd, goals in pending.items()
            for place in replays[rgd].likely_places(goal.best.place for goal in goals)
        )

        def show(goal: Goal, attempt: Attempt, instance: Object, atoms: list[Term]) -> bool:
            if evidence := replays[goal.rgd].evidence(instance, attempt.place):
                about = goal.fault, attempt.place
                advice = sorted(each.term(2).name for each in atoms if each.args[:2] == about)
                found.append(Witness(goal, *attempt[:2], instance, evidence, _picks(atoms), advice))
            return bool(evidence)

        for number in range(limits.SEARCH_WITNESSES):
            # A witness that avoids all other faults is as large as they are many.
            mode = "witnessing" if number < limits.SEARCH_ISOLATED else "sharing"
            if not (aims := self._next_aims(pending)):
                break
            for goal, attempt, atoms in self._models(aims, mode):
                instance = self.spaces[goal.rgd].instance_with(_picks(atoms))
                if not show(goal, attempt, instance, atoms):
                    goal.retry_without(attempt, _picks(atoms))
                    continue
                pending[goal.rgd].popleft()
                if mode == "sharing":
                    pending[goal.rgd] = deque(
                        other
                        for other in pending[goal.rgd]
                        if other.best.grade != attempt.grade
                        or not show(other, other.best, instance, atoms)
                    )
        self.abandoned.update(rgd for rgd, goals in pending.items() if goals)
        self.unsearched.update(rgd for rgd, replay in replays.items() if replay.admits_nothing())
        return found

    def instance(self, rgd: int, assumptions: Assumptions) -> Object | None:
        """The least instance tried of which atoms hold or do not, unreplayed. Raises GaveUp."""
        legal = Term("legal", (rgd,)), True
        model = self.solver.model([*self.assuming("witnessing", [rgd]), legal, *assumptions])
        if model is None:
            return None
        return self.spaces[rgd].instance_with(_picks(atom.term(1) for atom in model))

    def instances(self) -> dict[int, list[Object]]:
        """For each RGD, the distinct instances that meet its goals, unreplayed."""
        pending = self.goals()
        found: dict[int, dict[str, Object]] = {rgd: {} for rgd in pending}
        for _ in range(limits.SEARCH_WITNESSES):
            if not (goals := [each.popleft() for each in pending.values() if each]):
                break
            for goal, _attempt, atoms in self._models(
                {each: each.best for each in goals}, "witnessing"
            ):
                instance = self.spaces[goal.rgd].instance_with(_picks(atoms))
                found[goal.rgd][repr(instance)] = instance
        self.abandoned.update(rgd for rgd, goals in pending.items() if goals)
        return {rgd: list(distinct.values()) for rgd, distinct in found.items()}

    def met_by_least(self, rgds: Collection[int]) -> set[Claim]:
        """The faults that an instance with only its required fields meets."""
        with suppress(GaveUp):
            atoms = self.solver.model(self.assuming("required_only", rgds)) if rgds else None
            return {_claim(atom) for atom in atoms or () if atom.term(3).name == "warning"}
        return set()

    def proved(self, claims: Sequence[tuple[int, Term, Term]]) -> set[Claim]:
        """Of some `claimed(Rgd, Claim, Place)`, those that hold of all instances. Ask only once."""
        facts = self.batch.facts
        claims = [each for each in claims if each[0] not in self.unsearched | self.abandoned]
        if not (rgds := dict.fromkeys(rgd for rgd, _, _ in claims)):
            return set()
        for claim in claims:
            facts.add("claimed", *claim)
        for rgd in rgds:
            self.spaces[rgd].state_coverage()
        self.batch.program.ground(rule_files("search/proof"), facts.take(), "proof", self.functions)
        atoms = self._possible("proving", list(rgds))
        self.deliberate = {_claim(atom) for atom in atoms if atom.name == "deliberate"}
        unproved = {_claim(atom) for atom in atoms if atom.name == "unproved"}
        return {each[:2] for each in claims if each[0] not in self.abandoned} - unproved

    def assuming(self, mode: str, rgds: Collection[int]) -> list[tuple[Term, bool]]:
        modes = [(each, each.name == mode) for each in _MODES]
        return modes + [(aside, rgd not in rgds) for rgd, aside in self._aside.items()]

    def goals(self) -> dict[int, deque[Goal]]:
        """For each RGD, the faults that some instance meets, by the rules alone."""
        places: dict[Claim, dict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
        yielding = []
        for atom in self._possible("surveying", list(self.spaces)):
            if atom.name == "refutes":
                self.refuted.add(_claim(atom))
            elif atom.name == "yields_to":
                yielding.append((*_claim(atom), atom.term(2)))
            else:
                places[_claim(atom)][atom.term(3).name].append(atom.term(2))
        refuted = self.refuted
        self.unsearched = {rgd for rgd in self.spaces if (rgd, Term("all_illegal")) not in refuted}
        self.unsearched -= self.abandoned
        refuted |= {(rgd, fault) for rgd, fault, claim in yielding if (rgd, claim) not in refuted}
        goals: dict[int, deque[Goal]] = defaultdict(deque)
        for rgd, fault in sorted(places.keys() - refuted, key=lambda key: _order(key[1])):
            goals[rgd].append(Goal(rgd, fault, places[rgd, fault]))
        return goals

    def _possible(self, mode: str, rgds: list[int], size: int = _GROUP) -> list[Term]:
        atoms = []
        for group in (rgds[start : start + size] for start in range(0, len(rgds), size)):
            try:
                atoms += self.solver.possible(self.assuming(mode, group))
            except GaveUp:
                if len(group) == 1:
                    self.abandoned.update(group)
                else:
                    atoms += self._possible(mode, group, 1)
        return atoms

    def _next_aims(self, pending: dict[int, deque[Goal]]) -> dict[Goal, Attempt]:
        """One attempt for each RGD."""
        aims = {}
        for goals in pending.values():
            while goals and not (attempt := goals[0].next_attempt()):
                self.unconfirmed.append(goals.popleft())
            if goals and attempt:
                aims[goals[0]] = attempt
        return aims

    def _models(
        self, aims: dict[Goal, Attempt], mode: str
    ) -> Iterator[tuple[Goal, Attempt, list[Term]]]:
        """What is shown of each RGD in a model that meets its aim, if one does."""
        assumed = (each for goal, attempt in aims.items() for each in goal.assumptions(attempt))
        steering = self.assuming(mode, {goal.rgd for goal in aims})
        try:
            model = self.solver.model(chain(steering, assumed))
        except GaveUp:
            model = None
            self.abandoned.update(goal.rgd for goal in aims if len(aims) == 1)
        if model is None:
            # Only an attempt that avoids some choice can be impossible.
            goals = sorted(aims, key=lambda goal: bool(aims[goal].avoided))
            middle = sum(not aims[goal].avoided for goal in goals) % len(goals) or len(goals) // 2
            for half in (goals[:middle], goals[middle:]) if middle else ():
                yield from self._models({goal: aims[goal] for goal in half}, mode)
            return
        shown = defaultdict(list)
        for each in model:
            shown[each.number(0)].append(each.term(1))
        for goal, attempt in aims.items():
            yield goal, attempt, shown[goal.rgd]


def _claim(atom: Term) -> Claim:
    return atom.number(0), atom.term(1)


def _picks(atoms: Iterable[Term]) -> list[Term]:
    return [atom for atom in atoms if atom.name == "picks"]


def _order(place: Term) -> tuple[list[int], str]:
    """Ids rise through a document."""
    first = place.args[0] if place.args else None
    arguments = first.args if isinstance(first, Term) else place.args
    return [each for each in arguments if isinstance(each, int)], str(place)
