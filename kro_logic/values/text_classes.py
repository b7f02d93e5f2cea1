"""Texts that it takes a language to find, and the classes that an RGD's tests divide them into."""

from __future__ import annotations

import json
import operator
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import chain, islice
from typing import NamedTuple

from kro_logic.base.names import NameRule
from kro_logic.base.schema import RULES, Schema, only
from kro_logic.cel.syntax import EQUALITIES
from kro_logic.values.fields import Field
from kro_logic.values.languages import ANY, Language, TooLarge, classes_of, lengths, one_of
from kro_logic.values.pattern_language import matching
from kro_logic.values.targets import Target
from kro_logic.values.text_conditions import legal_texts, passing

# What some name, label or parser refuses, or reads as an extreme.
_TROUBLE = (
    *(" ", "[A-Z]", "_", r"\.", "/", "@", ":", r"[^-\w ./@:]", r"\.\.", r"-\.|\.-"),
    *("^-", "^[0-9]", r"^\.", "^_", "-$", r"\.$", "_$", "[a-z]$"),
    *("^[^1-9]*0[^1-9]*$", *(f"^[^0-8]*9{{{count}}}[^0-8]*$" for count in (1, 2, 3, 5, 10, 19))),
)
_ON_TEXTS = ("enum", "pattern", "minLength", "maxLength", RULES)
_VARIETY = 10  # texts, and the lengths that they are drawn from


class Classes(NamedTuple):
    parts: Sequence[Language]
    aspects: Sequence[tuple[object, ...]]  # the tests that divide no part, as `Cover` has them
    sizes: Sequence[int]


def named_by(rule: NameRule) -> Language:
    return matching(f"^(?:{rule.pattern})$") & lengths(0, rule.max_length)


def texts_of(field: Field) -> Language:
    """Every legal text, and others too if a `validation` rule is not simple."""
    return _legal(field.syntax, json.dumps(only(field.schema, *_ON_TEXTS)))


@lru_cache(maxsize=256)
def _legal(syntax: NameRule | None, schema: str) -> Language:
    """Fields that are declared alike share a language, and so all that was found in it."""
    return named_by(syntax) if syntax else legal_texts(json.loads(schema)).texts


def may_fit(pieces: Sequence[Language | str | None], target: Target) -> bool:
    """False proves that no text of these pieces does; None stands for any text."""
    joined = reduce(
        operator.add, (one_of(each) if isinstance(each, str) else each or ANY for each in pieces)
    )
    taken = reduce(operator.and_, map(named_by, target.syntaxes), legal_texts(target.schema).texts)
    try:
        return (joined & taken).shortest() is not None
    except TooLarge:
        return True


def text_classes(field: Field) -> Classes | None:
    """None if there are too many."""
    tests, sizes = _tests(field), field.integers("size", "substring", "charAt")
    parts = _parts(texts_of(field), tuple(tests.values()), tuple(sizes))
    return None if parts is None else Classes(parts, [*tests], sizes)


def _tests(field: Field) -> dict[tuple[object, ...], Language]:
    tests: dict[tuple[object, ...], Language] = {}
    for name, constant in field.met:
        if isinstance(constant, str) and name in (*EQUALITIES, "@in"):
            tests["equal", constant] = passing("_==_", constant) or one_of(constant)
        elif isinstance(constant, Language):
            tests["within", constant] = constant
        elif isinstance(constant, str) and (language := passing(name, constant)):
            tests["test", name, constant] = language
    return tests


@lru_cache(maxsize=256)
def _parts(
    legal: Language, tests: tuple[Language, ...], sizes: tuple[int, ...]
) -> list[Language] | None:
    """Policies put the same tests to many fields."""
    longer = [lengths(size + more) for size in sizes for more in (0, 1)]
    with suppress(TooLarge):
        return classes_of(legal, [*tests, *longer])
    return None


_both: Callable[[Language, Language], Language] = lru_cache(maxsize=256)(operator.and_)


def texts_in(schema: Schema) -> Iterator[str]:
    """Shortest first, without the empty one. A rule that is not simple may still refuse them."""
    with suppress(TooLarge):
        yield from (legal_texts(schema).texts & lengths(1)).texts()


def one_of_each_class(field: Field, known: Sequence[str]) -> Iterator[str]:
    """If there are too many classes, one text that passes each test."""
    found = text_classes(field)
    passers = (_both(texts_of(field), test) for test in _tests(field).values())
    for part in found.parts if found else passers:
        if not any(each in part for each in known):
            yield from islice(chain(_shortest(part & lengths(1)), _shortest(part)), 1)


@lru_cache(maxsize=256)
def variety(legal: Language, pattern: str) -> list[str]:
    """Matches that differ in more than the length of a run, shortest first."""
    found: dict[str, str] = {}
    legal &= passing("matches", pattern) or ANY
    for least in map(len, _shortest(legal)):
        for length in range(least, least + _VARIETY):
            with suppress(TooLarge):
                for shape in islice((legal & lengths(length, length)).shapes(), _VARIETY // 2):
                    text = "".join(alike[0] for alike in shape)
                    found.setdefault(re.sub(r"(?s)(.)\1+", r"\1", text), text)
    return list(found.values())[:_VARIETY]


@lru_cache(maxsize=256)
def troublesome(legal: Language, pattern: str) -> list[str]:
    """For each kind of trouble, the shortest match that has it."""
    legal &= passing("matches", pattern) or ANY
    return [text for each in _TROUBLE for text in _shortest(legal & matching(each))]


@lru_cache(maxsize=256)
def nearest_in_length(legal: Language, length: int) -> str | None:
    """A text of this length, or else the next longer, or else the longest."""

    def from_on(least: int) -> str | None:
        return next(_shortest(legal & lengths(least)), None)

    if (text := from_on(length)) is not None:
        return text
    return from_on(bisect_left(range(length), True, key=lambda n: from_on(n) is None) - 1)


def _shortest(language: Language) -> Iterator[str]:
    with suppress(TooLarge):
        if (text := language.shortest()) is not None:
            yield text
