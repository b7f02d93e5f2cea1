"""What the search tried of a fault's inputs, for the rules to say whether the fault is certain."""

from __future__ import annotations

from kro_logic.engine.program import Program
from kro_logic.engine.terms import Term, quote
from kro_logic.model.facts.store import Facts
from kro_logic.rulebook.files import rule_files
from kro_logic.search.candidates import is_exhausted
from kro_logic.search.space import Space
from kro_logic.source.rgd import Site


def is_certain(space: Space, place: Term, sites: list[Site]) -> bool:
    """Of a fault that every candidate instance meets, at a place with these sites."""
    facts, program = Facts(), Program()
    facts.add("claim", place.name, quote(place.args[2] if place.name == "written" else ""))
    conditions = [site for site in space.traces if site.role in ("include_when", "for_each")]
    for site in filter(space.is_approximate, sites + conditions):
        facts.add("approximate", site.index)
    for site in sites:
        facts.add("claimed", site.index, quote(repr(site.path[4:])), quote(site.text))
        flow = space.traces[site].flow.whole()
        if not all(map(is_exhausted, flow.inputs + flow.measured)):
            facts.add("untried_values", site.index)
    if space.effort.skipped:
        facts.add("cut_short", len(space.effort.skipped))
    for resource in place.args if place.name == "pair" else ():
        if space.resources[resource].for_each:
            facts.add("among_items", resource)
    program.ground(rule_files("search/reach"), facts.take())
    return not program.atoms("doubtful", 0)
