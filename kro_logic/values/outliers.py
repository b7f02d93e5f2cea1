"""Values of one schema, the left, that are likely to lie outside another."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count, islice

from kro_logic.base.json_data import Json
from kro_logic.base.schema import LIST_KEYS, RULES, Schema, ValidationRule, as_schema, keywords
from kro_logic.schema.admission.keywords import as_compared
from kro_logic.values.examples import NoExample, completed, example_values, rule_literals
from kro_logic.values.texts import troublesome

BOUNDS = {
    "integer": ("minimum", "maximum"),
    "fraction": ("minimum", "maximum"),
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
}
TRIES = 12  # values taken from each source
_GUESSES = 600  # values built in search of one that breaks a rule
_TWINS = 4  # items that are repeated
_ODD_TEXTS = ("", "A", "0", "-", *troublesome("a"), "é", "a" * 64, "a" * 254)
_ODD_NUMBERS = (0, -1, 0.5, 2**31 - 1, -(2**31))
_LENGTHS = (1, 2, 3, 5, 9, 17, 64, 254)


def closed_bound(schema: Schema, form: str, side: str) -> float | None:
    """The last value, or length, that a bound lets in."""
    keyword = BOUNDS[form][side == "high"]
    declared: float | None = keywords(schema).get(keyword)
    if declared is None:
        return None
    if form in ("string", "array"):
        return declared if side == "high" else max(declared, 0)
    inwards = 1 if side == "low" else -1
    is_exclusive = schema.get(f"exclusive{keyword.capitalize()}") is True
    if form == "integer":
        return as_compared(declared, 0) + inwards * is_exclusive
    if is_exclusive or declared % 1 == 0:  # a whole number is no fraction
        return math.nextafter(declared, inwards * math.inf)
    return declared


def holding(value: Json, step: str | None, left: Schema, right: Schema) -> Iterator[Json]:
    """Lists or objects, meant for the left side, with the value under a key, or as an item."""
    if step is None:
        with suppress(NoExample):
            yield completed([value], left)
        yield from (
            [value, *others[1:]] for others in of_form(left, "array") if isinstance(others, list)
        )
        yield [value] * left.get("minItems", 1)
    else:
        # With what the right side requires as well, the flaw is more often the value's only fault.
        both = [each for each in right.get("required", ()) if each in left.get("properties", ())]
        fuller = of_form({**left, "required": [*left.get("required", ()), *both]}, "object", 1)
        wholes = chain(fuller, of_form(left, "object"))
        yield from ({**each, step: value} for each in wholes if isinstance(each, dict))


def examples(schema: Schema, most: int = TRIES) -> Iterator[Json]:
    return islice(example_values(schema), most)


def fresh_key(left: Schema, right: Schema) -> str:
    taken = {*left.get("properties", ()), *right.get("properties", ())}
    return next(key for n in count() if (key := f"other{n or ''}") not in taken)


def of_form(schema: Schema, form: str, most: int = TRIES) -> Iterator[Json]:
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
    return examples(as_schema(narrowed), most)


def _fractions(low: float, high: float) -> Iterator[float]:
    nearest = min(max(0, low), high)
    plain = (math.floor(nearest) + offset for offset in (0.5, -0.5, 1.5, 0.25, 0.75))
    for number in (*plain, (low + high) / 2, low, high):
        if math.isfinite(number) and low <= number <= high:
            yield number


def past_bound(left: Schema, right: Schema, form: str, side: str) -> Iterator[Json]:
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
    return of_form(as_schema(inclusive | ends), form)


def repeating(left: Schema, right: Schema) -> Iterator[Json]:
    """Lists whose items are equal, or equal but for one field."""
    schema = left.get("items", {})
    fields = schema.get("properties", {})
    ruled = (n for n in rule_literals(right) if isinstance(n, str) and n in fields)
    keys = [*left.get(LIST_KEYS, ()), *right.get(LIST_KEYS, ()), *ruled]
    if keys:
        schema = {**schema, "required": [*schema.get("required", ()), *keys]}
    for item in examples(schema, _TWINS):
        twins: list[Json] = [item]
        if isinstance(item, dict):
            for name, member in fields.items():
                twins += ({**item, name: value} for value in examples(member, 2))
        for twin in twins:
            with suppress(NoExample):
                yield completed([item, twin], left)


def spread(left: Schema, demand: Schema) -> Iterator[Json]:
    """Values spread widely over the left side, in the hope that one constraint refuses one."""
    if "items" in left:  # most rules on a list ask that its items differ
        yield from islice(repeating(left, demand), TRIES)
    yield from chain(islice(example_values(left, _GUESSES), TRIES), _ODD_TEXTS, _ODD_NUMBERS)
    for rule in demand.get(RULES, ()):
        negated: ValidationRule = {"rule": f"!({rule['rule']}\n)"}
        breaking = left | as_schema({RULES: [*left.get(RULES, ()), negated]})
        yield from islice(example_values(breaking, _GUESSES), TRIES)
    if "maxProperties" in demand:
        yield from examples({**left, "minProperties": demand["maxProperties"] + 1})
    from kro_logic.values.text_classes import texts_in

    for length in _LENGTHS:
        yield from islice(texts_in({**left, "minLength": length}), TRIES)
