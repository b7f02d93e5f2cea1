"""JSON Schema for the instances of a CRD, as editors and kubeconform read it."""

from __future__ import annotations

from typing import Any

from kro_logic.base.json_data import list_at, member
from kro_logic.base.schema import Schema, as_schema, keywords
from kro_logic.features.render.javascript_patterns import for_javascript
from kro_logic.runtime.results import Object
from kro_logic.schema.bundled import object_meta
from kro_logic.schema.kinds import published
from kro_logic.schema.sharing import map_children
from kro_logic.schema.simple.origins import ROOT

_DIALECT = "http://json-schema.org/draft-07/schema#"


def schema_file(crd: Object) -> str:
    """What kubeconform makes of `{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json`."""
    api_version, kind = _served(crd)
    group, _, version = api_version.partition("/")
    return f"{group}/{kind.lower()}_{version}.json"


def json_schema(crds: list[Object]) -> Object:
    """One schema; for several CRDs, it picks by `apiVersion` and `kind`."""
    if len(crds) == 1:
        return {"$schema": _DIALECT, **_instance(crds[0])}
    choices = [{"if": _type_meta(crd), "then": _instance(crd)} for crd in crds]
    return {"$schema": _DIALECT, **({"allOf": choices} if choices else {})}


def _served(crd: Object) -> tuple[str, str]:
    served = published(crd)[0]
    return served.api_version, served.kind


def _type_meta(crd: Object) -> dict[str, Any]:
    fields = dict(zip(("apiVersion", "kind"), _served(crd), strict=True))
    properties = {name: {"type": "string", "enum": [value]} for name, value in fields.items()}
    return {"required": list(fields), "properties": properties}


def _instance(crd: Object) -> Object:
    written = member(crd, *ROOT)
    properties = {**written["properties"], "metadata": object_meta()}
    schema = _converted(as_schema({**written, "properties": properties, "required": ["metadata"]}))
    schema["properties"]["metadata"]["type"] = "object"
    own = _type_meta(crd)
    schema["properties"] |= own["properties"]
    return {"title": _served(crd)[1], **schema, "required": [*own["required"], "metadata"]}


def _converted(node: Schema) -> dict[str, Any]:
    """Spell out what the API server does besides validating: pruning, defaults and nulls."""
    converted = map_children(node, _converted)
    schema = {
        key: value
        for key, value in keywords(converted).items()
        if not key.startswith("x-kubernetes-")
    }
    if "pattern" in node and (pattern := for_javascript(schema.pop("pattern"))):
        schema["pattern"] = pattern
    if node.get("x-kubernetes-int-or-string"):
        schema["type"] = ["integer", "string"]
    if node.get("x-kubernetes-list-type") == "set":
        schema["uniqueItems"] = True
    properties: dict[str, Any] = schema.get("properties", {})
    required = [n for n in schema.pop("required", ()) if "default" not in properties.get(n, ())]
    if required:
        schema["required"] = required
    for name in properties.keys() - set(required):
        properties[name] = _or_null(properties[name])
    if isinstance(schema.get("additionalProperties"), dict):
        schema["additionalProperties"] = _or_null(schema["additionalProperties"])
    elif "properties" in node and not node.get("x-kubernetes-preserve-unknown-fields"):
        schema.setdefault("additionalProperties", False)
    if "default" in schema.get("items", ()):
        schema["items"] = _or_null(schema["items"])
    return schema


def _or_null(schema: Object) -> Object:
    """The server drops a null, or puts the default in its place."""
    widened = dict(schema)
    if declared := schema.get("type"):
        widened["type"] = [*(declared if isinstance(declared, list) else [declared]), "null"]
    if "enum" in schema:
        widened["enum"] = [*list_at(schema, "enum"), None]
    return widened
