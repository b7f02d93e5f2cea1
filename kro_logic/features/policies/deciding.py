"""Putting the conditions of findings to the search: a witness, a proof, or neither."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple

from kro_logic.cel.logic import (
    AND,
    NOT,
    OR,
    UNKNOWABLE,
    Formula,
    call,
    ident,
    negation,
    parts_of,
    rebuilt,
    tree_of,
    whatever_else,
)
from kro_logic.cel.syntax import Expr
from kro_logic.cel.unparsing import source_of
from kro_logic.cel.values import MAPS, entries_of, from_json
from kro_logic.engine.terms import Term, Value
from kro_logic.features.policies.addresses import Operand
from kro_logic.features.policies.formulas import (
    EVERY,
    ONE,
    Summary,
    all_of,
    evaluated,
    resources_in,
    simplified,
    some,
)
from kro_logic.features.policies.program import PolicyProgram
from kro_logic.runtime.prepared import Runtime
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Object
from kro_logic.search.conditions import Answer, Condition, ask

Verdict = Literal["violated", "passed", "undecided"]
Question = tuple[int, Expr]  # a resource, and what no object of it should meet

_LARGEST = 20_000  # nodes of a condition that is searched
_UNPROVED = "no instance was found that does, but not all could be ruled out"
_SEVERAL = "it turns on several resources at once"
_REFUSED = "kro refuses this RGD, so it has no instances to try"


class Way(NamedTuple):
    """A finding holds if this formula does, for some member of each of the summaries."""

    formula: Formula
    summaries: set[Summary]
    operands: dict[Value, Operand]  # whose values the finding tells
    anchor: int | None  # the resource that the finding lies in

    @property
    def closed(self) -> Formula:
        return simplified(some(self.summaries, self.formula))


@dataclass
class Claim:
    """A finding that a policy's rules may derive."""

    atom: Term
    ways: list[Way] = field(default_factory=list)
    reason: str = ""  # why it cannot pass, even if no way is open
    verdict: Verdict = "passed"
    witness: Object | None = None
    values: dict[Value, object] = field(default_factory=dict)  # of the operands, on the witness
    asked: list[tuple[str, Expr]] = field(default_factory=list)  # by a resource's id

    def sought(self) -> list[str]:
        return [f"on `{name}`: {source_of(tree)}" for name, tree in dict.fromkeys(self.asked)]


