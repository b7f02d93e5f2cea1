"""Base64, JSON and hashes."""

from __future__ import annotations

import math
import re

from kro_logic.cel.budget import spend, spend_on_text
from kro_logic.cel.dispatch import Function, Functions
from kro_logic.cel.errors import EvalError
from kro_logic.cel.golang import decode_base64, encode_base64, encode_json, utf8
from kro_logic.cel.library.messages import protobuf_json
from kro_logic.cel.times import Duration, Timestamp
from kro_logic.cel.values import (
    MISSING,
    Map,
    Optional,
    SchemaList,
    SchemaMap,
    Value,
    converted,
    type_name,
)

_FNV_OFFSET = 0xCBF29CE484222325
_FNV_PRIME = 0x100000001B3


def _encode(data: bytes) -> str:
    spend_on_text(len(data) * 4 // 3)
    return encode_base64(data)


def _decode(text: str) -> bytes:
    if "=" not in text:
        text += "=" * (-(len(text) - text.count("\n") - text.count("\r")) % 4)
    if (data := decode_base64(text)) is None:
        raise EvalError("illegal base64 data")
    return data


def _json_text(data: Value) -> str:
    try:
        text = encode_json(data)
    except ValueError as error:
        raise EvalError(f"json.marshal failed to encode value: {error}") from None
    spend_on_text(len(text))
    spend(len(text))
    return text


def _encodable(value: Value) -> Value:
    """`json.encode` goes by way of protobuf, which kro's own lists and maps have no way into."""
    if isinstance(value, (SchemaList, SchemaMap)):
        raise EvalError(f"json.encode cannot take a {type_name(value)} that is read from an object")
    if type(value) is Optional:
        if value.value is MISSING:
            raise EvalError("optional.none() dereference")
        return _encodable(value.value)
    if isinstance(value, (list, dict)):
        spend(len(value))
        if isinstance(value, list):
            return [_encodable(item) for item in value]
        return Map({key: _encodable(member) for key, member in value.items()})
    if type(value) is Duration:
        return value.in_seconds()
    return value.text() if type(value) is Timestamp else value


def _number(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is no number that JSON has")
    return number


def _unmarshal(text: str) -> Value:
    import json

    spend(len(text) // 2)
    try:
        data = json.loads(text, parse_int=_number, parse_float=_number, parse_constant=_number)
    except ValueError as error:
        raise EvalError(f"json.unmarshal failed to parse JSON: {error}") from None
    if "\\u" in text:  # Go reads half of a surrogate pair as U+FFFD
        data = json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(data, ensure_ascii=False)))
    return data


def _digest(algorithm: str) -> Function:
    def digest(text: str) -> bytes:
        import hashlib

        return hashlib.new(algorithm, utf8(text), usedforsecurity=False).digest()

    return digest


def _fnv64a(text: str) -> bytes:
    spend(len(text))
    state = _FNV_OFFSET
    for byte in utf8(text):
        state = (state ^ byte) * _FNV_PRIME % 2**64
    return state.to_bytes(8, "big")


FUNCTIONS: Functions = {
    "base64.encode": _encode,
    "base64.decode": _decode,
    "json.marshal": lambda value: _json_text(converted(value)),
    "json.encode": lambda value: _json_text(protobuf_json(_encodable(value))),
    "json.unmarshal": _unmarshal,
    "hash.sha256": _digest("sha256"),
    "hash.md5": _digest("md5"),
    "hash.fnv64a": _fnv64a,
}
