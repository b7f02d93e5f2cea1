"""Salted digests in place of the values of Secrets."""

from __future__ import annotations

import base64
import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache

from kro_logic.base.json_data import Json

_DIGEST = re.compile(r"secret:([0-9a-f]{16}):[0-9a-f]{32}")
_ROUNDS = 10_000
_SHORTEST = 6  # a shorter value, such as `true` or `admin`, stands in other texts by chance
_VALUE_KEYS = ("data", "stringData")


def salt_of(stored: Json) -> str:
    """A snapshot keeps its salt, so that an update shows only what changed."""
    found = _DIGEST.search(str(stored))
    return found[1] if found else os.urandom(8).hex()


def secrets_in(data: Json) -> Iterator[str]:
    """The values of the Secrets at any depth, each in the clear and in base64."""
    if isinstance(data, dict):
        for key in _VALUE_KEYS if _is_secret(data) else ():
            for value in data[key].values() if isinstance(data.get(key), dict) else ():
                text = str(value)
                if key == "data":
                    with suppress(ValueError):
                        text = base64.b64decode(text, validate=True).decode()
                if len(text := text.strip()) >= _SHORTEST:
                    encoded = base64.b64encode(text.encode(errors="replace")).decode()
                    yield from (text, encoded, str(value))
        data = list(data.values())
    for item in data if isinstance(data, list) else ():
        yield from secrets_in(item)


def concealed(data: Json, secrets: frozenset[str], salt: str) -> Json:
    """With a digest for each value of a Secret, and for any other text that holds one."""

    def visit(value: Json, is_secret: bool = False) -> Json:
        if isinstance(value, list):
            return [visit(item, is_secret) for item in value]
        if isinstance(value, dict):
            keys = _VALUE_KEYS if _is_secret(value) else ()
            result = {key: visit(item, is_secret or key in keys) for key, item in value.items()}
            if "apiVersion" in value and isinstance(metadata := result.get("metadata"), dict):
                # Names are public, and a Secret often holds one, such as that of a host.
                metadata |= {
                    k: v for k, v in value["metadata"].items() if k in ("name", "namespace")
                }
            return result
        if isinstance(value, str) and _DIGEST.fullmatch(value):
            return value
        is_secret = is_secret or (isinstance(value, str) and any(s in value for s in secrets))
        return _digest(ascii(value), salt) if is_secret else value

    return visit(data)


def _is_secret(data: Mapping[str, Json]) -> bool:
    return data.get("kind") == "Secret"


@cache
def _digest(text: str, salt: str) -> str:
    digest = hashlib.pbkdf2_hmac("sha256", text.encode(), salt.encode(), _ROUNDS, 16)
    return f"secret:{salt}:{digest.hex()}"
