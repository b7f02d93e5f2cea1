"""What the API server does with built-in kinds beyond their published schemas.

`data/server/` says it for each definition, and docs/admission.md describes those files. This lays
the definitions over a published schema, one place at a time, as objects reach them.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from functools import cache
from types import EllipsisType
from typing import Any, NamedTuple, TypeAlias

import yaml

from kro_logic.base.json_data import Json
from kro_logic.base.schema import EMBEDDED, TEXT, Schema, ValidationRule, as_schema, map_values
from kro_logic.schema.admission.syntaxes import Syntax, syntax_named
from kro_logic.schema.bundled import DATA
from kro_logic.schema.kinds import KindSchema

FOLDER = os.path.join(DATA, "server")
Definition: TypeAlias = Mapping[str, Any]  # as written; a test holds each to the known keys
# Names in rules that stand for no place of the object: the nearest key, and the old object.
KEY, OLD_ROOT = "key", "oldRoot"
BULK = "FieldValueTooLong"  # the reason of a rule that no value which is tried could break
UNPARSED = "FieldValueInvalid"  # the reason of a rule that an error breaks too

_SCHEMA_KEYWORDS = (
    "enum",
    "minimum",
    "maximum",
    "maxLength",
    "minItems",
    "maxItems",
    "maxProperties",
)
_ANY_TEXTS = (TEXT, TEXT | {"default": ""})
_REASONS = {"parses": UNPARSED, "bulk": BULK}
_COUNTS = {"one": (1, 1), "atMostOne": (0, 1), "some": (1, None)}
_ZEROS: dict[str, Json] = {"string": "", "integer": 0, "boolean": False, "object": {}, "array": []}


class Choice(NamedTuple):
    """How many of some fields may be set."""

    names: tuple[str, ...]
    least: int
    most: int | None


class Demands:
    """What OpenAPI has no keyword for, at one place of a built-in kind."""

    def __init__(self, scope: dict[str, int]) -> None:
        self.scope = scope  # for each name that rules may read, the length of its path
        self.rules: list[ValidationRule] = []
        self.defined: dict[str, list[str | Definition]] = {}  # the fields that definitions name
        self.plain_texts: set[str] = set()  # the other fields that take any text as it is
        self.update_rule: str | EllipsisType | None = ...  # until `updates.py` has looked for one
        self.syntax: Syntax | None = None
        self.key_syntax: Syntax | None = None
        self.keyword = "limit"  # of a violation of either syntax
        self.may_be_empty = False
        self.choices: list[Choice] = []
        self.unique: list[tuple[str, ...]] = []  # fields by which items must differ
        self.immutable: list[tuple[str, str]] = []  # fields, each with the CEL for when, if any
        self.drops_zero = False
        self.is_quantity = False
        self.unsettled = ""  # what goes wrong if it is written empty
        self.refused_again = ""  # CEL for when that is so, if what goes wrong is a refusal
        self.defaults: dict[str, Json] = {}
        # By field, CEL for: its value if absent; its value always; whether it is removed;
        # whether the server sets it.
        self.derived: dict[str, str] = {}
        self.rewritten: dict[str, str] = {}
        self.cleared: dict[str, str] = {}
        self.assigned: dict[str, str] = {}
        self.supplied: dict[str, str] = {}  # the same, by a controller, once the object exists


class _Enforced(dict[str, object]):
    __slots__ = ("demands",)
    demands: Demands


def demands_of(schema: Schema) -> Demands | None:
    """None unless the schema is part of what `enforced` gave."""
    demands: Demands | None = getattr(schema, "demands", None)
    return demands


_kinds: dict[tuple[str, str, int], Schema] = {}


def enforced(kind: KindSchema) -> Schema:
    """The schema that the server holds objects to. kro itself sees only `kind.schema`."""
    names = (f"{kind.api_version}/{kind.kind}", kind.kind) if kind.built_in else ()
    name = next((name for name in names if name in definition_texts()), None)
    if name is None:
        return {**kind.schema, EMBEDDED: True}
    key = kind.api_version, kind.kind, id(kind.schema)
    if key not in _kinds:
        _kinds[key] = _overlaid(
            kind.schema, [name], _Way((kind.kind,), 0, {"root": 0, OLD_ROOT: 0})
        )
        _kinds[key][EMBEDDED] = True
    return _kinds[key]


def zero_of(schema: Schema) -> Json:
    """What Go makes of a null. The two unions are int-or-string and quantity."""
    return _ZEROS.get(schema.get("type", ""), 0 if "oneOf" in schema else None)


def is_quantity(schema: Schema) -> bool:
    return {"type": "number"} in schema.get("oneOf", ())


@cache
def definition_texts() -> dict[str, str]:
    """Each definition, unparsed: an object needs few of them."""
    texts = {}
    for name in sorted(os.listdir(FOLDER)):
        with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
            for text in re.split(r"\n(?=\w)", file.read())[1:]:
                texts[text.partition(":")[0]] = text
    return texts


@cache
def definition(name: str) -> Definition:
    written: Definition = yaml.load(definition_texts()[name], yaml.CSafeLoader)[name]
    return written


def _parts(written: str | Definition) -> Iterator[Definition]:
    """A definition, after those that it builds on."""
    if isinstance(written, str):
        for name in written.split():
            yield from _parts(definition(name))
    else:
        if "is" in written:
            yield from _parts(written["is"])
        yield written


@cache
def _zero_table() -> dict[str, str]:
    return {end: fate for fate, ends in definition("Zeros").items() for end in ends.split()}


def _fate_of_zero(names: tuple[str, ...]) -> str:
    """`dropped`, `filled` or `kept`, by the longest end of the path that the table has."""
    table = _zero_table()
    fate, end = table.get(names[-1], "kept"), names[-1]
    if end in _ambiguous():
        for name in reversed(names[:-1]):
            end = f"{name}.{end}"
            fate = table.get(end, fate)
    return fate


@cache
def _ambiguous() -> frozenset[str]:
    return frozenset(end.rpartition(".")[2] for end in _zero_table() if "." in end)


class _Way(NamedTuple):
    """What a place has from those above it."""

    names: tuple[str, ...]  # the kind and the fields
    depth: int  # the length of its path, which also counts items and keys
    scope: dict[str, int]
    unsettled: str = ""


class _Members(dict[str, Schema]):
    """A mapping's declared fields, each overlaid when it is first read by `[]`."""

    def __init__(self, published: dict[str, Schema], demands: Demands, way: _Way) -> None:
        super().__init__(published)
        self._way = way
        self._written = demands.defined

    def __getitem__(self, name: str) -> Schema:
        member = dict.__getitem__(self, name)
        if type(member) is not _Enforced:
            way = self._way._replace(names=(*self._way.names, name))
            member = self[name] = _overlaid(member, self._written.get(name, []), way)
            if demands := demands_of(member):
                is_kept = "properties" in member or "minItems" in member
                demands.drops_zero = not is_kept and _fate_of_zero(way.names) == "dropped"
        return member


