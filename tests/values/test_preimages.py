from itertools import product

import pytest

from kro_logic.values.languages import one_of
from kro_logic.values.preimages import integers_below, with_item


def texts(alphabet, most):
    return ("".join(each) for size in range(most + 1) for each in product(alphabet, repeat=size))


@pytest.mark.parametrize("bound", [-101, -10, -1, 0, 1, 9, 10, 21, 120])
def test_integers_below_a_bound(bound):
    language = integers_below(bound)
    for text in texts("+-0129x", 4):
        is_integer = text[text[:1] in ("+", "-") :].isdigit()
        assert (text in language) == (is_integer and int(text) < bound), text


@pytest.mark.parametrize("position", [None, 0, 2])
def test_texts_with_an_item(position):
    language = with_item(one_of("a", "", "a,"), ",", position)
    for text in texts("ab,", 5):
        items = text.split(",") if position is None else text.split(",")[position:][:1]
        assert (text in language) == bool({"a", ""} & {*items}), text
