"""Writing a file so that no reader, and no interruption, ever sees half of it."""

from __future__ import annotations

import os
import stat
from contextlib import suppress

from kro_logic.base.options import UsageError
from kro_logic.base.paths import is_within, repository_root, stays_within
from kro_logic.base.terminal import reason_of


def leaves_repository(file: str) -> bool:
    """Whether a link, which anyone may have committed, takes the path out of its repository."""
    root = repository_root(".")
    if not (root and is_within(os.path.abspath(file), root)):
        root = repository_root(os.path.dirname(file))
    return root is not None and not stays_within(file, root)


def write_atomically(file: str, content: bytes) -> None:
    """An existing file keeps its mode and owner, and a link to it stays a link."""
    if leaves_repository(file):
        raise UsageError(f"cannot write `{file}`: a link takes it out of the repository")
    if os.path.exists(file) and not os.path.isfile(file):
        raise UsageError(f"cannot write `{file}`: it is not a file")
    try:
        _replace(os.path.realpath(file), content)
    except OSError as error:
        raise UsageError(f"cannot write `{file}`: {reason_of(error)}") from None


def _replace(target: str, content: bytes) -> None:
    old = os.stat(target) if os.path.exists(target) else None
    if old:
        open(target, "r+b").close()  # renaming would get round a file's being read-only
    folder = os.path.dirname(target)
    os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".kro-logic-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as stream:
            if old:
                os.chmod(temporary, stat.S_IMODE(old.st_mode))
                with suppress(PermissionError, AttributeError):  # Windows has no owners
                    os.chown(temporary, old.st_uid, old.st_gid)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(temporary, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
