"""Partitioning the types of a corpus by shape."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import MEMBERS, Every, spelt
from kro_logic.base.options import Options
from kro_logic.base.schema import Schema, as_schema, keywords
from kro_logic.catalog.definitions import READ_ERRORS
from kro_logic.catalog.schema_files import SchemaFiles, unreadable
from kro_logic.engine.program import Program
from kro_logic.engine.terms import quote
from kro_logic.features.types.custom_types import is_whole, resolve_types
from kro_logic.features.types.names import named_types, rank, whole
from kro_logic.model.facts.schemas import Node, SchemaFacts
from kro_logic.model.facts.store import Facts
from kro_logic.project.inputs import Inputs
from kro_logic.rulebook.files import rule_files
from kro_logic.schema import bundled
from kro_logic.schema.kinds import KindSchema, built_in, published
from kro_logic.search.subtyping.relations import TYPE_RULES
from kro_logic.source.rgd import Rgd

Origin = Literal["custom", "rgd", "crd", "kubernetes"]
_ORDER = ("custom", "rgd", "kubernetes", "crd")


class Member(NamedTuple):
    """A custom type, or an object in an RGD's `spec`, in a CRD or in a built-in kind."""

    reference: str
    origin: Origin


class Original(NamedTuple):
    """A Kubernetes type of which an RGD's has some fields and no others."""

    name: str
    lacks: tuple[str, ...]  # the fields that the copy leaves out


class TypeClass(NamedTuple):
    fields: tuple[str, ...]  # those that CEL can see
    members: tuple[Member, ...]
    names: tuple[str, ...] = ()  # of the Kubernetes types that have this shape
    copies: tuple[Original, ...] = ()  # if none has; the closest first

    @property
    def restates(self) -> str | None:
        """The Kubernetes type, or else the CRD's, whose shape a custom type here repeats."""
        served = (each.reference for each in self.members if each.origin in ("kubernetes", "crd"))
        return next(served, None) if self.fields and self.members[0].origin == "custom" else None

    def as_json(self) -> dict[str, Json]:
        members = [member._asdict() for member in self.members]
        copies = [original._asdict() for original in self.copies]
        known: dict[str, Json] = {"restates": self.restates, "names": self.names, "copies": copies}
        return {"fields": self.fields, **known, "members": members}


def partition(inputs: Inputs, options: Options) -> list[TypeClass]:
    """Largest first. Built-in types appear only in classes that the corpus has a member of."""
    facts = Facts()
    schemas = SchemaFacts(facts)

    def number_fields(node: Node) -> None:
        facts.add("field_count", node.id, len(node.stated))
        for position, name in enumerate(sorted(node.stated)):
            facts.add("nth_field", node.id, position, quote(name))

    members: defaultdict[int, list[Member]] = defaultdict(list)
    for member, schema in _members(inputs, options):
        members[schemas.state(schema, number_fields).id].append(member)
    names: defaultdict[int, list[str]] = defaultdict(list)
    for name, schema in named_types(options.kubernetes_version).items():
        names[schemas.state(schema, number_fields).id].append(name)
    for node_id in {*members, *names}:
        facts.add("classified", node_id)
        if node_id in names:
            facts.add("kubernetes_type", node_id)
        if any(member.origin in ("custom", "rgd") for member in members[node_id]):
            facts.add("own_type", node_id)

    program = Program()
    files = rule_files(*TYPE_RULES, "relations/questions.lp", "relations/classes")
    program.ground(files, facts.take())
    grouped: defaultdict[int, list[int]] = defaultdict(list)
    for node_id, leader in program.atoms("class", 2):
        grouped[leader].append(node_id)
    fields = defaultdict(list)
    copied: defaultdict[int, list[Original]] = defaultdict(list)
    for leader, name in sorted(program.atoms("class_field", 2)):
        fields[leader].append(name)
    for copy, original in program.atoms("partial_copy", 2):
        every, some = (facts.thing(each, Node).stated for each in (original, copy))
        lacks = tuple(name for name in every if name not in some)
        copied[copy] += (Original(name, lacks) for name in names[original])
    classes = []
    for leader, nodes in grouped.items():
        found = sorted((each for node in nodes for each in members[node]), key=_plainest)
        named = sorted((each for node in nodes for each in names[node]), key=lambda n: (rank(n), n))
        copies = {each for node in nodes for each in copied[node] if not named}
        if any(member.origin != "kubernetes" for member in found):
            originals = sorted(copies, key=lambda each: (rank(each.name), len(each.lacks), each))
            classes.append(TypeClass((*fields[leader],), (*found,), (*named,), (*originals,)))
    return sorted(classes, key=lambda each: (-len(each.members), each.members))


