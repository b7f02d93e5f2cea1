"""From what one policy derived to its findings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from kro_logic.base.findings import Finding
from kro_logic.engine.terms import Term, encode
from kro_logic.features.policies.facts import Written
from kro_logic.features.policies.loading import Loaded, message_problem
from kro_logic.features.policies.program import PolicyPhrases, PolicyProgram
from kro_logic.model.facts.expressions import ExprNode
from kro_logic.model.wording import Wording
from kro_logic.source.document import Document

_OWN = ("related", "hint", "candidate", "choice")
_UNKNOWABLE = "this depends on the instance or the cluster"
_TESTS = "`below(Number)`, `above(Number)`, `equal(Constant)` or `unequal(Constant)`"


class Goal(NamedTuple):
    """A `forbid` atom: an instance is sought that makes a value pass the test."""

    finding: Finding
    value: Any
    written: Written
    steps: tuple[Any, ...]  # from `written` down to the value; what is no text or int is any key
    test: Term
    atom: Term


def undecided(finding: Finding, reason: str) -> Finding:
    return replace(
        finding,
        severity="note" if finding.severity == "note" else "warning",
        message=f"could not decide whether {finding.message}",
        label=reason,
        undecided=True,
    )


class Reading:
    def __init__(self, model: PolicyProgram, policy: Loaded) -> None:
        self._model = model
        self._policy = policy
        self._messages = {message.name: message for message in policy.rule.messages}
        phrases = PolicyPhrases(model.places, self._attached)
        self._wording = Wording(model.places, self._attached, self._messages, phrases)

    def findings(self) -> Iterator[Finding]:
        return (finding for _, finding in self.derived())

    def derived(self) -> Iterator[tuple[Term, Finding]]:
        """Each finding with its atom. What is decided is not also undecided."""
        doubting = self._policy.doubting
        sources = [(self, "finding"), (self, "undecided")]
        sources += [(Reading(self._model, doubting), "finding")] if doubting else []
        seen: set[tuple[Any, ...]] = set()
        for position, (reading, name) in enumerate(sources):
            rows = [row for row in reading.atoms(name, 2) if row not in seen]
            seen.update(rows)
            for row in rows:
                atom = Term(reading._policy.vetted.prefix + name, row)
                for finding in reading.worded(name, *row):
                    yield atom, undecided(finding, _UNKNOWABLE) if position else finding

    def goals(self) -> Iterator[Goal]:
        for detail, value, test in sorted(self.atoms("forbid", 3), key=str):
            found = self._model.places.written(value)
            if not found:
                raise self._policy.mistake("forbid", detail, "the second argument must be a value")
            if not _is_test(test):
                raise self._policy.mistake("forbid", detail, f"`{test}` is not {_TESTS}")
            atom = Term(self._policy.vetted.prefix + "forbid", (detail, value, test))
            for finding in self.worded("forbid", detail, value):
                yield Goal(finding, value, *found, test, atom)

    def atoms(self, name: str, arity: int) -> list[tuple[Any, ...]]:
        return self._model.program.atoms(self._policy.vetted.prefix + name, arity)

    def worded(self, predicate: str, detail: Any, place: Any) -> Iterator[Finding]:
        if problem := message_problem(detail, self._messages):
            raise self._policy.mistake(predicate, detail, problem)
        places = self._model.places
        locations = places.locate(place)
        # The core states some expressions a second time, with no place.
        if not locations and not any(isinstance(t, ExprNode) for t in _thing(places.things, place)):
            problem = f"`{encode(place)}` is not a place, such as a value"
            raise self._policy.mistake(predicate, detail, problem)
        for position, at in enumerate(locations):
            try:
                finding = self._wording.finding(detail, place, at, position)
            except (LookupError, TypeError, AttributeError, ValueError):
                problem = f"the arguments of `{detail}` do not suit the slots of its message"
                raise self._policy.mistake(predicate, detail, problem) from None
            if not (isinstance(at.source, Document) and at.source.is_unknown(finding.span)):
                yield finding

    def _attached(self, name: str, arity: int) -> list[tuple[Any, ...]]:
        return self.atoms(name, arity) if name in _OWN else []


def _thing(things: list[Any], place: Any) -> list[Any]:
    return things[place : place + 1] if isinstance(place, int) else []


def _is_test(test: Any) -> bool:
    match test:
        case Term("below" | "above", (int(),)):
            return True
        case Term("equal" | "unequal", (int() | str() | Term("true" | "false", ()),)):
            return True
    return False
