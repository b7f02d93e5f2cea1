"""A second reading of a policy, in which what cannot be known goes against the RGD.

What only that reading finds, the policy could not decide. `rules/policy/doubts.lp` has the tests.
"""

from __future__ import annotations

from collections import defaultdict

from kro_logic.engine.guard import Vetted
from kro_logic.engine.syntax import Atom, Signature, Variable

PREFIX = "perhaps_"
# Each test, and the predicate by which an author deals with the unknown in their own way.
_TESTS = {
    ("absent", 2): "undetermined",
    ("set", 2): "undetermined",
    ("equals", 2): "open_ended",
    ("may_equal", 2): "open_ended",
}
DOUBTING = frozenset((PREFIX + name, arity) for name, arity in _TESTS)


def doubting_source(vetted: Vetted) -> str | None:
    """None if the policy has no test to widen."""
    named = {atom.name for atom in vetted.uses}
    excusing = _under_negation(vetted)
    can_widen: dict[tuple[int, int], bool] = {}  # the atoms of a pool share one place
    for atom in (each for each in vetted.uses if each.signature in _TESTS):
        place = atom.line, atom.column
        can_widen[place] = (
            can_widen.get(place, True)
            and atom.is_positive
            and _TESTS[atom.signature] not in named
            and vetted.heads[atom.rule - 1].signature not in excusing
            and not (_TESTS[atom.signature] == "open_ended" and isinstance(atom.args[1], Variable))
        )
    places = sorted((place for place, can in can_widen.items() if can), reverse=True)
    if not places or not any(head.name == "finding" for head in vetted.heads):
        return None
    lines = [bytearray(line.encode()) for line in vetted.source.split("\n")]
    for line, column in places:
        lines[line - 1][column - 1 : column - 1] = PREFIX.encode()
    return b"\n".join(lines).decode()


def _under_negation(vetted: Vetted) -> set[Signature]:
    """The predicates that could take a finding away if they held more often."""
    needs: dict[Signature, list[Atom]] = defaultdict(list)
    for atom in vetted.uses:
        needs[vetted.heads[atom.rule - 1].signature].append(atom)
    reached = {atom.signature for atom in vetted.uses if not atom.is_positive}
    pending = list(reached)
    while pending:
        further = {atom.signature for atom in needs[pending.pop()]} - reached
        reached |= further
        pending += further
    return reached
