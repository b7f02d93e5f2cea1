"""Wording a flaw."""

from __future__ import annotations

from kro_logic.base.schema import RULES, keywords
from kro_logic.base.terminal import listed
from kro_logic.engine import terms
from kro_logic.engine.terms import Term, expect
from kro_logic.model.facts.schemas import Node
from kro_logic.model.facts.store import Facts
from kro_logic.model.phrases import path_text
from kro_logic.model.trails import Flaw
from kro_logic.schema.admission.violations import shown
from kro_logic.search.subtyping.answers import Difference, Type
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
# By the name of a reason, and whether a field is its argument.
_WORDS = {
    ("only_left", 1): "only {first} has this field",
    ("only_right", 1): "only {second} has this field",
    ("extra", 1): "{second} has no such field",
    ("missing", 1): "{second} requires this field, and {first} does not",
    ("null_field", 1): "only {first} takes null",
    ("name", 0): "the objects have different names",
    ("extra_keys", 0): "{first} takes any key, and {second} does not",
    ("null_item", 0): "only {first} takes a null item",
    ("null_value", 0): "only {first} takes a null value",
    ("repeats", 0): "{second} refuses repeats that {first} allows",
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
    def __init__(self, facts: Facts, flaw: Flaw, left: Type, right: Type) -> None:
        self._facts = facts
        self._flaw = flaw
        self._first = left.label or "the first"
        self._second = right.label or "the second"

    def of_types(self) -> Difference:
        """A user's relation may give any term as its reason, which is then shown as written."""
        match why := self._flaw.why:
            case Term("kind", ()):
                first, second = map(self._constructor, self._flaw.pairs[-1])
                return self._because(f"`{first}` against `{second}`")
            case Term(name, fields) if (name, len(fields)) in _WORDS:
                words = _WORDS[name, len(fields)].format(first=self._first, second=self._second)
                return self._because(words, *fields)
        return self._because(f"`{why}`" if isinstance(why, Term) else str(why))

    def of_schemas(self) -> Difference:
        first, second, thing = self._first, self._second, self._facts.thing
        match self._flaw.why:
            case Term("form", (Term(form),)):
                return self._because(f"only {first} takes {_FORMS[form]}")
            case Term("value", (value,)):
                return self._because(f"only {first} takes {shown(thing(value, Value).value)}")
            case Term("unlisted"):
                return self._because(f"{first} takes values outside {second}'s enum")
            case Term("bound"):
                bound = keywords(self._flaw.schemas(self._facts)[-1][1])[keyword := self._cause()]
                written = int(bound) if bound % 1 == 0 and abs(bound) < 2**63 else bound
                return self._because(f"{first} goes past {second}'s `{keyword}={written}`")
            case Term("constraint", (own,)):
                return self._because(f"{first} does not keep to {thing(own, Constraint).name}")
        return self.of_types()

    def left_open(self) -> Difference:
        """No value showed the flaw: name the constraints that stand in the way."""
        difference = self.of_schemas()
        if self._flaw.is_doubt:
            about = expect(Term, self._flaw.why).args
            subject = self._facts.thing(about[0], Constraint).name if about else "uniqueness"
            reason = f"{subject} of {self._second} may refuse a value that {self._first} admits"
            return difference._replace(reason=reason)
        lefts = (left for left, _ in reversed(self._flaw.schemas(self._facts)))
        names = [each.name for left in lefts for each in constraints_of(left)]
        unless = f"unless {listed(names[:3], 'or')} of {self._first} rules that out"
        return difference._replace(
            reason=f"{difference.reason}, {unless if names else 'but no such value was found'}"
        )

    def _because(self, reason: str, *below: terms.Value) -> Difference:
        return Difference(path_text((*self._flaw.steps, *below)), reason, cause=self._cause())

    def _cause(self) -> str:
        match self._flaw.why:
            case Term("bound", (Term(form), Term(side))) if form in BOUNDS:
                return BOUNDS[form][side == "high"]
            case Term("constraint", (own,)) if isinstance(found := self._thing(own), Constraint):
                word = found.keyword
            case why:
                word = why.name if isinstance(why, Term) else str(why)
        return _CAUSES.get(word, word)

    def _thing(self, own: object) -> object:
        """A user's relation may give any number."""
        things = self._facts.things
        return things[own] if isinstance(own, int) and 0 <= own < len(things) else None

    def _constructor(self, side: object) -> str:
        if not isinstance(side, Term):
            node = self._thing(side)
            return node.schema.get("type", "any") if isinstance(node, Node) else str(side)
        if side.name in ("object", "opaque") and len(side.args) == 1:
            return str(side.args[0])
        return "dyn" if side.name == "free" else side.name
