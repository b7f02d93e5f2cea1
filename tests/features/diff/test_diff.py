"""`kro-logic diff`. kro's recorded outcomes are in test_conformance.py."""

import json
from pathlib import Path

import pytest
from rgd_files import config_map, instance, manifest, rgd, write

import kro_logic
from kro_logic.base.options import Options
from kro_logic.cli.main import main
from kro_logic.model.analysis import analyse
from kro_logic.schema.admission.objects import admit
from kro_logic.schema.kinds import published

pytestmark = pytest.mark.usefixtures("in_repository")

NAME = "${schema.metadata.name}"


def app(spec=None, resources=(), **schema):
    return rgd(list(resources), spec or {"size": "string"}, **schema)


def allowed(document):
    document["metadata"]["annotations"] = {"kro.run/allow-breaking-changes": "true"}
    return document


def diff(old, new, **settings):
    write(Path("old/all.yaml"), *old)
    write(Path("new/all.yaml"), *new)
    return kro_logic.diff("old", "new", **settings)


# Old field, new field, outcome, safety, severity.
EDITS = [
    ("string", "string", "unchanged", "yes", None),
    ("integer | maximum=4294967297", "integer | maximum=2", "refused", "no", "error"),
    ("integer | maximum=2", "integer | maximum=4294967297", "applied", "yes", None),
    ("float | minimum=1", "float | minimum=1.0", "unchanged", "yes", None),
    ("string", "string | minLength=0", "refused", "yes", "error"),
    ("integer", "float", "refused", "yes", "error"),
    ("string", 'string | enum="a,b"', "ignored", "no", "error"),
    ('string | enum="a,b"', 'string | enum="b,a"', "ignored", "yes", "error"),
    ('string | enum="a&b"', 'string | enum="a&b"', "refused", "yes", "error"),
    ('string | enum="a"', 'string | enum="a,a&b"', "applied", "yes", None),
    ("integer | minimum=1", 'integer | enum="1,2"', "applied", "no", "error"),
    (
        "integer | maximum=9",
        'integer | validation="self / 2 < 50"',
        "applied",
        "undecided",
        "warning",
    ),
    ("float | default=1.0", "float | default=1.0", "applied", "yes", None),
    ("float | default=1e3", "float | default=1000", "unchanged", "yes", None),
    ("float | default=0.0000001", "float | default=1e-7", "unchanged", "yes", None),
    ("float | default=0.000001", "float | default=0.000001", "unchanged", "yes", None),
    ('[]string | default=["a", "b"]', '[]string | default=["a","b"]', "unchanged", "yes", None),
    ('object | default={"b":1,"a":2}', 'object | default={"b":1,"a":2}', "applied", "yes", None),
    ('string | default="é/\\n"', 'string | default="é/\\n"', "unchanged", "yes", None),
    ("string | default=\\u0041", "string | default=\\u0041", "applied", "yes", None),
    ("object | default=null", "object | default=null", "applied", "yes", None),
    ("[]string | uniqueItems=true", "[]string | listType=set", "unchanged", "yes", None),
    ("map[string]string", "map[string]integer", "ignored", "no", "error"),
    ("object", {}, "ignored", "no", "error"),
    ("object", {"a": "string"}, "applied", "no", "error"),
    ({"a": "string"}, "object", "refused", "yes", "error"),
    ({"a": "string | default=x"}, {"a": "string"}, "applied", "yes", None),
    # The API server would refuse these CRDs, but kro sends only the second.
    ("string", 'string | validation="self +"', "ignored", None, "error"),
    ("string", "string | default=abc maxLength=9 enum=x", "refused", None, "error"),
    ("string", "strnig", "refused", None, "error"),
    ("strnig", "string", "applied", None, "warning"),
    ("strnig", "strnig", "unchanged", None, None),
]


