"""An RGD together with what the rules derived about it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from kro_logic.diagnostics.model import Finding, Verdict
from kro_logic.kubernetes.kinds import KindSchema
from kro_logic.source.rgd import Rgd


@dataclass(slots=True)
class CompiledRgd:
    rgd: Rgd
    verdict: Verdict
    findings: list[Finding]
    # None when the instance schema could not be built. Whole only if the verdict is `accepted`.
    crd: dict[str, Any] | None = None
    # By resource id; a kind with no schema has no entry.
    schemas: dict[str, KindSchema] = field(default_factory=dict)
    # Resource id to the ids that it directly depends on.
    dependencies: dict[str, list[str]] = field(default_factory=dict)
    # Resource ids in the order that kro applies them; empty if there is a cycle.
    order: list[str] = field(default_factory=list)
    # Site index to its free names: `schema`, `each`, `runtime`, resource ids and iterators.
    references: dict[int, frozenset[str]] = field(default_factory=dict)
