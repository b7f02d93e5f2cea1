"""The two sides of a diff: a path as it stands, or a path at a git revision."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import fields, replace
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

from kro_logic.base.findings import Finding, Fix, Span
from kro_logic.base.options import UsageError
from kro_logic.base.paths import display_name, relative
from kro_logic.features.diff.checkout import Checkout, Gap, absent_files
from kro_logic.features.diff.repository import Repository, inside, repository_of
from kro_logic.features.diff.results import Upgrade
from kro_logic.project.git import GitError

if TYPE_CHECKING:
    from kro_logic.report.placing import Placing

# git looks for the colon of REVISION:PATH and the dots of a range outside of braces and `:/text`.
_REVISION = r":/.*|(?:\{[^}]*\}|[^:])*?"
_WITH_PATH = re.compile(rf"({_REVISION})(?::(.*))?", re.DOTALL)
_RANGE = re.compile(r"((?:\{[^}]*\}|[^:{])*?)(?<!/)(\.\.\.?)(?![/.])(.*)", re.DOTALL)

Item = TypeVar("Item")
_Copier = Callable[[Repository, str, str], Checkout]  # given a tree and a path


class Side(NamedTuple):
    path: str | None  # None if the side does not have it
    revision: str = ""
    copy: str = ""  # the folder that holds the side's files, unless they are read in place
    repository: Repository | None = None
    gaps: tuple[Gap, ...] = ()

    def name_of(self, file: str) -> str:
        """A file of the copy, as `git show` takes it, or as it is called in the working tree."""
        place = self.copy and self.from_top(file)
        if not (place and self.repository):
            return file
        if self.revision:
            return f"{self.revision}:{place}"
        return display_name(relative(os.path.join(self.repository.top, place)))

    def from_top(self, file: str) -> str:
        """A file's path in the repository; empty if it has none."""
        if self.copy:
            return inside(os.path.abspath(file), self.copy) or ""
        return (self.repository and self.repository.place_of(file)) or ""

    def counterpart(self, path: str) -> str:
        """Where a path of the working tree is on this side."""
        place = self.repository.place_of(path) if self.repository and self.copy else None
        return os.path.normpath(os.path.join(self.copy, place)) if place else path


def as_shown(value: Item, sides: Sequence[Side], placing: Placing | None) -> Item:
    """With each place in it under its file's own name, and no fix, which would edit a copy."""

    def shown(part: object) -> object:
        if isinstance(part, Span):
            span = placing.span(part) if placing else part
            return span._replace(file=sides[0].name_of(sides[1].name_of(span.file)))
        if isinstance(part, Finding | Upgrade):
            if placing and isinstance(part, Upgrade):
                part = replace(part, builds=placing.builds_at(part.span))
            values = {f.name: as_shown(getattr(part, f.name), sides, placing) for f in fields(part)}
            return replace(part, **values)
        if isinstance(part, tuple) and not isinstance(part, Fix):
            return tuple.__new__(type(part), map(shown, part))
        return None if isinstance(part, Fix) else part

    return cast(Item, shown(value))


class _Named(NamedTuple):
    revision: str | None  # None for the working tree
    path: str = ""


@contextmanager
def opened_sides(old: str, new: str | None, is_whole: bool) -> Iterator[tuple[Side, Side]]:
    """A bare revision stands for the other side's path at that revision, or else for `.`.

    A copy that `is_whole` has every file, since a build may read any.
    """
    named = _named(old, new)
    usual = [*(each.path for each in named if each.path), "."][0]
    with ExitStack() as stack:

        def copy(repository: Repository, tree: str, path: str) -> Checkout:
            scratch = os.path.realpath(stack.enter_context(TemporaryDirectory(prefix="kro-logic-")))
            checkout = Checkout(repository, scratch, is_whole)
            checkout.fill(tree, repository.place_of(path) or ".")
            return checkout

        try:
            sides = [_open(each.revision, each.path or usual, named, copy) for each in named]
        except GitError as error:
            raise UsageError(f"git cannot give the files to compare: {error}") from None
        for (revision, path), side in zip(named, sides, strict=True):
            is_lone = named[0].path == named[1].path and any(each.path for each in sides)
            if revision and path and not (side.path or side.gaps or is_lone):
                raise UsageError(f"`{path}` is not in `{revision}`, or holds no manifest there")
        yield sides[0], sides[1]


def _named(old: str, new: str | None) -> tuple[_Named, _Named]:
    if (ends := _RANGE.fullmatch(old)) and not os.path.exists(old):
        start, end = ends[1] or "HEAD", _at_revision(ends[3] or "HEAD")
        path = new or end.path
        if new and not os.path.exists(new) and _is_revision(new):
            raise UsageError(f"`{old}` names both sides, so only a path can follow it")
        if ends[2] == "...":  # as for `git diff`, it starts from where the end left the start
            start = _fork_point(start, end.revision or "HEAD", path or ".")
        return _Named(start, path), end._replace(path=path)
    if new is None:  # so `old` is a revision, even if a folder has its name
        if os.path.exists(old) and not _is_revision(old):
            raise UsageError(f"`{old}` is a path, so name the side to compare it with as well")
        first = _at_revision(old)
        return first, _Named(None, first.path)
    first, second = (
        _Named(None, name) if os.path.exists(name) else _at_revision(name) for name in (old, new)
    )
    return first, second


def _at_revision(name: str) -> _Named:
    parts = _WITH_PATH.fullmatch(name)
    assert parts
    return _Named(parts[1], parts[2] or "")


def _is_revision(name: str) -> bool:
    with suppress(GitError):
        return bool(repository_of(".").object(name, "tree"))
    return False


def _fork_point(start: str, end: str, path: str) -> str:
    try:
        return repository_of(path).run("merge-base", "--end-of-options", start, end)[:12]
    except GitError as error:
        problem = f"found no commit that `{start}` and `{end}` share"
        raise UsageError(f"{problem}\n{_advice(error)}") from None


def _advice(error: GitError) -> str:
    said = str(error)
    return f"note: git says: {said}" if said else "note: a shallow clone may need `git fetch` first"


def _open(revision: str | None, path: str, both: tuple[_Named, ...], copy: _Copier) -> Side:
    if revision is None:
        is_against_git = any(each.revision is not None for each in both)
        return _working_tree(path, copy) if is_against_git else Side(path)
    try:
        repository = repository_of(path)
        tree = repository.object(revision, "tree")
    except GitError as error:
        problem = f"`{revision}` is neither a path nor a git revision"
        raise UsageError(f"{problem}\n{_advice(error)}") from None
    checkout = copy(repository, tree, path)
    return _copied(Side(None, revision, checkout.folder, repository, tuple(checkout.gaps)), path)


def _working_tree(path: str, copy: _Copier) -> Side:
    """What a sparse checkout leaves out is as `HEAD` has it."""
    here = path if os.path.exists(path) else None
    try:
        repository = repository_of(path)
    except GitError:
        return Side(here)
    left_out, gaps = absent_files(repository, repository.place_of(path) or ".")
    if not left_out:
        return Side(here, repository=repository, gaps=tuple(gaps))
    checkout = copy(repository, repository.object("HEAD", "tree"), path)
    checkout.overlay(left_out)
    return _copied(Side(None, "", checkout.folder, repository, tuple(gaps)), path)


def _copied(side: Side, path: str) -> Side:
    copied = side.counterpart(path)
    return side._replace(path=copied if os.path.exists(copied) else None)
