"""The places of the vocabulary as CEL over rendered objects, and tests of what stands there."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from kro_logic.base.json_data import Json, json_type
from kro_logic.base.json_paths import Steps
from kro_logic.base.schema import Schema
from kro_logic.cel.errors import EvalError
from kro_logic.cel.evaluator import compile_expression
from kro_logic.cel.names import escape
from kro_logic.cel.parser import parse
from kro_logic.engine.terms import Term, Value
from kro_logic.features.policies.facts import schema_below
from kro_logic.features.policies.formulas import (
    Formula,
    Inexact,
    Summary,
    all_of,
    any_of,
    every,
    one,
)
from kro_logic.features.policies.program import PolicyProgram

_TYPES = {"string": "string", "integer": "int", "number": "double", "boolean": "bool"}
_TYPES |= {"array": "list", "object": "map"}
_NUMBERS = ("int", "double")
_OPERATORS = {"=": "=="}
SHIFTED = "an item of its list may be omitted"
_PLAIN_KEY = re.compile("[a-zA-Z][a-zA-Z0-9]*")


class Operand(NamedTuple):
    code: str
    type: str = ""  # as CEL names it, if it is known
    is_constant: bool = False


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
        self._apart: dict[Value, list[str | int]] = {}
        for member, key in model.program.atoms("apart_from", 2):
            self._apart.setdefault(member, []).append(key)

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
            case int() if place in self._model.stated.entries:
                return self._written(place)
            case int() if place in self._model.stated.statuses:
                flaw = "`status` is not searched"
                return Address(Operand("status", "map"), (), {}, flaw=flaw)
        return None

    def _object(self, own: int) -> Address:
        compiled, resource = self._model.resources[own]
        kind = compiled.schemas.get(resource.id)
        address = Address(Operand(one(own), "map"), (), kind.schema if kind else {})
        if resource.external:
            return address._replace(flaw="an external reference renders no object")
        if resource.is_collection or self.holds("conditional", own):
            objects = Summary(0, one(own), every(own), True, True, own, resource.is_collection)
            return address._replace(summaries=(objects,))
        return address

    def _written(self, own: int) -> Address:
        holder, key, form, data = self._model.stated.entries[own]
        above = self.of(holder)
        assert above
        if isinstance(key, int) and holder in self._model.stated.shifting:
            first = self._model.stated.shifting[holder]
            is_followed = key == first and self.holds("followed_in_list", own)
            above = above._replace(flaw=SHIFTED) if key > first or is_followed else above
        if form == "expression":
            return self._member(above, key, own)
        code = _step(above.operand, key)
        operand = constant(data) if form == "scalar" else Operand(code, _TYPES[json_type(data)])
        steps, schema = (*above.steps, key), schema_below(above.schema, key)
        return above._replace(operand=operand, steps=steps, schema=schema)

    def _member(self, above: Address, key: str | int, place: Value) -> Address:
        if above.flaw:
            raise Inexact(above.flaw)
        holder, code = above.operand.code, _step(above.operand, key)
        there: list[Formula] = [above.there]
        if self.holds("doubtful", place):
            if isinstance(key, int):
                there.append(f"size({holder}) > {key}")
            else:
                there.append(f"{_literal(key)} in {holder}" if code[-1] == "]" else f"has({code})")
            there.append(f"{code} != null")
        schema = schema_below(above.schema, key)
        operand = Operand(code, self._type(schema, place))
        return Address(operand, (*above.steps, key), schema, all_of(there), above.summaries)

    def _any_member(self, above: Address, place: Value) -> Address:
        depth, holder = len(above.steps) + 1, above.operand
        item, key = f"item{depth}", Operand(f"key{depth}", "string" * (holder.type == "map"))
        # Two summaries of one depth are told apart by the order in which they were met.
        item, key = (
            f"{item}_{len(self._known)}",
            key._replace(code=f"{key.code}_{len(self._known)}"),
        )
        apart = self._apart.get(place, [])
        if holder.type == "map":
            names, code = key.code, f"{holder.code}[{key.code}]"
        elif holder.type == "list" and not (apart or self._model.demands.reads_keys):
            names, code = item, item
        else:
            names, code = f"{key.code}, {item}", item
            key = key._replace(type="int" * (holder.type == "list"))
        others = all_of(f"{key.code} != {_literal(each)}" for each in apart)
        summary = Summary(depth, names, holder.code, above.there, others)
        there = all_of([above.there, not self.holds("doubtful", place) or f"{code} != null"])
        schema = schema_below(above.schema, None)
        operand, summaries = Operand(code, self._type(schema, place)), (*above.summaries, summary)
        return Address(operand, (*above.steps, None), schema, there, summaries, key)

    def _type(self, schema: Schema, place: Value) -> str:
        """The server refuses a value that is not of its field's type."""
        if not schema.get("x-kubernetes-int-or-string") and schema.get("type") in _TYPES:
            return _TYPES[schema["type"]]
        shapes = (each for each in _TYPES.values() if self.holds("shaped_as", place, Term(each)))
        return next(shapes, "")


def constant(value: Json) -> Operand:
    return Operand(_literal(value), _TYPES.get(json_type(value), "null_type"), True)


def operand_of(term: Value) -> Operand | None:
    """None for a term that no value is."""
    match term:
        case Term("true" | "false" as name, ()):
            return constant(name == "true")
        case Term("number", (str() as text,)) if re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?", text):
            return constant(json.loads(text))
    return None if isinstance(term, Term) else constant(term)


def tested(code: str, *operands: Operand) -> Formula:
    """`code` has a `{}` for each operand. It is evaluated now if they are constants."""
    text = code.format(*(each.code for each in operands))
    return _holds(text) if all(each.is_constant for each in operands) else text


def is_of(operand: Operand, *types: str) -> Formula:
    if operand.type:
        return operand.type in types
    return any_of(f"type({operand.code}) == {each}" for each in types)


def is_number(operand: Operand) -> Formula:
    return is_of(operand, *_NUMBERS)


def compared(left: Operand, operator: str, right: Operand) -> Formula:
    """As clingo compares: every number is less than any text."""
    test = f"{{}} {_OPERATORS.get(operator, operator)} {{}}"
    kinds = {each.type in _NUMBERS or each.type for each in (left, right) if each.type}
    if operator in ("=", "!="):
        return operator == "!=" if len(kinds) > 1 else tested(test, left, right)
    numbers, texts = ([is_of(each, *t) for each in (left, right)] for t in (_NUMBERS, ["string"]))
    ways = [numbers, texts]
    found = [all_of(way) is not False and all_of([*way, tested(test, left, right)]) for way in ways]
    mixed = [numbers[0], texts[1]] if "<" in operator else [texts[0], numbers[1]]
    return any_of([*found, all_of(mixed)])


def text_test(operand: Operand, function: str, text: str) -> Formula:
    is_text = is_of(operand, "string")
    return is_text and all_of([is_text, tested(f"{{}}.{function}({{}})", operand, constant(text))])


def evaluated(code: str, names: Mapping[str, object]) -> object:
    """None if it fails."""
    try:
        return compile_expression(parse(code), "kubernetes")(names)
    except EvalError:
        return None


@lru_cache(maxsize=1024)
def _holds(code: str) -> bool:
    return evaluated(code, {}) is True


def _literal(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _step(holder: Operand, key: str | int) -> str:
    is_plain = isinstance(key, str) and _PLAIN_KEY.fullmatch(key) and escape(key) == key
    return f"{holder.code}.{key}" if is_plain else f"{holder.code}[{_literal(key)}]"
