"""A schema as its author wrote it, in OpenAPI or JSON Schema, restated in the keywords of a CRD."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import unquote

from kro_logic.base import limits
from kro_logic.base.json_paths import MEMBERS, spelt
from kro_logic.base.options import UsageError
from kro_logic.base.schema import ANYTHING, LIST_TYPE, PRESERVES, RULES, Schema, as_schema, keywords
from kro_logic.catalog.json_schema import as_openapi
from kro_logic.cel.patterns import pattern_error
from kro_logic.schema.admission.keywords import TYPE_NAMES
from kro_logic.schema.admission.validation_rules import compiled_rule
from kro_logic.schema.conversion import SchemaError, known_keywords, pointed_at
from kro_logic.schema.sharing import LISTED_CHILDREN
from kro_logic.search.subtyping.answers import Difference, Type

Written = dict[str, object]

# These say nothing of which values there are.
_REMARKS = (
    *("$schema", "$id", "$anchor", "$comment", "$defs", "definitions", "components", "title"),
    *("description", "example", "examples", "externalDocs", "deprecated", "readOnly", "writeOnly"),
    *("xml", "discriminator", "contentMediaType", "contentEncoding"),
)
_NO_DEMAND = (  # if they are false or empty
    *("nullable", "uniqueItems", "required", "properties", "pattern", "format"),
    *("exclusiveMinimum", "exclusiveMaximum", RULES),
)
_INT_OR_STRING = "x-kubernetes-int-or-string"


def restated(first: Type, second: Type) -> tuple[Type, Type]:
    """One schema under two names stays one. Raises UsageError."""
    one = _Reading(first).type
    if second.schema is first.schema and second.built_in == first.built_in:
        return one, replace(second, schema=one.schema)
    return one, _Reading(second).type


class _Reading:
    def __init__(self, given: Type) -> None:
        self._given = given
        self._unread: list[Difference] = []
        self._read: dict[tuple[int, bool], tuple[object, Schema]] = {}
        self._entered: set[int] = set()  # of the branches around the one value that is at hand
        self._steps = 0
        try:
            schema = given.schema if given.built_in else self._schema(given.schema, "", False)
        except (SchemaError, RecursionError) as error:
            raise UsageError(f"cannot read the schema of `{given.name}`: {error}") from None
        self.type = replace(given, schema=schema, unread=tuple(dict.fromkeys(self._unread)))

    def _schema(self, written: object, path: str, is_branch: bool) -> Schema:
        """Each node is handed out before it is filled in, so a recursive type contains itself."""
        for _ in range(limits.REFERENCE_NESTING):
            if not isinstance(written, dict) or written.keys() - _REMARKS != {"$ref"}:
                break
            written = self._target(written["$ref"])
        if id(written) in self._entered:
            raise SchemaError("a branch refers to itself")
        if (id(written), is_branch) in self._read:
            return self._read[id(written), is_branch][1]
        node: Schema = {}
        self._read[id(written), is_branch] = written, node
        flat = self._flat(written, path, 0)
        node |= known_keywords(flat)
        for keyword, setting in flat.items():
            if not _is_known(keyword, setting, node, is_branch):
                reason = f"`{keyword}` of `{self._given.name}` is not understood"
                self._unread.append(Difference(path, reason, cause=keyword))
        self._entered.add(id(written))
        written_branches = [*node.get("anyOf", ()), *node.get("oneOf", ())]
        table = keywords(node)
        for word in LISTED_CHILDREN & node.keys():
            table[word] = [self._schema(each, path, True) for each in table[word]]
        if "not" in node:
            node["not"] = self._schema(node["not"], path, True)
        if not is_branch:
            self._declare(node, written_branches, path)
        entered, self._entered = self._entered - {id(written)}, set()
        for name, field in node.get("properties", {}).items():
            node["properties"][name] = self._schema(field, spelt([name], path), is_branch)
        for word, step in MEMBERS.items():
            if isinstance(table.get(word), dict):
                table[word] = self._schema(table[word], spelt([step], path), is_branch)
        self._entered = entered
        return node

    def _target(self, reference: object) -> object:
        return pointed_at(self._given.schema, unquote(str(reference)))

    def _flat(self, written: object, path: str, depth: int) -> Written:
        """One node without `$ref`, and with the structure that its `allOf` declares."""
        self._steps += 1
        if depth > limits.REFERENCE_NESTING or self._steps > limits.REFERENCE_NODES:
            raise SchemaError("a `$ref` or an `allOf` leads back to itself, or expands too far")
        if isinstance(written, bool):
            return dict(ANYTHING) if written else {"not": {}}
        if not isinstance(written, dict):
            raise SchemaError(f"`{path or 'its top'}` is no mapping")
        node = _translated(written)
        parts = [self._target(node.pop("$ref"))] if "$ref" in node else []
        if isinstance(listed := node.get("allOf"), list):
            parts += listed
            del node["allOf"]
        flats = [self._flat(each, path, depth + 1) for each in parts]
        closed = [_fields(each) for each in (node, *flats) if "additionalProperties" in each]
        rest = list(filter(None, (_merged(node, each) for each in flats)))
        if any(fields != _fields(node) for fields in closed):
            rest.append({"additionalProperties": False})  # it would bear on the others' fields
        if rest:
            node["allOf"] = rest
        return node

    def _declare(self, node: Schema, pending: list[Schema], path: str) -> None:
        """The server refuses a field that only a branch declares, which is not what was meant."""
        while pending:
            flat = known_keywords(self._flat(pending.pop(), path, 0))
            pending += [*flat.get("anyOf", ()), *flat.get("oneOf", ())]
            if "properties" in flat and "additionalProperties" not in node:
                named = dict.fromkeys(flat["properties"], ANYTHING)
                node["properties"] = named | node.get("properties", {})
            if flat.get("additionalProperties") or flat.get(PRESERVES):
                node[PRESERVES] = True
        if node.keys().isdisjoint(("type", "properties", "additionalProperties", _INT_OR_STRING)):
            node[PRESERVES] = True


def _fields(node: Written) -> set[str]:
    return set(fields) if isinstance(fields := node.get("properties"), dict) else set()


def _translated(written: Mapping[str, object]) -> Written:
    """JSON Schema's keywords that a CRD has others for."""
    node, demands = dict(written), list[object]()
    if "const" in node and "enum" in node:
        demands.append({"enum": node.pop("enum")})
    if isinstance(node.get("type"), list) and "oneOf" in node:
        demands.append({"oneOf": node.pop("oneOf")})
    closed = {"additionalProperties": False} if node.get("additionalProperties") is False else {}
    node = dict(as_openapi(as_schema(node))) | closed
    node.pop("const", None)
    if node.get("uniqueItems") is True and node.get(LIST_TYPE, "atomic") in ("atomic", "set"):
        node[LIST_TYPE] = "set"
    for bound in ("minimum", "maximum"):
        if type(end := node.get(flag := f"exclusive{bound.capitalize()}")) in (int, float):
            demands += [{bound: node[bound]}] if bound in node else []
            node |= {bound: end, flag: True}
    if "if" in node:
        test, then, otherwise = (node.pop(word, {}) for word in ("if", "then", "else"))
        demands.append({"anyOf": [{"allOf": [test, then]}, {"not": test, "allOf": [otherwise]}]})
    if isinstance(needs := node.get("dependentRequired"), dict):
        del node["dependentRequired"]
        demands += ({"anyOf": [{"not": {"required": [n]}}, {"required": needs[n]}]} for n in needs)
    for word in ("anyOf", "oneOf"):
        if isinstance(branches := node.get(word), list) and {"type": "null"} in branches:
            node["nullable"] = True
            node[word] = others = [each for each in branches if each != {"type": "null"}]
            demands += [node.pop(word) and others[0]] if len(others) == 1 else []
    if isinstance(node.get("items"), bool):
        node["items"] = {"allOf": [node["items"]]}
    if demands and isinstance(listed := node.get("allOf", []), list):
        node["allOf"] = [*listed, *demands]
    return node


