"""References, and `kro-logic types show`, `compare`, `classes` and `survey`."""

import csv
import io
import json
import random
from itertools import combinations
from pathlib import Path

import pytest
from checkout import ROOT
from random_schemas import random_schema
from rgd_files import config_map, manifest, rgd, write
from schema_samples import crd_of

import kro_logic
from kro_logic.base.options import Options, UsageError
from kro_logic.cli.main import main
from kro_logic.features.types.references import References
from kro_logic.search.subtyping.relations import relate

pytestmark = pytest.mark.usefixtures("in_repository")

SHOP = str(ROOT / "fixtures" / "types" / "shop.yaml")
RECURSIVE = {
    "Tree": {"value": "integer | default=1", "left": "Tree", "right": "Tree"},
    "Even": {"value": "integer", "left": "Odd", "right": "Odd"},
    "Odd": {"value": "integer | maximum=9", "left": "Even", "right": "Even"},
    "Words": {"value": "string", "left": "Words", "right": "Words"},
    "Lists": "[]Lists",
    "Pairs": "[][]Pairs",
    "Maps": "map[string]Maps",
    "Holder": {"held": "Lists"},
    "Keeper": {"held": "Maps"},
    "Endless": {"next": "Endless | required=true"},
    "Alias": "Alias",
    "Broken": {"a": "strnig"},
}


@pytest.fixture
def references(in_repository):
    odd = {"type": "object", "properties": {"a.b": {"type": "boolean"}}}
    write(Path("widget.yaml"), crd_of(odd))
    write(Path("trees.yaml"), rgd([], types=RECURSIVE))
    user = rgd([config_map("map")], {"a": "string"}, "Two", status={"uid": "${map.metadata.uid}"})
    write(Path("two.yaml"), rgd([], {"a": "integer"}, "One"), user)
    return References(Options(schemas=("widget.yaml",)))


def test_references(references):
    expected = {
        f"{SHOP}#Port": "integer",
        f"{SHOP}#spec.settings[].name": "string",
        f"{SHOP}#schema.metadata.labels.team": "string",
        f"{SHOP}#web.spec.template.spec.containers[0].ports": "array",
        f"{SHOP}#Shop.spec.useFallback": "boolean",
        f"{SHOP}#map[string]Port": "object",
        f"{SHOP}#Port | maximum=80": "integer",
        SHOP: "object",
        "two.yaml#one:spec.a": "integer",
        "two.yaml#two:status.uid": "string",
        "widget.yaml": "object",
        'Widget.spec["a.b"]': "boolean",
        'example.com/v1/Widget.spec["a.b"]': "boolean",
        "v1/ConfigMap.data[*]": "string",
        "Deployment.spec.paused": "boolean",
        "float": "number",
        'string | description="see #1 in a.yaml"': "string",
        "{a: '[]string'}": "object",
    }
    assert {each: references.resolve(each).schema["type"] for each in expected} == expected


def test_references_that_name_nothing(references):
    expected = {
        f"{SHOP}#Endpiont": "did you mean `Endpoint`",
        f"{SHOP}#spec.primray": "did you mean `primary`",
        f"{SHOP}#spec.settings.name": "is a list",
        f"{SHOP}#spec.replicas[]": "not a list or a map",
        f"{SHOP}#spec..a": "cannot read",
        f"{SHOP}#status": "has no type",
        "two.yaml#spec": "fits several RGDs",
        "absent.yaml#Port": "does not exist",
        "Deploymnet": "did you mean `apps/v1/Deployment`",
        "HorizontalPodAutoscaler": "autoscaling/v2",
        "trees.yaml#Broken": "strnig",
        "trees.yaml#Alias": "has a mistake",
        "string | minLenght=1": "minLenght",
        "[]integer | default=[1,]": "not JSON",
        "{a: [": "cannot read",
        "": "no ",
    }
    for reference, message in expected.items():
        with pytest.raises(UsageError, match=message):
            references.resolve(reference)


