"""The strings of an RGD in which kro looks for expressions, as facts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from kro_logic.engine.terms import quote
from kro_logic.facts.expressions import ExpressionFacts, Scope
from kro_logic.facts.slots import form_of
from kro_logic.facts.store import Facts, Location, Spot
from kro_logic.simpleschema.status import reread
from kro_logic.source.document import Document, Path
from kro_logic.source.rgd import SCHEMA_PATH, Rgd, Site, is_standalone, mapping_at

_SHELL_EXPANSION = re.compile(r"\$\{[#!]?\w+(?:\[[@*]\])?(?:(?::?[-=+?]|[#%/^,]|:\d)[^{}\"\\]*)?\}")


class SiteSpot(Spot):
    """`flaw(Id)` is its syntax error, and `shell(Id)` the shell expansion around that."""

    __slots__ = ("site",)

    def __init__(self, source: Document, site: Site) -> None:
        super().__init__(source, site.path, site.text)
        self.site = site

    def locate(self, part: str, arguments: Sequence[Any]) -> list[Location]:
        error = self.site.error
        if part not in ("flaw", "shell") or not error:
            return super().locate(part, arguments)
        start, end = (part == "shell" and _shell_expansion(self.site)) or (error.start, error.end)
        return [Location(self.source, self.path, self.site.text[start:end], offsets=(start, end))]


class SiteFacts:
    def __init__(self, facts: Facts, rgd: Rgd, expressions: ExpressionFacts) -> None:
        self._facts = facts
        self._rgd = rgd
        self._expressions = expressions
        self.ids: dict[Site, int] = {}

    def state(self, site: Site, owner: int, scope: Scope, role: str = "") -> int:
        add, document, role = self._facts.add, self._rgd.document, role or site.role
        own = self.ids[site] = self._facts.new(SiteSpot(document, site))
        if site.expr:
            root = self._expressions.state(site.expr, site.text, scope, (document, site.path))
            add("site", own, owner, role, root)
            if not site.standalone:
                add("interpolated", own)
                if (bare := site.text.strip()) != site.text and is_standalone(bare):
                    add("padded", own)
        elif site.error:
            add("unparsed_site", own, quote(site.error.message))
            if _shell_expansion(site):
                add("shell_expansion", own)
        else:
            add("plain_site", own, role, "unclosed" if "${" in site.text else "text")
        return own

    def state_status(self, rgd_id: int) -> None:
        document, add = self._rgd.document, self._facts.add
        for site in self._rgd.status:
            below = site.role == "status" and site.path[3] == "conditions"
            own = self.state(site, rgd_id, rgd_id, "below_conditions" if below else site.role)
            if reread(site.path[3:]) is None:
                add("unreadable_path", own)
        status = mapping_at(self._rgd.schema, "status")
        for path, value in _leaves((*SCHEMA_PATH, "status"), status):
            spot = self._facts.new(Spot(document, path, value))
            add(
                "plain_status",
                spot,
                "conditions" if path[3] == "conditions" else "field",
                form_of(value),
            )
        if "conditions" in status:
            at, conditions = (*SCHEMA_PATH, "status", "conditions"), status["conditions"]
            spot = self._facts.new(Spot(document, at, conditions))
            add("conditions_field", spot, form_of(conditions))
            for position, entry in enumerate(conditions if isinstance(conditions, list) else ()):
                if not isinstance(entry, str) or "${" not in entry:
                    add("condition_entry", spot, position, form_of(entry))


def _shell_expansion(site: Site) -> tuple[int, int] | None:
    at = site.error.start if site.error else -1
    spans = (found.span() for found in _SHELL_EXPANSION.finditer(site.text))
    return next((span for span in spans if span[0] < at <= span[1]), None)


def _leaves(path: Path, node: Any) -> Iterator[tuple[Path, Any]]:
    """The values without any `${`."""
    form = form_of(node)
    if form == "object" or form == "array":
        for step, inner in node.items() if form == "object" else enumerate(node):
            yield from _leaves((*path, step), inner)
    elif not isinstance(node, str) or "${" not in node:
        yield path, node
