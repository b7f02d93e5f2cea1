"""OpenAPI's constraints and Kubernetes' extensions, as the API server applies them to a value."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from kro_logic.base.json_data import JSON_TYPES
from kro_logic.base.json_paths import Path
from kro_logic.base.schema import RULES, TEXT, Schema
from kro_logic.schema.admission.built_in import Demands, demands_of
from kro_logic.schema.admission.keywords import LIMITS, enum_problem, limit_problems, type_problem
from kro_logic.schema.admission.rule_checks import LIST_TYPE, RuleChecker
from kro_logic.schema.admission.updates import counterpart, update_rule
from kro_logic.schema.admission.violations import (
    TRANSITION,
    UNKNOWN,
    Violation,
)

_JUNCTORS = frozenset({"allOf", "anyOf", "oneOf", "not"})


class Validator(RuleChecker):
    """Walks a value that is already pruned and defaulted."""

    def check(
        self, value: object, schema: Schema, path: Path = (), at: Path = (), old: object = None
    ) -> None:
        """`old` is what stood here before an update."""
        if path in self._known.parts:
            return
        found = self.violations
        if JSON_TYPES.get(type(value)) != schema.get("type", ""):
            if value is UNKNOWN:
                if old is not None and (rule := update_rule(schema)) is not None:
                    self._leave_open(path, TRANSITION, [path], rule)
                return
            if problem := type_problem(value, schema, self._built_in, self._as_default):
                found.append(Violation(path, (*at, "type"), "type", problem))
                return
        before = len(found)
        demands = demands_of(schema)
        # Go reads an empty string as a field that is not set.
        if schema.get("enum") and (demands or not (self._built_in and value == "")):
            self._check_enum(value, schema, path, at)
        if value is None:
            return
        if not LIMITS.isdisjoint(schema):
            for keyword, problem in limit_problems(value, schema, self._built_in, self._as_default):
                found.append(Violation(path, (*at, keyword), keyword, problem))
        if isinstance(value, dict):
            self._check_fields(value, schema, demands, path, at, old)
        elif isinstance(value, list):
            self._check_items(value, schema, path, at, old)
        if demands:
            self._check_demands(value, schema, demands, path, old, before)
            return
        if len(found) == before and not _JUNCTORS.isdisjoint(schema):
            self._check_junctors(value, schema, path, at)
        if RULES in schema:
            self._check_rules(value, schema, schema[RULES], path, at, old, before)
        if old is not None and len(found) > before and value == old:
            # A custom resource may keep a value that its schema no longer allows.
            found[before:] = [each for each in found[before:] if each.keyword == TRANSITION]

    def _check_demands(
        self, value: object, schema: Schema, demands: Demands, path: Path, old: object, before: int
    ) -> None:
        found = self.violations
        if isinstance(value, dict):
            if demands.key_syntax:
                found += key_violations(value, path, demands.keyword, demands.key_syntax.problem)
            for choice in demands.choices:
                self._check_choice(value, choice, path)
            if isinstance(old, dict):
                for name, when in demands.immutable:
                    if name in value or name in old:
                        self._check_unchanged(value, old, schema, (*path, name), when)
        elif isinstance(value, list):
            for keys in demands.unique:
                self._check_unique(value, keys, path, (), before)
        elif demands.syntax and isinstance(value, str) and len(found) == before:
            problem = demands.syntax.problem(value)
            if problem and (value or not demands.may_be_empty):
                found.append(Violation(path, (), demands.keyword, problem))
        if demands.rules:
            self._check_rules(value, schema, demands.rules, path, (), old, before)

    def _check_enum(self, value: object, schema: Schema, path: Path, at: Path) -> None:
        problem = enum_problem(value, schema["enum"], self._built_in)
        if problem and not self._is_open(value, "enum", path):
            choices = tuple(member for member in schema["enum"] if isinstance(member, str))
            self.violations.append(Violation(path, (*at, "enum"), "enum", problem, False, choices))

    def _check_fields(
        self,
        value: dict[str, object],
        schema: Schema,
        demands: Demands | None,
        path: Path,
        at: Path,
        old: object,
    ) -> None:
        properties = schema.get("properties") or {}
        others = schema.get("additionalProperties")
        embedded = schema.get("x-kubernetes-embedded-resource")
        if embedded:
            self.embedded.append((value, path))
        lacking = []
        for name in schema.get("required") or ():
            is_blank = self._built_in and value.get(name) == ""
            if name not in lacking and (is_blank or name not in value):
                lacking.append(name)
                declaration = (*at, "properties", name)
                self.violations.append(
                    Violation((*path, name), declaration, "required", "is required")
                )
        olds = old if isinstance(old, dict) else {}
        for name, member in value.items():
            if name in properties:
                # Most values are texts where any will do.
                if type(member) is str and (
                    name in demands.plain_texts if demands else properties[name] == TEXT
                ):
                    continue
                if not (embedded and name == "metadata") and name not in lacking:
                    step = (*at, "properties", name)
                    self.check(member, properties[name], (*path, name), step, olds.get(name))
            elif isinstance(others, dict):
                step = (*at, "additionalProperties")
                self.check(member, others, (*path, name), step, olds.get(name))

    def _check_items(
        self, value: list[object], schema: Schema, path: Path, at: Path, old: object
    ) -> None:
        items = schema.get("items")
        before = len(self.violations)
        if isinstance(items, dict):
            items_at = (*at, "items")
            for index, item in enumerate(value):
                former = counterpart(item, old, schema) if old else None
                self.check(item, items, (*path, index), items_at, former)
        if not self._as_default and schema.get(LIST_TYPE) in ("set", "map"):
            keys = schema.get("x-kubernetes-list-map-keys", ())
            self._check_unique(value, keys, path, (*at, LIST_TYPE), before)

    def _check_junctors(self, value: object, schema: Schema, path: Path, at: Path) -> None:
        def passes(branch: Schema) -> bool:
            trial = Validator(built_in=self._built_in, as_default=self._as_default)
            trial.check(value, branch)
            return not trial.violations

        def refuse(keyword: str, problem: str) -> None:
            self.violations.append(Violation(path, (*at, keyword), keyword, problem))

        for index, branch in enumerate(schema.get("allOf") or ()):
            self.check(value, branch, path, (*at, "allOf", index))
        chosen = next((word for word in ("anyOf", "oneOf", "not") if word in schema), None)
        if chosen is None or self._is_open(value, chosen, path):
            return
        if schema.get("anyOf") and not any(map(passes, schema["anyOf"])):
            refuse("anyOf", "must fit one of the schema's `anyOf` alternatives")
        if schema.get("oneOf") and (count := sum(map(passes, schema["oneOf"]))) != 1:
            refuse("oneOf", f"must fit exactly one `oneOf` alternative, and fits {count}")
        if schema.get("not") is not None and passes(schema["not"]):
            refuse("not", "must not fit the schema under `not`")


def key_violations(
    mapping: Mapping[str, object], path: Path, keyword: str, fault: Callable[[str], str | None]
) -> Iterator[Violation]:
    for key in mapping:
        if problem := fault(key):
            yield Violation((*path, key), (), keyword, f"is a key that {problem}", at_key=True)
