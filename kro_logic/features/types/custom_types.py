"""SimpleSchema as OpenAPI in which a recursive type contains itself, where kro would refuse it."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from kro_logic.base.json_data import Json
from kro_logic.base.options import Options, UsageError
from kro_logic.base.schema import PRESERVES, Schema, as_schema, parts_of
from kro_logic.engine.terms import Term
from kro_logic.model.analysis import analyse_inputs
from kro_logic.model.batch import Batch
from kro_logic.model.stages import Stage
from kro_logic.project.inputs import Inputs
from kro_logic.schema.admission.defaulting import Decoder
from kro_logic.schema.bad_json import BadJson
from kro_logic.schema.simple.openapi import Declared, Derived, Expansion
from kro_logic.schema.simple.tree import Definition, SimpleSchema
from kro_logic.source.document import RGD_KIND, Document
from kro_logic.source.yaml_reader import read_documents


class Types(NamedTuple):
    spec: Schema
    custom: dict[str, Schema]
    objects: dict[int, Schema]  # by their node in the batch
    mistakes: Sequence[str] = ()  # anywhere among them


class _Declared(Stage[tuple[int, Types]]):
    """The types of each RGD, by its name, which is a number."""

    def run(self, batch: Batch) -> Iterator[tuple[int, Types]]:
        uses = (Term("type_name", row) for row in batch.program.atoms("recursive_use", 1))
        recursive = {at.span() for use in uses for at in batch.facts.locate(use)}
        for compiled, types in zip(batch.models, batch_types(batch), strict=True):
            mistakes = [each.message for each in compiled.findings if each.span not in recursive]
            yield int(compiled.rgd.name), types._replace(mistakes=mistakes)


def resolve_types(schemas: Sequence[dict[str, Json]], options: Options) -> list[Types]:
    """The types of each RGD's `spec.schema`."""
    inputs, stage = Inputs(), _Declared()
    inputs.documents = [_types_alone(schema, str(number)) for number, schema in enumerate(schemas)]
    options = replace(options, select=("refusal",), ignore=(), schemas=())
    analysis = analyse_inputs(inputs, options, stages=[stage])
    found = dict(analysis.results_of(stage))
    if len(found) < len(schemas):
        raise UsageError(next(f.message for f in analysis.findings if f.category == "input"))
    return [found[number] for number in range(len(schemas))]


def batch_types(batch: Batch) -> list[Types]:
    return [_Unfolding(compiled.schema, batch.derived).types() for compiled in batch.models]


def is_whole(schema: Schema) -> bool:
    """Whether no mistake lies at or below a node."""
    nodes, seen = [schema], {id(schema)}
    for node in nodes:
        values = (node.get("default"), *node.get("enum", ()))
        if not getattr(node, "is_whole", True) or any(isinstance(v, BadJson) for v in values):
            return False
        nodes += (part for part in parts_of(node) if id(part) not in seen)
        seen.update(map(id, parts_of(node)))
    return True


def _types_alone(schema: dict[str, Json], name: str) -> Document:
    written: dict[str, Json] = {key: schema[key] for key in ("spec", "types") if key in schema}
    data: dict[str, Json] = {
        "apiVersion": "kro.run/v1alpha1",
        "kind": RGD_KIND,
        "metadata": {"name": name},
        "spec": {"schema": {"apiVersion": "v1", "kind": "Types", **written}},
    }
    return read_documents(f"types-{name}", json.dumps(data).encode())[0]


class _Unfolding(Expansion):
    """Builds one level at a time, handing out each node before it is filled in."""

    def __init__(self, schema: SimpleSchema, derived: Derived) -> None:
        super().__init__(schema, derived._replace(unbuildable=()))
        self._schema = schema
        self._unbuildable = derived.unbuildable
        self._unfilled: list[tuple[Declared, Definition | int]] = []
        self._objects: dict[int, Schema] = {}

    def types(self) -> Types:
        spec = self.build(self._schema.spec)
        custom = {name: self.custom_type(each.id) for name, each in self._schema.types.items()}
        filled = []
        while self._unfilled:
            node, source = self._unfilled.pop()
            level = self.custom_type(source) if isinstance(source, int) else self._level(source)
            node.update(level)
            node.is_whole = level.is_whole
            filled.append(node)
        nodes = (*filled, *custom.values())
        for endless in [each for each in nodes if _never_ends(as_schema(each))]:
            del endless["default"]
        return Types(as_schema(spec), {n: as_schema(s) for n, s in custom.items()}, self._objects)

    def build(self, definition: Definition, level: int = 0) -> Declared:
        self._unfilled.append((node := Declared(), definition))
        return node

    def custom_type(self, own: int, level: int = 0) -> Declared:
        if own not in self._built:
            self._built[own] = _mistaken()  # for an alias that leads back to itself
            self._built[own] = self._level(self._types[own])
        return self._built[own]

    def _level(self, definition: Definition) -> Declared:
        is_resolved = definition.reference in self._derived.resolved
        if definition.id in self._unbuildable and not is_resolved:
            return _mistaken()
        node = super().build(definition)
        if definition.fields is not None:
            self._objects[definition.id] = as_schema(node)
        return node

    def _use(self, custom: int, containers: int, level: int) -> Declared:
        if not containers:
            return super()._use(custom, containers, level)
        self._unfilled.append((member := Declared(), custom))
        return member


def _mistaken() -> Declared:
    node = Declared({PRESERVES: True})
    node.is_whole = False
    return node


def _never_ends(node: Schema) -> bool:
    """Whether filling in a default calls for that default again."""
    try:
        Decoder().decode(node.get("default"), node)
    except RecursionError:
        return True
    return False
