"""Demands that relate the parts of a value to each other, or to the value before an update."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence

from kro_logic.base.json_data import member
from kro_logic.base.json_paths import Path, spelt
from kro_logic.base.schema import RULES, Schema, ValidationRule
from kro_logic.cel.values import NONE, Optional, Value, from_json
from kro_logic.schema.admission.built_in import BULK, KEY, OLD_ROOT, Choice, demands_of
from kro_logic.schema.admission.field_paths import field_steps
from kro_logic.schema.admission.settled import NOTHING, Outward, Settled
from kro_logic.schema.admission.updates import differences, unknown_paths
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

LIST_TYPE = "x-kubernetes-list-type"


class RuleChecker:
    """Collects violations, and the conditions that unknown values leave open.

    `root` and `old_root` are whole objects, for rules of built-in kinds that read above their
    place. `sources` are the Decoder's.
    """

    def __init__(
        self,
        *,
        built_in: bool = False,
        as_default: bool = False,
        root: object = None,
        old_root: object = None,
        sources: Mapping[Path, tuple[Path, ...]] | None = None,
        known: Settled = NOTHING,
    ) -> None:
        self.violations: list[Violation] = []
        self.open: list[Condition] = []
        self.outward: list[Outward] = []
        self.embedded: list[tuple[dict[str, object], Path]] = []  # their metadata is still to check
        self._built_in = built_in
        self._as_default = as_default
        self._root = root
        self._old_root = old_root
        self._sources = sources or {}
        self._known = known

    def _check_choice(self, value: dict[str, object], choice: Choice, path: Path) -> None:
        given = [name for name in choice.names if name in value]
        known = [name for name in given if value[name] is not UNKNOWN]
        if len(given) < choice.least:
            problem = "must set one of " + ", ".join(f"`{name}`" for name in choice.names)
            self.violations.append(Violation(path, (), "oneOf", problem))
        elif choice.most and len(known) > choice.most:
            problem = f"cannot be set together with `{known[0]}`"
            self.violations.append(Violation((*path, known[1]), (), "oneOf", problem, True))
        elif len(known) < choice.least or len(given) > (choice.most or len(given)):
            self._leave_open(path, "oneOf", [(*path, name) for name in given])

    def _check_unchanged(
        self, holder: object, old: object, schema: Schema, path: Path, when: str
    ) -> None:
        value = member(holder, path[-1])
        field = schema["properties"].get(str(path[-1]), {})
        changed = next(differences(value, member(old, path[-1]), field, path), None)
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
            reads = unknown_paths(value, path)
            if compiled and (changed or reads):
                reads += (each for each, _ in compiled.reached(self._sources, {"self": path[:-1]}))
            self._leave_open(path, TRANSITION, reads)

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
        changed = self._known.changed if path in self._known.above else ()
        depth = len(path)
        inside = [each for each in self._sources if each[:depth] == path]
        for index, rule in enumerate(rules):
            compiled = compiled_rule(str(rule.get("rule", "")))
            if not compiled or (demands and isinstance(value, dict) and compiled.spares(value)):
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
                        names[name] = member(self._root, *places[name])
                self.outward.append((compiled, places))
            if faulty and any(compiled.reached(faulty, places)):
                continue
            if changed and not any(compiled.reached(changed, places)):
                continue
            for former in self._old_selves(rule, compiled, names["self"], old, typed):
                names["oldSelf"] = former
                result = outcome(compiled, names)
                sources = self._sources if len(places) > 1 else inside
                unknown = list(compiled.reached(sources, places)) if sources else []
                if result is True and not unknown:
                    continue
                is_transition = compiled.is_transition and old is not None
                below = field_steps(str(rule.get("fieldPath", "")), brackets=True) or ()
                # A list or map that holds an unknown value may compare either way.
                if unknown and (type(result) is not bool or any(part for _, part in unknown)):
                    keyword = TRANSITION if is_transition else "rule"
                    is_bulk = demands and rule.get("reason") == BULK
                    reads = [] if is_bulk else [each for each, _ in unknown]
                    self._leave_open((*path, *below), keyword, reads, rule["rule"])
                elif result is not True and not (is_transition and unknown_paths(old)):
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

    def _is_open(self, value: object, keyword: str, path: Path) -> bool:
        """Whether the value holds unknown ones. They then decide the demand."""
        if not self._sources or type(value) is str:
            return False
        return self._leave_open(path, keyword, unknown_paths(value, path))

    def _leave_open(self, path: Path, keyword: str, read: Iterable[Path], rule: str = "") -> bool:
        origins = (origin for each in read for origin in self._sources.get(each, ()))
        if reads := tuple(dict.fromkeys(origins)):
            self.open.append(Condition(path, keyword, reads, rule))
        return bool(reads)

    def _check_unique(
        self, items: list[object], keys: Sequence[str], path: Path, at: Path, before: int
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
            if self._sources and (inside := unknown_paths(item, (*path, index))):
                unknown += inside
                continue
            earlier = first.setdefault(json.dumps(item, sort_keys=True, default=repr), index)
            if earlier != index and index not in faulty:
                problem = (
                    f"repeats the {'key' if keys else 'value'} {shown(item)} of item {earlier}"
                )
                self.violations.append(Violation((*path, index), at, LIST_TYPE, problem))
        self._leave_open(path, LIST_TYPE, unknown)
