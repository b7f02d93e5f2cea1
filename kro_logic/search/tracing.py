"""Following the instance's fields through an expression, to learn which values are worth trying."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from kro_logic.cel.syntax import Expr
from kro_logic.search.flows import NOWHERE, POSITION, Flow, computed, either
from kro_logic.values.fields import COMPARISONS, Field

Scope = Mapping[str, Flow]

_SELECTIONS = frozenset({"select", "optional_select"})
_INDEXES = frozenset({"_[_]", "_[?_]"})
_ON_BOOLEANS = frozenset({"_&&_", "_||_", "!_"})
_PASS_ON = frozenset({"orValue", "or", "value", "dyn", "optional.of", "merge", "hasValue"})
_KEEP_MEMBERS = frozenset(
    {"slice", "reverse", "distinct", "sort", "deepMerge", "optional.ofNonZeroValue"}
    | {"optional.unwrap", "unwrapOpt", "lists.removeAtIndex"}
)
_TAKE_A_MEMBER = frozenset({"first", "last", "min", "max"})
_KEEP_THE_TEXT = frozenset({"string", "lowerAscii", "upperAscii", "trim", "replace", "substring"})
# What these do turns on no member's value.
_INDIFFERENT = frozenset(
    {"join", "slice", "reverse", "first", "last", "flatten", "json.marshal", "deepMerge", "format"}
    | {"lists.setAtIndex", "lists.insertAtIndex", "lists.removeAtIndex"}
)
_MATCH_ITEMS = frozenset({"indexOf", "lastIndexOf", "distinct", "sort", "isSorted"})
_EMPTY = Flow()
_QUANTIFIERS = frozenset({"all", "exists", "exists_one", "existsOne"})
_BINDERS = frozenset({"cel.bind", "optMap", "optFlatMap"})


class Trace(NamedTuple):
    flow: Flow
    reached: tuple[Field, ...]  # every field that the expression reads, in order
    rough: frozenset[Field]  # those that it does more with than compare with a constant
    given: dict[Expr, list[Flow]]  # the operands of each call
    equations: list[tuple[Flow, str]]  # a joined text, and a constant that it is compared with
    lookups: list[tuple[Field, Flow]]  # the keys of a map, and a joined text that is sought there


def trace(expr: Expr, scope: Scope) -> Trace:
    tracer = _Tracer()
    flow = tracer.visit(expr, scope)
    reached, rough = tuple(tracer.reached), frozenset(tracer.rough)
    return Trace(flow, reached, rough, tracer.given, tracer.equations, tracer.lookups)


def tested(condition: Flow) -> None:
    for field in condition.fields:
        field.note_call("_==_", [True])


def _is_plain_operand(flow: Flow) -> bool:
    """A constant, or an integer field as it is."""
    is_field = flow.fields and not (flow.sources or flow.measured or flow.parts or flow.built)
    return flow.is_constant or bool(is_field and all(f.kind == "integer" for f in flow.fields))


def _outer(flow: Flow) -> Flow:
    """The lists and numbers among a function's operands, without what is in the lists."""
    inputs = tuple(field for field in flow.inputs if field.kind in ("array", "map", "integer"))
    numbers = tuple(each for each in flow.constants if type(each) is int)
    return Flow(inputs, measured=flow.measured, constants=numbers)


