"""Values worth trying where a joined text might be made equal to another."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement, islice, product

from kro_logic.values.candidates import Candidates, is_legal
from kro_logic.values.fields import Field

Shape = tuple[str | Field, ...]  # a name as fixed texts and fields

MOST_SHAPES = 8  # of one name
_MOST_FIELDS = 4  # in one shape
_SOLUTIONS = 3  # for one pair of shapes, since a condition may rule out the first
_MOST_PAIRS = 400
_LONGEST_NAME = 100


def note_equation(joined: Iterable[Shape], text: str) -> None:
    """Give the fields in a joined text the values that make it equal a constant."""
    for shape in joined:
        for solution in _solutions(shape, text)[:1] if len(_fields(shape)) <= _MOST_FIELDS else ():
            for field, value in solution:
                field.note_constants("_==_", [_typed(field, value)])


def note_keys(keys: Field, joined: Iterable[Shape], candidates: Candidates) -> None:
    """Let a map have the keys that a joined text usually spells."""
    for shape in joined:
        keys.note_constants("_[_]", _usual_texts(shape, candidates))


def note_clashes(names: Iterable[Shape], candidates: Candidates) -> None:
    """Give the fields in these names the values that would make two of them one."""
    shapes = [shape for shape in dict.fromkeys(names) if len(_fields(shape)) <= _MOST_FIELDS]
    for first, second in islice(combinations_with_replacement(shapes, 2), _MOST_PAIRS):
        if first == second:
            _note_within(first, candidates)
        elif _may_agree(first, second):
            texts = dict.fromkeys(_common_texts(first, second, candidates))
            solved = ((_solutions(first, text), _solutions(second, text)) for text in texts)
            for one, other in islice(filter(all, solved), _SOLUTIONS):
                _note(one[0] + other[0])


def _fields(shape: Shape) -> list[Field]:
    return [piece for piece in shape if isinstance(piece, Field)]


def _ends(shape: Shape) -> tuple[str, str]:
    """The fixed text before its first field, and after its last."""
    around = "".join(piece if isinstance(piece, str) else "\0" for piece in shape).split("\0")
    return around[0], around[-1]


def _may_agree(first: Shape, second: Shape) -> bool:
    (start, end), (other_start, other_end) = _ends(first), _ends(second)
    return (start.startswith(other_start) or other_start.startswith(start)) and (
        end.endswith(other_end) or other_end.endswith(end)
    )


def _usual(field: Field, candidates: Candidates) -> list[str]:
    sample = candidates.sample(field)
    usual = field.schema.get("default", sample and sample.value)
    values: list[object] = [*field.schema.get("enum", ())] or [usual]
    return [str(value) for value in values[:MOST_SHAPES]]


def _usual_texts(shape: Shape, candidates: Candidates) -> Iterator[str]:
    choices = ([each] if isinstance(each, str) else _usual(each, candidates) for each in shape)
    return map("".join, islice(product(*choices), MOST_SHAPES))


def _common_texts(first: Shape, second: Shape, candidates: Candidates) -> Iterator[str]:
    yield from _usual_texts(first, candidates)
    yield from _usual_texts(second, candidates)
    start, end = (max(pair, key=len) for pair in zip(_ends(first), _ends(second), strict=True))
    inner = [piece for shape in (first, second) for piece in shape[1:-1] if isinstance(piece, str)]
    yield start + end.removeprefix(start[-1:])
    for token in ("a", "1", "aaa"):
        yield start + token + end
        yield start + token + token.join([*inner, ""]) + end


def _note_within(shape: Shape, candidates: Candidates) -> None:
    """Two items of one collection, whose different values give one name."""
    varying = [field for field in _fields(shape) if None in field.path]
    for field in varying:
        for text in _usual(field, candidates)[:1]:
            _note((field, each) for each in _look_alikes(field, text))
    if len(varying) < 2:
        return
    first = shape.index(varying[0])
    between = shape[first + 1]
    separator = between if isinstance(between, str) else ""
    for token in ("a", "1", "aaa"):
        parts = [piece if isinstance(piece, str) else token for piece in shape]
        parts[first] += separator + token
        text = "".join(parts)
        if len(solutions := _solutions(shape, text, token)) > 1:
            _note(pair for solution in solutions for pair in solution)
            return


def _look_alikes(field: Field, text: str) -> Iterator[str]:
    if field.calls & {"lowerAscii", "upperAscii"}:
        yield from (text.lower(), text.upper(), text.capitalize())
    if "trim" in field.calls:
        yield text + " "
    for name, constant in field.met:
        if name in ("replace", "split") and isinstance(constant, str):
            yield from (f"a{constant}a", f"a{constant}b")
        elif name == "substring" and type(constant) is int and constant < _LONGEST_NAME:
            yield from ("a" * constant + last for last in "ab")
    if field.calls & {"int", "uint"}:
        yield from ("1", "01")


def _solutions(shape: Shape, text: str, token: str = "a") -> list[list[tuple[Field, str]]]:
    """Legal values for its fields that make the shape spell the text: the lazy and the greedy."""
    if len(text) > _LONGEST_NAME:
        return []
    fields = _fields(shape)
    found = []
    for group in (f"(.{{{len(token)},}}?)", f"(.{{{len(token)},}})", "(.*?)"):
        pattern = "".join(re.escape(p) if isinstance(p, str) else group for p in shape)
        if match := re.fullmatch(pattern, text):
            solution = list(zip(fields, match.groups(), strict=True))
            # Two items of one list may differ; any other field has one value.
            single = {(field, value) for field, value in solution if None not in field.path}
            is_consistent = len(single) == len({field for field, _ in single})
            is_fit = all(is_legal(field, _typed(field, value)) for field, value in solution)
            if is_consistent and is_fit and solution not in found:
                found.append(solution)
    return found


def _typed(field: Field, text: str) -> str | int:
    """The value that the field needs in order to give this part of a name."""
    if field.calls & {"lowerAscii", "upperAscii"}:
        spellings = (text, text.upper(), text.capitalize(), text.lower())
        return next((each for each in spellings if is_legal(field, each)), text)
    return int(text) if field.kind == "integer" and re.fullmatch("-?[0-9]+", text) else text


def _note(values: Iterable[tuple[Field, str]]) -> None:
    for field, text in values:
        field.note_clash(_typed(field, text))
