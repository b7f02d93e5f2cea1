"""Each name in a document, with the place that declares it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from lsprotocol import types

from kro_logic.base.findings import Span
from kro_logic.base.json_data import descendants, list_at, member, text_at
from kro_logic.base.json_paths import general
from kro_logic.base.schema import RULES
from kro_logic.cel.names import RESERVED, escape, unescape
from kro_logic.cel.parser import parse
from kro_logic.cel.syntax import CelSyntaxError, Expr
from kro_logic.cel.tokens import tokenize
from kro_logic.lsp.scene import Scene, Shape, Symbol
from kro_logic.lsp.session import Session
from kro_logic.model.compiled import Model
from kro_logic.model.index import Mention, Origin, Place
from kro_logic.schema.simple.origins import rule_place
from kro_logic.source.document import Document
from kro_logic.source.lines import lines_of
from kro_logic.source.rgd import SCHEMA_PATH


class Name(NamedTuple):
    at: Symbol
    text: str  # as a key spells it
    declared_at: Place | None = None  # in its own document
    shape: Shape | None = None
    mention: Mention | None = None
    is_cel: bool = False

    @property
    def span(self) -> Span:
        return self.at.document.span(*self.at.place)

    @property
    def declared(self) -> Symbol | None:
        if self.declared_at:
            return Symbol(self.at.document, self.declared_at)
        return self.shape.declared if self.shape else None


def as_field(key: str) -> str | None:
    """A reserved word may follow a dot as it is, unless CEL's syntax uses it, as it does `in`."""
    is_plain = key in RESERVED and next(iter(tokenize(key, 0, len(key))))[0] == "name"
    return key if is_plain else escape(key)


def prepare(session: Session) -> None:
    """Compile a file that was just opened, before the first question about it."""
    Scene(session.project, [session.file]).compile()


def name_at(position: types.Position, session: Session) -> Name | None:
    scene = Scene(session.project, [session.file], session.readable).compile()
    point = lines_of(session.text).position(session.offset(position))
    for document in scene.documents:
        for name in names_in(scene, document):
            if (span := name.span)[1:3] <= point <= span[3:5]:
                return name
    return None


def names_in(scene: Scene, document: Document) -> Iterator[Name]:
    if compiled := scene.models.get(document):
        yield from _in_expressions(scene, compiled)
        yield from _declarations(scene, compiled)
    for top, shape in scene.objects(document):
        data = member(document.data, *top)
        yield Name(Symbol(document, Place((*top, "kind"))), str(member(data, "kind")), shape=shape)
        for path, _ in descendants(data):
            if isinstance(key := path[-1], str) and (inner := shape.below(*path)):
                yield Name(Symbol(document, Place((*top, *path), True)), key, shape=inner)


def _in_expressions(scene: Scene, compiled: Model) -> Iterator[Name]:
    for each in compiled.index.mentions if compiled.index else ():
        shape = scene.field(compiled, each.origin) if each.origin else None
        text = (unescape(each.name) if each.origin else None) or each.name
        at = Symbol(compiled.rgd.document, each.place)
        yield Name(at, text, each.declared, shape, each, is_cel=bool(each.origin))


def _declarations(scene: Scene, compiled: Model) -> Iterator[Name]:
    rgd, root = compiled.rgd, scene.field(compiled, Origin(None, ()))
    places = {Place((*SCHEMA_PATH, "kind")): rgd.kind}
    for resource in rgd.resources:
        places |= {Place((*resource.path, "id")): resource.id} if resource.id else {}
        places |= {Place(site.path, True): site.iterator for site in resource.for_each}
    shapes: dict[Place, Shape] = {}
    for shape in _fields(root, set()) if root else ():
        if declared := shape.declared:
            shapes.setdefault(declared.place, shape)
        yield from _in_rules(compiled, shape)
    for part in ("spec", "types", "status"):
        paths = (path for path, _ in descendants(rgd.schema.get(part), (*SCHEMA_PATH, part)))
        places |= {Place(at, True): str(at[-1]) for at in paths if at == general(at)}
    for place, text in places.items():
        yield Name(Symbol(rgd.document, place), text, place, shapes.get(place))
    for position, column in enumerate(list_at(rgd.schema, "additionalPrinterColumns")):
        path = (*SCHEMA_PATH, "additionalPrinterColumns", position, "jsonPath")
        field, text = root, text_at(column, "jsonPath") if isinstance(column, dict) else ""
        for step in re.finditer(r"\.([\w-]+)|\[[^\]]*\]", text):
            if (field := field and field.below(step[1])) and step[1]:
                yield Name(
                    Symbol(rgd.document, Place(path, False, step.span(1))), step[1], None, field
                )


def _fields(shape: Shape, seen: set[Place]) -> Iterator[Shape]:
    """A custom type is copied to each use, and gone through once."""
    yield shape
    for step in (*shape.schema.get("properties", ()), None):
        if (inner := shape.below(step)) and inner.steps[:2] != ("properties", "metadata"):
            declared = inner.declared
            if not declared or declared.place not in seen:
                seen.update([declared.place] if declared else ())
                yield from _fields(inner, seen)


def _in_rules(compiled: Model, shape: Shape) -> Iterator[Name]:
    """The fields that a `validation` marker selects, straight from `self`."""

    def selected(expr: Expr) -> Shape | None:
        if expr.kind == "ident":
            return shape if expr.name in ("self", "oldSelf") else None
        above = (
            selected(expr.args[0]) if expr.kind in ("select", "optional_select", "has") else None
        )
        return above.below(unescape(expr.name)) if above else None

    for position, rule in enumerate(shape.schema.get(RULES, ())):
        with suppress(CelSyntaxError):
            for expr in parse(rule["rule"]).walk():
                if expr.kind != "ident" and (field := selected(expr)):
                    steps, offsets = (
                        (*shape.steps, RULES, position),
                        (expr.at, expr.at + len(expr.name)),
                    )
                    if found := rule_place(compiled.rgd, steps, offsets):
                        at = Symbol(compiled.rgd.document, Place(found[0], False, found[1]))
                        yield Name(at, unescape(expr.name) or "", None, field, is_cel=True)
