"""What is left of a validation, in the form that the search decides best."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import partial, reduce

from kro_logic.cel.partial import free_names, literal, make, unknowables
from kro_logic.cel.syntax import Expr

_DIVISIBLE = ("_&&_", "_?_:_")


def shape_of(tree: Expr) -> tuple[object, ...]:
    """Equal for trees that are written alike."""
    return tuple((node.kind, node.name, node.value, len(node.args)) for node in tree.walk())


def independent_parts(tree: Expr) -> list[Expr]:
    """Conditions that all hold just where the tree does, one for each set of places read.

    The values to try then add up, where they would multiply.
    """
    parts = defaultdict(list)
    for each in _conjuncts(tree):
        parts[frozenset(map(shape_of, _places(each)))].append(each)
    return [reduce(partial(make, "call", "_&&_"), each) for each in parts.values()]


def _conjuncts(tree: Expr) -> Iterator[Expr]:
    if tree.name == "_&&_":
        for each in tree.args:
            yield from _conjuncts(each)
    elif tree.name == "_?_:_" and _is_true(tree.args[2]) and tree.args[1].name in _DIVISIBLE:
        guard, guarded, otherwise = tree.args
        yield from (make("call", "_?_:_", guard, each, otherwise) for each in _conjuncts(guarded))
    elif not _is_true(tree):
        yield tree


def _is_true(tree: Expr) -> bool:
    return tree.kind == "literal" and tree.value is True


def _places(tree: Expr) -> Iterator[Expr]:
    if (tree.kind == "select" or tree.name == "_[_]") and free_names(tree) == {"object"}:
        yield tree
    else:
        for each in tree.args:
            yield from _places(each)


def whatever_else(tree: Expr, wanted: bool = True) -> Expr:
    """A condition under which the tree has that value, whatever the unknowables in it are."""
    if not unknowables(tree):
        if tree.kind == "literal":
            return literal(tree.value is wanted)
        return tree if wanted else make("call", "!_", tree)
    first, *others = tree.args or [tree]
    if tree.name == "!_":
        return whatever_else(first, not wanted)
    if tree.name in ("_&&_", "_||_"):
        needs_all = (tree.name == "_&&_") == wanted
        return _joined(needs_all, *(whatever_else(each, wanted) for each in tree.args))
    if tree.name == "_?_:_":
        ways = zip((False, True), others, strict=True)
        left, right = (
            _joined(False, whatever_else(first, is_other), whatever_else(branch, wanted))
            for is_other, branch in ways
        )
        return _joined(True, left, right)
    return literal(False)


def _joined(needs_all: bool, left: Expr, right: Expr) -> Expr:
    for one, other in ((left, right), (right, left)):
        if one.kind == "literal":
            return other if one.value is needs_all else one
    return make("call", "_&&_" if needs_all else "_||_", left, right)
