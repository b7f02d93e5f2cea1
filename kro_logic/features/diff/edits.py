"""The edits of an RGD as it is written, for what shows in no plan and in no CRD."""

from __future__ import annotations

import json
from collections.abc import Iterator

from kro_logic.base.json_data import Json, mapping_at
from kro_logic.base.json_paths import spelt
from kro_logic.base.terminal import shortened
from kro_logic.features.diff.facts import refusals_of
from kro_logic.features.diff.object_diff import difference
from kro_logic.features.diff.results import TemplateEdit
from kro_logic.model.compiled import Model
from kro_logic.report.secrets import Numbering, concealed, secrets_in
from kro_logic.source.rgd import Resource, Rgd

_LONGEST = 100


def other_edits(old: Rgd, new: Rgd) -> Iterator[str]:
    if old.document.data == new.document.data:
        return
    before, after = _settings(old), _settings(new)
    ids = [{resource.id for resource in rgd.resources} for rgd in (old, new)]
    for key in after | before:
        (owner, name), was, now = key, before.get(key), after.get(key)
        # A resource that comes or goes is in the plan, unless it is only read.
        if was != now and (not owner or name == "externalRef" or owner in ids[0] & ids[1]):
            subject = f"`{name}`" + f" of `{owner}`" * bool(owner)
            if was and now:
                yield f"{subject} changes from {' to '.join(_contrasted(was, now))}"
            else:
                yield (
                    f"{subject} is added: {_shown(_text(now))}" if now else f"{subject} is removed"
                )


def refusal_edits(old: Model, new: Model) -> Iterator[str]:
    before, after = (dict.fromkeys(f.message for f in refusals_of(each)) for each in (old, new))
    yield from (f"no longer reported: {each}" for each in before if each not in after)
    yield from (f"newly reported: {each}" for each in after if each not in before)


def schema_edit(old: Rgd, new: Rgd) -> tuple[str, ...]:
    """Without the parts that `other_edits` lists."""
    before, after = (
        {key: value for key, value in rgd.schema.items() if key not in ("status", "metadata")}
        for rgd in (old, new)
    )
    return () if before == after else tuple(difference(before, after))


def _settings(rgd: Rgd) -> dict[tuple[str, str], object]:
    found: dict[tuple[str, str], object] = {("", spelt(s.path[2:])): s.text for s in rgd.status}
    for key in ("labels", "annotations"):
        found["", f"metadata.{key}"] = mapping_at(rgd.document.data, "metadata").get(key) or None
    found["", "schema.metadata"] = rgd.schema.get("metadata") or None
    for resource in rgd.resources:
        found[resource.id, "readyWhen"] = [site.text for site in resource.ready_when] or None
        if resource.external:
            found[resource.id, "externalRef"] = _referred(resource)
    return found


def _referred(resource: Resource) -> str:
    metadata = mapping_at(resource.body, "metadata")
    which = metadata.get("name") or json.dumps(metadata.get("selector"), ensure_ascii=False)
    return f"{resource.kind} {which}" + f" in {metadata.get('namespace')}" * (
        "namespace" in metadata
    )


def edited_resources(old: Rgd, new: Rgd) -> dict[str, tuple[Resource | None, Resource | None]]:
    """By id: those whose objects the text of the change bears on."""
    before, after = ({each.id: each for each in rgd.resources} for rgd in (old, new))
    pairs = {name: (before.get(name), after.get(name)) for name in after | before}
    return {
        name: pair for name, pair in pairs.items() if _definition(pair[0]) != _definition(pair[1])
    }


def template_edit(name: str, before: Resource | None, after: Resource | None) -> TemplateEdit:
    sides = [_definition(each) for each in (before, after)]
    secrets, numbers = frozenset(secrets_in(sides)), Numbering()
    old, new = (concealed(each, secrets, numbers.mask) for each in sides)
    action = "removed" if not sides[1] else "edited" if sides[0] else "added"
    return TemplateEdit(name, action, tuple(difference(old, new)) if sides[1] else ())


def _definition(resource: Resource | None) -> dict[str, Json]:
    entry = resource.entry if resource and not resource.external else {}
    return {key: entry[key] for key in ("includeWhen", "forEach", "template") if entry.get(key)}


def _contrasted(was: object, now: object) -> list[str]:
    """Long texts are shown from just before the place at which they part."""
    texts = [_text(was), _text(now)]
    parting = (at for at, (one, other) in enumerate(zip(*texts, strict=False)) if one != other)
    start = next(parting, min(map(len, texts))) - _LONGEST // 4
    is_cut = start > 0 and max(map(len, texts)) > _LONGEST
    return [_shown(f"…{text[start:]}" if is_cut else text) for text in texts]


def _text(value: object) -> str:
    value = " and ".join(map(str, value)) if isinstance(value, list) else value
    return (
        " ".join(value.split()) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    )


def _shown(text: str) -> str:
    return f"`{shortened(text, _LONGEST)}`"
