"""The order of work: first the kinds that RGDs define for each other, then all RGDs at once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain

from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.catalog.lookup import Catalog
from kro_logic.catalog.schema_files import KeptFiles
from kro_logic.model.batch import Batch, ready_for_many
from kro_logic.model.compiled import Model
from kro_logic.model.facts.rgd import Kinds
from kro_logic.model.jobs import Jobs
from kro_logic.model.kinds import kinds_of, providers_of
from kro_logic.model.stages import Stage, Stages, run_batch
from kro_logic.rulebook.releases import features_of
from kro_logic.schema.kinds import KindSchema, published
from kro_logic.source.document import Document
from kro_logic.source.rgd import Rgd

Advance = Callable[[int], None]
Compiled = tuple[dict[str, object], list[list[object]]]  # and the results of its batch, if first
Judged = Mapping[Document, list[Finding] | Finding]  # a lone finding says why it could not be


class Memory:
    """Spares a later analysis, with the same options, the RGDs and schemas that are as they were.

    It forgets those used longest ago, beyond `most`.
    """

    def __init__(self, most: int | None = None) -> None:
        self.schema_files: KeptFiles = {}
        self._most = most
        self._known: dict[Hashable, tuple[Kinds, dict[str, object]]] = {}

    def key(self, document: Document) -> Hashable:
        """By its data alone, so findings keep the places of the earlier document."""
        return repr(document.data)

    def recall(self, begun: Model, stages: Stages) -> dict[str, object] | None:
        key = self.key(begun.rgd.document), begun.options.kro_versions, *stages
        if key not in self._known or self._known[key][0] != begun.kinds:
            return None
        self._known[key] = self._known.pop(key)
        return _with_own_lists(self._known[key][1])

    def keep(self, compiled: Model, stages: Stages) -> None:
        key = self.key(compiled.rgd.document), compiled.options.kro_versions, *stages
        self._known[key] = compiled.kinds, _with_own_lists(compiled.derived())
        if self._most and len(self._known) > self._most:
            del self._known[next(iter(self._known))]

    def among(self, begun: Mapping[Document, Model], named: Collection[Document]) -> Memory | None:
        """One for stages that see what is nested. `begun` has the families of the `named`."""
        return None

    def judged(self, crds: list[Document], judge: Callable[[list[Document]], Judged]) -> Judged:
        return judge(crds)


class ExactMemory(Memory):
    """A model serves again only where every place in it is still right."""

    def key(self, document: Document) -> Hashable:
        return document.file, document.text, document.start, document.root


class _Outlining(Stage[None]):
    """Asks for no more than the CRD."""

    needs_verdict = False

    def searches(self, options: Options) -> bool:
        return False

    def run(self, batch: Batch) -> Iterable[None]:
        return ()


_OUTLINING = _Outlining()


class Schedule:
    def __init__(
        self,
        documents: Sequence[Document],
        catalog: Catalog,
        options: Options,
        memory: Memory | None = None,
    ) -> None:
        self._memory = memory
        self._catalog = catalog
        self._options = options
        self._is_strict = "strict_scanning" in features_of(options)
        self._rgds = {document: Rgd(document, self._is_strict) for document in documents}
        self._providers = {each: providers_of(rgd, catalog) for each, rgd in self._rgds.items()}
        self._nested = {each for found in self._providers.values() for each in found.values()}
        self._provided: dict[Document, KindSchema] = {}
        self.models: dict[Document, Model] = {}
        self.results: defaultdict[Stage[object], list[object]] = defaultdict(list)

    def compile(self, documents: list[Document], stages: Stages, advance: Advance) -> list[Model]:
        """Any other RGDs of the schedule only serve these, and go through no stage."""
        named = set(documents)
        others = [each for each in self._rgds if each not in named]
        self._wave([each for each in others if not self._providers[each]], (), _unseen)
        self._publish([each for each in self._rgds if each in self._nested])
        self._wave([each for each in others if self._providers[each]], (), _unseen)
        needs = {stage.needs for stage in stages}
        if "all_and_nested" in needs:
            nested = dict.fromkeys(chain(documents, *map(self._family, documents)))
            self._together([*nested], stages, advance)
        else:
            (self._together if "all" in needs else self._wave)(documents, stages, advance)
        return [self.models[document] for document in documents]

    def _publish(self, waiting: list[Document]) -> None:
        """Find the kinds that RGDs define, each after those that its status may read."""
        whole = {each: self._rgds[each] for each in waiting}
        self._rgds |= {each: Rgd(each, self._is_strict, is_outline=True) for each in waiting}
        earlier = {each: self._read_by_status(each) for each in waiting}
        while waiting:
            later = set(waiting)
            # RGDs that read each other's kinds go without them.
            wave = [each for each in waiting if later.isdisjoint(earlier[each])] or waiting
            self._wave([each for each in wave if each not in self.models], (_OUTLINING,), _unseen)
            for document in wave:
                crd = self.models[document].draft_crd or {}
                for kind in published(crd, self._options.kubernetes_version):
                    self._provided[document] = kind
            later.difference_update(wave)
            waiting = [each for each in waiting if each in later]
        self._rgds |= whole

    def _read_by_status(self, document: Document) -> list[Document | None]:
        rgd = self._rgds[document]
        status = str(rgd.schema.get("status"))
        read = (each for each in rgd.resources if each.id in status)
        return [self._providers[document].get((each.api_version, each.kind)) for each in read]

    def _wave(
        self, documents: list[Document], stages: Stages, advance: Advance, apart: bool = False
    ) -> dict[Document, Finding]:
        """Gives the failure of each RGD that could not be compiled even without the stages."""
        with_nested = any(stage.needs == "nested" for stage in stages)
        families = {each: self._family(each) if with_nested else [each] for each in documents}
        begun = {each: self._begun(each) for each in dict.fromkeys(chain(*families.values()))}
        memory = self._memory and (
            self._memory.among(begun, families) if with_nested else self._memory
        )
        for document in documents:
            if memory and (derived := memory.recall(begun[document], stages)):
                self._keep(begun[document], derived)
                self._collect(stages, begun[document].results)
                del families[document]
                advance(1)
        items = [(each, [*map(begun.__getitem__, family)]) for each, family in families.items()]
        ready = partial(ready_for_many, self._options, stages)
        jobs = Jobs(partial(_compile, stages), self._options, advance, ready)
        is_thorough = self._options.show_notes and any(s.searches(self._options) for s in stages)
        outcomes = jobs.run(items, apart, is_thorough)
        failures, found = {}, []
        for document in families:
            if isinstance(outcome := outcomes[document], Finding):
                failures[document] = outcome
                outcome = {"findings": [outcome]}, []
            self._keep(begun[document], outcome[0])
            self._collect(stages, outcome[1])
            found.append(outcome[1])
        done = {begun[each]: family for each, family in families.items() if each not in failures}
        if memory and (_share_out(found, done) if with_nested else not any(chain(*found))):
            for compiled in done:
                memory.keep(compiled, stages)
        if not (failures and stages):
            return failures
        # A failure in a stage need not cost an RGD its verdict.
        lost = self._wave(list(failures), stages[:-1], _unseen, apart=True)
        for document in failures.keys() - lost.keys():
            self.results[stages[-1]] += stages[-1].excuse(self.models[document], failures[document])
        return lost

    def _together(self, documents: list[Document], stages: Stages, advance: Advance) -> None:
        if models := list(map(self._begun, documents)):
            derived, results = run_batch(models, self._options, stages)
            for compiled, values in zip(models, derived, strict=True):
                self._keep(compiled, values)
            self._collect(stages, results)
            advance(len(models))

    def _family(self, document: Document) -> list[Document]:
        """An RGD, then all that are nested in it."""
        family = [document]
        for member in family:
            nested = dict.fromkeys(self._providers[member].values())
            family += [each for each in nested if each in self._rgds and each not in family]
        return family

    def _begun(self, document: Document) -> Model:
        rgd = self._rgds[document]
        kinds = kinds_of(rgd, self._catalog, self._provided)
        return Model(rgd, kinds, self._providers[document], self._options)

    def _keep(self, compiled: Model, derived: dict[str, object]) -> None:
        self.models[compiled.rgd.document] = compiled.completed(derived)

    def _collect(self, stages: Stages, results: list[list[object]]) -> None:
        for stage, found in zip(stages, results, strict=False):
            self.results[stage] += found


def _share_out(found: list[list[list[object]]], families: Mapping[Model, list[Document]]) -> bool:
    """Give each result of some batches to an RGD whose family it lies in. False if one has none."""
    owners = {each.file: compiled for compiled, family in families.items() for each in family}
    for by_stage in found:
        for position, results in enumerate(by_stage):
            for each in results:
                if not (isinstance(each, Finding) and (owner := owners.get(each.span.file))):
                    return False
                owner.results = owner.results or [[] for _ in by_stage]
                owner.results[position].append(each)
    return True


def _with_own_lists(derived: dict[str, object]) -> dict[str, object]:
    """An analysis goes on to add findings to its models."""
    return {name: [*each] if isinstance(each, list) else each for name, each in derived.items()}


def _compile(stages: Stages, families: list[list[Model]], options: Options) -> list[Compiled]:
    heads = [family[0] for family in families]
    derived, results = run_batch([*dict.fromkeys(chain(heads, *families))], options, stages)
    return [(derived[position], [] if position else results) for position in range(len(heads))]


def _unseen(count: int) -> None:
    """Work that is done again later is no progress."""
