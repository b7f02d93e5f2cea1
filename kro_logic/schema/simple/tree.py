"""A SimpleSchema as written, with the id that each part has among the facts."""

from __future__ import annotations

from typing import NamedTuple

from kro_logic.schema.simple.syntax import Declaration


class Definition(NamedTuple):
    """A mapping has `fields`, a string has a `declaration`, and any other value has neither."""

    id: int
    declaration: Declaration | None = None
    fields: dict[str, Definition] | None = None
    reference: int | None = None  # the id of the custom type's name in its declaration


class SimpleSchema(NamedTuple):
    spec: Definition
    types: dict[str, Definition]
    name: Definition | None = None  # `metadata.validation.name`