class Deciding:
    def __init__(self, model: PolicyProgram) -> None:
        self._model = model

    def decide(self, claims: Sequence[Claim]) -> None:
        pending = []
        for claim in claims:
            for way in claim.ways:
                for case in parts_of(way.closed, OR):
                    questions = [] if isinstance(case, bool) else self._questions(case, way)
                    is_refused = any(self._is_refused(own) for own, _ in questions)
                    if case is True or (is_refused and _opened(case)[1] is True):
                        claim.verdict, claim.values = "violated", _values(way, {})
                    elif is_refused:
                        claim.reason = _REFUSED
                    elif case is not False:
                        pending.append((claim, way, case, questions))
        pending = [each for each in pending if each[0].verdict != "violated"]
        answers = self._answers([question for *_, questions in pending for question in questions])
        for claim, way, case, questions in pending:
            claim.asked += ((self._model.resources[own][1].id, tree) for own, tree in questions)
            found = [(each[0], answers[each]) for each in questions if each in answers]
            if claim.verdict == "violated" or any(each.verdict == "holds" for _, each in found):
                continue
            if not any(self._shows(claim, way, own, answer) for own, answer in found):
                is_joint = len(resources_in(case)) > 1
                claim.reason = claim.reason or (_SEVERAL if is_joint else _UNPROVED)
        for claim in (each for each in claims if each.reason and each.verdict == "passed"):
            claim.verdict = "undecided"

    def _questions(self, case: Formula, way: Way) -> list[Question]:
        """The case cannot be met unless each of these can."""
        present, formula = _opened(case)
        named = resources_in(formula).union([] if way.anchor is None else [way.anchor])
        for own in named - present:
            _, resource = self._model.resources[own]
            is_conditional = self._model.program.holds(Term("conditional", (own,)))
            if not (is_conditional or resource.is_collection or resource.external):
                present.add(own)
        return [(own, self._needed_of(own, formula)) for own in sorted(present)]

    def _needed_of(self, own: int, formula: Formula) -> Expr:
        """What the formula implies of one object: all that it says of any other goes its way."""
        is_single = not self._model.resources[own][1].is_collection

        def of_object(node: Expr) -> Expr | None:
            if is_single and _looped_over(node) == own:
                return rebuilt(node.args[1], of_object)
            if node.kind == "ident" and resources_in(node):
                return ident("object" if node.name == f"{ONE}{own}" else UNKNOWABLE)
            return None

        return tree_of(
            simplified(negation(whatever_else(rebuilt(tree_of(formula), of_object), False)))
        )

    def _answers(self, questions: list[Question]) -> dict[Question, Answer]:
        conditions = {
            (own, tree): Condition(*self._model.resources[own], call(NOT, tree), is_stored=False)
            for own, tree in dict.fromkeys(questions)
            if not any(islice(tree.walk(), _LARGEST, None))
        }
        return dict(zip(conditions, ask(self._model.batch, [*conditions.values()]), strict=True))

    def _shows(self, claim: Claim, way: Way, own: int, answer: Answer) -> bool:
        """Whether the witness meets the whole condition, and not only the part that was asked."""
        if answer.witness is None:
            return False
        needed = resources_in(way.closed)
        objects = {own: [answer.data or {}]}
        is_alone = needed <= {own} and not self._model.resources[own][1].is_collection
        if not is_alone:
            objects = self._rendered(own, answer.witness, needed)
        names: dict[str, object] = {}
        for resource, found in objects.items():
            names[f"{EVERY}{resource}"] = values = list(map(from_json, found))
            names.update((f"{ONE}{resource}", each) for each in values[:1])
        for chosen in _choices(sorted(way.summaries, key=lambda each: each[:2]), names):
            if evaluated(way.formula, chosen) is True:
                claim.verdict, claim.witness = "violated", answer.witness
                claim.values = _values(way, chosen)
                return True
        return False

    def _rendered(self, own: int, witness: Object, needed: set[int]) -> dict[int, list[Object]]:
        """Without the resources of which it is not known what they render."""
        compiled, _ = self._model.resources[own]
        runtime = Runtime(compiled)
        run = Run(runtime, runtime.admit(witness)[0], assume_ready=True, assume_rendered=True)
        results = {
            each: run.resource(resource.id)
            for resource, each in compiled.resource_ids.items()
            if each in needed
        }
        return {n: [*r.objects] for n, r in results.items() if r.state in ("rendered", "skipped")}

    def _is_refused(self, own: int) -> bool:
        return self._model.resources[own][0].verdict == "refused"


def _looped_over(part: Formula) -> int | None:
    """The resource, if it says that some object of one meets a condition."""
    tree = tree_of(part)
    is_loop = (tree.kind, tree.name) == ("macro", "exists") and tree.args[0].name.startswith(EVERY)
    return min(resources_in(tree.args[0])) if is_loop else None


def _opened(formula: Formula) -> tuple[set[int], Formula]:
    """The resources that must have an object, and what must hold of those objects."""
    present, kept, pending = set[int](), [], [formula]
    while pending:
        for part in parts_of(pending.pop(), AND):
            if (own := _looped_over(part)) is not None and own not in present:
                present.add(own)
                pending.append(simplified(tree_of(part).args[1]))
            else:
                kept.append(part)
    return present, all_of(kept)


def _choices(summaries: list[Summary], names: dict[str, object]) -> Iterator[dict[str, object]]:
    if not summaries:
        yield names
        return
    summary, *others = summaries
    among = evaluated(summary.among, names) if evaluated(summary.guard, names) is True else []
    variables = summary.names
    if isinstance(among, list):
        members = [pair[-len(variables) :] for pair in enumerate(among)]
    else:
        entries = entries_of(among) if isinstance(among, MAPS) else ()
        members = [pair[: len(variables)] for pair in entries]
    for member in members:
        chosen = names | dict(zip(variables, member, strict=True))
        if evaluated(summary.filter, chosen) is True:
            yield from _choices(others, chosen)


def _values(way: Way, names: dict[str, object]) -> dict[Value, object]:
    found = ((term, evaluated(each.code, names)) for term, each in way.operands.items())
    return {term: value for term, value in found if value is not None}
