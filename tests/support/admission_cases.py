"""The cases in fixtures/admission, as CRDs and objects."""

from functools import partial

import schema_samples
import yaml
from checkout import ROOT

FOLDER = ROOT / "fixtures" / "admission"
RULE_LIMIT = 10_000_000


def _read(name):
    return yaml.safe_load((FOLDER / name).read_text("utf-8"))


crd_of = partial(schema_samples.crd_of, scope="Cluster")


def object_of(spec, kind="Widget"):
    return {"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": "a"}, "spec": spec}


def crd_cases():
    """Each CRD, with the rule that refuses it or None."""
    for label, schemas in _read("schemas.yaml").items():
        for schema in schemas:
            yield crd_of(schema), None if label == "accepted" else label
    recorded = _read("costs.yaml")
    for rule, cost in recorded["costs"].items():
        values = recorded["schema"] | {"x-kubernetes-validations": [{"rule": rule}]}
        for extra, label in enumerate((None, "crd-rule-cost")):
            runs = RULE_LIMIT // cost + extra
            spec = {"type": "object", "maxProperties": runs, "additionalProperties": values}
            yield crd_of(spec), label


def value_cases():
    """Each schema, with pairs of a value and what is stored of it: None if it is refused."""
    for case in _read("values.yaml"):
        admitted = [(value, ...) for value in case.get("admitted", ())]
        refused = [(value, None) for value in case["refused"]]
        yield case["schema"], [*admitted, *case.get("stored", ()), *refused]
