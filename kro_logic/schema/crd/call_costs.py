"""What one call costs at worst, by cel-go's estimator and the API server's additions to it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from kro_logic.cel.syntax import EQUALITIES, ORDERINGS

UNBOUNDED = 2**64 - 1
_A_CHARACTER = 0.1
_A_PATTERN_CHARACTER = 0.25
_LONGEST_FORMAT_PATTERN = 128


class Size(NamedTuple):
    least: int
    most: int

    def plus(self, other: Size) -> Size:
        return Size(self.least + other.least, min(self.most + other.most, UNBOUNDED))

    def either(self, other: Size) -> Size:
        return Size(min(self.least, other.least), max(self.most, other.most))


UNKNOWN = Size(0, UNBOUNDED)
ONE = Size(1, 1)


class Operand(NamedTuple):
    """An argument or a receiver. Kinds are the names that the typing rules gave."""

    kind: str
    size: Size
    item_kind: str = ""  # of a list
    item_size: Size = UNKNOWN
    literal: object = None


_READS_ARGUMENT = frozenset(
    {"url", "cidr", "isIP", "isCIDR", "ip", "quantity", "isQuantity", "semver", "isSemver"}
)
_KEEPS_SIZE = frozenset({"lowerAscii", "upperAscii", "substring", "trim"})
_SCANS = frozenset({"isSorted", "sum", "max", "min", "indexOf", "lastIndexOf"})
_SET_FACTORS = {"sets.contains": 1, "sets.intersects": 1, "sets.equivalent": 2}
_FIXED_EQUALITY = {"ip": 1, "cidr": 1, "quantity": 1, "semver": 1, "namedformat": 7}
_ADDRESS_COMPARISONS = {"containsIP": 4, "containsCIDR": 7}


def _scaled(amount: int, factor: float = _A_CHARACTER) -> int:
    return min(math.ceil(float(min(amount, UNBOUNDED)) * factor), UNBOUNDED)


def may_all_be(operands: Sequence[Operand], *kinds: str) -> bool:
    return any(all(each.kind in (kind, "dyn") for each in operands) for kind in kinds)


def _at_least_unit_if_dynamic(cost: int, operands: Sequence[Operand]) -> int:
    """With only `dyn` operands, overloads of unit cost are candidates too."""
    return max(cost, 1) if all(each.kind == "dyn" for each in operands) else cost


def global_cost(name: str, operands: Sequence[Operand]) -> tuple[int, Size | None]:
    """The cost of a function or an operator itself, and its result's size if that is known."""
    if not operands:
        return 1, None
    first, last = operands[0].size, operands[-1].size
    if name in _READS_ARGUMENT:
        return _scaled(first.most), first if name == "url" else None
    if name == "ip.isCanonical":
        return _scaled(first.most, 2 * _A_CHARACTER), None
    if name in _SET_FACTORS:
        return _scaled(first.most * last.most, _SET_FACTORS[name]) + 1, None
    if name == "strings.quote":
        return _scaled(first.most), Size(first.least + 2, min(2 * first.most + 2, UNBOUNDED))
    if name == "_==_" and operands[0].kind == operands[1].kind:
        if operands[0].kind in _FIXED_EQUALITY:
            return _FIXED_EQUALITY[operands[0].kind], None
        if operands[0].kind == "url":
            return _scaled(1 if last == UNKNOWN else last.most), None
    if name in EQUALITIES:
        return _scaled(min(first.most, last.most)), None
    cost, size = _overloaded_cost(name, operands)
    return _at_least_unit_if_dynamic(cost, operands[name == "@in" :]), size


def _overloaded_cost(name: str, operands: Sequence[Operand]) -> tuple[int, Size | None]:
    first, last = operands[0].size, operands[-1].size
    if name in ORDERINGS and may_all_be(operands, "string", "bytes"):
        return _scaled(min(first.most, last.most)), None
    if name == "_+_" and may_all_be(operands, "string", "bytes"):
        return _scaled(first.most + last.most), first.plus(last)
    if name == "_+_" and may_all_be(operands, "list"):
        return 1, first.plus(last)
    if name == "@in" and may_all_be(operands[1:], "list"):
        return last.most, None
    if name == "bytes" and may_all_be(operands, "string"):
        return _scaled(first.most), Size(first.least, min(first.most * 4, UNBOUNDED))
    if name == "string" and may_all_be(operands, "bytes"):
        return _scaled(first.most), Size(first.least // 4, first.most)
    return 1, None


def member_cost(name: str, target: Operand, rest: Sequence[Operand]) -> tuple[int, Size | None]:
    size = target.size
    if name in _SCANS and target.kind == "list":
        is_text = target.item_kind in ("string", "bytes")
        return size.most * (1 + (_scaled(target.item_size.most) if is_text else 0)), None
    if name in _SCANS or name == "format":
        return _scaled(size.most), None
    if name in _KEEPS_SIZE:
        return _scaled(size.most), size
    if name == "join":
        most = size.most * target.item_size.most if target.kind == "list" else 0
        most += rest[0].size.most * max(size.most - 1, 0) if rest else 0
        return _scaled(most), Size(0, min(most, UNBOUNDED))
    if not rest:
        return 1, None
    argument = rest[0].size
    if name in ("startsWith", "endsWith"):
        return _scaled(argument.most), None
    if name == "contains":
        return _scaled(size.most) * _scaled(argument.most), None
    if name in ("matches", "find", "findAll"):
        cost = _scaled(size.most + 1) * _scaled(argument.most, _A_PATTERN_CHARACTER)
        return cost, None if name == "matches" else Size(0, size.most)
    if name == "split":
        limit = rest[-1].literal
        parts = limit % 2**64 if isinstance(limit, int) else size.most
        return _scaled(size.most, 2 * _A_CHARACTER), Size(0, parts)
    if name == "replace":
        return _scaled(size.most, 2 * _A_CHARACTER), _replaced(size, argument, rest[1].size)
    if name == "validate":
        factor = _LONGEST_FORMAT_PATTERN * _A_PATTERN_CHARACTER
        return _scaled(_scaled(argument.most), factor), None
    if name in _ADDRESS_COMPARISONS:
        parsing = _scaled(argument.most) if may_all_be(rest, "string") else 0
        return _ADDRESS_COMPARISONS[name] + parsing, None
    return 1, None


def _replaced(text: Size, old: Size, new: Size) -> Size:
    if old.least == 0:
        most = (text.most + 1) * new.most + text.most
    elif new.most <= old.least:
        most = text.most
    else:
        most = math.ceil(text.most / old.least) * new.most
    return Size(0, min(most, UNBOUNDED))
