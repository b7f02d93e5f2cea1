"""The git repository whose revisions a diff compares."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from typing import NamedTuple

from kro_logic.base.options import UsageError
from kro_logic.base.paths import is_within, relative
from kro_logic.project.git import LOCAL, GitError, git


class Repository(NamedTuple):
    top: str  # of the working tree
    git_dir: str

    def run(self, *words: str, given: Iterable[str] = (), index: str | None = None) -> str:
        """`given` are paths for `--stdin -z`. `index` is a file to use in place of its own."""
        local = {"GIT_DIR": self.git_dir, "GIT_WORK_TREE": self.top}
        local |= {"GIT_INDEX_FILE": index} if index else {}
        return git(self.top, words, given, **local)

    def listing(self, *words: str) -> list[str]:
        """The entries that a command prints under `-z`."""
        return self.run(*words).split("\0")[:-1]

    def object(self, revision: str, of_type: str) -> str:
        # In two steps, since `:/text` would take the suffix as part of its text.
        verify = ("rev-parse", "--verify", "--quiet", "--end-of-options")
        found = self.run(*verify, revision).strip()
        return self.run(*verify, f"{found}^{{{of_type}}}").strip()

    def place_of(self, path: str) -> str | None:
        """The path from the top. Links below the top stay, since a revision may have others."""
        steps = os.path.abspath(path).split(os.sep)
        for count in range(1, len(steps) + 1):
            if os.path.realpath(os.sep.join(steps[:count]) + os.sep) == self.top:
                return "/".join(steps[count:]) or "."
        return inside(os.path.realpath(path), self.top)


def repository_at(folder: str, **local: str) -> Repository:
    """The nearest one, unless `local` names another."""
    top, git_dir = (
        os.path.realpath(git(folder, ("rev-parse", option), **local).removesuffix("\n"))
        for option in ("--show-toplevel", "--absolute-git-dir")
    )
    return Repository(top, git_dir)


def repository_of(path: str) -> Repository:
    """The one whose revisions are meant, which for a path in a submodule is the superproject."""
    near = os.path.realpath(path)
    while not os.path.isdir(near):
        near = os.path.dirname(near)
    if not shutil.which("git"):
        raise UsageError("a side that is not a path needs `git`, which is not installed")
    local = {name: os.environ[name] for name in LOCAL if name in os.environ}
    named = repository_at(".", **local) if os.path.exists(local.get("GIT_DIR", "")) else None
    try:
        found = repository_at(near)
    except GitError:
        if named and named.place_of(path):
            return named
        raise
    while not inside(os.getcwd(), found.top) and (
        above := git(found.top, ("rev-parse", "--show-superproject-working-tree"))
    ):
        found = repository_at(above.removesuffix("\n"))
    # Under GIT_DIR alone, git takes the working folder for the top, even if it is not.
    is_another = named and named.git_dir != found.git_dir and named.place_of(path)
    return named if named and is_another else found


def inside(path: str, folder: str) -> str | None:
    """The way down from the folder to the path. Both are absolute."""
    return relative(path, folder) if is_within(path, folder) else None
