"""`kro-logic schemas pull`."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from kro_logic.base.options import Options, UsageError
from kro_logic.base.terminal import counted, printable
from kro_logic.cli import common
from kro_logic.project.walk import PULLED_FOLDER

if TYPE_CHECKING:
    from kro_logic.catalog.pull import Outcome
    from kro_logic.schema.kinds import KindKey

HELP = "save the schemas that the RGDs need, from a cluster or a catalogue"
_PULL_HELP = (
    f"save the schemas of the kinds in use into {PULLED_FOLDER}/, where `check` finds them; "
    "they come from kubectl's current cluster unless --from is given"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    pull = actions.add_parser("pull", help=_PULL_HELP, description=_PULL_HELP, allow_abbrev=False)
    common.add_paths(pull, "where the RGDs are")
    pull.add_argument(
        "--from",
        dest="templates",
        action="append",
        metavar="SOURCE",
        help="`catalog` for the public CRD catalogue (or its mirror at $KRO_LOGIC_CATALOG), or a "
        "URL template as for kubeconform, such as https://example.com/{{.Group}}/"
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
    from kro_logic.model.context import in_context
    from kro_logic.project.inputs import read_inputs

    if arguments.templates and (arguments.context or arguments.kubeconfig):
        raise UsageError("`--from` does not go with `--context` or `--kubeconfig`")
    settings = common.settings_from(arguments)
    inputs = read_inputs(arguments.paths, settings.options)
    shown = common.print_findings(inputs.findings, inputs.texts, settings, sys.stderr)
    rgds = [document for document in inputs.documents if document.is_rgd]
    if not rgds:
        raise UsageError("found no RGD to pull schemas for")
    if arguments.prune and inputs.findings:
        raise UsageError("`--prune` needs every RGD read, or it could remove a schema in use")

    # Not the context's catalog: to that, schemas pulled elsewhere in the project are given.
    documents = inputs.documents + in_context(inputs, settings.options)[0].context
    lacking, bundled = pull.wanted_kinds(rgds, Catalog(documents, settings.options))
    folder = pull.destination([document.file for document in rgds])
    if arguments.prune and not pull.covers(arguments.paths, folder):
        raise UsageError(f"`--prune` needs every RGD that uses {folder}; give `{folder.parent}`")
    source = _from_catalogue if arguments.templates else _from_cluster
    outcomes, kept = source(arguments, settings.options, folder, lacking, bundled)
    states: Counter[str] = Counter()
    for key, state, reason in outcomes:
        states[state] += 1
        _say(f"{state:>9}  {' '.join(key)}" + (f": {reason}" if reason else ""))
    for file in pull.prune(kept, folder) if arguments.prune else ():
        _say(f"  removed  {file}")

    missing = states["not found"] + states["failed"]
    if not states:
        _say("Nothing to pull: every kind in use is built in or already defined.")
    elif pulled := states.total() - missing:
        _say(f"Pulled {counted(pulled, 'kind')} into {folder}; commit that folder.")
    if states["not found"]:
        _say(
            f"{counted(states['not found'], 'kind')} not found: check the spelling, "
            f"or pull again with another `{'--from' if arguments.templates else '--context'}`, "
            "or commit the CRD.",
            "To go on without a schema, run `kro-logic init --baseline`: it lists the kind under "
            "`ignore-missing-schemas`, and `check` then only warns of it.",
        )
    if states["failed"]:
        raise UsageError(f"{counted(states['failed'], 'kind')} could not be pulled")
    return int(bool(missing) or any(finding.severity == "error" for finding in shown))


def _from_catalogue(
    arguments: argparse.Namespace,
    options: Options,
    folder: Path,
    lacking: list[KindKey],
    bundled: list[KindKey],
) -> tuple[Iterable[Outcome], list[KindKey]]:
    """The outcomes as they come, and the kinds whose files are to be kept."""
    from kro_logic.catalog.pull import pull
    from kro_logic.catalog.web import Catalogue

    catalogue = Catalogue(arguments.templates, options.kubernetes_version)
    outcomes = (
        each._replace(reason="no " + " or ".join(catalogue.pages(each.key)))
        if each.state == "not found"
        else each
        for each in pull(lacking, catalogue.fetch, folder)
    )
    return outcomes, lacking + bundled


def _from_cluster(
    arguments: argparse.Namespace,
    options: Options,
    folder: Path,
    lacking: list[KindKey],
    bundled: list[KindKey],
) -> tuple[Iterable[Outcome], list[KindKey]]:
    from itertools import chain

    from kro_logic.catalog.cluster import Cluster
    from kro_logic.catalog.pull import FetchError, pull
    from kro_logic.schema.bundled import is_outdated_by

    if not lacking and not bundled:
        return (), []
    try:
        cluster = Cluster(arguments.context, arguments.kubeconfig)
        minor = cluster.kubernetes_minor() if bundled else None
    except FetchError as error:
        if lacking:
            raise UsageError(
                f"cannot read the cluster's schemas: {error}\n"
                "help: without a cluster, pull `--from catalog`, or pass `--schemas PATH`"
            ) from None
        common.print_notices([f"cannot tell whether the cluster's kinds are newer: {error}"])
        return (), bundled
    newer = bundled if minor and is_outdated_by(options.kubernetes_version, minor) else []
    outcomes = pull(lacking, cluster.fetch, folder), pull(newer, cluster.fetch, folder, minor)
    return chain(*outcomes), lacking + newer


def _say(*lines: str) -> None:
    print(*map(printable, lines), sep="\n", flush=True)
