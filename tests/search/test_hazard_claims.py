"""What is said of all instances is proved: it is an error where it holds, and never otherwise."""

import pytest
from rgd_files import config_map, instance, manifest, rgd, write

from kro_logic.base.options import Options
from kro_logic.model.analysis import analyse
from kro_logic.runtime.prepared import Runtime
from kro_logic.runtime.reconciling import Run
from kro_logic.search.stage import HAZARDS

TEXT, NUMBER = "string | required=true", "integer | required=true"
TEXTS, FLAG = "[]string | required=true", "boolean | default=true"
TYPES = {"Range": {"lo": NUMBER, "hi": NUMBER}}


def code(text):
    return "${" + text.replace("S.", "schema.spec.") + "}"


def value(text, id="config", **directives):
    return config_map(id, {"value": code(text)}, **directives)


def when(*conditions):
    return {"includeWhen": list(map(code, conditions))}


def pod(image="app", name="pod", **directives):
    containers = [{"name": "app", "image": image, "imagePullPolicy": "Sometimes"}]
    template = manifest("Pod", name, spec={"containers": containers})
    return {"id": "pod", "template": template, **directives}


def service(port):
    return {"id": "web", "template": manifest("Service", "web", spec={"ports": [{"port": port}]})}


def each_of(text):
    return {"forEach": [{"entry": code(text)}], "name": "${entry}"}


def named(*names, **metadata):
    first, *rest = (config_map(f"c{at}", {"a": "b"}, name) for at, name in enumerate(names))
    first["template"]["metadata"] |= metadata
    return [first, *rest]


# The resources, the fields, and whether every instance meets the fault.
FAULTS = [
    ([pod()], {}, True),
    ([pod(code("S.a"))], {"a": "string"}, True),
    ([pod(**when("S.a"))], {"a": FLAG}, False),
    ([pod(**when("S.a || !S.a"))], {"a": FLAG}, True),
    ([pod(**when("S.a * 7 != 8631"))], {"a": "integer | default=1 minimum=0 maximum=9999"}, False),
    ([pod(**each_of("S.a"))], {"a": TEXTS}, False),
    ([pod(**each_of("S.a"))], {"a": f"{TEXTS} minItems=1"}, True),
    ([value("S.a[1]")], {"a": f"{TEXTS} maxItems=1"}, True),
    ([value("S.a[1]")], {"a": "[]string | maxItems=1"}, True),
    ([value("S.a[2]")], {"a": f"{TEXTS} maxItems=2 uniqueItems=true"}, True),
    ([value("S.a[500]")], {"a": TEXTS}, False),
    ([value("S.a.split('.')[-1]")], {"a": TEXT}, True),
    ([value("S.a.split('.')[40]")], {"a": TEXT}, False),
    ([value("string(S.a / 0)")], {"a": NUMBER}, True),
    ([value("string(1 / S.a)")], {"a": f"{NUMBER} minimum=0 maximum=0"}, True),
    ([value("S.a.sum() == 77 ? '' : string(1 / 0)")], {"a": "[]integer | default=[]"}, False),
    ([value("string(S.a.sum() == 77 || 1 / 0 > 0)")], {"a": "[]integer | default=[]"}, False),
    ([value("string(duration('1d'))")], {}, True),
    ([value("{'a': 'b'}[S.a]")], {"a": f'{TEXT} enum="x,y"'}, True),
    ([value("S.a['key']")], {"a": "map[string]string | default={}"}, False),
    ([config_map("first", {"a": "b"}), value("first.data.c")], {}, True),
    (
        [*named("a", labels={"fill": "me"}), value("c0.data.c")],
        {"a": "integer"},
        False,
    ),
    (named("same", "same"), {}, True),
    (named(code("S.a"), code("S.a")), {"a": TEXT}, True),
    (named(code("S.a"), "web"), {"a": "string | default=web"}, False),
    (named("same", "same", namespace="default"), {}, False),
    ([config_map("c", **each_of("['a', 'a']"))], {}, True),
    (named("${schema.metadata.name}_web"), {}, True),
    (named(code("S.a + '-Web'")), {"a": "string"}, True),
    (named("${schema.spec.a}-web"), {"a": "string | default=A"}, False),
    (named(code("S.a")), {"a": f'{TEXT} enum="A,B"'}, True),
    (named(code("S.a")), {"a": 'string | default=""'}, False),
    (named(code("S.a")), {"a": f'{TEXT} pattern="^[A-Z]+$"'}, True),
    (named(code("S.a")), {"a": f'{TEXT} pattern="^[A-Z]+$|^a{{9}}$"'}, False),
    ([service(code("S.a"))], {"a": f"{NUMBER} minimum=70000"}, True),
    ([service(code("S.a"))], {"a": "integer | default=70000 minimum=65535"}, False),
    ([value("S.a.substring(0, 5)")], {"a": f"{TEXT} maxLength=3"}, True),
    ([value("S.a.substring(0, 2000)")], {"a": TEXT}, False),
    ([value("[S.a, 'b'][2]")], {"a": TEXT}, True),
    ([value("{'a': S.a}['b']")], {"a": TEXT}, True),
    ([value("{'b': ''}[{'a': S.a}['a'].trim() + S.a]")], {"a": "string | default=c"}, False),
    ([value("S.a", name="same"), config_map("two", name="same")], {"a": "string"}, True),
    ([value("dyn(S.a)")], {"a": NUMBER}, True),
    ([value("S.a.b")], {"a": 'object | default={"b": 1}'}, False),
]

