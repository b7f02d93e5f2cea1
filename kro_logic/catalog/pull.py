"""Saving the schemas that a repository lacks into a folder that `check` finds by itself."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from kro_logic.base import limits
from kro_logic.base.paths import relative
from kro_logic.base.writing import write_atomically
from kro_logic.catalog.json_schema import DETAILS, to_json_schema
from kro_logic.catalog.lookup import Catalog, used_kinds
from kro_logic.catalog.schema_files import pulled_folders
from kro_logic.project.walk import PULLED_FOLDER
from kro_logic.schema.conversion import SchemaError
from kro_logic.schema.kinds import KindKey, KindSchema
from kro_logic.source.document import Document

# These names go into URLs and paths, so anything else is never asked for.
_API_VERSION = re.compile(r"([a-z0-9][a-z0-9.-]{0,252}/)?[a-z][a-z0-9-]{0,62}")
_KIND = re.compile(r"[A-Za-z][A-Za-z0-9-]{0,62}")


class FetchError(Exception):
    """The source failed, so whether it has the kind is unknown."""


class Outcome(NamedTuple):
    key: KindKey
    state: Literal["saved", "updated", "unchanged", "not found", "failed"]
    reason: str = ""


def wanted_kinds(
    documents: Iterable[Document], catalog: Catalog
) -> tuple[list[KindKey], list[KindKey]]:
    """The kinds in use that only a pull can give, and those whose schemas are bundled."""
    used = sorted({key for document in documents for key in used_kinds(document)})
    return (
        [key for key in used if catalog.origin(key) == "pulled"],
        [key for key in used if catalog.origin(key) == "bundled"],
    )


def destination(files: Sequence[str]) -> Path:
    """The nearest folder of pulled schemas above all the files, or else the place for a new one."""
    common = Path(os.path.commonpath([os.path.dirname(os.path.abspath(file)) for file in files]))
    if existing := pulled_folders([str(common / "file")]):
        return Path(max(existing, key=lambda folder: len(os.path.abspath(folder))))
    roots = (at for at in (common, *common.parents) if at == Path.cwd() or (at / ".git").exists())
    return Path(relative(next(roots, common) / PULLED_FOLDER))


def covers(paths: Iterable[str], folder: Path) -> bool:
    """Whether the paths hold every RGD that finds this folder of pulled schemas."""
    return any(Path(os.path.abspath(folder)).is_relative_to(os.path.abspath(at)) for at in paths)


def pull(
    keys: Iterable[KindKey],
    fetch: Callable[[KindKey], KindSchema | None],
    folder: Path,
    kubernetes_minor: str | None = None,
) -> Iterator[Outcome]:
    """A kind that cannot be had leaves its file as it is. The minor is for built-in kinds."""
    written: set[Path] = set()
    for key in keys:
        file = _file_of(key, folder)
        try:
            # Of two kinds that differ only in case, a catalogue would answer for both.
            kind = fetch(key) if file and file not in written else None
            if file and kind:
                if not file.resolve().is_relative_to(folder.resolve()):
                    raise FetchError(f"`{file}` links to a place outside the folder")
                written.add(file)
                yield Outcome(key, _save(file, _text_of(kind, kubernetes_minor)))
            else:
                yield Outcome(key, "not found")
        except (FetchError, SchemaError, OSError, RecursionError) as error:
            yield Outcome(key, "failed", str(error))


def prune(keys: Iterable[KindKey], folder: Path) -> list[Path]:
    """Remove the files that a pull wrote for any other kinds."""
    kept = {_file_of(key, folder) for key in keys}
    stale = [
        file
        for file in sorted(folder.glob("*/*.json"))
        if file not in kept and file.is_file() and f'\n "{DETAILS}": '.encode() in file.read_bytes()
    ]
    for file in stale:
        file.unlink()
    return stale


def _file_of(key: KindKey, folder: Path) -> Path | None:
    if not _API_VERSION.fullmatch(key[0]) or not _KIND.fullmatch(key[1]):
        return None
    group, _, version = key[0].rpartition("/")
    return folder / (group or "core") / f"{key[1].lower()}_{version}.json"


def _text_of(kind: KindSchema, kubernetes_minor: str | None) -> bytes:
    """Sorted and indented, so that a second pull gives a readable diff."""
    text = bytearray()
    schema = to_json_schema(kind, kubernetes_minor)
    for piece in json.JSONEncoder(indent=1, sort_keys=True).iterencode(schema):
        text += piece.encode()
        if len(text) >= limits.FILE_BYTES:
            raise SchemaError(f"its schema is larger than {limits.FILE_BYTES >> 20} MiB")
    return bytes(text + b"\n")


def _save(file: Path, text: bytes) -> Literal["saved", "updated", "unchanged"]:
    existed = file.exists()
    if existed and file.read_bytes() == text:
        return "unchanged"
    write_atomically(str(file), text)
    return "updated" if existed else "saved"