def test_edits_of_one_field():
    old, new = (
        [app({"a": edit[side]}, kind=f"K{n}") for n, edit in enumerate(EDITS)] for side in (0, 1)
    )
    found = diff(old, new)
    got = [found[f"k{n}"] for n in range(len(EDITS))]
    assert [
        (*e[:2], u.outcome, u.safe, u.severity) for e, u in zip(EDITS, got, strict=True)
    ] == EDITS

    kinds = [
        {each.rgd.name: published(each.crd or {}) for each in analyse([side], Options()).rgds}
        for side in ("old", "new")
    ]
    for upgrade in (each for each in got if each.safe == "no"):
        before, after = (admit(upgrade.breaks[0].instance, side[upgrade.name][0]) for side in kinds)
        assert not before.violations and after.violations


def test_an_unseen_edit_is_carried_in_and_placed():
    new = app({"size": 'string | enum="a,b"', "zone": "string"})
    (upgrade,) = diff([app()], [new]).upgrades
    assert [(each.path, each.weight) for each in upgrade.changes] == [
        ("spec.size", "unseen"),
        ("spec.zone", "harmless"),
    ]
    span = upgrade.changes[0].span
    line = Path(span.file).read_text().splitlines()[span.line - 1]
    assert line[span.column - 1 : span.end_column - 1] == 'enum="a,b"'


def test_the_annotation_makes_a_break_a_warning():
    documents = [allowed(app({"size": "integer"})), instance({"size": "big"})]
    (upgrade,) = diff([app()], documents).upgrades
    assert (upgrade.outcome, upgrade.safe, upgrade.severity) == ("applied", "no", "warning")
    assert len(upgrade.instances) == 1
    assert main(["diff", "old", "new"]) == 0
    assert main(["diff", "old", "new", "--fail-on", "warning"]) == 1


@pytest.mark.parametrize(
    ("version", "outcome"), [("0.8.5", "ignored"), ("v0.9.2", "refused"), ("main", "refused")]
)
def test_bounds_under_each_release(version, outcome):
    found = diff([app()], [app({"size": "string | maxLength=3"})], kro_version=version)
    assert found["app"].outcome == outcome


def test_main_writes_new_names():
    assert diff([app()], [app(shortNames=["ap"])], kro_version="main")["app"].outcome == "applied"


def test_resources_renamed_and_pruned():
    def follower(id, leader):
        return config_map(id, name=f"${{{leader}.metadata.name}}-{id}")

    def each(iterator):
        return config_map("many", name=f"m-${{{iterator}}}", forEach=[{iterator: '${["a"]}'}])

    reference = manifest("ConfigMap", "adopted")
    old = [
        config_map("respelt", name=NAME + "-a"),
        config_map("before", name="same"),
        follower("steady", "before"),
        config_map("renamed", name=NAME),
        follower("dragged", "renamed"),
        config_map("moved"),
        config_map("gone"),
        config_map("adopted"),
        config_map("guarded"),
        each("x"),
    ]
    new = [
        config_map(
            "respelt",
            name="${ schema.metadata.name + '-a' }",
            metadata={"namespace": "${schema.metadata.namespace}"},
        ),
        config_map("after", name="same"),
        follower("steady", "after"),
        config_map("renamed", name=NAME + "-v2"),
        follower("dragged", "renamed"),
        config_map("moved", metadata={"namespace": "other"}),
        {"id": "adopted", "externalRef": reference},
        config_map("guarded", includeWhen=['${schema.spec.size == "big"}']),
        each("word"),
    ]
    (upgrade,) = diff([app(resources=old)], [app(resources=new)]).upgrades
    assert (upgrade.outcome, upgrade.severity) == ("unchanged", "warning")
    assert {each.id: each.fate for each in upgrade.resources} == {
        "renamed": "renamed",
        "dragged": "renamed",
        "moved": "renamed",
        "gone": "pruned",
        "adopted": "pruned",
        "guarded": "conditional",
    }


