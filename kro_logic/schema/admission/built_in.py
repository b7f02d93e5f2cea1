"""What the API server demands of built-in kinds beyond their published schemas."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from kro_logic.base.names import DATA_KEY, DNS_LABEL, PORT_NAME, NameRule, group_of
from kro_logic.base.schema import Schema
from kro_logic.cel.string_formats import fits_format
from kro_logic.schema.admission.violations import Violation, shown
from kro_logic.source.document import Path

QUANTITY = r"[+-]?[0-9]*(\.[0-9]*)?([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?"


def decoding_problem(value: Any, schema: Schema) -> str | None:
    """Why a value of the right JSON type does not decode into its Go type."""
    name = schema.get("format")
    if type(value) is int and name in ("int32", "int-or-string"):
        return None if -(2**31) <= value < 2**31 else f"must fit 32 bits, which {value} does not"
    if not isinstance(value, str):
        return None
    if name == "byte":
        text = re.sub("[\r\n]", "", value)
        return "must be base64" if text and not fits_format(name, text) else None
    if name == "date-time" and not fits_format(name, value):
        return f"must be an RFC 3339 time, not {shown(value)}"
    is_quantity = {"type": "number"} in schema.get("oneOf", ())
    if is_quantity and not (value and re.fullmatch(QUANTITY, value.strip())):
        return f"must be a quantity such as `500m` or `2Gi`, not {shown(value)}"
    return None


class Limit(NamedTuple):
    """A range of integers, or the syntax of a string or of a mapping's keys."""

    path: tuple[str, ...]  # `*` stands for each item of a list
    allowed: range | NameRule


def _limits(prefix: str, table: dict[str, range | NameRule]) -> tuple[Limit, ...]:
    return tuple(Limit(tuple((prefix + path).split(".")), rule) for path, rule in table.items())


_PORT = range(1, 65536)
_PORT_OR_UNSET = range(65536)
_COUNT = range(2**31)
_REPLICAS = _limits("spec.", {"replicas": _COUNT})


def _pod(prefix: str) -> tuple[Limit, ...]:
    container: dict[str, range | NameRule] = {
        "name": DNS_LABEL,
        "ports.*.containerPort": _PORT,
        "ports.*.hostPort": _PORT_OR_UNSET,
        "ports.*.name": PORT_NAME,
    }
    return (
        *_limits(f"{prefix}spec.containers.*.", container),
        *_limits(f"{prefix}spec.initContainers.*.", container),
        *_limits(f"{prefix}spec.", {"volumes.*.name": DNS_LABEL}),
    )


def _restarts(prefix: str, *policies: str) -> tuple[Limit, ...]:
    syntax = "be " + " or ".join(f"`{policy}`" for policy in policies)
    rule = NameRule("_or_".join(policies).lower(), "|".join(policies), None, syntax)
    return _limits(prefix, {"spec.restartPolicy": rule})


def _needed(prefix: str, *more: str) -> tuple[tuple[str, ...], ...]:
    paths = ("containers.*.image", "initContainers.*.image", *more)
    return tuple(tuple(f"{prefix}spec.{path}".split(".")) for path in paths)


_TEMPLATE, _CRON_TEMPLATE = "spec.template.", "spec.jobTemplate.spec.template."
_WORKLOAD = _pod(_TEMPLATE) + _restarts(_TEMPLATE, "Always")
LIMITS: dict[tuple[str, str], tuple[Limit, ...]] = {
    ("", "ConfigMap"): _limits("", {"data": DATA_KEY, "binaryData": DATA_KEY}),
    ("", "Secret"): _limits("", {"data": DATA_KEY, "stringData": DATA_KEY}),
    ("", "Service"): _limits(
        "spec.ports.*.",
        {
            "name": DNS_LABEL,
            "port": _PORT,
            "targetPort": _PORT_OR_UNSET,
            "nodePort": _PORT_OR_UNSET,
        },
    )
    + _limits("spec.ports.*.", {"targetPort": PORT_NAME}),
    ("", "Pod"): _pod(""),
    ("apps", "DaemonSet"): _WORKLOAD,
    ("apps", "Deployment"): _WORKLOAD + _REPLICAS,
    ("apps", "ReplicaSet"): _WORKLOAD + _REPLICAS,
    ("apps", "StatefulSet"): _WORKLOAD + _REPLICAS,
    ("batch", "Job"): _pod(_TEMPLATE) + _restarts(_TEMPLATE, "OnFailure", "Never"),
    ("batch", "CronJob"): _pod(_CRON_TEMPLATE) + _restarts(_CRON_TEMPLATE, "OnFailure", "Never"),
    ("autoscaling", "HorizontalPodAutoscaler"): _limits("spec.", {"maxReplicas": range(1, 2**31)}),
    ("networking.k8s.io", "Ingress"): _limits(
        "spec.", {"rules.*.http.paths.*.backend.service.port.number": _PORT_OR_UNSET}
    ),
}
# Fields that no published schema calls required, and that the server refuses to do without.
# A pod's `restartPolicy` defaults to `Always`, which a Job may not have.
REQUIRED: dict[tuple[str, str], tuple[tuple[str, ...], ...]] = {
    ("", "Pod"): _needed(""),
    **{
        ("apps", kind): _needed(_TEMPLATE)
        for kind in ("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet")
    },
    ("batch", "Job"): _needed(_TEMPLATE, "restartPolicy"),
    ("batch", "CronJob"): _needed(_CRON_TEMPLATE, "restartPolicy"),
}
# Fields that some published schema calls required, and that the server does without.
NOT_REQUIRED = frozenset(
    {("roleRef", "apiGroup"), ("spec", "podSelector"), ("spec", "serviceName")}
)


def values_at(value: Any, steps: tuple[str, ...], path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if not steps:
        yield path, value
    elif steps[0] == "*" and isinstance(value, list):
        for index, item in enumerate(value):
            yield from values_at(item, steps[1:], (*path, index))
    elif isinstance(value, dict) and steps[0] in value:
        yield from values_at(value[steps[0]], steps[1:], (*path, steps[0]))


def key_violations(
    mapping: dict[str, Any], path: Path, keyword: str, problem_of: Callable[[str], str | None]
) -> Iterator[Violation]:
    for key in mapping:
        if problem := problem_of(key):
            yield Violation((*path, key), (), keyword, f"is a key that {problem}", at_key=True)


def limit_violations(data: dict[str, Any], api_version: str, kind: str) -> Iterator[Violation]:
    for steps in REQUIRED.get((group_of(api_version), kind), ()):
        for path, holder in values_at(data, steps[:-1]):
            if isinstance(holder, dict) and holder.get(steps[-1]) in (None, ""):
                yield Violation((*path, steps[-1]), (), "required", "is required")
    for steps, allowed in LIMITS.get((group_of(api_version), kind), ()):
        for path, value in values_at(data, steps):
            if isinstance(allowed, range):
                if type(value) is int and value not in allowed:
                    problem = f"must be from {allowed.start} to {allowed[-1]}, not {value}"
                    yield Violation(path, (), "limit", problem)
            elif isinstance(value, dict):
                yield from key_violations(value, path, "limit", allowed.problem)
            elif value and isinstance(value, str) and (misspelt := allowed.problem(value)):
                yield Violation(path, (), "limit", misspelt)
