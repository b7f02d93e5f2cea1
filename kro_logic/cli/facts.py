"""`kro-logic facts`."""

from __future__ import annotations

import argparse
import re

from kro_logic.base.terminal import printable
from kro_logic.cli import common

HELP = "print the facts of RGDs and the rules on them, as a program that clingo runs"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_paths(parser)
    parser.add_argument("--bare", action="store_true", help="leave the rules out")
    common.add_policy_arguments(parser)
    common.add_analysis_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from kro_logic.features.policies.dumping import program_text

    options = common.question_options(arguments)
    text, problems = program_text(arguments.paths, options, with_rules=not arguments.bare)
    # clingo has no escape for a control, so the backslash of ours is escaped in turn.
    print(re.sub(r"[^\t\n]+", lambda line: printable(line[0], "\\"), text))
    return common.print_problems(problems)
