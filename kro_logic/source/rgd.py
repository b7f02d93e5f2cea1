"""A ResourceGraphDefinition's parts, read leniently: what is malformed is left to the rules."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from kro_logic.cel.scanner import parse_template
from kro_logic.cel.syntax import CelSyntaxError, Expr
from kro_logic.source.document import Document, Path

Role = Literal[
    "template", "external_ref", "include_when", "ready_when", "for_each", "status", "condition"
]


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


@dataclass(slots=True, eq=False)
class Resource:
    id: str
    path: Path
    external: bool
    body: dict[str, Any]  # the template or the external reference
    fields: list[Site] = field(default_factory=list)
    include_when: list[Site] = field(default_factory=list)
    ready_when: list[Site] = field(default_factory=list)
    for_each: list[Site] = field(default_factory=list)

    @property
    def body_path(self) -> Path:
        return (*self.path, "externalRef" if self.external else "template")

    @property
    def api_version(self) -> str:
        return text_at(self.body, "apiVersion")

    @property
    def kind(self) -> str:
        return text_at(self.body, "kind")

    @property
    def has_selector(self) -> bool:
        return self.external and mapping_at(self.body, "metadata").get("selector") is not None


class Rgd:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.name = document.name
        spec = mapping_at(document.data, "spec")
        self.schema = mapping_at(spec, "schema")
        self.kind = text_at(self.schema, "kind")
        self.version = text_at(self.schema, "apiVersion")
        self.group = text_at(self.schema, "group", "kro.run")
        self.namespaced = self.schema.get("scope") != "Cluster"
        self.sites: list[Site] = []
        self.resources = [
            self._resource(entry, ("spec", "resources", position))
            for position, entry in enumerate(list_at(spec, "resources"))
            if isinstance(entry, dict)
        ]
        # Entries of a top-level `conditions` list are here too, with the role `condition`.
        self.status = self._sites_below(
            mapping_at(self.schema, "status"), ("spec", "schema", "status"), "status"
        )
        for site in self.status:
            if site.path[3] == "conditions" and len(site.path) == 5:
                site.role = "condition" if isinstance(site.path[4], int) else "status"

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}"

    def _resource(self, entry: dict[str, Any], path: Path) -> Resource:
        external = entry.get("template") is None and entry.get("externalRef") is not None
        body = mapping_at(entry, "externalRef" if external else "template")
        resource = Resource(text_at(entry, "id"), path, external, body)
        role: Role = "external_ref" if external else "template"
        resource.fields = self._sites_below(body, resource.body_path, role)
        resource.include_when = self._conditions(entry, path, "includeWhen", "include_when")
        resource.ready_when = self._conditions(entry, path, "readyWhen", "ready_when")
        resource.for_each = [
            self._site("for_each", (*path, "forEach", position, name), text)
            for position, dimension in enumerate(list_at(entry, "forEach"))
            if isinstance(dimension, dict)
            for name, text in dimension.items()
            if isinstance(text, str)
        ]
        return resource

    def _conditions(self, entry: dict[str, Any], path: Path, key: str, role: Role) -> list[Site]:
        return [
            self._site(role, (*path, key, position), text)
            for position, text in enumerate(list_at(entry, key))
            if isinstance(text, str)
        ]

    def _sites_below(self, node: Any, path: Path, role: Role) -> list[Site]:
        sites = []
        for step, value in node.items() if isinstance(node, dict) else enumerate(node):
            if isinstance(value, str):
                if "${" in value:
                    sites.append(self._site(role, (*path, step), value))
            elif isinstance(value, dict | list):
                sites += self._sites_below(value, (*path, step), role)
        return sites

    def _site(self, role: Role, path: Path, text: str) -> Site:
        site = Site(len(self.sites), role, path, text)
        try:
            site.expr, site.standalone = parse_template(text)
        except CelSyntaxError as error:
            site.error = error
        self.sites.append(site)
        return site


def mapping_at(node: dict[str, Any], key: str) -> dict[str, Any]:
    value = node.get(key)
    return value if isinstance(value, dict) else {}


def list_at(node: dict[str, Any], key: str) -> list[Any]:
    value = node.get(key)
    return value if isinstance(value, list) else []


def text_at(node: dict[str, Any], key: str, default: str = "") -> str:
    value = node.get(key)
    return value if isinstance(value, str) else default
