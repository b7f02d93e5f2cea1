"""Keeping one RGD's search within its limits."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import prod
from typing import NamedTuple

from kro_logic.base import limits
from kro_logic.model.facts.expressions import ExprNode
from kro_logic.source.rgd import Resource
from kro_logic.values.candidates import Candidate
from kro_logic.values.fields import Field

_MOST_CONTRIVED = 2  # values in one result that were made up or are odd, apart from its family's


class Oddness(NamedTuple):
    """What went into a value. A result of values that are odd in different ways is not tried."""

    is_odd: bool = False
    family: str = ""
    contrived: int = 0


class Dimension(NamedTuple):
    """An estimate of one list of a `forEach`."""

    node: ExprNode
    extent: int
    values: int  # that one item may have


_ORDINARY = Oddness()


class Effort:
    def __init__(self) -> None:
        self.skipped: dict[
            ExprNode | Field, None
        ] = {}  # the expressions and fields that were cut short
        self.skipped_odd: dict[ExprNode | Field, None] = {}  # the same, for odd values only
        self.untried: list[Resource] = []  # with more objects to try than `SEARCH_TRIALS`
        self._oddness: dict[str, Oddness] = {}
        self.loop_sizes: dict[ExprNode, int] = {}  # the nodes that one turn evaluates
        self.longest: dict[ExprNode, int] = {}  # the lists of a `forEach` that are walked
        self._values: dict[Hashable, set[str]] = defaultdict(set)
        self._steps: Counter[bool] = Counter()
        self._loop_nodes = 0

    def skip(self, thing: ExprNode | Field) -> None:
        self.skipped[thing] = None

    def grade(self, term: str, candidate: Candidate) -> None:
        is_odd = candidate.grade == "odd"
        if candidate.family:
            self.mark(term, Oddness(is_odd, candidate.family))
        elif is_odd or candidate.grade == "made_up":
            self.mark(term, Oddness(is_odd, f"={term}" if is_odd else "", 1))
        else:
            self.mark(term)

    def mark(self, term: str, oddness: Oddness = _ORDINARY) -> None:
        """A value that can come about in an ordinary way is ordinary."""
        known = self._oddness.setdefault(term, oddness)
        if oddness == _ORDINARY or (known.is_odd and not oddness.is_odd and oddness.contrived < 2):
            self._oddness[term] = oddness

    def combine(self, node: ExprNode, terms: Iterable[str]) -> Oddness | None:
        """How odd a result of these values is; None if it is not to be worked out."""
        parts = [self._oddness.get(term, _ORDINARY) for term in terms]
        families = {part.family for part in parts if part.family}
        contrived = sum(part.contrived for part in parts)
        # Odd values have a budget of their own, so that showing notes changes no warning.
        is_odd = any(part.is_odd for part in parts)
        self.spend(1, is_odd)
        if self._steps[is_odd] > limits.SEARCH_STEPS:
            (self.skipped_odd if is_odd else self.skipped)[node] = None
            return None
        if len(families) > 1 or contrived > _MOST_CONTRIVED:
            return None
        return Oddness(is_odd, "".join(families), contrived)

    def spend(self, steps: int, is_odd: bool) -> None:
        self._steps[is_odd] += steps

    def has_room(self, node: ExprNode, stage: Hashable, term: str, most: int) -> bool:
        """Whether one more value may come out of a stage of a node's evaluation."""
        is_odd = self._oddness.get(term, _ORDINARY).is_odd
        known = self._values[node, stage, is_odd]
        if len(known) < most:
            known.add(term)
        elif term not in known:
            (self.skipped_odd if is_odd else self.skipped)[node] = None
        return term in known

    def narrow(self, dimensions: Sequence[Dimension]) -> None:
        """Shorten a collection's longest lists until its estimated items and values fit."""
        extents = [each.extent for each in dimensions]
        values = min(prod(each.values for each in dimensions), limits.SEARCH_RESULTS)
        while (longest := max(extents)) > 1 and (
            prod(extents) > limits.SEARCH_LIST_ITEMS or prod(extents) * values > limits.SEARCH_ITEMS
        ):
            position = len(extents) - 1 - extents[::-1].index(longest)
            extents[position] = self.longest[dimensions[position].node] = longest - 1

    def may_walk(self, node: ExprNode, extent: int) -> bool:
        """Whether a loop may run over this many members. Counting what it keeps is quadratic."""
        if node not in self.loop_sizes:
            self.loop_sizes[node] = sum(1 for _ in node.expr.walk())
        cost = extent * (self.loop_sizes[node] + extent // 4)
        is_too_long = extent > self.longest.get(node, extent)
        if is_too_long or self._loop_nodes + cost > limits.SEARCH_LOOP_NODES:
            self.skip(node)
            return False
        self._loop_nodes += cost
        return True
