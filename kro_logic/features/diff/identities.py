"""The text by which an RGD's resource names its objects, in one spelling."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kro_logic.base.names import group_of
from kro_logic.cel.syntax import CelSyntaxError, Expr
from kro_logic.cel.tokens import tokenize
from kro_logic.source.document import text_at
from kro_logic.source.rgd import Resource, Rgd, Site, mapping_at

_OWN_NAMESPACE = "${schema.metadata.namespace}"
_MOST_HOPS = 4  # from one resource's name to another's


class Identity(NamedTuple):
    kind: str  # with its group; a version is only another view of the same object
    namespace: str
    name: str


class Identities:
    """`${a + "-x"}` is spelt `${a}-x`, and `${other.metadata.name}` as that resource's name."""

    def __init__(self, rgd: Rgd) -> None:
        self._rgd = rgd
        self._sites = {site.path: site for site in rgd.sites}
        self._singles = {each.id: each for each in rgd.resources if not each.for_each}

    def of(self, resource: Resource) -> Identity:
        kind = f"{resource.kind}.{group_of(resource.api_version)}".rstrip(".")
        return Identity(kind, self._field(resource, "namespace"), self._field(resource, "name"))

    def selectors(self, resource: Resource) -> list[str]:
        """The expressions that say for which instances, and how often, it is made."""
        sites = (*resource.include_when, *resource.for_each)
        return [_source(site, site.expr, resource) for site in sites if site.expr]

    def _field(self, resource: Resource, key: str, hops: int = 0) -> str:
        site = self._sites.get((*resource.body_path, "metadata", key))
        if site and site.expr:
            return "".join(self._parts(site, site.expr, resource, hops))
        written = text_at(mapping_at(resource.body, "metadata"), key)
        return written or (_OWN_NAMESPACE if key == "namespace" and self._rgd.namespaced else "")

    def _parts(self, site: Site, expr: Expr, owner: Resource, hops: int) -> Iterator[str]:
        if expr.kind == "text" or (expr.kind, expr.name) == ("literal", "string"):
            yield expr.value
        elif expr.kind == "interpolation" or (expr.kind, expr.name) == ("call", "_+_"):
            for operand in expr.args:
                yield from self._parts(site, operand, owner, hops)
        else:
            source = _source(site, expr, owner)
            other, _, field = source.partition(".metadata.")
            if other in self._singles and field in ("name", "namespace") and hops < _MOST_HOPS:
                yield self._field(self._singles[other], field, hops + 1) or f"${{{source}}}"
            else:
                yield f"${{{source}}}"


def _source(site: Site, expr: Expr, owner: Resource) -> str:
    """Without spaces or comments, and with each iterator as its position."""
    iterators = {each.iterator: f"#{position}" for position, each in enumerate(owner.for_each)}
    words = [""]
    try:
        tokens = tokenize(site.text, expr.start, expr.end)[:-1]
    except CelSyntaxError:  # it spans several parts of its string
        return site.text[expr.start : expr.end]
    for kind, start, end in tokens:
        word = site.text[start:end]
        if kind == "string" and word[0] == "'":
            word = word.replace("'", '"')
        words.append(word if words[-1] in (".", "?") else iterators.get(word, word))
    return "".join(words)
