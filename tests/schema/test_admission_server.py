"""The labels in fixtures/admission, against a real API server that this starts on loopback.

KRO_LOGIC_APISERVER names a folder that holds `kube-apiserver`, `etcd` and `kubectl`.
"""

import json
import os
import runpy
import subprocess
from pathlib import Path

import pytest
from admission_cases import crd_cases, crd_of, object_of, value_cases
from checkout import ROOT

PROGRAMS = os.environ.get("KRO_LOGIC_APISERVER", "")
TOOL = ROOT / "tools" / "local_apiserver.py"

pytestmark = pytest.mark.skipif(not PROGRAMS, reason="KRO_LOGIC_APISERVER is not set")


@pytest.fixture(scope="module")
def kubectl():
    with runpy.run_path(str(TOOL))["local_apiserver"]([PROGRAMS]) as server:
        program = [Path(PROGRAMS, "kubectl"), "--kubeconfig", server.kubeconfig]
        program += ["--cache-dir", server.folder / "cache"]

        def run(words, data):
            command = [*program, *words.split(), "-f", "-"]
            return subprocess.run(command, input=json.dumps(data), text=True, capture_output=True)

        yield run


@pytest.mark.parametrize(("crd", "rule"), list(crd_cases()))
def test_the_server_judges_a_crd_as_labelled(kubectl, crd, rule):
    answer = kubectl("create --dry-run=server", crd)
    assert (answer.returncode == 0) == (rule is None), answer.stderr
    assert ("exceeds budget" in answer.stderr) == (rule == "crd-rule-cost")


@pytest.mark.parametrize(("number", "case"), list(enumerate(value_cases())))
def test_the_server_admits_values_as_labelled(kubectl, number, case):
    schema, pairs = case
    kind = f"Case{number}"
    kubectl("create", crd_of(schema, kind)).check_returncode()
    kubectl("wait --for=condition=established", crd_of(schema, kind)).check_returncode()
    for value, stored in pairs:
        answer = kubectl("create --dry-run=server -o json", object_of(value, kind))
        assert (answer.returncode == 0) == (stored is not None), (value, answer.stderr)
        if stored not in (None, ...):
            assert json.loads(answer.stdout)["spec"] == stored
