"""Several RGDs in one logic program, which shares its rules and schemas among them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from kro_logic.base.bounds import meanwhile
from kro_logic.base.options import Options
from kro_logic.base.timings import phase
from kro_logic.engine.program import Program, prepared, preparing
from kro_logic.model.compiled import Model
from kro_logic.model.facts.lints import state_for_lints
from kro_logic.model.facts.release import state_release
from kro_logic.model.facts.rgd import RgdFacts
from kro_logic.model.facts.store import Facts
from kro_logic.model.first_step import first_step
from kro_logic.model.flux import name_the_cause, state_openings
from kro_logic.model.reference_facts import ReferenceFacts
from kro_logic.rulebook import checks
from kro_logic.schema.bundled import object_meta
from kro_logic.schema.simple.origins import Generated

if TYPE_CHECKING:
    from kro_logic.model.crds import CrdSubject

# These read what was derived, so they are imported while it is.
_READERS = ("wording", "generation", "crds", "instances", "repository")

Watch = Callable[[str], AbstractContextManager[object]]


class Addition(Protocol):
    files: tuple[str, ...]
    needs_verdict: bool

    def later_files(self, options: Options) -> tuple[str, ...]: ...
    def get_ready(self, options: Options) -> None: ...
    def state(self, batch: Batch) -> None: ...


def ready_for_many(options: Options, additions: Sequence[Addition]) -> None:
    """Do once what each batch would do in its fork."""
    first, later = _files(options, additions)
    with preparing(first + later):
        _import_later_steps(options, additions)


def _is_for_verdict(additions: Sequence[Addition]) -> bool:
    return not additions or any(each.needs_verdict for each in additions)


def _files(
    options: Options, additions: Sequence[Addition]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Those of the first step, and of later ones."""
    added = (file for each in additions for file in each.files)
    later = (file for each in additions for file in each.later_files(options))
    return (*first_step(options, _is_for_verdict(additions)), *added), (*later,)


def _import_later_steps(options: Options, additions: Sequence[Addition]) -> None:
    for name in _READERS:
        import_module(f"kro_logic.model.{name}")
    for addition in additions:
        addition.get_ready(options)


class Batch:
    """Making one states the facts and decides, for the first of `options.kro_versions`.

    It fills in models of its own, in the order of those that it is given.
    """

    def __init__(
        self,
        models: Sequence[Model],
        options: Options,
        watch: Watch | None = None,
        additions: Sequence[Addition] = (),
        is_searched: bool = True,
    ) -> None:
        self.models = [Model(each.rgd, each.kinds, each.providers, options) for each in models]
        self.options = options
        self.watch: Watch = watch or nullcontext  # `with watch(file):` times a user's rule file
        self.selected = checks.selected(options)
        self.facts = Facts()
        for_verdict = _is_for_verdict(additions)
        self.files, later = _files(options, additions)
        self.program = prepared(self.files + later)
        self.program.is_for_solving = is_searched
        with phase("state facts"):
            stating = RgdFacts(self.facts, object_meta(options.kubernetes_version))
            self.schemas = stating.schemas
            needs = checks.needs(self.selected)
            for each in self.models:
                stated = stating.state(each.rgd, each.kinds)
                each.id, each.schema, each.expressions, each.site_ids, each.resource_ids = stated
                state_for_lints(self.facts, each.rgd, each.id, each.resource_ids, needs)
                if "references" in needs:
                    ReferenceFacts(self.facts, each).state()
            state_openings(self.facts, self.models)
        self._by_source: dict[object, Model] = {each.rgd.document: each for each in self.models}
        state_release(self.facts, options)
        for addition in additions:
            addition.state(self)
        self.rows = self.facts.take()
        self._for_crds: Program | None = None
        with phase("ground rules"), meanwhile(partial(self._get_ready, additions)):
            self.program.ground(self.files, self.rows)
        with phase("read the model"):
            self._read_findings()
            self._read_graph()
            self._read_fixed_operands()
        generated = self._generate_crds()
        if for_verdict:
            self._judge_crds(generated)
        for each in self.models:
            each.is_partial |= not for_verdict

    def apart(self, models: Sequence[Model]) -> Batch:
        """Some of its RGDs in a new program, since one program can hold only one search."""
        batch = Batch(models, self.options, self.watch)
        for own, given in zip(batch.models, models, strict=True):
            own.instance_rules = given.instance_rules
        return batch

    def _get_ready(self, additions: Sequence[Addition]) -> None:
        from kro_logic.model.crds import ready_for

        self._for_crds = ready_for(self.rows)
        _import_later_steps(self.options, additions)

    def _read_findings(self) -> None:
        from kro_logic.model.wording import Wording

        for source, finding in Wording(self.facts, self.program.atoms).findings():
            self._by_source[source].add(finding)
        name_the_cause(self.program.atoms, self.models)

    def _read_fixed_operands(self) -> None:
        for own, name in self.program.atoms("fixed_operand", 2):
            for at in self.facts.locate(own):
                compiled = self._by_source[at.source]
                compiled.fixed_operands.setdefault(at.path, {})[at.offsets or (0, 0)] = name

    def _read_graph(self) -> None:
        resources = {
            own: (compiled, position, resource.id)
            for compiled in self.models
            for position, (resource, own) in enumerate(compiled.resource_ids.items())
        }
        for (own,) in sorted(self.program.atoms("missing_kind", 1)):
            resources[own][0].missing.append(resources[own][1])
        for own, other in sorted(self.program.atoms("depends_on", 2)):
            compiled, _, name = resources[own]
            compiled.dependencies.setdefault(name, []).append(resources[other][2])
        names = defaultdict(list)
        for own, name in self.program.atoms("site_names", 2):
            names[own].append(name)
        for compiled in self.models:
            compiled.references = {
                site.index: frozenset(names[own])
                for site, own in compiled.site_ids.items()
                if own in names
            }

    def _generate_crds(self) -> dict[Model, CrdSubject]:
        from kro_logic.model.crds import CrdSubject
        from kro_logic.model.generation import Generation

        with phase("generate CRDs"):
            generation = Generation(self.facts, self.program.atoms)
            self.derived = generation.derived
            generated = {
                compiled: crd for compiled in self.models if (crd := generation.generate(compiled))
            }
        return {each: CrdSubject(crd, Generated(each.rgd), True) for each, crd in generated.items()}

    def _judge_crds(self, generated: dict[Model, CrdSubject]) -> None:
        from kro_logic.model.crds import judge_crds

        with phase("judge CRDs"):
            judgements = judge_crds([*generated.values()], self.options, self._for_crds)
        for compiled, findings in zip(generated, judgements, strict=True):
            for finding in findings:
                compiled.add(finding)
            refusals = (each for each in findings if each.category == "refusal")
            compiled.crd_refusals = [each for each in refusals if each in compiled.findings]
