"""Following a wait back to where it starts."""

from __future__ import annotations

from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Cause


def may_resolve(run: Run, cause: Cause) -> bool:
    """False if only a change to the instance or the RGD can end this wait."""
    origin = _origin(run, cause)
    if origin.effect != "waiting":
        return False
    if origin.site and origin.node:
        return not unbound_resource(run, origin) and run.runtime.outlook.value_may_come(
            origin.site, origin.node
        )
    return run.runtime.outlook.object_may_come(origin.resource)


def unbound_resource(run: Run, cause: Cause) -> str | None:
    """The resource that an expression named while there was no object of it."""
    if cause.reason != "evaluation" or not cause.detail.startswith("no such attribute"):
        return None
    name = cause.detail.rpartition(" ")[2]
    return name if name in run.runtime.resources else None


def _origin(run: Run, cause: Cause) -> Cause:
    """A name is unbound while its resource is not rendered, and in a selector's `readyWhen`."""
    seen = set()
    while (cause := cause.root).effect == "waiting" and (name := unbound_resource(run, cause)):
        behind = run.resource(name).cause
        if behind is None or name in seen:
            break
        seen.add(name)
        cause = behind
    return cause
