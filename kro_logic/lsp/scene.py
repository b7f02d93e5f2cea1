"""Some files with their indexed models, and the schema behind each field that they name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple

from kro_logic.base.json_data import member
from kro_logic.base.json_paths import Path, Step
from kro_logic.base.options import UsageError
from kro_logic.base.schema import Schema, step_into
from kro_logic.catalog.lookup import used_kinds
from kro_logic.lsp.project import Project
from kro_logic.model.compiled import Model
from kro_logic.model.context import in_context
from kro_logic.model.index import Origin, Place
from kro_logic.model.indexing import INDEXING
from kro_logic.model.scheduling import Schedule
from kro_logic.schema.bundled import object_meta
from kro_logic.schema.conversion import custom_resource
from kro_logic.schema.kinds import KindKey, KindSchema, served_versions
from kro_logic.schema.simple.origins import declaration_of
from kro_logic.source.document import Document
from kro_logic.source.rgd import SCHEMA_PATH, Rgd

_Written = tuple[Document, Path, object]  # a CRD, the path to a version's schema, and that schema


class Symbol(NamedTuple):
    """A name is known by the place that declares it."""

    document: Document
    place: Place

    def is_same(self, other: Symbol) -> bool:
        """Even if one of the documents has been read again since."""
        one, two = self.document, other.document
        return (one.file, one.start, one.root, self[1]) == (two.file, two.start, two.root, other[1])


class Shape(NamedTuple):
    """A kind, or one of its fields. Its CRD is read only if a description or a place is needed."""

    schema: Schema
    definer: Model | Callable[[], _Written | None]
    steps: Path = ()  # through the schema's keywords
    is_required: bool = True

    def below(self, *steps: Step) -> Shape | None:
        if not (found := steps and step_into(self.schema, steps[0])):
            return None if steps else self
        is_required = found[0] == ("items",) or steps[0] in self.schema.get("required", ())
        return Shape(found[1], self.definer, self.steps + found[0], is_required).below(*steps[1:])

    @property
    def description(self) -> str:
        if isinstance(self.definer, Model):
            root: object = self.definer.root_schema
        else:
            root = written[2] if (written := self.definer()) else None
        text = member(root, *map(str, self.steps), "description")
        return text if isinstance(text, str) else ""

    @property
    def declared(self) -> Symbol | None:
        if self.steps[-2:-1] not in ((), ("properties",)):
            return None
        if isinstance(self.definer, Model):
            rgd = self.definer.rgd
            path = declaration_of(rgd, self.steps) if self.steps else (*SCHEMA_PATH, "kind")
            return Symbol(rgd.document, Place(path, bool(self.steps))) if path else None
        written = self.definer()
        if not written or member(written[2], *map(str, self.steps)) is None:
            return None
        return Symbol(written[0], Place((*written[1], *self.steps), key=True))


class Scene:
    def __init__(
        self, project: Project, files: Iterable[str], texts: Mapping[str, str] | None = None
    ) -> None:
        self.project = project
        self.inputs = project.read(files, named=True, texts=texts)
        self.documents = self.inputs.documents
        self.models: dict[Document, Model] = {}
        self.kind = cache(self._kind)
        self._instance = cache(self._instance_of)

    def compile(self, indexed: bool = True) -> Scene:
        options, memory = self.project.type_options, self.project.memory
        inputs, self.catalog = in_context(self.inputs, options, memory.schema_files)
        own = [each for each in self.documents if each.is_rgd]
        if not indexed:  # an RGD whose kind nothing uses then need not be compiled
            used = {key for each in self.documents for key in used_kinds(each)}
            used.update((each.api_version, each.kind) for each in self.documents)
            own = [each for each in own if (Rgd(each).api_version, Rgd(each).kind) in used]
        known = [*own, *(each for each in inputs.context if each.is_rgd)]
        schedule = Schedule(known, self.catalog, options, memory)
        for compiled in schedule.compile(own, [INDEXING], lambda _: None):
            if compiled.index is None:
                raise UsageError(compiled.findings[-1].message)
        self.models = schedule.models
        return self

    def _kind(self, key: KindKey, near: Document) -> Shape | None:
        found = self.catalog.lookup(*key, near.file)
        if isinstance(found, KindSchema):
            return Shape(found.schema, cache(partial(self._crd, key, near)))
        compiled = self.models.get(found) if isinstance(found, Document) else None
        return self._instance(compiled) if compiled else None

    def field(self, compiled: Model, origin: Origin) -> Shape | None:
        if origin.resource is None:
            root = self._instance(compiled)
        else:
            resource = compiled.rgd.resources[origin.resource]
            root = self.kind((resource.api_version, resource.kind), compiled.rgd.document)
        return root.below(*origin.steps) if root else None

    def objects(self, document: Document) -> Iterator[tuple[Path, Shape]]:
        """An RGD's templates, or an instance. Any other document is not for this server."""
        if document.is_rgd:
            for resource in Rgd(document).resources:
                if shape := self.kind((resource.api_version, resource.kind), document):
                    yield resource.body_path, shape
        else:
            shape = self.kind((document.api_version, document.kind), document)
            if shape and isinstance(shape.definer, Model):
                yield (), shape

    def _instance_of(self, compiled: Model) -> Shape | None:
        if not compiled.root_schema:
            return None
        metadata = object_meta(self.project.type_options.kubernetes_version)
        return Shape(custom_resource(compiled.root_schema, metadata), compiled)

    def _crd(self, key: KindKey, near: Document) -> _Written | None:
        for crd in self.catalog.crds(key, near.file):
            for served, version in served_versions(crd.data):
                if served == key:
                    position = crd.data["spec"]["versions"].index(version)
                    path = ("spec", "versions", position, "schema", "openAPIV3Schema")
                    return crd, path, version["schema"]["openAPIV3Schema"]
        return None
