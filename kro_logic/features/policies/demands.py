"""The paths, patterns and prefixes that rules name. Only these are derived or tested."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from kro_logic.base import limits
from kro_logic.base.json_paths import Step, Steps
from kro_logic.cel import patterns
from kro_logic.engine.guard import Vetted
from kro_logic.engine.syntax import (
    ANYTHING,
    Atom,
    Clause,
    Function,
    Literal,
    NoneOf,
    Pattern,
    Variable,
    names_of,
    scoped,
    spelt,
    variables_in,
)
from kro_logic.engine.terms import quote
from kro_logic.features.policies import sorts
from kro_logic.features.policies.variables import Variables
from kro_logic.model.facts.store import Facts

_OF_A_VALUE = ("may_equal", "equals", "open_ended", "begins_with")
_OF_SOURCES = ("flows_to", "influences")
_ASKING = {("value_at", 3)} | {
    (name, 2) for name in ("set", "absent", "undetermined", "matches", "starts_with")
}
_UNBOUND = (
    "this variable must get its value from elsewhere in the rule; `entry` lists a value's keys"
)
_STEP = re.compile(r"(?:^|(?<=.)\.)([^.\[\]]+)|\[(\d{1,9}|\*)\]|\['([^']*)'\]", re.DOTALL)
_PATH_FORM = """a path reads `"spec.ports[0].name"`, `"data[*]"` or `"labels['a.b/c']"`"""


class _Reach(NamedTuple):
    """What the variables of one rule can stand for, going by its text."""

    scope: tuple[Literal, ...]
    parameters: dict[str, set[str]]
    texts: frozenset[str]  # of the file and its parameters

    def of(self, term: Pattern) -> Collection[Pattern]:
        if not isinstance(term, Variable):
            return [term]
        for each in self.scope:
            match each:
                case Atom("parameter", (str() as name, own)) if own == term:
                    return self.parameters.get(name, self.texts)
        return self.texts

    def is_bound(self, variable: Variable) -> bool:
        givers = (
            each._replace(args=each.args[::2]) if each.signature in _ASKING else each
            for each in self.scope
            if isinstance(each, Atom)
        )
        tests = (each for each in self.scope if not isinstance(each, Atom | NoneOf))
        return variable.name in names_of(*givers, *tests) - {"_"}


class Demands:
    def __init__(self) -> None:
        self._rows: dict[tuple[str, tuple[object, ...]], None] = {}
        self.paths: dict[str, Steps] = {}
        self.predicates: set[str] = set()
        self.reads_keys = False  # whether some rule asks under which key a value stands
        self._texts: set[str] = set()
        self._tests: set[tuple[str, str]] = set()  # of texts, each with its pattern or prefix
        self._ends: dict[tuple[object, Step], int] = {}

    def add(
        self,
        files: Mapping[Vetted, Sequence[Clause]],
        parameters: Mapping[str, Sequence[str | int]] | None = None,
    ) -> Variables:
        """The files of one policy or goal, each with its rules in full. Raises RuleError."""
        given = {
            name: {each for each in items if isinstance(each, str)}
            for name, items in (parameters or {}).items()
        }
        texts = frozenset[str]().union(*(each.strings for each in files), *given.values())
        self._texts |= texts
        paths: dict[Atom, list[Steps]] = {}
        for vetted, own in files.items():
            self.predicates.update(atom.name for atom in (*vetted.heads, *vetted.uses))
            self.predicates.update(["chosen_before"] * ("chosen_before(" in vetted.text))
            vetted.refuse(
                (atom, problem)
                for _, body in own
                for atom, scope in scoped(body)
                if atom.signature in _ASKING
                if (problem := self._ask(atom, _Reach(scope, given, texts), paths))
            )
        clauses = [each for own in files.values() for each in own]
        variables = Variables(clauses, paths)
        for vetted in files:
            vetted.refuse(sorts.mismatches(vetted, variables))
        for atom, scope in (each for _, body in clauses for each in scoped(body)):
            if not atom.prefix:
                self._follow(atom, scope, variables)
        return variables

    def _follow(self, atom: Atom, scope: tuple[Literal, ...], variables: Variables) -> None:
        origins, paths = variables.origins(atom.args[0], scope), variables.paths.get(atom, ())
        for each in sorted(origins, key=repr) if paths or atom.name in _OF_A_VALUE else ():
            trail = "anywhere" if each.is_guess else self._end(each.start, each.steps)
            for path in paths:
                self._add("route_from", self._end(0, path[:1]), trail)
            if not paths:
                self._add("examined_at", trail)
        reached = variables.reached(atom, scope) if paths or atom.name == "entry" else ()
        for each in sorted(reached, key=repr):
            self._end(each.start, each.steps)
        self.reads_keys |= atom.name == "entry" and atom.args[1] != ANYTHING
        sources = variables.of(atom.args[0], scope) if atom.name in _OF_SOURCES else ()
        if any(each.sort != "Field" for each in sources):
            self._add("sources_asked", "reads")

    def _add(self, name: str, *row: object) -> None:
        self._rows[name, row] = None

    def _end(self, start: str | int, steps: Steps) -> str | int:
        """Of a trail, or from 0 of a route. Each of its steps is stated."""
        for step in steps:
            earlier, start = start, self._ends.setdefault((start, step), len(self._ends) + 1)
            self._add("trail_step", start, earlier, "every" if step is None else spelt(step))
        return start

    def _ask(self, atom: Atom, reach: _Reach, asked_for: dict[Atom, list[Steps]]) -> str | None:
        asked = atom.args[1]
        if not all(map(reach.is_bound, variables_in(asked))):
            return _UNBOUND
        if atom.name not in ("matches", "starts_with"):
            paths = dict(islice(_paths(asked, reach), limits.RULE_PATH_STEPS + 1))
            if sum(map(len, paths.values())) > limits.RULE_PATH_STEPS:
                return f"these paths have more than {limits.RULE_PATH_STEPS} steps in all"
            self.paths |= paths
            for path, steps in paths.items():
                self._add("path_route", path, self._end(0, steps))
                if atom.name == "absent":
                    self._add("absence_asked", path, self._end(0, steps[:1]))
            asked_for[atom] = [*dict.fromkeys((*asked_for.get(atom, ()), *paths.values()))]
            return None if paths or variables_in(asked) else _PATH_FORM
        for text in (each for each in reach.of(asked) if isinstance(each, str)):
            if not (error := atom.name == "matches" and patterns.pattern_error(text)):
                self._tests.add((atom.name, text))
            elif reach.of(asked) is not reach.texts:
                return f"`{text}` is not an RE2 pattern: {error}"
        return None

    def state(self, facts: Facts, texts: Collection[str]) -> None:
        for name, row in self._rows:
            facts.add(name, *row)
        for name, operand in sorted(self._tests):
            facts.add("test_asked", name, quote(operand))
            for text in sorted({*texts, *self._texts}):
                if (
                    patterns.matches(operand, text)
                    if name == "matches"
                    else text.startswith(operand)
                ):
                    facts.add(name, quote(text), quote(operand))


def _paths(asked: Pattern, reach: _Reach) -> Iterator[tuple[str, Steps]]:
    """A path is a text, or `(Path, Key)` for a key that is taken as it is."""
    if isinstance(asked, Function) and not asked.name and len(asked.args) == 2:
        earlier, last = asked.args
        for path, steps in _paths(earlier, reach):
            for key in (each for each in reach.of(last) if isinstance(each, str | int)):
                yield f"({path},{spelt(key)})", (*steps, key)
    for text in (each for each in reach.of(asked) if isinstance(each, str)):
        found = list(_STEP.finditer(text))
        if found and sum(len(step[0]) for step in found) == len(text):
            yield quote(text), tuple(map(_step, found))


def _step(found: re.Match[str]) -> Step:
    if found[2]:
        return None if found[2] == "*" else int(found[2])
    return found[1] or found[3]
