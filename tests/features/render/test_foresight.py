"""What `check` and `render` say of committed instances, once their dependencies are ready."""

import os
import signal
import subprocess
import sys

import pytest
from rgd_files import config_map, instance, manifest, rgd, write

import kro_logic
from kro_logic.model import batch, jobs

RULES = ["render-stalled", "render-failed", "render-invalid-object", "shared-object"]
SPEC = {"note": "string", "count": "integer | default=0"}
NOTE = "${schema.spec.note}"
SERVICE = {
    "id": "service",
    "readyWhen": ["${has(service.status.loadBalancer)}"],
    "template": manifest("Service", "${schema.metadata.name}", spec={"ports": [{"port": 80}]}),
}
SITE = {"id": "site", "externalRef": manifest("ConfigMap", "site")}
CONTAINER = {"name": "web", "image": "web"}
FIXED = rgd([config_map("out", name="notice")])


def out(value="", **directives):
    return config_map("out", {"value": value}, "${schema.metadata.name}", **directives)


def nested(spec=None, name="${schema.metadata.name}-inner", id="inner", **directives):
    return {"id": id, "template": instance(spec, name, "Inner"), **directives}


@pytest.fixture
def check(tmp_path):
    def run(*documents, **options):
        write(tmp_path / "in.yaml", *documents)
        options = {"config": False, "select": RULES, "show_notes": True, **options}
        return kro_logic.check(tmp_path, **options).findings

    return run


def rated(findings):
    return [(each.rule, each.severity) for each in findings]


@pytest.mark.parametrize(
    ("resource", "rule", "severity"),
    [
        (out(NOTE), "stalled", "error"),
        (
            out("${service.status.conditions[0].type + schema.spec.note}"),
            "stalled",
            "error",
        ),
        (out("${site.data.region + schema.spec.note}"), "stalled", "error"),
        (out("${service.spec.clusterIP + string(1 / schema.spec.count)}"), "failed", "error"),
        (out(includeWhen=["${schema.spec.note == ''}"]), "failed", "error"),
        (config_map("out", name="Not ${schema.metadata.name}"), "invalid-object", "error"),
        (out(NOTE, includeWhen=["${site.data.mode == 'on'}"]), "stalled", "warning"),
        (out("${service.spec.clusterIP == 'None' ? schema.spec.note : ''}"), "stalled", "warning"),
        (out("${string(ip(site.data.network + '.1'))}"), "failed", "note"),
    ],
)
def test_a_fault_is_an_error_only_if_the_cluster_has_no_say(check, resource, rule, severity):
    (finding,) = check(rgd([SERVICE, SITE, resource], SPEC), instance())
    assert (finding.rule, finding.severity) == (f"render-{rule}", severity)
    assert finding.document == "demo" and "`demo`" in finding.message
    assert finding.related[0].span.line < finding.span.line


@pytest.mark.parametrize(
    "resource",
    [
        out("${service.status.loadBalancer.ingress[0].ip}"),
        out("${site.data.region}"),
        out("${site.data.?region.orValue(schema.spec.note)}"),
        out(NOTE, includeWhen=["${has(schema.spec.note)}"]),
        config_map("out", name="${site.data.name}-${service.status.loadBalancer.ingress[0].ip}"),
    ],
)
def test_an_instance_that_only_waits_is_fine(check, resource):
    assert not check(rgd([SERVICE, SITE, resource], SPEC), instance())


def test_a_rule_that_compares_a_constant_with_a_sample_claims_nothing(check):
    def scaler(least):
        target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
        spec = {"scaleTargetRef": target, "maxReplicas": least}
        template = manifest("HorizontalPodAutoscaler", "web", "autoscaling/v2")
        return {"id": "scaler", "template": template | {"spec": spec | {"minReplicas": 3}}}

    def pods(app):
        template = {"metadata": {"labels": {"app": app}}, "spec": {"containers": [CONTAINER]}}
        spec = {"selector": {"matchLabels": {"app": "web"}}, "template": template}
        return {"id": "pods", "template": manifest("Deployment", "web", "apps/v1", spec=spec)}

    assert not check(
        rgd([SITE, scaler("${int(site.data.most)}"), pods("${site.data.app}")]), instance()
    )
    certain = rgd([scaler("${size(schema.metadata.name) - 2}"), pods("${schema.metadata.name}")])
    assert rated(check(certain, instance())) == [("render-invalid-object", "error")] * 2


