"""What a node compiles to: a function of the frame that holds the variables."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from kro_logic.cel.budget import spend
from kro_logic.cel.errors import EvalError, LimitError, NoOverload
from kro_logic.cel.values import Value


class Frame(list[Value]):
    """A slot for each variable of a macro."""

    def __init__(self, names: Mapping[str, Value], slots: int) -> None:
        self.names = names
        self += [None] * slots


Code = Callable[[Frame], Value]


def constant(value: Value) -> Code:
    return lambda frame: value


def outcome(condition: Code, frame: Frame) -> bool | EvalError:
    """A condition's value, or the error that something else may yet absorb."""
    try:
        value = condition(frame)
    except LimitError:
        raise
    except EvalError as error:
        spend(10)  # raising is slow
        return error
    return value if type(value) is bool else NoOverload()
