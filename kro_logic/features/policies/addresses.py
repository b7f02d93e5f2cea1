"""The places of the vocabulary as CEL over rendered objects, and tests of what stands there."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from kro_logic.base.json_data import Json, json_type
from kro_logic.base.json_paths import Steps
from kro_logic.base.schema import Schema
from kro_logic.cel.logic import Formula, call, free_names, ident, make, method, scalar, step
from kro_logic.cel.syntax import Expr
from kro_logic.engine.terms import Term, Value
from kro_logic.features.policies.facts import schema_below
from kro_logic.features.policies.formulas import (
    EVERY,
    ONE,
    Inexact,
    Summary,
    all_of,
    any_of,
    evaluated,
)
from kro_logic.features.policies.program import PolicyProgram

_TYPES = {"string": "string", "integer": "int", "number": "double", "boolean": "bool"}
_TYPES |= {"array": "list", "object": "map"}
NUMBERS = ("int", "double")
SHIFTED = "an item of its list may be omitted"


class Operand(NamedTuple):
    code: Expr
    type: str = ""  # as CEL names it, if it is known


class Address(NamedTuple):
    operand: Operand
    steps: Steps  # from the top of its object
    schema: Schema
    there: Formula = True  # given its summaries
    summaries: tuple[Summary, ...] = ()
    key: Operand | None = None  # that it stands under, if that varies
    flaw: str = ""  # why its code may name something else


class Addresses:
    def __init__(self, model: PolicyProgram) -> None:
        self._model = model
        self._known: dict[Value, Address | None] = {}

    def of(self, place: Value) -> Address | None:
        """None for what is no value. Raises Inexact."""
        if place not in self._known:
            self._known[place] = self._found(place)
        return self._known[place]

    def holds(self, name: str, *arguments: Value) -> bool:
        return self._model.program.holds(Term(name, arguments))

    def _found(self, place: Value) -> Address | None:
        match place:
            case Term("inner", _):
                raise Inexact("the policy looks into a value whose shape is not known")
            case Term("member", (holder, key)) if above := self.of(holder):
                if isinstance(key, Term):
                    return self._any_member(above, place)
                return self._member(above, key, place)
            case int() if place in self._model.resources:
                return self._object(place)
            case int() if place in self._model.stated.written:
                return self._written(place)
        return None

    def _object(self, own: int) -> Address:
        (_, resource), schema = self._model.resources[own], self._model.stated.written[own].schema
        address = Address(Operand(ident(f"{ONE}{own}"), "map"), (), schema)
        if resource.external:
            return address._replace(flaw="an external reference renders no object")
        if resource.is_collection or self.holds("conditional", own):
            objects = Summary(
                0, (f"{ONE}{own}",), ident(f"{EVERY}{own}"), is_several=resource.is_collection
            )
            return address._replace(summaries=(objects,))
        return address

    def _written(self, own: int) -> Address:
        at = self._model.stated.written[own]
        if not at.steps:
            return Address(Operand(ident("status"), "map"), (), {}, flaw="`status` is not searched")
        above, key = self.of(self._model.stated.ids[at.owner, at.steps[:-1]]), at.steps[-1]
        assert above
        if isinstance(key, int) and self.holds("shifts", own):
            above = above._replace(flaw=SHIFTED)
        if at.form == "expression":
            return self._member(above, key, own)
        whole = Operand(step(above.operand.code, key), _TYPES.get(json_type(at.data), ""))
        operand = constant(at.data) if at.form == "scalar" else whole
        return above._replace(operand=operand, steps=at.steps, schema=at.schema)

    def _member(self, above: Address, key: str | int, place: Value) -> Address:
        if above.flaw:
            raise Inexact(above.flaw)
        holder, code = above.operand.code, step(above.operand.code, key)
        there: list[Formula] = [above.there]
        if self.holds("doubtful", place):
            if isinstance(key, int):
                there.append(call("_>_", call("size", holder), scalar(key)))
            elif code.kind == "select":
                there.append(make("has", key, holder))
            else:
                there.append(call("@in", scalar(key), holder))
            there.append(call("_!=_", code, scalar(None)))
        schema = schema_below(above.schema, key)
        operand = Operand(code, self._type(schema, place))
        return Address(operand, (*above.steps, key), schema, all_of(there), above.summaries)

    def _any_member(self, above: Address, place: Value) -> Address:
        depth, holder = len(above.steps) + 1, above.operand
        # Two summaries of one depth are told apart by the order in which they were met.
        item, key = (ident(f"{name}{depth}_{len(self._known)}") for name in ("item", "key"))
        apart, code = self._model.grouped("apart_from")[place], item
        names: tuple[str, ...] = key.name, item.name
        if holder.type == "map":
            names, code = names[:1], call("_[_]", holder.code, key)
        elif holder.type == "list" and not (apart or self._model.demands.reads_keys):
            names = names[1:]
        others = all_of(call("_!=_", key, scalar(each)) for each in apart)
        summary = Summary(depth, names, holder.code, above.there, others)
        is_sure = not self.holds("doubtful", place)
        there = all_of([above.there, is_sure or call("_!=_", code, scalar(None))])
        under = Operand(key, {"map": "string", "list": "int"}.get(holder.type, ""))
        schema = schema_below(above.schema, None)
        operand, summaries = Operand(code, self._type(schema, place)), (*above.summaries, summary)
        return Address(operand, (*above.steps, None), schema, there, summaries, under)

    def _type(self, schema: Schema, place: Value) -> str:
        """The server refuses a value that is not of its field's type."""
        if not schema.get("x-kubernetes-int-or-string") and schema.get("type") in _TYPES:
            return _TYPES[schema["type"]]
        shapes = (each for each in _TYPES.values() if self.holds("shaped_as", place, Term(each)))
        return next(shapes, "")


def constant(value: Json) -> Operand:
    return Operand(scalar(value), _TYPES.get(json_type(value), "null_type"))


def operand_of(term: Value) -> Operand | None:
    """None for a term that no value is."""
    match term:
        case Term("true" | "false" as name, ()):
            return constant(name == "true")
        case Term("number", (str() as text,)) if re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?", text):
            return constant(json.loads(text))
    return None if isinstance(term, Term) else constant(term)


def tested(test: Expr) -> Formula:
    """It is evaluated now if it reads only constants."""
    return test if free_names(test) else evaluated(test, {}) is True


def is_of(operand: Operand, *types: str) -> Formula:
    if operand.type:
        return operand.type in types
    return any_of(call("_==_", call("type", operand.code), ident(each)) for each in types)


def compared(left: Operand, operator: str, right: Operand) -> Formula:
    """As clingo compares: every number is less than any text."""
    test = call("_==_" if operator == "=" else f"_{operator}_", left.code, right.code)
    kinds = {each.type in NUMBERS or each.type for each in (left, right) if each.type}
    if operator in ("=", "!="):
        return operator == "!=" if len(kinds) > 1 else tested(test)
    numbers, texts = ([is_of(each, *t) for each in (left, right)] for t in (NUMBERS, ["string"]))
    ways = [numbers, texts]
    found = [all_of(way) is not False and all_of([*way, tested(test)]) for way in ways]
    mixed = [numbers[0], texts[1]] if "<" in operator else [texts[0], numbers[1]]
    return any_of([*found, all_of(mixed)])


def text_test(operand: Operand, function: str, text: str) -> Formula:
    is_text = is_of(operand, "string")
    return is_text and all_of([is_text, tested(method(function, operand.code, scalar(text)))])
