"""Wording a flaw."""

from __future__ import annotations

from kro_logic.base.schema import RULES, keywords
from kro_logic.base.terminal import listed
from kro_logic.engine.terms import Term, expect
from kro_logic.model.facts.schemas import Node
from kro_logic.model.facts.store import Facts
from kro_logic.model.phrases import path_text
from kro_logic.model.trails import Flaw
from kro_logic.schema.admission.violations import shown
from kro_logic.search.subtyping.answers import Counterexample, Difference, Type
from kro_logic.search.subtyping.constraint_facts import Constraint, Value, constraints_of
from kro_logic.values.outliers import BOUNDS

_FORMS = {
    "boolean": "booleans",
    "integer": "integers",
    "fraction": "fractions",
    "string": "strings",
    "array": "lists",
    "object": "objects",
}
_OF_A_FIELD = {
    "only_left": "only {first} has this field",
    "only_right": "only {second} has this field",
    "extra": "{second} has no such field",
    "missing": "{second} requires this field, and {first} does not",
    "null_field": "only {first} takes null",
}
_PLAIN = {
    "name": "the objects have different names",
    "extra_keys": "{first} takes any key, and {second} does not",
    "null_item": "only {first} takes a null item",
    "null_value": "only {first} takes a null value",
    "repeats": "{second} refuses repeats that {first} allows",
}
_CAUSES = {
    **dict.fromkeys(("form", "kind"), "type"),
    **dict.fromkeys(("extra", "extra_keys", "only_left", "only_right"), "unknown field"),
    **dict.fromkeys(("null_field", "null_item", "null_value"), "null"),
    "unlisted": "enum",
    "missing": "required",
    "name": "names",
    RULES: "rule",
}


class Reasons:
    def __init__(self, facts: Facts, left: Type, right: Type) -> None:
        self._facts = facts
        self._first = left.label or "the first"
        self._second = right.label or "the second"

    def of_types(self, flaw: Flaw) -> Difference:
        """A user's relation may give any term as its reason, which is then shown as written."""
        why = flaw.why
        if not isinstance(why, Term):
            return Difference(path_text(flaw.steps), str(why))
        if why == Term("kind"):
            first, second = (self._constructor(side) for side in flaw.pairs[-1])
            return Difference(path_text(flaw.steps), f"`{first}` against `{second}`")
        if why.name in _OF_A_FIELD and len(why.args) == 1:
            return Difference(
                path_text((*flaw.steps, why.args[0])), self._say(_OF_A_FIELD[why.name])
            )
        is_known = why.name in _PLAIN and not why.args
        return Difference(
            path_text(flaw.steps), self._say(_PLAIN[why.name]) if is_known else f"`{why}`"
        )

    def cause(self, flaw: Flaw) -> str:
        match flaw.why:
            case Term("bound", (Term(form), Term(side))) if form in BOUNDS:
                return BOUNDS[form][side == "high"]
            case Term("constraint", (int(own),)) if isinstance(self._thing(own), Constraint):
                word = self._facts.thing(own, Constraint).keyword
            case why:
                word = why.name if isinstance(why, Term) else str(why)
        return _CAUSES.get(word, word)

    def _thing(self, own: object) -> object:
        """A user's relation may give any number."""
        things = self._facts.things
        return things[own] if isinstance(own, int) and 0 <= own < len(things) else None

    def refuted(self, flaw: Flaw, example: Counterexample) -> Difference:
        return self._of_schemas(flaw)._replace(counterexample=example)

    def left_open(self, flaw: Flaw) -> Difference:
        """No value showed the flaw: name the constraints that stand in the way."""
        difference = self._of_schemas(flaw)
        if flaw.is_doubt:
            about = expect(Term, flaw.why).args
            subject = self._facts.thing(about[0], Constraint).name if about else "uniqueness"
            reason = f"{subject} of {self._second} may refuse a value that {self._first} admits"
            return difference._replace(reason=reason)
        lefts = (left for left, _ in reversed(flaw.schemas(self._facts)))
        names = [each.name for left in lefts for each in constraints_of(left)]
        unless = f"unless {listed(names[:3], 'or')} of {self._first} rules that out"
        return difference._replace(
            reason=f"{difference.reason}, {unless if names else 'but no such value was found'}"
        )

    def _say(self, template: str) -> str:
        return template.format(first=self._first, second=self._second)

    def _of_schemas(self, flaw: Flaw) -> Difference:
        match flaw.why:
            case Term("form", (Term(form),)):
                reason = f"only {self._first} takes {_FORMS[form]}"
            case Term("value", (value,)):
                reason = f"only {self._first} takes {shown(self._facts.thing(value, Value).value)}"
            case Term("unlisted"):
                reason = f"{self._first} takes values outside {self._second}'s enum"
            case Term("bound", (Term(form), Term(side))):
                keyword = BOUNDS[form][side == "high"]
                bound = keywords(flaw.schemas(self._facts)[-1][1])[keyword]
                written = int(bound) if bound % 1 == 0 and abs(bound) < 2**63 else bound
                reason = f"{self._first} goes past {self._second}'s `{keyword}={written}`"
            case Term("constraint", (own,)):
                reason = f"{self._first} does not keep to {self._facts.thing(own, Constraint).name}"
            case _:
                return self.of_types(flaw)
        return Difference(path_text(flaw.steps), reason)

    def _constructor(self, side: object) -> str:
        if not isinstance(side, Term):
            node = self._thing(side)
            return node.schema.get("type", "any") if isinstance(node, Node) else str(side)
        if side.name in ("object", "opaque") and len(side.args) == 1:
            return str(side.args[0])
        return "dyn" if side.name == "free" else side.name
