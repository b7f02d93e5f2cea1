"""Building trees, and conditions that simplify as they are built. Equal trees are one object."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import TypeAlias

from kro_logic.cel.evaluator import Program, compile_expression
from kro_logic.cel.syntax import Expr, Kind
from kro_logic.cel.values import UInt

Formula: TypeAlias = bool | Expr

AND, OR, NOT, CHOICE = "_&&_", "_||_", "!_", "_?_:_"
LITERALS = {bool: "bool", int: "int", UInt: "uint", float: "double", str: "string", bytes: "bytes"}
# Starts the name of a variable that nothing can give a value, and is followed by what it is.
UNKNOWABLE = "?"
_KEPT = 1 << 16  # trees, and what is known of them


@lru_cache(maxsize=_KEPT, typed=True)
def _made(kind: Kind, name: str, args: tuple[Expr, ...], value: object) -> Expr:
    return Expr(kind, name, args, 0, 0, 0, value)


def make(kind: Kind, name: str, *args: Formula, value: object = None) -> Expr:
    return _made(kind, name, tuple(map(tree_of, args)), value)


call, method, ident = partial(make, "call"), partial(make, "method"), partial(make, "ident")


def scalar(value: object) -> Expr:
    return _made("literal", LITERALS.get(type(value), "null"), (), value)


def tree_of(formula: Formula) -> Expr:
    return scalar(formula) if isinstance(formula, bool) else formula


def step(holder: Expr, key: str | int) -> Expr:
    is_field = isinstance(key, str) and key.isidentifier()
    return make("select", str(key), holder) if is_field else call("_[_]", holder, scalar(key))


def rebuilt(node: Expr, replacement: Callable[[Expr], Expr | None]) -> Expr:
    """With each outermost node replaced for which there is a replacement."""
    if found := replacement(node):
        return found
    args = (rebuilt(each, replacement) for each in node.args)
    return make(node.kind, node.name, *args, value=node.value)


@lru_cache(maxsize=_KEPT)
def free_names(node: Expr) -> frozenset[str]:
    if node.kind == "ident":
        return frozenset([node.name])
    if node.kind != "macro":
        return frozenset().union(*map(free_names, node.args))
    inner = frozenset().union(*map(free_names, node.args[1:]))
    return free_names(node.args[0]) | inner.difference(node.value)


@lru_cache(maxsize=_KEPT)
def program(node: Expr) -> Program:
    """As an admission policy's CEL is evaluated."""
    return compile_expression(node, "kubernetes")


@lru_cache(maxsize=1024)
def operation(kind: Kind, name: str, arity: int) -> Program:
    """One node, over operands that are named by their positions."""
    return program(make(kind, name, *(ident(str(position)) for position in range(arity))))


def negation(part: Formula) -> Formula:
    if isinstance(part, bool):
        return not part
    return part.args[0] if part.name == NOT else call(NOT, part)


def parts_of(formula: Formula, operator: str) -> Iterator[Formula]:
    if isinstance(formula, Expr) and formula.name == operator:
        for each in formula.args:
            yield from parts_of(each, operator)
    else:
        yield formula


def junction(operator: str, parts: Iterable[Formula]) -> Formula:
    """By AND or OR. It fails just where the parts would together."""
    decisive, kept = operator == OR, dict[Formula, None]()
    for part in parts:
        if part is decisive:
            return decisive
        kept.update(dict.fromkeys(() if isinstance(part, bool) else parts_of(part, operator)))

    def balanced(run: Sequence[Formula]) -> Formula:
        half = len(run) // 2
        return call(operator, balanced(run[:half]), balanced(run[half:])) if half else run[0]

    return balanced([*kept]) if kept else not decisive


def unknowables(tree: Expr) -> list[str]:
    names = (node.name for node in tree.walk() if node.kind == "ident")
    return list(dict.fromkeys(name[1:] for name in names if name.startswith(UNKNOWABLE)))


def whatever_else(tree: Expr, wanted: bool = True) -> Formula:
    """A condition under which the tree has that value, whatever the unknowables in it are."""
    if tree.kind == "literal":
        return tree.value is wanted
    if _is_knowable(tree):
        return tree if wanted else negation(tree)
    first, *others = tree.args or [tree]
    if tree.name == NOT:
        return whatever_else(first, not wanted)
    if tree.name in (AND, OR):
        operator = AND if (tree.name == AND) == wanted else OR
        return junction(operator, (whatever_else(each, wanted) for each in tree.args))
    if tree.name == CHOICE:
        ways = zip((False, True), others, strict=True)
        cases = ((whatever_else(first, other), whatever_else(own, wanted)) for other, own in ways)
        return junction(AND, (junction(OR, each) for each in cases))
    if tree.kind == "macro" and tree.name in ("all", "exists") and _is_knowable(first):
        usual = tree.name == "all"  # of an empty list
        inside = whatever_else(others[0], wanted)
        loop = make(
            "macro", tree.name, first, inside if wanted else negation(inside), value=tree.value
        )
        return False if inside is False and wanted != usual else loop if wanted else negation(loop)
    return False


def _is_knowable(tree: Expr) -> bool:
    return not any(name.startswith(UNKNOWABLE) for name in free_names(tree))
