"""What the API server has against a template's own text, and what its expressions decide."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from kro_logic.base import limits
from kro_logic.base.json_paths import Path
from kro_logic.model.facts.store import Thing
from kro_logic.runtime.prepared import expressions
from kro_logic.runtime.results import Object
from kro_logic.schema.admission.objects import Examination, examine
from kro_logic.schema.admission.settled import NOTHING, Settled
from kro_logic.schema.admission.violations import UNDECIDED, Violation
from kro_logic.schema.kinds import KindSchema
from kro_logic.search.questions import Question
from kro_logic.source.rgd import Resource, Site


class Flaw(Thing):
    def __init__(self, resource: Resource, violation: Violation) -> None:
        self.resource = resource
        self.violation = violation


def examined(
    resource: Resource, kind: KindSchema, found: Examination, related: Sequence[Site]
) -> Iterator[Flaw | Question]:
    """`related` are the strings whose own places demand what no one value shows."""
    sites = {site.path[len(resource.body_path) :]: site for site in expressions(resource.fields)}
    yield from (Flaw(resource, each) for each in found.violations if not each.is_undecided)
    read = _related(found)
    if asked := [site for path, site in sites.items() if path in read or site in related]:
        judge = partial(_refusals, kind, {each.path for each in found.violations})
        question = Question(
            "admission", resource, asked, judge, limits.SEARCH_TRIALS, may_widen=True
        )
        question.judge_of_trials = lambda paths: partial(judge, known=found.settled(paths))
        yield question


def _refusals(
    kind: KindSchema, flawed: set[Path], data: Object, known: Settled = NOTHING
) -> list[Violation]:
    found = examine(data, kind, known=known)
    unknown = [Violation(path, (), UNDECIDED, "is not known yet") for path in _related(found)]
    return [each for each in found.violations if each.path not in flawed] + unknown


def _related(found: Examination) -> set[Path]:
    return {path for each in found.open for path in each.reads}
