"""The kinds that an OpenAPI v2 or v3 document of an API server describes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from kro_logic.base.json_data import entries, mapping_at, member
from kro_logic.base.json_paths import in_pointer
from kro_logic.base.schema import Schema
from kro_logic.schema.conversion import References
from kro_logic.schema.kinds import KindKey, KindSchema
from kro_logic.schema.plural import pluralize

GROUP_VERSION_KIND: Final = "x-kubernetes-group-version-kind"


class Route(NamedTuple):
    plural: str
    namespaced: bool | None
    has_status: bool = False


def declared_kinds(holder: object) -> Iterator[KindKey]:
    """The kinds that a schema or an operation says it is for."""
    declared = member(holder, GROUP_VERSION_KIND)
    for entry in declared if isinstance(declared, list) else [declared]:
        group, version, kind = (member(entry, key) for key in ("group", "version", "kind"))
        if isinstance(version, str) and isinstance(kind, str):
            yield f"{group}/{version}" if group else version, kind


class OpenApiDocument:
    def __init__(self, data: dict[str, object]) -> None:
        self.is_v3 = "swagger" not in data
        self._data = data
        self._routes = _routes(data)
        section = ("components", "schemas") if self.is_v3 else ("definitions",)
        self._references = {
            key: "/".join(("#", *section, in_pointer(name)))
            for name, definition in mapping_at(member(data, *section[:-1]), section[-1]).items()
            for key in declared_kinds(definition)
            # Lists, options and events have definitions too, but no route of their own.
            if key in self._routes or not self._routes
        }

    def kinds(self) -> list[KindKey]:
        return list(self._references)

    def kind_schema(self, key: KindKey) -> KindSchema:
        route = self._routes.get(key) or Route(pluralize(key[1].lower()), None)
        references = References(self._data, None if self.is_v3 else _as_v3)
        schema = references.resolve(self._references[key])
        return KindSchema(
            *key, route.plural, route.namespaced, schema, status_subresource=route.has_status
        )


def _as_v3(written: Schema) -> Schema:
    """Restores the two unions that v2, which has no `oneOf`, publishes as strings."""
    if str(written.get("$ref")).endswith(".api.resource.Quantity"):
        return {"oneOf": [{"type": "string"}, {"type": "number"}]}
    if written.get("format") == "int-or-string":
        return {"format": "int-or-string", "oneOf": [{"type": "integer"}, {"type": "string"}]}
    return written


def _routes(data: dict[str, object]) -> dict[KindKey, Route]:
    """Plurals and scopes, from paths such as `/apis/apps/v1/namespaces/{namespace}/deployments`."""
    routes: dict[KindKey, Route] = {}
    paths = mapping_at(data, "paths")
    for path, operations in paths.items():
        if "{name}" in path or "/watch/" in path:
            continue
        route = Route(
            path.rpartition("/")[2], "{namespace}" in path, f"{path}/{{name}}/status" in paths
        )
        for _, operation in entries(operations):
            for key in declared_kinds(operation):
                if route.namespaced or key not in routes:
                    routes[key] = route
    return routes
