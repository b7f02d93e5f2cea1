"""Where what is applied on the server's side differs from what is stored."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from kro_logic.base.json_paths import Path
from kro_logic.base.schema import Schema, map_values
from kro_logic.schema.admission.objects import assigned_paths
from kro_logic.schema.admission.violations import Violation
from kro_logic.schema.kinds import KindSchema


def refuses_null(schema: Schema) -> bool:
    """Of a custom kind's field. Unlike a creation, a server-side apply does not drop a null."""
    is_typed = "type" in schema or bool(schema.get("x-kubernetes-int-or-string"))
    return is_typed and not schema.get("nullable") and "default" not in schema


def refused_nulls(data: Mapping[str, object], kind: KindSchema) -> Iterator[Violation]:
    def within(value: object, schema: Schema, path: Path) -> Iterator[Violation]:
        if value is None and refuses_null(schema):
            yield Violation(path, (), "type", "is null, which a server-side apply does not drop")
        elif isinstance(value, list) and "items" in schema:
            for index, item in enumerate(value):
                yield from within(item, schema["items"], (*path, index))
        elif isinstance(value, dict):
            for key, member in value.items():
                if below := schema.get("properties", {}).get(key) or map_values(schema):
                    yield from within(member, below, (*path, key))

    if not kind.built_in:
        ignored = ("metadata", "status" if kind.status_subresource else "")
        yield from within({k: v for k, v in data.items() if k not in ignored}, kind.schema, ())


def unstored_paths(
    applied: Mapping[str, object], stored: Mapping[str, object], kind: KindSchema
) -> list[Path]:
    """Where a value was written, and the cluster neither keeps it nor puts another."""

    def lost(value: object, kept: object, path: Path) -> Iterator[Path]:
        if isinstance(value, dict) and isinstance(kept, dict):
            for key, member in value.items():
                if key in kept:
                    yield from lost(member, kept[key], (*path, key))
                elif member is not None:
                    yield (*path, key)
        elif isinstance(value, list) and isinstance(kept, list):
            for index, items in enumerate(zip(value, kept, strict=False)):
                yield from lost(*items, (*path, index))

    # kro adds to the metadata, and a controller writes the status.
    found = [each for each in lost(applied, stored, ()) if each[0] not in ("metadata", "status")]
    assigned = assigned_paths(stored, kind) if found else ()
    return [each for each in found if not any(each[: len(path)] == path for path in assigned)]
