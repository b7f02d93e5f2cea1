"""Salted digests in place of the values of Secrets."""

from __future__ import annotations

import hashlib
import os
import re
from functools import cache

from kro_logic.base.json_data import Json
from kro_logic.report import secrets

_DIGEST = re.compile(r"secret:([0-9a-f]{16}):[0-9a-f]{32}")
_ROUNDS = 10_000


def salt_of(stored: Json) -> str:
    """A snapshot keeps its salt, so that an update shows only what changed."""
    found = _DIGEST.search(str(stored))
    return found[1] if found else os.urandom(8).hex()


def concealed(data: Json, values: frozenset[str], salt: str) -> Json:
    def mask(value: Json) -> str:
        is_digest = isinstance(value, str) and _DIGEST.fullmatch(value)
        return str(value) if is_digest else _digest(ascii(value), salt)

    return secrets.concealed(data, values, mask)


@cache
def _digest(text: str, salt: str) -> str:
    digest = hashlib.pbkdf2_hmac("sha256", text.encode(), salt.encode(), _ROUNDS, 16)
    return f"secret:{salt}:{digest.hex()}"
