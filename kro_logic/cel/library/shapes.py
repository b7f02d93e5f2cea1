"""Functions that several of Kubernetes' libraries define in one way."""

from __future__ import annotations

from collections.abc import Callable

from kro_logic.cel.dispatch import Function, Functions
from kro_logic.cel.errors import EvalError, LimitError
from kro_logic.cel.values import Value


def succeeds(parse: Function) -> Function:
    """The `isX` of a constructor."""

    def test(*arguments: Value) -> bool:
        try:
            parse(*arguments)
        except LimitError:
            raise
        except EvalError:
            return False
        return True

    return test


def comparisons(compare: Callable[..., int]) -> Functions:
    return {
        "compareTo": compare,
        "isGreaterThan": lambda left, right: compare(left, right) > 0,
        "isLessThan": lambda left, right: compare(left, right) < 0,
    }
