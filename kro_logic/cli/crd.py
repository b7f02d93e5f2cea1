"""`kro-logic crd`."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import relative
from kro_logic.base.terminal import counted, printable
from kro_logic.cli import common

if TYPE_CHECKING:
    from kro_logic.model.compiled import Model
    from kro_logic.runtime.results import Object
    from kro_logic.source.rgd import Rgd

HELP = "print the CRD that kro would install for each RGD, or a JSON Schema for its instances"


class _Made(NamedTuple):
    rgd: Rgd
    crd: Object

    @property
    def origin(self) -> str:
        return f"RGD {self.rgd.name} ({self.rgd.document.file}:{self.rgd.document.line})"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_paths(parser, "files or folders that hold RGDs")
    output = parser.add_argument_group("output")
    output.add_argument("--format", choices=("yaml", "json"), help="default: yaml")
    output.add_argument(
        "--json-schema",
        action="store_true",
        help="a JSON Schema of the instances instead, for editors and kubeconform",
    )
    output.add_argument("--output-dir", metavar="FOLDER", help="write one file for each kind")
    common.add_analysis_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from kro_logic.features.render.preparation import obstacles, unreadable_inputs, verdicts_only

    settings = common.settings_from(arguments)
    analysis = verdicts_only(arguments.paths, settings.options)
    common.print_notices(analysis.notices)
    unread = unreadable_inputs(analysis)
    findings = unread + [finding for each in analysis.rgds for finding in obstacles(each)]
    shown = common.print_findings(findings, analysis.inputs.texts, settings, sys.stderr)
    has_errors = any(finding.severity == "error" for finding in shown)
    if not analysis.rgds and not has_errors:
        raise UsageError("found no RGD")

    made = [
        _Made(each.rgd, each.crd)
        for each in analysis.rgds
        if each.crd and _is_complete(each, settings.options)
    ]
    if arguments.output_dir is not None:
        _write_files(made, arguments)
    else:
        sys.stdout.write(_printed(made, arguments))
    if missing := len(analysis.rgds) - len(made):
        common.print_notices([f"no CRD for {counted(missing, 'RGD')}, refused or lacking a schema"])
    return int(has_errors or missing > 0)


def _is_complete(compiled: Model, options: Options) -> bool:
    """Of a CRD, only the status depends on the schemas of other kinds."""
    if compiled.verdict == "unknown" and compiled.is_partial:
        lacking = [each for each in compiled.rgd.resources if each.id not in compiled.schemas]
        if not all(options.may_lack_schema(each.api_version, each.kind) for each in lacking):
            return False
        unknown = {each.id for each in lacking}
        nodes = (node for site in compiled.rgd.status if site.expr for node in site.expr.walk())
        return unknown.isdisjoint(node.name.lstrip(".") for node in nodes if node.kind == "ident")
    return compiled.verdict == "accepted"


def _printed(made: list[_Made], arguments: argparse.Namespace) -> str:
    from kro_logic.features.render.json_schema import json_schema, schema_file
    from kro_logic.report.formats import to_json
    from kro_logic.source.yaml_writer import comment, to_yaml

    if arguments.json_schema:
        # An empty schema would let every instance pass.
        crds = list(_by_file(made, schema_file).values())
        return to_json(json_schema(crds)) if crds else ""
    if arguments.format == "json":
        entries = [{"file": rgd.document.file, "name": rgd.name, "crd": crd} for rgd, crd in made]
        return to_json(entries)
    return "---\n".join(comment(each.origin) + to_yaml(each.crd) for each in made)


def _write_files(made: list[_Made], arguments: argparse.Namespace) -> None:
    from kro_logic.base.writing import write_atomically
    from kro_logic.features.render.json_schema import json_schema, schema_file
    from kro_logic.report.formats import to_json
    from kro_logic.runtime.objects import identity
    from kro_logic.source.yaml_writer import to_yaml

    def name_of(crd: Object) -> str:
        if arguments.json_schema:
            return schema_file(crd)
        return f"{identity(crd).name}.{arguments.format or 'yaml'}"

    write = to_json if arguments.json_schema or arguments.format == "json" else to_yaml
    files = {
        os.path.join(arguments.output_dir, n): crd for n, crd in _by_file(made, name_of).items()
    }
    for file in filter(os.path.isfile, files):
        if not _is_generated(file):
            raise UsageError(f"`--output-dir` would overwrite `{file}`, which `crd` did not write")
    for file, crd in files.items():
        text = write(json_schema([crd]) if arguments.json_schema else crd)
        # The folder is the user's choice, wherever it leads.
        below = relative(file, arguments.output_dir or ".")
        write_atomically(os.path.join(os.path.realpath(arguments.output_dir), below), text.encode())
        print(f"Wrote {printable(file)}.", file=sys.stderr)


def _is_generated(file: str) -> bool:
    """Whether it holds one CRD or JSON Schema with kro's own status, under no comment."""
    from kro_logic.base.json_data import member
    from kro_logic.project.files import Files

    documents = Files().read(file).parsed.documents
    if len(documents) != 1 or documents[0].text.lstrip().startswith("#"):
        return not os.path.getsize(file)
    data = documents[0].data
    versions = member(data, "spec", "versions")
    if documents[0].is_crd and isinstance(versions, list) and len(versions) == 1:
        data = member(versions[0], "schema", "openAPIV3Schema")
    elif "title" not in data:
        return False
    status = member(data, "properties", "status", "properties")
    return isinstance(status, dict) and status.keys() >= {"state", "conditions"}


def _by_file(made: list[_Made], name_of: Callable[[Object], str]) -> dict[str, Object]:
    """Refuses to let one definition of a kind silently stand for a different one."""
    by_name: dict[str, _Made] = {}
    for each in made:
        first = by_name.setdefault(name_of(each.crd), each)
        if first.crd["spec"] != each.crd["spec"]:
            raise UsageError(
                f"{first.origin} and {each.origin} define `{each.rgd.kind}` differently; "
                "give only one of them"
            )
    return {name: each.crd for name, each in by_name.items()}
