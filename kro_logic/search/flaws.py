"""What the API server has against a template's own text, and what its expressions decide."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from kro_logic.base import limits
from kro_logic.base.json_paths import Path
from kro_logic.model.facts.store import Thing
from kro_logic.runtime.objects import Slots, filled
from kro_logic.runtime.prepared import expressions
from kro_logic.runtime.results import Object
from kro_logic.schema.admission.objects import Examination, examine
from kro_logic.schema.admission.violations import UNDECIDED, UNKNOWN, Violation
from kro_logic.schema.kinds import KindSchema
from kro_logic.search.questions import Question
from kro_logic.source.rgd import Resource, Site


class Flaw(Thing):
    def __init__(self, resource: Resource, violation: Violation) -> None:
        self.resource = resource
        self.violation = violation


def examined(
    resource: Resource, kind: KindSchema, slots: Slots, related: Sequence[Site]
) -> Iterator[Flaw | Question]:
    """`related` are the strings whose own places demand what no one value shows."""
    sites = {site.path[len(resource.body_path) :]: site for site in expressions(resource.fields)}
    template = filled(resource.body, slots, {site.index: UNKNOWN for site in sites.values()})
    found = examine(template, kind)
    yield from (Flaw(resource, each) for each in found.violations if not each.is_undecided)
    read = _related(found)
    if asked := [site for path, site in sites.items() if path in read or site in related]:
        judge = partial(_refusals, kind, {each.path for each in found.violations})
        yield Question("admission", resource, asked, judge, limits.SEARCH_TRIALS, may_widen=True)


def _refusals(kind: KindSchema, known: set[Path], data: Object) -> list[Violation]:
    found = examine(data, kind)
    unknown = [Violation(path, (), UNDECIDED, "is not known yet") for path in _related(found)]
    return [each for each in found.violations if each.path not in known] + unknown


def _related(found: Examination) -> set[Path]:
    return {path for each in found.open if each.keyword != "schema" for path in each.reads}
