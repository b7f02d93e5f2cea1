"""The schema behind each kind that RGDs use, some of which other RGDs define."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kro_logic.base.findings import Finding, Related, Span
from kro_logic.base.json_data import mapping_at, text_at
from kro_logic.base.names import group_of
from kro_logic.base.options import Options
from kro_logic.base.terminal import counted
from kro_logic.catalog.lookup import Ambiguous, Catalog
from kro_logic.model.compiled import Model
from kro_logic.model.facts.rgd import Kinds
from kro_logic.project.inputs import Inputs
from kro_logic.rulebook.checks import word
from kro_logic.schema import bundled
from kro_logic.schema.kinds import KindKey, KindSchema
from kro_logic.source.document import Document
from kro_logic.source.rgd import Resource, Rgd

Provided = Mapping[Document, KindSchema]

_OBSOLETE = "apiextensions.k8s.io/v1beta1"


def kinds_of(rgd: Rgd, catalog: Catalog, provided: Provided) -> Kinds:
    kinds: dict[KindKey, KindSchema | Sequence[KindKey] | None] = {}
    for resource in rgd.resources:
        key = resource.api_version, resource.kind
        found = catalog.lookup(*key, rgd.document.file)
        if found is None:
            kinds[key] = catalog.similar(*key)
        elif isinstance(found, Document):
            kinds[key] = provided.get(found)
        else:
            kinds[key] = found if isinstance(found, KindSchema) else None
    return kinds


def providers_of(rgd: Rgd, catalog: Catalog) -> dict[KindKey, Document]:
    """The RGDs that define the kinds of this one's resources."""
    keys = ((each.api_version, each.kind) for each in rgd.resources)
    found = {key: catalog.lookup(*key, rgd.document.file) for key in keys}
    return {key: each for key, each in found.items() if isinstance(each, Document)}


def unknown_kinds(rgds: Sequence[Model], catalog: Catalog, options: Options) -> list[Finding]:
    """One finding for each missing or ambiguous kind. Every RGD that uses the kind gets it too."""
    uses: dict[tuple[KindKey, Ambiguous | None], list[tuple[Model, Span]]] = defaultdict(list)
    for compiled in filter(lambda each: each.is_partial, rgds):
        document = compiled.rgd.document
        for position, resource in enumerate(compiled.rgd.resources):
            key = resource.api_version, resource.kind
            found = catalog.lookup(*key, document.file)
            tie = found if isinstance(found, Ambiguous) else None
            if tie or position in compiled.missing:
                span = _kind_span(document, resource)
                if not document.is_unknown(span):
                    uses[key, tie].append((compiled, span))
    findings = []
    for (key, tie), places in uses.items():
        (first, span), *others = sorted(places, key=lambda place: place[1])
        message = "ambiguous_schema" if tie else "missing_schema"
        if not tie and any(
            _kind_of(each.body) == _unversioned(key) for each in first.rgd.resources
        ):
            message = "installs_own_crd"
        finding = word(message, span, first.rgd.name, api_version=key[0], kind=key[1])
        related = [Related(at, "defined here") for at in (tie.places if tie else ())]
        related += [Related(at, "also used here") for _, at in others]
        finding = replace(finding, related=tuple(related))
        if not tie:
            guesses = [f"did you mean `{kind}` in `{api}`?" for api, kind in catalog.similar(*key)]
            guesses += [
                f"Kubernetes {version} has this kind; see `--kubernetes-version`"
                for version in bundled.kubernetes_versions()
                if key in bundled.kind_entries(version)
            ][:1]
            severity = "warning" if options.may_lack_schema(*key) else finding.severity
            finding = replace(finding, severity=severity, help=(*guesses, *finding.help))
        for compiled in dict.fromkeys(compiled for compiled, _ in places):
            compiled.findings.append(finding)
        findings.append(finding)
    return findings


def with_schema_source(finding: Finding, catalog: Catalog) -> Finding:
    """The fault may lie with the schema, such as an old copy of a CRD."""
    if not (finding.against and (span := catalog.source(finding.against, finding.span.file))):
        return finding
    span = span._replace(end_column=max(span.end_column, 2))  # so that a JSON file is shown too
    source = Related(span, f"the schema of `{finding.against[1]}` comes from here")
    return replace(finding, related=(*finding.related, source))


def weighed(
    of_crds: Mapping[Document, list[Finding]], inputs: Inputs, rgds: Sequence[Model]
) -> Iterator[Finding]:
    """Beside RGDs, a CRD that only a walk found and that none of them uses fails no run."""
    used = {_unversioned(key) for compiled in rgds for key in compiled.kinds}
    obsolete = []
    for crd, findings in of_crds.items():
        if not rgds or inputs.is_named(crd.file) or _kind_of(crd.data) in used:
            yield from findings
        elif crd.api_version == _OBSOLETE:
            obsolete.append(crd.span(("apiVersion",)))
        else:
            for each in findings:
                is_refusal = each.category == "refusal"
                yield replace(each, severity="warning") if is_refusal else each
    if obsolete:
        finding = word("obsolete_crds", obsolete[0], count=counted(len(obsolete), "CRD"))
        yield replace(finding, related=tuple(Related(at, "also obsolete") for at in obsolete[1:]))


def _kind_of(crd: object) -> tuple[str, str]:
    spec = mapping_at(crd, "spec")
    return text_at(spec, "group"), text_at(spec.get("names"), "kind")


def _unversioned(key: KindKey) -> tuple[str, str]:
    return group_of(key[0]), key[1]


def _kind_span(document: Document, resource: Resource) -> Span:
    return document.span((*resource.body_path, "kind"))
