"""Some numbers of each class that bounds, factors and remainders divide the numbers into."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction
from itertools import combinations, islice, pairwise

from kro_logic.base import limits
from kro_logic.cel.golang import MAX_INT, MIN_INT
from kro_logic.schema.admission.keywords import as_compared
from kro_logic.values.languages import TooLarge

_INT64 = (MIN_INT, MAX_INT)
_LAST_FRACTIONS = (-(2**52), 2**52)


def integers(
    cuts: Collection[float], factors: Collection[float], moduli: Collection[int], each: int
) -> Iterator[int]:
    """Up to `each` of a class. Raises TooLarge."""
    ends = {*_whole_ends(cuts), *(int(as_compared(cut, 0)) for cut in cuts), *_INT64}
    points = sorted(Fraction(end) for end in ends if _INT64[0] <= end <= _INT64[1])
    whole = {Fraction(cut) for factor in factors if (cut := as_compared(factor, 0)) > 0}
    yield from map(int, sorted(points, key=abs)[: -len(_INT64)])
    for low, high in _spans(points):
        yield from map(int, _between(low, high, Fraction(1), whole, moduli, each))
    yield from _INT64


def fractions(cuts: Collection[float], factors: Collection[float], each: int) -> Iterator[float]:
    """Of the numbers that are not whole, enough for `each` of them to stand in any order.

    A number within a billionth of a multiple, which the server takes for one, is not among them.
    """
    ends = {*_whole_ends(cuts), *cuts, *_LAST_FRACTIONS}
    points = sorted(Fraction(str(end)) for end in ends if abs(end) <= _LAST_FRACTIONS[1])
    exact = {Fraction(str(factor)) for factor in factors if factor > 0} | {Fraction(1)}
    found = list(points)
    for low, high in _spans(points):
        step = Fraction(1, math.lcm(*(each.denominator for each in exact)) << each.bit_length())
        while step * (2 * each + 1) > high - low:
            step /= 2
        found += _between(low, high, step, exact, (), each * each + each - 1)
    return (number for number in map(float, found) if number % 1)


def _whole_ends(cuts: Iterable[float]) -> set[int]:
    return {0, *(rounded(cut) for cut in cuts for rounded in (math.floor, math.ceil))}


def _spans(points: list[Fraction]) -> list[tuple[Fraction, Fraction]]:
    return sorted(pairwise(points), key=lambda span: (span[0] < 0, abs(span[0])))


def _between(
    low: Fraction,
    high: Fraction,
    finest: Fraction,
    factors: set[Fraction],
    moduli: Collection[int],
    each: int,
) -> Iterator[Fraction]:
    """If a progression has a term that none of n factors divides, one of its first 2^n is such."""
    enough = (each + 1) * math.lcm(*moduli) << len(factors)
    if enough << len(factors) > limits.STAND_INS:
        raise TooLarge
    subsets = (some for n in range(len(factors)) for some in combinations(sorted(factors), n + 1))
    seen: Counter[tuple[object, ...]] = Counter()
    for step in (finest, *map(_common_multiple, subsets)):
        counts = range(low // step + 1, -(-high // step))
        for number in (n * step for n in islice(counts if low >= 0 else reversed(counts), enough)):
            answers = (*(number % by == 0 for by in factors), *(number % by for by in moduli))
            seen[answers] += 1
            if seen[answers] <= each:
                yield number


def _common_multiple(factors: tuple[Fraction, ...]) -> Fraction:
    numerators, denominators = zip(*(each.as_integer_ratio() for each in factors), strict=True)
    return Fraction(math.lcm(*numerators), math.gcd(*denominators))
