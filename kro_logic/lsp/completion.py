"""What may be written at the cursor."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Sort

from kro_logic.base.json_data import Json, descendants, mapping_at, member, text_at
from kro_logic.base.json_paths import Path
from kro_logic.base.names import group_of
from kro_logic.base.terminal import first_few
from kro_logic.catalog.definitions import own_definition
from kro_logic.cel.names import RESERVED
from kro_logic.lsp.hover import markdown, type_of
from kro_logic.lsp.mending import KEY_GOES_ON, closed, with_cursor
from kro_logic.lsp.names import as_field
from kro_logic.lsp.scene import Scene, Shape
from kro_logic.lsp.session import Session
from kro_logic.model.index import CURSOR, Offer
from kro_logic.schema.kinds import KindKey
from kro_logic.schema.simple.syntax import BUILT_IN_TYPES, parse_declaration
from kro_logic.source.document import KRO_GROUP, RGD_KIND, Document
from kro_logic.source.lines import lines_of
from kro_logic.source.rgd import SCHEMA_PATH, Rgd
from kro_logic.source.scalar_text import spelt

_NAME = re.compile(r"\w*")
_WORD = re.compile(r"[\w./-]*")
_COMPARED_TEXT = re.compile(r"""(?<=[=!]=)\s*["'][\w./-]*\Z""")
_HEADING = ("apiVersion", "kind")
_KEYS = (Sort.Field, Sort.Property)
_RGD = (f"{KRO_GROUP}/v1alpha1", RGD_KIND)

_SKELETON = f"""\
apiVersion: {_RGD[0]}
kind: {RGD_KIND}
metadata:
  name: app
spec:
  schema:
    apiVersion: v1alpha1
    kind: App
    spec:
      name: string | required=true
  resources:
"""


class Choice(NamedTuple):
    label: str
    sort: Sort
    detail: str = ""
    description: str = ""
    text: str = ""  # to insert, if that is not the label


class Cursor(NamedTuple):
    document: Document
    path: Path  # of the value that holds it, or of the mapping whose key does
    holder: Json  # the mapping or list of that value or key
    before: str | None  # the value up to it; None in a key


def complete(params: types.CompletionParams, session: Session) -> list[types.CompletionItem]:
    text, offset = session.text, session.offset(params.position)
    scene = Scene(session.project, [session.file], {session.file: with_cursor(text, offset)})
    cursor = next((each for d in scene.documents for each in _cursors(d)), None)
    if cursor is None:
        return []
    word, choices = _choices(scene, cursor)
    start = offset - _length(word, text[max(offset - 500, 0) : offset])
    rest = word.match(text, offset) if start < offset else None  # of a word that is retyped
    typed = session.range(lines_of(text).span(session.file, start, rest.end() if rest else offset))
    colon = ": " * (cursor.before is None and not KEY_GOES_ON.match(text, offset))
    return [
        types.CompletionItem(
            each.label,
            kind=each.sort,
            detail=each.detail or None,
            documentation=markdown(each.description) if each.description else None,
            sort_text=f"{int(each.sort in (Sort.Function, Sort.Method))}{each.label}",
            text_edit=types.TextEdit(
                typed, (each.text or each.label) + colon * (each.sort in _KEYS)
            ),
        )
        for each in choices
    ]


def _choices(scene: Scene, cursor: Cursor) -> tuple[re.Pattern[str], Iterable[Choice]]:
    """With the pattern of the text that a choice replaces."""
    document, path, _, before = cursor
    is_declaration = document.is_rgd and path[:3] in (
        (*SCHEMA_PATH, "spec"),
        (*SCHEMA_PATH, "types"),
    )
    if before is None:
        return _WORD, _keys(scene, cursor)
    stem = before[: len(before) - _length(_NAME, before)]
    if is_declaration and (default := re.search(r'(?<=[| ])default="?[\w./-]*\Z', before)):
        return _WORD, _defaults(scene, cursor, default)
    if is_declaration:
        return _NAME, _in_declaration(scene, cursor, stem)
    if document.is_rgd and "${" in before:
        if quoted := _COMPARED_TEXT.search(before):
            return _WORD, _compared(scene, cursor, before[: quoted.start()])
        return _NAME, _in_expression(scene, cursor, stem)
    if path[-1] in _HEADING and _is_object(document, path[:-1]):
        return _WORD, _headings(scene.compile(indexed=False), cursor)
    return _WORD, _values(_shape(scene, document, path))


