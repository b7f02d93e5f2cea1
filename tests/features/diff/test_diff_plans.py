"""What `kro-logic diff` says of instances: plans, effects, proofs and their formats."""

import json
from pathlib import Path

import pytest
from rgd_files import config_map, instance, manifest, rgd, write

import kro_logic
from kro_logic.base.options import UsageError
from kro_logic.cli.main import main

pytestmark = pytest.mark.usefixtures("in_repository")

NAME = "${schema.metadata.name}"
FIELDS = {
    "stage": 'string | enum="test,staging,live" default=test',
    "size": "integer | default=1",
    "zone": "string",
    "on": "boolean | default=true",
    "parts": "[]string | default=[] uniqueItems=true",
    "labels": "map[string]string",
}


def app(*resources, kind="App", **fields):
    return rgd(list(resources), FIELDS | fields, kind=kind)


def value(text, id="main", **directives):
    return config_map(id, {"a": text}, name=f"{NAME}-{id}", **directives)


def claim(name=NAME, id="disk", **directives):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return {"id": id, "template": manifest("PersistentVolumeClaim", name, spec=spec), **directives}


def job(image):
    pod = {"restartPolicy": "Never", "containers": [{"name": "main", "image": image}]}
    template = manifest("Job", NAME, "batch/v1", spec={"template": {"spec": pod}})
    return {"id": "job", "template": template}


def nested(kind, **spec):
    return {"id": "child", "template": manifest(kind, NAME, "kro.run/v1alpha1", spec=spec)}


def diff(old, new, **settings):
    write(Path("old/all.yaml"), *old)
    write(Path("new/all.yaml"), *new)
    return kro_logic.diff("old", "new", **settings)


def each_of(cases):
    """One run for many pairs of resources, the second with further fields."""
    old = [app(*before, kind=f"K{n}") for n, (before, *_) in enumerate(cases)]
    new = [app(*after, kind=f"K{n}", **more) for n, (_, after, more, *_) in enumerate(cases)]
    found = diff(old, new)
    return [found[f"k{n}"] for n in range(len(cases))]


def when(*conditions):
    return [claim(includeWhen=[f"${{{each}}}" for each in conditions])]


SERVICE = {"id": "front", "template": manifest("Service", NAME, spec={"ports": [{"port": 80}]})}
REFACTORS = [
    ([claim(NAME + "-a")], [claim('${schema.metadata.name + "-" + "a"}', id="other")], {}),
    ([claim(NAME + "-a")], [claim(NAME + "-${schema.spec.end}")], {"end": "string | default=a"}),
    ([value("80")], [value("${string(schema.spec.port)}")], {"port": "integer | default=80"}),
    ([value("x")], [value('${schema.spec.?fresh.orValue("x")}')], {"fresh": "string"}),
    ([claim()], when("schema.spec.keep"), {"keep": "boolean | default=true"}),
    ([value("${schema.spec.stage}")], [value("${schema.spec.stage}")], {"size": "integer"}),
    (
        [value('${has(schema.spec.zone) ? schema.spec.zone : "a"}')],
        [value('${schema.spec.?zone.orValue("a")}')],
        {},
    ),
    (
        [value('${schema.spec.parts.map(p, p + "s").join(",")}')],
        [value('${schema.spec.parts.map(part, part + "s").join(",")}')],
        {},
    ),
    ([claim(), value(NAME)], [claim(), value("${disk.metadata.name}")], {}),
    (when('schema.spec.stage != "test"'), when('schema.spec.stage in ["staging", "live"]'), {}),
    (when("schema.spec.size > 2"), when("schema.spec.size >= 3"), {}),
    (
        [value('${schema.spec.on ? schema.metadata.name : "b"}')],
        [value('${!schema.spec.on ? "b" : schema.metadata.name}')],
        {},
    ),
]


def test_refactors_are_proved():
    said = [(each.effect, each.basis, each.resources) for each in each_of(REFACTORS)]
    assert said == [("none", "proved", ())] * len(REFACTORS)


def test_what_is_only_not_refuted_says_so():
    parts = {"forEach": [{"part": '${["a", "b"]}'}]}
    cases = [
        ([claim("a", id="a"), claim("b", id="b")], [claim("${part}", **parts)], {}),
        (when("schema.spec.size * 2 > 4"), when("schema.spec.size > 2 + 0 * schema.spec.size"), {}),
    ]
    unrolled, computed = each_of(cases)
    assert (unrolled.effect, unrolled.basis) == ("none", "not refuted")
    assert computed.basis != "proved"  # the old one overflows


