"""The tests of `forbid`, shared helpers, slips, `--enforce`, and nested RGDs of the project."""

import json

import pytest
import schema_samples
from workspace import rgd, write

import kro_logic
from kro_logic import UsageError
from kro_logic.cli.main import main

pytestmark = pytest.mark.usefixtures("in_repository")

HEADER = """\
%! bad (error): something is bad.
%! parameter names: some names
%! default: ["web", "api"]
%! message bad: it is bad
"""
POD = """\
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: app}
spec:
  schema:
    apiVersion: v1alpha1
    kind: App
    spec:
      name: string | default="web" enum="web,api"
      memory: string | default="1Gi" enum="512Mi,1Gi"
      user: integer | default=5 minimum=1 maximum=9
      strict: boolean | default=true
  resources:
    - id: pod
      template:
        apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec:
          containers:
            - name: ${schema.spec.name}
              image: ghcr.io/acme/${schema.spec.name}:1
              args: '${schema.spec.strict ? ["-s", "-v"] : ["-v"]}'
              securityContext: {runAsUser: "${schema.spec.user}", runAsGroup: 9}
              resources:
                requests: {memory: "${schema.spec.memory}", cpu: 500m}
                limits: {memory: 1Gi, cpu: 0.25}
"""
MAPS = 'finding(bad, R) :- template(R, "ConfigMap").'


def verdict(rules, **settings):
    write({"app.yaml": POD, "policies/bad.lp": HEADER + rules})
    findings = kro_logic.check(".", rules="policies", select="policy", **settings).findings
    return "passes" if not findings else "undecided" if findings[0].undecided else "violates"


@pytest.mark.parametrize(
    ("path", "violated", "passed"),
    [
        ("image", 'matching("api:")', 'matching(":latest$", "^docker")'),
        ("image", 'not_matching("/web:")', 'not_matching("/web:", "/api:")'),
        ("image", 'starting("ghcr.io/acme/a")', 'starting("quay.io/")'),
        ("image", 'not_starting("ghcr.io/acme/w")', 'not_starting("x", "ghcr.io/")'),
        ("name", 'one_of("db", "api")', 'one_of("db", "cache")'),
        ("name", 'none_of("web")', 'none_of(parameter("names"))'),
        ("name", 'both(unequal("web"), matching("a"))', 'both(equal("web"), matching("a"))'),
        ("resources", 'missing("limits.storage")', 'missing("requests.memory")'),
        ("", 'lacking("args", "-s")', 'lacking("args", "-v")'),
        ("", 'lacking("command", "sh")', 'missing("args")'),
        ("resources.requests.memory", 'above(quantity("1G"))', 'above(quantity("1024Mi"))'),
        ("resources.limits.cpu", 'below(quantity("251m"))', 'below(quantity("250m"))'),
        ("resources.requests.memory", "below(value(Memory))", "above(value(Memory))"),
        ("resources.requests.cpu", "above(value(Cpu))", "below(value(Cpu))"),
        ("securityContext.runAsUser", "equal(value(Group))", "above(value(Group))"),
    ],
)
def test_what_can_be_forbidden(path, violated, passed):
    body = (
        'container(_, C), value_at(C, "resources.limits.memory", Memory), '
        'value_at(C, "resources.limits.cpu", Cpu), value_at(C, "securityContext.runAsGroup", Group)'
    )
    body += f', value_at(C, "{path}", V)' if path else ""
    found = (
        verdict(f"forbid(bad, {'V' if path else 'C'}, {t}) :- {body}.") for t in (violated, passed)
    )
    assert [*found] == ["violates", "passes"]


def test_arithmetic_on_what_the_instance_chooses_is_undecided_and_on_a_literal_is_not():
    rule = 'finding(bad, V) :- container(_, C), value_at(C, "{}", V), may_equal(V, N), '
    rule += "M = N, M > 4 * 2, M * 2 > 17."
    assert verdict(rule.format("securityContext.runAsUser")) == "undecided"
    assert verdict(rule.format("securityContext.runAsGroup")) == "violates"


