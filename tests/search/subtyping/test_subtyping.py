"""The relations on OpenAPI schemas: worked cases, and seeded properties."""

import copy
import random
from itertools import product

import pytest
from random_schemas import BIG, PRESERVES, random_schema, random_value, relative

from kro_logic.schema.admission.objects import validate
from kro_logic.search.subtyping.answers import Type
from kro_logic.search.subtyping.relations import relate


def typed(kind):
    return lambda **keywords: {"type": kind, **keywords}


text, whole, number, truth = map(typed, ("string", "integer", "number", "boolean"))
FREE = {"type": "object", PRESERVES: True}
INT_OR_STRING = {"x-kubernetes-int-or-string": True}


def struct(required=(), **fields):
    return {"type": "object", "properties": fields, "required": list(required)}


def list_of(items, unique=None, **keywords):
    kind = {"x-kubernetes-list-type": "set" if unique is True else "map"} if unique else {}
    keys = {"x-kubernetes-list-map-keys": unique} if isinstance(unique, list) else {}
    return {"type": "array", "items": items, **kind, **keys, **keywords}


def map_of(values):
    return {"type": "object", "additionalProperties": values}


def ruled(schema, rule):
    return {**schema, "x-kubernetes-validations": [{"rule": rule}]}


KEYED = struct(["a", "b"], a=text(), b=text())
SUBTYPES = {
    "integers are numbers": (whole(), number()),
    "a narrower range": (whole(minimum=1, maximum=BIG), whole(minimum=0, maximum=BIG + 1)),
    "an exclusive bound": (whole(minimum=0, exclusiveMinimum=True), whole(minimum=1)),
    "a range that an enum lists": (whole(minimum=1, maximum=3), whole(enum=[3, 2, 1])),
    "an enum within bounds": (whole(enum=[2, BIG]), whole(minimum=2, maximum=BIG)),
    "an enum that fits a pattern": (text(enum=["ab", "ac"]), text(pattern="^a", maxLength=2)),
    "an enum that keeps a rule": (whole(enum=[2, 4]), ruled(whole(), "self % 2 == 0")),
    "a member that its own bound refuses": (text(enum=["a", "bb"], maxLength=1), text(enum=["a"])),
    "both booleans": (truth(), truth(enum=[True, False])),
    "a number that can only be whole": (number(minimum=1, maximum=1), whole()),
    "reversed bounds admit nothing": (whole(minimum=2, maximum=1), text()),
    "nor does what requires them": (struct(["a"], a=text(minLength=2, maxLength=1)), text()),
    "a list that is always empty": (list_of(text(), maxItems=0), list_of(whole())),
    "a default excuses a required field": (struct(), struct(["a"], a=text(default="x"))),
    "a struct into a map": (struct(a=text(), b=text()), map_of(text())),
    "anything into a free object": (map_of(list_of(whole())), FREE),
    "one of a union": (whole(), INT_OR_STRING),
    "a length of zero": (text(), text(minLength=0)),
    "the same pattern": (text(pattern="^a", maxLength=3), text(pattern="^a")),
    "a format that nothing checks": (text(), text(format="password")),
    "a transition rule": (text(), ruled(text(), "self == oldSelf")),
    "one item cannot repeat": (list_of(text(), maxItems=1), list_of(text(), True)),
    "fewer keys": (list_of(KEYED, ["a"]), list_of(KEYED, ["a", "b"])),
    "a wider pattern": (text(pattern="^a+$"), text(pattern="^[ab]+$")),
    "a pattern that bounds the length": (text(pattern="^a{3}$"), text(maxLength=5)),
    "a pattern that an enum lists": (text(pattern="^(on|off)$"), text(enum=["off", "on"])),
    "only the empty text": (text(maxLength=0), text(enum=[""])),
    "a format that implies a pattern": (text(format="ipv4"), text(pattern="[.]")),
    "a narrower format": (text(format="uuid4"), text(format="uuid")),
    "a pattern within a format": (text(pattern=r"^10\.\d\.0\.0/1[0-6]$"), text(format="cidr")),
    "one format of two": (
        text(format="ipv4"),
        text(anyOf=[{"format": "ipv6"}, {"format": "ipv4"}]),
    ),
    "a pattern of host names": (text(pattern=r"^([a-z]{1,40}\.){3}com$"), text(format="hostname")),
    "arithmetic with a constant": (ruled(whole(), "2 * self <= 101"), whole(maximum=50)),
    "the simple half of a rule": (ruled(whole(), "(self > 0) && self / 2 < 9"), whole(minimum=1)),
    "a large divisor in a rule": (whole(multipleOf=2**20), ruled(whole(), "self % 4096 == 0")),
    "a rule on a list's size": (
        ruled(struct(a=list_of(text())), "!has(self.a) || size(self.a) > 0"),
        struct(a=list_of(text(), minItems=1)),
    ),
    "leap days": (text(pattern="^20(00|04|24)-02-29$"), text(format="date")),
    "a few texts and any rule": (
        text(pattern="^[ab]{2}$"),
        ruled(text(), "self.upperAscii() < 'C'"),
    ),
    "a few numbers and any rule": (whole(minimum=1, maximum=9), ruled(whole(), "self * self < 82")),
    "a rule in place of a bound": (ruled(whole(), "self < 9"), whole(maximum=9)),
    "a bound in place of a rule": (whole(maximum=9), ruled(whole(), "self < 50")),
    "an opaque rule beside the bound": (
        {**ruled(whole(), "self * self != 4"), "multipleOf": 6},
        whole(multipleOf=3),
    ),
    "large factors": (
        whole(allOf=[{"multipleOf": 2**20}, {"multipleOf": 999}]),
        whole(multipleOf=37 * 2**19),
    ),
    "factors of numbers": (number(multipleOf=10, maximum=109), number(multipleOf=5, maximum=100)),
    "remainders": (ruled(whole(minimum=0), "self % 4 == 1"), whole(**{"not": {"multipleOf": 2}})),
    "a rule for each type": (
        ruled(INT_OR_STRING, "type(self) == int ? self > 0 : self.endsWith('%')"),
        {**INT_OR_STRING, "minimum": 1, "pattern": "%$"},
    ),
    "a type ruled out": (ruled(INT_OR_STRING, "type(self) == string"), text()),
    "a rule that requires a field": (
        ruled(struct(a=text()), "has(self.a)"),
        struct(["a"], a=text()),
    ),
    "a rule that bounds a field": (
        ruled(struct(["a", "b"], a=whole(), b=whole(maximum=5)), "self.a < self.b"),
        struct(a=whole(maximum=4), b=whole()),
    ),
    "an order through a third field": (
        ruled(
            struct("abc", a=whole(), b=number(), c=whole()), "self.a < self.b && self.b < self.c"
        ),
        ruled(struct("abc", a=whole(), b=number(), c=whole()), "self.a != self.c"),
    ),
    "one field of two": (
        {**struct(a=text(), b=text()), "oneOf": [{"required": ["a"]}, {"required": ["b"]}]},
        ruled(struct(a=text(), b=text()), "[has(self.a), has(self.b)].exists_one(x, x)"),
    ),
    "a count that the fields give": (
        struct(a=text(), b=text()),
        {**map_of(text()), "maxProperties": 2},
    ),
    "a count in a rule": (
        ruled(map_of(text()), "size(self) < 9"),
        {**map_of(text()), "maxProperties": 8},
    ),
    "a rule on all items": (
        list_of(whole(minimum=1)),
        ruled(list_of(whole()), "self.all(x, x > 0)"),
    ),
    "items bounded by a rule": (
        ruled(list_of(whole()), "self.all(x, x > 0)"),
        list_of(whole(minimum=1)),
    ),
    "a list that holds an item": (
        ruled(list_of(text()), "'a' in self"),
        list_of(text(), minItems=1),
    ),
    "a fallback": (struct(a=whole(minimum=1)), ruled(struct(a=whole()), "self.?a.orValue(1) > 0")),
    "a default that the rule does not read": (
        ruled(struct(a=text()), "has(self.a)"),
        ruled(struct(a=text(), b=text(default="x")), "has(self.a)"),
    ),
}
# With the path of the first difference.
NOT_SUBTYPES = {
    "fractions": (number(), whole(), ""),
    "past 32 bits": (whole(maximum=BIG + 1), whole(maximum=BIG), ""),
    "a bound that would wrap": (whole(maximum=2**32 + 1), whole(maximum=1), ""),
    "a fractional bound": (number(minimum=0.25), number(minimum=0.5), ""),
    "an exclusive end": (number(maximum=2.5), number(maximum=2.5, exclusiveMaximum=True), ""),
    "a gap in the enum": (whole(minimum=1, maximum=3), whole(enum=[1, 3]), ""),
    "a member lost": (text(enum=["a", "b"]), text(enum=["a"]), ""),
    "a member that fails a pattern": (text(enum=["ab", "b"]), text(pattern="^a"), ""),
    "a new pattern": (text(), text(pattern="^[a-z]+$"), ""),
    "a narrower pattern": (text(pattern="^[a-z0-9]+$"), text(pattern="^[a-z]+$"), ""),
    "a new format": (text(), text(format="ipv4"), ""),
    "a new rule": (whole(), ruled(whole(), "self < 500"), ""),
    "a rare multiple": (
        whole(multipleOf=999, minimum=1),
        whole(**{"not": {"multipleOf": 2**20}}),
        "",
    ),
    "a gap between branches": (number(), number(anyOf=[{"maximum": 0.1}, {"minimum": 0.11}]), ""),
    "a sum that overflows": (whole(minimum=0), ruled(whole(), "self + 1 > 0"), ""),
    "no leap day": (text(pattern="^2[01]00-02-29$"), text(format="date"), ""),
    "bytes are not characters": (
        ruled(text(format="byte"), "size(self) <= 3"),
        text(maxLength=3),
        "",
    ),
    "two equal fields": (
        struct("ab", a=text(pattern="^x+$"), b=text(minLength=7)),
        ruled(struct("ab", a=text(), b=text()), "self.a != self.b"),
        "",
    ),
    "a field that its neighbour must follow": (
        ruled(struct("ab", a=whole(), b=whole()), "self.a < self.b"),
        struct(a=whole(maximum=70), b=whole()),
        "a",
    ),
    "a barred field may be null": (ruled(struct(a=text()), "!has(self.a)"), struct(), "a"),
    "too long": (text(), text(maxLength=63), ""),
    "too few": (list_of(text()), list_of(text(), minItems=1), ""),
    "repeats": (list_of(text()), list_of(text(), True), ""),
    "other keys": (list_of(KEYED, ["a"]), list_of(KEYED, ["b"]), ""),
    "null items": (list_of(text(default="x")), list_of(text()), ""),
    "a required field": (struct(a=text()), struct(["a"], a=text()), "a"),
    "a default lost": (struct(["a"], a=text(default="")), struct(["a"], a=text()), "a"),
    "an extra field": (struct(a=text(), b=text()), struct(a=text()), "b"),
    "any key": (map_of(text()), struct(a=text()), ""),
    "any value": (FREE, map_of(text()), "[*]"),
    "a field newly typed": (FREE, {**FREE, "properties": {"a": text()}}, "a"),
    "deep down, beside required fields": (
        struct(["id"], id=text(minLength=9), a=list_of(map_of(whole()), minItems=2)),
        struct(["id"], id=text(), a=list_of(map_of(whole(maximum=5)))),
        "a[][*]",
    ),
    "a default that the rule reads": (
        ruled(struct(a=whole(default=1), b=whole()), "!has(self.b) || self.b >= self.a"),
        ruled(struct(a=whole(default=9), b=whole()), "!has(self.b) || self.b >= self.a"),
        "",
    ),
    **{
        f"a key of a map that has another type in `{rule}`": (
            ruled(map_of(whole()), rule),
            ruled(map_of(number()), rule),
            "",
        )
        for rule in ("type(self.a) == int", "type(self['a']) == int")
    },
}
# With the constraint that the answer must name.
UNDECIDED = {
    "arithmetic on the left": (ruled(whole(), "self / 2 < 4"), whole(maximum=9), "self / 2 < 4"),
    "arithmetic on the right": (whole(maximum=9), ruled(whole(), "self / 2 < 50"), "self / 2 < 50"),
    "a format that is no pattern": (text(format="isbn"), text(minLength=10), "isbn"),
    "too large an automaton": (
        text(pattern="^[ab]*a[ab]{20}$"),
        text(pattern="a.{20}$"),
        "a.{20}$",
    ),
}


