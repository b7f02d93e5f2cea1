"""Regenerate `kro_logic/kubernetes/data` from real API servers.

    python tools/bundle_schemas.py BIN_FOLDER...

Give one folder for each Kubernetes minor, holding its `kube-apiserver`; one of them also holds
`etcd`. docs/schemas.md has the commands that install them.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from local_apiserver import ApiServer, local_apiserver

from kro_logic.kubernetes.bundled import DATA, ROWS_FILE
from kro_logic.kubernetes.kinds import KindSchema
from kro_logic.kubernetes.openapi import OpenApiDocument
from kro_logic.kubernetes.sharing import Table


def served_kinds(server: ApiServer) -> Iterator[KindSchema]:
    groups = server.get("/apis")["groups"]
    versions = [version["groupVersion"] for group in groups for version in group["versions"]]
    for api_version in ["v1", *sorted(versions)]:
        path = "/api/v1" if api_version == "v1" else f"/apis/{api_version}"
        document = OpenApiDocument(server.get(f"/openapi/v3{path}"))
        for resource in sorted(server.get(path)["resources"], key=lambda entry: entry["name"]):
            if "/" not in resource["name"]:  # not a subresource
                kind = document.kind_schema((api_version, resource["kind"]))
                yield kind._replace(plural=resource["name"], namespaced=resource["namespaced"])


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def main(bin_folders: list[str]) -> None:
    table = Table()
    files: dict[str, str] = {}
    for folder in bin_folders:
        with local_apiserver([folder, *bin_folders]) as server:
            version = server.get("/version")
            entries = [
                [kind.api_version, kind.kind, kind.plural, kind.namespaced, table.add(kind.schema)]
                for kind in served_kinds(server)
            ]
        lines = ",\n".join(map(compact, entries))
        files[f"{version['major']}.{version['minor']}.json"] = f"[\n{lines}\n]\n"
        print(f"{version['gitVersion']}: {len(entries)} kinds, {len(table.rows)} schemas so far")
    files[ROWS_FILE] = "".join(compact(row) + "\n" for row in table.rows)
    for stale in Path(DATA).glob("*.json"):  # their row numbers no longer hold
        stale.unlink()
    for name, text in files.items():
        Path(DATA, name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    main(sys.argv[1:])
