"""JUnit XML, as CI systems read it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import SubElement

from kro_logic.base.terminal import printable, printable_lines


class Case(NamedTuple):
    suite: str  # usually the file
    name: str
    failure: str | None = None  # one line; None if the case passed
    details: str = ""
    line: int | None = None
    skipped: str | None = None  # why it was not checked


def junit_xml(cases: Iterable[Case]) -> str:
    cases = list(cases)
    suites: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        suites[printable(case.suite)].append(case)
    root = ElementTree.Element("testsuites", _totals("kro-logic", cases))
    for suite_name, members in suites.items():
        suite = SubElement(root, "testsuite", _totals(suite_name, members))
        for case in members:
            element = SubElement(
                suite, "testcase", name=printable(case.name), classname=suite_name, file=suite_name
            )
            if case.line is not None:
                element.set("line", str(case.line))
            details = printable_lines(case.details)
            if case.failure is not None:
                SubElement(element, "failure", message=printable(case.failure)).text = details
            elif case.skipped is not None:
                SubElement(element, "skipped", message=printable(case.skipped)).text = details
            elif details:
                SubElement(element, "system-out").text = details
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="us-ascii").decode()
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _totals(name: str, cases: list[Case]) -> dict[str, str]:
    failures = sum(case.failure is not None for case in cases)
    skipped = sum(case.failure is None and case.skipped is not None for case in cases)
    counts = {"tests": len(cases), "failures": failures, "errors": 0, "skipped": skipped}
    return {"name": name} | {key: str(count) for key, count in counts.items()}
