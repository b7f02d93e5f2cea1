"""Compiling a syntax tree to closures that evaluate it as cel-go does."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeVar

from kro_logic.cel.budget import spend_on_text, within_budget
from kro_logic.cel.chains import is_step, plain_fields, resolved, walk
from kro_logic.cel.code import Code, Frame, constant, outcome
from kro_logic.cel.dispatch import Environment, accepts, overloads
from kro_logic.cel.errors import EvalError, LimitError, NoOverload
from kro_logic.cel.loops import LOOPS, turns
from kro_logic.cel.printing import print_value
from kro_logic.cel.scanner import joins_parts
from kro_logic.cel.syntax import Expr
from kro_logic.cel.values import (
    MISSING,
    NONE,
    ZEROS,
    Failure,
    Map,
    Optional,
    Runtime,
    Type,
    UInt,
    Value,
    converted,
    type_name,
)
from kro_logic.rulebook.releases import Features

Program = Callable[[Mapping[str, Value]], Value]
OnChoice = Callable[[Expr, bool], None]
_Given = TypeVar("_Given")
_Result = TypeVar("_Result")
Variables = Mapping[str, int]  # a macro variable's slot in the frame

_TYPES = (
    *("bool", "bytes", "double", "int", "list", "map", "null_type", "optional_type", "string"),
    *("type", "uint", "google.protobuf.Duration", "google.protobuf.Timestamp"),
    *("net.CIDR", "net.IP", "kubernetes.Quantity", "kubernetes.Semver", "kubernetes.URL"),
)
_CONSTANTS: dict[Environment, dict[str, Value]] = {
    "kro": {"runtime": Runtime()},
    "kubernetes": {name: Type(name) for name in _TYPES},
}


def compile_expression(
    tree: Expr,
    environment: Environment = "kro",
    fixed: Mapping[Expr, str] | None = None,
    features: Features = frozenset(),
    on_choice: OnChoice | None = None,
) -> Program:
    """A function from names to the tree's value. It raises EvalError, with the node that failed.

    A call's overload goes by its arguments, unless `fixed` has the checked type of its operand,
    or of that list's items. `features` are those of a kro release. `on_choice` is told the way that
    each ternary takes.
    """
    compiler = _Compiler(environment, fixed or {}, features)
    compiler.on_choice = on_choice
    code = compiler.compile(tree, {})
    return _failing_at(tree, lambda names: within_budget(code, Frame(names, compiler.slots)))


class _Binding:
    """The value of a `cel.bind`, worked out when it is first read."""

    __slots__ = ("_code", "_result")

    def __init__(self, code: Code) -> None:
        self._code = code
        self._result = MISSING

    def value(self, frame: Frame) -> Value:
        if self._result is MISSING:
            try:
                self._result = self._code(frame)
            except LimitError:
                raise
            except EvalError as error:
                self._result = error
        if isinstance(self._result, EvalError):
            raise EvalError(self._result.message, self._result.node, self._result.kind)
        return self._result


class _Compiler:
    def __init__(
        self, environment: Environment, fixed: Mapping[Expr, str], features: Features
    ) -> None:
        self.environment: Environment = environment
        self.dialect = features | {environment}
        self.fixed = fixed
        self.on_choice: OnChoice | None = None
        self.slots = 0
        self.nodes = 0

    def compile(self, node: Expr, variables: Variables) -> Code:
        self.nodes += 1
        kind = node.kind
        if kind == "literal" or kind == "text":
            return constant(UInt(node.value) if node.name == "uint" else node.value)
        if kind == "ident":
            return self.name(node, variables)
        if kind == "has" or is_step(node):
            return self.chain(node, variables)
        if kind == "macro":
            return self.macro(node, variables)
        if kind == "list":
            return _list([self.element(item, variables) for item in node.args])
        if kind == "map" or kind == "message":
            keys = [self.compile(entry.args[0], variables) for entry in node.args]
            entries = _map(node, keys, [self.element(entry, variables) for entry in node.args])
            return entries if kind == "map" else _message(node, entries)
        operands = [self.compile(operand, variables) for operand in node.args]
        if "separate_interpolation" in self.dialect and joins_parts(node):
            return _interpolation(
                node, [_printed(*each) for each in zip(node.args, operands, strict=True)]
            )
        if kind == "interpolation":
            return _interpolation(node, operands)
        if self.on_choice and node.name == "_?_:_":
            operands[0] = _watched(node, operands[0], self.on_choice)
        if special := _SPECIAL_CALLS.get((kind, node.name, len(operands))):
            return special(node, *operands)
        if node in self.fixed:
            operands[0] = _of_checked_type(node, operands[0], self.fixed[node])
        return _call(node, operands, self.dialect)

    def element(self, node: Expr, variables: Variables) -> Code:
        """A list's item or an entry's value. It gives MISSING for an empty `?` one."""
        if node.kind not in ("optional_element", "optional_entry"):
            return self.compile(node.args[1] if node.kind == "entry" else node, variables)
        code = self.compile(node.args[-1], variables)
        return lambda frame: _optional(code(frame), node).value

    def name(self, node: Expr, variables: Variables) -> Code:
        if node.name in variables:
            return _variable(node, variables[node.name])
        name = node.name.removeprefix(".")
        built_in = _CONSTANTS[self.environment].get(name, MISSING)

        def run(frame: Frame) -> Value:
            value = frame.names.get(name, built_in)
            if value is MISSING:
                raise EvalError(f"no such attribute(s): {name}", node, "unbound")
            if type(value) is Failure:
                raise EvalError(value.message, node, value.kind)
            return value

        return run

    def chain(self, node: Expr, variables: Variables) -> Code:
        """Selections and indexes run as one, because a `.?` makes all that follow it optional."""
        steps = [node]
        while is_step(base := steps[-1].args[0]):
            steps.append(base)
        steps.reverse()
        self.nodes += len(steps)
        if base.kind == "ident" and base.name not in variables and self.environment != "kro":
            dotted = ".".join([base.name, *(step.name for step in steps)])
            if dotted in _TYPES:
                return constant(Type(dotted))
        start = self.compile(base, variables)
        if all(step.kind == "select" for step in steps):
            return plain_fields(start, steps)
        keys = [
            self.compile(step.args[1], variables) if step.kind == "call" else constant(step.name)
            for step in steps
        ]
        run = walk(steps, keys)
        return lambda frame: run(frame, start(frame))

    def macro(self, node: Expr, variables: Variables) -> Code:
        source = self.compile(node.args[0], variables)
        slots = [self.slots + offset for offset in range(len(node.value))]
        self.slots += len(slots)
        inner = {**variables, **dict(zip(node.value, slots, strict=True))}
        before = self.nodes
        bodies = [self.compile(body, inner) for body in node.args[1:]]
        if node.name == "cel.bind":
            return _bind(source, slots[0], bodies[0])
        if node.name in ("optMap", "optFlatMap"):
            return _optional_map(node, source, slots[0], bodies[0])
        loop, cost = LOOPS[node.name], 2 + self.nodes - before
        return _failing_at(
            node, lambda frame: loop(frame, turns(frame, source(frame), slots, cost), bodies)
        )


def _failing_at(node: Expr, code: Callable[[_Given], _Result]) -> Callable[[_Given], _Result]:
    def run(given: _Given) -> _Result:
        try:
            return code(given)
        except EvalError as error:
            raise error.at(node) from None

    return run


def _variable(node: Expr, slot: int) -> Code:
    def run(frame: Frame) -> Value:
        value = frame[slot]
        if type(value) is _Binding:
            value = value.value(frame)
        if type(value) is Failure:
            raise EvalError(value.message, node, value.kind)
        return resolved(value) if type(value) is Optional else value

    return run


def _call(node: Expr, operands: list[Code], dialect: Features) -> Code:
    table = overloads(node.name.removeprefix("."), node.kind == "method", dialect)

    def run(frame: Frame) -> Value:
        arguments = [operand(frame) for operand in operands]
        try:
            return table[tuple(map(type, arguments))](*arguments)
        except EvalError as error:
            raise error.at(node) from None

    return run


def _of_checked_type(call: Expr, operand: Code, wanted: str) -> Code:
    """Plain JSON may differ from the type that chose the overload. A list shows its first item."""

    def run(frame: Frame) -> Value:
        value = sample = operand(frame)
        if isinstance(value, list):
            if not value:
                return [ZEROS[wanted]] if call.name == "sum" else value
            sample = value[0]
        if not accepts(wanted, type_name(sample)):
            problem = f"`{call.name}` was checked for {wanted}, and got {type_name(sample)}"
            raise NoOverload(problem, call)
        return value

    return run


def _logical(node: Expr, first: Code, second: Code) -> Code:
    decisive = node.name == "_||_"

    def run(frame: Frame) -> Value:
        if (left := outcome(first, frame)) is decisive:
            return decisive
        if (right := outcome(second, frame)) is decisive:
            return decisive
        for result in (left, right):
            if isinstance(result, EvalError):
                raise result.at(node)
        return not decisive

    return run


def _watched(node: Expr, condition: Code, on_choice: OnChoice) -> Code:
    def run(frame: Frame) -> Value:
        if type(holds := condition(frame)) is bool:
            on_choice(node, holds)
        return holds

    return run


def _conditional(node: Expr, condition: Code, then: Code, otherwise: Code) -> Code:
    def run(frame: Frame) -> Value:
        holds = condition(frame)
        if type(holds) is not bool:
            raise NoOverload(node=node.args[0])
        value = then(frame) if holds else otherwise(frame)
        if type(value) is Optional and not is_step(node.args[1 if holds else 2]):
            return resolved(value)
        return value

    return run


def _fallback(node: Expr, first: Code, second: Code) -> Code:
    unwraps = node.name == "orValue"

    def run(frame: Frame) -> Value:
        optional = first(frame)
        if type(optional) is not Optional:
            return optional  # cel-go passes on what is no optional
        if optional.value is MISSING:
            return second(frame)
        return optional.value if unwraps else optional

    return run


_SPECIAL_CALLS: dict[tuple[str, str, int], Callable[..., Code]] = {
    ("call", "_&&_", 2): _logical,
    ("call", "_||_", 2): _logical,
    ("call", "_?_:_", 3): _conditional,
    ("method", "or", 2): _fallback,
    ("method", "orValue", 2): _fallback,
}


def _optional(value: Value, node: Expr) -> Optional:
    if type(value) is not Optional:
        raise NoOverload(f"expected an optional, got {type_name(value)}", node)
    return value


def _bind(source: Code, slot: int, body: Code) -> Code:
    def run(frame: Frame) -> Value:
        frame[slot] = _Binding(source)
        return body(frame)

    return run


def _optional_map(node: Expr, source: Code, slot: int, body: Code) -> Code:
    def run(frame: Frame) -> Value:
        frame[slot] = _optional(source(frame), node).value
        if frame[slot] is MISSING:
            return NONE
        result = Optional(body(frame)) if node.name == "optMap" else body(frame)
        return resolved(result) if type(result) is Optional else result

    return run


def _list(items: list[Code]) -> Code:
    return lambda frame: [value for item in items if (value := item(frame)) is not MISSING]


def _map(node: Expr, keys: list[Code], values: list[Code]) -> Callable[[Frame], Map]:
    entries = list(zip(keys, values, strict=True))

    def run(frame: Frame) -> Map:
        result = Map()
        for key_code, value_code in entries:
            result.put(key_code(frame), value_code(frame))
        if any(value is MISSING for value in result.values()):
            return Map({key: value for key, value in result.items() if value is not MISSING})
        return result

    return _failing_at(node, run)


def _message(node: Expr, fields: Callable[[Frame], Map]) -> Code:
    from kro_logic.cel.library.messages import construct

    return _failing_at(node, lambda frame: construct(node.name.removeprefix("."), fields(frame)))


def _printed(node: Expr, part: Code) -> Code:
    return _failing_at(node, lambda frame: print_value(converted(part(frame), keeps_times=True)))


def _interpolation(node: Expr, parts: list[Code]) -> Code:
    """kro joins the parts with `+`, which converts nothing."""
    pairs = list(zip(node.args, parts, strict=True))

    def run(frame: Frame) -> Value:
        texts = []
        for part, code in pairs:
            text = code(frame)
            if type(text) is not str:
                raise NoOverload(f"_+_(string, {type_name(text)})", part)
            texts.append(text)
        spend_on_text(sum(map(len, texts)))
        return "".join(texts)

    return run
