"""`kro-logic render`."""

from __future__ import annotations

import argparse
import os
import sys

from kro_logic.cli import common

HELP = "print the objects that kro would apply for each instance"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_paths(parser, "RGDs, instances, and objects that the cluster would have")
    rendering = parser.add_argument_group("rendering")
    rendering.add_argument(
        "--namespace",
        "-n",
        default="default",
        metavar="NAME",
        help="the namespace of inputs that name none (default: default)",
    )
    for flag, help in (
        ("--assume-ready", "skip `readyWhen`, and use samples for what the cluster would supply"),
        ("--recursive", "also render the objects that are instances of other RGDs"),
        ("--stored", "print the objects as the API server stores them, with kro's labels"),
        ("--example", "render a generated minimal instance of each RGD"),
    ):
        rendering.add_argument(flag, action="store_true", help=help)
    output = parser.add_argument_group("output")
    output.add_argument("--format", choices=("yaml", "json"), default="yaml", help="default: yaml")
    output.add_argument(
        "--quiet",
        "-q",
        dest="show_notes",
        action="store_false",
        help="do not explain what is skipped, or waits for the cluster",
    )
    common.add_analysis_arguments(parser)
    parser.set_defaults(show_notes=True)


def run(arguments: argparse.Namespace) -> int:
    from kro_logic.features.render.api import render
    from kro_logic.features.render.output import report_json, report_yaml
    from kro_logic.report.formats import to_json
    from kro_logic.report.text import full_text

    settings = common.settings_from(arguments)
    report = render(
        arguments.paths,
        config=settings._replace(notices=()),  # they have been printed
        namespace=arguments.namespace,
        assume_ready=arguments.assume_ready,
        recursive=arguments.recursive,
        example=arguments.example,
        stored=arguments.stored,
    )
    common.print_notices(report.notices)
    if arguments.format == "json":
        sys.stdout.write(to_json(report_json(report)))
    else:
        sys.stdout.write(report_yaml(report, beside_findings=_streams_meet()))
    sys.stdout.flush()  # on a terminal, the reasons come last
    colour = common.wants_colour(settings, sys.stderr)
    sys.stderr.write(full_text(report.findings, report.sources, colour))
    return 0 if report.ok else 1


def _streams_meet() -> bool:
    """As on a terminal, or with `2>&1`."""
    try:
        return os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    except (OSError, ValueError):
        return False
