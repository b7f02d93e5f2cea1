"""The tests of `forbid(Message, Value, Test)`, as conditions on what stands at the value."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from kro_logic.base.schema import Schema
from kro_logic.cel import patterns
from kro_logic.cel.logic import Formula, call, method, negation, scalar
from kro_logic.engine.syntax import Function, Pattern, Variable
from kro_logic.engine.terms import Term, Value, quote
from kro_logic.features.policies.addresses import (
    NUMBERS,
    Operand,
    compared,
    constant,
    is_of,
    tested,
    text_test,
)
from kro_logic.features.policies.conditions import Conditions
from kro_logic.features.policies.facts import Field
from kro_logic.features.policies.formulas import Summary, all_of, any_of
from kro_logic.features.policies.program import PolicyProgram

Parameters = Mapping[str, Sequence[str | int]]

_ORDERS = {"below": "<", "above": ">"}
# Each takes one or more operands, and any of them will do. The second of a pair is its opposite.
_PAIRS = {"equal": "unequal", "one_of": "none_of", "matching": "not_matching"}
_PAIRS |= {"starting": "not_starting"}
_POSITIVE = {name: own for own, opposite in _PAIRS.items() for name in (own, opposite)}
_METHODS = {"matching": "matches", "starting": "startsWith"}
_TESTS = (
    "`below(Number)`, `above(Number)`, `equal(Constant)`, `unequal(Constant)`, `one_of(…)`, "
    "`none_of(…)`, `matching(Pattern)`, `not_matching(Pattern)`, `starting(Prefix)`, "
    "`not_starting(Prefix)`, `missing(Path)`, `lacking(Path, Constant)`, "
    "`chosen_before(Characters)` or `both(Test, Test)`"
)
_MOST_STARTS = 8  # that a field's pattern or rule may allow, and still be said to list
_TRUTHS = (Function("true"), Function("false"))


def problem_of(test: Pattern | Term, parameters: Parameters) -> str | None:
    """A variable passes, so a test is looked at again once it is known."""
    if isinstance(test, Variable):
        return None
    if not isinstance(test, Function | Term) or not test.args:
        return f"`{test}` is not {_TESTS}"
    name, arity = test.name, len(test.args)
    if name == "both":
        return next(filter(None, (problem_of(each, parameters) for each in test.args)), None)
    if name not in _POSITIVE and (name not in (*_ORDERS, "chosen_before") or arity > 1):
        if name in ("missing", "lacking"):
            form = "missing(Path)" if name == "missing" else "lacking(Path, Constant)"
            return f"write `{form}` in the head of the rule, and not inside another test"
        return f"`{test}` is not {_TESTS}"
    for operand in test.args:
        match operand:
            case Function("parameter", (str() as key,)) if key not in parameters:
                return f"the header has no `%! parameter {key}: ...`"
            case Function("parameter", (Variable(),)) | Variable():
                continue
        for each in _listed(operand, parameters):
            if problem := _misfit(_POSITIVE.get(name, name), each):
                return f"`{name}` {problem}"
    return None


def _misfit(name: str, operand: Pattern | Term) -> str | None:
    word = operand.name if isinstance(operand, Function | Term) and len(operand.args) == 1 else ""
    if name in _ORDERS:
        if isinstance(operand, Function | Term) and word == "quantity":
            is_open = isinstance(operand.args[0], Variable)
            text = str(operand.args[0])
            is_fit = is_open or tested(call("isQuantity", scalar(text)))
            return None if is_fit else f"takes a quantity, which {quote(text)} is not"
        is_fit = isinstance(operand, int) or word in ("value", "number")
        return None if is_fit else 'takes a number, `quantity("1Gi")` or `value(Value)`'
    if name in ("equal", "one_of"):
        is_fit = isinstance(operand, int | str) or word in ("value", "number") or operand in _TRUTHS
        fitting = "a text in quotes, a number, `true`, `false` or `value(Value)`"
        return None if is_fit else f"takes {fitting}"
    if not isinstance(operand, str):
        return "takes a text in quotes"
    error = patterns.pattern_error(operand) if name == "matching" else None
    return f"takes an RE2 pattern, which `{operand}` is not: {error}" if error else None


def _listed(operand: Pattern | Term, parameters: Parameters) -> Iterator[Pattern | Term]:
    if isinstance(operand, Function | Term) and operand.name == "parameter" and operand.args:
        for each in parameters.get(str(operand.args[0]), ()):
            yield Term(str(each).lower()) if isinstance(each, bool) else each
    else:
        yield operand


class Forbidding(NamedTuple):
    model: PolicyProgram
    conditions: Conditions
    parameters: Parameters
    summaries: set[Summary]  # gets those of the other values that a test names

    def passes(self, place: Value, value: Operand, test: Term) -> Formula:
        """`problem_of` has found nothing in the test."""
        if test.name == "both":
            return all_of(self.passes(place, value, test.term(at)) for at in range(len(test.args)))
        if test.name == "chosen_before":
            named = _spelt_by(self.model, place, test.text(0))
            return all_of([is_of(value, "string"), negation(text_test(value, "matches", named))])
        name = _POSITIVE.get(test.name, test.name)
        operands = [each for own in test.args for each in _listed(own, self.parameters)]
        if name in _METHODS:
            known = is_of(value, "string")
            found = any_of(text_test(value, _METHODS[name], str(each)) for each in operands)
        else:
            others = [self._operand(each) for each in operands]
            known = all_of(there for there, _ in others)
            if name in _ORDERS:
                found = any_of(_ordered(value, _ORDERS[name], o) for _, o in others)
            else:
                found = any_of(compared(value, "=", other) for _, other in others)
        return all_of([known, found if name == test.name else negation(found)])

    def _operand(self, term: Pattern | Term) -> tuple[Formula, Operand]:
        assert not isinstance(term, Function | Variable)
        if isinstance(term, Term) and term.name == "value":
            address = self.conditions.address(term.args[0])
            self.summaries.update(address.summaries)
            return address.there, address.operand
        if isinstance(term, Term) and term.name == "quantity":
            return True, constant(str(term.args[0]))
        found = self.conditions.operand(term)
        return bool(found), found or constant(0)


def _ordered(value: Operand, operator: str, other: Operand) -> Formula:
    """If either is a text, both are read as quantities."""
    numbers = all_of(is_of(each, *NUMBERS) for each in (value, other))
    plainly = numbers and all_of([numbers, tested(call(f"_{operator}_", value.code, other.code))])
    if numbers is True:
        return plainly
    texts = [
        each.code if each.type == "string" else call("string", each.code) for each in (value, other)
    ]
    known = [any_of(is_of(each, "string") for each in (value, other))]
    known += (tested(call("isQuantity", each)) for each in texts)
    name = "isLessThan" if operator == "<" else "isGreaterThan"
    test = tested(method(name, *(call("quantity", each) for each in texts)))
    return any_of([plainly, all_of([*known, test])])


def _spelt_by(model: PolicyProgram, place: Value, stops: str) -> str:
    """A pattern for the texts that, before any of `stops`, have only what the RGD spells out."""
    stop = f"[{re.escape(stops)}]"
    texts = set[str]()
    for source in model.grouped("spelt_with")[place]:
        field = model.places.things[source] if isinstance(source, int) else None
        texts.update(_starts(field.schema, stops) if isinstance(field, Field) else [str(source)])
    words = {word for text in texts for word in re.split(f"{stop}|%[sd]", text) if word}
    return f"^(?:{'|'.join(map(_quoted, sorted(words)))})*(?:{stop}|$)"


def _starts(schema: Schema, stops: str) -> Iterator[str]:
    if "enum" in schema:
        yield from map(str, schema["enum"])
    elif schema.get("type") == "string" and not schema.keys() <= {"type", "default", "description"}:
        from kro_logic.values.languages import TooLarge, starts
        from kro_logic.values.text_conditions import legal_texts

        with suppress(TooLarge):
            yield from starts(legal_texts(schema).texts, stops, _MOST_STARTS)


def _quoted(word: str) -> str:
    return "".join(each if each.isalnum() else f"\\x{{{ord(each):x}}}" for each in word)
