"""A kind of object together with its schema: built in, or published for a CRD."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple

from kro_logic.base.json_data import list_at, member
from kro_logic.base.schema import Schema
from kro_logic.schema import bundled
from kro_logic.schema.conversion import custom_resource, known_keywords
from kro_logic.schema.plural import pluralize

KindKey = tuple[str, str]  # apiVersion and kind


class Unread:
    """A stored schema, read when first needed. Until then, `name` stands for its content."""

    def __init__(self, name: str, read: Callable[[], Schema]) -> None:
        self._name = name
        self._read = read

    @cached_property
    def schema(self) -> Schema:
        return self._read()

    def __repr__(self) -> str:
        return self._name

    def __eq__(self, other: object) -> bool:
        return self._name == other._name if isinstance(other, Unread) else self.schema == other

    def __reduce__(self) -> tuple[object, ...]:
        return Unread, (self._name, self._read)  # a worker has shared objects of its own


class KindSchema(NamedTuple):
    api_version: str
    kind: str
    plural: str
    namespaced: bool | None  # None if the source does not say
    held: Schema | Unread
    built_in: bool = False
    status_subresource: bool = False  # of a CRD: the server ignores `status` on creation
    # A CRD's own limits on `metadata.name` and `generateName`: enforced, but not published.
    name_schemas: dict[str, Schema] | None = None

    @property
    def schema(self) -> Schema:
        """OpenAPI with no references, cycles or prose. It is shared: never change it."""
        return self.held.schema if isinstance(self.held, Unread) else self.held


def built_in(api_version: str, kind: str, kubernetes_version: str = "1.34") -> KindSchema | None:
    entry = bundled.kind_entries(kubernetes_version).get((api_version, kind))
    if entry is None:
        return None
    plural, namespaced, row = entry
    held = Unread(f"bundled {row}", partial(bundled.schema_at, row))
    return KindSchema(api_version, kind, plural, namespaced, held, built_in=True)


def kro_kind(
    api_version: str, kind: str, kro_version: str, kubernetes_version: str
) -> KindSchema | None:
    """A kind that kro itself installs, such as ResourceGraphDefinition."""
    entry = bundled.kro_entries(kro_version).get((api_version, kind))
    if entry is None:
        return None
    plural, namespaced, row = entry
    schema = custom_resource(bundled.schema_at(row), bundled.object_meta(kubernetes_version))
    return KindSchema(api_version, kind, plural, namespaced, schema, status_subresource=True)


def published(crd: dict[str, Any], kubernetes_version: str = "1.34") -> list[KindSchema]:
    """What the API server publishes for each served version. Malformed parts are left out."""
    return [
        published_version(crd, key, version, kubernetes_version)
        for key, version in served_versions(crd)
    ]


def served_versions(
    crd: dict[str, Any], unserved_too: bool = False
) -> Iterator[tuple[KindKey, dict[str, Any]]]:
    group, kind = member(crd, "spec", "group"), member(crd, "spec", "names", "kind")
    for version in list_at(crd.get("spec"), "versions"):
        name, schema = member(version, "name"), member(version, "schema", "openAPIV3Schema")
        is_named = all(isinstance(each, str) for each in (group, kind, name))
        is_wanted = unserved_too or member(version, "served") is True
        if is_named and is_wanted and isinstance(schema, dict):
            yield (f"{group}/{name}", kind), version


def published_version(
    crd: dict[str, Any], key: KindKey, version: dict[str, Any], kubernetes_version: str
) -> KindSchema:
    api_version, kind = key
    written = member(version, "schema", "openAPIV3Schema")
    plural, scope = member(crd, "spec", "names", "plural"), member(crd, "spec", "scope")
    name_schemas = {
        name: limits
        for name in ("name", "generateName")
        if (limits := known_keywords(member(written, "properties", "metadata", "properties", name)))
    }
    return KindSchema(
        api_version,
        kind,
        plural if isinstance(plural, str) else pluralize(kind.lower()),
        scope == "Namespaced" if scope in ("Namespaced", "Cluster") else None,
        custom_resource(written, bundled.object_meta(kubernetes_version)),
        status_subresource=member(version, "subresources", "status") is not None,
        name_schemas=name_schemas or None,
    )
