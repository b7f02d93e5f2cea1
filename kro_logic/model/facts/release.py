"""The kro release in use, and how its controller is set up."""

from __future__ import annotations

from kro_logic.base.options import Options
from kro_logic.engine.terms import quote
from kro_logic.model.facts.store import Facts

_LARGEST = 2**31 - 1


def state_release(facts: Facts, options: Options) -> None:
    facts.add("release_in_use", quote(options.kro_versions[0]))
    for gate in options.feature_gates:
        facts.add("enabled", f"gate({quote(gate)})")
    facts.add("most_items", min(options.rgd_max_collection_size, _LARGEST))
    facts.add("most_dimensions", min(options.rgd_max_collection_dimension_size, _LARGEST))
