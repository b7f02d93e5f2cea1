"""What the inputs lack, taken from their project, and which of them are meant as instances."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import pairwise

from kro_logic.base.findings import DocumentVerdict, Finding, Fix, Related, Span
from kro_logic.base.json_data import mapping_at
from kro_logic.base.names import group_of
from kro_logic.base.options import Options
from kro_logic.base.spelling import is_slip
from kro_logic.catalog.definitions import own_definition
from kro_logic.catalog.lookup import Catalog, used_kinds
from kro_logic.catalog.schema_files import KeptFiles, pulled_folders
from kro_logic.project.inputs import Inputs, Reading
from kro_logic.project.mistakes import separator
from kro_logic.project.sorting import Sorted
from kro_logic.rulebook.checks import word
from kro_logic.schema import bundled
from kro_logic.schema.kinds import KindKey
from kro_logic.source.document import KRO_GROUP, RGD_KIND, Document
from kro_logic.source.lines import lines_of
from kro_logic.source.rgd import SCHEMA_PATH, Rgd

_NESTED_KIND = re.compile(r"(?m)^[ \t\xa0+]{2,}kind:[ \xa0]*(\w+)")


def in_context(
    inputs: Inputs, options: Options, kept: KeptFiles | None = None
) -> tuple[Inputs, Catalog]:
    """The inputs with their `context`, less the near misses of a kind, which become errors."""
    kept = {} if kept is None else kept
    inputs, catalog = replace(inputs), Catalog([*inputs.documents, *inputs.context], options, kept)
    known = {*bundled.kind_entries(options.kubernetes_version), *_defined(inputs.documents)}
    known.update(bundled.kro_entries(options.kro_versions[0]))
    objects = [each for each in inputs.documents if not (each.is_rgd or each.is_crd)]
    doubted = (heading[:2] for doubt in inputs.doubts for heading, _ in doubt.headings)
    strange = {
        *((each.api_version, each.kind) for each in objects),
        *doubted,
        *inputs.wanted,
    } - known
    broken: dict[str, Span] = {}
    if not inputs.context and (strange or _lacking(inputs.documents, catalog)):
        inputs.context, texts, broken = _needed(inputs.reading, inputs, strange, catalog)
        inputs.texts = texts | inputs.texts
        documents = [*inputs.documents, *inputs.context]
        catalog = Catalog(documents, options, kept) if inputs.context else catalog
        if _lacking(documents, catalog):
            own = pulled_folders(each.file for each in documents)
            if more := [at for at in pulled_folders(inputs.reading.others) if at not in own]:
                catalog = Catalog(
                    documents, replace(options, schemas=(*options.schemas, *more)), kept
                )
    _report_near_misses(inputs, catalog, known, broken, options)
    return inputs, catalog


def _report_near_misses(
    inputs: Inputs, catalog: Catalog, known: set[KindKey], broken: dict[str, Span], options: Options
) -> None:
    rgds = [Rgd(each) for each in (*inputs.documents, *inputs.context) if each.is_rgd]
    foreign = known - {(rgd.api_version, rgd.kind) for rgd in rgds}
    # Another version of an RGD's own kind is certain to be refused, which admission reports.
    defined = {(rgd.group, rgd.kind) for rgd in rgds}

    @cache
    def meant(key: KindKey) -> Rgd | None:
        if key in foreign:
            return None
        built_in = bundled.kind_entries(options.kubernetes_version)
        # No CRD adds a kind to a built-in group, so such an `apiVersion` was copied from elsewhere.
        if any(key[0] == at for at, _ in built_in) and all(key[1] != k for _, k in built_in):
            key = "", key[1]
        return next((rgd for rgd in rgds if _resembles(key, rgd)), None)

    inputs.settle(lambda heading: meant(heading[:2]) is not None)
    # A heading with nothing below it has lost the rest to a stray `---`, and says whose that is.
    cut = {each.file for each in inputs.documents if each.data.keys() == {"apiVersion", "kind"}}
    missed, in_run = {}, cache(lambda: _broken_kinds(inputs))
    for each in inputs.documents:
        key = each.api_version, each.kind
        if not (each.is_rgd or any(key) or each.file in cut):
            inputs.findings = [*inputs.findings, *_headless(each, rgds, inputs.findings)]
        if each.is_rgd or not all(key) or key in known or (group_of(key[0]), key[1]) in defined:
            continue
        rgd, cause = meant(key), broken.get(each.kind) or in_run().get(each.kind)
        if not (rgd or cause) or catalog.lookup(*key, each.file) is not None:
            continue
        if rgd and not each.is_unknown(each.span(("kind",))):
            missed[each] = _misspelt(each, rgd)
        elif cause:
            # Beside the RGD's own error, a note is enough.
            message = "rgd_unreadable" if each.kind in broken else "instance_of_unread"
            finding = word(message, each.span(("kind",)), each.name)
            missed[each] = replace(finding, related=(Related(cause, "defined here"),))
    inputs.documents = [each for each in inputs.documents if each not in missed]
    inputs.findings = list(dict.fromkeys([*inputs.findings, *missed.values()]))
    unread = [DocumentVerdict(d.file, d.line, d.kind, d.name, "unknown") for d in missed]
    inputs.unread = inputs.unread + unread


def _headless(document: Document, rgds: list[Rgd], reported: list[Finding]) -> list[Finding]:
    """An object that has lost its `apiVersion` and `kind` is known by its `spec`."""
    spec = document.data.get("spec")
    if not (document.name and isinstance(spec, dict)):
        return []
    span = separator(document.file, document.text, document.region[0])
    if any(finding.span == span for finding in reported):
        return []
    if spec and any(spec.keys() <= mapping_at(rgd.schema, "spec").keys() for rgd in rgds):
        return [word("no_heading", span, None, Key="`apiVersion` and no `kind`")]
    return [word("instance_without_heading", span, document.name)]


def _broken_kinds(found: Sorted) -> dict[str, Span]:
    """Where RGDs that cannot be read, or that a repeated key has lost, name their kinds."""
    failing = dict.fromkeys(each.span.file for each in found.findings if each.severity == "error")
    files = [file for file in failing if RGD_KIND in found.texts.get(file, "")]
    files += (each.file for each in found.documents if each.is_rgd and not own_definition(each))
    kinds = {}
    for file in files:
        text = found.texts[file]
        # The first `kind` below a `schema`, or else below the margin; others are of resources.
        starts = [each.end() for each in re.finditer(r"(?m)^[ \t+]+schema:", text)] or [0]
        for start, end in pairwise([*starts, len(text)]):
            if kind := _NESTED_KIND.search(text, start, end):
                kinds[kind[1]] = lines_of(text).span(file, *kind.span(1))
    return kinds


def _needed(
    reading: Reading, inputs: Inputs, strange: set[KindKey], catalog: Catalog
) -> tuple[list[Document], dict[str, str], dict[str, Span]]:
    """The project's definitions, their texts, and where a broken RGD names a wanted kind."""
    own, names = _defined(inputs.documents), {_letters(kind) for _, kind in strange if kind}
    wanted, context, found = {kind for _, kind in _lacking(inputs.documents, catalog)}, [], Sorted()
    asked = None

    def is_wanted(kind: str) -> bool:
        return kind in wanted or any(is_slip(name, kind) for name in names)

    while wanted != asked:  # an RGD that is found may lack kinds of its own
        asked, found = set(wanted), reading.definitions(is_wanted)
        context = [
            document
            for document in found.documents
            for keys in [_defined([document]) - own]
            if any(kind in wanted or (document.is_rgd and is_wanted(kind)) for _, kind in keys)
            or keys & strange
        ]
        wanted |= {kind for _, kind in _lacking(context, catalog)}
    return context, {each.file: each.text for each in context}, _broken_kinds(found)


