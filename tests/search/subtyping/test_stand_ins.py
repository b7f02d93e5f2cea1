"""Subtyping under patterns, junctors, factors and rules, against trying every small value."""

import random
from itertools import islice, product

import pytest

from kro_logic.base.schema import RULES
from kro_logic.cel.library.string_formats import PATTERNS, fits_format
from kro_logic.schema.admission.objects import validate
from kro_logic.search.subtyping.answers import Type
from kro_logic.search.subtyping.relations import relate
from kro_logic.values.text_conditions import NEAR_FORMATS, formatted, legal_texts

ABSENT = object()
TEXTS = ["".join(each) for n in range(5) for each in product("ab-", repeat=n)]
FIELDS = [ABSENT, None, 0, 1, 2, 3]
OBJECTS = [
    {name: value for name, value in zip("abc", values, strict=True) if value is not ABSENT}
    for values in product(FIELDS, FIELDS, [ABSENT, 1])
]
ON_NUMBERS = [
    *({bound: at} for bound in ("minimum", "maximum") for at in (-2, 0, 1.5, 4, 6)),
    *({"multipleOf": factor} for factor in (2, 3, 4)),
    {"minimum": 1, "exclusiveMinimum": True},
    {"enum": [1, 4, 6]},
]
# For each type: its values, what a branch may demand, and rules.
KINDS = {
    "string": (
        TEXTS,
        [
            *({"pattern": each} for each in ("^a", "b$", "^[ab]*$", "--", "^(ab)+$", "^.?$")),
            *({"minLength": 1}, {"minLength": 3}, {"maxLength": 2}, {"enum": ["a", "ab", ""]}),
        ],
        ["self.startsWith('a')", "size(self) != 2", "self in ['a', 'b']", "self.contains('-')"],
    ),
    "integer": (
        list(range(-13, 14)),
        ON_NUMBERS,
        [
            "self > 0",
            "self % 3 == 1",
            "self != 4",
            "2 >= self",
            "self in [0, 6]",
            "self * -3 < 7",
            "self % 4 == 0",
            "self - 2 == 3",
        ],
    ),
    "number": (
        [n // 4 if n % 4 == 0 else n / 4 for n in range(-20, 52)],
        ON_NUMBERS,
        ["self > 0.5", "self != 4.0", "self <= 2.0"],
    ),
    "array": (
        [list(each) for n in range(4) for each in product((0, 1, 2), repeat=n)],
        [{"minItems": 1}, {"maxItems": 2}, {"items": {"minimum": 1}}, {"items": {"maximum": 1}}],
        ["self.all(x, x > 0)", "self.exists(x, x == 2)", "1 in self", "size(self) == 2"],
    ),
    "object": (
        OBJECTS,
        [
            *({"required": list(names)} for names in ("a", "b", "ab", "c")),
            *({"minProperties": 1}, {"minProperties": 3}, {"maxProperties": 1}),
            *({"properties": {"a": {"minimum": 2}}}, {"properties": {"b": {"enum": [1]}}}),
        ],
        ["has(self.a)", "has(self.b)", "self.a <= self.b", "self.?a.orValue(1) == 1", "self.b > 1"],
    ),
}
ON_FIELDS = [{}, {}, {"minimum": 1}, {"maximum": 2}, {"default": 2}, {"nullable": True}]
ON_FIELDS += [{"nullable": True, "enum": [1, 2]}]


def demand(rng, kind, depth):
    if not depth or rng.random() < 0.55:
        return rng.choice(KINDS[kind][1])
    word = rng.choice(["allOf", "anyOf", "oneOf", "not"])
    branches = [demand(rng, kind, depth - 1) for _ in range(2)]
    return {word: branches[0] if word == "not" else branches}


def constraint(rng, kind):
    if rng.random() < 0.3:
        form = rng.choice(["{}", "!({})", "{} || {}", "({}) && ({})", "({}) == ({})"])
        return {RULES: [{"rule": form.format(*rng.sample(KINDS[kind][2], 2))}]}
    found = demand(rng, kind, 2)
    return {"allOf": [found]} if {"properties", "items"} & set(found) else found


def structure(rng, kind):
    def field():
        return {"type": "integer", **rng.choice(ON_FIELDS)}

    if kind == "object" and rng.random() < 0.15:
        return {"type": kind, "additionalProperties": field()}
    if kind == "object":
        return {"type": kind, "properties": {name: field() for name in "abc"}}
    return {"type": kind, "items": field()} if kind == "array" else {"type": kind}


def random_pairs(seed, kind, count):
    rng = random.Random(seed)
    for _ in range(count):
        left = structure(rng, kind)
        right = left if rng.random() < 0.6 else structure(rng, kind)
        for _ in range(rng.randint(1, 4)):
            left = left | constraint(rng, kind)
        yield left, right | constraint(rng, kind)


def against_brute_force(seed, kind, count):
    pairs = list(random_pairs(seed, kind, count))
    found = relate([(Type("A", a), Type("B", b)) for a, b in pairs], ["subtype"], most=1)
    for (left, right), answers in zip(pairs, found, strict=True):
        answer = answers["subtype"]
        if answer.holds == "no":
            value = answer.first.counterexample.value
            assert validate(value, right) and not validate(value, left)
        for value in KINDS[kind][0] if answer.holds == "yes" else ():
            assert not validate(value, right) or validate(value, left), (left, right, value)
        yield left, right, answer


@pytest.mark.parametrize("kind", KINDS)
def test_answers_agree_with_brute_force(kind):
    outcomes = [answer.holds for _, _, answer in against_brute_force(1, kind, 60)]
    assert outcomes.count("yes") > 10 and outcomes.count("no") > 10
    assert outcomes.count("undecided") <= (3 if kind in ("array", "object") else 0)


def samples(language):
    """Of several shapes, the texts with the first and the last of the characters that are alike."""
    for shape in islice(language.shapes(), 150):
        yield from ("".join(alike[end] for alike in shape) for end in (0, -1))


@pytest.mark.parametrize("name", PATTERNS)
def test_the_language_of_a_format_is_what_admission_checks(name):
    language = formatted(name)
    for text in islice(samples(language), 40):
        for near in (text, text[1:], text + "0", text.upper(), text[:-1] + "\n"):
            assert (near in language) == fits_format(name, near), near


@pytest.mark.parametrize("name", NEAR_FORMATS)
def test_a_format_lies_between_its_two_patterns(name):
    within, around = (legal_texts(each).texts for each in NEAR_FORMATS[name])
    assert all(fits_format(name, text) for text in samples(within))
    assert not any(fits_format(name, text) for text in samples(~around))
