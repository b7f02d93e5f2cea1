"""One analysis: from inputs to verdicts, findings and compiled RGDs."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import replace

from kro_logic.base.findings import DocumentVerdict, Finding, Verdict
from kro_logic.base.options import Options
from kro_logic.base.timings import phase
from kro_logic.model.analysed import Analysis as Analysis
from kro_logic.model.compiled import verdict_of
from kro_logic.model.context import in_context
from kro_logic.model.jobs import Jobs
from kro_logic.model.kinds import unknown_kinds, weighed, with_schema_source
from kro_logic.model.scheduling import Judged, Memory, Schedule
from kro_logic.model.stages import Stages
from kro_logic.project.inputs import Inputs, read_inputs
from kro_logic.rulebook.releases import resolve_releases
from kro_logic.schema.bundled import kubernetes_notices
from kro_logic.source.document import Document

Progress = Callable[[int, int], None]
Further = Callable[[Analysis, str], list[Finding]]  # more findings under one release


def analyse(
    paths: Sequence[str | os.PathLike[str]],
    options: Options,
    progress: Progress | None = None,
    stages: Stages = (),
    memory: Memory | None = None,
) -> Analysis:
    resolve_releases(options)  # a wrong option is refused before any file is read
    with phase("read files"):
        inputs = read_inputs(paths, options)
    return analyse_inputs(inputs, options, progress, stages, memory)


def analyse_inputs(
    inputs: Inputs,
    options: Options,
    progress: Progress | None = None,
    stages: Stages = (),
    memory: Memory | None = None,
    further: Further | None = None,
) -> Analysis:
    """With several releases, `rgds` are those of the first, and a verdict is the worst of all."""
    releases, _ = resolve_releases(options)
    analyses = {}
    for release in releases:
        one = replace(options, kro_versions=(release,))
        analysis = analyses[release] = _under(inputs, one, progress, stages, memory)
        analysis.findings += further(analysis, release) if further else ()
        stages = [stage for stage in stages if stage.is_per_release]
    analysis = analyses[releases[0]]
    analysis.notices = kubernetes_notices(options.kubernetes_version) + [
        f"`{each.rgd.name}` has no verdict, since that depends on a Flux variable"
        for each in (analysis.rgds if options.flux else ())
        if each.verdict == "unknown" and len(each.schemas) == len(each.rgd.resources)
        if all(finding.category != "input" for finding in each.findings)
    ]
    if len(releases) > 1:
        from kro_logic.model.contrast import contrasts, merged_findings, worst_verdicts

        findings = {release: each.findings for release, each in analyses.items()}
        verdicts = {release: each.verdicts for release, each in analyses.items()}
        analysis.findings, analysis.verdicts = merged_findings(findings), worst_verdicts(verdicts)
        analysis.contrasts = contrasts(verdicts, findings)
    return analysis


def _under(
    inputs: Inputs,
    options: Options,
    progress: Progress | None,
    stages: Stages,
    memory: Memory | None,
) -> Analysis:
    with phase("load schemas"):
        inputs, catalog = in_context(inputs, options, memory.schema_files if memory else None)
    rgds = [document for document in inputs.documents if document.is_rgd]
    crds = [document for document in inputs.documents if document.is_crd]
    context = [document for document in inputs.context if document.is_rgd]
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        if progress:
            progress(done, len(rgds) + len(crds))

    def judge(documents: list[Document]) -> Judged:
        return Jobs(_judge_files, options, advance).run([(each, each) for each in documents])

    schedule = Schedule([*rgds, *context], catalog, replace(options, lent=inputs.lent), memory)
    models = schedule.compile(rgds, stages, advance)
    analysis = Analysis(inputs, catalog, models, schedule.results, models=schedule.models)
    findings = [with_schema_source(f, catalog) for each in analysis.rgds for f in each.findings]
    findings += unknown_kinds(analysis.rgds, catalog, options)
    unknown_kinds([schedule.models[each] for each in context], catalog, options)  # for `render`
    of_crds = {}
    verdicts = [_verdict(compiled.rgd.document, compiled.verdict) for compiled in analysis.rgds]
    for document, result in (memory.judged(crds, judge) if memory else judge(crds)).items():
        found = [result] if isinstance(result, Finding) else result
        certain = [finding for finding in found if not document.is_unknown(finding.span)]
        is_partial = len(certain) < len(found)
        of_crds[document] = certain
        verdicts.append(_verdict(document, verdict_of(certain, is_partial)))
    findings += weighed(of_crds, inputs, analysis.rgds)
    # Late, since what they need is then there: `Batch` imports it while clingo works.
    from kro_logic.model.instances import check_instances
    from kro_logic.model.repository import repository_findings

    with phase("check instances"):
        instance_findings, instance_verdicts = check_instances(analysis, options)
    with phase("check the repository"):
        findings += instance_findings + repository_findings(analysis, options)
    analysis.findings = inputs.findings + catalog.findings + findings
    analysis.verdicts = verdicts + instance_verdicts
    return analysis


def _judge_files(documents: list[Document], options: Options) -> list[list[Finding]]:
    from kro_logic.model.crds import CrdSubject, judge_crds

    with phase("judge CRDs"):
        return judge_crds([CrdSubject.of_file(document) for document in documents], options)


def _verdict(document: Document, verdict: Verdict) -> DocumentVerdict:
    return DocumentVerdict(document.file, document.line, document.kind, document.name, verdict)
