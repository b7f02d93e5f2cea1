"""A derivation as indented lines: each atom, where it is written, and the rule that gave it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any

from kro_logic.diagnostics.model import Span
from kro_logic.diagnostics.text import place
from kro_logic.engine.derivation import ANYTHING, Step
from kro_logic.engine.rule_files import ROOT
from kro_logic.engine.terms import Term, encode
from kro_logic.policies.model import Model
from kro_logic.policies.queries import ANSWER, PREFIX
from kro_logic.policies.vocabulary import Predicate, predicates

_PRIVATE = re.compile(r"^(p\d+|q)__")
_POLICY_RULES = os.path.join(ROOT, "policy", "")
_PLACES = ("token", "within", "operand", "key", "body")
# These say why something was derived at all, not why it holds.
_DEMANDS = ("looks_up", "used_whole", "wanted_key")


class Tree:
    """Unless `in_full`, it passes over helpers that are neither vocabulary nor in `file`."""

    def __init__(self, model: Model, steps: dict[Term, Step], file: str, in_full: bool) -> None:
        self._model = model
        self._steps = steps
        self._file = file
        self._in_full = in_full
        self._seen: set[Term] = set()
        self._ids = {
            argument
            for atom in (each for step in steps.values() for each in step.premises)
            if (predicate := _declared(atom))
            for position, argument in enumerate(atom.args)
            if predicate.holds_id(position) and not isinstance(argument, str)
        }

    def lines(self, atom: Term, near: int, depth: int = 0, is_syntax: bool = True) -> Iterator[str]:
        """Of a shared expression's places, that `near` a line is named.

        `is_syntax` shows syntax trees, which say little below the policy vocabulary.
        """
        if atom in self._seen or (atom.name in _DEMANDS and not self._in_full):
            return
        self._seen.add(atom)
        step = self._steps.get(atom)
        is_own = bool(step and step.file == self._file)
        is_shown = is_own or not depth or self._is_shown(atom, is_syntax)
        if is_shown:
            text, span = self._said(atom, near)
            near = span.line if span else near
            at = f"  at {place(span)}" if span else ""
            by = f"  by {_short(step.file)}:{step.line}" if step else ""
            yield f"{'  ' * depth}{text}{at}{by}"
        if step is None:
            return
        is_syntax = is_syntax and not step.file.startswith(_POLICY_RULES)
        for premise in step.premises:
            yield from self.lines(premise, near, depth + is_shown, is_syntax)
        for absent in step.absences if is_shown else ():
            if is_own or self._is_shown(absent, is_syntax):
                yield f"{'  ' * (depth + 1)}not {self._said(absent, near)[0]}"

    def _is_shown(self, atom: Term, is_syntax: bool) -> bool:
        predicate = _declared(atom)
        if predicate and not (is_syntax or self._in_full):
            return not predicate.section.startswith(("Expressions", "Strings"))
        return self._in_full or bool(predicate or _PRIVATE.match(atom.name))

    def _said(self, atom: Term, near: int) -> tuple[str, Span | None]:
        predicate, places = _declared(atom), self._model.places
        arguments = atom.args[0].args if atom.name == PREFIX + ANSWER else atom.args
        words, spans = [], []
        for position, argument in enumerate(arguments):
            is_id = predicate.holds_id(position) if predicate else self._is_id(argument)
            if argument == ANYTHING:
                words.append("_")
            elif is_id and not isinstance(argument, str):
                words.append(f"<{places.name(argument)}>")
                rank = (
                    predicate.precision(position) if predicate else bool(places.written(argument))
                )
                located = (at.span() for at in places.locate(argument))
                spans += [(rank, position, -abs(span.line - near), span) for span in located]
            elif predicate and predicate.holds_cel_type(position):
                words.append(self._model.phrases.type_name(argument))
            else:
                words.append(encode(argument) if predicate else self._detail(argument))
        text = _PRIVATE.sub("", atom.name) + f"({', '.join(words)})" * bool(words)
        return text, max(spans)[-1] if spans else None

    def _detail(self, term: Any) -> str:
        if self._is_id(term):
            return f"<{self._model.places.name(term)}>"
        if isinstance(term, Term) and term.args:
            return f"{term.name}({', '.join(map(self._detail, term.args))})"
        return encode(term)

    def _is_id(self, argument: Any) -> bool:
        return argument in self._ids or (isinstance(argument, Term) and argument.name in _PLACES)


def _declared(atom: Term) -> Predicate | None:
    return predicates().get((atom.name, len(atom.args)))


def _short(file: str) -> str:
    return os.path.relpath(file, os.path.dirname(ROOT)) if file.startswith(ROOT) else file
