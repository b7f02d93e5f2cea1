"""From a solved batch to the CRD of each of its RGDs."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Any

from kro_logic.base import limits
from kro_logic.base.json_data import member
from kro_logic.base.schema import Schema
from kro_logic.engine.program import Atoms
from kro_logic.engine.terms import Term
from kro_logic.model.compiled import Model
from kro_logic.model.facts.store import Facts
from kro_logic.rulebook.checks import rules, word
from kro_logic.schema.crd.sizes import REQUEST_BYTES
from kro_logic.schema.simple.crd import generate_crd
from kro_logic.schema.simple.openapi import Declared, Derived, Expansion, TooDeep
from kro_logic.schema.simple.origins import ROOT
from kro_logic.schema.simple.status import StatusSchemas
from kro_logic.schema.simple.tree import SimpleSchema
from kro_logic.source.rgd import SCHEMA_PATH

_LEAST_NODE_BYTES = len('"a":{"type":"array"}')


class Generation:
    def __init__(self, facts: Facts, atoms: Atoms) -> None:
        self.derived = Derived(
            dict(atoms("resolves_to", 2)),
            Counter(node for node, _ in atoms("requirement", 2)),
            {node for (node,) in atoms("implied_default", 1)},
            {node for (node,) in atoms("unbuildable", 1)},
            set(atoms("faulty_marker", 2)),
            bool(atoms("validation_replaces", 0)),
        )
        self._status_types: dict[int, Term] = dict(atoms("status_type", 2))
        self._revision_fields: dict[str, Schema] = {
            str(name): {"type": "integer", "format": "int64"}
            for (name,) in atoms("revision_field", 1)
        }
        members = defaultdict(list)
        for node, name, cel_type in atoms("status_member", 3):
            members[node].append((name, cel_type))
        structs = {node for (node,) in atoms("status_struct", 1)}
        self._statuses = StatusSchemas(structs, members, lambda own: facts.things[own].name)

    def generate(self, compiled: Model) -> dict[str, Any] | None:
        """The CRD for the API server to judge, less the parts whose mistakes are reported already.

        `compiled` gets it only if nothing of `spec` or of its names had to be left out.
        """
        schema, site_ids = compiled.schema, compiled.site_ids
        spec = self._expand(compiled, schema)
        if spec is None:
            return None
        status = self._statuses.status(
            (site.path[3:], self._status_types[site_ids[site]])
            for site in compiled.rgd.status
            if site_ids[site] in self._status_types
        )
        with_heading = all(rules()[each.rule].stage != "form" for each in compiled.findings)
        if self._revision_fields:
            status["properties"] = status["properties"] | self._revision_fields
        name = schema.name and Expansion(schema, self.derived).build(schema.name)
        crd = generate_crd(compiled.rgd, spec, status, with_heading, name)
        compiled.root_schema = member(crd, *ROOT)
        if with_heading:
            compiled.draft_crd, compiled.crd = crd, crd if spec.is_whole else None
        return crd

    def _expand(self, compiled: Model, schema: SimpleSchema) -> Declared | None:
        expansion, rgd = Expansion(schema, self.derived), compiled.rgd

        def report(message: str, field: str, limit: int = 0) -> None:
            span = rgd.document.span((*SCHEMA_PATH, field))
            compiled.findings.append(word(message, span, rgd.name, limit=f"{limit:,}"))

        try:
            spec = expansion.build(schema.spec)
            sizes = {"spec": spec.size}
            sizes["types"] = max(
                (expansion.custom_type(each.id).size for each in schema.types.values()), default=0
            )
        except TooDeep:
            report("schema_too_deep", "types" if schema.types else "spec", limits.SCHEMA_DEPTH)
            return None
        if spec.size * _LEAST_NODE_BYTES > REQUEST_BYTES:
            report("oversized_schema", "spec")
        for field, size in sizes.items():
            if size > limits.SCHEMA_NODES:
                report("schema_too_large", field, limits.SCHEMA_NODES)
                return None
        return spec
