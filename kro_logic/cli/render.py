"""`kro-logic render`."""

from __future__ import annotations

import argparse
import os
import sys

from kro_logic.base.json_data import json_text
from kro_logic.cli import common
from kro_logic.features.render.api import render
from kro_logic.features.render.output import report_json, report_yaml
from kro_logic.report.text import full_text


def run(arguments: argparse.Namespace) -> int:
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
        sys.stdout.write(json_text(report_json(report)))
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
