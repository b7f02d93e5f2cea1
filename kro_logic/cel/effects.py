"""Python's view of `rules/cel/effects.lp`: the ways in which each function passes values on."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from kro_logic.cel.syntax import Expr
from kro_logic.rulebook.files import rule_files


class Effect(NamedTuple):
    ways: tuple[str, ...]  # one for each operand
    traits: frozenset[str] = frozenset()


@cache
def effects() -> dict[tuple[str, int], Effect]:
    """By a function's name and its number of operands."""
    with open(rule_files("cel/effects.lp")[0], encoding="utf-8") as file:
        facts = re.findall(r'(?m)^(effect|function_trait)\(([^,]+), ([^"]*?)\)\.$', file.read())
    rows = [
        (predicate, name, tuple(re.findall(r"\w+", words)))
        for predicate, names, words in facts
        for name in names.split('"')[1::2]
    ]
    traits = [(name, words[0]) for predicate, name, words in rows if predicate == "function_trait"]
    return {
        (name, len(ways)): Effect(ways, frozenset(each for of, each in traits if of == name))
        for predicate, name, ways in rows
        if predicate == "effect"
    }


def effect_of(call: Expr) -> Effect:
    """Of a call, a method or a macro. One that kro would refuse computes with all that it gets."""
    return effects().get((call.name, len(call.args))) or Effect(("computed",) * len(call.args))
