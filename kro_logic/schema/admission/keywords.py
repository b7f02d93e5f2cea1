"""What one keyword of OpenAPI has against one value, as the API server reads it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Sized

from kro_logic.base.json_data import JSON_TYPES
from kro_logic.base.schema import Schema, keywords
from kro_logic.cel.library.string_formats import fits_format
from kro_logic.cel.patterns import matches, pattern_error
from kro_logic.schema.admission.go_types import decoding_problem
from kro_logic.schema.admission.violations import (
    shown,
)

TYPE_NAMES = {
    "string": "a string",
    "integer": "an integer",
    "number": "a number",
    "boolean": "a boolean",
    "array": "a list",
    "object": "a mapping",
    "null": "null",
}
_SIZES: dict[type, tuple[str, str, str]] = {
    str: ("minLength", "maxLength", "character"),
    list: ("minItems", "maxItems", "item"),
    dict: ("minProperties", "maxProperties", "field"),
}
LIMITS = frozenset(
    {"minimum", "maximum", "multipleOf", "pattern", "format", "oneOf"}
    | {keyword for *bounds, _ in _SIZES.values() for keyword in bounds}
)
_INT64 = range(-(2**63), 2**63)
_MOST_CHOICES_SHOWN = 12

Problem = tuple[str, str]  # the keyword, and a phrase about the value


def type_problem(value: object, schema: Schema, built_in: bool, as_default: bool) -> str | None:
    actual = JSON_TYPES.get(type(value), "string")
    declared = schema.get("type")
    if actual == declared or (value is None and (built_in or schema.get("nullable"))):
        return None
    # A default is held to this extension only where `anyOf` spells it out.
    if schema.get("x-kubernetes-int-or-string") and not as_default:
        wanted = ["integer", "string"]
    elif declared:
        wanted = declared if isinstance(declared, list) else [declared]
    else:
        wanted = [branch.get("type", "") for branch in schema.get("oneOf") or ()]
    if not wanted or not all(wanted) or actual in wanted:
        return None
    if actual == "integer" and "number" in wanted:
        return None
    if type(value) is float and "integer" in wanted and value.is_integer() and abs(value) < 2**53:
        return None
    expected = " or ".join(TYPE_NAMES.get(name, name) for name in wanted)
    if value is None or isinstance(value, dict | list):
        return f"must be {expected}, not {TYPE_NAMES[actual]}"
    return f"must be {expected}, not the {actual} {shown(value)}"


def enum_problem(value: object, members: Sequence[object], built_in: bool) -> str | None:
    if value is not None and any(_is_member(value, member) for member in members):
        return None
    listed = ", ".join(map(shown, members[:_MOST_CHOICES_SHOWN]))
    more = ", …" if len(members) > _MOST_CHOICES_SHOWN else ""
    problem = f"must be one of {listed}{more}, not {shown(value)}"
    if built_in and len(members) < 3:
        problem = f"must be {' or '.join(f'`{each}`' for each in members)}, not {shown(value)}"
    return problem


def limit_problems(
    value: object, schema: Schema, built_in: bool, as_default: bool
) -> Iterator[Problem]:
    if isinstance(value, str | list | dict):
        yield from _size_problems(value, schema)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        for keyword, problem in _number_problems(value, schema):
            if built_in and "minimum" in schema and "maximum" in schema:
                problem = f"must be from {schema['minimum']} to {schema['maximum']}, not {value}"
            yield keyword, problem
    if built_in and (undecodable := decoding_problem(value, schema)):
        yield "format", undecodable
    if isinstance(value, str):
        pattern, name = schema.get("pattern"), schema.get("format")
        if pattern and not pattern_error(pattern) and not matches(pattern, value):
            yield "pattern", f"must match `{pattern}`, which {shown(value)} does not"
        checked = name and not built_in
        if checked and not fits_format(str(name), value, as_default=as_default):
            yield "format", f"must have the format `{name}`, which {shown(value)} does not"


def _is_member(value: object, member: object) -> bool:
    # The server converts the value to the member's Go type, which cuts off a fraction.
    if type(value) is float and type(member) is int:
        return bool(abs(value) < 2**63 and int(value) == member)
    return bool(value == member) and isinstance(value, bool) == isinstance(member, bool)


def _size_problems(value: Sized, schema: Schema) -> Iterator[Problem]:
    least, most, unit = next(each for kind, each in _SIZES.items() if isinstance(value, kind))
    for keyword, side, sign in ((least, "least", -1), (most, "most", 1)):
        bound = keywords(schema).get(keyword)
        if bound is not None and sign * len(value) > sign * bound:
            plural = "" if bound == 1 else "s"
            yield keyword, f"must have at {side} {bound} {unit}{plural}, not {len(value)}"


def _number_problems(value: float, schema: Schema) -> Iterator[Problem]:
    for keyword, flag, sign, inclusive, exclusive in (
        ("minimum", "exclusiveMinimum", -1, "at least", "above"),
        ("maximum", "exclusiveMaximum", 1, "at most", "below"),
    ):
        if (declared := keywords(schema).get(keyword)) is None:
            continue
        bound, strict = as_compared(declared, value), schema.get(flag) is True
        if sign * value > sign * bound or (strict and value == bound):
            written = int(declared) if declared % 1 == 0 else declared
            yield keyword, f"must be {exclusive if strict else inclusive} {written}, not {value}"
    factor = schema.get("multipleOf")
    if factor is not None and not _is_multiple(value, as_compared(factor, value)):
        yield "multipleOf", f"must be a multiple of {factor}, not {value}"


def as_compared(bound: float, value: float) -> float:
    """Against a whole number a bound is cut to an int64; on amd64, overflow gives the least."""
    if not isinstance(value, int):
        return bound
    return int(float(bound)) if _INT64.start <= float(bound) < _INT64.stop else _INT64.start


def _is_multiple(value: float, factor: float) -> bool:
    if factor <= 0:
        return False
    if isinstance(value, int):
        return value % factor == 0
    times = value / factor
    return abs(times) < 2**53 and abs(times - round(times)) <= 1e-9 * abs(times)
