"""Taking what a condition needs of a string's value back to the fields that it is made of."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice, product

from kro_logic.cel.syntax import Expr
from kro_logic.model.facts.expressions import Scope
from kro_logic.search.flows import Flow
from kro_logic.search.lexicon import joined_parts
from kro_logic.search.questions import Question
from kro_logic.search.space import Space
from kro_logic.search.tracing import trace
from kro_logic.search.uses import EACH, SIZE, Use
from kro_logic.source.rgd import Site
from kro_logic.values.candidates import is_legal, listed
from kro_logic.values.fields import Field
from kro_logic.values.languages import ANY, Language, TooLarge, lengths, one_of, pieces
from kro_logic.values.text_classes import texts_of

_MOST_WAYS = 32  # in which the parts of a text that have few values combine
_MOST_CONSTANTS = 24  # of a condition, that a field is given to try
_PRESENT = Use(test="present")


class Puller:
    """States `pulled_back` where a node's own text shows how, and suggests values to the fields."""

    def __init__(self, space: Space, question: Question, condition: Expr) -> None:
        self._space = space
        self._question = question
        literals = (node.value for node in condition.walk() if node.kind == "literal")
        self._constants = list(islice(dict.fromkeys(literals), _MOST_CONSTANTS))
        resource, compiled = question.resource, space.compiled
        own = compiled.resource_ids[resource]
        self._scope: Scope = f"item({own})" if resource.for_each else compiled.id
        self._names = space.scopes[resource]
        self._fields: list[Field] = []
        question.fields = self._fields

    def want_all(self, uses: Mapping[Site | None, Sequence[Use]]) -> None:
        space = self._space
        for site, found in uses.items():
            place = space.compiled.site_ids[site] if site else "namespace"
            for use in found:
                space.facts.add("question_use", self._question.id, place, self._term(use))
                if site and site.expr:
                    self._want(site, site.expr, use)
                else:
                    self._suggest(Flow((space.instance.named["metadata"].named["namespace"],)), use)

    def _want(self, site: Site, node: Expr, use: Use) -> None:
        name = node.name if node.kind in ("call", "method") else ""
        if name in ("_?_:_", "orValue", "dyn"):
            for operand in node.args[name == "_?_:_" :]:
                self._want(site, operand, use)
            return
        needs = None
        with suppress(TooLarge):
            needs = self._through_text(node, use) or _through_sum(node, use)
        if needs is None:
            found = trace(node, self._names)
            self._suggest(found.flow, use)
            for field in found.rough:
                field.note_call("every")
            return
        own = self._space.compiled.expressions.node_of(node, site.text, self._scope).id
        for operand, inner in needs:
            other = self._space.compiled.expressions.node_of(operand, site.text, self._scope).id
            self._space.facts.add("pulled_back", own, self._term(use), other, self._term(inner))
            self._want(site, operand, inner)

    def _through_text(self, node: Expr, use: Use) -> list[tuple[Expr, Use]] | None:
        parts = list(joined_parts(node))
        holes = [each for each in parts if isinstance(each, Expr)]
        is_text = node.kind == "interpolation" or len(holes) < len(parts)
        if not (is_text and holes and (tests := _languages(use)) is not None):
            return None
        fields = {each: self._field(each) for each in holes}
        few = {each: _few_texts(field) for each, field in fields.items()}
        many = [each for each in holes if not few[each]]
        choices = [[each] if isinstance(each, str) else few[each] or [""] for each in parts]
        ways = list(islice(product(*choices), _MOST_WAYS + 1))
        needs = [(each, Use() if few[each] else _PRESENT) for each in holes]
        if len(many) == 1 and len(ways) <= _MOST_WAYS:
            at = parts.index(many[0])
            around = (("".join(way[:at]), "".join(way[at + 1 :])) for way in ways)
            inner = (test.between(*ends) for ends, test in product(around, tests))
            return needs + [(many[0], Use((), "within", each)) for each in inner]
        if not many:
            return needs
        # A test that all such texts pass, or all fail, needs nothing of the parts.
        texts = [
            one_of(each) if isinstance(each, str) else texts_of(f) if (f := fields[each]) else ANY
            for each in parts
        ]
        sides = [[pieces(texts, side) for side in (test, ~test)] for test in tests]
        for found in (each for pair in sides if all(pair) for each in pair):
            for part, text in zip(parts, found or (), strict=True):
                if isinstance(part, Expr) and (field := fields[part]):
                    field.note_call("_==_", [text])
        return None if any(map(all, sides)) else [(each, _PRESENT) for each in holes]

    def _field(self, node: Expr) -> Field | None:
        """The string field of which the node is a plain path."""
        if node.kind == "ident":
            return self._space.instance if node.name == "schema" else None
        holder = self._field(node.args[0]) if node.kind == "select" else None
        return holder.named.get(node.name) if holder and holder.kind == "object" else None

    def _suggest(self, flow: Flow, use: Use) -> None:
        for step in use.steps:
            self._fields += flow.inputs
            if step is SIZE:
                for field in flow.fields:
                    field.note_call("size")
                    field.opened()
                flow = Flow(measured=flow.inputs + flow.measured)
            else:
                flow = flow.members() if step is EACH else flow.step(step)
        flow = flow.whole() if use.test == "all" else flow
        self._fields += flow.inputs + flow.measured
        for field in flow.measured:
            most = field.schema.get("maxItems", 0)
            field.note_constants("size", range(most + 1) if use.test == "all" else [use.operand])
        for field in flow.inputs:
            if use.test == "all" or field in flow.sources:
                field.note_call("every")
                field.note_call("_==_", [each for each in self._constants if is_legal(field, each)])
            if use.operand is not None:
                field.note_call("within" if use.test == "within" else "_<_", [use.operand])

    def _term(self, use: Use) -> str:
        term = self._space.values.term
        text = use.test if use.operand is None else f"{use.test}({term(use.operand)})"
        for step in reversed(use.steps):
            name = "sized" if step is SIZE else "each" if step is EACH else "below"
            text = f"below({term(step)},{text})" if name == "below" else f"{name}({text})"
        return text


def _languages(use: Use) -> list[Language] | None:
    """The tests that a use of a text comes to."""
    if use == _PRESENT:
        return []
    if isinstance(use.operand, Language) and not use.steps:
        return [use.operand]
    if use.steps == (SIZE,) and isinstance(use.operand, int):
        return [lengths(use.operand), lengths(use.operand + 1)]
    return None


def _few_texts(field: Field | None) -> list[str]:
    return [each for each in listed(field) if isinstance(each, str)] if field else []


def _through_sum(node: Expr, use: Use) -> list[tuple[Expr, Use]] | None:
    """An integer plus, minus or times a constant keeps its order."""
    if node.kind != "call" or node.name not in ("_+_", "_-_", "_*_") or use.steps:
        return None
    for operand, other in (node.args, node.args[::-1]):
        if (other.kind, other.name) == ("literal", "int") and isinstance(use.operand, int):
            bound, term = use.operand, other.value
            points = {
                "_+_": [bound - term],
                "_-_": [bound + term if operand is node.args[0] else term - bound],
                "_*_": [bound // (term or 1), bound // (term or 1) + 1],
            }
            return [(operand, Use((), "order", each)) for each in points[node.name]]
        if (other.kind, other.name) == ("literal", "int") and use == _PRESENT:
            return [(operand, use)]
    return None
