"""Rendering, beyond what the recorded cases of test_conformance.py show."""

import json

import pytest
import yaml
from rgd_files import config_map, instance, manifest, rgd, write

import kro_logic
from kro_logic.base import limits
from kro_logic.cli.main import main
from kro_logic.runtime import outlook, prepared
from kro_logic.runtime.objects import merged

SERVICE = {"id": "service", "template": manifest("Service", "web", spec={"ports": [{"port": 80}]})}
DIVIDING = rgd(
    [config_map("out", {"part": "${string(12 / schema.spec.count)}"}, "${schema.metadata.name}")],
    {"count": "integer | default=4"},
)


@pytest.fixture
def render(tmp_path):
    def run(*documents, **options):
        return kro_logic.render(write(tmp_path / "in.yaml", *documents), config=False, **options)

    return run


@pytest.fixture
def command(tmp_path, capsys):
    def run(documents, *words):
        status = main(["render", write(tmp_path / "in.yaml", *documents), "--isolated", *words])
        return status, *capsys.readouterr()

    return run


def rules_of(report):
    return [finding.rule for finding in report.findings]


def test_yaml_holds_only_the_objects_in_kros_order(command):
    resources = [
        config_map("second", {"of": "${first.metadata.name}", "answer": "no"}),
        config_map("first"),
        config_map("never", includeWhen=["${false}"]),
    ]
    definition = rgd(resources, status={"first": "${first.metadata.name}"})
    status, out, err = command([definition, instance()], "-n", "shop")
    assert status == 0
    assert list(yaml.safe_load_all(out)) == [
        manifest("ConfigMap", "first", metadata={"namespace": "shop"}, data={}),
        manifest(
            "ConfigMap", "second", "v1", {"namespace": "shop"}, data={"of": "first", "answer": "no"}
        ),
    ]
    assert "#   first: first\n#   state: ACTIVE\n" in out
    assert "note[render-skipped]: `never` is skipped" in err
    assert command([definition, instance()], "--quiet")[2] == ""


def test_a_status_value_cannot_leave_its_comment(command):
    definition = rgd(
        [config_map("out", {"text": "${schema.spec.text}"})],
        {"text": "string"},
        status={"text": "${out.data.text}"},
    )
    text = "a\n---\nkind: Secret\r---\u2028kind: Pod\x1b[2J"
    _, out, _ = command([definition, instance({"text": text})])
    assert [data["data"] for data in yaml.safe_load_all(out)] == [{"text": text}]
    assert "\x1b" not in out


def test_bad_instances_leave_the_others_rendered(command):
    instances = [instance({"count": 0}, "zero"), instance({"cont": 1}, "typo"), instance()]
    status, out, err = command([DIVIDING, *instances], "--format", "json")
    zero, typo, good = json.loads(out)
    assert status == 1
    assert [each["outcome"] for each in (zero, typo, good)] == ["failed", "refused", "rendered"]
    assert "division by zero" in zero["resources"]["out"]["reason"]
    assert typo["findings"][0]["help"] == ["did you mean `count`?"]
    assert good["resources"]["out"]["objects"][0]["data"] == {"part": "3"}
    assert "for this instance" in err


def test_a_finding_that_instances_share_is_reported_once(render):
    report = render(DIVIDING, *(instance({"count": 0}, f"n{n}") for n in range(3)))
    (finding,) = report.findings
    assert [each.message for each in finding.related] == ["for this instance and 2 others"]