def test_a_reference_with_an_empty_name_fails(check):
    reference = {"id": "site", "externalRef": manifest("ConfigMap", NOTE)}
    definition = rgd([reference], {"note": 'string | default=""'})
    assert rated(check(definition, instance())) == [("render-failed", "error")]
    assert not check(definition, instance({"note": "site"}))


def test_a_failing_status_is_an_error_and_an_absent_one_is_not(check):
    status = {"absent": "${out.data.other}", "failing": "${1 / (size(out.metadata.name) - 4)}"}
    assert rated(check(rgd([out()], status=status), instance())) == [("render-failed", "error")]


def test_a_stall_in_a_nested_instance_is_its_parents_error(check):
    inner = rgd([out(NOTE)], SPEC, "Inner")
    (finding,) = check(inner, rgd([nested()]), instance())
    assert finding.severity == "error" and "nested `Inner default/demo-inner`" in finding.message
    assert not check(inner, rgd([nested({"note": "given"})]), instance())
    gated = rgd([SITE, nested(includeWhen=["${site.data.mode == 'on'}"])])
    assert rated(check(inner, gated, instance())) == [("render-stalled", "warning")]


def test_a_sample_stays_one_inside_a_nested_instance(check):
    inner = rgd([out("${string(ip(schema.spec.note))}")], SPEC, "Inner")
    for given, severity in (("${site.data.address}", "note"), ("${schema.metadata.name}", "error")):
        findings = check(inner, rgd([SITE, nested({"note": given})]), instance())
        assert rated(findings) == [("render-failed", severity)]


def test_a_wait_for_a_status_that_a_nested_instance_never_sets_is_a_stall(check):
    resources = [out("x", includeWhen=["${schema.spec.count > 0}"])]
    inner = rgd(resources, SPEC, "Inner", status={"value": "${out.data.value}"})
    for count, expected in ((0, [("render-stalled", "error")]), (1, [])):
        outer = rgd([nested({"count": count}), out("${inner.status.value}")])
        assert rated(check(inner, outer, instance())) == expected


def test_a_flux_variable_hides_only_what_reads_it(check):
    def severities(value):
        resource, spec = config_map("out", {"value": "$" + value}), SPEC | {"size": "string"}
        findings = check(rgd([resource], spec), instance({"size": "${SIZE}"}), flux=True)
        return [each.severity for each in findings]

    assert severities("${string(int(schema.spec.size))}") == ["note"]
    assert severities("${schema.spec.size + schema.spec.note}") == ["error"]


def test_a_flux_variable_gets_a_sample_of_its_fields_type(check):
    resource = config_map("out", {"value": "$${string(schema.spec.count)}"})
    assert not check(rgd([resource], SPEC), instance({"count": "${COUNT}"}), flux=True)


@pytest.mark.parametrize("form", ["${A:=%s}", "${A:-%s}", "${A:=${B=${C:=%s}}}"])
def test_the_default_of_a_flux_variable_is_checked_at_its_field(check, tmp_path, form):
    ports = [{"port": "$${schema.spec.count}"}]
    service = {"id": "service", "template": manifest("Service", "a", spec={"ports": ports})}
    assert not check(rgd([service], SPEC), instance({"count": form % 80}), flux=True)
    (finding,) = check(rgd([service], SPEC), instance({"count": form % 300000}), flux=True)
    assert finding.severity == "error"
    assert "count:" in (tmp_path / "in.yaml").read_text().splitlines()[finding.span.line - 1]
    wrong = instance({"count": form % "x"})
    (finding,) = check(rgd([service], SPEC), wrong, flux=True, select=["refusal"])
    assert (finding.rule, finding.fix) == ("invalid-instance", None)


def test_instances_do_not_share_an_object_by_a_default(check):
    both = [instance({"note": "${NAME:=data}"}, name) for name in ("one", "two")]
    assert not check(rgd([config_map("out", name="$" + NOTE)], SPEC), *both, flux=True)


def test_an_overlay_hides_only_what_it_patches(check, tmp_path):
    write(tmp_path / "base" / "demo.yaml", instance())
    write(tmp_path / "base" / "kustomization.yaml", {"resources": ["demo.yaml"]})
    for patch, severity in (({"note": "given"}, "note"), ({"count": 1}, "error")):
        write(tmp_path / "live" / "patch.yaml", instance(patch))
        overlay = {"resources": ["../base"], "patches": [{"path": "patch.yaml"}]}
        write(tmp_path / "live" / "kustomization.yaml", overlay)
        findings = check(rgd([out(NOTE)], SPEC), select=[*RULES, "render-waiting"])
        assert [each.severity for each in findings] == [severity]


