"""The pairs of types that meet in RGDs: a result and its field, and the branches of a ternary."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from kro_logic.base.findings import Span
from kro_logic.base.schema import ANYTHING, PRESERVES, Schema, field_schema, step_into
from kro_logic.cel.names import unescape
from kro_logic.cel.syntax import Expr
from kro_logic.engine.terms import Term, Value
from kro_logic.features.types.custom_types import batch_types
from kro_logic.model.batch import Batch
from kro_logic.model.facts.expressions import ExprNode
from kro_logic.model.facts.schemas import Node
from kro_logic.model.facts.slots import Slot
from kro_logic.model.phrases import Phrases, is_struct
from kro_logic.model.stages import Stage
from kro_logic.rulebook.files import rule_files
from kro_logic.schema.simple.status import SCALAR_SCHEMAS
from kro_logic.search.subtyping.answers import Type

Form = Literal["assignment", "ternary", "pair"]

_SCHEMAS: dict[str, Schema] = {
    **SCALAR_SCHEMAS,
    "uint": {"type": "integer", "minimum": 0},
    "timestamp": {"type": "string", "format": "date-time"},
    "duration": {"type": "string", "format": "duration"},
}
_FREE_OBJECT: Schema = {"type": "object", PRESERVES: True}


class Meeting(NamedTuple):
    form: Form
    span: Span
    rgd: str
    text: str
    left: Type
    right: Type
    refused: bool | None  # by kro; None where there is no RGD to ask about
    is_wider: bool = False  # the left has values that the expression may never give


class Meetings(Stage[Meeting]):
    def run(self, batch: Batch) -> Iterator[Meeting]:
        batch.program.ground(rule_files("relations/survey"), {}, part="survey")
        reader = _Reader(batch)
        yield from reader.assignments()
        yield from reader.ternaries()


class _Reader:
    def __init__(self, batch: Batch) -> None:
        self._facts = batch.facts
        self._things = batch.facts.things
        self._atoms = batch.program.atoms
        self._phrases = Phrases(batch.facts, self._atoms)
        self._types: dict[object, Type] = {}
        self._objects: dict[int, Schema] = {}
        self._built_in = {
            own
            for compiled in batch.models
            for resource, own in compiled.resource_ids.items()
            if (kind := compiled.schemas.get(resource.id)) and kind.built_in
        }
        roots = dict(self._atoms("instance_schema", 2))
        for compiled, types in zip(batch.models, batch_types(batch), strict=True):
            root = self._node(roots[compiled.id])
            fields = root["properties"] | {"spec": types.spec}
            self._objects |= {**types.objects, roots[compiled.id]: {**root, "properties": fields}}

    def assignments(self) -> Iterator[Meeting]:
        refused = set(self._atoms("refused_site", 1))
        exact = set(self._atoms("takes_every_value", 1))
        origins = dict(self._atoms("assigned_origin", 2))
        for site, resource, slot, expr, result, node in self._atoms("assigned", 6):
            (place,) = self._facts.locate(site)
            left = self._result(result, origins.get(expr), self._facts.thing(expr, ExprNode).expr)
            field = self._facts.thing(slot, Slot)
            name = self._things[resource].name + field.name.removeprefix(field.tree.root.name)
            right = Type(name, self._facts.thing(node, Node).schema, resource in self._built_in)
            where = place.span(), place.source.name, place.text
            is_wider = (expr,) not in exact
            yield Meeting("assignment", *where, left, right, (site,) in refused, is_wider)

    def ternaries(self) -> Iterator[Meeting]:
        refused = set(self._atoms("refused_ternary", 1))
        for expr, left, right in self._atoms("alternatives", 3):
            for place in self._facts.locate(expr):
                where = place.span(), place.source.name, place.text
                sides = self._result(left), self._result(right)
                yield Meeting("ternary", *where, *sides, (expr,) in refused)

    def _result(self, cel_type: Term, origin: Term | None = None, expr: Expr | None = None) -> Type:
        """A constant has one value, and a field that is read as it is keeps its constraints."""
        constants = [expr.value] if expr and expr.is_literal("string", "int", "bool") else []
        key = cel_type, origin, repr(constants)
        if key not in self._types:
            schema = (origin and self._declared(origin)) or self._schema(cel_type)
            self._types[key] = Type(
                self._phrases.type_name(cel_type),
                {**schema, "enum": constants} if constants else schema,
                self._is_built_in(origin or cel_type),
                cel_type,
                {node: self._node(node) for node in _nodes_in(cel_type)},
            )
        return self._types[key]

    def _declared(self, origin: Term) -> Schema:
        if origin.name == "field":
            parent, name = self._node(origin.number(1)), origin.text(2)
            return field_schema(parent, name) or field_schema(parent, unescape(name) or name)
        found = step_into(self._declared(origin.term(0)), None)
        return found[1] if found else {}

    def _node(self, node: int) -> Schema:
        thing = self._things[node]
        return self._objects.get(node) or (
            thing.schema if isinstance(thing, Node) else _FREE_OBJECT
        )

    def _schema(self, cel_type: Term) -> Schema:
        name = cel_type.name
        if name == "optional":
            return self._schema(cel_type.term(0))
        if name == "list":
            return {"type": "array", "items": self._schema(cel_type.term(0))}
        if name == "map":
            return {"type": "object", "additionalProperties": self._schema(cel_type.term(1))}
        if is_struct(cel_type):
            return self._node(cel_type.number(2))
        return _SCHEMAS.get(name, ANYTHING)

    def _is_built_in(self, part: Value) -> bool:
        if not isinstance(part, Term):
            return False
        is_root = part.name == "resource" and part.args[0] in self._built_in
        return is_root or any(map(self._is_built_in, part.args))


def _nodes_in(cel_type: Term) -> list[int]:
    if is_struct(cel_type):
        return [cel_type.number(2)]
    return [node for part in cel_type.args if isinstance(part, Term) for node in _nodes_in(part)]
