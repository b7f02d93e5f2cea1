"""Texts that match an RE2 pattern.

Only the pattern's structure is read here. RE2 itself says which characters a class or an escape
takes, and has the last word on every text.
"""

from __future__ import annotations

import re
import string
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from kro_logic.cel.patterns import matches, pattern_error

_LONGEST = 1024
_SLACK = 256  # how far past the least length a match is looked for
_MOST_NESTING = 50
_TEXTS_OF_A_SHAPE = 2000
_MISSES_OF_A_SHAPE = 8
_BRANCH_CHOICES = 8
_CHARACTERS = string.ascii_letters + "1234567890-._" + string.punctuation + " \t\néÉαж中あ"
_TOKEN = re.compile(
    r"""(?sx)
      (?P<quoted>\\Q(?P<verbatim>.*?)(?:\\E|\Z))
    | (?P<empty>[$^]|\\[AzbB]|\(\?[-imsU]*\))
    | (?P<open>\((?:\?P?<\w+>|\?[-imsU]*:)?)
    | (?P<mark>[|)])
    | (?P<repeat>[*+?]|\{(?P<least>\d+)(?P<comma>,(?P<most>\d*))?\})\??
    | (?P<character>
          \[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]
        | \\[pPx]\{[^}]*\} | \\[pP]. | \\x.. | \\[0-7]{1,3} | \\. | .
      )
    """
)


class _Part(NamedTuple):
    kind: str  # character, sequence or choice
    lengths: int  # bit n is set if the part matches some text of n characters
    parts: tuple[_Part, ...] = ()
    characters: str = ""


def matching_texts(
    pattern: str, least: int = 0, most: int | None = None, per_shape: int = _TEXTS_OF_A_SHAPE
) -> Iterator[str]:
    """Distinct matches with lengths in the range, shortest first. Some may be missed.

    `per_shape` bounds the matches of one length and choice of branches.
    """
    least = max(least, 0)  # a CRD may have a negative `minLength`
    longest = min(least + _SLACK, _LONGEST, _LONGEST if most is None else most)
    if least > longest or pattern_error(pattern) or not (tree := _tree(pattern, longest)):
        return
    seen = set()
    for length in range(least, longest + 1):
        for shape in _shapes(tree, length, _BRANCH_CHOICES if "|" in pattern else 1):
            misses = hits = 0
            for text in islice(map("".join, product(*shape)), _TEXTS_OF_A_SHAPE):
                if not matches(pattern, text):
                    if (misses := misses + 1) == _MISSES_OF_A_SHAPE:
                        break
                elif text not in seen:
                    seen.add(text)
                    yield text
                    if (hits := hits + 1) == per_shape:
                        break


def _shapes(tree: _Part, length: int, choices: int) -> Iterator[list[str]]:
    """Some ways to match at this length, each as the characters that fit at every position."""
    core = (tree.lengths & ((2 << length) - 1)).bit_length() - 1
    # A pattern is unanchored unless it says otherwise, so a short match may take padding.
    padding = [string.ascii_lowercase] * (length - core)
    for choice in range(choices if core >= 0 else 0):
        shape = _shape(tree, core, choice)
        yield shape + padding
        if padding:
            yield padding + shape


def _shape(part: _Part, length: int, choice: int) -> list[str]:
    if part.kind == "character":
        return [part.characters]
    if part.kind == "choice":
        fitting = [branch for branch in part.parts if branch.lengths >> length & 1]
        return _shape(fitting[choice % len(fitting)], length, choice // len(fitting))
    remainders = [1]
    for following in reversed(part.parts[1:]):
        remainders.append(_joined(following.lengths, remainders[-1], length))
    shape: list[str] = []
    for item, rest in zip(part.parts, reversed(remainders), strict=False):
        left = length - len(shape)
        own = next(n for n in range(left, -1, -1) if item.lengths >> n & rest >> (left - n) & 1)
        shape += _shape(item, own, choice) if own else ()
    return shape


@lru_cache(maxsize=256)
def _tree(pattern: str, longest: int) -> _Part | None:
    groups: list[list[list[_Part]]] = [[[]]]  # the open groups, their branches, and their parts
    for token in _TOKEN.finditer(pattern):
        branch = groups[-1][-1]
        if token["quoted"]:
            branch += (_Part("character", 2, characters=each) for each in token["verbatim"])
        elif token["empty"]:
            branch.append(_Part("sequence", 1))
        elif token["open"]:
            if len(groups) > _MOST_NESTING:
                return None
            groups.append([[]])
        elif token["mark"] == "|":
            groups[-1].append([])
        elif token["mark"] and len(groups) > 1:
            closed = _choice(groups.pop(), longest)
            groups[-1][-1].append(closed)
        elif token["repeat"] and branch:
            branch.append(_repeated(branch.pop(), token, longest))
        else:
            characters = _characters(token[0])
            branch.append(_Part("character", 2 if characters else 0, characters=characters))
    return _choice(groups[0], longest)


@lru_cache(maxsize=1024)
def _characters(atom: str) -> str:
    if len(atom) == 1 and atom != ".":
        return atom
    if pattern_error(whole := f"^(?:{atom})$"):
        return ""
    codes = (int(code, 16) for code in re.findall(r"\\x\{?([0-9A-Fa-f]{2,6})", atom))
    named = "".join(chr(code) for code in codes if code <= 0x10FFFF)
    return "".join(c for c in dict.fromkeys(_CHARACTERS + atom + named) if matches(whole, c))


def _choice(branches: list[list[_Part]], longest: int) -> _Part:
    parts = tuple(_sequence(branch, longest) for branch in branches)
    lengths = 0
    for part in parts:
        lengths |= part.lengths
    return _Part("choice", lengths, parts)


def _sequence(parts: list[_Part], longest: int) -> _Part:
    lengths = 1
    for part in parts:
        lengths = _joined(part.lengths, lengths, longest)
    return _Part("sequence", lengths, tuple(parts))


def _repeated(part: _Part, token: re.Match[str], longest: int) -> _Part:
    if token["least"]:
        least = int(token["least"])
        most = int(token["most"] or longest) if token["comma"] else least
    else:
        least, most = {"*": (0, longest), "+": (1, longest), "?": (0, 1)}[token["repeat"]]
    optional = _Part("choice", part.lengths | 1, (part, _Part("sequence", 1)))
    parts = [part] * least
    lengths = _sequence(parts, longest).lengths
    while len(parts) < most and (more := _joined(optional.lengths, lengths, longest)) != lengths:
        parts.append(optional)
        lengths = more
    return _Part("sequence", lengths, tuple(parts))


def _joined(first: int, second: int, longest: int) -> int:
    """The sums of a length from each set."""
    if first.bit_count() > second.bit_count():
        first, second = second, first
    sums = 0
    while first:
        lowest = first & -first
        sums |= second << lowest.bit_length() - 1
        first ^= lowest
    return sums & ((2 << longest) - 1)
