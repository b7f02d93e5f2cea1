"""Policies, as a stage of an analysis."""

from __future__ import annotations

from collections.abc import Iterable

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.base.timings import phase
from kro_logic.features.policies.findings import Goal, Reading
from kro_logic.features.policies.loading import load_policies
from kro_logic.features.policies.program import PolicyProgram
from kro_logic.model.batch import Batch
from kro_logic.model.compiled import Model
from kro_logic.model.stages import Stage


class Policies(Stage[Finding]):
    """Loading and running them raise `RuleError` for a mistake in one.

    An RGD that is nested in others is in their batches too, so findings may repeat.
    """

    needs = "nested"  # data flows through them
    is_watched = True

    def __init__(self, options: Options) -> None:
        with phase("load policies"):
            self.loaded, self._demands = load_policies(options)

    def run(self, batch: Batch) -> Iterable[Finding]:
        with phase("derive the vocabulary"):
            model = PolicyProgram(batch, self._demands).derive()
        findings = model.unseen()
        goals: list[Goal] = []
        with phase("run policies"):
            for policy in self.loaded:
                with batch.watch(policy.rule.file):
                    policy.ground(model.program)
                    reading = Reading(model, policy)
                    findings += reading.findings()
                    goals += reading.goals()
        if goals:
            with phase("search for forbidden values"):
                from kro_logic.features.policies.witnesses import seek_witnesses

                findings += (finding for _, finding in seek_witnesses(model, goals))
        return findings

    def excuse(self, compiled: Model, failure: Finding) -> Iterable[Finding]:
        return [failure]
