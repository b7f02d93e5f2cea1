"""The things that can define a kind. Each is cheap to make, and converts its schema when asked."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial

from kro_logic.diagnostics.model import Span
from kro_logic.kubernetes import crd_text, json_schema
from kro_logic.kubernetes.bundled import object_meta
from kro_logic.kubernetes.kinds import (
    KindKey,
    KindSchema,
    member,
    published_version,
    served_versions,
)
from kro_logic.kubernetes.openapi import OpenApiDocument
from kro_logic.source.document import Document, Path
from kro_logic.source.yaml_reader import ReadError, read_documents


class Definition(ABC):
    """Reading may raise OSError, ReadError or SchemaError."""

    replaces_built_in = False

    def __init__(self, file: str, kind: str) -> None:
        self.file = file
        self.kind = kind

    @abstractmethod
    def kinds(self) -> list[KindKey]:
        """What it defines, as far as it is known in full."""

    @abstractmethod
    def provide(self, key: KindKey, kubernetes_version: str) -> KindSchema | Document | None: ...

    def span(self) -> Span:
        return Span(self.file, 1, 1, 1, 1)

    def crds(self, group: str) -> list[Document]:
        """Its document, if it is a CRD of this group."""
        return []


class _InDocument(Definition):
    kind_path: Path

    def __init__(self, document: Document, keys: list[KindKey]) -> None:
        super().__init__(document.file, keys[0][1])
        self.document = document
        self._keys = keys

    def kinds(self) -> list[KindKey]:
        return self._keys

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
        if key not in self._keys:
            return None
        metadata = object_meta(kubernetes_version)
        return json_schema.from_json_schema(self.document.data, key, metadata)


class OpenApiDefinition(Definition):
    def __init__(self, file: str, document: OpenApiDocument, key: KindKey) -> None:
        super().__init__(file, key[1])
        self.replaces_built_in = document.is_v3  # v2 loses defaults and unions
        self._document = document
        self._key = key

    def kinds(self) -> list[KindKey]:
        return [self._key]

    def provide(self, key: KindKey, kubernetes_version: str) -> KindSchema | None:
        return self._document.kind_schema(key) if key == self._key else None


class _Unparsed(Definition):
    """Part of a file that is parsed only if its kind is used and the cache does not have it."""

    def __init__(self, file: str, kind: str, start: int = 0, end: int | None = None) -> None:
        super().__init__(file, kind)
        self._path = os.path.abspath(file)
        self._start = start
        self._end = end

    def provide(self, key: KindKey, kubernetes_version: str) -> KindSchema | None:
        from kro_logic.kubernetes.cache import cached

        if not self._may_define(key):
            return None
        source = self._read(self._start)
        convert = partial(self._convert, source, key, kubernetes_version)
        return cached(source, key, object_meta(kubernetes_version), convert)

    def _read(self, start: int) -> bytes:
        with open(self._path, "rb") as file:
            file.seek(start)
            return file.read(-1 if self._end is None else self._end - start)

    @abstractmethod
    def _may_define(self, key: KindKey) -> bool: ...

    @abstractmethod
    def _convert(
        self, source: bytes, key: KindKey, kubernetes_version: str
    ) -> KindSchema | None: ...


class UnparsedCrd(_Unparsed):
    def __init__(self, file: str, group: str, kind: str, start: int, end: int) -> None:
        super().__init__(file, kind, start, end)
        self._group = group

    def kinds(self) -> list[KindKey]:
        return [key for crd in self._parse(self._read(self._start)) for key in crd.kinds()]

    def span(self) -> Span:
        return next((crd.span() for crd in self._parse_in_place()), super().span())

    def crds(self, group: str) -> list[Document]:
        return [crd.document for crd in self._parse_in_place()] if group == self._group else []

    def _may_define(self, key: KindKey) -> bool:
        return (key[0].rpartition("/")[0], key[1]) == (self._group, self.kind)

    def _convert(self, source: bytes, key: KindKey, kubernetes_version: str) -> KindSchema | None:
        crds = self._parse(source, key[0].rpartition("/")[2])
        return crds[0].provide(key, kubernetes_version) if crds else None

    def _parse(self, source: bytes, version: str | None = None) -> list[CrdDefinition]:
        source = source.replace(b"\r\n", b"\n") if b"\r" in source else source
        source = crd_text.only_version(source, version) if version else source
        try:
            return _crds(read_documents(self.file, crd_text.without_prose(source)))
        except ReadError:  # an anchor may have been cut out; a true error needs its true line
            return self._parse_in_place()

    def _parse_in_place(self) -> list[CrdDefinition]:
        content = self._read(0)
        padding = b"\n" * content.count(b"\n", 0, self._start)
        return _crds(read_documents(self.file, padding + content[self._start :]))


class UnparsedJsonSchema(_Unparsed):
    def __init__(self, file: str, claim: json_schema.Claim) -> None:
        super().__init__(file, claim.lower_kind)
        self._claim = claim

    def kinds(self) -> list[KindKey]:
        stated = [
            key
            for document in read_documents(self.file, self._read(0))
            for key in json_schema.stated_kinds(document.data)
        ]
        named = (f"{self._claim.group}/{self._claim.version}", self.kind)
        return stated or ([named] if self._claim.whole_group else [])

    def _may_define(self, key: KindKey) -> bool:
        return self._claim.covers(key[0])

    def _convert(self, source: bytes, key: KindKey, kubernetes_version: str) -> KindSchema | None:
        for document in read_documents(self.file, source):
            if json_schema.is_schema(document.data):
                keys = json_schema.stated_kinds(document.data) or [key]
                return JsonSchemaDefinition(document, keys).provide(key, kubernetes_version)
        return None


def own_definition(document: Document) -> RgdDefinition | CrdDefinition | None:
    """What an RGD or a CRD defines, unless it is too malformed to say."""
    if document.is_crd:
        keys = [key for key, _ in served_versions(document.data)]
        return CrdDefinition(document, keys) if keys else None
    if document.is_rgd:
        schema = member(document.data, "spec", "schema")
        group, version, kind = (member(schema, key) for key in ("group", "apiVersion", "kind"))
        if isinstance(version, str) and isinstance(kind, str):
            api_version = f"{group if isinstance(group, str) else 'kro.run'}/{version}"
            return RgdDefinition(document, [(api_version, kind)])
    return None


def supplied_definitions(document: Document) -> Iterator[Definition]:
    """What a document defines when it is given as a schema: a CRD, OpenAPI or a JSON schema."""
    if document.is_crd:
        yield from _crds([document])
    elif "openapi" in document.data or "swagger" in document.data:
        openapi = OpenApiDocument(document.data)
        yield from (OpenApiDefinition(document.file, openapi, key) for key in openapi.kinds())
    else:
        for key in json_schema.stated_kinds(document.data):
            yield JsonSchemaDefinition(document, [key])


def _crds(documents: list[Document]) -> list[CrdDefinition]:
    definitions = map(own_definition, documents)
    return [definition for definition in definitions if isinstance(definition, CrdDefinition)]
