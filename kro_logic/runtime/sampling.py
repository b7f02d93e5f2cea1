"""Where a run holds a sample or a placeholder, so that nothing there is certain."""

from __future__ import annotations

from kro_logic.base.json_paths import Path
from kro_logic.cel.syntax import Expr
from kro_logic.runtime.objects import NAME, NAMESPACE, filled, slots_of
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Cause, Object
from kro_logic.schema.admission.applying import refused_nulls
from kro_logic.schema.admission.objects import examine
from kro_logic.schema.admission.violations import UNKNOWN, Violation
from kro_logic.schema.kinds import KindSchema
from kro_logic.source.rgd import Resource, Site

# The part of a template behind each cause that no one expression has.
PLACES: dict[str, Path] = {
    "collision": NAME,
    "not_found": NAME,
    "no_namespace": NAMESPACE,
    "bad_selector": ("metadata", "selector"),
}


def may_be_a_samples_fault(run: Run, cause: Cause) -> bool:
    if cause.reason == "no_namespace" and cause.resource not in run.runtime.compiled.schemas:
        return True  # its scope is a guess
    if cause.site:
        return reads_a_sample(run, cause.site, cause.node)
    resources = run.runtime.resources
    if cause.reason == "collision":
        return any(has_sampled_identity(run, resources[n]) for n in (cause.resource, cause.other))
    place = PLACES.get(cause.reason)
    return place is not None and holds_a_sample(run, resources[cause.resource], place)


def has_sampled_identity(run: Run, resource: Resource) -> bool:
    return holds_a_sample(run, resource, NAME) or holds_a_sample(run, resource, NAMESPACE)


def holds_a_sample(run: Run, resource: Resource, path: Path) -> bool:
    """Whether a sample may stand at this part of the resource's objects, or below it."""
    whole = (*resource.body_path, *path)
    sites = (s for s in resource.fields if whole[: len(s.path)] == s.path[: len(whole)])
    is_inherited = path == NAMESPACE and NAMESPACE in run.placeholders
    return is_inherited or any(reads_a_sample(run, site) for site in sites)


def certain_violations(run: Run, resource: Resource, data: Object) -> list[Violation]:
    """What the server refuses or cannot keep still, whatever stands in place of the samples."""
    kind, data = run.runtime.compiled.schemas.get(resource.id), run.runtime.as_sent(data)
    if not (kind and (found := _faults(data, kind))):
        return []
    # A rule may compare a constant with a sample that stands elsewhere.
    sites = [site for site in resource.fields if reads_a_sample(run, site)]
    if sites:
        unknown: dict[int, object] = {site.index: UNKNOWN for site in sites}
        found = _faults(filled(data, slots_of(sites, resource.body_path), unknown), kind)
    return [each for each in found if each.path != NAMESPACE or NAMESPACE not in run.placeholders]


def _faults(data: Object, kind: KindSchema) -> list[Violation]:
    examined = examine(data, kind)
    places = {each.path for each in examined.violations}
    nulls = (each for each in refused_nulls(data, kind) if each.path not in places)
    return [*examined.violations, *nulls, *examined.unsettled]


def reads_a_sample(run: Run, site: Site | None, node: Expr | None = None) -> bool:
    if not ((run.assume_ready or run.placeholders) and site and site.expr):
        return False
    return run.outlook.of_value("from_cluster", site, node or site.expr)
