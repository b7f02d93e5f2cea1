"""What the API server does while it decodes an object: pruning, nulls, zeros and defaults."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Path
from kro_logic.base.schema import Schema
from kro_logic.cel.values import EvalError
from kro_logic.schema.admission.built_in import Demands, demands_of, zero_of
from kro_logic.schema.admission.go_types import stored_quantity
from kro_logic.schema.admission.settled import NOTHING, Settled
from kro_logic.schema.admission.updates import unknown_paths
from kro_logic.schema.admission.validation_rules import compiled_rule
from kro_logic.schema.admission.violations import TRANSITION, UNKNOWN, Violation

RESOURCE_FIELDS = ("apiVersion", "kind", "metadata")
# `additionalProperties: true` allows any key, and yet the server prunes the values' own members.
_NO_MEMBERS: Schema = {"nullable": True}


class Decoder:
    """Copies a value as the server would store it, noting the fields that it does not know.

    With `fill` off, nulls stay and no default is added, which is how a default itself is read.
    `whole` has what a built-in kind's computed defaults read: `root` and `oldRoot`.
    """

    def __init__(
        self,
        *,
        built_in: bool = False,
        fill: bool = True,
        whole: Mapping[str, object] | None = None,
        unknown: Iterable[Path] = (),
        known: Settled = NOTHING,
    ) -> None:
        self.unknown: list[Violation] = []
        self.unsettled: list[Violation] = []
        self.computed: list[Path] = []  # fields that may have been made from others
        # For each value that is not known yet, the written ones that it comes from.
        self.sources = {**known.sources}
        for path in unknown:
            self.sources[path] = (path,)
        self._settled = known.parts
        self._built_in = built_in
        self._fill = fill
        self._whole = whole or {}

    def decode(
        self, value: object, schema: Schema, path: Path = (), at: Path = (), keep: bool = False
    ) -> object:
        """`keep` is set on the items of a list that preserves unknown fields."""
        if not isinstance(value, (dict, list)):
            if "oneOf" in schema and type(value) in (str, int, float):
                return _scalar(value, schema, at)
            return value
        if path in self._settled:
            return self._settled[path]
        if isinstance(value, dict):
            if "object" not in schema.get("type", "object"):
                return value
            return self.mapping(value, schema, path, at, keep)
        keep = keep or bool(schema.get("x-kubernetes-preserve-unknown-fields"))
        items = schema.get("items")
        if not isinstance(items, dict):
            return value
        at = (*at, "items")
        if self._built_in and (keys := schema.get("x-kubernetes-list-map-keys")):
            self.unknown += _keyless(value, keys, items, path)
        return [
            self.decode(self._or_default(item, items, True), items, (*path, index), at, keep)
            for index, item in enumerate(value)
        ]

    def mapping(
        self,
        value: Mapping[str, object],
        schema: Schema,
        path: Path = (),
        at: Path = (),
        keep: bool = False,
    ) -> dict[str, object]:
        properties = schema.get("properties") or {}
        others = schema.get("additionalProperties")
        embedded = schema.get("x-kubernetes-embedded-resource")
        demands = demands_of(schema)
        # A built-in object that declares nothing is a RawExtension.
        keep = keep or bool(schema.get("x-kubernetes-preserve-unknown-fields"))
        keep = keep or (self._built_in and not properties)
        if others is True and not self._built_in:
            others = _NO_MEMBERS
        result: dict[str, object] = {}
        for name, given in value.items():
            is_plain = type(given) is str and given and demands and name in demands.plain_texts
            if is_plain or (embedded and name in RESOURCE_FIELDS):
                result[name] = given
                continue
            if name in properties:
                member, step = properties[name], (*at, "properties", name)
                if demands and not given and self._drops(given, member, (*path, name)):
                    continue
            elif isinstance(others, dict):
                member, step = others, (*at, "additionalProperties")
            elif keep:
                result[name] = given
                continue
            else:
                choices = tuple(other for other in properties if other not in value)
                problem = "is not a known field"
                self.unknown.append(
                    Violation((*path, name), at, "unknown-field", problem, True, choices)
                )
                continue
            if given is None:
                given = self._or_default(given, member, name not in properties)
            if given is UNKNOWN or (type(given) is str and "oneOf" not in member):
                result[name] = given
            elif given is not None or member.get("nullable") or not self._fill:
                result[name] = self.decode(given, member, (*path, name), step)
        if self._fill and properties:
            self._add_defaults(result, properties, demands, path, at)
        return result

    def _drops(self, given: object, schema: Schema, path: Path) -> bool:
        demands = demands_of(schema)
        if not (demands and demands.drops_zero and type(given) is type(zero_of(schema))):
            return False
        when = demands.refused_again
        is_collection = isinstance(given, dict | list)
        if (
            demands.unsettled
            and is_collection
            and (not when or self._computed(when, {}, path, False) is True)
        ):
            keyword = TRANSITION if when else "unsettled"
            self.unsettled.append(Violation(path, (), keyword, demands.unsettled))
        return True

    def _add_defaults(
        self,
        result: dict[str, object],
        properties: dict[str, Schema],
        demands: Demands | None,
        path: Path,
        at: Path,
    ) -> None:
        def put(name: str, value: object) -> None:
            if not (type(value) is str and demands and name in demands.plain_texts):
                step = (*at, "properties", name)
                value = self.decode(value, properties[name], (*path, name), step)
            result[name] = value

        if demands is None:
            for name, member in properties.items():
                if "default" in member and name not in result and self._default(member) is not None:
                    put(name, member["default"])
            return
        for name, default in demands.defaults.items():
            if name not in result and default is not None:
                put(name, default)
        for name, text in demands.cleared.items():
            if name in result:
                clears = self._computed(text, result, (*path, name), False)
                if clears is UNKNOWN:
                    result[name] = UNKNOWN
                elif clears:
                    del result[name]
        for name, text in demands.derived.items():
            value = None if name in result else self._computed(text, result, (*path, name), None)
            if value is not None:
                put(name, value)
        for name, text in demands.rewritten.items():
            value = self._computed(text, result, (*path, name), result.get(name))
            if value is None:
                result.pop(name, None)
            elif name == "metadata" or value is result.get(name):
                result[name] = value
            else:
                put(name, value)

    def _computed(self, text: str, holder: object, path: Path, if_faulty: object) -> object:
        compiled = compiled_rule(text)
        assert compiled
        self.computed.append(path)
        try:
            value = _plain(compiled.run({**self._whole, "self": holder}))
        except EvalError:
            value = UNKNOWN
        if value is None or isinstance(value, str | int):
            return value
        unknown = [each for each in unknown_paths(value, path) if each not in self.sources]
        if not unknown:
            return value
        read = compiled.reached(self.sources, {"self": path[:-1], "root": ()})
        origins = tuple(origin for each, _ in read for origin in self.sources[each])
        if not origins:
            return if_faulty
        self.sources |= dict.fromkeys(unknown, origins)
        return value

    def _or_default(self, value: object, schema: Schema, is_element: bool) -> object:
        if value is not None or not self._fill or schema.get("nullable"):
            return value
        if demands_of(schema):
            return zero_of(schema) if is_element else None
        return self._default(schema)

    def _default(self, schema: Schema) -> Json:
        default = schema.get("default")
        # Built-in schemas publish Go's zero values as defaults, which mean "not set".
        return (default or None) if self._built_in else default


def _keyless(
    items: list[object], keys: list[str], schema: Schema, path: Path
) -> Iterator[Violation]:
    """A server-side apply must tell the items of a keyed list apart."""
    for index, item in enumerate(items):
        if item is None:
            yield Violation((*path, index), (), "type", "must be a mapping, not null")
        elif isinstance(item, dict) and not any(
            key in item or "default" in schema["properties"][key] for key in keys
        ):
            yield Violation((*path, index, keys[0]), (), "required", "is required")


def _scalar(value: object, schema: Schema, at: Path) -> object:
    demands = demands_of(schema)
    if not (demands and demands.is_quantity):
        return value
    # Lists of resources are rounded up.
    return stored_quantity(str(value), at[-1:] == ("additionalProperties",))


def _plain(value: object) -> object:
    """A map that an expression built, as JSON."""
    if isinstance(value, dict) and type(value) is not dict:
        return {key: _plain(member) for key, member in value.items()}
    return value
