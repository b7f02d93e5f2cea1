"""Following the instance's fields through an expression, to learn which values are worth trying."""

from __future__ import annotations

from collections.abc import Mapping

from kro_logic.cel.effects import Effect
from kro_logic.cel.syntax import Expr
from kro_logic.model.flow import EMPTY, NOWHERE, computed, either
from kro_logic.model.following import Follower, are_lists, are_texts
from kro_logic.search.flows import Flow
from kro_logic.values.fields import COMPARISONS, Field

Scope = Mapping[str, Flow]

# With these alone, a call looks at no value of an operand.
_BLIND = frozenset({"itself", "present", "fallback", "presence", "test", "truth", "size"})
# With one of these, what it does turns on no member's value.
_OF_SHAPE = frozenset({"member", "members", "flattened", "leaves", "spelt", "blended"})


def trace(expr: Expr, scope: Scope) -> Trace:
    found = Trace()
    found.flow = found.visit(expr, scope)
    return found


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


class Trace(Follower[Field]):
    def __init__(self) -> None:
        self.flow: Flow = NOWHERE
        self.reached: dict[Field, None] = {}  # every field that the expression reads, in order
        self.rough: set[Field] = set()  # those that it does more with than compare with a constant
        self.given: dict[Expr, list[Flow]] = {}  # the operands of each call
        self.equations: list[tuple[Flow, str]] = []  # a joined text, and what it is compared with
        self.lookups: list[tuple[Field, Flow]] = []  # a map's keys, and a joined text sought there

    def arrived(self, node: Expr, flow: Flow) -> Flow:
        for field in flow.fields:
            self.reached[field] = None
        return flow

    def decides(self, way: str, flow: Flow) -> Flow:
        if way in ("test", "truth"):
            tested(flow)
        elif way == "size":
            self._size(flow)
        elif way == "entries":
            self._meet("distinct", [flow.keys()])
        elif way == "walked":
            self.rough.update(flow.inputs, flow.measured)
            for field in flow.fields:
                field.note_call("loop")
        return NOWHERE

    def compound(self, node: Expr, operands: list[Flow]) -> Flow:
        if node.kind in ("entry", "optional_entry"):
            self._meet("_==_", operands[:1])
        return super().compound(node, operands)

    def call(self, node: Expr, effect: Effect, operands: list[Flow]) -> Flow:
        self.given[node] = operands
        if "weighs_values" in effect.traits or not _BLIND.issuperset(effect.ways):
            self._note(node.name, effect, operands)
        return super().call(node, effect, operands)

    def index(self, container: Flow, key: Flow) -> Flow:
        if not key.is_constant:
            positions = Flow(constants=(len(container.built),) if container.built else ())
            keys = container.keys()
            self.lookups += ((field, key) for field in keys.fields if key.pieces)
            self._meet("_[_]", [key, either(keys, positions, computed(container))])
        return super().index(container, key)

    def joined(self, texts: list[Flow]) -> Flow:
        flow = super().joined(texts)
        for field in flow.sources:
            if field.kind == "any":
                field.note_call("join")
        return flow

    def _note(self, name: str, effect: Effect, operands: list[Flow]) -> None:
        """Tell each field what the call does with it, unless a method above does."""
        way, first = effect.ways[0], operands[0]
        if way == "underlay" or (way == "joined" and are_lists(operands)):
            for field in (field for flow in operands for field in flow.fields):
                field.opened()
                self.rough.update([field] * (way == "joined"))
        elif name == "@in" and any(field.kind != "array" for field in operands[1].fields):
            self.index(operands[1], first)
        elif (
            way == "indexed"
            or (way == "joined" and are_texts(operands))
            or (name in ("_==_", "_!=_") and self._is_shallow_test(operands))
            or (name == "string" and not any(field.kind == "any" for field in first.fields))
        ):
            return
        elif "matches_items" in effect.traits and not all(f.is_scalar for f in first.fields):
            self._meet("_==_", [flow.whole() for flow in operands])
            self._meet(name, [_outer(first)])
        elif "weighs_values" in effect.traits or _OF_SHAPE.isdisjoint(effect.ways):
            self._meet(name, [flow.whole() for flow in operands])
        else:
            self._meet(name, [_outer(flow) for flow in operands])
            self.rough.update(field for flow in operands for field in flow.whole().inputs)

    def _is_shallow_test(self, operands: list[Flow]) -> bool:
        """A comparison with `null`, `[]` or `{}`."""
        for flow, other in (operands, operands[::-1]):
            if other is EMPTY:
                self._size(flow)
                return True
            if other.constants == (None,):
                return True
        return False

    def _size(self, flow: Flow) -> None:
        for field in flow.fields:
            field.note_call("size")
            if not field.is_scalar:
                field.opened()
        built = computed(*(member for _, member in flow.built))
        self.rough.update(flow.sources, built.sources)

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
                field.peers |= peers
            for field in flow.measured:
                field.note_constants("size", constants)
                field.peers |= peers
            if name not in COMPARISONS or not all(map(_is_plain_operand, others)):
                self.rough.update(flow.fields, flow.measured)
            elif name not in ("_==_", "_!=_", "@in"):
                self.rough.update(field for field in flow.fields if field.kind == "string")
            self.rough.update(flow.sources, (f for f in flow.fields if not f.is_scalar))
