"""Fields of built-in kinds whose Go types take less than their JSON types, or rewrite it."""

from __future__ import annotations

import math
import re
from functools import lru_cache

from kro_logic.base.schema import Schema
from kro_logic.cel.library.string_formats import fits_format
from kro_logic.schema.admission.built_in import is_quantity
from kro_logic.schema.admission.violations import shown

QUANTITY = r"[+-]?[0-9]*(\.[0-9]*)?([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?"
_DECIMAL = ("n", "u", "m", "", "k", "M", "G", "T", "P", "E")
_BINARY = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
_NANO = 10**9
_LONGEST_REWRITTEN = 100  # in characters, and in powers of ten


def decoding_problem(value: object, schema: Schema) -> str | None:
    """Why a value of the right JSON type does not decode into its Go type."""
    name = schema.get("format")
    if type(value) is int and name in ("int32", "int-or-string"):
        return None if -(2**31) <= value < 2**31 else f"must fit 32 bits, which {value} does not"
    if not isinstance(value, str):
        return None
    if name == "byte":
        text = re.sub("[\r\n]", "", value)
        return "must be base64" if text and not fits_format(name, text) else None
    if name == "date-time" and not fits_format(name, value):
        return f"must be an RFC 3339 time, not {shown(value)}"
    if is_quantity(schema) and not (value.strip() and re.fullmatch(QUANTITY, value.strip())):
        return f"must be a quantity such as `500m` or `2Gi`, not {shown(value)}"
    return None


def in_billionths(text: str) -> int | None:
    """A quantity's value, rounded away from zero. None for other text, and for the absurd."""
    match = re.fullmatch(QUANTITY, text)
    if not (text and match) or len(text) > _LONGEST_REWRITTEN:
        return None
    suffix = match[2] or ""
    whole, _, fraction = text.removesuffix(suffix).lstrip("+-").partition(".")
    digits, exponent = int(f"0{whole}{fraction}"), 9 - len(fraction)
    if suffix in _DECIMAL:
        exponent += 3 * _DECIMAL.index(suffix) - 9
    elif suffix in _BINARY:
        digits <<= 10 * _BINARY.index(suffix)
    elif abs(int(suffix[1:])) <= _LONGEST_REWRITTEN:
        exponent += int(suffix[1:])
    else:
        return None
    size: int = -(-digits * 10 ** max(exponent, 0) // 10 ** max(-exponent, 0))
    return -size if text.startswith("-") else size


@lru_cache(maxsize=1024)
def stored_quantity(written: str, in_thousandths: bool) -> str:
    """The shortest form with the same sort of suffix. Text that is no quantity stays as it is."""
    value = in_billionths(written.strip())
    if not value:
        return written if value is None else "0"
    unit = 10**6 if in_thousandths else 1
    nanos, sign = -(-abs(value) // unit) * unit, "-" * (value < 0)
    suffix = written.strip().lstrip("+-.0123456789")
    if suffix.endswith("i") and nanos % _NANO == 0 and nanos >= 1024 * _NANO:
        count, step = _reduced(nanos // _NANO, 1024, len(_BINARY) - 1)
        return f"{sign}{count}{_BINARY[step]}"
    if suffix in _DECIMAL or suffix in _BINARY:
        count, step = _reduced(nanos, 1000, len(_DECIMAL) - 1)
        return f"{sign}{count}{_DECIMAL[step]}"
    count, step = _reduced(nanos, 1000, math.inf)
    return f"{sign}{count}" + (f"e{3 * step - 9}" if step != 3 else "")


def _reduced(count: int, base: int, most: float) -> tuple[int, int]:
    step = 0
    while count % base == 0 and step < most:
        count, step = count // base, step + 1
    return count, step
