"""A schema's constraints as facts, beside the structure that `SchemaFacts` states."""

from __future__ import annotations

import json
from collections.abc import Iterator

from kro_logic.base.json_data import Json, json_type
from kro_logic.base.schema import ANYTHING, PRESERVES, RULES, Schema, as_schema, keywords, only
from kro_logic.cel.library.string_formats import is_checked_format
from kro_logic.cel.names import unescape
from kro_logic.cel.parser import parsed
from kro_logic.engine.terms import quote
from kro_logic.model.facts.schemas import Node, SchemaFacts
from kro_logic.model.facts.store import Facts, Thing
from kro_logic.schema.admission.objects import validate
from kro_logic.schema.admission.rule_reads import reads_of
from kro_logic.schema.admission.validation_rules import binds_on_creation
from kro_logic.values.outliers import BOUNDS, closed_bound

MEMBERLESS: Schema = {"nullable": True}

_ON_THE_VALUE_ALONE = ("pattern", "format", "multipleOf")
_ON_STORED_VALUES = (
    *("allOf", "anyOf", "oneOf", "not", "minProperties", "maxProperties"),
    "x-kubernetes-embedded-resource",
)


class Constraint(Thing):
    """A keyword whose meaning the rules do not model. `demand` has it alone, or one rule."""

    __slots__ = ("demand", "keyword", "rule")

    def __init__(self, keyword: str, setting: object) -> None:
        self.keyword = keyword
        self.demand = as_schema({keyword: setting})
        self.rule = self.demand[RULES][0]["rule"].strip() if keyword == RULES else ""

    @property
    def name(self) -> str:
        setting = keywords(self.demand)[self.keyword]
        if self.keyword == RULES:
            return f"the rule `{' '.join(self.rule.split())}`"
        if self.keyword in ("pattern", "format"):
            return f"the {self.keyword} `{setting}`"
        shown = isinstance(setting, int | float) and setting is not True
        return f"`{self.keyword}: {setting}`" if shown else f"`{self.keyword}`"

    def refuses(self, value: Json, schema: Schema) -> bool:
        """Whether it does so itself, in a value of the schema."""
        alone = only(schema, "type", "format", "properties", "additionalProperties", "items")
        found = validate(value, alone | self.demand)
        return any(each.schema_path[:1] == (self.keyword,) for each in found)


class Value(Thing):
    __slots__ = ("value",)

    def __init__(self, value: Json) -> None:
        self.value = value


