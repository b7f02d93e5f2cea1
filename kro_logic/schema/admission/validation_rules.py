"""Run validation rules on a value: a schema's own, and the server's for built-in kinds."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

from kro_logic.base.json_paths import Path
from kro_logic.base.schema import ValidationRule
from kro_logic.cel.parser import parsed
from kro_logic.cel.syntax import Expr
from kro_logic.cel.values import EvalError, LimitError, Value
from kro_logic.schema.admission.built_in import UNPARSED
from kro_logic.schema.admission.rule_reads import Read, reads_of
from kro_logic.schema.admission.violations import UNDECIDED, shown

_KRO_MESSAGE = "validation failed"  # says nothing that the rule does not


class CompiledRule:
    def __init__(self, tree: Expr) -> None:
        from kro_logic.cel.evaluator import compile_expression

        self._tree = tree
        self.run = compile_expression(tree, environment="kubernetes")
        self.names = frozenset(node.name for node in tree.walk() if node.kind == "ident")
        self.is_transition = "oldSelf" in self.names

    @cached_property
    def _reads(self) -> dict[tuple[object, ...], list[Read]]:
        """By variable and first step."""
        reads: dict[tuple[object, ...], list[Read]] = {}
        for read in reads_of(self._tree):
            reads.setdefault((read.variable, *read.steps[:1]), []).append(read)
        return reads

    @cached_property
    def _needed_to_fail(self) -> frozenset[object] | None:
        """The fields of `self`, if it reads only those by name and holds while all are absent."""
        if any(key[0] != "self" or key[1:] in ((), (None,)) for key in self._reads):
            return None
        holds = outcome(self, {"self": {}}) is True
        return frozenset(key[1] for key in self._reads) if holds else None

    def spares(self, fields: Iterable[str]) -> bool:
        """Whether it is sure to hold of a mapping that has only these fields, unescaped."""
        needed = self._needed_to_fail
        return needed is not None and needed.isdisjoint(fields)

    def reached(
        self, paths: Collection[Path], places: Mapping[str, Path]
    ) -> Iterator[tuple[Path, bool]]:
        """Each of the paths that it reads, and whether only as part of a larger value."""
        for name in sorted(self.names.intersection(places)):
            start = places[name]
            depth = len(start)
            for path in paths:
                if path[:depth] == start:
                    for is_inside in self._reaching(name, path[depth:]):
                        yield path, is_inside

    @lru_cache(maxsize=4096)  # noqa: B019 (`compiled_rule` keeps the rules anyway)
    def _reaching(self, name: str, below: Path) -> list[bool]:
        keys = (name,), (name, None), (name, *below[:1])
        reads = (read for key in keys for read in self._reads.get(key, ()))
        return [len(below) > len(read.steps) for read in reads if read.reaches(below)]


@lru_cache(maxsize=4096)
def compiled_rule(text: str) -> CompiledRule | None:
    """None for text that is no CEL, which the check of the CRD reports."""
    return CompiledRule(tree) if (tree := parsed(text)) else None


def binds_on_creation(rule: ValidationRule) -> bool:
    """A rule on `oldSelf` does not, unless that is optional."""
    if not isinstance(text := rule.get("rule"), str):
        return False
    compiled = compiled_rule(text)
    return bool(rule.get("optionalOldSelf") or not (compiled and compiled.is_transition))


def outcome(compiled: CompiledRule, names: Mapping[str, Value]) -> bool | EvalError:
    try:
        return compiled.run(names) is True
    except EvalError as error:
        return error


def problem_of(
    rule: ValidationRule, error: EvalError | None, names: Mapping[str, Value], *, built_in: bool
) -> tuple[str, str]:
    """The keyword and the problem of a rule that gave false or, with `error`, no answer."""
    text = " ".join(rule["rule"].split())
    is_unforeseen = built_in and rule.get("reason") != UNPARSED
    if error and (is_unforeseen or isinstance(error, LimitError)):
        return UNDECIDED, f"was not held to the rule `{text}`: {error.message}"
    if built_in:
        return "rule", rule["message"].replace("{}", shown(names["self"]))
    if error:
        return "rule", f"makes the rule `{text}` fail: {error.message}"
    message = _message(rule, names)
    return "rule", f"breaks the rule `{text}`" + (f": {message}" if message else "")


def _message(rule: ValidationRule, names: Mapping[str, Value]) -> str:
    written = str(rule.get("message", "")).strip()
    fallback = "" if written == _KRO_MESSAGE else written
    compiled = compiled_rule(str(rule.get("messageExpression", "")))
    try:
        computed = compiled and compiled.run(names)
    except EvalError:
        return fallback
    usable = isinstance(computed, str) and "\n" not in computed.strip()
    return (usable and str(computed).strip()) or fallback
