"""A derivation as indented lines: each atom, where it is written, and the rule that gave it."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from kro_logic.base.findings import Finding, Span
from kro_logic.base.paths import relative
from kro_logic.engine.derivation import BLANK, Derivations, Step
from kro_logic.engine.program import Program
from kro_logic.engine.syntax import Clause, Function, Pattern, name_of
from kro_logic.engine.terms import Term, encode
from kro_logic.features.policies.program import UNSETTLED, Places, PolicyPhrases
from kro_logic.features.policies.queries import ANSWER, PREFIX
from kro_logic.features.policies.variables import Variables
from kro_logic.report.text import place
from kro_logic.rulebook.files import ROOT
from kro_logic.rulebook.vocabulary import Predicate, predicates, sorts

_PRIVATE = re.compile(r"^([pcn]\d+|q)__")
_POLICY_RULES = os.path.join(ROOT, "policy", "")
_PLACES = ("token", "within", "operand", "key", "body", "defined_kind", "value")
# These say why something was derived at all, not why it holds.
_DEMANDS = ("looks_up", "used_whole", "wanted_under", "starts_route", "looked_at")


class Subject(NamedTuple):
    """A finding or an answer. `tree` takes the line that it is on, and whether to show all."""

    heading: list[str]
    lines: list[int]
    tree: Callable[[int, bool], Iterable[str]]


def subject_of(finding: Finding, tree: Callable[[int, bool], Iterable[str]]) -> Subject:
    heading = [f"{place(finding.span)}: {finding.message}"]
    if finding.witness:
        heading.append(f"witness: {json.dumps(finding.witness, ensure_ascii=False)}")
    return Subject(heading, [finding.span.line], tree)


def texts_of(files: Iterable[str]) -> list[tuple[str, str]]:
    return [(file, Path(file).read_text("utf-8")) for file in files]


@dataclass
class Tracer:
    """The derivations in one program. Of the helpers outside `file`, it prints those `shown`."""

    program: Program
    places: Places
    texts: list[tuple[str, str]]
    file: str
    shown: re.Pattern[str] | None = None
    functions: Mapping[str, Callable[..., object]] | None = None

    @cached_property
    def _derivations(self) -> Derivations:
        return Derivations(self.program, self.texts, self.functions)

    def lines(self, atom: Term, near: int, in_full: bool) -> Iterator[str]:
        return _Tree(self, self._derivations.steps([atom]), in_full).lines(atom, near)


class _Tree:
    def __init__(self, tracer: Tracer, steps: dict[Term, Step], in_full: bool) -> None:
        self._places = tracer.places
        self._phrases = PolicyPhrases(tracer.places, tracer.program.atoms)
        self._helpers = tracer.shown
        self._steps = steps
        self._file = tracer.file
        self._in_full = in_full
        self._seen: set[Term] = set()
        self._variables = Variables([*dict.fromkeys(each.clause for each in steps.values())])
        self._ids: set[tuple[Term, int]] = set()  # arguments that some rule's variable shows to be
        for step in steps.values():
            for atom, pattern in step.written.items():
                self._note(atom, pattern.args, step.clause)

    def _note(self, term: Term, patterns: tuple[Pattern, ...], clause: Clause) -> None:
        for at, (argument, pattern) in enumerate(zip(term.args, patterns, strict=False)):
            if name_of(pattern):
                if (sort := self._variables.sort_of(pattern, clause.body)) and sort.holds_id:
                    self._ids.add((term, at))
            elif isinstance(argument, Term) and isinstance(pattern, Function):
                self._note(argument, pattern.args * (pattern.name == argument.name), clause)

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
            if span and not depth and span.line != near:
                span = None  # the heading has a better place
            near = span.line if span else near
            at = f"  at {place(span)}" if span else ""
            by = f"  by {short(step.file)}:{step.clause.head.line}" if step else ""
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
        if self._helpers:
            return self._in_full or bool(self._helpers.fullmatch(atom.name))
        if predicate and not (is_syntax or self._in_full):
            return not predicate.section.startswith(("Expressions", "Strings"))
        return self._in_full or bool(predicate or _PRIVATE.match(atom.name))

    def _said(self, atom: Term, near: int) -> tuple[str, Span | None]:
        predicate, places = _declared(atom), self._places
        whole = atom.term(0) if atom.name == PREFIX + ANSWER else atom
        words, spans = [], []
        for position, argument in enumerate(whole.args):
            sort = sorts()[predicate.sorts[position]] if predicate else None
            is_id = sort.holds_id if sort else self._is_id(whole, position)
            if argument == BLANK:
                words.append("_")
            elif is_id and not isinstance(argument, str):
                words.append(f"<{places.name(argument)}>")
                rank = sort.precision if sort else places.is_value(argument)
                located = (at.span() for at in places.locate(argument))
                spans += [(rank, position, -abs(span.line - near), span) for span in located]
            elif sort and sort.is_cel_type:
                words.append(self._phrases.type_name(argument))
            else:
                words.append(encode(argument) if predicate else self._detail(whole, position))
        text = _PRIVATE.sub("", atom.name) + f"({', '.join(words)})" * bool(words)
        return text, max(spans)[-1] if spans else None

    def _detail(self, whole: Term, position: int) -> str:
        term = whole.args[position]
        if self._is_id(whole, position):
            return f"<{self._places.name(term)}>"
        if not isinstance(term, Term) or not term.args:
            return encode(term)
        if term.name in UNSETTLED[:2]:
            return f"{term.name}(<{self._places.name(term.args[0])}>)"
        if term.name == "scalar":
            return encode(term.args[-1])
        return f"{term.name}({', '.join(self._detail(term, at) for at in range(len(term.args)))})"

    def _is_id(self, whole: Term, position: int) -> bool:
        term = whole.args[position]
        if isinstance(term, Term) and term.name in _PLACES and self._places.locate(term):
            return True
        return not isinstance(term, str) and (whole, position) in self._ids


def _declared(atom: Term) -> Predicate | None:
    return predicates().get((atom.name, len(atom.args)))


def short(file: str) -> str:
    return relative(file, os.path.dirname(ROOT)) if file.startswith(ROOT) else file
