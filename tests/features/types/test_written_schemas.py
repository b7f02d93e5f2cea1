"""`Type(name, schema)`, for schemas as OpenAPI and JSON Schema let people write them."""

import pytest

import kro_logic
from kro_logic import Type, UsageError

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}


def struct(**fields):
    return {"type": "object", "properties": fields}


def tree(leaf, reference="#"):
    return struct(value=leaf, below={"type": "array", "items": {"$ref": reference}})


def defined(reference, **definitions):
    return {"$ref": f"#/$defs/{reference}", "$defs": definitions}


LIST = {"type": "array", "items": TEXT}
# The first is a subtype of the second, and not the other way round.
NARROWER = {
    "const": (TEXT | {"const": "a"}, TEXT),
    "const beside an enum": (
        TEXT | {"const": "a", "enum": ["a", "b"]},
        TEXT | {"enum": ["a", "b"]},
    ),
    "unique items": (LIST | {"uniqueItems": True}, LIST),
    "a bound that is a number": (WHOLE | {"exclusiveMinimum": 0}, WHOLE | {"minimum": 0}),
    "two bounds": (WHOLE | {"exclusiveMinimum": 0, "minimum": 5}, WHOLE | {"minimum": 1}),
    "a list of types": (TEXT, {"type": ["string", "integer", "number"]}),
    "null among the types": (
        struct(a=TEXT) | {"required": ["a"]},
        struct(a={"type": ["string", "null"]}) | {"required": ["a"]},
    ),
    "null among the branches": (LIST, LIST | {"items": {"anyOf": [TEXT, {"type": "null"}]}}),
    "a reference": (defined("Short", Short=TEXT | {"maxLength": 3}), TEXT),
    "keywords beside one": (
        defined("A", A=WHOLE | {"minimum": 1}) | {"minimum": 5},
        WHOLE | {"minimum": 1},
    ),
    "an exclusive flag stays with its bound": (
        WHOLE | {"minimum": 6},
        WHOLE | {"minimum": 5, "allOf": [{"minimum": 1, "exclusiveMinimum": True}]},
    ),
    "recursion": (tree(WHOLE), defined("T", T=tree({"type": "number"}, "#/$defs/T"))),
    "recursion through a wrapper": (
        struct(n=WHOLE, next={"allOf": [{"$ref": "#"}], "description": "the next"}),
        struct(n={"type": "number"}, next={"$ref": "#"}),
    ),
    "inheritance": (
        struct(a=TEXT),
        {"allOf": [{"$ref": "#/$defs/Base"}, struct(b=TEXT)], "$defs": {"Base": struct(a=TEXT)}},
    ),
    "fields that only branches declare": (
        struct(a=WHOLE),
        {"anyOf": [struct(a=WHOLE), struct(b=TEXT)]},
    ),
    "if and then": (WHOLE | {"if": {"minimum": 10}, "then": {"multipleOf": 10}}, WHOLE),
    "dependent fields": (
        struct(a=TEXT, b=TEXT) | {"dependentRequired": {"a": ["b"]}},
        struct(a=TEXT, b=TEXT),
    ),
    "the empty schema": (struct(a=struct(b=TEXT)), struct(a={})),
    "true and false": (struct(a=False), struct(a=True)),
}


def subtype(left, right):
    found = kro_logic.compare(Type("A", left), Type("B", right), config=False)
    return found.forward["subtype"], found.backward["subtype"]


@pytest.mark.parametrize("name", NARROWER)
def test_each_keyword_counts(name):
    assert [each.holds for each in subtype(*NARROWER[name])] == ["yes", "no"]


@pytest.mark.parametrize(
    ("keyword", "schema"),
    [
        ("patternProperties", struct() | {"patternProperties": {"^x": TEXT}}),
        ("contains", LIST | {"contains": {"const": "a"}}),
        ("maxLenght", TEXT | {"maxLenght": 3}),
        ("maxLength", TEXT | {"maxLength": "3"}),
        ("pattern", TEXT | {"pattern": "(?=a)"}),
        ("type", {"type": "null"}),
        (
            "additionalProperties",
            {"allOf": [struct(a=TEXT) | {"additionalProperties": False}, struct(b=TEXT)]},
        ),
    ],
)
def test_a_keyword_that_is_not_understood_is_named(keyword, schema):
    for answer in subtype(struct(field=TEXT), struct(field=schema)):
        assert answer.holds == "undecided"
        assert str(answer.first) == f"at `field`, `{keyword}` of `B` is not understood"


@pytest.mark.parametrize(
    "schema",
    [
        {"$ref": "#"},
        {"$ref": "#/nowhere"},
        {"$ref": "other.json"},
        {"anyOf": [{"$ref": "#"}]},
        struct(a=3),
    ],
)
def test_a_schema_that_cannot_be_read(schema):
    with pytest.raises(UsageError, match="cannot read the schema of `A`"):
        subtype(schema, TEXT)


def test_recursion_through_a_branch_is_never_a_wrong_yes():
    def nested(leaf):
        return {"anyOf": [leaf, {"type": "array", "items": {"$ref": "#"}}]}

    there, back = subtype(nested(WHOLE), nested({"type": "number"}))
    assert there.holds != "no" and back.holds == "no"
