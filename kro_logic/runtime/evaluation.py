"""Evaluating an RGD's expressions as kro's runtime does, and telling waiting from failing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from kro_logic.cel.values import EvalError, LimitError, Value, to_json
from kro_logic.runtime.objects import Unwritable, written
from kro_logic.runtime.prepared import Runtime
from kro_logic.runtime.results import Cause, Reason, State
from kro_logic.source.rgd import Site

Scope = Mapping[str, Value]

_PENDING = ("no such key", "no such field", "no such attribute", "index out of bounds")


class Halt(Exception):
    """A resource or status field goes no further; the first cause decides what becomes of it."""

    def __init__(self, *causes: Cause) -> None:
        super().__init__(*causes)
        self.causes = causes


def cause_of(
    error: EvalError, owner: str, site: Site, reason: Reason = "evaluation", quoted: str = ""
) -> Cause:
    node = error.node or site.expr
    if isinstance(error, LimitError):
        return Cause("limit", "failed", owner, site, node, error.message)
    # kro searches the error's text, which may quote the expression, for certain phrases.
    waits = any(phrase in error.message or phrase in quoted for phrase in _PENDING)
    effect: State = "waiting" if waits else "failed"
    return Cause(reason, effect, owner, site, node, error.message, error=error.kind)


class Evaluation:
    """The expressions of one run. Each method raises Halt; `owner` is the resource's id."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        # kro keeps a result by the expression's text, whatever names were bound at the time.
        self._results: dict[str, Value] = {}

    def result(self, owner: str, site: Site, scope: Scope, item: int | None = None) -> Value:
        """The value as Go holds it: JSON, but for infinities, `omit()` and what stays native."""
        if item is None and site.text in self._results:
            return self._results[site.text]
        if not site.expr:  # kro refuses that, unless the variable's real value is an expression
            detail = "a Flux variable with no known value stands in place of an expression"
            raise Halt(Cause("limit", "failed", owner, site, detail=detail))
        reason: Reason = "evaluation"
        try:
            value = self._runtime.program(site)(scope)
            reason = "unwritable"
            result = to_json(value, self._runtime.features)
        except EvalError as error:
            cause = cause_of(error, owner, site, reason, quoted=site.text)
            raise Halt(cause._replace(item=item)) from None
        if item is None:
            self._results[site.text] = result
        return result

    def holds(self, owner: str, site: Site, scope: Scope, item: int | None = None) -> bool:
        result = self.result(owner, site, scope, item)
        # An empty optional is false, except for an item of a collection.
        if not isinstance(result, bool) and (result is not None or item is not None):
            raise Halt(Cause("wrong_result", "failed", owner, site, site.expr, "a bool", item))
        return bool(result)

    def items(self, owner: str, site: Site, scope: Scope) -> list[Value]:
        result = self.result(owner, site, scope)
        if not isinstance(result, list):
            raise Halt(Cause("wrong_result", "failed", owner, site, site.expr, "a list"))
        return result

    def field(self, owner: str, site: Site, scope: Scope, item: int | None = None) -> Value:
        try:
            return written(self.result(owner, site, scope, item), strict=site.role == "status")
        except Unwritable as problem:
            cause = Cause("unwritable", "failed", owner, site, site.expr, str(problem), item)
            raise Halt(cause) from None

    def fields(
        self, owner: str, sites: Iterable[Site], scope: Scope, item: int | None = None
    ) -> tuple[dict[int, Value], list[Cause]]:
        """Values by site index, and a cause for each site without one. Does not raise."""
        values = {}
        causes: list[Cause] = []
        for site in sites:
            try:
                values[site.index] = self.field(owner, site, scope, item)
            except Halt as halt:
                causes += halt.causes
        return values, causes
