"""Every command's options. Help and completion need only this, and none of the commands."""

from __future__ import annotations

import argparse
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from typing import get_args

from kro_logic.base.options import Options
from kro_logic.base.version import __version__
from kro_logic.project.config import CONFIG_FILE, FORMATS, FailOn, parse_gates
from kro_logic.project.walk import BASELINE_FILE, PULLED_FOLDER

POLICY_FOLDER = "policies"
_DEFAULTS = Options()
_PULL_HELP = (
    f"save the schemas of the kinds in use into {PULLED_FOLDER}/, where `check` finds them; "
    "they come from kubectl's current cluster unless --from is given"
)
_REFERENCE = "FILE#Type, FILE#spec.field, apps/v1/Deployment.spec, or a SimpleSchema literal"

_Group = argparse._ActionsContainer
_Declaration = Callable[[ArgumentParser], None]
# Each is also a module of this package, with `run(arguments)`.
COMMANDS: dict[str, tuple[str, _Declaration]] = {}


def build_parser(commands: Iterable[str] = COMMANDS) -> ArgumentParser:
    parser = ArgumentParser(
        prog="kro-logic",
        description="Check kro ResourceGraphDefinitions without a cluster.",
        epilog="Exit status: 0 if all is well, 1 for findings, 2 if the command could not run.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", "-V", action="version", version=f"kro-logic {__version__}")
    command = _choices(parser, "command")
    for name in commands:
        help, declare = COMMANDS[name]
        declare(command(name, help))
    return parser


def _choices(parser: ArgumentParser, dest: str = "action") -> Callable[[str, str], ArgumentParser]:
    """Adds a command or an action, given its name and help."""
    add = parser.add_subparsers(dest=dest, metavar=dest.upper(), required=True).add_parser
    return lambda name, help: add(name, help=help, description=help, allow_abbrev=False)


def _command(help: str) -> Callable[[_Declaration], None]:
    return lambda declare: COMMANDS.update({declare.__name__[1:]: (help, declare)})


@_command(f"look at this repository, and write its {CONFIG_FILE}")
def _init(parser: ArgumentParser) -> None:
    _add_flag(
        parser,
        "--baseline",
        "also accept today's findings and missing schemas, so that only new errors fail",
    )
    parser.add_argument("--ci", choices=("github", "gitlab"), help="also write a CI workflow")
    _add_flag(parser, "--hook", "also write a pre-commit hook")
    _add_build_arguments(parser)


@_command("say what kro would refuse, and what could go wrong in what it accepts")
def _check(parser: ArgumentParser) -> None:
    _add_paths(parser, "files, folders, or - for standard input")
    output = parser.add_argument_group("output")
    _add_report_arguments(output, get_args(FailOn))
    _add_switch(output, "--statistics", "count the findings of each rule")
    _add_switch(output, "--verbose", "show each finding in full, and what was passed over")
    output.add_argument(
        "-v", dest="verbose", action="store_true", default=None, help=argparse.SUPPRESS
    )

    fixes = parser.add_argument_group("fixes")
    _add_flag(fixes, "--fix", "apply the fixes that keep the meaning")
    _add_flag(fixes, "--diff", "print the fixes instead of applying them")
    _add_switch(fixes, "--unsafe-fixes", "also use guesses, such as a spelling")

    baseline = parser.add_argument_group("baseline")
    baseline.add_argument(
        "--baseline",
        metavar="FILE",
        help=f"hide the findings in it (default: the nearest {BASELINE_FILE})",
    )
    _add_negation(baseline, "--baseline", "hide none")
    _add_flag(baseline, "--write-baseline", "record today's findings, so that only new ones fail")
    _add_no_cache(parser)
    add_policy_arguments(parser).add_argument(
        "--enforce",
        action="extend",
        type=lambda names: names.split(","),
        metavar="RULE",
        help="report these rules or categories whatever the repository's comments, baseline "
        "and configuration say",
    )
    add_analysis_arguments(parser)


