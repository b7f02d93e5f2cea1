"""Roles, bindings and RGDs for the tests of `rbac` and `missing-grant`."""

import time
from itertools import product

from rgd_files import manifest

RBAC = "rbac.authorization.k8s.io"
LABEL = {"rbac.kro.run/aggregate-to-controller": "true"}
MANAGE = "get list watch create patch delete"


def rule(group, resources, verbs, names=""):
    named = {"resourceNames": names.split()} if names else {}
    return {"apiGroups": [group], "resources": resources.split(), "verbs": verbs.split(), **named}


def role(name, rules, kind="Role", metadata=None, **fields):
    return manifest(kind, name, f"{RBAC}/v1", metadata, rules=rules, **fields)


def for_kro(*rules, name="for-kro"):
    return role(name, list(rules), "ClusterRole", {"labels": LABEL})


def binding(name, to, of="ClusterRole", kind="RoleBinding", account="app", metadata=None):
    subjects = [{"kind": "ServiceAccount", "name": account, "namespace": "default"}]
    reference = {"apiGroup": RBAC, "kind": of, "name": to}
    return manifest(kind, name, f"{RBAC}/v1", metadata, roleRef=reference, subjects=subjects)


def resources(*templates):
    """One that has an `id` is an entry already."""
    return [t if "id" in t else {"id": f"r{n}", "template": t} for n, t in enumerate(templates)]


def rights(rules):
    """Each as a group, a resource, a verb and a name. A URL has no group."""
    return [
        right
        for each in rules
        for right in product(
            each.get("apiGroups", [None]),
            each.get("resources") or each["nonResourceURLs"],
            each["verbs"],
            each.get("resourceNames", [""]),
        )
    ]


def rules_of(listed):
    return [
        rule(*each) if each[0] is not None else {"nonResourceURLs": [each[1]], "verbs": [each[2]]}
        for each in listed
    ]


def url_of(data, namespace="default"):
    """Where the objects of its kind are, for the kinds of these tests."""
    version, kind = data["apiVersion"], data["kind"]
    is_global = kind.startswith(("Cluster", "CustomResource", "ResourceGraph"))
    scope = "" if is_global else f"/namespaces/{namespace}"
    return f"/{'apis' if '/' in version else 'api'}/{version}{scope}/{kind.lower()}s"


def apply(server, data, namespace="default", query=""):
    """As kro writes."""
    url = f"{url_of(data, namespace)}/{data['metadata']['name']}?fieldManager=test&force=true"
    return server.send("PATCH", url + query, data, "apply-patch+yaml")


def until(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := holds()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return found


def grant(server, account, granted):
    """Apply a ClusterRole, and wait until the account's requests are judged by it."""
    mark = f"mark{time.monotonic_ns()}"
    marked = {**granted, "rules": [*granted["rules"], rule("example.com", mark, "get")]}
    assert apply(server, marked).status < 300
    assert until(lambda: account.send("GET", f"/apis/example.com/v1/{mark}/x").status == 404)
