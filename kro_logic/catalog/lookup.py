"""Every kind that a run knows, and which of a kind's definitions applies to a file."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from kro_logic.base.findings import Finding, Span
from kro_logic.base.json_data import list_at, member
from kro_logic.base.names import group_of
from kro_logic.base.options import Options
from kro_logic.base.paths import lineage
from kro_logic.catalog.definitions import READ_ERRORS, Definition, own_definition
from kro_logic.catalog.schema_files import KeptFiles, pulled_folders, schema_files, unreadable
from kro_logic.project.walk import Clusters
from kro_logic.rulebook.checks import closest
from kro_logic.rulebook.releases import resolve_releases
from kro_logic.schema import bundled
from kro_logic.schema.kinds import KindKey, KindSchema, built_in, kro_kind
from kro_logic.source.document import Document

MAX_SIMILAR = 3


class Ambiguous(NamedTuple):
    """Different definitions of a kind that are equally near."""

    places: tuple[Span, ...]


Found = KindSchema | Document | Ambiguous | None
# A kind that is `pulled` has no other source, and a `bundled` one is built into Kubernetes.
Origin = Literal["given", "bundled", "pulled"]
_Offer = tuple[Definition, KindSchema | Document]


class Catalog:
    """The kinds that the documents' RGDs use are converted at once, and any other when asked for.

    So `findings` is complete from the start, and forked workers convert nothing twice.
    """

    def __init__(
        self, documents: Iterable[Document], options: Options, kept: KeptFiles | None = None
    ) -> None:
        documents, kept = list(documents), {} if kept is None else kept
        self._clusters = Clusters(options)
        self._kubernetes_version = options.kubernetes_version
        self._kro_version = resolve_releases(options)[0][0]
        bundled.kind_entries(options.kubernetes_version)  # refuses an unknown version
        folders = tuple(pulled_folders({document.file for document in documents}))
        kept |= {paths: schema_files(paths) for paths in {options.schemas, folders} - kept.keys()}
        supplied, pulled = kept[options.schemas], kept[folders]
        self.findings: list[Finding] = supplied.findings + pulled.findings
        self._given = _by_kind(
            [*filter(None, map(own_definition, documents)), *supplied.definitions]
        )
        self._supplied = _by_kind(supplied.definitions)
        self._pulled = _by_kind(pulled.definitions)
        self._offers: dict[KindKey, _Offers] = {}
        self._similar: dict[KindKey, list[KindKey]] = {}
        used = dict.fromkeys(key for document in documents for key in used_kinds(document))
        if supplied.definitions or pulled.definitions:
            from kro_logic.catalog.unparsed import convert_ahead

            convert_ahead(
                [(each, key) for key in used for each in self._all_named(key[1])], options
            )
        for key in used:
            self._offers_of(key)

    def __getstate__(self) -> dict[str, object]:
        # Pickled copies would not be the worker's own shared objects, and the cache is as quick.
        return {**self.__dict__, "_offers": {}}

    def lookup(self, api_version: str, kind: str, near: str) -> Found:
        """The kind as seen from the file `near`. A Document is the RGD that defines it."""
        offers = self._offers_of((api_version, kind))
        found = offers.nearest(near)
        if isinstance(found, Ambiguous) and (own := set(self._clusters.of(near))):
            shared = [
                each for each in offers.all if own.intersection(self._clusters.of(each[0].file))
            ]
            return _Offers(shared, None, offers.origin).nearest(near) or found
        return found

    def origin(self, key: KindKey) -> Origin:
        return self._offers_of(key).origin

    def supplied_crds(self, group: str, kind: str) -> Iterator[Document]:
        """The CRDs under `--schemas` for a kind, in any version."""
        for definition in self._supplied.get(kind.lower(), ()):
            yield from definition.crds(group)

    def crds(self, key: KindKey, near: str) -> list[Document]:
        """The CRD that gives the kind its schema there, if one does."""
        offers, found = self._offers_of(key), self.lookup(*key, near)
        return next((by.crds(group_of(key[0])) for by, kind in offers.all if kind is found), [])

    def source(self, key: KindKey, near: str) -> Span | None:
        """Where the kind gets its schema there, unless that is bundled."""
        offers, found = self._offers_of(key), self.lookup(*key, near)
        return next((by.span() for by, kind in offers.all if kind is found), None)

    def kinds(self) -> list[KindKey]:
        """All that it knows, for which every definition is read."""
        named = [key for name in {*self._given, *self._pulled} for key in self._named(name)]
        return [*self._built_in_keys(), *named]

    def similar(self, api_version: str, kind: str) -> list[tuple[str, str]]:
        """Known kinds that may have been meant: in another version or group, or spelt otherwise."""
        key = api_version, kind
        if key not in self._similar:
            group = group_of(api_version)
            like = self._named(kind.lower())
            if not like:
                built_in_names = (name.lower() for _, name in self._built_in_keys())
                spelt = closest(kind.lower(), {*self._given, *self._pulled, *built_in_names})
                like = self._named(spelt) if spelt else []
            in_group = [other for other in like if group_of(other[0]) == group]
            if not in_group and "." in group:
                # `Role` of a cloud's group is a missing schema, not a slip for the built-in one.
                groups = {group_of(other[0]) for other in like}
                meant = _misspelt_group(group, groups)
                like = [other for other in like if group_of(other[0]) == meant]
            ranked = sorted(set(in_group or like) - {key}, key=lambda k: (k[0] != api_version, k))
            self._similar[key] = ranked[:MAX_SIMILAR]
        return self._similar[key]

    def _built_in_keys(self) -> list[KindKey]:
        return [
            *bundled.kind_entries(self._kubernetes_version),
            *bundled.kro_entries(self._kro_version),
        ]

    def _all_named(self, kind: str) -> list[Definition]:
        return self._given.get(kind.lower(), []) + self._pulled.get(kind.lower(), [])

    def _named(self, lower_kind: str) -> list[KindKey]:
        keys = [key for key in self._built_in_keys() if key[1].lower() == lower_kind]
        for definition in self._all_named(lower_kind):
            with suppress(*READ_ERRORS):  # reported if the kind is ever used
                keys += definition.kinds()
        return keys

    def _offers_of(self, key: KindKey) -> _Offers:
        if key not in self._offers:
            self._offers[key] = self._gather(key)
        return self._offers[key]

    def _gather(self, key: KindKey) -> _Offers:
        given, pulled = (each.get(key[1].lower(), []) for each in (self._given, self._pulled))
        if standard := built_in(*key, self._kubernetes_version):
            offers = self._provided(key, [each for each in given if each.replaces_built_in])
            origin: Origin = "given" if offers else "bundled"
            offers = offers or [
                (definition, kind)
                for definition, kind in self._provided(key, pulled)
                if (minor := definition.kubernetes_minor())
                and bundled.is_outdated_by(self._kubernetes_version, minor)
            ]
            replacements: list[_Offer] = [
                (definition, kind._replace(built_in=True, status_subresource=False))
                for definition, kind in offers
                if isinstance(kind, KindSchema)
            ]
            return _Offers(replacements, standard, origin)
        offers = _without_kros_copies(key, self._provided(key, given))
        own = None if offers else kro_kind(*key, self._kro_version, self._kubernetes_version)
        if offers or own:
            return _Offers(offers, own, "given")
        return _Offers(self._provided(key, pulled), None, "pulled")

    def _provided(self, key: KindKey, definitions: list[Definition]) -> list[_Offer]:
        offers = []
        for definition in definitions:
            try:
                if provided := definition.provide(key, self._kubernetes_version):
                    offers.append((definition, provided))
            except READ_ERRORS as error:
                if (finding := unreadable(definition.file, error)) not in self.findings:
                    self.findings.append(finding)
        return offers


class _Offers:
    """The definitions of one kind, indexed so that the nearest is found in a few steps.

    Nearest is the one that shares the longest path with the file, then the least deep below that.
    """

    def __init__(self, offers: list[_Offer], otherwise: KindSchema | None, origin: Origin) -> None:
        self.origin = origin
        self.all = offers
        self._otherwise = otherwise
        self._nearest: dict[str, list[_Offer]] = {}
        self._chosen: dict[str, Found] = {}
        depths: dict[str, int] = {}
        for offer in offers if offers[1:] else ():
            for depth, folder in enumerate((*lineage(offer[0].file), "")):
                if depth < depths.get(folder, depth + 1):
                    depths[folder], self._nearest[folder] = depth, []
                if depth == depths[folder]:
                    self._nearest[folder].append(offer)

    def nearest(self, file: str) -> Found:
        if len(self.all) < 2:
            return self.all[0][1] if self.all else self._otherwise
        folder = next(filter(self._nearest.__contains__, lineage(file)), "")  # "": another drive
        if folder not in self._chosen:
            self._chosen[folder] = _choose(self._nearest[folder])
        return self._chosen[folder]


def _without_kros_copies(key: KindKey, offers: list[_Offer]) -> list[_Offer]:
    """A CRD that kro generated, as in a dump of a cluster, gives way to an RGD of its kind."""
    if not any(isinstance(provided, Document) for _, provided in offers):
        return offers

    def is_copy(definition: Definition) -> bool:
        crds = definition.crds(group_of(key[0]))
        return any(member(c.data, "metadata", "labels", "kro.run/owned") == "true" for c in crds)

    return [offer for offer in offers if not is_copy(offer[0])]


def _choose(tied: list[_Offer]) -> Found:
    # A JSON schema, which lacks the scope, is a lesser copy of a CRD beside it and not a rival.
    tied = [offer for offer in tied if getattr(offer[1], "namespaced", True) is not None] or tied
    distinct: dict[object, _Offer] = {}
    for offer in tied:
        distinct.setdefault(_content(offer[1]) if len(tied) > 1 else None, offer)
    if len(distinct) == 1:
        return tied[0][1]
    return Ambiguous(tuple(sorted(definition.span() for definition, _ in distinct.values())))


def _content(provided: KindSchema | Document) -> object:
    """Equal for identical copies."""
    if isinstance(provided, Document):
        return json.dumps(provided.data["spec"], sort_keys=True)
    return provided.plural, provided.namespaced, id(provided.schema)  # schemas are shared


def _by_kind(definitions: Iterable[Definition]) -> dict[str, list[Definition]]:
    index = defaultdict(list)
    for definition in definitions:
        index[definition.kind.lower()].append(definition)
    return dict(index)


def _misspelt_group(group: str, groups: set[str]) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(group, sorted(groups), n=1, cutoff=0.9)), None)


def used_kinds(document: Document) -> Iterator[KindKey]:
    """The kinds of an RGD's templates and external references."""
    for resource in list_at(document.data.get("spec"), "resources") if document.is_rgd else ():
        for body in filter(None, (member(resource, "template"), member(resource, "externalRef"))):
            api_version, kind = member(body, "apiVersion"), member(body, "kind")
            if isinstance(api_version, str) and isinstance(kind, str):
                yield api_version, kind
