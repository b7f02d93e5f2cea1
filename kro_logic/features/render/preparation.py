"""What `crd`, `render` and `test` need of an analysis: verdicts, and what stands in their way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.model.analysis import Analysis, analyse
from kro_logic.model.compiled import Model


def verdicts_only(paths: Sequence[str], options: Options) -> Analysis:
    """An analysis that spends nothing on hazards, lints or policies."""
    analysis = analyse(paths, replace(options, select=("refusal", "unchecked-instance"), ignore=()))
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
