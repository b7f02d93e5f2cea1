"""SimpleSchema as facts. Declarations that no rule could tell apart are one node."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from kro_logic.base.json_data import Json, json_type, member
from kro_logic.base.json_paths import Path
from kro_logic.cel.golang import WHITE_SPACE, parse_bool, parse_float, parse_int
from kro_logic.cel.patterns import pattern_error
from kro_logic.engine.terms import Value, expect, quote
from kro_logic.model.facts.schemas import SchemaFacts
from kro_logic.model.facts.store import Facts, Location, Source, Thing, locate_below
from kro_logic.schema.simple.rewriting import from_openapi
from kro_logic.schema.simple.syntax import (
    BUILT_IN_TYPES,
    Declaration,
    enum_members,
    parse_declaration,
)
from kro_logic.schema.simple.tree import Definition, SimpleSchema

_CONTAINER_TYPES = {"items": "array", "values": "object"}
_OF_A_NAME = "string | "

_READS = re.compile(r"\$\{[^}]*\w\.\??(metadata|spec|status|data)\b")
Readings = tuple[tuple[str, tuple[str, ...]], ...]  # each marker's key, and what its value reads as


class Written(Thing):
    """Its parts: `type_name`, `flaw(I)`, `marker(I)`, `marker_key(I)` and `marker_value(I)`.

    `first_word(I)` starts a marker's key, and `spilt_value(I)` is its value and the words after it.
    """

    __slots__ = ("id", "implied", "occurrences", "reference", "title")

    def __init__(self, facts: Facts, title: str = "") -> None:
        self.id = facts.new(self)
        self.title = title
        self.implied = ""  # the start of its declaration, if that is not written
        self.reference: int | None = None
        self.occurrences: list[tuple[Source, Path, Json]] = []

    @property
    def name(self) -> str:
        return self.title

    def members(self) -> Iterable[str]:
        written = self.occurrences[0][2] if self.occurrences else None
        return written if isinstance(written, dict) else ()

    def locate(self, part: str, arguments: Sequence[Value]) -> list[Location]:
        if part in ("", "key", "value"):
            return [locate_below(*each, part, arguments) for each in self.occurrences]
        locations = []
        for source, path, written in self.occurrences:
            text = str(written)
            offsets = _offsets(self.implied + text, part, arguments)
            start, end = (max(offset - len(self.implied), 0) for offset in offsets)
            locations.append(Location(source, path, text[start:end], offsets=(start, end)))
        return locations


class SimpleSchemaFacts:
    def __init__(self, facts: Facts, schemas: SchemaFacts) -> None:
        self._facts = facts
        self._schemas = schemas
        self._shared: dict[tuple[tuple[str, ...], str, Readings], Written] = {}

    def state(
        self, owner: int, source: Source, schema: Mapping[str, Json], at: Path
    ) -> SimpleSchema:
        """State the `spec` and `types` of the mapping at `at`. Custom types belong to `owner`."""
        spec, types = (
            part if isinstance(part := schema.get(key), dict) else {} for key in ("spec", "types")
        )
        definitions = {
            name: self.define(owner, source, (*at, "types", name), written, name)
            for name, written in types.items()
        }
        for name, definition in definitions.items():
            self._facts.add("custom_type", owner, quote(name), definition.id)
        root = self.define(owner, source, (*at, "spec"), spec)
        return SimpleSchema(root, definitions, self._name(owner, source, schema, at))

    def _name(self, owner: int, source: Source, schema: object, at: Path) -> Definition | None:
        steps = "metadata", "validation", "name"
        if not (written := member(schema, *steps)) or not isinstance(written, str):
            return None
        declaration, readings = _read(_OF_A_NAME + written)
        occurrence = source, (*at, *steps), _OF_A_NAME + written
        node = self._declared(owner, occurrence, declaration, readings, "name")
        node.implied, node.occurrences = _OF_A_NAME, [(*occurrence[:2], written)]
        self._facts.add("name_markers", node.id)
        for position, (key, value, *_) in enumerate(declaration.markers):
            if key in ("minLength", "maxLength") and (length := parse_int(value)) is not None:
                self._facts.add("name_length", node.id, position, max(-1, min(length, 2**31 - 1)))
        return Definition(node.id, declaration)

    def define(
        self, owner: int, source: Source, path: Path, written: Json, title: str | None = None
    ) -> Definition:
        if isinstance(written, str):
            declaration, readings = _read(written)
            node = self._declared(owner, (source, path, written), declaration, readings, title)
            return Definition(node.id, declaration, reference=node.reference)
        node = Written(self._facts, title or "")
        node.occurrences.append((source, path, written))
        if not isinstance(written, dict):
            self._facts.add("not_a_type", node.id, json_type(written))
            return Definition(node.id)
        self._facts.add("node_type", node.id, "object")
        if "type" in written and (text := from_openapi(written)):
            self._facts.add("rewritable", node.id, quote(text))
        fields = {}
        for name, inner in written.items():
            field = fields[name] = self.define(owner, source, (*path, name), inner)
            self._schemas.property(node.id, name, field.id)
        return Definition(node.id, fields=fields)

    def _declared(
        self,
        owner: int,
        occurrence: tuple[Source, Path, str],
        declaration: Declaration,
        readings: Readings,
        title: str | None,
    ) -> Written:
        key = (declaration.containers, declaration.name, readings)
        is_plain = title is None and not declaration.flaws and declaration.name in BUILT_IN_TYPES
        # A finding about `float` depends on who uses it, so each occurrence is its own node.
        is_plain = is_plain and declaration.name != "float"
        node = self._shared.get(key) if is_plain else None
        if node is None:
            node = Written(self._facts, title or "")
            if is_plain:
                self._shared[key] = node
            self._state_type(owner, node, occurrence, declaration)
            self._state_markers(node.id, occurrence[2], declaration, readings)
        node.occurrences.append(occurrence)
        return node

    def _state_type(
        self,
        owner: int,
        node: Written,
        occurrence: tuple[Source, Path, str],
        declaration: Declaration,
    ) -> None:
        add, name, outermost = self._facts.add, declaration.name, node
        for container in declaration.containers:
            outer, node = node, Written(self._facts)
            node.occurrences.append(occurrence)
            add("node_type", outer.id, _CONTAINER_TYPES[container])
            add(container, outer.id, node.id)
        if name in BUILT_IN_TYPES:
            add("node_type", node.id, BUILT_IN_TYPES[name])
            if name == "object":
                add("node_flag", node.id, "preserves_unknown")
        elif name:
            outermost.reference = node.id
            add("type_reference", node.id, owner, quote(name))
            if "=" in name:
                add("holds_marker", node.id)

    def _state_markers(
        self, node: int, text: str, declaration: Declaration, readings: Readings
    ) -> None:
        add = self._facts.add
        for position, flaw in enumerate(declaration.flaws):
            add("declaration_flaw", node, position, flaw.name)
            if flaw.name == "no_value":
                add("bare_words", node, len(readings), quote(text[flaw.start : flaw.end]))
        for position, (key, forms) in enumerate(readings):
            add("marker", node, position, quote(key))
            for form in forms:
                add("reads_as", node, position, form)
            if key == "validation":
                for name in re.findall(r"\.\??\s*(\w+)", declaration.markers[position].value):
                    add("rule_step", node, quote(name))


@lru_cache(maxsize=8192)
def _read(text: str) -> tuple[Declaration, Readings]:
    declaration = parse_declaration(text)
    readings = []
    for marker in declaration.markers:
        forms = _forms(marker.key, marker.value)
        first, *others = text[marker.start : marker.equals].split() or [""]
        if others or first.startswith("|"):
            forms += (f"after({quote(first[0] if first[0] == '|' else first)})",)
        if (
            marker.key in ("default", "description", "enum", "validation")
            and text[marker.end - 1] != '"'
        ):
            forms += ("unquoted",)
        if marker.end == marker.equals + 1:
            forms += ("blank",)
        readings.append((marker.key, forms))
    return declaration, tuple(readings)


def _forms(key: str, value: str) -> tuple[str, ...]:
    """What a marker's value can be read as. Only readings that could matter are tried."""
    if key == "description":
        return ()
    if key == "validation":
        return ("text",) * bool(value.strip(WHITE_SPACE))
    if key == "pattern":
        reason = pattern_error(value) if value else "it is empty"
        return (f"no_pattern({quote(reason)})" if reason else "pattern",)
    if key == "enum":
        members = enum_members(value)
        integers = all(parse_int(member) is not None for member in members)
        bracketed = value.startswith("[") and value.endswith("]")
        return ("members",) * all(members) + ("integers",) * integers + ("bracketed",) * bracketed
    if key in ("listType", "listMapKey"):
        return (f"word({quote(value)})",)
    forms = ("integer",) * (parse_int(value) is not None)
    forms += ("number",) * (parse_float(value) is not None)
    forms += ("empty",) * (value in ("[]", "{}"))
    # `${HOME}` is meant for a shell, and `${a.b}` may be for another program.
    forms += ("expression",) * bool("${" in value and _READS.search(value))
    if (truth := parse_bool(value)) is not None:
        forms += ("boolean", "true") if truth else ("boolean",)
    return forms


def _offsets(text: str, part: str, arguments: Sequence[Value]) -> tuple[int, int]:
    declaration = parse_declaration(text)
    if part == "type_name":
        return declaration.name_start, declaration.name_start + len(declaration.name)
    position = expect(int, arguments[0])
    if part == "flaw":
        return declaration.flaws[position][1:]
    marker = declaration.markers[position]
    if part == "first_word":
        return marker.start, marker.start + len(text[marker.start :].split()[0])
    if part == "spilt_value":
        following = declaration.markers[position + 1 :]
        words = text[: following[0].equals].rsplit(None, 1)[0] if following else text.rstrip()
        return marker.equals + 1, len(words)
    if part == "marker_value" and marker.end > marker.equals + 1:
        return marker.equals + 1, marker.end
    if part == "marker_key" and marker.key:
        return marker.start, marker.equals
    return marker.start, marker.end