def labelled(text):
    return config_map("main", metadata={"labels": {"a": text}})


ZONE = '${schema.spec.?zone.orValue("a")}'
# Old resources, new resources, new fields, the effect, and whether it fails the run.
CHANGES = [
    (when("schema.spec.size > 3"), when("schema.spec.size > 5"), {}, "deletes", False),
    (when("schema.spec.on"), when("schema.spec.on", "schema.spec.size != 7"), {}, "deletes", False),
    ([claim()], [claim(NAME + "-data")], {}, "deletes", True),
    ([claim()], [], {}, "deletes", True),
    (
        [claim()],
        [{"id": "disk", "externalRef": manifest("PersistentVolumeClaim", NAME)}],
        {},
        "deletes",
        True,
    ),
    (when("true"), when("schema.spec.keep"), {"keep": "boolean | default=false"}, "deletes", True),
    ([claim(ZONE)], [claim(ZONE)], {"zone": "string | default=b"}, "deletes", False),
    (
        [claim("${p}", forEach=[{"p": "${schema.spec.parts}"}])],
        [claim("${p}", forEach=[{"p": '${schema.spec.parts.filter(p, p != "logs")}'}])],
        {},
        "deletes",
        False,
    ),
    ([job("a:1")], [job("a:2")], {}, "fails", True),
    ([job("a:1")], [job('${schema.spec.stage == "live" ? "a:2" : "a:1"}')], {}, "fails", False),
    ([labelled("a")], [labelled(ZONE)], {}, "fails", False),
    ([value("a")], [value("${string(10 / schema.spec.size)}")], {}, "fails", False),
    ([value("a")], [value("${schema.spec.zone}")], {}, "stalls", False),
    ([value("a")], [value("${schema.spec.fresh}")], {"fresh": "string"}, "stalls", True),
    # kro prunes nothing while a resource waits.
    (
        [claim(), value("a")],
        [claim("b"), value("${schema.spec.n}")],
        {"n": "string"},
        "stalls",
        True,
    ),
    ([value(ZONE)], [value(ZONE.replace(")}", ").lowerAscii()}"))], {}, "updates", False),
    ([value("${schema.spec.zone}")], [value("${schema.spec.zone}-b")], {}, "updates", False),
    ([value("a")], [value("a"), claim()], {}, "updates", False),
    ([], [claim()], {}, "updates", False),
    (
        [SERVICE, value("${front.spec.clusterIP}")],
        [SERVICE, value("${front.metadata.uid}")],
        {},
        "updates",
        False,
    ),
    (
        [config_map("main")],
        [config_map("main", metadata={"labels": "${schema.spec.?labels.orValue({})}"})],
        {},
        None,
        False,
    ),
]


def test_effects_on_all_instances():
    for case, upgrade in zip(CHANGES, each_of(CHANGES), strict=True):
        assert upgrade.effect in ([case[3]] if case[3] else ["updates", "fails"]), case
        assert (upgrade.severity == "error") == case[4], case
        assert upgrade.plans[0].witness["kind"] == upgrade.name.title()


def test_a_witness_is_a_smallest_one():
    (upgrade,) = each_of(CHANGES[1:2])
    assert upgrade.plans[0].witness["spec"] == {"size": 7}


def test_spelling_out_a_default_changes_nothing():
    spelt = json.loads(json.dumps(SERVICE))
    spelt["template"]["spec"] |= {"type": "ClusterIP", "ports": [{"port": 80, "protocol": "TCP"}]}
    assert diff([app(SERVICE)], [app(spelt)])["app"].effect == "none"


def test_instances_that_change_alike_share_a_plan():
    instances = [instance(name=name) for name in ("one", "two")] + [instance({"size": 2}, "big")]
    old, new = (app(value(text)) for text in ("a", NAME + "-${string(schema.spec.size)}"))
    plans = diff([old, *instances], [new, *instances])["app"].plans
    assert [[each.name for each in plan.instances] for plan in plans] == [["one", "two"], ["big"]]
    assert plans[0].objects[0].diff == ("  data:", "-   a: a", "+   a: one-1")


