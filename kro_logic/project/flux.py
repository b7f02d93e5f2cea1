"""Documents as they leave Flux's post-build substitution, with places still those of the file."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from kro_logic.base.findings import Edit, Finding, Fix, Related, Span
from kro_logic.base.json_data import list_at, mapping_at, text_at
from kro_logic.base.json_paths import Path
from kro_logic.rulebook.checks import word
from kro_logic.source.document import Document
from kro_logic.source.yaml_reader import parse

_OPT_OUT = "kustomize.toolkit.fluxcd.io/substitute"
_LEVELS = 6  # of variables within a default
# `${NAME}`, `${#NAME}`, and the forms with an operator: `${NAME:=x}`, `${NAME%.y}`, `${NAME^^}`.
_WORD = r"[^{}]*"
for _ in range(_LEVELS):
    _WORD = rf"(?:\$\{{\w{_WORD}\}}|(?!\$\{{)[^}}])*+"
_VARIABLE = (
    r"\$\{(?:#(?=\w+\}))?(?P<name>\w+)"
    rf"(?:[,^]{{1,2}}|(?:[=#%]|:(?!\}})|/(?=[^}}/]*+/)){_WORD})?\}}"
)
# From the left, each `$$` is one `$`. Any other `${` is a variable, or stops the build.
_OPENING = re.compile(rf"(?P<escape>\$\$\{{)|(?P<dollar>\$\$)|{_VARIABLE}|(?P<bare>\$\{{)")
_TOKEN = re.compile(rf"""{_OPENING.pattern}|\\[^$]|["'{{}}]""")
_DEFAULT = re.compile(r"(?<!\$)\$\{\w+(?::?=|:-)([^${}]+)\}")
_LONE = re.compile(r"(?<!\$)\$\{")
_TYPED_STAND_INS = {
    "integer": "1",
    "float": "1",
    "boolean": "true",
    "[]": "[]",
    "map[": "{}",
    "object": "{}",
}


class _Change(NamedTuple):
    """`text` is read in place of the original's code points from `start` to `end`."""

    start: int
    end: int
    text: str


class FluxDocument(Document):
    """Each variable reads as a stand-in, and `is_unknown` tells which findings depend on one."""

    __slots__ = ("_changes", "_defaults", "_own_names", "_unknown", "_unknown_spans", "unescaped")

    def __init__(self, plain: Document) -> None:
        self._changes: dict[Path, list[_Change]] = {}
        self._unknown: list[tuple[Path, bool, tuple[int, int] | None]] = []
        self._unknown_spans: dict[int, list[Span]] | None = None  # by line
        self.unescaped: list[tuple[Path, bool, int]] = []  # each `${` that is not meant for Flux
        self.is_rgd = plain.is_rgd
        self.kind, self._defaults = plain.kind, dict[Path, object]()
        self._own_names = _names_in_scope(plain)
        data = self._mapping(plain.data, ())
        super().__init__(plain.file, plain.text, data, plain.start, plain.region, plain.root)
        self.name, self.patched = plain.name, plain.patched

    @property
    def placeholders(self) -> list[Path]:
        return super().placeholders + [
            path[: -1 if key else None] for path, key, _ in self._unknown
        ]

    def is_by_default(self, text: str) -> bool:
        return any(str(each) in text for each in self._defaults.values())

    def quote(self, path: Path) -> Edit | None:
        return None if path in self._defaults else super().quote(path)

    def escaping(self) -> Finding | None:
        """The one finding for all that Flux would stop at, or take for a variable of its own."""
        places = [(path, key, (at, at + 2)) for path, key, at in self.unescaped]
        if not places:
            return None
        first, *others = sorted(Document.span(self, *place) for place in places)
        related = tuple(Related(span, "also not escaped") for span in others)
        edits = [Document.edit(self, path, at, "$${", key) for path, key, at in places]
        # An edit that puts a whole scalar in quotes would overlap another in that scalar.
        exact = tuple(edit for edit in edits if edit and edit.text == "$${")
        fix = Fix("write `$${`", exact, safe=False) if len(exact) == len(edits) else None
        return replace(word("not_escaped_for_flux", first, self.name), related=related, fix=fix)

    def span(self, path: Path, key: bool = False, offsets: tuple[int, int] | None = None) -> Span:
        return super().span(path, key, offsets if key else self._original(path, offsets))

    def edit(
        self, path: Path, offsets: tuple[int, int] | None, text: str, key: bool = False
    ) -> Edit | None:
        if (path in self._defaults and not key) or self.is_unknown(self.span(path, key, offsets)):
            return None
        offsets = offsets if key else self._original(path, offsets)
        return super().edit(path, offsets, _escaped(text), key)

    def replace_value(self, path: Path, text: str) -> Edit | None:
        if any(place[: len(path)] == path for place, _, _ in self._unknown):
            return None
        return super().replace_value(path, _escaped(text))

    def is_unknown(self, span: Span) -> bool:
        if self._unknown_spans is None:
            self._unknown_spans = defaultdict(list)
            for other in (Document.span(self, *place) for place in self._unknown):
                for line in range(other.line, other.end_line + 1):
                    self._unknown_spans[line].append(other)
        return span.file == self.file and any(
            other[1:3] < span[3:] and span[1:3] < other[3:]
            for line in range(span.line, span.end_line + 1)
            for other in self._unknown_spans.get(line, ())
        )

    def _original(self, path: Path, offsets: tuple[int, int] | None) -> tuple[int, int] | None:
        changes = self._changes.get(path, [])
        return offsets and (_shift(changes, offsets[0], False), _shift(changes, offsets[1], True))

    def _mapping(self, node: dict[str, object], path: Path) -> dict[str, object]:
        for key in node:
            self._find_unescaped(key, (*path, key), True)
        self._unknown += [((*path, key), True, None) for key in node if _has_variable(key)]
        if any(_has_variable(node.get(key)) for key in ("apiVersion", "kind")):
            self._unknown += [((*path, key), False, None) for key in ("apiVersion", "kind")]
        return {key: self._substitute(value, (*path, key)) for key, value in node.items()}

    def _substitute(self, node: object, path: Path) -> object:
        if isinstance(node, dict):
            return self._mapping(node, path)
        if isinstance(node, list):
            return [self._substitute(item, (*path, index)) for index, item in enumerate(node)]
        if not isinstance(node, str) or "$" not in node:
            return node
        self._find_unescaped(node, path, False)
        is_given = path[0] == "spec" and not (self.is_rgd or self.is_crd)
        if is_given and (default := _by_default(node)) is not None:
            return self._defaults.setdefault(path, default)
        declares_field = path[:2] == ("spec", "schema") and path[2:3] in (("spec",), ("types",))
        changes, unknown = _scan(node, declares_field and self.is_rgd)
        # Only in an RGD would a variable be mistaken for something else.
        self._changes[path] = [each for each in changes if self.is_rgd or each.text == "$"]
        self._unknown += [(path, False, offsets) for offsets in unknown]
        pieces, position = [], 0
        for change in self._changes[path]:
            pieces += [node[position : change.start], change.text]
            position = change.end
        return "".join(pieces) + node[position:]

    def _find_unescaped(self, text: str, path: Path, key: bool) -> None:
        self.unescaped += [
            (path, key, found.start())
            for found in (_OPENING.finditer(text) if "${" in text else ())
            if found["bare"] or found["name"] in self._own_names
        ]


