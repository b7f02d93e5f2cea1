"""Types, and what relations say about them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kro_logic.base.json_data import Json
from kro_logic.base.schema import Schema
from kro_logic.engine.terms import Term

Holds = Literal["yes", "no", "undecided"]


@dataclass(frozen=True, slots=True, eq=False)
class Type:
    """A resolved type. `schema` is OpenAPI; that of a recursive type contains itself."""

    name: str
    schema: Schema
    built_in: bool = False  # part of a kind that Kubernetes itself serves
    # An expression's CEL type, and the schemas of its nodes. None means the schema's own.
    cel: Term | None = None
    nodes: Mapping[int, Schema] = field(default_factory=dict)
    label: str = ""  # what answers call it, instead of "the first" or "the second"
    unread: tuple[Difference, ...] = ()  # keywords that the schema had, and no relation knows


class Counterexample(NamedTuple):
    """A value that admission takes for the first type, and why it refuses it for the second."""

    value: Json
    refusal: str


class Difference(NamedTuple):
    """`path` is empty at the top; `[]` stands for a list's items, and `[*]` for a map's values."""

    path: str
    reason: str
    counterexample: Counterexample | None = None
    cause: str = ""  # a word or two that like differences share, such as `pattern`

    def __str__(self) -> str:
        return f"at `{self.path}`, {self.reason}" if self.path else self.reason


class Answer(NamedTuple):
    """`differences` are why it is "no", and `open` what could not be settled; shallowest first."""

    holds: Holds
    differences: tuple[Difference, ...] = ()
    open: tuple[Difference, ...] = ()

    @property
    def first(self) -> Difference | None:
        return next(iter(self.differences or self.open), None)

    def as_json(self) -> dict[str, Json]:
        return {
            "holds": self.holds,
            "differences": list(map(_difference_json, self.differences)),
            "open": list(map(_difference_json, self.open)),
        }


def _difference_json(difference: Difference) -> dict[str, Json]:
    example = difference.counterexample
    return {**difference._asdict(), "counterexample": example and example._asdict()}