def answers(pairs, relation="subtype"):
    types = {id(schema): Type(f"t{id(schema)}", schema) for pair in pairs for schema in pair[:2]}
    asked = [(types[id(left)], types[id(right)]) for left, right, *_ in pairs]
    return [each[relation] for each in relate(asked, [relation])]


@pytest.fixture(scope="module")
def answered():
    cases = SUBTYPES | NOT_SUBTYPES | UNDECIDED
    return dict(zip(cases, answers(list(cases.values())), strict=True))


@pytest.mark.parametrize("name", SUBTYPES)
def test_subtypes(answered, name):
    assert answered[name] == ("yes", (), ())


@pytest.mark.parametrize("name", NOT_SUBTYPES)
def test_a_no_has_a_path_and_a_value(answered, name):
    left, right, path = NOT_SUBTYPES[name]
    answer = answered[name]
    assert (answer.holds, answer.first.path) == ("no", path)
    value, refusal = answer.first.counterexample
    assert validate(value, left) == []
    assert refusal in [violation.message for violation in validate(value, right)]


@pytest.mark.parametrize("name", UNDECIDED)
def test_an_open_answer_names_its_constraint(answered, name):
    assert answered[name].holds == "undecided"
    assert f"`{UNDECIDED[name][2]}`" in answered[name].first.reason


