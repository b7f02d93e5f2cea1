"""Sets of texts as finite automata, which `&`, `|`, `~` and `+` combine.

greenery gives the classes of characters. Its own automata are built whole and without a bound, so
these make a state only when a question reaches it.
"""

from __future__ import annotations

import string
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache, reduce
from itertools import chain, count, islice, product, takewhile
from typing import TypeVar

from greenery.charclass import Charclass

from kro_logic.base import limits

State = TypeVar("State", bound=Hashable)

# In the order of preference, so that an example looks like something that a person would write.
_READABLE = string.ascii_letters + "1234567890-._" + string.punctuation + " \t\néÉαж中あ"
_RANKS = {character: rank for rank, character in enumerate(_READABLE)}
_SURROGATES = range(0xD800, 0xE000)
_DEAD = -1


class TooLarge(Exception):
    """A question passed the bound on an automaton's size, so its answer is not known."""


class Automaton:
    """Numbers its states as they are met. `follow` gives None where nothing can be accepted."""

    def __init__(
        self,
        classes: Iterable[Charclass],
        start: State,
        follow: Callable[[State, str], State | None],
        accepts: Callable[[State], bool],
    ) -> None:
        self.classes = frozenset(classes)
        states, numbers = [start], {start: 0}

        @cache
        def step(number: int, character: str) -> int:
            state = None if number == _DEAD else follow(states[number], character)
            if state is None:
                return _DEAD
            if numbers.setdefault(state, len(states)) == len(states):
                states.append(state)
            return numbers[state]

        self.step: Callable[[int, str], int] = step
        self.states = numbers.values()  # those met so far
        self.accepts: Callable[[int], bool] = cache(lambda at: at != _DEAD and accepts(states[at]))

    @cached_property
    def graph(self) -> tuple[dict[int, dict[str, int]], bool]:
        """Depth first, so that a graph which the bound cuts short still holds some texts."""
        alphabet, pending = _alphabet(self.classes), [0]
        edges: dict[int, dict[str, int]] = {}
        while pending and len(edges) * len(alphabet) < limits.LANGUAGE_STEPS:
            if (at := pending.pop()) not in edges:
                steps = ((alike, self.step(at, alike[0])) for alike in alphabet)
                edges[at] = {alike: target for alike, target in steps if target != _DEAD}
                pending += reversed(edges[at].values())
        return edges, all(at in edges for at in pending)


