"""The paths, patterns and prefixes that rules name. Only these are derived or tested."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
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

Trail = tuple[str, Steps]  # from a kind of start

_OF_A_VALUE = ("may_equal", "equals", "open_ended", "begins_with")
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


@dataclass
class Demands:
    paths: dict[str, Steps] = field(default_factory=dict)
    absences: set[str] = field(default_factory=set)
    trails: set[Trail] = field(default_factory=set)
    # Where a path's first step is taken, and where a value's text is asked about. None is anywhere.
    starts: set[tuple[Step, Trail | None]] = field(default_factory=set)
    examined: set[Trail | None] = field(default_factory=set)
    reads_keys: bool = False  # whether some rule asks under which key a value stands
    reads_resources: bool = False  # whether one takes more than fields as the sources of data
    patterns: set[str] = field(default_factory=set)
    prefixes: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)
    predicates: set[str] = field(default_factory=set)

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
        self.texts |= texts
        paths: dict[Atom, list[Steps]] = {}
        for vetted, own in files.items():
            self.predicates.update(atom.name for atom in (*vetted.heads, *vetted.uses))
            self.predicates.update(["chosen_before"] * ("chosen_before(" in vetted.text))
            vetted.refuse(
                (atom, problem)
                for _, body in own
                for atom, scope in scoped(body)
                if atom.signature in _ASKING
                if (problem := self._add(atom, _Reach(scope, given, texts), paths))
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
        found = variables.origins(atom.args[0], scope)
        starts = {None if each.is_guess else (each.start, each.steps) for each in found}
        self.starts.update(product((path[0] for path in variables.paths.get(atom, ())), starts))
        self.examined.update(starts if atom.name in _OF_A_VALUE else ())
        self.reads_keys |= atom.name == "entry" and atom.args[1] != ANYTHING
        if atom.name in ("flows_to", "influences"):
            self.reads_resources |= any(
                e.sort != "Field" for e in variables.of(atom.args[0], scope)
            )
        if atom.name == "entry" or atom in variables.paths:
            self.trails.update(
                (e.start, e.steps) for e in variables.reached(atom, scope) if e.start
            )

    def _add(self, atom: Atom, reach: _Reach, asked_for: dict[Atom, list[Steps]]) -> str | None:
        asked = atom.args[1]
        if not all(map(reach.is_bound, variables_in(asked))):
            return _UNBOUND
        if atom.name not in ("matches", "starts_with"):
            paths = dict(islice(_paths(asked, reach), limits.RULE_PATH_STEPS + 1))
            if sum(map(len, paths.values())) > limits.RULE_PATH_STEPS:
                return f"these paths have more than {limits.RULE_PATH_STEPS} steps in all"
            self.paths |= paths
            self.absences.update(paths if atom.name == "absent" else ())
            asked_for[atom] = [*dict.fromkeys((*asked_for.get(atom, ()), *paths.values()))]
            return None if paths or variables_in(asked) else _PATH_FORM
        for text in (each for each in reach.of(asked) if isinstance(each, str)):
            if atom.name == "starts_with":
                self.prefixes.add(text)
            elif not (error := patterns.pattern_error(text)):
                self.patterns.add(text)
            elif reach.of(asked) is not reach.texts:
                return f"`{text}` is not an RE2 pattern: {error}"
        return None

    def state(self, facts: Facts, texts: Collection[str]) -> None:
        routes: dict[Steps, int] = {(): 0}
        for path, steps in sorted(self.paths.items(), key=repr):
            for end in range(1, len(steps) + 1):
                if steps[:end] not in routes:
                    routes[steps[:end]] = len(routes)
                    facts.add(
                        "route", len(routes) - 1, routes[steps[: end - 1]], _key(steps[end - 1])
                    )
            facts.add("path_route", path, routes[steps])
        for path in sorted(self.absences):
            facts.add("absence_asked", path, routes[self.paths[path][:1]])
        trails: dict[Trail | None, object] = {None: "anywhere"}
        trails |= {(start, ()): start for start in ("resource", "pod", "container", "status")}
        for start, steps in sorted(self.trails, key=repr):
            earlier: object = start
            for end, step in enumerate(steps, 1):
                if (start, steps[:end]) not in trails:
                    trails[start, steps[:end]] = len(trails)
                    facts.add("trail_step", len(trails) - 1, earlier, _key(step))
                earlier = trails[start, steps[:end]]
        for step, trail in sorted(self.starts, key=repr):
            facts.add("route_from", routes[step,], trails[trail])
        for trail in sorted(self.examined, key=repr):
            facts.add("examined_at", trails[trail])
        if self.reads_resources:
            facts.add("sources_asked", "reads")
        for pattern in sorted(self.patterns):
            facts.add("pattern_asked", quote(pattern))
        for prefix in sorted(self.prefixes):
            facts.add("prefix_asked", quote(prefix))
        for text in sorted({*texts, *self.texts}) if self.patterns or self.prefixes else ():
            for pattern in self.patterns:
                if patterns.matches(pattern, text):
                    facts.add("matches", quote(text), quote(pattern))
            for prefix in filter(text.startswith, self.prefixes):
                facts.add("starts_with", quote(text), quote(prefix))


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


def _key(step: Step) -> str:
    return "every" if step is None else spelt(step)
