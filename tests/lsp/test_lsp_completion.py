"""What the server offers, in text that is half written."""

import pytest
import yaml
from editing import APP, INSTANCE, PARENT, app, applied
from schema_samples import crd

SIZE = {"type": "string", "enum": ["small", "1"], "description": "How large it is."}
WIDGET = yaml.safe_dump(crd(kind="Widget", size=SIZE))


def check(found, words):
    """A word after `-` must not be offered."""
    assert {word for word in words.split() if word[0] != "-"} <= found.keys()
    assert found.keys().isdisjoint(word[1:] for word in words.split() if word[0] == "-")


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("${‸}", "schema service size has json.marshal cel.bind -config -runtime -each"),
        ("${sch‸", "schema"),
        ("${schema.spec.‸}", "image replicas ports -schema -size"),
        ("${schema.spec.‸", "image"),
        ('"${schema.spec.im‸', "image"),
        ("'a ${schema.metadata.name} b ${schema.spec.main.‸", "number protocol"),
        ("${schema.metadata.‸}", "namespace -__namespace__"),
        ("${schema.spec.?‸}", "note"),
        ("${schema.spec.?main.‸}", "number orValue optMap -map"),
        ("${service.status.loadBalancer.ingress[0].‸}", "hostname"),
        ("${schema.spec.image.‸}", "startsWith lowerAscii -join -map -int"),
        ("${schema.spec.ports.‸}", "map filter size -startsWith -join -optMap"),
        ("${schema.spec.ports.map(p, ‸", "p schema"),
        ("${schema.spec.ports.map(p, {'a': [p.‸", "number"),
        ("${schema.spec.ports.map(p, p.protocol).‸", "join"),
        ("${has(schema.spec.‸) ? 1 : 2}", "note"),
        ("${has(‸", "schema"),
        ("${true ? schema.spec.‸", "note"),
        ("${true ? 'a' : schema.spec.‸", "note"),
        ("${json.‸", "marshal -size -json.marshal"),
        ("|\n            é😀\n            x: ${schema.spec.‸\n            more", "image"),
        (">-\n            ${schema.spec.image +\n            schema.spec.‸}", "note"),
        ("${'schema.‸'}", "-spec -schema"),
        ("${schema.spec.image} schema.‸", "-spec -schema"),
        ("x # ${schema.‸", "-spec"),
        ("${schema.spec.main.protocol == ‸", "TCP UDP schema"),
        ("${schema.spec.main.protocol != 'T‸'}", "TCP UDP -schema"),
        ('${schema.spec.ports.all(p, p.protocol == "‸', "TCP"),
        ("${schema.spec.image == '‸'}", "-TCP -schema"),
    ],
)
async def test_in_an_expression(editor, value, words):
    check(await editor.completions(app(value)), words)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("sessionAffinity: None", "‸", "ports selector -clusterIP"),
        ("sessionAffinity: None", "ses‸", "sessionAffinity"),
        ("sessionAffinity: None", "ses‸sionAffinity: None", "sessionAffinity"),
        ("sessionAffinity: None", "sessionAffinity: ‸", "ClientIP None"),
        ("sessionAffinity: None", "ports:\n            - ‸", "port targetPort"),
        ("sessionAffinity: None", "publishNotReadyAddresses: ‸", "true false"),
        ("sessionAffinity: None", "ports: [{name: 'a}', ‸", "port -name"),
        ("sessionAffinity: None", "ports: [{‸}]", "port"),
        ("sessionAffinity: None", 'selector: {a: "${schema.‸', "spec"),
        ("sessionAffinity: None", "ipFamilies:\n            - ‸", "IPv4"),
        ("  name: app", "  name: app\n  ‸", "labels -name"),
        ("note: string", "note: string | required=‸", "true false"),
        ("note: string", "note: string | default=‸", "-true"),
        ("note: string", "note: boolean | default=‸", "true false"),
        ("default=TCP", "default=‸", "TCP UDP"),
        ("default=TCP", 'default="U‸"', "UDP"),
        ("${config.metadata.name}", "${config.data.‸}", "image size -name"),
        ("kind: Service", "kind: ‸", "Secret -Deployment"),
        ("v1\n        kind: Service", "‸\n        kind: Deployment", "apps/v1 -v1"),
        ("- id: service", "- id: service\n      ‸", "includeWhen readyWhen forEach -id"),
        ("- id: service", "- id: service\n      readyWhen:\n        - ${‸", "service -schema"),
        ("- id: service", "- id: service\n      forEach:\n        - a: ${‸", "schema -service"),
        ("  resources:\n", "  resources:\n    - id: new\n      template:\n        ‸\n", "kind"),
        ("note: string", "note: ‸", "string integer Port map[string]"),
        ("note: string", "note: '[]‸'", "Port"),
        ("note: string", "note: string | ‸", "required pattern -minItems"),
        ("note: string", "note: integer | required=true m‸", "minimum -pattern -required"),
        ("note: string", 'note: string | description="a ‸', "-pattern"),
    ],
)
async def test_outside_expressions(editor, old, new, words):
    check(await editor.completions(APP.replace(old, new)), words)


@pytest.mark.parametrize(
    "mistake",
    [
        ("  name: app", '  name: "app'),
        ("  name: app", "  name: app\n  labels: {a: b"),
        ("note: string", "note string"),
        ("note: string", "  note: string"),
        ("clusterIP: None", "clusterIP: ${a ? b : c}"),
        ("clusterIP: None", "\tclusterIP: None"),
        ("clusterIP: None", "clusterIP: ${nothing +}"),
    ],
)
async def test_beside_a_mistake(editor, mistake):
    check(await editor.completions(app("${schema.spec.‸").replace(*mistake)), "image")


