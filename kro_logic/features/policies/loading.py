"""Vetting policies: their rules are safe, and agree with their headers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from kro_logic.base.findings import Caution
from kro_logic.base.options import Options
from kro_logic.engine import guard
from kro_logic.engine.clauses import Clause, clauses_of
from kro_logic.engine.guard import Vetted
from kro_logic.engine.program import Program
from kro_logic.engine.syntax import Atom, Function, Pattern, Variable
from kro_logic.engine.terms import Term, Value, quote
from kro_logic.engine.watchdog import Watch, watched
from kro_logic.features.policies.demands import Demands
from kro_logic.features.policies.facts import constant
from kro_logic.features.policies.forbidding import problem_of
from kro_logic.features.policies.helpers import vet_with_helpers
from kro_logic.features.policies.origins import Origins
from kro_logic.features.policies.rewriting import ATTACHMENTS, OF_ABSENCE, REPORTS, Rewritten
from kro_logic.features.policies.slips import slips
from kro_logic.rulebook.checks import Message, Rule, closest
from kro_logic.rulebook.files import ROOT
from kro_logic.rulebook.mistakes import Mistake, RuleError, rule_error
from kro_logic.rulebook.policies import Policy, in_use

PARAMETER = ("parameter", 2)


class Loaded(NamedTuple):
    rule: Rule
    files: list[Vetted]  # its own, and then those of the helpers that it uses
    values: dict[str, tuple[str | int, ...]]
    clauses: list[list[Clause]]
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
        return rule_error(vetted.file, vetted.source, [guard.mistake_at(vetted, atom, problem)])


def load_policies(options: Options) -> tuple[list[Loaded], Demands]:
    policies = in_use(options)
    loaded = watched(partial(_load, policies, options)) if policies else []
    demands = Demands()
    for policy in loaded:
        origins = demands.add(policy.files, policy.values)
        if not policy.is_built_in:
            _report_slips(policy, origins, options.kubernetes_version)
    return loaded, demands


def _load(policies: Sequence[Policy], options: Options, watch: Watch) -> list[Loaded]:
    loaded = []
    for number, policy in enumerate(policies):
        prefix, file = f"p{number}__", policy.rule.file
        values = {name: items or () for name, items in policy.values(options).items()}
        with watch(file):
            files = vet_with_helpers(file, policy.source, prefix, PARAMETER)
            if mistakes := list(_disagreements(policy, files[0], values)):
                raise rule_error(file, policy.source, mistakes)
            clauses = [clauses_of(each.text) for each in files]
            loaded.append(
                Loaded(policy.rule, files, values, clauses, Rewritten(prefix, clauses), [])
            )
    return loaded


def _report_slips(policy: Loaded, origins: Origins, version: str) -> None:
    for vetted, clauses in zip(origins.files, policy.clauses, strict=True):
        found = [
            (each.is_certain, guard.mistake_at(vetted, each.atom, each.problem))
            for each in slips(vetted, clauses, origins, version)
        ]
        if mistakes := [mistake for is_certain, mistake in found if is_certain]:
            raise rule_error(vetted.file, vetted.source, mistakes)
        for _, (line, column, problem) in sorted({*found}):
            policy.notices.append(Caution(f"{vetted.file}:{line}:{column}: {problem}"))


def _disagreements(
    policy: Policy, vetted: Vetted, values: dict[str, tuple[str | int, ...]]
) -> Iterator[Mistake]:
    messages = {message.name: message for message in policy.rule.messages}
    arities = REPORTS | ATTACHMENTS
    for atom in vetted.heads:
        if atom.name in arities and (problem := _head_problem(atom, arities[atom.name], messages)):
            yield guard.mistake_at(vetted, atom, problem)
        elif atom.signature == ("forbid", 3):
            test = atom.args[2]
            is_absence = isinstance(test, Function) and (test.name, len(test.args)) in OF_ABSENCE
            if problem := None if is_absence else problem_of(test, values):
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