class _Tracer:
    __slots__ = ("equations", "given", "lookups", "reached", "rough")

    def __init__(self) -> None:
        self.reached: dict[Field, None] = {}
        self.rough: set[Field] = set()
        self.equations: list[tuple[Flow, str]] = []
        self.lookups: list[tuple[Field, Flow]] = []
        self.given: dict[Expr, list[Flow]] = {}

    def visit(self, node: Expr, scope: Scope) -> Flow:
        kind = node.kind
        if kind in _SELECTIONS:
            flow = self.visit(node.args[0], scope).step(node.name)
        elif kind == "ident":
            flow = scope.get(node.name.removeprefix("."), NOWHERE)
        elif kind == "literal" or kind == "text":
            return Flow(constants=(node.value,))
        elif kind == "macro":
            flow = self._macro(node, scope)
        else:
            flow = self._compound(node, [self.visit(operand, scope) for operand in node.args])
        for field in flow.fields:
            self.reached[field] = None
        return flow

    def _compound(self, node: Expr, operands: list[Flow]) -> Flow:
        match node.kind:
            case "call" | "method":
                self.given[node] = operands
                return self._call(node.name, operands)
            case "has":
                self.reached.update(dict.fromkeys(operands[0].step(node.name).fields))
                return NOWHERE
            case "interpolation":
                return self._joined(operands)
            case "list" | "map" if not operands:
                return _EMPTY
            case "list":
                return Flow(built=tuple((POSITION, item) for item in operands))
            case "entry" | "optional_entry":
                self._meet("_==_", [operands[0]])
                return Flow(built=((operands[0], operands[1]),))
        return either(*operands)

    def _call(self, name: str, operands: list[Flow]) -> Flow:
        if name == "_?_:_":
            tested(operands[0])
            return either(*operands[1:])
        if name in _PASS_ON:
            for field in (f for flow in operands for f in flow.fields if name == "merge"):
                field.opened()
            return NOWHERE if name == "hasValue" else either(*operands)
        if name in _ON_BOOLEANS or not operands:
            for flow in operands:
                tested(flow)
            return NOWHERE
        if name in ("_==_", "_!=_") and self._is_shallow_test(operands):
            return NOWHERE
        if name in _INDEXES:
            return self._index(*operands)
        if name == "size":
            return self._size(operands[0])
        if name == "@in" and any(field.kind != "array" for field in operands[1].fields):
            self._index(operands[1], operands[0])
            return NOWHERE
        if name == "_+_" and (sum_ := self._sum(operands)):
            return sum_
        if name == "string" and not any(field.kind == "any" for field in operands[0].fields):
            return computed(operands[0], pieces=((operands[0],),))
        wholes = [flow.whole() for flow in operands]
        if name in _INDIFFERENT:
            self._meet(name, [_outer(flow) for flow in operands])
            self.rough.update(field for flow in wholes for field in flow.inputs)
        elif name in _MATCH_ITEMS and not all(field.is_scalar for field in operands[0].fields):
            self._meet("_==_", wholes)
            self._meet(name, [_outer(operands[0])])
            if name in ("indexOf", "lastIndexOf"):
                return Flow(measured=operands[0].fields)
        else:
            self._meet(name, wholes)
        if name in COMPARISONS:
            return NOWHERE
        if name in _KEEP_MEMBERS:
            return either(operands[0], computed(*wholes[1:]))
        if name in _TAKE_A_MEMBER:
            return operands[0].members()
        if name == "flatten":
            return Flow(built=((POSITION, operands[0].members().members()),))
        return computed(*wholes, pieces=((operands[0],),) if name in _KEEP_THE_TEXT else ())

    def _is_shallow_test(self, operands: list[Flow]) -> bool:
        """A comparison with `null`, `[]` or `{}`."""
        for flow, other in (operands, operands[::-1]):
            if other is _EMPTY:
                self._size(flow)
                return True
            if other.constants == (None,):
                return True
        return False

    def _index(self, container: Flow, key: Flow) -> Flow:
        if key.is_constant:
            return either(*map(container.step, key.constants))
        positions = Flow(constants=(len(container.built),) if container.built else ())
        keys = container.keys()
        self.lookups += ((field, key) for field in keys.fields if key.pieces)
        self._meet("_[_]", [key, either(keys, positions, computed(container))])
        return container.members()

    def _size(self, flow: Flow) -> Flow:
        for field in flow.fields:
            field.note_call("size")
            if not field.is_scalar:
                field.opened()
        built = computed(*(member for _, member in flow.built))
        self.rough.update(flow.sources, built.sources)
        return Flow(measured=flow.inputs + flow.measured)

    def _sum(self, operands: list[Flow]) -> Flow | None:
        """A sum of lists or of texts; None if it may be arithmetic."""
        fields = [field for flow in operands for field in flow.fields]
        if any(flow.built for flow in operands) or any(f.kind == "array" for f in fields):
            for field in fields:
                field.opened()
                self.rough.add(field)
            return either(*operands)
        is_text = any(field.kind == "string" for field in fields) or any(
            flow.pieces or any(isinstance(each, str) for each in flow.constants)
            for flow in operands
        )
        return self._joined(operands) if is_text else None

    def _joined(self, operands: list[Flow]) -> Flow:
        flow = computed(*operands, pieces=(tuple(operands),))
        for field in flow.sources:
            if field.kind == "any":
                field.note_call("join")
        return flow

    def _meet(self, name: str, operands: list[Flow]) -> None:
        """Note on each field the function that it reaches, and what stands beside it there."""
        for position, flow in enumerate(operands):
            if not (flow.fields or flow.sources or flow.measured):
                continue
            others = operands[:position] + operands[position + 1 :]
            constants = [constant for other in others for constant in other.constants]
            peers = dict.fromkeys(f for other in others for f in other.inputs + other.measured)
            if name in ("_==_", "_!=_", "@in") and flow.pieces:
                self.equations += ((flow, each) for each in constants if isinstance(each, str))
            role = "pattern" if name in ("matches", "find", "findAll") and position else name
            for field in flow.inputs:
                field.note_call(role, constants)
                field.note_peers(peers)
            for field in flow.measured:
                field.note_constants("size", constants)
                field.note_peers(peers)
            if name not in COMPARISONS or not all(map(_is_plain_operand, others)):
                self.rough.update(flow.fields, flow.measured)
            elif name not in ("_==_", "_!=_", "@in"):
                self.rough.update(field for field in flow.fields if field.kind == "string")
            self.rough.update(flow.sources, (f for f in flow.fields if not f.is_scalar))

    def _macro(self, node: Expr, scope: Scope) -> Flow:
        source = self.visit(node.args[0], scope)
        if node.name in _BINDERS:
            return self.visit(node.args[1], {**scope, node.value[0]: source})
        self.rough.update(source.inputs, source.measured)
        for field in source.fields:
            field.note_call("loop")
        bound = [source.looped()] if len(node.value) == 1 else [source.keys(), source.members()]
        inner = {**scope, **dict(zip(node.value, bound, strict=True))}
        *filters, result = (self.visit(body, inner) for body in node.args[1:])
        for condition in filters or [result] * (node.name in _QUANTIFIERS or node.name == "filter"):
            tested(condition)
        if node.name in _QUANTIFIERS:
            return NOWHERE
        sized = Flow(measured=source.fields + source.measured)
        if node.name == "transformMapEntry":
            self._meet("distinct", [result.keys()])
            return either(result, sized)
        key = bound[0] if node.name == "transformMap" else POSITION
        member = bound[0] if node.name in ("filter", "sortBy") else result
        return either(Flow(built=((key, member),)), sized)