def _merged(node: Written, part: Written) -> Written:
    """Moves to the node what it can say itself, and gives the rest."""
    fields, own = part.get("properties"), node.setdefault("properties", {})
    if isinstance(fields, dict) and isinstance(own, dict):
        both = {name: {"allOf": [own[name], fields[name]]} for name in own.keys() & fields.keys()}
        node["properties"] = own | fields | both
        del part["properties"]
    for word in ("required", RULES):
        if isinstance(more := part.get(word), list) and isinstance(had := node.get(word, []), list):
            node[word] = [*had, *more]
            del part[word]
    for word in MEMBERS:
        if isinstance(node.get(word), dict) and isinstance(part.get(word), dict):
            node[word] = {"allOf": [node[word], part.pop(word)]}
    return {word: each for word, each in _adopted(node, part) if word not in (*_REMARKS, "default")}


def _adopted(node: Written, part: Written) -> Iterator[tuple[str, object]]:
    """Keywords that belong together move only if the node has none of them."""
    for together in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if not node.keys().isdisjoint(together):
            yield from ((word, part.pop(word)) for word in together if word in part)
    for word, setting in part.items():
        if word == "allOf" or not _is_same(node.setdefault(word, setting), setting):
            yield word, setting


def _is_same(one: object, other: object) -> bool:
    return one is other or (isinstance(one, str) and one == other)


def _is_known(keyword: str, setting: object, node: Schema, is_branch: bool) -> bool:
    if keyword not in node:
        is_remark = keyword in (*_REMARKS, "default") or (
            keyword.startswith("x-") and keyword != RULES
        )
        return is_remark or (keyword in _NO_DEMAND and not setting)
    match keyword:
        case "type":
            return node["type"] in TYPE_NAMES and node["type"] != "null"
        case "pattern":
            return not pattern_error(node["pattern"])
        case "additionalProperties":
            return not (is_branch and setting is False)
    return keyword != RULES or all(compiled_rule(str(each.get("rule"))) for each in node[RULES])
