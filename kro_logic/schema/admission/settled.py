"""What was found of an object with unknown values, and need not be looked at again."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping
from typing import NamedTuple

from kro_logic.base.json_data import entries, member
from kro_logic.base.json_paths import Path
from kro_logic.schema.admission.violations import Condition

Sources = Mapping[Path, tuple[Path, ...]]


class Settled(NamedTuple):
    parts: Mapping[Path, object]  # as they are stored
    rules: Mapping[Path, Container[str]]  # at each place above those, the rules still open
    sources: Sources  # of the values that stay unknown


NOTHING = Settled({}, {}, {})


def settled(
    stored: object,
    sources: Sources,
    conditions: Iterable[Condition],
    is_given: Callable[[Path], bool],
) -> Settled:
    """All that stays as it is when some of the unknown values are given."""
    rest = {path: origins for path, origins in sources.items() if not any(map(is_given, origins))}
    # An item that is omitted moves those after it, and kro adds to the metadata.
    changed = {path[:-1] if type(path[-1]) is int else path for path in sources.keys() - rest}
    changed.add(("metadata",))
    reopened = [each for each in conditions if any(map(is_given, each.reads))]
    texts = {each.rule for each in reopened}
    ends = (*changed, *(each.path for each in reopened))
    way = {path[:length] for path in ends for length in range(len(path) + 1)}
    rules = {
        path: texts
        for path in way
        if changed.isdisjoint(path[:length] for length in range(len(path) + 1))
    }
    members = (((*at, step), each) for at in rules for step, each in entries(member(stored, *at)))
    return Settled({path: each for path, each in members if path not in way}, rules, rest)
