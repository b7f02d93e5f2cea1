"""An RGD whose escapes do not fit `--flux`, on or off, gets one finding that says so."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from kro_logic.base.findings import Related, Span
from kro_logic.rulebook.checks import word

if TYPE_CHECKING:
    from kro_logic.model.batch import Batch
    from kro_logic.model.compiled import Model


def state_openings(batch: Batch) -> None:
    for compiled in batch.models:
        if not batch.options.flux and any("$${" in site.text for site in compiled.site_ids):
            from kro_logic.project.flux import openings

            for site in compiled.site_ids:
                for opening in openings(site.text):
                    batch.facts.add("flux_opening", compiled.id, opening)


def name_the_cause(batch: Batch) -> None:
    for_flux = {own for (own,) in batch.program.atoms("written_for_flux", 1)}
    for compiled in batch.models:
        if compiled.id in for_flux:
            _fold(compiled)
        if unescaped := compiled.rgd.document.escaping():
            compiled.findings.append(unescaped)


def _fold(compiled: Model) -> None:
    """The refusals of strings that Flux would have changed become related places of one."""
    rgd, findings = compiled.rgd, compiled.findings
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
