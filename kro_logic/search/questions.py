"""Questions about whole objects, and what their judges find."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from kro_logic.base.json_paths import Path
from kro_logic.model.facts.store import Thing
from kro_logic.runtime.results import Object
from kro_logic.schema.admission.violations import Violation
from kro_logic.source.rgd import Resource, Site
from kro_logic.values.fields import Field

Judge = Callable[[Object], Sequence[Violation]]


class Question(Thing):
    """`judge` is given an object as it is applied, with UNKNOWN for all but the `sites`."""

    def __init__(
        self,
        topic: str,
        resource: Resource,
        sites: Sequence[Site],
        judge: Judge,
        most_trials: int,
        may_widen: bool = False,
    ) -> None:
        self.topic = topic  # by which a check knows its own questions
        self.resource = resource
        self.sites = sites
        self.judge = judge
        # The same, and maybe quicker, for objects that are known only at these paths.
        self.judge_of_trials: Callable[[set[Path]], Judge] = lambda _: judge
        self.most_trials = most_trials
        # It seeks only witnesses, and its judge asks for a string by an undecided violation there.
        self.may_widen = may_widen
        self.fields: Collection[Field] = ()  # that it turns on, besides those that the sites read
        self.is_as_sent = True  # otherwise a null label stays null
        self.id = -1  # until it is asked


class Verdict(Thing):
    """What a judge had against the object of some trials."""

    def __init__(self, question: Question, violation: Violation) -> None:
        self.question = question
        self.violation = violation
