"""Where files lie, and what reports call them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
BUILT = "<built"  # starts the name of a build's output, as if that lay in its folder


def path_list(paths: Paths) -> list[str]:
    """The Python API takes one path, or several."""
    return [os.fspath(p) for p in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def display_name(path: str) -> str:
    """The path as given, tidied, and with forward slashes on every system."""
    # Behind a link, `..` is not the folder that the name suggests.
    return (path if ".." in path else os.path.normpath(path)).replace(os.sep, "/")


def relative(path: str | os.PathLike[str], folder: str = ".") -> str:
    """The path from a folder, with forward slashes; absolute if it is on another Windows drive."""
    try:
        return os.path.relpath(path, folder or ".").replace(os.sep, "/")
    except ValueError:
        return os.path.abspath(path).replace(os.sep, "/")


def lineage(path: str) -> tuple[str, ...]:
    """The absolute path, then each folder above it."""
    return _upwards(os.path.abspath(path))


@lru_cache(maxsize=4096)
def _upwards(path: str) -> tuple[str, ...]:
    parent = os.path.dirname(path)
    return (path,) if parent == path else (path, *_upwards(parent))


def is_built(file: str) -> bool:
    return file.endswith(">") and os.path.basename(file).startswith(BUILT)


def is_stream(path: str) -> bool:
    """Standard input, or a pipe such as `<(helm template …)`."""
    is_stored = os.path.isfile(path) or os.path.isdir(path)
    return path == "-" or (os.path.exists(path) and not is_stored)


def is_within(path: str, folder: str) -> bool:
    """Both are absolute."""
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def stays_within(path: str, folder: str) -> bool:
    """With every link followed."""
    return is_within(os.path.realpath(path), os.path.realpath(folder))


def repository_root(path: str) -> str | None:
    """The top of the git repository that holds the path, as that is written."""
    return next((at for at in lineage(path) if os.path.exists(os.path.join(at, ".git"))), None)


def file_identity(file: str) -> object:
    """The same for each name of one file."""
    try:
        status = os.stat(file)
    except OSError:
        return os.path.abspath(file)
    # Some file systems have no inode numbers.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(file)
