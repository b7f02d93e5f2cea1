"""Why a policy found nothing: what was proved, and where each of its rules stopped."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from kro_logic.engine.syntax import (
    Atom,
    Clause,
    Comparison,
    Function,
    Pattern,
    Variable,
    name_of,
    names_in,
    names_of,
    spelt,
)
from kro_logic.engine.terms import Term, Value, encode
from kro_logic.features.policies.findings import Reading
from kro_logic.features.policies.loading import Loaded
from kro_logic.features.policies.program import PolicyProgram
from kro_logic.features.policies.trees import Subject, Tracer, short
from kro_logic.report.text import place

_PART = "reached"


def passes(
    model: PolicyProgram, policy: Loaded, reading: Reading, tracer: Tracer
) -> Iterator[Subject]:
    for claim in (each for each in reading.claims.values() if each.verdict == "passed"):
        how = [f"  no instance meets this, {each}" for each in claim.sought()]
        for finding in reading.told(claim):
            heading = [f"{place(finding.span)}: proved false: {finding.message}"]
            heading += how or ["  what is written rules it out"]
            yield Subject(heading, [finding.span.line], partial(_tree, tracer, claim.atom))
    told = {place for _, place in reading.claims} | {
        atom.args[-1] for atom, _ in reading.findings()
    }
    for number, clause in enumerate(policy.files[0].clauses):
        if clause.head.name in ("finding", "forbid"):
            yield from _stops(model, policy, clause, f"{_PART}{number}", told)


def _tree(tracer: Tracer, atom: Term, near: int, in_full: bool) -> Iterable[str]:
    return tracer.lines(atom, near, False) if in_full else ()


def _stops(
    model: PolicyProgram, policy: Loaded, clause: Clause, name: str, told: set[Value]
) -> Iterator[Subject]:
    """Each way to meet the first atoms of a rule that goes no further."""
    atoms, tests, constants = [], [], dict[str, Pattern]()
    for each in clause.body:
        match each:
            case Comparison("=", (Variable(own), str() | int() as constant)):
                constants[own] = constant
            case Atom():
                atoms.append(each)
            case _:
                tests.append(str(each))
    atoms = [atom.changed(lambda each: constants.get(each.name, each)) for atom in atoms]
    variables, rules = [list[str]()], []
    for size, atom in enumerate(atoms, 1):
        if any(not name_of(each) and names_in(each) for each in atom.args):
            return  # arithmetic may need what a later atom binds
        variables.append([*variables[-1], *sorted(names_of(atom) - {*variables[-1]})])
        body = ",".join(map(str, atoms[:size]))
        rules.append(f"{name}({size},({''.join(f'{each},' for each in variables[-1])})) :- {body}.")
    with model.batch.watch(policy.rule.file):
        model.program.control.add(name, [], "\n".join(rules))
        model.program.ground((), {}, name)
    met = {(size, row.args) for size, row in model.program.atoms(name, 2)} | {(0, ())}
    extended = {(size - 1, row[: len(variables[size - 1])]) for size, row in met if size}
    places = policy.rewritten.variables.places_in(atoms)
    for size, row in sorted(met - extended, key=str):
        values = dict(zip(variables[size], row, strict=True))
        located = [values[each] for each in variables[size] if each in places]
        if told.intersection(located[-1:]) or (size == len(atoms) and told.intersection(located)):
            continue

        def said(pattern: Pattern, values: dict[str, Value] = values) -> str:
            if isinstance(pattern, Function) and pattern.args:
                inner = ", ".join(said(each) for each in pattern.args)
                return f"{pattern.name}({inner})"
            if (own := name_of(pattern)) not in values:
                return spelt(pattern)
            return f"<{model.places.name(values[own])}>" if own in places else encode(values[own])

        shown = [said(Function(atom.name, atom.args)) for atom in atoms[: size + 1]]
        failing = shown.pop() if size < len(atoms) else ", ".join(tests).replace(policy.prefix, "")
        spans = [at.span() for each in located[-1:] for at in model.places.locate(each)]
        where = f"{place(spans[0])}: " if spans else ""
        heading = [f"{where}the rule at {short(policy.rule.file)}:{clause.head.line} is not met"]
        heading += [*(f"  holds: {each}" for each in shown), f"  never: {failing}"]
        yield Subject(heading, [each.line for each in spans], lambda _line, _all: ())
