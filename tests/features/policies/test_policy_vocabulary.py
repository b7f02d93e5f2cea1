"""What the policy vocabulary claims, against what is really rendered."""

import json
import random

import pytest
import yaml
from workspace import write

import kro_logic

pytestmark = pytest.mark.usefixtures("in_repository")

SPEC = {
    "flag": "boolean | required=true",
    "word": "string | required=true",
    "maybe": "string",
    "tier": 'string | enum="gold,tin" default="tin" description="How good"',
    "pairs": "map[string]string | required=true",
    "count": "integer | default=3 minimum=1 maximum=5",
    "odd-name": 'string | default="x"',
}
INSTANCES = [
    {"flag": flag, "word": "WORD", "pairs": pairs, **maybe}
    for flag in (True, False)
    for pairs in ({}, {"a": "PAIR"}, {"b": "PAIR"})
    for maybe in ({}, {"maybe": "MAYBE"})
]
SOURCES = {"WORD": "spec.word", "PAIR": "spec.pairs[*]", "MAYBE": "spec.maybe"}


def config_map(name, data, **more):
    template = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data}
    return {"id": name, "template": template, **more}


def write_rgd(*resources):
    schema = {"apiVersion": "v1", "kind": "Sample", "spec": SPEC}
    heading = {"apiVersion": "kro.run/v1alpha1", "kind": "ResourceGraphDefinition"}
    spec = {"schema": schema, "resources": list(resources)}
    write({"rgd.yaml": yaml.safe_dump({**heading, "metadata": {"name": "sample"}, "spec": spec})})


def ask(goal):
    answers = kro_logic.query(goal, "rgd.yaml")
    assert not answers.problems
    return {tuple(cell.value for cell in row.values()) for row in answers.rows}


def forbidden(test):
    rule = f'forbid(bad, V, {test}) :- template(R, _), value_at(R, "data.a", V).'
    write({"rule.lp": f"%! bad (error): bad.\n%! message bad: it is bad\n{rule}"})
    return kro_logic.check("rgd.yaml", rules="rule.lp", select="policy").findings


def text(rng, depth):
    if not depth:
        plain = ['"x"', '"y"', "schema.spec.word", 'schema.spec.?maybe.orValue("z")']
        return rng.choice([*plain, "schema.spec.tier"])
    one, other = text(rng, depth - 1), text(rng, depth - 1)
    return rng.choice(
        [
            one,
            f"(schema.spec.flag ? {one} : {other})",
            f"({one} + {other})",
            f"{mapping(rng, depth - 1)}.?a.orValue({one})",
            f"[{one}, {other}].map(each, each)[1]",
            f"cel.bind(bound, {one}, bound)",
        ]
    )


def mapping(rng, depth):
    if not depth:
        literals = [f'{{"a": {text(rng, 0)}}}', f'{{"b": {text(rng, 0)}}}']
        return rng.choice([*literals, "schema.spec.pairs", '{?"a": schema.spec.?maybe}'])
    one, other = mapping(rng, depth - 1), mapping(rng, depth - 1)
    return rng.choice(
        [
            f'{{"a": {text(rng, depth - 1)}}}',
            f'{{"b": {text(rng, depth - 1)}}}',
            f"(schema.spec.flag ? {one} : {other})",
            f"{one}.merge({other})",
            f"{one}.merge({other})",
            f"{one}.transformMap(key, old, old)",
        ]
    )


def test_no_rendering_contradicts_the_vocabulary():
    rng = random.Random(7)
    names = [f"r{number}" for number in range(60)]
    write_rgd(*(config_map(name, f"${{{mapping(rng, rng.randint(1, 3))}}}") for name in names))
    heading = {"apiVersion": "kro.run/v1", "kind": "Sample"}
    instances = [
        {**heading, "metadata": {"name": f"i{number}"}, "spec": spec}
        for number, spec in enumerate(INSTANCES)
    ]
    write({"instances.yaml": yaml.safe_dump_all(instances)})
    renderings = kro_logic.render(".", assume_ready=True).instances
    claims = ask(
        'template(R, _), claim(R, What, X). claim(R, "set", 0) :- set(R, "data.a").'
        'claim(R, "absent", 0) :- absent(R, "data.a").'
        'claim(R, "undetermined", 0) :- undetermined(R, "data.a").'
        'at(R, V) :- value_at(R, "data.a", V). claim(R, "open", 0) :- at(R, V), open_ended(V).'
        'claim(R, "may", C) :- at(R, V), may_equal(V, C).'
        'claim(R, "from", Name) :- at(R, V), flows_to(F, V), field(F, _, Name).'
    )
    states = ("set", "absent", "undetermined")
    assert {what for _, what, _ in claims} >= set(states)
    for name in names:
        (state,) = (what for what in states if (name, what, 0) in claims)
        values = {each.resources[name].objects[0]["data"].get("a") for each in renderings}
        assert {"set": None not in values, "absent": values == {None}}.get(state, True), name
        for value in values - {None}:
            assert {(name, "may", value), (name, "open", 0)} & claims, name
            assert all((name, "from", by) in claims for w, by in SOURCES.items() if w in value)


