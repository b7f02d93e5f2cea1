"""The server's rules for built-in kinds, against examples that a real server has labelled."""

import pytest
from built_in_cases import kind_of, mutants, pairs, patched, places, replaced, samples

from kro_logic.schema.admission import built_in, validation_rules
from kro_logic.schema.admission.built_in import definition, definition_texts, demands_of, enforced
from kro_logic.schema.admission.objects import admit, assigned_paths, examine, stored_form
from kro_logic.schema.admission.validation_rules import compiled_rule
from kro_logic.schema.admission.violations import TRANSITION, UNKNOWN
from kro_logic.schema.bundled import kubernetes_versions
from kro_logic.schema.kinds import built_in as built_in_kind

LIMITS = {"enum", "minimum", "maximum", "maxLength", "minItems", "maxItems", "maxProperties"}
LIMITS |= {"syntax", "keys", "required", "one", "atMostOne", "some", "unique"}
LIMITS |= {"immutable", "mutable", "immutableIf"}
COMPUTED = {"derived", "rewritten", "cleared", "assigned", "supplied"}
OTHERS = {"is", "name", "each", "rules", "parses", "bulk", "optional", "defaults", "reportedAs"}
OTHERS |= {"mayBeEmpty", "unsettled", "refusedAgain"}
POD = ("spec", "template", "spec")


def parts(part=None):
    """Every mapping of keys in the definitions."""
    if part is None:
        for name in definition_texts().keys() - {"Zeros"}:
            yield from parts(definition(name))
    elif isinstance(part, dict):
        yield part
        for key, below in part.items():
            if key == "each" or key.startswith("."):
                yield from parts(below)


def sample(name, place="", patch=None):
    return patched(samples()[name]["object"], place, patch or {})


def faults(data, old=None):
    return [(each.path, each.keyword) for each in admit(data, kind_of(data), old).violations]


@pytest.mark.parametrize("name", samples())
def test_examples_are_judged_as_the_server_judges_them(name):
    assert faults(sample(name)) == faults(sample(name), sample(name)) == []
    for old, refused, admitted in pairs(samples()[name]):
        found = faults(refused, old)
        assert found and all(keyword != "undecided" for _, keyword in found), refused
        assert faults(admitted, old) == []


def test_each_rule_refuses_an_example(monkeypatch):
    broken, problem_of = set(), validation_rules.problem_of

    def noted(rule, *arguments, **options):
        broken.add(rule["rule"])
        return problem_of(rule, *arguments, **options)

    monkeypatch.setattr("kro_logic.schema.admission.rule_checks.problem_of", noted)
    for each in samples().values():
        for old, refused, _ in pairs(each):
            faults(refused, old)
    rules = [part.get(key, {}) for part in parts() for key in ("rules", "parses", "bulk")]
    assert {text for each in rules for text in each.values()} - broken == set()


def test_each_limit_is_at_a_place_that_an_example_has(monkeypatch):
    """The server's test then tries values on both sides of it."""
    applied, add = {}, built_in._add

    def noted(demands, part, properties):
        applied.setdefault(demands, []).append(id(part))
        named = {name[1:] for key in part for name in key.split() if key[0] == "."}
        assert named <= properties.keys()
        add(demands, part, properties)

    monkeypatch.setattr(built_in, "_add", noted)
    monkeypatch.setattr(built_in, "_kinds", {})
    objects = [each["object"] for each in samples().values()]
    objects += [data for each in samples().values() for _, *both in pairs(each) for data in both]
    reached = {
        part
        for data in objects
        for _, _, schema in places(data, enforced(kind_of(data)))
        for part in applied.get(demands_of(schema), ())
    }
    assert [part for part in parts() if LIMITS & part.keys() and id(part) not in reached] == []


def test_definitions_hold_known_keys_and_cel():
    for part in parts():
        assert {key for key in part if key[0] != "."} <= LIMITS | COMPUTED | OTHERS
        texts = [text for key in COMPUTED & part.keys() for text in part[key].values()]
        assert all(map(compiled_rule, [*texts, *part.get("immutableIf", ())])), part


@pytest.mark.parametrize("name", ["load balancer", "stateful set", "limit range", "claim"])
def test_every_rule_has_an_answer_for_an_odd_object(name):
    for path, odd, data in mutants(sample(name)):
        assert all(keyword != "undecided" for _, keyword in faults(data)), (path, odd)


@pytest.mark.parametrize("version", kubernetes_versions())
def test_the_rules_fit_each_kubernetes_version(version):
    for each in samples().values():
        data = each["object"]
        if kind := built_in_kind(data["apiVersion"], data["kind"], version):
            newer = {"unknown-field", "enum"}
            assert {each.keyword for each in admit(data, kind).violations} <= newer


