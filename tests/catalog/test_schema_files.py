"""Reading CRDs, OpenAPI documents and JSON schemas, and converting them."""

import json
import os
import random
import re
import threading
from pathlib import Path

import pytest
from schema_samples import (
    INTEGER,
    QUEUE,
    STRING,
    as_yaml,
    catalog,
    crd,
    fields,
    openapi,
    save,
    spec_of,
    user_of,
    version,
)

from kro_logic.base import limits
from kro_logic.base.options import Options, UsageError
from kro_logic.catalog.schema_files import SchemaFiles
from kro_logic.catalog.unparsed import UnparsedCrd
from kro_logic.model.analysis import analyse
from kro_logic.schema.bundled import object_meta
from kro_logic.schema.kinds import published

pytestmark = pytest.mark.usefixtures("in_repository")

CRD = crd(version("v1beta1", old=STRING), version(), version("v2", served=False))
OTHER = crd(kind="Topic")
DUMP = {"apiVersion": "v1", "items": [OTHER, CRD, crd(kind="Z")], "kind": "List", "metadata": {}}


def queue(name, content, key=QUEUE):
    save({f"schemas/{name}": content})
    known = catalog("schemas")
    found = known.lookup(*key, "app.yaml")
    assert known.findings == []
    return found


def problems(*schemas):
    save({"app.yaml": user_of(QUEUE)})
    findings = catalog(*schemas, paths=["app.yaml"]).findings
    return [(each.span.file, each.span.line, each.message) for each in findings]


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


FORMS = {
    "block.yaml": as_yaml(CRD),
    "sorted.YML": as_yaml(CRD, sort_keys=True),
    "indented.yaml": as_yaml(CRD, indent=4),
    "flow.yaml": as_yaml(CRD, default_flow_style=True),
    "quoted.yaml": re.sub(r"(kind|group|name): (.+)", r"\1: '\2'  # note", as_yaml(CRD)),
    "many.yaml": as_yaml(OTHER, user_of(), CRD, explicit_start=True),
    "crlf.yaml": as_yaml(OTHER, CRD).replace("\n", "\r\n"),
    "bom.yaml": "\ufeff" + as_yaml(CRD),
    "utf16.yaml": as_yaml(CRD).encode("utf-16"),
    "dump.yaml": as_yaml(DUMP, sort_keys=True),
    "crlf-dump.yaml": as_yaml(DUMP, sort_keys=True).replace("\n", "\r\n"),
    "dump-and-more.yaml": as_yaml({**DUMP, "items": [OTHER]}, CRD),
    "aliased-dump.yaml": as_yaml(DUMP)
    .replace("scope: Namespaced", "scope: &scope Namespaced", 1)
    .replace("scope: Namespaced", "scope: *scope"),
    "crd.json": json.dumps(CRD),
    "dump.json": json.dumps(DUMP, indent=4),
    "queue_v1.json": json.dumps(CRD),
}


@pytest.mark.parametrize("name", FORMS)
def test_crd_in_any_form(name):
    assert queue(name, FORMS[name]) == published(CRD)[1]
    known = catalog("schemas")
    assert list(spec_of(known.lookup("example.com/v1beta1", "Queue", "app.yaml"))) == ["old"]
    assert known.lookup("example.com/v2", "Queue", "app.yaml") is None
    assert known.lookup("example.org/v1", "Queue", "app.yaml") is None


@pytest.mark.parametrize("name", ["block.yaml", "many.yaml", "dump.yaml", "crlf-dump.yaml"])
def test_usual_forms_are_parsed_late_and_keep_their_places(name):
    save({name: FORMS[name]})
    definitions = SchemaFiles([name]).definitions
    assert {type(each) for each in definitions} == {UnparsedCrd}
    _, line, column, *_ = next(each.span() for each in definitions if each.kind == "Queue")
    assert FORMS[name].splitlines()[line - 1][column - 1 :] == "Queue"


