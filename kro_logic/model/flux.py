"""An RGD whose escapes do not fit `--flux`, on or off, gets one finding that says so."""

from __future__ import annotations

from dataclasses import replace

from kro_logic.base.findings import Related, Span
from kro_logic.engine.program import Atoms
from kro_logic.model.compiled import Model
from kro_logic.model.facts.store import Facts
from kro_logic.rulebook.checks import word


def state_openings(facts: Facts, models: list[Model]) -> None:
    for compiled in models:
        if not compiled.options.flux and any("$${" in site.text for site in compiled.site_ids):
            from kro_logic.project.flux import openings

            for site in compiled.site_ids:
                for opening in openings(site.text):
                    facts.add("flux_opening", compiled.id, opening)


def name_the_cause(atoms: Atoms, models: list[Model]) -> None:
    for_flux = {own for (own,) in atoms("written_for_flux", 1)}
    for compiled in models:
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