async def test_an_iterator_is_in_scope(editor):
    loop = "- id: config\n      forEach:\n        - port: ${schema.spec.ports}"
    check(await editor.completions(app("${port.‸}").replace("- id: config", loop)), "number")


async def test_a_choice_replaces_what_is_typed(editor):
    text = app('"😀 ${schema.spec.im‸}"').replace("\n", "\r\n")
    item = (await editor.completions(text))["image"]
    assert "😀 ${schema.spec.image}" in applied(editor.texts["app.yaml"], [item.text_edit])
    assert (item.detail, item.documentation.value) == ("string", r"What \*it\* runs")


@pytest.mark.parametrize(
    ("marked", "label", "result"),
    [
        ("${schema.spec.i‸mage}", "note", "${schema.spec.note}"),
        ("${‸schema.spec.image}", "size", "${sizeschema.spec.image}"),
        ("session‸Affinity: None", "type", "type: None"),
    ],
)
async def test_a_choice_within_a_word_replaces_all_of_it(editor, marked, label, result):
    plain = marked.replace("‸", "")
    item = (await editor.completions(APP.replace(plain, marked)))[label]
    assert applied(APP, [item.text_edit]) == APP.replace(plain, result)


async def test_a_compared_value_is_quoted_once(editor):
    for typed, inserted in (("‸", '"TCP"'), ("'‸'", "TCP")):
        found = await editor.completions(app("${schema.spec.main.protocol == " + typed + "}"))
        assert found["TCP"].text_edit.new_text == inserted


async def test_a_reserved_word_is_escaped_only_if_it_must_be(editor):
    text = app("${schema.spec.‸}").replace("note:", "in: string\n      namespace:")
    found = await editor.completions(text)
    assert [found[key].text_edit.new_text for key in ("in", "namespace")] == ["__in__", "namespace"]


async def test_functions_are_those_of_the_release(editor):
    editor.save({"kro-logic.toml": 'kro-version = "0.8.5"'})
    check(await editor.completions(app("${‸}")), "size -json.marshal")


async def test_other_kinds_of_the_project(editor):
    editor.save({"app.yaml": APP, "widget.yaml": WIDGET})
    check(await editor.completions(INSTANCE + "  ‸", "shop.yaml"), "replicas note -image")
    check(await editor.completions(INSTANCE + "      protocol: ‸", "shop.yaml"), "TCP UDP")
    check(await editor.completions(INSTANCE.replace("App", "‸"), "shop.yaml"), "App -Widget")
    check(await editor.completions(PARENT + "          ‸", "stack.yaml"), "replicas")
    check(
        await editor.completions(PARENT.replace("status.address", "status.‸"), "stack.yaml"),
        "address",
    )
    widget = PARENT.replace(
        "kro.run/v1alpha1\n        kind: App", "example.com/v1\n        kind: Widget"
    )
    check(await editor.completions(widget.replace("Widget", "‸"), "stack.yaml"), "Widget -App")
    found = await editor.completions(widget.replace("image: nginx", "‸"), "stack.yaml")
    assert found["size"].documentation.value == "How large it is."
    found = await editor.completions(widget.replace("image: nginx", "size: ‸"), "stack.yaml")
    assert found["1"].text_edit.new_text in ('"1"', "'1'")


async def test_a_new_file(editor):
    skeleton = (await editor.completions("Res‸\n"))["ResourceGraphDefinition"].text_edit
    text = applied("Res\n", [skeleton]).rstrip() + "\n    - ‸"
    check(await editor.completions(text), "id template")
    check(await editor.completions("apiVersion: kro.run/v1alpha1\n‸"), "kind")
    check(await editor.completions("kind: ResourceGraphDefinition\n‸"), "apiVersion")
    for above in ("", "# A comment\n", APP + "---\n"):
        check(await editor.completions(above + "‸"), "ResourceGraphDefinition apiVersion")


async def test_other_yaml_is_left_alone(editor):
    assert not await editor.completions("apiVersion: v1\nkind: Service\nspec:\n  ‸", "other.yaml")
    assert not await editor.completions("apiVersion: v1\nkind: ‸", "other.yaml")
    assert not await editor.completions("run: ${‸", "other.yaml")
    assert not await editor.completions("apiVersion: v1\nkind: Service\n---\n‸", "other.yaml")


async def test_several_documents_in_one_file(editor):
    text = "---\n".join(["broken: [\n", APP, PARENT.replace("spec.image}", "spec.‸"), INSTANCE])
    check(await editor.completions(text), "replicas")
    check(await editor.completions(f"{APP}---\n{INSTANCE}  ‸\n---\n{PARENT}"), "replicas -image")


async def test_an_rgd_that_is_escaped_for_flux(editor):
    editor.save({"kro-logic.toml": "flux = true"})
    escaped = APP.replace("${", "$${")
    for value in ("$${schema.spec.‸}", "$${schema.spec.‸", "${cluster}-$${schema.spec.‸}"):
        check(await editor.completions(escaped.replace("HERE: x", f"a: {value}")), "image")


async def test_a_kind_without_a_schema_leaves_the_rest(editor):
    text = app("${‸}").replace("kind: Service", "kind: Unheard")
    check(await editor.completions(text), "schema service")
