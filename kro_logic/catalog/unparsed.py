"""Definitions in files, which are parsed only if their kind is used and the cache lacks it."""

from __future__ import annotations

import json
import os
from abc import abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, partial
from hashlib import sha256

from kro_logic.base import limits, workers
from kro_logic.base.findings import Span
from kro_logic.base.json_data import member
from kro_logic.base.names import group_of
from kro_logic.base.options import Options
from kro_logic.catalog import cache, crd_text, json_schema
from kro_logic.catalog.definitions import (
    READ_ERRORS,
    CrdDefinition,
    Definition,
    JsonSchemaDefinition,
    crd_definitions,
)
from kro_logic.schema.bundled import object_meta
from kro_logic.schema.kinds import KindKey, KindSchema
from kro_logic.source.document import Document
from kro_logic.source.yaml_reader import ReadError, read_documents

BYTES_A_PROCESS = 1 << 20  # less is converted before a process would pay off

_Place = tuple[str, str, int, int, str]  # a CRD's group, kind, start, end and digest


def _digest(source: bytes) -> str:
    return sha256(source).hexdigest()


def _entry(digest: str, key: KindKey) -> cache.Entry:
    return cache.Entry("schemas", digest.encode(), key)


class Unparsed(Definition):
    def __init__(self, file: str, kind: str, start: int, end: int, digest: str = "") -> None:
        super().__init__(file, kind)
        self._digest = digest  # of its text, if that is known without reading it again
        self._path = os.path.abspath(file)
        self._start = start
        self._end = end
        self.size = end - start
        self.at_hand: dict[KindKey, bytes] = {}  # cache entries that `provide` need not fetch
        self._provided: dict[tuple[KindKey, str], KindSchema | None] = {}  # for later analyses

    def __getstate__(self) -> dict[str, object]:
        return {**self.__dict__, "_provided": {}}  # a worker has shared objects of its own

    def provide(self, key: KindKey, kubernetes_version: str) -> KindSchema | None:
        if not self.may_define(key):
            return None
        if (key, kubernetes_version) not in self._provided:
            body = self.at_hand.pop(key, None) or self.converted(key, kubernetes_version)
            kind = cache.decode(body, kubernetes_version)
            self._provided[key, kubernetes_version] = kind
        return self._provided[key, kubernetes_version]

    def recall(self, key: KindKey, kubernetes_version: str) -> bool:
        """Whether the cache has the kind, which is then at hand."""
        if (key, kubernetes_version) in self._provided:
            return True
        with suppress(OSError):
            if body := _entry(self._digest or _digest(self._source()), key).read():
                self.at_hand[key] = body
        return key in self.at_hand

    def converted(self, key: KindKey, kubernetes_version: str) -> bytes:
        """The kind's cache entry, which is made if need be."""
        source = self._source()
        entry = _entry(_digest(source), key)
        if not (body := entry.read()):
            kind = self._convert(source, key, kubernetes_version)
            entry.write(body := cache.encode(kind, object_meta(kubernetes_version)))
        return body

    def _source(self) -> bytes:
        return self._read(self._start, self._end)

    def _read(self, start: int, end: int) -> bytes:
        with open(self._path, "rb") as file:
            file.seek(start)
            return file.read(end - start)

    @abstractmethod
    def may_define(self, key: KindKey) -> bool: ...

    @abstractmethod
    def _convert(
        self, source: bytes, key: KindKey, kubernetes_version: str
    ) -> KindSchema | None: ...


class UnparsedCrd(Unparsed):
    """One document of a file, or one item of a `List`."""

    def __init__(self, file: str, group: str, kind: str, start: int, end: int, digest: str) -> None:
        super().__init__(file, kind, start, end, digest)
        self._group = group

    def kinds(self) -> list[KindKey]:
        return self._kinds

    @cached_property
    def _kinds(self) -> list[KindKey]:
        return [key for crd in self._parse(self._source()) for key in crd.kinds()]

    def span(self) -> Span:
        with suppress(*READ_ERRORS):  # the fault may lie in a version that nobody uses
            for crd in self._in_place:
                return crd.span()
        return super().span()

    def crds(self, group: str) -> list[Document]:
        with suppress(*READ_ERRORS):
            return [crd.document for crd in self._in_place] if group == self._group else []
        return []

    def may_define(self, key: KindKey) -> bool:
        return (group_of(key[0]), key[1]) == (self._group, self.kind)

    def _convert(self, source: bytes, key: KindKey, kubernetes_version: str) -> KindSchema | None:
        crds = self._parse(source, key[0].rpartition("/")[2])
        return crds[0].provide(key, kubernetes_version) if crds else None

    def _parse(self, source: bytes, version: str | None = None) -> list[CrdDefinition]:
        source = crd_text.as_document(source)
        source = source.replace(b"\r\n", b"\n") if b"\r" in source else source
        source = crd_text.only_version(source, version) if version else source
        try:
            return crd_definitions(read_documents(self.file, crd_text.without_prose(source)))
        except ReadError:  # an anchor may have been cut out; a true error needs its true line
            return self._in_place

    @cached_property
    def _in_place(self) -> list[CrdDefinition]:
        """The whole CRD, with the places that it has in its file."""
        source = self._source()
        source = b" " + source[1:] if source.startswith(crd_text.BULLET) else source
        try:
            documents = read_documents(self.file, source)
        except ReadError as error:
            raise ReadError(error.message, self._in_file(error.span), error.limit) from None
        return crd_definitions(_Excerpt(document, self._in_file) for document in documents)

    def _in_file(self, span: Span) -> Span:
        above = self._read(0, self._start).count(b"\n")
        return span._replace(line=span.line + above, end_line=span.end_line + above)


