"""Reading clingo's syntax trees: the atoms of a rule, and the predicates of a file."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from clingo import ast
from clingo.ast import AST, ASTType

from kro_logic.engine.terms import Term, decode, encode

Signature = tuple[str, int]
Pattern: TypeAlias = "int | str | Function | Variable"  # an argument, as a rule has it


class Variable(NamedTuple):
    """Stands in an atom's arguments for a variable; with no name, for arithmetic."""

    name: str = ""
    text: str = ""  # of the arithmetic
    inner: tuple[str, ...] = ()  # its variables


class Function(NamedTuple):
    """A word, a function term, or (with no name) a tuple."""

    name: str
    args: tuple[Pattern, ...] = ()

    def __str__(self) -> str:
        inner = ",".join(map(spelt, self.args)) + "," * (not self.name and len(self.args) == 1)
        return f"{self.name}({inner})" if inner or not self.name else self.name


class Atom(NamedTuple):
    """Lines and columns start at 1, and columns count bytes."""

    name: str
    args: tuple[Pattern, ...]
    line: int
    column: int
    rule: int = 0  # which rule of its file it stands in
    is_positive: bool = True  # the rule only gains from its being true

    @property
    def signature(self) -> Signature:
        return self.name, len(self.args)


def parse(text: str, log: Callable[[str], None]) -> list[AST]:
    """Follows `#include`, so a user's text must pass `guard.vet` first."""
    statements: list[AST] = []
    ast.parse_string(text, statements.append, logger=lambda _, message: log(message))
    return statements[1:]  # the parser opens with `#program base.`


def descendants(node: AST) -> Iterator[AST]:
    yield node
    for key in node.child_keys:
        child = getattr(node, key)
        for each in [child] if isinstance(child, AST) else child or ():
            yield from descendants(each)


def atom_of(symbol: AST) -> Atom:
    """`symbol` is that of a symbolic atom without pools."""
    begin = symbol.location.begin
    return Atom(symbol.name, tuple(map(pattern_of, symbol.arguments)), begin.line, begin.column)


def comparisons_of(rule: AST) -> Iterator[Atom]:
    """The two sides of each comparison in the body of a rule without pools."""
    for literal in rule.body:
        if literal.ast_type == ASTType.Literal and literal.atom.ast_type == ASTType.Comparison:
            sides = literal.atom.term, literal.atom.guards[0].term
            begin = sides[0].location.begin
            yield Atom("", tuple(map(pattern_of, sides)), begin.line, begin.column)


def pattern_of(term: AST) -> Pattern:
    match term.ast_type:
        case ASTType.SymbolicTerm:
            value = decode(str(term))
            return Function(value.name) if isinstance(value, Term) else value
        case ASTType.Function:
            return Function(term.name, tuple(map(pattern_of, term.arguments)))
        case ASTType.Variable:
            return Variable(term.name)
    return Variable("", str(term), variable_names(term))


def variable_names(node: AST) -> tuple[str, ...]:
    return tuple(each.name for each in descendants(node) if each.ast_type == ASTType.Variable)


def variables_in(pattern: Pattern) -> list[Variable]:
    if isinstance(pattern, Function):
        return [each for argument in pattern.args for each in variables_in(argument)]
    return [pattern] if isinstance(pattern, Variable) else []


def spelt(pattern: Pattern) -> str:
    if isinstance(pattern, Function):
        return str(pattern)
    return pattern.name or pattern.text if isinstance(pattern, Variable) else encode(pattern)


def head_symbol(rule: AST) -> AST | None:
    """What a rule derives, if that is one plain atom."""
    head = rule.head
    if head.ast_type != ASTType.Literal or head.sign != ast.Sign.NoSign:
        return None
    return head.atom.symbol if head.atom.ast_type == ASTType.SymbolicAtom else None


def heads_of(rule: AST) -> set[Signature]:
    symbol = head_symbol(rule) if rule.ast_type == ASTType.Rule else None
    if symbol is None:
        return set()
    pooled = symbol.arguments if symbol.ast_type == ASTType.Pool else [symbol]
    return {(each.name, len(each.arguments)) for each in pooled}


def derived_by(text: str) -> set[Signature]:
    """What trusted rules derive."""
    return {signature for statement in parse(text, print) for signature in heads_of(statement)}


def global_variables(rule: AST) -> list[str]:
    """The variables of a rule's body, but for those that are local to an aggregate or condition."""
    parts: list[AST] = []
    for literal in (each for each in rule.body if each.ast_type == ASTType.Literal):
        is_aggregate = literal.atom.ast_type in (ASTType.BodyAggregate, ASTType.Aggregate)
        parts += [literal.atom.left_guard, literal.atom.right_guard] if is_aggregate else [literal]
    nodes = (node for part in parts if part is not None for node in descendants(part))
    return list(dict.fromkeys(each.name for each in nodes if each.ast_type == ASTType.Variable))
