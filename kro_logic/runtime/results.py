"""What running an RGD for one instance gives."""

from __future__ import annotations

from typing import Literal, NamedTuple

from kro_logic.base.json_data import Json
from kro_logic.cel.errors import ErrorKind
from kro_logic.cel.syntax import Expr
from kro_logic.source.rgd import Site

Object = dict[str, Json]
State = Literal["rendered", "skipped", "waiting", "failed"]
Reason = Literal[
    "condition_false",  # an `includeWhen` or `readyWhen` entry
    "dependency_skipped",
    "dependency_undecided",  # its `includeWhen` waits or fails
    "dependency_not_ready",
    "evaluation",  # `detail` is cel-go's message
    "unwritable",  # the result has no JSON form
    "wrong_result",  # a condition or `forEach` list is of another type; `detail` is the type wanted
    "too_many_items",
    "no_namespace",
    "collision",  # `detail` is the identity, and `other` the resource that had it first
    "not_found",  # `detail` is the identity of the external reference
    "bad_selector",
    "limit",  # kro-logic gave up, so nothing is known of kro; `detail` names the limit
    "repeated_condition",  # `detail` is the type of the status condition
]


class Cause(NamedTuple):
    """Why a resource is not rendered or not ready, or why a status field has no value."""

    reason: Reason
    effect: State  # what it makes of the resource or field; never `rendered`
    resource: str  # the id where it arose; empty for status
    site: Site | None = None
    node: Expr | None = None  # the part of the site's expression that failed
    detail: str = ""
    item: int | None = None  # the position in a collection
    other: str = ""  # the dependency
    because: Cause | None = None  # the dependency's own cause
    error: ErrorKind = "failed"  # of an evaluation

    @property
    def root(self) -> Cause:
        """The first cause in a chain of dependencies."""
        cause = self
        while cause.because:
            cause = cause.because
        return cause


class ResourceResult(NamedTuple):
    id: str
    state: State
    objects: list[Object]  # what kro would apply; an external reference has none
    # kro stops at the first. The others are from expressions of the same step.
    causes: tuple[Cause, ...] = ()
    observed: list[Object] | None = None  # what other expressions read; None if it is unbound
    unready: Cause | None = None  # why a rendered resource's `readyWhen` does not hold

    @property
    def cause(self) -> Cause | None:
        return self.causes[0] if self.causes else None


class StatusResult(NamedTuple):
    fields: Object  # the author's, less `state` and `conditions`; empty if `failed`
    failed: bool  # one failing field loses the whole update
    causes: tuple[Cause, ...]  # one for each field or condition that has no value
    state: str  # ACTIVE, IN_PROGRESS or ERROR
    conditions: list[dict[str, str]]  # without times and generations
