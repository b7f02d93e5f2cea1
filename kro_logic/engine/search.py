"""Solving a program that has many models: what holds in some, in all, and in one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import clingo

from kro_logic.engine.program import Program
from kro_logic.engine.terms import Term, decode, expect

Assumptions = Iterable[tuple[Term, bool]]

_parsed = lru_cache(maxsize=1 << 14)(clingo.parse_term)
_spelt = lru_cache(maxsize=1 << 14)(clingo.Symbol.__str__)


class GaveUp(Exception):
    """The solver met its limit on conflicts."""


def on_terms(function: Callable[..., Iterable[str]]) -> Callable[..., list[clingo.Symbol]]:
    """Make a function from the text of terms to the text of terms fit for an `@` call."""
    return lambda *arguments: list(map(_parsed, function(*map(_spelt, arguments))))


class Solver:
    """Answers are the shown terms. The limit counts conflicts, so it is the same on any machine."""

    def __init__(self, program: Program, conflicts: int) -> None:
        assert program.is_for_solving
        self._control = program.control
        self._control.enable_cleanup = False
        configuration: Any = self._control.configuration
        configuration.solver.heuristic = "Domain"
        self._settings = configuration.solve
        self._settings.solve_limit = str(conflicts)
        self._literals: dict[Term, int] = {}
        self._terms: dict[clingo.Symbol, Term] = {}

    def possible(self, assumptions: Assumptions) -> list[Term]:
        """What holds in some model."""
        return self._solve("brave", assumptions) or []

    def certain(self, assumptions: Assumptions) -> list[Term]:
        """What holds in every model."""
        return self._solve("cautious", assumptions) or []

    def model(self, assumptions: Assumptions) -> list[Term] | None:
        """The model that the `#heuristic` statements prefer, if there is any."""
        return self._solve("auto", assumptions)

    def as_facts(self, assumptions: Assumptions, choice: str, chosen: Iterable[Term]) -> Program:
        """A program whose facts are a whole model, with exactly the `chosen` atoms of a choice."""
        assumed = [(_parsed(str(atom)), holds) for atom, holds in assumptions]
        picked = {_parsed(str(atom)) for atom in chosen}
        for name, arity, _ in self._control.symbolic_atoms.signatures:
            atoms = self._control.symbolic_atoms.by_signature(name, arity) if name == choice else ()
            assumed += [(atom.symbol, atom.symbol in picked) for atom in atoms]
        self._settings.enum_mode, self._settings.models = "auto", "1"
        program = Program(["--warn=none"])
        with (
            self._control.solve(assumed, yield_=True) as models,
            program.control.backend() as backend,
        ):
            for model in models:
                for symbol in model.symbols(atoms=True):
                    backend.add_rule([backend.add_atom(symbol)])
        return program

    def _solve(self, mode: str, assumptions: Assumptions) -> list[Term] | None:
        self._settings.enum_mode = mode
        self._settings.models = "1" if mode == "auto" else "0"
        literals = []
        for atom, holds in assumptions:
            if literal := self._literal(atom):
                literals.append(literal if holds else -literal)
            elif holds:
                return None
        with self._control.solve(literals, yield_=True) as handle:
            for _ in handle:
                pass
            result, last = handle.get(), handle.last()
            if result.unknown or not (result.exhausted or mode == "auto"):
                raise GaveUp
            return last and list(map(self._term, last.symbols(shown=True)))

    def _literal(self, atom: Term) -> int:
        """Zero for an atom that no rule can derive."""
        if atom not in self._literals:
            found = self._control.symbolic_atoms[_parsed(str(atom))]
            self._literals[atom] = found.literal if found else 0
        return self._literals[atom]

    def _term(self, symbol: clingo.Symbol) -> Term:
        term = self._terms.get(symbol)
        if term is None:
            term = self._terms[symbol] = expect(Term, decode(str(symbol)))
        return term