@_command("print the objects that kro would apply for each instance")
def _render(parser: ArgumentParser) -> None:
    _add_paths(parser, "RGDs, instances, and objects that the cluster would have")
    rendering = parser.add_argument_group("rendering")
    rendering.add_argument(
        "--namespace",
        "-n",
        default="default",
        metavar="NAME",
        help="the namespace of inputs that name none (default: default)",
    )
    for flag, help in (
        ("--assume-ready", "skip `readyWhen`, and use samples for what the cluster would supply"),
        ("--recursive", "also render the objects that are instances of other RGDs"),
        ("--stored", "print the objects as the API server stores them, with kro's labels"),
        ("--example", "render a generated minimal instance of each RGD"),
    ):
        _add_flag(rendering, flag, help)
    output = parser.add_argument_group("output")
    _add_format(output, "yaml", "json")
    output.add_argument(
        "--quiet",
        "-q",
        dest="show_notes",
        action="store_false",
        help="do not explain what is skipped, or waits for the cluster",
    )
    add_analysis_arguments(parser)
    parser.set_defaults(show_notes=True)


@_command("render the instances in test files, and compare them with what is expected")
def _test(parser: ArgumentParser) -> None:
    _add_paths(parser, "test files, or folders with *.kro-test.yaml; for --generate, RGDs too")
    tests = parser.add_argument_group("tests")
    tests.add_argument(
        "--match", "-k", default="", metavar="TEXT", help="run the tests whose names hold this"
    )
    _add_flag(
        tests,
        "--update",
        "write the snapshots that are missing or differ, and remove those of no test",
    )
    _add_flag(tests, "--coverage", "name the branches that no test takes")
    _add_flag(tests, "--generate", "write tests and snapshots for those branches, in new files")
    _add_format(tests, "text", "junit")
    add_analysis_arguments(parser)


@_command("print the CRD that kro would install for each RGD, or a JSON Schema for its instances")
def _crd(parser: ArgumentParser) -> None:
    _add_paths(parser, "files or folders that hold RGDs")
    output = parser.add_argument_group("output")
    _add_format(output, "yaml", "json")
    _add_flag(
        output,
        "--json-schema",
        "a JSON Schema of the instances instead, for editors and kubeconform",
    )
    output.add_argument("--output-dir", metavar="FOLDER", help="write one file for each kind")
    add_analysis_arguments(parser)


@_command("say what a change does to the RGDs' CRDs, and to the objects of their instances")
def _diff(parser: ArgumentParser) -> None:
    side = "a file, a folder, a git revision or REVISION:PATH"
    parser.add_argument("old", metavar="OLD", help=f"{side}; or both sides, as A..B or A...B")
    parser.add_argument("new", metavar="NEW", nargs="?", help=f"{side} (default: the working tree)")
    _add_repeatable(
        parser,
        "--instances",
        "PATH",
        "instances for both sides, such as those of `kubectl get -o yaml`",
    )
    parser.add_argument(
        "--accept",
        action="append",
        default=[],
        type=_acceptance,
        metavar="RGD=HARM",
        help="accept that an RGD's change `stalls`, `fails` or `deletes`; repeatable",
    )
    _add_report_arguments(parser, ("error", "warning", "never"))
    _add_no_cache(parser)
    add_analysis_arguments(parser)
    add_policy_arguments(parser)


@_command("draw an RGD's resources, or a repository's RGDs, with the order to apply them in")
def _graph(parser: ArgumentParser) -> None:
    _add_paths(parser, "files or folders that hold RGDs")
    parser.add_argument(
        "--rgd",
        metavar="NAME",
        help="draw the resources of the RGD with this name, kind or file; "
        "a picture of only one RGD shows them anyway",
    )
    parser.add_argument(
        "--format",
        choices=("mermaid", "order"),
        default="mermaid",
        help="`order` prints the name, kind and file of each RGD, or with --rgd of each resource, "
        "separated by tabs",
    )
    add_analysis_arguments(parser)


@_command("print the smallest ClusterRole that kro needs for the RGDs, labelled for aggregation")
def _rbac(parser: ArgumentParser) -> None:
    _add_paths(parser, "files or folders that hold RGDs")
    parser.add_argument(
        "--name", help="of the role (default: kro:controller:rgds, or with a lone RGD's name)"
    )
    _add_format(parser, "yaml", "json")
    help = "with `warning`, a guessed plural or a sweeping right exits with 1 too"
    parser.add_argument("--fail-on", choices=("error", "warning"), help=help)
    add_analysis_arguments(parser)


