"""What is left of an expression gives what the whole would, whichever values are unknown."""

from itertools import combinations

import pytest

from kro_logic.cel.errors import EvalError
from kro_logic.cel.evaluator import compile_expression
from kro_logic.cel.logic import make
from kro_logic.cel.parser import parse
from kro_logic.cel.partial import Part, Residual, Specialiser, literal
from kro_logic.cel.values import MISSING, Failure

OBJECTS = [
    {"a": 1, "s": "x/y", "items": [{"n": 1, "t": "a"}, {"n": 2}], "m": {"k": "1", "j": "x"}},
    {"a": 0, "s": "", "items": [{"n": 0, "t": "b"}, {"n": 2, "t": "a"}], "m": {"k": "2Gi"}},
    {"s": "x", "items": [{"t": "a"}, {"n": 3}], "m": {"j": "1"}},
]
PATHS = [("a",), ("s",), ("items",), ("items", 0), ("items", 0, "n"), ("items", 1, "t"), ("m", "k")]
EXPRESSIONS = [
    "o.a > 0 || o.s == 'x'",
    "has(o.a) && 2 / o.a == 2",
    "o.?a.orValue(5) > 2 ? o.s.contains('/') : o.items[0].n == 1",
    "o.items.all(i, i.n > 0)",
    "o.items.exists(i, i.?t.orValue('') == 'a' && i.n == 2)",
    "o.items.exists_one(i, has(i.t))",
    "size(o.items.filter(i, has(i.t))) == 1",
    "size(o.items.map(i, i.n)) == 2",
    "(o.items + [{'n': o.a}]).all(at, i, i.n >= at - 2)",
    "o.items[0] == {'n': 1, 't': 'a'}",
    "{'n': 2} in o.items",
    "'k' in o.m && quantity('1Gi').isLessThan(quantity(o.m.k))",
    "o.m.all(k, o.m[k] != 'x') && size(o.m) == 1",
    "o.m[?'k'].optMap(k, k + o.s).orValue('') == '2Gi'",
    "cel.bind(i, o.items[1], o.items.all(j, j.?t == i.?t || o.m.exists(i, i == 'j')))",
    "[o.?a, o.?m.k].all(each, each.hasValue())",
    "size([?o.?a, o.s]) == 2",
    "o.?a.or(o.?items[0].n).hasValue() && o.m != null",
]


def partly(value, hidden, path=()):
    place = make("ident", "o")
    for step in path:
        is_field = isinstance(step, str)
        place = (
            make("select", step, place) if is_field else make("call", "_[_]", place, literal(step))
        )
    if path in hidden:
        return Residual(place, isinstance(path[-1], int))
    if isinstance(value, list):
        return Part([partly(item, hidden, (*path, at)) for at, item in enumerate(value)], place)
    if isinstance(value, dict):
        names = {*value, *(each[-1] for each in hidden if each[:-1] == path)}
        return Part({name: partly(value.get(name), hidden, (*path, name)) for name in names}, place)
    return value


def result(tree, data):
    try:
        return compile_expression(tree, "kubernetes")({"o": data})
    except EvalError:
        return "fails"


@pytest.mark.parametrize("text", EXPRESSIONS)
def test_the_residual_agrees_with_the_whole(text):
    tree = parse(text)
    for data in OBJECTS:
        for hidden in (each for size in range(3) for each in combinations(PATHS, size)):
            names = {"o": partly(data, hidden)}
            left = Specialiser(lambda name, names=names: names.get(name, MISSING)).value(tree, {})
            assert result(literal(left), data) == result(tree, data), (data, hidden)
            assert hidden or isinstance(left, bool | Failure)


def test_known_values_decide_where_they_can():
    names = {"o": partly(OBJECTS[0], [("a",), ("items", 0, "n")])}
    specialiser = Specialiser(lambda name: names.get(name, MISSING))
    assert specialiser.value(parse("o.items.exists(i, i.n == 2) || o.a > 0"), {}) is True
    assert isinstance(specialiser.value(parse("o.nothing || o.a > 0"), {}), Residual)
