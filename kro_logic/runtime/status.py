"""The status that kro writes on an instance: the author's fields, the state and the conditions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from kro_logic.base.json_data import mapping_at
from kro_logic.base.schema import Schema
from kro_logic.cel.calls import CONDITION_FIELDS
from kro_logic.cel.values import Condition, EvalError, Value, from_json
from kro_logic.runtime.evaluation import cause_of
from kro_logic.runtime.objects import Slots, filled, slots_of
from kro_logic.runtime.prepared import INSTANCE, Runtime, expressions
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Cause, Object, ResourceResult, StatusResult
from kro_logic.schema.admission.objects import stored_form
from kro_logic.source.rgd import SCHEMA_PATH, Site

_STATUS = (*SCHEMA_PATH, "status")
_KROS_OWN = ("state", "conditions")


def status_of(run: Run, *, apply_refused: bool = False) -> StatusResult:
    """Runs every resource first. Each field is evaluated alone, with no test of readiness."""
    state = "ERROR" if apply_refused else _state(run.resources().values())
    sites = expressions(run.runtime.rgd.status)
    plain = [site for site in sites if site.role == "status"]
    values, causes = run.evaluation.fields("", plain, run.scope)
    failed = any(cause.effect == "failed" for cause in causes)
    kept = [site for site in plain if site.index in values and not failed]
    fields = _shown(slots_of(kept, _STATUS), values)
    conditions = _built_in_conditions(state)
    if authored := [site for site in sites if site.role == "condition"]:
        conditions, problems = _authored_conditions(run, authored, conditions)
        causes += problems
        if any(cause.effect == "failed" for cause in problems):
            state = "ERROR"
    conditions = [{key: text for key, text in each.items() if text} for each in conditions]
    return StatusResult(fields, failed, tuple(causes), state, conditions)


def stored_status(runtime: Runtime, fields: Object) -> Object:
    """What the API server keeps of the author's fields: no null where the CRD declares a field."""
    if runtime.compiled.verdict != "accepted":  # its CRD may lack some
        return fields
    kind = runtime.kind._replace(status_subresource=False)
    return mapping_at(stored_form({"status": fields}, kind), "status")


def _shown(slots: Slots, values: dict[int, Value]) -> Object:
    """Only what leads to a value is there, and a list is padded with nulls up to its last one."""

    def outline(node: Slots | int) -> Value:
        if isinstance(node, int):
            return None
        if positions := [step for step in node if isinstance(step, int)]:
            return [outline(node.get(position, 0)) for position in range(max(positions) + 1)]
        return {step: outline(below) for step, below in node.items()}

    return filled(
        {str(k): outline(v) for k, v in slots.items() if k not in _KROS_OWN}, slots, values
    )


def _state(results: Iterable[ResourceResult]) -> str:
    causes = [cause for result in results if (cause := result.cause or result.unready)]
    # Two resources with one object stop the pass without marking either.
    if any(cause.effect == "failed" and cause.other in ("", cause.resource) for cause in causes):
        return "ERROR"
    return "ACTIVE" if all(cause.effect == "skipped" for cause in causes) else "IN_PROGRESS"


def _built_in_conditions(state: str) -> list[dict[str, str]]:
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
    run: Run, sites: list[Site], built_in: list[dict[str, str]]
) -> tuple[list[dict[str, str]], list[Cause]]:
    """These replace kro's own, which they can still read as `schema.status.conditions`."""
    schema = run.runtime.schema(INSTANCE) or {}
    free: Schema = {"x-kubernetes-preserve-unknown-fields": True, "type": "object"}
    schema = {**schema, "properties": {**schema["properties"], "status": free}}
    instance = from_json({**run.instance, "status": {"conditions": built_in}}, schema)
    scope = {**run.scope, INSTANCE: instance}
    made: list[tuple[Site, dict[str, str]]] = []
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