def test_kro_sees_none_of_the_rules():
    kind = built_in_kind("v1", "Service")
    before = repr(kind.schema)
    faults(sample("service"))
    assert repr(kind.schema) == before and "65535" not in before


def test_independent_mistakes_are_all_found_and_each_once():
    container = {"name": "a", "image": "a", "volumeMounts": [{"name": "no", "mountPath": "/a"}]}
    template = {"metadata": {"labels": {"app": "b"}}, "spec": {"containers": [container]}}
    patch = {"replicas": -1, "selector": {"matchExpressions": None}, "template": template}
    assert sorted(faults(sample("deployment", "spec", patch))) == [
        (("spec", "replicas"), "minimum"),
        (("spec", "selector", "matchLabels", "app"), "rule"),
        ((*POD, "containers", 0, "volumeMounts", 0, "name"), "rule"),
    ]
    assert faults(sample("service", "spec", {"ports": [{"port": 70000}]})) == [
        (("spec", "ports", 0, "port"), "maximum")
    ]


def test_the_stored_form():
    data = sample("deployment", "spec", {"paused": False, "replicas": None, "strategy": None})
    data = patched(data, "spec.template.spec.containers.0.resources", {"limits": {"cpu": 0.5}})
    spec = stored_form(data | {"status": {"replicas": 1}}, kind_of(data))["spec"]
    assert "paused" not in spec and spec["replicas"] == 1
    assert spec["strategy"]["rollingUpdate"] == {"maxSurge": "25%", "maxUnavailable": "25%"}
    container = spec["template"]["spec"]["containers"][0]
    assert container["resources"] == {"limits": {"cpu": "500m"}}
    assert container["imagePullPolicy"] == "Always"
    secret = sample("secret") | {"stringData": {"a": "b", "c": None}}
    assert stored_form(secret, kind_of(secret))["data"] == {"a": "Yg==", "c": ""}


def test_a_fault_in_string_data_is_found_where_it_is_written():
    assert faults(sample("secret", "stringData", {"a b": "c"})) == [
        (("stringData", "a b"), "limit")
    ]


def test_what_the_cluster_assigns():
    def assigned(data):
        paths = assigned_paths(stored_form(data, kind_of(data)), kind_of(data))
        return {path[-1] for path in paths} & {"uid", "clusterIP", "nodePort"}

    assert assigned(sample("service", "spec", {"clusterIP": "None"})) == {"uid"}
    assert len(assigned(sample("service", "spec", {"type": "NodePort"}))) == 3


def test_what_never_settles():
    data = sample("network policy", "spec", {"ingress": [], "policyTypes": []})
    assert [each.path for each in examine(data, kind_of(data)).unsettled] == [("spec", "ingress")]


@pytest.mark.parametrize("name", samples())
def test_an_unknown_value_causes_no_violation(name):
    data = sample(name)
    for path, _, _ in list(places(data, enforced(kind_of(data))))[1:]:
        partial = replaced(data, path, UNKNOWN)
        found = examine(partial, kind_of(data), partial if len(path) % 2 else None)
        assert found.violations == [], path
        assert {read for each in found.open for read in each.reads} <= {path}


@pytest.mark.parametrize("name", samples())
@pytest.mark.parametrize("is_update", [False, True])
def test_passing_over_what_is_settled_changes_no_answer(name, is_update):
    data = sample(name)
    kind, old = kind_of(data), data if is_update else None
    for path, odd, changed in (
        m for at, m in enumerate(mutants(data)) if m[1] is ... or at % 7 == 0
    ):
        partial = replaced(data, path, UNKNOWN)
        known = examine(partial, kind).settled({path})
        assert examine(changed, kind, old, known)[:2] == examine(changed, kind, old)[:2], (
            path,
            odd,
        )


def test_conditions_name_the_unknown_values_that_they_read():
    label = ("spec", "selector", "matchLabels", "app")
    data = sample("replica set", "spec", {"replicas": -1})
    data = patched(data, "spec.selector.matchLabels", {"app": UNKNOWN})
    data = patched(data, "spec.template.spec.containers.0", {"image": UNKNOWN})
    found = examine(data, kind_of(data))
    assert [each.path for each in found.violations] == [("spec", "replicas")]
    assert {(each.keyword, *each.reads) for each in found.open_to_edits()} == {(TRANSITION, label)}


def test_a_known_change_is_refused_beside_an_unknown_value():
    old = sample("job", "spec.template.spec.containers.0", {"args": UNKNOWN})
    new = patched(old, "spec.template.spec.containers.0", {"image": "app:2"})
    assert faults(new, old) == [((*POD, "containers", 0, "image"), TRANSITION)]
