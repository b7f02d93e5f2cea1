"""The two sides of a diff: a path as it stands, or the manifests of a git revision."""

from __future__ import annotations

import io
import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kro_logic.base.findings import Span
from kro_logic.base.options import UsageError
from kro_logic.project.inputs import display_name

_MANIFESTS = (b".yaml", b".yml", b".json", b"kustomization", b".gitignore")


class Side(NamedTuple):
    path: str | None  # None if the revision does not have it
    revision: str = ""
    copy: str = ""  # the folder that holds the revision's files
    top: str = ""  # of the working tree

    def shown(self, span: Span) -> Span:
        """A place in the copy, under the name that `git show` takes."""
        inside = _inside(span.file, self.copy) if self.copy else None
        return span._replace(file=f"{self.revision}:{display_name(inside)}") if inside else span

    def counterpart(self, path: str) -> str:
        """Where a path of the working tree is on this side."""
        inside = _inside(path, self.top) if self.copy else None
        return os.path.normpath(os.path.join(self.copy, inside)) if inside else path


@contextmanager
def opened_sides(old: str, new: str | None) -> Iterator[tuple[Side, Side]]:
    """A bare revision stands for the other side's path at that revision, or else for `.`."""
    if ".." in old and ":" not in old and "../" not in old and not os.path.exists(old):
        old, new = _ends_of_range(old, new)
    with ExitStack() as stack:
        if new is None:  # so `old` is a revision, even if a folder has its name
            first, path = _at_revision(old, ".", stack, alone=True)
            yield first, Side(path if os.path.exists(path) else None)
            return
        named = [name for name in (old, new) if os.path.exists(name)]
        named += [path for name in (old, new) if (path := name.partition(":")[2])]
        first, second = (
            Side(name) if os.path.exists(name) else _at_revision(name, [*named, "."][0], stack)[0]
            for name in (old, new)
        )
        yield first, second


def _ends_of_range(name: str, path: str | None) -> tuple[str, str]:
    """As for `git diff`: `A..B` is A and B, and `A...B` starts from where B left A."""
    if path is not None and not os.path.exists(path):
        raise UsageError(f"`{name}` names both sides, so only a path can follow it")
    start, dots, end = name.partition("..." if "..." in name else "..")
    start, end = start or "HEAD", end or "HEAD"
    if dots == "...":
        found = _git(".", "merge-base", "--end-of-options", start, end)
        if found.returncode:
            raise UsageError(f"found no commit that `{start}` and `{end}` share\n{_advice(found)}")
        start = found.stdout.decode()[:12]
    return start, f"{end}:{path}" if path else end


def _advice(failed: subprocess.CompletedProcess[bytes]) -> str:
    said = os.fsdecode(failed.stderr).strip().removeprefix("fatal: ")
    return f"note: git says: {said}" if said else "note: a shallow clone may need `git fetch` first"


def _at_revision(name: str, path: str, stack: ExitStack, alone: bool = False) -> tuple[Side, str]:
    """The side, and the path of the working tree that it stands for."""
    revision, _, written = name.partition(":")
    path = written or path
    near = os.path.abspath(path)
    while not os.path.isdir(near):
        near = os.path.dirname(near)
    found = _git(
        near, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{tree}}"
    )
    if found.returncode:
        if alone and os.path.exists(name):
            raise UsageError(f"`{name}` is a path, so name the side to compare it with as well")
        raise UsageError(f"`{name}` is neither a path nor a git revision\n{_advice(found)}")
    top = os.fsdecode(_output(near, "rev-parse", "--show-toplevel")).rstrip("\n")
    copy = os.path.realpath(stack.enter_context(TemporaryDirectory(prefix="kro-logic-")))
    side = Side(None, revision, copy, top)
    _copy_manifests(found.stdout.strip(), side, os.fsencode(_inside(path, top) or "."))
    copied = side.counterpart(path)
    if written and not os.path.exists(copied) and not (alone and os.path.exists(path)):
        raise UsageError(f"`{written}` is not in `{revision}`, or holds no manifest there")
    return side._replace(path=copied if os.path.exists(copied) else None), path


def _copy_manifests(tree: bytes, side: Side, named: bytes) -> None:
    """Read straight from the object store, so no filter, hook or attribute of the tree runs."""
    listing = _output(side.top, "ls-tree", "-r", "-z", "--name-only", tree.decode())
    files = [
        file
        for file in listing.split(b"\0")
        if (file.lower().endswith(_MANIFESTS) or file == named) and b"\n" not in file
    ]
    requests = b"".join(b"%s:%s\n" % (tree, file) for file in files)
    replies = io.BytesIO(
        _output(side.top, "cat-file", "--batch", "--follow-symlinks", given=requests)
    )
    for file in files:
        *kind, size = replies.readline().split()
        # A link that leaves the tree, or leads nowhere, has a body too; a submodule has none.
        content = replies.read(int(size) + 1)[:-1] if size.isdigit() else b""
        target = os.path.join(side.copy, os.fsdecode(file))
        if kind[-1:] == [b"blob"] and _inside(target, side.copy):
            os.makedirs(os.path.dirname(target), exist_ok=True)
            with open(target, "wb") as stream:
                stream.write(content)
    # Searches for ignore files and kustomizations end at the top of a repository.
    os.makedirs(os.path.join(side.copy, ".git"), exist_ok=True)


def _inside(path: str, folder: str) -> str | None:
    relative = os.path.relpath(os.path.realpath(path), folder)
    return None if relative.split(os.sep)[0] == os.pardir else relative


def _git(folder: str, *words: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", "-C", folder, *words], input=given, capture_output=True)
    except FileNotFoundError:
        raise UsageError("a side that is not a path needs `git`, which is not installed") from None


def _output(folder: str, *words: str, given: bytes = b"") -> bytes:
    done = _git(folder, *words, given=given)
    if done.returncode:
        raise UsageError(f"`git {words[0]}` failed: {os.fsdecode(done.stderr).strip()}")
    return done.stdout
