"""`check`: from paths to a report."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from kro_logic.base import limits
from kro_logic.base.findings import DocumentVerdict, Finding, has_error
from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import Paths, is_built, path_list
from kro_logic.base.timings import phase
from kro_logic.model.analysis import Analysis, Progress, analyse_inputs
from kro_logic.model.scheduling import ExactMemory, Memory
from kro_logic.model.stages import Stage, Stages
from kro_logic.project.config import Settings, StrPath, load_settings
from kro_logic.project.inputs import Inputs, PassedOver, read_inputs, with_texts
from kro_logic.report.outcome import Report
from kro_logic.report.sources import Sources
from kro_logic.report.summary import passed_over_counts
from kro_logic.report.triage import Triage
from kro_logic.rulebook.checks import CATEGORIES, spelling_hint
from kro_logic.rulebook.releases import resolve_releases
from kro_logic.search.stage import HAZARDS
from kro_logic.source.document import RGD_KIND

if TYPE_CHECKING:
    from kro_logic.features.admission_policies.judging import Judge
    from kro_logic.features.check.results import Results


_OF_READING = ("exclude", "flux", "clusters")  # options


def check(
    paths: Paths = ".",
    *,
    config: StrPath | bool = True,
    progress: Progress | None = None,
    **settings: object,
) -> Report:
    """Check files and folders as `kro-logic check` does.

    `settings` are the keys of `kro-logic.toml`, with underscores: `kro_version="0.9.2"`. `config`
    names that file; True looks for one, and False uses none. `progress` is told how much of the
    work is done. Raises `UsageError` where the command would exit with 2.
    """
    listed = path_list(paths)
    checker = Checker(load_settings(listed, config, **settings))
    return checker.report(checker.analyse(listed, progress))


class Checker:
    """The steps of a check, for callers that fix files or record a baseline between them."""

    def __init__(self, settings: Settings, new_baseline: bool = False) -> None:
        self.settings = settings
        self.triage = Triage(settings)
        self._policies: list[Stage[Finding]] = []
        self._judge: Judge | None = None
        self._notices: list[str] = []
        narrowing: Stages = []
        if settings.options.rules:
            from kro_logic.features.admission_policies.narrowing import Narrowing
            from kro_logic.features.policies.judging import Policies

            policies = Policies(self.triage.options)
            self._policies = [policies] if policies.loaded or policies.judge else []
            self._notices += policies.notices
            self._judge = policies.judge
            narrowing = [stage] if (stage := Narrowing(settings.options)).judge else []
        self.stages: Stages = [*narrowing, *self._policies, HAZARDS]
        self._paths: list[str] = []
        self._memory: Memory | None = None
        self._enforcer = _enforcer(settings) if settings.enforcing else None
        self.baseline = None
        if settings.baseline:
            from kro_logic.report.baseline import Baseline

            self.baseline = Baseline(settings.baseline, must_exist=not new_baseline)

    def analyse(self, paths: Sequence[StrPath], progress: Progress | None = None) -> Analysis:
        names = self._paths = path_list(paths)
        if not names:
            raise UsageError("nothing to check: the list of paths is empty")
        options = self.triage.options
        resolve_releases(options)  # a wrong option is refused before any file is read
        results = None
        if self.settings.cache and (len(names) > 1 or os.path.isdir(names[0])):
            results = _results(names, options)
        with phase("read files"):
            inputs = read_inputs(names, options, twin_of=results.twin if results else None)
        definitions = sum(each.is_rgd or each.is_crd for each in inputs.documents)
        if self.settings.cache and definitions >= limits.CACHED_FROM:
            results = self._memory = results or _results(names, options)
            results.keep_parsed(inputs.reading.files)
            analysis = self.judge(inputs, results, progress)
            results.save()
        else:
            analysis = self.judge(inputs, None, progress)
        analysis.notices += self._notices
        if not analysis.verdicts and not has_error(analysis.findings):
            raise UsageError(_nothing_to_check(names, analysis))
        return analysis

    def reanalyse(self, earlier: Analysis, texts: dict[str, str]) -> Analysis:
        """As if some of the files held other text."""
        self._memory = self._memory or ExactMemory()  # so that it costs what has changed
        return self.judge(with_texts(earlier.inputs, texts), self._memory)

    def judge(
        self, inputs: Inputs, memory: Memory | None = None, progress: Progress | None = None
    ) -> Analysis:
        options = self.triage.options
        analysis = analyse_inputs(inputs, options, progress, self.stages, memory, self._rendered)
        if any(finding.demand for finding in analysis.findings):
            from kro_logic.features.check.reliance import without_breaking_fixes

            analysis.findings = without_breaking_fixes(analysis)
        return analysis

    def _rendered(self, analysis: Analysis, release: str) -> list[Finding]:
        instances = [
            each
            for each in analysis.inputs.documents
            if not (each.is_rgd or each.is_crd or each.is_bare_status) and analysis.rgd_of(each)
        ]
        denied = []
        if self._judge:
            from kro_logic.features.admission_policies.instances import committed_denials

            denied = list(committed_denials(self._judge, analysis, instances))
        wanted = map(self.triage.rules.__getitem__, self.triage.selected if instances else ())
        if not any(rule.stage == "render" and rule.category != "input" for rule in wanted):
            return denied
        from kro_logic.features.render.foresight import committed_findings

        with phase("render instances"):
            options = replace(self.settings.options, kro_versions=(release,))
            return denied + committed_findings(analysis, instances, options)

    def report(self, analysis: Analysis, with_baseline: bool = True) -> Report:
        # A file that only lent a definition was not checked, and keeps its place in a baseline.
        inputs = analysis.inputs
        lent = inputs.lent
        sources = Sources(
            {f: text for f, text in inputs.texts.items() if f not in lent or is_built(f)}
        )
        documents = sorted([*_verdicts(analysis), *analysis.inputs.unread])
        findings = [*analysis.findings, *chain(*map(analysis.results_of, self._policies))]
        if self.settings.options.flux:
            from kro_logic.project.flux import with_escaped_help

            findings = with_escaped_help(findings, analysis.inputs.documents)
        report = replace(
            self.triage.report(findings, sources, documents),
            passed_over=_passed_over(analysis),
            notices=(*self.settings.notices, *analysis.notices),
            kro_versions=tuple(resolve_releases(self.settings.options)[0]),
            contrasts=analysis.contrasts,
        )
        if placing := sources.placing:
            contrasts = {placing.home(*at)[:2]: each for at, each in report.contrasts.items()}
            # What else a build applies has been passed over with its source.
            passed_over = tuple(each for each in report.passed_over if not is_built(each.file))
            report = replace(report, contrasts=contrasts, passed_over=passed_over)
        if self.baseline and with_baseline:
            report = self.baseline.apply(report, self.triage.complete)
        if enforcer := self._enforcer:
            from kro_logic.features.check.enforcing import with_enforced

            options = enforcer.triage.options
            if any(getattr(options, k) != getattr(self.settings.options, k) for k in _OF_READING):
                inputs = read_inputs(self._paths, options, texts=dict(inputs.texts))
            enforced = enforcer.report(enforcer.judge(inputs))
            report = with_enforced(report, enforced, options.select)
        return report


def _results(paths: list[str], options: Options) -> Results:
    from kro_logic.features.check.results import Results  # which one small file does without

    return Results(paths, options)


def _enforcer(settings: Settings) -> Checker:
    from kro_logic.project.admission_policies import known_rules

    assert settings.enforcing
    known = {*known_rules(settings.enforcing), *CATEGORIES}
    for name in (each for each in settings.enforcing.select if each not in known):
        raise UsageError(
            f"no rule `{name}` to enforce{spelling_hint(name, known)}\n"
            "help: a policy must be loaded by `--rules`, since the repository can change its own"
        )
    if "policy" in settings.enforcing.select and not settings.enforcing.rules:
        raise UsageError("no policy to enforce; load some with `--rules`")
    return Checker(Settings(settings.enforcing, fail_on=settings.enforced_from))


def _verdicts(analysis: Analysis) -> list[DocumentVerdict]:
    """An RGD under its former kind, or a misspelt one, is reported as the RGD that it is."""
    documents = (each.rgd.document for each in analysis.rgds)
    misnamed = {(each.file, each.line, each.kind) for each in documents if each.kind != RGD_KIND}
    return [
        each._replace(kind=RGD_KIND) if each[:3] in misnamed else each for each in analysis.verdicts
    ]


def _passed_over(analysis: Analysis) -> tuple[PassedOver, ...]:
    judged = {(verdict.file, verdict.kind, verdict.name) for verdict in analysis.verdicts}
    others = [
        PassedOver(document.file, "other document", document.line)
        for document in analysis.inputs.documents
        if (document.file, document.kind, document.name) not in judged
    ]
    everything = analysis.inputs.passed_over + analysis.inputs.unparsable + others
    return tuple(sorted(everything, key=lambda each: (each.file, each.line or 0)))


def _nothing_to_check(paths: list[str], analysis: Analysis) -> str:
    where = ", ".join(f"`{path}`" for path in paths[:3]) + ", ..." * (len(paths) > 3)
    lines = [f"nothing to check: no RGD or CRD in {where}"]
    if passed_over := _passed_over(analysis):
        lines.append(f"note: passed over {passed_over_counts(passed_over)}")
    lines += [f"help: {text}" for finding in analysis.findings for text in finding.help]
    return "\n".join(dict.fromkeys(lines))