def test_many_instances_compile_each_expression_once(render, monkeypatch):
    compiled, original = [], prepared.compile_expression
    monkeypatch.setattr(
        prepared, "compile_expression", lambda expr, *_: compiled.append(expr) or original(expr)
    )
    report = render(DIVIDING, *(instance({"count": n + 1}, f"n{n}") for n in range(1000)))
    assert [each.objects[0]["data"]["part"] for each in report.instances] == [
        str(12 // (n + 1)) for n in range(1000)
    ]
    assert len(compiled) == 2


def test_a_refused_rgd_refuses_only_its_own_instances(render):
    broken = rgd([config_map("out", {"a": "${schema.spec.nope}"})], {"a": "string"}, "Broken")
    alone = render(broken, DIVIDING, instance())
    assert (alone.instances[0].outcome, alone.ok) == ("rendered", False)
    report = render(broken, DIVIDING, instance(kind="Broken"), instance())
    assert [each.outcome for each in report.instances] == ["refused", "rendered"]
    assert [each.category for each in report.findings if each.severity == "error"] == ["refusal"]


def test_an_instance_of_a_version_that_is_not_served_is_refused(render):
    report = render(DIVIDING, instance(), instance(name="new") | {"apiVersion": "kro.run/v2"})
    assert [each.outcome for each in report.instances] == ["rendered", "refused"]
    assert rules_of(report) == ["invalid-instance"]


def test_samples_suit_what_is_done_with_them(render):
    texts = {
        "cut": "${service.spec.clusterIP.substring(30)}",
        "split": "${service.spec.externalName.split('/')[1]}",
        "number": "${string(int(service.metadata.annotations.weight))}",
    }
    report = render(rgd([SERVICE, config_map("out", texts)]), instance(), assume_ready=True)
    assert (report.instances[0].outcome, report.findings) == ("rendered", [])


def test_hiding_a_reason_does_not_make_a_failure_pass(render):
    report = render(DIVIDING, instance({"count": 0}), ignore=["render-failed"])
    assert (report.findings, report.ok) == ([], False)


@pytest.mark.parametrize(
    ("documents", "words", "said"),
    [
        ([DIVIDING], [], "`--example`"),
        ([instance()], [], "found no RGD"),
        ([DIVIDING, instance()], ["-n", "Not_One"], "the namespace `Not_One`"),
    ],
)
def test_nothing_to_render_is_an_error(command, documents, words, said):
    status, out, err = command(documents, *words)
    assert (status, out) == (2, "")
    assert said in err


def test_a_misspelt_kind_fails_the_run_beside_a_good_instance(command):
    status, _, err = command([DIVIDING, instance(), instance(kind="Appp")])
    assert status == 1 and "did you mean `App`?" in err


def test_an_unreadable_file_fails_the_run(tmp_path):
    (tmp_path / "bad.yaml").write_text("kind: [")
    good = write(tmp_path / "good.yaml", DIVIDING, instance())
    report = kro_logic.render([good, tmp_path / "bad.yaml"], config=False)
    assert (rules_of(report), report.ok) == (["invalid-yaml"], False)
    assert report.instances[0].outcome == "rendered"


def test_what_may_come_is_told_from_what_never_will(render):
    may_come = {
        "${service.spec.clusterIP}": True,
        "${service.status.loadBalancer.ingress[0].ip}": True,
        "${service.metadata.uid}": True,
        "${schema.metadata.uid}": True,
        "${plain.metadata.annotations.later}": True,
        "${[service].map(s, s.spec.clusterIP)[0]}": True,
        "${schema.metadata.labels['kro.run/owned']}": True,
        "${{'a': 'b'}[service.metadata.name + service.?spec.?clusterIP.orValue('')]}": True,
        "${['a'].filter(x, x == service.spec.?clusterIP.orValue(''))[0]}": True,
        "${service.spec.?clusterIP.orValue(schema.spec.note)}": True,
        "${has(service.spec.clusterIP) ? 'set' : schema.spec.note}": True,
        "${!has(service.spec.clusterIP) ? schema.spec.note : 'set'}": True,
        "${string(schema.spec.note == '' || has(service.spec.clusterIP))}": True,
        "${copy.data.ip}": True,
        "${copies[0].metadata.name}": True,
        "${has(service.spec.ports) ? schema.spec.note : 'unset'}": False,
        "${still.data.other}": False,
        "${service.spec.selector[schema.metadata.name]}": False,
        "${schema.metadata.annotations.team}": False,
        "${plain.data.other}": False,
        "${plain.metadata.labels.team}": False,
        "${string(service.spec.ports[1].port)}": False,
        "${schema.spec.note}": False,
        "${schema.spec.note + service.spec.clusterIP}": False,
        "${{'a': 'b'}[schema.metadata.name]}": False,
    }
    readers = [config_map(f"r{n}", {"value": text}) for n, text in enumerate(may_come)]
    plain = config_map("plain", {"key": "value"}, metadata={"labels": {"app": "web"}})
    sources = [
        {**SERVICE, "template": merged(SERVICE["template"], {"spec": {"selector": {"a": "b"}}})},
        plain,
        config_map("still", "${plain.data}"),
        config_map("copy", "${has(service.spec.clusterIP) ? {'ip': 'set'} : {'none': ''}}"),
        config_map("copies", name="${ip}", forEach=[{"ip": "${[?service.spec.?clusterIP]}"}]),
    ]
    (rendering,) = render(rgd([*sources, *readers], {"note": "string"}), instance()).instances
    found = [rendering.resources[reader["id"]] for reader in readers]
    assert {resource.state for resource in found} == {"waiting"}
    assert dict(zip(may_come, (each.may_resolve for each in found), strict=True)) == may_come


def test_a_condition_that_the_cluster_only_steers_may_come_true(render):
    steered = {**SERVICE, "readyWhen": ["${has(service.spec.clusterIP) ? true : false}"]}
    assert rules_of(render(rgd([steered]), instance())) == ["render-waiting"]


def test_a_stall_on_a_label_names_the_label_even_if_there_are_none(render):
    out = config_map("out", {"team": "${schema.metadata.labels.team}"})
    (finding,) = render(rgd([out]), instance()).findings
    assert "`schema.metadata.labels.team` will never have a value" in finding.message


def test_a_selector_finds_each_match_once(render):
    selector = {
        "matchLabels": {"app": "web"},
        "matchExpressions": [{"key": "tier", "operator": "In", "values": ["a", "b", "a"]}],
    }
    reference = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"selector": selector}}
    out = config_map("out", {"names": "${found.map(c, c.metadata.name).join(',')}"})
    labels = [("web", "b"), ("web", "a"), ("db", "a"), ("web", "c"), ("web", ["a"])]
    given = [
        manifest("ConfigMap", f"c{n}", metadata={"labels": {"app": app, "tier": tier}})
        for n, (app, tier) in enumerate(labels)
    ]
    report = render(rgd([{"id": "found", "externalRef": reference}, out]), instance(), *given)
    assert report.instances[0].objects[0]["data"] == {"names": "c0,c1"}