RISING = "size(S.a) > 5" + "".join(f" && S.a[{at}] < S.a[{at + 1}]" for at in range(5))
# A field, conditions, and a value of the field that meets them if one does.
CONDITIONS = [
    ("integer | default=1 minimum=0 maximum=5", ["S.a > 5"], None),
    (NUMBER, ["S.a > 500", "S.a < 501"], None),
    (NUMBER, ["S.a > 5 && S.a < 5 && S.a * S.a == 49"], None),
    (f'{NUMBER} validation="self > 0"', ["S.a < 0"], None),
    (f'{NUMBER} validation="self % 100 == 0"', ["S.a > 5", "S.a < 150"], 100),
    (NUMBER, ["S.a * S.a == 15129"], 123),
    ("float | default=0.5", ["S.a > 1.0e20"], 2e20),
    ("float | default=0.5", ["S.a > 1.0e20", "S.a < 1.0000001e20"], 1.00000005e20),
    ("float | default=0.5 maximum=1", ["S.a > 1.0"], None),
    ("string | default=a", ["!has(S.a)"], None),
    ('string | default=a enum="a,b"', ["S.a == 'c'"], None),
    (TEXT, ["S.a in ['a', 'b']", "S.a == 'c'"], None),
    (f'{TEXT} pattern="^[a-z]+$"', ["S.a.startsWith('0')"], None),
    (f'{TEXT} pattern="^(a|b)$"', ["S.a != 'a'", "S.a != 'b'"], None),
    (f"{TEXT} maxLength=3", ["size(S.a) > 3"], None),
    (TEXT, ["size(S.a) > 5000"], "a" * 5001),
    (TEXT, ["S.a.lowerAscii() == 'a'", "S.a != 'a'"], "A"),
    (TEXT, ["S.a.startsWith('x')", "S.a.matches('[0-9]{3}q$')", "size(S.a) == 9"], "xaaaa123q"),
    (f"{TEXTS} maxItems=2", ["size(S.a) > 2"], None),
    (TEXTS, ["size(S.a) > 200"], ["a"] * 201),
    (
        TEXTS,
        ["size(S.a) > 4", "S.a[4] == 'x'", "S.a.exists(e, e == S.a[4] + 'y')"],
        ["xy", *"xxxx"],
    ),
    ("[]integer | default=[]", [RISING], [1, 2, 3, 4, 5, 6]),
    ("[][][][]string | default=[]", ["S.?a[0][0][0].orValue([]).size() == 2"], [[[["x", "z"]]]]),
    ("map[string]string | default={}", ["size(S.a) > 20"], {f"k{n}": "" for n in range(21)}),
    ("object | default={}", ["has(S.a.b)", "S.a.b == [1, 2]"], {"b": [1, 2]}),
    ('Range | required=true validation="self.lo <= self.hi"', ["S.a.lo > S.a.hi"], None),
    (
        'Range | required=true validation="self.lo == 0 || self.lo * self.hi == 391"',
        ["S.a.lo > 1"],
        {"lo": 17, "hi": 23},
    ),
]


def checked(folder, documents, **options):
    options = Options(select=("hazard",), ignore=("absent-spec", "shared-name"), jobs=1, **options)
    models = analyse([write(folder / "rgds.yaml", *documents)], options, stages=[HAZARDS]).rgds
    assert [each.findings for each in models if each.verdict != "accepted"] == []
    return models


@pytest.mark.parametrize("show_notes", [False, True])
def test_a_fault_is_an_error_just_if_every_instance_meets_it(tmp_path, show_notes):
    documents = [rgd(*case[:2], f"Case{number}") for number, case in enumerate(FAULTS)]
    wrong = []
    for case, compiled in zip(
        FAULTS, checked(tmp_path, documents, show_notes=show_notes), strict=True
    ):
        said = [(each.severity, each.message) for each in compiled.findings if each.witness]
        errors = [message for severity, message in said if severity == "error"]
        assert errors == [message for _, message in said if "every instance is certain" in message]
        if not said or bool(errors) != case[2]:
            wrong.append((compiled.rgd.kind, case[1], said))
    assert not wrong