def test_text_shortcuts_change_nothing():
    """Prose and other versions are cut out unparsed, so try text that looks like structure."""
    generator = random.Random(3)
    names = ["description", "default", "name", "versions", "enum", "kind", "spec", "a"]
    texts = ["x", "a\nname: v1\n", "description: x\n\n- name: v2\n", "long " * 40, "a: b", "# x"]

    def schema(depth):
        node = {"description": generator.choice(texts), "type": "object"}
        if generator.random() < 0.4:
            node["default"] = {generator.choice(names): generator.choice(texts)}
        if generator.random() < 0.3:
            node["enum"] = [{"a": 1, "description": generator.choice(texts)}]
        if generator.random() < 0.3:
            node["x-kubernetes-validations"] = [{"rule": generator.choice(texts)}]
        if depth:
            node["properties"] = {name: schema(depth - 1) for name in generator.sample(names, 2)}
        return node

    for _ in range(40):
        order = generator.sample(["v1", "v2", "v10"], 3)
        definition = crd(*(version(name, a=schema(2)) for name in order))
        document = generator.choice([definition, {**DUMP, "items": [definition, OTHER]}])
        text = as_yaml(document, sort_keys=generator.random() < 0.5, width=60)
        for expected in published(definition):
            assert queue("crd.yaml", text, expected[:2]) == expected, text


def test_prose_in_block_scalars_and_anchors():
    text = as_yaml(crd(a={**STRING, "description": "A", "pattern": "B"}, b=STRING))
    below = "\n" + " " * 18
    text = text.replace(": A\n", f": |-{below}type: integer\n{below}more\n")
    text = text.replace(": B\n", f": |-{below}a{below}description: kept\n")
    assert spec_of(queue("crd.yaml", text))["a"] == {**STRING, "pattern": "a\ndescription: kept"}

    text = as_yaml(crd(version("v0", a={"type": "FIRST"}), version(a={"type": "SECOND"})))
    text = text.replace("FIRST", "&type string").replace("SECOND", "*type")
    assert spec_of(queue("crd.yaml", text)) == {"a": STRING}


def test_crd_is_converted_as_the_server_publishes_it():
    embedded = {"type": "object", "x-kubernetes-embedded-resource": True}
    definition = crd(port={"x-kubernetes-int-or-string": True}, inner=embedded, scope="Cluster")
    found = queue("crd.yaml", definition)
    assert (found.plural, found.namespaced) == ("queues", False)
    assert found.schema["properties"]["metadata"] is object_meta()
    assert spec_of(found)["port"]["anyOf"] == [INTEGER, STRING]
    assert spec_of(found)["inner"]["required"] == ["kind", "apiVersion"]
    assert list(spec_of(found)["inner"]["properties"]) == ["apiVersion", "kind", "metadata"]


def test_generated_crd_keeps_its_items_and_map_values():
    save({"rgd.yaml": user_of(spec={"list": "[]string", "map": "map[string]integer"})})
    [compiled] = analyse(["rgd.yaml"], Options(jobs=1)).rgds
    spec = spec_of(published(compiled.crd)[0])
    assert (spec["list"]["items"], spec["map"]["additionalProperties"]) == (STRING, INTEGER)


def test_sharing_tells_equal_values_of_different_types_apart():
    defaults = {"a": 1, "b": True, "c": "1"}
    found = queue("crd.yaml", crd(**{name: {"default": each} for name, each in defaults.items()}))
    assert [type(each["default"]) for each in spec_of(found).values()] == [int, bool, str]


@pytest.mark.parametrize("namespaced", [True, False])
def test_openapi_v3(namespaced):
    tree = fields(child=ref("Tree"))
    document = openapi(
        namespaced=namespaced, others={"Tree": tree}, tree={"allOf": [ref("Tree")], "default": {}}
    )
    found = queue("api.json", document)
    assert (found.plural, found.namespaced) == ("allqueues", namespaced)
    assert found.status_subresource
    assert spec_of(found) == {"tree": fields(child={"type": "object"})}
    assert catalog("schemas").lookup("example.com/v1", "QueueList", "app.yaml") is None


