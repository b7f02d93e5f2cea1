"""A precedence-climbing parser for CEL, with cel-go's grammar and limits."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from kro_logic.cel.calls import global_call, member_call
from kro_logic.cel.names import RESERVED
from kro_logic.cel.syntax import CelSyntaxError, Expr, Kind
from kro_logic.cel.tokens import Token, number_value, string_value, tokenize

MAX_DEPTH = 250
MAX_LENGTH = 100_000

_OR, _AND, _RELATION, _SUM, _PRODUCT = range(1, 6)
_BINARY = {
    "||": (_OR, "_||_"),
    "&&": (_AND, "_&&_"),
    "in": (_RELATION, "@in"),
    **{mark: (_RELATION, f"_{mark}_") for mark in ("<", "<=", ">", ">=", "==", "!=")},
    **{mark: (_SUM, f"_{mark}_") for mark in "+-"},
    **{mark: (_PRODUCT, f"_{mark}_") for mark in "*/%"},
}
_CONSTANTS = {"true": ("bool", True), "false": ("bool", False), "null": ("null", None)}
_DEEPENING_OPERATORS = frozenset(
    {"_?_:_", "_[_]", "_[?_]", *(name for level, name in _BINARY.values() if level >= _RELATION)}
)
_DOTTED_NAME = re.compile(r"[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+){0,32}", re.ASCII)


def parse(text: str, backticks: bool = False) -> Expr:
    """Raises CelSyntaxError. With `backticks`, a quoted field's node has the value True."""
    return parse_range(text, 0, len(text), backticks)


def parsed(text: str) -> Expr | None:
    """None for text that is no CEL, where that is reported elsewhere."""
    try:
        return parse(text)
    except CelSyntaxError:
        return None


def parse_range(text: str, start: int, end: int, backticks: bool, closed: bool = False) -> Expr:
    """Parse text[start:end]. If it is `closed` by a parenthesis, it cannot end in a comment."""
    if end - start > MAX_LENGTH:
        raise CelSyntaxError(f"an expression may hold {MAX_LENGTH:,} characters", start, end)
    if _DOTTED_NAME.fullmatch(text, start, end):
        names = text[start:end].split(".")
        if RESERVED.isdisjoint(names):
            return _dotted_name(names, start)
    tokens = tokenize(text, start, end)
    comment = tokens[-1][1]
    if closed and comment < end:
        raise CelSyntaxError(
            "beside other text, a comment needs a line break after it", comment, end
        )
    tree = _Parser(text, tokens, backticks).whole()
    if len(tokens) > MAX_DEPTH:
        _check_chains(tree)
    return tree


def _dotted_name(names: list[str], start: int) -> Expr:
    end = start + len(names[0])
    node = Expr("ident", names[0], (), start, end, start)
    for name in names[1:]:
        at = end + 1
        end = at + len(name)
        node = Expr("select", name, (node,), start, end, at)
    return node


def _check_chains(tree: Expr) -> None:
    """cel-go's second limit: on nested operators, selections, indexes and member calls."""
    pending = [(tree, 0)]
    while pending:
        node, depth = pending.pop()
        if node.kind == "call":
            depth += node.name in _DEEPENING_OPERATORS or "." in node.name[1:]
        else:
            depth += node.kind in ("select", "optional_select", "has", "method", "macro")
        if depth > MAX_DEPTH:
            raise _too_deep(tree.start, tree.end)
        pending.extend((arg, depth) for arg in node.args)


def _too_deep(start: int, end: int) -> CelSyntaxError:
    return CelSyntaxError(f"the expression nests deeper than {MAX_DEPTH} levels", start, end)


