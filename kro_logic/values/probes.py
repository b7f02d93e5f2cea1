"""What a constraint asks of a value. Two values that answer each probe alike meet it alike.

Only the questions are read here. How a constraint combines the answers is left to admission.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from kro_logic.base.json_paths import Steps
from kro_logic.base.schema import (
    EMBEDDED,
    LIST_TYPE,
    RULES,
    Schema,
    ValidationRule,
    branches,
    field_schema,
    keywords,
    map_values,
)
from kro_logic.cel.golang import MAX_INT, MIN_INT
from kro_logic.cel.library.string_formats import is_checked_format
from kro_logic.cel.names import unescape
from kro_logic.cel.parser import parsed
from kro_logic.cel.syntax import EQUALITIES, ORDERINGS, Expr
from kro_logic.cel.values import TEXT_FORMATS
from kro_logic.schema.admission.validation_rules import binds_on_creation
from kro_logic.values.languages import Language, one_of
from kro_logic.values.text_conditions import constant_last, formatted, passing

Question = Literal[
    "there",  # whether it is there
    "form",  # its JSON type, or which boolean it is
    "cut",  # how it compares with a number
    "factor",  # whether it is a multiple of one
    "modulus",  # its remainder
    "size",  # how its size compares with a number
    "text",  # whether it is in a language
    "peer",  # how it compares with the other places that are probed so
    "whole",  # anything at all
]
SIZES = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
_NUMBERS: dict[str, Question] = {"minimum": "cut", "maximum": "cut", "multipleOf": "factor"}
_NUMBERS |= dict.fromkeys(SIZES, "size")
_COMPARISONS = (*EQUALITIES, *ORDERINGS)
_UNDONE = {"_+_": operator.sub, "_-_": operator.add, "_*_": operator.floordiv}
_DEEPEST = 20  # branches within branches, which a recursive schema has without end


class Opaque(Exception):
    """A constraint asks something that no probe describes."""


class Probe(NamedTuple):
    steps: Steps  # None is any item of a list
    question: Question
    number: float = 0
    texts: Language | None = None


class _Place(NamedTuple):
    steps: Steps
    schema: Schema  # that gives it its CEL type


def probes_of(demand: Schema, typed: Schema, steps: Steps = (), depth: int = 0) -> Iterator[Probe]:
    """`typed` is the schema that the demand's rules belong to. Raises Opaque."""
    is_unique = demand.get(LIST_TYPE) in ("set", "map")
    if depth > _DEEPEST or is_unique or demand.get(EMBEDDED) or map_values(demand) is not None:
        raise Opaque
    yield Probe(steps, "form")
    for keyword, question in _NUMBERS.items():
        if keyword in demand:
            yield _numeric(steps, question, keywords(demand)[keyword])
    if "pattern" in demand:
        yield _textual(steps, passing("matches", demand["pattern"]))
    if is_checked_format(demand.get("format", "")):
        yield _textual(steps, formatted(demand["format"]))
    yield from equal_to(demand.get("enum", ()), steps)
    yield from (Probe((*steps, name), "there") for name in demand.get("required", ()))
    below: list[tuple[Steps, Schema]] = [((n,), s) for n, s in demand.get("properties", {}).items()]
    below += [((None,), demand["items"])] if "items" in demand else []
    below += [((), demand["not"])] if "not" in demand else []
    below += (((), branch) for branch in branches(demand, "allOf", "anyOf", "oneOf"))
    for step, inner in below:
        yield from probes_of(inner, inner, (*steps, *step), depth + 1)
    for rule in filter(binds_on_creation, demand.get(RULES, ())):
        if not (tree := parsed(rule["rule"])):
            raise Opaque
        yield from _of_rule(tree, {"self": _Place(steps, typed)})


def conjuncts(rule: ValidationRule) -> list[ValidationRule]:
    """The two sides of a rule that is an `&&`, each as a rule."""
    text = rule.get("rule", "")
    if (tree := parsed(text)) and tree.calls("_&&_") and "oldSelf" not in text:
        return [{"rule": text[side.start : side.end]} for side in tree.args]
    return []


def equal_to(constants: Iterable[object], steps: Steps) -> Iterator[Probe]:
    texts = []
    for each in constants:
        if isinstance(each, str):
            texts.append(each)
        elif isinstance(each, dict | list):
            yield Probe(steps, "whole")
        elif isinstance(each, int | float) and not isinstance(each, bool):
            # An enum takes a fraction for the integer that is left when it is cut off.
            yield from (_numeric(steps, "cut", each + offset) for offset in (-1, 0, 1))
    yield _textual(steps, one_of(*texts)) if texts else Probe(steps, "form")


def _numeric(steps: Steps, question: Question, number: float) -> Probe:
    if not math.isfinite(number):
        raise Opaque
    return Probe(steps, question, number)


def _textual(steps: Steps, texts: Language | None) -> Probe:
    if texts is None:
        raise Opaque
    return Probe(steps, "text", texts=texts)


