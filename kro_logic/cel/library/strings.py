"""cel-go's string extension, and Kubernetes' pattern searches."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import islice

from kro_logic.cel.budget import spend, spend_on_items, spend_on_text
from kro_logic.cel.clauses import MOST_DIGITS
from kro_logic.cel.dispatch import Function, Functions
from kro_logic.cel.errors import EvalError
from kro_logic.cel.golang import SHORT_ESCAPES, WHITE_SPACE, utf8
from kro_logic.cel.library.formatting import current_clause, formatted, older_clause
from kro_logic.cel.library.operators import with_pattern
from kro_logic.cel.patterns import find_all
from kro_logic.cel.values import Value, checked, type_name

_SCANNED_A_STEP = 256


def _within(index: int, highest: float) -> int:
    if not 0 <= index <= highest:
        raise EvalError(f"index out of range: {index}")
    return index


def _index_of(text: str, part: str, offset: int = 0) -> int:
    return text.find(part, _within(offset, float("inf"))) if part else offset


def _last_index_of(text: str, part: str, offset: int | None = None) -> int:
    spend(len(text) * len(part) // _SCANNED_A_STEP)
    if offset is None:
        return text.rfind(part)
    if not part:
        return offset
    if _within(offset, float("inf")) >= len(text):
        return -1
    return text.rfind(part, 0, offset + len(part))


def _bounded(search: Callable[..., int]) -> Function:
    def call(text: str, part: str, offset: int) -> int:
        _within(offset, float("inf"))
        return search(text, part, offset) if part else min(offset, len(text))

    return call


def _substring(text: str, start: int, end: int | None = None) -> str:
    if end is None:
        end = len(text)
    elif start > end:
        raise EvalError(f"invalid substring range. start: {start}, end: {end}")
    return text[_within(start, len(text)) : _within(end, len(text))]


def _replace(text: str, old: str, new: str, most: int = -1) -> str:
    count = text.count(old) if most < 0 else min(most, text.count(old))
    spend_on_text(len(text) + count * (len(new) - len(old)))
    return text.replace(old, new, count)


def _split(text: str, separator: str, most: int = -1) -> list[str]:
    count = text.count(separator) + 1 if separator else len(text)
    count = count if most < 0 else min(most, count)
    spend_on_items(count)
    if not count:
        return []
    return (
        text.split(separator, count - 1) if separator else [*text[: count - 1], text[count - 1 :]]
    )


def _join(items: list[Value], separator: str = "") -> str:
    texts = [item for item in items if type(item) is str]
    if len(texts) < len(items):
        stray = next(item for item in items if type(item) is not str)
        raise EvalError(f"join: invalid input: {type_name(checked(stray))}")
    spend_on_text(sum(map(len, texts)) + len(separator) * max(len(texts) - 1, 0))
    return separator.join(texts)


def _quote(text: str) -> str:
    quoted = f'"{text.translate(SHORT_ESCAPES)}"'
    spend_on_text(len(quoted))
    return quoted


def _find_all(pattern: str, text: str, most: int = -1) -> list[str]:
    found = []
    for match in islice(find_all(pattern, text), None if most < 0 else most):
        spend(20 + len(text) // _SCANNED_A_STEP)  # each search may read to the end
        found.append(match)
    return found


FUNCTIONS: Functions = {
    "charAt": lambda text, index: text[_within(index, len(text)) : index + 1],
    "indexOf": _index_of,
    "lastIndexOf": _last_index_of,
    "bounded_offsets:indexOf(string,string,int)": _bounded(_index_of),
    "bounded_offsets:lastIndexOf(string,string,int)": _bounded(_last_index_of),
    "lowerAscii": lambda text: utf8(text).lower().decode(),
    "upperAscii": lambda text: utf8(text).upper().decode(),
    "replace": _replace,
    "split": _split,
    "substring": _substring,
    "trim": lambda text: text.strip(WHITE_SPACE),
    "reverse": lambda text: text[::-1],
    "join": _join,
    "strings.quote": _quote,
    "format": partial(formatted, current_clause),
    "bounded_precision:format": partial(formatted, current_clause, most_digits=MOST_DIGITS),
    "kubernetes:format": partial(formatted, older_clause),
    "find": with_pattern(lambda pattern, text: next(find_all(pattern, text), "")),
    "findAll": with_pattern(_find_all),
}
