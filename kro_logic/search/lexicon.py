"""What the rules ask about concrete values: a function's result, or whether a text fits a place.

Integers have 64 bits and patterns are RE2, and clingo knows neither. Each method is an `@` function
from the text of terms to the text of terms.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, partial

from kro_logic.base import limits
from kro_logic.base.options import Options
from kro_logic.cel.budget import within_budget
from kro_logic.cel.errors import EvalError, LimitError
from kro_logic.cel.evaluator import Program, compile_expression
from kro_logic.cel.printing import print_value
from kro_logic.cel.syntax import Expr, Kind
from kro_logic.cel.values import OMIT, Map, Value, to_json
from kro_logic.engine.terms import quote
from kro_logic.model.facts.expressions import ExpressionFacts, ExprNode
from kro_logic.model.facts.store import Facts
from kro_logic.rulebook.releases import Features, features_of
from kro_logic.runtime.objects import written
from kro_logic.schema.admission.applying import refuses_null
from kro_logic.schema.admission.built_in import demands_of
from kro_logic.search.effort import Effort, Oddness
from kro_logic.search.ids import Ids
from kro_logic.search.values import CLUSTER, UNKNOWN, Values, weight
from kro_logic.values.coverage import is_disjoint
from kro_logic.values.fields import Field
from kro_logic.values.targets import Target

Function = Callable[..., list[str]]

# Their first argument is the size of what they make.
_GENERATORS = ("lists.range", "random.seededString")
_LARGEST_GENERATED = 2000
_MOST_OF_THREE = 32  # values for each argument of a function that takes three or more
_MEMBERS_A_STEP = 8
_PARAMETERS = "abcd"


class Lexicon:
    def __init__(self, facts: Facts, options: Options) -> None:
        self.facts = facts
        self.features = features_of(options)
        self._largest = max(_LARGEST_GENERATED, options.rgd_max_collection_size + 1)
        self.values = Values()
        self.ids = Ids(facts)
        self.efforts: dict[ExpressionFacts, Effort] = {}
        self.sources: dict[int, Callable[[], Iterable[int]]] = {}  # by site
        self.turns: dict[int, Callable[[int], int]] = {}  # by RGD
        self._outcomes: dict[tuple[ExprNode, Hashable, tuple[str, ...]], list[str]] = {}

    def functions(self) -> dict[str, Function]:
        counted: list[Function] = [self.apply, self.join, self.gather]
        others: list[Function] = [self.empty, self.cells, self.may_walk, self.may_pass, self.turn]
        others += (self.below, self.against, self.against_size, self.against_key, self.demands)
        others += (self.refuses_null, self.is_restless)
        others += (self.never_fits, self.never_suits, self.made_from, self.unconverted)
        # The grounder may ask the same thing many times. Each time adds to the ground program.
        remembered: dict[str, Function] = {each.__name__: cache(each) for each in others}
        return remembered | {each.__name__: each for each in counted}

    def constant(self, call: Expr) -> Value:
        """The result of a call with no arguments."""
        try:
            return _function(call.kind, call.name, 0, self.features)({})
        except EvalError:
            return CLUSTER

    def apply(self, call: str, *arguments: str) -> list[str]:
        """`ok(Value)` or `error(Kind)`; nothing for a combination that is left out."""
        node = self._node(call)
        values = list(map(self.values.value, arguments))
        if any(value is CLUSTER for value in values):
            return [f"ok({UNKNOWN})"]
        name = node.expr.name
        if name in _GENERATORS and type(values[0]) is int and values[0] > self._largest:
            return []
        function = _function(node.expr.kind, name, len(values), self.features)
        named = dict(zip(_PARAMETERS, values, strict=False))
        return self._outcome(node, "result", arguments, lambda: function(named))

    def join(self, interpolation: str, position: str, earlier: str, part: str) -> list[str]:
        """The text of an interpolation up to its next expression."""
        node = self._node(interpolation)
        before, text = self.values.value(earlier), self.values.value(part)
        if text is not CLUSTER and "separate_interpolation" in self.features:
            try:
                text = print_value(to_json(text, self.features))
            except EvalError:
                return ["error(mistyped)"]
        if not isinstance(text, str):
            return [f"ok({UNKNOWN})" if text is CLUSTER else "error(mistyped)"]
        if before is CLUSTER:
            return [f"ok({UNKNOWN})"]
        texts = _texts_between(node.expr)
        at = int(position)
        start = texts[0] if at == 0 else before
        return self._outcome(node, at, (earlier, part), lambda: start + text + texts[at + 1])

    def empty(self, kind: str) -> list[str]:
        return [f"ok({self.values.term([] if kind == 'list' else Map())})"]

    def gather(self, call: str, earlier: str, key: str, member: str) -> list[str]:
        """A list or map with one more member."""
        before, name, value = map(self.values.value, (earlier, key, member))
        if before is CLUSTER or name is CLUSTER or value is CLUSTER:
            return [f"ok({UNKNOWN})"]

        def grown() -> Value:
            if isinstance(before, list):
                return [*before, value]
            mapping = Map(before)
            within_budget(partial(mapping.put, name), value)
            return mapping

        return self._outcome(
            self._node(call), ("members", len(before)), (earlier, key, member), grown
        )

    def _outcome(
        self,
        node: ExprNode,
        stage: Hashable,
        arguments: tuple[str, ...],
        compute: Callable[[], Value],
    ) -> list[str]:
        effort = self.efforts[node.owner]
        oddness = effort.combine(node, arguments)
        if oddness is None:
            return []
        key = node, stage, arguments
        if key not in self._outcomes:
            self._outcomes[key] = self._computed(node, stage, oddness, compute)
        return self._outcomes[key]

    def _computed(
        self, node: ExprNode, stage: Hashable, oddness: Oddness, compute: Callable[[], Value]
    ) -> list[str]:
        effort = self.efforts[node.owner]
        try:
            value = compute()
        except LimitError:
            effort.skip(node)
            return []
        except EvalError as error:
            return ["error(mistyped)" if error.kind == "mistyped" else "error(failed)"]
        if isinstance(value, str | bytes) and len(value) > limits.SEARCH_TEXT:
            return [f"ok({UNKNOWN})"]
        members = weight(value) if isinstance(value, list | Map) else 0
        effort.spend(members // _MEMBERS_A_STEP, oddness.is_odd)
        if members > limits.SEARCH_TEXT:
            effort.skip(node)
            return []
        term = self.values.term(value)
        if type(value) is not bool:
            effort.mark(term, oddness)
        return [f"ok({term})"] * effort.has_room(node, stage, term, limits.SEARCH_RESULTS)

    def cells(self, container: str) -> list[str]:
        return self.values.cells(container)

    def may_walk(self, loop: str, _where: str, extent: str) -> list[str]:
        node = self._node(loop)
        return ["yes"] * self.efforts[node.owner].may_walk(node, int(extent))

    def may_pass(self, call: str, position: str, value: str) -> list[str]:
        node = self._node(call)
        effort = self.efforts[node.owner]
        most = limits.SEARCH_CANDIDATES if len(node.expr.args) == 2 else _MOST_OF_THREE
        return ["yes"] * effort.has_room(node, ("argument", position), value, most)

    def refuses_null(self, target: str) -> list[str]:
        at = self._target(target)
        is_custom = at.owner and not at.owner.built_in and at.path[:1] != ("metadata",)
        is_item = at.parent and at.parent.kind == "array"  # and so of the wrong type anyway
        return ["yes"] * bool(is_custom and not is_item and refuses_null(at.schema))

    def is_restless(self, target: str) -> list[str]:
        """Not where that turns on the rest of the object."""
        demands = demands_of(self._target(target).schema)
        is_plain = demands and (not demands.refused_again or demands.refused_again == "true")
        return ["yes"] * bool(is_plain and demands and demands.unsettled and demands.drops_zero)

    def made_from(self, site: str) -> list[str]:
        return list(map(str, self.sources[int(site)]()))

    def turn(self, rgd: str, own: str) -> list[str]:
        return [str(self.turns[int(rgd)](int(own)))]

    def below(self, target: str, key: str) -> list[str]:
        name = self.values.value(key)
        return [str(self.ids[self._target(target).at(name)])]

    def against(self, target: str, scalar: str) -> list[str]:
        value = self.values.value(scalar)
        if self.unconverted(scalar):
            return []
        as_json = None if value is OMIT else written(to_json(value, self.features))
        if value is OMIT and not self._target(target).is_required:
            return []
        return _keywords(self._target(target).keyword_against(as_json))

    def unconverted(self, scalar: str) -> list[str]:
        try:
            to_json(self.values.value(scalar), self.features)
        except EvalError:
            return ["yes"]
        return []

    def against_size(self, target: str, kind: str, size: str) -> list[str]:
        return _keywords(self._target(target).keyword_against_container(kind, int(size)))

    def against_key(self, target: str, key: str) -> list[str]:
        return _keywords(self._target(target).keyword_against_key(self.values.value(key)))

    def never_fits(self, target: str, expr: str) -> list[str]:
        from kro_logic.values.text_classes import may_fit

        parts = joined_parts(self._node(expr).expr)
        pieces = [each if isinstance(each, str) else None for each in parts]
        return ["yes"] * (any(pieces) and not may_fit(pieces, self._target(target)))

    def never_suits(self, target: str, field: str) -> list[str]:
        return ["yes"] * is_disjoint(self.ids.held(int(field), Field), self._target(target))

    def demands(self, target: str) -> list[str]:
        place = self._target(target)
        required = [f"key({self.values.term(name)})" for name in place.required]
        return required + ["distinct"] * place.is_set

    def _target(self, target: str) -> Target:
        return self.ids.held(int(target), Target)

    def _node(self, expr: str) -> ExprNode:
        return self.facts.thing(int(expr), ExprNode)


def _keywords(keyword: str | None) -> list[str]:
    return [quote(keyword)] if keyword else []


@cache
def _function(kind: Kind, name: str, arity: int, features: Features) -> Program:
    parameters = tuple(Expr("ident", letter, (), 0, 0, 0) for letter in _PARAMETERS[:arity])
    return compile_expression(Expr(kind, name, parameters, 0, 0, 0), features=features)


def joined_parts(text: Expr) -> Iterator[str | Expr]:
    """The fixed texts that an expression joins, and the expressions between them."""
    if text.kind == "interpolation" or (text.kind, text.name) == ("call", "_+_"):
        for part in text.args:
            yield from joined_parts(part)
    else:
        is_fixed = text.kind == "text" or (text.kind, text.name) == ("literal", "string")
        yield text.value if is_fixed else text


def _texts_between(interpolation: Expr) -> list[str]:
    texts = [""]
    for part in interpolation.args:
        if part.kind == "text":
            texts[-1] += part.value
        else:
            texts.append("")
    return texts