def test_never_is_said_just_of_conditions_that_no_instance_meets(tmp_path):
    documents = [
        rgd([config_map("config", **when(*conditions))], {"a": field}, f"Case{n}", types=TYPES)
        for n, (field, conditions, _) in enumerate(CONDITIONS)
    ]
    wrong = []
    for (_, conditions, given), compiled in zip(
        CONDITIONS, checked(tmp_path, documents), strict=True
    ):
        if given is not None:
            runtime = Runtime(compiled)
            stored, violations = runtime.admit(instance({"a": given}, kind=compiled.rgd.kind))
            assert not violations and Run(runtime, stored).resource("config").state == "rendered"
        said = [each.severity for each in compiled.findings if each.rule == "never-included"]
        if said != ["error"] * (given is None):
            wrong.append((conditions, said))
    assert not wrong


def test_what_the_least_instance_meets_does_not_turn_on_other_rgds(tmp_path):
    tests = [f"first.metadata.uid {sign} 'a' ? 'b' : 'c'" for sign in ("==", "!=")]
    opposed = [config_map("first"), *(value(each, f"c{n}") for n, each in enumerate(tests))]
    documents = [rgd([value("S.a")], {"a": "string"}), rgd(opposed, {}, "Opposed")]
    (finding,) = (each for each in checked(tmp_path, documents)[0].findings if each.field)
    assert finding.message.startswith("an instance with only its required fields will wait")


@pytest.mark.parametrize(
    ("condition", "has_witness"),
    [("keys.data.mode == b'update'", True), ("size(keys.data.mode) * 3 == 57", False)],
)
def test_a_flaw_is_told_where_the_cluster_decides_on_inclusion(tmp_path, condition, has_witness):
    keys = {"id": "keys", "externalRef": manifest("Secret", "keys")}
    (compiled,) = checked(tmp_path, [rgd([keys, pod(**when(condition))])])
    (finding,) = (each for each in compiled.findings if each.rule == "constraint-violation")
    assert (finding.severity, bool(finding.witness)) == ("warning", has_witness)
    assert finding.message.startswith("every instance that includes `pod` is certain")


def test_a_resource_that_is_switched_off_is_no_error(tmp_path):
    (compiled,) = checked(tmp_path, [rgd([config_map("config", **when("false"))])])
    assert [(each.rule, each.severity) for each in compiled.findings] == [
        ("never-included", "warning")
    ]


def test_a_resource_that_no_instance_tried_includes_gets_a_note(tmp_path):
    document = rgd(
        [config_map("config", **when("S.a * S.a == 15129"))], {"a": "integer | default=1"}
    )
    (finding,) = checked(tmp_path, [document])[0].findings
    assert (finding.rule, finding.severity) == ("search-limit", "note")
    assert finding.message.startswith("could not decide whether `never-included`")


@pytest.mark.parametrize(("default", "severity"), [("a", "error"), ("${STAGE}", "warning")])
def test_a_proof_about_what_flux_completes_makes_no_error(tmp_path, default, severity):
    document = rgd([pod()], {"a": f"string | default={default}"})
    file = write(tmp_path / "rgd.yaml", document)
    options = Options(select=("constraint-violation",), flux=True, jobs=1)
    assert [each.severity for each in analyse([file], options, stages=[HAZARDS]).findings] == [
        severity
    ]


@pytest.mark.parametrize(("test", "may_collide"), [("!= 'a'", False), ("!= 'b'", True)])
def test_opposite_tests_of_the_cluster_exclude_each_other(tmp_path, test, may_collide):
    reference = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}}
    twins = [
        config_map(id, {"a": "b"}, code("schema.metadata.name"), **when(f"other.data.mode {each}"))
        for id, each in (("one", "== 'a'"), ("two", test))
    ]
    file = write(tmp_path / "rgd.yaml", rgd([{"id": "other", "externalRef": reference}, *twins]))
    found = analyse([file], Options(jobs=1), stages=[HAZARDS]).findings
    assert any(each.rule == "identity-collision" for each in found) == may_collide


@pytest.mark.parametrize(("count", "expected"), [(1, []), (5, ["note"])])
def test_objects_that_were_not_tried_get_a_note(tmp_path, count, expected):
    fields = {f"p{n}": f'integer | default={n}1 enum="{n}1,{n}2,{n}3"' for n in range(1, count + 1)}
    web = service(80)
    ports = [{"name": name, "port": code(f"S.{name}")} for name in fields]
    web["template"]["spec"]["ports"] = [{"name": "http", "port": 80}, *ports]
    (compiled,) = checked(tmp_path, [rgd([web], fields)])
    notes = [each for each in compiled.findings if each.rule == "search-limit"]
    assert [each.severity for each in notes] == expected
    assert all("only some objects of `web`" in each.message for each in notes)
