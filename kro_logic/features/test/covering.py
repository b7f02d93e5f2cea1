"""A few instances that between them take an RGD's branches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, pairwise
from typing import NamedTuple

from kro_logic.base import limits
from kro_logic.base.options import Options
from kro_logic.engine.search import GaveUp
from kro_logic.engine.terms import Term, encode
from kro_logic.features.render.renderer import Trace
from kro_logic.features.test.branches import Branch, Fork, Place, Watching, fork_at, forks_of
from kro_logic.model.analysis import Analysis
from kro_logic.model.compiled import Model
from kro_logic.model.facts.expressions import ExprNode
from kro_logic.model.stages import AT_ONCE, restated
from kro_logic.rulebook.files import rule_files
from kro_logic.runtime.cluster import Cluster
from kro_logic.runtime.prepared import INSTANCE
from kro_logic.runtime.results import Object
from kro_logic.search.solving import Goal, Search
from kro_logic.search.surroundings import Setting, other_settings, with_sample_keys
from kro_logic.values.examples import NoExample, example_instance

_USUAL = Setting()
_STARTS = 3  # of the first and of the last runs to take a fork, from which to turn it
_NEEDS = ("identities", "writes")


class Example(NamedTuple):
    instance: Object
    setting: Setting
    outcome: str
    errors: list[str]  # the names of their rules
    branches: list[Branch]  # that no earlier test or example takes


class Cover(NamedTuple):
    forks: dict[Fork, Place]
    examples: list[Example]
    missed: list[Branch]  # no instance was found that takes these


def covers(
    analysis: Analysis, items: list[tuple[Model, set[Branch] | None]], options: Options
) -> list[Cover]:
    """For each RGD, the branches that are not taken yet. None means no test, so one is needed."""
    found: list[Cover] = []
    for at in range(0, len(items), AT_ONCE):
        coverings = [_Covering(analysis, *each) for each in items[at : at + AT_ONCE]]
        lacking = [each for each in coverings if each.missing]
        for each, aims in zip(lacking, _aims_of(lacking, options) if lacking else (), strict=True):
            each.search(aims)
        found += (each.cover() for each in coverings)
    return found


class _Attempt(NamedTuple):
    example: Example
    trace: Trace
    taken: set[Branch]


class _Covering:
    def __init__(self, analysis: Analysis, compiled: Model, taken: set[Branch] | None) -> None:
        self._is_untested = taken is None
        self.compiled = compiled
        self._renderer = Watching(analysis)
        runtime = self._renderer.runtime(compiled)
        assert runtime
        self.runtime = runtime
        self.forks = forks_of(runtime)
        ways = ((fork, holds) for fork in self.forks for holds in (True, False))
        self.missing = dict.fromkeys(each for each in ways if each not in (taken or ()))
        self._wanted = list(self.missing)
        self.found: list[_Attempt] = []
        self._routes: dict[frozenset[Branch], _Attempt] = {}  # the first run to go each way
        self._runs = 0
        self._tried: set[str] = set()

    def attempt(self, instance: Object, setting: Setting = _USUAL, is_needed: bool = False) -> None:
        """Keeps it if it takes a branch that is missing."""
        self._runs += 1
        if (
            key := repr((instance, setting.assume_ready, setting.cluster))
        ) in self._tried and not is_needed:
            return
        self._tried.add(key)
        if not setting.assume_ready:  # a stored instance has its `uid`, ready or not
            stored = self.runtime.stand_in(INSTANCE).under(instance)
            instance = {**instance, "metadata": stored["metadata"]}
        near = self.compiled.rgd.document
        document, cluster = near.holding(instance), Cluster(setting.cluster)
        trace, by_rgd = self._renderer.watch(document, self.compiled, cluster, setting.assume_ready)
        taken = by_rgd.get(near, set())
        if not trace.runs:
            return
        errors = {each.rule for each in trace.rendering.findings if each.severity == "error"}
        example = Example(instance, setting, trace.rendering.outcome, sorted(errors), [])
        attempt = _Attempt(example, trace, taken)
        self._routes.setdefault(frozenset(taken), attempt)
        if is_needed or not taken.isdisjoint(self.missing):
            self.found.append(attempt)
            self.missing = {each: None for each in self.missing if each not in taken}

    def cover(self) -> Cover:
        """Without the examples that later ones have made needless."""
        if self._is_untested and not self.found:
            with suppress(NoExample):
                self.attempt(example_instance(self.runtime.kind), is_needed=True)
        kept = list(self.found)
        for attempt in sorted(self.found, key=lambda each: not each.example.errors):
            others = [each for each in kept if each is not attempt]
            # One that works is not replaced by one that fails.
            rivals = (each for each in others if attempt.example.errors or not each.example.errors)
            if others and attempt.taken & set(self._wanted) <= set().union(
                *(e.taken for e in rivals)
            ):
                kept = others
        wanted = self._wanted
        for attempt in kept:
            attempt.example.branches.extend(each for each in wanted if each in attempt.taken)
            wanted = [each for each in wanted if each not in attempt.taken]
        return Cover(self.forks, [each.example for each in kept], list(self.missing))

    def search(self, aims: _Aims) -> None:
        for is_sound in (True, False):
            failed: set[Branch] = set()
            while goals := aims.among([b for b in self.missing if b not in failed], is_sound):
                branches, instance = aims.most_of(goals)
                if instance:
                    self.attempt(instance)
                if len(branches) > 1 and all(each in self.missing for each in branches):
                    for branch in branches:
                        if alone := aims.most_of({branch: goals[branch]})[1]:
                            self.attempt(alone)
                    failed.update(branches)
                failed.add(branches[0])
            self._vary_the_cluster(aims, is_sound)

    def _vary_the_cluster(self, aims: _Aims, is_sound: bool) -> None:
        """From a run that gets to a condition, to one in which the cluster turns it."""
        tried: set[tuple[Branch, int]] = set()
        while pending := [
            (branch, need, start)
            for branch, need in self._steps()
            for start in self._starts((branch[0], not branch[1]))
            if (branch, id(start)) not in tried
        ]:
            for branch, need, start in pending:
                tried.add((branch, id(start)))
                if need not in self.missing or self._runs >= limits.COVERAGE_RUNS:
                    continue
                for instance, setting in self._near(start, branch, aims, is_sound):
                    self.attempt(instance, setting)
                    if need not in self.missing or self._runs >= limits.COVERAGE_RUNS:
                        break

    def _steps(self) -> Iterator[tuple[Branch, Branch]]:
        """Each missing branch, and then the `else` before it, which may lead there otherwise."""
        yield from ((each, each) for each in self.missing if self.forks[each[0]].site)
        earlier = {fork: before for before, fork in pairwise(self.forks)}
        for each in self.missing:
            site, before = self.forks[each[0]].site, earlier.get(each[0])
            if site and before and self.forks[before].site is site:
                yield (before, False), each

    def _starts(self, branch: Branch) -> list[_Attempt]:
        takers = [each for taken, each in self._routes.items() if branch in taken]
        return takers[:_STARTS] + takers[_STARTS:][-_STARTS:]

    def _near(
        self, start: _Attempt, branch: Branch, aims: _Aims, is_sound: bool
    ) -> Iterator[tuple[Object, Setting]]:
        _, _, site, node = self.forks[branch[0]]
        assert site and node
        run, own, usual = start.trace.runs[0].run, start.example.instance, start.example.setting
        yield from ((each, usual) for each in with_sample_keys(run, own, site, node))
        if settings := list(other_settings(run, usual, site, node)):
            aimed = aims.most_of(goals)[1] if (goals := aims.among([branch], is_sound)) else None
            yield from ((each, setting) for setting in settings for each in (own, aimed) if each)


def _aims_of(coverings: list[_Covering], options: Options) -> list[_Aims]:
    batch = restated([each.compiled for each in coverings], options)
    search = Search(batch, _NEEDS)
    fields = [
        (own.id, fork)
        for own, each in zip(batch.models, coverings, strict=True)
        for fork in each.forks
        if fork.kind == "field"
    ]
    for number, (rgd, fork) in enumerate(fields):
        path = "top"
        for step in fork.key:
            path = f"at({path},{encode(step) if step else 'item'})"
        batch.facts.add("optional_path", number, rgd, path)

    def fork_of(rgd: int, term: Term) -> Fork:
        if term.name == "field":
            return fields[term.number(0)][1]
        site = search.spaces[rgd].sites[term.number(0)]
        if term.name == "condition":
            return fork_at(site)
        return Fork("ternary", (site.text, batch.facts.thing(term.number(1), ExprNode).code))

    search.ground(rule_files("search/branches"))
    aims = {own.id: _Aims(search, own.id, {}) for own in batch.models}
    for goal in chain(*search.goals().values()):
        which, holds, how = map(goal.fault.term, range(3))
        branch = fork_of(goal.rgd, which), holds.name == "true"
        aims[goal.rgd].goals.setdefault((branch, how.name == "sound"), goal)
    return list(aims.values())


class _Aims(NamedTuple):
    search: Search
    rgd: int
    goals: dict[tuple[Branch, bool], Goal]  # by branch, and whether the instance has to work

    def among(self, branches: Sequence[Branch], is_sound: bool) -> dict[Branch, Goal]:
        """One way of each fork, since few instances can take both."""
        ways = {b[0]: b for b in reversed(branches) if (b, is_sound) in self.goals}
        return {each: self.goals[each, is_sound] for each in reversed(ways.values())}

    def most_of(self, goals: dict[Branch, Goal]) -> tuple[list[Branch], Object | None]:
        """An instance that meets the first goal and as many others as go with it."""
        met: list[Branch] = []
        instance, pending = None, [list(goals)]
        while pending:
            part = pending.pop()
            if found := self._instance(goals[each] for each in (*met, *part)):
                met, instance = met + part, found
            elif len(part) > 1:
                pending += part[len(part) // 2 :], part[: len(part) // 2]
        return met or list(goals), instance

    def _instance(self, goals: Iterator[Goal]) -> Object | None:
        with suppress(GaveUp):
            assumed = [each for goal in goals for each in goal.assumptions(goal.best)]
            return self.search.instance(self.rgd, assumed)
        return None
