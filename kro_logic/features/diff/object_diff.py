"""The difference of two objects as lines of YAML, with only what leads to a change."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher

from kro_logic.base.json_data import Json
from kro_logic.source.yaml_writer import to_yaml

_CONTEXT = 2  # lines around a change within a long text
_LEADS = ("name", "key", "type")  # by which a reader knows an item of a list


def difference(before: Json, after: Json) -> list[str]:
    """Each line starts with `-`, `+` or a space, and a space."""
    return [f"{sign} {line}" for sign, line in _lines(before, after)]


def whole(sign: str, value: Json) -> list[str]:
    return [f"{sign} {line}" for line in _yaml(value)]


def _yaml(value: Json) -> list[str]:
    return to_yaml(value).removesuffix("...\n").removesuffix("\n").split("\n")


def _lines(before: Json, after: Json) -> Iterator[tuple[str, str]]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            if key not in before or key not in after or repr(before[key]) != repr(after[key]):
                yield from _entry(key, before, after)
    elif isinstance(before, list) and isinstance(after, list):
        yield from _items(before, after)


def _entry(key: str, before: dict[str, Json], after: dict[str, Json]) -> Iterator[tuple[str, str]]:
    old, new = before.get(key), after.get(key)
    heading = _yaml({key: []})[0].removesuffix(" []")
    if old and new and type(old) is type(new) and isinstance(old, dict | list):
        indent = "  " * isinstance(old, dict)
        if lines := [(sign, indent + line) for sign, line in _lines(old, new)]:
            yield from ((" ", heading), *lines)
    elif isinstance(old, str) and isinstance(new, str) and "\n" in old and "\n" in new:
        yield " ", f"{heading} |"
        yield from ((sign, f"  {line}") for sign, line in _text(old, new))
    else:
        for sign, side in (("-", before), ("+", after)):
            yield from ((sign, line) for line in (_yaml({key: side[key]}) if key in side else ()))


def _items(before: list[Json], after: list[Json]) -> Iterator[tuple[str, str]]:
    matcher = SequenceMatcher(None, [*map(_known_as, before)], [*map(_known_as, after)])
    for tag, start, end, first, last in matcher.get_opcodes():
        old, new = before[start:end], after[first:last]
        is_paired = len(old) == len(new) and all(isinstance(each, dict) for each in (*old, *new))
        if tag == "equal" or is_paired:
            for one, other in zip(old, new, strict=True):
                yield from _item(one, other)
        else:
            for sign, items in (("-", old), ("+", new)):
                yield from ((sign, line) for line in (_yaml(items) if items else ()))


def _item(before: Json, after: Json) -> Iterator[tuple[str, str]]:
    lines = list(_lines(before, after))
    if lines and (lead := _lead(before)) and lead == _lead(after):
        yield " ", f"- {_yaml(lead)[0]}"
    elif lines:
        yield " ", "-"
    yield from ((sign, f"  {line}") for sign, line in lines)


def _lead(item: Json) -> dict[str, Json]:
    keys = [key for key in _LEADS if isinstance(item, dict) and isinstance(item.get(key), str)]
    return {key: item[key] for key in keys[:1]} if isinstance(item, dict) else {}


def _known_as(item: Json) -> str:
    return repr(_lead(item) or item)


def _text(before: str, after: str) -> Iterator[tuple[str, str]]:
    old, new = before.split("\n"), after.split("\n")
    for position, group in enumerate(SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT)):
        if position or group[0][1]:
            yield " ", "…"
        for tag, start, end, first, last in group:
            yield from ((" " if tag == "equal" else "-", line) for line in old[start:end])
            yield from (("+", line) for line in new[first:last] if tag != "equal")