def test_openapi_v2_gets_its_unions_back():
    document = openapi(port={"type": "string", "format": "int-or-string"})
    swagger = {"swagger": "2.0", "definitions": document["components"]["schemas"]}
    found = queue("swagger.json", swagger)
    assert (found.plural, found.namespaced) == ("queues", None)
    assert spec_of(found)["port"]["oneOf"] == [INTEGER, STRING]


@pytest.mark.parametrize(
    ("name", "covers_other_group"),
    [
        ("example.com/queue_v1.json", False),
        ("queue-example-v1.json", False),
        ("queue_v1.json", True),
    ],
)
def test_kubeconform_schema_is_known_by_its_name(name, covers_other_group):
    spec = fields(size={"type": ["integer", "null"]}, mode={"const": "a"}, properties=STRING)
    spec["additionalProperties"] = spec["properties"]["additionalProperties"] = False
    found = queue(name, fields(spec=spec))
    assert (found.plural, found.namespaced) == ("queues", None)
    assert found.schema["properties"]["spec"] == fields(
        size={**INTEGER, "nullable": True}, mode={"enum": ["a"]}, properties=STRING
    )
    known = catalog("schemas")
    assert known.lookup("example.com/v2", "Queue", "app.yaml") is None
    assert bool(known.lookup("other.org/v1", "Queue", "app.yaml")) == covers_other_group


def test_json_schema_may_state_its_kind():
    schema = fields(apiVersion={"enum": [QUEUE[0]]}, kind={"const": "Queue"}, spec=fields(a=STRING))
    assert spec_of(queue("any-name.json", schema)) == {"a": STRING}


def test_folder_may_hold_other_files_and_links():
    save({"schemas/notes.yaml": "a: [", "schemas/package.json": "{", "schemas/README": "x"})
    Path("schemas/loop").symlink_to(".")
    Path("schemas/dangling.yaml").symlink_to("nowhere")
    assert queue("crd.yaml", CRD).plural == "queues"


def test_schema_from_a_pipe():
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_text, args=[as_yaml(CRD)], daemon=True).start()
    assert catalog("pipe").lookup(*QUEUE, "app.yaml").plural == "queues"


@pytest.mark.parametrize("name", ["many.yaml", "dump.yaml"])
def test_broken_crd_is_reported_at_its_line_only_if_used(name):
    text = FORMS[name].replace("size:", "size: a: b")
    save({name: text})
    assert catalog(name).findings == []
    [(file, line, message)] = problems(name)
    assert (file, "cannot read this schema" in message) == (name, True)
    assert "size: a: b" in text.splitlines()[line - 1]
    assert line > text[: text.index("kind: Queue")].count("\n")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (openapi(a=ref("Absent")), "refers to nothing"),
        (openapi(a={"$ref": "other.json#/a"}), "refers to another file"),
        (
            openapi(a=ref(0), others={str(n): fields(a=ref(n + 1)) for n in range(200)}),
            "nested more than 128 deep",
        ),
        ({"a": 1}, "defines no kind"),
        (b"\xff\xfe\xfd", "not valid"),
    ],
)
def test_unusable_schema(content, reason):
    save({"api.json": content})
    [(file, _, message)] = problems("api.json")
    assert file == "api.json"
    assert reason in message


def test_limits(monkeypatch):
    everything = fields(**{f"f{n}": ref(n) for n in range(12)})
    save({"api.json": openapi(a=ref(0), others={str(n): everything for n in range(12)})})
    monkeypatch.setattr(limits, "REFERENCE_NODES", 1000)
    assert "more than 1,000 schemas" in problems("api.json")[0][2]
    save({"crd.yaml": as_yaml(CRD) + "#" * (1 << 20)})
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    assert "larger than 1 MiB" in problems("crd.yaml")[0][2]


def test_missing_path():
    with pytest.raises(UsageError, match="no file or folder `absent`"):
        catalog("absent")
