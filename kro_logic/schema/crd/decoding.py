"""Read a CRD file into the API server's own types: which fields exist, and what JSON they hold."""

from __future__ import annotations

import json
from typing import NamedTuple

from kro_logic.base.json_paths import Path
from kro_logic.base.schema import TEXT, Schema, as_schema, map_values
from kro_logic.schema.admission.constraints import Validator
from kro_logic.schema.admission.defaulting import Decoder
from kro_logic.schema.admission.violations import Violation
from kro_logic.schema.crd.sizes import REQUEST_BYTES

_BOOLEAN: Schema = {"type": "boolean"}
_INTEGER: Schema = {"type": "integer"}
_NUMBER: Schema = {"type": "number"}
_ANYTHING: Schema = {"x-kubernetes-preserve-unknown-fields": True}
_SCALAR_TYPES: dict[type, tuple[str, ...]] = {
    str: ("string",),
    bool: ("boolean",),
    int: ("integer", "number"),
    float: ("number",),
}


def _struct(strings: str = "", booleans: str = "", **others: Schema) -> Schema:
    scalars = dict.fromkeys(strings.split(), TEXT) | dict.fromkeys(booleans.split(), _BOOLEAN)
    return {"type": "object", "properties": scalars | others}


def _list(item: Schema) -> Schema:
    """Go reads a null element as the element's zero value."""
    return {"type": "array", "items": item | {"default": "" if item is TEXT else {}}}


def _json_schema() -> Schema:
    node = _struct(
        "id $schema $ref description type format title pattern"
        " x-kubernetes-list-type x-kubernetes-map-type",
        "exclusiveMaximum exclusiveMinimum uniqueItems nullable x-kubernetes-int-or-string"
        " x-kubernetes-preserve-unknown-fields x-kubernetes-embedded-resource",
    )
    nodes: Schema = {"type": "object", "additionalProperties": node | {"default": {}}}
    rule = _struct("rule message messageExpression reason fieldPath", "optionalOldSelf")
    node["properties"] |= {
        **dict.fromkeys(("default", "example", "dependencies"), _ANYTHING),
        **dict.fromkeys(("maximum", "minimum", "multipleOf"), _NUMBER),
        **dict.fromkeys(("maxLength", "maxItems", "maxProperties"), _INTEGER),
        **dict.fromkeys(("minLength", "minItems", "minProperties"), _INTEGER),
        **dict.fromkeys(("required", "x-kubernetes-list-map-keys"), _list(TEXT)),
        **dict.fromkeys(("allOf", "oneOf", "anyOf"), _list(node)),
        **dict.fromkeys(("properties", "patternProperties", "definitions"), nodes),
        **dict.fromkeys(
            ("additionalProperties", "additionalItems"),
            as_schema({**node, "type": ["object", "boolean"]}),
        ),
        "items": as_schema({**node, "type": ["object", "array"]}),
        "not": node,
        "enum": {"type": "array"},
        "externalDocs": _struct("description url"),
        "x-kubernetes-validations": _list(rule),
    }
    return node


_NAMES = _struct("plural singular kind listKind", shortNames=_list(TEXT), categories=_list(TEXT))
_VERSION = _struct(
    "name deprecationWarning",
    "served storage deprecated",
    schema=_struct(openAPIV3Schema=_json_schema()),
    subresources=_struct(
        status=_struct(), scale=_struct("specReplicasPath statusReplicasPath labelSelectorPath")
    ),
    additionalPrinterColumns=_list(
        _struct("name type format description jsonPath", priority=_INTEGER)
    ),
    selectableFields=_list(_struct("jsonPath")),
)
_WEBHOOK = _struct(
    clientConfig=_struct("url caBundle", service=_struct("namespace name path", port=_INTEGER)),
    conversionReviewVersions=_list(TEXT),
)
_CRD = _struct(
    "apiVersion kind",
    metadata=_ANYTHING,
    spec=_struct(
        "group scope",
        "preserveUnknownFields",
        names=_NAMES,
        versions=_list(_VERSION),
        conversion=_struct("strategy", webhook=_WEBHOOK),
    ),
    status=_struct(
        acceptedNames=_NAMES,
        storedVersions=_list(TEXT),
        conditions=_list(_struct("type status lastTransitionTime reason message")),
    ),
)
# These keywords have decoders of their own, which drop unknown fields without a word.
_LENIENT = frozenset({"items", "additionalProperties", "additionalItems"})


def _is_lenient(schema_path: Path) -> bool:
    steps = iter(schema_path)
    return any(step == "properties" and next(steps) in _LENIENT for step in steps)


class DecodedCrd(NamedTuple):
    data: dict[str, object]  # without nulls and unknown fields
    unknown: list[Violation]
    mistyped: list[Violation]  # if there are any, `data` cannot be relied on


def fits_a_request(written: object) -> bool:
    text = json.dumps(written, ensure_ascii=False, separators=(",", ":"))
    return len(text.encode(errors="replace")) <= REQUEST_BYTES


def _is_decoded(value: object, schema: Schema) -> bool:
    """Whether decoding would change nothing and find nothing, which is quicker to see."""
    declared = schema.get("type")
    if declared is None:
        return value is not None
    if isinstance(value, dict) and "object" in declared:
        members, others = schema.get("properties", {}), map_values(schema)
        for name, given in value.items():
            member = members.get(name, others)
            if member is TEXT and type(given) is str:
                continue
            if member is None or not _is_decoded(given, member):
                return False
        return True
    if isinstance(value, list) and declared == "array":
        return "items" not in schema or all(_is_decoded(item, schema["items"]) for item in value)
    return any(name in declared for name in _SCALAR_TYPES.get(type(value), ()))


def decode_crd(written: dict[str, object]) -> DecodedCrd:
    if _is_decoded(written, _CRD):
        return DecodedCrd(written, [], [])
    decoder, validator = Decoder(), Validator()
    data = decoder.mapping(written, _CRD)
    validator.check(data, _CRD)
    unknown = [each for each in decoder.unknown if not _is_lenient(each.schema_path)]
    return DecodedCrd(data, unknown, validator.violations)
