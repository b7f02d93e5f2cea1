"""`kro-logic rbac`."""

import json
from pathlib import Path

import pytest
import yaml
from rbac_cases import LABEL, MANAGE, RBAC, binding, resources, rights, role, rule
from rgd_files import config_map, instance, manifest, rgd, write

import kro_logic
from kro_logic.cli.main import main

pytestmark = pytest.mark.usefixtures("in_repository")

OF_INSTANCES = [
    rule("kro.run", "apps", "get list watch patch"),
    rule("kro.run", "apps/status", "update"),
]
SPEC = {
    "text": "string",
    "texts": "[]string",
    "flag": "boolean",
    "level": 'string | enum="view,edit"',
}
PODS = [rule("", "pods", "get")]
WIDGET = manifest("Widget", "a", "example.com/v1")


def least(*templates):
    return kro_logic.rbac(write(Path("app.yaml"), rgd(resources(*templates), SPEC)))


def further(*templates):
    """The rights beyond those on its instances and on managing roles and bindings."""
    found = least(*templates)
    assert found.ok, found.gaps
    listed = set(rights(found.manifest["rules"])) - set(rights(OF_INSTANCES))
    return {each for each in listed if each[0] != RBAC or each[2] not in MANAGE}


def reference(**metadata):
    return {"id": "a", "externalRef": {"apiVersion": "v1", "kind": "Secret", "metadata": metadata}}


@pytest.mark.parametrize(
    ("entry", "verbs"),
    [
        (manifest("Secret", "a"), MANAGE),
        (
            {
                "id": "a",
                "forEach": [{"x": "${schema.spec.texts}"}],
                "template": manifest("Secret", "${x}"),
            },
            "list watch create patch delete",
        ),
        (reference(name="a"), "get list watch"),
        (reference(selector={"matchLabels": {"a": "b"}}), "list watch"),
        (config_map("a"), ""),  # the chart grants it
    ],
)
def test_each_sort_of_resource_has_its_verbs(entry, verbs):
    assert further(entry) == set(rights([rule("", "secrets", verbs)]))


@pytest.mark.parametrize(
    ("templates", "rules"),
    [
        ([role("a", PODS), binding("b", "a", "Role")], PODS),
        ([role("${schema.spec.text}-a", PODS), binding("b", "${r0.metadata.name}", "Role")], PODS),
        ([role("a", PODS), binding("b", "a")], [*PODS, rule(RBAC, "clusterroles", "bind", "a")]),
        (
            [role("a", PODS), binding("b", "a", "Role", metadata={"namespace": "other"})],
            [*PODS, rule(RBAC, "roles", "bind", "a")],
        ),
        (
            [
                {"id": "a", "includeWhen": ["${schema.spec.flag}"], "template": role("a", PODS)},
                binding("b", "a", "Role"),
            ],
            [*PODS, rule(RBAC, "roles", "bind", "a")],
        ),
        (
            [role("a", [*PODS, rule("", "*", "get"), rule("", "configmaps", "patch")])],
            [rule("", "*", "get")],
        ),
        ([role("a", [rule("", "pods", "get", "x y")])], [rule("", "pods", "get", "x y")]),
        ([role("a", [rule("", "pods", "get", "x ${schema.spec.text}")])], PODS),
        ([role("a", [PODS[0] | {"resourceNames": '${schema.spec.flag ? ["x"] : []}'}])], PODS),
        (
            [role("a", [PODS[0] | {"verbs": '${schema.spec.flag ? ["get"] : ["list"]}'}])],
            [rule("", "pods", "get list")],
        ),
        (
            [binding("b", "x-${schema.spec.level}")],
            [rule(RBAC, "clusterroles", "bind", "x-view x-edit")],
        ),
    ],
)
def test_roles_and_bindings_take_the_narrowest_way(templates, rules):
    assert further(*templates) == set(rights(rules))
    assert not least(*templates).cautions


