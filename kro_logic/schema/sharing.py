"""One object for each distinct schema, and a flat form of schemas for storage.

Facts about a schema are stated once for each object, so sharing keeps the solver's input small.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from kro_logic.base.schema import Schema, as_schema, keywords

SINGLE_CHILDREN = frozenset({"items", "additionalProperties", "not"})
LISTED_CHILDREN = frozenset({"allOf", "anyOf", "oneOf"})

_GIVEN_ROW = -1
_shared: dict[frozenset[tuple[str, object]], Schema] = {}


def share(node: Schema) -> Schema:
    """The one object equal to `node`, whose children must be shared already."""
    key: list[tuple[str, object]] = []
    for keyword, value in keywords(node).items():
        if type(value) is str:
            key.append((keyword, value))
        elif keyword == "properties":
            key.append((keyword, (*value, *map(id, value.values()))))
        elif keyword in SINGLE_CHILDREN:
            key.append((keyword, id(value)))
        elif keyword in LISTED_CHILDREN:
            key.append((keyword, tuple(map(id, value))))
        else:
            key.append((keyword, (repr(value),)))  # `==` would confuse 1, 1.0 and true
    return _shared.setdefault(frozenset(key), node)


def map_children(node: Schema, change: Callable[[Any], Any]) -> Schema:
    """A copy of `node` with `change` applied to each schema directly below it."""
    copy = keywords(node).copy()
    for keyword, value in copy.items():
        if keyword == "properties":
            copy[keyword] = dict(zip(value, map(change, value.values()), strict=True))
        elif keyword in SINGLE_CHILDREN:
            if not isinstance(value, bool):
                copy[keyword] = change(value)
        elif keyword in LISTED_CHILDREN:
            copy[keyword] = list(map(change, value))
    return as_schema(copy)


class Table:
    """Shared schemas as rows, in which a child is the number of an earlier row.

    `given` is a schema that the reader already has, and so gets no row.
    """

    def __init__(self, given: Schema | None = None) -> None:
        self.rows: list[Schema] = []
        self._numbers = {id(given): _GIVEN_ROW}

    def add(self, schema: Schema) -> int:
        number = self._numbers.get(id(schema))
        if number is None:
            self.rows.append(map_children(schema, self.add))
            number = self._numbers[id(schema)] = len(self.rows) - 1
        return number


def read_rows(row: Callable[[int], Schema], given: Schema | None = None) -> Callable[[int], Schema]:
    """A function from a row's number to its schema, which reads only the rows that it needs."""
    built = {_GIVEN_ROW: given}

    def schema(number: int) -> Schema:
        found = built.get(number)
        if found is None:
            found = built[number] = share(map_children(row(number), schema))
        return found

    return schema
