"""A template's strings as fixed parts around expressions, to compare them as they are written."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kro_logic.base.json_paths import Path
from kro_logic.cel.syntax import Expr
from kro_logic.source.rgd import Resource, Rgd

_DEEPEST = 8  # of strings that copy from strings
_LONGEST = 1000


class Spelling(NamedTuple):
    """Two with one stem differ for every instance unless their texts are equal."""

    text: str  # with each unknown part as `${…}`
    stem: tuple[str, ...] = ()  # those parts
    fixed: str = ""  # the rest

    def __add__(self, other: Spelling) -> Spelling:  # type: ignore[override]
        return Spelling(self.text + other.text, self.stem + other.stem, self.fixed + other.fixed)


def unknown(code: str) -> Spelling:
    code = " ".join(code.split())
    return Spelling(f"${{{code}}}", (code,))


OWN_NAME, OWN_NAMESPACE = unknown("schema.metadata.name"), unknown("schema.metadata.namespace")


class Spellings:
    """What a string copies from another resource's template is spelt as it is there."""

    def __init__(self, rgd: Rgd) -> None:
        self._sites = {site.path: site for site in rgd.sites if site.expr or site.error}
        self._resources = {each.id: each for each in rgd.resources if not each.is_collection}
        self._known: dict[Path, Spelling | None] = {}

    def at(self, resource: Resource, path: Path, depth: int = 0) -> Spelling | None:
        """None unless a string or a number is written at this path of the template."""
        if (whole := (*resource.body_path, *path)) not in self._known:
            value = next((found for _, found in matches(resource.body, path)), None)
            if site := self._sites.get(whole):
                found = self._of(site.expr, site.text, depth) if site.expr else unknown(site.text)
                self._known[whole] = found
            elif type(value) in (str, int):
                self._known[whole] = Spelling(str(value), (), str(value))
            else:
                self._known[whole] = None
        return self._known[whole]

    def namespace(self, resource: Resource) -> Spelling:
        return self.at(resource, ("metadata", "namespace")) or OWN_NAMESPACE

    def copied(self, node: Expr) -> tuple[Resource, Path] | None:
        """The place in a template that an expression merely reads."""
        if node.kind == "ident":
            return (self._resources[node.name], ()) if node.name in self._resources else None
        is_index = node.name == "_[_]" and node.args[1].kind == "literal"
        above = self.copied(node.args[0]) if node.kind == "select" or is_index else None
        return above and (above[0], (*above[1], node.args[1].value if is_index else node.name))

    def _of(self, node: Expr, text: str, depth: int) -> Spelling:
        if node.kind == "text" or (node.kind == "literal" and node.name in ("string", "int")):
            return Spelling(str(node.value), (), str(node.value))
        if node.kind == "interpolation" or (node.kind == "call" and node.name in ("_+_", "string")):
            parts = [self._of(each, text, depth) for each in node.args]
            is_sum = node.name == "_+_" and any(each.name == "int" for each in node.args)
            if not is_sum and sum(len(each.text) for each in parts) < _LONGEST:
                return sum(parts, Spelling(""))
        elif depth < _DEEPEST and (source := self.copied(node)):
            if found := self.at(*source, depth + 1):
                return found
            if source[1] == ("metadata", "namespace"):
                return OWN_NAMESPACE
        return unknown(text[node.start : node.end])


def matches(node: object, pattern: Path, path: Path = ()) -> Iterator[tuple[Path, object]]:
    """What stands at a path, in which `*` is each item of a list."""
    if not pattern:
        yield path, node
    elif isinstance(node, dict) and pattern[0] in node:
        yield from matches(node[pattern[0]], pattern[1:], (*path, pattern[0]))
    elif isinstance(node, list):
        for index, item in enumerate(node):
            if pattern[0] in ("*", index):
                yield from matches(item, pattern[1:], (*path, index))
