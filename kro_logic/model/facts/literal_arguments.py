"""What can be read from the literal arguments of a call: format clauses and patterns."""

from __future__ import annotations

from kro_logic.cel.clauses import MOST_DIGITS, Clause, FormatError, format_pieces
from kro_logic.cel.patterns import pattern_error
from kro_logic.cel.syntax import Expr
from kro_logic.engine.terms import quote
from kro_logic.model.facts.store import Facts

CHECKED_FUNCTIONS = frozenset(("format", "find", "findAll", "matches"))


def state_literal_arguments(facts: Facts, call: int, expr: Expr) -> None:
    if len(expr.args) < 2:
        return
    literal = expr.args[0 if expr.name == "format" else 1]
    if (literal.kind, literal.name) != ("literal", "string"):
        return
    if expr.name != "format":
        if reason := pattern_error(literal.value):
            facts.add("bad_pattern", call, quote(reason))
        return
    try:
        clauses = [piece for piece in format_pieces(literal.value) if isinstance(piece, Clause)]
    except FormatError as error:
        facts.add("bad_format", call, quote(str(error)))
        return
    facts.add("format_clauses", call, len(clauses))
    for position, (verb, precision) in enumerate(clauses):
        facts.add("format_clause", call, position, quote(verb))
        if (precision or 0) > MOST_DIGITS:
            facts.add("precision_above", call, MOST_DIGITS)
