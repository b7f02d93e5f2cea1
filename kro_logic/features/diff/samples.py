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
        self._given: dict[tuple[Identity, Path], Json] = {}
        self._meanings: dict[str, str] = {}

    def forget(self) -> None:
        self._given.clear()

    def __call__(self, data: Object, path: Path, sample: Json) -> Json:
        place = in_any_version(identity(data)), path
        if type(earlier := self._given.get(place)) is type(sample):
            return earlier
        if (how := is_arbitrary(sample)) is not None:
            meaning = f"<{place[0].kind} {place[0].name}: {spelt(path)}>"
            sample = "x" + hashlib.sha256(ascii(place).encode()).hexdigest()[:10]
            self._meanings[sample] = meaning
            sample = encoded(sample) if how == "encoded" else sample
        self._given[place] = sample
        return sample

    def explained(self, text: str) -> str:
        return _NAME.sub(lambda found: self._meanings.get(found[0], found[0]), text)
