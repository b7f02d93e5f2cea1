"""The validation rules of CRDs as facts: first their expressions, then what they may cost."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from kro_logic.cel.parser import parse
from kro_logic.cel.syntax import CelSyntaxError, Expr
from kro_logic.engine.terms import Term, quote
from kro_logic.facts.crd import RuleSite
from kro_logic.facts.expressions import ExpressionFacts, Scope, scoped_operands
from kro_logic.facts.schemas import SchemaFacts
from kro_logic.facts.store import Facts, Source, Spot
from kro_logic.kubernetes.conversion import known_keywords
from kro_logic.kubernetes.cost import estimate_cost
from kro_logic.kubernetes.crd_flaws import Flaw
from kro_logic.kubernetes.sharing import Schema, map_children, share
from kro_logic.kubernetes.sizes import REQUEST_BYTES, least_bytes, with_resource_fields
from kro_logic.source.document import Path

_LARGEST_NUMBER = 2**31 - 1  # clingo's, and far above any limit
_ROOT_DEPTH = len(("spec", "versions", 0, "schema", "openAPIV3Schema"))


class _Stated(NamedTuple):
    site: RuleSite
    field: str
    schema: Schema
    tree: Expr
    ids: dict[Expr, int]


class RuleFacts:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._schemas = SchemaFacts(facts)
        self._views: dict[int, Schema] = {}
        self._stated: list[_Stated] = []

    def state(self, site: RuleSite) -> None:
        schema = self._view(site.schema)
        if site.is_root:
            schema = share(with_resource_fields(schema))
        node, part = self._schemas.node(schema), site.part
        source, path, rule = part.occurrences[0]
        self._facts.add("crd_self", part.id, node.id)
        expressions = ExpressionFacts(self._facts, self._schemas, {"self": node, "oldSelf": node})
        for field in ("rule", "messageExpression"):
            text = rule.get(field, "")
            if not text.strip():
                continue
            try:
                tree = parse(text)
            except CelSyntaxError as error:
                offsets = (error.start, error.end)
                part.add_flaw(self._facts, Flaw("cel", (field,), error.message, offsets=offsets))
                continue
            scope = f"validation({part.id},{quote(field)})"
            root = expressions.state(tree, text, scope, (source, (*path, field)))
            self._facts.add("crd_expression", part.id, quote(field), root)
            self._stated.append(_Stated(site, field, schema, tree, _ids(expressions, tree, text, scope)))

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

    def state_costs(self, types: Mapping[int, Term]) -> None:
        by_root: dict[tuple[Source, Path], list[tuple[int, int]]] = {}
        for site, field, schema, tree, ids in self._stated:
            if not all(node in types for node in ids.values()):
                continue
            once = estimate_cost(tree, schema, {expr: types[node] for expr, node in ids.items()})
            runs = site.runs if field == "rule" else 1
            if runs is None:
                runs = REQUEST_BYTES // ((least_bytes(schema) or 0) + 1)
            cost = once * runs
            number = min(cost, _LARGEST_NUMBER)
            words = quote(_in_words(cost)), quote(_in_words(runs))
            self._facts.add("crd_cost", site.part.id, quote(field), number, *words)
            source, path, _ = site.part.occurrences[0]
            by_root.setdefault((source, path[:_ROOT_DEPTH]), []).append((site.part.id, cost))
        for (source, path), costs in by_root.items():
            root = self._facts.new(Spot(source, path, None))
            for rule, _ in costs:
                self._facts.add("crd_counted_in", rule, root)
            total = sum(cost for _, cost in costs)
            number = min(total, _LARGEST_NUMBER)
            self._facts.add("crd_total_cost", root, number, quote(_in_words(total)))


def _ids(expressions: ExpressionFacts, expr: Expr, text: str, scope: Scope) -> dict[Expr, int]:
    own = expressions.node_of(expr, text, scope).id
    ids = {expr: own}
    for operand, inner in scoped_operands(expr, scope, own):
        ids |= _ids(expressions, operand, text, inner)
    return ids


def _in_words(number: int) -> str:
    return f"{number:,}" if number < 10**15 else "beyond counting"
