"""What the lints need to know of an RGD's text, beyond what the refusals do."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping

from kro_logic.base.json_data import Json, entries, list_at, mapping_at, text_at
from kro_logic.base.json_paths import Path
from kro_logic.base.names import LABEL_VALUE
from kro_logic.engine.terms import quote
from kro_logic.model.facts.store import Facts, Spot
from kro_logic.source.rgd import SCHEMA_PATH, Resource, Rgd


def state_for_lints(
    facts: Facts, rgd: Rgd, own: int, resources: Mapping[Resource, int], needs: Collection[str]
) -> None:
    def spot(path: Path) -> int:
        return facts.new(Spot(rgd.document, path, None))

    if any(site.error for site in rgd.sites):
        facts.add("has_unparsed_site", own)
    status = mapping_at(rgd.schema, "status")
    for name in ("state", "conditions", "graphRevision", "targetGraphRevision"):
        if name in status:
            facts.add("status_key", spot((*SCHEMA_PATH, "status", name)), quote(name))
    for resource, resource_id in resources.items():
        if len(resource.id) > (LABEL_VALUE.max_length or 0):
            facts.add("id_length", resource_id, len(resource.id))
    for column in list_at(rgd.schema, "additionalPrinterColumns"):
        steps = text_at(column, "jsonPath") if isinstance(column, dict) else ""
        for name in re.findall(r"[\w-]+", steps)[1:] if steps.startswith(".spec") else ():
            facts.add("column_step", own, quote(name))
    if "keys" in needs:
        bodies = [(resource.body_path, resource.body) for resource in resources]
        for path, body in (*bodies, ((*SCHEMA_PATH, "status"), status)):
            for key_path in _keys_with_expressions(body, path):
                facts.add("expression_key", spot(key_path))


def _keys_with_expressions(node: Json, path: Path) -> Iterator[Path]:
    for step, value in entries(node):
        if type(step) is str and "${" in step and "}" in step:
            yield (*path, step)
        if type(value) in (dict, list):
            yield from _keys_with_expressions(value, (*path, step))
