"""What `crd`, `render` and `test` need of an analysis: verdicts, and what stands in their way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.base.timings import phase
from kro_logic.model.analysis import Analysis, analyse_inputs
from kro_logic.model.compiled import Model
from kro_logic.model.scheduling import Memory
from kro_logic.project.inputs import read_inputs
from kro_logic.rulebook.checks import rules
from kro_logic.schema.kinds import KindKey


def verdicts_only(
    paths: Sequence[str], options: Options, *wanted: KindKey, memory: Memory | None = None
) -> Analysis:
    """An analysis that spends nothing on hazards, lints or policies."""
    with phase("read files"):
        inputs = replace(read_inputs(paths, options), wanted=wanted)
    gaps = (r.name for r in rules().values() if r.stage == "admission" and r.leaves_unchecked)
    options = replace(options, select=("refusal", *gaps), ignore=())
    analysis = analyse_inputs(inputs, options, memory=memory)
    if len(options.kro_versions) > 1:
        first = options.kro_versions[0]
        analysis.notices.append(f"of several kro versions, only the first is used here: {first}")
    return analysis


def unreadable_inputs(analysis: Analysis) -> list[Finding]:
    return [*analysis.inputs.findings, *analysis.catalog.findings]


def obstacles(compiled: Model) -> list[Finding]:
    """Why the RGD is not accepted."""
    if compiled.verdict == "accepted":
        return []
    return [finding for finding in compiled.findings if finding.category in ("refusal", "input")]
