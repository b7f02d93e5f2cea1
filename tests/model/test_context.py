"""A path is checked in its project, and only what was named is reported on."""

import os

import pytest
from workspace import MISSPELT, rgd, write

from kro_logic import check, render
from kro_logic.base.spelling import is_slip
from kro_logic.cli.main import main
from kro_logic.project import inputs

pytestmark = pytest.mark.usefixtures("in_repository")

GADGET = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties: {spec: {type: object, properties: {name: {type: string}}}}
"""


def instance(kind="Web", api_version="kro.run/v1alpha1", spec="{}"):
    return f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: one}}\nspec: {spec}\n"


def user(name, api_version, kind, field="name"):
    head = rgd(name).partition("        apiVersion: v1\n")[0]
    body = instance(kind, api_version, f"{{{field}: a}}")
    body = body.replace("name: one", 'name: "${schema.metadata.name}"')
    return head + "".join(f"        {line}\n" for line in body.splitlines())


def found(*paths, **settings):
    report = check(paths, ignore="lint", **settings)
    return [(each.severity, each.rule, each.span.file) for each in report.findings]


def test_an_instance_finds_its_rgd_and_nothing_else_is_reported():
    write({"rgds/web.yaml": rgd(), "rgds/api.yaml": rgd("api", MISSPELT), "b.yaml": "kind: ["})
    write({"apps/a.yaml": instance(spec="{port: many}")})
    assert found("apps") == [("error", "invalid-instance", "apps/a.yaml")]
    assert [each.file for each in check("apps/a.yaml").documents] == ["apps/a.yaml"]
    assert found("apps", config=False) == [("warning", "unchecked-instance", "apps/a.yaml")]
    assert found("apps", exclude="rgds") == [("warning", "unchecked-instance", "apps/a.yaml")]


def test_definitions_are_found_through_each_other(monkeypatch):
    write({"crds/g.yaml": GADGET, "x/inner.yaml": user("inner", "example.com/v1", "Gadget")})
    write(
        {"y/outer.yaml": user("outer", "kro.run/v1alpha1", "Inner"), "z/a.yaml": instance("Outer")}
    )
    monkeypatch.chdir("z")
    assert found("../y") == found("a.yaml") == []
    kinds = [each.objects[0]["kind"] for each in render("a.yaml", recursive=True).instances]
    assert kinds == ["Inner", "Gadget"]
    write({"b.yaml": user("b", "example.com/v1", "Gadget", "nmae")})
    assert found("b.yaml") == [("error", "template-field", "b.yaml")]


def test_the_project_ends_at_its_configuration():
    write({"red/kro-logic.toml": "", "red/a.yaml": instance(spec="1"), "blue/web.yaml": rgd()})
    assert found("red/a.yaml") == [("warning", "unchecked-instance", "red/a.yaml")]


def test_the_project_is_not_searched_when_nothing_is_lacking(monkeypatch):
    write({"a/web.yaml": rgd() + "---\n" + instance(), "a/map.yaml": instance("ConfigMap", "v1")})
    monkeypatch.setattr(inputs.Reading, "others", property(lambda _: pytest.fail("searched")))
    assert found("a") == []


@pytest.mark.parametrize(
    "broken", [rgd(value=MISSPELT), rgd() + "\t", rgd().replace("\nspec:", "\n---\nspec:")]
)
def test_an_instance_of_a_broken_rgd_fails(broken):
    write({"web.yaml": broken, "a.yaml": instance()})
    assert [(severity, file) for severity, _, file in found("a.yaml")] == [("error", "a.yaml")]


def test_a_refused_provider_is_told_of_once():
    write({"web.yaml": rgd(value=MISSPELT), "a.yaml": user("a", "kro.run/v1alpha1", "Web")})
    assert found("a.yaml") == [("warning", "refused-provider", "a.yaml")]
    assert found(".") == [("error", "unknown-field", "web.yaml")]


@pytest.mark.parametrize(
    ("kind", "api_version"),
    [
        ("Wbe", "kro.run/v1alpha1"),
        ("web", "kro.run/v1alpha1"),
        ("Web", "kro.run/v1"),
        ("Web", "kro.rnu/v1alpha1"),
        ("Web", "kro.io/v1alpha1"),
        ("Web", "v1alpha1"),
        ("Web", "v1"),
    ],
)
def test_a_misspelling_of_a_kind_defined_here_is_an_error(kind, api_version):
    write({"web.yaml": rgd(), "a.yaml": instance(kind, api_version)})
    for path in (".", "a.yaml"):
        assert [(severity, file) for severity, _, file in found(path)] == [("error", "a.yaml")]


def test_another_name_is_no_slip():
    assert all(is_slip(each, "WebShop") for each in ("Webshop", "WebShops", "WbeShop", "WebSop"))
    pairs = [("AKSCluster", "EKSCluster"), ("WebV2", "WebV1"), ("Workshop", "Webshop")]
    assert not any(is_slip(*pair) for pair in pairs)


def test_a_refused_crd_that_nothing_uses_is_a_warning_beside_rgds():
    old = GADGET.replace("k8s.io/v1", "k8s.io/v1beta1")
    write({"old/a.yaml": old, "old/b.yaml": old, "c.yaml": GADGET.replace("gadgets.", "x.")})
    assert {severity for severity, *_ in found(".")} == {"error"}
    write({"web.yaml": rgd()})
    assert found(".") == [
        ("warning", "crd-names", "c.yaml"),
        ("warning", "crd-api-version", "old/a.yaml"),
    ]
    assert ("error", "crd-names", "c.yaml") in found(".", "c.yaml")
    os.remove("web.yaml")
    write({"a.yaml": user("a", "example.com/v1", "Gadget")})
    assert {severity for severity, *_ in found(".")} == {"error"}


def test_an_rgd_cannot_install_a_crd_that_it_uses():
    own = "    - id: crd\n      template:\n" + "".join(
        f"        {x}\n" for x in GADGET.splitlines()
    )
    write({"a.yaml": user("a", "example.com/v1", "Gadget") + own})
    (finding,) = check(select="input").findings
    assert "install it apart" in finding.help[0]


def test_an_rgd_with_no_resources_has_no_unused_fields():
    write({"a.yaml": rgd().partition("  resources:")[0]})
    assert check(select="unused-field").findings == ()


def test_other_commands_use_the_project_too(capsys):
    write({"crds/g.yaml": GADGET, "x/inner.yaml": user("inner", "example.com/v1", "Gadget")})
    write({"y/outer.yaml": user("outer", "kro.run/v1alpha1", "Inner")})
    case = "{name: a, instance: {apiVersion: kro.run/v1alpha1, kind: Outer, spec: {}}"
    write({"t/a.kro-test.yaml": f"tests: [{case}, expect: {{outcome: rendered}}}}]"})
    labels = (
        "--rules builtin:required-labels --parameter required-labels.labels=team --fail-on never"
    )
    for command in (
        "crd y",
        "graph y",
        "test t",
        f"check y {labels}",
    ):
        assert main(command.split()) == 0
    assert "x/inner.yaml" not in capsys.readouterr().out
    # Data flows on into a nested RGD, so its facts belong to the answer.
    assert main(["facts", "y"]) == 0 and "x/inner.yaml" in capsys.readouterr().out
    assert main(["types", "show", "y#settings"]) == 0
