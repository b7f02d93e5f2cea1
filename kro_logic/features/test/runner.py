"""Running tests: render each instance, and hold the result against what is expected."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from kro_logic.base.findings import Finding, Span
from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Path
from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import is_built
from kro_logic.features.render.preparation import obstacles, unreadable_inputs, verdicts_only
from kro_logic.features.render.report import RenderedResource, Rendering
from kro_logic.features.test import snapshots
from kro_logic.features.test.branches import Branch, Watching
from kro_logic.features.test.cases import Case, ResourceExpectation
from kro_logic.features.test.comparison import difference, projected
from kro_logic.features.test.concealing import concealed, salt_of
from kro_logic.model.analysis import Analysis
from kro_logic.model.scheduling import ExactMemory, Memory
from kro_logic.report.secrets import secrets_in
from kro_logic.report.sources import Sources
from kro_logic.rulebook.checks import spelling_hint
from kro_logic.runtime.cluster import Cluster
from kro_logic.runtime.objects import identity
from kro_logic.schema.kinds import KindKey
from kro_logic.source.document import Document

Coverage = dict[tuple[str, int], set[Branch]]  # by the place of an RGD


def place_of(rgd: Document) -> tuple[str, int]:
    return os.path.realpath(rgd.file), rgd.line


class Failure(NamedTuple):
    span: Span
    message: str
    detail: str = ""  # a diff, or the reason behind a state


class Result(NamedTuple):
    case: Case
    failures: list[Failure]
    findings: list[Finding]  # errors that the test did not expect
    updated: bool = False  # its snapshot was written

    @property
    def passed(self) -> bool:
        return not self.failures and not self.findings


class Runner:
    """Tests that name the same RGDs share one analysis, and no RGD is compiled twice."""

    def __init__(
        self, options: Options, *, update: bool = False, memory: Memory | None = None
    ) -> None:
        self._options = options
        self._update = update
        self.memory = memory or ExactMemory()
        self.taken: Coverage = {}
        self._notices: list[str] = []
        self._gaps: list[Finding] = []
        self._renderers: dict[tuple[object, ...], Watching] = {}

    @property
    def notices(self) -> list[str]:
        of_analyses = (
            notice for each in self._renderers.values() for notice in each.analysis.notices
        )
        return list(dict.fromkeys((*of_analyses, *self._notices)))

    @property
    def unread(self) -> list[Finding]:
        """What could not be read or checked among the tests' RGDs."""
        analyses = (each.analysis for each in self._renderers.values())
        return [*chain(*map(unreadable_inputs, analyses)), *self._gaps]

    def run(self, cases: Sequence[Case]) -> list[Result]:
        if len(named := dict.fromkeys(case.rgds for case in cases)) > 1:
            # One batch of them all costs far less than one for each test file.
            verdicts_only([*dict.fromkeys(chain(*named))], self._options, memory=self.memory)
        return list(map(self._placed, map(self._run, cases)))

    @property
    def sources(self) -> Sources:
        """The builds that the tests have read."""
        texts = (each.analysis.inputs.texts for each in self._renderers.values())
        return Sources(
            {file: text for each in texts for file, text in each.items() if is_built(file)}
        )

    def _placed(self, result: Result) -> Result:
        placing = self.sources.placing if result.findings and self._options.build else None
        return result._replace(findings=placing.findings(result.findings)) if placing else result

    def _run(self, case: Case) -> Result:
        renderer = self._renderer(case)
        case = case._replace(instance=_with_heading(case.instance, renderer.analysis))
        if not renderer.analysis.rgd_of(case.instance):  # the project may have it
            renderer = self._renderer(case, (case.instance.api_version, case.instance.kind))
        compiled = renderer.analysis.rgd_of(case.instance)
        if compiled is None:
            return Result(case, [_no_rgd(case)], [])
        namespace = identity(case.instance.data).namespace or "default"
        cluster = Cluster(case.cluster, namespace)
        (rendering, _), taken = renderer.watch(
            case.instance, compiled, cluster, case.assume_ready, case.recursive
        )
        for document, branches in taken.items():
            self.taken.setdefault(place_of(document), set()).update(branches)
        errors = [each for each in rendering.all_findings if each.severity == "error"]
        if compiled.verdict == "refused":
            # Otherwise a test that expects a refusal would pass for the wrong reason.
            message = f"kro refuses the RGD `{compiled.rgd.name}`"
            return Result(case, [Failure(case.instance.span(("kind",)), message)], errors)
        self._gaps += (each for each in obstacles(compiled) if each.severity != "error")
        failures = list(_Expectations(case, rendering).failures(errors))
        if failures and rendering.outcome != "refused":
            failures += _unread_objects(case, cluster)
        result = Result(case, failures, _unexpected(case, errors))
        return self._with_snapshot(result, rendering) if case.expect.get("snapshot") else result

    def _renderer(self, case: Case, *wanted: KindKey) -> Watching:
        if (key := (*case.rgds, *wanted)) not in self._renderers:
            analysis = verdicts_only(case.rgds, self._options, *wanted, memory=self.memory)
            self._renderers[key] = Watching(analysis)
        return self._renderers[key]

    def _with_snapshot(self, result: Result, rendering: Rendering) -> Result:
        file, actual = result.case.snapshot_file, snapshots.snapshot_of(rendering)
        span = result.case.source.span((*result.case.path, "expect", "snapshot"))
        stored = snapshots.read(file)
        salt, secrets = salt_of(stored), frozenset(secrets_in([actual, result.case.cluster]))
        # The first snapshots held Secrets in the clear, and no diff may show those either.
        of_both = secrets.union(secrets_in(stored))
        before = concealed(stored, of_both, salt)
        change = difference(before, concealed(actual, of_both, salt), sort_keys=True)
        if self._update and result.passed and (change or before != stored):
            try:
                snapshots.write(file, concealed(actual, secrets, salt))
            except UsageError as error:
                return result._replace(failures=[Failure(span, str(error))])
            return result._replace(updated=True)
        if before != stored:
            self._notices.append(f"`{file}` holds a Secret's value; `--update` puts a digest there")
        if not change:
            return result
        advice = "`--update` writes it once the test's other expectations hold"
        if os.path.exists(file):
            failure = Failure(span, f"the snapshot `{file}` differs; {advice}", change)
        else:
            failure = Failure(span, f"there is no snapshot `{file}`; {advice}")
        return result._replace(failures=[*result.failures, failure])


