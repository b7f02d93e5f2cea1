"""`kro-logic test`."""

from __future__ import annotations

import argparse
import sys

from kro_logic.base.findings import Finding
from kro_logic.base.options import UsageError
from kro_logic.cli import common
from kro_logic.features.test.cases import find_suite, tests_and_rgds
from kro_logic.features.test.output import as_junit, as_text
from kro_logic.features.test.runner import Runner
from kro_logic.features.test.stale import remove, stale_snapshots
from kro_logic.project.suites import TEST_SUFFIXES
from kro_logic.report.triage import Triage


def run(arguments: argparse.Namespace) -> int:
    settings = common.settings_from(arguments)
    is_about_branches = arguments.coverage or arguments.generate
    if is_about_branches and arguments.match:
        raise UsageError("`--coverage` and `--generate` go by all tests, so they take no `--match`")
    paths, rgds = tests_and_rgds(arguments.paths) if is_about_branches else (arguments.paths, [])
    suite = find_suite(paths, settings.options)
    cases, malformed = suite.cases, suite.findings
    if not (cases or malformed or is_about_branches):
        advice = "help: `--generate` writes some"
        raise UsageError(f"found no test file; their names end in `{TEST_SUFFIXES[0]}`\n{advice}")
    chosen = [case for case in cases if arguments.match in case.name]
    if cases and not chosen and not malformed:
        raise UsageError(f"no test's name holds `{arguments.match}`")

    runner = Runner(settings.options, update=arguments.update)
    results = runner.run(chosen)
    coverage, problems = "", list[Finding]()
    if is_about_branches:
        from kro_logic.features.test.generating import measure

        coverage, written, problems = measure(rgds, runner, settings.options, arguments.generate)
        results += written
    unread = Triage(settings).report([*runner.unread, *problems], runner.sources)
    malformed += (each for each in unread.findings if each.severity == "error")
    gaps = [each for each in unread.findings if each.severity != "error"]
    gaps += (each.as_note() for each in unread.unchecked)
    common.print_problems(gaps)
    passed = not malformed and all(result.passed for result in results)
    stale = [] if arguments.match else stale_snapshots(suite)
    # Until all pass, a stale snapshot may be the only record of a test that was renamed.
    removed = stale if arguments.update and passed else []
    remove(removed)
    fate = "it was removed" if removed else "`--update` removes it when all tests pass"
    common.print_notices([*runner.notices, *(f"no test uses `{file}`; {fate}" for file in stale)])
    if arguments.format == "junit":
        sys.stdout.write(as_junit(results, malformed, gaps))
    else:
        colour = common.wants_colour(settings, sys.stdout)
        sys.stdout.write(as_text(results, malformed, len(removed), colour))
    (sys.stderr if arguments.format == "junit" else sys.stdout).write(coverage)
    return int(not passed)