def test_a_rule_that_contrasts_instances_is_read_as_it_is_written():
    rule = 'finding(bad, V) :- value_at(_, "{}", V), may_equal(V, "web"), not equals(V, "web").'
    assert verdict(rule.format("spec.containers[0].name")) == "violates"


def test_a_prefix_of_the_first_piece_is_asked_of_the_whole_text():
    rule = 'finding(bad, V) :- container(_, C), value_at(C, "image", V), begins_with(V, S), {}.'
    assert verdict(rule.format('starts_with(S, "ghcr.io/acme/api")')) == "violates"
    assert verdict(rule.format('not starts_with(S, "ghcr.io/acme/")')) == "passes"


def test_a_message_tells_what_the_witness_renders():
    rule = 'finding(bad(T), V) :- value_at(_, "data.value", V), may_equal(V, T), matches(T, "^x").'
    header = "%! bad (error): bad.\n%! message bad(T): it is {T}\n"
    write({"web.yaml": rgd(value="${schema.spec.name}-1"), "bad.lp": header + rule})
    (finding,) = kro_logic.check(".", rules="bad.lp", select="policy").findings
    assert finding.message == f"it is {finding.witness['spec']['name']}-1"


def test_helpers_are_shared_within_a_folder():
    helpers = 'named(C, T) :- container(_, C), value_at(C, "name", V), may_equal(V, T).'
    write({"policies/_a.lp": helpers, "policies/_b.lp": 'api(C) :- named(C, "api").'})
    assert verdict("finding(bad, C) :- api(C).") == "violates"
    assert verdict('finding(bad, C) :- named(C, T), not parameter("names", T).') == "passes"
    write({"other/bad.lp": HEADER + "finding(bad, C) :- api(C)."})
    with pytest.raises(UsageError, match="unknown predicate `api/1`"):
        kro_logic.check(".", rules="other")
    write({"policies/_b.lp": "\nfinding(bad, R) :- rgd(R)."})
    with pytest.raises(UsageError, match=r"_b\.lp:2:1: a file of helpers"):
        verdict(MAPS)


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        (
            'finding(bad, R) :- template(R, "Deployment"), absent(R, "spec.replcas").',
            "5:47: no Deployment has `spec.replcas`; did you mean `replicas`?",
        ),
        (
            'c(X) :- container(_, C), value_at(C, "resources", X). '
            'finding(bad, X) :- c(X), not set(X, "limit.cpu").',
            "no container has `resources.limit`; did you mean `limits`?",
        ),
        ('finding(bad, S) :- pod_spec(_, S), set(S, "volumes.hostPath").', "write `[*]`"),
        ('finding(bad, R) :- template(R, _), not template(R, ("A"; "B")).', "under `not`"),
        (
            'finding(bad, V) :- pod_spec(_, S), value_at(S, "hostPID", V), may_equal(V, "true").',
            "`hostPID` of a pod spec is `true` or `false`, never a text",
        ),
        (
            'forbid(bad, V, above(3)) :- template(R, "Service"), value_at(R, "spec.type", V).',
            "`spec.type` of a Service is a text, never a number",
        ),
        ('forbid(bad, V, above("3")) :- value(V, _).', "`above` takes a number"),
        ("forbid(bad, V, equal(web)) :- value(V, _).", "takes a text in quotes"),
        ('forbid(bad, V, matching("(")) :- value(V, _).', "takes an RE2 pattern"),
        ('forbid(bad, V, below(quantity("1GB"))) :- value(V, _).', "takes a quantity"),
        ('forbid(bad, V, one_of(parameter("name"))) :- value(V, _).', "no `%! parameter name:"),
    ],
)
def test_a_slip_is_reported_when_the_policy_is_loaded(rules, said):
    with pytest.raises(UsageError) as raised:
        verdict(rules)
    assert said in str(raised.value)


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ('template(R, "Service"), set(R, "spec.template")', "no Service has `spec.template`"),
        ('template(R, _), not set(R, ("data"; "spec"))', "under `not`"),
        ('template(R, ("Service"; "Deployment")), set(R, "spec.replicas")', None),
        ('template(R, "Service"), api_group(R, "a.io"), set(R, "spec.typo")', None),
        ('template(R, "ConfigMap"), set(R, "data.anything")', None),
    ],
)
def test_what_may_be_meant_still_loads(rules, said, capsys):
    write({"web.yaml": rgd(), "bad.lp": f"{HEADER}finding(bad, R) :- {rules}."})
    assert main(["check", "--rules", "bad.lp", "--fail-on", "never"]) == 0
    printed = capsys.readouterr().err
    assert said in printed if said else not printed


