"""Clingo's syntax trees as plain data, which prints as rules again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from clingo import ast
from clingo.ast import AST, ASTType, Sign

from kro_logic.engine.terms import Term, decode, encode

Signature = tuple[str, int]
Pattern: TypeAlias = "int | str | Function | Variable"  # an argument, as a rule has it
Literal: TypeAlias = "Atom | Comparison | NoneOf | Aggregate"
Prefixes = Mapping[Signature, str]  # of the predicates that are private to a file

_OPERATORS = (">", "<", "<=", ">=", "!=", "=")  # by `ast.ComparisonOperator`
_OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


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
    line: int = 0
    column: int = 0
    prefix: str = ""  # stands before its name if the predicate is private

    @property
    def signature(self) -> Signature:
        return self.name, len(self.args)

    def changed(self, change: Callable[[Variable], Pattern]) -> Atom:
        return self._replace(args=tuple(changed(each, change) for each in self.args))

    def __str__(self) -> str:
        return str(Function(self.prefix + self.name, self.args))


class Comparison(NamedTuple):
    operator: str
    args: tuple[Pattern, Pattern]
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return self.operator.join(map(spelt, self.args))


class NoneOf(NamedTuple):
    """Holds unless its literals do, for some values of their own variables."""

    literals: tuple[Literal, ...]
    text: str = ""  # if a file has it

    @property
    def atom(self) -> Atom | None:
        """The one that it denies, if it is a plain `not`."""
        return (
            only if isinstance(only := self.literals[0], Atom) and not self.literals[1:] else None
        )

    def __str__(self) -> str:
        return self.text


class Element(NamedTuple):
    terms: tuple[Pattern, ...]
    literals: tuple[Literal, ...]


class Aggregate(NamedTuple):
    elements: tuple[Element, ...]
    bounds: tuple[tuple[str, Pattern], ...]  # each reads `Result operator Pattern`
    function: str  # `Count`, `Min`, `Max` or a sum's; empty for a set, and under `not`
    variables: tuple[str, ...]
    text: str

    def __str__(self) -> str:
        return self.text


class Clause(NamedTuple):
    head: Atom
    body: tuple[Literal, ...]


ANYTHING = Variable("_")


def parse(text: str, log: Callable[[str], None] = print) -> list[AST]:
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


def heads_of(rule: AST) -> set[Signature]:
    """None unless its head is one plain atom."""
    head = rule.head if rule.ast_type == ASTType.Rule else rule
    is_plain = head.ast_type == ASTType.Literal and head.sign == Sign.NoSign
    if not is_plain or head.atom.ast_type != ASTType.SymbolicAtom:
        return set()
    symbol = head.atom.symbol
    pooled = symbol.arguments if symbol.ast_type == ASTType.Pool else [symbol]
    return {(each.name, len(each.arguments)) for each in pooled}


def clauses_of(rule: AST, prefixes: Prefixes) -> list[Clause]:
    """One for each choice from its pools. Its head must be one plain atom."""
    return [
        Clause(_atom(plain.head.atom.symbol, prefixes), _conjunction(plain.body, prefixes))
        for plain in map(deepcopy, rule.unpool())
    ]


def scoped(
    literals: tuple[Literal, ...], outer: tuple[Literal, ...] = ()
) -> Iterator[tuple[Atom, tuple[Literal, ...]]]:
    """Each atom, however deep, with the literals that stand beside or around it."""
    scope = (*outer, *literals)
    for literal in literals:
        if isinstance(literal, Atom):
            yield literal, scope
        elif not isinstance(literal, Comparison):
            for each in [literal] if isinstance(literal, NoneOf) else literal.elements:
                yield from scoped(each.literals, scope)


def atoms_in(literals: tuple[Literal, ...]) -> Iterator[Atom]:
    return (atom for atom, _ in scoped(literals))


def behind(clauses: Iterable[Clause], among: Iterable[Clause]) -> list[Clause]:
    """These, and all that they rest on."""
    found, unread = [*clauses], defaultdict[Signature, list[Clause]](list)
    for each in among:
        unread[each.head.signature].append(each)
    for clause in found:
        found += (each for atom in atoms_in(clause.body) for each in unread.pop(atom.signature, ()))
    return found


def name_of(pattern: Pattern) -> str:
    """Empty unless it is a plain variable."""
    return pattern.name if isinstance(pattern, Variable) else ""


def variables_in(pattern: Pattern) -> list[Variable]:
    if isinstance(pattern, Function):
        return [each for argument in pattern.args for each in variables_in(argument)]
    return [pattern] if isinstance(pattern, Variable) else []


def names_in(*patterns: Pattern) -> list[str]:
    variables = variables_in(Function("", patterns))
    return [name for each in variables for name in (each.name, *each.inner) if name not in "_"]


def names_of(*literals: Literal) -> set[str]:
    found = set[str]()
    for each in literals:
        if isinstance(each, NoneOf):
            found |= names_of(*each.literals)
        else:
            found.update(each.variables if isinstance(each, Aggregate) else names_in(*each.args))
    return found


def changed(pattern: Pattern, change: Callable[[Variable], Pattern]) -> Pattern:
    if isinstance(pattern, Function):
        return pattern._replace(args=tuple(changed(each, change) for each in pattern.args))
    return change(pattern) if isinstance(pattern, Variable) else pattern


def spelt(pattern: Pattern) -> str:
    if isinstance(pattern, Function):
        return str(pattern)
    return pattern.name or pattern.text if isinstance(pattern, Variable) else encode(pattern)


def _atom(symbol: AST, prefixes: Prefixes) -> Atom:
    """The tree gets the prefix too, for the text of what the atom stands in."""
    name, arguments, at = symbol.name, tuple(map(_pattern, symbol.arguments)), symbol.location.begin
    prefix = prefixes.get((name, len(arguments)), "")
    symbol.name = prefix + name
    return Atom(name, arguments, at.line, at.column, prefix)


def _pattern(term: AST) -> Pattern:
    match term.ast_type:
        case ASTType.SymbolicTerm:
            value = decode(str(term))
            return Function(value.name) if isinstance(value, Term) else value
        case ASTType.Function:
            return Function("@" * term.external + term.name, tuple(map(_pattern, term.arguments)))
        case ASTType.Variable:
            return Variable(term.name)
    return Variable("", str(term), _variable_names(term))


def _variable_names(node: AST) -> tuple[str, ...]:
    return tuple(each.name for each in descendants(node) if each.ast_type == ASTType.Variable)


def _conjunction(nodes: Iterable[AST], prefixes: Prefixes) -> tuple[Literal, ...]:
    return tuple(literal for node in nodes for literal in _literals(node, prefixes))


def _literals(node: AST, prefixes: Prefixes) -> tuple[Literal, ...]:
    if node.ast_type == ASTType.ConditionalLiteral:
        failing = _negated(_literals(node.literal, prefixes))
        return (NoneOf((*_conjunction(node.condition, prefixes), failing), str(node)),)
    atom, sign = node.atom, Sign(node.sign)
    found: tuple[Literal, ...]
    if atom.ast_type == ASTType.SymbolicAtom:
        found = (_atom(atom.symbol, prefixes),)
    elif atom.ast_type == ASTType.BooleanConstant:
        found = (Comparison("=" if atom.value else "!=", (0, 0)),)
    elif atom.ast_type == ASTType.Comparison:
        sides = [_pattern(each) for each in (atom.term, *(each.term for each in atom.guards))]
        found = tuple(
            Comparison(_OPERATORS[each.comparison], pair, *atom.term.location.begin[1:])
            for each, pair in zip(atom.guards, pairwise(sides), strict=True)
        )
    else:
        return (_aggregate(node, prefixes),)
    if sign == Sign.DoubleNegation:
        found = (_negated(found),)
    return found if sign == Sign.NoSign else (_negated(found, str(node)),)


def _negated(literals: tuple[Literal, ...], text: str = "") -> Literal:
    if len(literals) == 1 and isinstance(only := literals[0], Comparison):
        return only._replace(operator=_OPPOSITE[only.operator])
    return NoneOf(literals, text)


def _aggregate(node: AST, prefixes: Prefixes) -> Aggregate:
    atom, bounds = node.atom, []
    for guard, is_left in ((atom.left_guard, True), (atom.right_guard, False)):
        if guard is not None:
            operator = _OPERATORS[guard.comparison]
            mirrored = operator.translate(str.maketrans("<>", "><"))
            bounds.append((mirrored if is_left else operator, _pattern(guard.term)))
    is_set = atom.ast_type == ASTType.Aggregate
    elements = tuple(
        Element((), _conjunction((each.literal, *each.condition), prefixes))
        if is_set
        else Element(tuple(map(_pattern, each.terms)), _conjunction(each.condition, prefixes))
        for each in atom.elements
    )
    function = "" if is_set or node.sign else ast.AggregateFunction(atom.function).name
    return Aggregate(elements, tuple(bounds), function, _variable_names(node), str(node))
