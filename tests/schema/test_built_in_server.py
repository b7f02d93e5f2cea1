"""The rules and the stored form of built-in kinds, against a real API server on loopback.

KRO_LOGIC_APISERVER names a folder that holds `kube-apiserver` and `etcd`.
"""

import os
import runpy

import pytest
from built_in_cases import comparable, kind_of, mutants, pairs, samples
from checkout import ROOT
from cluster_objects import answer, apply, existing

from kro_logic.schema.admission.objects import admit, examine

PROGRAMS = os.environ.get("KRO_LOGIC_APISERVER", "")

pytestmark = pytest.mark.skipif(not PROGRAMS, reason="KRO_LOGIC_APISERVER is not set")


@pytest.fixture(scope="module")
def server():
    tool = runpy.run_path(str(ROOT / "tools" / "local_apiserver.py"))
    with tool["local_apiserver"]([PROGRAMS]) as started:
        yield started


def agreed(server, data, old=None):
    """Whether the server takes the object. Our verdict and stored form must be its own."""
    stored, reason = answer(server, data, old)
    ours, violations = admit(data, kind_of(data), old)
    assert bool(violations) == bool(reason), (data, reason, violations)
    assert not any(each.is_undecided for each in violations), violations
    if stored:
        assert comparable(ours, ours) == comparable(stored, ours)
    return bool(stored)


@pytest.mark.parametrize("name", samples())
def test_the_server_judges_examples_as_labelled(server, name):
    for old, refused, admitted in pairs(samples()[name]):
        with existing(server, old):
            assert not agreed(server, refused, old), refused
            assert agreed(server, admitted, old), admitted


@pytest.mark.parametrize("name", samples())
def test_the_server_agrees_on_each_single_change(server, name):
    data = samples()[name]["object"]
    assert agreed(server, data)
    valid = [(odd, mutant) for _, odd, mutant in mutants(data) if agreed(server, mutant)]
    if data["kind"] == "PodTemplate":  # which may change freely
        return
    with existing(server, data):
        for odd, mutant in valid:
            if odd is not None:
                agreed(server, mutant, data)
    for mutant in (mutant for odd, mutant in valid if odd in ({}, [])):
        with existing(server, mutant):
            first, second = (apply(server, mutant, dry_run=False)[0] for _ in range(2))
        settles = second is not None and second == first
        assert settles != bool(examine(mutant, kind_of(mutant)).unsettled), mutant
