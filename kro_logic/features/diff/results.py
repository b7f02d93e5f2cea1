"""What `diff` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from kro_logic.base.findings import Finding, Span
from kro_logic.base.json_data import Json
from kro_logic.search.subtyping.answers import Holds

# The first five are kro's; `unknown` is for an RGD that one side cannot read or analyse.
Outcome = Literal[
    "unchanged", "applied", "refused", "immutable", "ignored", "added", "removed", "unknown"
]
Weight = Literal["breaking", "harmless", "unseen"]
Fate = Literal["renamed", "pruned", "conditional"]


class Change(NamedTuple):
    """A difference between the two CRDs. `weight` is what kro's comparison makes of it."""

    path: str
    message: str
    weight: Weight
    span: Span


class Break(NamedTuple):
    """`instance` was valid, and the new CRD refuses it. An undecided break has none."""

    path: str
    message: str
    instance: dict[str, Json] | None = None
    refusal: str = ""


class ResourceChange(NamedTuple):
    id: str
    fate: Fate
    message: str


class Casualty(NamedTuple):
    """A parent RGD or an instance that the change breaks."""

    kind: str
    name: str
    message: str
    span: Span


@dataclass(frozen=True, slots=True)
class Upgrade:
    name: str
    outcome: Outcome
    reason: str
    span: Span
    changes: tuple[Change, ...] = ()
    # Whether the new CRD admits every `spec` that the old one did; None if there are not two.
    safe: Holds | None = None
    breaks: tuple[Break, ...] = ()
    resources: tuple[ResourceChange, ...] = ()
    parents: tuple[Casualty, ...] = ()
    instances: tuple[Casualty, ...] = ()
    refusals: tuple[Finding, ...] = ()  # why kro refuses the new RGD by itself
    conflicts: tuple[Finding, ...] = ()  # with other RGDs or CRDs, which the old side did not have
    warnings: tuple[str, ...] = ()
    allows_breaking: bool = False
    unchecked: tuple[Finding, ...] = ()  # why the comparison is not whole

    @property
    def severity(self) -> Literal["error", "warning"] | None:
        breaks_others = self.safe == "no" or self.parents or self.instances
        is_stopped = self.outcome in ("refused", "immutable", "ignored") or self.refusals
        levels = {each.severity for each in (*self.conflicts, *self.unchecked)}
        if is_stopped or "error" in levels or (breaks_others and not self.allows_breaking):
            return "error"
        is_overridden = any(change.weight == "breaking" for change in self.changes)
        doubts = self.safe == "undecided" or self.outcome in ("removed", "unknown") or self.warnings
        side_effects = self.resources or "warning" in levels
        return "warning" if breaks_others or is_overridden or doubts or side_effects else None

    def as_json(self) -> dict[str, Json]:
        return {
            "name": self.name,
            "outcome": self.outcome,
            "severity": self.severity,
            "reason": self.reason,
            **self.span._asdict(),
            "changes": list(map(_placed, self.changes)),
            "safe": self.safe,
            "breaks": [each._asdict() for each in self.breaks],
            "resources": [each._asdict() for each in self.resources],
            "parents": list(map(_placed, self.parents)),
            "instances": list(map(_placed, self.instances)),
            "refusals": list(map(_brief, self.refusals)),
            "conflicts": list(map(_brief, self.conflicts)),
            "unchecked": list(map(_brief, self.unchecked)),
            "warnings": list(self.warnings),
            "allows_breaking": self.allows_breaking,
        }


@dataclass(frozen=True, slots=True)
class Diff:
    upgrades: tuple[Upgrade, ...]  # by name
    unread: tuple[Finding, ...] = ()  # files of either side that could not be read

    @property
    def severities(self) -> list[str]:
        found = [each.severity for each in self.upgrades] + [each.severity for each in self.unread]
        return [severity for severity in found if severity]

    @property
    def ok(self) -> bool:
        """False where the command exits with 1."""
        return "error" not in self.severities

    def __getitem__(self, name: str) -> Upgrade:
        for upgrade in self.upgrades:
            if upgrade.name == name:
                return upgrade
        raise KeyError(name)


def _brief(finding: Finding) -> dict[str, Json]:
    return {"rule": finding.rule, "message": finding.message, **finding.span._asdict()}


def _placed(record: Change | Casualty) -> dict[str, Json]:
    fields = {key: value for key, value in record._asdict().items() if key != "span"}
    return fields | record.span._asdict()