class _Expectations:
    def __init__(self, case: Case, rendering: Rendering) -> None:
        self._case = case
        self._rendering = rendering

    def failures(self, errors: list[Finding]) -> Iterator[Failure]:
        expect, rendering = self._case.expect, self._rendering
        if (outcome := expect.get("outcome", rendering.outcome)) != rendering.outcome:
            reasons = (each.reason for each in rendering.resources.values() if each.reason)
            message = f"the instance is {rendering.outcome}, not {outcome}"
            yield self._failure(("outcome",), message, "\n".join(reasons))
        for position, text in enumerate(expect.get("errors", ())):
            if not any(_mentions(finding, text) for finding in errors):
                others = "\n".join(finding.message for finding in errors)
                yield self._failure(("errors", position), f"no error mentions `{text}`", others)
        if rendering.outcome == "refused":
            for key in sorted(expect.keys() & {"resources", "status", "conditions"}):
                yield self._failure((key,), f"a refused instance has no {key}")
            return
        for name, expected in expect.get("resources", {}).items():
            if name in rendering.resources:
                yield from self._resource(name, rendering.resources[name], expected)
            else:
                hint = spelling_hint(name, rendering.resources)
                yield self._failure(("resources", name), f"the RGD has no resource `{name}`{hint}")
        status = {**rendering.status, "state": rendering.state}
        yield from self._subset(("status",), "the status", status, expect.get("status", {}))
        conditions = {condition["type"]: condition for condition in rendering.conditions}
        for name, subset in expect.get("conditions", {}).items():
            at = "conditions", name
            if name in conditions:
                yield from self._subset(at, f"the condition `{name}`", conditions[name], subset)
            elif subset is not None:
                hint = spelling_hint(name, conditions)
                yield self._failure(at, f"there is no condition `{name}`{hint}")

    def _resource(
        self, name: str, actual: RenderedResource, expected: ResourceExpectation
    ) -> Iterator[Failure]:
        at, why = ("resources", name), actual.reason or ""
        state = expected.get("state") or "rendered"
        if actual.state != state:
            yield self._failure(at, f"`{name}` is {actual.state}, not {state}", why)
            return
        if expected.get("ready") not in (None, actual.ready):
            message = f"`{name}` is {'ready' if actual.ready else 'not ready'}"
            yield self._failure((*at, "ready"), message, why)
        if expected.get("count") not in (None, count := len(actual.objects)):
            message = f"the count of `{name}` is {count}, not {expected['count']}"
            yield self._failure((*at, "count"), message)
        if (objects := expected.get("objects")) is not None:
            yield from self._subset((*at, "objects"), f"`{name}`", actual.objects, objects)
        if (single := expected.get("object")) is None:
            return
        if count == 1:
            yield from self._subset((*at, "object"), f"`{name}`", actual.objects[0], single)
        else:
            yield self._failure((*at, "object"), f"`{name}` has {count} objects, not one")

    def _subset(self, at: Path, what: str, actual: Json, expected: Json) -> Iterator[Failure]:
        if difference(expected, found := projected(actual, expected)):
            secrets = frozenset(
                secrets_in([snapshots.snapshot_of(self._rendering), self._case.cluster])
            )
            salt = salt_of(None)
            change = difference(*(concealed(each, secrets, salt) for each in (expected, found)))
            yield self._failure(at, f"{what} differs", change)

    def _failure(self, at: Path, message: str, detail: str = "") -> Failure:
        return Failure(self._case.source.span((*self._case.path, "expect", *at)), message, detail)