class ConstraintFacts:
    def __init__(self, facts: Facts, schemas: SchemaFacts) -> None:
        self._facts = facts
        self._schemas = schemas
        self._interned: dict[str, int] = {}
        self._booleans = {value: self._value(value) for value in (False, True)}
        facts.add("anything", self.state(ANYTHING).id)
        facts.add("memberless", self.state(MEMBERLESS).id)

    def state(self, schema: Schema) -> Node:
        return self._schemas.state(schema, self._schemas.required, self._state)

    def finish(self) -> None:
        """State the numbers, each as its rank among all of them."""
        for count in (0, 1):
            self._schemas.ranked("rank_of", count, number=count)
        self._schemas.state_ranks()

    def trial(self, value_id: int, node_id: int) -> None:
        """State which of a node's patterns, formats and rules refuse one value."""
        value, node = self._facts.thing(value_id, Value).value, self._facts.thing(node_id, Node)
        self._facts.add("tried", value_id, node_id)
        for each in constraints_of(node.schema):
            if each.refuses(value, node.schema):
                self._facts.add("constraint_refuses", value_id, node_id, self._constraint(each))

    def _state(self, described: Node) -> None:
        add, node, schema = self._facts.add, described.id, described.schema
        add("constrained", node)
        if schema.get("nullable"):
            add("nullable", node)
        if schema.get("default") is not None:
            add("node_default", node, quote(_canonical(schema["default"])))
            if validate(schema["default"], schema):
                add("refused_default", node)
        if schema.get("x-kubernetes-list-type") in ("set", "map"):
            add("unique_items", node)
            for name in schema.get("x-kubernetes-list-map-keys", ()):
                add("list_key", node, quote(name))
        if schema.get(PRESERVES) and isinstance(items := schema.get("items"), dict):
            # A list passes the flag on to its items.
            add("preserved_items", node, self.state({**items, PRESERVES: True}).id)
        for form in BOUNDS:
            for side in ("low", "high"):
                if (end := closed_bound(schema, form, side)) is not None:
                    self._schemas.ranked("bound", node, form, side, number=end)
        constraints = list(constraints_of(schema))
        for constraint in constraints:
            add("constraint", node, self._constraint(constraint))
        members = schema["enum"] if _has_plain_enum(schema) else []
        for member in members:
            add("listed", node, self._value(member))
        for member in members or (self._booleans if constraints else ()):
            if validate(member, schema):
                add("refused_member", node, self._value(member))

    def _value(self, value: Json) -> int:
        key = _canonical(value)
        if key not in self._interned:
            identity = self._interned[key] = self._facts.new(Value(value))
            self._facts.add("value_form", identity, json_type(value))
            if isinstance(value, str | int) and not isinstance(value, bool):
                size = len(value) if isinstance(value, str) else value
                self._schemas.ranked("value_size", identity, number=size)
        return self._interned[key]

    def _constraint(self, constraint: Constraint) -> int:
        keyword = constraint.keyword
        key = keyword + _canonical(constraint.rule or keywords(constraint.demand)[keyword])
        if key not in self._interned:
            identity = self._interned[key] = self._facts.new(constraint)
            self._facts.add("constraint_keyword", identity, quote(keyword))
            if keyword not in _ON_THE_VALUE_ALONE:
                names = _fields_read(constraint.rule) if keyword == RULES else None
                for read in ["everything"] if names is None else map(quote, names):
                    self._facts.add("constraint_reads", identity, read)
        return self._interned[key]


def constraints_of(schema: Schema) -> Iterator[Constraint]:
    """What admission enforces on a new object beyond types, bounds, plain enums and fields."""
    for keyword in (*_ON_THE_VALUE_ALONE, *_ON_STORED_VALUES):
        if keyword in schema and not _is_idle(keyword, schema):
            yield Constraint(keyword, keywords(schema)[keyword])
    if schema.get("enum") and not _has_plain_enum(schema):
        yield Constraint("enum", schema["enum"])
    yield from (
        Constraint(RULES, [each]) for each in schema.get(RULES, ()) if binds_on_creation(each)
    )


def _is_idle(keyword: str, schema: Schema) -> bool:
    """Whether a keyword is never checked, or only spells out the types that the node takes."""
    setting = keywords(schema)[keyword]
    if keyword == "format":
        return not is_checked_format(setting)
    if keyword in ("anyOf", "oneOf") and schema.get("x-kubernetes-int-or-string"):
        return bool(setting == [{"type": "integer"}, {"type": "string"}])
    if keyword == "oneOf" and "type" not in schema:
        types = {branch.get("type") for branch in setting if set(branch) == {"type"}}
        return len(types) == len(setting) and not {"integer", "number"} <= types
    return False


def _has_plain_enum(schema: Schema) -> bool:
    # The server cuts a fraction off before it looks a number up among integers.
    whole_only = schema.get("type") == "integer" or schema.get("x-kubernetes-int-or-string")
    plain = (str, bool, int) if whole_only else (str, bool)
    return bool(schema.get("enum")) and all(type(member) in plain for member in schema["enum"])


def _fields_read(rule: str) -> set[str] | None:
    """The fields of `self` that a rule names; None if it uses `self` in any other way."""
    if not (tree := parsed(rule)):
        return None
    firsts = [(*read.steps, None)[0] for read in reads_of(tree) if read.variable == "self"]
    return {unescape(name) or name for name in firsts if name} if all(firsts) else None


def _canonical(value: object) -> str:
    try:
        return json.dumps(value, sort_keys=True, default=repr)
    except ValueError:  # it contains itself, and is taken to equal nothing else
        return f"#{id(value)}"
