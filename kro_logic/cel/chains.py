"""Runs of selections and indexes, such as `a.?b[0].c`."""

from __future__ import annotations

from collections.abc import Callable

from kro_logic.cel.access import absence, read
from kro_logic.cel.code import Code, Frame, constant
from kro_logic.cel.comparison import raw_of
from kro_logic.cel.errors import EvalError
from kro_logic.cel.syntax import Expr
from kro_logic.cel.values import MISSING, Failure, Optional, SchemaMap, Value

_SELECTIONS = ("select", "optional_select")
_INDEXES = ("_[_]", "_[?_]")


def is_step(node: Expr) -> bool:
    return node.kind in _SELECTIONS or (node.kind == "call" and node.name in _INDEXES)


def resolved(optional: Optional) -> Optional:
    """An optional that passes through a variable or a branch, or starts a chain, is made anew
    from its Go value. That flattens it, and loses the schema of what it holds."""
    if (value := optional.value) is MISSING:
        return optional
    while type(value) is Optional:
        value = value.value
    return Optional(None if value is MISSING else raw_of(value))


def plain_fields(start: Code, steps: list[Expr]) -> Code:
    """The commonest expression, `a.b.c`. Anything unusual on the way is left to `walk`."""
    names = [step.name for step in steps]

    def run(frame: Frame) -> Value:
        value = first = start(frame)
        for name in names:
            if type(value) is not SchemaMap and not isinstance(value, dict):
                break
            value = value.get(name, MISSING)
        else:
            if value is not MISSING and type(value) is not Failure:
                return value
        return walk(steps, list(map(constant, names)))(frame, first)

    return run


def walk(steps: list[Expr], keys: list[Code]) -> Callable[[Frame, Value], Value]:
    is_test = steps[-1].kind == "has"
    plan = [
        (step, key, step.kind in ("optional_select", "has") or step.name == "_[?_]")
        for step, key in zip(steps, keys, strict=True)
    ]

    def run(frame: Frame, value: Value) -> Value:
        is_optional = type(value) is Optional
        if isinstance(value, Optional):
            value = resolved(value).value
        for step, code, may_be_absent in plan:
            if value is MISSING:
                break
            is_optional = is_optional or may_be_absent
            try:
                target, key = value, code(frame)
                value = read(target, key)
                if value is MISSING and not is_optional:
                    raise absence(target, key)
            except EvalError as error:
                raise error.at(step) from None
        if is_test:
            return value is not MISSING
        return Optional(value) if is_optional else value

    return run
