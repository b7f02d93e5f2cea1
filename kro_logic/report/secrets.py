"""Keeping the values of Secrets out of what is shown or saved."""

from __future__ import annotations

import base64
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from kro_logic.base.json_data import Json, entries

_SHORTEST = 6  # a shorter value, such as `true` or `admin`, stands in other texts by chance
_VALUE_KEYS = ("data", "stringData")


class Numbering:
    """A mask that shows which hidden values are equal, and so which have changed."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def mask(self, value: Json) -> str:
        return f"(hidden value {self._numbers.setdefault(repr(value), len(self._numbers) + 1)})"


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

    for _, item in entries(data):
        yield from secrets_in(item)


def parts_of_secrets(data: Json, secrets: frozenset[str]) -> set[str]:
    """The texts at any depth that stand within a secret, as a password does in an address."""
    if isinstance(data, str):
        return {data} if len(data) >= _SHORTEST and any(data in s for s in secrets) else set()
    return {part for _, member in entries(data) for part in parts_of_secrets(member, secrets)}


def concealed(data: Json, secrets: frozenset[str], mask: Callable[[Json], str]) -> Json:
    """With a mask for each value of a Secret, and for any other text that holds one."""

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
        is_secret = is_secret or (isinstance(value, str) and any(s in value for s in secrets))
        return mask(value) if is_secret else value

    return visit(data)


def _is_secret(data: Mapping[str, Json]) -> bool:
    return data.get("kind") == "Secret"