def test_the_effect_is_about_the_instances_given_and_others_are_a_warning():
    old, new = (app(*each) for each in CHANGES[0][:2])
    found = diff([old, instance()], [new, instance()])
    upgrade = found["app"]
    assert (upgrade.effect, upgrade.possible_effect, upgrade.severity) == (
        "none",
        "deletes",
        "warning",
    )
    assert not diff([old, instance({"size": 4})], [new, instance({"size": 4})]).ok


@pytest.mark.parametrize("edit", [{}, {"size": 2}])
def test_a_stored_instance_keeps_its_defaults(edit):
    old, new = (app(claim("${schema.spec.disk}"), disk=f"string | default={d}") for d in "ab")
    assert diff([old, instance()], [new, instance(edit)])["app"].effect == "none"
    assert diff([old, instance({"disk": "a"})], [new, instance(edit)])["app"].effect == "deletes"


def test_instances_that_come_go_or_are_refused():
    definition = app(claim(), disk="string | immutable=true")
    gone = diff([definition, instance()], [definition])
    assert (gone["app"].effect, gone.ok) == ("deletes", False)
    come = diff([definition], [definition, instance()])
    assert [each.action for each in come["app"].plans[0].objects] == ["create"] and come.ok
    edited = diff(*([definition, instance({"disk": each})] for each in "ab"))
    assert (edited["app"].effect, edited.ok) == ("fails", False)
    assert not diff([definition], [definition, instance({"size": "big"})]).ok


def test_an_instance_that_cannot_be_read_is_not_deleted():
    diff([app(claim())], [app(claim())])
    write(Path("old/demo.yaml"), instance())
    Path("new/demo.yaml").write_text(Path("old/demo.yaml").read_text() + "  oops: [\n")
    found = kro_logic.diff("old", "new")
    assert not found.ok and not found["app"].plans


def test_new_templates_run_against_a_crd_that_kro_keeps():
    new = app(value("${schema.spec.fresh}"), fresh="string | default=a", size="string")
    upgrade = diff([app(value("a")), instance()], [new, instance()])["app"]
    assert (upgrade.outcome, upgrade.effect) == ("refused", "stalls")


def test_through_nested_rgds():
    parent, top = app(nested("Child"), kind="Parent"), instance(kind="Parent")
    old, new = (app(claim(name), kind="Child") for name in (NAME, NAME + "-data"))
    found = diff([parent, old, top], [parent, new, top])
    (change,) = found["parent"].plans[0].objects
    assert (change.action, change.within) == ("replace", "Child default/demo")
    assert kro_logic.diff("old", "new", accept={"child": ["deletes"]}).ok
    assert found["parent"].effect == found["child"].effect == "deletes"
    assert diff([parent, old, top], [app(kind="Parent"), old, top])["parent"].effect == "deletes"
    old, new = (
        app(claim("${schema.spec.d}"), kind="Child", d=f"string | default={d}") for d in "ab"
    )
    kept = diff([parent, old, top], [parent, new, top])["parent"]
    assert (kept.effect, kept.basis) == ("none", "proved")


def test_a_clusters_instances():
    metadata = {
        "uid": "1",
        "resourceVersion": "7",
        "namespace": "shop",
        "finalizers": ["kro.run/finalizer"],
    }
    live = instance({"size": 4, "stage": "test"}, metadata=metadata, status={"state": "ACTIVE"})
    write(Path("live.yaml"), {"apiVersion": "v1", "kind": "List", "items": [live]})
    old, new = ([app(*each)] for each in CHANGES[0][:2])
    found = diff(old, new, instances=["live.yaml"])
    assert str(found["app"].plans[0].instances[0]) == "App shop/demo" and not found.ok
    assert not diff(old, [*new, live]).ok


def test_an_edited_object_that_an_rgd_reads():
    reference = {"id": "shared", "externalRef": manifest("ConfigMap", "shared")}
    rest = [app(reference, value("${shared.data.a}")), instance()]
    old, new = ([manifest("ConfigMap", "shared", data={"a": a}), *rest] for a in "xz")
    assert diff(old, new)["app"].plans[0].objects[0].diff[-1] == "+   a: z"


SHARED = {"id": "shared", "externalRef": manifest("ConfigMap", "shared")}


def test_an_edit_behind_a_condition_on_the_cluster():
    def side(text):
        modes = [
            value(text, mode, includeWhen=[f'${{shared.data.mode == "{mode}"}}']) for mode in "ab"
        ]
        return [app(SHARED, *modes)]

    plans = diff(side("x"), side("z"))["app"].plans
    assert sorted(change.resource for plan in plans for change in plan.objects) == ["a", "b"]
    assert "`shared.data.mode` is" in plans[1].assuming[0]
    found = diff([app(SHARED, claim())], [app(SHARED, *when('shared.data.keep == "yes"'))])["app"]
    assert (found.effect, found.severity) == ("deletes", "warning")


