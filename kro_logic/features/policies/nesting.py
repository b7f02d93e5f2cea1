"""Nested RGDs that were not named. Only what a named one does with them counts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate

from kro_logic.base.findings import Finding, Related
from kro_logic.base.json_paths import Path
from kro_logic.cel.logic import AND, OR, call, ident, junction, make, negation, step
from kro_logic.cel.names import escape
from kro_logic.cel.unparsing import source_of
from kro_logic.engine.terms import Value
from kro_logic.features.policies.addresses import operand_of
from kro_logic.features.policies.facts import Field
from kro_logic.features.policies.program import PolicyProgram
from kro_logic.schema.simple.origins import ROOT


class Nesting:
    """Making one confines their instances to what the outer RGDs can give."""

    def __init__(self, model: PolicyProgram) -> None:
        self._model = model
        self._causes: dict[tuple[bool, Value], list[Value]] = defaultdict(list)
        for is_below, name in ((False, "handed"), (True, "handed_below")):
            for given, value in model.program.atoms(name, 2):
                self._causes[is_below, value].append(given)
        # An overlay or a Flux variable may give something else.
        if not any(each.rgd.document.placeholders for each in model.batch.models):
            self._confine()

    def _confine(self) -> None:
        model, constants = self._model, defaultdict(list)
        for own, constant in sorted(model.program.atoms("given_constant", 2), key=str):
            constants[own].append(operand_of(constant))
        lacking = {own for (own,) in model.program.atoms("not_always_given", 1)}
        models = {each.id: each for each in model.batch.models}
        for rgd, own in sorted(model.program.atoms("confined", 2)):
            field = model.places.things[own]
            assert isinstance(field, Field)
            keys = [escape(str(key)) or "" for key in field.path[len(ROOT) + 1 :: 2]]
            places = [*accumulate(keys, step, initial=ident("self"))]
            is_set = junction(AND, map(partial(make, "has"), keys[1:], places[1:]))
            ways = [call("_==_", places[-1], each.code) for each in constants[own] if each]
            rule = junction(OR, [own in lacking and negation(is_set), *ways])
            if all(keys) and not isinstance(rule, bool):
                models[rgd].instance_rules.append({"rule": source_of(rule)})

    def value_at(self, value: int, path: Path) -> int:
        """As far as the path is written."""
        child = self._model.stated.children[value].get(path[0]) if path else None
        return value if child is None else self.value_at(child, path[1:])

    def of_named(
        self, finding: Finding, values: Iterable[Value], is_below: bool
    ) -> Iterator[Finding]:
        """`values` are those that it turns on; with `is_below`, so are all below them."""
        lent = self._model.batch.options.lent
        if not lent >= {finding.span.file, *(at.span.file for at in finding.related)}:
            yield finding
            return
        given = {each for value in values for each in self._causes[is_below, value]}
        spans = sorted({at.span() for each in given for at in self._model.places.locate(each)})
        if causes := [
            Related(at, "the outer RGD sets it here") for at in spans if at.file not in lent
        ]:
            yield replace(finding, related=(*finding.related, *causes))