class _Parser:
    def __init__(self, text: str, tokens: list[Token], backticks: bool) -> None:
        self.text = text
        self.tokens = tokens
        self.backticks = backticks
        self.index = 0
        self.kind, self.start, self.end = tokens[0]
        self.consumed = self.start  # where the token before this one ends
        # cel-go limits how often each grammar rule is open at once. These three open the most.
        self.expressions = self.relations = self.sums = 0

    def whole(self) -> Expr:
        tree = self.expression()
        if self.kind != "end":
            raise self.unexpected("an operator")
        return tree

    def advance(self) -> None:
        self.consumed = self.end
        self.index += 1
        self.kind, self.start, self.end = self.tokens[self.index]

    def accept(self, kind: str) -> bool:
        if self.kind != kind:
            return False
        self.advance()
        return True

    def expect(self, kind: str, wanted: str = "") -> None:
        if self.kind != kind:
            raise self.unexpected(wanted or f"`{kind}`")
        self.advance()

    def unexpected(self, wanted: str) -> CelSyntaxError:
        if self.kind != "end":
            found = "a string" if self.kind == "string" else f"`{self.text[self.start : self.end]}`"
            return CelSyntaxError(f"expected {wanted}, found {found}", self.start, self.end)
        if self.index == 0:
            return CelSyntaxError("the expression is empty", self.start, self.end)
        _, start, end = self.tokens[self.index - 1]
        return CelSyntaxError(f"expected {wanted}, but the expression ends", start, end)

    def node(
        self, kind: Kind, name: str, args: tuple[Expr, ...], start: int, at: int, value: Any = None
    ) -> Expr:
        return Expr(kind, name, args, start, self.consumed, at, value)

    def expression(self) -> Expr:
        self.expressions += 1
        start = self.start
        tree = self.binary(_OR)
        if self.kind == "?":
            at = self.start
            self.advance()
            chosen = self.binary(_OR)
            if self.kind != ":" and self.text.startswith("?.", at):
                raise CelSyntaxError("optional selection is `.?`, not `?.`", at, at + 2)
            if self.kind == "?":
                message = "a conditional between `?` and `:` needs parentheses"
                raise CelSyntaxError(message, self.start, self.end)
            self.expect(":")
            tree = self.node("call", "_?_:_", (tree, chosen, self.expression()), start, at)
        self.expressions -= 1
        return tree

    def binary(self, lowest: int) -> Expr:
        start = self.start
        if self.expressions > MAX_DEPTH or self.relations >= MAX_DEPTH or self.sums >= MAX_DEPTH:
            raise _too_deep(start, self.end)
        tree = self.unary()
        while (operator := _BINARY.get(self.kind)) and operator[0] >= lowest:
            level, name = operator
            if level <= _AND:
                tree = self.logical(tree, start, level, name)
                continue
            at = self.start
            self.advance()
            self.relations += level == _RELATION
            self.sums += level > _RELATION
            right = self.binary(level + 1)
            self.relations -= level == _RELATION
            self.sums -= level > _RELATION
            tree = self.node("call", name, (tree, right), start, at)
        return tree

    def logical(self, first: Expr, start: int, level: int, name: str) -> Expr:
        """A run of `&&` or of `||`, as a balanced tree."""
        mark = self.kind
        terms, spans, operators = [first], [(start, self.consumed)], []
        while self.kind == mark:
            operators.append(self.start)
            self.advance()
            start = self.start
            terms.append(self.binary(level + 1))
            spans.append((start, self.consumed))

        def balance(low: int, high: int) -> Expr:
            if low == high:
                return terms[low]
            middle = (low + high) // 2
            halves = (balance(low, middle), balance(middle + 1, high))
            return Expr("call", name, halves, spans[low][0], spans[high][1], operators[middle])

        return balance(0, len(operators))

    def unary(self) -> Expr:
        mark, start = self.kind, self.start
        if mark != "!" and (mark != "-" or self.at_negative_number()):
            return self.member()
        count = 0
        while self.accept(mark):
            count += 1
        operand = self.member()
        return self.node("call", f"{mark}_", (operand,), start, start) if count % 2 else operand

    def at_negative_number(self) -> bool:
        kind, _, end = self.tokens[self.index + 1]
        return kind == "double" or (kind == "integer" and self.text[end - 1] not in "uU")

    def member(self) -> Expr:
        start = self.start
        tree = self.primary()
        while (mark := self.kind) == "." or mark == "[":
            at = self.start
            self.advance()
            if mark == ".":
                tree = self.selection(tree, start)
            else:
                name = "_[?_]" if self.accept("?") else "_[_]"
                index = self.nested()
                self.expect("]")
                tree = self.node("call", name, (tree, index), start, at)
        return tree

    def selection(self, target: Expr, start: int) -> Expr:
        optional = self.accept("?")
        at = self.start
        name, quoted = self.field()
        if self.kind == "(" and not quoted:
            if optional:
                raise CelSyntaxError("`.?` selects a field, and cannot call", at, self.consumed)
            args = self.arguments()
            return member_call(target, name, args, start, self.consumed, at)
        kind: Kind = "optional_select" if optional else "select"
        return self.node(kind, name, (target,), start, at, quoted or None)

    def field(self) -> tuple[str, bool]:
        name = self.text[self.start : self.end]
        if self.kind != "quoted_name":
            self.expect("name", "a field's name")
            return name, False
        if not self.backticks:
            raise CelSyntaxError("a field's name cannot be quoted here", self.start, self.end)
        self.advance()
        return name[1:-1], True

    def nested(self) -> Expr:
        """An expression between brackets of any kind."""
        self.relations += 1
        self.sums += 1
        tree = self.expression()
        self.relations -= 1
        self.sums -= 1
        return tree

    def arguments(self) -> tuple[Expr, ...]:
        self.advance()
        if self.accept(")"):
            return ()
        args = [self.nested()]
        while self.accept(","):
            args.append(self.nested())
        self.expect(")", "`,` or `)`")
        return tuple(args)

    def primary(self) -> Expr:
        kind, start, end = self.kind, self.start, self.end
        if kind == "name" or kind == ".":
            return self.named()
        if kind == "string":
            self.advance()
            value = string_value(self.text, start, end)
            name = "bytes" if isinstance(value, bytes) else "string"
            return Expr("literal", name, (), start, end, start, value)
        if kind == "integer" or kind == "double" or (kind == "-" and self.at_negative_number()):
            negative = self.accept("-")
            name, number = number_value(self.text, self.tokens[self.index], negative)
            self.advance()
            return self.node("literal", name, (), start, start, number)
        if kind in _CONSTANTS:
            self.advance()
            return Expr("literal", _CONSTANTS[kind][0], (), start, end, start, _CONSTANTS[kind][1])
        if kind == "[":
            return self.node("list", "", self.items(self.element, "]"), start, start)
        if kind == "{":
            return self.node("map", "", self.entries(self.nested), start, start)
        self.expect("(", "an expression")
        tree = self.nested()
        self.expect(")")
        return tree

    def named(self) -> Expr:
        """A variable, a call or a message literal."""
        start = self.start
        dot = "." if self.accept(".") else ""
        name = self.text[self.start : self.end]
        self.expect("name", "a name")
        ahead = self.index
        while self.tokens[ahead][0] == "." and self.tokens[ahead + 1][0] == "name":
            ahead += 2
        if self.tokens[ahead][0] == "{":
            while self.accept("."):
                name += "." + self.field()[0]
            return self.node("message", dot + name, self.entries(self.field_key), start, start)
        if name in RESERVED:
            raise CelSyntaxError(f"`{name}` is a reserved word", start, self.consumed)
        if self.kind != "(":
            return self.node("ident", dot + name, (), start, start)
        args = self.arguments()
        return global_call(dot + name, args, start, self.consumed)

    def items(self, item: Callable[[], Expr], closer: str) -> tuple[Expr, ...]:
        self.advance()
        found = []
        if not self.accept(","):  # the grammar allows `[,]`
            while self.kind != closer:
                found.append(item())
                if not self.accept(","):
                    break
        self.expect(closer, f"`,` or `{closer}`" if found else "")
        return tuple(found)

    def element(self) -> Expr:
        start = self.start
        if not self.accept("?"):
            return self.nested()
        return self.node("optional_element", "", (self.nested(),), start, start)

    def entries(self, read_key: Callable[[], Expr]) -> tuple[Expr, ...]:
        def entry() -> Expr:
            start = self.start
            kind: Kind = "optional_entry" if self.accept("?") else "entry"
            key = read_key()
            at = self.start
            self.expect(":")
            return self.node(kind, "", (key, self.nested()), start, at)

        return self.items(entry, "}")

    def field_key(self) -> Expr:
        start = self.start
        name, _ = self.field()
        return self.node("literal", "string", (), start, start, name)
