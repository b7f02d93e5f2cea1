"""Where the instance's fields end up. This only decides which fields and values are stated."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice, product
from typing import TYPE_CHECKING

from kro_logic.base.schema import Schema
from kro_logic.model import flow as flows
from kro_logic.values.clashes import MOST_SHAPES, Shape
from kro_logic.values.fields import Field
from kro_logic.values.targets import Target

if TYPE_CHECKING:
    Flow = flows.Flow[Field]
else:
    Flow = flows.Flow  # calling a subscripted class is several times slower


_MOST_PIECES = 16  # in one shape


def shapes(flow: Flow, known: dict[Flow, list[Shape]] | None = None) -> list[Shape]:
    """Some ways in which it is a text of fixed parts and fields."""
    known = {} if known is None else known
    if flow not in known:
        found: list[Shape] = [(each,) for each in flow.constants if isinstance(each, str)]
        found += ((field,) for field in flow.fields if field.is_scalar)
        for pieces in flow.pieces[:MOST_SHAPES]:
            ways = islice(product(*(shapes(piece, known) for piece in pieces)), MOST_SHAPES)
            found += (shape for way in ways if len(shape := sum(way, ())) <= _MOST_PIECES)
        found = found or [(field,) for field in flow.sources[:1] if field.is_scalar]
        known[flow] = found[:MOST_SHAPES]
    return known[flow]


def pour(flow: Flow, target: Target, seen: set[tuple[Flow, Target]] | None = None) -> None:
    """Note on each field where its value ends up."""
    if target.owner is None:
        return
    for field in flow.fields:
        _pour(field, target)
    if (flow.sources or flow.measured) and (target.is_constrained or target.counts):
        for field in flow.sources + flow.measured:
            field.note_target(target, False)
    if flow.sources and target.schema.get("type") == "array":
        pour(Flow((), flow.sources), target.at(0))
    seen = set() if seen is None else seen
    for keys, member in flow.built:
        _pour_keys(keys.inputs, target)
        for key in keys.constants or (None,):
            if (member, below := target.at(key)) not in seen:
                seen.add((member, below))
                pour(member, below, seen)


def _pour(field: Field, target: Target) -> None:
    if target.owner is None or field.targets.get(target):
        return
    if field.is_scalar:
        if target.is_constrained or field.kind != target.schema.get("type", field.kind):
            field.note_target(target, True)
        return
    field.note_target(target, True)
    if element := field.opened():
        element.is_repeated |= target.is_set
        _pour(element, target.at(None))
    if field.kind == "map":
        _pour_keys((field.key,), target)
    names = list(field.schema.get("properties", ()))
    if field.kind in ("map", "free"):
        # Beside the required keys, one more that could get a value of the wrong type.
        spare = target.schema.get("properties") or ["key"] * (field.kind == "free")
        names = [*target.required, *islice(spare, 1)]
    for name in names:
        below = target.at(name)
        schema = field.schema.get("properties", {}).get(name, {})
        if _matters(schema, below) and (member := field.member(name)):
            _pour(member, below)


def _matters(schema: Schema, target: Target) -> bool:
    """Whether a value of this schema could break anything that the target demands."""
    if target.owner is None:
        return False
    is_plain = schema.get("type") in ("string", "integer", "number", "boolean")
    return target.is_constrained or target.is_required or not is_plain


def _pour_keys(keys: Iterable[Field], target: Target) -> None:
    if target.has_qualified_keys or target.allowed or "properties" in target.schema:
        for key in keys:
            key.note_call("key")
