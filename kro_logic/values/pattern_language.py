"""The texts that an RE2 pattern matches somewhere.

Only the pattern's structure is read here. RE2 itself says which characters a class takes.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import NamedTuple

from greenery.charclass import Charclass

from kro_logic.base import limits
from kro_logic.cel.patterns import PIECE, PatternError, find_all, pattern_error
from kro_logic.values.languages import Automaton, Language, TooLarge

_TOKEN = re.compile(
    r"""(?sx)
      \\Q(?P<quoted>.*?)(?:\\E|\Z)
    | (?P<assertion>[$^]|\\[AzbB])
    | \(\?(?P<flags>[-imsU]*)(?P<scope>[:)])
    | (?P<open>\((?:\?P?<\w+>)?)
    | (?P<mark>[|)])
    | (?P<repeat>[*+?]|\{(?P<least>0|[1-9][0-9]*)(?P<comma>,(?P<most>0|[1-9][0-9]*)?)?\})\??
    """
)
_REPEATS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_WORD = Charclass((("0", "9"), ("A", "Z"), ("_", "_"), ("a", "z")))
_NAMES_BEYOND_ASCII = re.compile(r"[^\0-\x7f]|\\[pPx0-7]")
_MATCHED = 0

Before = tuple[frozenset[int], str]  # the nodes reached, and a character like the last one read


class _Part(NamedTuple):
    test: Charclass | str | None = None  # a character to read, or an assertion
    branches: tuple[tuple[_Part, ...], ...] = ((),)
    least: int = 1
    most: int | None = 1


@lru_cache(maxsize=512)
def matching(pattern: str) -> Language:
    """Raises PatternError and TooLarge."""
    if problem := pattern_error(pattern):
        raise PatternError(problem)
    return Language(_Program(_parse(pattern)).automaton())


def _parse(pattern: str) -> _Part:
    groups: list[tuple[str, list[list[_Part]]]] = [("", [[]])]  # with the flags outside each
    flags, position = "", 0
    while position < len(pattern):
        token = _TOKEN.match(pattern, position) or PIECE.match(pattern, position)
        assert token
        position, branch = token.end(), groups[-1][1][-1]
        if token.re is PIECE:
            branch.append(_Part(_characters(token[0], flags)))
        elif token["quoted"] is not None:
            branch += (_Part(_characters(rf"\Q{each}\E", flags)) for each in token["quoted"])
        elif token["assertion"]:
            of_the_text = {} if "m" in flags else {"^": r"\A", "$": r"\z"}
            branch.append(_Part(of_the_text.get(token[0], token[0])))
        elif token["open"] or token["scope"]:
            groups += [(flags, [[]])] * (token["scope"] != ")")
            on, _, off = (token["flags"] or "").partition("-")
            flags = "".join(each for each in "ims" if each in flags + on and each not in off)
        elif token["mark"] == "|":
            groups[-1][1].append([])
        elif token["mark"]:
            flags, closed = groups.pop()
            groups[-1][1][-1].append(_Part(None, tuple(map(tuple, closed))))
        else:
            most = token["most"] if token["comma"] else token["least"]
            times = _REPEATS.get(token["repeat"]) or (
                int(token["least"]),
                int(most) if most else None,
            )
            branch.append(_Part(None, ((branch.pop(),),), *times))
    return _Part(None, tuple(map(tuple, groups[0][1])))


@lru_cache(maxsize=1024)
def _characters(atom: str, flags: str) -> Charclass:
    if len(atom) == 1 and atom != "." and "i" not in flags:
        return Charclass(atom)
    runs = f"(?{flags}:{atom})+"
    if _NAMES_BEYOND_ASCII.search(atom):
        return Charclass(tuple((run[0], run[-1]) for run in find_all(runs, _code_points(0x110000))))
    ranges = [(run[0], run[-1]) for run in find_all(runs, _code_points(0x80))]
    # Beyond ASCII all characters are alike, but for the two that fold to `s` and `k`.
    for low, high in (
        (0x80, 0x17E),
        (0x17F, 0x17F),
        (0x180, 0x2129),
        (0x212A, 0x212A),
        (0x212B, 0x10FFFF),
    ):
        ranges += ((chr(low), chr(high)) for _ in find_all(runs, chr(low)))
    return Charclass(tuple(ranges))


@cache
def _code_points(end: int) -> str:
    return "".join(map(chr, (*range(min(end, 0xD800)), *range(0xE000, end))))


class _Program:
    """Thompson's construction: each node has a test, or none, and the nodes that follow it."""

    def __init__(self, whole: _Part) -> None:
        self._nodes: list[tuple[Charclass | str | None, list[int]]] = [(None, [])]
        self._start = self._repeated(whole, _MATCHED)
        tests = {test for test, _ in self._nodes}
        self._contexts = [_WORD] * bool(tests & {r"\b", r"\B"}) + [Charclass("\n")] * bool(
            tests & {"^", "$"}
        )
        self._classes = [test for test in tests if isinstance(test, Charclass)]

    def automaton(self) -> Automaton:
        start: Before = frozenset(), ""
        return Automaton([*self._classes, *self._contexts], start, self._follow, self._accepts)

    def _node(self, test: Charclass | str | None, following: list[int]) -> int:
        if len(self._nodes) > limits.LANGUAGE_PATTERN_NODES:
            raise TooLarge
        self._nodes.append((test, following))
        return len(self._nodes) - 1

    def _repeated(self, part: _Part, then: int) -> int:
        end = then
        if part.most is None:
            then = self._node(None, [end])
            self._nodes[then][1].append(self._once(part, then))
        for _ in range((part.most or 0) - part.least):
            then = self._node(None, [end, self._once(part, then)])
        for _ in range(part.least):
            then = self._once(part, then)
        return then

    def _once(self, part: _Part, then: int) -> int:
        starts = []
        for branch in part.branches:
            starts.append(then)
            for each in reversed(branch):
                starts[-1] = self._repeated(each, starts[-1])
        return self._node(part.test, starts)

    def _reached(self, state: Before, ahead: str) -> set[int]:
        """All the nodes that are reached without reading. A match may start anywhere."""
        reached, pending = set(), [*state[0], self._start]
        while pending:
            if (node := pending.pop()) not in reached:
                reached.add(node)
                test, following = self._nodes[node]
                if test is None or (isinstance(test, str) and _holds(test, state[1], ahead)):
                    pending += following
        return reached

    def _follow(self, state: Before, character: str) -> Before:
        reached = self._reached(state, character)
        if _MATCHED in reached:
            return frozenset([_MATCHED]), " "
        read = (self._nodes[node] for node in reached)
        nodes = (
            n
            for test, to in read
            if isinstance(test, Charclass) and test.accepts(character)
            for n in to
        )
        like = (chr(each.ord_ranges[0][0]) for each in self._contexts if each.accepts(character))
        return frozenset(nodes), next(like, " ")

    def _accepts(self, state: Before) -> bool:
        return _MATCHED in self._reached(state, "")


def _holds(assertion: str, behind: str, ahead: str) -> bool:
    """An empty side is the start or the end of the text."""
    if assertion in (r"\b", r"\B"):
        is_edge = bool(behind and _WORD.accepts(behind)) != bool(ahead and _WORD.accepts(ahead))
        return is_edge == (assertion == r"\b")
    side = behind if assertion in (r"\A", "^") else ahead
    return not side or (side == "\n" and assertion in "^$")