def _in_expression(scene: Scene, cursor: Cursor, stem: str) -> Iterator[Choice]:
    if not (expression := closed(stem)):
        return
    namespace = re.search(r"(\w+\.)\s*\Z", stem[-100:])
    prefix = namespace[1] if namespace else ""
    overloads = defaultdict(set)
    for offer in _offers(scene, cursor, expression):
        shape = _shape_of(offer, scene, cursor)
        if offer.sort == "value":
            yield from _values(shape, lambda text: json.dumps(text, ensure_ascii=False))
        elif offer.sort != "function":
            sort = Sort.Field if offer.sort == "field" else Sort.Variable
            text = as_field(offer.name) if offer.name in RESERVED else None
            description = shape.description if shape else ""
            yield Choice(offer.name, sort, offer.detail, description, text or "")
        elif offer.name[0].isalpha():
            is_global = offer.detail.startswith(offer.name + "(")
            if not is_global or offer.name.startswith(prefix):
                overloads[offer.name.removeprefix(prefix)].add(offer.detail)
    for name, signatures in overloads.items():
        yield Choice(name, Sort.Method if prefix else Sort.Function, "; ".join(sorted(signatures)))


def _compared(scene: Scene, cursor: Cursor, stem: str) -> Iterator[Choice]:
    """Inside the quotes of a text that a field is compared with."""
    for offer in _offers(scene, cursor, expression) if (expression := closed(stem)) else ():
        if offer.sort == "value":
            yield from _values(_shape_of(offer, scene, cursor), str)


def _shape_of(offer: Offer, scene: Scene, cursor: Cursor) -> Shape | None:
    return scene.field(scene.models[cursor.document], offer.origin) if offer.origin else None


def _defaults(scene: Scene, cursor: Cursor, marker: re.Match[str]) -> Iterator[Choice]:
    """What the rest of the declaration allows, on either side of the cursor."""
    written = str(member(cursor.holder, cursor.path[-1]))
    enums = [each.value for each in parse_declaration(written).markers if each.key == "enum"]
    for value in filter(None, map(str.strip, enums[0].split(","))) if enums else ():
        is_plain = '"' in marker[0] or _WORD.fullmatch(value)
        yield Choice(value, Sort.EnumMember, text=value if is_plain else f'"{value}"')
    if not enums:
        yield from _in_declaration(scene, cursor, marker.string[: marker.start()] + "default=")


def _in_declaration(scene: Scene, cursor: Cursor, stem: str) -> Iterator[Choice]:
    if marker := re.search(r"(?<=[| ])(\w+)=\Z", stem):
        offers = _offers(scene, cursor, f"{stem[: marker.start()]}{CURSOR}=x")
        if Offer("marker", marker[1], "boolean") in offers:
            yield from (Choice(truth, Sort.EnumMember) for truth in ("true", "false"))
    elif "|" in stem:
        for offer in _offers(scene, cursor, f"{stem}{CURSOR}=x"):
            yield Choice(offer.name, Sort.Property, offer.detail, text=f"{offer.name}=")
    elif parse_declaration(stem + CURSOR).name == CURSOR:
        yield from (Choice(name, Sort.Keyword) for name in BUILT_IN_TYPES)
        yield Choice("map[string]", Sort.Keyword, "a map of the type that follows")
        for name in mapping_at(Rgd(cursor.document).schema, "types"):
            yield Choice(name, Sort.Struct, "a custom type")


def _keys(scene: Scene, cursor: Cursor) -> Iterator[Choice]:
    document, path, holder, _ = cursor
    written = holder if isinstance(holder, dict) else {}
    is_template = document.is_rgd and path[1:2] == ("resources",) and path[3:4] == ("template",)
    is_new = not path and len(written) == 1 and not any(written.values())
    if is_new and (KRO_GROUP in document.text or "kind:" not in document.text):
        yield Choice(RGD_KIND, Sort.Snippet, "a new RGD", text=_SKELETON)
        yield Choice("apiVersion", Sort.Snippet, _RGD[0], text=f"apiVersion: {_RGD[0]}")
    elif not path and document.kind == RGD_KIND and not document.api_version:
        yield Choice("apiVersion", Sort.Field)
    elif not path and not document.kind and group_of(document.api_version) == KRO_GROUP:
        yield Choice("kind", Sort.Field)
    elif document.is_rgd and not is_template and path[:1] != ("metadata",):
        offers = _offers(scene, cursor, None)
        yield from (Choice(o.name, Sort.Property) for o in offers if o.name not in written)
    elif shape := _shape(scene, document, path):
        if path and isinstance(path[-1], int):  # an item that was taken for a mapping
            yield from _values(shape)
        for name in shape.schema.get("properties", ()):
            is_set_later = name == "status" and not shape.steps
            if name not in written and not is_set_later and (field := shape.below(name)):
                detail = type_of(field.schema) + ", required" * field.is_required
                yield Choice(name, Sort.Field, detail, field.description, spelt(name, False))
    elif is_template and len(path) == 4:
        yield from (Choice(name, Sort.Field) for name in _HEADING if name not in written)


