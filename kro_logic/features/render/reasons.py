"""Wording what a run found, at the place in the RGD that is behind it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from kro_logic.base.findings import Finding, Related, Span
from kro_logic.base.json_paths import Path, spelt
from kro_logic.base.names import LABEL_VALUE
from kro_logic.cel.syntax import Expr
from kro_logic.rulebook.checks import word
from kro_logic.runtime.objects import NAME, Identity, identity, untextual_label
from kro_logic.runtime.prepared import INSTANCE, expressions
from kro_logic.runtime.reconciling import Run
from kro_logic.runtime.results import Cause, Object, ResourceResult
from kro_logic.runtime.sampling import (
    PLACES,
    certain_violations,
    has_sampled_identity,
    holds_a_sample,
    may_be_a_samples_fault,
)
from kro_logic.runtime.waits import is_steered, may_resolve, unbound_resource
from kro_logic.schema.admission.objects import Violation
from kro_logic.source.rgd import Resource, Site

_LONGEST_QUOTE = 80
_ABSENCES = ("no_key", "no_index", "unbound")
_UNCHECKED = "a sample stands for the cluster's value here, so what follows is not checked"
_STEERED = "whether kro gets here depends on values in the cluster"
_SAMPLE_ADVICE = "a sample from `--assume-ready` may be the cause; give the real object as an input"


class Reasons:
    """`sampled` is for a run in which samples stand for what the cluster would supply.

    `foreseen` gathers, of all that was worded, what keeps the instance from ever working: an error
    where that is certain, a warning where the cluster has a say, a note where samples hide it.
    """

    def __init__(self, run: Run, *, sampled: bool) -> None:
        self.foreseen: list[Finding] = []
        self.blamed: dict[Span, Path] = {}  # for a place in the RGD, the instance's field behind it
        self.waits = False  # whether a resource or a status field does
        self.instance = identity(run.instance)
        self._sampled = sampled
        self.run = run
        self._runtime = run.runtime
        self._document = run.runtime.rgd.document

    def finding(self, cause: Cause) -> Finding:
        self.waits |= cause.effect == "waiting"
        if cause.effect == "waiting" and cause.error == "no_key" and cause.site and cause.node:
            cause = cause._replace(node=self.run.outlook.awaited(cause.site, cause.node))
        other = cause.other or unbound_resource(self.run, cause) or ""
        state = self.run.resource(other).state if other else ""
        finding = word(
            self._message(cause),
            self._span(cause),
            self._runtime.rgd.name,
            subject=_subject(cause),
            resource=cause.resource,
            other=other,
            state={"rendered": "not ready", "failed": "not rendered"}.get(state, state),
            value=_quoted(cause),
            detail=cause.detail,
            object=f"`{cause.detail}`",
        )
        if cause.because:
            origin = Related(self._span(cause.root), "because of this")
            return replace(finding, related=(origin,))
        is_doubted = cause.effect == "failed" and may_be_a_samples_fault(self.run, cause)
        if finding.severity == "error" and not is_doubted:
            self._blame(finding.span, cause.site, cause.node)
            return self._foresee(finding, cause.resource, cause.site, cause.node)
        if is_doubted or (cause.effect == "waiting" and cause.resource and self._sampled):
            doubt = replace(finding, severity="note", help=(_UNCHECKED,), undecided=True)
            if is_doubted and (value := _quoted(cause)):
                doubt = replace(doubt, message=f"{doubt.message} (with a sample in `{value}`)")
            self.foreseen.append(doubt)
        return replace(finding, help=(*finding.help, _SAMPLE_ADVICE)) if is_doubted else finding

    def objects(self, *, certain: bool = False) -> Iterator[tuple[Identity, Resource]]:
        """What the run applies. With `certain`, only that in which the cluster has no say."""
        for name, result in self.run.resources().items():
            resource = self._runtime.resources[name]
            if certain and (has_sampled_identity(self.run, resource) or is_steered(self.run, name)):
                continue
            yield from ((each, resource) for each in self.run.identities(resource, result.objects))

    def _foresee(
        self, finding: Finding, resource: str, site: Site | None = None, node: Expr | None = None
    ) -> Finding:
        if self._document.is_unknown(finding.span):
            return finding
        if is_steered(self.run, resource, site, node):
            advice = (_STEERED, *finding.help)
            self.foreseen.append(replace(finding, severity="warning", help=advice))
        else:
            self.foreseen.append(finding)
        return finding

    def _blame(self, span: Span, site: Site | None, node: Expr | None = None) -> None:
        """If the expression reads one field of the instance, and no other."""
        reads = self._runtime.reads.at(site, node or site.expr) if site and site.expr else []
        paths = {each.path for each in reads if each.root == INSTANCE}
        if len(paths) == 1:
            path = paths.pop()  # of any item, as far as its list
            self.blamed[span] = tuple(s for s in path[: (*path, None).index(None)] if s is not None)

    def invalid_objects(self, result: ResourceResult) -> Iterator[Finding]:
        """What a sample may have caused is not held against the RGD."""
        resource = self._runtime.resources[result.id]
        reported = set()
        for data in result.objects:
            for violation in certain_violations(self.run, resource, data):
                # The items of a collection tend to repeat one mistake.
                if (mistake := (violation.path, violation.keyword)) not in reported:
                    reported.add(mistake)
                    finding = self._invalid(resource, data, violation)
                    finding = replace(finding, against=(resource.api_version, resource.kind))
                    self._blame(finding.span, _site_at(resource, violation.path))
                    yield self._foresee(finding, result.id)
        if resource.external and not all(identity(each).name for each in result.observed or ()):
            span, owner = self.span_within(resource, NAME), self._runtime.rgd.name
            if not holds_a_sample(self.run, resource, NAME):
                yield self._foresee(
                    word("nameless_reference", span, owner, id=result.id), result.id
                )

    def lost_labels(self, result: ResourceResult) -> Iterator[Finding]:
        resource = self._runtime.resources[result.id]
        for data, field in product(result.objects, self._runtime.stamped):
            if (key := untextual_label(data, field)) is not None:
                span = self.span_within(resource, ("metadata", field, key))
                name, named = self._runtime.rgd.name, f"`{identity(data)}`"
                finding = word("labels_lost", span, name, object=named, tag=field[:-1], key=key)
                is_doubted = holds_a_sample(self.run, resource, ("metadata", field, key))
                yield finding if is_doubted else self._foresee(finding, result.id)

    def overlong_name(self) -> Iterator[Finding]:
        """kro labels every object that it applies with the instance's name."""
        name, owner = self.instance.name, self._runtime.rgd.name
        if (problem := LABEL_VALUE.problem(name)) and NAME not in self.run.placeholders:
            span = self._document.span(("spec", "resources"))
            finding = word("name_unfit_for_label", span, owner, name=name, problem=problem)
            yield self._foresee(finding, "")

    def span_within(self, resource: Resource, path: Path, key: bool = False) -> Span:
        """The expression behind a part of the object, or else that part of the template."""
        if site := _site_at(resource, path):
            return self._document.span(site.path)
        return self._document.span((*resource.body_path, *path), key=key)

    def _invalid(self, resource: Resource, data: Object, violation: Violation) -> Finding:
        return word(
            "restless_object" if violation.keyword == "unsettled" else "invalid_object",
            self.span_within(resource, violation.path, violation.at_key),
            self._runtime.rgd.name,
            object=f"`{identity(data)}`",
            problem=violation.message,
        )

    def _message(self, cause: Cause) -> str:
        if cause.effect == "skipped":
            return "skipped_with_dependency" if cause.because else "skipped_by_condition"
        if cause.effect == "failed":
            if cause.error in _ABSENCES:
                return "fails_on_absent_value"
            return "fails_with_dependency" if cause.because else f"fails_on_{cause.reason}"
        if cause.because:
            return "waits_for_dependency"
        if cause.reason == "not_found":
            return "waits_for_object"
        role = cause.site.role if cause.site else ""
        if name := unbound_resource(self.run, cause):
            if role == "ready_when":
                return "stalls_on_selector"
            is_skipped = self.run.resource(name).state == "skipped"
            return "left_out_with_resource" if is_skipped else "waits_for_dependency"
        if cause.reason == "condition_false":
            return "waits_for_condition" if may_resolve(self.run, cause) else "stalls_on_condition"
        if cause.error not in _ABSENCES:
            return "stalls_on_quoted_phrase"
        if may_resolve(self.run, cause):
            assert cause.site and cause.node
            is_awaited = self.run.outlook.of_value("from_cluster", cause.site, cause.node)
            return "waits_for_value" if is_awaited else "waits_in_fallback"
        return "stalls_on_value" if cause.resource else "never_set"

    def _span(self, cause: Cause) -> Span:
        if cause.site:
            offsets = (cause.node.start, cause.node.end) if cause.node else None
            return self._document.span(cause.site.path, offsets=offsets)
        body = self._runtime.resources[cause.resource].body_path
        return self._document.span((*body, *PLACES.get(cause.reason, ())))


def _subject(cause: Cause) -> str:
    if not cause.resource:
        return f"`{spelt(cause.site.path[2:] if cause.site else ('status',))}`"
    name = f"`{cause.resource}`" if cause.item is None else f"`{cause.resource}[{cause.item}]`"
    is_readiness = cause.site and cause.site.role == "ready_when"
    if is_readiness and cause.reason != "condition_false" and not cause.because:
        return f"the readiness of {name}"
    return name


def _quoted(cause: Cause) -> str:
    if not (cause.site and cause.node):
        return ""
    text = " ".join(cause.site.text[cause.node.start : cause.node.end].split())
    return text if len(text) <= _LONGEST_QUOTE else f"…{text[-_LONGEST_QUOTE:]}"


def _site_at(resource: Resource, path: Path) -> Site | None:
    """The expression whose value is, or holds, this part of the object."""
    whole = (*resource.body_path, *path)
    return next((s for s in expressions(resource.fields) if whole[: len(s.path)] == s.path), None)
