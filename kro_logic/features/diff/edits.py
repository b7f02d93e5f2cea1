"""The edits of an RGD that show in no object and in no CRD."""

from __future__ import annotations

import json
from collections.abc import Iterator

from kro_logic.base.json_paths import spelt
from kro_logic.source.rgd import Rgd, mapping_at

_LONGEST = 100


def other_edits(old: Rgd, new: Rgd) -> Iterator[str]:
    before, after = _settings(old), _settings(new)
    ids = [{resource.id for resource in rgd.resources} for rgd in (old, new)]
    for key in after | before:
        (owner, name), was, now = key, before.get(key), after.get(key)
        # A resource that comes or goes is in the plan, unless it is only read.
        if was != now and (not owner or name == "externalRef" or owner in ids[0] & ids[1]):
            subject = f"`{name}`" + f" of `{owner}`" * bool(owner)
            if was and now:
                yield f"{subject} changes from {_shown(was)} to {_shown(now)}"
            else:
                yield f"{subject} is added: {_shown(now)}" if now else f"{subject} is removed"


def _settings(rgd: Rgd) -> dict[tuple[str, str], object]:
    found: dict[tuple[str, str], object] = {("", spelt(s.path[2:])): s.text for s in rgd.status}
    for key in ("labels", "annotations"):
        found["", f"metadata.{key}"] = mapping_at(rgd.document.data, "metadata").get(key) or None
    found["", "schema.metadata"] = rgd.schema.get("metadata") or None
    for resource in rgd.resources:
        found[resource.id, "readyWhen"] = [site.text for site in resource.ready_when] or None
        if resource.external:
            found[resource.id, "externalRef"] = {resource.kind: resource.body.get("metadata")}
    return found


def _shown(value: object) -> str:
    value = " and ".join(map(str, value)) if isinstance(value, list) else value
    text = (
        " ".join(value.split()) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    )
    return f"`{text[:_LONGEST]}{'…' * (len(text) > _LONGEST)}`"
