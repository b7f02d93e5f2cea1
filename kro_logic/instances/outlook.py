"""Whether what a resource waits for can still come from the cluster."""

from __future__ import annotations

from kro_logic.cel.syntax import Expr
from kro_logic.instances.reads import Read
from kro_logic.instances.results import Cause
from kro_logic.instances.run import Run
from kro_logic.instances.runtime import Runtime
from kro_logic.instances.supplied import is_collection, may_supply, within_object
from kro_logic.source.rgd import Resource, Site


def may_resolve(run: Run, cause: Cause) -> bool:
    """False if only a change to the instance or the RGD can end this wait."""
    seen = set()
    while (cause := cause.root).effect == "waiting" and (name := unbound_resource(run, cause)):
        # A name is unbound while its resource is not rendered, and always in a selector's
        # `readyWhen`.
        behind = run.resource(name).cause
        if behind is None or name in seen:
            return False
        seen.add(name)
        cause = behind
    if cause.effect != "waiting":
        return False
    if cause.reason == "not_found":
        return True
    return bool(cause.site and cause.node and is_from_cluster(run.runtime, cause.site, cause.node))


def unbound_resource(run: Run, cause: Cause) -> str | None:
    """The resource that an expression named while there was no object of it."""
    if cause.reason != "evaluation" or not cause.detail.startswith("no such attribute"):
        return None
    name = cause.detail.rpartition(" ")[2]
    return name if name in run.runtime.resources else None


def is_from_cluster(runtime: Runtime, site: Site, node: Expr) -> bool:
    """Whether the cluster may set or change anything that this value is made of."""
    return any(_is_supplied(runtime, read) for read in runtime.reads.at(site, node))


def _is_supplied(runtime: Runtime, read: Read) -> bool:
    resource = runtime.resources.get(read.root)
    path = within_object(resource, read.path)
    if may_supply(resource, runtime.schema(read.root) or {}, path):
        return True
    if resource is None:
        return False
    # Of what is computed from a whole object, it is not known which part is read.
    if read.derived and not path and (read.path or not is_collection(resource)):
        return True
    return any(
        runtime.references(site) & runtime.resources.keys()
        for site in (*resource.for_each, *resource.fields)
        if site.role == "for_each" or (path and _overlaps(resource, site, read._replace(path=path)))
    )


def _overlaps(resource: Resource, site: Site, read: Read) -> bool:
    """Whether the site's value is, or holds, what is read."""
    own = site.path[len(resource.body_path) :]
    return len(own) <= len(read.path) and all(
        step in (None, written) for written, step in zip(own, read.path, strict=False)
    )