def _of_rule(expr: Expr, names: Mapping[str, _Place | None]) -> Iterator[Probe]:
    """An expression is settled by its operands, unless it asks less of one than its whole value."""
    if place := _place(expr, names):
        yield Probe(place.steps, "whole")
    elif (asked := _test(expr, names)) is not None:
        yield from asked
    elif expr.kind == "macro":
        listed, *bodies = expr.args
        inner = {**names, **dict.fromkeys(expr.value)}
        place = _place(listed, names) if expr.name in ("all", "exists") else None
        if place and "items" in place.schema and len(expr.value) == 1:
            inner[expr.value[0]] = _Place((*place.steps, None), place.schema["items"])
            yield Probe((*place.steps, None), "there")
        else:
            yield from _of_rule(listed, names)
        yield from (probe for body in bodies for probe in _of_rule(body, inner))
    else:
        yield from (probe for operand in expr.args for probe in _of_rule(operand, names))


def _place(expr: Expr, names: Mapping[str, _Place | None]) -> _Place | None:
    if expr.kind == "ident":
        found = names.get(expr.name.removeprefix("."))
    elif expr.kind in ("select", "optional_select"):
        found = _field(_place(expr.args[0], names), expr.name)
    elif expr.name in ("_[_]", "_[?_]") and expr.args[1].is_literal("string"):
        found = _field(_place(expr.args[0], names), expr.args[1].value)
    elif expr.name == "orValue" and len(expr.args) == 2 and not expr.args[1].args:
        is_constant = expr.args[1].kind in ("literal", "list", "map")
        found = _place(expr.args[0], names) if is_constant else None
    else:
        return None
    if found and found.schema.get("format") in TEXT_FORMATS:
        raise Opaque  # to CEL it is no text
    return found


def _field(parent: _Place | None, name: str) -> _Place | None:
    if parent is None:
        return None
    if "properties" in parent.schema:
        name = unescape(name) or name
    return _Place((*parent.steps, name), field_schema(parent.schema, name))


def _test(expr: Expr, names: Mapping[str, _Place | None]) -> list[Probe] | None:
    name, operands = expr.name, expr.args
    if expr.kind == "has":
        field = _field(_place(operands[0], names), name)
        return [Probe(field.steps, "there")] if field else None
    if expr.kind not in ("call", "method"):
        return None
    places = [_place(each, names) for each in operands]
    if name in ("type", "hasValue") and len(places) == 1 and places[0]:
        return [Probe(places[0].steps, "form")]
    if len(operands) != 2:
        return None
    (one, other), (first, second) = operands, places
    if first and second:
        return _compared(name, [first, second], operands)
    if name == "@in" and second and one.is_literal("string", "int", "double"):
        if "items" in second.schema and second.schema["items"].get("format") not in TEXT_FORMATS:
            return list(equal_to([one.value], (*second.steps, None)))
        is_key = one.name == "string" and map_values(second.schema) is not None
        return [Probe((*second.steps, one.value), "there")] if is_key else None
    name, one, other = constant_last(expr)
    first = _place(one, names)
    constants = other.args if name == "@in" and other.kind == "list" else [other]
    if name in (*_COMPARISONS, "@in") and all(n.is_literal("int", "double") for n in constants):
        return _against_numbers(one, names, [each.value for each in constants])
    if first and name in (*EQUALITIES, "@in"):
        is_plain = all(each.is_literal("string", "bool", "null") for each in constants)
        return list(equal_to((n.value for n in constants), first.steps)) if is_plain else None
    if first and other.is_literal("string") and (texts := passing(name, other.value)):
        return [_textual(first.steps, texts)]
    return None


def _against_numbers(
    subject: Expr, names: Mapping[str, _Place | None], numbers: list[float]
) -> list[Probe] | None:
    if not numbers or not all(abs(number) < 2**53 for number in numbers):
        return None  # past that, a number is rounded before it is compared
    if place := _place(subject, names):
        return [Probe(place.steps, "cut", number) for number in numbers]
    name, operands = subject.name, subject.args if subject.kind in ("call", "method") else ()
    if name in ("_+_", "_*_") and operands[0].kind == "literal":
        operands = operands[::-1]
    if not operands or not (place := _place(operands[0], names)):
        return None
    if name == "size":
        return [Probe(place.steps, "size", number) for number in numbers]
    if len(operands) != 2 or not operands[1].is_literal("int") or not (by := operands[1].value):
        return None
    if name == "_%_":
        return [Probe(place.steps, "modulus" if any(numbers) else "factor", abs(by))]
    if name not in _UNDONE:
        return None
    # Where the result passes one of the numbers, or overflows.
    ends = [*map(math.floor, numbers), MIN_INT, MAX_INT]
    return list(equal_to((_UNDONE[name](end, by) for end in ends), place.steps))


def _compared(name: str, places: list[_Place], operands: tuple[Expr, ...]) -> list[Probe] | None:
    kinds = ("integer", "number", "string") if name in EQUALITIES else ("integer", "number")
    if name not in _COMPARISONS or any(
        None in steps or schema.get("type") not in kinds for steps, schema in places
    ):
        return None
    fallbacks = [
        n.args[1].value
        for each in operands
        for n in each.walk()
        if n.name == "orValue" and len(n.args) == 2
    ]
    return [*(Probe(each.steps, "peer") for each in places), *equal_to(fallbacks, places[0].steps)]
