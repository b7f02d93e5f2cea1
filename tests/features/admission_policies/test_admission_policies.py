"""Admission policies under `check` and `diff`: a witness, a proof, or "could not decide"."""

from pathlib import Path

import pytest
from policy_files import NOT_LIVE, matched, policy
from rgd_files import config_map, instance, manifest, rgd, write

import kro_logic
from kro_logic.base.options import UsageError

pytestmark = pytest.mark.usefixtures("in_repository")

NAME = "${schema.metadata.name}"
FIELDS = {
    "stage": 'string | enum="test,live" default=test',
    "calm": 'string | enum="test,dev" default=test',
    "size": "integer | default=1 minimum=1 maximum=9",
    "on": "boolean | default=false",
}


def app(text="${schema.spec.stage}", **directives):
    return rgd([config_map("main", {"a": text}, name=NAME, **directives)], FIELDS)


def deployment(**container):
    pod = {"containers": [{"name": "main", "image": "web:1", **container}]}
    labels = {"run": "web"}
    template = {"metadata": {"labels": labels}, "spec": pod}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    return rgd(
        [{"id": "main", "template": manifest("Deployment", NAME, "apps/v1", spec=spec)}], FIELDS
    )


def check(policies, *documents, select=("policy",)):
    rules = [write(Path("policies/all.yaml"), *policies)]
    return kro_logic.check(write(Path("app.yaml"), *documents), rules=rules, select=[*select])


def answer(policies, document):
    found = check(policies, document).findings
    return "passes" if not found else "undecided" if found[0].undecided else "denied"


def test_a_denial_has_a_witness_and_stands_at_the_expression():
    (found,) = check(policy(), app()).findings
    assert (found.rule, found.severity) == ("guard", "error")
    assert found.message == "`guard` denies `main` for some instance: not so"
    assert found.witness["spec"] == {"stage": "live"}
    assert "schema.spec.stage" in Path("app.yaml").read_text().splitlines()[found.span.line - 1]


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (app("live"), "denied"),
        (app("test"), "passes"),
        (app("${schema.spec.calm}"), "passes"),
        (app(includeWhen=["${schema.spec.stage != 'live'}"]), "passes"),
        (app("live", includeWhen=["${schema.spec.on && schema.spec.size == 7}"]), "denied"),
        (app("live", includeWhen=["${schema.spec.size > 9}"]), "passes"),
        (app("${schema.metadata.uid}"), "undecided"),
    ],
)
def test_guards_count_by_their_meaning(document, expected):
    assert answer(policy(), document) == expected


def selector(label, key="namespaceSelector"):
    return {"matchResources": {key: {"matchLabels": {label: "web"}}}}


@pytest.mark.parametrize(
    ("policies", "expected"),
    [
        (policy(matchConstraints=matched("secrets")), "passes"),
        (policy(matchConstraints=matched("*", "*")), "denied"),
        (policy(matchConstraints=matched("configmaps/status")), "passes"),
        (policy(matchConstraints=matched(group="apps")), "passes"),
        (policy(matchConstraints=matched(operations=["UPDATE"])), "passes"),
        (policy(matchConstraints=matched(scope="Cluster")), "passes"),
        (policy(matchConstraints=matched(resourceNames=["web"])), "denied"),
        (
            policy(
                binding={"matchResources": {"excludeResourceRules": matched()["resourceRules"]}}
            ),
            "passes",
        ),
        (policy(binding=selector("tier", "objectSelector")), "passes"),
        (policy(binding=selector("kubernetes.io/metadata.name")), "denied"),
        (policy(binding=selector("tier")), "undecided"),
        (policy("true", binding=selector("tier")), "passes"),
        (policy(matchConditions=[{"name": "a", "expression": "has(object.data.b)"}]), "passes"),
        (policy("object.data.b == ''"), "denied"),
        (policy("object.data.b == ''", failurePolicy="Ignore"), "passes"),
        (policy("!variables.v", variables=[{"name": "v", "expression": NOT_LIVE}]), "passes"),
        (policy("true", variables=[{"name": "v", "expression": "object.data.b"}]), "passes"),
        (policy("object.metadata.labels['kro.run/owned'] == 'true'"), "passes"),
        (policy("oldObject == null && request.operation == 'CREATE'"), "passes"),
        (policy(f"{NOT_LIVE} || request.userInfo.username == 'admin'"), "undecided"),
        (policy(f"{NOT_LIVE} && request.userInfo.username == 'admin'"), "denied"),
        (policy("authorizer.path('/').check('get').allowed()"), "undecided"),
    ],
)
def test_what_is_matched_and_how_it_is_evaluated(policies, expected):
    assert answer(policies, app("live")) == expected


