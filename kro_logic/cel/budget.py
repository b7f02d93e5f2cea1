"""The bounds on one evaluation's work and on the values that it makes."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from kro_logic.base import limits
from kro_logic.cel.errors import LimitError

CHARACTERS_A_STEP = 16

_Argument = TypeVar("_Argument")
_Result = TypeVar("_Result")
_STEPS_LEFT: ContextVar[list[int]] = ContextVar("steps_left")


def within_budget(work: Callable[[_Argument], _Result], argument: _Argument) -> _Result:
    """Run `work` with a fresh budget. `spend` may be called only below this."""
    token = _STEPS_LEFT.set([limits.CEL_STEPS])
    try:
        return work(argument)
    except RecursionError:
        raise too_deep() from None
    finally:
        _STEPS_LEFT.reset(token)


def spend(steps: int) -> None:
    left = _STEPS_LEFT.get()
    left[0] -= steps
    if left[0] < 0:
        raise LimitError(f"the evaluation passes the limit of {limits.CEL_STEPS:,} steps")


def spend_on_reading(text: str | bytes) -> None:
    if len(text) > CHARACTERS_A_STEP:
        spend(len(text) // CHARACTERS_A_STEP)


def spend_on_text(length: int) -> None:
    """Call before making a string or bytes of this length."""
    if length > limits.CEL_STRING_LENGTH:
        raise LimitError(f"a string passes the limit of {limits.CEL_STRING_LENGTH:,} characters")
    spend(length // CHARACTERS_A_STEP)


def spend_on_items(count: int) -> None:
    """Call before making a list or map of this size."""
    if count > limits.CEL_COLLECTION_SIZE:
        raise LimitError(f"a collection passes the limit of {limits.CEL_COLLECTION_SIZE:,} items")
    spend(max(count, 0))


def too_deep() -> LimitError:
    return LimitError(f"a value passes the limit of {limits.CEL_RESULT_NESTING} levels of nesting")
