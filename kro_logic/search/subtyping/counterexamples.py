"""A value that shows a flaw in subtyping: built there, wrapped up to the top, and replayed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, takewhile
from typing import Any

from kro_logic.base.json_data import Json
from kro_logic.base.schema import RULES, Schema, as_schema, map_values
from kro_logic.engine.terms import Term
from kro_logic.model.facts.store import Thing
from kro_logic.schema.admission.objects import validate
from kro_logic.schema.admission.violations import Violation
from kro_logic.search.subtyping.answers import Counterexample, Type
from kro_logic.search.subtyping.flaws import Flaw
from kro_logic.values.examples import field_schema
from kro_logic.values.outliers import (
    TRIES,
    examples,
    fresh_key,
    holding,
    of_form,
    past_bound,
    repeating,
    spread,
)

_WRAPPINGS = 4  # values that show the flaw, for which enclosing values are sought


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

    def _candidates(self, why: Term, left: Schema, right: Schema) -> Iterable[Json]:
        argument: Any = why.args[0] if why.args else None
        match why.name:
            case "form":
                return of_form(left, argument.name)
            case "value":
                return [self._things[argument].value]
            case "unlisted":
                return of_form(left, argument.name, len(right.get("enum", ())) + TRIES)
            case "bound":
                return past_bound(left, right, argument.name, why.term(1).name)
            case "missing":
                wholes = of_form(left, "object")
                return (
                    {k: v for k, v in each.items() if k != argument}
                    for each in wholes
                    if isinstance(each, dict)
                )
            case "extra":
                values = chain(examples(field_schema(left, argument)), [None])
                return (
                    whole for value in values for whole in holding(value, argument, left, right)
                )
            case "extra_keys":
                values = chain(examples(map_values(left) or {}), [None])
                key = fresh_key(left, right)
                return (whole for value in values for whole in holding(value, key, left, right))
            case "null_field":
                return holding(None, argument, left, right)
            case "null_value":
                return holding(None, fresh_key(left, right), left, right)
            case "null_item":
                return holding(None, None, left, right)
            case "repeats":
                return repeating(left, right)
        constraint = self._things[argument]
        keyword, setting = constraint.keyword, constraint.setting
        demand = as_schema({keyword: [setting] if keyword == RULES else setting})
        return (each for each in spread(left, demand) if _breaks(each, right, demand))


def _replayed(value: Json, left: Type, right: Type, flaw: Flaw) -> Counterexample | None:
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


def _telling(values: Iterable[Json], left: Schema, right: Schema) -> Iterator[Json]:
    return (value for value in values if validate(value, right) and not validate(value, left))


def _wrapped(
    value: Json, steps: Sequence[object], pairs: list[tuple[Schema, Schema]]
) -> Iterator[Json]:
    """At most one value: at each level, the first that the left side admits."""
    for step, (left, right) in zip(reversed(steps), reversed(pairs), strict=True):
        key = step if isinstance(step, str) else fresh_key(left, right)
        admitted = (
            each
            for each in holding(value, None if step == Term("item") else key, left, right)
            if not validate(each, left)
        )
        if (value := next(admitted, None)) is None:
            return
    yield value


def _breaks(value: Json, schema: Schema, demand: Schema) -> bool:
    """Whether this one constraint refuses the value, and not merely something beside it."""
    at: tuple[str | int, ...] = tuple(demand)
    for rule in demand.get(RULES, ()):
        at += (
            [each.get("rule", "").strip() for each in schema[RULES]].index(rule["rule"].strip()),
        )
    return any(each.schema_path[: len(at)] == at for each in validate(value, schema))
