"""What each kro release makes of an edit. Those of 0.10 and 0.11 are read from their source."""

from pathlib import Path

import pytest
from rgd_files import config_map, instance, manifest, rgd, write

import kro_logic

pytestmark = pytest.mark.usefixtures("in_repository")

CONSERVATIVE = "0.10+ConservativeCRDComparison"
VERSIONS = "0.11+MultiVersionSchema"
COLUMN = {"name": "A", "type": "string", "jsonPath": ".spec.a"}


def field(declaration):
    return {"spec": {"a": declaration}}


def names(markers):
    return {"metadata": {"validation": {"name": markers}}}


EDITS = [
    ({}, {"additionalPrinterColumns": [COLUMN]}, {"0.9.3": "ignored", "0.9.4": "applied"}),
    (field("string"), field("string | enum=a,b"), {"0.9.4": "ignored", "0.10": "refused"}),
    (field("string | enum=a,b"), field("string"), {"0.9.4": "ignored", "0.10": "applied"}),
    (field("object"), field("map[string]string"), {"0.9.4": "ignored", "0.10": "refused"}),
    (field("map[string]string"), field("object"), {"0.10": "applied", CONSERVATIVE: "refused"}),
    (
        field("map[string]string"),
        field("map[string]integer"),
        {"0.10": "ignored", CONSERVATIVE: "refused"},
    ),
    (field("string"), field("string | immutable=true"), {CONSERVATIVE: "refused"}),
    (field("string | immutable=true"), field("string"), {CONSERVATIVE: "applied"}),
    (field("[]string"), field("[]string | listType=set"), {CONSERVATIVE: "refused"}),
    (field("[]string"), field("[]string | listType=atomic"), {CONSERVATIVE: "ignored"}),
    (
        field("float | default=1"),
        field("float | default=1.0"),
        {"0.10": "applied", "0.11": "unchanged"},
    ),
    ({}, names("maxLength=9"), {"0.10": "refused"}),
    (names("maxLength=9"), {}, {"0.10": "applied"}),
    ({"plural": "apps"}, {"plural": "applications"}, {"0.10": "immutable"}),
    ({}, {"plural": "applications"}, {"0.10": "unknown"}),
    ({}, {"plural": "apps"}, {"0.10": "unchanged"}),
    ({}, {"apiVersion": "v2"}, {"0.10": "immutable", "0.11": "refused", VERSIONS: "unknown"}),
    ({"apiVersion": "v1"}, {"apiVersion": "v2beta1"}, {VERSIONS: "refused"}),
    ({}, {"validation": {"spec": []}}, {"0.11": "unknown"}),
]


@pytest.mark.parametrize(
    ("old", "new", "version", "outcome"),
    [(old, new, *each) for old, new, outcomes in EDITS for each in outcomes.items()],
)
def test_outcome(old, new, version, outcome):
    for side, fields in (("old", old), ("new", new)):
        document = rgd([], {"a": "string"})
        document["spec"]["schema"] |= fields
        write(Path(f"{side}/app.yaml"), document)
    release, _, gate = version.partition("+")
    gates = {gate: True} if gate else {}
    found = kro_logic.diff("old", "new", kro_version=release, feature_gates=gates)
    assert found["app"].outcome == outcome


@pytest.mark.parametrize(("policy", "effect"), [("Delete", "deletes"), ("Orphaned", "none")])
def test_an_orphaned_claim_is_not_deleted(policy, effect):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    metadata = {"annotations": {"kro.run/deletion-policy": policy}}
    claim = manifest("PersistentVolumeClaim", "disk", metadata=metadata, spec=spec)
    kept = [config_map("kept")]
    old = write(Path("old.yaml"), rgd([*kept, {"id": "disk", "template": claim}]), instance())
    new = write(Path("new.yaml"), rgd(kept), instance())
    found = kro_logic.diff(old, new, kro_version="0.10", feature_gates="DeletionPolicy=true")
    assert [each.effect for each in found.upgrades] == [effect]
