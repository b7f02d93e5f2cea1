"""Findings about a run's RGDs taken together: names that collide, and kinds that cannot exist."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from kro_logic.base.findings import Finding
from kro_logic.base.json_data import member
from kro_logic.base.options import Options
from kro_logic.base.paths import is_built
from kro_logic.engine.program import Program
from kro_logic.engine.terms import Value, quote
from kro_logic.model.analysed import Analysis
from kro_logic.model.compiled import Model
from kro_logic.model.facts.store import Facts, Location, Spot
from kro_logic.model.wording import Wording
from kro_logic.project.roles import roles_of
from kro_logic.project.walk import Clusters
from kro_logic.rulebook import checks
from kro_logic.rulebook.files import rule_files
from kro_logic.schema.simple.crd import plural_of
from kro_logic.source.document import Document
from kro_logic.source.rgd import Resource


class KindUse(NamedTuple):
    """Resources of one RGD whose kind another defines. Both are positions in a list of RGDs."""

    user: int
    provider: int
    resources: list[Resource]


def kind_uses(rgds: Sequence[Model]) -> Iterator[list[KindUse]]:
    """For each RGD, one entry for each RGD that it needs."""
    positions = {id(each.rgd.document): position for position, each in enumerate(rgds)}
    for user, compiled in enumerate(rgds):
        uses: dict[int, KindUse] = {}
        for resource in compiled.rgd.resources:
            found = compiled.providers.get((resource.api_version, resource.kind))
            if (provider := positions.get(id(found))) is not None:
                uses.setdefault(provider, KindUse(user, provider, [])).resources.append(resource)
        yield list(uses.values())


def repository_findings(analysis: Analysis, options: Options) -> list[Finding]:
    selected = checks.check_files("repository", checks.selected(options))
    if not selected or not analysis.rgds:
        return []
    facts, program, _ = solve_repository(analysis, options, selected)
    found = Wording(facts, program.atoms).findings()
    return [finding for source, finding in found if source not in analysis.inputs.context]


def solve_repository(
    analysis: Analysis, options: Options, check_files: Sequence[str]
) -> tuple[Facts, Program, list[str]]:
    """The grounded program, with its facts and its rule files."""
    facts = Facts()
    circles = circles_of(options)
    for crd in _crds(analysis):
        _state_crd(facts, crd, circles)
    models = state_rgds(facts, analysis, circles)
    program, files = Program(), [*rule_files("findings.lp", "repository"), *check_files]
    of_roles = {rule.file: rule.name for rule in checks.rules().values() if "roles" in rule.needs}
    names = {of_roles[file] for file in files if file in of_roles}
    if names and (roles := roles_of(analysis.inputs, not names.isdisjoint(options.select))):
        from kro_logic.model.rbac_facts import state_roles, state_uses

        state_roles(facts, roles, circles)
        for own, compiled in models.items():
            state_uses(facts, own, compiled)
        files += rule_files("rbac/needs.lp", "rbac/grants.lp")
    else:
        files = [file for file in files if file not in of_roles]
    program.ground(files, facts.take())
    return facts, program, files


class _Definer(Spot):
    """An RGD or a CRD; `defined_kind(Id)` is where it names its kind."""

    __slots__ = ()

    def locate(self, part: str, arguments: Sequence[Value]) -> list[Location]:
        if part == "defined_kind":
            is_rgd = isinstance(self.source, Document) and self.source.is_rgd
            part, arguments = "value", ("spec", "schema" if is_rgd else "names", "kind")
        return super().locate(part, arguments)


Circles = Callable[[str], list[str]]


def circles_of(options: Options) -> Circles:
    """From a file to its folder and its clusters, as terms."""
    clusters = Clusters(options)

    def circles(file: str) -> list[str]:
        place = file if is_built(file) else os.path.dirname(os.path.abspath(file))
        return [f"folder({quote(place)})", *(f"cluster({quote(n)})" for n in clusters.of(file))]

    return circles


def _crds(analysis: Analysis) -> list[Document]:
    """The checked CRDs, and those from `--schemas` that have the kind of an RGD."""
    checked = [document for document in analysis.inputs.documents if document.is_crd]
    kinds = dict.fromkeys((each.rgd.group, each.rgd.kind) for each in analysis.rgds)
    return checked + [crd for kind in kinds for crd in analysis.catalog.supplied_crds(*kind)]


def _state_definer(facts: Facts, document: Document, circles: Circles) -> int:
    definer = facts.new(_Definer(document, (), document.data, document.name))
    for circle in circles(document.file):
        facts.add("run_together", definer, circle)
    if is_built(document.file):
        facts.add("run_built", definer)
    return definer


def _state_crd(facts: Facts, document: Document, circles: Circles) -> None:
    spec = document.data.get("spec")
    names = member(spec, "group"), member(spec, "names", "kind"), member(spec, "names", "plural")
    if all(isinstance(name, str) for name in names):
        crd = _state_definer(facts, document, circles)
        facts.add("run_crd", crd)
        facts.add("run_kind", crd, *map(quote, names))
        labels = member(document.data, "metadata", "labels")
        for key, value in labels.items() if isinstance(labels, dict) else ():
            facts.add("run_crd_label", crd, quote(key), quote(str(value)))


def state_rgds(facts: Facts, analysis: Analysis, circles: Circles) -> dict[int, Model]:
    """The RGDs of the run and of its context, by their ids."""
    context = [analysis.models[each] for each in analysis.inputs.context if each.is_rgd]
    rgds = [*analysis.rgds, *context]
    ids = [_state_definer(facts, each.rgd.document, circles) for each in rgds]
    for own in ids[len(analysis.rgds) :]:
        facts.add("run_context", own)
    for own, compiled, uses in zip(ids, rgds, kind_uses(rgds), strict=True):
        rgd = compiled.rgd
        facts.add("run_rgd", own, quote(rgd.name))
        if rgd.kind:
            names = rgd.group, rgd.kind, plural_of(rgd)
            facts.add("run_kind", own, *map(quote, names))
        if compiled.verdict == "refused":
            facts.add("run_refused", own)
        for position, (_, provider, (first, *_)) in enumerate(uses):
            use = facts.new(Spot(rgd.document, first.body_path, first.body))
            facts.add("run_provider", own, position, ids[provider], use)
    return dict(zip(ids, rgds, strict=True))
