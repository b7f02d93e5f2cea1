"""`why`: the derivation of a finding or an answer, as a tree that ends in source lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kro_logic.diagnostics import catalog
from kro_logic.diagnostics.catalog import Rule
from kro_logic.diagnostics.text import place
from kro_logic.diagnostics.wording import Wording
from kro_logic.engine import guard
from kro_logic.engine.derivation import Derivations
from kro_logic.engine.terms import Term
from kro_logic.engine.watchdog import Watch
from kro_logic.options import Options, UsageError
from kro_logic.policies import queries
from kro_logic.policies.demands import Demands
from kro_logic.policies.findings import Reading
from kro_logic.policies.loading import REPORTS, Loaded, load_policies
from kro_logic.policies.model import Model
from kro_logic.policies.trees import Tree

_RULE_NAME = re.compile(r"[a-z][a-z0-9-]*")
_TRACEABLE = ("cel", "rgd", "user")


class Request(NamedTuple):
    target: str  # a rule's name, or a goal
    line: int | None
    most: int
    in_full: bool


class _Subject(NamedTuple):
    atom: Term
    title: str
    lines: list[int]


def why(request: Request, scene: queries.Scene, options: Options) -> list[str]:
    """The lines to print; none if the target does not hold."""
    policies: list[Loaded] = []
    demands, rule = Demands(), None
    if _RULE_NAME.fullmatch(request.target):
        options = replace(options, select=(request.target,), ignore=())
        catalog.selected(options)  # refuses an unknown name
        rule = catalog.known_rules(options).get(request.target)
        if rule is None or rule.stage not in _TRACEABLE or rule.category == "input":
            raise UsageError(
                f"`{request.target}` is not derived from the RGD's own facts; `why` traces "
                "policies, and the rules about an RGD's expressions, types and templates"
            )
        if rule.stage == "user":
            policies, demands = load_policies(options)
        else:
            scene = scene._replace(options=replace(scene.options, select=(rule.name,)))
    return queries.asked(partial(_why, request, scene, rule, policies, demands), scene)


def _why(
    request: Request,
    scene: queries.Scene,
    rule: Rule | None,
    policies: list[Loaded],
    demands: Demands,
    watch: Watch,
) -> list[str]:
    own = [policy.vetted for policy in policies]
    if rule is None:
        own.append(queries.vetted_goal(request.target, watch)[0])
        demands.add(own[0])
    model = Model(scene.subjects, scene.options, demands).derive()
    for vetted in own:
        with watch(vetted.file):
            guard.ground(model.program, vetted, policies[0].rows if policies else {})
    if policies:
        found = _of_policy(model, policies[0])
    else:
        found = _of_check(model, rule) if rule else _of_goal(model)
    subjects = sorted(
        (each for each in found if request.line is None or request.line in each.lines),
        key=lambda each: (each.lines, each.title, str(each.atom)),
    )
    shown = subjects[: request.most]
    texts = {file: Path(file).read_text("utf-8") for file in (*model.batch.files, *model.files)}
    texts |= {vetted.file: vetted.text for vetted in own}
    steps = Derivations(model.program, texts).steps(each.atom for each in shown)
    lines = []
    for subject in shown:
        tree = Tree(model, steps, rule.file if rule else own[0].file, request.in_full)
        lines += [
            *filter(None, [subject.title]),
            *tree.lines(subject.atom, min(subject.lines, default=0)),
            "",
        ]
    if left := len(subjects) - len(shown):
        lines.append(f"{left} more; choose with `--line`, or raise `--limit`")
    return lines


def _of_policy(model: Model, policy: Loaded) -> Iterator[_Subject]:
    reading = Reading(model, policy)
    for name, arity in REPORTS.items():
        for arguments in reading.atoms(name, arity):
            for finding in reading.worded(name, *arguments[:2]):
                title = f"{place(finding.span)}: {name}: {finding.message}"
                atom = Term(policy.vetted.prefix + name, arguments)
                yield _Subject(atom, title, [finding.span.line])


def _of_check(model: Model, rule: Rule) -> Iterator[_Subject]:
    wording = Wording(model.batch.facts, model.program.atoms)
    names = {message.name for message in rule.messages}
    for detail, where in model.program.atoms("finding", 2):
        for position, at in enumerate(model.places.locate(where) if detail.name in names else ()):
            finding = wording.finding(detail, where, at, position)
            title = f"{place(finding.span)}: {finding.message}"
            yield _Subject(Term("finding", (detail, where)), title, [finding.span.line])


def _of_goal(model: Model) -> Iterator[_Subject]:
    name = queries.PREFIX + queries.ANSWER
    for (row,) in model.program.atoms(name, 1):
        lines = [at.span().line for each in row.args for at in model.places.locate(each)]
        yield _Subject(Term(name, (row,)), "", lines)
