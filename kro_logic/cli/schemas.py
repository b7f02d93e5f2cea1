"""`kro-logic schemas pull`."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from kro_logic.base.findings import has_error
from kro_logic.base.options import Options, UsageError
from kro_logic.base.terminal import counted
from kro_logic.catalog import pull
from kro_logic.catalog.lookup import Catalog, used_kinds
from kro_logic.catalog.pull import Outcome
from kro_logic.cli import common
from kro_logic.cli.common import say
from kro_logic.model.context import in_context
from kro_logic.project.inputs import read_inputs
from kro_logic.schema.bundled import is_outdated_by
from kro_logic.schema.kinds import KindKey


def run(arguments: argparse.Namespace) -> int:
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
    catalog = Catalog(documents, settings.options)
    lacking, bundled = pull.wanted_kinds(rgds, catalog)
    folder = pull.destination([document.file for document in rgds])
    if arguments.prune and not pull.covers(arguments.paths, folder):
        raise UsageError(f"`--prune` needs every RGD that uses {folder}; give `{folder.parent}`")
    outcomes, kept = (
        (_from_catalogue(arguments.templates, settings.options, folder, lacking), lacking + bundled)
        if arguments.templates
        else _from_cluster(arguments, settings.options, folder, lacking, bundled)
    )
    uses = ((key, each.file) for each in rgds for key in used_kinds(each))
    for key, path in sorted({(k, crd.file) for k, near in uses for crd in catalog.crds(k, near)}):
        if key not in lacking:
            say(f"  skipped  {' '.join(key)}: its CRD is in {path}")
    states: Counter[str] = Counter()
    for key, state, reason in outcomes:
        states[state] += 1
        say(f"{state:>9}  {' '.join(key)}" + (f": {reason}" if reason else ""))
    for file in pull.prune(kept, folder) if arguments.prune else ():
        say(f"  removed  {file}")

    missing = states["not found"] + states["failed"]
    if not states:
        say("Nothing to pull: every kind in use is built in or already defined.")
    elif pulled := states.total() - missing:
        say(f"Pulled {counted(pulled, 'kind')} into {folder}; commit that folder.")
    if states["not found"]:
        say(
            f"{counted(states['not found'], 'kind')} not found: check the spelling, "
            f"or pull again with another `{'--from' if arguments.templates else '--context'}`, "
            "or commit the CRD.",
            "To go on without a schema, run `kro-logic init --baseline`: it lists the kind under "
            "`ignore-missing-schemas`, and `check` then only warns of it.",
        )
    if states["failed"]:
        raise UsageError(f"{counted(states['failed'], 'kind')} could not be pulled")
    return int(bool(missing) or has_error(shown))


def _from_catalogue(
    templates: list[str], options: Options, folder: Path, lacking: list[KindKey]
) -> Iterator[Outcome]:
    from kro_logic.catalog.web import Catalogue

    catalogue = Catalogue(templates, options.kubernetes_version)
    for each in pull.pull(lacking, catalogue.fetch, folder):
        pages = "no " + " or ".join(catalogue.pages(each.key))
        yield each._replace(reason=pages) if each.state == "not found" else each


def _from_cluster(
    arguments: argparse.Namespace,
    options: Options,
    folder: Path,
    lacking: list[KindKey],
    bundled: list[KindKey],
) -> tuple[Iterable[Outcome], list[KindKey]]:
    """The outcomes as they come, and the kinds whose files are to be kept."""
    from kro_logic.catalog.cluster import Cluster

    if not lacking and not bundled:
        return (), []
    try:
        cluster = Cluster(arguments.context, arguments.kubeconfig)
        minor = cluster.kubernetes_minor() if bundled else None
    except pull.FetchError as error:
        if lacking:
            raise UsageError(
                f"cannot read the cluster's schemas: {error}\n"
                "help: without a cluster, pull `--from catalog`, or pass `--schemas PATH`"
            ) from None
        common.print_notices([f"cannot tell whether the cluster's kinds are newer: {error}"])
        return (), bundled
    newer = bundled if minor and is_outdated_by(options.kubernetes_version, minor) else []
    pulling = partial(pull.pull, fetch=cluster.fetch, folder=folder)
    return chain(pulling(lacking), pulling(newer, kubernetes_minor=minor)), lacking + newer
