"""Values that are easy to mistake: each bad twin is reported, and no good twin is violated."""

import pytest
import yaml
from schema_samples import crd_of
from workspace import write

import kro_logic

pytestmark = pytest.mark.usefixtures("in_repository")

SPEC = {
    "flag": "boolean | default=false",
    "key": 'string | required=true enum="a,b"',
    "size": "integer | required=true maximum=6",
    "free": "object | required=true",
}
VALUE = 'template(R, "Gadget"), value_at(R, "spec.v", V)'
UNSET = 'template(R, "Gadget"), absent(R, "spec.v")'


def verdict(body, value, sibling=None):
    """Of a policy with this body, on a Gadget whose `spec.v` is the value."""
    free = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    crd = crd_of(free, "Gadget", group="acme.io")
    templates = {"gadget": {"apiVersion": "acme.io/v1", "kind": "Gadget", "spec": {"v": value}}}
    templates |= {"other": {"apiVersion": "v1", **sibling}} if sibling else {}
    resources = [
        {"id": name, "template": {"metadata": {"name": name, "labels": {"a": "b"}}, **each}}
        for name, each in templates.items()
    ]
    rgd = {
        "apiVersion": "kro.run/v1alpha1",
        "kind": "ResourceGraphDefinition",
        "metadata": {"name": "sample"},
        "spec": {
            "schema": {"apiVersion": "v1", "kind": "Sample", "spec": SPEC},
            "resources": resources,
        },
    }
    policy = f"%! p (error): bad.\n%! message bad: bad\nfinding(bad, R) :- {body}."
    write({"rgd.yaml": yaml.safe_dump(rgd), "crd.yaml": yaml.safe_dump(crd), "rules/p.lp": policy})
    write({"kro-logic.toml": "feature-gates = {CELOmitFunction = true}"})
    report = kro_logic.check("rgd.yaml", rules="rules", select="policy")
    assert [each.verdict for each in report.documents] == ["accepted"]
    if not report.findings:
        return "passed"
    return "undecided" if all(each.undecided for each in report.findings) else "violated"


@pytest.mark.parametrize(
    "value",
    [
        '${{"a": dyn("x")}.merge({"a": dyn(IT)}).a}',
        '${[dyn("x"), dyn(IT)][schema.spec.flag ? 1 : 0]}',
        '${optional.of(schema.spec.flag ? dyn(IT) : dyn("x")).orValue("y")}',
    ],
)
def test_a_null_is_absent_wherever_it_comes_from(value):
    assert verdict(UNSET, value.replace("IT", "null")) == "violated"
    assert verdict(UNSET, value.replace("IT", '"z"')) == "passed"


def test_a_null_in_a_merge_hides_what_lies_under_it():
    body = f'{VALUE}, absent(V, "a")'
    assert verdict(body, '${{"a": dyn("x")}.merge({"a": dyn(null)})}') == "violated"


def test_a_computed_key_can_replace_a_written_one():
    body = f'{VALUE}, value_at(V, "a", A), may_equal(A, "bad")'
    assert verdict(body, '${{"a": "fine", schema.spec.key: "bad"}}') == "violated"
    assert verdict(body, '${{"a": "fine", schema.spec.key + "x": "bad"}}') != "violated"


@pytest.mark.parametrize(
    ("low", "high"),
    [(0.5, 2.5), (-5_000_000_000, 5_000_000_000), ("${schema.spec.flag ? 0.5 : 1.0}", "${2.5}")],
)
def test_numbers_that_clingo_lacks_are_compared_by_value(low, high):
    below, above = (f"{VALUE}, may_equal(V, N), N {sign} 2" for sign in "<>")
    assert [verdict(below, low), verdict(below, high)] == ["violated", "passed"]
    assert [verdict(above, low), verdict(above, high)] == ["passed", "violated"]


@pytest.mark.parametrize("aggregate", ["#max", "#sum"])
def test_an_aggregate_over_a_chosen_value_is_undecided(aggregate):
    body = f"{VALUE}, {aggregate} {{ N : entry(V, _, I), may_equal(I, N) }} > 5"
    assert verdict(body, [1, "${schema.spec.size}"]) == "undecided"
    assert verdict(body, [1, 2]) == "passed"


def test_the_server_drops_or_defaults_an_empty_field_of_a_sibling():
    empty, full = ({"kind": "ConfigMap", "data": each} for each in ({}, {"a": "b"}))
    assert verdict(UNSET, "${other.?data}", empty) != "passed"
    assert verdict(UNSET, "${other.?data}", full) == "passed"
    service = {"kind": "Service", "spec": {"type": "", "ports": [{"port": 80}]}}
    assert verdict(f'{VALUE}, may_equal(V, "ClusterIP")', "${other.spec.type}", service) != "passed"