def test_instances_share_an_object_only_within_a_folder_or_a_cluster(check, tmp_path):
    write(tmp_path / "a" / "one.yaml", instance(name="one"))
    write(tmp_path / "b" / "two.yaml", instance(name="two"))
    assert not check(FIXED)
    config = tmp_path / "kro-logic.toml"
    config.write_text('[clusters]\nmain = ["a/", "b/"]\n')
    (finding,) = check(FIXED, config=config)
    assert (finding.rule, finding.document) == ("shared-object", "two")


def test_the_steps_of_a_test_may_replace_an_instance(check, tmp_path):
    files = [write(tmp_path / f"{name}.yaml", instance()) for name in ("first", "second")]
    assert rated(check(FIXED)) == [("shared-object", "error")]
    steps = [{"try": [{"apply": {"file": os.path.basename(file)}}]} for file in files]
    test = manifest("Test", "update", "chainsaw.kyverno.io/v1alpha1", spec={"steps": steps})
    write(tmp_path / "chainsaw-test.yaml", test)
    assert not check(FIXED)


def test_an_object_without_a_namespace_is_shared_across_namespaces(check):
    spaces = rgd([{"id": "space", "template": manifest("Namespace", "${schema.metadata.name}")}])
    instances = [instance(metadata={"namespace": name}) for name in "ab"]
    assert rated(check(spaces, *instances)) == [("shared-object", "error")]
    assert not check(FIXED, *instances)


@pytest.mark.parametrize("name", ["${site.data.name}", "c-${schema.metadata.uid}"])
def test_names_from_the_cluster_are_not_taken_as_equal(check, name):
    assert not check(rgd([SITE, config_map("out", name=name)]), instance(name="a"), instance())


def test_generated_names_are_not_taken_as_equal(check):
    unnamed = instance() | {"metadata": {"generateName": "demo-"}}
    assert not check(rgd([out()]), unnamed, unnamed)


def test_two_nested_instances_cannot_share_an_object(check):
    inner = rgd([config_map("out", name="notice")], kind="Inner")
    outer = rgd([nested(name="a", id="a"), nested(name="b", id="b")])
    (finding,) = check(inner, outer, instance())
    assert "renders `ConfigMap default/notice` twice" in finding.message


def test_render_fails_on_what_a_wait_or_a_nested_instance_hides(tmp_path):
    def errors(*documents):
        report = kro_logic.render(write(tmp_path / "in.yaml", *documents), config=False)
        found = [each.rule for each in report.findings if each.severity == "error"]
        assert report.ok == (not found)
        return found

    behind = rgd([SERVICE, out("${service.metadata.name + schema.spec.note}")], SPEC)
    assert errors(behind, instance()) == ["render-stalled"]
    assert errors(behind, instance({"note": "given"})) == []
    assert errors(rgd([out(NOTE)], SPEC, "Inner"), rgd([nested()]), instance()) == [
        "render-stalled"
    ]
    assert errors(FIXED, instance(name="a"), instance(name="b")) == ["shared-object"]


@pytest.mark.skipif(sys.platform != "linux", reason="the patch reaches only a forked worker")
def test_an_instance_whose_rgd_was_not_compiled_is_unknown(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_IN_PROCESS", 1)
    own = os.getpid()

    def die(*_, **__):
        assert os.getpid() != own
        os.kill(os.getpid(), signal.SIGKILL)

    monkeypatch.setattr(batch.Batch, "__init__", die)
    report = kro_logic.render(write(tmp_path / "in.yaml", FIXED, instance()), config=False)
    assert (report.instances[0].outcome, report.ok) == ("unknown", False)


def run_python(*words, **streams):
    return subprocess.run([sys.executable, *words], stdout=subprocess.PIPE, text=True, **streams)


def test_a_wait_is_told_once_where_both_streams_meet(tmp_path):
    file = write(tmp_path / "in.yaml", rgd([SERVICE]), instance())
    for stderr in (subprocess.STDOUT, subprocess.DEVNULL):
        said = run_python("-m", "kro_logic", "render", "--isolated", file, stderr=stderr).stdout
        assert said.count("waits for `service.status`") == 1


def test_without_instances_nothing_is_loaded_for_them(tmp_path):
    code = "import sys, kro_logic; kro_logic.check(sys.argv[1], config=False); print(*sys.modules)"
    loaded = run_python("-c", code, write(tmp_path / "in.yaml", FIXED)).stdout
    assert "kro_logic.features.check" in loaded and "kro_logic.features.render" not in loaded
