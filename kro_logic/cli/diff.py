"""`kro-logic diff`."""

from __future__ import annotations

import argparse
import sys

from kro_logic.cli import common

HELP = "say what kro does when the new RGDs are applied over the old, and whether that is safe"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    side = "a file, a folder, a git revision or REVISION:PATH"
    parser.add_argument("old", metavar="OLD", help=f"{side}; or both sides, as A..B or A...B")
    parser.add_argument("new", metavar="NEW", nargs="?", help=f"{side} (default: the working tree)")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument(
        "--fail-on",
        choices=("error", "warning", "never"),
        help="the least severity that exits with 1 (default error)",
    )
    common.add_analysis_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    import json

    from kro_logic.base.terminal import Paint
    from kro_logic.features.diff.api import configured_by, diff_sides
    from kro_logic.features.diff.text import diff_text
    from kro_logic.report.outcome import FAILING

    arguments.paths = configured_by(arguments.old, arguments.new)
    settings = common.settings_from(arguments)
    diff = diff_sides(arguments.old, arguments.new, settings.options)
    if arguments.format == "json":
        print(json.dumps([upgrade.as_json() for upgrade in diff.upgrades], indent=2))
        common.print_notices(f"{each.span.file}: {each.message}" for each in diff.unread)
    else:
        sys.stdout.write(diff_text(diff, Paint(common.wants_colour(settings, sys.stdout))))
    return int(any(severity in FAILING[settings.fail_on] for severity in diff.severities))
