"""A ResourceGraphDefinition's parts, read leniently: what is malformed is left to the rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from kro_logic.base.json_data import list_at, mapping_at, text_at
from kro_logic.base.json_paths import Path
from kro_logic.cel.scanner import parse_apart, parse_template
from kro_logic.cel.syntax import CelSyntaxError, Expr
from kro_logic.source.document import KRO_GROUP, Document

Role = Literal[
    "template", "external_ref", "include_when", "ready_when", "for_each", "status", "condition"
]
SCHEMA_PATH = ("spec", "schema")
_CONDITIONS: tuple[tuple[str, Role], ...] = (
    ("includeWhen", "include_when"),
    ("readyWhen", "ready_when"),
)


@dataclass(slots=True, eq=False)
class Site:
    """A string in which kro looks for expressions."""

    index: int
    role: Role
    path: Path  # from the document's root
    text: str
    expr: Expr | None = None  # None for plain text, or if `error` is set
    standalone: bool = False
    error: CelSyntaxError | None = None

    @property
    def iterator(self) -> str:
        """The name that a `forEach` entry declares."""
        return str(self.path[-1])


class Resource:
    def __init__(self, rgd: Rgd, path: Path, entry: dict[str, Any]) -> None:
        self._rgd = rgd
        self.path = path
        self.entry = entry
        self.id = text_at(entry, "id")
        self.external = entry.get("template") is None and entry.get("externalRef") is not None
        key = "externalRef" if self.external else "template"
        self.body = mapping_at(entry, key)
        self.body_path: Path = (*path, key)
        self.api_version = text_at(self.body, "apiVersion")
        self.kind = text_at(self.body, "kind")
        if rgd.is_outline and not self.external:
            self.body = {"apiVersion": self.api_version, "kind": self.kind}

    @cached_property
    def has_selector(self) -> bool:
        return self.external and mapping_at(self.body, "metadata").get("selector") is not None

    @property
    def is_collection(self) -> bool:
        """Whether expressions see it as a list of objects."""
        return bool(self.for_each) or self.has_selector

    @cached_property
    def fields(self) -> list[Site]:
        return self._rgd.sites_of(self, "external_ref" if self.external else "template")

    @cached_property
    def include_when(self) -> list[Site]:
        return self._rgd.sites_of(self, "include_when")

    @cached_property
    def ready_when(self) -> list[Site]:
        return self._rgd.sites_of(self, "ready_when")

    @cached_property
    def for_each(self) -> list[Site]:
        return self._rgd.sites_of(self, "for_each")

    def site_at(self, path: Path) -> Site | None:
        """The one at this path in its body."""
        whole = (*self.body_path, *path)
        return next((site for site in self.fields if site.path == whole), None)


class Rgd:
    """Expressions are parsed when a site is first asked for, as the release finds them.

    An outline's templates have only their headings, which is enough to give its own kind's schema.
    """

    def __init__(
        self, document: Document, strict_scanning: bool = False, is_outline: bool = False
    ) -> None:
        self._strict_scanning = strict_scanning
        self.is_outline = is_outline
        self.document = document
        self.name = document.name
        spec = mapping_at(document.data, "spec")
        self.schema = mapping_at(spec, "schema")
        self.kind = text_at(self.schema, "kind")
        self.version = text_at(self.schema, "apiVersion")
        self.group = text_at(self.schema, "group", KRO_GROUP)
        self.namespaced = self.schema.get("scope") != "Cluster"

    @cached_property
    def resources(self) -> list[Resource]:
        entries = list_at(self.document.data.get("spec"), "resources")
        return [
            Resource(self, ("spec", "resources", position), entry)
            for position, entry in enumerate(entries)
            if isinstance(entry, dict)
        ]

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}"

    @property
    def sites(self) -> list[Site]:
        return self._scan.sites

    @property
    def status(self) -> list[Site]:
        """Entries of a top-level `conditions` list are here too, with the role `condition`."""
        return self._scan.by_owner[None, "status"]

    def sites_of(self, resource: Resource, role: Role) -> list[Site]:
        return self._scan.by_owner[resource, role]

    @cached_property
    def _scan(self) -> _Scan:
        scan = _Scan(self._strict_scanning)
        for resource in self.resources:
            scan.resource(resource)
        scan.below(None, "status", (*SCHEMA_PATH, "status"), mapping_at(self.schema, "status"))
        for site in scan.by_owner[None, "status"]:
            if site.path[3] == "conditions" and len(site.path) == 5:
                site.role = "condition" if isinstance(site.path[4], int) else "status"
        return scan


class _Scan:
    def __init__(self, strict: bool) -> None:
        self._strict = strict
        self.sites: list[Site] = []
        self.by_owner: defaultdict[tuple[Resource | None, Role], list[Site]] = defaultdict(list)

    def resource(self, owner: Resource) -> None:
        role: Role = "external_ref" if owner.external else "template"
        self.below(owner, role, owner.body_path, owner.body)
        for key, role in _CONDITIONS:
            for position, text in enumerate(list_at(owner.entry, key)):
                if isinstance(text, str):
                    self._add(owner, role, (*owner.path, key, position), text)
        for position, dimension in enumerate(list_at(owner.entry, "forEach")):
            for name, text in dimension.items() if isinstance(dimension, dict) else ():
                if isinstance(text, str):
                    self._add(owner, "for_each", (*owner.path, "forEach", position, name), text)
        if isinstance(
            dimensions := owner.entry.get("forEach"), dict
        ):  # refused, but its names are meant
            for name, text in dimensions.items():
                if isinstance(text, str):
                    self._add(owner, "for_each", (*owner.path, "forEach", name), text)

    def below(
        self,
        owner: Resource | None,
        role: Role,
        path: Path,
        node: Mapping[str, object] | list[object],
    ) -> None:
        for step, value in enumerate(node) if isinstance(node, list) else node.items():
            if type(value) is str:
                if "${" in value:
                    self._add(owner, role, (*path, step), value)
            elif type(value) is dict or type(value) is list:
                self.below(owner, role, (*path, step), value)

    def _add(self, owner: Resource | None, role: Role, path: Path, text: str) -> None:
        site = Site(len(self.sites), role, path, text)
        try:
            site.expr, site.standalone = parse_template(text, self._strict)
        except CelSyntaxError as error:
            site.expr, site.error = parse_apart(text, self._strict), error
        self.sites.append(site)
        self.by_owner[owner, role].append(site)


def is_standalone(text: str) -> bool:
    """Whether a string is one lone `${…}`. One that cannot be parsed is reported for that."""
    try:
        return parse_template(text)[1]
    except CelSyntaxError:
        return True