@pytest.mark.parametrize(
    ("templates", "rules"),
    [
        ([binding("b", "${schema.spec.text}")], [rule(RBAC, "clusterroles", "bind")]),
        ([role("a", [rule("*", "*", "*")])], [rule("*", "*", "*")]),
        ([binding("b", "cluster-admin")], [rule(RBAC, "clusterroles", "bind", "cluster-admin")]),
        (
            [binding("b", "a") | {"roleRef": "${dyn(schema.spec.text)}"}],
            [rule(RBAC, "roles clusterroles", "bind")],
        ),
        (
            [role("a", [PODS[0] | {"verbs": "${schema.spec.texts}"}]), binding("b", "a", "Role")],
            [rule(RBAC, "roles", "escalate bind", "a")],
        ),
        (
            [role("${schema.spec.text}", "${dyn(schema.spec.texts)}")],
            [rule(RBAC, "roles", "escalate")],
        ),
        ([role("a", ["${dyn(schema.spec.text)}"])], [rule(RBAC, "roles", "escalate", "a")]),
        (
            [role("a", [rule("", *[" ".join(f"x{n}" for n in range(30))] * 3)])],
            [rule(RBAC, "roles", "escalate", "a")],
        ),
    ],
)
def test_a_sweeping_right_comes_with_a_caution(templates, rules):
    assert further(*templates) == set(rights(rules))
    assert least(*templates).cautions


def test_an_rgd_whose_kind_is_used_is_included_and_no_other():
    write(Path("inner.yaml"), rgd(resources(manifest("Secret", "a")), kind="Policy"))
    write(Path("other.yaml"), rgd(resources(manifest("Service", "a")), kind="Other"))
    found = further(instance(kind="Policy"))
    assert {each[1] for each in found} == {"policies", "policies/status", "secrets"}


def test_a_plural_comes_from_the_crd_or_is_told_as_a_guess(capsys):
    assert "a plural is a guess: `widgets.example.com`" in " ".join(least(WIDGET).cautions)
    assert main(["rbac"]) == 1  # with no schema, it has no verdict
    assert "# without a CRD, a plural" in capsys.readouterr().out
    Path("schemas/example.com").mkdir(parents=True)
    Path("schemas/example.com/widget_v1.json").write_text('{"type": "object"}')
    (gap,) = kro_logic.rbac("app.yaml", schemas=["schemas"]).cautions
    assert "is a guess" in gap
    command = ["rbac", "app.yaml", "--schemas", "schemas"]
    assert (main(command), main([*command, "--fail-on", "warning"])) == (0, 1)
    version = {"name": "v1", "served": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
    names = {"kind": "Widget", "plural": "widgetry"}
    spec = {"group": "example.com", "names": names, "scope": "Namespaced", "versions": [version]}
    write(
        Path("crd.yaml"),
        manifest("CustomResourceDefinition", "a", "apiextensions.k8s.io/v1", spec=spec),
    )
    assert {each[1] for each in further(WIDGET)} == {"widgetry"}


def test_what_is_refused_or_unreadable_is_told(capsys):
    (gap,) = least(manifest("Secret", "${nothing}"), role("a", 1), {"id": "b"}).gaps
    assert "app.yaml is refused" in gap
    least()
    Path("broken.yaml").write_text(
        "apiVersion: kro.run/v1alpha1\nkind: ResourceGraphDefinition\na: ["
    )
    assert main(["rbac", "--format", "json"]) == 1
    assert "broken.yaml" in capsys.readouterr().err
    assert main(["rbac", "broken.yaml"]) == main(["rbac", "--name", "a/b"]) == 2


def test_the_output_is_stable_and_satisfies_the_check(capsys):
    templates = [role("a", PODS), binding("b", "view"), manifest("Secret", "a")]
    least(*templates)
    assert main(["rbac"]) == 0
    text = capsys.readouterr().out
    assert yaml.safe_load(text)["metadata"] == {"name": "kro:controller:app", "labels": LABEL}
    assert least(*reversed(templates)).manifest == yaml.safe_load(text)
    assert main(["rbac", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out) == yaml.safe_load(text)
    Path("role.yaml").write_text(text)
    assert not kro_logic.check(select=["repository"], show_notes=True).findings
