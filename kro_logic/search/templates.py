"""What an RGD's templates hold besides expressions, as facts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from kro_logic.base.json_data import Json, member
from kro_logic.base.json_paths import Path
from kro_logic.base.schema import Schema, field_schema
from kro_logic.model.facts.store import Facts, Thing
from kro_logic.model.flow import NOWHERE
from kro_logic.runtime.objects import Slots, outline
from kro_logic.runtime.places import may_supply
from kro_logic.runtime.results import Object
from kro_logic.schema.admission.applying import unstored_paths
from kro_logic.schema.admission.built_in import zero_of
from kro_logic.schema.admission.objects import Examination, examine, stored_form
from kro_logic.schema.kinds import KindSchema
from kro_logic.search.flows import Flow
from kro_logic.search.values import Values
from kro_logic.source.rgd import Resource
from kro_logic.source.spellings import matches

_CONVERTED = ("byte", "date", "date-time", "duration")  # CEL does not see these as text


class Template:
    """A resource's body. `filling` gives a site's id and flow by its index."""

    def __init__(
        self,
        facts: Facts,
        values: Values,
        rgd: int,
        resource: Resource,
        kind: KindSchema,
        slots: Slots,
        filling: Callable[[int], tuple[int, Flow]],
    ) -> None:
        self.facts = facts
        self.values = values
        self.rgd = rgd
        self.resource = resource
        self.kind = kind
        self.slots = slots
        self.filling = filling
        self.root = Part(self, (), resource.body, slots, kind.schema)

    @cached_property
    def examination(self) -> Examination:
        return examine(outline(self.resource), self.kind)

    def metadata(self) -> Iterator[Part]:
        """Nothing if one expression gives it all."""
        data, slots = self.resource.body.get("metadata"), self.slots.get("metadata", {})
        if isinstance(data, dict) and isinstance(slots, dict):
            yield Part(self, ("metadata",), data, slots, {})

    def unstored(self, path: Path, values: Mapping[int, Json] | None = None) -> list[Path]:
        """Where the server drops what is written, with these values for some expressions."""
        if not self.kind.built_in or path[0] == "metadata":
            return []
        written, stored = self._forms(values) if values else self._plain_forms
        return unstored_paths(written, stored, self.kind)

    def stored_scalar(self, path: Path, written: Json) -> Json:
        """With the server's default, or in the server's spelling."""
        if not self.kind.built_in or path[0] == "metadata" or self.resource.external:
            return written
        stored = next((found for _, found in matches(self._plain_forms[1], path)), None)
        return stored if isinstance(stored, str | int | float) else written

    @property
    def _plain_forms(self) -> tuple[Object, Object]:
        return outline(self.resource), self.examination.object

    def _forms(self, values: Mapping[int, Json]) -> tuple[Object, Object]:
        written = outline(self.resource, values)
        return written, stored_form(written, self.kind)

    def state_tags(self) -> None:
        for tagging in ("labels", "annotations"):
            if member(self.resource.body, "metadata", tagging):
                self.facts.add("tagged", self.root.id, tagging)
        if not any(map(self.resource.body.get, ("data", "binaryData"))):
            self.facts.add("without_data", self.root.id)


class Part(Thing):
    """A list or mapping in a template. A member is stated when some expression reads it."""

    __slots__ = ("_data", "_flows", "_path", "_schema", "_slots", "_template", "id")

    def __init__(
        self,
        template: Template,
        path: Path,
        data: Mapping[str, Json] | list[Json],
        slots: Slots,
        schema: Schema,
    ) -> None:
        self.id = template.facts.new(self)
        self._template = template
        self._path = path
        self._data = data
        self._slots = slots
        self._schema = schema
        self._flows: dict[object, Flow] = {}

    def step(self, key: object) -> Flow:
        if key not in self._flows:
            what, self._flows[key] = self.member(key)
            if what:
                term = self._template.values.term(key)
                self._template.facts.add("template_member", self.id, term, what)
        return self._flows[key]

    def member(self, key: object) -> tuple[str, Flow]:
        """The `What` of `template_member`, which is empty if only the cluster knows."""
        template, data = self._template, self._data
        if isinstance(data, list) and type(key) is int:
            schema, value = (
                self._schema.get("items", {}),
                data[key] if 0 <= key < len(data) else None,
            )
        elif isinstance(data, dict) and isinstance(key, str) and (self._path or key != "status"):
            schema, value = field_schema(self._schema, key), data.get(key)
        else:
            return "", NOWHERE
        path, is_list = (*self._path, key), isinstance(data, list)
        below = self._slots.get(key, {})
        if path in template.unstored(path):
            if value != {} or may_supply(template.resource, template.kind.schema, path):
                return "missing(unstored)", NOWHERE
            value = None  # it may be there for a controller to fill
        if isinstance(below, int):
            site, flow = template.filling(below)
            if path in template.unstored(path, {below: zero_of(schema)}):
                template.facts.add("drops_zero", site)
                for field in flow.fields:
                    if field.kind == "boolean" or field.schema.get("minimum") == 0:
                        field.note_call("_==_", [zero_of(field.schema)])
                    elif not field.is_scalar:
                        field.note_call("size", [0])
            return ("", NOWHERE) if schema.get("format") in _CONVERTED else (f"site({site})", flow)
        if isinstance(value, dict | list):
            part = Part(template, path, value, below, schema)
            return f"part({part.id})", Flow(parts=(part,))
        value = template.stored_scalar(path, value)
        if value is not None:
            if schema.get("format") in _CONVERTED:
                return "", NOWHERE
            value = float(value) if schema.get("type") == "number" and type(value) is int else value
            return f"value({template.values.term(value)})", Flow(constants=(value,))
        if path == ("metadata", "namespace") and template.kind.namespaced is not False:
            return f"instance_namespace({template.rgd})", NOWHERE
        if may_supply(template.resource, template.kind.schema, path):
            return "", NOWHERE
        template.state_tags()
        return f"missing({'list' if is_list else 'template'})", NOWHERE
