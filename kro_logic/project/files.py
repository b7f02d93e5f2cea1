"""The one way from a file's name to its text and its documents."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from kro_logic.base import limits
from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Path
from kro_logic.base.terminal import reason_of
from kro_logic.source.document import Document, Region
from kro_logic.source.scalars import Dialect
from kro_logic.source.yaml_reader import Parsed, ReadError, decode, parse

STDIN = "<stdin>"
_USUAL_BYTES = 1 << 16
_CHARACTERS_A_PROCESS = 200_000  # less is parsed before a process would pay off

# What a text that parses without a doubt holds, in any file: each document's data and place.
Twin = list[tuple[dict[str, Json], int, Region, Path]]


class Contents(NamedTuple):
    text: str  # of a file that cannot be decoded, as much as can be made out
    parsed: Parsed
    failure: str | None = None  # why the file could not be opened


class Files:
    """`given` stands in for the disk: standard input, an unsaved buffer, a fix on trial."""

    def __init__(self, flux: bool = False, given: Mapping[str, bytes] | None = None) -> None:
        self.flux = flux
        self._given = {os.path.abspath(file): content for file, content in (given or {}).items()}
        self._read: dict[str, Contents] = {}
        self.twin_of: Callable[[str], Twin | None] = lambda _: None  # spares a text its parsing

    def apart(self) -> Files:
        """For another copy of the tree, where a text that was read here is not parsed again."""
        files = Files(self.flux)
        files.twin_of = self.twins(lambda _: True).get
        return files

    def twins(self, is_wanted: Callable[[Document], bool]) -> dict[str, Twin]:
        """By text, those of the files that were read and have only wanted documents."""
        return {
            text: [(each.data, each.start, each.region, each.root) for each in documents]
            for text, (documents, *doubts), _ in self._read.values()
            if documents and not any(doubts) and all(map(is_wanted, documents))
        }

    def with_texts(self, texts: Mapping[str, str]) -> Files:
        changed = {os.path.abspath(file): text.encode() for file, text in texts.items()}
        files = Files(self.flux, self._given | changed)
        files._read = {f: c for f, c in self._read.items() if os.path.abspath(f) not in changed}
        return files

    def exists(self, file: str) -> bool:
        return os.path.abspath(file) in self._given or os.path.exists(file)

    def content(self, file: str, whole: bool = True) -> bytes:
        given = self._given.get(os.path.abspath(file)) if self._given else None
        return read_content(file, whole) if given is None else given

    def glance(self, file: str, whole: bool = True) -> str:
        """The text, or its start, to look for words in. Nothing is parsed or kept."""
        if whole and file in self._read:
            return self._read[file].text
        try:
            return decode(file, self.content(file, whole))
        except ReadError as error:
            return error.source
        except OSError:
            return ""

    def read(self, file: str) -> Contents:
        if file not in self._read:
            self.read_all([file])
        return self._read[file]

    def read_all(self, files: Iterable[str], jobs: int | None = 1) -> None:
        """Much text is parsed by up to `jobs` processes; None is one for each CPU."""
        dialect: Dialect = "kustomize" if self.flux else "kubectl"
        found = {file: self._unparsed(file) for file in files if file not in self._read}
        texts = {file: text for file, text in found.items() if isinstance(text, str)}
        calls = [partial(_parsed, file, text, dialect) for file, text in texts.items()]
        sizes = [*map(len, texts.values())]
        contents: Iterable[Contents] = (call() for call in calls)
        if (worthwhile := sum(sizes) // _CHARACTERS_A_PROCESS) > 1:
            from kro_logic.base.workers import each_of, usable_cpus

            contents = each_of(calls, sizes, min(jobs or usable_cpus(), worthwhile))
        self._read |= {file: each for file, each in found.items() if isinstance(each, Contents)}
        self._read.update(zip(texts, contents, strict=True))

    def _unparsed(self, file: str) -> Contents | str:
        """The text, unless its contents are known without parsing it."""
        try:
            text = decode(file, self.content(file))
        except OSError as error:
            return Contents("", Parsed([], [], [], []), reason_of(error))
        except ReadError as error:
            return Contents(error.source, Parsed([], [error], [], []))
        if twin := self.twin_of(text):
            return Contents(
                text, Parsed([Document(file, text, *each) for each in twin], [], [], [])
            )
        return text


def _parsed(file: str, text: str, dialect: Dialect) -> Contents:
    return Contents(text, parse(file, text, dialect))


def read_content(file: str, whole: bool = True) -> bytes:
    """The file's bytes, or just enough of them to show that it is past the limit."""
    with open(file, "rb") as stream:
        # Asking for the limit at once would set aside that much memory for every file.
        head = stream.read(_USUAL_BYTES)
        has_more = whole and len(head) == _USUAL_BYTES
        return head + stream.read(limits.FILE_BYTES) if has_more else head