@pytest.mark.parametrize(
    "value",
    [
        "${schema.spec.free.a}",
        '${schema.spec.free.?a.orValue("x")}',
        '${has(schema.spec.free.a) ? schema.spec.free.a : "x"}',
        "${schema.spec.free.a[0]}",
    ],
)
def test_a_free_form_field_can_hold_a_null(value):
    assert verdict(UNSET, value) != "passed"


def test_the_server_defaults_an_optional_field_of_a_sibling():
    spec = {"type": '${schema.spec.flag ? optional.of("NodePort") : optional.none()}'}
    service = {"kind": "Service", "spec": {**spec, "ports": [{"port": 80}]}}
    assert verdict(f'{VALUE}, may_equal(V, "ClusterIP")', "${other.spec.type}", service) != "passed"


@pytest.mark.parametrize(
    "value", ["${json.unmarshal('IT')}", """${json.unmarshal('{"a": IT}').a}"""]
)
def test_a_computed_value_can_hold_a_null(value):
    assert verdict(UNSET, value.replace("IT", "null")) != "passed"
    assert verdict(UNSET, value.replace("IT", "1")) != "violated"


OMITTED = '${schema.spec.flag ? omit() : "ok"}'
FIRST_IS_BAD = 'template(R, "Gadget"), value_at(R, "spec.v[0]", V), may_equal(V, "bad")'


@pytest.mark.parametrize(
    ("body", "value"),
    [
        (FIRST_IS_BAD, [OMITTED, "bad"]),
        (FIRST_IS_BAD, '${[schema.spec.flag ? omit() : dyn("ok"), dyn("bad")]}'),
        ('template(R, "Gadget"), absent(R, "spec.v[1]")', [OMITTED, "ok"]),
        (f"{VALUE}, #count {{ I : entry(V, _, I) }} < 2", [OMITTED, "ok"]),
        ('template(R, "Gadget"), absent(R, "spec.v.a")', '${{"a": dyn(1)}.merge({"a": omit()})}'),
    ],
)
def test_what_is_omitted_leaves_its_list_or_map(body, value):
    assert verdict(body, value) != "passed"


def test_an_item_before_an_omitted_one_stays_in_place():
    assert verdict(FIRST_IS_BAD, ["ok", OMITTED, "bad"]) == "passed"


def test_a_copy_of_the_labels_of_a_sibling_holds_those_of_kro():
    body = f'{VALUE}, entry(V, K, _), starts_with(K, "kro.run/")'
    sibling = {"kind": "ConfigMap", "data": {"a": "b"}}
    assert verdict(body, "${other.metadata.labels}", sibling) != "passed"
    assert verdict(body, "${other.data}", sibling) == "passed"


def test_labels_that_are_one_expression_get_those_of_kro_too():
    body = f'{VALUE}, entry(V, K, _), starts_with(K, "kro.run/")'
    sibling = {"kind": "ConfigMap", "metadata": {"name": "other", "labels": "${{'a': 'b'}}"}}
    assert verdict(body, "${other.metadata.labels}", sibling) != "passed"


@pytest.mark.parametrize("limits", [{"memory": "1024Mi"}, "${{'memory': '1024Mi'}}"])
def test_the_server_shortens_a_quantity_of_a_sibling(limits):
    container = {"name": "a", "image": "a", "resources": {"limits": limits}}
    pod = {"kind": "Pod", "spec": {"containers": [container]}}
    value = "${other.spec.containers[0].resources.limits.memory}"
    assert verdict(f'{VALUE}, may_equal(V, "1Gi")', value, pod) != "passed"


@pytest.mark.parametrize(
    ("body", "value"),
    [
        (f'{VALUE}, set(V, "imagePullPolicy")', "${other.spec.containers[1]}"),
        (
            f'{VALUE}, entry(V, _, I), may_equal(I, "1Gi")',
            "${cel.bind(l, other.spec.containers[0].resources.limits, l.map(k, l[k]))}",
        ),
    ],
)
def test_a_sibling_is_read_as_it_is_stored_however_it_is_written_or_read(body, value):
    first = {"name": "a", "image": "a", "resources": {"limits": {"memory": "1024Mi"}}}
    pod = {"kind": "Pod", "spec": {"containers": [first, "${dyn({'name': 'b', 'image': 'b'})}"]}}
    assert verdict(body, value, pod) != "passed"


@pytest.mark.parametrize("key", ["1u", "1.0"])
def test_a_number_finds_an_equal_key_of_another_type(key):
    assert verdict(UNSET, f"${{{{1: dyn(null), 2: dyn(1)}}[dyn({key})]}}") != "passed"
