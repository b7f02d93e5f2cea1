"""The printed role under kro's real controller, on loopback. docs/rbac.md says how to run it."""

import os
import re
import runpy
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
import yaml
from checkout import ROOT
from rbac_cases import apply, binding, grant, rights, role, rule, rules_of, until, url_of
from rgd_files import instance, manifest, rgd, write

import kro_logic

PROGRAMS, CONTROLLER, INSTALL = (
    os.environ.get(f"KRO_LOGIC_{name}", "") for name in ("APISERVER", "CONTROLLER", "INSTALL")
)
TOOL = runpy.run_path(str(ROOT / "tools" / "local_apiserver.py"))
PATIENCE = 8  # seconds that a step may still take once a request has been denied
DENIAL = re.compile(r"cannot \w+ resource|attempting to grant RBAC")
TRIALS = count()

pytestmark = pytest.mark.skipif(
    not (PROGRAMS and CONTROLLER and INSTALL), reason="KRO_LOGIC_CONTROLLER is not set"
)

SPEC = {"value": "string", "extra": "boolean", "access": 'string | enum="view,edit" default="view"'}
OWN = "${schema.metadata.namespace}"
EXTRA = {"includeWhen": ["${schema.spec.extra}"]}


def child(id, template, value="${schema.spec.value}", **directives):
    template["metadata"]["labels"] = {"trial": OWN, "value": value}
    return {"id": id, "template": template, **directives}


def reference(id, kind, **metadata):
    return {"id": id, "externalRef": {"apiVersion": "v1", "kind": kind, "metadata": metadata}}


def app(kind, *resources):
    return rgd(list(resources), SPEC, kind)


POD = {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "a", "image": "a"}]}}
WORKLOAD = {"selector": {"matchLabels": {"a": "b"}}, "template": POD}
EACH = [{"part": '${schema.spec.extra ? ["a", "b"] : ["a"]}'}]
READS = "${secret.metadata.name}-${string(size(accounts))}"
PASSED_ON = {"value": "${schema.spec.value}", "extra": "${schema.spec.extra}"}
IS_ACTIVE = '${inner.status.state == "ACTIVE"}'
CHOSEN = [rule("", "pods", "get") | {"verbs": ["${schema.spec.value}"]}]
# The last RGD of each is the one that gets an instance. One object goes when `extra` is false.
CASES = {
    "plain": [
        app(
            "Plain",
            child("workload", manifest("Deployment", "a", "apps/v1", spec=WORKLOAD)),
            child("settings", manifest("ConfigMap", "a")),
            child("service", manifest("Service", "a", spec={"ports": [{"port": 80}]}), **EXTRA),
        )
    ],
    "collection": [app("Bundle", child("secrets", manifest("Secret", "${part}"), forEach=EACH))],
    "reference": [
        app(
            "Reader",
            reference("secret", "Secret", name="given"),
            reference("accounts", "ServiceAccount", selector={"matchLabels": {"a": "b"}}),
            child("copy", manifest("ConfigMap", "a", data={"a": READS})),
            child("more", manifest("ConfigMap", "b"), **EXTRA),
        )
    ],
    "nested": [
        app("Inner", child("secret", manifest("Secret", "a"), **EXTRA)),
        app("Outer", child("inner", instance(PASSED_ON, "a", "Inner"), readyWhen=[IS_ACTIVE])),
    ],
    "roles": [
        app(
            "Tenant",
            child("early", binding("early", "reader", "Role")),  # is applied before its role
            child("reader", role("reader", [rule("", "pods pods/log", "get")])),
            child("stock", binding("stock", "${schema.spec.access}"), **EXTRA),
            child("wide", role(OWN, [rule("", "nodes", "list")], "ClusterRole")),
            child("bound", binding(OWN, "${wide.metadata.name}", kind="ClusterRoleBinding")),
        )
    ],
    "chosen": [
        app(
            "Chooser",
            child("chosen", role("chosen", CHOSEN)),
            child("bound", binding("bound", "${chosen.metadata.name}", "Role"), **EXTRA),
        )
    ],
}


@pytest.fixture(scope="module")
def server():
    with TOOL["local_apiserver"]([PROGRAMS]) as server:
        server.send("POST", "/api/v1/namespaces", {"metadata": {"name": "kro-system"}})
        for each in filter(None, yaml.safe_load_all(Path(INSTALL).read_text())):
            if each["kind"].startswith(("ClusterRole", "CustomResource")):
                assert apply(server, each).status < 300
        flags = {"kubeconfig": server.kubeconfig, "secure-port": 0, "leader-elect": "false"}
        flags["controllers"] = "clusterrole-aggregation"
        with TOOL["running"]("kube-controller-manager", flags, [PROGRAMS], server.folder):
            yield server


