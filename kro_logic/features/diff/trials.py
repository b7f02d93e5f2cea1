"""The instances to try for each RGD, and what becomes of each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from kro_logic.base.findings import Finding
from kro_logic.features.diff.committed import Committed, Instance
from kro_logic.features.diff.exploring import Exploration, Question, explore
from kro_logic.features.diff.facts import is_edited
from kro_logic.features.diff.forms import Storage
from kro_logic.features.diff.plans import Wording
from kro_logic.features.diff.rehearsal import Rehearsal, Rehearsed, referenced_objects
from kro_logic.features.diff.results import Upgrade
from kro_logic.features.diff.sides import Analysed
from kro_logic.model.compiled import Model
from kro_logic.rulebook.checks import word
from kro_logic.runtime.objects import NAME, identity
from kro_logic.runtime.results import Object
from kro_logic.runtime.rollout import Rollout, roll_out
from kro_logic.source.document import Document
from kro_logic.values.examples import NoExample, example_instance

Origin = Literal["stored", "added", "possible"]


@dataclass(eq=False)
class Subject:
    """An RGD on its two sides, with all that is known of it so far."""

    before: Model | None
    after: Model | None
    upgrade: Upgrade
    runs_under: str | None = None  # the side whose CRD its instances have, if the change gets there
    is_shielded: bool = False  # the change is known not to get there
    storage: Storage = field(default_factory=Storage)
    nested: dict[str, Subject] = field(default_factory=dict)  # by the id of a new resource
    has_other_surroundings: bool = False
    has_untouched_instance: bool = False
    is_same: bool = True
    trials: list[Trial] = field(default_factory=list)

    @property
    def is_edited(self) -> bool:
        before, after = self.before, self.after
        return not (before and after) or is_edited(before.rgd, after.rgd)

    def lacks(self, *findings: Finding) -> None:
        unchecked = {
            (each.span, each.message): each for each in (*self.upgrade.unchecked, *findings)
        }
        self.upgrade = replace(self.upgrade, unchecked=tuple(unchecked.values()))


class Trial(NamedTuple):
    origin: Origin
    instance: Instance
    rehearsed: Rehearsed
    rollout: Rollout
    wording: Wording


def try_instances(subjects: Sequence[Subject], old: Analysed, new: Analysed) -> None:
    """Only what the change can reach is run."""
    touched = _touched(subjects, old, new)
    committed = Committed(old, new)
    version = new.options.kubernetes_version
    kept = {
        each.after: kind
        for each in subjects
        if each.runs_under == "old" and each.before and each.after
        if (kind := each.before.served(version))
    }
    rehearsal = Rehearsal(old.analysis, new.analysis, kept, committed.live)
    wanted = [*_given(subjects, committed, touched, old, new), *_possible(touched, new)]
    rehearsed = [
        (subject, instance, is_given, rehearsal.run(instance, subject.before, after))
        for subject, instance, is_given, after in wanted
    ]
    rehearsed = [each for each in rehearsed if _counts(*each)]
    rollouts = roll_out([each[-1].succession for each in rehearsed])
    for (subject, instance, is_given, ran), rollout in zip(rehearsed, rollouts, strict=True):
        origin: Origin = (
            "possible" if not is_given else "stored" if ran.succession.before else "added"
        )
        wording = Wording(ran.succession, rehearsal.samples)
        subject.trials.append(Trial(origin, instance, ran, rollout, wording))
        gaps = (each if is_given else replace(each, severity="note") for each in ran.unchecked)
        subject.lacks(*map(new.shown, gaps))
    for subject in touched:
        if subject.is_same or not subject.after:
            continue
        rgd = subject.after.rgd
        if (
            not any(each.origin == "possible" for each in subject.trials)
            and subject.upgrade.is_named
        ):
            subject.lacks(new.shown(word("no_instance_to_try", rgd.document.span(NAME), rgd.name)))
        for trial in subject.trials:
            for halt in trial.rollout.unseen if trial.rollout.effect != "deletes" else ():
                if halt.run in trial.rehearsed.succession.after[:1]:
                    span, own = halt.run.runtime.resources, halt.cause.resource
                    at = rgd.document.span((*span[own].path, "id") if own else NAME)
                    subject.lacks(
                        new.shown(word("samples_fall_short", at, rgd.name, id=own or "status"))
                    )


def _counts(subject: Subject, instance: Instance, is_given: bool, ran: Rehearsed) -> bool:
    """An instance that no CRD admits is for `check` to report, unless the change writes it."""
    if ran.succession.before or (is_given and ran.succession.after):
        return True
    is_told = any(each.name == instance.document.name for each in subject.upgrade.instances)
    return is_given and instance.is_edited and bool(ran.refusals) and not is_told


def _touched(subjects: Sequence[Subject], old: Analysed, new: Analysed) -> list[Subject]:
    """Those whose instances the change reaches, directly or through what they use."""
    running = [each for each in subjects if each.runs_under]
    by_document = {each.after.rgd.document: each for each in subjects if each.after}
    objects = [
        {repr(data): data["kind"] for data in referenced_objects(s.analysis)} for s in (old, new)
    ]
    other_kinds = {kind for _, kind in objects[0].items() ^ objects[1].items()}
    parents: dict[Subject, list[Subject]] = {each: [] for each in subjects}
    for subject in running:
        assert subject.before and subject.after
        for resource in subject.after.rgd.resources:
            key = resource.api_version, resource.kind
            provider = subject.after.providers.get(key)
            child = by_document.get(provider) if provider and not resource.external else None
            if child:
                subject.nested[resource.id] = child
                parents[child].append(subject)
            is_other = (
                subject.before.kinds.get(key, subject.after.kinds[key]) != subject.after.kinds[key]
            )
            if (is_other and not (child and child.upgrade.safe == "yes")) or (
                resource.external and resource.kind in other_kinds
            ):
                subject.has_other_surroundings = True
    touched = dict.fromkeys(s for s in running if s.is_edited or s.has_other_surroundings)
    pending = list(touched)
    while pending:
        fresh = [parent for parent in parents[pending.pop()] if parent not in touched]
        touched |= dict.fromkeys(fresh)
        pending += fresh
    return list(touched)


def _given(
    subjects: Sequence[Subject],
    committed: Committed,
    touched: list[Subject],
    old: Analysed,
    new: Analysed,
) -> Iterator[tuple[Subject, Instance, bool, Model | None]]:
    by_model = {side: each for each in subjects for side in (each.before, each.after) if side}
    reached = set(touched)
    for instance in committed:
        before = old.analysis.rgd_of(instance.before) if instance.before else None
        after = new.analysis.rgd_of(instance.after) if instance.after else None
        if not (own := before or after):
            continue
        subject = by_model[own]
        is_new = not (subject.before and subject.before.verdict != "refused" and instance.before)
        if not (instance.is_edited or subject in reached or not subject.before):
            subject.has_untouched_instance = True
        elif not instance.after or (
            after and (subject.runs_under or (is_new and not subject.is_shielded))
        ):
            yield subject, instance, True, after


def _possible(
    touched: list[Subject], new: Analysed
) -> Iterator[tuple[Subject, Instance, bool, Model | None]]:
    reached, questions = set(touched), []
    for subject in touched:
        assert subject.before and subject.after
        nesting = frozenset(name for name, child in subject.nested.items() if child in reached)
        questions.append(Question(subject.before, subject.after, subject.storage, nesting))
    for subject, (before, after, *_), found in zip(
        touched, questions, explore(questions, new.options), strict=True
    ):
        if isinstance(found, Finding):
            subject.lacks(new.shown(found))
            found = Exploration()
        elif found.is_cut_short:
            span = after.rgd.document.span(NAME)
            subject.lacks(new.shown(word("search_cut_short", span, after.rgd.name)))
        subject.is_same = found.is_same
        instances = list(found.instances)
        if not instances and (kind := before.served(new.options.kubernetes_version)):
            with suppress(NoExample):
                instances.append(example_instance(kind))
        for data in instances if subject.upgrade.is_named else ():
            document = _made_up(data, before)
            yield subject, Instance(document, document), False, after


def _made_up(data: Object, compiled: Model) -> Document:
    """It stands at its RGD's place, which is where any finding about it belongs."""
    near = compiled.rgd.document
    return Document(near.file, near.text, data, near.start, near.region, near.root)


def is_oddly_named(trial: Trial) -> bool:
    named = identity(trial.instance.document.data)
    return trial.origin == "possible" and (named.name, named.namespace or "default") != (
        "example",
        "default",
    )
