"""Small legal values for a schema: what it requires, and nothing more."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice, permutations

from kro_logic.base.json_data import Json, member
from kro_logic.base.schema import (
    LIST_KEYS,
    LIST_TYPE,
    Schema,
    branches,
    field_schema,
    number_range,
    only,
    rule_texts,
)
from kro_logic.cel.library.string_formats import is_checked_format
from kro_logic.cel.parser import parsed
from kro_logic.cel.syntax import Expr
from kro_logic.schema.admission.objects import validate
from kro_logic.schema.kinds import KindSchema
from kro_logic.values.texts import PARSED, parsable

MOST_VALUES = 20_000  # that one search may build
LONGEST_TEXT = 100_000
_MOST_MISSES = 60  # candidates in a row that a schema may refuse
_ALTERNATIVES = 4  # values tried for each field of an object that its rules refuse


class NoExample(Exception):
    """The schema admits no value, or the bounded search found none."""


def example_value(schema: Schema) -> Json:
    """One small value that the API server takes for this schema. Raises NoExample."""
    for value in example_values(schema):
        return value
    raise NoExample


def example_values(schema: Schema, budget: int = MOST_VALUES) -> Iterator[Json]:
    """Distinct legal values, plainest first; there may be none. Defaults are left unfilled."""
    return _Search(budget).legal(schema)


def completed(partial: Json, schema: Schema) -> Json:
    """`partial` with the required fields and items that it lacks. Raises NoExample.

    What was given is kept and not checked, so the result is legal only if that was.
    """
    if isinstance(partial, dict):
        added = {n: example_value(field_schema(schema, n)) for n in _needed(schema, partial)}
        return added | {n: completed(v, field_schema(schema, n)) for n, v in partial.items()}
    if isinstance(partial, list):
        items = [completed(item, schema.get("items", {})) for item in partial]
        return _Search().lengthened(items, schema, schema.get("minItems", 0))
    return partial


def example_instance(kind: KindSchema, namespace: str = "default") -> dict[str, Json]:
    """An object with a `spec` that holds only what is required. Raises NoExample."""
    metadata = {"name": "example"} | ({} if kind.namespaced is False else {"namespace": namespace})
    spec = example_value({"type": "object", **field_schema(kind.schema, "spec")})
    return {"apiVersion": kind.api_version, "kind": kind.kind, "metadata": metadata, "spec": spec}


def type_of(schema: Schema) -> str:
    """The JSON type that an example has; for a union, its first."""
    for branch in (schema, *branches(schema, "allOf", "oneOf", "anyOf")):
        if isinstance(declared := branch.get("type"), str):
            return declared
    return "object" if "properties" in schema or "additionalProperties" in schema else "string"


def _needed(schema: Schema, given: Iterable[str] = ()) -> list[str]:
    return [
        name
        for name in dict.fromkeys(schema.get("required", ()))
        if name not in given and not _has_default(field_schema(schema, name))
    ]


def _has_default(schema: Schema) -> bool:
    # Built-in schemas give `default: ""` to required strings that must not be empty.
    return bool(schema.get("default", "") != "")


class _Search:
    def __init__(self, budget: int = MOST_VALUES) -> None:
        self._budget = budget

    def legal(self, schema: Schema, hints: tuple[Json, ...] = ()) -> Iterator[Json]:
        """`hints` are the literals in the rules of the objects that hold this value."""
        seen, misses = set(), 0
        try:
            for value in self._candidates(schema, (*hints, *rule_literals(schema))):
                self._budget -= 1
                if self._budget < 0 or misses == _MOST_MISSES:
                    return
                misses += 1
                if (key := json.dumps(value, sort_keys=True)) not in seen:
                    seen.add(key)
                    if not validate(value, schema):
                        misses = 0
                        yield value
        except NoExample:
            return

    def lengthened(self, items: list[Json], schema: Schema, length: int) -> list[Json]:
        if len(items) >= length:
            return items
        if length > MOST_VALUES:
            raise NoExample
        item_schema, is_keyed = schema.get("items", {}), schema.get(LIST_TYPE) == "map"
        keys = schema.get(LIST_KEYS, ())
        if is_keyed:
            item_schema = {**item_schema, "required": [*keys, *item_schema.get("required", ())]}

        def identity(item: Json) -> str:
            is_mapping = is_keyed and isinstance(item, dict)
            return json.dumps([member(item, key) for key in keys] if is_mapping else item)

        items, taken = list(items), set(map(identity, items))
        for item in self.legal(item_schema):
            if identity(item) not in taken:
                taken.add(identity(item))
                items.append(item)
                if len(items) == length:
                    return items
        is_unique = schema.get(LIST_TYPE) in ("set", "map")
        if not items or is_unique or schema.get("uniqueItems"):
            raise NoExample
        return items + items[-1:] * (length - len(items))

    def _candidates(self, schema: Schema, hints: tuple[Json, ...]) -> Iterator[Json]:
        kind = type_of(schema)
        if schema.get("enum"):
            yield from schema["enum"]
        elif kind == "object":
            yield from self._objects(schema, hints)
        elif kind == "array":
            yield from self._lists(schema, hints)
        elif kind == "boolean":
            yield from (False, True)
        elif kind == "string":
            yield from _texts(schema, [hint for hint in hints if isinstance(hint, str)])
        else:
            yield from _numbers(schema, [hint for hint in hints if isinstance(hint, int | float)])

    def _lists(self, schema: Schema, hints: tuple[Json, ...]) -> Iterator[list[Json]]:
        least = schema.get("minItems", 0)
        yield self.lengthened([], schema, least)
        for item in islice(self.legal(schema.get("items", {}), hints), _ALTERNATIVES):
            yield self.lengthened([item], schema, least)
        for length in count(least + 1):
            yield self.lengthened([], schema, length)

    def _objects(self, schema: Schema, hints: tuple[Json, ...]) -> Iterator[dict[str, Json]]:
        declared = schema.get("properties", {})
        spare = iter(declared) if declared else (f"key{n}" for n in count(1))
        needed = _needed(schema)
        lacking = max(schema.get("minProperties", 0) - len(needed), 0)
        needed += islice((n for n in spare if n not in needed), min(lacking, MOST_VALUES))

        def values(name: str) -> Iterator[Json]:
            return self.legal(field_schema(schema, name), hints)

        least = {name: value for name in needed for value in islice(values(name), 1)}
        if len(least) < len(needed):
            return
        yield least
        named = [hint for hint in hints if isinstance(hint, str)]
        numbers = [name for name in dict.fromkeys(named) if type(least.get(name)) in (int, float)]
        yield from (least | steps for steps in _staircases(numbers, values))
        if declared:
            names = [*(name for name in named if name in declared), *needed, *declared]
        else:
            names = [*named, "key"]
        yield from self._variations(least, list(dict.fromkeys(names)), named, values)

    @staticmethod
    def _variations(
        least: dict[str, Json],
        names: list[str],
        in_rules: list[str],
        values: Callable[[str], Iterator[Json]],
    ) -> Iterator[dict[str, Json]]:
        """One field changed at a time, in turn; once, every field that a rule names."""
        sources = {name: islice(values(name), int(name in least), None) for name in names}
        together = dict(least)
        while sources:
            for name, source in list(sources.items()):
                value = next(source, None)
                if value is None:
                    del sources[name]
                    continue
                yield {**least, name: value}
                if name in in_rules and name not in together:
                    together = {**together, name: value}
                    yield together


def _staircases(
    names: list[str], values: Callable[[str], Iterator[Json]]
) -> Iterator[dict[str, Json]]:
    """Rising numbers, for a rule such as `lo < mid && mid < hi`, which no one change meets."""
    if len(names) < 3:
        return
    choices = {
        name: sorted(v for v in islice(values(name), 2 * len(names)) if isinstance(v, int | float))
        for name in names
    }
    for order in permutations(names) if len(names) == 3 else (names, names[::-1]):
        steps: dict[str, Json] = {}
        last: float = 0
        for name in order:
            higher = (each for each in choices[name] if each > last)
            steps[name] = last = next(higher, max(choices[name], default=last))
        yield steps


def _texts(schema: Schema, hints: list[str]) -> Iterator[str]:
    least, most = schema.get("minLength", 0), schema.get("maxLength")
    if least > LONGEST_TEXT:
        return
    if (form := schema.get("format", "").replace("-", "")) in PARSED and is_checked_format(form):
        yield from (parsable(form, number) for number in range(1, 100))
    plain = "example".ljust(least, "x")[:most]
    yield plain
    yield from (text for hint in hints for text in (hint, hint + plain, plain + hint))
    yield from (parsable(node.name) for node in _rule_nodes(schema) if node.name in PARSED)
    from kro_logic.values.text_classes import texts_in

    for hint in hints:
        yield from islice(texts_in({**only(schema, "minLength", "maxLength"), "pattern": hint}), 1)
    yield from texts_in(schema)
    yield ""


def _numbers(schema: Schema, hints: list[float]) -> Iterator[float]:
    low, high = number_range(schema)
    step = schema.get("multipleOf") or 1
    # One is less often a special case than zero is.
    start = math.ceil(min(max(step, low), high) / step)
    yield start * step
    for hint in hints:
        yield from (hint, hint + 1, hint - 1)
    if type_of(schema) == "number" and high - low < 2:
        yield from ((low + high) / 2, low, high)
    for distance in count(1):
        near = [n * step for n in (start + distance, start - distance) if low <= n * step <= high]
        if not near:
            return
        yield from near


def _rule_nodes(schema: Schema) -> Iterator[Expr]:
    return (node for tree in map(parsed, rule_texts(schema)) if tree for node in tree.walk())


def rule_literals(schema: Schema) -> Iterator[Json]:
    """The values and field names that a schema's validation rules and junctors mention."""
    for node in _rule_nodes(schema):
        if node.is_literal("string", "int", "double"):
            yield node.value
        elif node.kind in ("select", "optional_select", "has"):
            yield node.name
    for branch in branches(schema, "allOf", "anyOf", "oneOf"):
        yield from branch.get("required", ())
