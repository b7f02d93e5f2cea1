"""Taking what a condition needs of a string's value back to the fields that it is made of."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice, product
from typing import NamedTuple

from kro_logic.base.schema import RULES, keywords
from kro_logic.cel.syntax import Expr
from kro_logic.model.facts.expressions import Scope
from kro_logic.runtime.prepared import INSTANCE, expressions
from kro_logic.search.flows import Flow
from kro_logic.search.lexicon import joined_parts
from kro_logic.search.questions import Question
from kro_logic.search.space import Space
from kro_logic.search.sums import narrowed
from kro_logic.search.tracing import trace
from kro_logic.search.uses import EACH, FIRST, KEY, SIZE, Hole, Use, uses_of
from kro_logic.source.rgd import Site
from kro_logic.values.candidates import is_legal, listed
from kro_logic.values.fields import Field
from kro_logic.values.languages import ANY, Language, TooLarge, classes_of, lengths, one_of, pieces
from kro_logic.values.pattern_language import matching
from kro_logic.values.preimages import free_of, integers_below, with_item
from kro_logic.values.targets import Target
from kro_logic.values.text_classes import texts_of

_MOST_WAYS = 32  # in which the parts of a text that have few values combine
_MOST_CONSTANTS = 24  # of a condition, that a field is given to try
_PRESENT = Use(test="present")
_EMPTINESS = Use((SIZE,), "order", 0)
_STEPS = {SIZE: "sized", EACH: "each", FIRST: "first", KEY: "keyed"}
_NEVER_NULL = frozenset(
    {"join", "split", "replace", "format", "trim", "lowerAscii", "upperAscii", "string", "int"}
)
_ARITHMETIC = {"_+_": operator.add, "_-_": operator.sub, "_*_": operator.mul}


class Node(NamedTuple):
    """An expression where it stands. `items` has the list that each variable walks."""

    expr: Expr
    text: str
    scope: Scope
    items: Mapping[str, Node]

    def part(self, expr: Expr) -> Node:
        return self._replace(expr=expr)

    @property
    def function(self) -> str:
        return self.expr.name if self.expr.kind in ("call", "method", "macro") else ""


# What a use of a node comes to: None if that is not known, and nothing if all values are alike.
Needs = list[tuple[Node, Use]] | None


class Puller:
    """States `pulled_back` where a node's own text shows how, and suggests values to the fields."""

    def __init__(self, space: Space, question: Question, condition: Expr) -> None:
        self._space = space
        self._question = question
        literals = (node.value for node in condition.walk() if node.kind == "literal")
        self._constants = list(islice(dict.fromkeys(literals), _MOST_CONSTANTS))
        self._fields: list[Field] = []
        question.fields = self._fields
        self._has_one_list = True
        self._item_tests: dict[Expr, list[Language]] = {}  # of each `split`, so far

    def want_all(self, uses: Mapping[Site | None, Sequence[Use]]) -> None:
        space, resource = self._space, self._question.resource
        own, rgd = space.compiled.resource_ids[resource], space.compiled.id
        steps = [{step for use in found for step in use.steps} for found in uses.values()]
        self._has_one_list = sum(not each.isdisjoint(_STEPS) for each in steps) <= 1
        # An object turns on one item of its collection, unless a loop needs another.
        lists = expressions(resource.for_each)
        is_single = len(lists) == 1 and not any(FIRST in each for each in steps)
        items = {s.iterator: Node(s.expr, s.text, rgd, {}) for s in lists if s.expr and is_single}
        for site, found in uses.items():
            place = space.compiled.site_ids[site] if site else "namespace"
            for use in found:
                space.facts.add("question_use", self._question.id, place, self._term(use))
                if site and site.expr:
                    self._want(
                        Node(site.expr, site.text, f"item({own})" if lists else rgd, items), use
                    )
                else:
                    self._suggest(Flow((space.instance.named["metadata"].named["namespace"],)), use)

    def _want(self, node: Node, use: Use) -> None:
        if node.function in ("_?_:_", "orValue", "dyn", "optional.of"):
            for branch in node.expr.args[node.function == "_?_:_" :]:
                self._want(node.part(branch), use)
            return
        needs = None
        with suppress(TooLarge):
            ways: tuple[Callable[[Node, Use], Needs], ...]
            ways = (self._through_loops, self._through_literal, self._through_text)
            ways += (self._through_split, self._through_parsing)
            found = (way(node, use) for way in (*ways, self._through_numbers))
            needs = next((each for each in found if each is not None), None)
        if needs is None:
            traced = trace(node.expr, self._names(node))
            self._suggest(traced.flow, use)
            self._fields += traced.rough
            self._fields += (f.element for f in traced.reached if f.element and f.element.met)
            for field in traced.rough:
                self._widen(field)
            return
        add, own = self._space.facts.add, self._id(node)
        add("pulled", own, self._term(use))
        for operand, inner in needs:
            add("pulled_back", own, self._term(use), self._id(operand), self._term(inner))
            self._want(operand, inner)

    def _through_loops(self, node: Node, use: Use) -> Needs:
        """The item that matters may be taken to come first in each list that it goes through."""
        expr = node.expr
        if expr.kind == "ident" and expr.name in node.items:
            source = node.items[expr.name]
            return [(source, _below(FIRST, use))] if self._field(source) else None
        if expr.kind == "select" and self._field(node) and _root(expr).name in node.items:
            return [(node.part(expr.args[0]), _below(expr.name, use))]
        if expr.kind != "macro" or expr.name not in ("map", "filter") or len(expr.args) != 2:
            return None
        source = node.part(expr.args[0])
        if use == _PRESENT or not (field := self._field(source)):
            return [] if use == _PRESENT else None
        if expr.name == "map" and use.steps[:1] == (FIRST,):
            items = {**node.items, expr.value[0]: source}
            body = Node(expr.args[1], node.text, self._id(node), items)
            return [(source, _EMPTINESS), (body, use._replace(steps=use.steps[1:]))]
        if expr.name == "map":
            return [(source, use)] if use.steps == (SIZE,) else None
        names = {each.name for each in expr.args[1].walk() if each.kind == "ident"}
        is_free = field.schema.get("minItems", 0) <= 1 and RULES not in field.schema
        is_sized = use == _EMPTINESS and is_free and self._has_one_list
        if not (names <= {expr.value[0]} and (is_sized or use.steps[:1] == (FIRST,))):
            return None
        item = Hole(None, Target(field.schema.get("items", {})))
        tests = uses_of(expr.args[1], {expr.value[0]: item}, sign=0).get(None, ())
        return [(source, use), *((source, _below(FIRST, each)) for each in tests)]

    def _through_literal(self, node: Node, use: Use) -> Needs:
        expr, (step, *_), inner = node.expr, use.steps or [""], use._replace(steps=use.steps[1:])
        if node.function == "merge" and use.steps and isinstance(step, str):
            under, over = map(node.part, expr.args)
            return [(over, use)] + [(under, use)] * (step not in (_entries(over.expr) or ()))
        if (node.function in (*_NEVER_NULL, "merge") or expr.kind == "map") and use == _PRESENT:
            return []
        if expr.kind == "map" and all(each.kind == "entry" for each in expr.args):
            values = [(node.part(each.args[1]), _PRESENT) for each in expr.args]
            if step is KEY:
                return values + [(node.part(each.args[0]), inner) for each in expr.args]
            if use == _EMPTINESS:
                return values
        if node.function == "merge" and use == _EMPTINESS:
            return [] if any(map(_entries, expr.args)) else [(node.part(e), use) for e in expr.args]
        if expr.kind == "list" and all(each.kind != "optional_element" for each in expr.args):
            members = list(expr.args)
        elif (entries := _entries(expr)) is not None and step not in (EACH, FIRST, KEY):
            members = [each for key, each in entries.items() if key == step or step is SIZE]
        else:
            return None
        if not use.steps:
            return [] if use == _PRESENT else None
        # The server may leave out a member that is null.
        return [(node.part(each), _PRESENT if step is SIZE else inner) for each in members]

    def _through_text(self, node: Node, use: Use) -> Needs:
        parts = list(_formatted(node.expr) or joined_parts(node.expr))
        holes = [each for each in parts if isinstance(each, Expr)]
        is_text = node.expr.kind == "interpolation" or len(holes) < len(parts)
        if not (is_text and holes and (tests := _languages(use)) is not None):
            return None
        fields = {each: self._field(node.part(each)) for each in holes}
        few = {each: _few_texts(field) or _branches(each) for each, field in fields.items()}
        many = [each for each in holes if not few[each]]
        choices = [[each] if isinstance(each, str) else few[each] or [""] for each in parts]
        ways = list(islice(product(*choices), _MOST_WAYS + 1))
        needs = [(node.part(each), Use()) for each in holes if few[each]]
        if not (many and tests):
            return needs if tests else []
        texts = [one_of(e) if isinstance(e, str) else _texts(fields[e]) for e in parts]
        sides = [[pieces(texts, side) for side in (test, ~test)] for test in tests]
        if not any(map(all, sides)):
            return []
        if len(many) == 1 and len(ways) <= _MOST_WAYS:
            at = parts.index(many[0])
            around = (("".join(way[:at]), "".join(way[at + 1 :])) for way in ways)
            inner = (test.between(*ends) for ends, test in product(around, tests))
            return needs + [(node.part(many[0]), Use((), "within", each)) for each in inner]
        for found in chain.from_iterable(sides):
            for part, text in zip(parts, found or (), strict=False):
                if isinstance(part, Expr) and (field := fields[part]):
                    field.note_call("_==_", [text])
        return None

    def _through_split(self, node: Node, use: Use) -> Needs:
        expr, position = node.expr, None
        if node.function == "_[_]" and expr.args[1].is_literal("int"):
            expr, position = expr.args[0], expr.args[1].value
        elif use.steps and type(use.steps[0]) is int:
            position, use = use.steps[0], use._replace(steps=use.steps[1:])
        if (expr.kind, expr.name, len(expr.args)) != ("method", "split", 2):
            return None
        separator = "".join(_branches(expr.args[1]))
        if len(separator) != 1 or expr.args[1].kind != "literal":
            return None
        if position is not None:
            tests = _languages(use) if 0 <= position < _MOST_WAYS else None
            parts = None if tests is None else [ANY, *tests]
        elif use.steps == (SIZE,) and use.operand == 0:
            return []
        elif use.steps[:1] in ((EACH,), (FIRST,)):
            # An item must pass or fail all the tests as one of the stand-in's does.
            tests = _languages(use._replace(steps=use.steps[1:]))
            known = self._item_tests.setdefault(expr, [])
            known += tests or ()
            parts = (
                None if tests is None else classes_of(free_of(separator), known) if tests else []
            )
        else:
            return None
        if parts is None:
            return None
        whole = (with_item(each, separator, position) for each in parts)
        return [(node.part(expr.args[0]), Use((), "within", each)) for each in whole]

    def _through_parsing(self, node: Node, use: Use) -> Needs:
        if node.function != "int" or use.steps or type(use.operand) is not int:
            return None
        operand = node.part(node.expr.args[0])
        field = self._field(operand)
        is_item = operand.function == "_[_]" and operand.expr.args[0].name == "split"
        if not (is_item or (field and field.kind == "string")):
            return None
        tests = [integers_below(use.operand + step) for step in (0, 1)]
        tests.append(matching("^[-+]?[0-9]+$"))
        return [(operand, Use((), "within", each)) for each in tests]

    def _through_numbers(self, node: Node, use: Use) -> Needs:
        """An integer plus, minus or times a constant keeps its order."""
        expr, bound = node.expr, use.operand
        if node.function not in (*_ARITHMETIC, "_/_", "_%_", "size") or use.steps:
            return None
        span = self._span(node)
        if use == _PRESENT:
            return [] if span or any(each.is_literal("int") for each in expr.args) else None
        if not isinstance(bound, int):
            return None
        if span and not span[0] < bound - use.tie / 2 < span[1] and (use.tie or bound not in span):
            return []
        for operand, other in (expr.args, expr.args[::-1]) if node.function in _ARITHMETIC else ():
            if other.is_literal("int"):
                term = other.value
                points = {
                    "_+_": [bound - term],
                    "_-_": [bound + term if operand is expr.args[0] else term - bound],
                    "_*_": [bound // (term or 1), bound // (term or 1) + 1],
                }
                return [(node.part(operand), Use((), "order", c)) for c in points[node.function]]
        return None

    def _span(self, node: Node) -> tuple[int, int] | None:
        """The least and the greatest that an integer can be."""
        expr, name = node.expr, node.function
        if expr.is_literal("int"):
            return expr.value, expr.value
        if name == "size":
            fields = [self._field(node.part(each)) for each in _summands(expr.args[0])]
            spans = [_bounds(f, "array", "minItems", "maxItems") for f in fields]
            known = [each for each in spans if each]
            return (sum(s[0] for s in known), sum(s[1] for s in known)) if all(spans) else None
        source = node.items.get(expr.name) if expr.kind == "ident" else None
        if source and source.function == "lists.range":
            count = self._span(source.part(source.expr.args[0]))
            return count and (0, max(count[1] - 1, 0))
        if name not in (*_ARITHMETIC, "_/_", "_%_"):
            return _bounds(self._field(node), "integer", "minimum", "maximum")
        left, right = (self._span(node.part(each)) for each in expr.args)
        if not (left and right) or (name not in _ARITHMETIC and (left[0] < 0 or right[0] <= 0)):
            return None
        if name == "_%_":
            return left if left[1] < right[0] else (0, right[1] - 1)
        ends = [_ARITHMETIC.get(name, operator.floordiv)(*pair) for pair in product(left, right)]
        return narrowed((min(ends), max(ends)), expr, lambda each: self._field(node.part(each)))

    def _field(self, node: Node) -> Field | None:
        """The field of which the node is a plain path, or whose items it filters."""
        expr = node.expr
        if expr.kind == "ident" and expr.name in node.items:
            source = self._field(node.items[expr.name])
            return source.element if source and source.kind == "array" else None
        if expr.kind == "ident":
            return self._space.instance if expr.name == INSTANCE else None
        if expr.kind == "macro" and expr.name == "filter":
            source = self._field(node.part(expr.args[0]))
            return source if source and source.kind == "array" else None
        holder = self._field(node.part(expr.args[0])) if expr.kind == "select" else None
        return holder.named.get(expr.name) if holder and holder.kind == "object" else None

    def _id(self, node: Node) -> int:
        return self._space.compiled.expressions.node_of(node.expr, node.text, node.scope).id

    def _names(self, node: Node) -> Mapping[str, Flow]:
        names = self._space.scopes[self._question.resource]
        walked = {name: trace(each.expr, self._names(each)) for name, each in node.items.items()}
        return {**names, **{name: each.flow.members() for name, each in walked.items()}}

    def _suggest(self, flow: Flow, use: Use) -> None:
        for step in use.steps:
            self._fields += flow.inputs
            if step is SIZE:
                for field in flow.fields:
                    field.note_call("size")
                    field.opened()
                flow = Flow(measured=flow.inputs + flow.measured)
            elif step is KEY:
                for field in flow.fields:
                    field.opened()
                flow = Flow(tuple(field.key for field in flow.fields if field.kind == "map"))
            else:
                # The server drops empty labels, so those that lack a key need another.
                for field in (
                    f for f in flow.fields if (f.kind, *f.path[:1]) == ("map", "metadata")
                ):
                    field.opened()
                flow = flow.members() if step in (EACH, FIRST) else flow.step(step)
        flow = flow.whole() if use.test == "all" else flow
        self._fields += flow.inputs + flow.measured
        for field in flow.measured:
            most = field.schema.get("maxItems", 0)
            field.note_constants("size", range(most + 1) if use.test == "all" else [use.operand])
            field.note_call("size")
        for field in flow.inputs:
            if use.test == "all" or field in flow.sources:
                self._widen(field)
            if use.operand is not None:
                field.note_call("within" if use.test == "within" else "_<_", [use.operand])

    def _widen(self, field: Field) -> None:
        field.note_call("every")
        field.note_call("_==_", [each for each in self._constants if is_legal(field, each)])

    def _term(self, use: Use) -> str:
        term = self._space.values.term
        text = use.test if use.operand is None else f"{use.test}({term(use.operand)})"
        text = f"tied({use.tie},{text})" if use.tie else text
        for step in reversed(use.steps):
            text = f"{_STEPS[step]}({text})" if step in _STEPS else f"below({term(step)},{text})"
        return text


def _below(step: object, use: Use) -> Use:
    return use._replace(steps=(step, *use.steps))


def _root(expr: Expr) -> Expr:
    return _root(expr.args[0]) if expr.kind == "select" else expr


def _summands(expr: Expr) -> Iterator[Expr]:
    return chain(*map(_summands, expr.args)) if expr.calls("_+_") else iter([expr])


def _entries(expr: Expr) -> dict[object, Expr] | None:
    """Of a map that is written out, with constant keys."""
    is_plain = (each.kind == "entry" and each.args[0].kind == "literal" for each in expr.args)
    if expr.kind != "map" or not all(is_plain):
        return None
    return {each.args[0].value: each.args[1] for each in expr.args}


def _formatted(expr: Expr) -> list[str | Expr]:
    """The parts of a `format` that has only `%s`, or of a constant with a constant replaced."""
    if (expr.kind, expr.name, len(expr.args)) == ("method", "replace", 3):
        text, old = (each.value if each.kind == "literal" else "" for each in expr.args[:2])
        rests = text.split(old) if text and old else []
        return [part for each in rests for part in (expr.args[2], each)][1:]
    if (expr.kind, expr.name) != ("method", "format") or expr.args[0].kind != "literal":
        return []
    texts, given = expr.args[0].value.split("%s"), expr.args[1]
    if given.kind != "list" or len(given.args) != len(texts) - 1 or "%" in "".join(texts):
        return []
    return [*chain.from_iterable(zip(texts, given.args, strict=False)), texts[-1]]


def _languages(use: Use) -> list[Language] | None:
    """The tests that a use of a text comes to."""
    if use == _PRESENT:
        return []
    if isinstance(use.operand, Language) and not use.steps:
        return [use.operand]
    if use.steps == (SIZE,) and isinstance(use.operand, int):
        return [lengths(use.operand), lengths(use.operand + 1)]
    return None


def _texts(field: Field | None) -> Language:
    return texts_of(field) if field and field.kind == "string" else ANY


def _few_texts(field: Field | None) -> list[str]:
    return [each for each in listed(field) if isinstance(each, str)] if field else []


def _branches(expr: Expr) -> list[str]:
    """The texts of a choice among constants."""
    if expr.calls("_?_:_"):
        first, second = map(_branches, expr.args[1:])
        return first + second if first and second else []
    return [expr.value] if expr.is_literal("string") else []


def _bounds(field: Field | None, kind: str, least: str, most: str) -> tuple[int, int] | None:
    ends = keywords(field.schema) if field and field.kind == kind else {}
    low = 0 if kind == "array" else ends.get(least)  # a filter may leave a list shorter
    return (math.floor(low), math.ceil(ends[most])) if low is not None and most in ends else None
