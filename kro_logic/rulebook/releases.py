"""The kro releases and feature gates that the rules know."""

from __future__ import annotations

import os

from kro_logic.base.options import Options, UsageError
from kro_logic.rulebook.files import rule_files

GATES = ("CELOmitFunction", "InstanceConditionEvents", "InstanceConditionMetrics")


def known_releases() -> list[str]:
    names = [os.path.basename(file).removesuffix(".lp") for file in rule_files("versions")]
    return sorted(names, key=lambda name: _numbers(name) or (1 << 30,))


def resolve_releases(options: Options) -> tuple[tuple[str, ...], list[str]]:
    """The known release for each one asked for, and a notice for each that stands in."""
    for gate in options.feature_gates:
        if gate not in GATES:
            raise UsageError(
                f"unknown feature gate `{gate}`; the known ones are {', '.join(GATES)}"
            )
    known, releases, notices = known_releases(), [], []
    for asked in options.kro_versions:
        release = asked.removeprefix("v")
        if release not in known:
            release = _nearest(asked, known)
            notices.append(f"kro {asked} is not known; checking as for {release}")
        releases.append(release)
    return tuple(dict.fromkeys(releases)), notices


def _nearest(asked: str, known: list[str]) -> str:
    numbers = _numbers(asked.removeprefix("v"))
    kin = [name for name in known if len(numbers) == 3 and _numbers(name)[:2] == numbers[:2]]
    if not kin:
        raise UsageError(f"unknown kro version `{asked}`; the known ones are {', '.join(known)}")
    return min(kin, key=lambda name: abs(_numbers(name)[2] - numbers[2]))


def _numbers(name: str) -> tuple[int, ...]:
    parts = name.split(".")
    return tuple(map(int, parts)) if all(p.isdecimal() and len(p) < 9 for p in parts) else ()
