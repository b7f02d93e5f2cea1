"""A few values that stand for all those of a schema, as far as one demand can tell them apart.

Each legal value has a stand-in that answers the demand's probes alike. A constraint of the schema
itself is left out if it is opaque, so a stand-in need not be legal, and lacks what nothing probes.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import combinations, count, islice, product
from typing import TypeVar

from kro_logic.base import limits
from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Steps
from kro_logic.base.schema import (
    ANYTHING,
    EMBEDDED,
    PRESERVES,
    RULES,
    Schema,
    as_schema,
    field_schema,
    map_values,
    only,
)
from kro_logic.schema.admission.objects import validate
from kro_logic.values.examples import NoExample, example_value, type_of
from kro_logic.values.languages import ANY, Language, TooLarge, classes_of, lengths, one_of
from kro_logic.values.number_classes import fractions, integers
from kro_logic.values.outliers import closed_bound
from kro_logic.values.probes import SIZES, Opaque, Probe, conjuncts, equal_to, probes_of
from kro_logic.values.text_conditions import NEAR_FORMATS, legal_texts

_Value = TypeVar("_Value")

_FORMS = {"number": ("integer", "fraction")}
_ALL_FORMS = ("boolean", "integer", "fraction", "string", "array", "object")
_TOGETHER = (
    ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", *SIZES),
    *((keyword,) for keyword in ("enum", "pattern", "format", "anyOf", "oneOf", "not")),
)
_BLANKS: dict[str, Json] = {"string": "", "boolean": False, "array": [], "object": {}}


def escaping(left: Schema, form: str, right: Schema, demand: Schema) -> list[Json] | None:
    """The stand-ins for the left's values of one form that a demand of the right refuses.

    An empty list proves that it refuses no such value. None if there are no stand-ins.
    """
    with suppress(Opaque, TooLarge):
        try:
            stand_ins = _StandIns(left, form, right, list(probes_of(demand, right)))
        except Opaque:
            near = NEAR_FORMATS.get(demand.get("format", ""))
            if near and _few(left, [form]) is None:
                return escaping(left, form, right, near.within)
            stand_ins = _StandIns(left, form, right, [Probe((), "whole")])
        judge = _judge(right, stand_ins.paths, [demand], "format")
        return [value for value in stand_ins.at(()) if validate(value, judge)]
    return None


class _StandIns:
    def __init__(self, left: Schema, form: str, right: Schema, probes: list[Probe]) -> None:
        self._left, self._form, self._right = left, form, right
        self._probes: list[Probe] = []
        self._own: dict[Steps, list[tuple[Schema, list[Probe]]]] = {}  # the left's constraints
        self._waiting: dict[Steps, list[tuple[Schema, list[Probe]]]] = {}
        self.paths: dict[Steps, bool] = {}  # whether more is asked than that it is there
        self._add(self._answerable(probes))
        while self._take_in_a_constraint():
            pass

    def _answerable(self, probes: list[Probe]) -> list[Probe]:
        wholes = {each.steps for each in probes if each.question == "whole"}
        if any(_few(self._schema(at) or {}, self._forms(at)) is None for at in wholes):
            raise Opaque
        return probes

    def _add(self, probes: list[Probe]) -> None:
        self._probes += probes
        for steps, question, *_ in probes:
            self.paths |= dict.fromkeys((steps[:end] for end in range(len(steps))), True)
            self.paths[steps] = self.paths.get(steps, False) or question != "there"
            if question == "size" and "object" in self._forms(steps):
                self._add([Probe((*steps, name), "there") for name in self._counted_apart(steps)])

    def _counted_apart(self, steps: Steps) -> Iterator[str]:
        """The fields that do not simply add one to the count of both sides if they are given."""
        left, right = self._schema(steps) or {}, _below(self._right, steps) or {}
        if _is_open(left) and _keeps_null(left, "") != _keeps_null(right, ""):
            raise Opaque
        yield from left.get("required", ())
        for name in (*left.get("properties", ()), *right.get("properties", ())):
            has_default = any("default" in field_schema(each, name) for each in (left, right))
            if has_default or _keeps_null(left, name) != _keeps_null(right, name):
                yield name

    def _take_in_a_constraint(self) -> bool:
        """One of the left that bears on what is probed. The others would only multiply values."""
        for steps in [steps for steps, is_read in self.paths.items() if is_read]:
            if steps not in self._waiting:
                self._own[steps], self._waiting[steps] = [], list(self._constraints(steps))
            is_counted = any(each[:2] == (steps, "size") for each in self._probes)
            for position, (_, probes) in enumerate(self._waiting[steps]):
                fields = {each.steps[: len(steps) + 1] for each in probes} - {steps}
                if is_counted or not fields or not fields.isdisjoint(self.paths):
                    self._own[steps].append(self._waiting[steps].pop(position))
                    self._add(probes)
                    return True
        return False

    def _constraints(self, steps: Steps) -> Iterator[tuple[Schema, list[Probe]]]:
        schema = self._schema(steps) or {}
        parts = [only(schema, *together) for together in _TOGETHER]
        parts += (near.around for near in [NEAR_FORMATS.get(schema.get("format", ""))] if near)
        parts += schema.get("allOf", ())
        parts += (as_schema({RULES: [rule]}) for rule in schema.get(RULES, ()))
        for part in filter(None, parts):
            typed = part if part.keys() - {RULES} else schema
            try:
                yield part, self._answerable(list(probes_of(part, typed, steps)))
            except Opaque:
                halves = conjuncts(part[RULES][0]) if typed is schema else ()
                parts += (as_schema({RULES: [half]}) for half in halves)

    def _schema(self, steps: Steps) -> Schema | None:
        return _below(self._left, steps)

    def _forms(self, steps: Steps) -> Collection[str]:
        if not steps:
            return [self._form]
        if (schema := self._schema(steps)) is None:
            return ()
        if schema.get("x-kubernetes-int-or-string"):
            return "integer", "string"
        return _FORMS.get(schema["type"], [schema["type"]]) if "type" in schema else _ALL_FORMS

    def at(self, steps: Steps) -> list[Json]:
        """The stand-ins for what is given at a place, but for null."""
        if (schema := self._schema(steps)) is None:
            return []
        if not self.paths.get(steps):
            return [_sample(schema)]
        probes, each = self._pooled(steps)
        if any(probe.question == "whole" for probe in probes):
            if (found := _few(schema, self._forms(steps))) is None:
                raise Opaque
        else:
            made = (self._of_form(steps, form, probes, each) for form in self._forms(steps))
            found = _bounded(value for values in made for value in values)
        below = {at[len(steps) :]: self.paths[at] for at in self.paths if at[: len(steps)] == steps}
        required: Schema = {"required": [n for n in schema.get("required", ()) if (n,) in below]}
        judge = _judge(schema, below, [required, *(part for part, _ in self._own[steps])])
        return [value for value in found if not validate(value, judge)]

    def _pooled(self, steps: Steps) -> tuple[list[Probe], int]:
        """Places that are compared draw from one pool, with as many of a class as they are."""
        peers = {each.steps for each in self._probes if each.question == "peer"}
        if steps not in peers:
            return [each for each in self._probes if each.steps == steps], 1
        pooled = [each for each in self._probes if each.steps in peers]
        if any(each.question in ("whole", "factor", "modulus") for each in pooled):
            raise Opaque
        for side, at in product((self._left, self._right), peers):
            for end in range(len(at) + 1):
                default = (_below(side, at[:end]) or {}).get("default")
                for name in at[end:]:
                    default = default.get(name) if isinstance(default, dict) else None
                pooled += equal_to([default], steps)
        return pooled, len(peers)

    def _of_form(self, steps: Steps, form: str, probes: list[Probe], each: int) -> Iterable[Json]:
        cuts, factors, moduli, sizes = (
            {probe.number for probe in probes if probe.question == question}
            for question in ("cut", "factor", "modulus", "size")
        )
        edges = {edge for size in sizes for edge in (math.ceil(size), math.floor(size) + 1)}
        match form:
            case "boolean":
                return False, True
            case "integer":
                return integers(cuts, factors, set(map(int, moduli)), each)
            case "fraction":
                return fractions(cuts, factors, each)
            case "string":
                return self._texts(steps, probes, each)
            case "array":
                return self._lists(steps, edges)
        return self._objects(steps, edges)

    def _texts(self, steps: Steps, probes: list[Probe], each: int) -> Iterator[str]:
        legal, is_exact = legal_texts(self._schema(steps) or {}) if each == 1 else (ANY, False)
        # Where the language is exact, the schema's own probes divide it to no purpose.
        own = {id(probe) for _, probes in self._own[steps] for probe in probes if is_exact}
        tests: dict[object, Language] = {}
        for probe in (probe for probe in probes if id(probe) not in own):
            if probe.texts:
                tests[probe.texts] = probe.texts
            elif probe.question == "size":
                edges = math.ceil(probe.number), math.floor(probe.number) + 1
                tests |= {edge: lengths(edge) for edge in edges}
        # Formats make large automata, and a comparison of types has time for each half of each.
        for part in classes_of(legal, list(tests.values()), effort=2 * len(tests) + 1):
            found: list[str] = []
            while len(found) < each and (text := _another(part, found)) is not None:
                found.append(text)
            yield from found

    def _lists(self, steps: Steps, edges: set[int]) -> Iterator[list[Json]]:
        """`all`, `exists` and `in` see which classes a list has items of, and no more."""
        items = self.at((*steps, None))
        if self.paths.get((*steps, None)):
            items += [None] * (not validate([None], only(self._schema(steps) or {}, "items")))
        if (1 << len(items)) * sum(edges) > limits.STAND_INS * 20:
            raise TooLarge
        yield []
        for some in (c for n in range(len(items)) for c in combinations(items, n + 1)):
            for length in sorted({len(some), *(edge for edge in edges if edge > len(some))}):
                yield [*some, *some[:1] * (length - len(some))]

    def _objects(self, steps: Steps, edges: set[int]) -> Iterator[dict[str, Json]]:
        left, right = self._schema(steps) or {}, _below(self._right, steps) or {}
        names = [at[-1] for at in self.paths if at and at[:-1] == steps and isinstance(at[-1], str)]
        choices: list[list[dict[str, Json]]] = []
        for name in names:
            values = self.at((*steps, name))
            if (field := _below(left, (name,))) is not None:
                is_seen = any(_keeps_null(side, name) for side in (left, right))
                is_legal = not validate({name: None}, {"properties": {name: field}})
                values += [None] * (is_seen and is_legal)
            choices.append([{}, *({name: value} for value in values)])
        if (most := max(edges, default=0)) > limits.STAND_INS:
            raise TooLarge
        others = [name for name in left.get("properties", ()) if name not in names]
        if _is_open(left):
            taken = {*names, *others, *right.get("properties", ())}
            others += islice((key for n in count() if (key := f"key{n}") not in taken), most)
        spare = [(name, _sample(field_schema(left, name))) for name in others[:most]]
        # Defaults may add a field for each name.
        near = {edge - less for edge in edges for less in range(len(names) + 1)}
        added = sorted({0, *(min(number, len(spare)) for number in near if number > 0)})
        for chosen, number in product(_bounded(product(*choices)), added):
            yield dict(spare[:number]) | {n: v for each in chosen for n, v in each.items()}


def _below(schema: Schema, steps: Steps) -> Schema | None:
    """None where the schema lets nothing stand."""
    for step in steps:
        if step is None:
            items = schema.get("items", ANYTHING)
            schema = {**items, PRESERVES: True} if schema.get(PRESERVES) else items
        elif step in schema.get("properties", ()) or map_values(schema) is not None:
            schema = field_schema(schema, str(step))
        elif _is_open(schema):
            schema = ANYTHING
        else:
            return None
    return schema


def _is_open(schema: Schema) -> bool:
    has_values = schema.get("additionalProperties", False) is not False
    return bool(has_values or schema.get(PRESERVES) or schema.get(EMBEDDED))


def _keeps_null(schema: Schema, name: str) -> bool:
    """Whether a null there leaves the key in place."""
    field = _below(schema, (name,))
    return field is None or bool(field.get("nullable")) or "default" in field


def _judge(schema: Schema, paths: dict[Steps, bool], demands: list[Schema], *kept: str) -> Schema:
    """A schema with the demands, which stores and types the probed places as this one does."""
    rules = [rule for each in demands if each.keys() == {RULES} for rule in each[RULES]]
    others = [each for each in demands if each.keys() != {RULES}]
    return {**_skeleton(schema, paths, kept), "allOf": others, RULES: rules}


def _skeleton(schema: Schema, paths: dict[Steps, bool], kept: tuple[str, ...]) -> Schema:
    def part(inner: Schema, steps: Collection[str | int | None]) -> Schema:
        below: dict[Steps, bool] = {}
        for at in (at for at in paths if at and at[0] in steps):
            below[at[1:]] = below.get(at[1:], False) or paths[at]
        return _skeleton(inner, below, ())

    node: Schema = {**only(schema, "nullable"), PRESERVES: True}
    if schema.get("default") is not None and not validate(schema["default"], schema):
        node["default"] = schema["default"]
    if not paths.get(()):
        return node
    node |= only(schema, "type", "x-kubernetes-int-or-string", *kept)
    steps = {at[0] for at in paths if at}
    if "properties" in schema:
        declared = schema["properties"].items()
        node["properties"] = {name: part(each, [name]) for name, each in declared if name in steps}
    if (values := map_values(schema)) is not None:
        node["additionalProperties"] = part(values, steps - {None, *schema.get("properties", ())})
    if "items" in schema:
        node["items"] = part(schema["items"], [None])
    return node


def _few(schema: Schema, forms: Iterable[str]) -> list[Json] | None:
    """All its values of these forms and perhaps others, if those are scalars and not many."""
    found: list[Json] = []
    most = limits.STAND_INS // 8
    for form in forms:
        low, high = (closed_bound(schema, "integer", side) for side in ("low", "high"))
        if form == "boolean":
            found += False, True
        elif form == "integer" and schema.get("enum"):
            found += (int(each) for each in schema["enum"] if isinstance(each, int | float))
        elif form == "integer" and low is not None and high is not None and high - low < most:
            found += range(int(low), int(high) + 1)
        elif form == "string":
            if (texts := legal_texts(schema).texts.all_texts(most - 1)) is None:
                return None
            found += texts
        else:
            return None
    return found


def _another(texts: Language, found: list[str]) -> str | None:
    return (texts & ~one_of(*found) if found else texts).shortest()


def _sample(schema: Schema) -> Json:
    """A legal value if one is found, and else any of its type."""
    with suppress(NoExample, RecursionError):
        return example_value(schema)
    return _BLANKS.get(type_of(schema), 0)


def _bounded(values: Iterable[_Value]) -> list[_Value]:
    found = list(islice(values, limits.STAND_INS + 1))
    if len(found) > limits.STAND_INS:
        raise TooLarge
    return found
