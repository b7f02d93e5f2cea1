"""Many pairs of types under each relation, set against what kro does with them."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from kro_logic.base.findings import Span
from kro_logic.base.json_data import Json
from kro_logic.base.options import Options, UsageError
from kro_logic.features.types.meetings import Form, Meeting
from kro_logic.features.types.references import References
from kro_logic.project.inputs import read_inputs
from kro_logic.search.subtyping.answers import Answer, Type

Gap = Literal["refused-but-sound", "accepted-but-unsound"]
Verdict = Literal["accepts", "refuses"]
Relate = Callable[[Sequence[tuple[Type, Type]]], list[dict[str, Answer]]]


class Row(NamedTuple):
    form: Form
    span: Span
    rgd: str
    expression: str
    left: str
    right: str
    kro: Verdict
    answers: dict[str, Answer]
    approximate: bool = False  # it is no subtype, but its counterexample may never occur

    @property
    def soundness(self) -> Answer:
        """Branches are sound if they have one shape, and a result if it is a subtype."""
        return self.answers["same_shape" if self.form == "ternary" else "subtype"]

    @property
    def gap(self) -> Gap | None:
        sound = self.soundness.holds
        if self.kro == "refuses":
            return "refused-but-sound" if sound == "yes" else None
        return "accepted-but-unsound" if sound == "no" and self.form != "ternary" else None

    @property
    def cause(self) -> str | None:
        """Of a gap: what the value breaks, or what kro has against a sound pair."""
        if self.gap is None:
            return None
        kros = self.answers["nominal" if self.form == "ternary" else "assignable"]
        first = self.soundness.first or kros.first
        return first.cause if first else "interpolation"

    def as_json(self) -> dict[str, Json]:
        plain = {key: value for key, value in self._asdict().items() if key != "span"}
        answers = {name: answer.as_json() for name, answer in self.answers.items()}
        gap = {"gap": self.gap, "cause": self.cause}
        return {**self.span._asdict(), **plain, **gap, "answers": answers}


def tabulate(meetings: Sequence[Meeting], relate: Relate) -> list[Row]:
    def key(meeting: Meeting) -> object:
        # Every template that writes one field has a type of its own for it, with one schema.
        right = meeting.right
        field = id(right.schema), right.built_in
        return meeting.left, field if meeting.form == "assignment" else right

    distinct = {
        key(each): (replace(each.left, label="the left"), replace(each.right, label="the right"))
        for each in {key(meeting): meeting for meeting in meetings}.values()
    }
    answered = dict(zip(distinct, relate(list(distinct.values())), strict=True))
    rows = []
    for meeting in sorted(meetings, key=lambda each: (each.span, each.form)):
        form, span, rgd, text, left, right, refused, is_wider = meeting
        answers = answered[key(meeting)]
        refused = answers["assignable"].holds == "no" if refused is None else refused
        kro: Verdict = "refuses" if refused else "accepts"
        approximate = is_wider and answers["subtype"].holds != "yes"
        rows.append(Row(form, span, rgd, text, left.name, right.name, kro, answers, approximate))
    return rows


def listed_pairs(file: str, options: Options) -> Iterator[Meeting]:
    """The `pairs` of a YAML file: each is two references, with paths relative to the file."""
    inputs = read_inputs([file], options)
    for finding in inputs.findings:
        raise UsageError(finding.located)
    references = References(options, os.path.dirname(file))
    if not inputs.documents or any(
        not isinstance(d.data.get("pairs"), list) for d in inputs.documents
    ):
        raise UsageError(f"`{file}` must be a mapping with a list of `pairs`")
    for document in inputs.documents:
        for position, pair in enumerate(document.data["pairs"]):
            span = document.span(("pairs", position))
            try:
                if not isinstance(pair, list) or len(pair) != 2:
                    raise UsageError("a pair is a list of two references")
                left, right = (references.resolve(_written(each)) for each in pair)
            except UsageError as error:
                raise UsageError(f"{span.file}:{span.line}: {error}") from None
            yield Meeting("pair", span, "", "", left, right, None)


def _written(reference: object) -> str:
    """A mapping is a SimpleSchema object."""
    return reference if isinstance(reference, str) else json.dumps(reference, ensure_ascii=False)
