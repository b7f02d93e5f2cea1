"""Policies, as a stage of an analysis."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.base.timings import phase
from kro_logic.features.admission_policies.judging import Judge
from kro_logic.features.admission_policies.trials import denials
from kro_logic.features.policies.addresses import Addresses
from kro_logic.features.policies.deciding import Deciding
from kro_logic.features.policies.findings import Reading
from kro_logic.features.policies.loading import Loaded, load_policies
from kro_logic.features.policies.nesting import Nesting
from kro_logic.features.policies.program import PolicyProgram
from kro_logic.model.batch import Batch
from kro_logic.model.compiled import Model
from kro_logic.model.stages import Stage


class Policies(Stage[Finding]):
    """Those in rules and in CEL. Loading and running them raise `RuleError` for a mistake in one.

    An RGD that is nested in others is in their batches too, so findings may repeat.
    """

    needs = "nested"  # data flows through them

    def __init__(self, options: Options) -> None:
        with phase("load policies"):
            self.loaded, self._demands = load_policies(options)
            self.judge = Judge(options)
        self.is_watched = bool(self.loaded)
        self.notices = [each for policy in self.loaded for each in policy.notices]
        self.notices += self.judge.notices

    def run(self, batch: Batch) -> Iterator[Finding]:
        if not (
            self.loaded or any(m.rgd.document.file in batch.options.lent for m in batch.models)
        ):
            yield from (each.finding for each in denials(self.judge, batch))
            return
        with phase("derive the vocabulary"):
            model = PolicyProgram(batch, self._demands).derive()
        nesting = Nesting(model)
        for finding in model.unseen() if self.loaded else ():
            yield from nesting.of_named(finding, (), False)
        for reading in readings(model, self.loaded):
            for atom, finding in reading.findings():
                # What every instance of the inner RGD renders does not turn on the values below it.
                is_below = bool(finding.witness or finding.undecided)
                yield from nesting.of_named(finding, atom.args[:2][-1:], is_below)
        for finding, resource, paths in denials(self.judge, batch) if self.judge else ():
            # Only what decides whether the object is made reaches its kind.
            read = (nesting.value_at(resource, each) for each in (("kind",), *paths))
            yield from nesting.of_named(finding, read, True)

    def excuse(self, compiled: Model, failure: Finding) -> Iterable[Finding]:
        return [failure]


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
