"""What the last check of the same paths derived, kept on disk for the RGDs that did not change."""

from __future__ import annotations

import io
import json
import os
import pickle
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256

from kro_logic.base import limits
from kro_logic.base.findings import Edit, Finding, Fix, Listed, Related, Span
from kro_logic.base.options import Options
from kro_logic.catalog.cache import Entry
from kro_logic.model.compiled import Model
from kro_logic.model.scheduling import Memory
from kro_logic.model.stages import Stages
from kro_logic.rulebook.files import ROOT
from kro_logic.schema.bad_json import BadJson
from kro_logic.schema.kinds import KindSchema
from kro_logic.schema.simple.openapi import Declared

_PLAIN_DATA = {
    (each.__module__, each.__name__): each
    for each in (Finding, Span, Related, Fix, Edit, Listed, Declared, BadJson)
}


class Results(Memory):
    """A result is found only by the program, settings, file and schemas that gave it."""

    def __init__(self, paths: Sequence[str], options: Options) -> None:
        super().__init__()
        self._entry = Entry("results", repr((os.getcwd(), paths, options)).encode())
        self._program = sha256(repr([sys.version, *_installed_files()]).encode())
        self._digests: dict[int, tuple[object, bytes]] = {}
        self._stored = _loaded(self._entry.read()) or {}
        self._used: dict[str, object] = {}

    def recall(self, begun: Model, stages: Stages) -> dict[str, object] | None:
        name = self._name(begun, stages)
        if derived := _loaded(self._stored.get(name)):
            self._used[name] = self._stored[name]
        return derived

    def keep(self, compiled: Model, stages: Stages) -> None:
        self._used[self._name(compiled, stages)] = pickle.dumps(compiled.derived())

    def save(self) -> None:
        if self._used.keys() != self._stored.keys():
            self._entry.write(pickle.dumps(self._used))
            self._entry.keep_newest(limits.CACHED_RUNS)

    def _name(self, compiled: Model, stages: Stages) -> str:
        document, digest = compiled.rgd.document, self._program.copy()
        kinds = [(key, self._digest(found)) for key, found in compiled.kinds.items()]
        place = document.file, self._digest(document.text), document.start, document.root
        nested = [(each.file, self._digest(each.text)) for each in compiled.providers.values()]
        parts = place, document.patched, kinds, nested, [*map(type, stages)]
        digest.update(repr(parts).encode())
        return digest.hexdigest()

    def _digest(self, part: str | KindSchema | Sequence[tuple[str, str]] | None) -> bytes:
        """Many RGDs share a schema or a file. It is held, so that its `id` stays its own."""
        if id(part) not in self._digests:
            self._digests[id(part)] = part, sha256(json.dumps(part, default=repr).encode()).digest()
        return self._digests[id(part)][1]


class _DataReader(pickle.Unpickler):
    """A shared cache may hold anything, so nothing in it may name code to run."""

    def find_class(self, module: str, name: str) -> type:
        return _PLAIN_DATA[module, name]


def _loaded(body: object) -> dict[str, object] | None:
    with suppress(Exception):  # whatever is wrong with it, the RGD is checked afresh
        if isinstance(body, bytes):
            return dict(_DataReader(io.BytesIO(body)).load())
    return None


def _installed_files() -> Iterator[tuple[str, int, int]]:
    """As Python knows its bytecode to be current: by each file's time and size."""
    pending = [*sys.modules["kro_logic"].__path__, ROOT]
    for folder in pending:
        for each in sorted(os.scandir(folder), key=lambda each: each.name):
            if not each.is_dir():
                yield each.path, each.stat().st_mtime_ns, each.stat().st_size
            elif each.name != "__pycache__" and each.path != ROOT:
                pending.append(each.path)