def _plainest(member: Member) -> tuple[int, int, bool, str]:
    kind_and_path = member.reference.rpartition("/")[2]
    is_core = member.reference.startswith("v1/")
    return _ORDER.index(member.origin), kind_and_path.count("."), not is_core, member.reference


def _members(inputs: Inputs, options: Options) -> Iterator[tuple[Member, Schema]]:
    rgds = [Rgd(document) for document in inputs.documents if document.is_rgd]
    for rgd, types in zip(rgds, resolve_types([rgd.schema for rgd in rgds], options), strict=True):
        home, seen = f"{rgd.document.file}#{rgd.name}:", set[int]()
        found = []
        for name, schema in types.custom.items():
            found.append((Member(home + name, "custom"), schema))
            within = _objects(home + name, schema, "rgd", seen)
            found += (each for each in within if each[0].reference != home + name)
        found += _objects(home + "spec", types.spec, "rgd", seen)
        # A type with a mistake in it has no shape.
        yield from (each for each in found if not types.mistakes or is_whole(each[1]))
    for kind in _kinds(inputs, options):
        origin: Origin = "kubernetes" if kind.built_in else "crd"
        seen = set()
        for field, schema in whole(kind).get("properties", {}).items():
            if kind.built_in or field != "metadata":
                reference = spelt([field], f"{kind.api_version}/{kind.kind}")
                yield from _objects(reference, schema, origin, seen)


def _kinds(inputs: Inputs, options: Options) -> Iterable[KindSchema]:
    version = options.kubernetes_version
    kinds = [built_in(*key, version) for key in bundled.kind_entries(version)]
    for document in inputs.documents:
        kinds += published(document.data, version) if document.is_crd else ()
    supplied = SchemaFiles(options.schemas)
    inputs.findings += supplied.findings
    for definition in supplied.definitions:
        try:
            provided = [definition.provide(key, version) for key in definition.kinds()]
        except READ_ERRORS as error:
            inputs.findings.append(unreadable(definition.file, error))
        else:
            kinds += (each for each in provided if isinstance(each, KindSchema))
    return {(*kind[:2], id(kind.schema)): kind for kind in kinds if kind}.values()


def _objects(
    reference: str, schema: Schema, origin: Origin, seen: set[int]
) -> Iterator[tuple[Member, Schema]]:
    """Each use of a type is listed, but what lies within it only at the shallowest."""
    nodes = [(reference, schema)]
    for path, node in nodes:
        nodes += ((spelt([step], path), below) for step, below in _parts(node, seen))
    return ((Member(path, origin), node) for path, node in nodes if node.get("properties"))


def _parts(node: Schema, seen: set[int]) -> Iterator[tuple[str | Every, Schema]]:
    for keyword, step in (("properties", None), *MEMBERS.items()):
        part = keywords(node).get(keyword)
        # Items are looked at again wherever they are an object, so that the use is listed.
        if isinstance(part, dict) and (id(part) not in seen or (step and "properties" in part)):
            seen.add(id(part))
            yield from ([(step, as_schema(part))] if step else part.items())
