"""What is known of the name under the pointer."""

from __future__ import annotations

import json
import re

from lsprotocol import types

from kro_logic.base.json_data import entries, member
from kro_logic.base.schema import Schema, map_values
from kro_logic.lsp.names import Name, name_at
from kro_logic.lsp.session import Session
from kro_logic.source.rgd import SCHEMA_PATH


def hover(params: types.HoverParams, session: Session) -> types.Hover | None:
    name = name_at(params.position, session)
    if name is None:
        return None
    mention, shape = name.mention, name.shape
    if mention and mention.signatures:
        code = "\n".join(mention.signatures)
    elif typed := (mention and mention.type) or (shape and type_of(shape.schema)):
        code = f"{name.text}: {typed}"
    elif not (code := _custom_type(name)):
        return None
    remarks = []
    if mention and mention.may_be_absent:
        remarks.append("May be absent.")
    elif mention and mention.origin:
        remarks.append("Always present.")
    elif shape and shape.steps:
        remarks.append("Required." if shape.is_required else "Optional.")
    if shape and "default" in shape.schema:
        remarks.append(f"Default: {_json(shape.schema['default'])}.")
    if shape and "enum" in shape.schema:
        remarks.append(f"One of {', '.join(map(_json, shape.schema['enum']))}.")
    paragraphs = filter(None, [" ".join(remarks), shape and shape.description])
    return types.Hover(markdown("\n\n".join(paragraphs), code), session.range(name.span))


def _custom_type(name: Name) -> str:
    """Its definition, one level deep."""
    if not name.declared_at or name.declared_at.path[:-1] != (*SCHEMA_PATH, "types"):
        return ""
    written = member(name.at.document.data, *map(str, name.declared_at.path))
    if not isinstance(written, dict):
        return f"{name.text}: {written}"
    fields = (f"  {key}: {v if isinstance(v, str) else 'object'}" for key, v in entries(written))
    return "\n".join([f"{name.text}:", *fields])


def markdown(text: str, code: str = "") -> types.MarkupContent:
    """Both come from the workspace, and so must not become links or images."""
    fenced = "```\n" + code.replace("`", "'") + "\n```\n" if code else ""
    escaped = re.sub(r"[\\`*_\[\]<&#~]", r"\\\g<0>", text)
    return types.MarkupContent(types.MarkupKind.Markdown, fenced + escaped)


def type_of(schema: Schema) -> str:
    """In the words of SimpleSchema."""
    if "items" in schema:
        return "[]" + type_of(schema["items"])
    if values := map_values(schema):
        return "map[string]" + type_of(values)
    if schema.get("x-kubernetes-int-or-string") or schema.get("format") == "int-or-string":
        return "integer or string"
    return schema.get("type", "any")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
