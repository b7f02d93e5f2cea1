"""What an author can hardly mean: a path or a test that no schema fits, a pool under `not`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from typing import NamedTuple

from kro_logic.base.json_paths import OF_POLICIES, Steps, spelt
from kro_logic.base.schema import PRESERVES, Schema
from kro_logic.engine.syntax import Atom, Clause, Function, NoneOf, Pattern, scoped
from kro_logic.features.policies.facts import schema_below
from kro_logic.features.policies.variables import Holding, Variables
from kro_logic.rulebook.checks import spelling_hint
from kro_logic.schema import bundled

_IN_A_POD: dict[str, Steps] = {"pod": ("spec",), "container": ("spec", "containers", None)}
_NOUNS = {"string": "a text", "integer": "a number", "number": "a number", "array": "a list"}
_NOUNS |= {"boolean": "`true` or `false`", "object": "a mapping"}
_OF_TEXTS = ("matching", "not_matching", "starting", "not_starting", "chosen_before")
# With these, `not` of either one is a sensible thing to ask.
_MANY_VALUED = ("set", "absent", "undetermined", "value_at", "entry")


class Slip(NamedTuple):
    atom: Atom
    problem: str
    is_certain: bool  # otherwise the policy may mean it, and still loads


def slips(clauses: Sequence[Clause], variables: Variables, version: str) -> Iterator[Slip]:
    yield from _pools(clauses)
    verdicts: dict[object, list[Slip | None]] = defaultdict(list)  # the rules of a pool go together
    for head, body in clauses:
        for atom, scope in scoped(body):
            if len(paths := variables.paths.get(atom, [])) == 1:
                found = variables.origins(atom.args[0], scope)
                verdicts[atom[2:4], *paths] += (_stray(atom, o, paths[0], version) for o in found)
            elif atom.signature in (("may_equal", 2), ("equals", 2)):
                found, wanted = variables.origins(atom.args[0], scope), _noun(atom.args[1])
                verdicts[atom[2:4], wanted] += (_mismatch(atom, o, wanted, version) for o in found)
        for wanted in _wanted(head.args[2]) if head.name == "forbid" else ():
            found = variables.origins(head.args[1], body)
            verdicts[head[2:4], wanted] += (_mismatch(head, o, wanted, version) for o in found)
    yield from (
        min(filter(None, each), key=repr) for each in verdicts.values() if each and all(each)
    )


def _pools(clauses: Sequence[Clause]) -> Iterator[Slip]:
    denied: dict[tuple[int, int], set[Atom]] = defaultdict(set)
    for each in (literal for clause in clauses for literal in clause.body):
        if isinstance(each, NoneOf) and each.text and (atom := each.atom):
            denied[atom.line, atom.column].add(atom)
    for pool in (each for each in denied.values() if len(each) > 1):
        atom = min(pool, key=repr)
        problem = (
            "under `not`, `(A; B)` holds if either one fails; for neither, write `not` once for "
            "each, and for either, write a rule for each"
        )
        is_single = atom.name == "parameter" if atom.prefix else atom.name not in _MANY_VALUED
        yield Slip(atom, problem, is_single)


def _stray(atom: Atom, origin: Holding, path: Steps, version: str) -> Slip | None:
    slip = None
    for schema in _schemas(origin, version) or [{}]:
        for at, step in enumerate(path):
            if not schema or schema.get(PRESERVES) or schema_below(schema, step):
                schema = schema_below(schema, step)
                continue
            if schema.get("type") == "object" and (step is None or "properties" not in schema):
                return None
            where = spelt((*origin.steps, *path[: at + 1]), "", OF_POLICIES)
            known = schema.get("properties", ())
            hint = spelling_hint(step, known) if isinstance(step, str) else ""
            hint = "; write `[*]` for a list's items" if "items" in schema else hint
            slip = Slip(atom, f"no {_owner(origin)} has `{where}`{hint}", bool(hint))
            break
        else:
            return None
    return slip


def _mismatch(atom: Atom, origin: Holding, wanted: str, version: str) -> Slip | None:
    nouns = {_held(each) for each in _schemas(origin, version)}
    if not (wanted and nouns) or nouns & {wanted, ""}:
        return None
    where = spelt(origin.steps, "", OF_POLICIES)
    return Slip(atom, f"`{where}` of a {_owner(origin)} is {min(nouns)}, never {wanted}", True)


def _held(schema: Schema) -> str:
    is_either = schema.get("x-kubernetes-int-or-string") or schema.get("format") == "int-or-string"
    return "" if is_either or "oneOf" in schema else _NOUNS.get(schema.get("type", ""), "")


def _wanted(test: Pattern) -> Iterator[str]:
    if isinstance(test, Function) and test.name == "both":
        yield from (noun for each in test.args for noun in _wanted(each))
    elif isinstance(test, Function):
        yield from [_NOUNS["string"]] if test.name in _OF_TEXTS else map(_noun, test.args)


def _noun(constant: Pattern) -> str:
    if constant in (Function("true"), Function("false")):
        return _NOUNS["boolean"]
    return {str: _NOUNS["string"], int: _NOUNS["integer"]}.get(type(constant), "")


def _owner(origin: Holding) -> str:
    return origin.kind or {"pod": "pod spec"}.get(origin.start, origin.start)


@cache
def _schemas(origin: Holding, version: str) -> list[Schema]:
    """Those of the built-in kinds of that name, in the chosen and the newest Kubernetes."""
    kind = "Pod" if origin.start in _IN_A_POD else origin.kind
    rows = {
        entry[-1]
        for each in (version, bundled.kubernetes_versions()[-1])
        for (_, name), entry in bundled.kind_entries(each).items()
        if name == kind and not origin.is_guess
    }
    steps = (*_IN_A_POD.get(origin.start, ()), *origin.steps)
    return [reduce(schema_below, steps, bundled.schema_at(row)) for row in sorted(rows)]
