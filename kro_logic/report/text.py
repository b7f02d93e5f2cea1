"""Findings for people: as rustc writes them, in full or in groups, or one a line."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import starmap

from kro_logic.base.findings import GRAVEST_FIRST, Edit, Finding, Fix, Span
from kro_logic.base.terminal import Paint, counted, printable
from kro_logic.report.snippets import Mark, excerpt, snippet, window
from kro_logic.report.sources import Sources
from kro_logic.source.edits import edited
from kro_logic.source.lines import LINE_BREAK

_MOST_RELATED = 5
_MOST_CHANGED = 3  # lines of a fix, in a brief finding
_LONGEST_WITNESS = 800


def full_text(findings: Iterable[Finding], sources: Sources, colour: bool = False) -> str:
    paint = Paint(colour)
    return "".join("\n".join(_finding(finding, sources, paint)) + "\n\n" for finding in findings)


def grouped_text(
    findings: Sequence[Finding], sources: Sources, colour: bool = False, verbose: bool = False
) -> str:
    """A document's findings of one rule stand together. Errors come last, where the eye lands."""
    findings = sorted(
        findings, key=lambda each: (-GRAVEST_FIRST.index(each.severity), _spans_run(each))
    )
    if verbose:
        return full_text(findings, sources, colour)
    groups: dict[object, list[Finding]] = defaultdict(list)
    for each in findings:
        document = None if _spans_run(each) else (each.span.file, each.document)
        groups[each.rule, each.severity, document, each.listed and each.listed.heading].append(each)
    paint, text, is_short = Paint(colour), [], False
    for group in groups.values():
        is_list, brief = bool(group[0].listed and group[1:]), group[0].severity != "error"
        lines = _list(group, paint) if is_list else _sharing_help(group, sources, paint, brief)
        text.append("\n".join(lines) + "\n\n")
        is_short |= is_list or (brief and any(each.related or each.witness for each in group))
    return "".join(text) + "`--verbose` shows each finding in full.\n" * is_short


def _spans_run(finding: Finding) -> bool:
    return bool(finding.listed and finding.listed.spans_run)


def _sharing_help(
    group: Sequence[Finding], sources: Sources, paint: Paint, brief: bool
) -> Iterator[str]:
    """Each line of help is given once, with the last finding that has it."""
    last = {text: each for each in group for text in each.help}
    gutter = _gutter(group, sources)
    for each in group:
        own = tuple(text for text in each.help if last[text] is each)
        yield from _finding(replace(each, help=own), sources, paint, brief, gutter)


def _list(group: Sequence[Finding], paint: Paint) -> Iterator[str]:
    """A line for each finding, and then what they have in common."""
    first, note = group[0], partial(_note, paint, "  ")
    assert first.listed
    heading = first.listed.heading.replace("{count}", str(len(group)))
    yield _headline(replace(first, message=heading, builds=()), paint)
    common = [text for text in first.help if all(text in each.help for each in group)]
    for each in group:
        assert each.listed
        item = printable(each.listed.item + in_builds(each.build_names))
        item += _elsewhere(len(each.related) * _spans_run(each))
        yield f"  {paint('frame', '-->')} {place(each.span)}: {item}"
        own = () if each.listed.help else (text for text in each.help if text not in common)
        yield from (_note(paint, "     ", "help", text) for text in own)
    yield from (note("help", text) for text in first.listed.help or common)
    fixes = Counter((_fix_title(each.fix), each.fix.message) for each in group if each.fix)
    for (title, message), count in fixes.items():
        yield note(f"{title} for {'each' if count == len(group) else f'{count} of them'}", message)
    if shown := next((each for each in group if each.witness is not None), None):
        about = f"`{shown.field}`" if shown.field else f"line {shown.span.line}"
        yield from starmap(note, _short_witness(shown, f"witness for {about}"))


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
    lines[:0] = [f"in the build of {', '.join(finding.build_names)}"] * bool(finding.builds)
    if with_witness and finding.witness is not None:
        lines += ["witness:", *witness_lines(finding)]
    return [printable(line) for line in lines]


def _headline(finding: Finding, paint: Paint) -> str:
    kind = paint(finding.severity, f"{finding.severity}[{printable(finding.rule)}]")
    return (
        kind
        + paint("strong", f": {printable(finding.message)}")
        + printable(in_builds(finding.build_names))
    )


def in_builds(names: Sequence[str]) -> str:
    return f" (in the build of {', '.join(names)})" if names else ""


