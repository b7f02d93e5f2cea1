"""The text report tells what findings have in common once, and ends with the errors."""

import json
import re

import pytest
import yaml
from rgd_files import config_map, manifest, rgd, write

from kro_logic.cli.main import main

pytestmark = pytest.mark.usefixtures("in_repository")
FIELDS = dict.fromkeys(("one", "two", "three"), "string")
READS = {name: f"${{schema.spec.{name}}}" for name in FIELDS}


@pytest.fixture
def check(tmp_path, capsys):
    def run(documents, *options):
        for name, document in documents.items():
            write(tmp_path / name, document)
        main(["check", *options])
        return capsys.readouterr().out

    return run


def reading(data, kind="App"):
    return rgd([config_map("main", data, "${schema.metadata.name}")], FIELDS, kind)


def test_optional_fields_are_one_list_with_one_witness(check):
    text = check({"a.yaml": reading(READS)})
    findings = json.loads(check({}, "--format", "json"))["findings"]
    assert text.count("warning[") == 1 and "3 optional fields are read without a guard" in text
    for each in findings:
        assert f"a.yaml:{each['line']}:{each['column']}: without `{each['field']}`" in text
    ((field, witness),) = re.findall(r"witness for `(.*)`: (.*)", text)
    assert (len(findings), field) == (3, findings[0]["field"])
    assert yaml.safe_load(witness).items() <= findings[0]["witness"].items()
    assert check({}) == text  # from the cache of results


def test_verbose_gives_each_in_full(check):
    text = check({"a.yaml": reading(READS)}, "--verbose")
    assert text.count("warning[absent-value]") == text.count("kind: App") == 3
    assert "--verbose" not in text


def test_each_rgd_has_its_own_list(check):
    text = check({"a.yaml": reading(READS), "b.yaml": reading(READS, "Other")})
    assert text.count("3 optional fields") == 2


def test_findings_of_one_rule_share_their_help(check):
    data = {name: f"${{{{'{name}': 'x'}}.map(k, k).join()}}" for name in FIELDS}
    text = check({"a.yaml": reading(data)}, "--select", "map-order")
    assert text.count("warning[map-order]") == text.count("--> a.yaml:") == 3
    assert text.count("= help:") == 1


@pytest.mark.parametrize("options", [(), ("--verbose",)])
def test_errors_come_last(check, options):
    broken = reading(READS | {"one": "${schema.spec.on}"})
    text = check({"a.yaml": broken, "b.yaml": reading(READS, "Other")}, *options)
    severities = re.findall(r"^(\w+)\[", text, re.MULTILINE)
    assert (severities[0], severities[-1]) == ("warning", "error")


def test_the_missing_schemas_of_a_run_are_told_once(check):
    def using(kind, *used):
        objects = (manifest(each, "${schema.metadata.name}", "x.example/v1") for each in used)
        return rgd([{"id": f"r{n}", "template": each} for n, each in enumerate(objects)], {}, kind)

    text = check({"a.yaml": using("A", "Bucket", "Queue"), "b.yaml": using("B", "Bucket", "Topic")})
    assert text.count("error[missing-schema]") == 1 and "3 kinds" in text
    assert re.findall(r"--> (\w)\.yaml:\d+:\d+: `(\w+)`", text) == [
        ("a", "Bucket"),
        ("a", "Queue"),
        ("b", "Topic"),
    ]
    assert text.count("(and 1 more place)") == 1