def verdicts(answers):
    return " ".join(answer.holds for answer in answers.values())


def test_recursive_types_compare_coinductively(references):
    # nominal, same_shape, assignable, subtype
    expected = {
        ("Tree", "Tree"): "yes yes yes yes",
        ("Even", "Tree"): "no yes yes yes",
        ("Tree", "Even"): "no yes yes no",
        ("Tree", "Words"): "no no no no",
        ("Lists", "Pairs"): "yes yes yes yes",
        ("Lists", "Maps"): "no no no no",
        ("Holder", "Keeper"): "no no no no",
        ("Endless", "Words"): "no no no yes",
    }
    pairs = [tuple(references.resolve(f"trees.yaml#{name}") for name in pair) for pair in expected]
    found = dict(zip(expected, relate(pairs), strict=True))
    assert {pair: verdicts(answers) for pair, answers in found.items()} == expected
    difference = found["Tree", "Even"]["subtype"].first
    assert (difference.path, difference.counterexample.value) == (
        "left.value",
        {"left": {"value": 10}},
    )


def test_objects_are_named_by_path():
    primary = f"{SHOP}#spec.primary"
    assert (
        verdicts(kro_logic.compare(primary, f"{SHOP}#schema.spec.primary").forward)
        == "yes yes yes yes"
    )
    assert verdicts(kro_logic.compare(primary, f"{SHOP}#spec.fallback").forward) == "no yes yes yes"


def test_built_in_kinds_are_replayed_as_the_server_decodes_them():
    quantity = "Pod.spec.containers[].resources.limits[*]"
    references = References(Options())
    expected = {
        ("integer", "Deployment.spec.replicas"): "no",
        ("integer | minimum=0 maximum=9", "Deployment.spec.replicas"): "yes",
        ("string", quantity): "no",
        ('string | enum="1Gi,500m"', quantity): "yes",
        ("{value: string}", "Pod.spec.containers[].env[]"): "no",
        ("object", "ControllerRevision.data"): "yes",
    }
    found = relate([tuple(map(references.resolve, pair)) for pair in expected], ["subtype"])
    assert dict(zip(expected, map(verdicts, found), strict=True)) == expected


def test_show_as_json_points_back_at_a_recursive_type(references, capsys):
    assert main(["types", "show", "trees.yaml#Holder", "--format", "json"]) == 0
    held = json.loads(capsys.readouterr().out)["schema"]["properties"]["held"]
    assert held["items"] == {"$ref": "#/properties/held"}


def test_a_type_that_doubles_at_each_level_is_compared_but_not_printed(capsys, monkeypatch):
    monkeypatch.setattr("kro_logic.base.limits.SHOWN_TYPE_NODES", 1000)
    types = {
        f"{side}{n}": {"a": f"{side}{n + 1}", "b": f"{side}{n + 1}"}
        for side in "LR"
        for n in range(40)
    }
    write(Path("wide.yaml"), rgd([], types=types | {"L40": "integer", "R40": "float"}))
    comparison = kro_logic.compare("wide.yaml#L0", "wide.yaml#R0")
    assert (comparison.forward["subtype"].holds, comparison.backward["subtype"].holds) == (
        "yes",
        "no",
    )
    assert main(["types", "show", "wide.yaml#L0"]) == 2
    assert "--depth" in capsys.readouterr().err


def test_classes_of_recursive_types(references):
    classes = kro_logic.type_classes("trees.yaml").classes
    names = [
        {each.reference.rpartition(":")[2] for each in found.members if each.origin == "custom"}
        for found in classes
    ]
    assert sorted(map(sorted, filter(None, names))) == [
        *(["Endless"], ["Even", "Odd", "Tree"], ["Holder"], ["Keeper"]),
        *(["Lists", "Pairs"], ["Maps"], ["Words"]),
    ]


