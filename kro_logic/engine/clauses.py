"""The rules of a vetted file as plain data, for code that rewrites them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from clingo import ast
from clingo.ast import AST, ASTType, ComparisonOperator, Sign

from kro_logic.engine.syntax import Atom, Pattern, atom_of, parse, pattern_of, variable_names

Literal: TypeAlias = "Atom | Comparison | NoneOf | Aggregate"

_OPERATORS = {
    ComparisonOperator.Equal: "=",
    ComparisonOperator.NotEqual: "!=",
    ComparisonOperator.LessThan: "<",
    ComparisonOperator.LessEqual: "<=",
    ComparisonOperator.GreaterThan: ">",
    ComparisonOperator.GreaterEqual: ">=",
}
_OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class Comparison(NamedTuple):
    left: Pattern
    operator: str
    right: Pattern


class NoneOf(NamedTuple):
    """Holds unless its literals do, for some values of their own variables."""

    literals: tuple[Literal, ...]
    text: str


class Element(NamedTuple):
    terms: tuple[Pattern, ...]
    literals: tuple[Literal, ...]


class Aggregate(NamedTuple):
    elements: tuple[Element, ...]
    bounds: tuple[tuple[str, Pattern], ...]  # each reads `Result operator Pattern`
    is_count: bool  # a `#count`, not under `not`
    variables: tuple[str, ...]
    text: str


class Clause(NamedTuple):
    head: Atom
    body: tuple[Literal, ...]


def clauses_of(text: str) -> list[Clause]:
    """One for each choice from a rule's pools."""
    rules = (each for each in parse(text, print) if each.ast_type == ASTType.Rule)
    return [
        Clause(atom_of(plain.head.atom.symbol), _conjunction(plain.body))
        for rule in rules
        for plain in rule.unpool()
    ]


def atoms_in(literals: tuple[Literal, ...]) -> Iterator[Atom]:
    """However deep."""
    for literal in literals:
        if isinstance(literal, Atom):
            yield literal
        elif isinstance(literal, NoneOf):
            yield from atoms_in(literal.literals)
        elif isinstance(literal, Aggregate):
            yield from (atom for each in literal.elements for atom in atoms_in(each.literals))


def _conjunction(nodes: ast.ASTSequence) -> tuple[Literal, ...]:
    return tuple(literal for node in nodes for literal in _literals(node))


def _literals(node: AST) -> tuple[Literal, ...]:
    if node.ast_type == ASTType.ConditionalLiteral:
        failing = _negated(_literals(node.literal), "")
        return (NoneOf((*_conjunction(node.condition), failing), str(node)),)
    atom, sign = node.atom, Sign(node.sign)
    found: tuple[Literal, ...]
    if atom.ast_type == ASTType.SymbolicAtom:
        found = (atom_of(atom.symbol),)
    elif atom.ast_type == ASTType.BooleanConstant:
        found = (Comparison(0, "=" if atom.value else "!=", 0),)
    elif atom.ast_type == ASTType.Comparison:
        sides = [pattern_of(each) for each in (atom.term, *(each.term for each in atom.guards))]
        operators = (_OPERATORS[ComparisonOperator(each.comparison)] for each in atom.guards)
        found = tuple(map(Comparison, sides, operators, sides[1:]))
    else:
        return (_aggregate(node),)
    if sign == Sign.DoubleNegation:
        found = (_negated(found, ""),)
    return found if sign == Sign.NoSign else (_negated(found, str(node)),)


def _negated(literals: tuple[Literal, ...], text: str) -> Literal:
    if len(literals) == 1 and isinstance(only := literals[0], Comparison):
        return only._replace(operator=_OPPOSITE[only.operator])
    return NoneOf(literals, text)


def _aggregate(node: AST) -> Aggregate:
    atom, bounds = node.atom, []
    for guard, is_left in ((atom.left_guard, True), (atom.right_guard, False)):
        if guard is not None:
            operator = _OPERATORS[ComparisonOperator(guard.comparison)]
            mirrored = operator.translate(str.maketrans("<>", "><"))
            bounds.append((mirrored if is_left else operator, pattern_of(guard.term)))
    if atom.ast_type == ASTType.Aggregate:
        conjunctions = ((*_literals(e.literal), *_conjunction(e.condition)) for e in atom.elements)
        elements, is_count = tuple(Element((), each) for each in conjunctions), False
    else:
        elements = tuple(
            Element(tuple(map(pattern_of, each.terms)), _conjunction(each.condition))
            for each in atom.elements
        )
        is_count = atom.function == ast.AggregateFunction.Count and node.sign == Sign.NoSign
    return Aggregate(elements, tuple(bounds), is_count, variable_names(node), str(node))
