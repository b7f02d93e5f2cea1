"""The objects in fixtures/admission/built_in, with written and generated single mistakes."""

import json
from copy import deepcopy
from functools import cache

import yaml
from checkout import ROOT

from kro_logic.base.json_data import member
from kro_logic.schema.admission.built_in import enforced
from kro_logic.schema.admission.objects import assigned_paths
from kro_logic.schema.kinds import built_in

_TEXTS = ("", "Odd_One", "a b", "../x", "/x", "z" * 64, "1", "-1")


@cache
def samples():
    """By name, each valid `object` with its pairs under `create` and `update`."""
    found = {}
    for file in sorted((ROOT / "fixtures" / "admission" / "built_in").glob("*.yaml")):
        found |= yaml.load(file.read_text("utf-8"), yaml.CSafeLoader)
    for sample in found.values():
        data = json.loads(json.dumps(sample["object"]))  # without shared parts
        sample["object"] = data | {"metadata": {"name": "a", **data.get("metadata", {})}}
    return found


def kind_of(data):
    return built_in(data["apiVersion"], data["kind"])


def _merged(value, patch):
    if isinstance(patch, dict) and patch.keys() == {"$repeat"}:
        text, times = patch["$repeat"]
        return text * times
    if not isinstance(patch, dict):
        return [_merged(None, item) for item in patch] if isinstance(patch, list) else patch
    base = value if isinstance(value, dict) else {}
    merged = base | {name: _merged(base.get(name), below) for name, below in patch.items()}
    return {name: member for name, member in merged.items() if member is not None}


def patched(data, place, patch):
    """A JSON merge patch at a dotted place. `{$repeat: [text, times]}` is a long text."""
    path = [int(step) if step.isdigit() else step for step in place.split(".") if step]
    return replaced(data, path, _merged(member(data, *path), patch))


def replaced(data, path, value):
    """A copy with this value at the path; `...` removes what is there."""
    if not path:
        return value
    copy = data.copy()
    if len(path) == 1 and value is ...:
        del copy[path[0]]
    else:
        copy[path[0]] = replaced(data[path[0]], path[1:], value) if path[1:] else value
    return copy


def pairs(sample):
    """Each old object or None, with what is refused over it and a near miss that is admitted."""
    for section in ("create", "update"):
        for place, rows in sample.get(section, {}).items():
            for refused, admitted, *first in rows:
                base = patched(sample["object"], place, first[0] if first else {})
                old = base if section == "update" else None
                yield old, patched(base, place, refused), patched(base, place, admitted)


def places(value, schema, path=()):
    """Each part of an object but its own metadata, with its enforced schema."""
    yield path, value, schema
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from places(item, schema["items"], (*path, index))
    elif isinstance(value, dict) and (schema.get("properties") or "additionalProperties" in schema):
        for name, field in value.items():
            if path or name not in ("apiVersion", "kind", "metadata"):
                below = schema.get("additionalProperties") or schema["properties"][name]
                yield from places(field, below, (*path, name))


def _odd_values(name, value, schema):
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, list):
        yield from ([], [*value, *value[:1]], [None])
    elif isinstance(value, dict):
        yield {}
        if "additionalProperties" in schema:
            yield from (value | {key: "1"} for key in ("a b", "Odd", "example.com/x"))
    elif "enum" in schema:
        yield from ("", "Odd", *schema["enum"])
    elif name.lower().endswith("expression"):  # a policy's own CEL is not compiled
        yield ""
    else:
        if isinstance(value, str) or "oneOf" in schema:
            yield from _TEXTS
        if isinstance(value, int) or "oneOf" in schema:
            bounds = [schema[word] for word in ("minimum", "maximum") if word in schema]
            yield from {0, -1, 2, 70000, *(each + step for each in bounds for step in (-1, 0, 1))}


def mutants(data):
    """The object with each part in turn left out, null, empty, repeated or odd."""
    for path, value, schema in places(data, enforced(kind_of(data))):
        if path:
            for odd in (..., None, *_odd_values(str(path[-1]), value, schema)):
                if odd != value or type(odd) is not type(value):
                    yield path, odd, replaced(data, path, odd)


def comparable(stored, ours):
    """Without what the cluster assigns, and without nulls and empty mappings of assigned keys."""
    stored = deepcopy(stored)
    for path in [*assigned_paths(ours, kind_of(ours)), ("metadata", "namespace")]:
        if isinstance(holder := member(stored, *path[:-1]), dict):
            holder.pop(path[-1], None)
            if not holder and path[-2:-1] in (("labels",), ("annotations",)):
                del member(stored, *path[:-2])[path[-2]]
    return _without_nulls(stored)


def _without_nulls(value):
    if isinstance(value, dict):
        return {name: _without_nulls(each) for name, each in value.items() if each is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value
