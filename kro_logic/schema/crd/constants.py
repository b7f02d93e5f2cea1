"""The literals that the API server reads while it compiles a rule, and not when the rule runs."""

from __future__ import annotations

from kro_logic.cel.patterns import pattern_error
from kro_logic.cel.syntax import Expr

_CONVERSIONS = frozenset(
    {"bool", "bytes", "double", "duration", "dyn", "int", "string", "timestamp", "type", "uint"}
)


def constant_problem(call: Expr) -> str | None:
    """Why a global function cannot take the constant that is its first argument."""
    if call.kind != "call" or not call.args:
        return None
    first = call.args[0]
    if call.name == "matches" and first.is_literal("string"):
        # cel-go's validator takes the first argument for the pattern, in either call style.
        error = pattern_error(first.value)
        return error and f"the API server reads this text as a pattern too: {error}"
    if _is_constant(call) and not constant_problem(first):
        from kro_logic.cel.evaluator import compile_expression
        from kro_logic.cel.values import EvalError

        try:
            compile_expression(call, environment="kubernetes")({})
        except EvalError as failure:
            return f"`{call.name}` cannot convert this: {failure.message}"
    return None


def _is_constant(node: Expr) -> bool:
    while node.kind == "call" and node.name in _CONVERSIONS and len(node.args) == 1:
        node = node.args[0]
    return node.kind == "literal"