def test_both_sides_get_a_sample_of_the_form_that_the_new_one_needs():
    old, new = (
        [app(SHARED, value(f"${{shared.data.url{end}}}"))] for end in ("", '.split("://")[1]')
    )
    upgrade = diff(old, new)["app"]
    assert (upgrade.effect, upgrade.unchecked) == ("updates", ())


def test_an_edit_that_no_instance_shows_is_told_as_it_is_written():
    old, new = (
        [app(value(text, includeWhen=["${schema.spec.size * schema.spec.size == 1369}"]))]
        for text in "ab"
    )
    found = diff(old, new)["app"]
    assert found.plans or (found.basis, found.templates[0].diff[-1]) == (
        "not refuted",
        "+     a: b",
    )


def test_an_edited_patch_is_not_passed_in_silence():
    for side, size in (("old", 1), ("new", 2)):
        write(Path(side, "patch.yaml"), instance({"size": size}))
        write(
            Path(side, "kustomization.yaml"),
            {"resources": ["all.yaml"], "patches": [{"path": "patch.yaml"}]},
        )
    found = diff([app(), instance()], [app(), instance()])
    assert [each.span.file for each in found.unread] == ["new/kustomization.yaml"]


@pytest.mark.parametrize("form", ["text", "json", "markdown", "sarif", "junit", "github"])
def test_secrets_are_hidden(form, capsys):
    def side(password, key):
        data = {"url": "db://me:${schema.spec.zone}@db", key: "literal-" + password}
        secret = {"id": "secret", "template": manifest("Secret", NAME, stringData=data)}
        return [app(secret, labelled("${schema.spec.zone}")), instance({"zone": password})]

    diff(side("hunter22", "a"), side("hunter 23", "b"))
    assert main(["diff", "old", "new", "--format", form]) == 1
    said = capsys.readouterr().out
    assert "hunter" not in said and "aHVudGVy" not in said and "metadata.labels.a" in said


def test_harm_is_accepted_only_in_the_change_that_says_so():
    def noted(side, reason):
        with open(f"{side}/all.yaml", "a") as file:
            file.write(f"# kro-logic: accept[deletes] {reason}\n")

    assert not diff([app(claim())], [app(claim("other"))]).ok
    assert kro_logic.diff("old", "new", accept={"app": ["deletes"]}, fail_on="warning").ok
    assert main(["diff", "old", "new", "--accept", "app=fails"]) == 1
    with pytest.raises(UsageError, match="neither side has an RGD of that name"):
        kro_logic.diff("old", "new", accept={"ap": ["deletes"]})
    noted("new", "the data has been copied")
    assert kro_logic.diff("old", "new").ok
    noted("old", "the data has been copied")
    assert not kro_logic.diff("old", "new").ok


def test_a_selection_for_check_does_not_turn_diff_off():
    assert not diff([app(claim())], [app()], select=["refusal"]).ok


def test_unchanged_is_said_only_where_nothing_changes(capsys):
    diff([app(value("a"))], [app(value("a", readyWhen=['${main.data.a == "a"}']))])
    assert main(["diff", "old", "new"]) == 0
    said = capsys.readouterr().out
    assert said.startswith("none: ") and "`readyWhen` of `main`" in said and "unchanged" not in said
    assert main(["diff", "old", "old"]) == 0
    assert capsys.readouterr().out == "Compared 1 RGD (1 unchanged): no problems.\n"


def test_markdown_fits_a_comment_and_keeps_text_inert(capsys):
    def side(word):
        data = {f"k{n}": f"{word} ``` </details> @all {'x' * 90}" for n in range(150)}
        return [app(config_map("main", data), kind=f"K{n}") for n in range(12)]

    diff(side("a"), side("b"))
    assert main(["diff", "old", "new", "--format", "markdown"]) == 0
    said = capsys.readouterr().out
    assert 30_000 < len(said) < 65_536 and "````diff" in said
    assert said.count("<details") == said.count("\n</details>")


