"""A derivation as indented lines: each atom, where it is written, and the rule that gave it."""

from __future__ import annotations

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from kro_logic.base.findings import Finding, Span
from kro_logic.base.paths import relative
from kro_logic.engine.derivation import ANYTHING, Derivations, Step
from kro_logic.engine.program import Program
from kro_logic.engine.syntax import Function, Pattern, Variable
from kro_logic.engine.terms import Term, encode
from kro_logic.features.policies.program import UNSETTLED, Places, PolicyPhrases
from kro_logic.features.policies.queries import ANSWER, PREFIX
from kro_logic.report.text import place
from kro_logic.rulebook.files import ROOT
from kro_logic.rulebook.vocabulary import Predicate, predicates

_PRIVATE = re.compile(r"^([pcn]\d+|q)__")
_POLICY_RULES = os.path.join(ROOT, "policy", "")
_PLACES = ("token", "within", "operand", "key", "body", "defined_kind", "value")
# These say why something was derived at all, not why it holds.
_DEMANDS = ("looks_up", "used_whole", "wanted_under", "starts_route", "looked_at")
# A helper has no declaration, so its ids are known by the built-in rules' names for them.
_ID_NAMES = frozenset(
    {
        "Rule",
        "Rgd",
        "Resource",
        "Site",
        "Expr",
        "Operand",
        "Node",
        "Child",
        "Field",
        "Input",
        "Target",
    }
    | {"Doc", "Crd", "Rival", "First", "Provider", "User", "Use", "Part", "Parent", "Owner"}
    | {"Other", "Outer", "Inner", "Item", "Root", "Flaw", "One", "Via", "Skipped", "Place", "Id"}
)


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
        self._written: dict[Term, list[tuple[Pattern, ...]]] = defaultdict(list)
        for step in (each for each in steps.values() if each.file.startswith(ROOT)):
            for atom, pattern in step.written.items():
                self._note(atom, pattern.args)
        self._in_full = in_full
        self._seen: set[Term] = set()
        self._ids = {
            argument
            for atom in (each for step in steps.values() for each in step.premises)
            if (predicate := _declared(atom))
            for position, argument in enumerate(atom.args)
            if predicate.holds_id(position) and not isinstance(argument, str)
        }

    def _note(self, term: Term, patterns: tuple[Pattern, ...]) -> None:
        """Keep what a built-in rule has in the place of each argument."""
        if len(patterns) != len(term.args):
            return  # an `@` call, whose result is unlike it
        self._written[term].append(patterns)
        for argument, pattern in zip(term.args, patterns, strict=True):
            if (
                isinstance(argument, Term)
                and isinstance(pattern, Function)
                and pattern.name == argument.name
            ):
                self._note(argument, pattern.args)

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
            by = f"  by {short(step.file)}:{step.line}" if step else ""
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
            is_id = predicate.holds_id(position) if predicate else self._is_id(whole, position)
            if argument == ANYTHING:
                words.append("_")
            elif is_id and not isinstance(argument, str):
                words.append(f"<{places.name(argument)}>")
                rank = predicate.precision(position) if predicate else places.is_value(argument)
                located = (at.span() for at in places.locate(argument))
                spans += [(rank, position, -abs(span.line - near), span) for span in located]
            elif predicate and predicate.holds_cel_type(position):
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
        if isinstance(term, Term):
            return term in self._ids or (term.name in _PLACES and bool(self._places.locate(term)))
        if whole not in self._written:
            return term in self._ids
        patterns = (each[position] for each in self._written[whole])
        names = {each.name for each in patterns if isinstance(each, Variable)}
        return isinstance(term, int) and not names.isdisjoint(_ID_NAMES)


def _declared(atom: Term) -> Predicate | None:
    return predicates().get((atom.name, len(atom.args)))


def short(file: str) -> str:
    return relative(file, os.path.dirname(ROOT)) if file.startswith(ROOT) else file
