"""The versions of an RGD's API as facts: its own, and those under `previousVersions`."""

from __future__ import annotations

import re

from kro_logic.base.json_data import list_at, text_at
from kro_logic.model.facts.store import Facts, Spot
from kro_logic.source.rgd import SCHEMA_PATH, Rgd

VERSION = re.compile("v([0-9]+)(?:(alpha|beta)([0-9]+))?")


def priority(version: str) -> str | None:
    """A term that sorts as Kubernetes sorts versions: stable ones above betas above alphas."""
    if not (found := VERSION.fullmatch(version)):
        return None
    major, minor = (int((digits or "").lstrip("0")[:9] or 0) for digits in found.group(1, 3))
    return f"({('alpha', 'beta', None).index(found[2])},{major},{minor})"


def state_previous_versions(facts: Facts, rgd: Rgd, own: int) -> None:
    for position, entry in enumerate(list_at(rgd.schema, "previousVersions")):
        if isinstance(entry, dict) and (rank := priority(text_at(entry, "apiVersion"))):
            spot = facts.new(
                Spot(rgd.document, (*SCHEMA_PATH, "previousVersions", position), entry)
            )
            facts.add("previous_version", spot, own, rank)
            if own_rank := priority(rgd.version):
                facts.add("own_version", own, own_rank)
            if "${" in str(entry.get("status")):
                facts.add("previous_status_expression", spot)
