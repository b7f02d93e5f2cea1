"""Finding the instances that break the RGDs of a batch."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from kro_logic.base import limits
from kro_logic.base.findings import Severity
from kro_logic.engine.search import GaveUp, Solver, on_terms
from kro_logic.engine.terms import Term
from kro_logic.rulebook import checks
from kro_logic.rulebook.files import rule_files
from kro_logic.runtime.places import answer_together
from kro_logic.search.lexicon import Lexicon
from kro_logic.search.replay import Replay
from kro_logic.search.report import Confirmed, Reach, Report
from kro_logic.search.space import Extent, Space
from kro_logic.search.targets import Targets

if TYPE_CHECKING:
    from kro_logic.model.batch import Batch

STAGE = "search"
_ABOUT_WRITES = frozenset({"unwritable-value", "constraint-violation", "invalid-name"})
_ABOUT_IDENTITIES = frozenset({"identity-collision", "invalid-name"})
_ABOUT_ALL = frozenset({"never_included", "never_together"})
_ALL_ILLEGAL = Term("all_illegal")
_GROUP = 32  # RGDs in one survey, which takes a model for each fault and a decision for each choice
_MOST_SOLVES = 8  # for the witness of one fault
_MODES = ("surveying", "witnessing", "sharing", "required_only")

Attempt = tuple[Severity, Term, tuple[Term, ...]]  # a place to aim at, and the choices to avoid


class Goal:
    """A fault that some model meets, while a witness of it is sought."""

    def __init__(self, rgd: int, fault: Term, places: dict[Severity, list[Term]]) -> None:
        self.rgd = rgd
        self.fault = fault
        self.places = {severity: sorted(found, key=_order) for severity, found in places.items()}
        self._grades: deque[Severity] = deque(s for s in ("warning", "note") if s in places)
        self._attempts: deque[Attempt] = deque()
        self._solves = 0

    @property
    def first_place(self) -> Term:
        return (self.places.get("warning") or self.places["note"])[0]

    def next_attempt(self) -> Attempt | None:
        if not self._attempts or self._solves == _MOST_SOLVES:
            if not self._grades:
                return None
            severity = self._grades.popleft()
            self._attempts = deque((severity, place, ()) for place in self.places[severity][:3])
            self._solves = 0
        self._solves += 1
        return self._attempts.popleft()

    def retry_without(self, attempt: Attempt, choices: list[Term]) -> None:
        """The model rested on something that the rules do not know. Other choices may not."""
        severity, place, avoided = attempt
        if place.name == "read" and not avoided:
            choices = [Term("crowded", place.args[:1]), *choices]
        self._attempts += ((severity, place, (*avoided, choice)) for choice in choices)

    def assumptions(self, attempt: Attempt) -> list[tuple[Term, bool]]:
        severity, place, avoided = attempt
        aim = Term("meets", (self.rgd, self.fault, place, Term(severity)))
        return [(aim, True), *((choice, False) for choice in avoided)]


def find_hazards(batch: Batch) -> None:
    """Add the findings of the selected hazard rules to the RGDs that kro does not refuse."""
    options = batch.options
    wanted = [
        rule
        for rule in map(checks.rules().__getitem__, sorted(batch.selected))
        if rule.stage == STAGE and (options.show_notes or rule.severity != "note")
    ]
    names = {rule.name for rule in wanted}
    if names <= {"search-limit"}:
        return
    extent = Extent(
        odd_values=options.show_notes,
        absent_spec="absent-spec" in names,
        writes=not names.isdisjoint(_ABOUT_WRITES),
        identities=not names.isdisjoint(_ABOUT_IDENTITIES),
    )
    search = Search(batch, extent)
    if not search.spaces:
        return
    search.ground(rule.file for rule in wanted)
    confirmed = search.confirmed()
    reaches = search.reaches(confirmed)
    for rgd, space in search.spaces.items():
        report, compiled = Report(space, batch.facts), space.compiled
        findings = [
            report.finding(hazard, reaches.get((rgd, hazard.fault), "some"))
            for hazard in confirmed[rgd]
            if not (options.flux and report.rests_on_stand_in(hazard))
        ]
        if rgd in search.unsearched:
            findings.append(report.unsearched())
        elif space.effort.skipped or rgd in search.abandoned:
            findings.append(report.unanalysed(space.effort.skipped))
        elif space.effort.skipped_odd:
            findings.append(replace(report.unanalysed(space.effort.skipped_odd), severity="note"))
        document = compiled.rgd.document
        compiled.findings += (each for each in findings if not document.is_unknown(each.span))


class Search:
    """The RGDs of a batch share no choices, so one solve serves a question about each."""

    def __init__(self, batch: Batch, extent: Extent) -> None:
        self._batch = batch
        self._things: list[Any] = batch.facts.things
        self._extent = extent
        self._lexicon = Lexicon(batch.facts)
        targets = Targets(batch.facts)
        self.spaces = {
            compiled.id: Space(compiled, self._lexicon, targets, extent)
            for compiled in batch.models
            if compiled.verdict != "refused" and compiled.crd and compiled.order
        }
        self._aside = {rgd: Term("set_aside", (rgd,)) for rgd in self.spaces}
        self.abandoned: set[int] = set()  # the RGDs on which the solver gave up
        self.unsearched: set[int] = set()  # those of which no legal instance was found

    def ground(self, checks: Iterable[str]) -> None:
        facts, program = self._batch.facts, self._batch.program
        for space in self.spaces.values():
            space.state()
        if self._extent.odd_values:
            facts.add("shown_severity", "note")
        functions = {name: on_terms(each) for name, each in self._lexicon.functions().items()}
        program.ground([*rule_files("search"), *checks], facts.take(), STAGE, functions)
        self._solver = Solver(program, limits.SEARCH_CONFLICTS)

    def confirmed(self) -> dict[int, list[Confirmed]]:
        """For each RGD, the faults that a replayed witness shows."""
        found: dict[int, list[Confirmed]] = defaultdict(list)
        pending = self._goals()
        replays = {rgd: Replay(self.spaces[rgd], self._things) for rgd in pending}
        answer_together(
            place
            for rgd, goals in pending.items()
            for place in replays[rgd].likely_places(goal.first_place for goal in goals)
        )
        for number in range(limits.SEARCH_WITNESSES):
            # A witness that avoids all other faults is as large as they are many.
            mode = "witnessing" if number < limits.SEARCH_ISOLATED else "sharing"
            if not (aims := _next_aims(pending)):
                break
            for goal, attempt, choices in self._models(aims, mode):
                goals, replay = pending[goal.rgd], replays[goal.rgd]
                if hazard := self._replayed(goal, attempt, choices, replay):
                    found[goal.rgd].append(hazard)
                    goals.popleft()
                    if mode == "sharing":
                        found[goal.rgd] += self._also_shown(goals, attempt[0], choices, replay)
                else:
                    goal.retry_without(attempt, choices)
        self.abandoned.update(rgd for rgd, goals in pending.items() if goals)
        self.unsearched.update(rgd for rgd, replay in replays.items() if replay.admits_nothing())
        return found

    def _also_shown(
        self, goals: deque[Goal], severity: Severity, choices: list[Term], replay: Replay
    ) -> Iterator[Confirmed]:
        """Take out the goals that the same witness shows."""
        for _ in range(len(goals)):
            goal = goals.popleft()
            best: Severity = "warning" if "warning" in goal.places else "note"
            attempt = severity, goal.places[best][0], ()
            if best == severity and (hazard := self._replayed(goal, attempt, choices, replay)):
                yield hazard
            else:
                goals.append(goal)

    def reaches(self, confirmed: dict[int, list[Confirmed]]) -> dict[tuple[int, Term], Reach]:
        """The faults that every instance meets, and those that the least instance does."""
        if not confirmed:
            return {}
        reaches: dict[Any, Reach] = {}
        with suppress(GaveUp):
            least = self._solver.model(self._assuming("required_only", confirmed)) or []
            reaches = dict.fromkeys(_warnings(least), "required_only")
            # Any instance can give an optional field.
            rgds = {rgd for rgd, fault in reaches if fault.name != "absent_field"}
            legal = [(Term("legal", (rgd,)), True) for rgd in rgds]
            legal += ((Term("odd_instance", (rgd,)), False) for rgd in rgds)
            every = self._solver.certain([*self._assuming("", rgds), *legal]) if rgds else []
            reaches |= dict.fromkeys(_warnings(every), "every")
        return reaches

    def _goals(self) -> dict[int, deque[Goal]]:
        places: dict[tuple[int, Term], dict[Severity, list[Term]]] = {}
        refuted, yielding = set(), []
        for atom in chain.from_iterable(map(self._survey, _groups(self.spaces))):
            rgd, fault, *rest = atom.args
            if atom.name == "refutes":
                refuted.add((rgd, fault))
            elif atom.name == "yields_to":
                yielding.append(atom.args)
            else:
                places.setdefault((rgd, fault), {}).setdefault(rest[1].name, []).append(rest[0])
        self.unsearched = {rgd for rgd in self.spaces if (rgd, _ALL_ILLEGAL) not in refuted}
        self.unsearched -= self.abandoned
        refuted |= {(rgd, fault) for rgd, fault, claim in yielding if (rgd, claim) not in refuted}
        goals: dict[int, deque[Goal]] = defaultdict(deque)
        for rgd, fault in sorted(places.keys() - refuted, key=lambda key: _order(key[1])):
            # A claim about all instances needs all of them to have been looked at.
            if fault.name not in _ABOUT_ALL or not self.spaces[rgd].effort.skipped:
                goals[rgd].append(Goal(rgd, fault, places[rgd, fault]))
        return goals

    def _survey(self, rgds: list[int]) -> list[Term]:
        try:
            return self._solver.possible(self._assuming("surveying", rgds))
        except GaveUp:
            if len(rgds) == 1:
                self.abandoned.update(rgds)
                return []
            return [atom for rgd in rgds for atom in self._survey([rgd])]

    def _assuming(self, mode: str, rgds: Collection[int]) -> list[tuple[Term, bool]]:
        modes = [(Term(name), name == mode) for name in _MODES]
        return modes + [(aside, rgd not in rgds) for rgd, aside in self._aside.items()]

    def _models(
        self, aims: dict[Goal, Attempt], mode: str
    ) -> Iterator[tuple[Goal, Attempt, list[Term]]]:
        """The choices of each RGD in a model that meets its aim, if one does."""
        assumed = (each for goal, attempt in aims.items() for each in goal.assumptions(attempt))
        steering = self._assuming(mode, {goal.rgd for goal in aims})
        try:
            model = self._solver.model(chain(steering, assumed))
        except GaveUp:
            model = None
            self.abandoned.update(goal.rgd for goal in aims if len(aims) == 1)
        if model is None:
            # Only an attempt that avoids some choice can be impossible.
            goals = sorted(aims, key=lambda goal: bool(aims[goal][2]))
            middle = sum(not aims[goal][2] for goal in goals) % len(goals) or len(goals) // 2
            for half in (goals[:middle], goals[middle:]) if middle else ():
                yield from self._models({goal: aims[goal] for goal in half}, mode)
            return
        choices = defaultdict(list)
        for rgd, choice in (atom.args for atom in model):
            choices[rgd].append(choice)
        for goal, attempt in aims.items():
            yield goal, attempt, choices[goal.rgd]

    def _replayed(
        self, goal: Goal, attempt: Attempt, choices: list[Term], replay: Replay
    ) -> Confirmed | None:
        severity, place, _ = attempt
        picks = {self._things[choice.args[0]]: str(choice.args[1]) for choice in choices}
        witness = self.spaces[goal.rgd].witness(picks)
        if evidence := replay.evidence(witness, place):
            others = [each for each in goal.places[severity] if each != place]
            return Confirmed(goal.fault, severity, place, others, witness, list(picks), evidence)
        return None


def _warnings(atoms: list[Term]) -> list[tuple[int, Term]]:
    return [atom.args[:2] for atom in atoms if atom.args[3].name == "warning"]


def _groups(rgds: Iterable[int]) -> list[list[int]]:
    listed = list(rgds)
    return [listed[start : start + _GROUP] for start in range(0, len(listed), _GROUP)]


def _next_aims(pending: dict[int, deque[Goal]]) -> dict[Goal, Attempt]:
    """One attempt for each RGD. A goal that has run out of them is dropped."""
    aims = {}
    for goals in pending.values():
        while goals and not (attempt := goals[0].next_attempt()):
            goals.popleft()
        if goals and attempt:
            aims[goals[0]] = attempt
    return aims


def _order(place: Term) -> tuple[list[int], str]:
    """Ids rise through a document."""
    return [each for each in place.args if isinstance(each, int)], str(place)
