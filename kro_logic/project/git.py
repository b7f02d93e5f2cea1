"""Running git, whatever a hook or a wrapper has put in the environment."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kro_logic.base.paths import repository_root

# These tie git to one repository, and would mislead it in any other folder.
LOCAL = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
LINK, SUBMODULE = "120000", "160000"
STAGED = ("--stage", "-t")


class GitError(Exception):
    """What git said."""


class Entry(NamedTuple):
    mode: str
    object: str
    path: str

    @classmethod
    def of(cls, row: str) -> Entry:
        """From a row of `ls-tree`, or of `ls-files --stage`."""
        heading, _, path = row.partition("\t")
        mode, *words = heading.split()
        return cls(mode, max(words, key=len), path)  # the other word is a type, or a stage


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in LOCAL}


def git(folder: str, words: Iterable[str], given: Iterable[str] = (), /, **local: str) -> str:
    """`given` are paths for `--stdin -z`, and `local` variables. Raises OSError without git."""
    import subprocess

    done = subprocess.run(
        ["git", "-C", folder, "-c", "core.fsmonitor=", *words],
        input=os.fsencode("".join(f"{path}\0" for path in given)),
        capture_output=True,
        env=environment() | local,
    )
    if done.returncode:
        raise GitError(os.fsdecode(done.stderr).strip().removeprefix("fatal: "))
    return os.fsdecode(done.stdout)


def ls_files(folder: str, *options: str) -> list[str]:
    """What git lists there; nothing where it cannot say."""
    if not (root := repository_root(folder)):
        return []
    ceiling = os.path.dirname(root)
    try:
        listed = git(folder, ("ls-files", "-z", *options), GIT_CEILING_DIRECTORIES=ceiling)
    except (OSError, GitError):
        return []
    return listed.split("\0")[:-1]


def absent(folder: str, staged: Iterable[str]) -> Iterator[Entry]:
    """The submodules that are not there, and the files that a sparse checkout leaves out.

    `staged` is what `ls-files` lists in the folder under `STAGED`.
    """
    for entry in (Entry.of(row[2:]) for row in staged if row[0] == "S" or row[2:8] == SUBMODULE):
        path = os.path.join(folder, entry.path)
        if entry.mode == SUBMODULE and os.path.exists(os.path.join(path, ".git")):
            within = absent(path, ls_files(path, *STAGED))
            yield from (each._replace(path=f"{entry.path}/{each.path}") for each in within)
        elif entry.mode == SUBMODULE or not os.path.lexists(path):
            yield entry
