"""All that an instance renders, kept in a file beside its test."""

from __future__ import annotations

import os
import re

from kro_logic.base.json_data import Json
from kro_logic.base.options import UsageError
from kro_logic.base.writing import leaves_repository, write_atomically
from kro_logic.features.render.report import Rendering
from kro_logic.project.files import Files
from kro_logic.project.suites import TEST_SUFFIXES
from kro_logic.runtime.objects import identity
from kro_logic.source.yaml_writer import comment, to_yaml

FOLDER = "__snapshots__"
TEST_SUFFIX = TEST_SUFFIXES[0]
_HEADING = comment("Written by `kro-logic test --update`.")
_LONGEST_FILE_NAME = 100


def slug(name: str) -> str:
    words = re.findall(r"\w+", name.lower())
    return "-".join(words).encode()[:_LONGEST_FILE_NAME].decode(errors="ignore") or "test"


def file_of(test_file: str, test: str) -> str:
    folder, name = os.path.split(test_file)
    own = name.removesuffix(TEST_SUFFIX)
    return os.path.join(folder, FOLDER, own if own.strip(".") else name, f"{slug(test)}.yaml")


def possible_owners(file: str) -> list[str]:
    """The test files that `file_of` could have given this for; none if it is no such path."""
    folder, name = os.path.split(os.path.abspath(file))
    snapshots, own = os.path.split(folder)
    beside, marker = os.path.split(snapshots)
    if marker != FOLDER or name != name.lower() or not re.fullmatch(r"[\w-]+\.yaml", name):
        return []
    return [os.path.join(beside, each) for each in (own + TEST_SUFFIX, own)]


def has_heading(file: str) -> bool:
    """Whether `write` made this file."""
    return Files().glance(file, whole=False).splitlines()[:1] == _HEADING.splitlines()


def snapshot_of(rendering: Rendering) -> dict[str, Json]:
    """It has no top-level `kind`, so no other command takes its contents for manifests."""
    snapshot: dict[str, Json] = {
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


def read(file: str) -> dict[str, Json]:
    """Empty if the file is missing or unreadable. A diff would show what a link leads to."""
    documents = [] if leaves_repository(file) else Files().read(file).parsed.documents
    return documents[0].data if len(documents) == 1 else {}


def write(file: str, snapshot: Json) -> None:
    if os.path.lexists(file) and (os.path.islink(file) or not has_heading(file)):
        raise UsageError(f"cannot write `{file}`: it is not a snapshot; move it away")
    write_atomically(file, (_HEADING + to_yaml(snapshot)).encode())
