"""Vetting policies: their rules are safe, and agree with their headers."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from kro_logic.base.findings import Caution
from kro_logic.base.options import Options
from kro_logic.engine import guard
from kro_logic.engine.guard import Problem, Vetted
from kro_logic.engine.program import Program
from kro_logic.engine.syntax import Atom, Function, Pattern, Variable
from kro_logic.engine.terms import Term, Value, quote
from kro_logic.engine.watchdog import Watch, watched
from kro_logic.features.policies.demands import Demands
from kro_logic.features.policies.facts import constant
from kro_logic.features.policies.forbidding import problem_of
from kro_logic.features.policies.rewriting import (
    ATTACHMENTS,
    OF_ABSENCE,
    REPORTS,
    Rewritten,
    in_full,
)
from kro_logic.features.policies.slips import slips
from kro_logic.rulebook.checks import Message, Rule, closest
from kro_logic.rulebook.files import ROOT
from kro_logic.rulebook.mistakes import RuleError, read_source, rule_error
from kro_logic.rulebook.policies import Policy, in_use, is_helper_file
from kro_logic.rulebook.vocabulary import predicates

PARAMETER = ("parameter", 2)


class Loaded(NamedTuple):
    rule: Rule
    files: list[Vetted]  # its own, and then those of the helpers that it uses
    values: dict[str, tuple[str | int, ...]]
    rewritten: Rewritten
    notices: list[Caution]

    @property
    def prefix(self) -> str:
        return self.files[0].prefix

    @property
    def is_built_in(self) -> bool:
        return self.rule.file.startswith(ROOT)

    @property
    def asks_what_is_known(self) -> bool:
        names = (atom.name for vetted in self.files for atom in vetted.uses)
        return not {"open_ended", "undetermined"}.isdisjoint(names)

    @property
    def rows(self) -> dict[str, list[tuple[str, str]]]:
        rows = [(quote(name), constant(v)) for name, items in self.values.items() for v in items]
        return {f"{self.prefix}parameter": rows}

    def ground(self, program: Program, others: Sequence[Loaded] = ()) -> None:
        """Each step costs time, so `others` that need no watching of their own may share it."""
        policies = (self, *others)
        texts = [t for p in policies for t in (*(f.text for f in p.files), *p.rewritten.texts)]
        for text in texts[1:]:
            program.control.add(f"{self.prefix}rules", [], text)
        guard.ground(program, self.files[0], {n: r for p in policies for n, r in p.rows.items()})

    def mistake(self, predicate: str, detail: Value, problem: str) -> RuleError:
        """For what shows only in a model: at the first rule that could have derived it."""
        vetted = self.files[0]
        heads = [atom for atom in vetted.heads if atom.name == predicate]
        name = getattr(detail, "name", None)
        atom = next((each for each in heads if getattr(each.args[0], "name", 0) == name), heads[0])
        return rule_error(
            vetted.file, vetted.source, [guard.mistake_at(vetted.source, atom, problem)]
        )


def load_policies(options: Options) -> tuple[list[Loaded], Demands]:
    policies = in_use(options)
    return watched(partial(_load, policies, options)) if policies else ([], Demands())


def _load(policies: list[Policy], options: Options, watch: Watch) -> tuple[list[Loaded], Demands]:
    loaded, demands = [], Demands()
    for number, policy in enumerate(policies):
        values = {name: items or () for name, items in policy.values(options).items()}
        with watch(policy.rule.file):
            files = _vetted(policy, f"p{number}__")
            files[0].refuse(_disagreements(policy, files[0], values))
            clauses = {each: list(map(in_full, each.clauses)) for each in files}
            variables = demands.add(clauses, values)
            rewritten = Rewritten(files[0].prefix, [*clauses.values()], variables)
        loaded.append(own := Loaded(policy.rule, files, values, rewritten, []))
        for vetted in () if own.is_built_in else files:
            found = {*slips(clauses[vetted], variables, options.kubernetes_version)}
            vetted.refuse(each[:2] for each in found if each.is_certain)
            placed = sorted({guard.mistake_at(vetted.source, *each[:2]) for each in found})
            own.notices.extend(Caution("{}:{}:{}: {}".format(vetted.file, *at)) for at in placed)
    return loaded, demands


def _vetted(policy: Policy, prefix: str) -> list[Vetted]:
    """The policy, and the files of helpers that it uses. Each may use those named before it."""
    folder = os.path.dirname(policy.rule.file)
    beside = (os.path.join(folder, name) for name in sorted(os.listdir(folder or ".")))
    shared, given = [], {PARAMETER}
    for file in filter(is_helper_file, beside):
        vetted = guard.vet(file, read_source(file), predicates(), prefix, given=given)
        vetted.refuse(
            (head, f"a file of helpers has no messages, so it cannot derive `{head.name}`")
            for head in vetted.heads
            if head.name in REPORTS | ATTACHMENTS
        )
        given |= {head.signature for head in vetted.heads}
        shared.append(vetted)
    files = [guard.vet(policy.rule.file, policy.source, predicates(), prefix, given=given)]
    for vetted in reversed(shared):
        used = {atom.signature for each in files for atom in each.uses}
        files += [vetted] * any(head.signature in used for head in vetted.heads)
    return files


def _disagreements(
    policy: Policy, vetted: Vetted, values: dict[str, tuple[str | int, ...]]
) -> Iterator[Problem]:
    messages = {message.name: message for message in policy.rule.messages}
    arities = REPORTS | ATTACHMENTS
    for atom in vetted.heads:
        if atom.name in arities and (problem := _head_problem(atom, arities[atom.name], messages)):
            yield atom, problem
        elif atom.signature == ("forbid", 3):
            test = atom.args[2]
            is_absence = isinstance(test, Function) and (test.name, len(test.args)) in OF_ABSENCE
            if problem := None if is_absence else problem_of(test, values):
                yield atom, problem
    for atom in vetted.uses:
        name = atom.args[0] if atom.signature == PARAMETER else Variable()
        if not isinstance(name, Variable) and name not in policy.parameters:
            problem = f"the header has no `%! parameter {name}: ...`, or its name lacks quotes"
            yield atom, problem
    if not any(atom.name in REPORTS for atom in vetted.heads):
        problem = "no rule here derives `finding(Message, Place)`, `undecided` or `forbid`"
        yield Atom("", (), 1, 1), problem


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


def message_problem(detail: Pattern | Value, messages: dict[str, Message]) -> str | None:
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
