"""The options and the ways of printing that commands share."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TextIO

from kro_logic.base.findings import Caution, Finding
from kro_logic.base.options import Options
from kro_logic.base.terminal import printable
from kro_logic.project.config import (
    CONFIG_FILE,
    FLAGS_ONLY,
    KEYS,
    Settings,
    load_settings,
    parse_gates,
)

_DEFAULTS = Options()


def add_switch(group: argparse._ActionsContainer, flag: str, help: str) -> None:
    """A flag with a hidden `--no-` twin, which undoes the configuration file's setting."""
    action = group.add_argument(flag, action="store_true", default=None, help=help)
    group.add_argument(
        f"--no-{flag[2:]}",
        dest=action.dest,
        action="store_false",
        default=None,
        help=argparse.SUPPRESS,
    )


def add_paths(parser: argparse.ArgumentParser, help: str = "files or folders") -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help=f"{help} (default .)")
    parser.set_defaults(usual_paths=["."])  # for `main`, which collects the last of them


def add_analysis_arguments(parser: argparse.ArgumentParser) -> None:
    cluster = parser.add_argument_group("the cluster")
    cluster.add_argument(
        "--schemas",
        action="append",
        metavar="PATH",
        help="a file or folder of CRDs, OpenAPI documents or JSON schemas; repeatable",
    )
    add_switch(cluster, "--ignore-missing-schemas", "make a kind with no schema a warning")
    cluster.add_argument(
        "--kro-version",
        action="extend",
        type=_names,
        metavar="VERSION",
        help=f"the kro release to match (default {_DEFAULTS.kro_versions[0]}); repeatable",
    )
    cluster.add_argument(
        "--feature-gates",
        action="extend",
        type=_gates,
        metavar="GATE=true",
        help="kro's feature gates, separated by commas",
    )
    for name, limited in (("size", "items"), ("dimension_size", "`forEach` entries")):
        cluster.add_argument(
            f"--rgd-max-collection-{name}".replace("_", "-"),
            type=int,
            metavar="N",
            help=f"as kro's flag: the most {limited} of a collection "
            f"(default {getattr(_DEFAULTS, f'rgd_max_collection_{name}')})",
        )
    cluster.add_argument(
        "--kubernetes-version",
        metavar="MINOR",
        help=f"whose built-in kinds to use (default {_DEFAULTS.kubernetes_version})",
    )
    add_switch(cluster, "--flux", "read files as Flux's variable substitution leaves them")

    rules = parser.add_argument_group("rules and files")
    for flag, help in (("--select", "report only these"), ("--ignore", "do not report these")):
        rules.add_argument(
            flag, action="extend", type=_names, metavar="RULE", help=f"{help} rules or categories"
        )
    add_switch(rules, "--show-notes", "report notes as well as errors and warnings")
    rules.add_argument(
        "--exclude",
        action="append",
        metavar="PATTERN",
        help="leave what matches this gitignore pattern out of folder walks; repeatable",
    )

    add_build_arguments(parser)

    run = parser.add_argument_group("the run")
    source = run.add_mutually_exclusive_group()
    source.add_argument(
        "--config", metavar="FILE", help=f"use this instead of the nearest {CONFIG_FILE}"
    )
    source.add_argument(
        "--isolated",
        action="store_true",
        help="read no configuration, and nothing else in the project",
    )
    run.add_argument(
        "--jobs", "-j", type=int, metavar="N", help="processes to use (default: all CPUs)"
    )
    add_switch(run, "--timings", "print the seconds that each phase took")
    run.add_argument("--color", choices=("auto", "always", "never"), help="default: on a terminal")


def add_no_cache(parser: argparse.ArgumentParser) -> None:
    help = "neither use nor keep results of earlier runs"
    parser.add_argument("--no-cache", dest="cache", action="store_false", default=None, help=help)


