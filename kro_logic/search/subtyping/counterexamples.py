"""A value that shows a flaw in subtyping: built there, wrapped up to the top, and replayed."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count, islice, takewhile
from typing import Any

from kro_logic.base.schema import RULES, Schema, ValidationRule, as_schema
from kro_logic.engine.terms import Term
from kro_logic.model.facts.store import Thing
from kro_logic.schema.admission.objects import validate
from kro_logic.schema.admission.violations import Violation
from kro_logic.search.subtyping.answers import Counterexample, Type
from kro_logic.search.subtyping.constraint_facts import BOUNDS, closed_bound
from kro_logic.search.subtyping.flaws import Flaw
from kro_logic.values.examples import NoExample, completed, example_values, field_schema
from kro_logic.values.pattern_examples import matching_texts

_TRIES = 12  # values taken from each source
_WRAPPINGS = 4  # values that show the flaw, for which enclosing values are sought
_ODD_TEXTS = ("", "A", "0", "-", "a b", "a.b", "a_b", "a/b", "é", "a" * 64, "a" * 254)
_ODD_NUMBERS = (0, -1, 0.5, 2**31 - 1, -(2**31))
_LENGTHS = (1, 2, 3, 5, 9, 17, 64, 254)


class Builder:
    """`things` are what the ids in a flaw stand for."""

    def __init__(self, things: Sequence[Thing]) -> None:
        self._things: Sequence[Any] = things

    def counterexample(self, flaw: Flaw, left: Type, right: Type) -> Counterexample | None:
        pairs = [(self._things[a].schema, self._things[b].schema) for a, b in flaw.pairs]
        # The search for an example of a type that requires itself never ends.
        with suppress(RecursionError):
            telling = _telling(self._candidates(flaw.why, *pairs[-1]), *pairs[-1])
            for value in islice(telling, _WRAPPINGS):
                for whole in _wrapped(value, flaw.steps, pairs[:-1]):
                    if replayed := _replayed(whole, left, right, flaw):
                        return replayed
        return None

    def _candidates(self, why: Term, left: Schema, right: Schema) -> Iterable[Any]:
        argument: Any = why.args[0] if why.args else None
        match why.name:
            case "form":
                return _of_form(left, argument.name)
            case "value":
                return [self._things[argument].value]
            case "unlisted":
                return _of_form(left, argument.name, len(right.get("enum", ())) + _TRIES)
            case "bound":
                return _past_bound(left, right, argument.name, why.args[1].name)
            case "missing":
                wholes = _of_form(left, "object")
                return ({k: v for k, v in each.items() if k != argument} for each in wholes)
            case "extra":
                values = chain(_examples(field_schema(left, argument)), [None])
                return (
                    whole for value in values for whole in _holding(value, argument, left, right)
                )
            case "extra_keys":
                values = chain(_examples(_rest(left)), [None])
                key = _fresh_key(left, right)
                return (whole for value in values for whole in _holding(value, key, left, right))
            case "null_field":
                return _holding(None, argument, left, right)
            case "null_value":
                return _holding(None, Term("value"), left, right)
            case "null_item":
                return _holding(None, Term("item"), left, right)
            case "repeats":
                return _repeating(left, right)
        constraint = self._things[argument]
        at_fault = constraint.keyword, constraint.setting
        return (each for each in _spread(left, *at_fault) if _breaks(each, right, *at_fault))


def _replayed(value: Any, left: Type, right: Type, flaw: Flaw) -> Counterexample | None:
    """Of several refusals, the one that lies nearest the flaw."""
    if validate(value, left.schema, built_in=left.built_in):
        return None
    steps = (*flaw.steps, *(name for name in flaw.why.args if isinstance(name, str)))

    def nearness(refusal: Violation) -> tuple[int, int]:
        pairs = zip(steps, refusal.path, strict=False)
        shared = takewhile(lambda pair: pair[0] == pair[1] or isinstance(pair[0], Term), pairs)
        return len(list(shared)), -len(refusal.path)

    refusals = validate(value, right.schema, built_in=right.built_in)
    return Counterexample(value, max(refusals, key=nearness).message) if refusals else None


def _telling(values: Iterable[Any], left: Schema, right: Schema) -> Iterator[Any]:
    return (value for value in values if validate(value, right) and not validate(value, left))


def _wrapped(value: Any, steps: Sequence[Any], pairs: list[tuple[Schema, Schema]]) -> Iterator[Any]:
    """At most one value: at each level, the first that the left side admits."""
    for step, (left, right) in zip(reversed(steps), reversed(pairs), strict=True):
        admitted = (each for each in _holding(value, step, left, right) if not validate(each, left))
        if (value := next(admitted, None)) is None:
            return
    yield value


def _holding(value: Any, step: Any, left: Schema, right: Schema) -> Iterator[Any]:
    """Lists or objects, meant for the left side, with the value one step down."""
    if step == Term("item"):
        with suppress(NoExample):
            yield completed([value], left)
        yield from ([value, *others[1:]] for others in _of_form(left, "array"))
        yield [value] * left.get("minItems", 1)
    else:
        name = step if isinstance(step, str) else _fresh_key(left, right)
        # With what the right side requires as well, the flaw is more often the value's only fault.
        both = [each for each in right.get("required", ()) if each in left.get("properties", ())]
        fuller = _of_form({**left, "required": [*left.get("required", ()), *both]}, "object", 1)
        yield from ({**others, name: value} for others in chain(fuller, _of_form(left, "object")))


def _examples(schema: Schema, most: int = _TRIES) -> Iterator[Any]:
    return islice(example_values(schema), most)


def _rest(schema: Schema) -> Schema:
    values = schema.get("additionalProperties")
    return values if isinstance(values, dict) else {}


def _fresh_key(left: Schema, right: Schema) -> str:
    taken = {*left.get("properties", ()), *right.get("properties", ())}
    return next(key for n in count() if (key := f"other{n or ''}") not in taken)


def _of_form(schema: Schema, form: str, most: int = _TRIES) -> Iterator[Any]:
    if form == "fraction":
        low, high = (closed_bound(schema, form, side) for side in ("low", "high"))
        return _fractions(-math.inf if low is None else low, math.inf if high is None else high)
    narrowed = {**schema, "type": form}
    for keyword in ("x-kubernetes-int-or-string", "oneOf", "anyOf"):
        if "type" not in schema:
            narrowed.pop(keyword, None)
    if form == "integer":
        for keyword, side in zip(BOUNDS[form], ("low", "high"), strict=True):
            if (end := closed_bound(schema, form, side)) is not None:
                narrowed[keyword] = end
                narrowed.pop(f"exclusive{keyword.capitalize()}", None)
    return _examples(as_schema(narrowed), most)


def _fractions(low: float, high: float) -> Iterator[float]:
    nearest = min(max(0, low), high)
    plain = (math.floor(nearest) + offset for offset in (0.5, -0.5, 1.5, 0.25, 0.75))
    for number in (*plain, (low + high) / 2, low, high):
        if math.isfinite(number) and low <= number <= high:
            yield number


def _past_bound(left: Schema, right: Schema, form: str, side: str) -> Iterator[Any]:
    """Values just outside one of the right side's bounds."""
    end = closed_bound(right, form, side)
    assert end is not None
    low, high = (closed_bound(left, form, each) for each in ("low", "high"))
    low, high = -math.inf if low is None else low, math.inf if high is None else high
    outwards = -1 if side == "low" else 1
    beyond = math.nextafter(end, outwards * math.inf) if form == "fraction" else end + outwards
    low, high = (low, min(high, beyond)) if side == "low" else (max(low, beyond), high)
    if form == "fraction":
        return _fractions(low, high)
    ends = {
        key: at for key, at in zip(BOUNDS[form], (low, high), strict=True) if abs(at) < math.inf
    }
    inclusive = {key: value for key, value in left.items() if not key.startswith("exclusive")}
    return _of_form(as_schema(inclusive | ends), form)


