"""`kro-logic diff`."""

from __future__ import annotations

import argparse
import sys

from kro_logic.cli import common
from kro_logic.cli.output import Output, add_output_arguments

HELP = "say what a change does to the RGDs' CRDs, and to the objects of their instances"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    side = "a file, a folder, a git revision or REVISION:PATH"
    parser.add_argument("old", metavar="OLD", help=f"{side}; or both sides, as A..B or A...B")
    parser.add_argument("new", metavar="NEW", nargs="?", help=f"{side} (default: the working tree)")
    parser.add_argument(
        "--instances",
        action="append",
        default=[],
        metavar="PATH",
        help="instances for both sides, such as those of `kubectl get -o yaml`; repeatable",
    )
    parser.add_argument(
        "--accept",
        action="append",
        default=[],
        type=_acceptance,
        metavar="RGD=HARM",
        help="accept that an RGD's change `stalls`, `fails` or `deletes`; repeatable",
    )
    add_output_arguments(parser)
    parser.add_argument(
        "--fail-on",
        choices=("error", "warning", "never"),
        help="the mildest severity that exits with 1 (default error)",
    )
    common.add_no_cache(parser)
    common.add_analysis_arguments(parser)
    common.add_policy_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from kro_logic.features.diff.api import configured_by, diff
    from kro_logic.features.diff.output import formatted

    arguments.paths = configured_by(arguments.old, arguments.new)
    settings = common.settings_from(arguments)
    output = Output(arguments.output, settings)
    accept: dict[str, list[str]] = {}
    for name, harms in arguments.accept:
        accept.setdefault(name, []).extend(harms)
    found = diff(
        arguments.old, arguments.new, instances=arguments.instances, accept=accept, config=settings
    )
    colour = not output.file and common.wants_colour(settings, sys.stdout)
    output.write(formatted(found, arguments.format or "text", colour))
    common.print_notices(found.report.notices)
    if arguments.format == "json":
        common.print_problems(found.unread)
    return int(not found.ok)


def _acceptance(text: str) -> tuple[str, list[str]]:
    name, equals, harms = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("expected RGD=HARM, such as `web=deletes`")
    return name, harms.split(",")
