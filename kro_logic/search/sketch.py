"""Which objects an instance names, without rendering the rest of them."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from kro_logic.base.json_data import mapping_at
from kro_logic.runtime.evaluation import Halt
from kro_logic.runtime.objects import NAME, NAMESPACE, Identity, identity, outline, with_metadata
from kro_logic.runtime.prepared import Runtime, expressions
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Object
from kro_logic.schema.admission.violations import UNKNOWN
from kro_logic.source.rgd import Resource, Site


class Sketch:
    """Every resource counts as included, and nothing comes from a cluster."""

    def __init__(self, runtime: Runtime, instance: Object, read: Mapping[str, set[Site]]) -> None:
        """`read` has the strings of each resource that others read."""
        self._runtime = runtime
        self._read = read
        self._run = Run(runtime, instance)

    def identities(self, resource: Resource) -> list[Identity]:
        """Those that are known."""
        start = len(resource.body_path)
        sites = [s for s in resource.fields if s.path[start:] in (NAME, NAMESPACE, NAME[:1])]
        known = [
            data
            for data in self._objects(resource, expressions(sites))
            if identity(data).name and mapping_at(data, "metadata").get("namespace") is not UNKNOWN
        ]
        return self._run.identities(resource, known)

    def _objects(self, resource: Resource, sites: list[Site]) -> list[Object]:
        runtime, scope = self._runtime, self._run.scope
        for site in (*resource.for_each, *sites):
            for name in runtime.references(site) & (runtime.resources.keys() - scope.keys()):
                other = runtime.resources[name]
                seen = self._objects(other, [s for s in other.fields if s in self._read[name]])
                scope[name] = (
                    seen
                    if other.for_each
                    else seen[0]
                    if seen and not other.has_selector
                    else UNKNOWN
                )
        objects = []
        with suppress(Halt):
            for item, bindings in enumerate(self._run.combinations(resource)):
                position = item if resource.for_each else None
                values, _ = self._run.evaluation.fields(
                    resource.id, sites, scope | bindings, position
                )
                data = outline(resource, values)
                if not mapping_at(data, "metadata").get("namespace"):
                    data = with_metadata(data, namespace=identity(self._run.instance).namespace)
                objects.append(data)
        return objects
