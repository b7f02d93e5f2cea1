"""`why`: the derivation of a finding or an answer, as a tree that ends in source lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options, UsageError
from kro_logic.engine.program import Program
from kro_logic.engine.terms import Term
from kro_logic.features.policies import queries
from kro_logic.features.policies.demands import Demands
from kro_logic.features.policies.judging import readings
from kro_logic.features.policies.loading import Loaded, load_policies
from kro_logic.features.policies.passes import passes
from kro_logic.features.policies.program import Places, PolicyProgram
from kro_logic.features.policies.trees import Subject, Tracer, subject_of, texts_of
from kro_logic.model import crds
from kro_logic.model.analysis import Analysis, analyse
from kro_logic.model.batch import Batch
from kro_logic.model.crds import CrdSubject, reported_as, solve_crds
from kro_logic.model.facts.store import Facts
from kro_logic.model.repository import solve_repository
from kro_logic.model.wording import Wording
from kro_logic.project.admission_policies import known_rules
from kro_logic.rulebook.checks import Rule
from kro_logic.schema.simple.origins import Generated

_RULE_NAME = re.compile(r"[a-z][a-z0-9-]*")
_UNTRACED = {
    "admission": "comes from checking one instance, and `check` shows all that there is to it",
    "render": "comes from rendering one instance; `kro-logic render` shows each step",
}
PASSED = "Nothing of that is derived here."
_ALL = re.compile(".*")


class Request(NamedTuple):
    target: str  # a rule's name, or a goal
    line: int | None
    most: int
    in_full: bool


def why(request: Request, paths: list[str], options: Options) -> tuple[list[str], list[Finding]]:
    """The lines to print, and what could not be read. If nothing holds, any start with PASSED."""
    if not _RULE_NAME.fullmatch(request.target):
        return queries.asked(partial(_of_goal, request), paths, options)
    options = replace(options, select=(request.target,), ignore=())
    rule = _rule(request.target, options)
    if rule.stage == "user":
        return queries.asked(partial(_of_policy, request, *load_policies(options)), paths, options)
    if rule.stage not in (*crds.STAGES, "repository"):
        return queries.asked(partial(_of_check, request, rule), paths, options, rule.name)
    analysis = analyse(paths, queries.narrowed(options))
    if rule.stage == "repository":
        subjects = _of_findings(*solve_repository(analysis, options, [rule.file]), rule)
    else:
        subjects = _of_crds(analysis, rule, options)
    return _printed(request, subjects), queries.problems_of(analysis)


def _rule(name: str, options: Options) -> Rule:
    rule = known_rules(options).get(name)
    if rule is None:
        raise UsageError(f"`{name}` is a category; name one of its rules")
    if rule.stage in _UNTRACED:
        raise UsageError(f"`{name}` {_UNTRACED[rule.stage]}")
    if rule.category == "input" or rule.leaves_unchecked:
        raise UsageError(f"`{name}` says what could not be checked, and has no derivation")
    return rule


def _printed(request: Request, found: Iterable[Subject]) -> list[str]:
    subjects = sorted(
        (each for each in found if request.line is None or request.line in each.lines),
        key=lambda each: (not each.lines, each.lines, each.heading),
    )
    lines = []
    for subject in subjects[: request.most]:
        lines += [
            *subject.heading,
            *subject.tree(min(subject.lines, default=0), request.in_full),
            "",
        ]
    if subjects[request.most :]:
        lines.append(
            f"{len(subjects) - request.most} more; choose with `--line`, or raise `--limit`"
        )
    return lines


def _tracer(model: PolicyProgram, own: list[tuple[str, str]]) -> Tracer:
    texts = texts_of([*model.batch.files, *model.files]) + own
    return Tracer(model.program, model.places, texts, own[0][0])


def _of_goal(request: Request, batch: Batch) -> list[str]:
    model, vetted, _ = queries.answered(request.target, batch)
    name, tracer = queries.PREFIX + queries.ANSWER, _tracer(model, [(vetted.file, vetted.text)])
    subjects = []
    for (row,) in sorted(model.program.atoms(name, 1), key=str):
        lines = [at.span().line for each in row.args for at in model.places.locate(each)]
        subjects.append(Subject([], lines, partial(tracer.lines, Term(name, (row,)))))
    return _printed(request, subjects)


def _of_policy(
    request: Request, policies: list[Loaded], demands: Demands, batch: Batch
) -> list[str]:
    (policy,) = policies
    model = PolicyProgram(batch, demands).derive()
    (reading,) = readings(model, policies)
    found = list(reading.findings())
    files = [each.file for each in policy.files]
    texts = [*(each.text for each in policy.files), *policy.rewritten.texts]
    tracer = _tracer(model, [*zip(files * 2, texts, strict=True)])
    asked = {each.atom: each.sought() for each in reading.claims.values() if each.reason}
    subjects = [subject_of(f, partial(tracer.lines, atom)) for atom, f in found]
    for subject, (atom, finding) in zip(subjects, found, strict=True):
        sought = asked.get(atom, []) if finding.undecided else []
        subject.heading.extend(f"  sought {each}" for each in sought)
    if lines := _printed(request, subjects):
        return lines
    lines = _printed(request, passes(model, policy, reading, tracer))
    return [PASSED, "", *lines]


def _of_check(request: Request, rule: Rule, batch: Batch) -> list[str]:
    if rule.stage == "search":
        from kro_logic.features.policies.why_hazards import hazard_subjects

        return _printed(request, hazard_subjects(batch, rule))
    naming = re.compile(
        rf"^[^%\n]*\b({'|'.join(each.name for each in rule.messages)})\b", re.MULTILINE
    )
    if not any(naming.search(text) for _, text in texts_of(batch.files)):
        raise UsageError(
            f"no rule derives `{rule.name}`; `kro-logic explain {rule.name}` describes it"
        )
    solved = batch.facts, batch.program, batch.files
    return _printed(request, _of_findings(*solved, rule, shown=None))


def _of_crds(analysis: Analysis, rule: Rule, options: Options) -> Iterator[Subject]:
    judged = [CrdSubject.of_file(each) for each in analysis.inputs.documents if each.is_crd]
    judged += [
        CrdSubject(each.crd, Generated(each.rgd), True) for each in analysis.rgds if each.crd
    ]
    shown = None if rule.stage in ("crd-rule", "crd-cost") else _ALL  # typing has many helpers
    if judged:
        yield from _of_findings(*solve_crds(judged, options), rule, shown)


def _of_findings(
    facts: Facts,
    program: Program,
    files: Sequence[str],
    rule: Rule,
    shown: re.Pattern[str] | None = _ALL,
) -> Iterator[Subject]:
    wording, places = Wording(facts, program.atoms), Places(facts)
    tracer = Tracer(program, places, texts_of(files), rule.file, shown)
    for detail, where in sorted(program.atoms("finding", 2), key=str):
        for position, at in enumerate(places.locate(where)):
            finding = wording.finding(detail, where, at, position)
            if (reported_as(finding) if rule.stage in crds.STAGES else finding.rule) == rule.name:
                yield subject_of(finding, partial(tracer.lines, Term("finding", (detail, where))))
