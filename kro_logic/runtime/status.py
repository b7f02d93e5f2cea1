"""The status that kro writes on an instance: the author's fields, the state and the conditions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from kro_logic.base.schema import Schema
from kro_logic.cel.calls import CONDITION_FIELDS
from kro_logic.cel.values import Condition, EvalError, from_json
from kro_logic.runtime.evaluation import cause_of
from kro_logic.runtime.objects import filled
from kro_logic.runtime.prepared import INSTANCE, expressions
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Cause, Object, ResourceResult, StatusResult
from kro_logic.source.document import Path
from kro_logic.source.rgd import Site

_STATUS_DEPTH = len(("spec", "schema", "status"))
_KROS_OWN = ("state", "conditions")


def status_of(run: Run, *, apply_refused: bool = False) -> StatusResult:
    """Runs every resource first. Each field is evaluated alone, with no test of readiness."""
    state = "ERROR" if apply_refused else _state(run.resources().values())
    sites = expressions(run.runtime.rgd.status)
    plain = [site for site in sites if site.role == "status"]
    values, causes = run.evaluation.fields("", plain, run.scope)
    failed = any(cause.effect == "failed" for cause in causes)
    fields: Object = {}
    for site in plain:
        if site.index in values and not failed and site.path[_STATUS_DEPTH] not in _KROS_OWN:
            _put(fields, site.path[_STATUS_DEPTH:], values[site.index])
    conditions = _built_in_conditions(state)
    if authored := [site for site in sites if site.role == "condition"]:
        conditions, problems = _authored_conditions(run, authored, conditions)
        causes += problems
        if any(cause.effect == "failed" for cause in problems):
            state = "ERROR"
    conditions = [{key: text for key, text in each.items() if text} for each in conditions]
    return StatusResult(filled(fields, None, {}), failed, tuple(causes), state, conditions)


def _put(node: Any, path: Path, value: Any) -> None:
    """Parents are made on the way, and a list is padded with nulls."""
    for step, following in zip(path, (*path[1:], None), strict=True):
        if isinstance(step, int):
            node += [None] * (step + 1 - len(node))
        else:
            node.setdefault(step, None)
        if following is None:
            node[step] = value
        elif node[step] is None:
            node[step] = [] if isinstance(following, int) else {}
        node = node[step]


def _state(results: Iterable[ResourceResult]) -> str:
    causes = [cause for result in results if (cause := result.cause or result.unready)]
    # Two resources with one object stop the pass without marking either.
    if any(cause.effect == "failed" and cause.other in ("", cause.resource) for cause in causes):
        return "ERROR"
    return "ACTIVE" if all(cause.effect == "skipped" for cause in causes) else "IN_PROGRESS"


def _built_in_conditions(state: str) -> list[Object]:
    """kro's messages quote its own errors, and are left out."""
    is_active = state == "ACTIVE"
    rows = (
        ("InstanceManaged", True, "Managed"),
        ("GraphResolved", True, "Resolved"),
        ("ResourcesReady", is_active, "AllResourcesReady" if is_active else "NotReady"),
        ("Ready", is_active, "Ready" if is_active else "NotReady"),
    )
    return [{"type": name, "status": str(holds), "reason": reason} for name, holds, reason in rows]


def _authored_conditions(
    run: Run, sites: list[Site], built_in: list[Object]
) -> tuple[list[Object], list[Cause]]:
    """These replace kro's own, which they can still read as `schema.status.conditions`."""
    schema = run.runtime.schema(INSTANCE) or {}
    free: Schema = {"x-kubernetes-preserve-unknown-fields": True, "type": "object"}
    schema = {**schema, "properties": {**schema["properties"], "status": free}}
    instance = from_json({**run.instance, "status": {"conditions": built_in}}, schema)
    scope = {**run.scope, INSTANCE: instance}
    made: list[tuple[Site, Object]] = []
    causes = []
    for site in sites:
        assert site.expr
        try:
            value = run.runtime.program(site)(scope)
        except EvalError as error:
            causes.append(cause_of(error, "", site))
            continue
        items = value if isinstance(value, list) else [value]
        if all(isinstance(item, Condition) for item in items):
            made += ((site, {n: getattr(item, n) for n in CONDITION_FIELDS}) for item in items)
        else:
            causes.append(Cause("wrong_result", "failed", "", site, site.expr, "a condition"))
    counts = Counter(condition["type"] for _, condition in made)
    repeated = {each["type"]: site for site, each in made if counts[each["type"]] > 1}
    causes += (
        Cause("repeated_condition", "failed", "", site, site.expr, name)
        for name, site in repeated.items()
    )
    return [condition for _, condition in made if condition["type"] not in repeated], causes
