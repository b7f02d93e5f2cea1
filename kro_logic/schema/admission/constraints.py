"""OpenAPI's constraints and Kubernetes' extensions, as the API server applies them to a value."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from kro_logic.base.schema import Schema, keywords
from kro_logic.cel.patterns import matches, pattern_error
from kro_logic.cel.string_formats import fits_format
from kro_logic.schema.admission.built_in import decoding_problem
from kro_logic.schema.admission.violations import Violation, shown
from kro_logic.source.document import Path

TYPE_NAMES = {
    "string": "a string",
    "integer": "an integer",
    "number": "a number",
    "boolean": "a boolean",
    "array": "a list",
    "object": "a mapping",
    "null": "null",
}
_JSON_TYPES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
    type(None): "null",
}
_SIZES: dict[type, tuple[str, str, str]] = {
    str: ("minLength", "maxLength", "character"),
    list: ("minItems", "maxItems", "item"),
    dict: ("minProperties", "maxProperties", "field"),
}
_JUNCTORS = frozenset({"allOf", "anyOf", "oneOf", "not"})
_INT64 = range(-(2**63), 2**63)
_MOST_CHOICES_SHOWN = 12

Problem = tuple[str, str]  # the keyword, and a phrase about the value


class Validator:
    """Collects the violations of values that are already pruned and defaulted."""

    def __init__(self, *, built_in: bool = False, as_default: bool = False) -> None:
        self.violations: list[Violation] = []
        self.embedded: list[tuple[dict[str, Any], Path]] = []  # their metadata is still to check
        self._built_in = built_in
        self._as_default = as_default

    def check(self, value: Any, schema: Schema, path: Path = (), at: Path = ()) -> None:
        found = self.violations
        if problem := self._type_problem(value, schema):
            found.append(Violation(path, (*at, "type"), "type", problem))
            return
        before = len(found)
        # Go reads an empty string as a field that is not set.
        if schema.get("enum") and not (self._built_in and value == ""):
            self._check_enum(value, schema["enum"], path, at)
        if value is None:
            return
        if len(schema) > 1 or "type" not in schema:
            for keyword, problem in self._problems(value, schema):
                found.append(Violation(path, (*at, keyword), keyword, problem))
        if isinstance(value, dict):
            self._check_fields(value, schema, path, at)
        elif isinstance(value, list):
            self._check_items(value, schema, path, at)
        if len(found) == before and not _JUNCTORS.isdisjoint(schema):
            self._check_junctors(value, schema, path, at)
        # A rule that reads a faulty value would only report that fault again.
        if len(found) == before and schema.get("x-kubernetes-validations"):
            from kro_logic.schema.admission.validation_rules import broken_rules

            found.extend(broken_rules(value, schema, path, at, as_default=self._as_default))

    def _type_problem(self, value: Any, schema: Schema) -> str | None:
        actual = _JSON_TYPES.get(type(value), "string")
        declared = schema.get("type")
        if actual == declared or (value is None and (self._built_in or schema.get("nullable"))):
            return None
        # A default is held to this extension only where `anyOf` spells it out.
        if schema.get("x-kubernetes-int-or-string") and not self._as_default:
            wanted = ["integer", "string"]
        elif declared:
            wanted = declared if isinstance(declared, list) else [declared]
        else:
            wanted = [branch.get("type", "") for branch in schema.get("oneOf") or ()]
        if not wanted or not all(wanted) or actual in wanted:
            return None
        if actual == "integer" and "number" in wanted:
            return None
        if actual == "number" and "integer" in wanted and value.is_integer() and abs(value) < 2**53:
            return None
        expected = " or ".join(TYPE_NAMES.get(name, name) for name in wanted)
        if value is None or isinstance(value, dict | list):
            return f"must be {expected}, not {TYPE_NAMES[actual]}"
        return f"must be {expected}, not the {actual} {shown(value)}"

    def _check_enum(self, value: Any, members: list[Any], path: Path, at: Path) -> None:
        if value is not None and any(_is_member(value, member) for member in members):
            return
        listed = ", ".join(map(shown, members[:_MOST_CHOICES_SHOWN]))
        more = ", …" if len(members) > _MOST_CHOICES_SHOWN else ""
        problem = f"must be one of {listed}{more}, not {shown(value)}"
        choices = tuple(member for member in members if isinstance(member, str))
        self.violations.append(Violation(path, (*at, "enum"), "enum", problem, False, choices))

    def _problems(self, value: Any, schema: Schema) -> Iterator[Problem]:
        if type(value) in _SIZES:
            yield from _size_problems(value, schema)
        elif type(value) in (int, float):
            yield from _number_problems(value, schema)
        if self._built_in and (problem := decoding_problem(value, schema)):
            yield "format", problem
        if isinstance(value, str):
            pattern, name = schema.get("pattern"), schema.get("format")
            if pattern and not pattern_error(pattern) and not matches(pattern, value):
                yield "pattern", f"must match `{pattern}`, which {shown(value)} does not"
            checked = name and not self._built_in
            if checked and not fits_format(str(name), value, as_default=self._as_default):
                yield "format", f"must have the format `{name}`, which {shown(value)} does not"

    def _check_fields(self, value: dict[str, Any], schema: Schema, path: Path, at: Path) -> None:
        properties = schema.get("properties") or {}
        others = schema.get("additionalProperties")
        embedded = schema.get("x-kubernetes-embedded-resource")
        if embedded:
            self.embedded.append((value, path))
        for name in dict.fromkeys(schema.get("required") or ()):
            if name not in value or (self._built_in and name == "name" and value[name] == ""):
                declaration = (*at, "properties", name)
                self.violations.append(
                    Violation((*path, name), declaration, "required", "is required")
                )
        for name, member in value.items():
            if name in properties:
                if not (embedded and name == "metadata"):
                    self.check(member, properties[name], (*path, name), (*at, "properties", name))
            elif isinstance(others, dict):
                self.check(member, others, (*path, name), (*at, "additionalProperties"))

    def _check_items(self, value: list[Any], schema: Schema, path: Path, at: Path) -> None:
        items = schema.get("items")
        before = len(self.violations)
        if isinstance(items, dict):
            items_at = (*at, "items")
            for index, item in enumerate(value):
                self.check(item, items, (*path, index), items_at)
        keyword = "x-kubernetes-list-type"
        if len(value) < 2 or self._as_default or schema.get(keyword) not in ("set", "map"):
            return
        keys = schema.get("x-kubernetes-list-map-keys")
        faulty = {violation.path[len(path)] for violation in self.violations[before:]}
        first: dict[str, int] = {}
        for index, item in enumerate(value):
            if keys and isinstance(item, dict):
                item = {key: item[key] for key in keys if key in item}
            earlier = first.setdefault(json.dumps(item, sort_keys=True), index)
            if earlier != index and index not in faulty:
                problem = (
                    f"repeats the {'key' if keys else 'value'} {shown(item)} of item {earlier}"
                )
                self.violations.append(Violation((*path, index), (*at, keyword), keyword, problem))

    def _check_junctors(self, value: Any, schema: Schema, path: Path, at: Path) -> None:
        def passes(branch: Schema) -> bool:
            trial = Validator(built_in=self._built_in, as_default=self._as_default)
            trial.check(value, branch)
            return not trial.violations

        def refuse(keyword: str, problem: str) -> None:
            self.violations.append(Violation(path, (*at, keyword), keyword, problem))

        for index, branch in enumerate(schema.get("allOf") or ()):
            self.check(value, branch, path, (*at, "allOf", index))
        if schema.get("anyOf") and not any(map(passes, schema["anyOf"])):
            refuse("anyOf", "must fit one of the schema's `anyOf` alternatives")
        if schema.get("oneOf") and (count := sum(map(passes, schema["oneOf"]))) != 1:
            refuse("oneOf", f"must fit exactly one `oneOf` alternative, and fits {count}")
        if schema.get("not") is not None and passes(schema["not"]):
            refuse("not", "must not fit the schema under `not`")


def _is_member(value: Any, member: Any) -> bool:
    # The server converts the value to the member's Go type, which cuts off a fraction.
    if type(value) is float and type(member) is int:
        return bool(abs(value) < 2**63 and int(value) == member)
    return bool(value == member) and isinstance(value, bool) == isinstance(member, bool)


def _size_problems(value: Any, schema: Schema) -> Iterator[Problem]:
    least, most, unit = _SIZES[type(value)]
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