class CrdIndex:
    """Where the CRDs lie in the files of some paths, kept by each file's content."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._entry = cache.Entry("indexes", ascii([*map(os.path.abspath, paths)]).encode())
        self._stored: dict[str, list[_Place] | None] = json.loads(self._entry.read() or "{}")
        self._used: dict[str, list[_Place] | None] = {}

    def crds_in(self, file: str, content: bytes) -> list[UnparsedCrd] | None:
        """None if only parsing it can tell."""
        digest = _digest(content)
        places = self._stored[digest] if digest in self._stored else _places(content, digest)
        self._used[digest] = places
        return None if places is None else [UnparsedCrd(file, *place) for place in places]

    def save(self) -> None:
        if self._used.keys() != self._stored.keys():
            self._entry.write(json.dumps(self._used).encode())
            cache.trim("indexes", limits.CACHED_RUNS)


def _places(content: bytes, digest: str) -> list[_Place] | None:
    found = []
    for start, end in crd_text.regions(content):
        region = content[start:end]
        if kind := crd_text.defined_kind(crd_text.as_document(region)):
            found.append((*kind, start, end, digest if region == content else _digest(region)))
        elif crd_text.may_define(region):
            return None
    return found


class _Excerpt(Document):
    """A document whose text is only a part of its file."""

    __slots__ = ("_in_file",)

    def __init__(self, part: Document, in_file: Callable[[Span], Span]) -> None:
        super().__init__(part.file, part.text, part.data, part.start, part.region, part.root)
        self._in_file = in_file

    def _span(self, start: int, end: int) -> Span:
        return self._in_file(super()._span(start, end))


class UnparsedJsonSchema(Unparsed):
    def __init__(self, file: str, claim: json_schema.Claim, size: int) -> None:
        super().__init__(file, claim.lower_kind, 0, size)
        self._claim = claim

    def kinds(self) -> list[KindKey]:
        stated = [
            key
            for document in read_documents(self.file, self._source())
            for key in json_schema.stated_kinds(document.data)
        ]
        named = (f"{self._claim.group}/{self._claim.version}", self.kind)
        return stated or ([named] if self._claim.whole_group else [])

    def may_define(self, key: KindKey) -> bool:
        return self._claim.covers(key[0])

    def kubernetes_minor(self) -> str | None:
        with suppress(*READ_ERRORS):  # `provide` reports it
            for document in read_documents(self.file, self._source()):
                minor = member(document.data, json_schema.DETAILS, "kubernetes")
                return minor if isinstance(minor, str) else None
        return None

    def _convert(self, source: bytes, key: KindKey, kubernetes_version: str) -> KindSchema | None:
        for document in read_documents(self.file, source):
            if json_schema.is_schema(document.data):
                keys = json_schema.stated_kinds(document.data) or [key]
                return JsonSchemaDefinition(document, keys).provide(key, kubernetes_version)
        return None


def convert_ahead(wanted: Iterable[tuple[Definition, KindKey]], options: Options) -> None:
    """Share what the cache lacks among processes. What fails there is left to `provide`."""
    missing = [
        (definition, key)
        for definition, key in wanted
        if isinstance(definition, Unparsed)
        and definition.may_define(key)
        and not definition.recall(key, options.kubernetes_version)
    ]
    if missing:
        cache.trim("schemas", limits.CACHED_SCHEMAS)
    missing.sort(key=lambda pair: -pair[0].size)
    worthwhile = sum(definition.size for definition, _ in missing) // BYTES_A_PROCESS
    processes = min(options.jobs or workers.usable_cpus(), worthwhile, len(missing))
    if processes < 2:
        return
    shares = [missing[first::processes] for first in range(processes)]
    calls = [
        (partial(_convert_all, share, options.kubernetes_version), limits.WORKER_SECONDS)
        for share in shares
    ]
    for position, bodies in workers.run_apart(calls, processes):
        if isinstance(bodies, list):
            for (definition, key), body in zip(shares[position], bodies, strict=True):
                definition.at_hand[key] = body


def _convert_all(share: list[tuple[Unparsed, KindKey]], kubernetes_version: str) -> list[bytes]:
    return [definition.converted(key, kubernetes_version) for definition, key in share]
