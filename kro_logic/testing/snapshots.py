"""All that an instance renders, kept in a file beside its test."""

from __future__ import annotations

import os
from typing import Any

from kro_logic.instances.manifests import comment, to_yaml
from kro_logic.instances.objects import identity
from kro_logic.instances.report import Rendering
from kro_logic.source.files import Request, read_file


def snapshot_of(rendering: Rendering) -> dict[str, Any]:
    """It has no top-level `kind`, so no other command takes its contents for manifests."""
    snapshot: dict[str, Any] = {
        "outcome": rendering.outcome,
        "resources": {
            name: {"state": resource.state, "objects": resource.objects}
            for name, resource in rendering.resources.items()
        },
        "status": rendering.status,
        "conditions": rendering.conditions,
    }
    if rendering.nested:
        snapshot["nested"] = {
            str(identity(child.instance)): snapshot_of(child) for child in rendering.nested
        }
    return snapshot


def read(file: str) -> dict[str, Any]:
    """Empty if the file is missing or unreadable."""
    documents = read_file(Request(file, True, False)).documents
    return documents[0].data if len(documents) == 1 else {}


def write(file: str, snapshot: dict[str, Any]) -> None:
    os.makedirs(os.path.dirname(file), exist_ok=True)
    # Replacing the file, rather than opening it, leaves alone whatever a link points to.
    with open(partial := f"{file}.{os.getpid()}", "x", encoding="utf-8", newline="\n") as stream:
        stream.write(comment("Written by `kro-logic test --update`.") + to_yaml(snapshot))
    os.replace(partial, file)
