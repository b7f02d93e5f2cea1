"""Snapshots that no test uses any more."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from kro_logic.base.options import UsageError
from kro_logic.base.paths import display_name, file_identity
from kro_logic.features.test import snapshots
from kro_logic.features.test.cases import Suite


def stale_snapshots(suite: Suite) -> list[str]:
    """Those of a test file that was read without a fault, or that is gone."""
    # By inode, since a file system may change the case or the Unicode form of a name.
    used = {
        file_identity(case.snapshot_file) for case in suite.cases if case.expect.get("snapshot")
    }
    sound = {os.path.abspath(file) for file in suite.sound_files}
    folders = {os.path.dirname(snapshots.file_of(file, "")) for file in suite.sound_files}
    found = [*suite.other_files, *(str(file) for each in folders for file in Path(each).glob("*"))]
    return sorted(
        file
        for file in set(map(display_name, found))
        if (owners := snapshots.possible_owners(file))
        and all(owner in sound for owner in owners if _is_file_or_link(owner))
        and file_identity(file) not in used
        and _is_plain_file(file)
        and snapshots.has_heading(file)
    )


def remove(files: list[str]) -> None:
    """The folders that this leaves empty go too."""
    for file in files:
        try:
            os.remove(file)
        except OSError as error:
            raise UsageError(f"cannot remove `{file}`: {error.strerror}") from None
        with suppress(OSError):
            for folder in _folders_of(file):
                os.rmdir(folder)


def _folders_of(snapshot: str) -> tuple[str, str]:
    own = os.path.dirname(os.path.abspath(snapshot))
    return own, os.path.dirname(own)


def _is_plain_file(snapshot: str) -> bool:
    """What lies behind a link may belong to tests somewhere else."""
    is_linked = any(map(os.path.islink, (snapshot, *_folders_of(snapshot))))
    return os.path.isfile(snapshot) and not is_linked


def _is_file_or_link(path: str) -> bool:
    return os.path.lexists(path) and not os.path.isdir(path)
