"""The instances among the inputs, each as it stands on both sides."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kro_logic.base.json_data import mapping_at
from kro_logic.features.diff.sides import Analysed, side_by_side
from kro_logic.runtime.objects import Identity, identity, in_any_version
from kro_logic.source.document import Document


class Instance(NamedTuple):
    before: Document | None
    after: Document | None

    @property
    def document(self) -> Document:
        found = self.after or self.before
        assert found
        return found

    @property
    def is_edited(self) -> bool:
        return not (self.before and self.after) or self.before.data != self.after.data

    @property
    def change(self) -> str:
        return "removed" if not self.after else "edited" if self.is_edited else "kept"


class Committed:
    """An object with a `uid` comes from a cluster: it exists, whichever side has it."""

    def __init__(self, old: Analysed, new: Analysed) -> None:
        self._old, self._new = old, new
        rgds = [each.rgd for side in (old, new) for each in side.analysis.models.values()]
        self._scopes = {(rgd.group, rgd.kind): rgd.namespaced for rgd in rgds}
        self.live: dict[Identity, Document] = {}
        self._manifests: dict[Identity, tuple[list[Document], list[Document]]]
        self._manifests = defaultdict(lambda: ([], []))
        for position, side in enumerate((old, new)):
            for document in side.analysis.inputs.documents:
                if named := self._named(document):
                    if mapping_at(document.data, "metadata").get("uid"):
                        self.live[named] = document
                    elif not (document.is_bare_status or document.is_test_step):
                        self._manifests[named][position].append(document)

    def __iter__(self) -> Iterator[Instance]:
        old, new = self._old, self._new
        for named, (befores, afters) in self._manifests.items():
            for before, after in side_by_side(befores, afters, old, new, lambda each: each.file):
                lost = None if after else before
                if lost and (new.cannot_read(lost, old) or new.passes_over(lost, old)):
                    continue
                # One of several copies, as for several clusters, is not the instance's end.
                if after or not afters:
                    yield Instance(before or self.live.get(named), after)
        yield from (
            Instance(d, d) for named, d in self.live.items() if named not in self._manifests
        )

    def _named(self, document: Document) -> Identity | None:
        named = in_any_version(identity(document.data))
        if named[:2] not in self._scopes:
            return None
        namespace = (named.namespace or "default") if self._scopes[named[:2]] else ""
        return named._replace(namespace=namespace)
