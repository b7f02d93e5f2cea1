"""The text of the files that findings point into."""

from __future__ import annotations

import os
from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from kro_logic.base.findings import Span
from kro_logic.base.paths import is_built
from kro_logic.project.files import Files
from kro_logic.source.document import Region
from kro_logic.source.lines import Lines
from kro_logic.source.nodes import Node, compose
from kro_logic.source.yaml_reader import read_text

if TYPE_CHECKING:
    from kro_logic.report.placing import Placing

_MOST_LINES, _FIRST_LINES = 12, 3


class Sources:
    """Files as the run read them. Any other, such as a schema, is read when it is asked for."""

    def __init__(self, texts: Mapping[str, str] | None = None) -> None:
        self.texts = texts or {}
        self._lines: dict[str, Lines] = {}
        self._regions: dict[str, list[Region]] = {}

    @cached_property
    def placing(self) -> Placing | None:
        """If the run has charts or overlays."""
        if not any(map(is_built, self.texts)):
            return None
        from kro_logic.report.placing import Placing

        return Placing(self.texts)

    def lines(self, file: str) -> Lines:
        if file not in self._lines:
            is_other = file not in self.texts and os.path.isfile(file)
            self._lines[file] = Lines(
                Files().glance(file) if is_other else self.texts.get(file, "")
            )
        return self._lines[file]

    def narrowed(self, span: Span) -> Span:
        """Of a place that would fill a screen, the first lines."""
        if span.end_line - span.line < _MOST_LINES:
            return span
        last = span.line + _FIRST_LINES - 1
        return span._replace(end_line=last, end_column=len(self.lines(span.file).line(last)) + 1)

    def trail(self, file: str, offset: int) -> tuple[list[str], Node | None]:
        """The keys that lead to an offset, and the scalar there. An item goes by its id or name."""
        text = self.lines(file).text
        if file not in self._regions:
            self._regions[file] = [document.region for document in read_text(file, text)[0]]
        position = bisect_right(self._regions[file], offset, key=lambda region: region[0])
        keys: list[str] = []
        node = compose(text, *self._regions[file][position - 1]) if position else None
        while node and node.value is None:
            children, node = node.children, None
            for step, (key, value) in children.items():
                if (key or value).start <= offset < max(value.end, (key or value).end):
                    keys.append(step if isinstance(step, str) else _title(value))
                    node = key if key and offset < key.end else value
                    break
        return keys, node


def _title(item: Node) -> str:
    titles = (item.children[key][1].value for key in ("id", "name") if key in item.children)
    return next(titles, None) or ""
