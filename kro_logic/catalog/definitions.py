"""The things that can define a kind. Each is cheap to make, and converts its schema when asked."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from kro_logic.base.findings import Span
from kro_logic.base.json_data import member
from kro_logic.base.json_paths import Path
from kro_logic.schema.bundled import object_meta
from kro_logic.schema.conversion import SchemaError
from kro_logic.schema.kinds import KindKey, KindSchema, published_version, served_versions
from kro_logic.source.document import KRO_GROUP, Document
from kro_logic.source.yaml_reader import ReadError

if TYPE_CHECKING:
    from kro_logic.catalog.openapi import OpenApiDocument
READ_ERRORS = (OSError, ReadError, SchemaError, RecursionError)


class Definition(ABC):
    """Reading may raise any of READ_ERRORS."""

    replaces_built_in = False

    def __init__(self, file: str, kind: str, *keys: KindKey) -> None:
        self.file = file
        self.kind = kind
        self._keys = keys

    def kinds(self) -> list[KindKey]:
        """What it defines, as far as it is known in full."""
        return list(self._keys)

    @abstractmethod
    def provide(self, key: KindKey, kubernetes_version: str) -> KindSchema | Document | None: ...

    def span(self) -> Span:
        return Span.unquoted(self.file)

    def crds(self, group: str) -> list[Document]:
        """Its document, if it is a CRD of this group that can be read."""
        return []

    def kubernetes_minor(self) -> str | None:
        """Of the cluster that a built-in kind was pulled from."""
        return None


class _InDocument(Definition):
    kind_path: Path

    def __init__(self, document: Document, keys: list[KindKey]) -> None:
        super().__init__(document.file, keys[0][1], *keys)
        self.document = document

    def span(self) -> Span:
        return self.document.span(self.kind_path)


class RgdDefinition(_InDocument):
    kind_path = ("spec", "schema", "kind")

    def provide(self, key: KindKey, kubernetes_version: str) -> Document | None:
        return self.document if key in self._keys else None


class CrdDefinition(_InDocument):
    kind_path = ("spec", "names", "kind")

    def crds(self, group: str) -> list[Document]:
        return [self.document] if self.document.data["spec"]["group"] == group else []

    def provide(self, key: KindKey, kubernetes_version: str) -> KindSchema | None:
        version = dict(served_versions(self.document.data)).get(key)
        if version is None:
            return None
        return published_version(self.document.data, key, version, kubernetes_version)


class JsonSchemaDefinition(_InDocument):
    kind_path = ()

    def provide(self, key: KindKey, kubernetes_version: str) -> KindSchema | None:
        from kro_logic.catalog import json_schema

        if key not in self._keys:
            return None
        metadata = object_meta(kubernetes_version)
        return json_schema.from_json_schema(self.document.data, key, metadata)


class OpenApiDefinition(Definition):
    def __init__(self, file: str, document: OpenApiDocument, key: KindKey) -> None:
        super().__init__(file, key[1], key)
        self.replaces_built_in = document.is_v3  # v2 loses defaults and unions
        self._document = document

    def provide(self, key: KindKey, kubernetes_version: str) -> KindSchema | None:
        return self._document.kind_schema(key) if key in self._keys else None


def own_definition(document: Document) -> RgdDefinition | CrdDefinition | None:
    """What an RGD or a CRD defines, unless it is too malformed to say."""
    if document.is_crd:
        keys = [key for key, _ in served_versions(document.data)]
        return CrdDefinition(document, keys) if keys else None
    if document.is_rgd:
        schema = member(document.data, "spec", "schema")
        group, version, kind = (member(schema, key) for key in ("group", "apiVersion", "kind"))
        if isinstance(version, str) and isinstance(kind, str):
            api_version = f"{group if isinstance(group, str) else KRO_GROUP}/{version}"
            return RgdDefinition(document, [(api_version, kind)])
    return None


def supplied_definitions(document: Document) -> Iterator[Definition]:
    """What a document defines when it is given as a schema: a CRD, OpenAPI or a JSON schema."""
    from kro_logic.catalog import json_schema
    from kro_logic.catalog.openapi import OpenApiDocument

    if document.is_crd:
        yield from crd_definitions([document])
    elif "openapi" in document.data or "swagger" in document.data:
        openapi = OpenApiDocument(document.data)
        yield from (OpenApiDefinition(document.file, openapi, key) for key in openapi.kinds())
    else:
        for key in json_schema.stated_kinds(document.data):
            yield JsonSchemaDefinition(document, [key])


def crd_definitions(documents: Iterable[Document]) -> list[CrdDefinition]:
    definitions = map(own_definition, documents)
    return [definition for definition in definitions if isinstance(definition, CrdDefinition)]
