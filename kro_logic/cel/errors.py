"""How an evaluation fails."""

from __future__ import annotations

from kro_logic.cel.syntax import Expr

NO_OVERLOAD = "no such overload"


class EvalError(Exception):
    """An error in cel-go's words, which kro searches to tell waiting from failing."""

    def __init__(self, message: str, node: Expr | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.node = node

    def at(self, node: Expr) -> EvalError:
        """The innermost node that an error passes is the one that failed."""
        self.node = self.node or node
        return self


class LimitError(EvalError):
    """kro-logic gave up where kro would go on. `&&` and `||` do not absorb it."""
