"""Which requests a policy and its binding match, as CEL over the request."""

from __future__ import annotations

import json
from collections.abc import Mapping

from kro_logic.base.json_data import Json, list_at, text_at
from kro_logic.base.names import group_of
from kro_logic.features.admission_policies.requests import Request
from kro_logic.schema.bundled import kubernetes_versions
from kro_logic.schema.kinds import built_in
from kro_logic.schema.selectors import Requirement, requirements

_NAME_LABEL = "kubernetes.io/metadata.name"
# The server converts the object to a version that a rule names, which cannot be done here.
CONVERTED = "converted"


def matching(resources: Mapping[str, Json], request: Request, *, of_binding: bool) -> str | None:
    """CEL that never fails, or None where nothing of this kind and operation is matched.

    Raises ShapeError for a malformed selector.
    """
    rules = list_at(resources, "resourceRules")
    is_exact = resources.get("matchPolicy") == "Exact"
    included = _any_rule(rules, request, is_exact) if rules or not of_binding else "true"
    if not included:
        return None
    terms = [included]
    if excluded := _any_rule(list_at(resources, "excludeResourceRules"), request, is_exact):
        terms.append(f"!({excluded})")
    if of_object := requirements(resources.get("objectSelector")):
        sides = ["object"] if request.old is None else ["object", "oldObject"]
        terms.append(" || ".join(_selects(of_object, side) for side in sides))
    of_namespace = requirements(resources.get("namespaceSelector"))
    if of_namespace and request.is_namespaced:
        terms.append(_selects(of_namespace, "namespaceObject"))
    elif of_namespace and request.kind.kind == "Namespace":
        terms.append(_selects(of_namespace, "object"))
    return " && ".join(f"({term})" for term in terms)


def _any_rule(rules: list[Json], request: Request, is_exact: bool) -> str:
    kind = request.kind
    group, version = group_of(kind.api_version), kind.api_version.rpartition("/")[2]
    scope = "Namespaced" if request.is_namespaced else "Cluster"
    terms = []
    for rule in rules:
        resources = {str(each).removesuffix("/*") for each in list_at(rule, "resources")}
        versions = list_at(rule, "apiVersions")
        if not (
            resources & {"*", kind.plural}
            and any(each in ("*", group) for each in list_at(rule, "apiGroups"))
            and any(each in ("*", request.operation) for each in list_at(rule, "operations"))
            and text_at(rule, "scope") in ("", "*", scope)
        ):
            continue
        names = list_at(rule, "resourceNames")
        named = f"request.name in {json.dumps(names)}" if names else "true"
        if "*" in versions or version in versions:
            terms.append(named)
        elif not is_exact and any(_may_be_served(request, str(each)) for each in versions):
            terms.append(f"{named} && {CONVERTED}")
    return " || ".join(terms)


def _may_be_served(request: Request, version: str) -> bool:
    kind = request.kind
    api_version = f"{group_of(kind.api_version)}/{version}".removeprefix("/")
    served = (built_in(api_version, kind.kind, each) for each in kubernetes_versions())
    return not kind.built_in or any(served)


def _selects(selector: list[Requirement], holder: str) -> str:
    terms = []
    for key, operator, values, _ in selector:
        label = f"{holder}.metadata.?labels[?{json.dumps(key)}]"
        if (holder, key) == ("namespaceObject", _NAME_LABEL):
            is_set, value = "true", "request.namespace"
        else:  # no label's value is `-`
            is_set, value = f"{label}.hasValue()", f"{label}.orValue('-')"
        test = f"{value} in {json.dumps(values)}" if operator in ("In", "NotIn") else is_set
        terms.append(test if operator in ("In", "Exists") else f"!({test})")
    return " && ".join(terms)
