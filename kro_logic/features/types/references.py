"""From the text that names a type to the type."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from functools import cached_property

from kro_logic.base.json_data import Json, mapping_at
from kro_logic.base.options import Options, UsageError
from kro_logic.base.schema import Schema
from kro_logic.base.terminal import first_few
from kro_logic.catalog.lookup import Ambiguous, Catalog
from kro_logic.features.types.custom_types import Types, is_whole, resolve_types
from kro_logic.features.types.names import named_types, whole
from kro_logic.features.types.paths import NAME, follow
from kro_logic.model.analysis import Analysis, analyse_inputs
from kro_logic.model.context import in_context
from kro_logic.project.inputs import read_inputs
from kro_logic.rulebook.checks import closest
from kro_logic.schema.bundled import object_meta
from kro_logic.schema.instance import instance_schema
from kro_logic.schema.kinds import KindKey, KindSchema, published_version, served_versions
from kro_logic.search.subtyping.answers import Type
from kro_logic.source.document import Document
from kro_logic.source.rgd import Rgd
from kro_logic.source.yaml_reader import ReadError, read_documents

_LITERAL = re.compile(
    r"\s*(\{|\[\]|map\[|[^\s.\[|]+\s*\||(string|integer|float|boolean|object)\s*$)"
)
_KIND = re.compile(r"(?:((?:[a-z0-9.-]+/)?v\w+)/)?([A-Z]\w*)")
_TYPE_NAME = re.compile(r"(?:[a-z]+/v\w+\.)?[A-Z]\w*")
_SPELT_AS = {"int": "integer", "bool": "boolean", "double": "float", "number": "float"}
_OWN_NAME = "the literal"


class References:
    """Each file is read once, and each type is one object."""

    def __init__(self, options: Options, folder: str = "") -> None:
        self._options = replace(options, select=("refusal",), ignore=())
        self._folder = folder  # that paths are relative to
        self._sources: dict[str, _Source] = {}
        self._resolved: dict[str, Type] = {}

    def resolve(self, reference: str) -> Type:
        if reference not in self._resolved:
            path, within = self._split(reference)
            key = path and os.path.realpath(path)
            if key not in self._sources:
                self._sources[key] = _Source(path, self._options)
            found = self._sources[key].find(within)
            self._resolved[reference] = self._resolved.setdefault(found.name, found)
        return self._resolved[reference]

    def _split(self, reference: str) -> tuple[str, str]:
        for mark in re.finditer("#|$", reference):
            path = os.path.join(self._folder, reference[: mark.start()])
            is_meant = os.path.exists(path) if mark[0] else os.path.isfile(path)
            if mark.start() and is_meant:
                return path, reference[mark.end() :]
        if not _LITERAL.match(reference) and re.search(r"#|\.(ya?ml|json)$", reference):
            raise UsageError(f"`{reference.partition('#')[0]}` does not exist")
        return "", reference


class _Source:
    """The RGDs and CRDs at one path, or at none."""

    def __init__(self, path: str, options: Options) -> None:
        self._path = path
        self._options = options
        self._inputs = read_inputs([path] if path else [], options)
        for finding in self._inputs.findings if not self._inputs.documents else ():
            raise UsageError(finding.located)
        self._rgds = [Rgd(document) for document in self._inputs.documents if document.is_rgd]
        self._types: dict[Rgd, Types] = {}

    @cached_property
    def _catalog(self) -> Catalog:
        self._inputs, catalog = in_context(self._inputs, self._options)
        return catalog

    @cached_property
    def _analysis(self) -> Analysis:
        return analyse_inputs(self._inputs, self._options)

    def find(self, text: str) -> Type:
        name, colon, rest = text.partition(":")
        named = [rgd for rgd in self._rgds if colon and rgd.name == name]
        rgds, text = (named, rest) if named else (self._rgds, text)
        if _LITERAL.match(text):
            return self._literal(text, rgds)
        text = text or self._only_spec(rgds)
        head = re.match(f"{NAME}|", text)[0]  # type: ignore[index]
        if owners := [rgd for rgd in rgds if head in _heads(rgd)]:
            return self._in_rgd(self._only(owners, head), head, text[len(head) :])
        kind = _KIND.match(text)
        found = kind and self._kind(kind[1], kind[2], text[kind.end() :])
        found = found or self._named(text)
        if not found:
            raise UsageError(self._unknown(text if not kind else kind[0], rgds))
        return found

    def _named(self, text: str) -> Type | None:
        """One of Kubernetes' own types, as `core/v1.Toleration` or `Toleration`."""
        if not (given := _TYPE_NAME.match(text)):
            return None
        types = named_types(self._options.kubernetes_version)
        names = [name for name in types if given[0] in (name, name.rpartition(".")[2])]
        if len(names) > 1:
            raise UsageError(f"`{given[0]}` may be " + " or ".join(f"`{each}`" for each in names))
        return (
            Type(*follow(names[0], types[names[0]], text[given.end() :]), True) if names else None
        )

    def _only(self, rgds: list[Rgd], what: str) -> Rgd:
        if len(rgds) > 1:
            names = first_few([f"`{rgd.name}`" for rgd in rgds], 4)
            example = f"{rgds[0].document.file}#{rgds[0].name}:{what}"
            raise UsageError(f"`{what}` fits several RGDs ({names}); choose one, as in `{example}`")
        return rgds[0]

    def _only_spec(self, rgds: list[Rgd]) -> str:
        crds = [each for each in self._inputs.documents if each.is_crd]
        keys = [key for crd in crds for key, _ in served_versions(crd.data)]
        return f"{keys[0][0]}/{keys[0][1]}.spec" if len(keys) == 1 and not rgds else "spec"

    def _literal(self, text: str, rgds: list[Rgd]) -> Type:
        words = set(re.findall(r"[^\s\[\]{}:,|\"']+", text))
        owners = [rgd for rgd in rgds if words & set(mapping_at(rgd.schema, "types"))]
        scope = mapping_at(self._only(owners, text).schema, "types") if owners else {}
        written = _mapping(text) if text.lstrip().startswith("{") else text
        (types,) = resolve_types([{"types": {**scope, _OWN_NAME: written}}], self._options)
        name = f"{self._home(owners[0])}{text}" if owners else text
        return _checked(name, types.custom[_OWN_NAME], types)

    def _home(self, rgd: Rgd) -> str:
        return f"{rgd.document.file}#{rgd.name}:"

    def _in_rgd(self, rgd: Rgd, head: str, steps: str) -> Type:
        if rgd not in self._types:
            (self._types[rgd],) = resolve_types([rgd.schema], self._options)
        types, home = self._types[rgd], self._home(rgd)
        if head in types.custom:
            return _checked(*follow(home + head, types.custom[head], steps), types)
        if head == "status":
            return Type(*follow(home + head, self._status(rgd), steps))
        if head in ("spec", "schema"):
            metadata = object_meta(self._options.kubernetes_version)
            steps = ".spec" * (head == "spec") + steps
            found = follow(
                home + "schema", instance_schema(types.spec, rgd.namespaced, metadata), steps
            )
            return replace(_checked(*found, types), built_in=steps.startswith(".metadata"))
        resource = next(each for each in rgd.resources if each.id == head)
        kind = self._kind(
            resource.api_version, resource.kind, steps, rgd.document.file, home + head
        )
        if kind is None:
            raise UsageError(self._unknown(f"{resource.api_version}/{resource.kind}", []))
        return kind

    def _status(self, rgd: Rgd) -> Schema:
        compiled = self._analysis.models[rgd.document]
        if compiled.verdict != "accepted" or not compiled.root_schema:
            raise UsageError(f"the status of `{rgd.name}` has no type; `kro-logic check` says why")
        return compiled.root_schema["properties"]["status"]

    def _kind(
        self, api_version: str | None, kind: str, steps: str, near: str = "", name: str = ""
    ) -> Type | None:
        if api_version is None:
            versions = [
                version for version, like in self._catalog.similar("", kind) if like == kind
            ]
            if len(versions) > 1:
                choices = " or ".join(f"`{version}/{kind}`" for version in versions)
                raise UsageError(f"`{kind}` may be {choices}")
            api_version = next(iter(versions), "")
        found = self._catalog.lookup(api_version, kind, near or self._path or ".")
        if not isinstance(found, Ambiguous | Document | KindSchema):
            found = self._unserved((api_version, kind))
        if isinstance(found, Ambiguous):
            places = ", ".join(f"{span.file}:{span.line}" for span in found.places)
            raise UsageError(f"`{kind}` has several definitions: {places}")
        if isinstance(found, Document):
            rgd = next((each for each in self._rgds if each.document is found), None) or Rgd(found)
            if steps.startswith(".status"):
                return self._in_rgd(rgd, "status", steps.removeprefix(".status"))
            return self._in_rgd(rgd, "schema", steps)
        if isinstance(found, KindSchema):
            at = follow(name or f"{api_version}/{kind}", whole(found), steps)
            return Type(*at, built_in=found.built_in or steps.startswith(".metadata"))
        return None

    def _unserved(self, wanted: KindKey) -> KindSchema | None:
        for crd in (each.data for each in self._inputs.documents if each.is_crd):
            for key, version in served_versions(crd, unserved_too=True):
                if key == wanted:
                    return published_version(crd, key, version, self._options.kubernetes_version)
        return None

    def _unknown(self, text: str, rgds: list[Rgd]) -> str:
        like = closest(re.split(r"[.\[]", text)[0], {head for rgd in rgds for head in _heads(rgd)})
        like = like or _SPELT_AS.get(text)
        if not like and (
            kind := _KIND.match(text[:1].upper() + text[1:] if "/" not in text else text)
        ):
            like = next(map("/".join, self._catalog.similar(kind[1] or "", kind[2])), None)
        where = f" in `{self._path}`" if self._path else ""
        advice = "name a custom type as `FILE#Name`, and give CRDs with `--schemas`"
        return f"no type `{text}`{where}; " + (f"did you mean `{like}`?" if like else advice)


def _heads(rgd: Rgd) -> set[str]:
    resources = (resource.id for resource in rgd.resources)
    return {"schema", "spec", "status", *resources, *mapping_at(rgd.schema, "types")}


def _mapping(text: str) -> Json:
    try:
        document = read_documents("literal", f"literal: {text}".encode(errors="replace"))[0]
    except ReadError as error:
        advice = "a field's type that holds `[`, `{` or `,` needs quotes"
        raise UsageError(f"cannot read `{text}`: {error.message}\nhelp: {advice}") from None
    written: Json = document.data["literal"]
    return written


def _checked(name: str, schema: Schema, types: Types) -> Type:
    if not is_whole(schema):
        reason = next(
            iter(types.mistakes), "a default or enum value is not JSON, or an alias names itself"
        )
        raise UsageError(f"`{name}` has a mistake: {reason}")
    return Type(name, schema)
