"""`kro-logic crd`. test_conformance.py compares the CRDs themselves with kro's."""

import json

import jsonschema
import pytest
import yaml
from rgd_files import config_map, instance, manifest, rgd, write

import kro_logic
from kro_logic.cli.main import main

SPEC = {
    "name": "string | required=true maxLength=5",
    "size": "integer | required=true default=1 minimum=1",
    "tier": 'string | enum="web,db"',
    "tags": "[]string | uniqueItems=true",
    "limits": "map[string]integer",
    "extra": "object",
}
APP = rgd([config_map("out")], SPEC, status={"made": "${out.metadata.name}"})
OTHER = rgd([config_map("out")], {"on": "boolean"}, "Other")
BROKEN = rgd([config_map("out", {"a": "${nope}"})], kind="Broken")


@pytest.fixture
def crd(tmp_path, capsys):
    def run(documents, *words):
        status = main(["crd", write(tmp_path / "in.yaml", *documents), "--isolated", *words])
        return status, *capsys.readouterr()

    return run


def test_yaml_and_json_give_the_same_crds(crd):
    status, out, err = crd([APP, OTHER])
    entries = json.loads(crd([APP, OTHER], "--format", "json")[1])
    assert (status, err) == (0, "")
    assert [entry["name"] for entry in entries] == ["app", "other"]
    assert list(yaml.safe_load_all(out)) == [entry["crd"] for entry in entries]
    schema = entries[0]["crd"]["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    assert schema["properties"]["status"]["properties"]["made"] == {"type": "string"}


def test_a_refused_rgd_gets_findings_and_no_crd(crd):
    status, out, err = crd([BROKEN, OTHER])
    assert status == 1
    assert [each["metadata"]["name"] for each in yaml.safe_load_all(out)] == ["others.kro.run"]
    assert "nope" in err
    assert crd([BROKEN], "--json-schema")[:2] == (1, "")
    assert crd([instance()])[0] == 2


def test_the_json_schema_agrees_with_check(crd, tmp_path):
    specs = [
        {"name": "a"},
        {"name": "a", "size": None, "tier": None, "limits": {"a": None}},
        {"name": "a", "tags": ["x", "y"], "extra": {"any": [1]}},
        {},
        {"name": None},
        {"name": "too long"},
        {"name": "a", "size": 0},
        {"name": "a", "tier": "cache"},
        {"name": "a", "tags": ["x", "x"]},
        {"name": "a", "tags": [None]},
        {"name": "a", "limits": {"a": "1"}},
        {"name": "a", "unknown": 1},
    ]
    instances = [instance(spec, f"n{n:02}") for n, spec in enumerate(specs)]
    instances += [
        instance({"name": "a"}, "o1", metadata={"lables": {}}),
        instance({"on": True}, "o2", "Other"),
        instance({"on": 1}, "o3", "Other"),
    ]
    schema = json.loads(crd([APP, OTHER], "--json-schema")[1])
    jsonschema.Draft7Validator.check_schema(schema)
    valid = {
        i["metadata"]["name"] for i in instances if jsonschema.Draft7Validator(schema).is_valid(i)
    }
    file = write(tmp_path / "all.yaml", APP, OTHER, *instances)
    checked = kro_logic.check(file, config=False, select="refusal").documents
    accepted = {each.name for each in checked if each.verdict == "accepted"} - {"app", "other"}
    assert valid == accepted == {"n00", "n01", "n02", "o2"}


@pytest.mark.parametrize(
    ("words", "files"),
    [
        ([], ["apps.kro.run.yaml", "others.kro.run.yaml"]),
        (["--json-schema"], ["kro.run/app_v1alpha1.json", "kro.run/other_v1alpha1.json"]),
    ],
)
def test_one_file_for_each_kind(crd, tmp_path, words, files):
    folder = tmp_path / "out"
    assert crd([APP, OTHER], "--output-dir", str(folder), *words)[:2] == (0, "")
    written = sorted(path for path in folder.rglob("*") if path.is_file())
    assert written == [folder / file for file in files]
    assert yaml.safe_load(written[1].read_text()) == yaml.safe_load(crd([OTHER], *words)[1])


def test_different_definitions_of_a_kind_do_not_overwrite_each_other(crd, tmp_path):
    status, _, err = crd([APP, rgd([config_map("out")])], "--output-dir", str(tmp_path / "out"))
    assert status == 2
    assert "define `App` differently" in err
    assert not (tmp_path / "out").exists()


def test_a_missing_schema_can_be_ignored_unless_the_status_needs_it(crd):
    queue = {"id": "queue", "template": manifest("Queue", "q", "example.com/v1")}
    assert crd([rgd([queue])])[:2] == (1, "")
    status, out, _ = crd([rgd([queue])], "--ignore-missing-schemas")
    assert (status, yaml.safe_load(out)["metadata"]["name"]) == (0, "apps.kro.run")
    reading = rgd([queue], status={"url": "${queue.status.url}"})
    assert crd([reading], "--ignore-missing-schemas")[:2] == (1, "")


def test_it_says_which_of_several_versions_it_uses(crd):
    err = crd([APP], "--kro-version", "0.9.2", "--kro-version", "0.9.3")[2]
    assert "only the first is used here: 0.9.2" in err
