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
}
# With the constraint that the answer must name.
UNDECIDED = {
    "a wider pattern": (text(pattern="^a+$"), text(pattern="^[ab]+$"), "^[ab]+$"),
    "a pattern that bounds the length": (text(pattern="^a{3}$"), text(maxLength=5), "^a{3}$"),
    "a format that implies a pattern": (text(format="ipv4"), text(pattern="[.]"), "[.]"),
    "a rule in place of a bound": (ruled(whole(), "self < 9"), whole(maximum=9), "self < 9"),
    "a bound in place of a rule": (whole(maximum=9), ruled(whole(), "self < 50"), "self < 50"),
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