@pytest.mark.parametrize(("version", "expected"), [("v2beta2", "undecided"), ("v9", "passes")])
def test_a_policy_may_match_through_a_version_that_an_older_cluster_serves(version, expected):
    spec = {"scaleTargetRef": {"kind": "Deployment", "name": "web"}, "maxReplicas": 3}
    scaler = manifest("HorizontalPodAutoscaler", NAME, "autoscaling/v2", spec=spec)
    constraints = matched("horizontalpodautoscalers", "autoscaling", apiVersions=[version])
    document = rgd([{"id": "main", "template": scaler}], FIELDS)
    assert answer(policy("false", matchConstraints=constraints), document) == expected


def test_a_policy_sees_the_servers_defaults():
    pulls = "object.spec.template.spec.containers.all(c, c.imagePullPolicy == 'IfNotPresent')"
    policies = policy(pulls, matchConstraints=matched("deployments", "apps"))
    assert answer(policies, deployment()) == "passes"
    assert answer(policies, deployment(image="web:latest")) == "denied"


@pytest.mark.parametrize(
    ("actions", "severity"),
    [(["Audit", "Deny"], "error"), (["Warn"], "warning"), (None, "warning")],
)
def test_the_action_sets_the_severity(actions, severity):
    policies = policy(binding={"validationActions": actions})[: 2 if actions else 1]
    assert [each.severity for each in check(policies, app()).findings] == [severity]


def test_a_computed_message_is_that_of_the_witness():
    policies = policy(message={"messageExpression": "'not ' + object.data.a"})
    assert check(policies, app()).findings[0].message.endswith(": not live")


@pytest.mark.parametrize(
    ("banned", "expected"), [("live", "denied"), ("other", "passes"), (None, "undecided")]
)
def test_parameters(banned, expected):
    reference = {"paramRef": {"name": "limits", "namespace": "admin"}}
    kind = {"apiVersion": "v1", "kind": "ConfigMap"}
    policies = policy("object.data.a != params.data.banned", binding=reference, paramKind=kind)
    given = manifest(
        "ConfigMap", "limits", metadata={"namespace": "admin"}, data={"banned": banned}
    )
    assert answer(policies + [given] * bool(banned), app()) == expected


@pytest.mark.parametrize(
    ("expression", "more", "expected"),
    [
        ("object.spec.containers.all(c, c.image != 'web:1')", {}, "denied"),
        ("object.spec.containers.all(c, c.image == 'web:1')", {}, "passes"),
        ("false", {"autogen": {"podControllers": {"controllers": ["jobs"]}}}, "passes"),
        ("object.spec.containers.all(c, image(c.image).tag() == '1')", {}, "undecided"),
    ],
)
def test_kyverno_extends_a_policy_for_pods_to_their_controllers(expression, more, expected):
    spec = {"matchConstraints": matched("pods"), "validations": [{"expression": expression}]}
    kyverno = manifest(
        "ValidatingPolicy", "guard", "policies.kyverno.io/v1alpha1", spec=spec | more
    )
    assert answer([kyverno], deployment()) == expected


def test_a_committed_instance_is_blamed_for_its_own_denial():
    documents = app(), instance({"stage": "live"}, "bad"), instance({}, "good")
    found = check(policy(), *documents).findings
    assert sorted(each.document for each in found) == ["app", "bad"]


def own_kind(expression, **more):
    return policy(expression, "own", matchConstraints=matched("apps", "kro.run"), **more)


def test_a_policy_on_the_rgds_kind_judges_committed_instances():
    found = check(own_kind("object.spec.size > 1"), app(), instance()).findings
    assert [each.message for each in found] == ["`own` denies the instance `demo`: not so"]


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({}, "passes"),
        ({"binding": {"validationActions": ["Warn"]}}, "denied"),
        ({"binding": selector("tier")}, "denied"),
    ],
)
def test_a_policy_on_the_rgds_kind_narrows_its_instances(more, expected):
    narrowing = own_kind("object.spec.stage in ['test']", **more)
    assert answer(policy() + narrowing, app()) == expected


def test_it_narrows_by_any_field_that_the_instance_has():
    fields = {"namespace": "string | default=a", "labels": "map[string]string | default={}"}
    text = "${schema.spec.namespace + schema.spec.labels.?tier.orValue('')}"
    document = rgd([config_map("main", {"a": text}, name=NAME)], fields)
    narrowing = own_kind("object.spec.namespace == 'live' && !has(object.spec.labels.tier)")
    (found,) = check(policy() + narrowing, document).findings
    assert found.witness["spec"] == {"namespace": "live"}


def test_it_narrows_them_for_hazards_too():
    divides = app("${string(10 / (schema.spec.size - 5))}")

    def hazards(expression):
        return [
            each.rule for each in check(own_kind(expression), divides, select=["hazard"]).findings
        ]

    assert hazards("object.spec.size != 4") == ["evaluation-error"]
    assert hazards("object.spec.size != 5") == []


