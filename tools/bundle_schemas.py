"""Regenerate `kro_logic/schema/data` from real API servers and kro's CRDs.

Give one folder for each Kubernetes minor, holding its `kube-apiserver`; one of them also holds
`etcd`. Give `--kro` for each kro release. docs/schemas.md has the whole command.
"""

from __future__ import annotations

import argparse
import json
from argparse import RawTextHelpFormatter
from collections.abc import Iterator
from pathlib import Path

from local_apiserver import ApiServer, local_apiserver

from kro_logic.catalog.openapi import OpenApiDocument
from kro_logic.schema.bundled import DATA, KRO_DATA, ROWS_FILE
from kro_logic.schema.kinds import KindSchema, published
from kro_logic.schema.sharing import Table
from kro_logic.source.yaml_reader import read_documents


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


def installed_kinds(folder: Path) -> Iterator[KindSchema]:
    for file in sorted(folder.glob("*.yaml")):
        for document in read_documents(str(file), file.read_bytes()):
            yield from published(document.data)


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def index(kinds: Iterator[KindSchema], table: Table) -> str:
    entries = (
        compact([kind.api_version, kind.kind, kind.plural, kind.namespaced, table.add(kind.schema)])
        for kind in kinds
    )
    return "[\n" + ",\n".join(entries) + "\n]\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=RawTextHelpFormatter)
    parser.add_argument("bin_folders", nargs="+", metavar="BIN_FOLDER")
    parser.add_argument("--kro", action="append", required=True, metavar="VERSION=CRD_FOLDER")
    arguments = parser.parse_args()
    table = Table()
    files: dict[Path, str] = {}
    for folder in arguments.bin_folders:
        with local_apiserver([folder, *arguments.bin_folders]) as server:
            version = server.get("/version")
            name = f"{version['major']}.{version['minor']}.json"
            files[Path(DATA, name)] = index(served_kinds(server), table)
        print(f"{version['gitVersion']}: {len(table.rows)} schemas so far")
    for release, folder in (pair.split("=", 1) for pair in arguments.kro):
        files[Path(KRO_DATA, f"{release}.json")] = index(installed_kinds(Path(folder)), table)
    files[Path(DATA, ROWS_FILE)] = "".join(compact(row) + "\n" for row in table.rows)
    for stale in set(Path(DATA).rglob("*.json")) - set(files):  # its row numbers no longer hold
        stale.unlink()
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
