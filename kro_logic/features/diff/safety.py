"""Whether an upgrade is really safe: is the old `spec` a subtype of the new?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from kro_logic.base.json_data import Json
from kro_logic.base.options import Options
from kro_logic.base.schema import Schema
from kro_logic.features.diff.results import Break
from kro_logic.features.diff.trials import Subject
from kro_logic.schema.kinds import KindSchema
from kro_logic.search.subtyping.answers import Answer, Type
from kro_logic.search.subtyping.relations import relate


def judge_safety(subjects: Sequence[Subject], options: Options) -> None:
    edited: dict[Subject, tuple[KindSchema, KindSchema]] = {}
    for subject in subjects:
        old, new = subject.before, subject.after
        if not (old and new) or old.verdict == "refused":
            continue
        if not (is_same := bool(old.crd) and old.crd == new.crd):
            before, after = (each.served(options.kubernetes_version) for each in (old, new))
            if before and after and not (is_same := before == after):
                edited[subject] = before, after
        if is_same:
            subject.upgrade = replace(subject.upgrade, safe="yes")
    questions = [(_spec_of(old, "old"), _spec_of(new, "new")) for old, new in edited.values()]
    for subject, answers in zip(edited, relate(questions, ["subtype"]), strict=True):
        breaks = _breaks(answers["subtype"], edited[subject][0])
        subject.upgrade = replace(subject.upgrade, safe=answers["subtype"].holds, breaks=breaks)


def _spec_of(kind: KindSchema, side: str) -> Type:
    # With the object around it, since an instance may leave `spec` out.
    around: Schema = {"type": "object", "properties": {"spec": kind.schema["properties"]["spec"]}}
    return Type(kind.kind, around, label=f"the {side} schema")


def _breaks(answer: Answer, kind: KindSchema) -> tuple[Break, ...]:
    metadata = {"name": "example"} | ({"namespace": "default"} if kind.namespaced else {})
    heading: dict[str, Json] = {"apiVersion": kind.api_version, "kind": kind.kind}
    heading["metadata"] = metadata
    return tuple(
        Break(path, reason, {**heading, **example.value}, example.refusal)
        if example and isinstance(example.value, dict)
        else Break(path, reason)
        for path, reason, example, _ in (*answer.differences, *answer.open)
    )
