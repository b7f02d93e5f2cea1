"""Atoms that can never match: a text where an id stands, or a word with or without its quotes.

Clingo takes these as false, and the policy would pass every RGD in silence.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from kro_logic.engine.guard import Problem, Vetted
from kro_logic.engine.syntax import (
    Atom,
    Comparison,
    Function,
    Literal,
    Pattern,
    Variable,
    name_of,
    scoped,
)
from kro_logic.features.policies.variables import Variables
from kro_logic.rulebook.vocabulary import Predicate, predicates
from kro_logic.schema.bundled import kind_entries, kubernetes_versions

_READ_WITH = {
    "Resource": "`template(Resource, Kind)` gives its kind, `resource(Resource, Rgd, Id)` its id",
    "Rgd": "`rgd_name(Rgd, Name)` gives its name",
    "Field": "`field(Field, Rgd, Name)` gives its name",
    "Source": "`field(Field, Rgd, Name)` gives a field's name",
    "Value": "`may_equal(Value, Constant)` gives what stands there",
}


def mismatches(vetted: Vetted, variables: Variables) -> Iterator[Problem]:
    for _, body in vetted.clauses:
        for atom, scope in scoped(body):
            predicate = predicates().get(atom.signature)
            for position, argument in enumerate(atom.args) if predicate else ():
                assert predicate
                if problem := _misfit(predicate, position, argument):
                    yield atom, problem
                elif _sort(predicate, position) not in ("id", None):
                    yield from ((atom, each) for each in _no_text(argument, scope, variables))
        for comparison in (each for each in body if isinstance(each, Comparison)):
            for one, other in (comparison.args, comparison.args[::-1]):
                if isinstance(other, str):
                    yield from ((comparison, each) for each in _no_text(one, body, variables))


def _sort(predicate: Predicate, position: int) -> str | None:
    kind = predicate.kind(position)
    return {"place": "id", "number": "constant", "mixed": None, "term": None}.get(kind, kind)


def _misfit(predicate: Predicate, position: int, argument: Pattern) -> str | None:
    sort, parameter = _sort(predicate, position), predicate.parameters[position]
    about = f"`{parameter}` in `{predicate.name}({', '.join(predicate.parameters)})`"
    word = argument.name if isinstance(argument, Function) and not argument.args else ""
    is_kind = predicate.sorts[position] == "Kind"
    if isinstance(argument, Variable):
        return _meant_as_constant(argument.name, sort, is_kind)
    if sort == "id" and word:
        return f"{about} is an id, so write a variable; those start with a capital letter"
    if sort == "id" and isinstance(argument, str):
        return f"{about} is an id, never a text" + _advice(predicate.sorts[position])
    if sort == "text" and word:
        text = _kinds().get(word.lower(), word) if is_kind else word
        return f'{about} is a text; write `"{text}"`'
    if sort == "word" and isinstance(argument, str):
        return f"{about} has no quotes; write `{argument}`"
    if is_kind and isinstance(argument, str) and argument.islower() and argument in _kinds():
        return f'kinds have capitals; write `"{_kinds()[argument]}"`'
    is_field_name = predicate.name == "field" and position == 2
    if is_field_name and isinstance(argument, str) and argument.startswith("schema."):
        return (
            f'a field\'s name starts below `schema`; write `"{argument.removeprefix("schema.")}"`'
        )
    return None


def _meant_as_constant(name: str, sort: str | None, is_kind: bool) -> str | None:
    if sort == "constant" and name in ("True", "False"):
        return f"`{name}` is a variable, and matches anything; write `{name.lower()}`"
    if name.startswith("'") or (is_kind and _kinds().get(name.lower()) == name):
        text = name.strip("'")
        return f'`{name}` is a variable, and matches anything; write `"{text}"`'
    return None


@cache
def _kinds() -> dict[str, str]:
    return {kind.lower(): kind for _, kind in kind_entries(kubernetes_versions()[-1])}


def _no_text(term: Pattern, scope: tuple[Literal, ...], variables: Variables) -> Iterator[str]:
    """If it is an id, by the first atom that makes it so."""
    for atom in (each for each in scope if isinstance(each, Atom) and term in each.args):
        held = variables.at(atom, atom.args.index(term), scope)
        if name_of(term) not in "_" and held and all(each.is_id for each in held):
            said = f"`{name_of(term)}` is an id from `{atom.name}`, never a text or a constant"
            yield said + _advice(min(held, key=repr).sort)
            return


def _advice(sort: str) -> str:
    return f"; {_READ_WITH[sort]}" if sort in _READ_WITH else ""
