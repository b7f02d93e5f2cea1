"""What a template's own text breaks, whatever its expressions give."""

from __future__ import annotations

from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Path
from kro_logic.model.facts.store import Thing
from kro_logic.runtime.objects import Slots
from kro_logic.source.rgd import Resource
from kro_logic.values.targets import Target

_SCALARS = frozenset({str, int, float, bool})
_OF_THE_WHOLE = ("rule", "oneOf", "anyOf", "not", "x-kubernetes-list-type")


class Flaw(Thing):
    __slots__ = ("keyword", "path", "resource")

    def __init__(self, resource: Resource, path: Path, keyword: str) -> None:
        self.resource = resource
        self.path = path  # into the template; for `required`, to the missing field
        self.keyword = keyword


def flaws_of(resource: Resource, slots: Slots, root: Target) -> list[Flaw]:
    found: list[tuple[Path, str | None]] = []

    def visit(value: Json, slots: Slots | int | None, target: Target, path: Path) -> None:
        if target.owner is None or type(slots) is int:
            return
        if not isinstance(value, dict | list):
            found.append((path, target.keyword_against(value)))
            return
        is_map = isinstance(value, dict)
        if target.is_constrained and not slots:
            # Rules and junctors look at the whole, which is known only if it is all plain text.
            keyword = target.keyword_against(value)
            found.append((path, keyword if keyword in _OF_THE_WHOLE else None))
        if target.counts:
            kind = "map" if is_map else "list"
            found.append((path, target.keyword_against_container(kind, len(value))))
        if is_map:
            found.extend(((*path, key), "required") for key in target.required if key not in value)
            if target.allowed or target.has_qualified_keys:
                found.extend(((*path, key), target.keyword_against_key(key)) for key in value)
        below = slots if isinstance(slots, dict) else {}
        for step, member in value.items() if isinstance(value, dict) else enumerate(value):
            inner = target.at(step)
            if inner.is_constrained or type(member) not in _SCALARS:
                visit(member, below.get(step), inner, (*path, step))

    visit(resource.body, slots, root, ())
    return [Flaw(resource, path, keyword) for path, keyword in found if keyword]
