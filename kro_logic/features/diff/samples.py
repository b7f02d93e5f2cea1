"""Samples that say what they stand for, so that two different reads of the cluster differ."""

from __future__ import annotations

import hashlib
import re

from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Path, spelt
from kro_logic.runtime.objects import Identity, identity, in_any_version
from kro_logic.runtime.reads import encoded
from kro_logic.runtime.results import Object
from kro_logic.runtime.supplied import is_arbitrary

_NAME = re.compile("x[0-9a-f]{10}")  # fit for any name or label


class Samples:
    """One cluster for both sides: what the old one was given at a place, the new one finds."""

    def __init__(self) -> None:
        self.is_revised = False  # the new side needs a value of some form where the old took any
        self._given: dict[tuple[Identity, Path], Json] = {}
        self._meanings: dict[str, str] = {}
        self._free: set[tuple[Identity, Path]] = set()

    def forget(self) -> None:
        self._given.clear()
        self._free.clear()
        self.is_revised = False

    def __call__(self, data: Object, path: Path, sample: Json) -> Json:
        place, how = (in_any_version(identity(data)), path), is_arbitrary(sample)
        if place in self._free and not how:
            self._free.remove(place)
            self.is_revised = True
        elif type(earlier := self._given.get(place)) is type(sample):
            return earlier
        elif how:
            self._free.add(place)
            sample = "x" + hashlib.sha256(ascii(place).encode()).hexdigest()[:10]
            self._meanings[sample] = f"<{place[0].kind} {place[0].name}: {spelt(path)}>"
            sample = encoded(sample) if how == "encoded" else sample
        self._given[place] = sample
        return sample

    def explained(self, text: str) -> str:
        return _NAME.sub(lambda found: self._meanings.get(found[0], found[0]), text)
