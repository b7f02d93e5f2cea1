"""The parts of its variables that a validation rule reads."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from kro_logic.base.json_paths import Path
from kro_logic.cel.syntax import Expr

_Place = tuple[str, tuple[str | None, ...]]
_Bound = Mapping[str, list[_Place]]
_PASS_ON = ("orValue", "or", "value", "_+_")


class Read(NamedTuple):
    variable: str
    steps: tuple[str | None, ...]  # None stands for every item or key
    is_whole: bool  # otherwise only whether it is there, or how many members it has

    def reaches(self, below: Path) -> bool:
        """Whether the value at this path below the variable can change what is read."""
        if len(below) > len(self.steps) and not self.is_whole:
            return False
        return all(own in (None, step) for own, step in zip(self.steps, below, strict=False))


def reads_of(tree: Expr) -> list[Read]:
    found: list[Read] = []

    def read(node: Expr, bound: _Bound, is_whole: bool = True) -> None:
        found.extend(Read(*place, is_whole) for place in places(node, bound))

    def places(node: Expr, bound: _Bound) -> list[_Place]:
        """Where the node's value may stand, if it is only passed on. All else in it is read."""
        kind, name, args = node.kind, node.name, node.args
        if kind == "ident":
            return bound.get(name, [(name, ())])
        if kind in ("select", "optional_select", "has") or name in ("_[_]", "_[?_]"):
            step: str | None = name
            if kind == "call":
                read(args[1], bound)
                key = args[1].value
                step = key if args[1].kind == "literal" and isinstance(key, str) else None
            below = [(start, (*steps, step)) for start, steps in places(args[0], bound)]
            if kind != "has":
                return below
            found.extend(Read(*place, False) for place in below)
            return []
        if kind == "macro":
            whole = parts = places(args[0], bound)
            if name != "cel.bind":
                parts = [(start, (*steps, None)) for start, steps in whole]
            inner = {**bound, **{each: [] for each in node.value}, node.value[-1]: parts}
            for body in args[1:]:
                read(body, inner)
            found.extend(Read(*place, name == "sortBy") for place in whole)
            return whole if name == "filter" else []
        if kind in ("call", "method") and name in _PASS_ON:
            return [place for arg in args for place in places(arg, bound)]
        for arg in args:
            read(arg, bound, is_whole=name not in ("size", "hasValue"))
        return []

    read(tree, {})
    return list(dict.fromkeys(found))
