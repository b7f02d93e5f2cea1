"""`query`: the answers to a rule's body, with the places that they stand for."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeVar

from kro_logic.base.findings import Finding, Span
from kro_logic.base.options import Options, UsageError
from kro_logic.engine import guard, syntax
from kro_logic.engine.guard import Vetted
from kro_logic.engine.terms import Term, Value
from kro_logic.engine.watchdog import WorkLost
from kro_logic.features.policies.demands import Demands
from kro_logic.features.policies.program import PolicyProgram
from kro_logic.model.analysis import Analysis, analyse
from kro_logic.model.batch import Batch, Watch
from kro_logic.model.stages import Stage
from kro_logic.project.config import StrPath, load_settings
from kro_logic.rulebook.mistakes import Mistake, RuleError, rule_error
from kro_logic.rulebook.releases import resolve_releases
from kro_logic.rulebook.vocabulary import Predicate, predicates

Result = TypeVar("Result")

PREFIX, ANSWER = "q__", "answer"
_FILE = "query"


class Cell(NamedTuple):
    """An id is given by its name, with its place. Other terms are given as clingo writes them."""

    value: str | int | bool
    span: Span | None = None


@dataclass(frozen=True, slots=True)
class Answers:
    """`problems` say what could not be read or seen, and so may be missing from `rows`."""

    variables: tuple[str, ...]
    rows: tuple[dict[str, Cell], ...]
    problems: tuple[Finding, ...] = ()
    focus: str | None = None  # the variable whose places are the narrowest

    def __iter__(self) -> Iterator[dict[str, Cell]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


class Question(Stage[Result]):
    """Work on one program that holds all the RGDs of a run."""

    is_watched = True

    def __init__(self, work: Callable[[Batch], Result], with_nested: bool) -> None:
        self._work = work
        self.needs = "all_and_nested" if with_nested else "all"

    def run(self, batch: Batch) -> Iterable[Result]:
        return [self._work(batch)]


def query(
    goal: str,
    paths: StrPath | Sequence[StrPath] = ".",
    *,
    config: StrPath | bool = True,
    **settings: object,
) -> Answers:
    """Answer a goal such as `container(R, C), absent(C, "resources")`, as `kro-logic query` does.

    `config` and `settings` are those of `check`. Raises `UsageError` for a mistake in the goal.
    """
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return answers(goal, listed, load_settings(listed, config, **settings).options)


def answers(goal: str, paths: Sequence[StrPath], options: Options) -> Answers:
    found, problems = asked(partial(_answers, goal), paths, options)
    return replace(found, problems=(*problems, *found.problems))


def narrowed(options: Options, rule: str = "refusal") -> Options:
    """A question sees the first of the releases, and needs no check but the one it is about."""
    releases, _ = resolve_releases(options)
    return replace(options, kro_versions=releases[:1], select=(rule,), ignore=(), rules=())


def problems_of(analysis: Analysis) -> list[Finding]:
    """What could not be read, and the first refusal of each RGD, of which less is known."""
    refusals = ((f for f in each.findings if f.category == "refusal") for each in analysis.rgds)
    return [each for each in analysis.findings if each.category == "input"] + [
        replace(first, severity="warning", message=f"kro refuses this RGD: {first.message}")
        for found in refusals
        if (first := next(found, None))
    ]


def asked(
    work: Callable[[Batch], Result],
    paths: Sequence[StrPath],
    options: Options,
    rule: str | None = None,
) -> tuple[Result, list[Finding]]:
    """Its result, and the findings that tell what could not be read.

    Unless it is about a built-in `rule`, it sees the project's RGDs that are nested in these.
    """
    question = Question(work, with_nested=not rule)
    try:
        analysis = analyse(paths, narrowed(options, rule or "refusal"), stages=[question])
    except WorkLost as error:
        raise UsageError(f"{error}; ask about fewer files") from None
    except RuleError as error:
        if error.placed and error.placed[0] == _FILE:
            raise _within_goal(*error.placed[1:]) from None
        raise
    problems = problems_of(analysis)
    if not analysis.rgds:
        reasons = (f"\nnote: {each.span.file}: {each.message}" for each in problems[:3])
        raise UsageError(f"no RGD in `{'`, `'.join(map(str, paths))}`{''.join(reasons)}")
    return analysis.results_of(question)[0], problems


def _within_goal(source: str, mistakes: list[Mistake]) -> RuleError:
    """The same mistakes, without the head that `vetted_goal` put before the goal."""
    goal = source.partition(" :- ")[2]
    shift = len(source) - len(goal)
    moved = (
        each._replace(column=max(each.column - shift * (each.line == 1), 1)) for each in mistakes
    )
    return rule_error(_FILE, goal, moved)


def vetted_goal(goal: str, watch: Watch) -> tuple[Vetted, list[str]]:
    """The goal as a rule that derives its variables. Helper rules may follow it."""
    body = goal.strip() + "\n." * (not goal.strip().endswith("."))
    if body == "\n.":
        raise RuleError("the goal is empty; try `template(Resource, Kind)`")
    if "(" not in goal and os.path.exists(goal):
        raise RuleError(f"a goal comes before `{goal}`; try `template(Resource, Kind)`")
    with watch(_FILE):
        source = guard.vet(_FILE, f"{ANSWER} :- {body}", predicates(), PREFIX).source
        rule = syntax.parse(source, print)[0]
        variables = [name for name in syntax.global_variables(rule) if name[0] != "_"]
        source = f"{ANSWER}(({''.join(name + ',' for name in variables)})) :- {body}"
        return guard.vet(_FILE, source, predicates(), PREFIX), variables


def cell(model: PolicyProgram, value: Value, predicate: Predicate | None, position: int) -> Cell:
    """`predicate` and `position` say where the value stood, and so whether it is an id."""
    if isinstance(value, str):
        return Cell(value)
    if predicate and predicate.holds_id(position):
        places = (at.span() for at in model.places.locate(value))
        return Cell(model.places.name(value), next(places, None))
    if not isinstance(value, Term):
        return Cell(value)
    if predicate and predicate.holds_cel_type(position):
        return Cell(model.phrases.type_name(value))
    return Cell({"true": True, "false": False}.get(str(value), str(value)))


def _answers(goal: str, batch: Batch) -> Answers:
    vetted, variables = vetted_goal(goal, batch.watch)
    demands = Demands()
    demands.add([vetted])
    model = PolicyProgram(batch, demands).derive()
    roles: dict[str, tuple[Predicate | None, int]] = dict.fromkeys(variables, (None, 0))
    for atom in reversed(vetted.uses):
        for position, argument in enumerate(atom.args):
            if isinstance(argument, syntax.Variable) and atom.signature in predicates():
                roles[argument.name] = predicates()[atom.signature], position
            elif isinstance(argument, syntax.Function) and argument.name == "read":
                for inner in argument.args[:1]:
                    if isinstance(inner, syntax.Variable):
                        roles[inner.name] = predicates()["resource", 3], 0
    with batch.watch(_FILE):
        guard.ground(model.program, vetted, {})
        found = model.program.atoms(PREFIX + ANSWER, 1)
    rows = {
        tuple(cell(model, v, *roles[name]) for name, v in zip(variables, row.args, strict=True))
        for (row,) in found
    }
    named = (dict(zip(variables, row, strict=True)) for row in rows)
    precision = {
        name: p.precision(at) for name, (p, at) in roles.items() if p and name in variables
    }
    focus = max(reversed(precision), key=precision.__getitem__, default=None)

    def order(row: dict[str, Cell]) -> tuple[object, ...]:
        return (focus and row[focus].span) or (), [(str(v), span or ()) for v, span in row.values()]

    problems = tuple(model.unseen())
    return Answers(tuple(variables), tuple(sorted(named, key=order)), problems, focus)
