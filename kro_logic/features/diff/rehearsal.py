"""Running one instance under the old side, and then as it is stored under the new."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Literal

from kro_logic.base.findings import Finding
from kro_logic.base.json_data import mapping_at
from kro_logic.base.paths import is_built
from kro_logic.features.diff.committed import Instance
from kro_logic.features.diff.results import Reach
from kro_logic.features.diff.samples import Samples
from kro_logic.features.render.renderer import Renderer
from kro_logic.model.analysis import Analysis
from kro_logic.model.compiled import Model
from kro_logic.model.facts.store import Thing
from kro_logic.runtime.cluster import Cluster
from kro_logic.runtime.objects import Identity, identity, in_any_version
from kro_logic.runtime.prepared import Runtime
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Object
from kro_logic.runtime.rollout import Change, Effect, Succession
from kro_logic.schema.admission.objects import Admission, admit
from kro_logic.schema.admission.updates import applied_over
from kro_logic.schema.admission.violations import Violation
from kro_logic.schema.kinds import KindSchema
from kro_logic.search.surroundings import Setting
from kro_logic.source.document import Document

_Record = tuple[Object, Object]  # an instance as it was applied, and as it is stored


@dataclass(eq=False)
class Trial(Thing):
    origin: Literal["stored", "added", "possible"]
    instance: Instance
    succession: Succession
    refusals: list[Violation]  # of the instance's new manifest, which then changes nothing
    unchecked: list[Finding]  # the limits that its runs met
    setting: Setting
    samples: Samples
    # As the rules find. A harm is at an object, at a halt, or else at the instance's manifest.
    changes: list[Change] = field(default_factory=list)
    harms: list[tuple[Thing, Effect, Reach]] = field(default_factory=list)


class Rehearsal:
    """`kept` has the old kind of each new RGD whose CRD kro does not write."""

    def __init__(
        self,
        old: Analysis,
        new: Analysis,
        kept: Mapping[Model, KindSchema],
        live: Mapping[Identity, Document],
    ) -> None:
        self.samples = Samples()
        self._records: dict[Identity, _Record] = {}
        self._old = _Before(old, self.samples, self._records)
        self._new = _After(new, self.samples, self._records)
        self._old.live, self._new.kept = live, kept

    def run(
        self, instance: Instance, before: Model | None, after: Model | None, setting: Setting
    ) -> Trial:
        """An instance that the old CRD refuses never existed, and has no run there."""
        self.samples.forget()
        first = self._run(instance, before, after, setting)
        return self._run(instance, before, after, setting) if self.samples.is_revised else first

    def _run(
        self, instance: Instance, before: Model | None, after: Model | None, setting: Setting
    ) -> Trial:
        self._records.clear()
        former, _ = self._old.runs(instance.before, before, setting)
        if not former:
            self._records.clear()
        self._new.refusals = []
        later, unchecked = self._new.runs(instance.after, after, setting)
        refusals = self._new.refusals if instance.after and not later else []
        if refusals and former:
            later, unchecked = self._new.runs(instance.before, after, setting)
        found = Succession(former, later), refusals, unchecked, setting, self.samples
        return Trial("stored" if former else "added", instance, *found)


def referenced_objects(analysis: Analysis, built: str = "") -> list[Object]:
    """The inputs that an `externalRef` may find. Rivals, as for several clusters, say nothing."""
    resources = (each for compiled in analysis.models.values() for each in compiled.rgd.resources)
    kinds = {resource.kind for resource in resources if resource.external}
    named: dict[Identity, dict[str, Object]] = {}
    for data in (each.data for each in analysis.inputs.in_cluster(built) if each.kind in kinds):
        named.setdefault(identity(data), {})[repr(data)] = data
    return [data for rivals in named.values() if len(rivals) == 1 for data in rivals.values()]


class _Side(Renderer):
    def __init__(
        self, analysis: Analysis, samples: Samples, records: dict[Identity, _Record]
    ) -> None:
        super().__init__(analysis, assume_ready=True, recursive=True)
        self.kept: Mapping[Model, KindSchema] = {}
        self._samples = samples
        self._records = records
        self._objects = cache(partial(referenced_objects, analysis))
        self._cluster = cache(lambda built: Cluster(self._objects(built)))

    def runtime(self, compiled: Model) -> Runtime | None:
        if runtime := super().runtime(compiled):
            runtime.sampler, runtime.kind = self._samples, self.kept.get(compiled, runtime.kind)
        return runtime

    def runs(
        self, document: Document | None, compiled: Model | None, setting: Setting
    ) -> tuple[list[Run], list[Finding]]:
        if not (document and compiled):
            return [], []
        built, more = document.file * is_built(document.file), setting.cluster
        cluster = Cluster([*self._objects(built), *more]) if more else self._cluster(built)
        trace = self.trace(document, compiled, cluster)
        limits = (each for run in trace.runs for each in run.foreseen if each.category == "input")
        return [each.run for each in trace.runs], list(limits)


class _Before(_Side):
    live: Mapping[Identity, Document]

    def admit(self, runtime: Runtime, data: Object) -> Admission:
        admission = super().admit(runtime, data)
        named = in_any_version(identity(admission.object))
        if live := self.live.get(named):  # the server has it, whatever its rules say today
            admission = Admission(super().admit(runtime, live.data).object, [])
        if not admission.violations:
            self._records[named] = data, admission.object
        return admission


class _After(_Side):
    refusals: list[Violation]

    def admit(self, runtime: Runtime, data: Object) -> Admission:
        admission = super().admit(runtime, data)
        if record := self._records.get(in_any_version(identity(admission.object))):
            admission = self._updated(runtime, data, record)
        self.refusals = admission.violations
        return admission

    def _updated(self, runtime: Runtime, data: Object, record: _Record) -> Admission:
        """It keeps the defaults that it was given, and is not judged again until it is written."""
        applied, stored = record
        if data == applied:
            return Admission(super().admit(runtime, stored).object, [])
        # Of a cluster's copy it is not known which fields were applied, and which are defaults.
        is_live = "uid" in mapping_at(applied, "metadata")
        merged = applied_over(data, {} if is_live else applied, stored, runtime.kind.schema)
        assert isinstance(merged, dict)
        violations = admit(merged, runtime.kind, stored).violations
        return Admission(super().admit(runtime, merged).object, violations)