def test_a_shared_pair_is_reported_at_each_path():
    left, right = text(), whole()
    (answer,) = answers([(struct(a=left, b=left), struct(a=right, b=right))])
    assert [each.path for each in answer.differences] == ["a", "b"]


def families(seed, count, opaque):
    """Groups of four schemas, each an edit of the one before."""
    rng = random.Random(seed)
    for _ in range(count):
        family = [random_schema(rng, opaque)]
        while len(family) < 4:
            family.append(relative(rng, family[-1], opaque))
        yield family


@pytest.mark.parametrize("relation", ["same_shape", "subtype"])
def test_reflexive_and_transitive(relation):
    groups = [[*family, copy.deepcopy(family[0])] for family in families(1, 40, False)]
    places = list(product(range(5), repeat=2))
    found = iter(answers([(g[a], g[b]) for g in groups for a, b in places], relation))
    chains = refusals = 0
    for _ in groups:
        holds = {place for place in places if next(found).holds == "yes"}
        refusals += len(places) - len(holds)
        assert {(0, 4), (4, 0), *((a, a) for a in range(5))} <= holds
        for a, b, c in product(range(4), repeat=3):
            if len({a, b, c}) == 3 and {(a, b), (b, c)} <= holds:
                chains += 1
                assert (a, c) in holds
        if relation == "same_shape":
            assert holds == {(b, a) for a, b in holds}
    assert chains > 100 and refusals > 50


@pytest.mark.parametrize("opaque", [False, True])
def test_subtyping_is_sound_against_admission(opaque):
    pairs = [(f[a], f[b]) for f in families(2, 70, opaque) for a, b in ((0, 1), (1, 0), (1, 3))]
    rng, admitted, found = random.Random(3), 0, answers(pairs)
    for (left, right), answer in zip(pairs, found, strict=True):
        for difference in answer.differences:
            value = difference.counterexample.value
            assert not validate(value, left) and validate(value, right)
        for value in (random_value(rng, left) for _ in range(30 * (answer.holds == "yes"))):
            if value is not None and not validate(value, left):
                admitted += 1
                assert not validate(value, right), (left, right, value)
    outcomes = [answer.holds for answer in found]
    assert admitted > 1000 and outcomes.count("no") > 40
    assert opaque or "undecided" not in outcomes
