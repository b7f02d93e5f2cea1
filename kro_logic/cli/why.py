"""`kro-logic why`."""

from __future__ import annotations

import argparse

from kro_logic.base.terminal import printable
from kro_logic.cli import common

HELP = "print how a finding or an answer was derived, or why a policy passes"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="RULE|GOAL", help="a rule's name, or a goal as for query")
    common.add_paths(parser)
    parser.add_argument("--line", type=int, metavar="N", help="only what is found on this line")
    parser.add_argument("--limit", type=int, default=3, metavar="N", help="how many (default 3)")
    parser.add_argument("--full", action="store_true", help="show the built-in helpers too")
    common.add_policy_arguments(parser)
    common.add_analysis_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from kro_logic.features.policies.explaining import PASSED, Request, why

    options = common.question_options(arguments)
    request = Request(arguments.target, arguments.line, max(arguments.limit, 1), arguments.full)
    lines, problems = why(request, arguments.paths, options)
    status = common.print_problems(problems)
    print("\n".join(map(printable, lines)).rstrip() or PASSED)
    return status if lines and lines[0] != PASSED else 1
