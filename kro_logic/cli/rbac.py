"""`kro-logic rbac`."""

from __future__ import annotations

import argparse
import sys

from kro_logic.base.findings import Caution
from kro_logic.cli import common

HELP = "print the smallest ClusterRole that kro needs for the RGDs, labelled for aggregation"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_paths(parser, "files or folders that hold RGDs")
    parser.add_argument(
        "--name", help="of the role (default: kro:controller:rgds, or with a lone RGD's name)"
    )
    parser.add_argument("--format", choices=("yaml", "json"), default="yaml", help="default: yaml")
    common.add_analysis_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from kro_logic.features.rbac.api import least_role
    from kro_logic.report.formats import to_json
    from kro_logic.source.yaml_writer import comment, to_yaml

    role = least_role(arguments.paths, common.options_from(arguments), arguments.name)
    remarks = [*(f"may not suffice: {gap}" for gap in role.gaps), *role.cautions]
    if arguments.format == "json":
        sys.stdout.write(to_json(role.manifest))
    else:
        sys.stdout.write("".join(map(comment, remarks)) + to_yaml(role.manifest))
    common.print_notices([*role.notices, *map(Caution, remarks)])
    return int(not role.ok)