@pytest.mark.parametrize(
    "files",
    [
        {"web.yaml": "# kro-logic: ignore-file[policy]\n" + rgd()},
        {"kro-logic.toml": 'ignore = ["bad"]'},
        {"kro-logic.toml": 'select = ["refusal"]'},
        {"kro-logic.toml": 'severity = { bad = "note" }'},
        {"kro-logic.toml": 'fail-on = "never"'},
        {"kro-logic.toml": '[[overrides]]\npaths = ["*"]\nignore = ["policy"]'},
        {"kro-logic.toml": 'exclude = ["web.yaml"]', "b.yaml": rgd("b").replace("settings", "b")},
        {"kro-logic.toml": '[parameters.bad]\nnames = ["other"]'},
        {},
    ],
    ids=lambda files: next(iter(files.values()), "baseline")[:20],
)
def test_the_repository_cannot_silence_what_is_enforced(files, capsys):
    rule = (
        'finding(bad, R) :- resource(R, Rgd, "settings"), rgd_name(Rgd, N), parameter("names", N).'
    )
    write({"web.yaml": rgd(), "bad.lp": HEADER + rule, **files})
    check = ["check", "--rules", "bad.lp", "--format", "json"]
    assert main([*check, *["--write-baseline"] * (not files)]) == 0
    for name in ("bad", "policy"):
        capsys.readouterr()
        assert main([*check, "--enforce", name]) == 1
        findings = json.loads(capsys.readouterr().out)["findings"]
        assert [each["severity"] for each in findings if each["rule"] == "bad"] == ["error"]


def test_an_admission_policy_can_be_enforced():
    write({"app.yaml": "# kro-logic: ignore-file[policy]\n" + POD})
    check = ["check", "--rules", "builtin:pod-security-restricted", "--select", "policy"]
    assert (main(check), main([*check, "--enforce", "pod-security-restricted"])) == (0, 1)


def test_only_a_policy_that_the_command_loads_can_be_enforced():
    write({"web.yaml": rgd(), "bad.lp": HEADER + MAPS, "kro-logic.toml": 'rules = "bad.lp"'})
    for name in ("bad", "policy"):
        with pytest.raises(UsageError, match="`--rules`"):
            kro_logic.check(".", enforce=name)


def test_why_explains_a_pass(capsys):
    rule = 'finding(bad, V) :- container(_, C), value_at(C, "{}", V), may_equal(V, "x").'
    write({"app.yaml": POD, "bad.lp": HEADER + rule.format("image") + rule.format("workingDir")})
    assert main(["why", "bad", "--rules", "bad.lp"]) == 1
    printed = capsys.readouterr().out
    assert "app.yaml:22:22: proved false: it is bad\n  no instance meets this, on `pod`" in printed
    assert 'never: value_at(<spec.containers[0]>, "workingDir", V)' in printed