def _repeating(left: Schema, right: Schema) -> Iterator[list[Any]]:
    """Lists whose items are equal, or equal but for one field."""
    schema = left.get("items", {})
    keys = [
        *left.get("x-kubernetes-list-map-keys", ()),
        *right.get("x-kubernetes-list-map-keys", ()),
    ]
    if keys:
        schema = {**schema, "required": [*schema.get("required", ()), *keys]}
    for item in _examples(schema, _WRAPPINGS):
        twins = [item]
        if isinstance(item, dict):
            for name, member in schema.get("properties", {}).items():
                twins += ({**item, name: value} for value in _examples(member, 2))
        for twin in twins:
            with suppress(NoExample):
                yield completed([item, twin], left)


def _spread(left: Schema, keyword: str, setting: Any) -> Iterator[Any]:
    """Values spread widely over the left side, in the hope that a constraint refuses one."""
    sources: list[Iterable[Any]] = [_examples(left), _ODD_TEXTS, _ODD_NUMBERS]
    if keyword == RULES:
        negated: ValidationRule = {"rule": f"!({setting['rule']}\n)"}
        sources.append(_examples({**left, RULES: [*left.get(RULES, ()), negated]}))
    if pattern := left.get("pattern"):
        sources.append(islice(matching_texts(pattern), 200))
        sources += (islice(matching_texts(pattern, n, n), _TRIES) for n in _LENGTHS)
    if keyword == "maxProperties":
        sources.append(_examples({**left, "minProperties": setting + 1}))
    return chain.from_iterable(sources)


def _breaks(value: Any, schema: Schema, keyword: str, setting: Any) -> bool:
    """Whether this constraint refuses the value, and not merely something beside it."""
    at = (keyword, _position(setting, schema)) if keyword == RULES else (keyword,)
    return any(each.schema_path[: len(at)] == at for each in validate(value, schema))


def _position(rule: dict[str, Any], schema: Schema) -> int:
    return [each.get("rule", "").strip() for each in schema[RULES]].index(rule["rule"].strip())
