"""`kro-logic completion`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

import shtab

from kro_logic.cli.arguments import build_parser
from kro_logic.rulebook import checks


def run(arguments: argparse.Namespace) -> int:
    parser = build_parser()
    for action in _actions(parser):
        if action.metavar in ("PATH", "FILE", "FOLDER", "OLD", "NEW"):
            vars(action)["complete"] = shtab.FILE
        elif action.metavar == "RULE":
            action.choices = [*checks.CATEGORIES, *sorted(checks.rules())]
    print(shtab.complete(parser, arguments.shell))
    return 0


def _actions(parser: argparse.ArgumentParser) -> Iterator[argparse.Action]:
    for action in parser._actions:
        yield action
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from _actions(command)
