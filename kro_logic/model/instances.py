"""Check the instances in a run against the CRDs of their RGDs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from kro_logic.base.findings import DocumentVerdict, Finding, Fix, Related, Verdict
from kro_logic.base.json_data import list_at, member
from kro_logic.base.json_paths import Path
from kro_logic.base.names import group_of
from kro_logic.base.options import Options
from kro_logic.catalog.lookup import Ambiguous
from kro_logic.model.analysed import Analysis
from kro_logic.model.compiled import Model
from kro_logic.rulebook.checks import closest, word
from kro_logic.schema.admission.objects import admit
from kro_logic.schema.admission.violations import Violation
from kro_logic.schema.kinds import KindSchema
from kro_logic.source.document import KRO_GROUP, Document
from kro_logic.source.rgd import SCHEMA_PATH

_GRAPH = ("kro.run/v1alpha1", "Graph")


def check_instances(
    analysis: Analysis, options: Options
) -> tuple[list[Finding], list[DocumentVerdict]]:
    by_kind = {(each.rgd.group, each.rgd.kind): each for each in analysis.models.values()}
    reported = set(analysis.rgds)
    served = cache(lambda compiled: compiled.served(options.kubernetes_version))
    findings: list[Finding] = []
    verdicts: list[DocumentVerdict] = []
    for document in analysis.inputs.documents:
        if document.is_rgd or document.is_crd or not document.kind:
            continue
        if compiled := analysis.rgd_of(document):
            found, is_whole = _judge(document, compiled, served(compiled))
            if compiled.verdict == "refused" or not (served(compiled) or compiled in reported):
                found.append(_of_refused(document, compiled, compiled in reported))
        elif unmatched := _unmatched(document, analysis, by_kind):
            found, is_whole = [unmatched], False
        else:
            continue
        certain = [finding for finding in found if not document.is_unknown(finding.span)]
        certain += filter(None, [document.escaping()])
        verdict: Verdict = "accepted" if is_whole and not found else "unknown"
        if any(finding.category == "refusal" for finding in certain):
            verdict = "refused"
        findings += certain if options.flux else (_with_flux_hint(f, document) for f in certain)
        verdicts.append(
            DocumentVerdict(document.file, document.line, document.kind, document.name, verdict)
        )
    return findings, verdicts


def _judge(
    instance: Document, compiled: Model, kind: KindSchema | None
) -> tuple[list[Finding], bool]:
    """The findings, and whether they are all that it would meet as it stands."""
    if not kind:
        return [], False
    data = instance.data
    if compiled.verdict != "accepted":  # the status schema may be incomplete
        data = {name: value for name, value in data.items() if name != "status"}
    violations = admit(data, kind).violations
    lasting = [each for each in violations if each.at_key or not instance.is_patched(each.path)]
    found = list(instance_findings(instance, compiled, lasting))
    if len(lasting) < len(violations):
        found.append(completed_elsewhere(instance))
    return found, True


def completed_elsewhere(instance: Document) -> Finding:
    return word("instance_completed", instance.span(("kind",)), instance.name)


def _of_refused(instance: Document, compiled: Model, is_reported: bool) -> Finding:
    """A note beside the RGD's own error. With the RGD outside the run, it is the only sign."""
    message = "instance_of_refused" if is_reported else "instance_of_broken"
    finding = word(message, instance.span(("kind",)), instance.name, rgd=compiled.rgd.name)
    return replace(finding, related=(_declaration(compiled, "kind"),))


def _with_flux_hint(finding: Finding, instance: Document) -> Finding:
    if finding.category != "refusal" or "${" not in instance.source(finding.span):
        return finding
    return replace(finding, help=("if Flux fills in this `${…}`, pass `--flux`",))


