"""Texts worth trying in a field. None is sure to be legal there."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from itertools import islice, product

from kro_logic.cel.patterns import matches, pattern_error
from kro_logic.values.pattern_examples import matching_texts

Legal = Callable[[str], bool]

LONGEST = 1024
_VARIETY = 10  # matches of a pattern, and the lengths that they are drawn from
_DIGITS = "9" * 20  # more than 64 bits hold
_TIME = "2030-01-01T00:00:00Z"
# For each function that parses: a text that it takes, then texts that trouble it or what follows.
PARSED: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("int", "uint"), ("1", "0", "-1", "1.0", "1a", _DIGITS, str(2**63 - 1))),
    "double": ("1", "0", "-1", "0.5", "NaN", "1e999"),
    "bool": ("true", "false"),
    "duration": ("1h", "0", "-1s", "1d", "1", "9999999h"),
    "timestamp": (_TIME, "2030-01-01", "2030-13-01T00:00:00Z", "9999-12-31T23:59:59Z"),
    **dict.fromkeys(("quantity", "isQuantity"), ("1", "0", "1.5", "500m", "1K", "1GB", "9Ei")),
    **dict.fromkeys(("url", "isURL"), ("https://example.com", "/", "http://a/?x#%zz")),
    **dict.fromkeys(
        ("ip", "isIP", "ip.isCanonical"), ("192.0.2.1", "::1", "999.0.0.1", "01.0.0.1")
    ),
    **dict.fromkeys(("cidr", "isCIDR"), ("10.0.0.0/24", "10.0.0.0", "10.0.0.0/99")),
    "containsIP": ("10.0.0.1",),
    "containsCIDR": ("10.0.0.0/24",),
    **dict.fromkeys(("semver", "isSemver"), ("1.0.0", "v1.0.0", "1.0", "01.0.0")),
    "base64.decode": ("YQ==", "a", "/w=="),
    "json.unmarshal": ("{}", "1", '"a"', "[]", "null"),
    "pattern": ("a", "(", "*"),
}
# What some name, label or parser refuses: in the middle of a text, at its start, and at its end.
_TROUBLE = (" A_./@:", "-1._", "-._a")
_PLAIN_TROUBLE = ("{0} {0}", "A{0}", "{0}_{0}", "{0}.{0}", "{0}/{0}", "1{0}", "-{0}", "{0}-")


def words(name: str) -> Iterator[str]:
    """Plain texts that tell a reader of a witness which field they came from."""
    yield re.sub("^[^a-z]+|[^a-z0-9]", "", name.lower())[:20] or "text"
    word = re.sub("[^a-z]", "", name.lower())[:20] or "text"
    for length in (1, 2):
        for letters in product("bcdefghijklmnopqrstuvwxyz", repeat=length):
            yield word + "".join(letters)


def around(function: str, constant: str, word: str) -> tuple[str, ...]:
    """Texts in which a function finds its constant argument."""
    match function:
        case "startsWith":
            return (constant + word,)
        case "endsWith":
            return (word + constant,)
        case "split":
            return tuple(constant.join([word] * count) for count in (2, 3, 4))
        case "contains" | "indexOf" | "lastIndexOf" | "replace":
            return (word + constant + word,)
        case "matches" | "find" | "findAll":
            return variety(constant, 1, None)[:2]
        case "_<_" | "_<=_" | "_>_" | "_>=_":
            return constant[:-1], constant + "a"
    return ()


def all_at_once(met: Collection[tuple[str, object]], word: str) -> str:
    """A text that starts with, holds and ends with what it is tested for."""
    first = {name: str(constant) for name, constant in reversed(list(met))}
    inner = "".join(word + str(constant) for name, constant in met if name == "contains")
    return first.get("startsWith", "") + inner + word + first.get("endsWith", "")


def passes_a_test(met: Collection[tuple[str, object]], text: str) -> bool:
    tests = {"startsWith": text.startswith, "endsWith": text.endswith, "contains": text.count}
    return any(tests[name](each) for name, each in met if name in tests and isinstance(each, str))


@lru_cache(maxsize=256)
def variety(pattern: str, least: int, most: int | None) -> tuple[str, ...]:
    """Matches that differ in more than the length of a run, shortest first."""
    for shortest in matching_texts(pattern, least, most):
        longest = min(len(shortest) + _VARIETY, LONGEST if most is None else most)
        found: dict[str, str] = {}
        for text in islice(matching_texts(pattern, len(shortest), longest, per_shape=1), 40):
            found.setdefault(re.sub(r"(?s)(.)\1+", r"\1", text), text)
        return tuple(found.values())[:_VARIETY]
    return ()


def troublesome(word: str) -> list[str]:
    return [form.format(word) for form in _PLAIN_TROUBLE]


def cut_badly(length: int) -> Iterator[str]:
    """Wherever these are cut short of the length, one of them ends in a separator."""
    for separator in "-.":
        for start in ("a", "aa"):
            yield (start + f"{separator}a" * length)[: length + 1].removesuffix(separator) + "a"
    yield "a" * (length - 1) + "-a"


def troublesome_matches(pattern: str, bases: list[str], legal: Legal) -> Iterator[str]:
    """For each troublesome character and place, a match of the pattern that has it there."""
    if pattern_error(pattern):
        return

    def first(texts: Iterator[str]) -> Iterator[str]:
        return islice((text for text in texts if matches(pattern, text) and legal(text)), 1)

    inside, at_start, at_end = _TROUBLE
    for c in dict.fromkeys(inside + re.sub(r"[\w\\\[\]^{}()]", "", pattern, flags=re.ASCII)):
        yield from first(edit for base in bases for edit in _edits(base, c))
    for c in at_start:
        yield from first(c + base[cut:] for base in bases for cut in (0, 1))
    for c in at_end:
        yield from first(base[: len(base) - cut] + c for base in bases for cut in (0, 1))
    yield from first(f"{base}..{base}" for base in bases)
    yield from first(f"{base}-.{base}" for base in bases)
    for digit in "09":
        yield from first(re.sub("[0-9]", digit, base) for base in reversed(bases))
    yield from first(re.sub("[0-9]+", _DIGITS, base) for base in bases)


def _edits(base: str, character: str) -> Iterator[str]:
    yield base + character + base
    for position in (*range(1, min(len(base), 8)), 0):
        yield base[:position] + character + base[position:]
        yield base[:position] + character + base[position + 1 :]


def stretched(text: str, length: int, legal: Legal) -> str:
    """The text with characters repeated, until it has this length or may grow no more."""
    starts = [run.start() for run in re.finditer(r"[a-z]+|[A-Z]+|[0-9]+", text)]
    for position in reversed(starts[:8]):
        low, high = 0, length - len(text)
        while low < high:
            more = high if low == 0 and legal(_repeated(text, position, high)) else 0
            more = more or (low + high + 1) // 2
            if legal(_repeated(text, position, more)):
                low = more
            else:
                high = more - 1
        text = _repeated(text, position, low)
    return text


def _repeated(text: str, position: int, more: int) -> str:
    return text[:position] + text[position] * more + text[position:]
