"""Regenerate the names of Kubernetes' own types from a real API server.

Give the folders that hold its `kube-apiserver` and `etcd`. Each line that is written has a type's
name, the plainest place where it occurs, and the paths at which it contains itself.
"""

from __future__ import annotations

import json
import sys
from collections import deque
from pathlib import Path

from local_apiserver import ApiServer, local_apiserver

from kro_logic.base.json_data import member
from kro_logic.base.json_paths import MEMBERS, spelt
from kro_logic.catalog.openapi import declared_kinds
from kro_logic.features.types.names import NAMES_FILE
from kro_logic.schema.bundled import kind_entries


def named_types(server: ApiServer) -> list[tuple[str, str, str, str, list[str]]]:
    definitions = {}
    for path in server.get("/openapi/v3")["paths"]:
        if path.startswith("api"):
            definitions |= member(server.get(f"/openapi/v3/{path}"), "components", "schemas") or {}
    served = kind_entries("{major}.{minor}".format(**server.get("/version")))
    kinds = [(key, name) for name in definitions for key in declared_kinds(definitions[name])]
    kinds.sort(key=lambda each: ("/" in each[0][0], each))
    pending = deque((name, key, "") for key, name in kinds if key in served)
    found = {}
    while pending:
        name, key, path = pending.popleft()
        if name not in found and "properties" in definitions[name]:
            uses = _uses(definitions[name], "")
            again = [below for other, below in uses if other == name]
            found[name] = ("/".join(name.split(".")[-3:-1]) + "." + name.split(".")[-1], *key)
            found[name] += (path, again)
            pending += ((other, key, path + below) for other, below in uses)
    return sorted(found.values())


def _uses(node: object, path: str) -> list[tuple[str, str]]:
    """The definitions that a schema refers to, each with its path."""
    if reference := member(node, "$ref") or member(node, "allOf", 0, "$ref"):
        return [(reference.rpartition("/")[2], path)]
    below = [*(member(node, "properties") or {}).items()]
    below += ((step, member(node, keyword)) for keyword, step in MEMBERS.items())
    return [
        use for step, part in below if part for use in _uses(part, path + spelt([step], "_")[1:])
    ]


if __name__ == "__main__":
    with local_apiserver(sys.argv[1:]) as started:
        lines = (json.dumps(each, separators=(",", ":")) + "\n" for each in named_types(started))
        Path(NAMES_FILE).write_text("".join(lines), encoding="utf-8")
