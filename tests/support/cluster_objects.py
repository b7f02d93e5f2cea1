"""Applying objects to a real API server as kro does, by server-side apply."""

import json
from contextlib import contextmanager

from built_in_cases import kind_of


def _path(data):
    kind = kind_of(data)
    group = "apis" if "/" in kind.api_version else "api"
    scope = "/namespaces/default" if kind.namespaced else ""
    return f"/{group}/{kind.api_version}{scope}/{kind.plural}/{data['metadata']['name']}"


def apply(server, data, dry_run=True):
    """The stored object and None, or None and the server's reason."""
    query = "?fieldManager=kro&force=true&fieldValidation=Strict" + "&dryRun=All" * dry_run
    try:
        reply = server.send("PATCH", _path(data) + query, data, "apply-patch+yaml")
    except ConnectionError:  # 1.34 does so for a `successPolicy` without `completions`
        return None, "the server hung up"
    body = json.loads(reply.body)
    return (body, None) if reply.status < 300 else (None, body["message"])


def answer(server, data, old):
    """`apply`, which leaves nothing behind. A dry run takes node ports outside the range."""
    if old is not None or data["kind"] != "Service":
        return apply(server, data)
    try:
        return apply(server, data, dry_run=False)
    finally:
        server.send("DELETE", _path(data))


@contextmanager
def existing(server, data):
    """The object exists, and a claim is bound. Nothing is created for None."""
    if data is None:
        yield
        return
    stored, reason = apply(server, data, dry_run=False)
    assert stored, reason
    path = _path(data)
    if data["kind"] == "PersistentVolumeClaim":
        status = {"phase": "Bound", "capacity": stored["spec"]["resources"]["requests"]}
        server.send("PATCH", f"{path}/status", {"status": status}, "merge-patch+json")
    try:
        yield
    finally:
        server.send("PATCH", path, {"metadata": {"finalizers": None}}, "merge-patch+json")
        server.send("DELETE", f"{path}?propagationPolicy=Background&gracePeriodSeconds=0")
        if data["kind"] == "Namespace":
            emptied = server.get(path) | {"spec": {}}
            server.send("PUT", f"{path}/finalize", emptied)
