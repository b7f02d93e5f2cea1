"""A revision's manifests in a temporary folder, as a checkout would have them."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from typing import Literal, NamedTuple

from kro_logic.features.diff.repository import Repository, inside, repository_at
from kro_logic.project.config import CONFIG_FILE
from kro_logic.project.git import LINK, STAGED, SUBMODULE, Entry, GitError, absent
from kro_logic.project.walk import PULLED_FOLDER
from kro_logic.source.document import CRD_KIND, RGD_KIND

_MANIFESTS = (".yaml", ".yml", ".json", "kustomization")
# An index of our own is plain and whole, and writing it wakes nothing.
_OFF = ("core.sparseCheckout", "index.sparse", "core.splitIndex")
_SETTINGS = (*(f"{name}=false" for name in _OFF), f"core.hooksPath={os.devnull}")
_PLAIN = tuple(word for setting in _SETTINGS for word in ("-c", setting))


class Gap(NamedTuple):
    """A path whose content cannot be had. `stands_for` is a commit, or where a link leads."""

    path: str
    kind: Literal["submodule", "link"]
    stands_for: str


class _Tree:
    """One repository's part of a checkout. `prefix` is the way to it from the top."""

    def __init__(self, repository: Repository, tree: str, prefix: str, index: str) -> None:
        self.repository, self.tree, self.prefix, self._index = repository, tree, prefix, index
        repository.run(*_PLAIN, "read-tree", tree, index=index)
        self.entries = list(map(Entry.of, repository.listing("ls-tree", "-r", "-z", tree)))

    def write(self, paths: list[str], folder: str) -> None:
        """git does it, so that a file comes out as its filters and attributes make it."""
        if paths:
            options = ("--force", "-z", "--stdin", f"--prefix={folder}/{self.prefix}")
            self.repository.run(*_PLAIN, "checkout-index", *options, given=paths, index=self._index)

    def definitions(self) -> set[str]:
        """The files that may define a kind."""
        wanted = ("-e", RGD_KIND, "-e", CRD_KIND, self.tree, "--")
        patterns = (f":(icase)*{ending}" for ending in _MANIFESTS)
        try:
            found = self.repository.listing("grep", "-lzF", *wanted, *patterns)
        except GitError:  # also for no match
            return set()
        return {each.partition(":")[2] for each in found}


class Checkout:
    """Holds the manifests at or behind one path, and of the rest only what may serve them."""

    def __init__(self, repository: Repository, scratch: str, is_whole: bool) -> None:
        self.folder = os.path.join(scratch, os.path.basename(repository.top) or "top")
        self.gaps: list[Gap] = []
        self._repository = repository
        self._scratch = scratch
        self._is_whole = is_whole
        self._trees: list[_Tree] = []
        self._links: list[str] = []
        # Searches for the project and for kustomizations end at the top of a repository.
        os.makedirs(os.path.join(self.folder, ".git"))

    def fill(self, tree: str, place: str) -> None:
        self._open(self._repository, tree, "")
        roots = self._reached(place)
        self.gaps = [
            gap
            for gap in self.gaps
            if is_below(gap.path, roots) or any(is_below(root, [gap.path]) for root in roots)
        ]
        for each in self._trees:
            defining = set() if "." in roots else each.definitions()
            files = [
                path
                for mode, _, path in each.entries
                if mode not in (LINK, SUBMODULE)
                if self._is_whole or path in defining or _is_wanted(each.prefix + path, roots)
            ]
            each.write(files, self.folder)

    def overlay(self, left_out: set[str]) -> None:
        """Make it the working tree, but for the files that a sparse checkout has left out."""
        for each in self._trees[:1]:
            for mode, _, path in each.entries:
                if mode != SUBMODULE and path not in left_out:
                    with suppress(FileNotFoundError):
                        os.remove(os.path.join(self.folder, path))
        listed = self._repository.listing("ls-files", "-z", "-co", "--exclude-standard")
        for path in listed:
            source, target = (os.path.join(at, path) for at in (self._repository.top, self.folder))
            is_wanted = self._is_whole or _is_wanted(path, ["."])
            if os.path.islink(source) or (os.path.isfile(source) and is_wanted):
                os.makedirs(os.path.dirname(target), exist_ok=True)
                shutil.copyfile(source, target, follow_symlinks=False)
            elif os.path.exists(os.path.join(source, ".git")):
                shutil.rmtree(target, ignore_errors=True)
                os.symlink(source, target)

    def _open(self, repository: Repository, tree: str, prefix: str) -> None:
        index = os.path.join(self._scratch, f".index{len(self._trees)}")
        opened = _Tree(repository, tree, prefix, index)
        self._trees.append(opened)
        links = [path for mode, _, path in opened.entries if mode == LINK]
        opened.write(links, self.folder)
        for path in links:
            self._confine(prefix + path)
        for mode, commit, path in opened.entries:
            if mode == SUBMODULE:
                if module := _submodule(repository, path, commit):
                    self._open(module, commit, f"{prefix}{path}/")
                else:
                    self.gaps.append(Gap(prefix + path, "submodule", commit))

    def _confine(self, path: str) -> None:
        """A link must not lead from the revision to today's files."""
        link = os.path.join(self.folder, path)
        if not os.path.islink(link):  # git makes none on some file systems
            return
        written = os.readlink(link)
        os.remove(link)
        meant = os.path.join(self._repository.top, os.path.dirname(path), written)
        if place := self._repository.place_of(meant):
            os.symlink(os.path.join(self.folder, place), link)
            self._links.append(path)
        else:
            self.gaps.append(Gap(path, "link", written))

    def _reached(self, place: str) -> list[str]:
        """Where the path leads, and where the links that lie there do."""
        roots: list[str] = []
        pending, links = [place], self._links
        while pending:
            real = os.path.realpath(os.path.join(self.folder, pending.pop()))
            if (root := inside(real, self.folder)) and root not in roots:
                roots.append(root)
                pending += (link for link in links if is_below(link, [root]))
                links = [link for link in links if not is_below(link, [root])]
        return roots


def absent_files(repository: Repository, place: str) -> tuple[set[str], list[Gap]]:
    """The manifests that a sparse checkout leaves out, and the submodules that are not there."""
    left_out, gaps = set(), []
    for mode, commit, path in absent(repository.top, repository.listing("ls-files", "-z", *STAGED)):
        if mode == SUBMODULE and is_below(path, [place]):
            gaps.append(Gap(path, "submodule", commit))
        elif mode != SUBMODULE and _is_wanted(path, ["."]):
            left_out.add(path)
    return left_out, gaps


def _submodule(repository: Repository, path: str, commit: str) -> Repository | None:
    with suppress(GitError):
        module = repository_at(os.path.join(repository.top, path))
        if module.top != repository.top and module.object(commit, "tree"):
            return module
    return None


def is_below(path: str, roots: list[str]) -> bool:
    return any(root in (".", path) or path.startswith(f"{root}/") for root in roots)


def _is_wanted(path: str, roots: list[str]) -> bool:
    name = path.rpartition("/")[2].lower()
    if path in roots or name == CONFIG_FILE:
        return True
    is_context = name.startswith(("kustomization", "chart.")) or f"{PULLED_FOLDER}/" in path
    return name.endswith(_MANIFESTS) and (is_context or is_below(path, roots))
