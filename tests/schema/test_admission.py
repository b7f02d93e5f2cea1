"""What the API server does to an object: pruning, defaults, constraints, rules and metadata."""

import copy

import pytest
from admission_cases import crd_of, object_of, value_cases

from kro_logic.schema.admission.objects import admit, examine
from kro_logic.schema.admission.violations import TRANSITION, UNKNOWN
from kro_logic.schema.kinds import built_in, published

FREE = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}


def kind_with(spec):
    return published(crd_of(spec))[0]


def faults(data, kind):
    return [(each.path, each.keyword) for each in admit(data, kind).violations]


@pytest.mark.parametrize(("schema", "pairs"), list(value_cases()))
def test_values_are_admitted_as_the_server_admits_them(schema, pairs):
    for value, stored in pairs:
        given = object_of(copy.deepcopy(value))
        admission = admit(given, kind_with(schema))
        assert bool(admission.violations) == (stored is None), value
        assert given == object_of(value)
        if stored not in (None, ...):
            assert admission.object["spec"] == stored


@pytest.mark.parametrize(
    ("metadata", "path"),
    [
        ({}, ("name",)),
        ({"name": "a" * 254}, ("name",)),
        ({"generateName": "Web-"}, ("generateName",)),
        ({"name": "a", "label": {}}, ("label",)),
        ({"name": "a", "labels": {"Example.com/a": "b"}}, ("labels", "Example.com/a")),
        ({"name": "a", "labels": {"a": 1}}, ("labels", "a")),
        ({"name": "a", "annotations": {"a": "b" * 256 * 1024}}, ("annotations",)),
        ({"name": "a", "finalizers": ["a b"]}, ("finalizers", 0)),
    ],
)
def test_a_fault_in_metadata_is_found_at_its_place(metadata, path):
    found = faults(object_of({}) | {"metadata": metadata}, kind_with(FREE))
    assert [at for at, _ in found] == [("metadata", *path)]


@pytest.mark.parametrize(
    "metadata",
    [
        {"generateName": "web-"},
        {"name": "a" * 64 + ".b"},
        {"name": "a", "namespace": "Ignored by a cluster-scoped kind"},
        {"name": "a", "labels": {"a": None}, "annotations": {"Example.com/a": "any text"}},
    ],
)
def test_unusual_metadata_is_admitted(metadata):
    assert faults(object_of({}) | {"metadata": metadata}, kind_with(FREE)) == []


def test_a_rule_does_not_repeat_the_fault_of_a_value_that_it_reads():
    schema = {
        "type": "object",
        "properties": {"size": {"type": "integer"}},
        "x-kubernetes-validations": [{"rule": "self.size > 0"}],
    }
    assert faults(object_of({"size": "large"}), kind_with(schema)) == [(("spec", "size"), "type")]


def test_a_broken_rule_gives_its_computed_message_at_its_field():
    rule = {"rule": "self.size < 9", "fieldPath": ".size", "message": "too large"}
    schema = {"type": "object", "properties": {"size": {"type": "integer"}}}
    computed = rule | {"messageExpression": "'%d is too large'.format([self.size])"}
    failing = rule | {"messageExpression": "string(self.size / 0)"}
    kind = kind_with(schema | {"x-kubernetes-validations": [computed, failing]})
    assert [each.message for each in admit(object_of({"size": 10}), kind).violations] == [
        "`spec.size` breaks the rule `self.size < 9`: 10 is too large",
        "`spec.size` breaks the rule `self.size < 9`: too large",
    ]


def test_a_built_in_kind_is_held_to_limits_that_its_schema_does_not_show():
    ports = [{"name": "HTTP", "port": 70000, "targetPort": "http"}, {"name": "b", "port": 2**31}]
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "1st"}}
    assert sorted(faults(service | {"spec": {"ports": ports}}, built_in("v1", "Service"))) == [
        (("metadata", "name"), "name"),
        (("spec", "ports", 0, "name"), "limit"),
        (("spec", "ports", 0, "port"), "maximum"),
        (("spec", "ports", 1, "port"), "maximum"),
    ]


def updated(schema, old, new):
    kind = published(crd_of(schema))[0]
    return [(v.path, v.keyword) for v in admit(object_of(new), kind, object_of(old)).violations]


FIXED = {"type": "integer", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]}


def test_a_transition_rule_sees_the_item_with_the_same_key():
    item = {
        "type": "object",
        "required": ["k"],
        "properties": {"k": {"type": "string"}, "n": FIXED},
    }
    keyed = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["k"]}
    schema = {"type": "array", "items": item} | keyed
    old = [{"k": "a", "n": 1}, {"k": "b", "n": 2}]
    assert updated(schema, old, [{"k": "c", "n": 3}, *old[::-1]]) == []
    assert updated(schema, old, [{"k": "b", "n": 1}]) == [(("spec", 0, "n"), TRANSITION)]


def test_an_update_may_keep_what_the_schema_no_longer_allows():
    small = {"type": "integer", "maximum": 1}
    schema = {"type": "object", "properties": {"a": small, "b": small}}
    assert updated(schema, {"a": 5, "b": 0}, {"a": 5, "b": 1}) == []
    assert updated(schema, {"a": 5}, {"a": 6}) == [(("spec", "a"), "maximum")]


def test_an_unknown_value_on_either_side_breaks_no_transition_rule():
    schema = {"type": "object", "properties": {"n": FIXED}}
    assert updated(schema, {"n": UNKNOWN}, {"n": 1}) == []
    assert updated(schema, {"n": 1}, {"n": UNKNOWN}) == []


def test_a_custom_kinds_conditions_stay_open_only_where_an_unknown_value_decides():
    number = {"type": "integer"}
    rules = [
        {"rule": "self.a <= self.b"},
        {"rule": "self.c > 0"},
        {"rule": "self.c < 1 || self.a > 0"},
    ]
    schema = {
        "type": "object",
        "properties": {"a": number, "b": number, "c": number, "fixed": FIXED},
        "x-kubernetes-validations": rules,
        "oneOf": [{"required": ["a"]}, {"required": ["d"]}],
    }
    data = object_of({"a": UNKNOWN, "b": 1, "c": 0, "fixed": UNKNOWN})
    found = examine(data, published(crd_of(schema))[0], data)
    assert [each.keyword for each in examine(data, published(crd_of(schema))[0]).violations] == [
        "rule"
    ]
    assert {(each.keyword, each.rule) for each in found.open} == {
        ("oneOf", ""),
        ("rule", "self.a <= self.b"),
        (TRANSITION, "self == oldSelf"),
    }
