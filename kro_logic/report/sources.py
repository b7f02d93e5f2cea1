"""The text of the files that findings point into."""

from __future__ import annotations

import os
from collections.abc import Mapping

from kro_logic.project.files import read_content
from kro_logic.source.lines import Lines
from kro_logic.source.yaml_reader import ReadError, decode


class Sources:
    """Files as the run read them. Any other, such as a schema, is read when it is asked for."""

    def __init__(self, texts: Mapping[str, str] | None = None) -> None:
        self.texts = texts or {}
        self._lines: dict[str, Lines] = {}

    def lines(self, file: str) -> Lines:
        if file not in self._lines:
            self._lines[file] = Lines(self.texts[file] if file in self.texts else _read(file))
        return self._lines[file]


def _read(file: str) -> str:
    try:
        return decode(file, read_content(file)) if os.path.isfile(file) else ""
    except (OSError, ReadError):
        return ""
