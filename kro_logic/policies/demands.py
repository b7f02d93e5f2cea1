"""The paths, patterns and prefixes that rules name. Only these are derived or tested."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from kro_logic.cel import patterns
from kro_logic.engine.guard import Mistake, Vetted, mistake_at, rule_error
from kro_logic.engine.syntax import Variable
from kro_logic.engine.terms import Term, encode, quote
from kro_logic.facts.store import Facts

Steps = tuple[str, ...]  # keys and positions as clingo writes them

_ON_PATHS = ("value_at", "set", "absent", "undetermined")
_STEP = re.compile(r"(?:^|(?<=.)\.)([^.\[\]]+)|\[(\d{1,9}|\*)\]|\['([^']*)'\]", re.DOTALL)
_PATH_FORM = """a path reads `"spec.ports[0].name"`, `"data[*]"` or `"labels['a.b/c']"`"""


@dataclass
class Demands:
    paths: dict[str, Steps] = field(default_factory=dict)
    absences: set[str] = field(default_factory=set)
    patterns: set[str] = field(default_factory=set)
    prefixes: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)

    def add(self, vetted: Vetted, given: Iterable[Any] = ()) -> None:
        """A variable may stand for any text in the file or among its `given` parameters."""
        texts = vetted.strings | {each for each in given if isinstance(each, str)}
        self.texts |= texts
        mistakes: list[Mistake] = []
        for atom in vetted.uses:
            asked = atom.args[1] if len(atom.args) > 1 else None
            options = texts if isinstance(asked, Variable) else {asked}
            problem = None
            if atom.name in _ON_PATHS and len(atom.args) == 2 + (atom.name == "value_at"):
                paths = dict(_paths(asked, texts))
                self.paths |= paths
                self.absences.update(paths if atom.name == "absent" else ())
                if asked == Variable("_") or not (paths or _is_open(asked)):
                    problem = _PATH_FORM
            elif atom.signature == ("starts_with", 2):
                self.prefixes.update(each for each in options if isinstance(each, str))
            elif atom.signature == ("matches", 2):
                errors = {t: patterns.pattern_error(t) for t in options if isinstance(t, str)}
                self.patterns.update(text for text, error in errors.items() if not error)
                problem = errors.get(asked) and f"not an RE2 pattern: {errors[str(asked)]}"
            if problem:
                mistakes.append(mistake_at(vetted, atom, problem))
        if mistakes:
            raise rule_error(vetted.file, vetted.source, mistakes)

    def state(self, facts: Facts, texts: Collection[str]) -> None:
        routes: dict[Steps, int] = {(): 0}
        for path, steps in sorted(self.paths.items()):
            for end in range(1, len(steps) + 1):
                if steps[:end] not in routes:
                    routes[steps[:end]] = len(routes)
                    facts.add("route", len(routes) - 1, routes[steps[: end - 1]], steps[end - 1])
            facts.add("path_route", path, routes[steps])
        for path in sorted(self.absences):
            facts.add("absence_asked", path)
        for text in sorted({*texts, *self.texts}) if self.patterns or self.prefixes else ():
            for pattern in self.patterns:
                if patterns.matches(pattern, text):
                    facts.add("matches", quote(text), quote(pattern))
            for prefix in filter(text.startswith, self.prefixes):
                facts.add("starts_with", quote(text), quote(prefix))


def _paths(asked: Any, texts: Collection[str]) -> Iterator[tuple[str, Steps]]:
    """A path is a text, or `(Path, Key)` for a key that is taken as it is."""
    if isinstance(asked, Term) and not asked.name and len(asked.args) == 2:
        earlier, last = asked.args
        for path, steps in _paths(earlier, texts):
            for key in map(encode, texts if isinstance(last, Variable) else [last]):
                yield f"({path},{key})", (*steps, key)
    for text in texts if isinstance(asked, Variable) else [asked]:
        found = list(_STEP.finditer(text)) if isinstance(text, str) else []
        if found and sum(len(step[0]) for step in found) == len(text):
            yield quote(text), tuple(map(_step, found))


def _step(found: re.Match[str]) -> str:
    if found[2]:
        return "every" if found[2] == "*" else str(int(found[2]))
    return quote(found[1] or found[3])


def _is_open(asked: Any) -> bool:
    return isinstance(asked, Variable) or (
        isinstance(asked, Term) and any(map(_is_open, asked.args))
    )
