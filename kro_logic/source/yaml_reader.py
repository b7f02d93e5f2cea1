"""A file's documents, read as kubectl reads them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from kro_logic.base import limits
from kro_logic.base.findings import Span
from kro_logic.base.json_paths import Path
from kro_logic.source import json_values, yaml_values
from kro_logic.source.document import CRD_KIND, Document, Region
from kro_logic.source.lines import lines_of
from kro_logic.source.scalars import Dialect
from kro_logic.source.yaml_values import Repeat, YamlError

# kubectl cuts a file at these lines before any YAML parser sees it.
_SEPARATOR = re.compile(r"\n---([^\n]*)")


@dataclass(eq=False)
class ReadError(Exception):
    """Why a file, or one of its documents, has no data."""

    message: str
    span: Span
    limit: bool = False  # the text may be well formed, and is only too large to read
    source: str = ""  # what can be made out of a file that cannot be decoded
    unquoted: str | None = None  # set if `span` is a value that needs quotes: the reason why
    extent: tuple[int, int] | None = None  # of the document, unless the whole file is at fault

    def __str__(self) -> str:
        return f"{self.span.file}:{self.span.line}:{self.span.column}: {self.message}"


class Parsed(NamedTuple):
    documents: list[Document]
    errors: list[ReadError]
    strays: list[tuple[int, object]]  # the documents that are no mappings, each with its start
    repeats: list[tuple[tuple[int, int], list[Repeat]]]  # by their document's extent


def read_documents(file: str, content: bytes) -> list[Document]:
    """Every mapping at the top of the file, with lists of objects opened."""
    documents, errors = read_text(file, decode(file, content))
    if errors:
        raise errors[0]
    return documents


def decode(file: str, content: bytes) -> str:
    encoding = json.detect_encoding(content)
    if len(content) > limits.FILE_BYTES:
        message = f"the file is larger than {limits.FILE_BYTES >> 20} MiB"
        head = content[: 1 << 20].decode(encoding, errors="replace")
        raise ReadError(message, Span(file, 1, 1, 1, 1), limit=True, source=head)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        readable = content.decode(encoding, errors="replace")
        offset = readable.index("\ufffd")
        span = lines_of(readable).span(file, offset, offset + 1)
        raise ReadError(
            f"the text is not valid {error.encoding.upper()}", span, source=readable
        ) from None


def read_text(file: str, text: str) -> tuple[list[Document], list[ReadError]]:
    """The documents that can be read, and an error for each that cannot."""
    return parse(file, text)[:2]


def parse(file: str, text: str, dialect: Dialect = "kubectl") -> Parsed:
    parsed = Parsed([], [], [], [])

    def add(data: object, offset: int, repeats: list[Repeat], region: Region) -> None:
        start, end, _ = region
        parsed.documents.extend(_objects(file, text, data, start + offset, region, ()))
        if data and not isinstance(data, dict):
            parsed.strays.append((start, data))
        if repeats:
            parsed.repeats.append(
                ((start, end), [(k, start + a, start + b) for k, a, b in repeats])
            )

    try:
        stream = json_values.load_stream(text)
    except YamlError as error:
        return parsed._replace(errors=list(_read_errors(file, text, 0, len(text), error)))
    for value, start, end in stream or ():
        repeats = []
        if isinstance(value, dict) and "spec" in value and value.get("kind") != CRD_KIND:
            with suppress(YamlError):  # Python's reader of JSON gives no places
                repeats = yaml_values.load(text[start:end])[2]
        add(value, 0, repeats, (start, end, "json"))
    for start, end, after_separator in () if stream else regions(text):
        try:
            if after_separator.strip()[:1] not in ("", "#"):
                raise YamlError("kubectl allows only a comment after `---`", 0)
            add(*yaml_values.load(text[start:end], dialect), (start, end, dialect))
        except YamlError as error:
            parsed.errors.extend(_read_errors(file, text, start, end, error))
    return parsed


def _read_errors(
    file: str, text: str, start: int, end: int, first: YamlError
) -> Iterator[ReadError]:
    from kro_logic.source.unquoted import mistakes

    source, lines = text[start:end], lines_of(text)
    for mistake in mistakes(source, first):
        if isinstance(mistake, YamlError):
            offset = start + min(mistake.offset, len(source.rstrip()))
            span = lines.span(file, offset, min(offset + 1, end))
            if span.end_line > span.line:
                span = span._replace(end_line=span.line, end_column=span.column)
            yield ReadError(mistake.message, span, mistake.limit, extent=(start, end))
        else:
            span = lines.span(file, start + mistake.start, start + mistake.end)
            yield ReadError(
                "this value must be quoted", span, False, "", mistake.cause, (start, end)
            )


def regions(text: str) -> Iterator[tuple[int, int, str]]:
    """Each document's start and end, and what follows the `---` before it."""
    start, after_separator = 0, ""
    for separator in _SEPARATOR.finditer("\n" + text):
        yield start, separator.start(), after_separator
        after_separator = separator[1]
        start = separator.end() - 1
        if text.startswith("\n\ufeff", start):  # files with byte-order marks, joined
            start += 2
    yield start, len(text), after_separator


def _objects(
    file: str, text: str, data: object, start: int, region: Region, root: Path
) -> Iterator[Document]:
    if not isinstance(data, dict):
        return
    document = Document(file, text, data, start, region, root)
    if not (document.kind.endswith("List") and isinstance(data.get("items"), list)):
        yield document
        return
    for index, item in enumerate(data["items"]):
        if isinstance(item, dict) and not item.get("kind") and not item.get("apiVersion"):
            # The API server leaves the type off the items of a typed list.
            item.update(apiVersion=document.api_version, kind=document.kind.removesuffix("List"))
        yield from _objects(file, text, item, start, region, (*root, "items", index))
