"""The Pod Security levels, against labelled pods and, if there is one, a real API server."""

import os
import runpy

import pytest
import yaml
from built_in_cases import kind_of, patched
from checkout import ROOT

from kro_logic.base.options import Options
from kro_logic.features.admission_policies.judging import Judge
from kro_logic.features.admission_policies.requests import Request, subject
from kro_logic.project.admission_policies import known_rules

PROGRAMS = os.environ.get("KRO_LOGIC_APISERVER", "")
LEVELS = ["privileged", "baseline", "restricted"]
CASES = yaml.safe_load((ROOT / "fixtures" / "admission_policies" / "pods.yaml").read_text())


def pods(level):
    """Each pod, and whether the level admits it."""
    for strictest in LEVELS:
        for patch in map(dict, CASES[strictest]):
            pod = {
                "apiVersion": "v1",
                "kind": "Pod",
                "metadata": {"name": "a"},
                "spec": CASES["pod"],
            }
            pod = patched(pod, "metadata", {"annotations": patch.pop("annotations", None)})
            pod = patched(pod, "spec.containers.0", patch.pop("container", {}))
            yield patched(pod, "spec", patch), LEVELS.index(strictest) >= LEVELS.index(level)


def messages(judge, data):
    kind = kind_of(data)
    objections = list(judge.objections(Request(kind, subject(data, kind))))
    assert all(each.passes is None for each in objections)
    return {each.message for each in objections}


@pytest.mark.parametrize("level", LEVELS[1:])
def test_a_level_judges_pods_and_their_templates_as_labelled(level):
    name = f"pod-security-{level}"
    options = Options(rules=(f"builtin:{name}",))
    judge, broken = Judge(options), set()
    for pod, is_admitted in pods(level):
        template = {"metadata": pod["metadata"], "spec": pod["spec"]}
        job = {"apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": "a"}}
        job["spec"] = {"jobTemplate": {"spec": {"template": template}}}
        assert bool(messages(judge, pod)) != is_admitted, pod
        assert messages(judge, job) == messages(judge, pod)
        broken |= messages(judge, pod)
    assert broken == {each.text for each in known_rules(options)[name].messages}


def test_the_levels_are_not_among_all():
    assert not Judge(Options(rules=("builtin:all",)))


@pytest.mark.skipif(not PROGRAMS, reason="KRO_LOGIC_APISERVER is not set")
def test_the_server_judges_the_pods_as_labelled():
    tool = runpy.run_path(str(ROOT / "tools" / "local_apiserver.py"))
    with tool["local_apiserver"]([PROGRAMS]) as server:
        for level in LEVELS:
            labels = {"pod-security.kubernetes.io/enforce": level}
            server.send(
                "POST", "/api/v1/namespaces", {"metadata": {"name": level, "labels": labels}}
            )
            for pod, is_admitted in pods(level):
                answer = server.send("POST", f"/api/v1/namespaces/{level}/pods?dryRun=All", pod)
                assert answer.status == (201 if is_admitted else 403), answer.body
