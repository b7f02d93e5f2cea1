"""Conditions on what an instance renders, which simplify as they are built and print as CEL."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

# A text is a test in CEL. It names a resource's object and its objects by `one` and `every`.
Formula: TypeAlias = "bool | str | Not | Junction | Some"

# No literal holds these characters: they are escaped there.
_RESOURCE = re.compile("([\0\1])(\\d+)\0")


class Inexact(Exception):
    """No formula says just when a rule holds. The argument says why."""


class Summary(NamedTuple):
    """A variable for what one place stands for: a resource's objects, or the members of a value."""

    depth: int
    names: str  # as a macro declares them
    among: str
    guard: Formula  # that `among` is there
    filter: Formula = True
    resource: int | None = None  # if it is one's object
    is_several: bool = True


@dataclass(frozen=True)
class Not:
    part: Formula


@dataclass(frozen=True)
class Junction:
    is_all: bool
    parts: tuple[Formula, ...]


@dataclass(frozen=True)
class Some:
    summary: Summary
    part: Formula


def one(resource: int) -> str:
    return f"\0{resource}\0"


def every(resource: int) -> str:
    return f"\1{resource}\0"


def negation(part: Formula) -> Formula:
    return not part if isinstance(part, bool) else part.part if isinstance(part, Not) else Not(part)


def all_of(parts: Iterable[Formula]) -> Formula:
    return _junction(True, parts)


def any_of(parts: Iterable[Formula]) -> Formula:
    return _junction(False, parts)


def some(summaries: Iterable[Summary], part: Formula) -> Formula:
    for each in sorted(summaries, key=lambda each: each[:2], reverse=True):
        inside = all_of([each.filter, part])
        part = inside is not False and all_of([each.guard, Some(each, inside)])
    return part


def simplified(formula: Formula, known: frozenset[str] = frozenset()) -> Formula:
    """Without the tests that an enclosing "and" has made already."""
    if isinstance(formula, Junction) and formula.is_all:
        tests = known.union(each for each in formula.parts if isinstance(each, str))
        return all_of(simplified(p, known if isinstance(p, str) else tests) for p in formula.parts)
    if isinstance(formula, Junction):
        return any_of(simplified(each, known) for each in formula.parts)
    if isinstance(formula, Not):
        return negation(simplified(formula.part, known))
    if isinstance(formula, Some):
        names = formula.summary.names.split(", ")
        outer = frozenset(each for each in known if not any(name in each for name in names))
        inside = simplified(formula.part, outer)
        return inside is not False and Some(formula.summary, inside)
    return formula in known or formula


def needed_of(resource: int, formula: Formula, is_wanted: bool = True) -> Formula:
    """What the formula implies of one object: all that it says of any other goes its way."""
    if isinstance(formula, Junction):
        return _junction(formula.is_all, (needed_of(resource, p, is_wanted) for p in formula.parts))
    if isinstance(formula, Not):
        return negation(needed_of(resource, formula.part, not is_wanted))
    if isinstance(formula, bool):
        return formula
    if isinstance(formula, Some) and formula.summary[-2:] == (resource, False):
        return needed_of(resource, formula.part, is_wanted)
    text = formula.summary.among if isinstance(formula, Some) else formula
    if any(found[0] != one(resource) for found in _RESOURCE.finditer(text)):
        return is_wanted
    if isinstance(formula, Some):
        inside = needed_of(resource, formula.part, is_wanted)
        return inside is not False and Some(formula.summary, inside)
    return formula


def parts_of(formula: Formula, is_all: bool) -> tuple[Formula, ...]:
    is_such = isinstance(formula, Junction) and formula.is_all == is_all
    return formula.parts if isinstance(formula, Junction) and is_such else (formula,)


def resources_in(text: str) -> Iterator[int]:
    return (int(found[2]) for found in _RESOURCE.finditer(text))


def written(formula: Formula) -> str:
    if isinstance(formula, Junction):
        return f"({(' && ' if formula.is_all else ' || ').join(map(written, formula.parts))})"
    if isinstance(formula, Not):
        is_enclosed = isinstance(formula.part, Junction | Some)
        return f"!{written(formula.part)}" if is_enclosed else f"!({written(formula.part)})"
    if isinstance(formula, Some):
        return f"{formula.summary.among}.exists({formula.summary.names}, {written(formula.part)})"
    return str(formula).lower() if isinstance(formula, bool) else formula


def as_cel(text: str, name: str = "") -> str:
    """With `name` for any object; or else with `oneN` and `allN` for the resource of id N."""
    return _RESOURCE.sub(lambda found: name or ("one", "all")[ord(found[1])] + found[2], text)


def _junction(is_all: bool, parts: Iterable[Formula]) -> Formula:
    kept: dict[Formula, None] = {}
    for part in parts:
        if part is (not is_all):
            return part
        if part is not is_all:
            kept.update(dict.fromkeys(parts_of(part, is_all)))
    if any(isinstance(part, Not) and part.part in kept for part in kept):
        return not is_all
    return Junction(is_all, tuple(kept)) if len(kept) > 1 else next(iter(kept), is_all)
