"""What admission policies say of one request, as far as its known values decide."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from kro_logic.base.findings import Caution, Severity
from kro_logic.base.json_data import Json, list_at, mapping_at, text_at
from kro_logic.base.json_paths import Path
from kro_logic.base.options import Options
from kro_logic.cel.logic import AND, CHOICE, call, ident, rebuilt, unknowables
from kro_logic.cel.parser import parse
from kro_logic.cel.partial import Residual, Specialiser, literal, unknowable
from kro_logic.cel.signatures import signatures
from kro_logic.cel.syntax import CelSyntaxError, Expr
from kro_logic.cel.values import MISSING, Failure, Value
from kro_logic.features.admission_policies.bindings import Bound, bound_policies
from kro_logic.features.admission_policies.matching import CONVERTED, matching
from kro_logic.features.admission_policies.requests import Request
from kro_logic.project.admission_policies import (
    AdmissionPolicy,
    admission_policies,
    mistake_in,
    stated,
)

_NO_CALLS = ("_&&_", "_||_", "_?_:_", "_[_]", "_[?_]", "or", "orValue")
_VARIABLE = "variables."

Key = tuple[int, int]  # the number of a bound policy, and the position of one of its validations


class Objection(NamedTuple):
    """A validation that the request is not known to pass."""

    bound: Bound
    position: int  # among the policy's validations
    message: str
    path: Path  # the part of the object that it read last
    # Over `object`, true if the request passes; None if it is denied whatever is not known.
    passes: Expr | None

    @property
    def key(self) -> Key:
        return self.bound.number, self.position

    @property
    def severity(self) -> Severity:
        return self.bound.severity

    def doubt(self, otherwise: str = "") -> str:
        """What it depends on that cannot be known offline, if anything."""
        unknown = unknowables(self.passes)[:2] if self.passes else []
        return f"it depends on {' and '.join(unknown)}" if unknown else otherwise


class Judge:
    """The selected admission policies of a run. Making one raises RuleError for a faulty one."""

    def __init__(self, options: Options) -> None:
        self._bound = bound_policies(options)
        self.notices = [
            Caution(f"{each.file}: the {each.kind} `{each.name}` is of a kind that is not run")
            for each in admission_policies(options).passed_over
        ]
        self._matches: dict[tuple[str, str, str], list[tuple[Bound, Expr]]] = {}
        for policy in {id(each.policy): each.policy for each in self._bound}.values():
            _vet(policy)

    def __bool__(self) -> bool:
        return bool(self._bound)

    def objections(
        self, request: Request, only: Container[int] | None = None
    ) -> Iterator[Objection]:
        """`only` has the numbers of the bound policies to run."""
        names = request.names()
        for bound, matches in self.matching(request):
            if only is None or bound.number in only:
                yield from _Evaluation(bound, request, names).objections(matches)

    def matching(self, request: Request) -> list[tuple[Bound, Expr]]:
        """By the kind and the operation alone."""
        key = request.kind.api_version, request.kind.kind, request.operation
        if key not in self._matches:
            self._matches[key] = [
                (each, _tree(text)) for each in self._bound if (text := _matching(each, request))
            ]
        return self._matches[key]


def _matching(bound: Bound, request: Request) -> str | None:
    own = matching(bound.constraints, request, of_binding=False)
    narrowed = own and matching(bound.resources, request, of_binding=True)
    return narrowed and f"{own} && {narrowed} && {bound.condition}"


class _Evaluation:
    def __init__(self, bound: Bound, request: Request, names: Mapping[str, Value]) -> None:
        self._bound = bound
        self._spec = bound.policy.spec
        self._template = bound.pod_template(request.kind.kind)
        self._values = {**names, "params": bound.params, CONVERTED: _OTHER_VERSION}
        self._variables = {
            _VARIABLE + text_at(each, "name"): each for each in list_at(self._spec, "variables")
        }
        self._specialiser = Specialiser(self._lookup)

    def _lookup(self, name: str) -> Value:
        if name not in self._values and name in self._variables:
            self._values[name] = Failure(f"`{name}` reads itself")
            self._values[name] = self._value(self._variables[name])
        if name.startswith("?"):
            return unknowable(name[1:])
        return self._values.get(name, MISSING)

    def _value(self, holder: Json, key: str = "expression") -> Value:
        return self._specialiser.value(_tree(text_at(holder, key), self._template), {})

    def objections(self, matches: Expr) -> Iterator[Objection]:
        selected = self._specialiser.value(matches, {})
        if selected is False:
            return
        if isinstance(selected, Residual) and _OTHER_VERSION.expr in selected.expr.walk():
            self._values |= dict.fromkeys(("object", "oldObject"), _OTHER_VERSION)
        conditions = map(self._value, list_at(self._spec, "matchConditions"))
        applies = self._specialiser.joined(AND, conditions)
        if applies is False:
            return
        for position, validation in enumerate(list_at(self._spec, "validations")):
            self._specialiser.last_read = ()
            holds = applies if type(applies) is Failure else self._value(validation)
            path = self._specialiser.last_read
            if type(holds) not in (bool, Residual, Failure):
                holds = Failure("it does not give a boolean")
            passes = self._guarded(selected, self._guarded(applies, holds))
            if isinstance(passes, Residual):
                yield Objection(self._bound, position, stated(validation), path, passes.expr)
            elif isinstance(passes, Failure):
                message = f"its evaluation fails ({passes.message}), which `failurePolicy` denies"
                yield Objection(self._bound, position, message, path, None)
            elif not passes:
                yield Objection(self._bound, position, self._message(validation), path, None)
            if type(applies) is Failure:
                return

    def _guarded(self, guard: Value, holds: Value) -> Value:
        """`guard ? holds : true`, less what cannot matter."""
        ignores_errors = self._bound.ignores_errors
        if ignores_errors and type(holds) is Failure:
            return True
        if not isinstance(guard, Residual):
            return holds
        if holds is True and (guard.is_total or ignores_errors):
            return True
        return Residual(call(CHOICE, guard.expr, literal(holds), True))

    def _message(self, validation: Json) -> str:
        has_own = text_at(validation, "messageExpression")
        computed = self._value(validation, "messageExpression") if has_own else None
        is_usable = isinstance(computed, str) and "\n" not in computed.strip()
        return (is_usable and str(computed).strip()) or stated(validation)


_OTHER_VERSION = unknowable("the object in the other version that the policy names")


@cache
def _tree(text: str, template: str = "") -> Expr:
    """With `template`, a policy for pods reads the pod template at that path instead."""
    if template:
        text = re.sub(
            r"\b(object|oldObject)\.(spec|metadata(?!\.namespace\b))\b", rf"\1.{template}.\2", text
        )
    return rebuilt(parse(text), _resolved)


def _resolved(node: Expr) -> Expr | None:
    """Each variable as one name, and what only a cluster or another engine has as unknowable."""
    first = node.args[0] if node.args else node
    if (first.kind, first.name) == ("ident", "variables") and node.kind in ("select", "has"):
        return ident(_VARIABLE + node.name) if node.kind == "select" else literal(True)
    if node.kind in ("call", "method") and node.name not in _functions():
        is_authorizer = any(each.name == "authorizer" for each in node.walk())
        return ident("?`authorizer`" if is_authorizer else f"?the function `{node.name}`")
    return None


@cache
def _functions() -> frozenset[str]:
    return frozenset([*_NO_CALLS, *(each.name for each in signatures())])


def _vet(policy: AdmissionPolicy) -> None:
    """The server would not have taken the policy, so nothing can be said in its name."""
    spec = policy.spec
    if not list_at(mapping_at(spec, "matchConstraints"), "resourceRules"):
        raise mistake_in(policy.document, "`matchConstraints` needs `resourceRules`", "spec")
    for section in ("variables", "matchConditions", "validations"):
        for position, entry in enumerate(list_at(spec, section)):
            for key in ("expression", "messageExpression"):
                try:
                    if key == "expression" or text_at(entry, key):
                        _tree(text_at(entry, key))
                except CelSyntaxError as error:
                    place = "spec", section, position, key
                    raise mistake_in(policy.document, error.message, *place) from None