def parent(kind, spec, **schema):
    child = {"id": "child", "template": manifest("App", NAME, "kro.run/v1alpha1", spec=spec)}
    return app(resources=[child], kind=kind, **schema)


def test_parents_and_instances_that_break():
    old = [app({"size": "string", "zone": "string"}), parent("Edited", {"zone": "a"})]
    others = [
        parent("Stale", {"zone": "a"}),
        parent("Faulty", {"sise": "a"}),
        parent("Calm", {"size": "a"}),
        instance({"zone": "a"}, "stale"),
        instance({"size": 1}, "faulty"),
        instance({"size": "a"}, "calm"),
    ]
    # Its own new mistake is not the child's doing.
    edited = parent("Edited", {"size": "${schema.spec.sise}"})
    found = diff([*old, *others], [app(), edited, *others])
    assert [each.name for each in found["app"].parents] == ["stale"]
    assert [each.name for each in found["app"].instances] == ["stale"]
    assert (found["stale"].outcome, found["calm"].outcome) == ("refused", "unchanged")


def test_a_parent_that_lacks_a_newly_required_field():
    users = [parent("Stale", {"size": "a"})]
    stricter = allowed(app({"size": "string", "zone": "string | required=true"}))
    (broken,) = diff([app(), *users], [stricter, *users])["app"].parents
    assert broken.name == "stale" and "zone" in broken.message


def test_added_and_removed():
    found = diff([app(), app(kind="Idle")], [app(kind="Fresh"), instance(), parent("User", {})])
    assert [(each.name, each.outcome, each.severity) for each in found.upgrades] == [
        ("app", "removed", "error"),
        ("fresh", "added", None),
        ("idle", "removed", "warning"),
        ("user", "added", "error"),
    ]
    assert [each.name for each in (*found["app"].parents, *found["app"].instances)] == [
        "user",
        "demo",
    ]


def test_a_renamed_rgd_finds_its_crd_taken():
    renamed = app() | {"metadata": {"name": "app-v2"}}
    found = diff([app()], [renamed, instance()])
    assert "belongs to `app`" in found["app-v2"].conflicts[0].message and not found.ok
    assert found["app"].instances == ()


@pytest.mark.parametrize("position", [0, 1])
def test_a_new_rival_is_blamed_wherever_it_stands(position, capsys):
    both = [app()]
    both.insert(position, app() | {"metadata": {"name": "copy"}})
    found = diff([app()], both)
    assert [each.severity for each in found.upgrades] == [None, "error"]
    assert main(["diff", "old", "new"]) == 1
    said = capsys.readouterr().out
    assert "error[duplicate-kind]" in said and "creates" not in said and "annotate" not in said
    assert diff([app()], both, ignore="duplicate-kind").ok
    assert diff(both, both[::-1]).ok


def test_a_new_cycle():
    back = {"id": "back", "template": manifest("User", NAME, "kro.run/v1alpha1")}
    found = diff([app(), parent("User", {})], [app(resources=[back]), parent("User", {})])
    assert [each.rule for each in found["app"].conflicts] == ["rgd-cycle"] and not found.ok


def test_reasons_say_what_the_change_did():
    def both(**fields):
        return [
            app(fields),
            parent("User", {"zone": "a"}),
            app({"a": "float | default=1.0"}, kind="Odd"),
        ]

    found = diff(both(zone="string"), both(size="string"))
    assert found["user"].reason == "it is not edited, but kro now refuses it"
    assert found["odd"].reason == "it is not edited, but kro writes its CRD again"
    moved = diff([app()], [app(kind="Other") | {"metadata": {"name": "app"}}])["app"]
    assert (moved.outcome, moved.changes) == ("immutable", ())


def test_fail_on_never():
    diff([app()], [app({"size": "integer"})])
    Path("kro-logic.toml").write_text('fail-on = "never"\n')
    assert main(["diff", "old", "new"]) == 0
    assert main(["diff", "old", "new", "--fail-on", "error"]) == 1