def add_build_arguments(parser: argparse.ArgumentParser) -> None:
    builds = parser.add_argument_group("Helm and Kustomize")
    builds.add_argument(
        "--build",
        action="store_true",
        default=None,
        help=f"run helm and kustomize on the charts and overlays in {CONFIG_FILE}, "
        "and read what they print",
    )
    builds.add_argument(
        "--kustomize-arg",
        dest="kustomize_args",
        action="append",
        metavar="ARG",
        help="pass this to kustomize, as in --kustomize-arg=--enable-helm; repeatable",
    )


def add_policy_arguments(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    policies = parser.add_argument_group("policies")
    policies.add_argument(
        "--rules",
        action="append",
        metavar="PATH",
        help="a policy or a folder of them, builtin:NAME, or builtin:all; repeatable",
    )
    policies.add_argument(
        "--parameter",
        dest="parameters",
        action="append",
        type=_parameter,
        metavar="RULE.NAME=VALUE",
        help="a policy's parameter; repeat it for a list",
    )
    return policies


def settings_from(arguments: argparse.Namespace, without: Iterable[str] = ("format",)) -> Settings:
    """The configuration with the flags on top. `without` are flags with a meaning of their own."""
    names = {key.replace("-", "_") for key in KEYS | FLAGS_ONLY} - set(without)
    given = {
        name: value
        for name, value in vars(arguments).items()
        if name in names and value is not None
    }
    if "feature_gates" in given:
        given["feature_gates"] = dict(given["feature_gates"])
    for rule, name, value in given.pop("parameters", ()):
        given.setdefault("parameters", {}).setdefault(rule, {}).setdefault(name, []).append(value)
    config = getattr(arguments, "config", None) or not getattr(arguments, "isolated", False)
    settings = load_settings(getattr(arguments, "paths", ()), config, **given)
    arguments.timings = settings.timings  # `main` prints them, however the command ends
    print_notices(settings.notices)
    return settings


def options_from(arguments: argparse.Namespace) -> Options:
    return settings_from(arguments).options


def wants_colour(settings: Settings, stream: TextIO) -> bool:
    if settings.color != "auto":
        return settings.color == "always"
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def print_findings(
    findings: Iterable[Finding], texts: Mapping[str, str], settings: Settings, stream: TextIO
) -> list[Finding]:
    """For commands whose output is not a report: print the findings that the settings leave."""
    from kro_logic.report.sources import Sources
    from kro_logic.report.summary import unchecked_lines
    from kro_logic.report.text import full_text
    from kro_logic.report.triage import Triage

    report = Triage(settings).report(findings, Sources(texts))
    stream.write(full_text(report.findings, report.sources, wants_colour(settings, stream)))
    stream.writelines(f"{line}\n" for line in unchecked_lines(report))
    return list(report.findings)


def print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        severity = "warning" if isinstance(notice, Caution) else "note"
        print(f"{severity}: {printable(notice)}", file=sys.stderr)


def question_options(arguments: argparse.Namespace) -> Options:
    """A kind with no schema leaves a question answerable, and is only named."""
    return replace(options_from(arguments), ignore_missing_schemas=True)


def print_problems(problems: Sequence[Finding]) -> int:
    """For commands that answer a question: name what they could not see. 1 if that is broken."""
    print_notices(f"{each.span.file}:{each.span.line}: {each.message}" for each in problems)
    return int(any(each.severity == "error" for each in problems))


def _parameter(text: str) -> tuple[str, str, str | int]:
    key, equals, value = text.partition("=")
    rule, dot, name = key.partition(".")
    if not (equals and dot):
        raise argparse.ArgumentTypeError("expected RULE.NAME=VALUE")
    if value.removeprefix("-").isdecimal() and len(value) < 19:
        return rule, name, int(value)
    return rule, name, {"true": True, "false": False}.get(value, value)


def _names(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    if not names:
        raise argparse.ArgumentTypeError("expected a name")
    return names


def _gates(text: str) -> list[tuple[str, bool]]:
    try:
        return parse_gates(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
