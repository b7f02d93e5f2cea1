"""Arithmetic, comparison and membership, with checked 64-bit integers."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import AnyStr

from kro_logic.base.schema import LIST_TYPE
from kro_logic.cel.access import find
from kro_logic.cel.budget import spend, spend_on_items, spend_on_text
from kro_logic.cel.comparison import compare, equal, item_key, position, raw_of
from kro_logic.cel.dispatch import Function, Functions
from kro_logic.cel.errors import EvalError, LimitError, NoOverload
from kro_logic.cel.golang import MAX_INT, MAX_UINT, MIN_INT, quotient
from kro_logic.cel.patterns import PatternError, TooLargeError, matches, program_size
from kro_logic.cel.times import FIRST_SECOND, LAST_SECOND, SECOND, Duration, Timestamp
from kro_logic.cel.values import MISSING, SchemaList, UInt, Value, checked, type_name


def as_int(number: int) -> int:
    if not MIN_INT <= number <= MAX_INT:
        raise EvalError("integer overflow")
    return number


def as_uint(number: int) -> UInt:
    if not 0 <= number <= MAX_UINT:
        raise EvalError("unsigned integer overflow")
    return UInt(number)


def as_timestamp(nanos: int, offset: int = 0) -> Timestamp:
    if not FIRST_SECOND <= nanos // SECOND <= LAST_SECOND:
        raise EvalError("timestamp overflow")
    return Timestamp(nanos, offset)


def _divide(dividend: int, divisor: int) -> int:
    if not divisor:
        raise EvalError("division by zero")
    return quotient(dividend, divisor)


def _remainder(dividend: int, divisor: int) -> int:
    if not divisor:
        raise EvalError("modulus by zero")
    if (dividend, divisor) == (MIN_INT, -1):
        raise EvalError("integer overflow")
    return dividend - divisor * quotient(dividend, divisor)


def _divide_doubles(dividend: float, divisor: float) -> float:
    return dividend / divisor if divisor else dividend * math.copysign(math.inf, divisor)


def _on_integers(name: str, operation: Callable[[int, int], int]) -> Functions:
    return {
        f"{name}(int,int)": lambda left, right: as_int(operation(left, right)),
        f"{name}(uint,uint)": lambda left, right: as_uint(operation(left, right)),
    }


def _add_texts(left: AnyStr, right: AnyStr) -> AnyStr:
    spend_on_text(len(left) + len(right))
    return left + right


def _add_lists(left: list[Value], right: list[Value]) -> list[Value]:
    spend_on_items(len(left) + len(right))
    if not isinstance(left, SchemaList):
        return left + right
    # The left list's schema is applied to the Go values of the right one's items.
    spend(4 * (len(left) + len(right)))
    added = list(map(raw_of, right))
    list_type = left.schema.get(LIST_TYPE)
    if list_type not in ("set", "map"):
        return SchemaList(left.raw + added, left.schema)
    merged = list(left.raw)
    places = {item_key(left, raw): place for place, raw in enumerate(merged)}
    for raw in added:
        key = item_key(left, raw)
        if key in places:
            merged[places[key]] = raw
        else:
            if list_type == "set":
                places[key] = len(merged)
            merged.append(raw)
    return SchemaList(merged, left.schema)


def _equals(left: Value, right: Value) -> bool:
    same = equal(left, right)
    if same is None:
        raise NoOverload(f"_==_({type_name(left)}, {type_name(right)})")
    return same


def _ordering(name: str, test: Callable[[int, int], bool]) -> Functions:
    def holds(left: Value, right: Value) -> bool:
        return test(compare(left, right), 0)

    def holds_of_numbers(left: Value, right: Value) -> bool:
        return left == left and right == right and holds(left, right)

    return {name: holds, f"unordered_nan:{name}": holds_of_numbers, f"{name}(int,int)": test}


def _in_list(wanted: Value, items: list[Value]) -> bool:
    spend(len(items))
    if not isinstance(items, SchemaList):
        return position(items, wanted) >= 0
    results = [equal(item, wanted) for item in items]
    if True not in results and None in results:
        raise NoOverload()
    return True in results


def with_pattern(search: Function) -> Function:
    """For a function that takes a text, then a pattern."""

    def call(text: str, pattern: str, *rest: Value) -> Value:
        spend(20 + len(pattern))
        try:
            # It may have had to be compiled, and a search can visit every instruction at each byte.
            spend(program_size(pattern) * (250 + len(text)) // 1000)
            return search(pattern, text, *rest)
        except PatternError as error:
            failure = LimitError if isinstance(error, TooLargeError) else EvalError
            raise failure(f"error parsing regexp: {error}") from None

    return call


FUNCTIONS: Functions = {
    "!_": operator.not_,
    "_==_": _equals,
    "_!=_": lambda left, right: not equal(left, right),
    **_ordering("_<_", operator.lt),
    **_ordering("_<=_", operator.le),
    **_ordering("_>_", operator.gt),
    **_ordering("_>=_", operator.ge),
    **_on_integers("_+_", operator.add),
    **_on_integers("_-_", operator.sub),
    **_on_integers("_*_", operator.mul),
    **_on_integers("_/_", _divide),
    **_on_integers("_%_", _remainder),
    "-_(int)": lambda number: as_int(-number),
    "-_(double)": operator.neg,
    "_+_(double,double)": operator.add,
    "_-_(double,double)": operator.sub,
    "_*_(double,double)": operator.mul,
    "_/_(double,double)": _divide_doubles,
    "_+_(string,string)": _add_texts,
    "_+_(bytes,bytes)": _add_texts,
    "_+_(list,list)": _add_lists,
    "_+_(duration,duration)": lambda left, right: Duration(as_int(left.nanos + right.nanos)),
    "_-_(duration,duration)": lambda left, right: Duration(as_int(left.nanos - right.nanos)),
    "_-_(timestamp,timestamp)": lambda left, right: Duration(as_int(left.nanos - right.nanos)),
    "_+_(timestamp,duration)": lambda at, span: as_timestamp(at.nanos + span.nanos, at.offset),
    "_+_(duration,timestamp)": lambda span, at: as_timestamp(at.nanos + span.nanos, at.offset),
    "_-_(timestamp,duration)": lambda at, span: as_timestamp(at.nanos - span.nanos, at.offset),
    "@in(var,list)": _in_list,
    "@in(var,map)": lambda key, mapping: checked(find(mapping, key)) is not MISSING,
    "size": len,
    "contains": operator.contains,
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "matches": with_pattern(matches),
}
