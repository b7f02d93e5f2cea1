"""A field's legal texts as a language, and the classes that an RGD's tests divide it into."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from kro_logic.base.json_data import Json
from kro_logic.base.names import NameRule
from kro_logic.values.fields import Field
from kro_logic.values.languages import ANY, Language, TooLarge, classes_of, lengths, one_of
from kro_logic.values.pattern_language import matching
from kro_logic.values.targets import Target
from kro_logic.values.text_conditions import legal_texts, passing

_EQUALITIES = ("_==_", "_!=_", "@in")


class Classes(NamedTuple):
    parts: Sequence[Language]
    aspects: Sequence[tuple[Json, ...]]  # the tests that divide no part, as `Cover` has them
    sizes: Sequence[int]


def named_by(rule: NameRule) -> Language:
    return matching(f"^(?:{rule.pattern})$") & lengths(0, rule.max_length)


def texts_of(field: Field) -> Language:
    """Every legal text, and others too if a `validation` rule is not simple."""
    return named_by(field.syntax) if field.syntax else legal_texts(field.schema).texts


def texts_for(target: Target) -> Language:
    """Every text that is not empty and that the place takes, and perhaps others."""
    return reduce(operator.and_, map(named_by, target.syntaxes), legal_texts(target.schema).texts)


def may_fit(pieces: Sequence[str | None], target: Target) -> bool:
    """False proves that no text of these pieces does; None stands for any text."""
    joined = reduce(operator.add, (ANY if each is None else one_of(each) for each in pieces))
    try:
        return (joined & texts_for(target)).shortest() is not None
    except TooLarge:
        return True


def text_classes(field: Field) -> Classes | None:
    """None if there are too many."""
    tests: dict[tuple[Json, ...], Language] = {}
    for name, constant in field.met:
        if isinstance(constant, str) and name in _EQUALITIES:
            tests["equal", constant] = one_of(constant)
        elif isinstance(constant, str) and (language := passing(name, constant)):
            tests["test", name, constant] = language
    sizes = field.integers("size")
    longer = [lengths(size + more) for size in sizes for more in (0, 1)]
    try:
        return Classes(classes_of(texts_of(field), [*tests.values(), *longer]), [*tests], sizes)
    except TooLarge:
        return None
