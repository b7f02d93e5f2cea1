"""Running policies on the RGDs of an analysis."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import chain

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.base.timings import phase
from kro_logic.engine.guard import RuleError
from kro_logic.engine.watchdog import Watch, watched
from kro_logic.features.policies.demands import Demands
from kro_logic.features.policies.findings import Goal, Reading
from kro_logic.features.policies.loading import Loaded, load_policies
from kro_logic.features.policies.program import (
    PolicyProgram,
    Subject,
    allowance,
    families,
    for_models,
)
from kro_logic.model.analysis import Analysis
from kro_logic.model.jobs import Jobs


def policy_findings(analysis: Analysis, options: Options) -> list[Finding]:
    """Raises `RuleError` for a mistake in a policy.

    An RGD that is nested in others is in their batches too, so findings may repeat.
    """
    with phase("load policies"):
        policies, demands = load_policies(options)
    if not policies:
        return []
    findings: list[Finding] = []
    jobs = Jobs(partial(_judge, policies, demands), for_models(options), lambda _: None)
    for outcome in jobs.run(families(analysis)).values():
        if isinstance(outcome, RuleError):
            raise outcome
        findings += [outcome] if isinstance(outcome, Finding) else outcome
    return findings


def _judge(
    policies: Sequence[Loaded], demands: Demands, members: list[list[Subject]], options: Options
) -> list[list[Finding] | RuleError]:
    """A policy's mistake is a result, since trying smaller batches would only repeat it."""
    outcome: list[Finding] | RuleError
    subjects = list(chain(*members))
    try:
        outcome = watched(partial(_run, policies, demands, subjects, options), allowance(subjects))
    except RuleError as error:
        outcome = error
    return [outcome, *([] for _ in members[1:])]


def _run(
    policies: Sequence[Loaded],
    demands: Demands,
    subjects: list[Subject],
    options: Options,
    watch: Watch,
) -> list[Finding]:
    with phase("derive the vocabulary"):
        model = PolicyProgram(subjects, options, demands).derive()
    findings = model.unseen()
    goals: list[Goal] = []
    with phase("run policies"):
        for policy in policies:
            with watch(policy.rule.file):
                policy.ground(model.program)
                reading = Reading(model, policy)
                findings += reading.findings()
                goals += reading.goals()
    if goals:
        with phase("search for forbidden values"):
            from kro_logic.features.policies.witnesses import seek_witnesses

            findings += (finding for _, finding in seek_witnesses(model, goals))
    return findings
