"""What the editor holds, and its way of counting columns."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from kro_logic.base.findings import Span
from kro_logic.base.paths import display_name
from kro_logic.source.lines import lines_of

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Buffer(NamedTuple):
    uri: str
    text: str
    version: int


class State(NamedTuple):
    """Sent with each job, so that a new worker needs no history."""

    buffers: Mapping[str, Buffer]  # by file
    folders: tuple[str, ...]
    epoch: int  # rises when something on the disk changes
    encoding: str

    def uri(self, file: str) -> str:
        path = Path(file).absolute()
        buffer = self.buffers.get(display_name(str(path)))
        return buffer.uri if buffer else path.as_uri()

    def range(self, text: str, span: Span) -> types.Range:
        start, end = (self._position(text, *each) for each in (span[1:3], span[3:5]))
        return types.Range(start, end)

    def offset(self, text: str, position: types.Position) -> int:
        """A column past the end of its line means that end."""
        (codec, width), lines = _CODECS[self.encoding], lines_of(text)
        before = lines.line(position.line + 1).encode(codec)[: position.character * width]
        return lines.offset(position.line + 1, len(before.decode(codec, "ignore")) + 1)

    def offsets(self, text: str, extent: types.Range) -> tuple[int, int]:
        return self.offset(text, extent.start), self.offset(text, extent.end)

    def _position(self, text: str, line: int, column: int) -> types.Position:
        codec, width = _CODECS[self.encoding]
        before = lines_of(text).line(line)[: column - 1]
        return types.Position(line - 1, len(before.encode(codec, "replace")) // width)
