"""`kro-logic rule`."""

from __future__ import annotations

import argparse
import os
import re
from dataclasses import replace

from kro_logic.base.options import BUILT_IN, Options
from kro_logic.base.terminal import counted, printable
from kro_logic.cli import common

HELP = "start a policy, or test policies against their fixtures"

_FOLDER = "policies"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    new = actions.add_parser("new", help="write a rule and its fixture", allow_abbrev=False)
    new.add_argument("name", metavar="NAME", help="such as team-label")
    new.add_argument("--folder", default=_FOLDER, metavar="FOLDER", help=f"default: {_FOLDER}")
    test = actions.add_parser("test", help="run the fixtures of rules", allow_abbrev=False)
    test.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help=f"folders, rules, names or fixtures (default: {_FOLDER} and the configured `rules`)",
    )
    common.add_analysis_arguments(test)


def run(arguments: argparse.Namespace) -> int:
    return _new(arguments) if arguments.action == "new" else _test(arguments)


def _new(arguments: argparse.Namespace) -> int:
    from kro_logic.features.policies.scaffold import new_rule

    for file in new_rule(arguments.name, arguments.folder):
        print(printable(f"Wrote {file}."))
    folder = printable(arguments.folder)
    print(f"Test it with `kro-logic rule test {folder}`; use it with `check --rules {folder}`.")
    return 0


def _rule_named(path: str, usual: list[str]) -> str:
    from kro_logic.rulebook.policies import find_policies

    if os.path.exists(path) or not re.fullmatch("[a-z0-9-]+", path) or usual == ["."]:
        return path
    policy = find_policies(Options(rules=tuple(usual))).get(path)
    return policy.rule.file if policy else path


def _test(arguments: argparse.Namespace) -> int:
    from kro_logic.features.check.fixtures import fixture_outcomes

    configured = common.options_from(arguments)
    usual = [path for path in configured.rules if not path.startswith(BUILT_IN)]
    usual = [*usual, *[_FOLDER] * os.path.isdir(_FOLDER)] or ["."]
    paths = [_rule_named(path, usual) for path in arguments.paths] or usual
    parser = argparse.ArgumentParser("# options:", add_help=False, allow_abbrev=False)
    common.add_analysis_arguments(parser)
    common.add_policy_arguments(parser)

    def options_of(words: list[str]) -> Options:
        """A fixture means the same whatever parameters the configuration gives."""
        given = parser.parse_args(words, argparse.Namespace(**vars(arguments)))
        alone = common.options_from(argparse.Namespace(isolated=True, parameters=given.parameters))
        return replace(common.options_from(given), parameters=alone.parameters)

    passed = failed = 0
    for rule, fixture, problems in fixture_outcomes(paths, options_of):
        print(printable(f"{'FAIL' if problems else 'ok  '} {rule} ({fixture})"))
        for problem in problems:
            print(f"  {problem}")
        passed, failed = passed + (not problems), failed + bool(problems)
    print(f"{counted(passed, 'fixture')} passed, {failed} failed.")
    return int(bool(failed))
