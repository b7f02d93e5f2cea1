"""Kubernetes objects as kro's runtime handles them: plain JSON, read without trusting its shape."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from kro_logic.base.json_data import Json, mapping_at, text_at
from kro_logic.base.json_paths import Path
from kro_logic.base.names import MANAGED_BY, group_of
from kro_logic.cel.golang import encode_base64
from kro_logic.cel.times import Duration, Timestamp
from kro_logic.cel.values import OMIT, UInt, Value, with_scalars
from kro_logic.runtime.results import Object
from kro_logic.schema.admission.violations import UNKNOWN
from kro_logic.source.rgd import Resource, Site
from kro_logic.source.scalars import json_number

INDEX_LABEL = "kro.run/collection-index"
ORDER_ANNOTATION = "internal.kro.run/apply-order"
NAME: Path = ("metadata", "name")
NAMESPACE: Path = ("metadata", "namespace")
Slots = dict[str | int, "Slots | int"]  # the paths to a template's expressions, and their indexes
_NO_SLOTS: Slots = {}
_outlines: WeakKeyDictionary[Resource, tuple[Object, Callable[[tuple[int, ...]], Slots]]] = (
    WeakKeyDictionary()
)
_NATIVE = {bytes: "bytes", UInt: "a uint", Duration: "a duration", Timestamp: "a timestamp"}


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


def in_any_version(named: Identity) -> Identity:
    return named._replace(api_version=group_of(named.api_version))


def with_metadata(data: Object, **fields: Json) -> Object:
    return {**data, "metadata": {**mapping_at(data, "metadata"), **fields}}


def labels_of(data: Object, field: str = "labels") -> Object:
    return mapping_at(mapping_at(data, "metadata"), field)


def untextual_label(data: Object, field: str = "labels") -> str | None:
    labels = labels_of(data, field).items()
    return next((key for key, value in labels if not isinstance(value, str | None)), None)


def with_kros_labels(data: Object, added: dict[str, str], field: str = "labels") -> Object:
    """kro reads labels or annotations as strings: null is empty, and any other value loses all."""
    kept = labels_of(data, field) if untextual_label(data, field) is None else {}
    return with_metadata(data, **{field: {**{key: kept[key] or "" for key in kept}, **added}})


def kros_labels(instance: Object, resource: Resource, count: int) -> dict[str, str]:
    """Those on each of a resource's objects, but for the three that only a cluster knows."""
    named = identity(instance)
    group, _, version = named.api_version.rpartition("/")
    own = {
        "owned": "true",
        "node-id": resource.id,
        "instance-name": named.name,
        "instance-namespace": named.namespace,
        "instance-group": group,
        "instance-version": version,
        "instance-kind": named.kind,
        "collection-size": str(count) if resource.for_each else "",
    }
    return {MANAGED_BY: "kro"} | {f"kro.run/{key}": text for key, text in own.items() if text}


def merged(base: Object, over: Object) -> Object:
    """Mappings merge key by key; anything else in `over` replaces what `base` has."""
    return base | {
        key: merged(mapping_at(base, key), value) if isinstance(value, dict) else value
        for key, value in over.items()
    }


def slots_of(sites: Iterable[Site], root: Path) -> Slots:
    slots: Slots = {}
    for site in sites:
        *parents, last = site.path[len(root) :]
        node = slots
        for step in parents:
            below = node.setdefault(step, {})
            assert isinstance(below, dict)  # no expression holds another
            node = below
        node[last] = site.index
    return slots


def outline(resource: Resource, values: Mapping[int, Value] | None = None) -> Object:
    """The template with UNKNOWN for each expression that has no value here. Never change it."""
    if resource not in _outlines:
        sites = {site.index: site for site in resource.fields if site.expr}
        root = resource.body_path
        slots = cache(lambda given: slots_of(map(sites.__getitem__, given), root))
        unknown = filled(resource.body, slots(tuple(sites)), dict.fromkeys(sites, UNKNOWN))
        _outlines[resource] = unknown, slots
    unknown, slots_for = _outlines[resource]
    return filled(unknown, slots_for(tuple(values)), values, shares=True) if values else unknown


def filled(
    template: Mapping[str, Value], slots: Slots, values: Mapping[int, Value], shares: bool = False
) -> Object:
    """A copy of the template with each site's value in its place, and what is omitted left out.

    With `shares`, its parts that hold no slot are not copied.
    """

    def copy(node: Mapping[str, Value] | list[Value], below: Slots) -> Any:
        result = {}
        for key, value in enumerate(node) if isinstance(node, list) else node.items():
            inner = below.get(key, _NO_SLOTS)
            if isinstance(inner, int):
                value, inner = values.get(inner, OMIT), _NO_SLOTS
            elif shares and inner is _NO_SLOTS and below is not _NO_SLOTS:
                result[key] = value
                continue
            if value is not OMIT:
                result[key] = copy(value, inner) if isinstance(value, (dict, list)) else value
        return list(result.values()) if isinstance(node, list) else result

    result: Object = copy(template, slots)
    return result


def written(result: Value, *, strict: bool = False) -> Any:
    """An expression's result as the API server reads it: JSON, or `omit()`. Raises Unwritable.

    `strict` is for status, which kro copies with code that knows only the types of JSON.
    """
    if isinstance(result, dict | list):
        return with_scalars(result, partial(written, strict=strict))
    if isinstance(result, float):
        if not math.isfinite(result):
            raise Unwritable("JSON has no infinity or NaN")
        return json_number(result)
    if not (native := _NATIVE.get(type(result))):
        return result
    if strict:
        raise Unwritable(f"kro cannot copy {native} into a status")
    if isinstance(result, Timestamp):
        return result.text()
    if isinstance(result, bytes):
        return encode_base64(result)
    assert isinstance(result, Duration | UInt)
    return result.nanos if isinstance(result, Duration) else int(result)