def test_a_wait_in_a_fallback_says_so(render):
    out = config_map("out", {"ip": "${service.spec.?clusterIP.orValue(schema.spec.ip)}"})
    (finding,) = render(rgd([SERVICE, out], {"ip": "string"}), instance()).findings
    assert "`schema.spec.ip` has no value, but it is a fallback" in finding.message


@pytest.mark.parametrize(("value", "groundings"), [("${schema.spec.note}", 1), ("plain", 0)])
def test_the_outlook_is_grounded_once_and_only_for_a_wait(render, monkeypatch, value, groundings):
    made, program = [], outlook.Program
    monkeypatch.setattr(outlook, "Program", lambda: made.append(1) or program())
    out = config_map("out", {"value": value}, "${schema.metadata.name}")
    definition = rgd([out], {"note": "string"})
    render(definition, instance(name="a"), instance(name="b"))
    assert len(made) == groundings


def test_assume_ready_uses_samples_but_hides_no_stall(render):
    resources = [
        {**SERVICE, "readyWhen": ["${has(service.status.loadBalancer)}"]},
        config_map(
            "address", {"ip": "${service.spec.clusterIP}", "uid": "${service.metadata.uid}"}
        ),
        config_map("stalled", {"note": "${schema.spec.note}"}),
    ]
    given = manifest("Service", "web", spec={"clusterIP": "10.0.0.7"})
    report = render(rgd(resources, {"note": "string"}), instance(), given, assume_ready=True)
    data = report.instances[0].resources["address"].objects[0]["data"]
    assert (data["ip"], len(data["uid"])) == ("10.0.0.7", 36)
    assert rules_of(report) == ["render-stalled"]


