"""Functions that several of Kubernetes' libraries define in one way."""

from __future__ import annotations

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


def comparisons(compare: Function) -> Functions:
    return {
        "compareTo": compare,
        "isGreaterThan": lambda left, right: compare(left, right) > 0,
        "isLessThan": lambda left, right: compare(left, right) < 0,
    }


def sign(left: Value, right: Value = 0) -> int:
    return int(left > right) - int(left < right)
