"""SimpleSchema as OpenAPI in which a recursive type contains itself, where kro would refuse it."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from kro_logic.base.options import Options
from kro_logic.base.schema import PRESERVES, Schema, as_schema
from kro_logic.model.batch import Batch
from kro_logic.model.compiled import Model
from kro_logic.model.facts.rgd import Kinds
from kro_logic.model.wording import Atoms, Wording
from kro_logic.rulebook.releases import resolve_releases
from kro_logic.schema.admission.defaulting import Decoder
from kro_logic.schema.bad_json import BadJson
from kro_logic.schema.simple.openapi import Declared, Derived, Expansion
from kro_logic.schema.simple.syntax import BUILT_IN_TYPES, Declaration
from kro_logic.schema.simple.tree import Definition, SimpleSchema
from kro_logic.source.document import RGD_KIND
from kro_logic.source.rgd import Rgd
from kro_logic.source.yaml_reader import read_documents

RGDS_AT_ONCE = 32


class Types(NamedTuple):
    spec: Schema
    custom: dict[str, Schema]
    objects: dict[int, Schema]  # by their node in the batch
    mistakes: Sequence[str] = ()  # anywhere among them


def resolve_types(schemas: Sequence[dict[str, Any]], options: Options) -> Iterator[Types]:
    """The types of each RGD's `spec.schema`."""
    for start in range(0, len(schemas), RGDS_AT_ONCE):
        rgds = map(_types_alone, schemas[start : start + RGDS_AT_ONCE])
        batch = grounded([(rgd, {}) for rgd in rgds], options)
        findings = list(Wording(batch.facts, batch.program.atoms).findings())
        for compiled, types in zip(batch.models, batch_types(batch), strict=True):
            own = (finding for source, finding in findings if source is compiled.rgd.document)
            yield types._replace(mistakes=[f.message for f in own if f.rule != "recursive-type"])


def grounded(rgds: Sequence[tuple[Rgd, Kinds]], options: Options) -> Batch:
    releases, _ = resolve_releases(options)
    batch = Batch(
        [Model(*each) for each in rgds],
        replace(options, kro_versions=releases, select=("refusal",), ignore=()),
    )
    batch.program.ground(batch.files, batch.facts.take())
    return batch


def batch_types(batch: Batch) -> list[Types]:
    derived = _derived(batch.program.atoms)
    return [_Unfolding(compiled.schema, derived).types() for compiled in batch.models]


def is_whole(schema: Schema) -> bool:
    """Whether no mistake lies at or below a node."""
    return all(
        getattr(node, "is_whole", True)
        and not any(isinstance(v, BadJson) for v in (node.get("default"), *node.get("enum", ())))
        for node in _nodes(schema)
    )


def _nodes(schema: Schema) -> Iterator[Schema]:
    pending, seen = [schema], {id(schema)}
    while pending:
        yield (node := pending.pop())
        below = [node.get("items"), node.get("additionalProperties")]
        if id(fields := node.get("properties", ())) not in seen:
            seen.add(id(fields))
            below += node.get("properties", {}).values()
        pending += [each for each in below if isinstance(each, dict) and id(each) not in seen]
        seen.update(map(id, below))


def _types_alone(schema: dict[str, Any]) -> Rgd:
    written: dict[str, Any] = {key: schema[key] for key in ("spec", "types") if key in schema}
    data: dict[str, Any] = {
        "apiVersion": "kro.run/v1alpha1",
        "kind": RGD_KIND,
        "metadata": {"name": "types"},
        "spec": {"schema": {"apiVersion": "v1", "kind": "Types", **written}},
    }
    return Rgd(read_documents("types", json.dumps(data).encode())[0])


def _derived(atoms: Atoms) -> Derived:
    return Derived(
        Counter(node for node, _ in atoms("requirement", 2)),
        {node for (node,) in atoms("implied_default", 1)},
        {node for (node,) in atoms("unbuildable", 1)},
        set(atoms("faulty_marker", 2)),
        bool(atoms("validation_replaces", 0)),
    )


class _Unfolding(Expansion):
    """Builds one level at a time, handing out each node before it is filled in."""

    def __init__(self, schema: SimpleSchema, derived: Derived) -> None:
        super().__init__(schema, derived._replace(unbuildable=()))
        self._schema = schema
        self._unbuildable = derived.unbuildable
        self._unfilled: list[tuple[Declared, Definition | str]] = []
        self._objects: dict[int, Schema] = {}

    def types(self) -> Types:
        spec = self.build(self._schema.spec)
        custom = {name: self.custom_type(name) for name in self._schema.types}
        filled = []
        while self._unfilled:
            node, source = self._unfilled.pop()
            level = self.custom_type(source) if isinstance(source, str) else self._level(source)
            node.update(level)
            node.is_whole = level.is_whole
            filled.append(node)
        for endless in [
            each for each in (*filled, *custom.values()) if _never_ends(as_schema(each))
        ]:
            del endless["default"]
        return Types(as_schema(spec), {n: as_schema(s) for n, s in custom.items()}, self._objects)

    def build(self, definition: Definition, level: int = 0) -> Declared:
        self._unfilled.append((node := Declared(), definition))
        return node

    def custom_type(self, name: str, level: int = 0) -> Declared:
        if name not in self._built:
            self._built[name] = _mistaken()  # for an alias that leads back to itself
            self._built[name] = self._level(self._schema.types[name])
        return self._built[name]

    def _level(self, definition: Definition) -> Declared:
        name = definition.declaration.name if definition.declaration else None
        if definition.id in self._unbuildable and name not in self._schema.types:
            return _mistaken()
        node = super().build(definition)
        if definition.fields is not None:
            self._objects[definition.id] = as_schema(node)
        return node

    def _typed(self, declaration: Declaration, level: int) -> Declared:
        if not declaration.containers or declaration.name in BUILT_IN_TYPES:
            return super()._typed(declaration, level)
        outermost = innermost = super()._typed(declaration._replace(name="string"), level)
        for container in declaration.containers:
            innermost = innermost["items" if container == "items" else "additionalProperties"]
        innermost.clear()
        self._unfilled.append((innermost, declaration.name))
        return outermost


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
