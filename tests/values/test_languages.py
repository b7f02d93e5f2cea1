"""Languages of texts, against RE2 and against admission."""

import random
from itertools import islice, product

import pytest

from kro_logic.cel.patterns import matches, pattern_error
from kro_logic.schema.admission.objects import validate
from kro_logic.values.languages import ANY, TooLarge, classes_of, lengths, one_of, pieces
from kro_logic.values.pattern_language import matching
from kro_logic.values.text_conditions import legal_texts

PIECES = [
    *"aab.^$|()()*+?\n",
    *(r"\b", r"\B", r"\A", r"\z", r"\w", r"\S", r"\Q.\E", "[^a]", "[[:upper:]]", "é"),
    *("{2}", "{1,2}", "{,2}", "{2,}", "{0}", "(?i)", "(?m)", "(?s)", "(?i:", "(?-i)"),
]
SHORT = ["".join(each) for size in range(4) for each in product("abA.\né", repeat=size)]
LABEL = "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"


def patterns(count, seed):
    pick = random.Random(seed)
    made = ("".join(pick.choices(PIECES, k=pick.randint(1, 6))) for _ in range(100 * count))
    return list(islice((each for each in made if not pattern_error(each)), count))


def test_a_pattern_has_the_texts_that_re2_matches():
    for pattern in patterns(200, 1):
        # RE2 works on bytes, so it finds `\B` inside a character, where Go does not.
        tried = [text for text in SHORT if text.isascii() or r"\B" not in pattern]
        language, matched = matching(pattern), [text for text in tried if matches(pattern, text)]
        assert [text for text in tried if text in language] == matched, pattern
        assert all(matches(pattern, text) for text in islice(language.texts(), 3)), pattern
        if matched:
            assert len(language.shortest()) <= len(matched[0]), pattern


def test_languages_combine_as_sets_do():
    pick, some = random.Random(2), [matching(each) for each in patterns(30, 3)]
    some += [
        lengths(1, 2),
        lengths(2),
        lengths(0, 1),
        lengths(0, -1),
        ANY,
        one_of("", "ab"),
        one_of(),
    ]
    for _ in range(60):
        a, b = pick.choice(some) & pick.choice(some[-7:]), pick.choice(some)
        both, either, other, joined, inner = a & b, a | b, ~b, a + b, a.between("a", ".")
        for text in pick.sample(SHORT, 40):
            assert (text in both) == (text in a and text in b)
            assert (text in either) == (text in a or text in b)
            assert (text in other) == (text not in b)
            cuts = range(len(text) + 1)
            assert (text in joined) == any(text[:n] in a and text[n:] in b for n in cuts)
            assert (text in inner) == (f"a{text}." in a)
        if both.shortest() is None:
            assert not any(text in both for text in SHORT)


@pytest.mark.parametrize(
    ("narrow", "wide", "outside"),
    [
        (LABEL, "^[a-z0-9]+(-+[a-z0-9]+)*$", None),
        (LABEL, "^[a-z0-9]+(-[a-z0-9]+)*$", "a--a"),
        ("(?i)^k$", "^[kK]$", "\N{KELVIN SIGN}"),
        (r"^\p{Greek}$", r"^\P{Han}$", None),
        ("^[a-f0-9]{64}$", "^.{0,63}$", "a" * 64),
    ],
)
def test_inclusion_is_proved_or_refuted_by_a_shortest_text(narrow, wide, outside):
    assert (matching(narrow) & ~matching(wide)).shortest() == outside


def test_a_large_length_costs_no_states():
    assert (matching(LABEL) & lengths(0, 10**9) & matching("_")).shortest() is None
    assert (matching("^(aa)*$") & ~lengths(0, 5000)).shortest() == "a" * 5002


def test_past_the_bound_nothing_is_claimed():
    with pytest.raises(TooLarge):
        (matching("a.{30}$") & ~matching("a.{29}.$")).shortest()
    with pytest.raises(TooLarge):
        lengths(10**9).shortest()
    assert matches("a.{30}", matching("a.{30}").shortest())


def test_joined_texts_are_taken_apart():
    parts = [matching(LABEL), one_of("-"), matching("^[a-z]{5}$")]
    assert pieces(parts, one_of("cluster-admin")) == ["cluster", "-", "admin"]
    assert pieces(parts, one_of("cluster-view")) is None


def test_tests_divide_a_language_into_classes():
    parts = classes_of(matching(LABEL), [matching("^x"), matching("^xy"), matching("_")])
    assert sorted(part.shortest() for part in parts) == ["a", "x", "xy"]


@pytest.mark.parametrize(
    "schema",
    [
        {"minLength": 1, "maxLength": 2, "pattern": "a"},
        {"enum": ["a", "ab"], "not": {"pattern": "b"}},
        {"oneOf": [{"pattern": "a"}, {"pattern": "b"}, {"maxLength": 1}]},
        {"anyOf": [{"pattern": "^a"}, {"minLength": 3}], "allOf": [{"pattern": "b"}]},
        *(
            {"x-kubernetes-validations": [{"rule": rule}]}
            for rule in (
                "self != '' && !self.endsWith('.')",
                "self in ['a', 'ab'] || 2 < size(self)",
                "self.startsWith('a') ? self.size() == 2 : self.contains('b')",
            )
        ),
    ],
    ids=str,
)
def test_a_schema_has_the_texts_that_admission_takes(schema):
    schema = {"type": "string", **schema}
    legal = legal_texts(schema)
    assert legal.is_exact
    assert [t for t in SHORT if t in legal.texts] == [t for t in SHORT if not validate(t, schema)]


def test_what_is_not_simple_is_left_out_and_said():
    rules = [{"rule": "self.lowerAscii() == self"}, {"rule": "self != 'a'"}]
    legal = legal_texts({"type": "string", "x-kubernetes-validations": rules})
    assert not legal.is_exact
    assert "A" in legal.texts and "a" not in legal.texts
    assert not legal_texts({"type": "string", "format": "isbn"}).is_exact


@pytest.mark.parametrize(
    "empty", [~lengths(0), lengths(1) & ~lengths(0), lengths(0, 1).between("ab", "")]
)
def test_no_text_is_shorter_than_the_empty_one(empty):
    assert empty.shortest() is None