def _overlaid(published: Schema, written: list[str | Definition], way: _Way) -> Schema:
    names, depth = way.names, way.depth
    parts = [part for each in written for part in _parts(each)]
    node = _Enforced(published)
    demands = node.demands = Demands(way.scope | {p["name"]: depth for p in parts if "name" in p})
    demands.unsettled = way.unsettled
    demands.is_quantity = is_quantity(published)
    properties = published.get("properties", {})
    required = list(published.get("required", ()))
    for name, member in properties.items():
        if member.get("default"):
            demands.defaults[name] = member["default"]
        elif _fate_of_zero((*names, name)) == "filled" and (
            "properties" in member or name not in required
        ):
            demands.defaults[name] = zero_of(member)
    for part in parts:
        node.update((word, part[word]) for word in _SCHEMA_KEYWORDS if word in part)
        required += part.get("required", ())
        for name in part.get("optional", ()):
            required = [other for other in required if other != name]
            if name in properties and _fate_of_zero((*names, name)) == "filled":
                demands.defaults.setdefault(name, zero_of(properties[name]))
        _add(demands, part, properties)
    if properties:
        node["required"] = [name for name in required if not demands.defaults.get(name)]
        below = _Way(names, depth + 1, demands.scope | {"parent": depth}, demands.unsettled)
        demands.plain_texts = {
            name for name in properties.keys() - demands.defined if properties[name] in _ANY_TEXTS
        }
        node["properties"] = _Members(properties, demands, below)
    elif each := published.get("items") or map_values(published):
        keyword = "items" if "items" in published else "additionalProperties"
        inner = [part["each"] for part in parts if "each" in part]
        below = _Way(names, depth + 1, demands.scope | {KEY: depth}, demands.unsettled)
        node[keyword] = _overlaid(each, inner, below)
    return as_schema(node)


def _add(demands: Demands, part: Definition, properties: Mapping[str, Schema]) -> None:
    for key, value in part.items():
        if key[0] == ".":
            for name in (each[1:] for each in key.split() if each[1:] in properties):
                demands.defined.setdefault(name, []).append(value)
        elif key == "rules":
            demands.rules += (_rule(*entry) for entry in value.items())
        elif key in _REASONS:
            demands.rules += (_rule(*entry) | {"reason": _REASONS[key]} for entry in value.items())
        elif key in _COUNTS:
            demands.choices.append(Choice(tuple(value), *_COUNTS[key]))
        elif key == "syntax":
            demands.syntax = value and syntax_named(value)
        elif key == "keys":
            demands.key_syntax = syntax_named(value)
        elif key == "reportedAs":
            demands.keyword = value
        elif key == "mayBeEmpty":
            demands.may_be_empty = value
        elif key == "unique":
            demands.unique += (tuple(fields.split()) for fields in value)
        elif key == "immutable":
            demands.immutable += ((name, "") for name in value)
        elif key == "immutableIf":
            demands.immutable += ((name, when) for when in value for name in value[when])
        elif key == "mutable":
            demands.immutable += ((name, "") for name in properties if name not in value)
        elif key == "unsettled":
            demands.unsettled = value
        elif key == "refusedAgain":
            demands.refused_again = value
        elif key in ("assigned", "supplied"):
            getattr(demands, key).update(value)
        elif key in ("defaults", "derived", "rewritten", "cleared"):
            # An older Kubernetes may lack the field.
            getattr(demands, key).update((n, v) for n, v in value.items() if n in properties)


def _rule(message: str, text: str) -> ValidationRule:
    """A message may start with the path of the field that it is about."""
    field, _, rest = message.partition(" ")
    rule: ValidationRule = {"rule": text, "message": message}
    if field[0] == ".":
        rule |= {"fieldPath": field, "message": rest}
    return rule
