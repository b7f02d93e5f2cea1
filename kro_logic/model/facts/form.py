"""The RGD's own fields as facts: all but its templates, SimpleSchema and status."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from kro_logic.base import names
from kro_logic.base.json_data import Json, list_at, mapping_at
from kro_logic.base.json_paths import Steps
from kro_logic.cel.golang import WHITE_SPACE
from kro_logic.engine.terms import Value, quote
from kro_logic.model.facts.schemas import SchemaFacts
from kro_logic.model.facts.slots import Slot, SlotTree, form_of
from kro_logic.model.facts.store import Facts, Location, Spot, Thing, locate_below
from kro_logic.model.facts.versions import VERSION
from kro_logic.schema.admission.metadata import admit_metadata
from kro_logic.source.rgd import SCHEMA_PATH, Rgd

_STATED_ELSEWHERE = frozenset(
    (
        *("metadata", "status.conditions[]", "status.resources[]", "spec.resources[].template"),
        *(
            "spec.schema.spec",
            "spec.schema.types",
            "spec.schema.status",
            "spec.schema.validation",
        ),
        *(f"spec.schema.previousVersions[].{part}" for part in ("spec", "types", "status")),
    )
)
_SYNTAXES = {
    "kind": "[A-Z][a-zA-Z0-9]{0,62}",
    "apiVersion": VERSION.pattern,
}
_PREVIOUS_SYNTAXES = {"apiVersion": VERSION.pattern, "deprecationWarning": "(?s).{0,256}"}

Keys = tuple[str | None, ...]  # of a mapping; None says that its `name` is white space


class _Mappings(Thing):
    """The mappings in one slot that have the same keys."""

    __slots__ = ("keys", "slot")

    def __init__(self, slot: Slot, keys: Keys) -> None:
        self.slot = slot
        self.keys = keys

    def locate(self, part: str, arguments: Sequence[Value]) -> list[Location]:
        return [
            locate_below(source, path, value, part, arguments)
            for source, path, value in self.slot.tree.occurrences(self.slot)
            if isinstance(value, dict) and form_of(value) == "object" and _keys(value) == self.keys
        ]


class FormFacts(SlotTree):
    def __init__(self, facts: Facts, schemas: SchemaFacts) -> None:
        super().__init__(facts, schemas, None, "")
        facts.add("form_root", self.root.id)
        self._mappings: dict[tuple[object, Keys], int] = {}

    def state_rgd(self, rgd: Rgd, rgd_id: int) -> None:
        document, add = rgd.document, self.facts.add
        self.state(document, (), document.data)
        add("rgd_heading", rgd_id, quote(document.api_version), quote(document.kind), len(rgd.name))
        self.state_keys(rgd_id, ("spec",), mapping_at(document.data, "spec"))
        self.state_keys(rgd_id, SCHEMA_PATH, rgd.schema)
        if isinstance(scope := rgd.schema.get("scope"), str):
            add("scope_written", rgd_id, quote(scope))
        rollout = mapping_at(mapping_at(document.data, "spec"), "rollout")
        if isinstance(strategy := rollout.get("strategy"), str):
            add("strategy_written", rgd_id, quote(strategy))
        for field, path, text in _misspelt(rgd):
            spot = self.facts.new(Spot(document, (*SCHEMA_PATH, *path), text))
            add("misspelt", spot, quote(field))
        metadata = document.data.get("metadata")
        if metadata is None or isinstance(metadata, dict):
            given = {key: value for key, value in (metadata or {}).items() if key != "namespace"}
            violations = admit_metadata(given, names.SUBDOMAIN)[1]
            has_stray = any(each.keyword == "unknown-field" for each in violations)
            for violation in violations:
                if has_stray and violation.path == ("metadata", "name") and "name" not in given:
                    continue  # the unknown field may be its misspelling
                spot = self.facts.new(Spot(document, violation.path, None))
                place = f"key({spot})" if violation.at_key else spot
                add("metadata_flaw", place, quote(violation.message))
                for choice in violation.choices:
                    add("metadata_choice", place, quote(choice))

    def state_keys(self, owner: int, steps: Steps, written: Mapping[str, Json]) -> None:
        """Say which of the shared mappings is the owner's."""
        if mapping := self._mappings.get((steps, _keys(written))):
            self.facts.add("own_mapping", owner, mapping)

    def _state(self, slot: Slot, value: Json) -> None:
        super()._state(slot, value)
        if slot.is_open and type(value) is dict:
            keys = _keys(value)
            if (slot.steps, keys) not in self._mappings:
                mapping = self._mappings[slot.steps, keys] = self.facts.new(_Mappings(slot, keys))
                self.facts.add("mapping", mapping, slot.id)
                for key in keys:
                    if key is None:
                        self.facts.add("blank_name", mapping)
                    else:
                        self.facts.add("mapping_key", mapping, quote(key))

    def _state_form(self, slot: Slot, form: str) -> None:
        self.facts.add("form_holds", slot.id, form)

    def looks_into(self, slot: Slot) -> bool:
        return slot.name not in _STATED_ELSEWHERE


def _keys(mapping: Mapping[str, Json]) -> Keys:
    """The server drops a null in a declared field."""
    keys = tuple([key for key, value in mapping.items() if value is not None])
    name = mapping.get("name")
    return (*keys, None) if type(name) is str and name and not name.strip(WHITE_SPACE) else keys


def _misspelt(rgd: Rgd) -> Iterator[tuple[str, tuple[str | int, ...], Json]]:
    """The fields of `spec.schema` whose text breaks their syntax."""
    for field, syntax in _SYNTAXES.items():
        if isinstance(text := rgd.schema.get(field), str) and not re.fullmatch(syntax, text):
            yield field, (field,), text
    if isinstance(text := rgd.schema.get("plural"), str) and names.LETTER_LABEL.problem(text):
        yield "plural", ("plural",), text
    for position, entry in enumerate(list_at(rgd.schema, "previousVersions")):
        for field, syntax in _PREVIOUS_SYNTAXES.items() if isinstance(entry, dict) else ():
            if isinstance(text := entry.get(field), str) and not re.fullmatch(syntax, text):
                yield field, ("previousVersions", position, field), text
    for field in ("shortNames", "categories"):
        entries = list_at(rgd.schema, field)
        for position, text in enumerate(entries[:33]):
            if isinstance(text, str) and (
                position == 32 or text in entries[:position] or names.LETTER_LABEL.problem(text)
            ):
                yield field, (field, position), text
    for position, column in enumerate(list_at(rgd.schema, "additionalPrinterColumns")):
        priority = column.get("priority") if isinstance(column, dict) else None
        if isinstance(priority, int) and not -(2**31) <= priority < 2**31:
            yield "priority", ("additionalPrinterColumns", position, "priority"), priority