def instance_findings(
    instance: Document, compiled: Model, violations: list[Violation]
) -> Iterator[Finding]:
    """Word what admission found, pointing into the instance and at the RGD's declarations."""
    guesses = {violation: _guess(instance, violation) for violation in violations}
    misspelt = {(*each.path[:-1], guess) for each, guess in guesses.items() if each.at_key}
    for violation, guess in guesses.items():
        if violation.keyword == "required" and violation.path in misspelt:
            continue
        span = instance.span(violation.path, violation.at_key)
        message = "rule_limit" if violation.is_undecided else "invalid_instance"
        finding = word(message, span, instance.name, problem=violation.message)
        if violation.schema_path:
            declared = compiled.locate(violation.schema_path)
            what = "the fields are" if violation.keyword == "unknown-field" else "it is"
            finding = replace(finding, related=(Related(declared, f"{what} declared here"),))
        if guess:
            finding = _suggest(finding, instance, violation.path, guess, violation.at_key)
        elif _lacks_quotes(instance, compiled, violation):
            edit = instance.quote(violation.path)
            fix = edit and Fix("quote the value", (edit,), safe=True)
            advice = "quote the value, so that YAML reads it as a string"
            finding = replace(finding, help=(advice,), fix=fix)
        yield finding


def _lacks_quotes(instance: Document, compiled: Model, violation: Violation) -> bool:
    declared = member(compiled.root_schema, *violation.schema_path)
    is_scalar = isinstance(member(instance.data, *violation.path), int | float)
    return violation.keyword == "type" and is_scalar and (declared or "string") == "string"


def _guess(instance: Document, violation: Violation) -> str | None:
    if not violation.choices:
        return None
    written = instance.source(instance.span(violation.path, violation.at_key))
    return closest(written.strip("\"'"), violation.choices)


def _suggest(finding: Finding, document: Document, path: Path, text: str, key: bool) -> Finding:
    edit = document.edit(path, None, text, key)
    fix = Fix(f"write `{text}`", (edit,), safe=False) if edit else None
    return replace(finding, help=(f"did you mean `{text}`?", *finding.help), fix=fix)


def _declaration(compiled: Model, field: str) -> Related:
    return Related(compiled.rgd.document.span((*SCHEMA_PATH, field)), "declared here")


def _previous_versions(compiled: Model) -> list[object]:
    return [member(each, "apiVersion") for each in list_at(compiled.rgd.schema, "previousVersions")]


def _unmatched(
    document: Document, analysis: Analysis, by_kind: dict[tuple[str, str], Model]
) -> Finding | None:
    """The finding for a document that is nearly an instance; None if it is something else."""
    api_version, kind, name = document.api_version, document.kind, document.name
    group = group_of(api_version)
    namesake = by_kind.get((group, kind))
    if not namesake and group != KRO_GROUP:
        return None
    found = analysis.catalog.lookup(api_version, kind, document.file)
    if isinstance(found, Ambiguous):
        finding = word("instance_of_several", document.span(("kind",)), name, kind=kind)
        return replace(finding, related=tuple(Related(at, "defined here") for at in found.places))
    if found is not None:
        return None
    if namesake and api_version.rpartition("/")[2] in _previous_versions(namesake):
        span = document.span(("apiVersion",))
        return word("instance_of_previous", span, name, api_version=api_version)
    if not namesake and (api_version, kind) == _GRAPH:
        return word("graph_kind", document.span(("kind",)), name)
    if namesake:
        served, span = namesake.rgd.api_version, document.span(("apiVersion",))
        finding = word("unserved_version", span, name, kind=kind, given=api_version, served=served)
        finding = replace(finding, related=(_declaration(namesake, "apiVersion"),))
        return _suggest(finding, document, ("apiVersion",), served, False)
    span = document.span(("kind",))
    finding = word("instance_without_rgd", span, name, kind=kind, api_version=api_version)
    like = [other for at, other in analysis.catalog.similar(api_version, kind) if at == api_version]
    return _suggest(finding, document, ("kind",), like[0], False) if like else finding
