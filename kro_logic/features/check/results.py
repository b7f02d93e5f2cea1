"""What the last check of the same paths derived, kept on disk for the files that did not change."""

from __future__ import annotations

import io
import json
import os
import pickle
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from typing import Any

from kro_logic.base import findings, limits
from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.catalog import cache
from kro_logic.model.compiled import Model
from kro_logic.model.scheduling import Judged, Memory
from kro_logic.model.stages import Stages
from kro_logic.project.files import Files, Twin
from kro_logic.schema.bad_json import BadJson
from kro_logic.schema.simple.openapi import Declared
from kro_logic.source.document import CRD_KIND, RGD_KIND, Document

_PLAIN_DATA = {
    (each.__module__, each.__name__): each
    for each in (*vars(findings).values(), Declared, BadJson)
    if isinstance(each, type) and each.__module__.startswith("kro_logic.")
}


class Results(Memory):
    """A result is found only by the program, settings, policies, file and schemas that gave it."""

    def __init__(self, paths: Sequence[str], options: Options) -> None:
        super().__init__()
        self._options = replace(options, jobs=None)
        self._entry = cache.Entry("results", repr((os.getcwd(), paths, self._options)).encode())
        self._digests: dict[int, tuple[object, bytes]] = {}
        self._kin: dict[Document, bytes] = {}
        self._stored: dict[bytes, bytes] = _loaded(self._entry.read()) or {}
        self._used: dict[bytes, bytes] = {}

    def twin(self, text: str) -> Twin | None:
        may_be_kept = self._stored and (RGD_KIND in text or CRD_KIND in text)
        found: Twin | None = self._fetch(_hashed(self._digest(text))) if may_be_kept else None
        return found

    def keep_parsed(self, files: Files) -> None:
        """Only definitions. Any other document may hold a secret, which is better not copied."""
        for text, twin in files.twins(lambda each: each.is_rgd or each.is_crd).items():
            if (name := _hashed(self._digest(text))) not in self._used:
                self._used[name] = pickle.dumps(twin)

    def among(self, begun: Mapping[Document, Model], named: Collection[Document]) -> Memory:
        """Policies see all of a family, and their results are known only by their files."""
        groups = {each.file: [each.file] for each in begun}
        for document, model in begun.items():
            for provider in model.providers.values():
                pair = groups[document.file], groups.setdefault(provider.file, [provider.file])
                small, large = sorted(pair, key=len)
                if small is not large:
                    large += small
                    groups |= dict.fromkeys(small, large)
        parts = defaultdict(list)
        for document, model in begun.items():
            parts[groups[document.file][0]].append((self._given(model), document in named))
        digests = {first: _hashed(members) for first, members in parts.items()}
        self._kin = {each: digests[groups[each.file][0]] for each in begun}
        return self

    def recall(self, begun: Model, stages: Stages) -> dict[str, object] | None:
        derived: dict[str, object] | None = self._fetch(self._name(begun, stages))
        return derived

    def keep(self, compiled: Model, stages: Stages) -> None:
        self._used[self._name(compiled, stages)] = pickle.dumps(compiled.derived())

    def judged(self, crds: list[Document], judge: Callable[[list[Document]], Judged]) -> Judged:
        names = {each: _hashed(self._place(each)) for each in crds}
        found = {each: self._fetch(name) for each, name in names.items()}
        for each, result in judge([each for each in crds if found[each] is None]).items():
            found[each] = result
            if not isinstance(result, Finding):  # a failure may not come again
                self._used[names[each]] = pickle.dumps(result)
        return found

    def save(self) -> None:
        """Unless a policy was edited during the run, which may have read it either way."""
        if self._used.keys() != self._stored.keys() and self._policies == self._read_policies():
            self._entry.write(pickle.dumps(self._used))
            cache.trim("results", limits.CACHED_RUNS)

    def _fetch(self, name: bytes) -> Any:
        body = self._used.get(name) or self._stored.get(name)
        if body and (value := _loaded(body)) is not None:
            self._used[name] = body
            return value
        return None

    @cached_property
    def _policies(self) -> bytes:
        return self._read_policies()

    def _read_policies(self) -> bytes:
        if not self._options.rules:
            return b""
        from kro_logic.rulebook.policies import files_behind

        files = files_behind(self._options)
        return _hashed(files, cache.digest_of(files))

    def _name(self, compiled: Model, stages: Stages) -> bytes:
        is_nested = any(stage.needs == "nested" for stage in stages)
        kin = self._kin[compiled.rgd.document] if is_nested else None
        policies = self._policies if stages else None
        return _hashed(self._given(compiled), kin, policies, *map(type, stages))

    def _given(self, compiled: Model) -> bytes:
        kinds = [(key, self._digest(found)) for key, found in compiled.kinds.items()]
        places = map(self._place, (compiled.rgd.document, *compiled.providers.values()))
        return _hashed(compiled.options.kro_versions, kinds, [*compiled.providers], *places)

    def _place(self, document: Document) -> tuple[object, ...]:
        where = document.file, self._digest(document.text), document.start, document.root
        return *where, document.region, type(document), document.patched, document.is_test_step

    def _digest(self, part: object) -> bytes:
        """Many RGDs share a schema or a file. It is held, so that its `id` stays its own."""
        if id(part) not in self._digests:
            text = part if isinstance(part, str) else "\0" + json.dumps(part, default=repr)
            self._digests[id(part)] = part, sha256(text.encode(errors="surrogatepass")).digest()
        return self._digests[id(part)][1]


def _hashed(*parts: object) -> bytes:
    return sha256(repr(parts).encode()).digest()


class _DataReader(pickle.Unpickler):
    """Even with a signature that holds, nothing in an entry may name code to run."""

    def find_class(self, module: str, name: str) -> type:
        return _PLAIN_DATA[module, name]


def _loaded(body: bytes | None) -> Any:
    with suppress(Exception):  # whatever is wrong with it, the work is done afresh
        return _DataReader(io.BytesIO(body or b"")).load()
    return None
