"""A logic program in clingo: facts and rule files go in, atoms come out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

import clingo

from kro_logic.base.bounds import meanwhile
from kro_logic.engine.terms import Term, decode, expect, quote

Rows = Mapping[str, Sequence[tuple[object, ...]]]
# The vocabulary gives the sorts of a predicate's arguments.
Atoms = Callable[[str, int], Sequence[tuple[Any, ...]]]

# So few facts go in as text. That is slower for each, but grounding then never waits for Python.
_FEW_FACTS = 2000


class EngineError(Exception):
    """The rules are at fault, not the input."""


class Program:
    """Grounded in steps. A later step sees every earlier atom; earlier rules do not run again."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        self._messages: list[str] = []
        messages = self._messages
        # A predicate may well have no atoms. Tests and `guard` find a misspelt one.
        arguments = ["--warn=no-atom-undefined", *arguments]
        self.control = clingo.Control(arguments, logger=lambda _, text: messages.append(text))
        # To be set before the first step. Otherwise no atom reaches the solver, which is faster.
        self.is_for_solving = False
        self._steps = 0
        self._loaded: tuple[str, ...] = ()

    def ground(
        self,
        files: Iterable[str],
        rows: Rows,
        part: str = "base",
        functions: Mapping[str, Callable[..., object]] | None = None,
    ) -> None:
        """Run `files` on `rows`. Files of a later step start with `#program <part>.`

        The rules may call each of `functions` as `@name(…)`.
        """
        if not (self._steps or self.is_for_solving):
            self.control.register_observer(clingo.Observer(), replace=True)
        self._steps += 1
        loader = f"facts{self._steps}"
        stated = {name: table for name, table in rows.items() if table}
        spell = _loader if functions or sum(map(len, stated.values())) > _FEW_FACTS else _facts
        try:
            for file in files:
                if file not in self._loaded:
                    self.control.load(file)
            self.control.add(loader, [], "#show." + "".join(map(spell, stated.items())))
            self.control.ground([(loader, []), (part, [])], _Tables(stated, functions or {}))
        except RuntimeError as error:
            raise EngineError("\n".join(self._messages) or str(error)) from error
        # clingo drops a rule with undefined arithmetic, and only logs it.
        if self._messages:
            raise EngineError("\n".join(self._messages))

    def read(self, files: tuple[str, ...]) -> None:
        """Before the first step, read files that it will ground."""
        # Two calls in all, since each must wait for the interpreter's lock afterwards.
        self.control.add("base", [], "".join(f"#include {quote(file)}." for file in files))
        self.control.ground([])
        self._loaded = files

    def _prepare(self, files: tuple[str, ...]) -> None:
        self.read(files)
        _prepared[files] = self

    def atoms(self, name: str, arity: int) -> list[tuple[Any, ...]]:
        """The arguments of a predicate's atoms, which stratified rules decide while grounding."""
        found = []
        for atom in self.control.symbolic_atoms.by_signature(name, arity):
            text = str(atom.symbol)
            if not atom.is_fact:
                raise EngineError(f"the rules have no single model: {text} is undecided")
            found.append(expect(Term, decode(text)).args)
        return found

    def holds(self, atom: Term) -> bool:
        return self.control.symbolic_atoms[clingo.parse_term(str(atom))] is not None


_prepared: dict[tuple[str, ...], Program] = {}
# Taking a program apart is slow, and most processes end before they need another.
_last: dict[tuple[str, ...], Program] = {}


def preparing(files: tuple[str, ...]) -> AbstractContextManager[None]:
    """Have clingo read rule files, of any steps, on another core while the block runs."""
    return nullcontext() if files in _prepared else meanwhile(partial(Program()._prepare, files))


def prepared(files: tuple[str, ...]) -> Program:
    """A program for these files, which has read them if `preparing` was given them."""
    _last.clear()
    _last[files] = _prepared.pop(files) if files in _prepared else Program()
    return _last[files]


def preparing_again() -> AbstractContextManager[None]:
    """For a process that is asked the same again and again: prepare the program last used."""
    for files in _last.keys() - _prepared.keys():
        return preparing(files)
    return nullcontext()


class _Tables:
    """Hands a predicate's rows over as one parsed term, the fastest way into clingo."""

    def __init__(self, rows: Rows, functions: Mapping[str, Callable[..., object]]) -> None:
        self._rows = rows
        vars(self).update(functions)

    def rows(self, name: clingo.Symbol) -> Sequence[clingo.Symbol]:
        table = self._rows[name.name]
        row = f"{name.name}({','.join(['%s'] * len(table[0]))}),"
        return clingo.parse_term("(" + "".join([row % values for values in table]) + ")").arguments


def _loader(table: tuple[str, Sequence[tuple[object, ...]]]) -> str:
    name, rows = table
    atom = f"{name}({','.join(f'X{position}' for position in range(len(rows[0])))})"
    return f"{atom} :- {atom} = @rows({name})."


def _facts(table: tuple[str, Sequence[tuple[object, ...]]]) -> str:
    name, rows = table
    fact = f"{name}({','.join(['%s'] * len(rows[0]))})."
    return "".join([fact % values for values in rows])
