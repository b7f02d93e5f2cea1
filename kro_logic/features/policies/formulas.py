"""Conditions in CEL on what an instance renders. Each step in them is guarded, so none fails."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple

from kro_logic.cel.errors import EvalError
from kro_logic.cel.logic import (
    AND,
    NOT,
    OR,
    Formula,
    free_names,
    junction,
    make,
    negation,
    parts_of,
    program,
    tree_of,
)
from kro_logic.cel.syntax import Expr

ONE, EVERY = "one ", "every "  # before a resource's id, these name its object and its objects


class Inexact(Exception):
    """No formula says just when a rule holds. The argument says why."""


class Summary(NamedTuple):
    """A variable for what one place stands for: a resource's objects, or the members of a value."""

    depth: int
    names: tuple[str, ...]  # as a macro declares them
    among: Expr
    guard: Formula = True  # that `among` is there
    filter: Formula = True
    is_several: bool = True


def resources_in(formula: Formula) -> set[int]:
    names = () if isinstance(formula, bool) else free_names(formula)
    return {int(name.split()[1]) for name in names if name.startswith((ONE, EVERY))}


def _decided(operator: str, parts: Iterable[Formula]) -> Formula:
    """Since no part fails, one beside its negation decides."""
    kept = {*parts_of(joined := junction(operator, parts), operator)}
    negated = (each.args[0] for each in kept if isinstance(each, Expr) and each.name == NOT)
    return joined if kept.isdisjoint(negated) else operator == OR


all_of, any_of = partial(_decided, AND), partial(_decided, OR)


def some(summaries: Iterable[Summary], part: Formula) -> Formula:
    for each in sorted(summaries, key=lambda each: each[:2], reverse=True):
        inside = all_of([each.filter, part])
        part = all_of([each.guard, _exists(each.among, each.names, inside)])
    return part


def _exists(among: Expr, names: tuple[str, ...], inside: Formula) -> Formula:
    return inside is not False and make("macro", "exists", among, inside, value=names)


def simplified(formula: Formula, known: frozenset[Formula] = frozenset()) -> Formula:
    """Without the tests that an enclosing "and" has made already."""
    if isinstance(formula, bool) or formula.kind == "literal":
        return tree_of(formula).value is True
    if formula in known:
        return True
    if formula.name == AND:
        parts = [*parts_of(formula, AND)]
        tests = known.union(each for each in parts if _is_test(each))
        return all_of(simplified(each, known if _is_test(each) else tests) for each in parts)
    if formula.name == OR:
        return any_of(simplified(each, known) for each in parts_of(formula, OR))
    if formula.name == NOT:
        return negation(simplified(formula.args[0], known))
    if formula.kind == "macro":
        outer = (
            e for e in known if isinstance(e, Expr) and free_names(e).isdisjoint(formula.value)
        )
        return _exists(
            formula.args[0], formula.value, simplified(formula.args[1], frozenset(outer))
        )
    return formula


def _is_test(part: Formula) -> bool:
    return isinstance(part, Expr) and part.name not in (OR, NOT) and part.kind != "macro"


def evaluated(formula: Formula, names: Mapping[str, object]) -> object:
    """None if it fails."""
    try:
        return formula if isinstance(formula, bool) else program(formula)(names)
    except EvalError:
        return None
