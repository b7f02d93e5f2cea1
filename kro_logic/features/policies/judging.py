"""Policies, as a stage of an analysis."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from kro_logic.base.findings import Finding, Handed, Related
from kro_logic.base.options import Options
from kro_logic.base.timings import phase
from kro_logic.features.policies.addresses import Addresses
from kro_logic.features.policies.deciding import Deciding
from kro_logic.features.policies.findings import Reading
from kro_logic.features.policies.loading import Loaded, load_policies
from kro_logic.features.policies.program import PolicyProgram
from kro_logic.model.batch import Batch
from kro_logic.model.compiled import Model
from kro_logic.model.stages import Stage


class Policies(Stage[Finding | Handed]):
    """Loading and running them raise `RuleError` for a mistake in one.

    An RGD that is nested in others is in their batches too, so findings may repeat.
    """

    needs = "nested"  # data flows through them
    is_watched = True

    def __init__(self, options: Options) -> None:
        with phase("load policies"):
            self.loaded, self._demands = load_policies(options)
        self.notices = [notice for policy in self.loaded for notice in policy.notices]

    def run(self, batch: Batch) -> Iterable[Finding | Handed]:
        with phase("derive the vocabulary"):
            model = PolicyProgram(batch, self._demands).derive()
        found = (each for reading in readings(model, self.loaded) for each in reading.findings())
        own = _causes(model, model.program.atoms("handed", 2))
        below = _causes(model, model.program.atoms("handed_below", 2))
        # What every instance of the inner RGD renders does not turn on the values below it.
        handed = (
            Handed(f, tuple(sorted((below if f.witness or f.undecided else own)[a.args[:2][-1]])))
            for a, f in found
        )
        return [*model.unseen(), *(each if each.causes else each.finding for each in handed)]

    def excuse(self, compiled: Model, failure: Finding) -> Iterable[Finding]:
        return [failure]


def _causes(model: PolicyProgram, rows: Iterable[tuple[int, ...]]) -> dict[object, list[Related]]:
    causes: dict[object, list[Related]] = defaultdict(list)
    for given, value in rows:
        causes[value] += (Related.handed(at.span()) for at in model.places.locate(given))
    return causes


def readings(model: PolicyProgram, policies: Sequence[Loaded]) -> list[Reading]:
    """With their claims decided, in one search."""
    addresses, found = Addresses(model), []
    with phase("run policies"):
        if pack := [policy for policy in policies if policy.is_built_in]:
            pack[0].ground(model.program, pack[1:])
        for policy in policies:
            with model.batch.watch(policy.rule.file):
                if not policy.is_built_in:
                    policy.ground(model.program)
                found.append(Reading(model, addresses, policy))
    with phase("search for violations"):
        Deciding(model).decide([claim for each in found for claim in each.claims.values()])
    return found