class Language:
    """The texts that an automaton accepts, from `least` to `most` code points long.

    The lengths stand apart because counting them in states would multiply the states.
    """

    def __init__(self, automaton: Automaton, least: int = 0, most: int | None = None):
        self.classes, self.step, self.accepts = automaton.classes, automaton.step, automaton.accepts
        self._automaton = automaton
        self.least = max(least, 0)
        self.most = most

    def __contains__(self, text: str) -> bool:
        return self._fits(len(text)) and self.accepts(self._run(0, text))

    def __and__(self, other: Language) -> Language:
        def follow(pair: tuple[int, int], character: str) -> tuple[int, int] | None:
            second = other.step(pair[1], character)  # often a test, which rules most steps out
            first = _DEAD if second == _DEAD else self.step(pair[0], character)
            return None if first == _DEAD else (first, second)

        def accepts(pair: tuple[int, int]) -> bool:
            return self.accepts(pair[0]) and other.accepts(pair[1])

        most = min((each.most for each in (self, other) if each.most is not None), default=None)
        least = max(self.least, other.least)
        for one, rest in ((self, other), (other, self)):
            if rest.step == ANY.step:  # lengths alone, so what is known of the automaton is kept
                return Language(one._automaton, least, most)
        both = Automaton(self.classes | other.classes, (0, 0), follow, accepts)
        return Language(both, least, most)

    def __invert__(self) -> Language:
        if self.step == ANY.step and (self.most is None or not self.least):
            return lengths(0, self.least - 1) if self.most is None else lengths(self.most + 1)
        own = self._counted
        return Language(Automaton(own.classes, 0, own.step, lambda at: not own.accepts(at)))

    def __or__(self, other: Language) -> Language:
        return ~(~self & ~other)

    def __add__(self, other: Language) -> Language:
        first, second = self._counted, other._counted

        def entering(at: int, later: Iterable[int]) -> tuple[int, frozenset[int]]:
            return at, frozenset(chain(later, [0] * first.accepts(at))) - {_DEAD}

        def follow(
            state: tuple[int, frozenset[int]], character: str
        ) -> tuple[int, frozenset[int]] | None:
            later = (second.step(at, character) for at in state[1])
            state = entering(first.step(state[0], character), later)
            return state if state[0] != _DEAD or state[1] else None

        classes, start = first.classes | second.classes, entering(0, ())
        return Language(
            Automaton(classes, start, follow, lambda at: any(map(second.accepts, at[1])))
        )

    def between(self, prefix: str, suffix: str) -> Language:
        """The texts that are in this language once they have the prefix and the suffix."""

        def accepts(at: int) -> bool:
            return self.accepts(self._run(at, suffix))

        inner = Automaton(self.classes, self._run(0, prefix), self.step, accepts)
        added = len(prefix) + len(suffix)
        return Language(inner, self.least - added, None if self.most is None else self.most - added)

    def shortest(self) -> str | None:
        """None proves that the language is empty. Raises TooLarge."""
        if self.least > 1 or (self.most is not None and self.most < 1):
            return next(self.texts(), None)
        # Breadth first, so that a short text is found without the whole graph.
        letters = [alike[0] for alike in _alphabet(self.classes)]
        found, seen = [(0, "")], {_DEAD} if self.least else {_DEAD, 0}
        for at, text in found:
            if len(text) >= self.least and self.accepts(at):
                return text
            if len(found) * len(letters) > limits.LANGUAGE_STEPS:
                return next(self.texts(), None)
            for letter in letters if len(text) != self.most else ():
                if (target := self.step(at, letter)) not in seen:
                    seen.add(target)
                    found.append((target, text + letter))
        return None

    def texts(self) -> Iterator[str]:
        """Its readable texts, shortest first. Raises TooLarge at the end if it may have more."""
        for shape in self.shapes():
            yield from map("".join, product(*shape))

    @lru_cache(maxsize=256)  # noqa: B019 (fields that are declared alike share a language)
    def all_texts(self, most: int) -> list[str] | None:
        """None if there are more."""
        with suppress(TooLarge):
            texts = list(islice(self.texts(), most + 1))
            # Only readable characters are spelt out, and a class may have others.
            if len(texts) <= most and (self & ~one_of(*texts)).shortest() is None:
                return texts
        return None

    def shapes(self) -> Iterator[list[str]]:
        """As `texts`, with the characters that are alike at each position taken together."""
        if self.most is not None and self.least > self.most:
            return
        edges, is_whole = self._automaton.graph
        sources: dict[int, set[int]] = {at: set() for at in edges}
        for at, leaving in edges.items():
            for target in leaving.values():
                sources.get(target, set()).add(at)
        # The states from which a text of each length is accepted.
        ending = [frozenset(filter(self.accepts, edges))]
        seen: set[frozenset[int]] = set()
        for length in count() if self.most is None else range(self.most + 1):
            if length >= self.least:
                if 0 in ending[length]:
                    seen.clear()
                    yield from _paths(edges, ending, length)
                elif ending[length] in seen:
                    break
                seen.add(ending[length])
            if length == limits.LANGUAGE_LENGTH and ending[length]:
                raise TooLarge
            ending.append(frozenset().union(*map(sources.__getitem__, ending[length])))
            if not ending[-1]:
                break
        if not is_whole:
            raise TooLarge

    @cached_property
    def _counted(self) -> Language:
        """The same texts, with the lengths in the states."""
        if not self.least and self.most is None:
            return self

        def follow(state: tuple[int, int], character: str) -> tuple[int, int] | None:
            at, length = self.step(state[0], character), state[1] + 1
            if at == _DEAD or (self.most is not None and length > self.most):
                return None
            return at, min(length, self.least) if self.most is None else length

        def accepts(state: tuple[int, int]) -> bool:
            return self._fits(state[1]) and self.accepts(state[0])

        return Language(Automaton(self.classes, (0, 0), follow, accepts))

    def _fits(self, length: int) -> bool:
        return self.least <= length and (self.most is None or length <= self.most)

    def _run(self, at: int, text: str) -> int:
        return reduce(self.step, text, at)


