"""The results of tests, as text or as JUnit XML."""

from __future__ import annotations

from collections.abc import Iterator

from kro_logic.base.findings import Finding
from kro_logic.base.terminal import Paint, counted, printable
from kro_logic.features.test.runner import Result
from kro_logic.report import junit
from kro_logic.report.sources import Sources
from kro_logic.report.text import full_text, place

_DIFF_STYLES = {"+": "added", "-": "error", "@": "frame"}


def as_text(results: list[Result], malformed: list[Finding], removed: int, colour: bool) -> str:
    paint, sources = Paint(colour), Sources()
    parts = []
    for result in results:
        mark = paint("added", "PASS") if result.passed else paint("error", "FAIL")
        written = " (snapshot written)" if result.updated else ""
        parts.append(f"{mark} {printable(f'{result.case.source.file}: {result.case.name}')}")
        parts.append(f"{written}\n{_details(result, sources, colour)}")
    parts.append(full_text(malformed, sources, colour))
    return "".join(parts) + _summary(results, malformed, removed)


def as_junit(results: list[Result], malformed: list[Finding], gaps: list[Finding]) -> str:
    sources = Sources()
    cases = [
        junit.Case(
            result.case.source.file,
            result.case.name,
            _first_message(result),
            _details(result, sources, colour=False),
            result.case.source.span(result.case.path).line,
        )
        for result in results
    ]
    cases += (
        junit.Case(
            each.span.file,
            place(each.span),
            each.message,
            full_text([each], sources),
            each.span.line,
        )
        for each in malformed
    )
    cases += (junit.Case(each.span.file, place(each.span), skipped=each.message) for each in gaps)
    return junit.junit_xml(cases)


def _first_message(result: Result) -> str | None:
    return None if result.passed else (result.failures or result.findings)[0].message


def _details(result: Result, sources: Sources, colour: bool) -> str:
    lines = "".join(f"  {line}\n" for line in _failure_lines(result, Paint(colour)))
    findings = full_text(result.findings, sources, colour)
    return lines + "\n" * bool(lines) + findings


def _failure_lines(result: Result, paint: Paint) -> Iterator[str]:
    for failure in result.failures:
        yield f"{place(failure.span)}: {paint('strong', printable(failure.message))}"
        for line in map(printable, failure.detail.split("\n") if failure.detail else ()):
            style = _DIFF_STYLES.get(line[:1])
            yield "  " + (paint(style, line) if style else line)


def _summary(results: list[Result], malformed: list[Finding], removed: int) -> str:
    passed = sum(result.passed for result in results)
    counts = [f"{passed} passed"]
    if failed := len(results) - passed:
        counts.append(f"{failed} failed")
    if malformed:
        counts.append(f"{counted(len(malformed), 'error')} in the files")
    if updated := sum(result.updated for result in results):
        counts.append(f"{counted(updated, 'snapshot')} written")
    if removed:
        counts.append(f"{counted(removed, 'stale snapshot')} removed")
    return ", ".join(counts) + ".\n"
