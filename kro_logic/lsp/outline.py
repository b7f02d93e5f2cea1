"""The outline of an RGD, and the colours inside its expressions. Neither needs the rules."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types
from lsprotocol.types import SymbolKind

from kro_logic.base.findings import Span
from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Path
from kro_logic.cel.scanner import scan
from kro_logic.cel.syntax import CelSyntaxError
from kro_logic.cel.tokens import tokenize
from kro_logic.lsp.session import Session
from kro_logic.source.comments import last_nested_line
from kro_logic.source.document import Document
from kro_logic.source.lines import lines_of
from kro_logic.source.rgd import SCHEMA_PATH, Rgd

TOKEN_TYPES = (
    "variable",
    "property",
    "function",
    "method",
    "keyword",
    "string",
    "number",
    "operator",
    "macro",
)
_OF_TOKEN = {
    **dict.fromkeys(("true", "false", "null", "in"), "keyword"),
    **dict.fromkeys(("integer", "double"), "number"),
    "string": "string",
    "quoted_name": "property",
}


def outline(_: types.DocumentSymbolParams, session: Session) -> list[types.DocumentSymbol] | None:
    def symbol(
        document: Document, at: Span, first: int, name: str, kind: SymbolKind, detail: str
    ) -> types.DocumentSymbol:
        lines = lines_of(document.text)
        last = max(last_nested_line(lines, first), at.end_line)
        whole = Span(at.file, first, 1, last, len(lines.line(last)) + 1)
        ranges = session.range(whole), session.range(at)
        return types.DocumentSymbol(name.strip() or "(no name)", kind, *ranges, detail or None)

    def field(document: Document, path: Path, written: Json) -> types.DocumentSymbol:
        at, detail = document.span(path, key=True), written if isinstance(written, str) else ""
        is_type = path[2:-1] == ("types",)
        kind = SymbolKind.Struct if is_type else SymbolKind.Field
        found = symbol(document, at, at.line, str(path[-1]), kind, detail)
        if isinstance(written, dict):
            found.children = [field(document, (*path, key), written[key]) for key in written]
        return found

    symbols = []
    for rgd in _rgds(session):
        document, parts = rgd.document, [p for p in rgd.schema if p in ("spec", "types", "status")]
        children = [field(document, (*SCHEMA_PATH, part), rgd.schema[part]) for part in parts]
        for resource in rgd.resources:
            at, first = document.span((*resource.path, "id")), document.span(resource.path).line
            children.append(
                symbol(
                    document, at, min(first, at.line), resource.id, SymbolKind.Object, resource.kind
                )
            )
        at = document.span(("metadata", "name"))
        top = symbol(document, at, at.line, rgd.name, SymbolKind.Class, rgd.kind)
        top.range = session.range(lines_of(document.text).span(at.file, *document.region[:2]))
        top.children = children
        symbols.append(top)
    return symbols or None


def semantic_tokens(_: types.SemanticTokensParams, session: Session) -> types.SemanticTokens | None:
    found = {
        span: sort
        for rgd in _rgds(session)
        for site in rgd.sites
        for sort, offsets in _tokens(site.text)
        if (span := rgd.document.span(site.path, offsets=offsets)).line == span.end_line
    }
    data, previous = [], types.Position(0, 0)
    for span in sorted(found):
        at = session.range(span)
        down = at.start.line - previous.line
        across = at.start.character - (0 if down else previous.character)
        data += [
            down,
            across,
            at.end.character - at.start.character,
            TOKEN_TYPES.index(found[span]),
            0,
        ]
        previous = at.start
    return types.SemanticTokens(data) if data else None


def _tokens(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    with suppress(CelSyntaxError):
        for start, end in scan(text):
            yield from (("macro", (start, start + 2)), ("macro", (end - 1, end)))
            with suppress(CelSyntaxError):
                tokens = tokenize(text, start + 2, end - 1)
                kinds = ["", "", *(kind for kind, _, _ in tokens)]
                for position, (kind, first, last) in enumerate(tokens[:-1]):
                    earlier, before, _, after = kinds[position : position + 4]
                    is_member = before == "." or (earlier, before) == (".", "?")
                    if kind == "name":
                        yield TOKEN_TYPES[is_member + 2 * (after == "(")], (first, last)
                    elif kind not in ".,()[]{}":
                        yield _OF_TOKEN.get(kind, "operator"), (first, last)


def _rgds(session: Session) -> list[Rgd]:
    inputs = session.project.read([session.file], True, session.readable)
    return [Rgd(each) for each in inputs.documents if each.is_rgd]
