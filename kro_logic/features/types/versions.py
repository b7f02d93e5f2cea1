"""The versions of one CRD against each other, served or not."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import permutations
from typing import NamedTuple

from kro_logic.base.json_data import Json, member
from kro_logic.base.options import Options
from kro_logic.base.schema import Schema
from kro_logic.features.types.survey import Relate
from kro_logic.schema.admission.defaulting import RESOURCE_FIELDS
from kro_logic.schema.kinds import published_version, served_versions
from kro_logic.search.subtyping.answers import Answer, Type
from kro_logic.source.document import Document


class Version(NamedTuple):
    name: str
    served: bool
    storage: bool


class CrdVersions(NamedTuple):
    """`answers` are by relation, for each ordered pair of the versions' names."""

    name: str
    file: str
    conversion: str  # the strategy
    versions: tuple[Version, ...]
    answers: dict[tuple[str, str], dict[str, Answer]]

    def as_json(self) -> dict[str, Json]:
        pairs: list[Json] = [
            {"a": a, "b": b, "relations": {name: each.as_json() for name, each in found.items()}}
            for (a, b), found in self.answers.items()
        ]
        heading = {"name": self.name, "file": self.file, "conversion": self.conversion}
        return {**heading, "versions": [each._asdict() for each in self.versions], "pairs": pairs}


def compare_all(crds: Iterable[Document], options: Options, relate: Relate) -> list[CrdVersions]:
    found, pairs = [], []
    for crd in crds:
        versions, types = [], {}
        for key, written in served_versions(crd.data, unserved_too=True):
            name, flags = written["name"], (written.get(f) is True for f in ("served", "storage"))
            versions.append(Version(name, *flags))
            schema = published_version(crd.data, key, written, options.kubernetes_version).schema
            types[name] = Type(key[1], _content(schema), label=f"`{name}`")
        strategy = str(member(crd.data, "spec", "conversion", "strategy") or "None")
        found.append(CrdVersions(crd.name, crd.file, strategy, tuple(versions), {}))
        pairs += [(found[-1], (a, b), (types[a], types[b])) for a, b in permutations(types, 2)]
    answered = relate([types for _, _, types in pairs])
    for (compared, names, _), answers in zip(pairs, answered, strict=True):
        compared.answers[names] = answers
    return found


def _content(schema: Schema) -> Schema:
    """Without the fields that every object has."""
    fields = {n: each for n, each in schema["properties"].items() if n not in RESOURCE_FIELDS}
    required = [name for name in schema.get("required", ()) if name not in RESOURCE_FIELDS]
    return {**schema, "properties": fields, "required": required}