def _defined(documents: Iterable[Document]) -> set[KindKey]:
    return {key for each in filter(None, map(own_definition, documents)) for key in each.kinds()}


def _lacking(documents: Iterable[Document], catalog: Catalog) -> set[KindKey]:
    used = ((key, document.file) for document in documents for key in used_kinds(document))
    return {key for key, file in used if catalog.lookup(*key, file) is None}


def _resembles(key: KindKey, rgd: Rgd) -> bool:
    """Whether these can only be the RGD's `apiVersion` and kind, with at most one of them wrong."""
    group, kind = group_of(key[0]), key[1]
    if group == rgd.group:
        return bool(rgd.kind) and (not kind or is_slip(_letters(kind), rgd.kind))
    is_near = group in ("", KRO_GROUP) or is_slip(group, rgd.group)
    has_other_ending = group.rsplit(".", 1)[0] == rgd.group.rsplit(".", 1)[0]
    return kind == rgd.kind != "" and (is_near or has_other_ending)


def _letters(kind: str) -> str:
    """Without the curly quotes, spaces or hyphens that no kind has."""
    return re.sub(r"[\s_\-`\u2018\u2019\u201c\u201d,;]", "", kind)


def _misspelt(document: Document, rgd: Rgd) -> Finding:
    field, right = (
        ("kind", rgd.kind) if document.kind != rgd.kind else ("apiVersion", rgd.api_version)
    )
    slots = {"kind": document.kind, "api_version": document.api_version, "meant": right}
    finding = word("misspelt_heading", document.span((field,)), document.name, **slots)
    edit = document.edit((field,), None, right)
    declared = Related(rgd.document.span((*SCHEMA_PATH, "kind")), "defined here")
    fix = Fix(f"write `{right}`", (edit,), safe=False) if edit else None
    return replace(finding, related=(declared,), fix=fix)
