"""Following a wait back to where it starts."""

from __future__ import annotations

from collections.abc import Iterable

from kro_logic.base.json_paths import Path
from kro_logic.cel.syntax import Expr
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Cause
from kro_logic.runtime.supplied import within_object
from kro_logic.source.rgd import SCHEMA_PATH, Site


def may_resolve(run: Run, cause: Cause) -> bool:
    """False if only a change to the instance or the RGD can end this wait."""
    origin = _origin(run, cause)
    if origin.effect != "waiting":
        return False
    if origin.site and origin.node:
        if unbound_resource(run, origin):
            return False
        if origin.error == "no_key" and _is_unset(run, origin.site, origin.node):
            return run.outlook.of_value("avoidable", origin.site, origin.node)
        return run.outlook.of_value("may_end", origin.site, origin.node)
    return run.outlook.of_objects("may_end", origin.resource)


def is_steered(run: Run, resource: str, site: Site | None = None, node: Expr | None = None) -> bool:
    """Whether it turns on the cluster that the run gets to this resource, or this part of it."""
    if run.parent and is_steered(run.parent[0], run.parent[1].id):
        return True
    if resource and run.outlook.of_objects("steered", resource):
        return True
    return bool(site and node and run.outlook.of_value("steered", site, node))


def unset_status(run: Run, causes: Iterable[Cause]) -> frozenset[Path]:
    """The status fields that this instance will never have, whatever the cluster does."""
    return frozenset(
        cause.site.path[len(SCHEMA_PATH) :]
        for cause in causes
        if cause.site and cause.site.role == "status" and cause.effect == "waiting"
        # Where a resource stalls or fails, that is the mistake, and it is reported.
        if (origin := _origin(run, cause)).effect == "skipped" or origin is cause
        if not may_resolve(run, cause) and not is_steered(run, "", cause.site, cause.node)
        if not is_steered(run, origin.resource)
    )


def _is_unset(run: Run, site: Site, node: Expr) -> bool:
    reads = run.runtime.reads.at(site, node) if run.unset else ()
    return bool(reads) and all(
        within_object(run.runtime.resources.get(root), path) in run.unset.get(root, ())
        for root, path, _ in reads
    )


def unbound_resource(run: Run, cause: Cause) -> str | None:
    """The resource that an expression named while there was no object of it."""
    name = cause.node.name.removeprefix(".") if cause.node and cause.error == "unbound" else None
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
