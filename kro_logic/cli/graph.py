"""`kro-logic graph`."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace

from kro_logic.base.findings import has_error
from kro_logic.base.options import UsageError
from kro_logic.base.paths import display_name
from kro_logic.base.terminal import printable
from kro_logic.cli import common
from kro_logic.features.graph.diagram import repository_diagram, resource_diagram
from kro_logic.features.graph.mermaid import flowchart
from kro_logic.features.render.preparation import verdicts_only
from kro_logic.model.compiled import Model
from kro_logic.rulebook.checks import spelling_hint


def run(arguments: argparse.Namespace) -> int:
    settings = common.settings_from(arguments)
    # No arrow depends on a schema that is missing.
    analysis = verdicts_only(
        arguments.paths, replace(settings.options, ignore_missing_schemas=True)
    )
    # Scripts read the order, so what its lines stand for must not depend on the number of RGDs.
    of_repository = arguments.rgd is None and (
        arguments.format == "order" or len(analysis.rgds) != 1
    )
    drawn = (
        analysis.rgds
        if of_repository or not analysis.rgds
        else [_chosen(analysis.rgds, arguments.rgd)]
    )
    # An unreadable RGD, or the arrow from an ambiguous kind, would be missing without a word.
    own = (each for compiled in drawn for each in compiled.findings if each.category == "input")
    gaps = [*analysis.inputs.findings, *(each for each in own if each.severity == "error")]
    gaps = common.print_findings(gaps, analysis.inputs.texts, settings, sys.stderr)
    if not drawn:
        raise UsageError("found no RGD to draw")
    refused = [compiled.rgd.name for compiled in drawn if compiled.verdict == "refused"]
    common.print_notices(f"kro refuses `{name}`; `kro-logic check` says why" for name in refused)

    diagram = repository_diagram(analysis) if of_repository else resource_diagram(drawn[0])
    if arguments.format == "mermaid":
        sys.stdout.write(flowchart(diagram))
    else:
        for node in (diagram.nodes[position] for position in diagram.order):
            print(*map(printable, (node.name, node.kind, node.file)), sep="\t")
    if diagram.cyclic:
        names = sorted({diagram.nodes[edge.first].name for edge in diagram.cyclic})
        common.print_notices([f"there is no order, because of a cycle through {', '.join(names)}"])
    return int(bool(diagram.cyclic or refused) or has_error(gaps))


def _chosen(rgds: list[Model], name: str | None) -> Model:
    file = display_name(name or "")
    named = [each for each in rgds if name in (None, each.rgd.name)] or [
        each for each in rgds if name == each.rgd.kind or file == each.rgd.document.file
    ]
    if not named:
        names = (n for each in rgds for n in (each.rgd.name, each.rgd.kind))
        raise UsageError(f"no RGD `{name}`{spelling_hint(name or '', names)}")
    if len(named) > 1:
        places = ", ".join(f"{each.rgd.document.file}:{each.rgd.document.line}" for each in named)
        raise UsageError(f"`{name}` fits several RGDs: {places}")
    return named[0]
