"""The strings of an RGD in which kro looks for expressions, as facts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from kro_logic.base.json_data import Json, entries, mapping_at
from kro_logic.base.json_paths import Path
from kro_logic.cel.names import RESERVED
from kro_logic.cel.parser import parse_range
from kro_logic.cel.scanner import scan
from kro_logic.cel.syntax import CelSyntaxError, Expr
from kro_logic.engine.terms import Value, expect, quote
from kro_logic.model.facts.expressions import SHELL_EXPANSION, ExpressionFacts, Scope
from kro_logic.model.facts.slots import form_of
from kro_logic.model.facts.store import Facts, Location, Spot
from kro_logic.schema.simple.status import reread
from kro_logic.source.document import Document
from kro_logic.source.rgd import SCHEMA_PATH, Rgd, Site, is_standalone


class SiteSpot(Spot):
    """`flaw(Id, I)` is a syntax error in it, and `shell(Id, I)` the shell expansion around that."""

    __slots__ = ("errors",)

    def __init__(self, source: Document, site: Site) -> None:
        super().__init__(source, site.path, site.text)
        self.errors: list[CelSyntaxError] = []

    def locate(self, part: str, arguments: Sequence[Value]) -> list[Location]:
        if part not in ("flaw", "shell"):
            return super().locate(part, arguments)
        error = self.errors[expect(int, arguments[0])]
        text = str(self.data)
        around = _shell_expansion(text, error) if part == "shell" else None
        start, end = around or (error.start, error.end)
        return [Location(self.source, self.path, text[start:end], offsets=(start, end))]


class SiteFacts:
    def __init__(self, facts: Facts, rgd: Rgd, expressions: ExpressionFacts) -> None:
        self._facts = facts
        self._rgd = rgd
        self._expressions = expressions
        self.ids: dict[Site, int] = {}
        names = [resource.id for resource in rgd.resources]
        names += [site.iterator for resource in rgd.resources for site in resource.for_each]
        # CEL reads `my-db` as `my - db`, and cannot read `namespace` at all.
        unreadable = [
            name for name in names if name and (name in RESERVED or not name.isidentifier())
        ]
        self._unreadable = [
            name for name in unreadable if name not in ("true", "false", "null", "in")
        ]

    def state(self, site: Site, owner: int, scope: Scope, role: str = "") -> int:
        add, document, role = self._facts.add, self._rgd.document, role or site.role
        spot = SiteSpot(document, site)
        own = self.ids[site] = self._facts.new(spot)
        if self._unreadable and any(uses_of(name, site.text) for name in self._unreadable):
            add("unparsed_site", own)
        elif site.expr:
            root = self._expressions.state(site.expr, site.text, scope, (document, site.path))
            add("site", own, owner, role, root)
            if site.error:
                spot.errors = [site.error]
                add("unjoinable", own, quote(site.error.message))
            if not site.standalone:
                add("interpolated", own)
                if (bare := site.text.strip()) != site.text and is_standalone(bare):
                    add("padded", own)
        elif site.error:
            add("unparsed_site", own)
            sound, spot.errors = _parts_alone(site.text, site.error)
            self._expressions.state(sound, site.text, scope, (document, site.path))
            for position, error in enumerate(spot.errors):
                looks = "shell" if _shell_expansion(site.text, error) else "cel"
                add("syntax_error", own, position, quote(error.message), looks)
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


def uses_of(name: str, text: str) -> list[tuple[int, int]]:
    """Where a name stands by itself in a string's expressions, outside their string literals."""
    try:
        ranges = scan(text) if name in text else []
    except CelSyntaxError:
        return []
    pattern = re.compile(rf"""\"[^"]*"|'[^']*'|(?<![\w.?-])({re.escape(name)})(?![\w-])""")
    return [found.span() for each in ranges for found in pattern.finditer(text, *each) if found[1]]


def _parts_alone(text: str, error: CelSyntaxError) -> tuple[Expr, list[CelSyntaxError]]:
    """Of a string that kro cannot parse: the expressions that are sound, and the others' errors."""
    parts, errors = [], []
    with suppress(CelSyntaxError):
        for start, end in ranges if len(ranges := scan(text)) > 1 else ():
            try:
                parts.append(parse_range(text, start + 2, end - 1, backticks=True, closed=True))
            except CelSyntaxError as other:
                errors.append(other)
    return Expr("interpolation", "", tuple(parts) if errors else (), 0, len(text), 0), errors or [
        error
    ]


def _shell_expansion(text: str, error: CelSyntaxError) -> tuple[int, int] | None:
    nearby = SHELL_EXPANSION.finditer(text, max(error.start - 200, 0), error.end + 200)
    return next((each.span() for each in nearby if each.start() < error.start <= each.end()), None)


def _leaves(path: Path, node: Json) -> Iterator[tuple[Path, Json]]:
    """The values without any `${`."""
    form = form_of(node)
    if form == "object" or form == "array":
        for step, inner in entries(node):
            yield from _leaves((*path, step), inner)
    elif not isinstance(node, str) or "${" not in node:
        yield path, node
