"""The parts of its variables that a validation rule reads."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from kro_logic.base.json_paths import Path
from kro_logic.cel.syntax import Expr

_Place = tuple[str, tuple[str | None, ...]]
_KEEP_ITEMS = ("filter", "sortBy")


class Read(NamedTuple):
    variable: str
    steps: tuple[str | None, ...]  # None stands for every item or key
    is_whole: bool  # otherwise only whether it is there, or how many members it has

    def reaches(self, below: Path) -> bool:
        """Whether the value at this path below the variable can change what is read."""
        pairs = zip(self.steps, below, strict=False)
        is_on_the_way = all(own is None or own == step for own, step in pairs)
        return is_on_the_way and (self.is_whole or len(below) <= len(self.steps))


def reads_of(tree: Expr) -> frozenset[Read]:
    found: set[Read] = set()

    def read(node: Expr, bound: Mapping[str, _Place | None], is_whole: bool = True) -> None:
        if at := place(node, bound):
            found.add(Read(*at, is_whole))

    def place(node: Expr, bound: Mapping[str, _Place | None]) -> _Place | None:
        """Where the node's value stands, if it is only selected. All else in it is read."""
        kind, name, args = node.kind, node.name, node.args
        if kind == "ident":
            return bound.get(name, (name, ()))
        if kind in ("select", "optional_select", "has") or name in ("_[_]", "_[?_]"):
            step: str | None = name
            if kind == "call":
                read(args[1], bound)
                is_name = args[1].kind == "literal" and isinstance(args[1].value, str)
                step = args[1].value if is_name else None
            base = place(args[0], bound)
            at = base and (base[0], (*base[1], step))
            if at and kind == "has":
                found.add(Read(*at, False))
            return None if kind == "has" else at
        if (kind, name) == ("method", "orValue"):
            read(args[1], bound)
            return place(args[0], bound)
        if kind == "macro":
            source = place(args[0], bound)
            if source:
                found.add(Read(*source, name in _KEEP_ITEMS))
                if name not in ("cel.bind", "optMap", "optFlatMap"):
                    source = source[0], (*source[1], None)
            inner = {**bound, **dict.fromkeys(node.value), node.value[-1]: source}
            for body in args[1:]:
                read(body, inner)
            return None
        for arg in args:
            read(arg, bound, is_whole=name not in ("size", "hasValue"))
        return None

    read(tree, {})
    return frozenset(found)
