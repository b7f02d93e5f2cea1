"""`why` for a hazard: its derivation in the one model that is its witness."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from kro_logic.engine.terms import Term, Value
from kro_logic.features.policies.program import Places
from kro_logic.features.policies.trees import Subject, Tracer, subject_of, texts_of
from kro_logic.model.batch import Batch
from kro_logic.model.compiled import Model
from kro_logic.rulebook.checks import Rule
from kro_logic.rulebook.files import rule_files
from kro_logic.search.hazards import hazards, search_for
from kro_logic.search.solving import Attempt

# The steps of kro's runtime. The evaluator's bookkeeping shows only in full.
_SHOWN = re.compile(
    "stalls|meets_error|runs|included|excluded|skipped|gate|evaluates|input_value|writes|breaks"
    "|refused|collides|homeless|no_json_form|template_flaw|depends_on"
)


def hazard_subjects(batch: Batch, rule: Rule) -> Iterator[Subject]:
    numbers: Counter[Model] = Counter()
    for compiled, finding, witness in hazards(search_for(batch, [rule])):
        if witness:
            yield subject_of(finding, partial(_tree, compiled, numbers[compiled], rule, batch))
            numbers[compiled] += 1


def _tree(
    compiled: Model, number: int, rule: Rule, batch: Batch, line: int, in_full: bool
) -> Iterator[str]:
    """The RGD is searched again by itself, since a model holds all the RGDs of its batch."""
    search = search_for(batch.apart([compiled]), [rule])
    for witness in [each for _, _, each in hazards(search) if each][number : number + 1]:
        aim = witness.goal.assumptions(Attempt(witness.grade, witness.place))
        assumed = [*aim, *search.assuming("sharing", search.spaces)]
        stated = search.solver.as_facts(assumed, "picks", witness.choices)
        texts = texts_of([*rule_files("search"), rule.file])
        places = _Inputs(search.batch.facts)
        tracer = Tracer(stated, places, texts, rule.file, _SHOWN, search.functions)
        about = *witness.claim, witness.place
        for name in ("hazard", "conjecture", "hazard_without_spec"):
            if about in stated.atoms(name, 3):
                yield from tracer.lines(Term(name, about), line, in_full)


class _Inputs(Places):
    """An input is called by its field."""

    def name(self, place: Value) -> str:
        thing = self.things[place] if type(place) is int and 0 <= place < len(self.things) else None
        field = getattr(thing, "field", None)
        return (field.name or "schema") if field else super().name(place)
