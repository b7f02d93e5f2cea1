"""What `diff` returns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from kro_logic.base.findings import Finding, Span
from kro_logic.base.json_data import Json
from kro_logic.report.outcome import Report
from kro_logic.runtime.objects import Identity
from kro_logic.runtime.results import Object
from kro_logic.runtime.rollout import Action, Effect
from kro_logic.search.subtyping.answers import Holds

# The first five are kro's; `unknown` is for an RGD that one side cannot read or analyse.
Outcome = Literal[
    "unchanged", "applied", "refused", "immutable", "ignored", "added", "removed", "unknown"
]
Weight = Literal["breaking", "harmless", "unseen"]
Fate = Literal["renamed", "pruned", "conditional"]
Basis = Literal["proved", "not refuted"]
# Whom a harm meets: an instance among the inputs, each that was tried, or some that the schema
# allows. A `swayed` one depends on the cluster's own values.
Reach = Literal["given", "every", "some", "swayed", "accepted"]
BASES: dict[str, Basis] = {"proved": "proved", "not_refuted": "not refuted"}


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
    span: Span | None = None  # of the resource in the new RGD, if that has it


class PlannedInstance(NamedTuple):
    kind: str
    namespace: str
    name: str
    change: str  # of its manifest: `kept`, `edited`, `added` or `removed`
    span: Span

    def __str__(self) -> str:
        return str(Identity("", *self[:3]))


class ObjectChange(NamedTuple):
    action: Action
    resource: str  # its id
    api_version: str
    kind: str
    namespace: str
    name: str  # of `replace` and `orphan`, the new one
    within: str | None  # the nested instance that it belongs to
    diff: tuple[str, ...]  # lines of YAML after `+`, `-` or a space, with Secrets hidden
    refused: bool  # by the API server, so that it does not happen

    def __str__(self) -> str:
        return str(Identity(*self[2:6]))


class Harm(NamedTuple):
    effect: Effect
    message: str
    reach: Reach
    span: Span


class Plan(NamedTuple):
    """For `instances` that change alike, in the first one's names; or for a `witness`."""

    effect: Effect
    instances: tuple[PlannedInstance, ...]
    objects: tuple[ObjectChange, ...]
    harms: tuple[Harm, ...]
    witness: Object | None = None
    assuming: tuple[str, ...] = ()  # of the values in the cluster

    def as_json(self) -> dict[str, Json]:
        return {
            "effect": self.effect,
            "instances": list(map(_placed, self.instances)),
            "witness": self.witness,
            "assuming": self.assuming,
            "objects": [each._asdict() for each in self.objects],
            "harms": list(map(_placed, self.harms)),
        }


class TemplateEdit(NamedTuple):
    """A resource whose text changes, and of which no plan tells."""

    id: str
    change: str  # `added`, `removed` or `edited`
    diff: tuple[str, ...]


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
    was_refused: bool = False  # kro refuses the old RGD by itself
    warnings: tuple[str, ...] = ()
    allows_breaking: bool = False
    unchecked: tuple[Finding, ...] = ()  # why the comparison is not whole
    # On the instances among the inputs, or on all if there are none; None if it is not known.
    effect: Effect | None = None
    possible_effect: Effect | None = None  # on any instance
    basis: Basis | None = None  # for saying that the new RGD changes no instance's objects
    plans: tuple[Plan, ...] = ()
    planned: int = 0  # instances among the inputs that were run
    edits: tuple[str, ...] = ()  # that show in no object and in no CRD
    templates: tuple[TemplateEdit, ...] = ()
    schema_diff: tuple[str, ...] = ()  # as it is written, where there are no two CRDs to compare
    findings: tuple[Finding, ...] = ()  # as the settings leave them
    is_edited: bool = True  # its CRD differs, or more of its text than layout and comments
    is_named: bool = True  # False if only its instances are among the compared paths
    builds: tuple[str, ...] = ()  # the charts and overlays in which it is so

    @property
    def severity(self) -> Literal["error", "warning"] | None:
        levels = {each.severity for each in self.findings}
        return "error" if "error" in levels else "warning" if "warning" in levels else None

    @property
    def is_unchanged(self) -> bool:
        is_idle = self.outcome in ("unchanged", "applied") and self.basis != "not refuted"
        return is_idle and not (self.is_edited or self.plans or self.severity)

    def as_json(self) -> dict[str, Json]:
        return {
            "name": self.name,
            "effect": self.effect,
            "possible_effect": self.possible_effect,
            "basis": self.basis,
            "outcome": self.outcome,
            "severity": self.severity,
            "reason": self.reason,
            **self.span._asdict(),
            **({"builds": list(self.builds)} if self.builds else {}),
            "changes": list(map(_placed, self.changes)),
            "safe": self.safe,
            "breaks": [each._asdict() for each in self.breaks],
            "resources": [
                dict(zip(("id", "fate", "message"), each, strict=False)) for each in self.resources
            ],
            "plans": [each.as_json() for each in self.plans],
            "templates": [each._asdict() for each in self.templates],
            "edits": list(self.edits),
            "schema_diff": list(self.schema_diff),
            "parents": list(map(_placed, self.parents)),
            "instances": list(map(_placed, self.instances)),
            "refusals": list(map(_brief, self.refusals)),
            "conflicts": list(map(_brief, self.conflicts)),
            "unchecked": list(map(_brief, self.unchecked)),
            "warnings": list(self.warnings),
            "findings": [_brief(each) | {"severity": each.severity} for each in self.findings],
            "allows_breaking": self.allows_breaking,
        }


@dataclass(frozen=True, slots=True)
class Diff:
    upgrades: tuple[Upgrade, ...]  # by name
    unread: tuple[Finding, ...]  # files of either side that could not be read
    report: Report = field(repr=False)  # all the findings

    @property
    def severities(self) -> list[str]:
        return [each.severity for each in self.report.findings if each.severity != "note"]

    @property
    def ok(self) -> bool:
        """False where the command exits with 1."""
        return self.report.ok

    def __getitem__(self, name: str) -> Upgrade:
        for upgrade in self.upgrades:
            if upgrade.name == name:
                return upgrade
        raise KeyError(name)


def merged(upgrades: Iterable[Upgrade]) -> list[Upgrade]:
    """A change that does the same in several builds is told once."""
    found: dict[object, list[Upgrade]] = {}
    for each in upgrades:
        alike = found.setdefault((each.name, each.span), [])
        for position, other in enumerate(alike):
            if each.builds and other.builds and replace(other, builds=each.builds) == each:
                alike[position] = replace(other, builds=(*other.builds, *each.builds))
                break
        else:
            alike.append(each)
    return [each for alike in found.values() for each in alike]


def _brief(finding: Finding) -> dict[str, Json]:
    return {"rule": finding.rule, "message": finding.message, **finding.span._asdict()}


def _placed(record: Change | Casualty | PlannedInstance | Harm) -> dict[str, Json]:
    fields = {key: value for key, value in record._asdict().items() if key != "span"}
    return fields | record.span._asdict()
