"""A stream of JSON objects, which kubectl tries first on a file that starts with `{`."""

from __future__ import annotations

import json
import math
import re

from kro_logic.base import limits
from kro_logic.source.scalars import json_number
from kro_logic.source.yaml_values import too_deep

_CONTENT = re.compile(r"[^ \t\r\n]")
_HEX = "[0-9a-fA-F]{2}"
# An escaped backslash, a surrogate pair (group 1), or half of one (group 2).
SURROGATES = re.compile(
    rf"\\\\|(\\u[dD][89abAB]{_HEX}\\u[dD][c-fC-F]{_HEX})|(\\u[dD][89a-fA-F]{_HEX})"
)


def load_stream(text: str) -> list[tuple[object, int, int]] | None:
    """Each value with its start and end, or None if the text is not JSON."""
    content = _CONTENT.search(text)
    if not content or content[0] != "{":
        return None
    # Go reads half a surrogate pair as the replacement character.
    text = SURROGATES.sub(lambda match: r"\ufffd" if match[2] else match[0], text)
    decoder = json.JSONDecoder(parse_float=_number, parse_int=_integer, parse_constant=_number)
    values = []
    while content:
        try:
            value, end = decoder.raw_decode(text, content.start())
        except RecursionError:
            raise too_deep(content.start()) from None
        except ValueError:
            return None
        if _is_too_deep(value):
            raise too_deep(content.start())
        values.append((value, content.start(), end))
        content = _CONTENT.search(text, end)
    return values


def _number(text: str) -> int | float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return json_number(number)


def _integer(text: str) -> int | float:
    return json_number(int(text)) if len(text) <= 20 else _number(text)


def _is_too_deep(value: object) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.YAML_NESTING):
        level = [
            child
            for node in level
            for child in (node.values() if type(node) is dict else node)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return False
    return True
