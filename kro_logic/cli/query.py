"""`kro-logic query`."""

from __future__ import annotations

import argparse
import json
import sys

from kro_logic.base.json_data import json_text
from kro_logic.base.terminal import counted
from kro_logic.cli import common
from kro_logic.features.policies import queries
from kro_logic.features.policies.queries import Answers
from kro_logic.features.types.text import table
from kro_logic.report.text import place


def run(arguments: argparse.Namespace) -> int:
    answers = queries.answers(arguments.goal, arguments.paths, common.question_options(arguments))
    status = common.print_problems(answers.problems)
    if arguments.format == "json":
        rows = [
            {
                name: {"value": value, **(span._asdict() if span else {})}
                for name, (value, span) in row.items()
            }
            for row in answers.rows
        ]
        print(end=json_text({"variables": answers.variables, "answers": rows}))
    elif answers.variables:
        _print_table(answers)
    else:
        print("yes" if answers.rows else "no")
    return status


def _print_table(answers: Answers) -> None:
    rows: list[list[object]] = [[*answers.variables, "place"]]
    for row in answers.rows:
        values = (cell.value for cell in row.values())
        span = row[answers.focus].span if answers.focus else None
        words = [json.dumps(each) if each in ("", True, False) else each for each in values]
        rows.append([*words, place(span) if span else ""])
    for line in table(rows) if answers.rows else ():
        print(line)
    print(f"{counted(len(answers.rows), 'answer')}.", file=sys.stderr)