def _values(
    shape: Shape | None, spelling: Callable[[str], str] = lambda text: spelt(text, False)
) -> Iterator[Choice]:
    schema = shape.schema if shape else {}
    for value in schema.get("enum", [True, False] if schema.get("type") == "boolean" else []):
        label = value if isinstance(value, str) else json.dumps(value)
        text = spelling(label) if isinstance(value, str) else label
        yield Choice(label or text, Sort.EnumMember, "", shape.description if shape else "", text)


def _headings(scene: Scene, cursor: Cursor) -> Iterator[Choice]:
    """Each of `apiVersion` and `kind` narrows the other. At the top, only kro's kinds count."""
    assert isinstance(cursor.holder, dict)
    documents = [*scene.inputs.reading.definitions(bool).documents, *scene.documents]
    is_top, own = len(cursor.path) == 1, _HEADING.index(str(cursor.path[-1]))
    definitions = (own_definition(d) for d in documents if d.is_rgd or not is_top)
    keys: set[KindKey] = {key for each in definitions if each for key in each.kinds()}
    keys.update([_RGD] if is_top else scene.catalog.kinds())
    other = text_at(cursor.holder, _HEADING[1 - own])
    fitting = {key for key in keys if key[1 - own] == other or not other}
    partners = defaultdict(list)
    for key in sorted(fitting or (() if is_top else keys)):
        partners[key[own]].append(key[1 - own])
    for name, others in partners.items():
        if CURSOR not in name:
            yield Choice(name, Sort.Class, first_few(others, 4))


def _offers(scene: Scene, cursor: Cursor, value: str | None) -> list[Offer]:
    """What the rules offer once the string with the cursor, or the key, is made whole."""
    if isinstance(holder := cursor.holder, dict) and value is None:
        holder[CURSOR] = holder.pop(next(key for key in holder if CURSOR in key))
    elif isinstance(holder, dict | list):
        holder[cursor.path[-1]] = value  # type: ignore[index]
    _strip(Rgd(cursor.document), cursor.path, value or "")
    index = scene.compile().models[cursor.document].index
    return index.offers if index else []


def _strip(rgd: Rgd, cursor: Path, expression: str) -> None:
    """Most of the rules' time would go to templates and conditions that bear on no offer."""
    receivers = set(re.findall(r"\w+", expression))
    for resource in rgd.resources:
        is_elsewhere = cursor[:3] != resource.path
        for key in ("includeWhen", "readyWhen") if is_elsewhere else ():
            resource.entry.pop(key, None)
        if is_elsewhere and resource.id not in receivers and resource.body_path[-1] == "template":
            resource.entry["template"] = {"apiVersion": resource.api_version, "kind": resource.kind}
    if cursor[:3] != (*SCHEMA_PATH, "status"):
        rgd.schema.pop("status", None)


def _shape(scene: Scene, document: Document, path: Path) -> Shape | None:
    scene.compile(indexed=False)
    if document.is_rgd and path[:1] == ("metadata",):
        own = scene.kind(_RGD, document)
        return own.below(*path) if own else None
    for top, shape in scene.objects(document):
        if path[: len(top)] == top and "externalRef" not in top:
            return shape.below(*path[len(top) :])
    return None


def _is_object(document: Document, path: Path) -> bool:
    return not path or (document.is_rgd and len(path) == 4 and path[1] == "resources")


def _length(word: re.Pattern[str], before: str) -> int:
    found = word.match(before[::-1])
    return found.end() if found else 0


def _cursors(document: Document) -> Iterator[Cursor]:
    for path, value in descendants(document.data):
        if CURSOR in str(path[-1]):
            yield Cursor(document, path[:-1], member(document.data, *path[:-1]), None)
        elif isinstance(value, str) and CURSOR in value:
            yield Cursor(
                document, path, member(document.data, *path[:-1]), value[: value.index(CURSOR)]
            )
