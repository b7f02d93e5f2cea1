"""From what one policy derived to its claims, and from their verdicts to findings."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace

from kro_logic.base.findings import Finding
from kro_logic.engine.terms import Term, Value, encode, expect
from kro_logic.features.policies.addresses import Addresses
from kro_logic.features.policies.conditions import Conditions, Step
from kro_logic.features.policies.deciding import Claim, Way
from kro_logic.features.policies.forbidding import Forbidding, problem_of
from kro_logic.features.policies.formulas import Inexact, all_of
from kro_logic.features.policies.loading import Loaded, message_problem
from kro_logic.features.policies.program import UNSETTLED, PolicyPhrases, PolicyProgram
from kro_logic.model.facts.expressions import ExprNode
from kro_logic.model.wording import Wording
from kro_logic.source.document import Document

_OWN = ("related", "hint", "candidate", "choice")
_UNKNOWABLE = "this depends on the instance or the cluster"
_COMPUTED = "the policy computes with something that the instance decides"
_ABSENCE = Term("absence")


class Reading:
    """Its `claims` must be decided before its findings are asked for."""

    def __init__(self, model: PolicyProgram, addresses: Addresses, policy: Loaded) -> None:
        self._model = model
        self._policy = policy
        self._rules = policy.rewritten
        self._messages = {message.name: message for message in policy.rule.messages}
        self._phrases = PolicyPhrases(model.places, self._attached)
        self._wording = Wording(model.places, self._attached, self._messages, self._phrases)
        self._conditions = Conditions(model, addresses, self._rules)
        self.claims: dict[tuple[Value, Value], Claim] = {}
        for detail, place, _ in model.program.atoms(f"{policy.prefix}forbid", 3):
            if self._anchor(place) is None and not model.places.is_value(place):
                raise policy.mistake("forbid", detail, "the second argument must be a value")
        for body in self._rules.reports:
            for step in self._conditions.steps(body):
                self._claim(step)

    def findings(self) -> Iterator[tuple[Term, Finding]]:
        """Each with its atom. What is decided is not also undecided."""
        atoms, prefix = self._model.program.atoms, self._rules.prefix
        swayed = [
            *self._conditions.swayed(),
            *(each.args[0] for (each,) in atoms(f"{prefix}doubt", 1)),
        ]
        doubts = {
            id(at.source): (place, at)
            for place in swayed
            for at in self._model.places.locate(place)
        }
        doubted = {(at.span().file, at.source.name) for _, at in doubts.values()}
        rule = self._policy.rule
        for place, at in doubts.values():
            about = rule.summary.removesuffix(".")
            finding = Finding(rule.name, "policy", rule.severity, about, at.span(), at.source.name)
            yield Term("open_ended", (place,)), finding.doubted(_COMPUTED)
        stated = atoms(f"{prefix}stated", 2)
        for row in stated:
            yield from ((Term(f"{prefix}stated", row), f) for f in self.worded("finding", *row))
        unshaped = set()  # one doubt is enough for a value whose shape is not known
        for claim in (each for each in self.claims.values() if each.verdict != "passed"):
            for finding in self.told(claim):
                if claim.verdict == "undecided":
                    if isinstance(place := claim.atom.args[1], Term) and place.name == "inner":
                        if finding.span in unshaped:
                            continue
                        unshaped.add(finding.span)
                    finding = finding.doubted(claim.reason)
                elif (finding.span.file, finding.document) in doubted and self._rules.aggregated:
                    finding = finding.doubted(_COMPUTED)
                yield claim.atom, finding
        name = f"{self._policy.prefix}undecided"
        for row in (each for each in atoms(name, 2) if each not in stated):
            own = self.claims.get((row[0], row[1]))
            if not own or (own.verdict == "passed" and not self._policy.asks_what_is_known):
                found = self.worded("undecided", *row)
                yield from ((Term(name, row), each.doubted(_UNKNOWABLE)) for each in found)

    def told(self, claim: Claim) -> Iterator[Finding]:
        predicate = claim.atom.name.removeprefix(self._rules.prefix)
        detail, place, *rest = claim.atom.args
        chosen = {term: _text(value) for term, value in claim.values.items()}
        for finding in self.worded(predicate, detail, place, chosen):
            if rest and claim.witness and place in claim.values:
                shown = json.dumps(claim.values[place], ensure_ascii=False, default=str)
                finding = replace(finding, label=f"an instance makes this `{shown}`")
            yield replace(finding, witness=claim.witness)

    def _claim(self, step: Step) -> None:
        assert step.body.head
        atom = step.atom(step.body.head)
        name = step.body.head.name
        detail, place, *test = atom.args
        claim = self.claims.setdefault(
            (detail, place), Claim(Term(self._rules.prefix + name, atom.args))
        )
        if test and test[0] != _ABSENCE and (problem := problem_of(test[0], self._policy.values)):
            raise self._policy.mistake(name, detail, problem)
        conditions = self._conditions
        try:
            formula, summaries = conditions.of_report(step)
            if formula is False:
                return
            operands = {
                term: each for term in _unsettled(detail) if (each := conditions.operand(term))
            }
            if test and test[0] != _ABSENCE and (value := conditions.operand(test[1])):
                forbidding = Forbidding(self._model, conditions, self._policy.values, summaries)
                formula = all_of([formula, forbidding.passes(place, value, expect(Term, test[0]))])
                operands[place] = value
            claim.ways.append(Way(formula, summaries, operands, self._anchor(place)))
        except Inexact as error:
            claim.reason = str(error)

    def _anchor(self, place: Value) -> int | None:
        while isinstance(place, Term) and place.args:
            place = place.args[0]
        at = self._model.stated.written.get(place) if isinstance(place, int) else None
        return at.owner if at and at.owner in self._model.resources else None

    def worded(
        self, predicate: str, detail: Value, place: Value, chosen: Mapping[Value, str] | None = None
    ) -> Iterator[Finding]:
        if problem := message_problem(detail, self._messages):
            raise self._policy.mistake(predicate, detail, problem)
        places = self._model.places
        locations = places.locate(place)
        # The core states some expressions a second time, with no place.
        things = places.things[place : place + 1] if isinstance(place, int) else []
        if not locations and not any(isinstance(each, ExprNode) for each in things):
            problem = f"`{encode(place)}` is not a place, such as a value"
            raise self._policy.mistake(predicate, detail, problem)
        for position, at in enumerate(locations):
            self._phrases.chosen = chosen or {}
            try:
                finding = self._wording.finding(expect(Term, detail), place, at, position)
            except (LookupError, TypeError, AttributeError, ValueError):
                problem = f"the arguments of `{detail}` do not suit the slots of its message"
                raise self._policy.mistake(predicate, detail, problem) from None
            if not (isinstance(at.source, Document) and at.source.is_unknown(finding.span)):
                yield finding

    def _attached(self, name: str, arity: int) -> list[tuple[Value, ...]]:
        prefixes = (self._policy.prefix, self._rules.prefix) if name in _OWN else ()
        rows = (row for each in prefixes for row in self._model.program.atoms(each + name, arity))
        return [*dict.fromkeys(rows)]


def _unsettled(term: Value) -> Iterator[Value]:
    if isinstance(term, Term):
        yield from (
            [term] if term.name in UNSETTLED else (e for a in term.args for e in _unsettled(a))
        )


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str)
