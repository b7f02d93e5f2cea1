"""Findings for people: in full, as rustc writes them, or one a line."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from kro_logic.base.findings import Finding, Fix, Span
from kro_logic.base.terminal import Paint, counted, printable
from kro_logic.report.snippets import Mark, excerpt, snippet, window
from kro_logic.report.sources import Sources
from kro_logic.source.edits import edited
from kro_logic.source.lines import LINE_BREAK

_MOST_RELATED = 5


def full_text(findings: Iterable[Finding], sources: Sources, colour: bool = False) -> str:
    paint = Paint(colour)
    return "".join("\n".join(_finding(finding, sources, paint)) + "\n\n" for finding in findings)


def concise_text(findings: Iterable[Finding], colour: bool = False) -> str:
    paint = Paint(colour)
    return "".join(f"{place(finding.span)}: {_headline(finding, paint)}\n" for finding in findings)


def place(span: Span) -> str:
    # At the start of a line in a CI log, `::` would open a workflow command.
    folder = "./" if span.file.lstrip().startswith("::") else ""
    return f"{folder}{printable(span.file)}:{span.line}:{span.column}"


def advice(finding: Finding, with_related: bool = True, with_witness: bool = True) -> list[str]:
    """What a format with no source lines says below the message, as plain lines."""
    related = [f"{place(span)}: {message}" for span, message in finding.related[:_MOST_RELATED]]
    fix = [f"{_fix_title(finding.fix)}: {finding.fix.message}"] if finding.fix else []
    lines = [*(related if with_related else ()), *(f"help: {text}" for text in finding.help), *fix]
    if with_witness and finding.witness is not None:
        lines += ["witness:", *witness_lines(finding)]
    return [printable(line) for line in lines]


def _headline(finding: Finding, paint: Paint) -> str:
    kind = paint(finding.severity, f"{finding.severity}[{printable(finding.rule)}]")
    return kind + paint("strong", f": {printable(finding.message)}")


def _finding(finding: Finding, sources: Sources, paint: Paint) -> Iterator[str]:
    marks: dict[str, list[Mark]] = defaultdict(list)
    own = sources.narrowed(finding.span)
    marks[own.file].append(Mark(own, finding.label, finding.severity))
    for span, message in finding.related[:_MOST_RELATED]:
        marks[span.file].append(Mark(span, message, "frame"))
    spans = [mark.span for group in marks.values() for mark in group]
    spans += [edit.span for edit in finding.fix.edits] if finding.fix else []
    gutter = len(str(max(span.end_line for span in spans)))
    margin = " " * gutter

    yield _headline(finding, paint)
    for position, (file, group) in enumerate(marks.items()):
        if position:
            yield paint("frame", f"{margin} |")
        yield f"{margin}{paint('frame', ':::' if position else '-->')} {place(group[0].span)}"
        group = [mark for mark in group if mark.span != Span.unquoted(file, mark.span.line)]
        if group and sources.lines(file).text:
            yield from snippet(sources.lines(file), group, gutter, paint)

    def note(title: str, text: str) -> str:
        return f"{margin} {paint('frame', '=')} {paint('strong', title)}: {printable(text)}"

    notes = [note("help", text) for text in finding.help]
    if (more := len(finding.related) - _MOST_RELATED) > 0:
        notes.insert(
            0, note("note", f"and {counted(more, 'more place')}, listed by `--format json`")
        )
    if finding.fix:
        notes.append(note(_fix_title(finding.fix), finding.fix.message))
        notes += [
            f"{paint('frame', f'{number:>{gutter}}')} {paint('added', f'+ {line}')}"
            for number, line in fixed_lines(finding.fix, sources, shorten=True)
        ]
    if finding.witness is not None:
        # No frame beside it, so that it can be pasted as it stands.
        notes += [note("witness", "this instance shows it"), ""]
        notes += [f"{margin}   {line}" for line in witness_lines(finding)]
    if notes:
        yield paint("frame", f"{margin} |")
        yield from notes


def _fix_title(fix: Fix) -> str:
    return "fix" if fix.safe else "unsafe fix"


def witness_lines(finding: Finding) -> list[str]:
    from kro_logic.source.yaml_writer import to_yaml

    text = to_yaml(finding.witness)
    if finding.edited:
        text += f"--- # edited to\n{to_yaml(finding.edited)}"
    return [printable(line) for line in text.rstrip("\n").split("\n")]


def fixed_lines(fix: Fix, sources: Sources, shorten: bool = False) -> list[tuple[int, str]]:
    """The lines from a fix's first edit to its last, as they will read, with their numbers."""
    if not fix.edits:
        return []
    first = min(edit.span for edit in fix.edits)
    edits = [edit for edit in fix.edits if edit.span.file == first.file]
    lines, last = sources.lines(first.file), max(edit.span.end_line for edit in edits)
    text = edited(lines, edits, lines.offset(first.line, 1), lines.offset(last + 1, 1))
    fixed = LINE_BREAK.split(text.rstrip("\r\n"))
    if shorten:
        focuses = [first.column - 1] + [0] * (len(fixed) - 1)
        fixed = [excerpt(line, *window(line, at)) for line, at in zip(fixed, focuses, strict=True)]
    return list(enumerate(fixed, first.line))
