"""Putting the conditions of findings to the search: a witness, a proof, or neither."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from kro_logic.cel.parser import parse
from kro_logic.cel.syntax import CelSyntaxError
from kro_logic.cel.values import MAPS, entries_of, from_json
from kro_logic.engine.terms import Term, Value
from kro_logic.features.policies.addresses import Operand, evaluated
from kro_logic.features.policies.formulas import (
    Formula,
    Some,
    Summary,
    all_of,
    as_cel,
    needed_of,
    parts_of,
    resources_in,
    simplified,
    some,
    written,
)
from kro_logic.features.policies.program import PolicyProgram
from kro_logic.runtime.results import Object

if TYPE_CHECKING:
    from kro_logic.search.conditions import Answer

Verdict = Literal["violated", "passed", "undecided"]
Question = tuple[int, str]  # a resource, and what no object of it should meet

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
    asked: list[str] = field(default_factory=list)  # the conditions that were searched


class Deciding:
    def __init__(self, model: PolicyProgram) -> None:
        self._model = model

    def decide(self, claims: Sequence[Claim]) -> None:
        pending = []
        for claim in claims:
            for way in claim.ways:
                for case in parts_of(way.closed, False):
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
            claim.asked += (f"on `{self._name(own)}`: {text}" for own, text in questions)
            found = [(own, answers[own, text]) for own, text in questions if (own, text) in answers]
            if claim.verdict == "violated" or any(each.verdict == "holds" for _, each in found):
                continue
            if not any(self._shows(claim, way, own, answer) for own, answer in found):
                is_joint = len({*resources_in(written(case))}) > 1
                claim.reason = claim.reason or (_SEVERAL if is_joint else _UNPROVED)
        for claim in (each for each in claims if each.reason and each.verdict == "passed"):
            claim.verdict = "undecided"

    def _questions(self, case: Formula, way: Way) -> list[Question]:
        """The case cannot be met unless each of these can."""
        present, formula = _opened(case)
        named = {*resources_in(written(formula)), *([] if way.anchor is None else [way.anchor])}
        for own in named - present:
            _, resource = self._model.resources[own]
            is_conditional = self._model.program.holds(Term("conditional", (own,)))
            present.update(
                [own] * (not (is_conditional or resource.is_collection or resource.external))
            )
        needs = ((own, simplified(needed_of(own, formula))) for own in sorted(present))
        return [(own, as_cel(written(each), "object")) for own, each in needs]

    def _answers(self, questions: list[Question]) -> dict[Question, Answer]:
        if not questions:
            return {}
        from kro_logic.search.conditions import Condition, ask

        conditions = {}
        for own, text in dict.fromkeys(questions):
            try:
                tree = parse(f"!({text})")
            except CelSyntaxError:  # too long or too deep for CEL
                continue
            conditions[own, text] = Condition(*self._model.resources[own], tree, is_stored=False)
        return dict(zip(conditions, ask(self._model.batch, [*conditions.values()]), strict=True))

    def _shows(self, claim: Claim, way: Way, own: int, answer: Answer) -> bool:
        """Whether the witness meets the whole condition, and not only the part that was asked."""
        if answer.witness is None:
            return False
        needed = {*resources_in(written(way.closed))}
        objects = {own: [answer.data or {}]}
        is_alone = needed <= {own} and not self._model.resources[own][1].is_collection
        if not is_alone:
            objects = self._rendered(own, answer.witness, needed)
        names: dict[str, object] = {}
        for resource, found in objects.items():
            names[f"all{resource}"] = values = list(map(from_json, found))
            names.update((f"one{resource}", each) for each in values[:1])
        for chosen in _choices(sorted(way.summaries, key=lambda each: each[:2]), names):
            if _evaluated(way.formula, chosen) is True:
                claim.verdict, claim.witness = "violated", answer.witness
                claim.values = _values(way, chosen)
                return True
        return False

    def _rendered(self, own: int, witness: Object, needed: set[int]) -> dict[int, list[Object]]:
        """Without the resources of which it is not known what they render."""
        from kro_logic.runtime.prepared import Runtime
        from kro_logic.runtime.reconciling import Run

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

    def _name(self, own: int) -> str:
        return self._model.resources[own][1].id


def _opened(formula: Formula) -> tuple[set[int], Formula]:
    """The resources that must have an object, and what must hold of those objects."""
    present, kept, pending = set[int](), [], [formula]
    while pending:
        for part in parts_of(pending.pop(), True):
            own = part.summary.resource if isinstance(part, Some) else None
            if isinstance(part, Some) and own is not None and own not in present:
                present.add(own)
                pending.append(part.part)
            else:
                kept.append(part)
    return present, all_of(kept)


def _choices(summaries: list[Summary], names: dict[str, object]) -> Iterator[dict[str, object]]:
    if not summaries:
        yield names
        return
    summary, *others = summaries
    among = _evaluated(summary.among, names) if _evaluated(summary.guard, names) is True else []
    variables = as_cel(summary.names).split(", ")
    if isinstance(among, list):
        members = [pair[-len(variables) :] for pair in enumerate(among)]
    else:
        entries = entries_of(among) if isinstance(among, MAPS) else ()
        members = [pair[: len(variables)] for pair in entries]
    for member in members:
        chosen = names | dict(zip(variables, member, strict=True))
        if _evaluated(summary.filter, chosen) is True:
            yield from _choices(others, chosen)


def _evaluated(formula: Formula, names: dict[str, object]) -> object:
    return formula if isinstance(formula, bool) else evaluated(as_cel(written(formula)), names)


def _values(way: Way, names: dict[str, object]) -> dict[Value, object]:
    found = ((term, _evaluated(each.code, names)) for term, each in way.operands.items())
    return {term: value for term, value in found if value is not None}
