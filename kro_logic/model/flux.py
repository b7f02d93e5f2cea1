"""An RGD that was written for Flux, and checked without `--flux`, gets one finding that says so."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from kro_logic.base.findings import Related, Span
from kro_logic.rulebook.checks import word

if TYPE_CHECKING:
    from kro_logic.model.batch import Batch, Unit


def state_openings(batch: Batch) -> None:
    for unit in batch.units:
        if not batch.options.flux and any("$${" in site.text for site in unit.site_ids):
            from kro_logic.project.flux import openings

            for site in unit.site_ids:
                for opening in openings(site.text):
                    batch.facts.add("opening", unit.id, opening)


def name_the_cause(batch: Batch) -> None:
    for_flux = {own for (own,) in batch.program.atoms("written_for_flux", 1)}
    for unit in batch.units:
        if unit.id in for_flux:
            _fold(unit)


def _fold(unit: Unit) -> None:
    """The refusals of strings that Flux would have changed become related places of one."""
    rgd, findings = unit.compiled.rgd, unit.compiled.findings
    lines = {line for site in rgd.sites for line in _lines(rgd.document.span(site.path))}
    follow_ons = [f for f in findings if f.category == "refusal" and f.span.line in lines]
    escaped = (site for site in rgd.sites if "$${" in site.text)
    first = min(escaped, key=lambda site: rgd.document.span(site.path))
    start = first.text.index("$${")
    span = rgd.document.span(first.path, offsets=(start, start + 3))
    cause = word("refused_before_flux" if follow_ons else "accepted_before_flux", span, rgd.name)
    related = tuple(sorted(Related(each.span, each.message) for each in follow_ons))
    findings[:] = [f for f in findings if f.category != "refusal" or f.span.line not in lines]
    findings.append(replace(cause, related=related))


def _lines(span: Span) -> range:
    return range(span.line, span.end_line + 1)
