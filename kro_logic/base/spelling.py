"""Which of some names a word is most likely a misspelling of."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable

_ALL_COMPARED = 200  # among more, only the names that start or end most like the word
_NEIGHBOURS = 8


class Spellings:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = defaultdict(list)
        for name in sorted(names):
            self._names[_bare(name)].append(name)
        self._forward = sorted(self._names)
        self._backward = sorted(bare[::-1] for bare in self._names)

    def closest(self, word: str) -> str | None:
        from difflib import get_close_matches

        bare, near = _bare(word), self._forward
        if len(near) > _ALL_COMPARED:
            ending_alike = (each[::-1] for each in _around(self._backward, bare[::-1]))
            near = [*_around(near, bare), *ending_alike]
        others = {each: name for each in near for name in self._names[each] if name != word}
        matches = get_close_matches(bare, others, n=1, cutoff=0.72)
        return others[matches[0]] if matches else None


def _bare(text: str) -> str:
    return text.lower().replace("_", "").replace("-", "")


def _around(ordered: list[str], text: str) -> list[str]:
    at = bisect(ordered, text)
    return ordered[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]


def is_slip(word: str, name: str) -> bool:
    """Whether the word is the name but for its case, a plural, or one slip of a finger.

    Another capital or digit makes another name: `AKSCluster` and `EKSCluster`, `Web2` and `Web`.
    """
    one, other = word.lower(), name.lower()
    if one in (other, other + "s", other + "es"):
        return True
    if abs(len(one) - len(other)) > 1 or len(other) < 3:
        return False
    start = shared_start(one, other)
    end = shared_start(one[start:][::-1], other[start:][::-1])
    typed, meant = word[start : len(word) - end], name[start : len(name) - end]
    if len(typed) == 2 and typed.lower() == meant[::-1].lower():
        return True
    is_deliberate = typed.isupper() or typed.isdigit() or meant.isdigit()
    return len(typed) < 2 and len(meant) < 2 and not is_deliberate


def shared_start(one: str, other: str) -> int:
    """How many characters the two start with alike."""
    same = [a == b for a, b in zip(one, other, strict=False)]
    return [*same, False].index(False)
