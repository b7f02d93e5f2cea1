"""One document of a file: its data, and the way from a path in the data to a place in the text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from kro_logic.base.findings import Edit, Finding, Span
from kro_logic.base.json_data import text_at
from kro_logic.base.json_paths import Path
from kro_logic.source import scalar_text
from kro_logic.source.lines import LINE_BREAK, lines_of
from kro_logic.source.nodes import Node, compose
from kro_logic.source.scalars import Dialect

Region = tuple[int, int, Dialect]  # a document's start and end in its file

KRO_GROUP = "kro.run"
RGD_KIND = "ResourceGraphDefinition"
FORMER_RGD_KIND = "ResourceGroup"
CRD_KIND = "CustomResourceDefinition"

IDENTITY = (("apiVersion",), ("kind",), ("metadata", "name"), ("metadata", "namespace"))
_AFTER_KEY = re.compile(r"([ \t]*:)([ \t]+#[^\r\n]*)?\s*")


class Document:
    """`region` is the part of `text` to parse for places, and `root` the path to `data` in it."""

    __slots__ = (
        *("api_version", "data", "file", "is_rgd", "kind", "name", "patched", "region", "root"),
        *("is_test_step", "start", "text"),
    )

    def __init__(
        self,
        file: str,
        text: str,
        data: dict[str, Any],
        start: int,
        region: Region,
        root: Path = (),
    ) -> None:
        self.file = file
        self.text = text
        self.data = data
        self.start = start
        self.region = region
        self.root = root
        self.api_version = text_at(data, "apiVersion")
        self.kind = text_at(data, "kind")
        self.name = text_at(data.get("metadata"), "name")
        self.is_rgd = self.kind == RGD_KIND or _is_meant_as_rgd(self)
        # For each overlay or test that changes it before it is applied, the paths that this sets.
        self.patched: Sequence[Sequence[Path]] = ()
        self.is_test_step = False  # a test applies it for a while, and later steps may replace it

    def __repr__(self) -> str:
        return f"<Document {self.kind} {self.name!r} in {self.file}>"

    def holding(self, data: dict[str, Any], *below: str | int) -> Document:
        """Other data in its place, or in that of a part of it."""
        return Document(self.file, self.text, data, self.start, self.region, (*self.root, *below))

    @property
    def is_crd(self) -> bool:
        return self.kind == CRD_KIND

    @property
    def is_bare_status(self) -> bool:
        """Such a document describes an object in a cluster, and is not for applying."""
        return "status" in self.data and "spec" not in self.data

    @property
    def line(self) -> int:
        if self.root:
            return self.span(()).line
        if self.start < 1000:  # spares most files their table of lines
            return len(LINE_BREAK.findall(self.text, 0, self.start)) + 1
        return lines_of(self.text).position(self.start)[0]

    def span(self, path: Path, key: bool = False, offsets: tuple[int, int] | None = None) -> Span:
        """The place of the value at `path`, of its key, or of some code points of either.

        A collection gives its key, or else its first line; a missing path, its nearest parent.
        """
        key_node, node, found = self._find(path)
        is_blank = node.value is None or node.start == node.end
        if key_node and (key or is_blank or not found):
            found, node = found and key, key_node
        if node.value is None:
            line_end = LINE_BREAK.search(self.text, node.start, node.end)
            first_line = self.text[node.start : line_end.start() if line_end else node.end]
            return self._span(node.start, node.start + len(first_line.rstrip()))
        if offsets and found:
            return self._span(*scalar_text.locate(self.text, node, *offsets))
        return self._span(*scalar_text.extent(self.text, node))

    def edit(
        self, path: Path, offsets: tuple[int, int] | None, text: str, key: bool = False
    ) -> Edit | None:
        """Put `text` in place of those code points of a scalar (None: all), leaving it a string.

        There is no edit for a collection, or for a scalar that an alias repeats elsewhere.
        """
        key_node, value_node, found = self._find(path)
        node = key_node if key else value_node
        if not found or node is None or node.value is None or node.shared:
            return None
        start, end = offsets or (0, len(node.value))
        change = scalar_text.replacement(self.text, node, start, end, text)
        return change and Edit(self._span(change[0], change[1]), change[2])

    def quote(self, path: Path) -> Edit | None:
        """Make one string of a `true` or a `1.10`, or of the mapping `- ${a ? b : c}`."""
        _, node, found = self._find(path)
        if found and node.value and not (node.style or node.shared):
            return Edit(self._span(node.start, node.end), scalar_text.quoted(node.value))
        if not found or node.shared or len(node.children) != 1:
            return None
        ((key, value),) = node.children.values()
        if not key or not key.value or not value.value or key.style or value.style or key.in_flow:
            return None
        if self.text[key.end : value.start].strip() != ":" or key.start != node.start:
            return None  # a comment, an anchor or a tag would become part of the string
        spelling = scalar_text.in_quotes(self.text[key.start : value.end])
        return Edit(self._span(key.start, value.end), spelling)

    def itemise(self, path: Path) -> Edit | None:
        """Make a key's value the only item of a list."""
        key, node, found = self._find(path)
        if not found or not key or node.shared or node.start == node.end:
            return None
        if node.in_flow:
            return Edit(self._span(node.start, node.end), f"[{self._lines(node.start, node.end)}]")
        if not (gap := _AFTER_KEY.fullmatch(self.text, key.end, node.start)):
            return None  # an anchor, a tag or a line of comment stands between them
        start, end = node.start, self._end_of(node)
        written = re.sub(r"\n(?=.)", "\n  ", self._lines(start, end))
        if LINE_BREAK.search(gap[0]):
            item = "- " + (written[1:] if written.startswith("-$") else written)
            return Edit(self._span(start, end), item)
        indent = " " * (self._span(key.start, key.end).column + 1)
        return Edit(self._span(gap.end(1), end), f"\n{indent}- {written}")

    def replace_value(self, path: Path, text: str) -> Edit | None:
        """Put one string in place of a key's whole collection.

        There is no edit if that would lose a comment, or what an alias repeats.
        """
        key, node, found = self._find(path)
        inner = list(_nodes_in(node))
        if not found or not key or node.value is not None or any(each.shared for each in inner):
            return None
        scalars = sorted(scalar_text.extent(self.text, n) for n in inner if n.value is not None)
        end = self._end_of(node)
        bounds = [node.start, *(offset for scalar in scalars for offset in scalar), end]
        if any("#" in self.text[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True)):
            return None
        gap = _AFTER_KEY.fullmatch(self.text, key.end, node.start)
        if not gap or (gap[2] and node.in_flow):
            return None
        spelling = scalar_text.spelt(text, node.in_flow)
        return Edit(self._span(gap.end(1), end), f" {spelling}{gap[2] or ''}")

    def is_unknown(self, span: Span) -> bool:
        """Whether the place holds text that is filled in later, of which nothing can be said."""
        return False

    def is_by_default(self, text: str) -> bool:
        """Whether the text may hold the default of a variable, which a cluster can set."""
        return False

    def escaping(self) -> Finding | None:
        """Why Flux could not build it, if it passes through Flux's substitution."""
        return None

    def is_patched(self, path: Path) -> bool:
        """Whether, wherever it is applied, a patch sets something at, above or below the path."""
        return bool(self.patched) and all(
            any(each[: len(path)] == path[: len(each)] for each in paths) for paths in self.patched
        )

    @property
    def placeholders(self) -> list[Path]:
        """Where no cluster gets it as written, since something is patched or filled in."""
        return [path for paths in self.patched for path in paths if self.is_patched(path)]

    def source(self, span: Span) -> str:
        start, end = lines_of(self.text).offsets(span)
        return self.text[start:end]

    def _end_of(self, node: Node) -> int:
        """A block collection's own end lies beyond the comments and blank lines that follow it."""
        ends = (
            each.end if each.value is None else scalar_text.extent(self.text, each)[1]
            for each in _nodes_in(node)
            if each.value is not None or self.text.startswith(("{", "["), each.start)
        )
        return max(ends, default=node.end)

    def _lines(self, start: int, end: int) -> str:
        """As an edit spells them."""
        return re.sub(r"\r\n?", "\n", self.text[start:end])

    def _span(self, start: int, end: int) -> Span:
        return lines_of(self.text).span(self.file, start, end)

    def _find(self, path: Path) -> tuple[Node | None, Node, bool]:
        key, node = None, compose(self.text, *self.region)
        for step in (*self.root, *path):
            if step not in node.children:
                return key, node, False
            key, node = node.children[step]
        return key, node, True


def set_paths(data: object, above: Path = ()) -> list[Path]:
    """The paths that a merge patch sets. Its heading and its name only say which object."""
    if not isinstance(data, dict) or "$patch" in data:
        return [above]
    paths = (path for key, value in data.items() for path in set_paths(value, (*above, key)))
    return [path for path in paths if path not in IDENTITY]


def _is_meant_as_rgd(document: Document) -> bool:
    """Under its former kind, a misspelt one, the one that it defines, or none."""
    kind, spec = document.kind.lower(), document.data.get("spec")
    defined = text_at(spec.get("schema"), "kind").lower() if isinstance(spec, dict) else ""
    if not kind:
        return bool(defined and (document.api_version or "metadata" in document.data))
    if defined and kind in (defined, "rgd", FORMER_RGD_KIND.lower()):
        return True
    if not (defined or (len(kind) > 20 and document.api_version.startswith("kro"))):
        return False
    from difflib import SequenceMatcher

    return SequenceMatcher(None, kind, RGD_KIND.lower()).ratio() >= (0.7 if defined else 0.9)


def _nodes_in(node: Node) -> Iterator[Node]:
    yield node
    for key, value in () if node.shared else node.children.values():
        yield from (key,) if key else ()
        yield from _nodes_in(value)