@pytest.mark.parametrize(
    ("policies", "effect"),
    [
        (policy("oldObject == null || object.data == oldObject.data"), "fails"),
        (policy(NOT_LIVE), "fails"),
        (policy(matchConstraints=matched(operations=["CREATE"])), "updates"),
        (policy(binding={"validationActions": ["Warn"]}), "updates"),
        (policy("request.userInfo.username == 'admin'"), "updates"),
    ],
)
def test_diff_runs_them_as_updates(policies, effect):
    old = write(Path("old/app.yaml"), app("test"), instance())
    new = write(Path("new/app.yaml"), app("live"), instance())
    upgrade = kro_logic.diff(old, new, rules=[write(Path("policies.yaml"), *policies)])["app"]
    assert upgrade.effect == effect
    assert ("is denied by `guard`: not so" in str(upgrade.as_json())) == (effect == "fails")


@pytest.mark.parametrize(
    ("policies", "problem"),
    [
        (policy("object.data.a !="), r"all\.yaml:\d+:\d+: "),
        (policy()[1:], "the policy `guard` is not among the rules"),
        (policy(matchConstraints={}), "needs `resourceRules`"),
        (policy(name="hazard"), "another rule is named `hazard`"),
        ([manifest("ConfigMap", "a")], "no ValidatingAdmissionPolicy"),
    ],
)
def test_a_faulty_policy_stops_the_run(policies, problem):
    with pytest.raises(UsageError, match=problem):
        check(policies, app())


def test_a_kind_of_policy_that_is_not_run_is_named():
    other = manifest("ClusterPolicy", "old", "kyverno.io/v1")
    (notice,) = check([*policy(), other], app()).notices
    assert "the ClusterPolicy `old` is of a kind that is not run" in str(notice)


def holder(kind, inner, spec):
    template = manifest(inner, NAME, "kro.run/v1alpha1", spec=spec)
    return rgd([{"id": "inner", "template": template}], FIELDS, kind)


@pytest.mark.parametrize(
    ("inner", "through", "given", "is_reported"),
    [
        (app(), "App", {"stage": "live"}, True),
        (app(), "App", {"size": 2}, False),
        (app(), "Middle", {"stage": "live"}, True),
        (app(), "Middle", {"size": 2}, False),
        (app("${schema.spec.?stage.orValue('')}"), "App", {"stage": "live"}, True),
        (app("${schema.spec.?stage.orValue('')}"), "App", {"size": 2}, False),
        (app("live", includeWhen=["${schema.spec.on}"]), "App", {"on": True}, True),
        (app("live"), "App", {"stage": "live"}, False),
        (app(), "App", {"stage": "test"}, False),
        (app(), "Middle", {"stage": "test"}, False),
        (app(), "App", {"stage": "${schema.spec.on ? 'test' : 'live'}"}, True),
        (app(), "App", {"stage": "${schema.spec.stage.trim()}"}, True),
        (app(), "App", "${json.unmarshal(schema.metadata.name)}", True),
        (app("live", includeWhen=["${schema.spec.on}"]), "App", {"on": False}, False),
        (app("${schema.spec.size == 7 ? 'live' : ''}"), "App", {"size": 7}, True),
        (app("${schema.spec.size == 7 ? 'live' : ''}"), "App", {"size": 6}, False),
        (app("${schema.spec.on ? schema.spec.stage : ''}"), "App", {"stage": "live"}, False),
    ],
)
def test_a_denial_in_a_nested_rgd_that_was_not_named(inner, through, given, is_reported):
    write(Path("b/inner.yaml"), inner, holder("Middle", "App", {"stage": "${schema.spec.stage}"}))
    write(Path("a/outer.yaml"), holder("Outer", through, given))
    rules = [write(Path("policies/all.yaml"), *policy())]
    found = kro_logic.check("a", rules=rules, select="policy").findings
    places = [(each.span.file, [at.span.file for at in each.related]) for each in found]
    assert places == [("b/inner.yaml", ["a/outer.yaml"])] * is_reported
    assert len(kro_logic.check(["a", "b"], rules=rules, select="policy").findings) == 1
    Path("live.lp").write_text(
        "%! live (error): it is live.\n%! message live: it is live\n"
        'forbid(live, V, equal("live")) :- template(M, "ConfigMap"), value_at(M, "data.a", V).'
    )
    assert len(kro_logic.check("a", rules="live.lp", select="policy").findings) == is_reported


def test_an_enforced_policy_that_is_undecided_fails():
    assert check(policy(), app("${schema.metadata.uid}")).ok
    report = kro_logic.check("app.yaml", rules="policies", enforce="guard", select="policy")
    assert [(each.severity, each.undecided) for each in report.findings] == [("error", True)]
