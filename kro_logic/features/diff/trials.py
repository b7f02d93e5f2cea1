"""The instances to try for each RGD, and what becomes of each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from kro_logic.base import limits
from kro_logic.base.findings import Finding
from kro_logic.base.paths import is_built
from kro_logic.cel.syntax import Expr
from kro_logic.features.diff.committed import Committed, Instance
from kro_logic.features.diff.edits import edited_resources
from kro_logic.features.diff.exploring import Exploration, Question, explore
from kro_logic.features.diff.facts import is_edited
from kro_logic.features.diff.forms import Storage
from kro_logic.features.diff.rehearsal import Rehearsal, Trial, referenced_objects
from kro_logic.features.diff.results import Upgrade
from kro_logic.features.diff.sides import Analysed
from kro_logic.model.compiled import Model
from kro_logic.rulebook.checks import word
from kro_logic.runtime.objects import NAME
from kro_logic.runtime.prepared import ternaries
from kro_logic.runtime.reconciling import Run
from kro_logic.search.surroundings import Setting, other_settings
from kro_logic.source.rgd import Site
from kro_logic.values.examples import NoExample, example_instance


@dataclass(eq=False)
class Subject:
    """An RGD on its two sides, with all that is known of it so far."""

    before: Model | None
    after: Model | None
    upgrade: Upgrade
    runs_under: str | None = None  # the side whose CRD its instances have, if the change gets there
    is_shielded: bool = False  # the change is known not to get there
    storage: Storage = field(default_factory=dict)
    nested: dict[str, Subject] = field(default_factory=dict)  # by the id of a new resource
    has_other_surroundings: bool = False
    has_untouched_instance: bool = False
    is_same: bool = True
    trials: list[Trial] = field(default_factory=list)

    @property
    def is_edited(self) -> bool:
        before, after = self.before, self.after
        return not (before and after) or is_edited(before.rgd, after.rgd)

    def is_swayed_by(self, change: str) -> None:
        self.has_other_surroundings = True
        if change not in self.upgrade.edits:
            self.upgrade = replace(self.upgrade, edits=(*self.upgrade.edits, change))

    def lacks(self, *findings: Finding) -> None:
        unchecked = {
            (each.span, each.message): each for each in (*self.upgrade.unchecked, *findings)
        }
        self.upgrade = replace(self.upgrade, unchecked=tuple(unchecked.values()))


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
    for subject, instance, after in _given(subjects, committed, touched, old, new):
        trial = rehearsal.run(instance, subject.before, after, Setting())
        # One that no CRD admits is for `check` to report, unless the change writes it.
        told = (each.name for each in subject.upgrade.instances)
        if any(trial.succession) or (
            trial.refusals and instance.is_edited and instance.document.name not in told
        ):
            subject.trials.append(trial)
            subject.lacks(*trial.unchecked)
    for subject, instances in _possible(touched, new):
        for trial in _rehearsed(subject, instances, rehearsal):
            if trial.succession.before:
                subject.trials.append(replace(trial, origin="possible"))
                subject.lacks(*(replace(each, severity="note") for each in trial.unchecked))


def _rehearsed(
    subject: Subject, instances: list[Instance], rehearsal: Rehearsal
) -> Iterator[Trial]:
    """Each instance, and then some again where the cluster's values turn a condition."""
    assert subject.before and subject.after
    edited = () if subject.is_same else edited_resources(subject.before.rgd, subject.after.rgd)
    pending = [(each, Setting()) for each in instances]
    turned: set[tuple[Instance, str, int]] = set()
    for instance, setting in pending:
        yield (trial := rehearsal.run(instance, subject.before, subject.after, setting))
        budget = limits.CLUSTER_STATES + len(instances) - len(pending)
        settings: dict[tuple[str, ...], Setting] = {}
        for run in (*trial.succession.after[:1], *trial.succession.before[:1]) if budget else ():
            for site, condition in _conditions_met(run, edited):
                if (key := (instance, site.text, condition.start)) not in turned:
                    turned.add(key)
                    others = other_settings(run, setting, site, condition)
                    settings |= {each.changed: each for each in others if each.assume_ready}
        pending += [(instance, each) for each in settings.values()][:budget]


def _conditions_met(run: Run, edited: Iterable[str]) -> Iterator[tuple[Site, Expr]]:
    """What keeps each of those resources from being included, or else its own conditions."""
    for resource in filter(None, map(run.runtime.resources.get, edited)):
        if cause := run.resource(resource.id).cause:
            if cause.effect == "skipped" and (site := cause.root.site) and site.expr:
                yield site, site.expr
            continue
        yield from ((site, site.expr) for site in resource.include_when if site.expr)
        for site in (*resource.for_each, *resource.fields):
            yield from ((site, node.args[0]) for node in ternaries(site))


def _referenced(side: Analysed) -> set[tuple[str, str, str]]:
    """The objects that RGDs may read, each with its build and its kind."""
    builds = {each.file for each in side.analysis.inputs.documents if is_built(each.file)}
    return {
        (built and side.place(built), str(data["kind"]), repr(data))
        for built in builds or [""]
        for data in referenced_objects(side.analysis, built)
    }


def _touched(subjects: Sequence[Subject], old: Analysed, new: Analysed) -> list[Subject]:
    """Those whose instances the change reaches, directly or through what they use."""
    running = [each for each in subjects if each.runs_under]
    by_document = {each.after.rgd.document: each for each in subjects if each.after}
    changed = {each[:2] for each in _referenced(old) ^ _referenced(new)}
    homes = defaultdict(set)
    for document, each in by_document.items():
        homes[each.upgrade.name].add(new.place(document.file))
    parents: dict[Subject, list[Subject]] = {each: [] for each in subjects}
    for subject in running:
        assert subject.before and subject.after
        # A build that has its own copy of the RGD is another cluster.
        apart = homes[subject.upgrade.name] - {new.place(subject.after.rgd.document.file)}
        other_kinds = {kind for place, kind in changed if place not in apart}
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
            if is_other and not (child and child.upgrade.safe == "yes"):
                subject.is_swayed_by(f"it uses `{resource.kind}`, whose schema changes")
            if resource.external and resource.kind in other_kinds:
                subject.is_swayed_by(f"it reads `{resource.kind}` objects, and some change")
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
) -> Iterator[tuple[Subject, Instance, Model | None]]:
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
            yield subject, instance, after


def _possible(touched: list[Subject], new: Analysed) -> Iterator[tuple[Subject, list[Instance]]]:
    reached, questions = set(touched), []
    for subject in touched:
        assert subject.before and subject.after
        nesting = frozenset(name for name, child in subject.nested.items() if child in reached)
        questions.append(Question(subject.before, subject.after, subject.storage, nesting))
    for subject, (before, after, *_), found in zip(
        touched, questions, explore(questions, new.options), strict=True
    ):
        if isinstance(found, Finding):
            subject.lacks(found)
            found = Exploration()
        elif found.is_cut_short:
            span = after.rgd.document.span(NAME)
            subject.lacks(word("search_cut_short", span, after.rgd.name))
        subject.is_same = found.is_same
        instances = list(found.instances)
        if not instances and (kind := before.served(new.options.kubernetes_version)):
            with suppress(NoExample):
                instances.append(example_instance(kind))
        # Each stands at its RGD's place, which is where any finding about it belongs.
        documents = map(before.rgd.document.holding, instances if subject.upgrade.is_named else ())
        yield subject, [Instance(each, each) for each in documents]
