"""Putting pairs of types to relations."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from kro_logic.base.schema import Schema
from kro_logic.engine.program import Program, Rows
from kro_logic.engine.terms import Term, Value, expect, quote
from kro_logic.model.facts.schemas import SchemaFacts
from kro_logic.model.facts.store import Facts
from kro_logic.model.phrases import is_struct
from kro_logic.rulebook.files import rule_files
from kro_logic.search.subtyping.answers import Answer, Difference, Holds, Type
from kro_logic.search.subtyping.constraint_facts import ConstraintFacts
from kro_logic.search.subtyping.counterexamples import counterexample
from kro_logic.search.subtyping.dialect import enforced
from kro_logic.search.subtyping.flaws import Atoms, Flaw, Trails
from kro_logic.search.subtyping.reasons import Reasons

BUILT_IN = ("nominal", "same_shape", "assignable", "subtype")
TYPE_RULES = ("types/cel_types.lp", "types/relations.lp", "types/equivalence.lp")
RULE_FILES = (*TYPE_RULES, "types/assignability.lp", "types/writability.lp", "relations")
READ = {"posed": 4, "mismatch": 4, "doubt": 4, "trail": 6, "untried": 2}
MOST_DIFFERENCES = 20
_PAIRS_AT_ONCE = 400
_MOST_FLAWS = 200  # looked at for one answer
_UNTYPED = Answer("undecided", open=(Difference("", "one side has no type"),))

Solver = Callable[[Rows], Atoms]


def solve_built_in(rows: Rows) -> Atoms:
    program = Program()
    program.ground(rule_files(*RULE_FILES), rows)
    return {name: program.atoms(name, arity) for name, arity in READ.items()}


def relate(
    pairs: Sequence[tuple[Type, Type]],
    relations: Sequence[str] = BUILT_IN,
    most: int = MOST_DIFFERENCES,
    solve: Solver = solve_built_in,
) -> list[dict[str, Answer]]:
    """Each pair's answers by relation, with at most `most` differences in each."""
    starts = range(0, len(pairs), _PAIRS_AT_ONCE)
    batches = (pairs[start : start + _PAIRS_AT_ONCE] for start in starts)
    return [answers for batch in batches for answers in _relate(batch, relations, most, solve)]


def _relate(
    pairs: Sequence[tuple[Type, Type]], relations: Sequence[str], most: int, solve: Solver
) -> list[dict[str, Answer]]:
    questions = _Questions()
    for number, (left, right) in enumerate(pairs):
        sides = questions.side(left), questions.side(right)
        for relation in relations:
            questions.facts.add("question", number, relation, *sides)
    atoms = questions.solved(solve)

    trails, facts = Trails(atoms), questions.facts
    answers: list[dict[str, Answer]] = [dict.fromkeys(relations, _UNTYPED) for _ in pairs]
    for question, name, one, other in atoms["posed"]:
        number = expect(int, question)
        flaws = islice(trails.flaws(name, one, other), _MOST_FLAWS)
        judged = (_judged(facts, flaw, str(name), *pairs[number]) for flaw in flaws)
        answers[number][str(name)] = _answer(judged, most)
    return answers


def _judged(
    facts: Facts, flaw: Flaw, relation: str, left: Type, right: Type
) -> tuple[Difference, bool]:
    """With whether it is certain, as a flaw in subtyping is once admission has confirmed it."""
    reasons = Reasons(facts, left, right)
    if relation != "subtype":
        return reasons.of_types(flaw), not flaw.is_doubt
    example = counterexample(facts, flaw, left, right)
    return (reasons.refuted(flaw, example), True) if example else (reasons.left_open(flaw), False)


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
    def __init__(self) -> None:
        self.facts = Facts()
        self._schemas = SchemaFacts(self.facts)
        self._constraints = ConstraintFacts(self.facts, self._schemas)
        self._sides: dict[Type, int] = {}

    def side(self, subject: Type) -> int:
        if subject not in self._sides:
            side = self._sides[subject] = len(self._sides)
            self.facts.add("side_schema", side, self._constraints.state(enforced(subject)).id)
            if subject.cel:
                self.facts.add("side_given", side, self._numbered(subject.cel, subject))
            else:
                node = self._node(subject.schema)
                self.facts.add("side_declared", side, quote(subject.name), node)
        return self._sides[subject]

    def _numbered(self, part: Value, subject: Type) -> Value:
        if not isinstance(part, Term):
            return part
        if is_struct(part):
            return Term(part.name, (*part.args[:2], self._node(subject.nodes[part.number(2)])))
        return Term(part.name, tuple(self._numbered(each, subject) for each in part.args))

    def _node(self, schema: Schema) -> int:
        return self._schemas.state(schema).id

    def solved(self, solve: Solver) -> Atoms:
        self._constraints.finish()
        atoms = solve(self.facts.rows)
        if not atoms["untried"]:
            return atoms
        for value, node in atoms["untried"]:
            self._constraints.trial(expect(int, value), expect(int, node))
        return solve(self.facts.rows)
