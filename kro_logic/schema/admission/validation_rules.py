"""Run a schema's `x-kubernetes-validations` on a value."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from kro_logic.base.schema import RULES, Schema, ValidationRule
from kro_logic.cel.evaluator import compile_expression
from kro_logic.cel.parser import parse
from kro_logic.cel.syntax import CelSyntaxError
from kro_logic.cel.values import NONE, EvalError, LimitError, Optional, Value, from_json
from kro_logic.schema.admission.field_paths import field_steps
from kro_logic.schema.admission.violations import UNDECIDED, Violation
from kro_logic.source.document import Path

_KRO_MESSAGE = "validation failed"  # says nothing that the rule does not


class _Compiled(NamedTuple):
    run: Callable[[Mapping[str, Value]], Value]
    is_transition: bool


@lru_cache(maxsize=4096)
def _compile(text: str) -> _Compiled | None:
    """None for text that is no CEL, which the check of the CRD reports."""
    try:
        tree = parse(text, backticks=False)
    except CelSyntaxError:
        return None
    is_transition = any((node.kind, node.name) == ("ident", "oldSelf") for node in tree.walk())
    return _Compiled(compile_expression(tree, environment="kubernetes"), is_transition)


def _old_selves(rule: ValidationRule, current: Value, as_default: bool) -> list[Value]:
    """A new object has no `oldSelf`; a default is also tried as its own."""
    if not rule.get("optionalOldSelf"):
        return [current] * as_default
    return [Optional(current), NONE] if as_default else [NONE]


def broken_rules(
    value: Any, schema: Schema, path: Path, at: Path, *, as_default: bool
) -> Iterator[Violation]:
    current = from_json(value, schema)
    for index, rule in enumerate(schema[RULES]):
        compiled = _compile(str(rule.get("rule", "")))
        if compiled is None:
            continue
        for old in _old_selves(rule, current, as_default) if compiled.is_transition else [None]:
            if failure := _failure(rule, compiled, {"self": current, "oldSelf": old}):
                below = field_steps(str(rule.get("fieldPath", "")), brackets=True) or ()
                yield Violation((*path, *below), (*at, RULES, index), *failure)
                break


def _failure(
    rule: ValidationRule, compiled: _Compiled, names: Mapping[str, Value]
) -> tuple[str, str] | None:
    """The violation's keyword and problem."""
    text = " ".join(rule["rule"].split())
    try:
        if compiled.run(names) is True:
            return None
    except LimitError as error:
        return UNDECIDED, f"was not held to the rule `{text}`: {error.message}"
    except EvalError as error:
        return "rule", f"makes the rule `{text}` fail: {error.message}"
    message = _message(rule, names)
    return "rule", f"breaks the rule `{text}`" + (f": {message}" if message else "")


def _message(rule: ValidationRule, names: Mapping[str, Value]) -> str:
    written = str(rule.get("message", "")).strip()
    fallback = "" if written == _KRO_MESSAGE else written
    compiled = _compile(str(rule.get("messageExpression", "")))
    try:
        computed = compiled and compiled.run(names)
    except EvalError:
        return fallback
    usable = isinstance(computed, str) and "\n" not in computed.strip()
    return (usable and str(computed).strip()) or fallback
