"""`why` for a hazard: its derivation in the one model that is its witness."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.engine.search import on_terms
from kro_logic.engine.terms import Term
from kro_logic.features.policies.program import Places, restated
from kro_logic.features.policies.trees import Subject, Tracer, subject_of, texts_of
from kro_logic.model.compiled import Model
from kro_logic.rulebook.checks import Rule
from kro_logic.rulebook.files import rule_files
from kro_logic.search import solving
from kro_logic.search.replay import Replay
from kro_logic.search.report import Confirmed, Report
from kro_logic.search.space import Extent

# The steps of kro's runtime. The evaluator's bookkeeping shows only in full.
_SHOWN = re.compile(
    "stalls|meets_error|runs|included|excluded|skipped|gate|evaluates|input_value|writes|breaks"
    "|refused|collides|homeless|no_json_form|template_flaw|depends_on"
)


def hazard_subjects(rgds: Sequence[Model], rule: Rule, options: Options) -> Iterator[Subject]:
    for compiled, number, finding, _ in _Tracing(rgds, rule, options).findings():
        yield subject_of(finding, partial(_tree, compiled, number, rule, options))


def _tree(
    compiled: Model, number: int, rule: Rule, options: Options, line: int, in_full: bool
) -> Iterator[str]:
    """The RGD is searched again by itself, since a model holds all the RGDs of its batch."""
    tracing = _Tracing([compiled], rule, options)
    for *_, hazard in list(tracing.findings())[number : number + 1]:
        yield from tracing.tree(hazard, line, in_full)


class _Tracing(solving.Search):
    def __init__(self, rgds: Sequence[Model], rule: Rule, options: Options) -> None:
        batch = restated(rgds, options)
        super().__init__(batch, Extent(options.show_notes, rule.name == "absent-spec", True, True))
        self._rule = rule
        self._choices: dict[int, tuple[solving.Goal, solving.Attempt, list[Term]]] = {}

    def findings(self) -> Iterator[tuple[Model, int, Finding, Confirmed]]:
        if not self.spaces:
            return
        self.ground([self._rule.file])
        confirmed = self.confirmed()
        reaches = self.reaches(confirmed)
        for rgd, space in self.spaces.items():
            report, numbers = Report(space, self._batch.facts), count()
            for hazard in confirmed[rgd]:
                finding = report.finding(hazard, reaches.get((rgd, hazard.fault), "some"))
                yield space.compiled, next(numbers), finding, hazard

    def _replayed(
        self, goal: solving.Goal, attempt: solving.Attempt, choices: list[Term], replay: Replay
    ) -> Confirmed | None:
        if hazard := super()._replayed(goal, attempt, choices, replay):
            self._choices[id(hazard)] = goal, attempt, choices
        return hazard

    def tree(self, hazard: Confirmed, line: int, in_full: bool) -> Iterator[str]:
        goal, attempt, choices = self._choices[id(hazard)]
        assumed = [*goal.assumptions(attempt)[:1], *self._assuming("sharing", self.spaces)]
        stated = self._solver.as_facts(assumed, "picks", choices)
        functions = {name: on_terms(each) for name, each in self._lexicon.functions().items()}
        texts = texts_of([*rule_files("search"), self._rule.file])
        tracer = Tracer(
            stated, _Inputs(self._batch.facts), texts, self._rule.file, _SHOWN, functions
        )
        about = goal.rgd, hazard.fault, hazard.place
        for name in ("hazard", "hazard_without_spec"):
            if about in stated.atoms(name, 3):
                yield from tracer.lines(Term(name, about), line, in_full)


class _Inputs(Places):
    """An input is called by its field."""

    def name(self, place: Any) -> str:
        thing = self.things[place] if type(place) is int and 0 <= place < len(self.things) else None
        field = getattr(thing, "field", None)
        return (field.name or "schema") if field else super().name(place)
