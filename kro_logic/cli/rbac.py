"""`kro-logic rbac`."""

from __future__ import annotations

import argparse
import sys

from kro_logic.base.findings import Caution
from kro_logic.base.json_data import json_text
from kro_logic.cli import common
from kro_logic.features.rbac.api import least_role
from kro_logic.source.yaml_writer import comment, to_yaml


def run(arguments: argparse.Namespace) -> int:
    role = least_role(arguments.paths, common.options_from(arguments), arguments.name)
    remarks = [*(f"may not suffice: {gap}" for gap in role.gaps), *role.cautions]
    if arguments.format == "json":
        sys.stdout.write(json_text(role.manifest))
    else:
        sys.stdout.write("".join(map(comment, remarks)) + to_yaml(role.manifest))
    common.print_notices([*role.notices, *map(Caution, remarks)])
    return int(not role.ok or bool(role.cautions and arguments.fail_on == "warning"))
