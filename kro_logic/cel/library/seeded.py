"""kro's `random`, which is a function of its seed."""

from __future__ import annotations

from hashlib import sha256
from struct import unpack

from kro_logic.cel.budget import spend_on_text
from kro_logic.cel.dispatch import Functions
from kro_logic.cel.errors import EvalError
from kro_logic.cel.golang import utf8

_ALPHABET = "0123456789abcdefghijklmnopqrstuvwxyz"


def _seeded_string(length: int, seed: str) -> str:
    if length <= 0:
        raise EvalError("random.seededString length must be positive")
    spend_on_text(length)
    words = unpack(">8I", sha256(utf8(seed)).digest())
    period = "".join(_ALPHABET[word % len(_ALPHABET)] for word in words)
    return (period * (length // len(period) + 1))[:length]


def _seeded_int(low: int, high: int, seed: str) -> int:
    if low >= high:
        raise EvalError("random.seededInt min must be less than max")
    return low + int.from_bytes(sha256(utf8(seed)).digest()[:8], "big") % (high - low)


FUNCTIONS: Functions = {"random.seededString": _seeded_string, "random.seededInt": _seeded_int}
