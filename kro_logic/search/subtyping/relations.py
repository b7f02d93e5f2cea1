"""Putting pairs of types to relations."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from kro_logic.engine.program import Program, Rows
from kro_logic.engine.terms import Term, Value, expect, quote
from kro_logic.model.facts.schemas import Node, SchemaFacts
from kro_logic.model.facts.store import Facts
from kro_logic.model.phrases import is_struct
from kro_logic.model.trails import Flaw, Trails
from kro_logic.rulebook.files import rule_files
from kro_logic.search.subtyping.answers import Answer, Difference, Holds, Type
from kro_logic.search.subtyping.constraint_facts import ConstraintFacts
from kro_logic.search.subtyping.counterexamples import counterexample
from kro_logic.search.subtyping.dialect import enforced
from kro_logic.search.subtyping.reasons import Reasons
from kro_logic.search.subtyping.suspicions import Suspicions

BUILT_IN = ("nominal", "same_shape", "assignable", "subtype")
TYPE_RULES = ("types/cel_types.lp", "types/relations.lp", "types/equivalence.lp")
RULE_FILES = (*TYPE_RULES, "types/assignability.lp", "types/writability.lp", "relations")
READ = {"posed": 4, "mismatch": 4, "doubt": 4, "trail": 6}
_WANTED = {"untried": 2, "unexamined": 4}
MOST_DIFFERENCES = 20
_PAIRS_AT_ONCE = 400
_MOST_FLAWS = 200  # looked at for one answer
_UNTYPED = Answer("undecided", open=(Difference("", "one side has no type"),))
_TURNS_ON_SUBTYPE = Answer(
    "undecided", open=(Difference("", "it turns on a subtype that is undecided", cause="subtype"),)
)

Atoms = Mapping[str, Sequence[tuple[Value, ...]]]
Solver = Callable[[Rows], Atoms]


def relate(
    pairs: Sequence[tuple[Type, Type]],
    relations: Sequence[str] = BUILT_IN,
    most: int = MOST_DIFFERENCES,
    own: Solver | None = None,
) -> list[dict[str, Answer]]:
    """Each pair's answers by relation, with at most `most` differences in each.

    `own` solves a user's relations, and also gives the pairs that are `unanswered`.
    """
    starts = range(0, len(pairs), _PAIRS_AT_ONCE)
    batches = (pairs[start : start + _PAIRS_AT_ONCE] for start in starts)
    return [answers for batch in batches for answers in _relate(batch, relations, most, own)]


def _relate(
    pairs: Sequence[tuple[Type, Type]], relations: Sequence[str], most: int, own: Solver | None
) -> list[dict[str, Answer]]:
    questions = _Questions(pairs, relations)
    answers: list[dict[str, Answer]] = [{} for _ in pairs]
    for atoms in questions.solved_by(own) if own else [questions.solved()]:
        trails = Trails(atoms["trail"], atoms["mismatch"], atoms["doubt"])
        for question, name, one, other in atoms["posed"]:
            number, relation = expect(int, question), str(name)
            flaws = islice(trails.flaws(name, one, other), _MOST_FLAWS)
            judged = (_judged(questions, flaw, relation, *pairs[number]) for flaw in flaws)
            answer = _answer(judged, most)
            if answers[number].setdefault(relation, answer).holds != answer.holds:
                answers[number][relation] = _TURNS_ON_SUBTYPE
            unread = pairs[number][0].unread + pairs[number][1].unread
            if unread and isinstance(one, int):  # a relation on schemas
                answers[number][relation] = Answer("undecided", open=unread[:most])
    return [{name: each.get(name, _UNTYPED) for name in relations} for each in answers]


def _judged(
    questions: _Questions, flaw: Flaw, relation: str, left: Type, right: Type
) -> tuple[Difference, bool]:
    """With whether it is certain, as a flaw in subtyping is once admission has confirmed it."""
    reasons = Reasons(questions.facts, flaw, left, right)
    if relation != "subtype":
        return reasons.of_types(), not flaw.is_doubt
    if example := counterexample(questions.facts, questions.suspicions, flaw, left, right):
        return reasons.of_schemas()._replace(counterexample=example), True
    return reasons.left_open(), False


def _answer(judged: Iterator[tuple[Difference, bool]], most: int) -> Answer:
    certain: dict[tuple[str, str], Difference] = {}
    uncertain: dict[tuple[str, str], Difference] = {}
    for difference, is_certain in judged:
        (certain if is_certain else uncertain).setdefault(difference[:2], difference)
        if len(certain) == most:
            break
    refuted = {path for path, _ in certain}
    left_open = [each for each in uncertain.values() if each.path not in refuted]
    holds: Holds = "no" if certain else "undecided" if uncertain else "yes"
    return Answer(holds, tuple(certain.values()), tuple(left_open[:most]))


class _Questions:
    def __init__(self, pairs: Sequence[tuple[Type, Type]], relations: Sequence[str]) -> None:
        self.facts = Facts()
        self.suspicions = Suspicions(self.facts)
        self._schemas = SchemaFacts(self.facts)
        self._constraints = ConstraintFacts(self.facts, self._schemas)
        self._sides: dict[Type, int] = {}
        for number, pair in enumerate(pairs):
            for relation in relations:
                self.facts.add("question", number, relation, *map(self._side, pair))
        self._constraints.finish()

    def _side(self, subject: Type) -> int:
        if subject not in self._sides:
            side = self._sides[subject] = len(self._sides)
            self.facts.add("side_schema", side, self._constraints.state(enforced(subject)).id)
            if subject.cel:
                self.facts.add("side_given", side, self._numbered(subject.cel, subject))
            else:
                node = self._schemas.state(subject.schema).id
                self.facts.add("side_declared", side, quote(subject.name), node)
        return self._sides[subject]

    def _numbered(self, part: Value, subject: Type) -> Value:
        if not isinstance(part, Term):
            return part
        if is_struct(part):
            node = self._schemas.state(subject.nodes[part.number(2)])
            return Term(part.name, (*part.args[:2], node.id))
        return Term(part.name, tuple(self._numbered(each, subject) for each in part.args))

    def solved(self) -> Atoms:
        atoms = self._solve()
        for value, node in atoms["untried"]:
            self._constraints.trial(expect(int, value), expect(int, node))
        for suspicion in atoms["unexamined"]:
            self.suspicions.examine(*suspicion)
        return self._solve() if atoms["untried"] or atoms["unexamined"] else atoms

    def _solve(self) -> Atoms:
        program = Program()
        program.ground(rule_files(*RULE_FILES), self.facts.rows)
        return {name: program.atoms(name, arity) for name, arity in (READ | _WANTED).items()}

    def solved_by(self, solve: Solver) -> Iterator[Atoms]:
        """Its `subtype` is the printed one. If that is undecided, once more with it failing."""
        atoms, rows = solve(self.facts.rows), self.facts.rows
        while asked := atoms["unanswered"]:
            types = {n: Type("", self.facts.thing(n, Node).schema) for pair in asked for n in pair}
            found = relate([(types[left], types[right]) for left, right in asked], ["subtype"], 1)
            for pair, answers in zip(asked, found, strict=True):
                self.facts.add("answered", *pair, answers["subtype"].holds)
            atoms = solve(rows)
        yield atoms
        if undecided := [(*row[:2], "no") for row in rows["answered"] if row[2] == "undecided"]:
            yield solve({**rows, "answered": rows["answered"] + undecided})