def _unread_objects(case: Case, cluster: Cluster) -> list[Failure]:
    """A misspelt name or namespace there is a likely cause of a failure, and hard to see."""
    unread = [str(identity(data)) for data in case.cluster if not cluster.has_served(data)]
    span = case.source.span((*case.path, "cluster"))
    message = "these objects stood for nothing that was rendered or referred to"
    return [Failure(span, message, "\n".join(unread))] if unread else []


def _mentions(finding: Finding, text: str) -> bool:
    return text == finding.rule or text.replace("`", "") in finding.message.replace("`", "")


def _unexpected(case: Case, errors: list[Finding]) -> list[Finding]:
    """An error fails a test unless `errors` mentions it, or a bad outcome is all that is asked."""
    if "errors" not in case.expect and case.expect.get("outcome") in ("failed", "refused"):
        return [error for error in errors if error.category == "input"]  # not kro's doing
    texts = case.expect.get("errors", ())
    return [error for error in errors if not any(_mentions(error, text) for text in texts)]


def _with_heading(instance: Document, analysis: Analysis) -> Document:
    """An instance may leave out its name, and as much of its type as only one RGD fits."""
    types = {
        (each.rgd.api_version, each.rgd.kind)
        for each in analysis.rgds
        if instance.kind in ("", each.rgd.kind)
        and instance.api_version in ("", each.rgd.api_version)
    }
    heading = dict(zip(("apiVersion", "kind"), *types, strict=True)) if len(types) == 1 else {}
    data = {**heading, **instance.data}
    if isinstance(metadata := data.get("metadata") or {}, dict):
        data["metadata"] = {"name": "test", **metadata}
    return instance.holding(data)


def _no_rgd(case: Case) -> Failure:
    instance, places = case.instance, ", ".join(f"`{path}`" for path in case.rgds)
    message = f"no single RGD in {places} defines `{instance.kind}` of `{instance.api_version}`"
    if not (instance.kind and instance.api_version):
        message = f"no single RGD in {places} fits this instance; give its `apiVersion` and `kind`"
    return Failure(instance.span(("kind",)), message, "`rgds` lists the files and folders to read")
