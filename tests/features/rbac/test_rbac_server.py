"""Kubernetes' rules on escalation, against a real API server that this starts on loopback.

KRO_LOGIC_APISERVER names a folder that holds `kube-apiserver` and `etcd`.
"""

import os
import runpy

import pytest
from checkout import ROOT
from rbac_cases import (
    MANAGE,
    RBAC,
    apply,
    binding,
    for_kro,
    grant,
    resources,
    rights,
    role,
    rule,
    rules_of,
    until,
    url_of,
)
from rgd_files import rgd, write

import kro_logic

PROGRAMS = os.environ.get("KRO_LOGIC_APISERVER", "")
pytestmark = pytest.mark.skipif(not PROGRAMS, reason="KRO_LOGIC_APISERVER is not set")

BASE = [
    rule("kro.run", "apps apps/status", "*"),
    rule(RBAC, "roles clusterroles rolebindings clusterrolebindings", MANAGE),
]
READ_PODS = rule("", "pods", "get list")
EXISTING = role("existing", [READ_PODS], "ClusterRole")
LOGS = role("logs", [rule("", "pods/log", "get")])
ONE_SECRET = role("one", [rule("", "secrets", "get", "a")])
METRICS = role("metrics", rules_of([(None, "/metrics/a", "get")]), "ClusterRole")
SELECTING = {"clusterRoleSelectors": [{"matchLabels": {"a": "b"}}]}
AGGREGATE = role("aggregate", [], "ClusterRole", aggregationRule=SELECTING)
OWN = [role("own", [READ_PODS]), binding("own", "own", "Role")]


@pytest.fixture(scope="module")
def attempt():
    """Whether an account with one role may apply the objects."""
    with runpy.run_path(str(ROOT / "tools" / "local_apiserver.py"))["local_apiserver"](
        [PROGRAMS]
    ) as server:
        assert until(lambda: server.send("GET", "/api/v1/namespaces/default").status == 200)
        account = server.as_account("default", "kro")
        apply(server, EXISTING)
        apply(server, binding("kro", "for-kro", kind="ClusterRoleBinding", account="kro"))

        def status_of(data):
            # A binding's role is looked up in a cache, which takes a moment to fill.
            return until(lambda: (status := apply(account, data).status) != 404 and status, 3)

        def run(rules, objects):
            grant(server, account, for_kro(*rules))
            is_allowed = all(status_of(each) in (200, 201) for each in objects)
            for each in objects:
                server.send("DELETE", f"{url_of(each)}/{each['metadata']['name']}")
            return is_allowed

        yield run


@pytest.mark.parametrize(
    "objects",
    [
        [LOGS, ONE_SECRET, METRICS],
        [role("all", [rule("apps", "*", "*"), rule("apps", "deployments", "get")])],
        [AGGREGATE],
        OWN,
        [binding("a", "cluster-admin"), binding("b", "existing", kind="ClusterRoleBinding")],
        [binding("a", "absent", "Role")],
    ],
)
def test_the_least_role_lets_kro_apply_and_has_no_spare_right(attempt, objects, tmp_path):
    least = kro_logic.rbac(write(tmp_path / "a.yaml", rgd(resources(*objects))), config=False)
    listed = rights(least.manifest["rules"])
    assert attempt(rules_of(listed), objects)
    for right in listed:
        is_for_other_request = right[0] == RBAC and right[2] in ("get", "list", "watch", "delete")
        if right[0] != "kro.run" and not is_for_other_request:
            assert not attempt(rules_of(each for each in listed if each != right), objects), right


@pytest.mark.parametrize(
    ("objects", "rules", "is_allowed"),
    [
        ([LOGS], [rule("", "pods", "*")], False),
        ([LOGS], [rule("", "pods/*", "get")], False),
        ([LOGS], [rule("", "*/log", "get")], True),
        ([LOGS], [rule("*", "*", "get")], True),
        ([LOGS], [rule("", "pods/log", "get", "a")], False),
        ([LOGS], [rule(RBAC, "roles", "escalate", "logs")], True),
        ([LOGS], [rule(RBAC, "roles", "escalate", "other")], False),
        ([LOGS], [rule(RBAC, "clusterroles", "escalate")], False),
        ([ONE_SECRET], [rule("", "secrets", "get", "a b")], True),
        ([ONE_SECRET], [rule("", "secrets", "get", "*")], False),
        ([role("all", [rule("", "pods", "*")])], [rule("", "pods", f"{MANAGE} update")], False),
        ([METRICS], rules_of([(None, "/met*", "get")]), True),
        ([METRICS], rules_of([(None, "*", "*")]), True),
        ([METRICS], rules_of([(None, "/metrics", "get")]), False),
        ([METRICS], [rule("*", "*", "get")], False),
        ([AGGREGATE], [], False),
        (OWN, [rule("", "pods", "get"), rule("", "pods", "list")], True),
        (OWN, [rule(RBAC, "roles", "escalate")], False),
        (OWN, [rule(RBAC, "roles", "escalate bind", "own")], True),
        ([binding("a", "existing")], [READ_PODS], True),
        ([binding("a", "existing")], [rule("", "pods", "get")], False),
        ([binding("a", "existing")], [rule(RBAC, "roles", "bind")], False),
        ([binding("a", "edit")], [rule(RBAC, "clusterroles", "bind", "edit")], True),
        ([binding("a", "cluster-admin")], [rule(RBAC, "clusterroles", "bind", "edit")], False),
        ([binding("a", "system:auth-delegator")], [rule("*", "*", "create")], True),
        ([binding("a", "system:auth-delegator")], [], False),
    ],
)
def test_the_check_agrees_with_the_server(attempt, objects, rules, is_allowed, tmp_path):
    file = write(tmp_path / "a.yaml", rgd(resources(*objects)), for_kro(*BASE, *rules), EXISTING)
    report = kro_logic.check(file, config=False, select=["missing-grant"])
    assert attempt([*BASE, *rules], objects) == is_allowed
    assert (not report.findings) == is_allowed
