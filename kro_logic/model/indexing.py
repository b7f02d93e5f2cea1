"""The stage that gives each model its index."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial

from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Path
from kro_logic.base.options import Options
from kro_logic.cel.names import escape, unescape
from kro_logic.cel.syntax import Expr
from kro_logic.cel.tokens import tokenize
from kro_logic.engine.terms import Term, quote
from kro_logic.model.batch import Batch
from kro_logic.model.compiled import Model
from kro_logic.model.facts.expressions import ExprNode
from kro_logic.model.facts.schemas import Node
from kro_logic.model.facts.store import Location
from kro_logic.model.index import CURSOR, Index, Mention, Offer, Origin, Place
from kro_logic.model.phrases import Phrases, unwound
from kro_logic.model.stages import Stage
from kro_logic.rulebook.files import rule_files
from kro_logic.source.rgd import SCHEMA_PATH

_NAMED = ("ident", "select", "optional_select", "has", "call", "method", "macro")


class Indexing(Stage[None]):
    needs_verdict = False
    files = rule_files("index")

    def searches(self, options: Options) -> bool:
        return False

    def state(self, batch: Batch) -> None:
        add = batch.facts.add
        add("cursor", quote(CURSOR))
        for node in batch.facts.things:
            if isinstance(node, Node):
                batch.schemas.required(node)
                if "default" in node.schema:
                    add("defaulted_node", node.id)
        for compiled in batch.models:
            for resource, own in compiled.resource_ids.items():
                top = "at(top,item)" if resource.is_collection else "top"
                for path in () if resource.external else _paths(top, resource.body):
                    add("template_sets", own, path)

    def run(self, batch: Batch) -> Iterable[None]:
        reader = cache(partial(_Reader, batch))
        for compiled in batch.models:
            if CURSOR in compiled.rgd.document.text:
                compiled.index = Index([], list(_offers(batch, compiled)))
            else:
                compiled.index = Index(list(reader().mentions(compiled)), [])
        return ()


INDEXING = Indexing()


class _Reader:
    def __init__(self, batch: Batch) -> None:
        self._facts = batch.facts
        self._atoms = atoms = batch.program.atoms
        self._phrases = Phrases(batch.facts, atoms)
        self._types = dict(atoms("named_type", 2))
        self._bindings = dict(atoms("refers_to", 2))
        self._bound = dict(atoms("binding_type", 2))
        self._fields = {expr: (root, path) for expr, root, path in atoms("reads_field", 3)}
        self._absent = {expr for (expr,) in atoms("may_be_absent", 1)}
        self._forms = defaultdict(list)
        for expr, function, style, parameters, result in atoms("call_form", 5):
            self._forms[expr].append((function, style, unwound(parameters), result))

    def mentions(self, compiled: Model) -> Iterator[Mention]:
        for node in compiled.expressions.nodes():
            if node.expr.kind in _NAMED and node.expr.name[:1].isalpha():
                for _, path, text, expr in compiled.expressions.occurrences(node):
                    yield self._mention(compiled, node, path, text, expr)
                    for position, place in enumerate(_variables(path, text, expr)):
                        bound = self._bound.get(Term("variable", (node.id, position)))
                        typed = self._type(bound, compiled, path)
                        yield Mention(place, expr.value[position], typed, place)
        for resource, own in compiled.resource_ids.items():
            names = [(Place((*resource.path, "id")), resource.id, Term("resource", (own,)))]
            for site in resource.for_each:
                binding = Term("iterator", (compiled.site_ids.get(site, 0),))
                names.append((Place(site.path, True), site.iterator, binding))
            for place, name, binding in names:
                if name and (typed := self._type(self._bound.get(binding), compiled, place.path)):
                    yield Mention(place, name, typed, place)
        for reference, definition in self._atoms("resolves_to", 2):
            for at in self._facts.locate(Term("type_name", (reference,))):
                if at.source is compiled.rgd.document:
                    (declared,) = self._facts.locate(Term("key", (definition,)))
                    yield Mention(_place(at), at.text, declared=_place(declared))

    def _mention(
        self, compiled: Model, node: ExprNode, path: Path, text: str, expr: Expr
    ) -> Mention:
        start = expr.at if text.startswith(expr.name, expr.at) else text.find(expr.name, expr.start)
        place = Place(path, False, (start, start + len(expr.name)))
        binding, field = self._bindings.get(node.id), self._fields.get(node.id)
        return Mention(
            place,
            expr.name,
            self._type(self._types.get(node.id), compiled, path),
            self._declaration(binding, path, start) if binding else None,
            _origin(compiled, path, *field) if field else None,
            node.id in self._absent,
            tuple(sorted({self._phrases.signature(*form) for form in self._forms[node.id]})),
        )

    def _declaration(self, binding: Term, path: Path, offset: int) -> Place | None:
        match binding:
            case Term("instance", _):
                return Place(SCHEMA_PATH, key=True)
            case Term("resource", (own,)):
                return _place(self._facts.locate(own)[0])
            case Term("iterator", site):
                return _place(self._facts.locate(Term("key", site))[0])
            case Term("each", (own,)):
                return _place(self._facts.locate(Term("key", (own, "forEach")))[0])
            case Term("variable", (own, int(position))):
                macro = self._facts.thing(own, ExprNode)
                for _, at, text, expr in macro.owner.occurrences(macro):
                    if at == path and expr.start <= offset < expr.end:
                        return _variables(path, text, expr)[position]
        return None

    def _type(self, cel_type: Term | None, compiled: Model, site: Path) -> str | None:
        return _type_name(self._phrases, cel_type, compiled, site) if cel_type else None


def _type_name(phrases: Phrases, cel_type: Term, compiled: Model, site: Path) -> str:
    """A whole object goes by its kind, since `config: config` would say nothing."""
    match cel_type:
        case Term("list", (Term() as item,)):
            return f"list({_type_name(phrases, item, compiled, site)})"
        case Term("object", (Term() as root, Term() as path, _)):
            if (origin := _origin(compiled, site, root, path)) and not origin.steps:
                rgd = compiled.rgd
                return (rgd if origin.resource is None else rgd.resources[origin.resource]).kind
    return phrases.type_name(cel_type)


def _offers(batch: Batch, compiled: Model) -> Iterator[Offer]:
    atoms = batch.program.atoms
    phrases = Phrases(batch.facts, atoms)
    cursor = next((site.path for site in compiled.rgd.sites if CURSOR in site.text), ())
    for name, cel_type in atoms("name_offer", 2):
        yield Offer("variable", name, _type_name(phrases, cel_type, compiled, cursor))
    for name, cel_type in atoms("entry_offer", 2):
        if escape(name) == name:
            yield Offer("field", name, phrases.type_name(cel_type))
    for root, path in atoms("value_offer", 2):
        yield Offer("value", "", origin=_origin(compiled, cursor, root, path))
    for name, cel_type, root, path in atoms("field_offer", 4):
        origin = _origin(compiled, cursor, root, path)
        yield Offer("field", name, phrases.type_name(cel_type), origin)
    for name, style, parameters, result in atoms("function_offer", 4):
        yield Offer("function", name, phrases.signature(name, style, parameters.args, result))
    yield from (Offer("marker", name, str(form)) for name, form in atoms("marker_offer", 2))
    yield from (Offer("key", name) for (name,) in atoms("key_offer", 1))


def _origin(compiled: Model, site: Path, root: Term, path: Term) -> Origin | None:
    steps = [unescape(each) or each if isinstance(each, str) else None for each in unwound(path)]
    if root.name == "instance":
        return Origin(None, tuple(steps))
    for position, (resource, own) in enumerate(compiled.resource_ids.items()):
        if root.args == (own,) or (root.name == "each" and resource.path == site[:3]):
            return Origin(position, tuple(steps[steps[:1] == [None] :]))  # a collection is a list
    return None


def _variables(path: Path, text: str, expr: Expr) -> list[Place]:
    """Where a macro declares them: the first names after its parenthesis."""
    if expr.kind != "macro":
        return []
    tokens = tokenize(text, text.index("(", expr.at), expr.end)
    names = [Place(path, False, (start, end)) for kind, start, end in tokens if kind == "name"]
    return names[: len(expr.value)]


def _place(at: Location) -> Place:
    return Place(at.path, at.key, at.offsets)


def _paths(above: str, written: Json) -> Iterator[str]:
    for key, value in written.items() if isinstance(written, dict) else ():
        if value is not None:
            yield (path := f"at({above},{quote(key)})")
            yield from _paths(path, value)
