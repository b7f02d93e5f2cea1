"""Ids among the facts for fields and targets, which know nothing of facts."""

from __future__ import annotations

from typing import TypeVar

from kro_logic.engine.terms import Value
from kro_logic.model.facts.store import Facts, Thing
from kro_logic.values.fields import Field
from kro_logic.values.targets import Target

Kind = TypeVar("Kind", Field, Target)


class _Held(Thing):
    def __init__(self, held: Field | Target) -> None:
        self.held = held

    @property
    def name(self) -> str:
        return self.held.name


class Ids(dict[Field | Target, int]):
    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    def __missing__(self, held: Field | Target) -> int:
        return self.setdefault(held, self._facts.new(_Held(held)))

    def held(self, own: Value, kind: type[Kind]) -> Kind:
        found = self._facts.thing(own, _Held).held
        assert isinstance(found, kind)
        return found
