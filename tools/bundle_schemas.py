"""Regenerate `kro_logic/schema/data` from real API servers and kro's CRDs.

Give one folder for each Kubernetes minor, holding its `kube-apiserver`; one of them also holds
`etcd`. Give `--kro` for each kro release. docs/admission.md has the whole command.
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

Fields = dict[tuple[str, ...], dict[str, object]]

TEXT: dict[str, object] = {"type": "string"}
ANYTHING: dict[str, object] = {"x-kubernetes-preserve-unknown-fields": True}
# What a release adds to the RGD, so that the CRDs of an earlier one can stand in for its own.
LATER_FIELDS: dict[str, Fields] = {
    "0.10.0": {
        ("spec", "schema", "plural"): TEXT,
        ("spec", "schema", "metadata", "validation"): {
            "type": "object",
            "properties": {"name": TEXT},
        },
    }
}
LATER_FIELDS["0.11.0"] = LATER_FIELDS["0.10.0"] | {
    ("spec", "rollout"): {"type": "object", "properties": {"strategy": TEXT}},
    ("spec", "schema", "previousVersions"): {
        "type": "array",
        "items": {"type": "object", **ANYTHING},
    },
    ("spec", "schema", "validation"): ANYTHING,
}


def served_kinds(server: ApiServer) -> Iterator[KindSchema]:
    groups = server.get("/apis")["groups"]
    versions = [version["groupVersion"] for group in groups for version in group["versions"]]
    described = server.get("/openapi/v3")["paths"]
    for api_version in ["v1", *sorted(versions)]:
        path = "/api/v1" if api_version == "v1" else f"/apis/{api_version}"
        if path[1:] not in described:
            print(f"no schemas are published for {api_version}")
            continue
        document = OpenApiDocument(server.get(f"/openapi/v3{path}"))
        for resource in sorted(server.get(path)["resources"], key=lambda entry: entry["name"]):
            if "/" not in resource["name"]:  # not a subresource
                kind = document.kind_schema((api_version, resource["kind"]))
                yield kind._replace(plural=resource["name"], namespaced=resource["namespaced"])


def installed_kinds(folder: Path, later_fields: Fields) -> Iterator[KindSchema]:
    for file in sorted(folder.glob("*.yaml")):
        for document in read_documents(str(file), file.read_bytes()):
            if document.name == "resourcegraphdefinitions.kro.run":
                for path, schema in later_fields.items():
                    node = document.data["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
                    for step in path[:-1]:
                        node = node["properties"][step]
                    node["properties"].setdefault(path[-1], schema)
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
        kinds = installed_kinds(Path(folder), LATER_FIELDS.get(release, {}))
        files[Path(KRO_DATA, f"{release}.json")] = index(kinds, table)
    files[Path(DATA, ROWS_FILE)] = "".join(compact(row) + "\n" for row in table.rows)
    for stale in set(Path(DATA).rglob("*.json")) - set(files):  # its row numbers no longer hold
        stale.unlink()
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
