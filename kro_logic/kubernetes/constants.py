"""The literals that the API server reads while it compiles a rule, and not when the rule runs."""

from __future__ import annotations

from kro_logic.cel.patterns import pattern_error
from kro_logic.cel.syntax import Expr

_CONVERSIONS = frozenset(
    {"bool", "bytes", "double", "duration", "dyn", "int", "string", "timestamp", "type", "uint"}
)
# cel-go's validator takes the first argument of `matches` for the pattern, in either call style.
_PATTERNS: dict[tuple[str, str], tuple[int, ...]] = {
    ("method", "matches"): (1,),
    ("call", "matches"): (0, 1),
    ("method", "find"): (1,),
    ("method", "findAll"): (1,),
}


def constant_problem(call: Expr) -> tuple[int, str] | None:
    """The position of a constant operand that the call cannot take, and why."""
    for position in _PATTERNS.get((call.kind, call.name), ()):
        for operand in call.args[position : position + 1]:
            is_text = (operand.kind, operand.name) == ("literal", "string")
            if is_text and (error := pattern_error(operand.value)):
                return position, f"this pattern does not compile: {error}"
    if call.kind == "call" and _is_constant(call) and not constant_problem(call.args[0]):
        from kro_logic.cel.evaluator import compile_expression
        from kro_logic.cel.values import EvalError

        try:
            compile_expression(call, environment="kubernetes")({})
        except EvalError as failure:
            return 0, f"`{call.name}` cannot convert this: {failure.message}"
    return None


def _is_constant(node: Expr) -> bool:
    while node.kind == "call" and node.name in _CONVERSIONS and len(node.args) == 1:
        node = node.args[0]
    return node.kind == "literal"
