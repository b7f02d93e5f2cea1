"""Generated examples are legal, small and distinct."""

from itertools import islice

import pytest

from kro_logic.schema.admission.objects import validate
from kro_logic.values.examples import NoExample, completed, example_value, example_values
from kro_logic.values.text_classes import texts_in

TEXT = {"type": "string"}
NUMBER = {"type": "integer"}


def ruled(schema, rule):
    return {**schema, "x-kubernetes-validations": [{"rule": rule}]}


def mapping(required=(), **properties):
    return {"type": "object", "required": list(required), "properties": properties}


@pytest.mark.parametrize(
    ("pattern", "least", "expected"),
    [
        (r"^arn:aws:iam::\d{3}:role/.+$", 0, "arn:aws:iam::111:role/a"),
        (r"^(\d{1,3}\.){3}\d{1,3}$", 0, "1.1.1.1"),
        (r"^(bb|ccc)+$", 7, "bbbbccc"),
        (r"db", 4, "aadb"),
        (r"db$", 4, "aadb"),
        (r"^\Qa.b\E[[:upper:]]x{,2}$", 0, "a.bAx{,2}"),
        (r"^[]a]\x{1F600}\p{Han}$", 0, "a😀中"),
    ],
)
def test_the_shortest_match_comes_first(pattern, least, expected):
    assert next(texts_in({"pattern": pattern, "minLength": least})) == expected


@pytest.mark.parametrize("pattern", ["^a$b", "^a{5}$"])
def test_a_pattern_that_nothing_fits_has_no_text(pattern):
    assert list(texts_in({"pattern": pattern, "maxLength": 4})) == []


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        (mapping(["a", "b"], a=TEXT, b={**NUMBER, "default": 3}, c=TEXT), {"a": "example"}),
        ({**NUMBER, "minimum": 1024}, 1024),
        ({**NUMBER, "maximum": -3}, -3),
        ({**NUMBER, "minimum": 4, "exclusiveMinimum": True, "multipleOf": 4}, 8),
        ({"type": "number", "minimum": 0.25, "maximum": 0.75}, 0.5),
        ({**TEXT, "enum": ["s", "large"], "minLength": 2}, "large"),
        ({**TEXT, "maxLength": 3}, "exa"),
        ({**TEXT, "maxLength": 0}, ""),
        ({**TEXT, "format": "date-time"}, "2001-01-01T00:00:00Z"),
        ({"type": "array", "items": TEXT}, []),
        ({"type": "array", "minItems": 3, "items": {"type": "boolean"}}, [False, True, True]),
        ({"type": "object", "minProperties": 1, "additionalProperties": NUMBER}, {"key1": 1}),
        (ruled(NUMBER, "self > 40"), 41),
        (ruled(TEXT, "self.startsWith('s3://')"), "s3://"),
        (ruled(TEXT, "isURL(self)"), "https://example.com/1"),
        (ruled(mapping(a=TEXT, b=NUMBER), "has(self.b)"), {"b": 1}),
        (ruled(mapping(a=NUMBER, b=NUMBER), "has(self.a) && has(self.b)"), {"a": 1, "b": 1}),
        (ruled(mapping(["a", "b"], a=NUMBER, b=NUMBER), "self.a < self.b"), {"a": 1, "b": 2}),
    ],
)
def test_an_example_holds_only_what_is_required(schema, expected):
    assert example_value(schema) == expected


@pytest.mark.parametrize(
    "name",
    [
        *("bsonobjectid", "byte", "cidr", "creditcard", "date", "date-time", "duration", "email"),
        *("hexcolor", "hostname", "ipv4", "ipv6", "isbn", "isbn13", "mac", "rgbcolor", "ssn"),
        *("uri", "uuid", "uuid3", "uuid5", "k8s-short-name"),
    ],
)
def test_each_format_has_an_example(name):
    schema = {**TEXT, "format": name}
    assert validate(example_value(schema), schema) == []


def test_items_differ_where_they_must():
    keyed = {
        "type": "array",
        "minItems": 30,
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["name"],
        "items": mapping(["name", "port"], name={**TEXT, "pattern": "^[a-f]+$"}, port=NUMBER),
    }
    assert len({item["name"] for item in example_value(keyed)}) == 30
    assert list(islice(example_values({**NUMBER, "minimum": 0, "maximum": 2}), 9)) == [1, 2, 0]


@pytest.mark.parametrize(
    "schema",
    [
        {**NUMBER, "minimum": 2, "maximum": 1},
        mapping(["a"], a={**TEXT, "minLength": 3, "maxLength": 2}),
        {"type": "array", "minItems": 10**9, "items": TEXT},
        {
            "type": "array",
            "minItems": 3,
            "x-kubernetes-list-type": "set",
            "items": {"type": "boolean"},
        },
        ruled(mapping(a=TEXT), "false"),
    ],
)
def test_a_schema_that_admits_nothing_has_no_example(schema):
    with pytest.raises(NoExample):
        example_value(schema)


def test_a_partial_value_is_completed():
    user = mapping(["name"], name=TEXT, age=NUMBER)
    schema = mapping(["id"], id=NUMBER, users={"type": "array", "minItems": 2, "items": user})
    assert completed({"users": [{"age": 7}]}, schema) == {
        "id": 1,
        "users": [{"name": "example", "age": 7}, {"name": "example"}],
    }
