"""The validation rules of CRDs as facts: first their expressions, then what they may cost."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from kro_logic.base.json_data import member
from kro_logic.base.json_paths import Path
from kro_logic.base.schema import Schema
from kro_logic.cel.parser import parse
from kro_logic.cel.syntax import CelSyntaxError, Expr
from kro_logic.engine.terms import Term, quote
from kro_logic.model.facts.crd import RuleSite
from kro_logic.model.facts.expressions import ExpressionFacts, Scope, scoped_operands
from kro_logic.model.facts.schemas import Node, SchemaFacts
from kro_logic.model.facts.store import Facts, Source, Spot
from kro_logic.schema.conversion import known_keywords
from kro_logic.schema.crd.constants import constant_problem
from kro_logic.schema.crd.cost import estimate_cost
from kro_logic.schema.crd.flaws import Flaw
from kro_logic.schema.crd.sizes import REQUEST_BYTES, least_bytes, with_resource_fields
from kro_logic.schema.sharing import map_children, share
from kro_logic.schema.simple.origins import ROOT

_LARGEST_NUMBER = 2**31 - 1  # clingo's, and far above any limit

_parse = lru_cache(maxsize=1024)(parse)


class _Expression(NamedTuple):
    schema: Schema  # of `self`
    tree: Expr
    ids: dict[Expr, int]


class RuleFacts:
    """Rules on equal schemas share a scope, and so their equal expressions are typed once."""

    def __init__(self, facts: Facts, kubernetes_version: str) -> None:
        self._facts = facts
        self._schemas = SchemaFacts(facts)
        self._views: dict[int, Schema] = {}
        self._scopes: dict[Scope, ExpressionFacts] = {}
        self._expressions: dict[int, _Expression] = {}  # by the id of the root
        self._stated: dict[tuple[int, str], tuple[RuleSite, int]] = {}  # by rule and field
        facts.add("kubernetes_minor", int(kubernetes_version.split(".")[1]))

    def state(self, site: RuleSite) -> None:
        schema = self._view(site.schema)
        if site.is_root:
            schema = share(with_resource_fields(schema))
        node, part = self._schemas.node(schema), site.part
        source, path, rule = part.occurrences[0]
        scope = (
            f"validation({node.id},{'optional' if member(rule, 'optionalOldSelf') else 'plain'})"
        )
        self._facts.add("crd_scope", part.id, scope)
        for field in ("rule", "messageExpression"):
            text = member(rule, field) or ""
            if not text.strip():
                continue
            try:
                root = self._state_expression(text, node, scope, (source, (*path, field)))
            except CelSyntaxError as error:
                offsets = (error.start, error.end)
                part.add_flaw(self._facts, Flaw("cel", (field,), error.message, offsets=offsets))
            else:
                self._facts.add("crd_expression", part.id, quote(field), root)
                self._stated[part.id, field] = site, root

    def _state_expression(
        self, text: str, node: Node, scope: Scope, at: tuple[Source, Path]
    ) -> int:
        tree = _parse(text)
        if scope not in self._scopes:
            roots = {"self": node, "oldSelf": node}
            self._scopes[scope] = ExpressionFacts(self._facts, self._schemas, roots)
        expressions = self._scopes[scope]
        root = expressions.state(tree, text, scope, at)
        if root not in self._expressions:
            ids = dict(_ids(expressions, tree, text, scope))
            self._expressions[root] = _Expression(node.schema, tree, ids)
            for expr, own in ids.items():
                if problem := constant_problem(expr):
                    self._facts.add("crd_bad_constant", own, quote(problem))
        return root

    def _view(self, written: Schema) -> Schema:
        """The schema as a rule sees it."""
        view = self._views.get(id(written))
        if view is None:
            view = map_children(known_keywords(written), self._view)
            if view.get("format") == "int-or-string":  # special only in built-in kinds
                del view["format"]
            if view.get("x-kubernetes-embedded-resource"):
                view = with_resource_fields(view)
            view = self._views[id(written)] = share(view)
        return view

    def state_costs(self, compiled: Iterable[tuple[int, str]], types: Mapping[int, Term]) -> None:
        """`compiled` holds the rule and the field of each expression that is well typed."""
        once: dict[int, int] = {}
        by_schema: defaultdict[tuple[Source, Path], list[tuple[int, int]]] = defaultdict(list)
        for rule, field in compiled:
            site, root = self._stated[rule, field]
            schema, tree, ids = self._expressions[root]
            if root not in once:
                once[root] = estimate_cost(tree, schema, {e: types[own] for e, own in ids.items()})
            runs = site.runs if field == "rule" else 1
            if runs is None:
                runs = REQUEST_BYTES // ((least_bytes(schema) or 0) + 1)
            cost = once[root] * runs
            self._facts.add("crd_cost", rule, quote(field), _amount(cost), _amount(runs))
            source, path, _ = site.part.occurrences[0]
            by_schema[source, path[: len(ROOT)]].append((rule, cost))
        for (source, path), costs in by_schema.items():
            whole = self._facts.new(Spot(source, path, None))
            self._facts.add("crd_total_cost", whole, _amount(sum(cost for _, cost in costs)))
            for rule, _ in costs:
                self._facts.add("crd_counted_in", rule, whole)


def _ids(
    expressions: ExpressionFacts, root: Expr, text: str, root_scope: Scope
) -> Iterator[tuple[Expr, int]]:
    pending = [(root, root_scope)]
    while pending:
        expr, scope = pending.pop()
        own = expressions.node_of(expr, text, scope).id
        yield expr, own
        pending += scoped_operands(expr, scope, own)


def _amount(number: int) -> str:
    """A number for the rules to compare, beside its words."""
    words = f"{number:,}" if number < 10**15 else f"over {10**15:,}"
    return f"amount({min(number, _LARGEST_NUMBER)},{quote(words)})"
