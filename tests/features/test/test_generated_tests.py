"""`kro-logic test --generate` and `--coverage`."""

from pathlib import Path

import pytest
import yaml
from rgd_files import config_map, instance, manifest, rgd, write

from kro_logic.cli.main import main

pytestmark = pytest.mark.usefixtures("in_repository")

FIELDS = {
    "stage": 'string | enum="test,live" default=test',
    "size": "integer | default=1",
    "zone": "string",
    "ports": "[]Port | default=[]",
}
TYPES = {"Port": {"number": "integer | required=true", "name": "string"}}
DATA = {
    "a": '${schema.spec.size > 3 ? (schema.spec.stage == "live" ? "x" : "y") : "z"}',
    "b": '${schema.spec.?zone.orValue("none")}',
    "c": '${schema.spec.ports.map(p, p.number == 80 ? p.?name.orValue("web") : "tcp").join(",")}',
}
RESOURCES = [
    config_map("main", DATA),
    config_map("extra", includeWhen=['${schema.spec.stage == "live"}', "${schema.spec.size < 9}"]),
]


def said(capsys, *words, status=0):
    assert main(["test", *words]) == status
    return capsys.readouterr().out


def generated(file="app.kro-test.yaml"):
    return yaml.safe_load(Path(file).read_text())["tests"]


def test_a_few_instances_take_every_branch(capsys):
    write(Path("app.yaml"), rgd(RESOURCES, FIELDS, types=TYPES))
    assert "take 0 of 14 branches" in said(capsys, "--coverage")
    assert "take 14 of 14 branches" in said(capsys, "--generate", "app.yaml")
    assert len(generated()) <= 5 and all("errors" not in each["expect"] for each in generated())
    assert said(capsys, "--coverage").endswith(
        "passed.\nThe tests take 14 of 14 branches in 1 RGD.\n"
    )
    Path("app.yaml").write_text(Path("app.yaml").read_text().replace('"y"', '"w"'))
    assert "1 failed" in said(capsys, status=1)


def test_nothing_is_overwritten_and_only_gaps_are_filled(capsys):
    write(Path("app.yaml"), rgd(RESOURCES[1:], FIELDS, types=TYPES))
    own = {
        "name": "own",
        "instance": instance({"stage": "live"}),
        "expect": {"outcome": "rendered"},
    }
    before = Path(write(Path("app.kro-test.yaml"), {"tests": [own]})).read_text()
    lines = said(capsys, "--coverage", "app.kro-test.yaml").splitlines()
    assert [line.partition(" ")[2] for line in lines if "in no test" in line] == [
        '`schema.spec.stage == "live"`, a condition of `extra`, is false in no test',
        "`schema.spec.size < 9`, a condition of `extra`, is false in no test",
    ]
    said(capsys, "--generate")
    assert Path("app.kro-test.yaml").read_text() == before
    assert len(generated("app-2.kro-test.yaml")) == 2
    assert "written" not in said(capsys, "--generate")


def test_the_cluster_is_varied(capsys):
    reference = {"id": "shared", "externalRef": manifest("ConfigMap", "shared")}
    selector = {"selector": {"matchLabels": {"team": "a"}}}
    listed = {
        "id": "all",
        "externalRef": {"apiVersion": "v1", "kind": "Secret", "metadata": selector},
    }
    data = {
        "a": '${shared.data.mode == "on" ? "x" : shared.data.mode == "off" ? "y" : "z"}',
        "b": '${has(shared.data.more) ? "x" : "y"}',
        "c": '${size(all) > 0 && all[0].data.key == b"open" ? "x" : "y"}',
    }
    write(Path("app.yaml"), rgd([reference, listed, config_map("main", data)]))
    assert "take 8 of 8 branches" in said(capsys, "--generate")
    assert "take 8 of 8 branches" in said(capsys, "--coverage")


def test_stalls_are_recorded_and_dead_branches_named(capsys):
    data = {"a": "${schema.spec.zone}", "b": '${has(schema.spec.size) ? "x" : "y"}'}
    write(Path("app.yaml"), rgd([config_map("main", data)], FIELDS, types=TYPES))
    assert "is false in no test, and no instance was found" in said(capsys, "--generate")
    assert [each["expect"]["outcome"] for each in generated()] == ["rendered", "waiting"]


def test_an_rgd_without_branches_gets_one_test_and_a_refused_one_an_error(capsys):
    write(Path("app.yaml"), rgd([config_map("main")]))
    write(Path("bad.yaml"), rgd([config_map("main", {"a": "${nope}"})], kind="Bad"))
    assert "nope" in said(capsys, "--generate", status=1)
    assert len(generated()) == 1 and not Path("bad.kro-test.yaml").exists()
    assert "written" not in said(capsys, "--generate", "app.yaml")


def test_an_empty_selection_is_reached_past_the_instances_uid(capsys):
    selector = {"metadata": {"selector": {"matchLabels": {"team": "a"}}}}
    listed = {"id": "all", "externalRef": manifest("ConfigMap", "all") | selector}
    data = {"uid": "${schema.metadata.uid}", "a": '${all.size() > 0 ? "some" : "none"}'}
    write(Path("app.yaml"), rgd([listed, config_map("main", data)]))
    assert "take 2 of 2 branches" in said(capsys, "--generate", "app.yaml")
    assert all(each["expect"]["outcome"] == "rendered" for each in generated())
    assert "take 2 of 2 branches" in said(capsys, "--coverage")


def test_a_key_from_the_cluster_is_looked_for_along_a_chain_of_maps(capsys):
    references = [{"id": n, "externalRef": manifest("ConfigMap", n)} for n in ("key", "one", "two")]
    maps = ("one.data", "two.data", "schema.spec.tags")
    chain = "".join(f'key.data.name in {each} ? "{each}" : ' for each in maps)
    main_map = config_map("main", {"a": f'${{{chain}"none"}}'})
    write(
        Path("app.yaml"), rgd([*references, main_map], {"tags": "map[string]string | default={}"})
    )
    assert "take 6 of 6 branches" in said(capsys, "--generate", "app.yaml")
    assert "take 6 of 6 branches" in said(capsys, "--coverage")
