"""Pairs of RGDs as facts."""

from __future__ import annotations

from kro_logic.base.findings import Finding
from kro_logic.base.json_data import member
from kro_logic.base.options import Options
from kro_logic.base.schema import Schema, keywords, parts_of
from kro_logic.cel.golang import encode_json
from kro_logic.engine.terms import quote
from kro_logic.model.compiled import Model
from kro_logic.model.facts.release import state_release
from kro_logic.model.facts.schemas import Node, SchemaFacts
from kro_logic.model.facts.store import Facts
from kro_logic.model.facts.versions import priority
from kro_logic.schema.simple.crd import plural_of
from kro_logic.schema.simple.origins import ROOT
from kro_logic.source.rgd import Rgd

OVERRIDE = "kro.run/allow-breaking-changes"

_BOUNDS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")
_STRUCTURE = ("type", "properties", "required", "items")


def is_edited(old: Rgd, new: Rgd) -> bool:
    return old.document.data.get("spec") != new.document.data.get("spec")


def allows_breaking(rgd: Rgd) -> bool:
    return bool(member(rgd.document.data, "metadata", "annotations", OVERRIDE) == "true")


def refusals_of(compiled: Model) -> tuple[Finding, ...]:
    return tuple(each for each in compiled.findings if each.category == "refusal")


def identity_of(rgd: Rgd) -> dict[str, str]:
    scope = "Namespaced" if rgd.namespaced else "Cluster"
    identity = {"kind": rgd.kind, "apiVersion": rgd.version, "group": rgd.group, "scope": scope}
    return identity | ({"plural": plural_of(rgd)} if rgd.schema.get("plural") else {})


def root_schema(compiled: Model) -> Schema | None:
    root: Schema | None = member(compiled.crd, *ROOT)
    return root


class UpgradeFacts:
    def __init__(self, options: Options) -> None:
        self.facts = Facts()
        self.schemas = SchemaFacts(self.facts)
        state_release(self.facts, options)

    def state(self, upgrade: int, old: Model, new: Model) -> None:
        add = self.facts.add
        add("upgrade", upgrade)
        if is_edited(old.rgd, new.rgd):
            add("edited", upgrade)
        if allows_breaking(new.rgd):
            add("allows_breaking", upgrade)
        for side, compiled in (("old", old), ("new", new)):
            self._rgd(upgrade, side, compiled)
        if is_edited(old.rgd, new.rgd) and plural_of(old.rgd) != plural_of(new.rgd):
            add("renames_crd", upgrade)
        before, after = root_schema(old), root_schema(new)
        if before and after and old.verdict != "refused" and _stage(new) != "rgd":
            if old.rgd.document.data != new.rgd.document.data or not _is_steady(before, after):
                roots = (self._schema(_with_name(each)) for each in (before, after))
                add("schemas", upgrade, *roots)
            for side, crd in (("old", old.crd or {}), ("new", new.crd or {})):
                columns = crd["spec"]["versions"][0]["additionalPrinterColumns"]
                add("crd_setting", upgrade, side, '"names"', _text(crd["spec"]["names"]))
                add("crd_setting", upgrade, side, '"additionalPrinterColumns"', _text(columns))

    def state_alone(self, upgrade: int, side: str, compiled: Model) -> None:
        self.facts.add("only_side", upgrade, side)
        self._identity(upgrade, side, compiled.rgd)

    def _identity(self, upgrade: int, side: str, rgd: Rgd) -> None:
        for key, text in identity_of(rgd).items():
            self.facts.add("identity", upgrade, side, quote(key), quote(text))

    def _rgd(self, upgrade: int, side: str, compiled: Model) -> None:
        add, rgd = self.facts.add, compiled.rgd
        self._identity(upgrade, side, rgd)
        if rank := priority(rgd.version):
            add("version_rank", upgrade, side, rank)
        for key in ("validation", "previousVersions"):
            if rgd.schema.get(key):
                add("unmodelled", upgrade)
        if "selectable=" in str([rgd.schema.get("spec"), rgd.schema.get("types")]):
            add("unmodelled", upgrade)
        if member(rgd.document.data, "spec", "rollout", "strategy") == "Manual":
            add("manual_rollout", upgrade)
        if stage := _stage(compiled):
            add("refusal", upgrade, side, stage)
        elif not compiled.crd:
            add("unanalysed", upgrade)

    def _schema(self, schema: Schema) -> int:
        return self.schemas.state(schema, self.schemas.required, self._keywords).id

    def _keywords(self, node: Node) -> None:
        add, schema = self.facts.add, node.schema
        for keyword, value in keywords(schema).items():
            if keyword in _BOUNDS:
                self.schemas.ranked("bound_rank", node.id, quote(keyword), number=value)
            if keyword == "additionalProperties" and isinstance(value, dict):
                add("setting", node.id, quote(keyword), "schema")
            elif keyword not in _STRUCTURE:
                add("setting", node.id, quote(keyword), _text(value))
        for key in schema.get("x-kubernetes-list-map-keys", ()):
            add("list_key", node.id, quote(key))
        # The API server stores a value and spells it anew; kro sends it as its author wrote it.
        raw = getattr(schema, "raw", {})
        if "default" in schema:
            add("stored_default", node.id, _text(schema["default"]))
        if "default" in raw:
            add("sent_default", node.id, quote(raw["default"]))
        for value, text in zip(schema.get("enum", ()), raw.get("enum", ()), strict=True):
            add("stored_member", node.id, _text(value))
            add("sent_member", node.id, quote(text))


def _is_steady(before: Schema, after: Schema) -> bool:
    """Whether the facts of the two would be the same, both as sent and as stored."""
    return before == after and not _is_respelt(after)


def _is_respelt(schema: Schema) -> bool:
    raw = getattr(schema, "raw", {})
    sent = [*raw.get("enum", ()), *([raw["default"]] if "default" in raw else ())]
    stored = [*schema.get("enum", ()), *([schema["default"]] if "default" in schema else ())]
    is_same = list(map(quote, sent)) == list(map(_text, stored))
    return not is_same or any(map(_is_respelt, parts_of(schema)))


def _with_name(root: Schema) -> Schema:
    """An instance has a name whether or not the CRD constrains it."""
    metadata: Schema = {"properties": {"name": {"type": "string"}}}
    metadata.update(root["properties"]["metadata"])
    return {**root, "properties": {**root["properties"], "metadata": metadata}}


def _stage(compiled: Model) -> str | None:
    """`crd` if only the API server refuses it, once sent the CRD; `rgd` for any other refusal."""
    if compiled.verdict != "refused":
        return None
    return "crd" if list(refusals_of(compiled)) == compiled.crd_refusals else "rgd"


def _text(value: object) -> str:
    try:
        return quote(encode_json(value))
    except (TypeError, ValueError):  # not JSON, so equal to nothing that a server holds
        return quote(repr(value))
