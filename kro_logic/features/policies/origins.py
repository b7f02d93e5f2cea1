"""Where the values that a policy's variables hold come from, going by its text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kro_logic.base.json_paths import Steps
from kro_logic.engine.guard import Vetted
from kro_logic.engine.syntax import Atom, Pattern, Signature, Variable
from kro_logic.rulebook.vocabulary import predicates

_STARTS = {("pod_spec", 1): "pod", ("container", 1): "container", ("container_in", 2): "container"}
_STARTS |= {("container_in", 0): "pod", ("status_of", 1): "status"}
_DEEPEST = 16
_MOST = 64  # origins of one variable


class Origin(NamedTuple):
    start: str  # `resource`, `pod`, `container` or `status`
    kind: str = ""  # of the resource, if that is known
    steps: Steps = ()
    is_guess: bool = False


_UNKNOWN = [Origin(start, is_guess=True) for start in ("resource", "pod", "container")]


class Origins:
    """A variable has a guess among its origins unless they are all that it can have."""

    def __init__(self, files: Sequence[Vetted], paths: Mapping[Atom, list[Steps]]) -> None:
        self.files = files
        self.paths = paths
        self.trails: set[tuple[str, Steps]] = set()
        self._helpers: dict[tuple[Signature, int], set[Origin]] = defaultdict(set)
        self._variables: dict[tuple[str, int, Pattern], set[Origin]] = defaultdict(set)
        bodies: dict[tuple[str, int], list[Atom]] = defaultdict(list)
        for vetted in files:
            for atom in vetted.uses:
                bodies[vetted.file, atom.rule].append(atom)
        size = -1
        while size < (size := sum(map(len, (*self._helpers.values(), *self._variables.values())))):
            for vetted in files:
                for rule, head in enumerate(vetted.heads, 1):
                    self._follow(vetted.file, rule, head, bodies[vetted.file, rule])

    def of(self, file: str, rule: int, pattern: Pattern) -> set[Origin]:
        return self._variables[file, rule, pattern]

    def _follow(self, file: str, rule: int, head: Atom, body: list[Atom]) -> None:
        given: dict[Pattern, list[Origin]] = defaultdict(list)
        kinds = {
            atom.args[0]: atom.args[1]
            for atom in body
            if atom.signature == ("template", 2) and atom.is_positive
        }
        is_grouped = any(atom.name in ("api_group", "resource_kind") for atom in body)
        for atom in body:
            predicate = predicates().get(atom.signature)
            for at, argument in enumerate(atom.args):
                if argument in kinds and isinstance(kind := kinds[argument], str):
                    given[argument].append(Origin("resource", "" if is_grouped else kind))
                elif not predicate:
                    given[argument] += self._helpers[atom.signature, at]
                elif (atom.name, at) in _STARTS:
                    given[argument].append(Origin(_STARTS[atom.name, at]))
                elif predicate.sorts[at] == "Resource":
                    given[argument].append(Origin("resource"))
                elif (atom.name, at) in (("value_at", 2), ("entry", 2)):
                    given[argument] += ()
        given.pop(Variable("_"), None)
        sure = {
            argument
            for atom in body
            for at, argument in enumerate(atom.args)
            if atom.is_positive and argument in given and _gives(atom, at)
        }
        for argument in (each for atom in (*body, head) for each in atom.args):
            unknown = [] if argument in sure else _UNKNOWN
            _add(self.of(file, rule, argument), [*given.get(argument, ()), *unknown])
        for atom in (each for each in body if each in self.paths or each.signature == ("entry", 3)):
            reached = [
                origin._replace(steps=(*origin.steps, *steps))
                for origin in self.of(file, rule, atom.args[0])
                for steps in self.paths.get(atom, [(None,)])
            ]
            # A walk over every value of an object needs no trail.
            is_walk = atom not in self.paths and self.of(file, rule, atom.args[0]) >= {*_UNKNOWN}
            near = [each for each in reached if len(each.steps) < _DEEPEST and not is_walk]
            self.trails.update((each.start, each.steps) for each in near)
            for found in (each for each in atom.args[2:] if each in given):
                _add(self.of(file, rule, found), near if near == reached else [*near, *_UNKNOWN])
        for at, argument in enumerate(head.args):
            _add(self._helpers[head.signature, at], self.of(file, rule, argument))


def _gives(atom: Atom, at: int) -> bool:
    predicate = predicates().get(atom.signature)
    is_found = (atom.name, at) in (*_STARTS, ("value_at", 2), ("entry", 2))
    return not predicate or is_found or predicate.sorts[at] == "Resource"


def _add(known: set[Origin], more: Iterable[Origin]) -> None:
    fresh = sorted({*more} - known, key=lambda each: (len(each.steps), repr(each)))
    room = max(_MOST - len(known), 0)
    known.update(fresh[:room], _UNKNOWN if fresh[room:] else ())