def _finding(
    finding: Finding, sources: Sources, paint: Paint, brief: bool = False, gutter: int = 0
) -> Iterator[str]:
    """A brief one quotes only its own place, and has its witness on one line."""
    marks: dict[str, list[Mark]] = defaultdict(list)
    own = sources.narrowed(finding.span)
    marks[own.file].append(Mark(own, finding.label, finding.severity))
    for span, message in () if brief else finding.related[:_MOST_RELATED]:
        marks[span.file].append(Mark(span, message, "frame"))
    gutter = gutter or _gutter([finding], sources)
    margin = " " * gutter

    yield _headline(finding, paint)
    for position, (file, group) in enumerate(marks.items()):
        if position:
            yield paint("frame", f"{margin} |")
        yield f"{margin}{paint('frame', ':::' if position else '-->')} {place(group[0].span)}"
        group = [mark for mark in group if mark.span != Span.unquoted(file, mark.span.line)]
        if group and sources.lines(file).text:
            yield from snippet(sources.lines(file), group, gutter, paint)

    note = partial(_note, paint, margin)
    notes = [note("help", text) for text in finding.help]
    if not brief and (more := len(finding.related) - _MOST_RELATED) > 0:
        notes.insert(
            0, note("note", f"and {counted(more, 'more place')}, listed by `--format json`")
        )
    if finding.fix:
        notes.append(note(_fix_title(finding.fix), finding.fix.message))
        changed = list(fixed_lines(finding.fix, sources))
        notes += [
            f"{paint('frame', f'{number:>{gutter}}')} {paint('added', f'+ {line}')}"
            for number, line in changed[: _MOST_CHANGED if brief else None]
        ]
        notes += [paint("frame", "...")] * (brief and len(changed) > _MOST_CHANGED)
    if brief:
        labelled: dict[str, list[Span]] = defaultdict(list)
        for span, message in finding.related:
            labelled[message].append(span)
        for message, (first, *others) in list(labelled.items())[:_MOST_RELATED]:
            said = printable(message) + _elsewhere(len(others))
            yield f"{margin}{paint('frame', ':::')} {place(first)}: {said}"
        notes += starmap(note, _short_witness(finding))
    elif finding.witness is not None:
        # No frame beside it, so that it can be pasted as it stands.
        notes += [note("witness", "this instance shows it"), ""]
        notes += [f"{margin}   {line}" for line in witness_lines(finding)]
    if notes and not brief:
        yield paint("frame", f"{margin} |")
    yield from notes


def _gutter(findings: Iterable[Finding], sources: Sources) -> int:
    """The width of the highest line number that may be quoted."""
    spans: list[Span] = []
    for each in findings:
        spans += [sources.narrowed(each.span), *(at for at, _ in each.related[:_MOST_RELATED])]
        spans += [edit.span for edit in each.fix.edits] if each.fix else []
    return len(str(max(span.end_line for span in spans)))


def _note(paint: Paint, margin: str, title: str, text: str) -> str:
    return f"{margin} {paint('frame', '=')} {paint('strong', printable(title))}: {printable(text)}"


def _elsewhere(count: int) -> str:
    return f" (and {counted(count, 'more place')})" if count else ""


def _short_witness(finding: Finding, title: str = "witness") -> Iterator[tuple[str, str]]:
    """Its `spec` and `metadata` on a line, and on another what an edit changes of them."""
    if finding.witness is None:
        return
    from kro_logic.source.yaml_writer import to_yaml

    body = {key: finding.witness[key] for key in ("spec", "metadata") if key in finding.witness}
    changed = {k: v for k, v in (finding.edited or {}).items() if v != finding.witness.get(k)}
    for name, data in ((title, body), ("edited to", changed)):
        if data:
            line = to_yaml(data, one_line=True).strip()
            yield name, excerpt(line, 0, _LONGEST_WITNESS)


def _fix_title(fix: Fix) -> str:
    return "fix" if fix.safe else "unsafe fix"


def witness_lines(finding: Finding) -> list[str]:
    from kro_logic.source.yaml_writer import to_yaml

    text = to_yaml(finding.witness)
    if finding.edited:
        text += f"--- # edited to\n{to_yaml(finding.edited)}"
    return [printable(line) for line in text.rstrip("\n").split("\n")]


def fixed_lines(fix: Fix, sources: Sources) -> Iterator[tuple[int, str]]:
    """The lines that a fix changes in its first file, as they will read, with their numbers."""
    runs: list[list[Edit]] = []
    for edit in sorted(fix.edits):
        if runs and edit.span.file != runs[0][0].span.file:
            break
        if not runs or edit.span.line > runs[-1][-1].span.end_line:
            runs.append([])
        runs[-1].append(edit)
    for edits in runs:
        first, last = edits[0].span, edits[-1].span.end_line
        lines = sources.lines(first.file)
        text = edited(lines, edits, lines.offset(first.line, 1), lines.offset(last + 1, 1))
        for number, line in enumerate(LINE_BREAK.split(text.rstrip("\r\n")), first.line):
            yield number, excerpt(line, *window(line, (first.column - 1) * (number == first.line)))