@pytest.mark.parametrize(
    "form", ["text", "json", "markdown", "concise", "sarif", "gitlab", "junit"]
)
def test_output_replaces_an_earlier_report(form):
    diff([app(claim())], [app()])
    assert [main(["diff", "old", "new", "--format", form, "-o", "out"]) for _ in "ab"] == [1, 1]
    assert "harmful-change" in Path("out").read_text()


def text_of(capsys, status):
    assert main(["diff", "old", "new"]) == status
    return capsys.readouterr().out


def test_an_rgd_refused_on_both_sides_shows_its_edits_and_no_plan(capsys):
    broken = value("${schema.spec.nothing}")
    diff([app(broken, value("${gone}", "b"))], [app(broken, value("x", "b"), size="float")])
    said = text_of(capsys, 1)
    assert "there is no plan, since kro refuses both sides" in said and "(1 refused)" in said
    assert "-   size: integer | default=1" in said and "+   size: float" in said
    assert "no longer reported: " in said and "--kro-version" in said


def test_a_mended_schema_is_shown_as_written():
    found = diff([app(value("a"), size="number")], [app(value("a"), size="float")])["app"]
    assert found.as_json()["schema_diff"] == ["  spec:", "-   size: number", "+   size: float"]


def test_only_edited_files_are_warned_about(capsys):
    def side(folder, word):
        for name, stage in (("kept", "test"), ("edited", word)):
            held = manifest("Holder", name, "example.com/v1", spec=instance({"stage": stage}))
            write(Path(folder, f"{name}.yaml"), held)

    side("old", "test"), side("new", "live")
    found = diff([app(value("a"))], [app(value("b"))])
    assert {each.span.file: each.severity for each in found.unread} == {
        "new/kept.yaml": "note",
        "new/edited.yaml": "warning",
    }
    said = text_of(capsys, 0)
    assert said.startswith("updates: ") and "not checked in full: `new/kept.yaml`" in said


def test_long_expressions_are_shown_where_they_differ():
    def side(end):
        status = {"note": f'${{main.data.a + "{"x" * 200}{end}"}}'}
        return [rgd([value("a")], FIELDS, status=status)]

    (edit,) = diff(side("one"), side("two"))["app"].edits
    assert "xone" in edit and "xtwo" in edit


def test_an_unedited_rgd_says_what_reaches_it():
    reader = app({"id": "shared", "externalRef": manifest("ConfigMap", "shared")})
    old, new = ([reader, manifest("ConfigMap", "shared", data={"a": each})] for each in "xy")
    assert diff(old, new)["app"].edits == ("it reads `ConfigMap` objects, and some change",)


@pytest.mark.parametrize(
    "metadata", ["\n  name: app", " {name: app}", '\n  a: "\nspec: "\n  name: app']
)
def test_the_place_of_an_rgd_is_its_name(metadata):
    body = json.dumps(app(value("a"))["spec"])
    text = f"apiVersion: kro.run/v1alpha1\nkind: ResourceGraphDefinition\nmetadata:{metadata}\n"
    Path("app.yaml").write_text(f"{text}spec: {body}\n")
    span = kro_logic.diff("app.yaml", "app.yaml")["app"].span
    assert text.splitlines()[span.line - 1][span.column - 1 :].startswith("app")


def test_what_the_trials_cannot_show_is_told():
    unfit = value('${string(timestamp(front.metadata.uid + "!"))}', id="unfit")
    relabelled = SERVICE | {"template": manifest("Service", NAME, spec={"ports": [{"port": 81}]})}
    illegal = {"never": 'integer | required=true validation="self != self"'}
    found = diff(
        [
            app(SERVICE, unfit),
            app(SERVICE, unfit, value("a"), kind="Beside"),
            app(value("a"), kind="Empty", **illegal),
        ],
        [
            app(relabelled, unfit),
            app(SERVICE, unfit, value("b"), kind="Beside"),
            app(value("b"), kind="Empty", **illegal),
        ],
    )
    told = {each.name: [gap.message for gap in each.unchecked] for each in found.upgrades}
    assert ["`unfit` needs a value from the cluster" in each for each in told["app"]] == [True]
    assert told["beside"] == []
    assert any("none was tried" in each for each in told["empty"])


@pytest.mark.parametrize(
    ("text", "caveat"),
    [("${nothing}", "on both sides"), ("${other}", "the old RGD too"), ("a", "an earlier one")],
)
def test_an_old_side_that_kro_refuses_is_told(text, caveat):
    (gap,) = diff([app(value("${nothing}"))], [app(value(text))])["app"].unchecked
    assert caveat in gap.message
