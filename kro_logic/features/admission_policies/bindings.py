"""Each admission policy under each of its bindings and parameters."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from kro_logic.base.findings import Severity
from kro_logic.base.json_data import Json, list_at, mapping_at, text_at
from kro_logic.base.options import Options
from kro_logic.cel.partial import unknowable
from kro_logic.cel.values import Value
from kro_logic.project.admission_policies import (
    KYVERNO,
    AdmissionPolicy,
    admission_policies,
    known_rules,
    mistake_in,
    severity_of,
)
from kro_logic.rulebook import checks
from kro_logic.schema.selectors import ShapeError, requirements
from kro_logic.source.document import Document

# The controllers to which Kyverno extends a policy for pods, with their kinds and templates.
_CONTROLLERS = {
    "daemonsets": ("apps", "DaemonSet", "spec.template"),
    "deployments": ("apps", "Deployment", "spec.template"),
    "replicasets": ("apps", "ReplicaSet", "spec.template"),
    "statefulsets": ("apps", "StatefulSet", "spec.template"),
    "jobs": ("batch", "Job", "spec.template"),
    "cronjobs": ("batch", "CronJob", "spec.jobTemplate.spec.template"),
}


class Bound(NamedTuple):
    number: int
    policy: AdmissionPolicy
    severity: Severity
    constraints: Mapping[str, Json]  # the policy's own
    resources: Mapping[str, Json]  # the binding's
    params: Value = None
    condition: str = "true"  # CEL for the requests that get these parameters
    controllers: tuple[str, ...] = ()  # those of `_CONTROLLERS` that it is extended to

    @property
    def ignores_errors(self) -> bool:
        return self.policy.spec.get("failurePolicy") == "Ignore"

    def pod_template(self, kind: str) -> str:
        found = (_CONTROLLERS[name] for name in self.controllers)
        return next((template for _, own, template in found if own == kind), "")


def bound_policies(options: Options) -> list[Bound]:
    wanted = checks.selected(options, known_rules(options))
    found: list[Bound] = []
    for policy in admission_policies(options).policies:
        try:
            found += _bound(policy) if policy.name in wanted else ()
        except ShapeError as error:
            problem = f"a selector of `{policy.name}` or its binding is malformed: {error}"
            raise mistake_in(policy.document, problem) from None
    return [each._replace(number=number) for number, each in enumerate(found)]


def _bound(policy: AdmissionPolicy) -> Iterator[Bound]:
    constraints = mapping_at(policy.spec, "matchConstraints")
    controllers = _controllers(policy)
    if controllers:
        (pods,) = constraints["resourceRules"]
        others = [
            pods | {"apiGroups": [_CONTROLLERS[name][0]], "resources": [name]}
            for name in controllers
        ]
        constraints = constraints | {"resourceRules": [pods, *others]}
    # A policy with no binding does nothing yet, but whoever gave it wants to know what it would.
    for binding in policy.bindings or [{"validationActions": ["Warn"], "paramRef": {}}]:
        resources = mapping_at(binding, "matchResources")
        for each in (constraints, resources):
            requirements(each.get("objectSelector")), requirements(each.get("namespaceSelector"))
        bound = Bound(0, policy, severity_of(binding), constraints, resources)
        bound = bound._replace(controllers=controllers)
        if "paramKind" in policy.spec and binding.get("paramRef") is not None:
            yield from _with_parameters(bound, mapping_at(binding, "paramRef"))
        else:
            yield bound


def _controllers(policy: AdmissionPolicy) -> tuple[str, ...]:
    constraints = mapping_at(policy.spec, "matchConstraints")
    rules = list_at(constraints, "resourceRules")
    is_for_pods = [list_at(rule, "resources") for rule in rules] == [["pods"]]
    is_narrowed = constraints.get("objectSelector") or constraints.get("excludeResourceRules")
    if policy.document.kind != KYVERNO or not is_for_pods or is_narrowed:
        return ()
    chosen = mapping_at(mapping_at(policy.spec, "autogen"), "podControllers").get("controllers")
    return tuple(name for name in _CONTROLLERS if not isinstance(chosen, list) or name in chosen)


def _with_parameters(bound: Bound, reference: Mapping[str, Json]) -> Iterator[Bound]:
    """Parameters that were not given may yet be in the cluster."""
    chosen = [each for each in bound.policy.parameters if _is_meant(each, reference)]
    kind = text_at(bound.policy.spec["paramKind"], "kind")
    lacking = bound._replace(params=unknowable(f"its parameters, a {kind} that `--rules` lacks"))
    if not chosen:
        yield lacking
    # Without a namespace, a reference means that of each request.
    homes = [_namespace(each) for each in chosen if not reference.get("namespace")]
    for each in chosen:
        is_local = _namespace(each) in filter(None, homes)
        condition = f"request.?namespace.orValue('') == {json.dumps(_namespace(each))}"
        yield bound._replace(params=each.data, condition=condition if is_local else "true")
    if homes and all(homes):
        yield lacking._replace(
            condition=f"!(request.?namespace.orValue('') in {json.dumps(homes)})"
        )


def _namespace(document: Document) -> str:
    return text_at(document.data.get("metadata"), "namespace")


def _is_meant(parameters: Document, reference: Mapping[str, Json]) -> bool:
    wanted = text_at(reference, "namespace")
    if wanted and _namespace(parameters) not in ("", wanted):
        return False
    if name := text_at(reference, "name"):
        return parameters.name == name
    labels = mapping_at(parameters.data.get("metadata"), "labels")
    return all(
        (key in labels and (not values or labels[key] in values)) == (operator in ("In", "Exists"))
        for key, operator, values, _ in requirements(reference.get("selector"))
    )