def test_classes_agree_with_comparing_each_pair():
    rng = random.Random(4)
    fields = {
        f"f{n}": {"type": "object", "properties": {"x": random_schema(rng, depth=1)}}
        for n in range(25)
    }
    write(Path("widget.yaml"), crd_of({"type": "object", "properties": fields}))
    classes = kro_logic.type_classes("widget.yaml").classes
    class_of = {each.reference: n for n, found in enumerate(classes) for each in found.members}
    references = References(Options(schemas=("widget.yaml",)))
    pairs = list(combinations([f"example.com/v1/Widget.spec.{name}" for name in fields], 2))
    found = relate([tuple(map(references.resolve, pair)) for pair in pairs], ["same_shape"])
    alike = [verdicts(answers) == "yes" for answers in found]
    assert alike == [class_of[a] == class_of[b] for a, b in pairs]
    assert 10 < sum(alike) < len(pairs) / 2


def test_each_member_of_a_class_is_a_reference():
    (restating,) = (each for each in kro_logic.type_classes(SHOP).classes if each.restates)
    references = References(Options())
    for member in restating.members:
        assert set(references.resolve(member.reference).schema["properties"]) == {"name", "value"}


def test_survey_keeps_the_constraints_of_what_is_read(capsys):
    small = "integer | minimum=1 maximum=9"
    spec = {
        "free": "integer",
        "small": small,
        "many": "[]Small",
        "named": "map[string]Small",
        "on": "boolean",
    }
    values = {
        "${schema.spec.free}": ("accepts", "no"),
        "${schema.spec.small}": ("accepts", "yes"),
        "${schema.spec.?small}": ("accepts", "yes"),
        "${schema.spec.many[0]}": ("accepts", "yes"),
        "${schema.spec.named.a}": ("accepts", "yes"),
        "${one}": ("accepts", "yes"),
        "${3}": ("accepts", "yes"),
        "${30}": ("accepts", "no"),
        "${dyn('a')}": ("accepts", "no"),
        "${'a'}": ("refuses", "no"),
    }
    limited = {"type": "array", "items": {"type": "number", "maximum": 9}}
    whole = {"type": "array", "items": {"type": "integer", "maximum": 9}}
    fields = {"whole": list(values), "real": ["${schema.spec.small}"]}
    template = manifest("Widget", "w-${string(one)}", "example.com/v1", spec=fields)
    resource = {"id": "w", "forEach": [{"one": "${schema.spec.many}"}], "template": template}
    widget = crd_of({"type": "object", "properties": {"whole": whole, "real": limited}})
    write(Path("=app.yaml"), rgd([resource], spec, types={"Small": small}), widget)

    assert main(["types", "survey", "--format", "csv"]) == 0
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    found = {
        r["expression"]: (r["kro"], r["subtype"]) for r in rows if r["right"] == "w.spec.whole[]"
    }
    assert found == values
    assert [r["right"] for r in rows if r["gap"] == "refused-but-sound"] == ["w.spec.real[]"]
    assert {row["file"] for row in rows} == {"'=app.yaml"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- [a, b]", "list of `pairs`"),
        ("pairs:\n- [string]", "pairs.yaml:2: a pair is a list of two"),
        ("pairs:\n- [string, float]\n- [string, Nothing]", "pairs.yaml:3: no type `Nothing`"),
    ],
)
def test_a_faulty_file_of_pairs(text, message):
    Path("pairs.yaml").write_text(text)
    with pytest.raises(UsageError, match=message):
        kro_logic.survey(pairs="pairs.yaml")


@pytest.mark.parametrize("action", ["classes", "survey"])
def test_an_unreadable_file_is_named(action, capsys):
    Path("bad.yaml").write_text("kind: ResourceGraphDefinition\nspec: [\n")
    assert main(["types", action, "bad.yaml", SHOP]) == 1
    said = capsys.readouterr()
    assert "bad.yaml" in said.err and "shop.yaml" in said.out


