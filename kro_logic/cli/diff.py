"""`kro-logic diff`."""

from __future__ import annotations

import argparse

from kro_logic.cli import common
from kro_logic.cli.output import Output
from kro_logic.features.diff.api import configured_by, diff
from kro_logic.features.diff.output import formatted


def run(arguments: argparse.Namespace) -> int:
    arguments.paths = configured_by(arguments.old, arguments.new)
    settings = common.settings_from(arguments)
    output = Output(arguments.output, settings)
    accept: dict[str, list[str]] = {}
    for name, harms in arguments.accept:
        accept.setdefault(name, []).extend(harms)
    instances = arguments.instances or []
    found = diff(arguments.old, arguments.new, instances=instances, accept=accept, config=settings)

    output.write(formatted(found, arguments.format or "text", output.colour))
    common.print_notices(found.report.notices)
    if arguments.format == "json":
        common.print_problems(found.unread)
    return int(not found.ok)
