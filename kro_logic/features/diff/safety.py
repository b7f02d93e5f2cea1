"""Whether an upgrade is really safe: is the old `spec` a subtype of the new?"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from kro_logic.base.json_data import Json
from kro_logic.base.options import Options
from kro_logic.base.schema import Schema
from kro_logic.features.diff.results import Break
from kro_logic.model.compiled import Model
from kro_logic.schema.kinds import KindSchema
from kro_logic.search.subtyping.answers import Answer, Holds, Type
from kro_logic.search.subtyping.relations import relate


class Safety(NamedTuple):
    safe: Holds | None = None
    breaks: tuple[Break, ...] = ()


def judge(pairs: Sequence[tuple[Model, Model]], options: Options) -> list[Safety]:
    verdicts = [Safety()] * len(pairs)
    edited: dict[int, tuple[KindSchema, KindSchema]] = {}
    for number, (old, new) in enumerate(pairs):
        if old.verdict == "refused":
            continue
        if old.crd and old.crd == new.crd:
            verdicts[number] = Safety("yes")
            continue
        before, after = (each.served(options.kubernetes_version) for each in (old, new))
        if before and before == after:
            verdicts[number] = Safety("yes")
        elif before and after:
            edited[number] = before, after
    questions = [(_spec_of(old, "old"), _spec_of(new, "new")) for old, new in edited.values()]
    answers = relate(questions, ["subtype"])
    for (number, kinds), answer in zip(edited.items(), answers, strict=True):
        verdicts[number] = _safety(answer["subtype"], kinds[0])
    return verdicts


def _spec_of(kind: KindSchema, side: str) -> Type:
    # With the object around it, since an instance may leave `spec` out.
    around: Schema = {"type": "object", "properties": {"spec": kind.schema["properties"]["spec"]}}
    return Type(kind.kind, around, label=f"the {side} schema")


def _safety(answer: Answer, kind: KindSchema) -> Safety:
    metadata = {"name": "example"} | ({"namespace": "default"} if kind.namespaced else {})
    heading: dict[str, Json] = {"apiVersion": kind.api_version, "kind": kind.kind}
    heading["metadata"] = metadata
    breaks = [
        Break(path, reason, {**heading, **example.value}, example.refusal)
        if example and isinstance(example.value, dict)
        else Break(path, reason)
        for path, reason, example, _ in (*answer.differences, *answer.open)
    ]
    return Safety(answer.holds, tuple(breaks))
