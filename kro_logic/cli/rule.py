"""`kro-logic rule`."""

from __future__ import annotations

import argparse
import os
import re
from dataclasses import replace

from kro_logic.base.options import BUILT_IN, Options
from kro_logic.base.terminal import counted, printable
from kro_logic.cli import common
from kro_logic.cli.arguments import POLICY_FOLDER, add_analysis_arguments, add_policy_arguments
from kro_logic.features.check.fixtures import fixture_outcomes
from kro_logic.features.policies.scaffold import new_rule
from kro_logic.rulebook.policies import find_policies


def run(arguments: argparse.Namespace) -> int:
    return _new(arguments) if arguments.action == "new" else _test(arguments)


def _new(arguments: argparse.Namespace) -> int:
    common.say(*(f"Wrote {file}." for file in new_rule(arguments.name, arguments.folder)))
    folder = printable(arguments.folder)
    print(f"Test it with `kro-logic rule test {folder}`; use it with `check --rules {folder}`.")
    return 0


def _rule_named(path: str, usual: list[str]) -> str:
    if os.path.exists(path) or not re.fullmatch("[a-z0-9-]+", path) or usual == ["."]:
        return path
    policy = find_policies(Options(rules=tuple(usual))).get(path)
    return policy.rule.file if policy else path


def _test(arguments: argparse.Namespace) -> int:
    configured = common.options_from(arguments)
    usual = [path for path in configured.rules if not path.startswith(BUILT_IN)]
    usual = [*usual, *[POLICY_FOLDER] * os.path.isdir(POLICY_FOLDER)] or ["."]
    paths = [_rule_named(path, usual) for path in arguments.paths] or usual
    parser = argparse.ArgumentParser("# options:", add_help=False, allow_abbrev=False)
    add_analysis_arguments(parser)
    add_policy_arguments(parser)

    def options_of(words: list[str]) -> Options:
        """A fixture means the same whatever parameters the configuration gives."""
        given = parser.parse_args(words, argparse.Namespace(**vars(arguments)))
        alone = common.options_from(argparse.Namespace(isolated=True, parameters=given.parameters))
        return replace(common.options_from(given), parameters=alone.parameters)

    passed = failed = 0
    for rule, fixture, problems in fixture_outcomes(paths, options_of):
        common.say(f"{'FAIL' if problems else 'ok  '} {rule} ({fixture})")
        common.say(*(f"  {problem}" for problem in problems))
        passed, failed = passed + (not problems), failed + bool(problems)
    print(f"{counted(passed, 'fixture')} passed, {failed} failed.")
    return int(bool(failed))
