"""Converted schemas on disk, keyed by what they were converted from.

An entry is a checksum and JSON. One that cannot be read or written is simply converted again.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256

from kro_logic import __version__
from kro_logic.kubernetes.kinds import KindKey, KindSchema
from kro_logic.kubernetes.sharing import Schema, Table, read_rows

FORMAT = 2  # raise it when conversion changes within a release


def cached(
    source: bytes, key: KindKey, metadata: Schema, convert: Callable[[], KindSchema | None]
) -> KindSchema | None:
    """`convert()`, which must depend on `source` and `key` alone, apart from ObjectMeta."""
    digest = sha256(json.dumps([FORMAT, __version__, key]).encode())
    digest.update(source)
    path = os.path.join(_folder(), digest.hexdigest())
    with suppress(OSError), open(path, "rb") as file:
        checksum, body = file.readline(), file.read()
        if checksum == _checksum(path, body):
            return _decode(body, metadata)
    kind = convert()
    _write(path, _encode(kind, metadata))
    return kind


def _folder() -> str:
    home = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(home):  # the XDG specification has a relative path ignored
        home = os.path.expanduser(os.path.join("~", ".cache"))
    return os.path.join(home, "kro-logic", "schemas")


def _checksum(path: str, body: bytes) -> bytes:
    return sha256(os.path.basename(path).encode() + body).hexdigest().encode() + b"\n"


def _encode(kind: KindSchema | None, metadata: Schema) -> bytes:
    table = Table(given=metadata)
    fields = kind and {**kind._asdict(), "schema": table.add(kind.schema)}
    return json.dumps([fields, table.rows], separators=(",", ":")).encode()


def _decode(body: bytes, metadata: Schema) -> KindSchema | None:
    fields, rows = json.loads(body)
    if fields is None:
        return None
    fields["schema"] = read_rows(rows.__getitem__, given=metadata)(fields["schema"])
    return KindSchema(**fields)


def _write(path: str, body: bytes) -> None:
    partial = f"{path}.{os.urandom(6).hex()}"
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(partial, "xb") as file:
            file.write(_checksum(path, body) + body)
        os.replace(partial, path)
    except OSError:
        with suppress(OSError):
            os.remove(partial)
