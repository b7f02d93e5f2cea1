"""The findings of `check` in one file, and the actions that go with them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity

from kro_logic.base.findings import Edit, Finding, Span
from kro_logic.catalog.definitions import own_definition
from kro_logic.lsp.session import Session
from kro_logic.model.analysis import Analysis, analyse_inputs
from kro_logic.model.context import in_context
from kro_logic.report.ignores import MARKER, Ignores
from kro_logic.report.text import advice
from kro_logic.source.document import Document
from kro_logic.source.lines import LINE_BREAK, lines_of
from kro_logic.source.yaml_reader import parse

SOURCE = "kro-logic"
AT_ONCE = ("refusal", "input")  # the categories that do not wait for the search

_SEVERITIES = {
    "error": DiagnosticSeverity.Error,
    "warning": DiagnosticSeverity.Warning,
    "note": DiagnosticSeverity.Information,
}


class Problem(NamedTuple):
    finding: Finding
    diagnostic: types.Diagnostic


def refusals(session: Session) -> list[Problem] | None:
    """None for a file that is no concern of kro's."""
    return session.in_a_fork(partial(_refusals, session))


def _refusals(session: Session) -> list[Problem] | None:
    project = session.project
    inputs = project.read([session.file])
    analysis = analyse_inputs(inputs, project.verdict_options, memory=project.memory)
    problems = _problems(analysis, session)
    return problems and [each for each in problems if each.finding.category in AT_ONCE]


def everything(session: Session) -> list[Problem] | None:
    """The file is checked with those that share a kind or a name with it."""
    project, file = session.project, session.file
    inputs, catalog = in_context(
        project.read([file]), project.type_options, project.memory.schema_files
    )
    kinds = [each.kind for each in map(own_definition, inputs.documents) if each]
    for each in inputs.documents:
        if isinstance(catalog.lookup(each.api_version, each.kind, file), Document):
            kinds.append(each.kind)
    names = [each.name for each in inputs.documents if each.is_rgd]
    related = project.read(sorted({file, *project.mentioning(kinds, names)}))
    return _problems(project.checker.judge(related, project.memory), session)


def _problems(analysis: Analysis, session: Session) -> list[Problem] | None:
    file, report = session.file, session.project.checker.report(analysis)
    found = []
    for finding in report.findings:
        # What went unchecked is told once in a run, and each file that it touches must show it.
        others = [each.span for each in finding.related if report.leaves_unchecked(finding)]
        if span := next((each for each in (finding.span, *others) if each.file == file), None):
            found.append(replace(finding, span=span))
    is_judged = found or any(each.file == file for each in report.documents)
    if not is_judged or session.project.is_excluded(file):
        return None
    return [Problem(each, _diagnostic(each, session)) for each in found]


def _diagnostic(finding: Finding, session: Session) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(session.location(span), message)
        for span, message in finding.related
    ]
    return types.Diagnostic(
        session.range(finding.span),
        "\n".join([finding.message, *advice(finding, with_related=False)]),
        _SEVERITIES[finding.severity],
        finding.rule,
        source=SOURCE,
        related_information=related or None,
    )


def carried_over(problems: list[Problem], old: str, new: str) -> Iterator[Problem]:
    """A hazard moves with its lines until the next search, lest it flicker, unless they change."""
    problems = [each for each in problems if each.finding.category not in AT_ONCE]
    before, after = (LINE_BREAK.split(text) if problems else [] for text in (old, new))
    same_above = sum(takewhile(bool, map(eq, before, after)))
    for finding, diagnostic in problems:
        span, start, end = finding.span, diagnostic.range.start, diagnostic.range.end
        down = 0 if end.line < same_above else len(after) - len(before)
        first, last = start.line + down, end.line + down
        if first >= 0 and before[start.line : end.line + 1] == after[first : last + 1]:
            moved = copy(diagnostic)
            moved.range = types.Range(
                types.Position(first, start.character), types.Position(last, end.character)
            )
            span = span._replace(line=span.line + down, end_line=span.end_line + down)
            yield Problem(replace(finding, span=span, fix=None), moved)


def actions(problems: list[Problem], session: Session) -> list[types.CodeAction]:
    def action(title: str, problem: Problem, edits: tuple[Edit, ...]) -> types.CodeAction:
        changes: dict[str, list[types.TextEdit]] = {}
        for edit in edits:
            changes.setdefault(session.state.uri(edit.span.file), []).append(session.edit(edit))
        fix = types.CodeActionKind.QuickFix
        return types.CodeAction(title, fix, [problem.diagnostic], edit=types.WorkspaceEdit(changes))

    fixes, ignores = [], {}
    for problem in problems:
        finding = problem.finding
        if fix := finding.fix:
            fixes.append(action(fix.message[:1].upper() + fix.message[1:], problem, fix.edits))
            fixes[-1].is_preferred = fix.safe
        if comment := next(_ignore_comments(finding, session.text), None):
            ignores[comment] = action(f"Ignore `{finding.rule}` here", problem, (comment,))
    return [*fixes, *ignores.values()]


def _ignore_comments(finding: Finding, text: str) -> Iterator[Edit]:
    """Above its line or, where that is part of a string, above the line that holds it."""
    file, lines, depth = finding.span.file, lines_of(text), len(text)
    line_break = LINE_BREAK.search(text)
    moved = replace(finding, span=finding.span._replace(line=finding.span.line + 1))
    for number in () if file.endswith(".json") else range(finding.span.line, 0, -1):
        indentation = re.match(r" *(?=\S)", lines.line(number))
        if indentation and len(indentation[0]) < depth:
            depth, start = len(indentation[0]), lines.offset(number, 1)
            comment = f"{indentation[0]}# {MARKER} ignore[{finding.rule}]"
            comment += line_break[0] if line_break else "\n"
            changed = text[:start] + comment + text[start:]
            if Ignores(file, changed).hides(moved) and _data(changed) == _data(text):
                yield Edit(Span(file, number, 1, number, 1), comment)


def _data(text: str) -> list[object]:
    return [document.data for document in parse("", text).documents]
