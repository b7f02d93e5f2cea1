"""The texts from which `split` or `int` makes a value that passes a test."""

from __future__ import annotations

import operator
import string
from functools import reduce

from greenery.charclass import Charclass

from kro_logic.values.languages import ANY, Automaton, Language, one_of

_Reading = tuple[str, int, int]  # a sign, the digits that count or -1 for none, and their order


def free_of(separator: str) -> Language:
    return ~(ANY + one_of(separator) + ANY)


def with_item(items: Language, separator: str, position: int | None = None) -> Language:
    """Split at one character, they have such an item at the position, or anywhere."""
    cut, empty, free = one_of(separator), one_of(""), free_of(separator)
    before = [empty | ANY + cut] if position is None else [free + cut] * position
    return reduce(operator.add, [*before, items & free, empty | cut + ANY])


def integers_below(bound: int) -> Language:
    """The decimal integers that are less, with any sign and leading zeros."""
    digits = str(abs(bound)).lstrip("0")

    def follow(state: _Reading, character: str) -> _Reading | None:
        sign, count, order = state
        if character in "+-" and state == ("", -1, 0):
            return character, -1, 0
        if character not in string.digits:
            return None
        if character == "0" and count <= 0:
            return sign, 0, 0
        count = max(count, 0)
        if count >= len(digits):
            return sign, len(digits) + 1, 1
        return sign, count + 1, order or (character > digits[count]) - (character < digits[count])

    def accepts(state: _Reading) -> bool:
        sign, count, order = state
        size = order if count >= len(digits) else -1  # against that of the bound
        if sign == "-":
            return count >= 0 and (bound > 0 or size > 0)
        return count >= 0 and bound > 0 and size < 0

    classes = map(Charclass, "+-" + string.digits)
    return Language(Automaton(classes, ("", -1, 0), follow, accepts))
