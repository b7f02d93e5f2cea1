"""A user's relations, vetted and run under the guard's limits."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from kro_logic.base.json_data import member
from kro_logic.engine import guard
from kro_logic.engine.guard import Problem, Vetted
from kro_logic.engine.program import EngineError, Program, Rows
from kro_logic.engine.syntax import Function, Pattern, Variable, atoms_in, heads_of, parse
from kro_logic.engine.watchdog import Watch, watched
from kro_logic.rulebook.files import rule_files
from kro_logic.rulebook.mistakes import RuleError, read_source
from kro_logic.rulebook.vocabulary import declared_in
from kro_logic.search.subtyping.relations import BUILT_IN, READ, RULE_FILES, Atoms

_DECLARATION = ("relation", 2)
_JUDGEMENTS = (("mismatch", 4), ("doubt", 4), ("descends", 6))
_QUESTION = ("asks", 3)
_HELPING = ("writable", "assignable_unresolved", "same_reading")
# What holds only of CEL types or only of schema nodes, and the argument that is one.
_READS = {
    "types": {"type_part": 0, "type_field": 0, "kinds": 1},
    "schemas": dict.fromkeys(("node_type", "property", "items", "values", "required_field"), 0)
    | dict.fromkeys(("demands", "node_default", "listed", "bound", "constraint"), 0),
}
_DOCUMENTED = {"fails", "constraint_keyword", *_READS["types"], *_READS["schemas"]}
_DECLARED_AS = "`relation(name, types).` or `relation(name, schemas).`"


class RelationFile:
    """`taken` are the names of the relations in other files. Raises RuleError."""

    def __init__(self, file: str, taken: Collection[str]) -> None:
        self._vetted = vetted = watched(partial(_vet, file, read_source(file)))
        declared = [head.args[0] for head in vetted.heads if head.signature == _DECLARATION]
        if not declared:
            raise RuleError(f"{file}: declare the relation, as {_DECLARED_AS}")
        vetted.refuse(_misnamed(vetted, declared, {*taken, *BUILT_IN, *_HELPING}))
        vetted.refuse(_idle(vetted))
        self.names: tuple[str, ...] = tuple(map(str, declared))

    def solve(self, rows: Rows) -> Atoms:
        return watched(partial(_solve, self._vetted, dict(rows)))


def _misnamed(vetted: Vetted, declared: list[Pattern], taken: set[str]) -> Iterator[Problem]:
    """A rule for a misspelt relation would never fail, and every answer would be "yes"."""
    askable = [*declared, *map(Function, (*BUILT_IN, *_HELPING))]
    heads = vetted.heads
    for atom in (*heads, *vetted.uses):
        name, problem = atom.args[0] if atom.args else None, ""
        is_head = atom in heads
        if is_head and atom.signature == _DECLARATION:
            is_plain = isinstance(name, Function) and name.name.isidentifier() and not name.args
            if not is_plain or atom.args[1] not in (Function("types"), Function("schemas")):
                problem = f"a relation is declared as {_DECLARED_AS}"
            elif str(name) in taken or declared.count(atom.args[0]) > 1:
                problem = f"there is a relation `{name}` already"
        elif is_head and atom.signature in _JUDGEMENTS and name not in declared:
            problem = f"the first argument of `{atom.name}` must be a relation of this file"
        elif atom.signature in (_QUESTION, ("kinds", 5), ("fails", 3)) and isinstance(
            name, Function
        ):
            problem = "" if name in askable else f"unknown relation `{name}`"
        if problem:
            yield atom, problem


def _idle(vetted: Vetted) -> Iterator[Problem]:
    """Rules that could never tell two types apart."""
    declarations = [head for head in vetted.heads if head.signature == _DECLARATION]
    over = {head.args[0]: str(head.args[1]) for head in declarations}
    arities = dict(_JUDGEMENTS)
    miscounted = [h for h in vetted.heads if len(h.args) != arities.get(h.name, len(h.args))]
    for head in miscounted:
        yield head, f"`{head.name}` takes {arities[head.name]} arguments, not {len(head.args)}"
    judged = {head.args[0] for head in vetted.heads if head.signature in _JUDGEMENTS[:2]}
    for head in (each for each in declarations if each.args[0] not in judged and not miscounted):
        problem = f"no rule derives `mismatch({head.args[0]}, Left, Right, Why)` or a `doubt`"
        yield head, f"{problem}, so every answer would be yes"

    uses = [(n, atom) for n, each in enumerate(vetted.clauses) for atom in atoms_in(each.body)]
    sides: dict[tuple[int, object], Pattern] = {
        (rule, side): atom.args[0]
        for rule, atom in uses
        if atom.signature in (_QUESTION, ("kinds", 5)) and atom.args[0] in over
        for side in atom.args[1:3]
        if isinstance(side, Variable) and side.name not in ("", "_")
    }
    for rule, atom in uses:
        for needed, positions in _READS.items():
            relation = sides.get((rule, member([*atom.args], positions.get(atom.name, -1))))
            if relation and over[relation] != needed:
                about = f"`{atom.name}` is about {needed}, and `{relation}` about {over[relation]}"
                yield atom, f"{about}; declare `relation({relation}, {needed}).`"
        if atom.signature == ("node_type", 2) and isinstance(atom.args[1], str):
            yield atom, f"a type has no quotes; write `{atom.args[1]}`"


def _vet(file: str, source: str, watch: Watch) -> Vetted:
    built_in = "".join(Path(each).read_text("utf-8") for each in rule_files(*RULE_FILES))
    internal = declared_in(built_in).union(*map(heads_of, parse(built_in)))
    known = {signature for signature in internal if signature[0] in _DOCUMENTED}
    shared = (_DECLARATION, *_JUDGEMENTS, _QUESTION)
    with watch(file):
        return guard.vet(file, source, known, "own_", shared, internal=internal)


def _solve(vetted: Vetted, rows: Rows, watch: Watch) -> Atoms:
    program = Program()
    with watch(vetted.file):
        guard.ground(program, vetted, rows, rule_files(*RULE_FILES), part="base")
        try:
            read = READ | {"unanswered": 2}
            return {name: program.atoms(name, arity) for name, arity in read.items()}
        except EngineError:
            raise RuleError(
                f"{vetted.file}: the relation depends on itself through `not`, so it has no single "
                "answer\nhelp: `mismatch` may not negate `fails`, nor `descends` `asks` or `kinds`"
            ) from None
