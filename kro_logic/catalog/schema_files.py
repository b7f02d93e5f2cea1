"""Finding out which kinds the files under `--schemas` define, while parsing as little as can be."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from kro_logic.base import limits
from kro_logic.base.findings import Finding, Span
from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import lineage, relative
from kro_logic.base.terminal import reason_of
from kro_logic.catalog.definitions import READ_ERRORS, Definition, supplied_definitions
from kro_logic.project.walk import EXTENSIONS, PULLED_FOLDER
from kro_logic.rulebook.checks import word
from kro_logic.source.yaml_reader import ReadError, decode, read_text

if TYPE_CHECKING:
    from kro_logic.catalog.unparsed import CrdIndex

_OF_CRD_OR_OPENAPI = re.compile(rb'"(?:kind": *"CustomResourceDefinition|(?:openapi|swagger)": *")')


def unreadable(file: str, error: Exception) -> Finding:
    span, reason = Span.unquoted(file), str(error)
    if isinstance(error, ReadError):
        span, reason = error.span, error.message
    elif isinstance(error, OSError):
        reason = reason_of(error)
    elif isinstance(error, RecursionError):
        reason = "its references are nested too deeply"
    return word("unreadable_schema", span, reason=reason)


def pulled_folders(files: Iterable[str]) -> list[str]:
    """The folders of pulled schemas that lie beside or above any of the files."""
    folders = set(map(os.path.dirname, files))
    candidates = sorted(
        {os.path.join(at, PULLED_FOLDER) for each in folders for at in lineage(each)}
    )
    return [relative(folder) for folder in candidates if os.path.isdir(folder)]


class SchemaFiles:
    def __init__(self, paths: Sequence[str]) -> None:
        self._paths = paths
        self._index: CrdIndex | None = None
        self.definitions: list[Definition] = []
        self.findings: list[Finding] = []
        self._seen: set[tuple[int, int]] = set()
        for path in paths:
            if not os.path.exists(path):
                raise UsageError(f"no file or folder `{path}` to read schemas from")
            self._add(os.path.normpath(path), named=True)
        if self._index:
            self._index.save()
            self._index = None

    def _add(self, path: str, named: bool) -> None:
        before = len(self.definitions), len(self.findings)
        try:
            status = os.stat(path)
            if (status.st_dev, status.st_ino) in self._seen:  # named twice, or a loop of links
                return
            self._seen.add((status.st_dev, status.st_ino))
            if stat.S_ISDIR(status.st_mode):
                for entry in _entries(path):
                    self._add(entry, named=False)
                return
            self._add_file(path, named, status)
        except READ_ERRORS as error:
            self.findings.append(unreadable(path, error))
        if named and before == (len(self.definitions), len(self.findings)):
            self.findings.append(word("no_schema_in_file", Span.unquoted(path)))

    def _add_file(self, file: str, named: bool, status: os.stat_result) -> None:
        from kro_logic.catalog import crd_text, json_schema
        from kro_logic.catalog.unparsed import UnparsedJsonSchema

        can_wait = stat.S_ISREG(status.st_mode) and status.st_size <= limits.FILE_BYTES
        with open(file, "rb") as stream:
            content = stream.read(-1 if can_wait else limits.FILE_BYTES + 1)
        claim = json_schema.claim_of_name(file)
        if not can_wait or b"\0" in content[:4]:  # a pipe, too large, or not UTF-8
            self._parse(file, content)
        elif claim and not _OF_CRD_OR_OPENAPI.search(content):  # the name may mislead
            self.definitions.append(UnparsedJsonSchema(file, claim, len(content)))
        elif not file.lower().endswith(".json"):
            self._add_yaml(file, content, named)
        elif named or b'"apiVersion"' in content or crd_text.may_define(content):
            self._parse(file, content)

    def _add_yaml(self, file: str, content: bytes, named: bool) -> None:
        from kro_logic.catalog.unparsed import CrdIndex

        self._index = self._index or CrdIndex(self._paths)
        found = self._index.crds_in(file, content)
        self.definitions += found or ()
        if found is None or (named and not found):
            self._parse(file, content)

    def _parse(self, file: str, content: bytes) -> None:
        documents, errors = read_text(file, decode(file, content))
        self.findings += [unreadable(file, error) for error in errors]
        for document in documents:
            self.definitions += supplied_definitions(document)


KeptFiles = dict[tuple[str, ...], SchemaFiles]  # by their paths, for a process that checks again
_ahead: KeptFiles = {}


def read_beside(work: Callable[[], object], options: Options) -> None:
    """Do the work, while a fork reads the folders under `--schemas` for `schema_files`."""
    from kro_logic.base.workers import each_of, usable_cpus

    calls: list[Callable[[], object]] = [work, partial(SchemaFiles, options.schemas)]
    found = each_of(calls, [1, 1], options.jobs or usable_cpus())[1]
    if isinstance(found, SchemaFiles):
        _ahead[options.schemas] = found


def schema_files(paths: tuple[str, ...]) -> SchemaFiles:
    return _ahead.pop(paths, None) or SchemaFiles(paths)


def _entries(folder: str) -> Iterator[str]:
    with os.scandir(folder) as entries:
        for entry in sorted(entries, key=lambda entry: entry.name):
            if entry.is_dir():
                if not entry.name.startswith(".") or entry.name == PULLED_FOLDER:
                    yield entry.path
            elif entry.name.lower().endswith(EXTENSIONS) and entry.is_file():
                yield entry.path
