"""What some values of a field stand for. They cover nothing that is not shown here."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from kro_logic.base import limits
from kro_logic.base.schema import LIST_TYPE, RULES, as_schema, number_range
from kro_logic.cel.golang import MAX_INT, MIN_INT
from kro_logic.schema.admission.objects import validate
from kro_logic.values.candidates import bounds, is_legal, listed, numbers, numbers_met
from kro_logic.values.fields import COMPARISONS, Field
from kro_logic.values.targets import Target

_EXACT_DOUBLES = 2**53  # up to here, integers and doubles compare alike


class Cover(NamedTuple):
    """Each legal value agrees with one of the values in all these aspects at once.

    `rules/search/proof/coverage.lp` lists the aspects.
    """

    aspects: Sequence[tuple[object, ...]] = ()  # each is a name, and its arguments
    sizes: Sequence[int] = ()  # the constants that its size may be compared with
    has_all_sizes: bool = False
    is_sifted: bool = False  # but for classes whose member the field's `validation` rules refuse


def scalar_cover(field: Field, values: Collection[object]) -> Cover:
    if members := listed(field):
        is_whole = all(each in values for each in members if is_legal(field, each))
        cover = Cover([("all",)] * is_whole)
    elif field.kind == "string":
        cover = _text_cover(field, [each for each in values if isinstance(each, str)])
    elif field.kind in ("integer", "number"):
        cover = _number_cover(field, numbers(values))
    else:
        return Cover()
    # Whether a double may stand for an integer turns on its value.
    return cover._replace(aspects=[*cover.aspects, *[("type",)] * (field.kind != "number")])


def list_cover(field: Field, lengths: Collection[int], distinct: int) -> Cover:
    """`distinct` is how many items can differ, whatever else is asked of them."""
    if field.schema.get(LIST_TYPE) in ("set", "map"):
        lengths = [each for each in lengths if each <= distinct]
    sizes = sorted({0, *field.integers("size", "_[_]")})
    least, most = field.schema.get("minItems", 0), field.schema.get("maxItems", MAX_INT)
    needed = _ends(sizes, least, most)
    is_whole = most < limits.SEARCH_LIST_ITEMS and set(lengths) >= set(range(least, most + 1))
    return Cover(sizes=sizes * (not _missing(sizes, needed, lengths)), has_all_sizes=is_whole)


def is_pair_covered(
    one: Field, ones: Iterable[object], other: Field, others: Iterable[object]
) -> bool:
    """Whether two integers take each order, with each outcome of their other comparisons."""
    if any(each.kind != "integer" or RULES in each.schema for each in (one, other)):
        return False
    first, second = (sorted(_compared(each)) for each in (one, other))
    points = [*first, *second, *bounds(one.schema), *bounds(other.schema)] or [0]
    near = {math.floor(point) + step for point in points for step in range(-2, 4)}

    def outcomes(pairs: Iterable[tuple[float, ...]]) -> set[object]:
        return {(_cell(first, a), _cell(second, b), _cell([b], a)) for a, b in pairs}

    legal = (numbers(v for v in listed(f) or near if is_legal(f, v)) for f in (one, other))
    return outcomes(product(*legal)) <= outcomes(product(numbers(ones), numbers(others)))


def is_disjoint(field: Field, target: Target) -> bool:
    """Whether the place takes no value of the field. The server may drop an empty text or zero."""
    if field.kind == "string":
        from kro_logic.values.text_classes import may_fit, texts_of

        return "" not in texts_of(field) and not may_fit([texts_of(field)], target)
    (least, most), (low, high) = number_range(field.schema), number_range(target.schema)
    return (most < low or high < least) and not least <= 0 <= most


def _number_cover(field: Field, values: Collection[float]) -> Cover:
    constants = sorted(_compared(field))
    low, high = number_range(field.schema)
    if field.kind == "integer":
        needed = _ends(constants, max(low, MIN_INT), min(high, MAX_INT))
    else:
        near = (
            math.nextafter(c, towards) for c in constants for towards in (-math.inf, c, math.inf)
        )
        needed = [each for each in (*near, *bounds(field.schema)) if low <= each <= high]
    missing = _missing(constants, needed, values)
    unruled = as_schema({word: each for word, each in field.schema.items() if word != RULES})
    if not all(validate(each, field.schema) and not validate(each, unruled) for each in missing):
        return Cover()
    return Cover([("order", constant) for constant in constants], is_sifted=bool(missing))


def _text_cover(field: Field, values: Collection[str]) -> Cover:
    from kro_logic.values.text_classes import text_classes

    found = text_classes(field)
    if found is None or not all(any(each in part for each in values) for part in found.parts):
        return Cover()
    return Cover(found.aspects, found.sizes)


def _compared(field: Field) -> list[float]:
    own = int if field.kind == "integer" else float
    constants = numbers_met(field, COMPARISONS)
    return [
        c for c in constants if math.isfinite(c) and (type(c) is own or abs(c) < _EXACT_DOUBLES)
    ]


def _ends(constants: Sequence[float], least: float, most: float) -> list[float]:
    """The first and last integer of each stretch that the constants cut a range into."""
    near = (math.floor(point) + step for point in (*constants, least, most) for step in (-1, 0, 1))
    return [each for each in near if least <= each <= most]


def _cell(constants: Sequence[float], value: float) -> tuple[int, int]:
    return bisect_left(constants, value), bisect_right(constants, value)


def _missing(
    constants: Sequence[float], needed: Iterable[float], values: Iterable[float]
) -> list[float]:
    """Those of `needed` that compare with the constants as none of the values does."""
    cells = {_cell(constants, each) for each in values}
    return [each for each in needed if _cell(constants, each) not in cells]
