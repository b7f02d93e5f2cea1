"""What the API server does with an object that is applied, under strict field validation."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Mapping
from typing import NamedTuple, cast

from kro_logic.base.json_data import Json, member
from kro_logic.base.json_paths import Path
from kro_logic.base.names import JOB_NAME, SUBDOMAIN, name_rule
from kro_logic.base.schema import Schema
from kro_logic.schema.admission.built_in import OLD_ROOT, demands_of, enforced, zero_of
from kro_logic.schema.admission.constraints import Validator
from kro_logic.schema.admission.defaulting import Decoder
from kro_logic.schema.admission.metadata import admit_metadata, embedded_violations
from kro_logic.schema.admission.secrets import string_data_moved, where_written
from kro_logic.schema.admission.settled import NOTHING, Settled, settled
from kro_logic.schema.admission.updates import applied_over, unknown_paths
from kro_logic.schema.admission.validation_rules import compiled_rule, outcome
from kro_logic.schema.admission.violations import TRANSITION, Condition, Violation
from kro_logic.schema.kinds import KindSchema

__all__ = ["Admission", "Violation", "admit", "validate", "validate_default"]

Stored = dict[str, Json]  # shares free-form parts with what was applied

_ASSIGNED_METADATA = ("uid", "resourceVersion", "generation", "creationTimestamp", "managedFields")


class Admission(NamedTuple):
    object: Stored
    violations: list[Violation]


class Examination(NamedTuple):
    object: Stored
    violations: list[Violation]  # whatever the unknown values turn out to be
    open: list[Condition]
    unsettled: list[Violation]  # empty values that make each later apply change it, or fail
    # What an edit of its unknown values may break, beside what is open anyway.
    open_to_edits: Callable[[], list[Condition]]
    # From some unknown values' paths, what holds whatever is written there.
    settled: Callable[[Container[Path]], Settled]


def admit(
    data: Mapping[str, object], kind: KindSchema, old: Mapping[str, object] | None = None
) -> Admission:
    """`old` is the object as it was last applied; without it, this is a creation."""
    return Admission(*examine(data, kind, old)[:2])


def stored_form(data: Mapping[str, object], kind: KindSchema) -> Stored:
    """`admit(data, kind).object`, without the checks."""
    return _decoded(data, kind, enforced(kind), None)[0]


def stored_with_sources(
    data: Mapping[str, object], kind: KindSchema
) -> tuple[dict[str, Json], dict[Path, tuple[Path, ...]]]:
    """`stored_form`, and for each UNKNOWN in it the written ones that it comes from."""
    stored, decoder, _ = _decoded(data, kind, enforced(kind), None)
    found = decoder.sources.items()
    return stored, {path: tuple(where_written(each, data) for each in of) for path, of in found}


def examine(
    data: Mapping[str, object],
    kind: KindSchema,
    old: Mapping[str, object] | None = None,
    known: Settled = NOTHING,
) -> Examination:
    """`admit`, for an object that may hold UNKNOWN.

    What is `known` from an earlier examination is passed over, and its violations with it.
    """
    schema = enforced(kind)
    former = None if old is None else _decoded(old, kind, schema, None, known)[0]
    if old is not None:
        merged = applied_over(dict(data), string_data_moved(old, kind) | dict(old), former, schema)
        data = merged if isinstance(merged, dict) else data
    stored, decoder, of_metadata = _decoded(data, kind, schema, former, known)
    found = list(of_metadata)
    validator = Validator(
        built_in=kind.built_in, root=stored, old_root=former, sources=decoder.sources, known=known
    )
    validator.check(stored, schema, old=former)
    for name in ("annotations", "finalizers") if kind.built_in else ():
        if given := member(stored, "metadata", name):
            declared = schema["properties"]["metadata"]["properties"][name]
            validator.check(given, declared, ("metadata", name))
    if kind.name_schemas:
        limits: Schema = {"properties": kind.name_schemas}
        validator.check(stored["metadata"], limits, ("metadata",), ("properties", "metadata"))
    found += decoder.unknown
    if old is not None:
        found += (each for each in decoder.unsettled if each.keyword == TRANSITION)
    found += (each._replace(path=where_written(each.path, data)) for each in validator.violations)
    if not kind.built_in:
        for resource, path in validator.embedded[1:]:
            found += embedded_violations(resource, path)
    elif len(found) > 1:
        found = _causes(found, data, decoder.computed)

    def as_written(each: Condition) -> Condition:
        reads = tuple(where_written(path, data) for path in each.reads)
        return each._replace(path=where_written(each.path, data), reads=reads)

    def open_to_edits() -> list[Condition]:
        again = Validator(
            built_in=kind.built_in, root=stored, old_root=stored, sources=decoder.sources
        )
        again.check(stored, schema, old=stored)
        return [as_written(each) for each in again.open if each.keyword == TRANSITION]

    def despite(paths: Container[Path]) -> Settled:
        sources, outward = decoder.sources, validator.outward
        return settled(stored, sources, outward, lambda path: where_written(path, data) in paths)

    conditions = list(map(as_written, validator.open))
    return Examination(stored, found, conditions, decoder.unsettled, open_to_edits, despite)


def _causes(found: list[Violation], data: object, computed: list[Path]) -> list[Violation]:
    """Without what only follows from another fault: in a default, or in a rule with no answer."""

    misspelt = {each.path[:-1] for each in found if each.keyword == "unknown-field"}

    def follows(each: Violation) -> bool:
        if each.keyword == "oneOf" and each.path in misspelt:
            return True
        is_computed = any(each.path[: len(path)] == path for path in computed)
        return each.is_undecided or (is_computed and member(data, *each.path) is None)

    firsts: dict[tuple[Path, bool], Violation] = {}
    for each in [each for each in found if not follows(each)] or found:
        firsts.setdefault((each.path, each.at_key), each)
    return list(firsts.values())


def _decoded(
    data: Mapping[str, object],
    kind: KindSchema,
    schema: Schema,
    former: object,
    known: Settled = NOTHING,
) -> tuple[Stored, Decoder, list[Violation]]:
    given = string_data_moved(data, kind)
    if kind.built_in:
        given.pop("status", None)
    metadata = given.get("metadata")
    if kind.namespaced is False and isinstance(metadata, dict):
        metadata = {name: value for name, value in metadata.items() if name != "namespace"}
    unknown = unknown_paths(given)
    rule = name_rule(kind.api_version, kind.kind)
    if rule is JOB_NAME and (("spec",) in unknown or member(given, "spec", "manualSelector")):
        rule = SUBDOMAIN  # the name goes into no label
    metadata, found = admit_metadata(metadata, rule)
    given["metadata"] = {name: value for name, value in metadata.items() if value not in ({}, [])}
    whole = {"root": given, OLD_ROOT: former}
    decoder = Decoder(built_in=kind.built_in, whole=whole, unknown=unknown, known=known)
    stored = decoder.mapping(given, schema)
    if kind.built_in or kind.status_subresource:
        stored.pop("status", None)
    return cast(Stored, stored), decoder, found


def assigned_paths(
    stored: Mapping[str, object], kind: KindSchema, *, by_controllers: bool = True
) -> list[Path]:
    """The fields that the cluster sets or adds to, so that the stored form does not tell them.

    Without `by_controllers`, only those that are set before the object is admitted.
    """
    paths: list[Path] = [("metadata", name) for name in _ASSIGNED_METADATA]
    found = _assigned(stored, enforced(kind), (), stored)
    return [
        *paths,
        ("status",),
        *(path for path, is_later in found if by_controllers or not is_later),
    ]


def _assigned(
    value: object, schema: Schema, path: Path, root: object
) -> Iterator[tuple[Path, bool]]:
    if isinstance(value, list) and "items" in schema:
        for index, item in enumerate(value):
            yield from _assigned(item, schema["items"], (*path, index), root)
    elif isinstance(value, dict) and (demands := demands_of(schema)):
        for name, text in (demands.assigned | demands.supplied).items():
            compiled = compiled_rule(text)
            if compiled and outcome(compiled, {"self": value, "root": root}) is not False:
                yield (*path, *name.split()), name in demands.supplied
        properties = schema.get("properties", {})
        for name, field in value.items():
            if isinstance(field, dict | list) and name in properties:
                yield from _assigned(field, properties[name], (*path, name), root)


def validate(value: object, schema: Schema, *, built_in: bool = False) -> list[Violation]:
    """Why a field with this schema would not take the value, once its defaults are filled."""
    demands = demands_of(schema)
    if demands and demands.drops_zero and value == zero_of(schema):
        return []
    own, embedded = _violations(
        value, schema, Decoder(built_in=built_in), Validator(built_in=built_in)
    )
    return own + embedded


def validate_default(schema: Schema) -> list[Violation]:
    """A default is judged as written: its members' defaults stay unfilled, and repeats unseen."""
    own, embedded = _violations(
        schema["default"], schema, Decoder(fill=False), Validator(as_default=True)
    )
    return own + [each for each in embedded if each.keyword != "unknown-field"]


def _violations(
    value: object, schema: Schema, decoder: Decoder, validator: Validator
) -> tuple[list[Violation], list[Violation]]:
    """Those that the schema shows, and those of the own fields of embedded resources."""
    validator.check(decoder.decode(value, schema), schema)
    embedded = [each for found in validator.embedded for each in embedded_violations(*found)]
    return decoder.unknown + validator.violations, embedded
