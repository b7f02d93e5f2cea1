"""CEL syntax trees as facts. Equal text in one scope is one node."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from kro_logic.base.json_paths import Path
from kro_logic.cel.syntax import Expr
from kro_logic.engine.terms import Value, expect, quote
from kro_logic.model.facts.literal_arguments import CHECKED_FUNCTIONS, state_literal_arguments
from kro_logic.model.facts.schemas import Node, SchemaFacts
from kro_logic.model.facts.store import Facts, Location, Source, Thing

Scope = int | str  # an id, or a term such as `ready(7)`

_MODES = {"select": "plain", "optional_select": "optional", "has": "test"}
_INDEXING = ("_[_]", "_[?_]")
SHELL_EXPANSION = re.compile(
    r'\$\{[#!]?\w+(?:\[[@*]\])?(?:(?::?[-=+?]|[#%/^,]|:\d)(?:[^{}"\\]|(?<=\$)\{\w+\})*)?\}'
)
_TOKEN = re.compile(r"`[^`]*`|[\w.]+|[=!<>]=|&&|\|\||.", re.DOTALL)


class ExprNode(Thing):
    """`token(Id)` is its own name or operator, `operand(Id, I)` an operand as written there.

    `delimited(Id)` and `delimited(Id, I)` take in the `${` and `}` around it, or the operand.
    """

    __slots__ = ("expr", "id", "owner", "reach", "scope", "text")

    def __init__(self, owner: ExpressionFacts, expr: Expr, text: str, scope: Scope) -> None:
        self.owner = owner
        self.expr = expr  # its first occurrence, whose offsets point into `text`
        self.text = text
        self.scope = scope
        self.id = owner.facts.new(self)
        self.reach: Node | None = None  # the schema that a chain of selections has come to

    @property
    def code(self) -> str:
        return self.text[self.expr.start : self.expr.end]

    def locate(self, part: str, arguments: Sequence[Value]) -> list[Location]:
        locations = []
        for source, path, text, expr in self.owner.occurrences(self):
            start, end = _offsets(expr, text, part, arguments)
            locations.append(Location(source, path, text[start:end], offsets=(start, end)))
        return locations


class ExpressionFacts:
    """The expressions of one document.

    `roots` gives the schema behind each name. It only decides how much of a schema is stated, and
    errs towards more: what a name refers to is for the rules to say.
    """

    def __init__(self, facts: Facts, schemas: SchemaFacts, roots: Mapping[str, Node]) -> None:
        self.facts = facts
        self._schemas = schemas
        self._roots = roots
        self._nodes: dict[tuple[Scope, str, str], ExprNode] = {}
        self._placed: list[tuple[Source, Path, str, Expr, Scope]] = []
        self._occurrences: dict[int, list[tuple[Source, Path, str, Expr]]] = {}

    def state(self, expr: Expr, text: str, scope: Scope, at: tuple[Source, Path] | None) -> int:
        """State the tree parsed from `text`. With no place, no finding in it is ever shown."""
        if at:
            self._placed.append((*at, text, expr, scope))
        return self._value(expr, text, scope)

    def node_of(self, expr: Expr, text: str, scope: Scope) -> ExprNode:
        return self._nodes[scope, expr.kind, text[expr.start : expr.end]]

    def nodes(self) -> list[ExprNode]:
        return list(self._nodes.values())

    def occurrences(self, node: ExprNode) -> list[tuple[Source, Path, str, Expr]]:
        if not self._occurrences:
            for source, path, text, root, root_scope in self._placed:
                pending = [(root, root_scope)]
                while pending:
                    expr, scope = pending.pop()
                    found = self.node_of(expr, text, scope)
                    self._occurrences.setdefault(found.id, []).append((source, path, text, expr))
                    pending += scoped_operands(expr, scope, found.id)
        return self._occurrences.get(node.id, [])

    def _value(self, expr: Expr, text: str, scope: Scope) -> int:
        """A node whose value is used as a whole, so that all of its schema may matter."""
        node = self._node(expr, text, scope)
        if node.reach:
            self._schemas.whole(node.reach)
        return node.id

    def _node(self, expr: Expr, text: str, scope: Scope) -> ExprNode:
        kind = expr.kind
        key = (scope, kind, text[expr.start : expr.end])
        node = self._nodes.get(key)
        if node is not None:
            return node
        node = self._nodes[key] = ExprNode(self, expr, text, scope)
        add = self.facts.add
        if kind in _MODES:
            operand = self._node(expr.args[0], text, scope)
            add("select", node.id, operand.id, quote(expr.name), _MODES[kind])
            if operand.reach:
                reach = self._schemas.selected(operand.reach, expr.name)
                node.reach = None if kind == "has" else reach
            if expr.value:
                add("backticked", node.id)
        elif kind == "ident":
            add("identifier", node.id, scope, quote(expr.name))
            node.reach = self._roots.get(expr.name)
            if expr.name.isupper():
                add("in_capitals", node.id)
        elif kind == "literal":
            add("literal", node.id, expr.name)
            if expr.name == "string":
                add("literal_text", node.id, quote(expr.value))
        else:
            self._compound(node, expr, text, scope)
        return node

    def _compound(self, node: ExprNode, expr: Expr, text: str, scope: Scope) -> None:
        add, kind = self.facts.add, expr.kind
        operands = scoped_operands(expr, scope, node.id)
        looks_no_deeper = expr.name in _INDEXING or (expr.name == "size" and kind != "macro")
        for position, (operand, inner) in enumerate(operands):
            if looks_no_deeper and position == 0:
                container = self._node(operand, text, inner)
                add("operand", node.id, position, container.id)
                if container.reach and expr.name != "size":
                    # A collection's name stands for the schema of its items already.
                    node.reach = container.reach.element or container.reach
            else:
                add("operand", node.id, position, self._value(operand, text, inner))
        if kind == "call" or kind == "method":
            style = "global" if kind == "call" else "member"
            add("call", node.id, quote(expr.name), style, len(operands))
            if expr.name in CHECKED_FUNCTIONS:
                state_literal_arguments(self.facts, node.id, expr)
            elif text.startswith("${", expr.at):
                add("adjacent", node.id)
            elif expr.name in ("_%_", "_/_"):
                if SHELL_EXPANSION.fullmatch(text, max(expr.start - 2, 0), expr.end + 1):
                    add("like_shell", node.id)
            elif expr.name == "_-_" and re.fullmatch(
                r"\w-[A-Za-z]", text[expr.at - 1 : expr.at + 2]
            ):
                add("like_hyphen", node.id)
        elif kind == "macro":
            add("call", node.id, quote(expr.name), f"macro({len(expr.value)})", len(operands))
            add("macro_scope", node.id, scope)
            for position, name in enumerate(expr.value):
                add("variable", node.id, position, quote(name))
        elif kind == "optional_element" or kind == "optional_entry":
            add("call", node.id, '"?"', "global", 1)
        elif kind == "message":
            self._message(node, expr, scope)
        else:
            add("aggregate", node.id, kind, len(operands))

    def _message(self, node: ExprNode, expr: Expr, scope: Scope) -> None:
        name = expr.name.removeprefix(".")
        fields = [entry.args[0].value for entry in expr.args]
        if name.startswith("__type_"):
            # kro names an object's type by the path that reads it.
            path = name.removeprefix("__type_").split(".")
            self.facts.add("message", node.id, f"like({self._chain(path, scope)})")
            wanted = [f"like({self._chain([*path, field], scope)})" for field in fields]
        else:
            known = name.startswith("google.protobuf.")
            short = name.removeprefix("google.protobuf.")
            self.facts.add("message", node.id, f"protobuf({quote(short)})" if known else "unknown")
            wanted = [quote(field) for field in fields]
        for position, field in enumerate(wanted):
            self.facts.add("message_field", node.id, position, field)

    def _chain(self, path: list[str], scope: Scope) -> int:
        expr = Expr("ident", path[0], (), 0, len(path[0]), 0)
        for field in path[1:]:
            expr = Expr("select", field, (expr,), 0, expr.end + 1 + len(field), expr.end + 1)
        return self._value(expr, ".".join(path), scope)


def operands_of(expr: Expr) -> Sequence[Expr]:
    """A node's operands as the rules number them: a map's keys and values in turn, and no text."""
    if expr.kind == "interpolation":
        return [part for part in expr.args if part.kind != "text"]
    if expr.kind == "optional_entry":
        return expr.args[1:]
    if expr.kind != "map" and expr.kind != "message":
        return expr.args
    operands: list[Expr] = []
    for entry in expr.args:
        if expr.kind == "map":
            operands.append(entry.args[0])
        operands.append(entry.args[1] if entry.kind == "entry" else entry)
    return operands


def scoped_operands(expr: Expr, scope: Scope, own_id: int) -> list[tuple[Expr, Scope]]:
    if expr.kind == "macro":
        return [(expr.args[0], scope), *[(body, own_id) for body in expr.args[1:]]]
    return [(operand, scope) for operand in operands_of(expr)]


def _offsets(expr: Expr, text: str, part: str, arguments: Sequence[Value]) -> tuple[int, int]:
    if arguments:
        expr = operands_of(expr)[expect(int, arguments[0])]
    if part == "token" and (token := _TOKEN.match(text, expr.at)):
        is_field = expr.kind in _MODES and not expr.value
        return expr.at, expr.at + len(expr.name) if is_field else token.end()
    if (
        part == "delimited"
        and text.endswith("${", 0, expr.start)
        and text.startswith("}", expr.end)
    ):
        return expr.start - 2, expr.end + 1
    return expr.start, expr.end