def test_data_is_followed_into_a_nested_rgd_that_was_not_named(capsys):
    outer = rgd("outer").replace(
        "v1\n        kind: ConfigMap", "kro.run/v1alpha1\n        kind: Inner"
    )
    outer = outer.replace("data:\n          value", "spec:\n          name")
    rule = 'finding(bad, V) :- field(F, R, _), rgd_name(R, "outer"), flows_to(F, V), value(V, M), '
    rule += 'template(M, "ConfigMap").'
    write({"a/outer.yaml": outer, "b/inner.yaml": rgd("inner"), "bad.lp": HEADER + rule})
    goal = 'field(_F, _R, "spec.name"), rgd_name(_R, "outer"), flows_to(_F, V)'
    assert {row["V"].value for row in kro_logic.query(goal, "a")} == {"spec.name", "data.value"}
    assert main(["why", "bad", "a", "--rules", "bad.lp"]) == main(["facts", "a"]) == 0
    assert "instance_of(" in capsys.readouterr().out
    _, finding = kro_logic.check("a", rules="bad.lp", select="policy").findings
    assert (finding.span.file, finding.related[-1].span[:2]) == (
        "b/inner.yaml",
        ("a/outer.yaml", 20),
    )
    write(
        {"bad.lp": HEADER + 'finding(bad, V) :- template(M, "ConfigMap"), value_at(M, "kind", V).'}
    )
    assert kro_logic.check("a", rules="bad.lp", select="policy").findings == ()


def custom(place, value):
    """A kind with this schema at `spec.part`, and an RGD that puts the value there."""
    crd = schema_samples.crd(kind="Runner", group="acme.io", part=place)
    text = rgd(value=value).replace(
        "v1\n        kind: ConfigMap", "acme.io/v1\n        kind: Runner"
    )
    text = text.replace("data:\n          value", "spec:\n          part")
    fields = "free: object\n      tags: map[string]string"
    write(
        {
            "crd.yaml": json.dumps(crd),
            "web.yaml": text.replace("port: integer | default=80", fields),
        }
    )


ANYTHING = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
CONTAINERS = {"type": "object", "properties": {"containers": {"type": "array", "items": ANYTHING}}}


@pytest.mark.parametrize(
    ("place", "value", "is_doubted"),
    [
        (ANYTHING, "${schema.spec.free}", True),
        (ANYTHING, """'${{"pod": schema.spec.free}}'""", True),
        (ANYTHING, "${schema.spec.free.pod}", True),
        (ANYTHING, "${json.unmarshal(schema.spec.name)}", True),
        ({"type": "object", "properties": {"spec": CONTAINERS}}, "${schema.spec.free}", True),
        ({"type": "object", "properties": {"a": {"type": "string"}}}, "${schema.spec.free}", False),
        (ANYTHING, "${schema.spec.tags}", False),
        (ANYTHING, "{a: '${schema.spec.name}'}", False),
    ],
)
def test_containers_may_lie_in_a_free_form_value(place, value, is_doubted):
    custom(place, value)
    names = {"privileged-container", "host-access", "container-limits", "unpinned-image"}
    names.add("chosen-registry")
    report = kro_logic.check(".", rules=[f"builtin:{name}" for name in names], select="policy")
    assert {each.verdict for each in report.documents} == {"accepted"}
    assert sorted(each.rule for each in report.findings) == sorted(names) * is_doubted
    assert all(each.undecided or each.witness for each in report.findings)


@pytest.mark.parametrize(("severity", "status"), [("error", 1), ("warning", 0)])
@pytest.mark.parametrize("value", ["${schema.metadata.uid}", "${schema.spec.nmae}"])
def test_an_enforced_policy_that_is_not_proved_fails_as_a_violation_would(value, severity, status):
    rule = 'forbid(bad, V, equal("x")) :- template(R, _), value_at(R, "data.value", V).'
    write({"web.yaml": rgd(value=value), "bad.lp": HEADER.replace("error", severity) + rule})
    check = ["check", "--rules", "bad.lp", "--select", "policy"]
    assert main(check) == 0
    assert main([*check, "--enforce", "bad"]) == main([*check, "--enforce", "policy"]) == status
    assert main([*check, "--enforce", "bad", "--fail-on", "warning"]) == 1


def test_no_container_lies_in_metadata():
    text = rgd().replace("apiVersion: v1\n", "apiVersion: acme.io/v1\n")
    text = text.replace("${schema.metadata.name}", "${json.unmarshal(schema.spec.name)}")
    write({"web.yaml": text})
    found = kro_logic.check(".", rules="builtin:host-access", select="policy").findings
    assert [each.rule for each in found] == ["missing-schema"]
