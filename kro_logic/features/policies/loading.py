"""Vetting policies: their rules are safe, and agree with their headers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from kro_logic.base.options import Options
from kro_logic.engine import guard
from kro_logic.engine.guard import Vetted
from kro_logic.engine.program import Program
from kro_logic.engine.syntax import Atom, Function, Pattern, Variable
from kro_logic.engine.terms import Term, Value, quote
from kro_logic.engine.watchdog import Watch, watched
from kro_logic.features.policies.demands import Demands
from kro_logic.features.policies.doubts import DOUBTING, doubting_source
from kro_logic.features.policies.facts import constant
from kro_logic.rulebook.checks import Message, Rule, closest
from kro_logic.rulebook.mistakes import Mistake, RuleError, rule_error
from kro_logic.rulebook.policies import Policy, in_use
from kro_logic.rulebook.vocabulary import predicates

# What a policy derives for the report. The first argument of each names a message.
REPORTS = {"finding": 2, "undecided": 2, "forbid": 3}
ATTACHMENTS = {"related": 4, "hint": 3, "candidate": 3}
PARAMETER = ("parameter", 2)


class Loaded(NamedTuple):
    rule: Rule
    vetted: Vetted
    values: dict[str, tuple[str | int, ...]]
    doubting: Loaded | None = None  # the same policy, with its tests widened

    @property
    def readings(self) -> list[Loaded]:
        return [self, self.doubting] if self.doubting else [self]

    @property
    def rows(self) -> dict[str, list[tuple[str, str]]]:
        rows = [(quote(name), constant(v)) for name, items in self.values.items() for v in items]
        return {f"{self.vetted.prefix}parameter": rows}

    def ground(self, program: Program) -> None:
        for each in self.readings:
            guard.ground(program, each.vetted, each.rows)

    def mistake(self, predicate: str, detail: Value, problem: str) -> RuleError:
        """For what shows only in a model: at the first rule that could have derived it."""
        heads = [atom for atom in self.vetted.heads if atom.name == predicate]
        name = getattr(detail, "name", None)
        atom = next((each for each in heads if getattr(each.args[0], "name", 0) == name), heads[0])
        mistake = guard.mistake_at(self.vetted, atom, problem)
        return rule_error(self.vetted.file, self.vetted.source, [mistake])


def load_policies(options: Options) -> tuple[list[Loaded], Demands]:
    policies = in_use(options)
    loaded = watched(partial(_load, policies, options)) if policies else []
    demands = Demands()
    for each in (reading for policy in loaded for reading in policy.readings):
        demands.add(each.vetted, each.values)
    return loaded, demands


def _load(policies: Sequence[Policy], options: Options, watch: Watch) -> list[Loaded]:
    loaded = []
    for number, policy in enumerate(policies):
        file = policy.rule.file
        with watch(file):
            vetted = guard.vet(file, policy.source, predicates(), f"p{number}__", given=[PARAMETER])
        if mistakes := list(_disagreements(policy, vetted)):
            raise rule_error(file, policy.source, mistakes)
        values = {name: items or () for name, items in policy.values(options).items()}
        doubting = None
        if source := doubting_source(vetted):
            with watch(file):
                known = {*predicates(), *DOUBTING}
                widened = guard.vet(file, source, known, f"d{number}__", given=[PARAMETER])
            doubting = Loaded(policy.rule, widened, values)
        loaded.append(Loaded(policy.rule, vetted, values, doubting))
    return loaded


def _disagreements(policy: Policy, vetted: Vetted) -> Iterator[Mistake]:
    messages = {message.name: message for message in policy.rule.messages}
    arities = REPORTS | ATTACHMENTS
    for atom in vetted.heads:
        if atom.name in arities and (problem := _head_problem(atom, arities[atom.name], messages)):
            yield guard.mistake_at(vetted, atom, problem)
    for atom in vetted.uses:
        name = atom.args[0] if atom.signature == PARAMETER else Variable()
        if not isinstance(name, Variable) and name not in policy.parameters:
            problem = f"the header has no `%! parameter {name}: ...`, or its name lacks quotes"
            yield guard.mistake_at(vetted, atom, problem)
    if not any(atom.name in REPORTS for atom in vetted.heads):
        yield Mistake(
            1, 1, "no rule here derives `finding(Message, Place)`, `undecided` or `forbid`"
        )


def _head_problem(atom: Atom, arity: int, messages: dict[str, Message]) -> str | None:
    if len(atom.args) != arity:
        return f"`{atom.name}` takes {arity} arguments, not {len(atom.args)}"
    detail = atom.args[0]
    if isinstance(detail, Variable):
        return None
    if problem := message_problem(detail, messages):
        return problem
    key = {"related": "related", "hint": "help"}.get(atom.name)
    name = atom.args[2] if key else None
    assert isinstance(detail, Function)
    if isinstance(name, Function) and f"{key} {name.name}" not in messages[detail.name].entries:
        return f"the header has no `%! {key} {name.name}: ...` below the message `{detail.name}`"
    return None


def message_problem(detail: Pattern | Term, messages: dict[str, Message]) -> str | None:
    if not isinstance(detail, Term | Function):
        return "the first argument names a message of the header, such as `too_few(Name)`"
    if detail.name not in messages:
        like = closest(detail.name, messages)
        hint = f"did you mean `{like}`?" if like else f"add `%! message {detail.name}...: text`"
        return f"the header declares no message `{detail.name}`; {hint}"
    wanted = len(messages[detail.name].parameters)
    if wanted != len(detail.args):
        return f"the message `{detail.name}` has {wanted} slots to fill, not {len(detail.args)}"
    return None
