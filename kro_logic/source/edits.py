"""Applying edits to a file's text."""

from __future__ import annotations

from collections.abc import Iterable

from kro_logic.base.findings import Edit
from kro_logic.source.lines import LINE_BREAK, Lines


def edited(lines: Lines, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """The text between two offsets after edits that lie there and do not overlap."""
    line_end = LINE_BREAK.search(lines.text)
    pieces = []
    for edit in sorted(edits, key=lambda edit: edit.span):
        edit_start, edit_end = lines.offsets(edit.span)
        pieces += [
            lines.text[start:edit_start],
            edit.text.replace("\n", line_end[0] if line_end else "\n"),
        ]
        start = edit_end
    return "".join(pieces) + lines.text[start:end]