def remove(server, url):
    server.send("PATCH", url, {"metadata": {"finalizers": None}}, "merge-patch+json")
    server.send("DELETE", url)


def life(server, rgds, granted):
    """The step at which an instance gets stuck, if any, and whether a request was denied."""
    space, account = f"trial{next(TRIALS)}", server.as_account("kro-system", "kro")
    grant(server, account, granted)
    server.send("POST", "/api/v1/namespaces", {"metadata": {"name": space}})
    apply(server, manifest("Secret", "given"), space)
    made = instance({"value": "a", "extra": True}, kind=rgds[-1]["spec"]["schema"]["kind"])
    url = f"{url_of(made, space)}/demo"
    entries = [each for one in rgds for each in one["spec"]["resources"] if "template" in each]
    kinds = {url_of(each["template"], space) for each in entries}
    size = sum(2 if "forEach" in each else 1 for each in entries)
    log, denied_at = server.folder / f"{Path(CONTROLLER).name}.log", []

    def values():
        lists = (server.get(f"{each}?labelSelector=trial={space}")["items"] for each in kinds)
        return [each["metadata"]["labels"]["value"] for items in lists for each in items]

    def has_reached(expected):
        with suppress(OSError):  # its kind may not be served yet
            if not expected:
                return server.send("GET", url).status == 404 and not values()
            state = server.get(url).get("status", {}).get("state")
            return state == "ACTIVE" and values() == expected
        return False

    def reaches(expected):
        denied_at.clear()

        def is_hopeless():
            if DENIAL.search(log.read_text() + server.send("GET", url).body.decode()):
                denied_at.append(time.monotonic())
            return denied_at and time.monotonic() > denied_at[0] + PATIENCE

        until(lambda: has_reached(expected) or is_hopeless())
        return has_reached(expected)

    def change(**spec):
        return server.send("PATCH", url, {"spec": spec}, "merge-patch+json").status < 300

    steps = {
        "create": (lambda: apply(server, made, space).status < 300, ["a"] * size),
        "update": (lambda: change(value="b"), ["b"] * size),
        "prune": (lambda: change(extra=False), ["b"] * (size - 1)),
        "delete": (lambda: server.send("DELETE", url).status < 300, []),
    }
    flags = {f"{each}-bind-address": "127.0.0.1:0" for each in ("health-probe", "metrics", "pprof")}
    flags |= {"kubeconfig": account.kubeconfig, "zap-log-level": "info"}
    flags |= {"instance-requeue-interval": "300ms", "rgd-progress-requeue-delay": "300ms"}
    program = Path(CONTROLLER)
    with TOOL["running"](program.name, flags, [str(program.parent)], server.folder):
        for each in rgds:
            apply(server, each)
            served = url_of(instance(kind=each["spec"]["schema"]["kind"]))
            assert until(lambda: server.send("GET", served).status == 200)  # noqa: B023
        failed = (step for step, (act, goal) in steps.items() if not (until(act) and reaches(goal)))
        stuck = next(failed, None)
    for each in (url, f"{url_of(instance(kind='Inner'), space)}/a"):
        remove(server, each)
    return stuck, bool(denied_at or DENIAL.search(log.read_text()))


@pytest.fixture(params=CASES)
def case(request, server, tmp_path):
    rgds = CASES[request.param]
    least = kro_logic.rbac(write(tmp_path / "rgds.yaml", *rgds), name="least", config=False)
    assert least.ok
    listed = rights(least.manifest["rules"])

    def without(removed):
        kept = rules_of(each for each in listed if each not in removed)
        outcome = life(server, rgds, least.manifest | {"rules": kept})
        print(request.param, "without", *(" ".join(each[1:]) for each in removed), outcome)
        return outcome

    yield listed, without
    for each in rgds:
        remove(server, f"{url_of(each)}/{each['metadata']['name']}")


def test_the_role_suffices_and_needs_each_resource(case):
    listed, without = case
    assert without([]) == (None, False)
    for resource in sorted({each[:2] for each in listed}):
        stuck, is_denied = without([each for each in listed if each[:2] == resource])
        assert stuck and is_denied, resource


@pytest.mark.parametrize(
    ("case", "wanted"),
    [
        ("plain", {"plains", "plains/status", "services"}),
        ("collection", {"secrets"}),
        ("reference", {"secrets", "serviceaccounts"}),
        ("roles", {"pods", "pods/log", "nodes", "view"}),
        ("chosen", {"escalate", "bind"}),
    ],
    indirect=["case"],
)
def test_each_verb_is_used(case, wanted):
    listed, without = case
    tried = [each for each in listed if wanted.intersection(each)]
    assert tried
    for right in tried:
        stuck, is_denied = without([right])
        # Without `watch` kro lists again and again, and so notices changes late.
        assert is_denied and (stuck or right[2] == "watch"), right
