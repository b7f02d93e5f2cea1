"""The schema of an instance, as an RGD's expressions see it under the name `schema`."""

from __future__ import annotations

from kro_logic.base.schema import PRESERVES, TEXT, Schema

# kro adds labels and annotations of its own before it evaluates anything.
_TEXTS: Schema = {"type": "object", "additionalProperties": TEXT, "default": {}}
# The part of ObjectMeta that an instance's author chooses, or that is always there.
_CHOSEN: Schema = {
    "type": "object",
    "properties": {
        **dict.fromkeys(("name", "uid", "namespace"), TEXT),
        **dict.fromkeys(("labels", "annotations"), _TEXTS),
    },
    PRESERVES: True,
}


def instance_schema(spec: Schema, namespaced: bool, object_meta: Schema = _CHOSEN) -> Schema:
    fields = dict(object_meta["properties"])
    if not namespaced:
        del fields["namespace"]
    always: list[str] = [name for name in ("name", "uid", "namespace") if name in fields]
    metadata: Schema = {**object_meta, "properties": fields, "required": always}
    top = {"apiVersion": TEXT, "kind": TEXT, "metadata": metadata, "spec": spec}
    return {"type": "object", "properties": top, "required": list(top)}
