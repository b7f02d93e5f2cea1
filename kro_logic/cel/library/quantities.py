"""Kubernetes' quantities. Whether one is an integer depends on how it was written."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable
from decimal import Decimal
from fractions import Fraction

from kro_logic.cel.budget import spend
from kro_logic.cel.comparison import sign
from kro_logic.cel.dispatch import Functions
from kro_logic.cel.errors import EvalError
from kro_logic.cel.golang import MAX_INT, MIN_INT, parse_int
from kro_logic.cel.library.shapes import comparisons, succeeds
from kro_logic.cel.values import Opaque

QUANTITY = r"([+-]?)([0-9]*+)(?:\.([0-9]*+))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?[0-9]+))?"
_DECIMAL_SUFFIXES = {"n": -9, "u": -6, "m": -3, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_NANO = -9
_SMALL_DIGITS = 18


class Quantity(Opaque):
    """`digits` times ten to the `scale`. Kubernetes keeps a small one in 64 bits."""

    type_name = "kubernetes.Quantity"

    def __init__(self, digits: int, scale: int = 0, is_small: bool = True) -> None:
        self.digits = digits
        self.scale = scale
        self.is_small = is_small

    def identity(self) -> Hashable:
        return self.at_scale(_NANO)

    def at_scale(self, scale: int) -> int:
        spend(self.digits.bit_length() // 64)
        return self.digits and self.digits * _power_of_ten(self.scale - scale)


def _power_of_ten(exponent: int) -> int:
    spend(exponent * exponent // 1000)
    return int(10**exponent)


def _fits(number: int) -> bool:
    return MIN_INT <= number <= MAX_INT


def _quantity(text: str) -> Quantity:
    spend(20 + len(text) ** 2 // 1000)
    match = re.fullmatch(QUANTITY, text)
    exponent = parse_int(match[6] or "0") if text and match else None
    if match is None or exponent is None:
        raise EvalError("quantities must match the regular expression of a number and a suffix")
    minus, whole, fraction, binary, decimal, _ = match.groups("")
    digits = int(Decimal(f"{minus}0{whole}{fraction}"))
    length = len(whole.lstrip("0") or "0") + len(fraction)
    if binary:
        step = "KMGTPE".index(binary) + 1
        digits, scale = digits << 10 * step, -len(fraction)
        is_small = not fraction and length <= 14 - 3 * step
    else:
        exponent = (exponent + 2**31) % 2**32 - 2**31  # Kubernetes keeps 32 bits of it
        scale = _DECIMAL_SUFFIXES.get(decimal, exponent) - len(fraction)
        is_small = length <= _SMALL_DIGITS and scale >= _NANO
    if is_small:
        return Quantity(digits, scale)
    if not whole + fraction:
        raise EvalError("unable to parse numeric part of quantity")
    return _rounded_up(digits, scale, is_binary=bool(binary))


def _rounded_up(digits: int, scale: int, is_binary: bool) -> Quantity:
    if not digits:
        return Quantity(0, scale, is_small=False)
    shift = _power_of_ten(abs(scale - _NANO))
    nanos = abs(digits) * shift if scale >= _NANO else math.ceil(Fraction(abs(digits), shift))
    if is_binary and nanos > MAX_INT * 10**-_NANO:
        return Quantity(sign(digits) * MAX_INT, 0, is_small=False)
    return Quantity(sign(digits) * nanos, _NANO, is_small=False)


def _add(left: Quantity, other: Quantity | int, factor: int) -> Quantity:
    right = other if isinstance(other, Quantity) else Quantity(other)
    are_small = left.is_small and right.is_small
    if are_small and not right.digits:
        return left
    scale = right.scale if are_small and not left.digits else min(left.scale, right.scale)
    terms = left.at_scale(scale), factor * right.at_scale(scale)
    return Quantity(sum(terms), scale, are_small and all(map(_fits, (*terms, sum(terms)))))


def _as_integer(quantity: Quantity) -> int:
    if quantity.is_small and quantity.scale >= 0:
        number: int = quantity.digits * 10 ** min(quantity.scale, _SMALL_DIGITS + 1)
        if _fits(number):
            return number
    raise EvalError("cannot convert value to integer")


FUNCTIONS: Functions = {
    "quantity": _quantity,
    "isQuantity": succeeds(_quantity),
    "sign": lambda quantity: sign(quantity.digits),
    **comparisons(lambda left, right: sign(_add(left, right, -1).digits)),
    "asApproximateFloat": lambda each: float(Decimal(each.digits)) * float(f"1e{each.scale}"),
    "asInteger": _as_integer,
    "isInteger": succeeds(_as_integer),
    "add": lambda left, right: _add(left, right, 1),
    "sub": lambda left, right: _add(left, right, -1),
}
