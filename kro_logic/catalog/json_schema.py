"""Schemas of one kind a file, as kubeconform reads them and `schemas pull` writes them."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from kro_logic.base.json_data import member
from kro_logic.base.schema import Schema, as_schema, keywords
from kro_logic.catalog.openapi import GROUP_VERSION_KIND, declared_kinds
from kro_logic.schema.conversion import BARE_OBJECT, References, custom_resource
from kro_logic.schema.kinds import KindKey, KindSchema
from kro_logic.schema.plural import pluralize

DETAILS = "x-kro-logic"  # what a JSON schema has no keyword for

_VERSION = r"(?P<version>v\d[a-z0-9]*)\.json"
_FILE_NAMES = (
    re.compile(rf"(?P<kind>[a-z][a-z0-9-]*)_{_VERSION}"),
    re.compile(rf"(?P<kind>[a-z][a-z0-9]*)-(?P<group>[a-z0-9.-]+)-{_VERSION}"),
)


class Claim(NamedTuple):
    """The kind that a file is for. Its name may give only the group's start, or none of it."""

    lower_kind: str
    version: str
    group: str | None
    whole_group: bool

    def covers(self, api_version: str) -> bool:
        group, _, version = api_version.rpartition("/")
        compared = group if self.whole_group else group.partition(".")[0]
        return version == self.version and self.group in (None, compared)


def claim_of_name(file: str) -> Claim | None:
    """Reads `group/kind_version.json`, `kind_version.json` and `kind-group-version.json`."""
    folder, name = os.path.split(os.path.abspath(file))
    for pattern in _FILE_NAMES:
        if found := pattern.fullmatch(name.lower()):
            folder_name = os.path.basename(folder)
            in_group_folder = re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*\.[a-z][\w-]+", folder_name)
            group = found.groupdict().get("group") or (folder_name if in_group_folder else None)
            return Claim(found["kind"], found["version"], group, "." in (group or ""))
    return None


def is_schema(data: dict[str, object]) -> bool:
    return data.get("type") == "object" or isinstance(data.get("properties"), dict)


def stated_kinds(data: dict[str, object]) -> list[KindKey]:
    """The kinds that a schema names: by Kubernetes' extension, or by pinning the two fields."""
    if not is_schema(data):
        return []
    api_versions, kinds = (
        _pinned(member(data, "properties", key)) for key in ("apiVersion", "kind")
    )
    pinned = [(api_version, kind) for api_version in api_versions for kind in kinds]
    return list(declared_kinds(data)) or pinned


def _pinned(field: object) -> list[str]:
    values = member(field, "enum") or [member(field, "const")]
    return [value for value in values if isinstance(value, str)] if type(values) is list else []


def from_json_schema(data: dict[str, object], key: KindKey, metadata: Schema) -> KindSchema:
    schema = custom_resource(References(data, as_openapi).resolve("#"), metadata)
    plural, namespaced = member(data, DETAILS, "plural"), member(data, DETAILS, "namespaced")
    return KindSchema(
        *key,
        plural if isinstance(plural, str) else pluralize(key[1].lower()),
        namespaced if isinstance(namespaced, bool) else None,
        schema,
        status_subresource=member(data, DETAILS, "statusSubresource") is True,
    )


def as_openapi(written: Schema) -> Schema:
    """Undoes what the converters from OpenAPI to JSON Schema do."""
    node = dict(keywords(written))
    if node.get("additionalProperties") is False and "properties" in node:
        del node["additionalProperties"]
    if member(node, "properties", "additionalProperties") is False:
        # kubeconform's converter takes fields for a schema if one of them is called `properties`.
        node["properties"] = dict(node["properties"])
        del node["properties"]["additionalProperties"]
    if isinstance(node.get("type"), list):
        listed = node.pop("type")
        spare = ("null", "integer") if "number" in listed else ("null",)
        types = [name for name in listed if name not in spare]
        node["nullable"] = "null" in listed
        node |= {"type": types[0]} if len(types) == 1 else {"oneOf": [{"type": t} for t in types]}
    if "const" in node:
        node["enum"] = [node["const"]]
    return as_schema(node)


def to_json_schema(kind: KindSchema, kubernetes_minor: str | None) -> dict[str, object]:
    group, _, version = kind.api_version.rpartition("/")
    schema = kind.schema.copy()
    if "metadata" in schema.get("properties", ()):  # reading puts ObjectMeta back
        schema["properties"] = {**schema["properties"], "metadata": BARE_OBJECT}
    return {
        **schema,
        GROUP_VERSION_KIND: [{"group": group, "version": version, "kind": kind.kind}],
        DETAILS: {
            **({"kubernetes": kubernetes_minor} if kubernetes_minor else {}),
            "plural": kind.plural,
            "namespaced": kind.namespaced,
            "statusSubresource": kind.status_subresource,
        },
    }