def test_a_failure_that_a_sample_may_cause_says_so(render):
    resources = [
        SERVICE,
        config_map("sampled", {"a": "${string(ip(service.spec.clusterIP + '.1'))}"}),
        config_map("real", {"a": "${string(ip(schema.metadata.name))}"}),
    ]
    sampled, real = render(rgd(resources), instance(), assume_ready=True).findings
    assert "a sample from `--assume-ready`" in sampled.help[0]
    assert (real.rule, real.help) == ("render-failed", ())


def test_an_invalid_object_is_rendered_and_puts_the_instance_in_error(render):
    report = render(rgd([config_map("out", name="Not Valid")]), instance())
    (rendering,) = report.instances
    assert (rendering.outcome, rendering.state) == ("rendered", "ERROR")
    assert (rules_of(report), report.ok) == (["render-invalid-object"], False)


def test_an_instances_name_must_fit_in_a_label(render):
    definition = rgd([config_map("out")])
    report = render(definition, instance(name="a" * 63), instance(name="b" * 64))
    assert [each.state for each in report.instances] == ["ACTIVE", "ERROR"]


def test_a_label_that_is_no_string_loses_the_others(render):
    out = config_map("out", metadata={"labels": {"size": "${dyn(3)}", "app": "web"}})
    (finding,) = render(rgd([out]), instance()).findings
    assert finding.message.startswith("kro drops every label")


def test_a_sibling_is_read_as_it_is_stored(render):
    secret = {"id": "login", "template": manifest("Secret", "login", stringData={"user": "app"})}
    read = {
        "user": "${string(login.data.user)}",
        "type": "${service.spec.type}",
        "manager": "${service.metadata.labels['app.kubernetes.io/managed-by']}",
    }
    lost = config_map("lost", {"user": "${login.stringData.user}"})
    report = render(rgd([SERVICE, secret, config_map("out", read), lost]), instance())
    resources = report.instances[0].resources
    assert resources["out"].objects[0]["data"] == {
        "user": "app",
        "type": "ClusterIP",
        "manager": "kro",
    }
    assert resources["login"].objects[0]["stringData"] == {"user": "app"}
    assert (resources["lost"].may_resolve, rules_of(report)) == (False, ["render-stalled"])


def test_the_stored_form_is_an_option(command):
    secret = {"id": "login", "template": manifest("Secret", "login", stringData={"user": "app"})}
    (stored,) = yaml.safe_load_all(command([rgd([secret]), instance()], "--stored")[1])
    assert (stored["data"], stored["type"], "stringData" in stored) == (
        {"user": "YXBw"},
        "Opaque",
        False,
    )
    assert stored["metadata"]["labels"]["kro.run/instance-name"] == "demo"


def test_a_null_is_refused_in_a_custom_kind_unless_it_has_a_default(render):
    inner = rgd([], {"plain": "string", "preset": "string | default=a"}, "Inner")
    for field, expected in (("plain", ["render-invalid-object"]), ("preset", [])):
        child = {"id": "inner", "template": instance({field: "${schema.spec.?note}"}, kind="Inner")}
        assert rules_of(render(inner, rgd([child], {"note": "string"}), instance())) == expected


def test_an_object_that_never_settles_is_an_error(render):
    spec = {"podSelector": {}, "ingress": []}
    template = manifest("NetworkPolicy", "deny", "networking.k8s.io/v1", spec=spec)
    (finding,) = render(rgd([{"id": "deny", "template": template}]), instance()).findings
    assert "never settles: `spec.ingress` is empty" in finding.message


def test_two_resources_cannot_share_an_object(render):
    report = render(rgd([config_map("one", name="x"), config_map("two", name="x")]), instance())
    assert report.instances[0].outcome == "failed"
    assert "`one` already has the object `ConfigMap default/x`" in report.findings[0].message


def test_omit_leaves_a_field_out(render):
    out = config_map("out", {"a": "${has(schema.spec.a) ? schema.spec.a : omit()}", "b": "b"})
    gates = {"CELOmitFunction": True}
    report = render(rgd([out], {"a": "string"}), instance(), feature_gates=gates)
    assert report.instances[0].objects[0]["data"] == {"b": "b"}


