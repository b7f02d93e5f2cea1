"""How an evaluation fails."""

from __future__ import annotations

from typing import Literal

from kro_logic.cel.syntax import Expr

# As the rules of the search name them.
ErrorKind = Literal["failed", "mistyped", "no_key", "no_index", "unbound"]


class EvalError(Exception):
    """An error in cel-go's words, which kro searches to tell waiting from failing."""

    def __init__(self, message: str, node: Expr | None = None, kind: ErrorKind = "failed") -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.node = node

    def at(self, node: Expr) -> EvalError:
        """The innermost node that an error passes is the one that failed."""
        self.node = self.node or node
        return self


class NoOverload(EvalError):
    """A value is of a type that the checker could not see."""

    def __init__(self, detail: str = "", node: Expr | None = None) -> None:
        super().__init__(f"no such overload{detail and ': '}{detail}", node, "mistyped")


class LimitError(EvalError):
    """kro-logic gave up where kro would go on. `&&` and `||` do not absorb it."""
