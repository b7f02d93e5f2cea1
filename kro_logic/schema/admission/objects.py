"""What the API server does to an object on create, under strict field validation."""

from __future__ import annotations

from typing import Any, NamedTuple

from kro_logic.base.names import name_rule
from kro_logic.base.schema import EMBEDDED, Schema
from kro_logic.schema.admission.built_in import NOT_REQUIRED, limit_violations, values_at
from kro_logic.schema.admission.constraints import Validator
from kro_logic.schema.admission.defaulting import Decoder
from kro_logic.schema.admission.metadata import (
    admit_metadata,
    embedded_violations,
    label_violations,
)
from kro_logic.schema.admission.violations import Violation
from kro_logic.schema.kinds import KindSchema

__all__ = ["Admission", "Violation", "admit", "validate", "validate_default"]

POD_TEMPLATES = (
    ("spec", "template", "metadata"),
    ("spec", "jobTemplate", "spec", "template", "metadata"),
)


class Admission(NamedTuple):
    object: dict[str, Any]  # pruned and defaulted; shares free-form parts with the input
    violations: list[Violation]


def admit(data: dict[str, Any], kind: KindSchema) -> Admission:
    built_in = kind.built_in
    root: Schema = {**kind.schema, EMBEDDED: True}
    decoder = Decoder(built_in=built_in)
    stored = decoder.decode(data, root)
    if built_in or kind.status_subresource:
        stored.pop("status", None)

    metadata = data.get("metadata")
    if kind.namespaced is False and isinstance(metadata, dict):
        metadata = {name: value for name, value in metadata.items() if name != "namespace"}
    stored["metadata"], found = admit_metadata(metadata, name_rule(kind.api_version, kind.kind))

    validator = Validator(built_in=built_in)
    validator.check(stored, root)
    if kind.name_schemas:
        limits: Schema = {"properties": kind.name_schemas}
        validator.check(stored["metadata"], limits, ("metadata",), ("properties", "metadata"))
    found += decoder.unknown
    found += (
        violation
        for violation in validator.violations
        if not (built_in and violation.keyword == "required" and violation.path in NOT_REQUIRED)
    )
    if built_in:
        faulty = {violation.path for violation in found}
        hidden = limit_violations(stored, kind.api_version, kind.kind)
        found += (violation for violation in hidden if violation.path not in faulty)
        for steps in POD_TEMPLATES:
            for path, template in values_at(stored, steps):
                if isinstance(template, dict):
                    found += label_violations(template, path)
    else:
        for resource, path in validator.embedded[1:]:
            found += embedded_violations(resource, path)
    return Admission(stored, found)


def validate(value: Any, schema: Schema, *, built_in: bool = False) -> list[Violation]:
    """Why a field with this schema would not take the value, once its defaults are filled."""
    own, embedded = _violations(
        value, schema, Decoder(built_in=built_in), Validator(built_in=built_in)
    )
    return own + embedded


def validate_default(schema: Schema) -> list[Violation]:
    """A default is judged as written: its members' defaults stay unfilled, and repeats unseen."""
    own, embedded = _violations(
        schema["default"], schema, Decoder(fill=False), Validator(as_default=True)
    )
    return own + [each for each in embedded if each.keyword != "unknown-field"]


def _violations(
    value: Any, schema: Schema, decoder: Decoder, validator: Validator
) -> tuple[list[Violation], list[Violation]]:
    """Those that the schema shows, and those of the own fields of embedded resources."""
    validator.check(decoder.decode(value, schema), schema)
    embedded = [each for found in validator.embedded for each in embedded_violations(*found)]
    return decoder.unknown + validator.violations, embedded
