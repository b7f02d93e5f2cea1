"""Reading one file, which may happen in a worker process."""

from __future__ import annotations

import re
import sys
from typing import NamedTuple

from kro_logic.base import limits
from kro_logic.base.options import UsageError
from kro_logic.project.fragments import chart_of
from kro_logic.source.document import CRD_KIND, RGD_KIND, Document
from kro_logic.source.yaml_reader import ReadError, decode, read_text

STDIN = "<stdin>"
_USUAL_BYTES = 1 << 16

_KINDS = f"({RGD_KIND}|{CRD_KIND})"
_TOP_LEVEL_KIND = rf"""(?m)^["']?kind["']?[ \t]*:[ \t\xa0]*["']?{_KINDS}\b"""
_NESTED_KIND = rf"""\bkind["']?[ \t]*:[ \t]*["']?{_KINDS}\b"""
_JSON_OR_LIST = r"""(?m)\A\s*\{\s*"|^kind:[ \t]*["']?List\b"""


class Request(NamedTuple):
    file: str
    named: bool
    flux: bool
    content: bytes | None = None  # if it is not to come from the disk


class Contents(NamedTuple):
    text: str
    documents: list[Document]
    errors: list[ReadError]
    chart: str | None = None  # set if the file is one of that chart's templates
    failure: str | None = None  # why the file could not be opened


def read_standard_input() -> bytes:
    if sys.stdin is None:
        raise UsageError("`-` means standard input, which is closed")
    return sys.stdin.buffer.read(limits.FILE_BYTES + 1)


def read_content(file: str) -> bytes:
    """The file's bytes, or just enough of them to show that it is past the limit."""
    with open(file, "rb") as stream:
        # Asking for the limit at once would set aside that much memory for every file.
        head = stream.read(_USUAL_BYTES)
        return head + stream.read(limits.FILE_BYTES) if len(head) == _USUAL_BYTES else head


def read_file(request: Request) -> Contents:
    file, content = request.file, request.content
    if content is None:
        try:
            content = read_content(file)
        except OSError as error:
            return Contents("", [], [], failure=error.strerror or str(error))
    try:
        text = decode(file, content)
    except ReadError as error:
        return Contents("" if error.limit else error.source, [], [error])
    chart = chart_of(file) if "{{" in text else None
    if chart and not request.named:
        return Contents(text, [], [], chart)
    documents, errors = read_text(file, text)
    if request.flux and "${" in text:
        from kro_logic.project.flux import substitute

        documents = [substitute(document) for document in documents]
    return Contents(text, documents, errors, chart)


def declared_kinds(text: str) -> list[re.Match[str]]:
    """Where text that cannot be parsed says that it is an RGD or a CRD; group 1 is the kind."""
    pattern = _NESTED_KIND if re.search(_JSON_OR_LIST, text) else _TOP_LEVEL_KIND
    return list(re.finditer(pattern, text))
