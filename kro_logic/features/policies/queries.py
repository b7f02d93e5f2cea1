"""`query`: the answers to a rule's body, with the places that they stand for."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple, TypeVar

from kro_logic.base.findings import Finding, Span
from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import Paths, path_list
from kro_logic.engine import guard
from kro_logic.engine.guard import Vetted
from kro_logic.engine.syntax import Aggregate, Atom, Comparison, Literal, Variable, names_in
from kro_logic.engine.terms import Term, Value
from kro_logic.engine.watchdog import WorkLost
from kro_logic.features.policies.demands import Demands
from kro_logic.features.policies.program import PolicyProgram
from kro_logic.features.policies.variables import Variables
from kro_logic.model.analysis import Analysis, analyse
from kro_logic.model.batch import Batch
from kro_logic.model.stages import Stage
from kro_logic.project.config import StrPath, load_settings
from kro_logic.rulebook.mistakes import Mistake, RuleError, rule_error
from kro_logic.rulebook.releases import resolve_releases
from kro_logic.rulebook.vocabulary import Sort, predicates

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
    paths: Paths = ".",
    *,
    config: StrPath | bool = True,
    **settings: object,
) -> Answers:
    """Answer a goal such as `container(R, C), absent(C, "resources")`, as `kro-logic query` does.

    `config` and `settings` are those of `check`. Raises `UsageError` for a mistake in the goal.
    """
    listed = path_list(paths)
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
    """The same mistakes, without the head that `answered` put before the goal."""
    goal = source.partition(" :- ")[2]
    shift = len(source) - len(goal)
    moved = (
        each._replace(column=max(each.column - shift * (each.line == 1), 1)) for each in mistakes
    )
    return rule_error(_FILE, goal, moved)


def answered(goal: str, batch: Batch) -> tuple[PolicyProgram, Vetted, dict[str, Sort | None]]:
    """Runs the goal as a rule that derives its variables. Helper rules may follow it."""
    body = goal.strip() + "\n." * (not goal.strip().endswith("."))
    if body == "\n.":
        raise RuleError("the goal is empty; try `template(Resource, Kind)`")
    if "(" not in goal and os.path.exists(goal):
        raise RuleError(f"a goal comes before `{goal}`; try `template(Resource, Kind)`")
    with batch.watch(_FILE):
        vetted = guard.vet(_FILE, f"{ANSWER} :- {body}", predicates(), PREFIX)
        variables = (demands := Demands()).add({vetted: vetted.clauses})
    found = _variables(vetted.clauses[0].body, variables)
    head = f"{ANSWER}(({''.join(name + ',' for name in found)}))"
    vetted = vetted._replace(text=vetted.text.replace(ANSWER, head, 1))
    model = PolicyProgram(batch, demands).derive()
    with batch.watch(_FILE):
        guard.ground(model.program, vetted, {})
    return model, vetted, found


def _variables(body: tuple[Literal, ...], variables: Variables) -> dict[str, Sort | None]:
    """Those that are not local to an aggregate or a condition, each with its sort."""
    names = []
    for each in body:
        if isinstance(each, Atom | Comparison):
            names += names_in(*each.args)
        elif isinstance(each, Aggregate):
            names += names_in(*(side for _, side in each.bounds))
    return {name: variables.sort_of(Variable(name), body) for name in names if name[0] != "_"}


def _cell(model: PolicyProgram, value: Value, sort: Sort | None) -> Cell:
    if isinstance(value, str):
        return Cell(value)
    if sort and sort.holds_id:
        places = (at.span() for at in model.places.locate(value))
        return Cell(model.places.name(value), next(places, None))
    if not isinstance(value, Term):
        return Cell(value)
    if sort and sort.is_cel_type:
        return Cell(model.phrases.type_name(value))
    return Cell({"true": True, "false": False}.get(str(value), str(value)))


def _answers(goal: str, batch: Batch) -> Answers:
    model, _, variables = answered(goal, batch)
    with batch.watch(_FILE):
        found = model.program.atoms(PREFIX + ANSWER, 1)
    cell = cache(partial(_cell, model))
    rows = {tuple(map(cell, row.args, variables.values())) for (row,) in found}
    named = (dict(zip(variables, row, strict=True)) for row in rows)
    precision = {name: sort.precision for name, sort in variables.items() if sort}
    focus = max(reversed(precision), key=precision.__getitem__, default=None)

    def order(row: dict[str, Cell]) -> tuple[object, ...]:
        return (focus and row[focus].span) or (), [(str(v), span or ()) for v, span in row.values()]

    problems = tuple(model.unseen())
    return Answers(tuple(variables), tuple(sorted(named, key=order)), problems, focus)