def test_the_authors_conditions_replace_kros(render):
    def condition(name, status):
        return f"${{runtime.newCondition({{type: '{name}', status: {status}, reason: 'Seen'}})}}"

    conditions = [
        condition("Named", "service.metadata.name == 'web' ? 'True' : 'False'"),
        condition("Addressed", "service.spec.clusterIP != '' ? 'True' : 'False'"),
    ]
    report = render(rgd([SERVICE], status={"conditions": conditions}), instance())
    assert report.instances[0].conditions == [{"type": "Named", "status": "True", "reason": "Seen"}]
    assert rules_of(report) == ["render-waiting"]


def test_an_example_has_what_is_required_and_the_defaults(command):
    spec = {
        "code": 'string | required=true pattern="^[A-Z]{3}$"',
        "size": "integer | required=true minimum=5",
        "tier": 'string | default="web"',
        "note": "string",
    }
    definition = rgd([config_map("out", {"code": "${schema.spec.code}"})], spec)
    status, out, _ = command([definition], "--example", "--format", "json")
    (rendering,) = json.loads(out)
    assert (status, rendering["outcome"]) == (0, "rendered")
    assert rendering["instance"]["spec"] == {"code": "AAA", "size": 5, "tier": "web"}
    assert "# spec:\n#   code: AAA\n" in command([definition], "--example")[1]


INNER = rgd(
    [config_map("out", {"size": "${string(schema.spec.size)}"})],
    {"size": "integer | default=3"},
    "Inner",
    status={"size": "${out.data.size}"},
)
OUTER = rgd(
    [
        {"id": "inner", "template": instance(name="child", kind="Inner")},
        config_map("copy", {"size": "${inner.status.size}"}),
    ]
)


def test_recursive_gives_the_parent_its_childs_status(command):
    (flat,) = json.loads(command([INNER, OUTER, instance()], "--format=json")[1])
    assert flat["resources"]["copy"]["state"] == "waiting"
    parent, child = json.loads(
        command([INNER, OUTER, instance()], "--format=json", "--recursive")[1]
    )
    assert parent["resources"]["copy"]["objects"][0]["data"] == {"size": "3"}
    assert (child["kind"], child["parent"], child["outcome"]) == ("Inner", 0, "rendered")


def test_a_bare_status_stands_for_the_cluster_and_is_not_rendered(render):
    given = manifest("Inner", "child", "kro.run/v1alpha1", status={"size": "9"})
    (rendering,) = render(INNER, OUTER, instance(), given).instances
    assert rendering.resources["copy"].objects[0]["data"] == {"size": "9"}


def test_recursion_stops_at_its_limits(render, monkeypatch):
    monkeypatch.setattr(limits, "RENDER_LEVELS", 1)
    outermost = rgd([{"id": "app", "template": instance()}], kind="Top")
    report = render(INNER, OUTER, outermost, instance(kind="Top"), recursive=True)
    assert [each.rgd for each in report.instances] == ["top", "app"]
    assert "render-incomplete" in rules_of(report)
    assert not report.ok


@pytest.mark.parametrize(("limit", "value"), [("CEL_STEPS", 50), ("RENDER_CHARACTERS", 500)])
def test_our_own_limits_are_not_blamed_on_kro(render, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    out = config_map("out", {"a": "${lists.range(500).map(n, 'no such key').join()}"})
    report = render(rgd([out]), instance())
    assert (rules_of(report), report.ok) == (["render-incomplete"], False)


def test_a_null_is_not_stored_in_a_status(render):
    status = {"note": "${held.data.?note}", "name": "${held.metadata.name}"}
    inner = rgd([config_map("held", {"other": "a"})], kind="Inner", status=status)
    nested = {"id": "inner", "template": manifest("Inner", "one", "kro.run/v1alpha1", spec={})}
    outer = rgd([nested], status={"fields": "${size(dyn(inner.status))}"})
    outermost, written = render(inner, outer, instance(), recursive=True).instances
    assert written.status == {"note": None, "name": "held"}
    assert outermost.status == {"fields": 3}  # with `state` and `conditions`
    (stored,) = render(inner, instance(kind="Inner"), stored=True).instances
    assert stored.status == {"name": "held"}
