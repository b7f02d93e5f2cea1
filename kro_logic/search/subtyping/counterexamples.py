"""A value that shows a flaw in subtyping: built there, wrapped up to the top, and replayed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, takewhile

from kro_logic.base.json_data import Json
from kro_logic.base.schema import PRESERVES, Schema, field_schema, only
from kro_logic.engine.terms import Term, expect
from kro_logic.model.facts.store import Facts
from kro_logic.model.trails import Flaw
from kro_logic.schema.admission.objects import validate
from kro_logic.schema.admission.violations import Violation
from kro_logic.search.subtyping.answers import Counterexample, Type
from kro_logic.search.subtyping.constraint_facts import Constraint, Value
from kro_logic.search.subtyping.suspicions import Suspicions
from kro_logic.values.examples import NoExample, completed, type_of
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


def counterexample(
    facts: Facts, suspicions: Suspicions, flaw: Flaw, left: Type, right: Type
) -> Counterexample | None:
    # The search for an example of a type that requires itself never ends.
    with suppress(RecursionError):
        for value in _showing(facts, suspicions, flaw):
            if replayed := _replayed(value, left, right, flaw):
                return replayed
    return None


def _showing(facts: Facts, suspicions: Suspicions, flaw: Flaw) -> Iterator[Json]:
    *above, (left, right) = flaw.schemas(facts)
    escaped = _completed(suspicions.escaped(*flaw.pairs[-1], flaw.why), left)
    built = _candidates(facts, expect(Term, flaw.why), left, right)
    # A built scalar looks more like a real one. Building a list or object may take many tries.
    values = (
        chain(escaped, built) if type_of(left) in ("array", "object") else chain(built, escaped)
    )
    telling = (each for each in values if validate(each, right) and not validate(each, left))
    for value in islice(telling, _WRAPPINGS):
        yield from _wrapped(value, flaw.steps, above)
    if above and (demand := suspicions.demand(flaw.why, right)):
        # The enclosing value's own constraints may leave few ways to hold one.
        *steps, step = flaw.steps
        holders = suspicions.escaped(*flaw.pairs[-2], Term("below", (step,)))
        alone = only(right, "type", "format") | demand
        inside: Schema = (
            {"properties": {step: alone}} if isinstance(step, str) else {"items": alone}
        )
        holders = [each for each in holders if validate(each, inside | {PRESERVES: True})]
        for holder in _completed(holders, above[-1][0]):
            yield from _wrapped(holder, steps, above[:-1])


def _completed(stand_ins: Iterable[Json], schema: Schema) -> Iterator[Json]:
    for each in islice(stand_ins, TRIES):
        with suppress(NoExample):
            yield completed(each, schema)


def _candidates(facts: Facts, why: Term, left: Schema, right: Schema) -> Iterable[Json]:
    match why:
        case Term("form", (Term(form),)):
            return of_form(left, form)
        case Term("value", (value,)):
            return [facts.thing(value, Value).value]
        case Term("unlisted", (Term(form),)):
            return of_form(left, form, len(right.get("enum", ())) + TRIES)
        case Term("bound", (Term(form), Term(side))):
            return past_bound(left, right, form, side)
        case Term("missing", (name,)):
            wholes = (each for each in of_form(left, "object") if isinstance(each, dict))
            return ({k: v for k, v in each.items() if k != name} for each in wholes)
        case Term("extra" | "extra_keys" | "null_field" | "null_value" as kind, names):
            key = str(names[0]) if names else fresh_key(left, right)
            values = examples(field_schema(left, key)) if kind.startswith("extra") else ()
            return (w for each in chain(values, [None]) for w in holding(each, key, left, right))
        case Term("null_item"):
            return holding(None, None, left, right)
        case Term("repeats"):
            return repeating(left, right)
    constraint = facts.thing(why.args[0], Constraint)
    return (each for each in spread(left, constraint.demand) if constraint.refuses(each, right))


def _replayed(value: Json, left: Type, right: Type, flaw: Flaw) -> Counterexample | None:
    """Of several refusals, the one that lies nearest the flaw."""
    if validate(value, left.schema, built_in=left.built_in):
        return None
    steps = (*flaw.steps, *(name for name in expect(Term, flaw.why).args if isinstance(name, str)))

    def nearness(refusal: Violation) -> tuple[int, int]:
        pairs = zip(steps, refusal.path, strict=False)
        shared = takewhile(lambda pair: pair[0] == pair[1] or isinstance(pair[0], Term), pairs)
        return len(list(shared)), -len(refusal.path)

    refusals = validate(value, right.schema, built_in=right.built_in)
    return Counterexample(value, max(refusals, key=nearness).message) if refusals else None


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
