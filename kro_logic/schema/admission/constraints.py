"""OpenAPI's constraints and Kubernetes' extensions, as the API server applies them to a value."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized

from kro_logic.base.json_paths import Path, spelt
from kro_logic.base.schema import RULES, Schema, ValidationRule, keywords
from kro_logic.cel.patterns import matches, pattern_error
from kro_logic.cel.string_formats import fits_format
from kro_logic.cel.values import NONE, Optional, Value, from_json
from kro_logic.schema.admission.built_in import KEY, OLD_ROOT, Choice, Demands, demands_of
from kro_logic.schema.admission.field_paths import field_steps, value_at
from kro_logic.schema.admission.go_types import decoding_problem
from kro_logic.schema.admission.updates import counterpart, differences, unknown_paths
from kro_logic.schema.admission.validation_rules import (
    CompiledRule,
    compiled_rule,
    outcome,
    problem_of,
)
from kro_logic.schema.admission.violations import (
    TRANSITION,
    UNKNOWN,
    Condition,
    Violation,
    shown,
)

TYPE_NAMES = {
    "string": "a string",
    "integer": "an integer",
    "number": "a number",
    "boolean": "a boolean",
    "array": "a list",
    "object": "a mapping",
    "null": "null",
}
_JSON_TYPES: dict[type, str] = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
    type(None): "null",
}
_SIZES: dict[type, tuple[str, str, str]] = {
    str: ("minLength", "maxLength", "character"),
    list: ("minItems", "maxItems", "item"),
    dict: ("minProperties", "maxProperties", "field"),
}
_JUNCTORS = frozenset({"allOf", "anyOf", "oneOf", "not"})
_LIMITS = frozenset(
    {"minimum", "maximum", "multipleOf", "pattern", "format", "oneOf"}
    | {keyword for *bounds, _ in _SIZES.values() for keyword in bounds}
)
_LIST_TYPE = "x-kubernetes-list-type"
_INT64 = range(-(2**63), 2**63)
_MOST_CHOICES_SHOWN = 12

Problem = tuple[str, str]  # the keyword, and a phrase about the value


class Validator:
    """Collects the violations of values that are already pruned and defaulted.

    `root` is the whole object, for the rules of built-in kinds that read above their place.
    `sources` are the Decoder's.
    """

    def __init__(
        self,
        *,
        built_in: bool = False,
        as_default: bool = False,
        root: object = None,
        old_root: object = None,
        sources: Mapping[Path, tuple[Path, ...]] | None = None,
    ) -> None:
        self.violations: list[Violation] = []
        self.open: list[Condition] = []
        self.embedded: list[tuple[dict[str, object], Path]] = []  # their metadata is still to check
        self._built_in = built_in
        self._as_default = as_default
        self._root = root
        self._old_root = old_root
        self._sources = sources or {}

    def check(
        self, value: object, schema: Schema, path: Path = (), at: Path = (), old: object = None
    ) -> None:
        """`old` is what stood here before an update."""
        found = self.violations
        if _JSON_TYPES.get(type(value)) != schema.get("type", ""):
            if value is UNKNOWN:
                if self._sources.get(path) == (path,):
                    self.open.append(Condition(path, "schema", (path,), schema))
                return
            if problem := self._type_problem(value, schema):
                found.append(Violation(path, (*at, "type"), "type", problem))
                return
        before = len(found)
        demands = demands_of(schema)
        # Go reads an empty string as a field that is not set.
        has_enum = schema.get("enum") and (demands or not (self._built_in and value == ""))
        if has_enum and not self._is_open(value, "enum", schema, path):
            self._check_enum(value, schema["enum"], path, at)
        if value is None:
            return
        if not _LIMITS.isdisjoint(schema):
            for keyword, problem in self._problems(value, schema):
                found.append(Violation(path, (*at, keyword), keyword, problem))
        if isinstance(value, dict):
            self._check_fields(value, schema, path, at, old)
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
                self._check_choice(value, choice, schema, path)
            if isinstance(old, dict):
                for name, when in demands.immutable:
                    if name in value or name in old:
                        self._check_unchanged(value, old, schema, (*path, name), when)
        elif isinstance(value, list):
            for keys in demands.unique:
                self._check_unique(value, keys, schema, path, (), before)
        elif demands.syntax and isinstance(value, str) and len(found) == before:
            problem = demands.syntax.problem(value)
            if problem and (value or not demands.may_be_empty):
                found.append(Violation(path, (), demands.keyword, problem))
        if demands.rules:
            self._check_rules(value, schema, demands.rules, path, (), old, before)

    def _check_choice(
        self, value: dict[str, object], choice: Choice, schema: Schema, path: Path
    ) -> None:
        given = [name for name in choice.names if name in value]
        known = [name for name in given if value[name] is not UNKNOWN]
        if len(given) < choice.least:
            problem = "must set one of " + ", ".join(f"`{name}`" for name in choice.names)
            self.violations.append(Violation(path, (), "oneOf", problem))
        elif choice.most and len(known) > choice.most:
            problem = f"cannot be set together with `{known[0]}`"
            self.violations.append(Violation((*path, known[1]), (), "oneOf", problem, True))
        elif len(known) < choice.least or len(given) > (choice.most or len(given)):
            self._leave_open(path, "oneOf", schema, [(*path, name) for name in given])

    def _check_unchanged(
        self, holder: object, old: object, schema: Schema, path: Path, when: str
    ) -> None:
        value = value_at(holder, path[-1:])
        changed = next(differences(value, value_at(old, path[-1:]), path), None)
        if not (changed or self._sources):
            return
        names = {"self": holder, "oldSelf": old, OLD_ROOT: self._old_root}
        compiled = compiled_rule(when) if when else None
        applies = outcome(compiled, names) if compiled else True
        if changed and applies is True:
            inside = f", as part of `{spelt(path)}`" if changed != path else ""
            problem = f"cannot change once the object exists{inside}"
            self.violations.append(Violation(changed, (), TRANSITION, problem))
        elif applies:
            reads = list(unknown_paths(value, path))
            if compiled and (changed or reads):
                reads += (each for each, _ in compiled.reached(self._sources, {"self": path[:-1]}))
            self._leave_open(path, TRANSITION, schema, reads)

    def _check_rules(
        self,
        value: object,
        schema: Schema,
        rules: list[ValidationRule],
        path: Path,
        at: Path,
        old: object,
        before: int,
    ) -> None:
        demands = demands_of(schema)
        # A rule that reads a faulty value would only report that fault again.
        faulty = [each.path for each in self.violations[before:] if each.keyword != TRANSITION]
        if faulty and not demands:
            return
        typed = None if demands else schema
        names = {"self": from_json(value, typed)}
        places = {"self": path}
        for index, rule in enumerate(rules):
            compiled = compiled_rule(str(rule.get("rule", "")))
            if compiled is None:
                continue
            if demands and not compiled.names.isdisjoint(demands.scope):
                if self._root is None:
                    continue
                for name in compiled.names.intersection(demands.scope):
                    if name == KEY:
                        names[name] = path[demands.scope[name]]
                    elif name == OLD_ROOT:
                        names[name] = self._old_root
                    else:
                        places[name] = path[: demands.scope[name]]
                        names[name] = value_at(self._root, places[name])
            if faulty and any(compiled.reached(faulty, places)):
                continue
            for former in self._old_selves(rule, compiled, names["self"], old, typed):
                names["oldSelf"] = former
                result = outcome(compiled, names)
                if result is True and not self._sources:
                    continue
                is_transition = compiled.is_transition and old is not None
                below = field_steps(str(rule.get("fieldPath", "")), brackets=True) or ()
                unknown = list(compiled.reached(self._sources, places))
                # A list or map that holds an unknown value may compare either way.
                if unknown and (type(result) is not bool or any(inside for _, inside in unknown)):
                    keyword = TRANSITION if is_transition else "rule"
                    reads = [each for each, _ in unknown]
                    self._leave_open((*path, *below), keyword, schema, reads, rule["rule"])
                elif result is not True:
                    error = result or None
                    keyword, problem = problem_of(rule, error, names, built_in=bool(demands))
                    keyword = TRANSITION if is_transition and keyword == "rule" else keyword
                    declared = () if demands else (*at, RULES, index)
                    self.violations.append(Violation((*path, *below), declared, keyword, problem))
                    break

    def _old_selves(
        self,
        rule: ValidationRule,
        compiled: CompiledRule,
        current: Value,
        old: object,
        schema: Schema | None,
    ) -> list[Value]:
        """A new object has no `oldSelf`; a default is also tried as its own."""
        if not compiled.is_transition:
            return [None]
        olds = [current] * self._as_default if old is None else [from_json(old, schema)]
        if not rule.get("optionalOldSelf"):
            return olds
        return [*map(Optional, olds), *[NONE] * (old is None)]

    def _is_open(self, value: object, keyword: str, schema: Schema, path: Path) -> bool:
        """Whether the value holds unknown ones. They then decide the demand."""
        if not self._sources or type(value) is str:
            return False
        return self._leave_open(path, keyword, schema, unknown_paths(value, path))

    def _leave_open(
        self, path: Path, keyword: str, schema: Schema, read: Iterable[Path], rule: str = ""
    ) -> bool:
        origins = (origin for each in read for origin in self._sources.get(each, ()))
        if reads := tuple(dict.fromkeys(origins)):
            self.open.append(Condition(path, keyword, reads, schema, rule))
        return bool(reads)

    def _type_problem(self, value: object, schema: Schema) -> str | None:
        actual = _JSON_TYPES.get(type(value), "string")
        declared = schema.get("type")
        if actual == declared or (value is None and (self._built_in or schema.get("nullable"))):
            return None
        # A default is held to this extension only where `anyOf` spells it out.
        if schema.get("x-kubernetes-int-or-string") and not self._as_default:
            wanted = ["integer", "string"]
        elif declared:
            wanted = declared if isinstance(declared, list) else [declared]
        else:
            wanted = [branch.get("type", "") for branch in schema.get("oneOf") or ()]
        if not wanted or not all(wanted) or actual in wanted:
            return None
        if actual == "integer" and "number" in wanted:
            return None
        if (
            type(value) is float
            and "integer" in wanted
            and value.is_integer()
            and abs(value) < 2**53
        ):
            return None
        expected = " or ".join(TYPE_NAMES.get(name, name) for name in wanted)
        if value is None or isinstance(value, dict | list):
            return f"must be {expected}, not {TYPE_NAMES[actual]}"
        return f"must be {expected}, not the {actual} {shown(value)}"

    def _check_enum(self, value: object, members: Sequence[object], path: Path, at: Path) -> None:
        if value is not None and any(_is_member(value, member) for member in members):
            return
        listed = ", ".join(map(shown, members[:_MOST_CHOICES_SHOWN]))
        more = ", …" if len(members) > _MOST_CHOICES_SHOWN else ""
        problem = f"must be one of {listed}{more}, not {shown(value)}"
        if self._built_in and len(members) < 3:
            problem = f"must be {' or '.join(f'`{each}`' for each in members)}, not {shown(value)}"
        choices = tuple(member for member in members if isinstance(member, str))
        self.violations.append(Violation(path, (*at, "enum"), "enum", problem, False, choices))

    def _problems(self, value: object, schema: Schema) -> Iterator[Problem]:
        if isinstance(value, str | list | dict):
            yield from _size_problems(value, schema)
        elif isinstance(value, int | float) and not isinstance(value, bool):
            for keyword, problem in _number_problems(value, schema):
                if self._built_in and "minimum" in schema and "maximum" in schema:
                    problem = (
                        f"must be from {schema['minimum']} to {schema['maximum']}, not {value}"
                    )
                yield keyword, problem
        if self._built_in and (undecodable := decoding_problem(value, schema)):
            yield "format", undecodable
        if isinstance(value, str):
            pattern, name = schema.get("pattern"), schema.get("format")
            if pattern and not pattern_error(pattern) and not matches(pattern, value):
                yield "pattern", f"must match `{pattern}`, which {shown(value)} does not"
            checked = name and not self._built_in
            if checked and not fits_format(str(name), value, as_default=self._as_default):
                yield "format", f"must have the format `{name}`, which {shown(value)} does not"

    def _check_fields(
        self, value: dict[str, object], schema: Schema, path: Path, at: Path, old: object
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
        if not self._as_default and schema.get(_LIST_TYPE) in ("set", "map"):
            keys = schema.get("x-kubernetes-list-map-keys", ())
            self._check_unique(value, keys, schema, path, (*at, _LIST_TYPE), before)

    def _check_unique(
        self,
        items: list[object],
        keys: Sequence[str],
        schema: Schema,
        path: Path,
        at: Path,
        before: int,
    ) -> None:
        """Without `at` the demand is the server's own, which spares items that lack a first key."""
        if len(items) < 2:
            return
        faulty = {each.path[len(path)] for each in self.violations[before:] if each.path != path}
        first: dict[str, int] = {}
        unknown: list[Path] = []
        for index, item in enumerate(items):
            if keys and isinstance(item, dict):
                if not at and keys[0] not in item:
                    continue
                item = {key: item[key] for key in keys if key in item}
            if self._sources and (inside := list(unknown_paths(item, (*path, index)))):
                unknown += inside
                continue
            earlier = first.setdefault(json.dumps(item, sort_keys=True, default=repr), index)
            if earlier != index and index not in faulty:
                problem = (
                    f"repeats the {'key' if keys else 'value'} {shown(item)} of item {earlier}"
                )
                self.violations.append(Violation((*path, index), at, _LIST_TYPE, problem))
        self._leave_open(path, _LIST_TYPE, schema, unknown)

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
        if chosen is None or self._is_open(value, chosen, schema, path):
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


