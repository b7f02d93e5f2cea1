"""Nested RGDs that were not named. Only what a named one does with them counts."""

from __future__ import annotations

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
        # An overlay or a Flux variable may give something else.
        if not any(each.rgd.document.placeholders for each in model.batch.models):
            self._confine()

    def _confine(self) -> None:
        model = self._model
        lacking = {own for (own,) in model.program.atoms("not_always_given", 1)}
        models = {each.id: each for each in model.batch.models}
        for rgd, own in sorted(model.program.atoms("confined", 2)):
            field = model.places.things[own]
            assert isinstance(field, Field)
            keys = [escape(str(key)) or "" for key in field.path[len(ROOT) + 1 :: 2]]
            places = [*accumulate(keys, step, initial=ident("self"))]
            is_set = junction(AND, map(partial(make, "has"), keys[1:], places[1:]))
            constants = filter(None, map(operand_of, model.grouped("given_constant")[own]))
            ways = [call("_==_", places[-1], each.code) for each in constants]
            rule = junction(OR, [own in lacking and negation(is_set), *ways])
            if all(keys) and not isinstance(rule, bool):
                models[rgd].instance_rules.append({"rule": source_of(rule)})

    def value_at(self, resource: int, path: Path) -> int:
        """As far as the path is written."""
        return self._model.stated.ids.get((resource, path)) or self.value_at(resource, path[:-1])

    def of_named(
        self, finding: Finding, values: Iterable[Value], is_below: bool
    ) -> Iterator[Finding]:
        """`values` are those that it turns on; with `is_below`, so are all below them."""
        lent = self._model.batch.options.lent
        if not lent >= {finding.span.file, *(at.span.file for at in finding.related)}:
            yield finding
            return
        handed = self._model.grouped("handed_below" if is_below else "handed", 1)
        given = {each for value in values for each in handed[value]}
        spans = sorted({at.span() for each in given for at in self._model.places.locate(each)})
        if causes := [
            Related(at, "the outer RGD sets it here") for at in spans if at.file not in lent
        ]:
            yield replace(finding, related=(*finding.related, *causes))
