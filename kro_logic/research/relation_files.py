"""A user's relations, vetted and run under the guard's limits."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import partial

from kro_logic.engine import guard
from kro_logic.engine.guard import Mistake, RuleError, Vetted
from kro_logic.engine.program import EngineError, Program, Rows
from kro_logic.engine.rule_files import rule_files
from kro_logic.engine.syntax import predicates_of
from kro_logic.engine.terms import Term
from kro_logic.engine.watchdog import Watch, watched
from kro_logic.research.flaws import Atoms
from kro_logic.research.relations import BUILT_IN, READ, RULE_FILES

_DECLARATION = ("relation", 2)
_JUDGEMENTS = (("mismatch", 4), ("doubt", 4), ("descends", 6))
_QUESTION = ("asks", 3)
_HELPING = ("writable", "assignable_unresolved", "same_reading")
_DECLARED_AS = "`relation(name, types).` or `relation(name, schemas).`"


class RelationFile:
    """`taken` are the names of the relations in other files. Raises RuleError."""

    def __init__(self, file: str, taken: Collection[str]) -> None:
        self._vetted = vetted = watched(partial(_vet, file, guard.read_source(file)))
        declared = [head.args[0] for head in vetted.heads if head.signature == _DECLARATION]
        if not declared:
            raise RuleError(f"{file}: declare the relation, as {_DECLARED_AS}")
        if mistakes := list(_misnamed(vetted, declared, {*taken, *BUILT_IN, *_HELPING})):
            raise guard.rule_error(file, vetted.source, mistakes)
        self.names: tuple[str, ...] = tuple(name.name for name in declared)

    def solve(self, rows: Rows) -> Atoms:
        return watched(partial(_solve, self._vetted, dict(rows)))


def _misnamed(vetted: Vetted, declared: list[Term], taken: set[str]) -> Iterator[Mistake]:
    """A rule for a misspelt relation would never fail, and every answer would be "yes"."""
    askable = [*declared, *map(Term, (*BUILT_IN, *_HELPING))]
    for atom in (*vetted.heads, *vetted.uses):
        name, problem = atom.args[0] if atom.args else None, ""
        is_head = atom in vetted.heads
        if is_head and atom.signature == _DECLARATION:
            is_plain = isinstance(name, Term) and name.name.isidentifier() and not name.args
            if not is_plain or atom.args[1] not in (Term("types"), Term("schemas")):
                problem = f"a relation is declared as {_DECLARED_AS}"
            elif str(name) in taken or declared.count(atom.args[0]) > 1:
                problem = f"there is a relation `{name}` already"
        elif is_head and atom.signature in _JUDGEMENTS and name not in declared:
            problem = f"the first argument of `{atom.name}` must be a relation of this file"
        elif atom.signature in (_QUESTION, ("kinds", 5), ("fails", 3)) and isinstance(name, Term):
            problem = "" if name in askable else f"unknown relation `{name}`"
        if problem:
            yield guard.mistake_at(vetted, atom, problem)


def _vet(file: str, source: str, watch: Watch) -> Vetted:
    known = predicates_of(rule_files(*RULE_FILES))
    with watch(file):
        return guard.vet(file, source, known, "own_", (_DECLARATION, *_JUDGEMENTS, _QUESTION))


def _solve(vetted: Vetted, rows: Rows, watch: Watch) -> Atoms:
    program = Program()
    with watch(vetted.file):
        guard.ground(program, vetted, rows, rule_files(*RULE_FILES), part="base")
        try:
            return {name: program.atoms(name, arity) for name, arity in READ.items()}
        except EngineError:
            raise RuleError(
                f"{vetted.file}: the relation depends on itself through `not`, so it has no single "
                "answer\nhelp: `mismatch` may not negate `fails`, nor `descends` `asks` or `kinds`"
            ) from None