def test_alternatives_are_paired_by_file():
    for side, files in (("old", "ab"), ("new", "bc")):
        for file in files:
            write(Path(side, f"{file}.yaml"), app({"size": "string" if file == "b" else "integer"}))
    assert [each.outcome for each in kro_logic.diff("old", "new").upgrades] == ["unchanged"] * 2


def test_a_missing_schema_leaves_only_its_status_fields_uncompared():
    def user(**status):
        widget = {"id": "widget", "template": manifest("Widget", "w", "example.com/v1")}
        return app(resources=[widget], status={"a": "${widget.status.x}", **status})

    (upgrade,) = diff([user(b="${widget.status.y}")], [user()]).upgrades
    assert (upgrade.outcome, [each.path for each in upgrade.changes]) == ("refused", ["status.b"])
    assert "`status.a` was not compared" in upgrade.warnings[0]
    assert diff([user()], [user()])["app"].severity is None


def test_an_unparsable_side_is_not_a_removal(capsys):
    diff([app()], [app()])
    with open("new/all.yaml", "a") as file:
        file.write("  oops: [\n")
    assert main(["diff", "old", "new", "--format", "json"]) == 1
    said = capsys.readouterr()
    assert [(each["name"], each["outcome"]) for each in json.loads(said.out)] == [
        ("app", "unknown")
    ]
    assert "new/all.yaml" in said.err
    assert main(["diff", "new", "old"]) == 0


def test_text_is_safe_for_a_terminal(capsys):
    diff([app({"a\x1b[2J": "string"})], [app()])
    assert main(["diff", "old", "new"]) == 1
    said = capsys.readouterr().out
    assert "\x1b" not in said and "[2J" in said


def widget(**spec):
    return {"id": "widget", "template": manifest("Widget", "w", "example.com/v1", spec=spec)}


def test_a_missing_schema_fails_only_the_rgds_that_change(capsys):
    old, new = [app(resources=[widget(a=1)])], [app(resources=[widget(a=2)])]
    assert not diff(old, new).ok and not diff([app()], new).ok
    assert diff(old, new, ignore_missing_schemas=True)["app"].severity == "warning"
    assert diff(old, [app()])["app"].severity == "warning"
    assert diff(old, old)["app"].severity is None
    assert main(["diff", "old", "new"]) == 0
    said = capsys.readouterr().out
    assert "Widget" in said and "no problems" not in said


@pytest.mark.parametrize("sides", ["old", "new", "old new"])
def test_an_rgd_past_a_limit_fails_the_run(sides):
    types = {"T0": {"s": "string"}} | {f"T{n + 1}": {"a": f"T{n}", "b": f"T{n}"} for n in range(17)}
    found = diff(*([app(types=types) if side in sides else app()] for side in ("old", "new")))
    assert (found["app"].outcome, found.ok) == ("unknown", False)


def test_an_unreadable_schema_is_told():
    Path("broken.yaml").write_text("[")
    assert not diff([app()], [app()], schemas=["broken.yaml"]).ok


def test_an_rgd_that_is_passed_over_is_not_removed():
    write(Path("new/kustomization.yaml"), {"patches": [{"path": "all.yaml"}]})
    found = diff([app()], [app({"other": "string"})])
    assert (found["app"].outcome, found.ok) == ("unknown", False)
    assert kro_logic.diff("new", "old")["app"].outcome == "unknown"


def test_a_second_run_draws_on_the_first_and_still_sees_edits():
    old = [app({"a": "float | default=1.0"}, kind=f"K{n}") for n in range(9)]
    first = diff(old, old)
    assert all(each.is_unchanged for each in first.upgrades)
    assert kro_logic.diff("old", "new").upgrades == first.upgrades
    assert diff(old, [app(kind="K0"), *old[1:]])["k0"].outcome == "refused"
