"""What go-yaml v2 makes of a scalar, once kubectl has turned the result into JSON."""

from __future__ import annotations

import binascii
import math
import re
from typing import Literal, Protocol

Scalar = str | int | float | bool | None
# Who reads a document. Kustomize has go-yaml v3, which follows YAML 1.2 in most things.
Dialect = Literal["json", "kubectl", "kustomize"]

_TAG = "tag:yaml.org,2002:"


def _spellings(words: str) -> list[str]:
    return [case(word) for word in words.split() for case in (str.lower, str.title, str.upper)]


# A plain scalar is a string unless it is one of these words or starts like a number.
WORDS: dict[str, Scalar] = {
    **dict.fromkeys(_spellings("y yes on true"), True),
    **dict.fromkeys(_spellings("n no off false"), False),
    **dict.fromkeys(["", "~", *_spellings("null")], None),
    **dict.fromkeys(_spellings(".inf +.inf"), math.inf),
    **dict.fromkeys(_spellings("-.inf"), -math.inf),
    **dict.fromkeys([".nan", ".NaN", ".NAN"], math.nan),
}
NUMBER_STARTS = frozenset("+-.0123456789")
_STRINGS_TO_KUSTOMIZE = frozenset(_spellings("y yes on n no off"))
_DATE = re.compile(r"[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])")

_INTEGER = re.compile(
    r"[-+]?(?:0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO][0-7]+|(0[0-7]*)|[1-9][0-9]{,19})"
)
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_TAGGED_TYPES: dict[str, tuple[type, ...]] = {
    "bool": (bool,),
    "int": (int,),
    "float": (int, float),
    "null": (type(None),),
}


class Mark(Protocol):
    index: int


class Event(Protocol):
    """One of libyaml's events or tokens. Which of these it has depends on its class."""

    id: str
    value: str
    style: str | None
    tag: str | None
    anchor: str | None
    implicit: tuple[bool, bool]
    flow_style: bool
    start_mark: Mark
    end_mark: Mark


class ScalarError(ValueError):
    """A scalar that kubectl cannot turn into JSON."""


def json_number(number: int | float) -> int | float:
    """The number that the API server reads back: an integer if it is whole and fits in 64 bits."""
    if not -(2**63) <= number < 2**63:
        return float(number)
    return int(number) if number == int(number) else number


def resolve_plain(text: str) -> Scalar:
    if text in WORDS:
        return WORDS[text]
    if text[0] not in NUMBER_STARTS:
        return text
    digits = text if text[0] == "." else text.replace("_", "")
    if match := _INTEGER.fullmatch(digits):
        integer = int(digits, 8 if match[1] else 0)
        if -(2**63) <= integer < 2**64:
            return integer
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        return number
    return text


def value_of(event: Event, dialect: Dialect) -> Scalar:
    value = _resolve(event, dialect)
    if value is None or isinstance(value, str | bool):
        return value
    if not math.isfinite(value):
        raise ScalarError(f"`{event.value}` is a number that JSON cannot hold")
    return json_number(value)


def key_of(event: Event, dialect: Dialect) -> str:
    key = _resolve(event, dialect)
    if dialect == "kustomize" and not isinstance(key, str):
        raise ScalarError("Kustomize takes only strings as keys, so this one needs quotes")
    return printed_key(key)


def printed_key(key: object) -> str:
    if isinstance(key, str):
        return key
    if isinstance(key, bool):
        return "true" if key else "false"
    if isinstance(key, int):
        return str(key)
    if isinstance(key, float):
        return f"{key:.7g}".replace("inf", ".inf").replace("nan", ".nan")
    raise ScalarError("a key must be a string, a number or a boolean")


def is_merge_key(event: Event) -> bool:
    return event.value == "<<" and (event.implicit[0] or event.tag == _TAG + "merge")


def _resolve(event: Event, dialect: Dialect) -> Scalar:
    text = event.value
    if event.tag is None:
        if dialect == "kustomize" and not event.style:
            if _DATE.fullmatch(text):
                return text + "T00:00:00Z"
            if text in _STRINGS_TO_KUSTOMIZE:
                return text
        return text if event.style else resolve_plain(text)
    tag = event.tag.removeprefix(_TAG)
    if tag == "binary":
        try:
            return binascii.a2b_base64("".join(text.split()), strict_mode=True).decode(
                errors="replace"
            )
        except ValueError:
            raise ScalarError("the `!!binary` value is not base64") from None
    if tag not in _TAGGED_TYPES:
        return text
    value = resolve_plain(text)
    if type(value) not in _TAGGED_TYPES[tag]:
        raise ScalarError(f"`{text}` is not a `!!{tag}`")
    return value
