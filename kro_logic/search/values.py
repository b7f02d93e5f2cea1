"""CEL values as the terms that `rules/search/evaluation.lp` describes, and back."""

from __future__ import annotations

import math
from collections.abc import Hashable
from itertools import chain
from typing import Any

from kro_logic.base import limits
from kro_logic.cel.budget import within_budget
from kro_logic.cel.times import Duration, Timestamp
from kro_logic.cel.values import (
    MAPS,
    MISSING,
    NONE,
    OMIT,
    MapValue,
    Opaque,
    Optional,
    UInt,
    Value,
    entries_of,
)
from kro_logic.engine.terms import quote

ABSENT = "absent"
UNKNOWN = "open(cluster)"
CLUSTER = object()  # the value of UNKNOWN

_NATIVE = range(-(2**30), 2**30)  # clingo's integers wrap at 32 bits
_TYPES = {UInt: "uint", bytes: "bytes", Duration: "duration", Timestamp: "timestamp"}


class Values:
    """Remembers each term that it hands out. Equal values get one term."""

    def __init__(self) -> None:
        self._values: dict[str, Value] = {
            "none": NONE,
            UNKNOWN: CLUSTER,
            "scalar(bool,true)": True,
            "scalar(bool,false)": False,
            "scalar(null,null)": None,
        }
        self._numbers: dict[Hashable, int] = {}

    def term(self, value: Value) -> str:
        term = self._spelling(value)
        self._values[term] = value
        return term

    def value(self, term: str) -> Any:
        if term in self._values:
            return self._values[term]
        # The rules make these two themselves, and handles, which stand as keys only behind `dyn`.
        if term.startswith("some("):
            inner = self.value(term[len("some(") : -1])
            return inner if inner is CLUSTER else Optional(inner)
        number = term.removeprefix("scalar(int,")
        return CLUSTER if number == term else int(number[:-1])

    def cells(self, container: str) -> list[str]:
        """`(Position, Key, Value)` for each member of a list or map that a function gave."""
        value = self.value(container)
        entries = enumerate(value) if isinstance(value, list) else entries_of(value)
        return [
            f"({position},{self.term(key)},{self.term(member)})"
            for position, (key, member) in enumerate(entries)
        ]

    def _spelling(self, value: Value) -> str:
        kind = type(value)
        if kind is str:
            return f"scalar(string,{quote(value)})"
        if kind is bool:
            return "scalar(bool,true)" if value else "scalar(bool,false)"
        if kind is int:
            return f"scalar(int,{value})" if value in _NATIVE else f'scalar(int,"{value}")'
        if value is None:
            return "scalar(null,null)"
        if value is CLUSTER:
            return UNKNOWN
        if type(value) is Optional:
            return "none" if value.value is MISSING else f"some({self.term(value.value)})"
        if type(value) is float:
            return f'scalar({"double" if math.isfinite(value) else "nonfinite"},"{value!r}")'
        if isinstance(value, (list, *MAPS)):
            return self._container(value)
        identity = (
            within_budget(type(value).identity, value) if isinstance(value, Opaque) else value
        )
        name = "omit" if value is OMIT else _TYPES.get(kind, "opaque")
        return f"scalar({name},{self._number((kind.__name__, identity))})"

    def _container(self, value: list[Value] | MapValue) -> str:
        is_list = isinstance(value, list)
        if len(value) > limits.SEARCH_LIST_ITEMS:
            # Functions still take it, but no rule looks inside.
            return f"scalar(long({len(value)}),{self._number(id(value))})"
        members = value if isinstance(value, list) else chain.from_iterable(entries_of(value))
        number = self._number((is_list, *map(self.term, members)))
        return f"container({'list' if is_list else 'map'},data({number}),{len(value)})"

    def _number(self, identity: Hashable) -> int:
        return self._numbers.setdefault(identity, len(self._numbers))


def weight(value: Value) -> int:
    """Its members at every depth, counted only as far as the limit: they may be shared."""
    pending, count = [value], 0
    while pending and count <= limits.SEARCH_TEXT:
        value = pending.pop()
        if type(value) is Optional:
            pending.append(value.value)
        elif isinstance(value, (list, *MAPS)):
            count += len(value)
            pending += value if isinstance(value, list) else (v for _, v in entries_of(value))
    return count
