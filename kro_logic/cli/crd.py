"""`kro-logic crd`."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable
from typing import NamedTuple

from kro_logic.base.findings import has_error
from kro_logic.base.json_data import json_text, member
from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import relative
from kro_logic.base.terminal import counted
from kro_logic.cli import common
from kro_logic.features.render.json_schema import json_schema, schema_file
from kro_logic.features.render.preparation import obstacles, unreadable_inputs, verdicts_only
from kro_logic.model.compiled import Model
from kro_logic.project.files import Files
from kro_logic.runtime.objects import identity
from kro_logic.runtime.results import Object
from kro_logic.source.rgd import Rgd
from kro_logic.source.yaml_writer import comment, to_yaml


class _Made(NamedTuple):
    rgd: Rgd
    crd: Object

    @property
    def origin(self) -> str:
        return f"RGD {self.rgd.name} ({self.rgd.document.file}:{self.rgd.document.line})"


def run(arguments: argparse.Namespace) -> int:
    settings = common.settings_from(arguments)
    analysis = verdicts_only(arguments.paths, settings.options)
    common.print_notices(analysis.notices)
    unread = unreadable_inputs(analysis)
    findings = unread + [finding for each in analysis.rgds for finding in obstacles(each)]
    shown = common.print_findings(findings, analysis.inputs.texts, settings, sys.stderr)

    if not analysis.rgds and not has_error(shown):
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
    return int(has_error(shown) or missing > 0)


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
    if arguments.json_schema:
        # An empty schema would let every instance pass.
        crds = list(_by_file(made, schema_file).values())
        return json_text(json_schema(crds)) if crds else ""
    if arguments.format == "json":
        entries = [{"file": rgd.document.file, "name": rgd.name, "crd": crd} for rgd, crd in made]
        return json_text(entries)
    return "---\n".join(comment(each.origin) + to_yaml(each.crd) for each in made)


def _write_files(made: list[_Made], arguments: argparse.Namespace) -> None:
    from kro_logic.base.writing import write_atomically

    def name_of(crd: Object) -> str:
        if arguments.json_schema:
            return schema_file(crd)
        return f"{identity(crd).name}.{arguments.format}"

    write = json_text if arguments.json_schema or arguments.format == "json" else to_yaml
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
        common.remark(f"Wrote {file}.")


def _is_generated(file: str) -> bool:
    """Whether it holds one CRD or JSON Schema with kro's own status, under no comment."""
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
