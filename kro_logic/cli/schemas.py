"""`kro-logic schemas pull`."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from kro_logic.base.options import Options, UsageError
from kro_logic.base.terminal import counted, printable
from kro_logic.cli import common
from kro_logic.project.walk import PULLED_FOLDER

if TYPE_CHECKING:
    from kro_logic.schema.kinds import KindKey, KindSchema

HELP = "save the schemas that the RGDs need, from a cluster or a catalogue"
_PULL_HELP = (
    f"save the schemas of the kinds in use into {PULLED_FOLDER}/, where `check` finds them; "
    "they come from kubectl's current cluster unless --from is given"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    pull = actions.add_parser("pull", help=_PULL_HELP, description=_PULL_HELP, allow_abbrev=False)
    pull.add_argument("paths", nargs="*", metavar="PATH", help="where the RGDs are (default .)")
    pull.add_argument(
        "--from",
        dest="templates",
        action="append",
        metavar="URL",
        help="a URL template as for kubeconform, such as https://example.com/{{.Group}}/"
        "{{.ResourceKind}}_{{.ResourceAPIVersion}}.json; repeatable",
    )
    pull.add_argument("--context", metavar="NAME", help="kubectl's context")
    pull.add_argument("--kubeconfig", metavar="FILE", help="kubectl's configuration")
    pull.add_argument(
        "--prune", action="store_true", help="remove pulled schemas that these RGDs do not use"
    )
    common.add_analysis_arguments(pull)


def run(arguments: argparse.Namespace) -> int:
    from kro_logic.catalog import pull
    from kro_logic.catalog.lookup import Catalog
    from kro_logic.catalog.remote import page_of
    from kro_logic.project.inputs import read_inputs

    if arguments.templates and (arguments.context or arguments.kubeconfig):
        raise UsageError("`--from` does not go with `--context` or `--kubeconfig`")
    arguments.paths = arguments.paths or ["."]
    settings = common.settings_from(arguments)
    inputs = read_inputs(arguments.paths, settings.options)
    shown = common.print_findings(inputs.findings, inputs.texts, settings, sys.stderr)
    rgds = [document for document in inputs.documents if document.is_rgd]
    if not rgds:
        raise UsageError("found no RGD to pull schemas for")
    if arguments.prune and inputs.findings:
        raise UsageError("`--prune` needs every RGD read, or it could remove a schema in use")

    keys = pull.wanted_kinds(rgds, Catalog(inputs.documents, settings.options))
    folder = pull.destination([document.file for document in rgds])
    if arguments.prune and not pull.covers(arguments.paths, folder):
        raise UsageError(f"`--prune` needs every RGD that uses {folder}; give `{folder.parent}`")
    states: Counter[str] = Counter()
    outcomes = pull.pull(keys, _source(arguments, settings.options), folder) if keys else ()
    for key, state, reason in outcomes:
        states[state] += 1
        if state == "not found" and arguments.templates and not reason:
            reason = "no " + " or ".join(page_of(each, key) for each in arguments.templates)
        _say(f"{state:>9}  {' '.join(key)}" + (f": {reason}" if reason else ""))
    for file in pull.prune(keys, folder) if arguments.prune else ():
        _say(f"  removed  {file}")

    missing = states["not found"] + states["failed"]
    if not keys:
        _say("Nothing to pull: every kind in use is built in or already defined.")
    elif missing < len(keys):
        _say(f"Pulled {counted(len(keys) - missing, 'kind')} into {folder}; commit that folder.")
    if states["not found"]:
        _say(
            f"{counted(states['not found'], 'kind')} not found: check the spelling, "
            f"or pull again with another `{'--from' if arguments.templates else '--context'}`."
        )
    if states["failed"]:
        raise UsageError(f"{counted(states['failed'], 'kind')} could not be pulled")
    return int(bool(missing) or any(finding.severity == "error" for finding in shown))


def _source(
    arguments: argparse.Namespace, options: Options
) -> Callable[[KindKey], KindSchema | None]:
    from kro_logic.catalog.remote import Catalogue, Cluster

    if arguments.templates:
        return Catalogue(arguments.templates, options.kubernetes_version).fetch
    return Cluster(arguments.context, arguments.kubeconfig).fetch


def _say(line: str) -> None:
    print(printable(line), flush=True)
