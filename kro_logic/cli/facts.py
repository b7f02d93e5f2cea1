"""`kro-logic facts`."""

from __future__ import annotations

import argparse
import re

from kro_logic.base.terminal import printable
from kro_logic.cli import common
from kro_logic.features.policies.dumping import program_text


def run(arguments: argparse.Namespace) -> int:
    options = common.question_options(arguments)
    text, problems = program_text(arguments.paths, options, with_rules=not arguments.bare)
    # clingo has no escape for a control, so the backslash of ours is escaped in turn.
    print(re.sub(r"[^\t\n]+", lambda line: printable(line[0], "\\"), text))
    return common.print_problems(problems)
