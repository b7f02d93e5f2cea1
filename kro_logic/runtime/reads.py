"""Which parts of the instance and of each resource an RGD's expressions read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from kro_logic.cel.names import unescape
from kro_logic.cel.syntax import Expr
from kro_logic.source.rgd import Resource, Rgd, Site

Step = str | int | None  # None is any item or value
_MOST_READS = 16  # that one node keeps
_LONGEST_SAMPLE = 200
_INDEXES = ("_[_]", "_[?_]")
_KEEP_THE_TARGET = frozenset(
    {"orValue", "or", "value", "dyn", "_+_", "merge", "slice", "reverse", "distinct", "sort"}
)
_TAKE_AN_ITEM = ("first", "last")
_PARSABLE = {"json.unmarshal": "{}", **dict.fromkeys(("int", "uint", "double", "quantity"), "1")}


class Read(NamedTuple):
    root: str  # `schema`, or a resource's id
    path: tuple[Step, ...] = ()
    derived: bool = False  # the value was computed from the one at the path, or chosen by it

    def then(self, step: Step) -> Read:
        return self if self.derived else Read(self.root, (*self.path, step))


Reads = tuple[Read, ...]
Scope = Mapping[str, Reads]


class ReadIndex:
    """Follows values through selections, loops and bindings; it need not be exact."""

    def __init__(self, rgd: Rgd) -> None:
        self.paths: dict[str, set[tuple[Step, ...]]] = defaultdict(set)  # by root
        self.expected: dict[Read, Any] = {}  # a value that an expression hopes to find
        self._nodes: dict[tuple[int, Expr], Reads] = {}
        self._site = 0
        roots = {name: (Read(name),) for name in ("schema", *(r.id for r in rgd.resources))}
        for resource in rgd.resources:
            self._resource(resource, roots)
        for site in rgd.status:
            self._enter(site, roots)

    def at(self, site: Site, node: Expr) -> Reads:
        """Where the node's value may come from."""
        return self._nodes.get((site.index, node), ())

    def _resource(self, resource: Resource, roots: Scope) -> None:
        iterators = {
            site.iterator: _then(self._enter(site, roots), None) for site in resource.for_each
        }
        scope = {**roots, **iterators} if iterators else roots
        for site in (*resource.include_when, *resource.fields):
            self._enter(site, scope)
        own = {resource.id: roots[resource.id], "each": _then(roots[resource.id], None)}
        for site in resource.ready_when:
            self._enter(site, own)

    def _enter(self, site: Site, scope: Scope) -> Reads:
        self._site = site.index
        return self._visit(site.expr, scope) if site.expr else ()

    def _visit(self, node: Expr, scope: Scope) -> Reads:
        reads = tuple(dict.fromkeys(self._reads(node, scope)))
        if len(reads) > _MOST_READS:  # the instance is the least likely to change
            reads = tuple(sorted(reads, key=lambda read: read.root == "schema"))[:_MOST_READS]
        self._nodes[self._site, node] = reads
        for read in reads:
            self.paths[read.root].add(read.path)
        return reads

    def _reads(self, node: Expr, scope: Scope) -> Reads:
        if node.kind == "ident":
            return scope.get(node.name.removeprefix("."), ())
        if node.kind == "macro":
            return self._macro(node, scope)
        operands = [self._visit(operand, scope) for operand in node.args]
        if node.kind in ("select", "optional_select", "has"):
            return _then(operands[0], unescape(node.name) or node.name)
        if node.name in _INDEXES:
            key = node.args[1]
            is_literal = key.kind == "literal" and key.name in ("string", "int")
            return _then(operands[0], key.value if is_literal else None) + _derived(operands[1])
        if node.name == "_?_:_":
            return operands[1] + operands[2] + _derived(operands[0])
        if node.name in _TAKE_AN_ITEM and operands:
            return _then(operands[0], None)
        self._expect(node, operands)
        reads = sum(operands, ())
        return reads if node.name in _KEEP_THE_TARGET else _derived(reads)

    def _macro(self, node: Expr, scope: Scope) -> Reads:
        source = self._visit(node.args[0], scope)
        binds_whole = node.name in ("cel.bind", "optMap", "optFlatMap")
        # Of two variables, the first is an index or a key.
        inner = {**scope, node.value[0]: _derived(source)}
        inner[node.value[-1]] = source if binds_whole else _then(source, None)
        *tests, result = (self._visit(body, inner) for body in node.args[1:])
        if node.name in ("filter", "sortBy"):
            return source + _derived(result)
        return result if binds_whole else _derived(sum(tests, source + result))

    def _expect(self, node: Expr, operands: list[Reads]) -> None:
        if node.name == "_==_":
            for literal, reads in zip(node.args, reversed(operands), strict=True):
                if literal.kind == "literal" and literal.name in ("string", "int", "bool"):
                    self._hope(reads, literal.value)
        elif node.kind == "call" and node.name in _PARSABLE and operands:
            self._hope(operands[0], _PARSABLE[node.name])
        elif node.kind == "method" and len(node.args) > 1 and node.args[-1].kind == "literal":
            last = node.args[-1]
            if (node.name, last.name) == ("split", "string"):
                self._hope(operands[0], last.value.join(("example1", "example2", "example3")))
            elif (node.name, last.name) == ("substring", "int") and last.value < _LONGEST_SAMPLE:
                self._hope(operands[0], "example" * (last.value // len("example") + 2))

    def _hope(self, reads: Reads, value: Any) -> None:
        for read in reads:
            self.expected.setdefault(read, value)


def _then(reads: Reads, step: Step) -> Reads:
    return tuple(read.then(step) for read in reads)


def _derived(reads: Reads) -> Reads:
    return tuple(read._replace(derived=True) for read in reads)
