"""What was found of an object with unknown values, and need not be looked at again."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Iterable, Mapping
from typing import NamedTuple

from kro_logic.base.json_data import entries, member
from kro_logic.base.json_paths import Path
from kro_logic.schema.admission.validation_rules import CompiledRule

Sources = Mapping[Path, tuple[Path, ...]]
# A rule that reads beyond its own place, and where each of its names stands.
Outward = tuple[CompiledRule, Mapping[str, Path]]


class Settled(NamedTuple):
    parts: Mapping[Path, object]  # as they are stored
    changed: Collection[Path]
    above: Container[Path]  # the places where only a rule that reads a changed value is open
    sources: Sources  # of the values that stay unknown


NOTHING = Settled({}, (), (), {})


def settled(
    stored: object,
    sources: Sources,
    outward: Iterable[Outward],
    is_given: Callable[[Path], bool],
) -> Settled:
    """All that stays as it is when some of the unknown values are given."""
    rest = {path: origins for path, origins in sources.items() if not any(map(is_given, origins))}
    changed = {("metadata",), *sources.keys() - rest}  # kro adds to the metadata
    holders = {path[:-1] for path in changed}
    while holders := holders - changed - {()}:
        # An item that is omitted moves those after it, and a mapping goes with its last member.
        whole = {
            at
            for at in holders
            if isinstance(value := member(stored, *at), list)
            or changed.issuperset((*at, key) for key, _ in entries(value))
        }
        changed |= whole
        holders = {at[:-1] for at in whole}
    ends = (*changed, *(at["self"] for rule, at in outward if any(rule.reached(changed, at))))
    way = {path[:length] for path in ends for length in range(len(path) + 1)}
    above = {at for at in way if changed.isdisjoint(at[:length] for length in range(len(at) + 1))}
    members = (((*at, step), each) for at in above for step, each in entries(member(stored, *at)))
    return Settled({path: each for path, each in members if path not in way}, changed, above, rest)
