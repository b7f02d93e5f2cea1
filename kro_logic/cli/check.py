"""`kro-logic check`."""

from __future__ import annotations

import argparse
import os
import sys
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from kro_logic.base import timings
from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import is_stream
from kro_logic.base.terminal import counted, printable
from kro_logic.cli import common
from kro_logic.cli.output import Output
from kro_logic.cli.progress import progress_bar

if TYPE_CHECKING:
    from kro_logic.features.check.api import Checker
    from kro_logic.model.analysis import Analysis


def run(arguments: argparse.Namespace) -> int:
    paths = arguments.paths
    if arguments.fix and not arguments.diff and any(map(is_stream, paths)):
        raise UsageError("standard input or a pipe cannot be fixed in place; add `--diff`")
    if arguments.write_baseline and (arguments.diff or arguments.baseline is False):
        raise UsageError("`--write-baseline` does not go with `--diff` or `--no-baseline`")
    settings = common.settings_from(arguments, without=())
    if arguments.write_baseline:
        settings = settings._replace(baseline=settings.baseline_to_write)
    output = Output(arguments.output, settings)
    options = settings.options
    if options.schemas and all(map(os.path.isdir, options.schemas)):
        from kro_logic.catalog.schema_files import read_beside

        read_beside(partial(_get_ready, options), options)
    else:
        _get_ready(options)
    from kro_logic.features.check.api import Checker

    checker = Checker(settings, new_baseline=arguments.write_baseline)
    with progress_bar(sys.stderr) as progress:
        analysis = checker.analyse(paths, progress)
    common.print_notices(analysis.notices)
    if arguments.diff:
        return _show_fixes(checker, analysis, output)
    if arguments.fix:
        analysis = _apply_fixes(checker, analysis)
    if arguments.write_baseline and checker.baseline:
        whole = checker.report(analysis, with_baseline=False)
        checker.baseline.record(whole, checker.triage.complete)
        common.remark(f"Wrote {checker.baseline.file}.")
        if gaps := sum(map(whole.leaves_unchecked, whole.findings)):
            common.remark(
                f"Left out {counted(gaps, 'finding')} behind which a new fault would pass unseen."
            )
    with timings.phase("report"):
        report = checker.report(analysis)
        if settings.verbose:
            common.remark(*[f"using {settings.file}"] * bool(settings.file))
            for file, reason, line in report.passed_over:
                common.remark(f"passed over {file}{f':{line}' if line else ''}: {reason}")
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


def _apply_fixes(checker: Checker, analysis: Analysis) -> Analysis:
    from kro_logic.features.check import fixing

    fixed = fixing.fix(checker, analysis)
    failures = []
    for change in fixed.changes:
        try:
            fixing.write(change)
            common.remark(f"Fixed {counted(change.fixes, 'finding')} in {change.file}.")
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
    common.remark(f"Would fix {counted(count, 'finding')}, leaving {len(left.findings)}.")
    gaps = filter(left.leaves_unchecked, left.findings)
    common.print_problems([*gaps, *(each.as_note() for each in left.unchecked)])
    if guesses := sum(not each.fix.safe for each in left.findings if each.fix):
        common.remark(f"{guesses} more fixable with `--unsafe-fixes`.")
    return 0 if left.ok and not fixed.changes else 1


def _say_withheld(files: list[str]) -> None:
    common.print_notices(
        f"a fix to {file} did not pass a second check, and was left out" for file in files
    )
