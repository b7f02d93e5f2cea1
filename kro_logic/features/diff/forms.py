"""The facts of `rules/upgrades/instances/forms.lp`, and the numbering of forms."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from itertools import count

from kro_logic.base.json_data import leaves
from kro_logic.base.json_paths import Path, spelt
from kro_logic.engine.terms import Term, quote
from kro_logic.model.compiled import Model
from kro_logic.model.facts.store import Facts
from kro_logic.source.rgd import Resource, Site

# How stored instances look to the new RGD: atoms of `rules/upgrades/storage.lp`, by predicate.
Storage = Mapping[str, Sequence[Term]]

_HEADING = ("apiVersion", "kind", "metadata")
_NAMING = (("metadata", "name"), ("metadata", "namespace"))
_LITERAL_TYPES = {bool: "bool", int: "int", float: "double", type(None): "null"}


class Forms:
    """A concatenation is known by its pieces: texts, and the forms of anything else."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._numbers: dict[str | tuple[str | int, ...], int] = {}
        self._keys: list[str | tuple[str | int, ...]] = []
        self._texts: dict[int, str] = {}  # of the constants that `string()` spells plainly
        self.constants: dict[int, dict[str, object]] = {}  # by resource and key
        for name, form in (("true", self._value(True)), ("false", self._value(False))):
            facts.add("named_form", name, form)
        facts.add("named_form", "absent", self._number("absent"))

    def functions(self) -> dict[str, Callable[..., list[str]]]:
        return {
            "form": lambda term: [str(self._number(term))],
            "joined": lambda left, right: [str(self._joined(int(left), int(right)))],
            "spelt": lambda form: [str(self._spelt(int(form)))],
        }

    def state_storage(self, rgd: int, storage: Storage) -> None:
        for _, (path,) in storage["reshaped"]:
            self._facts.add("reshaped_path", rgd, path)
        for _, (path, held) in storage["fixed_field"]:
            form = (
                self._value(json.loads(held)) if isinstance(held, str) else self._number("absent")
            )
            self._facts.add("fixed_form", rgd, path, form)

    def state(self, compiled: Model) -> None:
        add = self._facts.add
        for node in compiled.expressions.nodes():
            expr = node.expr
            if expr.kind == "literal":
                add("constant_form", node.id, self._literal(expr.name, expr.value))
            elif expr.kind == "interpolation":
                texts = [""]
                for part in expr.args:
                    texts[-1:] = (
                        [texts[-1] + part.value] if part.kind == "text" else [texts[-1], ""]
                    )
                for position, text in enumerate(texts):
                    add("text_before", node.id, position, self._value(text))
        for resource, own in compiled.resource_ids.items():
            for position, site in enumerate(resource.include_when):
                add("nth_condition", own, position, compiled.site_ids[site])
            self._state_parts(compiled, resource, own)

    def _state_parts(self, compiled: Model, resource: Resource, own: int) -> None:
        sites = {
            site.path[len(resource.body_path) :]: site for site in resource.fields if site.expr
        }
        parts: dict[Path, object] = {
            path: sites.get(path, value) for path, value in leaves(resource.body)
        }
        parts |= {("forEach", depth): site for depth, site in enumerate(resource.for_each)}
        kind = compiled.schemas.get(resource.id)
        if kind and kind.namespaced and not resource.has_selector and ("metadata",) not in sites:
            parts.setdefault(_NAMING[1], _OWN_NAMESPACE)
        elif kind and kind.namespaced is False and not isinstance(parts.get(_NAMING[1]), Site):
            parts.pop(_NAMING[1], None)
        positions, constants = count(), self.constants.setdefault(own, {})
        for path in sorted(parts, key=spelt):
            value, key = parts[path], spelt(path)
            if isinstance(value, Site):
                what = f"site({compiled.site_ids[value]})"
            elif value is _OWN_NAMESPACE:
                what = "own_namespace"
            else:
                what, constants[key] = f"form({self._value(value)})", value
            self._facts.add("resource_part", own, quote(key), what)
            is_heading = len(path) == 1 and path[0] in _HEADING
            if resource.external or is_heading or path in _NAMING or path[0] == "forEach":
                self._facts.add("naming_part", own, next(positions), quote(key))

    def _number(self, key: str | tuple[str | int, ...]) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self._keys)
            self._keys.append(key)
        return self._numbers[key]

    def _value(self, value: object) -> int:
        name = "string" if isinstance(value, str) else _LITERAL_TYPES.get(type(value), "empty")
        return self._literal(name, value)

    def _literal(self, name: str, value: object) -> int:
        if name == "string":
            return self._number((str(value),) if value else ())
        form = self._number(f"{name} {value!r}")
        if name in ("int", "bool"):
            self._texts[form] = str(value).lower()
        return form

    def _joined(self, *forms: int) -> int:
        pieces: list[str | int] = []
        for form in forms:
            for piece in key if isinstance(key := self._keys[form], tuple) else (form,):
                if pieces and isinstance(piece, str) and isinstance(last := pieces[-1], str):
                    pieces[-1] = last + piece
                else:
                    pieces.append(piece)
        is_alone = len(pieces) == 1 and isinstance(pieces[0], int)
        return int(pieces[0]) if is_alone else self._number(tuple(pieces))

    def _spelt(self, form: int) -> int:
        if form in self._texts:
            return self._value(self._texts[form])
        return form if isinstance(self._keys[form], tuple) else self._number(f"string({form})")


_OWN_NAMESPACE = object()
