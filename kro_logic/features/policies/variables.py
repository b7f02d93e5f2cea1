"""What the variables of rules can hold, going by their text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kro_logic.base.json_paths import Steps
from kro_logic.engine.syntax import (
    Aggregate,
    Atom,
    Clause,
    Comparison,
    Function,
    Literal,
    Pattern,
    Signature,
    Variable,
    name_of,
    names_in,
    names_of,
)
from kro_logic.rulebook.vocabulary import Sort, declarations, sorts

_DEEPEST = 16  # steps of a trail
_MOST = 64  # holdings of one argument


class Holding(NamedTuple):
    """Something of a sort; for a value, with the trail on which it lies, if that is known."""

    sort: str
    start: str = ""  # `resource`, `pod`, `container` or `status`
    steps: Steps = ()
    kind: str = ""  # of the resource, if that is known
    is_guess: bool = False

    @property
    def of_sort(self) -> Sort:
        return sorts().get(self.sort) or sorts()["Term"]

    @property
    def is_id(self) -> bool:
        return self.of_sort.kind in ("id", "place")

    @property
    def is_place(self) -> bool:
        return self.sort in ("Value", "Resource", "Owner", _AROUND.sort)


_TERM, _AROUND = Holding("Term"), Holding("term with a place in it")
# A constant or key that the instance may choose; and an argument that ranges over all such, so
# that a plain join with it is exact.
_CHOSEN, _SIFTED = Holding("chosen"), Holding("sifted")
_ANYWHERE = {Holding("Value", each, is_guess=True) for each in ("resource", "pod", "container")}
_STARTS = {("pod_spec", 1): "pod", ("container", 1): "container", ("container_in", 2): "container"}
_STARTS |= {("container_in", 0): "pod", ("status_of", 1): "status"}
_UNSETTLED = {each: {_CHOSEN} for each in (("entry", 1), ("may_equal", 1), ("equals", 1))}
_UNSETTLED |= {("can_be", 0): {_CHOSEN}}
_UNSETTLED |= {(each, 0): {_CHOSEN, _SIFTED} for each in ("matches", "starts_with")}


class Variables:
    """`paths` are those that each atom may ask for. A `scope` holds the literals around a term."""

    def __init__(
        self, clauses: Sequence[Clause], paths: Mapping[Atom, Sequence[Steps]] | None = None
    ) -> None:
        self.paths = paths or {}
        self._derived = {head.signature for head, _ in clauses}
        self._helpers: dict[tuple[Signature, int], set[Holding]] = defaultdict(set)
        size = -1
        while size < (size := sum(map(len, self._helpers.values()))):
            for head, body in clauses:
                for at, argument in enumerate(head.args):
                    known = self._helpers[head.signature, at]
                    known |= _bounded(self.of(argument, body) - known, _MOST - len(known))

    def of(self, term: Pattern, scope: Sequence[Literal], *seen: str) -> set[Holding]:
        """A variable holds only what each of its atoms can give, so the narrowest ones decide."""
        if not (name := name_of(term)):
            inner = (self.of(Variable(each), scope, *seen) for each in names_in(term))
            return _within(set[Holding]().union(*inner))
        if name in ("_", *seen):
            return {_TERM}
        given, aliased = [], set[Holding]()
        for each in scope:
            if isinstance(each, Atom):
                for at in (at for at, own in enumerate(each.args) if name in names_in(own)):
                    found = self.at(each, at, scope, name, *seen)
                    given.append(
                        found if each.args[at] == term else _inside(each.args[at], term, found)
                    )
        if given:
            narrowest = min(map(_breadth, given))
            return {each for found in given if _breadth(found) == narrowest for each in found}
        for each in (e for e in scope if isinstance(e, Comparison) and e.operator == "="):
            for own, other in (each.args, each.args[::-1]):
                if name in names_in(own):
                    found = self.of(other, scope, name, *seen)
                    aliased |= found if own == term else _within(found)
        for each in (e for e in scope if isinstance(e, Aggregate) and ("=", term) in e.bounds):
            for terms, met in each.elements if each.function in ("Min", "Max") else ():
                found = self.of(terms[0], met, *seen) if terms else {_TERM}
                aliased.update(Holding(held.sort) if held.is_id else _TERM for held in found)
        return aliased or {_TERM}

    def at(self, atom: Atom, at: int, scope: Sequence[Literal] = (), *seen: str) -> set[Holding]:
        """What an argument of an atom can give."""
        if atom.prefix or not (predicate := declarations().get(atom.signature)):
            return self._helpers[atom.signature, at] if atom.signature in self._derived else {_TERM}
        if (atom.name, at) in (("value_at", 2), ("entry", 2)):
            return self.reached(atom, scope, *seen)
        if predicate.sorts[at] == "Resource":
            return {Holding("Resource", "resource", (), _kind(atom.args[at], scope))}
        usual = Holding(predicate.sorts[at], _STARTS.get((atom.name, at), ""))
        return _UNSETTLED.get((atom.name, at), {usual})

    def origins(self, term: Pattern, scope: Sequence[Literal], *seen: str) -> set[Holding]:
        """The trails of a value. There is a guess among them unless they are all that it has."""
        found = self.of(term, scope, *seen)
        known = {each for each in found if each.start}
        return known if known == found else known | _ANYWHERE

    def reached(self, atom: Atom, scope: Sequence[Literal], *seen: str) -> set[Holding]:
        """The values to which `entry`, or an atom with a path, leads."""
        origins = self.origins(atom.args[0], scope, *seen)
        paths = [(None,)] if atom.name == "entry" else self.paths.get(atom)
        # A walk over every value of an object needs no trail.
        if paths is None or (atom.name == "entry" and origins >= _ANYWHERE):
            return {Holding("Value")}
        longer = (o._replace(sort="Value", steps=o.steps + path) for o in origins for path in paths)
        return {each if len(each.steps) < _DEEPEST else Holding("Value") for each in longer}

    def sort_of(self, term: Pattern, scope: Sequence[Literal]) -> Sort | None:
        """The narrowest that it may have; None unless all of them are ids, or none is."""
        found = [each.of_sort for each in self.of(term, scope)]
        is_clear = len({each.holds_id for each in found}) == 1
        return max(found, key=lambda each: (each.precision, each.name)) if is_clear else None

    def places_in(self, scope: Sequence[Literal]) -> set[str]:
        """The variables that hold a place, or a term with one in it."""
        names = names_of(*scope)
        return {name for name in names if any(h.is_place for h in self.of(Variable(name), scope))}

    def unsettled_in(self, scope: Sequence[Literal], as_sifted: bool = False) -> set[str]:
        mark = _SIFTED if as_sifted else _CHOSEN
        return {name for name in names_of(*scope) if mark in self.of(Variable(name), scope)}

    def is_unsettled(self, atom: Atom, at: int, as_sifted: bool = False) -> bool:
        return (_SIFTED if as_sifted else _CHOSEN) in self.at(atom, at)


def _breadth(holdings: set[Holding]) -> int:
    def breadth(each: Holding) -> int:
        if each in (_CHOSEN, _SIFTED):
            return 4 if each == _CHOSEN else 5
        return 0 if each.start else {"id": 1, "place": 2}.get(each.of_sort.kind, 3)

    return max(map(breadth, holdings), default=0)


def _within(holdings: set[Holding]) -> set[Holding]:
    return {_AROUND if any(each.is_place for each in holdings) else _TERM}


def _inside(whole: Pattern, variable: Pattern, holdings: set[Holding]) -> set[Holding]:
    is_read = isinstance(whole, Function) and (whole.name, *whole.args[:1]) == ("read", variable)
    return {Holding("Resource", "resource")} if is_read else _within(holdings)


def _bounded(fresh: set[Holding], room: int) -> set[Holding]:
    trails = sorted((each for each in fresh if each.steps), key=lambda e: (len(e.steps), repr(e)))
    dropped = trails[max(room, 0) :]
    return fresh.difference(dropped).union([Holding("Value")] * bool(dropped))


def _kind(resource: Pattern, scope: Sequence[Literal]) -> str:
    """Empty if the rule names a group too, since the kind may then be the author's own."""
    atoms = [each for each in scope if isinstance(each, Atom)]
    if any(atom.name in ("api_group", "resource_kind") for atom in atoms):
        return ""
    named = (a.args[1] for a in atoms if a.signature == ("template", 2) and a.args[0] == resource)
    return next((each for each in named if isinstance(each, str)), "")
