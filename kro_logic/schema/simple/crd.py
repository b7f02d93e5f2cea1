"""The CustomResourceDefinition that kro generates for an RGD."""

from __future__ import annotations

from typing import Any

from kro_logic.base.json_data import list_at, mapping_at, text_at
from kro_logic.base.schema import Schema
from kro_logic.schema.plural import pluralize
from kro_logic.schema.simple.openapi import Declared
from kro_logic.source.rgd import Rgd

_COLUMN_FIELDS = ("name", "type", "format", "description", "priority", "jsonPath")
_COLUMNS = [
    {"name": name, "type": of_type, "description": description, "jsonPath": path}
    for name, of_type, description, path in (
        ("State", "string", "The state of a ResourceGraphDefinition instance", ".status.state"),
        (
            "Ready",
            "string",
            "Whether a ResourceGraphDefinition instance is ready",
            '.status.conditions[?(@.type=="Ready")].status',
        ),
        ("Age", "date", "Age of the resource", ".metadata.creationTimestamp"),
    )
]


def plural_of(rgd: Rgd) -> str:
    return text_at(rgd.schema, "plural") or pluralize(rgd.kind.lower())


def generate_crd(
    rgd: Rgd, spec: Declared, status: Schema, with_heading: bool, name: Declared | None
) -> dict[str, Any]:
    """Without `with_heading`, stand-ins take the place of all that is not `spec` or `status`."""
    schema = rgd.schema if with_heading else {}
    group, version, kind = (
        (rgd.group, rgd.version, rgd.kind) if with_heading else ("kro.run", "v1", "Kind")
    )
    plural = plural_of(rgd) if with_heading else pluralize(kind.lower())
    metadata: dict[str, object] = {"name": f"{plural}.{group}"}
    for field in ("labels", "annotations"):
        entries = mapping_at(mapping_at(schema, "metadata"), field)
        if given := {key: text for key, text in entries.items() if text is not None}:
            metadata[field] = given
    names = {"plural": plural, "singular": kind.lower(), "kind": kind, "listKind": f"{kind}List"}
    names |= {field: schema[field] for field in ("shortNames", "categories") if schema.get(field)}
    columns = [
        {field: column[field] for field in _COLUMN_FIELDS if column.get(field)}
        for column in list_at(schema, "additionalPrinterColumns")
    ]
    properties = {
        "apiVersion": {"type": "string"},
        "kind": {"type": "string"},
        "metadata": {"type": "object", **({"properties": {"name": name}} if name else {})},
        "spec": spec,
        "status": status,
    }
    served = {
        "name": version,
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": {"type": "object", "properties": properties}},
        "subresources": {"status": {}},
        "additionalPrinterColumns": columns or _COLUMNS,
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": metadata,
        "spec": {
            "group": group,
            "names": names,
            "scope": "Namespaced" if rgd.namespaced else "Cluster",
            "versions": [served],
        },
    }
