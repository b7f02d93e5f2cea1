"""Whether a `readyWhen` can hold of an object that is healthy.

Each comparison is evaluated on the forms that such an object may have, with UNKNOWN for all that
neither the table here nor the kind's schema tells. So it errs towards "it can".
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import NamedTuple

from kro_logic.base.json_data import mapping_at
from kro_logic.base.json_paths import Path, Steps
from kro_logic.base.schema import Schema, map_values
from kro_logic.cel.evaluator import compile_expression
from kro_logic.cel.syntax import Expr
from kro_logic.cel.values import EvalError, to_json
from kro_logic.model.compiled import Model
from kro_logic.model.flow import Flow
from kro_logic.runtime.reads import Reads, Wanted
from kro_logic.schema.admission.violations import UNKNOWN
from kro_logic.source.rgd import Resource, Site

# What is known of a place is a tuple of all its values, a list of items, or POSITIVE.
Known = Mapping[Steps, object]
ABSENT, POSITIVE = object(), object()
_MOST_FORMS = 200


class Health(NamedTuple):
    status: Mapping[str, object]  # by path
    decider: Path = ()  # a field of the template that matters to the status
    usual: object = None  # its value if it is not written
    cases: Mapping[object, Mapping[str, object]] = {}  # how the status differs for some values


def _conditions(holding: str, others: str = "") -> dict[str, object]:
    items: list[object] = [{"type": (name,), "status": ("True",)} for name in holding.split()]
    items += ({"type": (name,), "status": ("True", "False")} for name in others.split())
    return {"conditions": items or (ABSENT,)}


def _replicated(counts: str, status: Mapping[str, object]) -> Health:
    """A status leaves out each of these counters while it is zero."""
    at_zero = dict.fromkeys(counts.split(), (ABSENT,))
    return Health(
        dict.fromkeys(at_zero, POSITIVE) | dict(status), ("spec", "replicas"), 1, {0: at_zero}
    )


_NO_BALANCER = {"loadBalancer ingress": (ABSENT,)}
_OF_PODS = _conditions(
    "PodScheduled Initialized", "Ready ContainersReady PodReadyToStartContainers"
)
_BUILT_IN = {
    "Deployment": _replicated(
        "replicas updatedReplicas readyReplicas availableReplicas",
        {"unavailableReplicas": (ABSENT,), **_conditions("Available Progressing")},
    ),
    "StatefulSet": _replicated("readyReplicas currentReplicas updatedReplicas", _conditions("")),
    **dict.fromkeys(
        ("ReplicaSet", "ReplicationController"),
        _replicated("fullyLabeledReplicas readyReplicas availableReplicas", _conditions("")),
    ),
    "DaemonSet": Health(
        {"numberUnavailable": (ABSENT,), "numberAvailable": POSITIVE, "numberMisscheduled": (0,)}
        | _conditions("")
    ),
    "Job": Health(
        {"failed": (ABSENT,), "succeeded": POSITIVE, "active": POSITIVE}
        | _conditions("Complete SuccessCriteriaMet", "Suspended")
    ),
    "Pod": Health(
        {"phase": ("Running", "Succeeded", "Pending"), **_OF_PODS},
        ("spec", "restartPolicy"),
        "Always",
        {"Always": {"phase": ("Running", "Pending")}},
    ),
    "Service": Health(
        {},
        ("spec", "type"),
        "ClusterIP",
        dict.fromkeys(("ClusterIP", "NodePort", "ExternalName"), _NO_BALANCER),
    ),
    "PersistentVolumeClaim": Health({"phase": ("Bound", "Pending")}),
    "PersistentVolume": Health({"phase": ("Bound", "Available")}),
    "Namespace": Health({"phase": ("Active",), **_conditions("")}),
    "HorizontalPodAutoscaler": Health(_conditions("AbleToScale", "ScalingActive ScalingLimited")),
    "PodDisruptionBudget": Health(_conditions("", "DisruptionAllowed")),
    "CustomResourceDefinition": Health(
        _conditions("Established NamesAccepted", "KubernetesAPIApprovalPolicyConformant")
    ),
    "APIService": Health(_conditions("Available")),
}
_OF_INSTANCES = _conditions("Ready InstanceManaged GraphResolved ResourcesReady")


def health_of(compiled: Model, resource: Resource) -> Health:
    kind = compiled.schemas.get(resource.id)
    if provider := compiled.providers.get((resource.api_version, resource.kind)):
        status = mapping_at(mapping_at(mapping_at(provider.data, "spec"), "schema"), "status")
        return Health({"state": ("ACTIVE",)} | ({} if "conditions" in status else _OF_INSTANCES))
    # A readiness gate brings a condition of its own.
    is_known = kind and kind.built_in and "readinessGates" not in mapping_at(resource.body, "spec")
    return _BUILT_IN.get(resource.kind, Health({})) if is_known else Health({})


class Obstacle(NamedTuple):
    site: Site
    node: Expr
    is_absent: bool  # the node finds nothing; otherwise it is false


def obstacle(
    resource: Resource, schema: Schema, health: Health, decided: object, written: Known
) -> Obstacle | None:
    """The first condition that cannot hold beside the earlier ones.

    `decided` may be UNKNOWN, and `written` is what the template tells of other fields.
    """
    status = {**health.status, **health.cases.get(decided, {})}
    known: dict[Steps, object] = {("status", *path.split()): each for path, each in status.items()}
    known |= written
    if health.decider and decided is not UNKNOWN:
        known[health.decider] = (decided,)
    parts = [
        (site, part) for site in resource.ready_when if site.expr for part in _conjuncts(site.expr)
    ]
    nodes = [node for _, part in parts for node in part.walk()]
    literals = [node.value for node in nodes if node.kind == "literal"]
    named = (each for each in (2, decided, *literals) if isinstance(each, int))
    numbers = sorted({each + step for each in named for step in (-1, 0, 1)})
    name = "each" if resource.is_collection else resource.id
    names = {*(node.name for node in nodes), *literals}
    judge = _Judge(name, schema, known, numbers, _has_enum(schema, names))
    for position, (site, part) in enumerate(parts, 1):
        judge.absent = None
        if not judge.can_be(part, True):
            return Obstacle(site, judge.absent or part, judge.absent is not None)
        if position < len(parts):
            judge.assume(part)
    return None


def _has_enum(schema: Schema, names: set[object]) -> bool:
    """On some path whose fields are all among the names."""
    fields = schema.get("properties", {})
    members = (schema.get("items"), map_values(schema), *map(fields.get, fields.keys() & names))
    return "enum" in schema or any(_has_enum(each, names) for each in members if each)


def _conjuncts(node: Expr) -> Iterator[Expr]:
    if node.kind == "call" and node.name == "_&&_":
        for part in node.args:
            yield from _conjuncts(part)
    else:
        yield node


class _Judge:
    def __init__(
        self,
        name: str,
        schema: Schema,
        known: dict[Steps, object],
        numbers: list[int],
        reads_enum: bool,
    ) -> None:
        self._reads_enum = reads_enum
        self._numbers = numbers  # they stand for all, in comparisons with constants
        self.absent: Expr | None = None  # a read that found nothing, in every form
        self._name = name
        self._schema = schema
        self._known = known

    def assume(self, node: Expr) -> None:
        """Narrow a field to the values that pass its comparison with constants."""
        is_comparison = node.name in ("_==_", "@in", "_<_", "_<=_", "_>_", "_>=_")
        for read, other in (node.args, node.args[::-1]) if is_comparison else ():
            steps: Path = ()
            while read.kind == "select":
                steps, read = (read.name, *steps), read.args[0]
            constants = other.args if other.kind == "list" and other is node.args[1] else [other]
            if read.kind != "ident" or any(each.kind != "literal" for each in constants):
                continue
            values = [each.value for each in constants]
            if node.name not in ("_==_", "@in"):
                values = self._numbers if type(other.value) is int else []
            earlier = self._known.get(steps)
            if isinstance(earlier, tuple):
                values = list(earlier)
            passing = []
            for value in values:
                self._known[steps] = (value,)
                passing += [value] * self.can_be(node, True)
            if passing:
                self._known[steps] = tuple(passing)

    def can_be(self, node: Expr, wanted: bool) -> bool:
        if node.kind == "call" and node.name == "!_":
            return self.can_be(node.args[0], not wanted)
        if node.kind == "call" and node.name in ("_&&_", "_||_"):
            needs = all if wanted == (node.name == "_&&_") else any
            return needs(self.can_be(part, wanted) for part in node.args)
        if not (self._known or self._reads_enum):
            return True
        root = Wanted(self._schema)
        Reads().visit(node, {self._name: Flow((root,))})
        loops = sum(each.kind == "macro" for each in node.walk())
        asks_each = loops == 1 and node.kind == "macro" and node.name in ("exists", "all")
        forms = self._forms(root, self._known, asks_each)
        if forms == [UNKNOWN] or len(forms) > _MOST_FORMS:
            return True
        program = compile_expression(node)
        # The numbers tried stand for all only while nothing is computed with them.
        computes = any(each.name in ("_+_", "_-_", "_*_", "_/_", "_%_") for each in node.walk())
        absences: list[Expr | None] = []
        for form in (each for each in forms if each is not ABSENT):
            try:
                if bool(to_json(program({self._name: form}), frozenset())) == wanted or computes:
                    return True
                absences.append(None)
            except EvalError as error:
                if error.kind not in ("no_key", "no_index"):
                    return True
                absences.append(error.node)
        self.absent = self.absent or (absences[0] if absences and all(absences) else None)
        return False

    def _forms(self, place: Wanted, known: Known, asks_each: bool) -> list[object]:
        """With `asks_each`, lists of one item stand for all lists."""
        own = known.get(place.path)
        if isinstance(own, tuple):
            return list(own)
        if own is POSITIVE:
            return [number for number in self._numbers if number > 0]
        if (item := place.element) and not place.positions and place.kind == "array":
            if isinstance(own, list):
                each = [
                    self._forms(item, {(*item.path, k): v for k, v in told.items()}, False)
                    for told in own
                ]
                whole = [[forms[0] for forms in each]]
                return [*whole, *([form] for forms in each for form in forms if form is not ABSENT)]
            if asks_each and (forms := self._forms(item, {}, False)) != [UNKNOWN]:
                return [*([] if form is ABSENT else [form] for form in forms), [], ABSENT]
            return [UNKNOWN]
        if not place.named or place.unnamed():
            return [*place.schema["enum"], ABSENT] if place.schema.get("enum") else [UNKNOWN]
        members = {
            name: self._forms(inner, known, asks_each) for name, inner in place.named.items()
        }
        if all(forms == [UNKNOWN] for forms in members.values()):
            return [UNKNOWN]
        mappings = [
            {
                name: value
                for name, value in zip(members, values, strict=True)
                if value is not ABSENT
            }
            for values in islice(product(*members.values()), _MOST_FORMS + 1)
        ]
        is_there = any(path[: len(place.path)] == place.path for path in known)
        return [*mappings, *[ABSENT] * (not is_there)]