@pytest.mark.parametrize(
    ("reference", "meant"), [("int", "integer"), ("deployment.spec", "apps/v1/Deployment")]
)
def test_a_near_reference_gets_a_suggestion(reference, meant):
    with pytest.raises(kro_logic.UsageError, match=f"did you mean `{meant}`"):
        kro_logic.resolve_type(reference)


def test_kubernetes_types_have_their_names(references):
    by_name = references.resolve("Toleration.effect")
    assert by_name.name == "core/v1.Toleration.effect"
    assert by_name.schema is references.resolve("Pod.spec.tolerations[].effect").schema
    with pytest.raises(UsageError, match=r"may be `autoscaling/v1\..* or `autoscaling/v2\."):
        references.resolve("CrossVersionObjectReference")


def test_a_recursive_built_in_type_is_whole():
    deep = "JSONSchemaProps.properties[*].not.allOf[]"
    assert kro_logic.compare(deep, "JSONSchemaProps").forward["subtype"].holds == "yes"
    answer = kro_logic.compare("{not: {not: {type: integer}}}", deep).forward["subtype"]
    assert (answer.holds, answer.first.path) == ("no", "not.not.type")


def test_partial_copies_are_found_under_their_real_names():
    types = {
        "Limits": {"limits": {"cpu": "string"}, "requests": "map[string]string"},
        "Check": {"httpGet": {"path": "string", "port": "integer"}, "periodSeconds": "integer"},
        "Retyped": {"mountPath": "integer", "readOnly": "boolean"},
        "Added": {"mountPath": "string", "readOnly": "boolean", "size": "string"},
    }
    write(Path("copies.yaml"), rgd([], types=types))
    copies = {
        each.members[0].reference.rpartition(":")[2]: [original.name for original in each.copies]
        for each in kro_logic.type_classes("copies.yaml").classes
    }
    assert copies["Check"] == ["core/v1.Probe"]
    assert copies["Check.httpGet"][0] == "core/v1.HTTPGetAction"
    assert copies["Limits"] == [
        "core/v1.VolumeResourceRequirements",
        "core/v1.ResourceRequirements",
    ]
    assert copies["Retyped"] == copies["Added"] == []


def test_all_versions_of_a_crd_are_compared(capsys):
    widgets = str(ROOT / "fixtures" / "types" / "widgets.yaml")
    assert main(["types", "versions", widgets, "--format", "json"]) == 0
    (found,) = json.loads(capsys.readouterr().out)
    assert [(each["name"], each["served"]) for each in found["versions"]] == [
        ("v1beta1", False),
        ("v1", True),
    ]
    holds = {
        (each["a"], each["b"]): each["relations"]["subtype"]["holds"] for each in found["pairs"]
    }
    assert holds == {("v1beta1", "v1"): "no", ("v1", "v1beta1"): "yes"}
    assert (
        kro_logic.resolve_type(f"{widgets}#example.com/v1beta1/Widget.spec.size").schema[
            "multipleOf"
        ]
        == 2
    )
    with pytest.raises(UsageError, match="found no CRD"):
        kro_logic.compare_versions(SHOP)


def test_a_survey_marks_what_may_never_occur():
    ports = [
        {"name": "${schema.spec.names[0]}", "port": "${schema.spec.n}"},
        {"name": "${schema.metadata.name}", "port": "${schema.spec.n % 10}"},
    ]
    service = {"id": "svc", "template": manifest("Service", "svc", "v1", spec={"ports": ports})}
    write(Path("ports.yaml"), rgd([service], {"n": "integer", "names": "[]string"}))
    rows = {
        row.expression: (row.cause, row.approximate) for row in kro_logic.survey("ports.yaml").rows
    }
    assert rows["${schema.spec.n}"] == ("maximum", False)
    assert rows["${schema.spec.n % 10}"] == ("maximum", True)
    assert rows["${schema.metadata.name}"] == (None, False)
