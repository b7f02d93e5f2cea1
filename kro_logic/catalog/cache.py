"""Converted schemas and results on disk, keyed by what they were made from.

An entry is a checksum and a body. One that cannot be read or written is simply made again.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from hashlib import sha256

from kro_logic.base.schema import Schema
from kro_logic.base.version import __version__
from kro_logic.schema.kinds import KindKey, KindSchema
from kro_logic.schema.sharing import Table, read_rows

FORMAT = 2  # raise it when conversion changes within a release


class Entry:
    """The place of what is made from `source` and `key`, on a shelf of things of its sort."""

    def __init__(self, shelf: str, source: bytes, key: KindKey | None = None) -> None:
        digest = sha256(json.dumps([FORMAT, __version__, key]).encode())
        digest.update(source)
        self._name = digest.hexdigest()
        self._path = os.path.join(_folder(), shelf, self._name)

    def read(self) -> bytes | None:
        with suppress(OSError), open(self._path, "rb") as file:
            checksum, body = file.readline(), file.read()
            if checksum == self._checksum(body):
                return body
        return None

    def write(self, body: bytes) -> None:
        partial = f"{self._path}.{os.urandom(6).hex()}"
        try:
            os.makedirs(os.path.dirname(self._path), mode=0o700, exist_ok=True)
            with open(partial, "xb") as file:
                file.write(self._checksum(body) + body)
            os.replace(partial, self._path)
        except OSError:
            with suppress(OSError):
                os.remove(partial)

    def keep_newest(self, count: int) -> None:
        """Clear all other entries from its shelf."""
        with suppress(OSError):
            entries = os.scandir(os.path.dirname(self._path))
            for each in sorted(entries, key=lambda each: each.stat().st_mtime)[:-count]:
                os.remove(each)

    def _checksum(self, body: bytes) -> bytes:
        return sha256(self._name.encode() + body).hexdigest().encode() + b"\n"


def _folder() -> str:
    home = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(home):  # the XDG specification has a relative path ignored
        home = os.path.expanduser(os.path.join("~", ".cache"))
    return os.path.join(home, "kro-logic")


def encode(kind: KindSchema | None, metadata: Schema) -> bytes:
    """ObjectMeta is left out, so that one entry serves every Kubernetes version."""
    table = Table(given=metadata)
    fields = kind and {**kind._asdict(), "schema": table.add(kind.schema)}
    return json.dumps([fields, table.rows], separators=(",", ":")).encode()


def decode(body: bytes, metadata: Schema) -> KindSchema | None:
    fields, rows = json.loads(body)
    if fields is None:
        return None
    fields["schema"] = read_rows(rows.__getitem__, given=metadata)(fields["schema"])
    return KindSchema(**fields)
