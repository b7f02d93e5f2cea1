"""What a policy's predicates and arguments turn on, going by its text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Sized
from itertools import combinations

from kro_logic.engine.clauses import Aggregate, Clause, Comparison, Literal, NoneOf, atoms_in
from kro_logic.engine.syntax import Atom, Pattern, Signature, Variable, variables_in
from kro_logic.rulebook.vocabulary import predicates

Position = tuple[Signature, int]

_VALUE_TESTS = {("may_equal", 2), ("equals", 2), ("set", 2), ("absent", 2)}
_TEXT_TESTS = {("matches", 2), ("starts_with", 2)}
_WAYS = {("template", 2), ("value", 2), ("value_at", 3), ("entry", 3), ("pod_spec", 2)}
_WAYS |= {("container", 2), ("container_in", 3)}
# These speak of how a value is written, which no instance changes.
_OF_THE_TEXT = {(name, 2) for name in ("flows_to", "influences", "switches", "begins_with")}
_OF_THE_TEXT |= {("expression", 2), ("undetermined", 2), ("open_ended", 1), ("vague", 1)}
_PLACES = ("Value", "Resource", "Owner")


class Roles:
    def __init__(self, clauses: Sequence[Clause]) -> None:
        self._clauses: dict[Signature, list[Clause]] = defaultdict(list)
        for clause in clauses:
            self._clauses[clause.head.signature].append(clause)
        # The predicates that hold for some instances and not for others.
        self.varying = _VALUE_TESTS | _TEXT_TESTS | _WAYS
        # The arguments that may be a constant or key which the instance chooses.
        self.unsettled: set[Position] = {(("entry", 3), 1), (("may_equal", 2), 1)}
        self.unsettled |= {(("equals", 2), 1), (("can_be", 1), 0)}
        self.unsettled |= {(each, 0) for each in _TEXT_TESTS}
        # Those of them that range over all such, so that a plain join with one is exact.
        self.sifting: set[Position] = {(each, 0) for each in _TEXT_TESTS}
        self.placed: set[Position] = {
            (signature, position)
            for signature, predicate in predicates().items()
            for position, sort in enumerate(predicate.sorts)
            if sort in _PLACES
        }
        found: list[Sized] = [self.varying, self.unsettled, self.sifting, self.placed]
        size = 0
        while size < (size := sum(map(len, found))):
            for clause in clauses:
                self._spread(clause)

    def _spread(self, clause: Clause) -> None:
        head, body = clause
        if self.varies(body):
            self.varying.add(head.signature)
        places = self.places_in(body)
        for position, argument in enumerate(head.args):
            if not places.isdisjoint(names_in(argument)):
                self.placed.add((head.signature, position))
            for positions in (self.unsettled, self.sifting):
                if name_of(argument) in bound_only_at(positions, body):
                    positions.add((head.signature, position))

    def varies(self, literals: tuple[Literal, ...]) -> bool:
        return any(atom.signature in self.varying for atom in atoms_in(literals))

    def places_in(self, literals: Sequence[Literal]) -> set[str]:
        """The variables that hold a place, or a term with one in it."""
        found = {
            name
            for at, argument in _arguments(literals)
            if at in self.placed
            for name in names_in(argument)
        }
        for each in [*literals] * 2:
            if isinstance(each, Comparison) and each.operator == "=":
                found.update(names_of([each]) if found & names_of([each]) else ())
        return found

    def behind(self, clauses: Iterable[Clause]) -> list[Clause]:
        """These, and all that they rest on."""
        rules, read = [*clauses], set[Signature]()
        for rule in rules:
            further = {atom.signature for atom in atoms_in(rule.body)} - read
            read |= further
            rules += (each for signature in further for each in self._clauses.get(signature, ()))
        return rules

    def is_about_the_text(self, clause: Clause) -> bool:
        """Whether it asks where data flows or how much is known, and not what an instance gives."""
        rules = self.behind([clause])
        read = {atom.signature for rule in rules for atom in atoms_in(rule.body)}
        is_modal = any(_contrasts_instances(rule.body) for rule in rules)
        return is_modal or bool(read & _OF_THE_TEXT and not read & _VALUE_TESTS)


def bound_only_at(positions: Collection[Position], literals: Sequence[Literal]) -> set[str]:
    """Such variables, and those that are other names for them."""
    inside, outside = set[str](), set[str]()
    for at, argument in _arguments(literals):
        (inside if at in positions and name_of(argument) else outside).update(names_in(argument))
    found = inside - outside
    for each in [*literals] * 2:
        if isinstance(each, Comparison) and each.operator == "=":
            sides = {name_of(each.left), name_of(each.right)}
            found |= sides - outside - inside - {""} if sides & found else set()
    return found


def name_of(pattern: Pattern) -> str:
    """Empty unless it is a plain variable."""
    return pattern.name if isinstance(pattern, Variable) else ""


def names_in(pattern: Pattern) -> list[str]:
    names = (name for each in variables_in(pattern) for name in (each.name, *each.inner))
    return [name for name in names if name not in ("", "_")]


def names_of(literals: Iterable[Literal]) -> set[str]:
    found = set[str]()
    for each in literals:
        if isinstance(each, NoneOf):
            found |= names_of(each.literals)
        elif isinstance(each, Aggregate):
            found.update(each.variables)
        else:
            found.update(*map(names_in, each.args if isinstance(each, Atom) else each[::2]))
    return found


def _arguments(literals: Sequence[Literal]) -> Iterator[tuple[Position, Pattern]]:
    for atom in (each for each in literals if isinstance(each, Atom)):
        yield from (((atom.signature, at), argument) for at, argument in enumerate(atom.args))


def _contrasts_instances(body: tuple[Literal, ...]) -> bool:
    """No one instance could meet it, as in `may_equal(V, true), not equals(V, true)`."""
    possible = [each.args for each in body if isinstance(each, Atom) and each.name == "may_equal"]
    denied = {
        each.literals[0][:2]
        for each in body
        if isinstance(each, NoneOf) and len(each.literals) == 1
    }
    return (
        any(
            ("equals", (value, c)) in denied
            for value, own in possible
            for c in (own, Variable("_"))
        )
        or any(one[0] == other[0] != Variable("_") for one, other in combinations(possible, 2))
        or any(name == "set" and ("absent", arguments) in denied for name, arguments in denied)
    )
