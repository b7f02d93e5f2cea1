"""The API server's checks of an object's `metadata`, and of resources embedded in it."""

from __future__ import annotations

from collections.abc import Iterator

from kro_logic.base import names
from kro_logic.base.json_paths import Path
from kro_logic.base.schema import TEXT, Schema
from kro_logic.schema.admission.constraints import Validator, key_violations
from kro_logic.schema.admission.defaulting import Decoder
from kro_logic.schema.admission.violations import Violation

_MOST_ANNOTATION_BYTES = 256 * 1024
_OWNER_FIELDS = ("apiVersion", "kind", "name", "uid")
_BOOLEAN: Schema = {"type": "boolean"}
_INTEGER: Schema = {"type": "integer"}
_TEXTS: Schema = {"type": "object", "additionalProperties": TEXT | {"nullable": True}}
_OWNER: Schema = {
    "type": "object",
    "required": list(_OWNER_FIELDS),
    "properties": {
        **dict.fromkeys(_OWNER_FIELDS, TEXT | {"minLength": 1}),
        **dict.fromkeys(("controller", "blockOwnerDeletion"), _BOOLEAN),
    },
}
# Unlike the published ObjectMeta, this says what the server demands, and loads no bundle.
_METADATA: Schema = {
    "type": "object",
    "properties": {
        **dict.fromkeys(("name", "generateName", "namespace"), TEXT),
        **dict.fromkeys(("uid", "resourceVersion", "selfLink"), TEXT),
        **dict.fromkeys(("generation", "deletionGracePeriodSeconds"), _INTEGER),
        **dict.fromkeys(("creationTimestamp", "deletionTimestamp"), TEXT | {"format": "date-time"}),
        **dict.fromkeys(("labels", "annotations"), _TEXTS),
        "finalizers": {"type": "array", "items": TEXT},
        "ownerReferences": {"type": "array", "items": _OWNER},
        "managedFields": {"type": "array", "items": {"type": "object"}},
    },
}

_Admitted = tuple[dict[str, object], list[Violation]]
_admitted: dict[object, _Admitted] = {}  # the objects of a search mostly differ elsewhere
_MOST_KEPT = 256


def admit_metadata(
    given: object, rule: names.NameRule, path: Path = ("metadata",), *, needs_name: bool = True
) -> _Admitted:
    """The metadata as stored, and what is wrong with it. Both are shared: never change them."""
    key = repr(given), rule, path, needs_name
    if key not in _admitted:
        if len(_admitted) == _MOST_KEPT:
            _admitted.clear()
        _admitted[key] = _decoded(given, rule, path, needs_name)
    return _admitted[key]


def _decoded(given: object, rule: names.NameRule, path: Path, needs_name: bool) -> _Admitted:
    decoder = Decoder(built_in=True)
    metadata = decoder.decode({} if given is None else given, _METADATA, path)
    found = list(_violations(metadata, decoder.unknown, rule, path, needs_name))
    if not isinstance(metadata, dict):
        return {}, found
    for field in ("labels", "annotations"):
        if isinstance(entries := metadata.get(field), dict):
            metadata[field] = {key: "" if text is None else text for key, text in entries.items()}
    return metadata, found


def _violations(
    metadata: object, unknown: list[Violation], rule: names.NameRule, path: Path, needs_name: bool
) -> Iterator[Violation]:
    validator = Validator(built_in=True)
    validator.check(metadata, _METADATA, path)
    yield from (item._replace(schema_path=()) for item in unknown + validator.violations)
    if not isinstance(metadata, dict):
        return
    if needs_name and metadata.get("name", "") == metadata.get("generateName", "") == "":
        yield Violation((*path, "name"), (), "name", "is required")
    yield from _name_violations(metadata, rule, path)
    yield from _label_violations(metadata, path)
    yield from _ownership_violations(metadata, path)


def _name_violations(
    metadata: dict[str, object], rule: names.NameRule, path: Path
) -> Iterator[Violation]:
    for field, syntax in (("name", rule), ("generateName", rule), ("namespace", names.DNS_LABEL)):
        text = metadata.get(field)
        if not text or not isinstance(text, str):
            continue
        if field == "generateName" and syntax is names.PATH_SEGMENT:
            text += "a"
        elif field == "generateName" and len(text) > 1 and text.endswith("-"):
            text = text[:-1] + "a"
        if problem := syntax.problem(text):
            yield Violation((*path, field), (), "name", problem)


def _label_violations(metadata: dict[str, object], path: Path) -> Iterator[Violation]:
    """Of both labels and annotations."""
    if isinstance(labels := metadata.get("labels"), dict):
        yield from key_violations(labels, (*path, "labels"), "label", names.qualified_name_problem)
        for key, text in labels.items():
            if isinstance(text, str) and (problem := names.LABEL_VALUE.problem(text)):
                yield Violation((*path, "labels", key), (), "label", problem)
    if isinstance(annotations := metadata.get("annotations"), dict):
        path = (*path, "annotations")
        yield from key_violations(
            annotations, path, "label", lambda key: names.qualified_name_problem(key.lower())
        )
        size = sum(
            len(f"{key}{text}".encode(errors="replace")) for key, text in annotations.items()
        )
        if size > _MOST_ANNOTATION_BYTES:
            problem = f"must hold at most {_MOST_ANNOTATION_BYTES} bytes, not {size}"
            yield Violation(path, (), "label", problem)


def _ownership_violations(metadata: dict[str, object], path: Path) -> Iterator[Violation]:
    if isinstance(finalizers := metadata.get("finalizers"), list):
        for index, name in enumerate(finalizers):
            if isinstance(name, str) and (problem := names.qualified_name_problem(name)):
                yield Violation((*path, "finalizers", index), (), "metadata", problem)
        if "orphan" in finalizers and "foregroundDeletion" in finalizers:
            problem = "must not hold both `orphan` and `foregroundDeletion`"
            yield Violation((*path, "finalizers"), (), "metadata", problem)
    owners = metadata.get("ownerReferences")
    if isinstance(owners, list):
        controllers = [o for o in owners if isinstance(o, dict) and o.get("controller") is True]
        if len(controllers) > 1:
            problem = "must name at most one controller"
            yield Violation((*path, "ownerReferences"), (), "metadata", problem)


def embedded_violations(resource: dict[str, object], path: Path) -> Iterator[Violation]:
    for field in ("apiVersion", "kind"):
        text = resource.get(field)
        problem: str | None
        if not text or not isinstance(text, str):
            problem = "is required in an embedded resource, as a string"
        elif field == "kind":
            problem = names.kind_problem(text)
        else:
            problem = "must hold at most one `/`" if text.count("/") > 1 else None
        if problem:
            yield Violation((*path, field), (), "metadata", problem)
    given, path = resource.get("metadata"), (*path, "metadata")
    yield from admit_metadata(given, names.PATH_SEGMENT, path, needs_name=False)[1]
