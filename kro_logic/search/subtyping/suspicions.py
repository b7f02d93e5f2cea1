"""Where structure alone speaks against a subtype, the left's constraints may yet rule that out."""

from __future__ import annotations

from collections.abc import Sequence

from kro_logic.base.json_data import Json
from kro_logic.base.schema import Schema, field_schema, only
from kro_logic.engine.terms import Term, Value
from kro_logic.model.facts.schemas import Node
from kro_logic.model.facts.store import Facts
from kro_logic.search.subtyping.constraint_facts import Constraint
from kro_logic.values.outliers import BOUNDS

_SCALARS = ("string", "integer", "number", "boolean")


class Suspicions:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._escaped: dict[tuple[Value, Value, Value], list[Json]] = {}

    def examine(self, left: Value, right: Value, form: Value, why: Value) -> None:
        """State whether stand-ins cover the left's values, and whether one escapes the demand."""
        from kro_logic.values.stand_ins import escaping

        given, wanted = (self._facts.thing(each, Node).schema for each in (left, right))
        if demand := self.demand(why, wanted):
            if (found := escaping(given, str(form), wanted, demand)) is not None:
                self._facts.add("stood_in_for", left, right, form, why)
            if found:
                self._facts.add("escapes", left, right, form, why)
                self._escaped.setdefault((left, right, why), []).extend(found)

    def escaped(self, left: Value, right: Value, why: Value) -> Sequence[Json]:
        return self._escaped.get((left, right, why), ())

    def demand(self, why: Value, right: Schema) -> Schema | None:
        """The part of the right schema that a suspicion is about."""
        match why:
            case Term("form"):
                return {"not": {}}
            case Term("bound", (Term(form), Term(side))):
                keyword = BOUNDS[form][side == "high"]
                return only(right, keyword, f"exclusive{keyword.capitalize()}")
            case Term("unlisted"):
                return only(right, "enum")
            case Term("missing", (str(name),)):
                return {"required": [name]}
            case Term("extra", (str(name),)):
                return {"not": {"required": [name]}}
            case Term("constraint", (own,)):
                return self._facts.thing(own, Constraint).demand
            case Term("below", (str(name),)) if _is_flat(field := field_schema(right, name)):
                return {"properties": {name: field}}
            case Term("below", (Term("item"),)) if _is_scalar(right.get("items", {})):
                return only(right, "items")
        return None


def _is_flat(schema: Schema) -> bool:
    """As a branch, an object would not refuse unknown fields, and so would demand too little."""
    return _is_scalar(schema.get("items", {}) if schema.get("type") == "array" else schema)


def _is_scalar(schema: Schema) -> bool:
    return schema.get("type") in _SCALARS or bool(schema.get("x-kubernetes-int-or-string"))
