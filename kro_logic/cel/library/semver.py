"""Kubernetes' semantic versions."""

from __future__ import annotations

import re
from collections.abc import Hashable

from kro_logic.cel.budget import spend
from kro_logic.cel.comparison import sign
from kro_logic.cel.dispatch import Function, Functions
from kro_logic.cel.errors import EvalError
from kro_logic.cel.golang import MIN_INT, parse_uint, quote
from kro_logic.cel.library.shapes import comparisons, succeeds
from kro_logic.cel.values import Opaque

_LABELS = r"[0-9A-Za-z-]++(?:\.[0-9A-Za-z-]++)*+"
_VERSION = rf"([0-9]+)\.([0-9]+)\.([0-9]+)(?:-({_LABELS}))?(?:\+{_LABELS})?"


class Semver(Opaque):
    type_name = "kubernetes.Semver"

    def __init__(self, numbers: list[int], labels: list[tuple[int, int | str]]) -> None:
        self.numbers = numbers
        self.labels = labels  # of a pre-release: numbers rank before words

    def identity(self) -> Hashable:
        """In the order of precedence."""
        spend(len(self.labels))
        return tuple(self.numbers), not self.labels, tuple(self.labels)


def _number(digits: str) -> int:
    number = parse_uint(digits)
    if number is None or str(number) != digits:
        raise EvalError(f"a version's number is too large or has leading zeroes: {quote(digits)}")
    return number


def _normalized(text: str) -> str:
    """Without a leading `v` or leading zeros, and with three parts."""
    parts = [
        re.sub("^(?![0-9])", "0", part.lstrip("0")) if len(part) > 1 else part
        for part in text.removeprefix("v").split(".", 2)
    ]
    return ".".join(parts + ["0"] * (3 - len(parts)))


def _semver(text: str, normalize: bool = False) -> Semver:
    spend(20 + len(text))
    is_short_with_labels = text.count(".") < 2 and re.search("[+-]", text)
    match = re.fullmatch(_VERSION, _normalized(text) if normalize else text)
    if not match or is_short_with_labels:
        raise EvalError(f"{quote(text)} is not a semantic version")
    labels = match[4].split(".") if match[4] else []
    return Semver(
        list(map(_number, match.groups()[:3])),
        [(0, _number(label)) if label.isdigit() else (1, label) for label in labels],
    )


def _part(position: int) -> Function:
    return lambda version: (version.numbers[position] - MIN_INT) % 2**64 + MIN_INT


FUNCTIONS: Functions = {
    "semver": _semver,
    "isSemver": succeeds(_semver),
    **comparisons(lambda left, right: sign(left.identity(), right.identity())),
    "major": _part(0),
    "minor": _part(1),
    "patch": _part(2),
}
