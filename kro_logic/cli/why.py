"""`kro-logic why`."""

from __future__ import annotations

import argparse

from kro_logic.base.terminal import printable
from kro_logic.cli import common
from kro_logic.features.policies.explaining import PASSED, Request, why


def run(arguments: argparse.Namespace) -> int:
    options = common.question_options(arguments)
    request = Request(arguments.target, arguments.line, max(arguments.limit, 1), arguments.full)
    lines, problems = why(request, arguments.paths, options)
    status = common.print_problems(problems)
    print("\n".join(map(printable, lines)).rstrip() or PASSED)
    return status if lines and lines[0] != PASSED else 1