def _is_member(value: object, member: object) -> bool:
    # The server converts the value to the member's Go type, which cuts off a fraction.
    if type(value) is float and type(member) is int:
        return bool(abs(value) < 2**63 and int(value) == member)
    return bool(value == member) and isinstance(value, bool) == isinstance(member, bool)


def _size_problems(value: Sized, schema: Schema) -> Iterator[Problem]:
    least, most, unit = next(each for kind, each in _SIZES.items() if isinstance(value, kind))
    for keyword, side, sign in ((least, "least", -1), (most, "most", 1)):
        bound = keywords(schema).get(keyword)
        if bound is not None and sign * len(value) > sign * bound:
            plural = "" if bound == 1 else "s"
            yield keyword, f"must have at {side} {bound} {unit}{plural}, not {len(value)}"


def _number_problems(value: float, schema: Schema) -> Iterator[Problem]:
    for keyword, flag, sign, inclusive, exclusive in (
        ("minimum", "exclusiveMinimum", -1, "at least", "above"),
        ("maximum", "exclusiveMaximum", 1, "at most", "below"),
    ):
        if (declared := keywords(schema).get(keyword)) is None:
            continue
        bound, strict = as_compared(declared, value), schema.get(flag) is True
        if sign * value > sign * bound or (strict and value == bound):
            written = int(declared) if declared % 1 == 0 else declared
            yield keyword, f"must be {exclusive if strict else inclusive} {written}, not {value}"
    factor = schema.get("multipleOf")
    if factor is not None and not _is_multiple(value, as_compared(factor, value)):
        yield "multipleOf", f"must be a multiple of {factor}, not {value}"


def as_compared(bound: float, value: float) -> float:
    """Against a whole number a bound is cut to an int64; on amd64, overflow gives the least."""
    if not isinstance(value, int):
        return bound
    return int(float(bound)) if _INT64.start <= float(bound) < _INT64.stop else _INT64.start


def _is_multiple(value: float, factor: float) -> bool:
    if factor <= 0:
        return False
    if isinstance(value, int):
        return value % factor == 0
    times = value / factor
    return abs(times) < 2**53 and abs(times - round(times)) <= 1e-9 * abs(times)