def substitute(document: Document) -> Document:
    for marks in ("labels", "annotations"):
        own = mapping_at(document.data.get("metadata"), marks).get(_OPT_OUT)
        if own == "disabled" or document.is_patched(("metadata", marks, _OPT_OUT)):
            return document
    return FluxDocument(document)


def with_escaped_help(findings: Iterable[Finding], documents: Iterable[Document]) -> list[Finding]:
    """Advice on what to write, spelt as it must be in a document that passes through Flux."""
    escaped = {(each.file, each.name) for each in documents if isinstance(each, FluxDocument)}
    return [
        replace(each, help=tuple(_LONE.sub("$${", text) for text in each.help))
        if (each.span.file, each.document) in escaped
        else each
        for each in findings
    ]


def openings(text: str) -> set[str]:
    """How the `${` in a string are written: `escaped`, as a Flux `variable`, or `bare`."""
    return {
        "escaped" if found["escape"] else "variable" if found["name"] else "bare"
        for found in _OPENING.finditer(text)
        if not found["dollar"]
    }


def _escaped(text: str) -> str:
    return re.sub(r"\$(?=[${])", "$$", text)


def _names_in_scope(document: Document) -> set[str]:
    """`${item}` has the form of a variable, but is kro's where the RGD declares that name."""
    entries = list_at(document.data.get("spec"), "resources") if document.is_rgd else []
    loops = (each for entry in entries for each in list_at(entry, "forEach"))
    iterators = {name for each in loops if isinstance(each, dict) for name in each}
    return iterators | {text_at(entry, "id") for entry in entries} | {"schema", "true", "false"}


def _by_default(written: str) -> object:
    """The value where no variable is set, if each has a default. Flux parses it afterwards."""
    text = written
    for _ in range(_LEVELS):
        text = _DEFAULT.sub(r"\1", text)
    if "$" in text:
        return None
    if not written.startswith("$") or re.search(r": | #|\n", written):  # then it is in quotes
        return text
    return next((each.data["a"] for each in parse("", f"a: {text}").documents), None)


def _has_variable(value: object) -> bool:
    return isinstance(value, str) and any(token["name"] for token in _TOKEN.finditer(value))


def _scan(text: str, declares_field: bool) -> tuple[list[_Change], list[tuple[int, int]]]:
    """The changes to a string, and the parts of it whose meaning a variable decides."""
    changes, unknown = [], []
    depth, quote, expression_start, is_in_code = 0, "", 0, False
    for token in _TOKEN.finditer(text):
        if token["name"]:
            stand_in = token["name"].lower().replace("_", "") or "x"
            if declares_field:
                typed = (value for name, value in _TYPED_STAND_INS.items() if text.startswith(name))
                stand_in = next(typed, stand_in)
            elif depth and not quote:
                stand_in, is_in_code = "dyn(0)", True
            changes.append(_Change(*token.span(), stand_in))
            unknown.append((0, len(text)) if declares_field else token.span())
        elif token["dollar"]:
            changes.append(_Change(*token.span(), "$"))
        elif token["escape"] or token["bare"]:
            changes += [_Change(token.start(), token.start() + 2, "$")] if token["escape"] else []
            expression_start = expression_start if depth else token.start()
            depth += not quote
        elif depth and token[0] in "\"'":
            quote = "" if quote == token[0] else quote or token[0]
        elif depth and not quote and token[0] in "{}":
            depth += 1 if token[0] == "{" else -1
            if not depth and is_in_code:
                unknown.append((expression_start, token.end()))
                is_in_code = False
    return changes, unknown


def _shift(changes: list[_Change], offset: int, is_end: bool) -> int:
    """An offset in the string as read, as one in the string as written."""
    growth = 0
    for change in changes:
        start = change.start - growth
        if offset <= start:
            break
        if offset < start + len(change.text):
            return change.end if is_end else change.start
        growth += change.end - change.start - len(change.text)
    return offset + growth
