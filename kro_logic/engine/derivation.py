"""Why an atom holds: the rules that derived it, asked again with its arguments filled in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import NamedTuple

from clingo.ast import AST

from kro_logic.engine.program import Program
from kro_logic.engine.syntax import (
    ANYTHING,
    Atom,
    Clause,
    NoneOf,
    Signature,
    Variable,
    clauses_of,
    heads_of,
    parse,
)
from kro_logic.engine.terms import Term

BLANK = Term("_anything")  # stands for `_` in a negated atom


class Step(NamedTuple):
    file: str
    clause: Clause
    premises: tuple[Term, ...]
    absences: tuple[Term, ...]
    written: Mapping[Term, Atom]  # the head, premises and absences, as the rule has them


class Derivations:
    """`texts` are the rule files that `program` has grounded, each with its name."""

    def __init__(
        self,
        program: Program,
        texts: Iterable[tuple[str, str]],
        functions: Mapping[str, Callable[..., object]] | None = None,
    ) -> None:
        self._functions = functions
        self._program = program
        self._rules: dict[Signature, list[tuple[str, AST]]] = defaultdict(list)
        for file, text in texts:
            for statement in parse(text):
                for signature in heads_of(statement):
                    self._rules[signature].append((file, statement))
        self._places: list[tuple[str, Clause, list[Atom]]] = []
        self._questions: dict[Signature, list[tuple[Atom, str, str]]] = {}
        self._supports: dict[Term, list[Step]] = {}
        self._rounds = count()

    def steps(self, goals: Iterable[Term]) -> dict[Term, Step]:
        """The step of a shallowest derivation, for all that `goals` rest on. A fact has none."""
        pending = set(goals)
        while pending := pending - self._supports.keys():
            self._ask(pending)
            pending = {p for atom in pending for s in self._supports[atom] for p in s.premises}
        known = {atom for atom, steps in self._supports.items() if not steps}
        chosen: dict[Term, Step] = {}
        while ready := {
            atom: step
            for atom in self._supports.keys() - known
            for step in reversed(self._supports[atom])
            if known.issuperset(step.premises)
        }:
            chosen |= ready
            known |= ready.keys()
        return chosen

    def _ask(self, atoms: set[Term]) -> None:
        name = f"why{next(self._rounds)}"
        text = [f"{name}({atom})." for atom in atoms]
        for signature in {(atom.name, len(atom.args)) for atom in atoms}:
            for head, parts, body in self._question(signature):
                text.append(f"{name}({head},{parts}) :- {name}({head}){body}.")
        self._program.control.add(name, [], "\n".join(text))
        self._program.ground((), {}, name, self._functions)
        self._supports.update((atom, []) for atom in atoms)
        for atom, rule, premises, absences in sorted(self._program.atoms(name, 4), key=str):
            file, clause, patterns = self._places[int(rule)]
            written = dict(zip((atom, *premises.args, *absences.args), patterns, strict=True))
            self._supports[atom].append(Step(file, clause, premises.args, absences.args, written))

    def _question(self, signature: Signature) -> list[tuple[Atom, str, str]]:
        if signature not in self._questions:
            self._questions[signature] = [
                self._restated(file, clause)
                for file, rule in self._rules.get(signature, ())
                for clause in clauses_of(rule, {})
                if clause.head.signature == signature
            ]
        return self._questions[signature]

    def _restated(self, file: str, clause: Clause) -> tuple[Atom, str, str]:
        """Each `_` gets a name, so that what it matched can be read."""
        names, blank = (Variable(f"_Any{number}") for number in count()), Variable(BLANK.name)
        premises = [
            each.changed(lambda own: next(names) if own == ANYTHING else own)
            for each in clause.body
            if isinstance(each, Atom)
        ]
        absences = [
            each.atom.changed(lambda own: blank if own == ANYTHING else own)
            for each in clause.body
            if isinstance(each, NoneOf) and each.atom
        ]
        self._places.append((file, clause, [clause.head, *premises, *absences]))
        listed = ("".join(f"{each}," for each in atoms) for atoms in (premises, absences))
        body = (*premises, *(each for each in clause.body if not isinstance(each, Atom)))
        parts = "{},({}),({})".format(len(self._places) - 1, *listed)
        return clause.head, parts, "".join(f"; {each}" for each in body)
