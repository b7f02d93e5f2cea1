"""From a path in a generated CRD back to the place in the RGD that it comes from."""

from __future__ import annotations

from kro_logic.base.findings import Edit, Span
from kro_logic.base.json_data import Json, mapping_at, member
from kro_logic.base.json_paths import Path
from kro_logic.base.schema import LIST_KEYS, RULES
from kro_logic.cel.golang import parse_bool
from kro_logic.schema.simple.openapi import KEYWORDS
from kro_logic.schema.simple.syntax import BUILT_IN_TYPES, Marker, parse_declaration
from kro_logic.source.document import Document
from kro_logic.source.rgd import SCHEMA_PATH, Rgd

Offsets = tuple[int, int]

_VERSION = ("spec", "versions", 0)
ROOT = (*_VERSION, "schema", "openAPIV3Schema")
_FIELDS = (*ROOT, "properties")
# The first entry that starts a path decides; below one of `_KEPT`, the rest carries over.
_ORIGINS: tuple[tuple[Path, Path], ...] = (
    (("metadata", "labels"), ("metadata", "labels")),
    (("metadata", "annotations"), ("metadata", "annotations")),
    (("metadata", "name"), ("group",)),
    (("spec", "group"), ("group",)),
    (("spec", "scope"), ("scope",)),
    (("spec", "names", "shortNames"), ("shortNames",)),
    (("spec", "names", "categories"), ("categories",)),
    (("spec", "names"), ("kind",)),
    ((*_FIELDS, "metadata"), ("metadata", "validation", "name")),
    ((*_VERSION, "name"), ("apiVersion",)),
    ((*_VERSION, "additionalPrinterColumns"), ("additionalPrinterColumns",)),
    ((*_FIELDS, "status"), ("status",)),
    (ROOT, ("spec",)),
)
_KEPT = ("labels", "annotations", "shortNames", "categories", "additionalPrinterColumns")


class Generated:
    """A generated CRD as a source of places."""

    def __init__(self, rgd: Rgd) -> None:
        self.name = rgd.name
        self._rgd = rgd

    def span(self, path: Path, key: bool = False, offsets: Offsets | None = None) -> Span:
        at, marker = _origin(self._rgd, path)
        whole = marker and (marker.start, marker.end)
        return self._rgd.document.span(at, offsets=_in_value(marker, offsets) or whole)

    def edit(self, path: Path, offsets: Offsets, text: str, key: bool = False) -> Edit | None:
        at, marker = _origin(self._rgd, path)
        inside = _in_value(marker, offsets) if path[-1:] == ("rule",) and '"' not in text else None
        return inside and self._rgd.document.edit(at, inside, text)


def is_inline(rgd: Rgd, steps: Path) -> bool:
    """Whether a field of `spec` is written as a mapping, which has no place for a marker."""
    return isinstance(member(rgd.document.data, *map(str, _in_spec(rgd, steps[2:])[0])), dict)


def with_marker(rgd: Rgd, steps: Path, marker: str) -> Edit | None:
    return marked(rgd.document, _in_spec(rgd, steps[2:])[0], marker)


def marked(document: Document, at: Path, marker: str) -> Edit | None:
    """Add a marker to the declaration at a path, unless it has one of that name."""
    text = member(document.data, *at)
    if not isinstance(text, str):
        return None
    if any(each.key == marker.partition("=")[0] for each in parse_declaration(text).markers):
        return None
    end = len(text.rstrip())
    return document.edit(at, (end, end), f"{' ' if '|' in text else ' | '}{marker}")


def declaration_of(rgd: Rgd, steps: Path) -> Path | None:
    """The key that declares a field, given the keywords that lead to it in an instance's schema."""
    if steps[1] == "spec":
        path = _in_spec(rgd, steps[2:])[0]
    else:
        path = (*SCHEMA_PATH, *steps[1::2])
        if steps[1] != "status" or member(rgd.document.data, *map(str, path)) is None:
            return None
    return path if path[-1] == steps[-1] else None


def rule_place(rgd: Rgd, steps: Path, offsets: Offsets) -> tuple[Path, Offsets] | None:
    """The same for part of a validation rule."""
    at, marker = _in_spec(rgd, steps[2:])
    return (at, inside) if (inside := _in_value(marker, offsets)) else None


def _in_value(marker: Marker | None, offsets: Offsets | None) -> Offsets | None:
    """Offsets in a rule as offsets in its declaration, unless escapes have moved them."""
    if not marker or not offsets or marker.key != "validation":
        return None
    quotes = marker.end - marker.equals - 1 - len(marker.value)
    start = marker.equals + 1 + quotes // 2
    return (start + offsets[0], start + offsets[1]) if quotes in (0, 2) else None


def _origin(rgd: Rgd, path: Path) -> tuple[Path, Marker | None]:
    if path[: len(_FIELDS) + 1] == (*_FIELDS, "spec"):
        return _in_spec(rgd, path[len(_FIELDS) + 1 :])
    for start, place in _ORIGINS:
        if path[: len(start)] == start:
            steps = (*place, *path[len(start) :]) if place[-1] in _KEPT else place
            return (*SCHEMA_PATH, *steps), None
    return SCHEMA_PATH, None


def _in_spec(rgd: Rgd, steps: Path) -> tuple[Path, Marker | None]:
    types = mapping_at(rgd.schema, "types")
    at: Path = (*SCHEMA_PATH, "spec")
    written: Json = mapping_at(rgd.schema, "spec")
    markers: list[tuple[Path, Marker]] = []  # on the node that `steps` start from, inherited first
    first_use = at
    seen = set()
    while (at, len(steps)) not in seen:
        seen.add((at, len(steps)))
        if isinstance(written, dict):
            if steps[:1] != ("properties",) or steps[1:2] == () or steps[1] not in written:
                break
            at, written, steps = (*at, steps[1]), written[steps[1]], steps[2:]
            first_use, markers = at, []
        elif isinstance(written, str):
            declaration = parse_declaration(written)
            markers = [(at, marker) for marker in declaration.markers] + markers
            containers = len(declaration.containers)
            while containers and steps[:1] in (("items",), ("additionalProperties",)):
                first_use, markers, steps, containers = at, [], steps[1:], containers - 1
            if containers or declaration.name in BUILT_IN_TYPES or declaration.name not in types:
                break
            at, written = (*SCHEMA_PATH, "types", declaration.name), types[declaration.name]
    place = at if steps[:1] in (("properties",), ("required",)) else first_use
    return _marker_of(markers, steps) or (place, None)


def _marker_of(markers: list[tuple[Path, Marker]], steps: Path) -> tuple[Path, Marker] | None:
    setting = [
        (at, marker)
        for at, marker in markers
        if (KEYWORDS.get(marker.key, marker.key),) == steps[:1]
        and (marker.key not in ("immutable", "uniqueItems") or parse_bool(marker.value))
    ]
    if not setting:
        return None
    index = steps[1] if steps[0] in (RULES, LIST_KEYS) and steps[1:] else None
    return setting[index if isinstance(index, int) and index < len(setting) else -1]
