"""Atoms that can never match: a text where an id stands, or a word with or without its quotes.

Clingo takes these as false, and the policy would pass every RGD in silence.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from kro_logic.engine.guard import Vetted, mistake_at
from kro_logic.engine.syntax import Atom, Function, Pattern, Signature, Variable
from kro_logic.rulebook.mistakes import Mistake
from kro_logic.rulebook.vocabulary import Predicate, predicates
from kro_logic.schema.bundled import kind_entries, kubernetes_versions

Sorts = dict[tuple[Signature, int], str]  # `id`, `text`, `word` or `constant`, by argument

_READ_WITH = {
    "Resource": "`template(Resource, Kind)` gives its kind, `resource(Resource, Rgd, Id)` its id",
    "Rgd": "`rgd_name(Rgd, Name)` gives its name",
    "Field": "`field(Field, Rgd, Name)` gives its name",
    "Source": "`field(Field, Rgd, Name)` gives a field's name",
    "Value": "`may_equal(Value, Constant)` gives what stands there",
}


def mismatches(vetted: Vetted) -> Iterator[Mistake]:
    bodies: dict[int, list[Atom]] = defaultdict(list)
    for atom in vetted.uses:
        bodies[atom.rule].append(atom)
        if predicate := predicates().get(atom.signature):
            for position, argument in enumerate(atom.args):
                if problem := _misfit(predicate, position, argument):
                    yield mistake_at(vetted, atom, problem)

    sorts = _with_helpers(vetted.heads, bodies)
    ids = {rule: _ids(body, sorts) for rule, body in bodies.items()}
    for atom in vetted.uses:
        for position, argument in enumerate(atom.args):
            is_id = sorts.get((atom.signature, position), "id") == "id"
            if not is_id and (origin := ids[atom.rule].get(argument)):
                yield mistake_at(vetted, atom, _no_text(argument, *origin))
    for comparison in vetted.comparisons:
        for one, other in (comparison.args, comparison.args[::-1]):
            if isinstance(other, str) and (origin := ids.get(comparison.rule, {}).get(one)):
                yield mistake_at(vetted, comparison, _no_text(one, *origin))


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


def _with_helpers(heads: tuple[Atom, ...], bodies: dict[int, list[Atom]]) -> Sorts:
    """A helper's argument is an id if each of its rules takes it from one."""
    sorts: Sorts = {
        (signature, position): sort
        for signature, predicate in predicates().items()
        for position in range(signature[1])
        if (sort := _sort(predicate, position))
    }
    while True:
        is_id: dict[tuple[Signature, int], bool] = {}
        for rule, head in enumerate(heads, 1):
            ids = _ids(bodies.get(rule, []), sorts)
            for position, argument in enumerate(head.args):
                key = head.signature, position
                is_id[key] = is_id.get(key, True) and argument in ids
        further = [key for key, holds in is_id.items() if holds and key not in sorts]
        if not further:
            return sorts
        sorts.update(dict.fromkeys(further, "id"))


def _ids(body: list[Atom], sorts: Sorts) -> dict[Pattern, tuple[Atom, int]]:
    """The variables that hold an id, each with the first argument that makes it so."""
    return {
        argument: (atom, position)
        for atom in reversed(body)
        for position, argument in enumerate(atom.args)
        if atom.is_positive and isinstance(argument, Variable) and argument.name not in ("", "_")
        if sorts.get((atom.signature, position)) == "id"
    }


def _no_text(variable: Pattern, origin: Atom, position: int) -> str:
    predicate = predicates().get(origin.signature)
    advice = _advice(predicate.sorts[position] if predicate else "Value")
    assert isinstance(variable, Variable)
    return f"`{variable.name}` is an id from `{origin.name}`, never a text or a constant{advice}"


def _advice(sort: str) -> str:
    return f"; {_READ_WITH[sort]}" if sort in _READ_WITH else ""
