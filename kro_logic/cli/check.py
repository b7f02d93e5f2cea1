"""`kro-logic check`."""

from __future__ import annotations

import argparse
import os
import sys
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, get_args

from kro_logic.base import timings
from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import is_stream
from kro_logic.base.terminal import counted, printable
from kro_logic.cli import common
from kro_logic.cli.output import Output, add_output_arguments
from kro_logic.cli.progress import ProgressBar
from kro_logic.project.config import FailOn
from kro_logic.project.walk import BASELINE_FILE

if TYPE_CHECKING:
    from kro_logic.features.check.api import Checker
    from kro_logic.model.analysis import Analysis
    from kro_logic.report.outcome import Report

HELP = "say what kro would refuse, and what could go wrong in what it accepts"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_paths(parser, "files, folders, or - for standard input")
    output = parser.add_argument_group("output")
    add_output_arguments(output)
    output.add_argument(
        "--fail-on",
        choices=get_args(FailOn),
        help="the mildest severity that exits with 1 (default error)",
    )
    common.add_switch(output, "--statistics", "count the findings of each rule")
    common.add_switch(output, "--verbose", "show each finding in full, and what was passed over")
    output.add_argument(
        "-v", dest="verbose", action="store_true", default=None, help=argparse.SUPPRESS
    )

    fixes = parser.add_argument_group("fixes")
    fixes.add_argument("--fix", action="store_true", help="apply the fixes that keep the meaning")
    fixes.add_argument(
        "--diff", action="store_true", help="print the fixes instead of applying them"
    )
    common.add_switch(fixes, "--unsafe-fixes", "also use guesses, such as a spelling")

    baseline = parser.add_argument_group("baseline")
    baseline.add_argument(
        "--baseline",
        metavar="FILE",
        help=f"hide the findings in it (default: the nearest {BASELINE_FILE})",
    )
    baseline.add_argument(
        "--no-baseline", dest="baseline", action="store_false", default=None, help="hide none"
    )
    baseline.add_argument(
        "--write-baseline",
        action="store_true",
        help="record today's findings, so that only new ones fail",
    )
    common.add_no_cache(parser)
    common.add_policy_arguments(parser).add_argument(
        "--enforce",
        action="extend",
        type=lambda names: names.split(","),
        metavar="RULE",
        help="report these rules or categories whatever the repository's comments, baseline "
        "and configuration say",
    )
    common.add_analysis_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    paths = arguments.paths
    if arguments.fix and not arguments.diff and any(map(is_stream, paths)):
        raise UsageError("standard input or a pipe cannot be fixed in place; add `--diff`")
    if arguments.write_baseline and (arguments.diff or arguments.baseline is False):
        raise UsageError("`--write-baseline` does not go with `--diff` or `--no-baseline`")
    settings = common.settings_from(arguments, without=())
    if arguments.write_baseline and not settings.baseline:
        folder = os.path.dirname(settings.file or "")
        settings = settings._replace(baseline=os.path.join(folder, BASELINE_FILE))
    output = Output(arguments.output, settings)
    options = settings.options
    if options.schemas and all(map(os.path.isdir, options.schemas)):
        from kro_logic.catalog.schema_files import read_beside

        read_beside(partial(_get_ready, options), options)
    else:
        _get_ready(options)
    from kro_logic.features.check.api import Checker

    checker = Checker(settings, new_baseline=arguments.write_baseline)
    with ProgressBar(sys.stderr) as progress:
        analysis = checker.analyse(paths, progress)
    common.print_notices(analysis.notices)
    if arguments.diff:
        return _show_fixes(checker, analysis, output)
    if arguments.fix:
        analysis = _apply_fixes(checker, analysis)
    if arguments.write_baseline and checker.baseline:
        whole = checker.report(analysis, with_baseline=False)
        checker.baseline.record(whole, checker.triage.complete)
        _say(f"Wrote {checker.baseline.file}.")
        if gaps := sum(map(whole.leaves_unchecked, whole.findings)):
            _say(f"Left out {counted(gaps, 'finding')} behind which a new fault would pass unseen.")
    with timings.phase("report"):
        report = checker.report(analysis)
        if settings.verbose:
            _say_what_was_read(report, settings.file)
        output.report(report)
    return 0 if report.ok else 1


def _get_ready(options: Options) -> None:
    """Import the checker, while clingo reads the rules."""
    from kro_logic.engine.program import preparing
    from kro_logic.model.first_step import first_step, hazard_step

    with ExitStack() as stack:
        # The checker loads policies, and says which file holds a wrong rule name.
        with suppress(UsageError):
            if not options.rules:
                stack.enter_context(preparing((*first_step(options), *hazard_step(options))))
        import_module("kro_logic.features.check.api")


def _say_what_was_read(report: Report, configuration: str | None) -> None:
    from kro_logic.report.summary import passed_over_list

    if configuration:
        _say(f"using {configuration}")
    sys.stderr.write(passed_over_list(report.passed_over))


def _apply_fixes(checker: Checker, analysis: Analysis) -> Analysis:
    from kro_logic.features.check import fixing

    fixed = fixing.fix(checker, analysis)
    failures = []
    for change in fixed.changes:
        try:
            fixing.write(change)
            _say(f"Fixed {counted(change.fixes, 'finding')} in {change.file}.")
        except UsageError as error:  # the other files are still fixed
            failures.append(str(error))
    if failures:
        raise UsageError("\n".join(failures))
    _say_withheld(fixed.withheld)
    return fixed.analysis


def _show_fixes(checker: Checker, analysis: Analysis, output: Output) -> int:
    from kro_logic.features.check import fixing

    fixed = fixing.fix(checker, analysis)
    diff = "".join(map(fixing.unified_diff, fixed.changes))
    if not output.file and sys.stdout.isatty():
        diff = "\n".join(printable(row.rstrip("\r").expandtabs(4)) for row in diff.split("\n"))
    output.write(diff)
    _say_withheld(fixed.withheld)
    count, left = sum(change.fixes for change in fixed.changes), checker.report(fixed.analysis)
    _say(f"Would fix {counted(count, 'finding')}, leaving {len(left.findings)}.")
    gaps = filter(left.leaves_unchecked, left.findings)
    common.print_problems([*gaps, *(each.as_note() for each in left.unchecked)])
    if guesses := sum(not each.fix.safe for each in left.findings if each.fix):
        _say(f"{guesses} more fixable with `--unsafe-fixes`.")
    return 0 if left.ok and not fixed.changes else 1


def _say_withheld(files: list[str]) -> None:
    common.print_notices(
        f"a fix to {file} did not pass a second check, and was left out" for file in files
    )


def _say(line: str) -> None:
    print(printable(line), file=sys.stderr)
