"""Following places through an expression, by the table of what each function passes on."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Generic

from kro_logic.cel.effects import Effect, effect_of
from kro_logic.cel.syntax import Expr
from kro_logic.model.flow import EMPTY, NOWHERE, POSITION, Flow, P, computed, either, listed

_PASSED_ON = frozenset(
    {"itself", "present", "fallback", "members", "entries", "overlay", "underlay", "blended"}
)
_DEEPEST_LEAVES = 3


class Follower(Generic[P]):
    """A subclass takes notes on the way, by extending the public methods."""

    def visit(self, node: Expr, scope: Mapping[str, Flow[P]]) -> Flow[P]:
        kind = node.kind
        if kind == "select" or kind == "optional_select":
            flow = self.visit(node.args[0], scope).step(node.name)
        elif kind == "ident":
            flow = scope.get(node.name.removeprefix("."), NOWHERE)
        elif kind == "literal" or kind == "text":
            return Flow(constants=(node.value,))
        elif kind == "macro":
            flow = self._macro(node, scope)
        else:
            flow = self.compound(node, [self.visit(operand, scope) for operand in node.args])
        return self.arrived(node, flow)

    def arrived(self, node: Expr, flow: Flow[P]) -> Flow[P]:
        return flow

    def decides(self, way: str, flow: Flow[P]) -> Flow[P]:
        """What to keep of an operand that the result turns on, and shows nothing of."""
        return NOWHERE

    def compound(self, node: Expr, operands: list[Flow[P]]) -> Flow[P]:
        match node.kind:
            case "call" | "method":
                return self.call(node, effect_of(node), operands)
            case "has":
                return self.decides("presence", self.arrived(node, operands[0].step(node.name)))
            case "interpolation":
                return self.joined(operands)
            case "list" | "map" if not operands:
                return EMPTY
            case "list":
                return listed(*operands)
            case "entry" | "optional_entry":
                key, value = operands
                return either(Flow(built=((key, value),)), self.decides("key", key))
        return either(*operands)

    def call(self, node: Expr, effect: Effect, operands: list[Flow[P]]) -> Flow[P]:
        if "indexed" in effect.ways:
            return self.index(*operands)
        if "joined" in effect.ways and are_lists(operands):
            return either(*operands)
        if "joined" in effect.ways and are_texts(operands):
            return self.joined(operands)
        return either(*map(self._passed, effect.ways, operands))

    def index(self, container: Flow[P], key: Flow[P]) -> Flow[P]:
        if key.is_constant:
            return either(*map(container.step, key.constants))
        return either(container.members(), self.decides("key", key))

    def joined(self, texts: list[Flow[P]]) -> Flow[P]:
        return computed(*texts, pieces=(tuple(texts),))

    def _passed(self, way: str, flow: Flow[P]) -> Flow[P]:
        if way in _PASSED_ON:
            return flow
        match way:
            case "member":
                return flow.members()
            case "element":
                return listed(flow)
            case "flattened" | "leaves":
                levels = [flow.members()]
                for _ in range(1 if way == "flattened" else _DEEPEST_LEAVES):
                    levels.append(levels[-1].members())
                return either(listed(*levels[1:]), *map(_sized, (flow, *levels[:-1])))
            case "size":
                return either(Flow(measured=flow.inputs + flow.measured), self.decides(way, flow))
            case "searched" if not all(field.is_scalar for field in flow.fields):
                return Flow(measured=flow.fields)
            case "text":
                return computed(flow.whole(), pieces=((flow,),))
            case "test" | "truth" | "compared" | "presence":
                return self.decides(way, flow)
        return computed(flow.whole())

    def _macro(self, node: Expr, scope: Mapping[str, Flow[P]]) -> Flow[P]:
        (taken, *ways), source = effect_of(node).ways, self.visit(node.args[0], scope)
        if taken in ("named", "presence"):
            result = self.visit(node.args[1], {**scope, node.value[0]: source})
            return result if taken == "named" else either(result, self.decides(taken, source))
        flows = [self.decides("walked", source)]
        bound = [source.looped()] if len(node.value) == 1 else [source.keys(), source.members()]
        inner = {**scope, **dict(zip(node.value, bound, strict=True))}
        if taken == "members":
            flows += listed(bound[0]), _sized(source)
        for way, body in zip(ways, node.args[1:], strict=True):
            result = self.visit(body, inner)
            if way in ("element", "keyed"):
                key = bound[0] if way == "keyed" else POSITION
                flows += Flow(built=((key, result),)), _sized(source)
            else:
                flows.append(self.decides(way, result))
                flows += (result, _sized(source)) if way == "entries" else ()
        return either(*flows)


def are_lists(operands: list[Flow[P]]) -> bool:
    return any(flow.built or any(f.kind == "array" for f in flow.fields) for flow in operands)


def are_texts(operands: list[Flow[P]]) -> bool:
    return any(
        flow.pieces
        or any(field.kind == "string" for field in flow.fields)
        or any(isinstance(each, str) for each in flow.constants)
        for flow in operands
    )


def _sized(flow: Flow[P]) -> Flow[P]:
    return Flow(measured=flow.fields + flow.measured)
