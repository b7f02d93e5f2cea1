"""A file's documents, read as kubectl reads them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from kro_logic.base import limits
from kro_logic.base.findings import Span
from kro_logic.source import json_values, yaml_values
from kro_logic.source.document import Document, Path
from kro_logic.source.lines import lines_of
from kro_logic.source.yaml_values import YamlError

# kubectl cuts a file at these lines before any YAML parser sees it.
_SEPARATOR = re.compile(r"\n---([^\n]*)")


class ReadError(Exception):
    """`limit` is set if the text may be well formed, and is only too large to read."""

    def __init__(
        self,
        message: str,
        span: Span,
        limit: bool = False,
        source: str = "",
        unquoted: str | None = None,
    ) -> None:
        super().__init__(message, span, limit, source, unquoted)
        self.message = message
        self.span = span
        self.limit = limit
        self.source = source  # the text of the document that could not be read
        self.unquoted = unquoted  # set if `span` is a value that needs quotes: the reason why

    def __str__(self) -> str:
        return f"{self.span.file}:{self.span.line}:{self.span.column}: {self.message}"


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
    documents: list[Document] = []
    errors: list[ReadError] = []
    try:
        stream = json_values.load_stream(text)
    except YamlError as error:
        return [], list(_read_errors(file, text, 0, len(text), error))
    if stream is not None:
        for data, start, end in stream:
            documents += _objects(file, text, data, start, (start, end, True), ())
        return documents, errors
    for start, end, after_separator in regions(text):
        try:
            if after_separator.strip()[:1] not in ("", "#"):
                raise YamlError("kubectl allows only a comment after `---`", 0)
            data, offset = yaml_values.load(text[start:end])
            documents += _objects(file, text, data, start + offset, (start, end, False), ())
        except YamlError as error:
            errors += _read_errors(file, text, start, end, error)
    return documents, errors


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
            yield ReadError(mistake.message, span, mistake.limit, source)
        else:
            span = lines.span(file, start + mistake.start, start + mistake.end)
            yield ReadError("this value must be quoted", span, False, source, mistake.cause)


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
    file: str, text: str, data: Any, start: int, region: tuple[int, int, bool], root: Path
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
