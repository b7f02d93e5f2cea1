"""A finding against a custom kind's schema says where that schema comes from."""

from pathlib import Path

import pytest
from rgd_files import config_map, instance, manifest, rgd, write
from schema_samples import INTEGER, crd, save

from kro_logic import check

pytestmark = pytest.mark.usefixtures("in_repository")


def queue(**spec):
    return {"id": "queue", "template": manifest("Queue", "a", "example.com/v1", spec=spec)}


@pytest.mark.parametrize(
    "resources",
    [
        [queue(depth=1)],
        [queue(size="big")],
        [queue(size="${schema.metadata.name}")],
        [queue(size=11)],
        [queue(size=1), config_map("out", {"a": "${queue.spec.depth}"})],
    ],
    ids=["field", "literal", "expression", "rendered", "read"],
)
def test_the_crd_is_named(resources):
    save({"old/queue.yaml": crd(size=INTEGER | {"maximum": 10})})
    write(Path("app.yaml"), rgd(resources), instance())
    errors = [each for each in check().findings if each.severity == "error"]
    told = [(at.file, note) for each in errors for at, note in each.related]
    assert ("old/queue.yaml", "the schema of `Queue` comes from here") in told


def test_a_built_in_kind_has_no_source():
    write(Path("app.yaml"), rgd([{"id": "a", "template": manifest("Secret", "a", spec={})}]))
    assert [each.related for each in check(select="refusal").findings] == [()]
