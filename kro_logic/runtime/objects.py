"""Kubernetes objects as kro's runtime handles them: plain JSON, read without trusting its shape."""

from __future__ import annotations

import base64
import math
from typing import Any, NamedTuple

from kro_logic.cel.values import OMIT
from kro_logic.runtime.results import Object
from kro_logic.source.document import Path, text_at
from kro_logic.source.rgd import Site, mapping_at
from kro_logic.source.scalars import json_number

INDEX_LABEL = "kro.run/collection-index"
NAME: Path = ("metadata", "name")
NAMESPACE: Path = ("metadata", "namespace")
Slots = dict[str | int, "Slots | int"]  # the paths to a template's expressions, and their indexes


class Unwritable(Exception):
    """A value that has no JSON form."""


class Identity(NamedTuple):
    api_version: str
    kind: str
    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.kind} {self.namespace}{'/' if self.namespace else ''}{self.name}"


def identity(data: Object) -> Identity:
    metadata = mapping_at(data, "metadata")
    return Identity(
        text_at(data, "apiVersion"),
        text_at(data, "kind"),
        text_at(metadata, "namespace"),
        text_at(metadata, "name"),
    )


def with_metadata(data: Object, **fields: Any) -> Object:
    return {**data, "metadata": {**mapping_at(data, "metadata"), **fields}}


def labels_of(data: Object) -> Object:
    return mapping_at(mapping_at(data, "metadata"), "labels")


def untextual_label(data: Object) -> str | None:
    labels = labels_of(data).items()
    return next((key for key, value in labels if not isinstance(value, str | None)), None)


def with_kros_labels(data: Object, added: dict[str, str]) -> Object:
    """kro reads labels as strings: null is empty, and any other value loses them all."""
    kept = labels_of(data) if untextual_label(data) is None else {}
    return with_metadata(data, labels={key: value or "" for key, value in kept.items()} | added)


def merged(base: Any, over: Any) -> Any:
    """Mappings merge key by key; anything else in `over` replaces what `base` has."""
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    return base | {key: merged(base.get(key), value) for key, value in over.items()}


def slots_of(sites: list[Site], root: Path) -> Slots:
    slots: Slots = {}
    for site in sites:
        *parents, last = site.path[len(root) :]
        node: Any = slots
        for step in parents:
            node = node.setdefault(step, {})
        node[last] = site.index
    return slots


def filled(template: Any, slots: Slots | int | None, values: dict[int, Any]) -> Any:
    """A copy of the template with each site's value in its place, and what is omitted left out."""
    if isinstance(slots, int):
        return filled(values.get(slots, OMIT), None, values)
    below = slots or {}
    if isinstance(template, dict):
        fields = ((key, filled(value, below.get(key), values)) for key, value in template.items())
        return {key: value for key, value in fields if value is not OMIT}
    if isinstance(template, list):
        items = (filled(value, below.get(index), values) for index, value in enumerate(template))
        return [value for value in items if value is not OMIT]
    return template


def written(result: Any, *, strict: bool = False) -> Any:
    """An expression's result as the API server reads it. Raises Unwritable.

    `strict` is for status, which kro copies with code that knows neither bytes nor uint.
    """
    kind = type(result)
    if kind in (str, bool, int) or result is None or result is OMIT:
        return result
    if kind is dict:
        return {key: written(value, strict=strict) for key, value in result.items()}
    if kind is list:
        return [written(value, strict=strict) for value in result]
    if kind is float:
        if not math.isfinite(result):
            raise Unwritable("JSON has no infinity or NaN")
        return json_number(result)
    if strict:
        raise Unwritable(f"kro cannot copy {'bytes' if kind is bytes else 'a uint'} into a status")
    return base64.b64encode(result).decode() if kind is bytes else int(result)
