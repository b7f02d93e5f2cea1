"""The kro releases, feature gates and features that `rules/versions/` states."""

from __future__ import annotations

import os
import re
from functools import cache
from typing import NamedTuple

from kro_logic.base.findings import Caution
from kro_logic.base.options import Options, UsageError
from kro_logic.rulebook.files import rule_files

Features = frozenset[str]

NEWEST = "main"
_CHANGE = re.compile(r'^(adds|drops)\("[^"]+", (?:gated\("(\w+)", )?(\w+)\)+\.', re.MULTILINE)
_VERSION = re.compile(r"v?(\d{1,8})\.(\d{1,8})(?:\.(\d{1,8})(?:-[\w.]+)?)?")


class _Feature(NamedTuple):
    gate: str  # empty if it needs none
    name: str


@cache
def _releases() -> dict[str, frozenset[_Feature]]:
    """The features with a plain name, oldest release first."""
    files = {os.path.basename(file).removesuffix(".lp"): file for file in rule_files("versions")}
    releases = {}
    present: set[_Feature] = set()
    for release in sorted(files, key=_numbers):
        with open(files[release], encoding="utf-8") as file:
            for verb, gate, name in _CHANGE.findall(file.read()):
                (present.add if verb == "adds" else present.discard)(_Feature(gate, name))
        releases[release] = frozenset(present)
    return releases


def known_releases() -> list[str]:
    return list(_releases())


def known_gates() -> list[str]:
    return sorted({gate for features in _releases().values() for gate, _ in features if gate})


def features_of(options: Options) -> Features:
    """What the first release asked for has, under the gates that are on."""
    return _features(options.kro_versions[0], options.feature_gates)


@cache
def _features(asked: str, gates: tuple[str, ...]) -> Features:
    return frozenset(
        name for gate, name in _releases()[resolve_release(asked)[0]] if gate in ("", *gates)
    )


def resolve_releases(options: Options) -> tuple[tuple[str, ...], list[str]]:
    """The known release for each one asked for, and what a run under them should say."""
    gates = known_gates()
    for gate in options.feature_gates:
        if gate not in gates:
            known = ", ".join(gates)
            raise UsageError(f"unknown feature gate `{gate}`; the known ones are {known}")
    resolved = list(map(resolve_release, options.kro_versions))
    releases = tuple(dict.fromkeys(release for release, _ in resolved))
    notices = [notice for _, notice in resolved if notice]
    if from_notes := [each for each in releases if "uncompared" in _features(each, ())]:
        notices.append(
            f"the rules for kro {' and '.join(from_notes)} come from its notes and docs, "
            "and have not been compared with a real build"
        )
    return releases, notices


def resolve_release(asked: str) -> tuple[str, str | None]:
    """A minor alone means its newest patch, and an unlisted patch the nearest one before it."""
    known, numbers = known_releases(), _numbers(asked)
    if asked == NEWEST:
        return known[-1], None
    if numbers > _numbers(known[-1]):
        return known[-1], Caution(
            f"kro {asked} is newer than all known; checking as for {known[-1]}"
        )
    kin = [release for release in known if _numbers(release)[:2] == numbers[:2]]
    if not kin:
        listed = ", ".join([*known, NEWEST])
        raise UsageError(f"unknown kro version `{asked}`; the known ones are {listed}")
    release = [kin[0], *(each for each in kin if _numbers(each)[: len(numbers)] <= numbers)][-1]
    if asked.removeprefix("v") in (release, release.rpartition(".")[0]):
        return release, None
    return release, f"kro {asked} is not known; checking as for {release}"


def _numbers(name: str) -> tuple[int, ...]:
    found = _VERSION.fullmatch(name)
    return tuple(int(number) for number in found.groups() if number) if found else ()
