"""Label selectors, as Go decodes them and Kubernetes validates them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kro_logic.base.json_paths import Path
from kro_logic.base.names import LABEL_VALUE, qualified_name_problem
from kro_logic.base.schema import TEXT, Schema
from kro_logic.base.terminal import listed

_TAKES_VALUES = {"In": True, "NotIn": True, "Exists": False, "DoesNotExist": False}
_REQUIREMENT: Schema = {
    "type": "object",
    "properties": {
        "key": TEXT,
        "operator": {"type": "string", "enum": [*_TAKES_VALUES]},
        "values": {"type": "array", "items": TEXT, "minItems": 1},
    },
}
SELECTOR: Schema = {  # one that is no mapping selects everything
    "properties": {
        "matchLabels": {"type": "object", "additionalProperties": TEXT},
        "matchExpressions": {"type": "array", "items": _REQUIREMENT},
    }
}


class ShapeError(Exception):
    """The data cannot be decoded as a selector."""


class Flaw(NamedTuple):
    path: Path  # below the selector
    message: str
    at_key: bool = False


class Requirement(NamedTuple):
    """`path` leads to a label of `matchLabels`, or to an entry of `matchExpressions`."""

    key: str
    operator: str
    values: list[str]
    path: Path

    def flaws(self) -> Iterator[Flaw]:
        is_label = self.path[0] == "matchLabels"

        def below(*steps: str | int) -> Path:
            return self.path if is_label else (*self.path, *steps)

        if problem := qualified_name_problem(self.key):
            yield Flaw(below("key"), f"the key `{self.key}` {problem}", is_label)
        if (takes_values := _TAKES_VALUES.get(self.operator)) is None:
            operators = listed([f"`{name}`" for name in _TAKES_VALUES], "or")
            yield Flaw(below("operator"), f"an operator is {operators}")
        elif bool(self.values) != takes_values:
            count = "a list of" if takes_values else "no"
            yield Flaw(below("values"), f"`{self.operator}` takes {count} values")
        for position, text in enumerate(self.values):
            if problem := LABEL_VALUE.problem(text):
                yield Flaw(below("values", position), f"the value `{text}` {problem}")


def requirements(selector: object) -> list[Requirement]:
    """Raises ShapeError."""
    labels, expressions = _fields(selector, *SELECTOR["properties"])
    found = [
        Requirement(key, "In", [_text(value)], ("matchLabels", key))
        for key, value in _mapping(labels).items()
    ]
    for position, entry in enumerate(_list(expressions)):
        key, operator, values = _fields(entry, *_REQUIREMENT["properties"])
        texts = list(map(_text, _list(values)))
        found.append(
            Requirement(_text(key), _text(operator), texts, ("matchExpressions", position))
        )
    return found


def _fields(data: object, *names: str) -> list[object]:
    """Go matches a field's name in any case."""
    found: dict[str, object] = dict.fromkeys(map(str.lower, names))
    for key, value in _mapping(data).items():
        if key.lower() not in found:
            raise ShapeError(f"unknown field `{key}`; the fields there are {', '.join(names)}")
        found[key.lower()] = value
    return list(found.values())


def _mapping(data: object) -> dict[str, object]:
    if not isinstance(data, dict | None):
        raise ShapeError("`matchLabels` and each entry of `matchExpressions` are mappings")
    return data or {}


def _list(data: object) -> list[object]:
    if not isinstance(data, list | None):
        raise ShapeError("`matchExpressions` and `values` are lists")
    return data or []


def _text(data: object) -> str:
    if not isinstance(data, str | None):
        raise ShapeError(f"`{data}` must be a string")
    return data or ""
