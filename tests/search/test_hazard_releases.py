"""Hazards follow the runtime of the release in use."""

import pytest
from rgd_files import config_map, instance, manifest, rgd, write

import kro_logic

OLD, MIDDLE, NEW = RELEASES = ("0.8.5", "0.9.3", "0.9.4")
TEXT = {"text": 'string | default="a"'}
COUNT = {"count": "integer | default=1 minimum=0 maximum=1500"}
READ = {"id": "read", "externalRef": manifest("Secret", "given")}
RANGE = config_map(
    "many", name="n${string(at)}", forEach=[{"at": "${lists.range(schema.spec.count)}"}]
)


def secret(value):
    return {"id": "secret", "template": manifest("Secret", "made", data={"key": value})}


def holding(value):
    return config_map("config", {"key": value})


def in_status(code):
    return rgd([config_map("config")], status={"value": code})


def findings(tmp_path, document, **options):
    file = write(tmp_path / "rgd.yaml", document)
    report = kro_logic.check(
        file, config=False, select="hazard", ignore="shared-name", jobs=1, **options
    )
    assert report.documents[0].verdict == "accepted" and not report.unchecked
    assert all(each.witness for each in report.findings)
    return report.findings


CASES = {
    "bytes that are made": (
        rgd([secret("${bytes(schema.spec.text)}")], TEXT),
        "unwritable-value",
        [NEW],
    ),
    "bytes that are read": (rgd([READ, secret("${read.data.key}")]), "unwritable-value", [NEW]),
    "bytes that may be read": (rgd([READ, secret("${read.data.?key}")]), "unwritable-value", [NEW]),
    "data that is copied whole": (
        rgd([READ, {"id": "copy", "template": manifest("Secret", "made", data="${read.data}")}]),
        None,
        [],
    ),
    "a uint in status": (
        in_status("${uint(size(config.metadata.name))}"),
        "unwritable-value",
        [OLD, MIDDLE],
    ),
    "a time in status": (
        in_status("${timestamp(size(config.metadata.name))}"),
        "unwritable-value",
        [OLD],
    ),
    "a uint past the integers": (
        in_status("${9223372036854775808u + uint(size(config.metadata.name))}"),
        "unwritable-value",
        RELEASES,
    ),
    "data read as bytes": (
        rgd([READ, holding("${string(read.data.key)}")]),
        "unwritable-value",
        [OLD],
    ),
    "a number amid text": (
        rgd([holding("n${dyn(size(schema.spec.text))}")], TEXT),
        "unwritable-value",
        [MIDDLE, NEW],
    ),
    "a range below zero": (
        rgd(
            [holding("${string(size(lists.range(schema.spec.n)))}")],
            {"n": "integer | default=0 minimum=-1 maximum=3"},
        ),
        "evaluation-error",
        [NEW],
    ),
    "a large collection": (rgd([RANGE], COUNT), "evaluation-error", [MIDDLE, NEW]),
    "one object twice": (
        rgd([config_map("one", name="${schema.spec.text}"), config_map("two", name="a")], TEXT),
        "identity-collision",
        [MIDDLE, NEW],
    ),
}


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("name", CASES)
def test_a_hazard_is_found_under_the_releases_that_have_it(tmp_path, name, release):
    document, rule, releases = CASES[name]
    found = findings(tmp_path, document, kro_version=release)
    assert [each.rule for each in found] == [rule] * (release in releases)


@pytest.mark.parametrize(
    ("most", "maximum", "fails"),
    [(5, 6, True), (5, 5, False), (1500, 1500, False), (2500, 9000, True)],
)
def test_the_limit_on_collections_is_a_setting(tmp_path, most, maximum, fails):
    document = rgd([RANGE], {"count": f"integer | default=1 minimum=0 maximum={maximum}"})
    found = findings(tmp_path, document, rgd_max_collection_size=most, show_notes=most > 2000)
    assert [f"limit of {most:,}" in each.message for each in found] == [True] * fails


@pytest.mark.parametrize(
    ("code", "fails"), [("schema.spec.tags", True), ("{'a': schema.spec.text}", False)]
)
def test_json_encode_takes_nothing_that_has_a_schema(tmp_path, code, fails):
    spec = TEXT | {"tags": "map[string]string | required=true"}
    found = findings(tmp_path, rgd([holding(f"${{json.encode({code})}}")], spec))
    assert [each.rule for each in found] == ["evaluation-error"] * fails


@pytest.mark.parametrize(
    ("release", "effect"), [(MIDDLE, "would refuse"), (NEW, "drops every annotation")]
)
def test_an_annotation_that_is_no_string(tmp_path, release, effect):
    annotated = config_map("config", metadata={"annotations": {"port": "${dyn(schema.spec.port)}"}})
    document = rgd([annotated], {"port": "integer | default=80"})
    (hazard,) = findings(tmp_path, document, kro_version=release)
    assert ("lose the annotations" in hazard.message) == (release == NEW)
    file = write(tmp_path / "both.yaml", document, instance({}))
    (rendering,) = kro_logic.render(file, config=False, kro_version=release).instances
    assert [effect in each.message for each in rendering.findings] == [True]


def test_others_read_the_order_in_which_an_object_is_applied(tmp_path):
    def order(name):
        return f"${{{name}.metadata.annotations['internal.kro.run/apply-order']}}"

    chain = [config_map("first"), config_map("second", {"key": order("first")})]
    chain += [config_map("third", {"key": order("second")}), config_map("alone")]
    status = {name: order(name) for name in ("first", "second", "third", "alone")}
    file = write(tmp_path / "both.yaml", rgd(chain, status=status), instance())
    (rendering,) = kro_logic.render(file, config=False).instances
    assert rendering.status == {"first": "1", "second": "2", "third": "3", "alone": "3"}
    (rendering,) = kro_logic.render(file, config=False, kro_version=MIDDLE).instances
    assert rendering.resources["second"].state == "waiting"


def having(values):
    return {"matchExpressions": [{"key": "team", "operator": "In", "values": values}]}


@pytest.mark.parametrize(
    ("selector", "declared", "rule"),
    [
        ("${schema.spec.given}", "map[string]string | required=true", "unwritable-value"),
        ({"matchLabels": "${schema.spec.given}"}, "map[string]string | required=true", None),
        (having("${schema.spec.given}"), "[]string | required=true", "constraint-violation"),
        (having("${schema.spec.given}"), "[]string | required=true minItems=1", None),
        (having(["${schema.spec.given}"]), 'string | default="a" enum="a,a/b"', "invalid-name"),
        (having(["${schema.spec.given}"]), 'string | default="a" enum="a,b"', None),
    ],
)
def test_a_selector_that_kro_refuses_when_it_runs(tmp_path, selector, declared, rule):
    reference = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"selector": selector}}
    document = rgd([{"id": "found", "externalRef": reference}], {"given": declared})
    assert [each.rule for each in findings(tmp_path, document)] == [rule] * bool(rule)