@_command("show, compare, classify and survey types")
def _types(parser: ArgumentParser) -> None:
    choice = _choices(parser)

    def action(name: str, help: str, *formats: str) -> ArgumentParser:
        added = choice(name, help)
        _add_format(added, "text", "json", *formats)
        add_analysis_arguments(added)
        return added

    show = action("show", "print a resolved type")
    show.add_argument("reference", metavar="REF", help=_REFERENCE)
    show.add_argument("--depth", type=int, metavar="N", help="levels of fields to print as text")

    compare = action("compare", "put two types to each relation, in both directions")
    compare.add_argument("a", metavar="A", help=_REFERENCE)
    compare.add_argument("b", metavar="B", help="the same")

    versions = action("versions", "compare all versions of each CRD, unserved ones too")
    classes = action("classes", "partition the types of RGDs and CRDs by shape")
    _add_flag(classes, "--all", "print every class, with every member")

    survey = action("survey", "tabulate assignments and ternaries under each relation", "csv")
    survey.add_argument(
        "--pairs", metavar="FILE", help="a YAML file with a list of `pairs` of types"
    )
    _add_flag(survey, "--all", "print every row, not only the gaps")

    for each in (versions, classes, survey):
        _add_paths(each)
    survey.set_defaults(usual_paths=[])  # `--pairs` alone reads no others
    for each in (compare, versions, survey):
        _add_repeatable(
            each, "--relation", "FILE", "an .lp file that defines another relation", dest="files"
        )


@_command("save the schemas that the RGDs need, from a cluster or a catalogue")
def _schemas(parser: ArgumentParser) -> None:
    pull = _choices(parser)("pull", _PULL_HELP)
    _add_paths(pull, "where the RGDs are")
    _add_repeatable(
        pull,
        "--from",
        "SOURCE",
        "`catalog` for the public CRD catalogue (or its mirror at $KRO_LOGIC_CATALOG), or a "
        "URL template as for kubeconform, such as https://example.com/{{.Group}}/"
        "{{.ResourceKind}}_{{.ResourceAPIVersion}}.json",
        dest="templates",
    )
    pull.add_argument("--context", metavar="NAME", help="kubectl's context")
    pull.add_argument("--kubeconfig", metavar="FILE", help="kubectl's configuration")
    _add_flag(pull, "--prune", "remove pulled schemas that these RGDs do not use")
    add_analysis_arguments(pull)


@_command("start a policy, or test policies against their fixtures")
def _rule(parser: ArgumentParser) -> None:
    choice = _choices(parser)
    new = choice("new", "write a rule and its fixture")
    new.add_argument("name", metavar="NAME", help="such as team-label")
    new.add_argument(
        "--folder", default=POLICY_FOLDER, metavar="FOLDER", help=f"default: {POLICY_FOLDER}"
    )
    test = choice("test", "run the fixtures of rules")
    test.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="folders, rules, names or fixtures "
        f"(default: {POLICY_FOLDER} and the configured `rules`)",
    )
    add_analysis_arguments(test)


@_command("answer a question about RGDs, written as the body of a rule")
def _query(parser: ArgumentParser) -> None:
    parser.add_argument("goal", metavar="GOAL", help="such as 'template(Resource, Kind)'")
    _add_paths(parser)
    _add_format(parser, "text", "json")
    add_analysis_arguments(parser)


@_command("print how a finding or an answer was derived, or why a policy passes")
def _why(parser: ArgumentParser) -> None:
    parser.add_argument("target", metavar="RULE|GOAL", help="a rule's name, or a goal as for query")
    _add_paths(parser)
    parser.add_argument("--line", type=int, metavar="N", help="only what is found on this line")
    parser.add_argument("--limit", type=int, default=3, metavar="N", help="how many (default 3)")
    _add_flag(parser, "--full", "show the built-in helpers too")
    add_policy_arguments(parser)
    add_analysis_arguments(parser)


@_command("print the facts of RGDs and the rules on them, as a program that clingo runs")
def _facts(parser: ArgumentParser) -> None:
    _add_paths(parser)
    _add_flag(parser, "--bare", "leave the rules out")
    add_policy_arguments(parser)
    add_analysis_arguments(parser)


@_command("list the rules, or say what one finds and why")
def _explain(parser: ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="a rule or a category")
    _add_format(parser, "text", "json")
    add_policy_arguments(parser)


@_command("run a language server for an editor, over standard input and output")
def _lsp(parser: ArgumentParser) -> None:
    _add_flag(parser, "--stdio", "the default; some editors pass it")