def test_fields_and_conditions():
    write_rgd(
        config_map("first", {}, includeWhen=["${schema.spec.flag && has(schema.spec.maybe)}"]),
        config_map("second", {"a": "${first.metadata.name}"}),
        config_map("third", {"a": "${second.data.a}"}),
        config_map("free", {"a": '${schema.spec.flag ? "x" : "y"}'}),
    )
    assert ask('field(_F, _, "spec.tier"), field_marker(_F, Name, Constant)') == {
        *(("enum", "gold"), ("enum", "tin"), ("default", "tin"), ("description", "How good"))
    }
    assert ask("optional_field(F), spec_field(F)") == {("spec.maybe",)}
    assert ask("conditional(R)") == {("first",), ("second",), ("third",)}
    assert ask('resource(_R, _, "third"), switches(F, _R)') == {("spec.flag",), ("spec.maybe",)}
    assert ask('resource(_R, _, "third"), comes_after(_R, Other)') == {("first",), ("second",)}
    assert ask('value_at(R, "data.a", _V), equals(_V, C)') == {
        *(("second", "first"), ("third", "first"))
    }
    assert ask("influences(F, _V), spec_field(F), not flows_to(F, _V), value(_V, R)") == {
        ("spec.flag", "free")
    }
    assert ask("rgd_name(_R, N), rgd_kind(_R, G, K)") == {("sample", "kro.run", "Sample")}


def test_a_cycle_is_not_followed_for_ever():
    write_rgd(
        config_map("one", '${{"a": dyn(two.data)}}'), config_map("two", '${{"a": dyn(one.data)}}')
    )
    answers = kro_logic.query('template(R, _), set(R, "data.a")', "rgd.yaml")
    assert [row["R"].value for row in answers.rows] == ["one", "two"]
    assert [each.rule for each in answers.problems] == ["dependency-cycle", "undecided-policies"]


def test_a_secret_flows_however_it_is_read():
    reads = [
        'string(login.data["key"])',
        "string(login.data[schema.spec.word])",
        'string(login.?data.?key.orValue(b""))',
        "json.marshal(login)",
        "json.marshal(login.data)",
        "string(dyn(login)[schema.spec.word].key)",
        'string(login.data.key).split(":")[0]',
        "string(logins[0].data.key)",
        'logins.filter(s, s.type != "").map(s, string(s.data.key)).join(",")',
        "cel.bind(all, login.data, string(all.key))",
        '"%s".format([{"k": string(login.data.key)}.k])',
        'string(login.data.merge({"a": b""}).key)',
        'login.data.transformList(k, v, string(v)).first().orValue("")',
    ]
    harmless = ["login.type", "string(size(login.data))", "string(has(login.data.key))"]
    secret = {"apiVersion": "v1", "kind": "Secret"}
    write_rgd(
        {"id": "login", "externalRef": {**secret, "metadata": {"name": "login"}}},
        {"id": "logins", "externalRef": {**secret, "metadata": {"selector": {}}}},
        config_map("out", {f"k{n}": f"${{{code}}}" for n, code in enumerate(reads + harmless)}),
    )
    assert ask('flows_to(read(_, "data"), _V), expression(_V, E)') == {(code,) for code in reads}


@pytest.mark.parametrize(
    "items",
    [
        "[[PAIR]].flatten()",
        "[[[PAIR]]].flatten().flatten()",
        "lists.removeAtIndex([PAIR, PAIR], 0)",
        'lists.setAtIndex([{"a": "", "b": ""}], 0, PAIR)',
        "lists.insertAtIndex([PAIR], 0, PAIR).reverse()",
    ],
)
def test_a_list_function_keeps_the_members_of_an_item_apart(items):
    code = items.replace("PAIR", '{"a": schema.spec.word, "b": schema.spec.tier}')
    write_rgd(config_map("out", {"first": f"${{{code}[0].a}}"}))
    assert ask("flows_to(F, V)") == {("spec.word", "data.first")}


def test_an_escaped_field_is_the_field():
    write_rgd(config_map("out", {"a": "${schema.spec.odd__dash__name}"}))
    assert ask("flows_to(F, V)") == {("spec.odd-name", "data.a")}


@pytest.mark.parametrize(
    ("data", "test", "shown"),
    [
        ({"a": "${schema.spec.word}"}, 'equal("root")', '"root"'),
        ({"a": "${schema.spec.tier}"}, 'unequal("tin")', '"gold"'),
        ({"a": "${schema.spec.tier}"}, 'equal("root")', None),
        ('${{"a": schema.spec.word, "b": "root"}}', 'equal("root")', '"root"'),
        ('${{"a": "x", "b": schema.spec.word}}', 'equal("root")', None),
        ({"a": '${schema.spec.count > 5 ? "root" : "x"}'}, 'equal("root")', None),
        ({"a": '${schema.spec.count > 4 ? "root" : "x"}'}, 'equal("root")', '"root"'),
    ],
)
def test_a_witness_renders_the_forbidden_value(data, test, shown):
    write_rgd(config_map("only", data))
    findings = forbidden(test)
    assert [each.message for each in findings] == ["it is bad"] * bool(shown)
    for finding in findings:
        write({"witness.yaml": yaml.safe_dump(finding.witness)})
        (rendering,) = kro_logic.render(".").instances
        assert json.dumps(rendering.objects[0]["data"]["a"]) == shown


def test_a_value_under_a_key_that_the_instance_chooses_has_a_witness():
    write_rgd(config_map("only", "${schema.spec.pairs}"))
    (finding,) = forbidden('equal("root")')
    assert finding.witness["spec"]["pairs"] == {"a": "root"}


def test_a_map_that_is_copied_from_a_sibling_has_its_keys_and_no_other():
    write_rgd(config_map("first", {"a": "x"}), config_map("second", "${first.data}"))
    assert ask('value_at(R, "data", _V), entry(_V, Key, _)') == {("first", "a"), ("second", "a")}