_ANYTHING = Automaton((), 0, lambda at, _: at, lambda _: True)
ANY = Language(_ANYTHING)


def lengths(least: int, most: int | None = None) -> Language:
    return Language(_ANYTHING, least, most)


def one_of(*texts: str) -> Language:
    ordered = sorted(set(texts))

    def follow(
        state: tuple[int, tuple[str, ...]], character: str
    ) -> tuple[int, tuple[str, ...]] | None:
        read, left = state
        left = tuple(text for text in left if text[read : read + 1] == character)
        return (read + 1, left) if left else None

    classes = map(Charclass, set().union(*ordered))
    return Language(
        Automaton(classes, (0, tuple(ordered)), follow, lambda at: at[0] in map(len, at[1][:1]))
    )


def classes_of(legal: Language, tests: Sequence[Language], effort: int = 1) -> list[Language]:
    """The parts of `legal` that are not empty and that no test divides. Raises TooLarge.

    All of them together may cost as much as `effort` single questions.
    """
    parts = [(legal, text) for text in [legal.shortest()] if text is not None]  # each with a text
    steps = 0
    for test in tests:
        halves, divided = (test, ~test), []
        for part, text in parts:
            own, other = halves if text in test else halves[::-1]
            rest = part & other
            found = rest.shortest()
            steps += len(rest._automaton.states) * len(_alphabet(rest.classes))
            # A part that the test does not divide stays as it is, which keeps its automaton small.
            pair = [(part, text)] if found is None else [(part & own, text), (rest, found)]
            divided += pair if own is test else pair[::-1]
            if steps > effort * limits.LANGUAGE_STEPS or len(divided) > limits.SEARCH_CANDIDATES:
                raise TooLarge
        parts = divided
    return [part for part, _ in parts]


def pieces(parts: Sequence[Language], whole: Language) -> list[str] | None:
    """A text of each part, which joined are in `whole`; None proves there are none.

    Raises TooLarge.
    """
    rests = [one_of("")]
    for part in reversed(parts):
        rests.append(part + rests[-1])
    text = (rests.pop() & whole).shortest()
    if text is None:
        return None
    found = []
    for part, rest in zip(parts, reversed(rests), strict=True):
        cut = next(n for n in range(len(text) + 1) if text[:n] in part and text[n:] in rest)
        found.append(text[:cut])
        text = text[cut:]
    return found


def starts(language: Language, stops: str, most: int) -> list[str]:
    """What its texts have before the first of `stops`. Raises TooLarge if there are more."""
    found: list[str] = []
    end = one_of("") | one_of(*stops) + ANY
    while (text := (language & ~(one_of(*found) + end)).shortest()) is not None:
        found.append("".join(takewhile(lambda character: character not in stops, text)))
        if len(found) > most:
            raise TooLarge
    return found


def _paths(
    edges: dict[int, dict[str, int]], ending: Sequence[frozenset[int]], length: int
) -> Iterator[list[str]]:
    path: list[str] = []
    pending = [(0, "", 0)]
    while pending:
        read, alike, at = pending.pop()
        path[read:] = [alike]
        if read == length:
            yield path[1:]
            continue
        onward = ending[length - read - 1]
        pending += ((read + 1, a, to) for a, to in reversed(edges[at].items()) if to in onward)


@lru_cache(maxsize=256)
def _alphabet(classes: frozenset[Charclass]) -> list[str]:
    """Some characters of each class that no automaton divides."""
    edges = {code for each in classes for low, high in each.ord_ranges for code in (low, high + 1)}
    codes = sorted(code for code in edges | {0, _SURROGATES.stop} if code <= sys.maxunicode)
    others = [chr(code) for code in codes if code not in _SURROGATES]
    blocks: dict[tuple[bool, ...], str] = {}
    for character in (*_READABLE, *(each for each in others if each not in _RANKS)):
        block = tuple([each.accepts(character) for each in classes])
        if character in _RANKS or block not in blocks:
            blocks[block] = blocks.get(block, "") + character
    return [*blocks.values()]