@_command("print a completion script for a shell")
def _completion(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "powershell", "tcsh"))


def _add_flag(group: _Group, flag: str, help: str) -> None:
    group.add_argument(flag, action="store_true", help=help)


def _add_repeatable(group: _Group, flag: str, metavar: str, help: str, dest: str = "") -> None:
    help += "; repeatable"
    group.add_argument(flag, action="append", dest=dest or None, metavar=metavar, help=help)


def _add_negation(group: _Group, flag: str, help: str = argparse.SUPPRESS) -> None:
    dest = flag[2:].replace("-", "_")
    group.add_argument(f"--no-{flag[2:]}", dest=dest, action="store_false", default=None, help=help)


def _add_switch(group: _Group, flag: str, help: str) -> None:
    """A flag with a hidden `--no-` twin, which undoes the configuration file's setting."""
    group.add_argument(flag, action="store_true", default=None, help=help)
    _add_negation(group, flag)


def _add_paths(parser: ArgumentParser, help: str = "files or folders") -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help=f"{help} (default .)")
    parser.set_defaults(usual_paths=["."])  # for `main`, which collects the last of them


def _add_format(group: _Group, *choices: str) -> None:
    group.add_argument(
        "--format", choices=choices, default=choices[0], help=f"default: {choices[0]}"
    )


def _add_report_arguments(group: _Group, fail_on: Iterable[str]) -> None:
    group.add_argument("--format", choices=FORMATS, help="default: text")
    group.add_argument("--output", "-o", metavar="FILE", help="write the report to this file")
    help = "the mildest severity that exits with 1 (default error)"
    group.add_argument("--fail-on", choices=fail_on, help=help)


def add_analysis_arguments(parser: ArgumentParser) -> None:
    cluster = parser.add_argument_group("the cluster")
    _add_repeatable(
        cluster, "--schemas", "PATH", "a file or folder of CRDs, OpenAPI documents or JSON schemas"
    )
    _add_switch(cluster, "--ignore-missing-schemas", "make a kind with no schema a warning")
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
    _add_switch(cluster, "--flux", "read files as Flux's variable substitution leaves them")

    rules = parser.add_argument_group("rules and files")
    for flag, help in (("--select", "report only these"), ("--ignore", "do not report these")):
        rules.add_argument(
            flag, action="extend", type=_names, metavar="RULE", help=f"{help} rules or categories"
        )
    _add_switch(rules, "--show-notes", "report notes as well as errors and warnings")
    _add_repeatable(
        rules,
        "--exclude",
        "PATTERN",
        "leave what matches this gitignore pattern out of folder walks",
    )

    _add_build_arguments(parser)

    run = parser.add_argument_group("the run")
    source = run.add_mutually_exclusive_group()
    source.add_argument(
        "--config", metavar="FILE", help=f"use this instead of the nearest {CONFIG_FILE}"
    )
    _add_flag(source, "--isolated", "read no configuration, and nothing else in the project")
    run.add_argument(
        "--jobs", "-j", type=int, metavar="N", help="processes to use (default: all CPUs)"
    )
    _add_switch(run, "--timings", "print the seconds that each phase took")
    run.add_argument("--color", choices=("auto", "always", "never"), help="default: on a terminal")


def _add_no_cache(parser: ArgumentParser) -> None:
    _add_negation(parser, "--cache", "neither use nor keep results of earlier runs")


def _add_build_arguments(parser: ArgumentParser) -> None:
    builds = parser.add_argument_group("Helm and Kustomize")
    builds.add_argument(
        "--build",
        action="store_true",
        default=None,
        help=f"run helm and kustomize on the charts and overlays in {CONFIG_FILE}, "
        "and read what they print",
    )
    _add_repeatable(
        builds,
        "--kustomize-arg",
        "ARG",
        "pass this to kustomize, as in --kustomize-arg=--enable-helm",
        dest="kustomize_args",
    )


def add_policy_arguments(parser: ArgumentParser) -> argparse._ArgumentGroup:
    policies = parser.add_argument_group("policies")
    _add_repeatable(
        policies, "--rules", "PATH", "a policy or a folder of them, builtin:NAME, or builtin:all"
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


def _acceptance(text: str) -> tuple[str, list[str]]:
    name, equals, harms = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("expected RGD=HARM, such as `web=deletes`")
    return name, harms.split(",")
