"""From a call and its arguments' types to an implementation, by way of the table of signatures."""

from __future__ import annotations

from collections.abc import Callable, Sized
from functools import cache
from importlib import import_module
from typing import Literal

from kro_logic.cel.budget import CHARACTERS_A_STEP, spend
from kro_logic.cel.errors import NoOverload
from kro_logic.cel.signatures import Signature, signatures
from kro_logic.cel.values import Value, class_name
from kro_logic.rulebook.releases import Features

Environment = Literal["kro", "kubernetes"]
Function = Callable[..., Value]
# A library module's `FUNCTIONS`. A key is a name, or one overload of it such as `int(string)`.
# One that starts with `environment:` or `feature:` takes the place of the plain one there.
Functions = dict[str, Function]

_MODULES = {
    "standard": ("operators", "conversions", "clock"),
    "mixed_comparisons": ("operators",),
    "duration_from_int": ("conversions",),
    **dict.fromkeys(("strings", "string_reverse", "string_formatting", "regex"), ("strings",)),
    **dict.fromkeys(("lists", "kubernetes_lists", "list_edits", "sets"), ("lists",)),
    **dict.fromkeys(("optionals", "optional_lists"), ("optionals",)),
    **dict.fromkeys(("base64", "json", "json_encode", "hash"), ("encodings",)),
    **dict.fromkeys(("random_string", "random_int"), ("seeded",)),
    **dict.fromkeys(("merge", "deep_merge"), ("maps",)),
    **dict.fromkeys(("omit", "runtime"), ("conditions",)),
    "semver_normalizing": ("semver",),
}
_TYPE_NAMES = {
    "duration": "google.protobuf.Duration",
    "timestamp": "google.protobuf.Timestamp",
    "optional": "optional_type",
}
_ANY = ("var", "dyn")
_UNITS_A_STEP = {"string": CHARACTERS_A_STEP, "bytes": CHARACTERS_A_STEP, "list": 1, "map": 1}
_CONSTANT_TIME = ("size", "first", "last", "@in")  # `in` pays for a list itself


def outer_type(parameter: str) -> str:
    """`list` for `list(int)`, and a library type's own name."""
    outer, _, inner = parameter.partition("(")
    return inner.strip('")') if outer in ("object", "opaque") else outer


def implementation(signature: Signature, dialect: Features = frozenset(["kro"])) -> Function:
    overload = f"{signature.name}({','.join(map(outer_type, signature.parameters))})"
    for module in _MODULES.get(signature.library, (signature.library,)):
        functions: Functions = import_module(f"kro_logic.cel.library.{module}").FUNCTIONS
        for plain in (overload, signature.name):
            for key in (*(f"{trait}:{plain}" for trait in dialect), plain):
                if key in functions:
                    return functions[key]
    raise LookupError(f"`{overload}` has no implementation")


class Overloads(dict[tuple[type, ...], Function]):
    """One function's implementation for each tuple of argument classes, found on first use."""

    def __init__(self, name: str, member: bool, dialect: Features) -> None:
        self._name = name
        self._member = member
        self._dialect = dialect

    def __missing__(self, classes: tuple[type, ...]) -> Function:
        given = list(map(class_name, classes))
        for signature in _by_name().get((self._name, self._member), ()):
            wanted = list(map(outer_type, signature.parameters))
            if len(wanted) == len(given) and all(map(accepts, wanted, given)):
                function = implementation(signature, self._dialect)
                if self._name not in _CONSTANT_TIME:
                    function = _metered(function, wanted)
                self[classes] = function
                return function
        raise NoOverload(f"{self._name}({', '.join(given)})")


overloads = cache(Overloads)


@cache
def _by_name() -> dict[tuple[str, bool], list[Signature]]:
    found: dict[tuple[str, bool], list[Signature]] = {}
    for signature in signatures():
        found.setdefault((signature.name, signature.member), []).append(signature)
    return found


def accepts(wanted: str, given: str) -> bool:
    return wanted in _ANY or _TYPE_NAMES.get(wanted, wanted) == given


def _metered(function: Function, parameters: list[str]) -> Function:
    """A call pays for reading its arguments. What makes more than it reads pays the rest."""
    rates = [
        (at, _UNITS_A_STEP[kind]) for at, kind in enumerate(parameters) if kind in _UNITS_A_STEP
    ]

    def call(*arguments: Sized) -> Value:
        steps = 1
        for at, rate in rates:
            steps += len(arguments[at]) // rate
        spend(steps)
        return function(*arguments)

    return call if rates else function
