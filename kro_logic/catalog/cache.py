"""Converted schemas and results on disk, keyed by what they were made from.

An entry is a signature and a body. Only the same user and the same code accept the signature, and
an entry that cannot be read, believed or written is simply made again.
"""

from __future__ import annotations

import hmac
import json
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from typing import Literal

from kro_logic.base import limits
from kro_logic.base.schema import Schema
from kro_logic.base.version import __version__
from kro_logic.rulebook.files import ROOT
from kro_logic.schema.bundled import object_meta
from kro_logic.schema.kinds import KindKey, KindSchema, Unread
from kro_logic.schema.sharing import Table, read_rows

Shelf = Literal["indexes", "schemas", "results"]

KEY_VARIABLE = "KRO_LOGIC_CACHE_KEY"
_KEY_BYTES = 32
_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_CONVERTERS = ("base", "source", "schema", "catalog")  # the packages that a schema depends on
_OWN_NAME = r"[0-9a-f]{64}(\.[0-9a-f]{12})?"
# Neither a link nor a pipe in an entry's place is followed or waited for.
_CAREFULLY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


class Entry:
    """The place of what is made from `source` and `key`, on a shelf of things of its sort."""

    def __init__(self, shelf: Shelf, source: bytes, key: KindKey | None = None) -> None:
        digest = sha256(json.dumps([__version__, key]).encode())
        digest.update(source)
        self._shelf, self._folder, self._name = shelf, _folder(), digest.hexdigest()
        self._path = os.path.join(self._folder, shelf, self._name)

    def read(self) -> bytes | None:
        with suppress(OSError):
            signature, _, body = _read(self._path)[0].partition(b"\n")
            if hmac.compare_digest(signature, self._signature(body)):
                with suppress(OSError):
                    os.utime(self._path)  # what is in use is the last to be dropped
                return body
        return None

    def write(self, body: bytes) -> None:
        with suppress(OSError):
            _make_private(self._folder)
            _make_private(_unlinked(os.path.dirname(self._path)))
            _write(self._path, self._signature(body) + b"\n" + body)

    def _signature(self, body: bytes) -> bytes:
        secret = os.fsencode(os.environ.get(KEY_VARIABLE, "")) or _secret_of(self._folder)
        signature = hmac.new(secret, _program(self._shelf) + self._name.encode(), sha256)
        signature.update(body)
        return signature.hexdigest().encode()


def trim(shelf: Shelf, most: int) -> None:
    """Drop the entries that were used longest ago, down to the limits on number and size."""
    with suppress(OSError):
        entries = os.scandir(_unlinked(os.path.join(_folder(), shelf)))
        own = [each for each in entries if re.fullmatch(_OWN_NAME, each.name)]
        own.sort(key=lambda each: -each.stat(follow_symlinks=False).st_mtime_ns)
        size = 0
        for position, each in enumerate(own):
            size += each.stat(follow_symlinks=False).st_size
            if position >= most or size > limits.CACHED_BYTES:
                with suppress(OSError):
                    os.remove(each)


def digest_of(files: Iterable[str]) -> bytes:
    """Of their names and contents."""
    digest = sha256()
    for file in files:
        # With half of the system calls that `open` makes, for the hundreds of own files.
        descriptor = os.open(file, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            content = b"".join(iter(partial(os.read, descriptor, 1 << 16), b""))
        finally:
            os.close(descriptor)
        digest.update(f"{file.rpartition(os.sep)[2]!a}{len(content)} ".encode() + content)
    return digest.digest()


@cache
def _program(shelf: Shelf) -> bytes:
    """The content of the code and rules that fill a shelf, and the versions of all they run on."""
    parts = sorted({*os.listdir(_PACKAGE), "rules"}) if shelf == "results" else _CONVERTERS
    own = (_part(ROOT if name == "rules" else os.path.join(_PACKAGE, name)) for name in parts)
    places = (at for at in sys.path if os.path.isdir(at) and os.access(at, os.R_OK))
    installed = (name for at in places for name in os.listdir(at))
    versions = sorted(name for name in installed if name.endswith((".dist-info", ".egg-info")))
    return sha256(repr([sys.version, versions, *filter(None, own)]).encode()).digest()


@cache
def _part(path: str) -> bytes:
    if not os.path.isdir(path):
        return digest_of([path])
    if os.path.basename(path) == "__pycache__":
        return b""
    entries = sorted(os.scandir(path), key=lambda each: each.name)
    files = digest_of(each.path for each in entries if each.is_file())
    return files + b"".join(_part(each.path) for each in entries if each.is_dir())


@cache
def _secret_of(folder: str) -> bytes:
    """A random key, bound to its own file: in a copy of the folder, it signs differently."""
    path = os.path.join(folder, "key")
    with suppress(OSError):
        return _bound_key(path)
    _make_private(folder)
    _write(path, os.urandom(_KEY_BYTES))
    return _bound_key(path)


def _bound_key(path: str) -> bytes:
    key, status = _read(path)
    is_private = sys.platform == "win32" or (status.st_uid, status.st_mode & 0o77) == (
        os.geteuid(),
        0,
    )
    if len(key) != _KEY_BYTES or not is_private:
        raise PermissionError(path)
    return key + f"{status.st_ino} {status.st_ctime_ns}".encode()


def _read(path: str) -> tuple[bytes, os.stat_result]:
    with open(path, "rb", opener=lambda path, flags: os.open(path, flags | _CAREFULLY)) as file:
        status = os.fstat(file.fileno())
        return file.read(min(status.st_size, limits.CACHED_BYTES)), status


def _write(path: str, content: bytes) -> None:
    unfinished = f"{path}.{os.urandom(6).hex()}"
    try:
        with open(unfinished, "xb", opener=partial(os.open, mode=0o600)) as file:
            file.write(content)
        os.replace(unfinished, path)
    finally:
        with suppress(OSError):
            os.remove(unfinished)


def _make_private(folder: str) -> None:
    os.makedirs(folder, mode=0o700, exist_ok=True)
    with suppress(OSError):  # it may be another user's, and the files are private anyway
        os.chmod(folder, 0o700)


def _unlinked(shelf: str) -> str:
    """In a cache that came from elsewhere, a link could lead writes and deletions anywhere."""
    if os.path.islink(shelf):
        raise NotADirectoryError(shelf)
    return shelf


def _folder() -> str:
    home = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(home):  # the XDG specification has a relative path ignored
        home = os.path.expanduser(os.path.join("~", ".cache"))
    # A user with no home, as in some containers, has no cache.
    return os.path.join(home if os.path.isabs(home) else os.devnull, "kro-logic")


def encode(kind: KindSchema | None, metadata: Schema) -> bytes:
    """ObjectMeta is left out, so that one entry serves every Kubernetes version."""
    table = Table(given=metadata)
    lines = kind and kind._asdict() | {"held": table.add(kind.schema)}, table.rows
    return "\n".join(json.dumps(line, separators=(",", ":")) for line in lines).encode()


def decode(body: bytes, kubernetes_version: str) -> KindSchema | None:
    heading, rows = body.split(b"\n")
    if (fields := json.loads(heading)) is None:
        return None
    read = partial(_schema, rows, fields.pop("held"), kubernetes_version)
    return KindSchema(**fields, held=Unread(sha256(body).hexdigest() + kubernetes_version, read))


def _schema(rows: bytes, root: int, kubernetes_version: str) -> Schema:
    return read_rows(json.loads(rows).__getitem__, given=object_meta(kubernetes_version))(root)
