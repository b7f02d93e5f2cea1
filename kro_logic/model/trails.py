"""Reading the trail from a question to each place where its relation fails or is in doubt."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kro_logic.base.schema import Schema
from kro_logic.engine.terms import Value
from kro_logic.model.facts.schemas import Node
from kro_logic.model.facts.store import Facts

Rows = Iterable[tuple[Value, ...]]
Pair = tuple[Value, Value]

_MOST_WAYS_TO_A_PAIR = 25  # a shared pair may lie on exponentially many paths


class Flaw(NamedTuple):
    steps: tuple[Value, ...]  # field names, and terms such as `item`
    pairs: tuple[Pair, ...]  # the question's pair, then one for each step
    why: Value
    is_doubt: bool

    def schemas(self, facts: Facts) -> list[tuple[Schema, Schema]]:
        return [(facts.thing(a, Node).schema, facts.thing(b, Node).schema) for a, b in self.pairs]


class Trails:
    def __init__(self, steps: Rows, mismatches: Rows, doubts: Rows = ()) -> None:
        self._reasons: defaultdict[tuple[Value, ...], list[tuple[Value, bool]]] = defaultdict(list)
        self._steps: defaultdict[tuple[Value, ...], list[tuple[Value, ...]]] = defaultdict(list)
        for rows, is_doubt in ((mismatches, False), (doubts, True)):
            for row in rows:
                self._reasons[row[:3]].append((row[3], is_doubt))
        for row in steps:
            self._steps[row[:3]].append(row[3:])

    def flaws(self, relation: Value, left: Value, right: Value) -> Iterator[Flaw]:
        """Shallowest first. A path never passes one pair twice, so recursive types end."""
        pending: deque[tuple[tuple[Value, ...], tuple[Pair, ...]]] = deque()
        pending.append(((), ((left, right),)))
        ways: Counter[Pair] = Counter()
        while pending:
            steps, pairs = pending.popleft()
            key = (relation, *pairs[-1])
            for why, is_doubt in sorted(self._reasons[key], key=lambda r: (r[1], str(r[0]))):
                yield Flaw(steps, pairs, why, is_doubt)
            for step, *inner in sorted(self._steps[key], key=lambda row: str(row[0])):
                pair = (inner[0], inner[1])
                if pair not in pairs and ways[pair] < _MOST_WAYS_TO_A_PAIR:
                    ways[pair] += 1
                    pending.append(((*steps, step), (*pairs, pair)))
