"""The places of an instance that an RGD's expressions reach, and what they meet there."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from kro_logic.base.names import DNS_LABEL, LABEL_VALUE, SUBDOMAIN, NameRule
from kro_logic.base.schema import Schema, map_values
from kro_logic.cel.names import unescape
from kro_logic.model.facts.store import Thing

if TYPE_CHECKING:
    from kro_logic.search.targets import Target

COMPARISONS = frozenset({"_==_", "_!=_", "_<_", "_<=_", "_>_", "_>=_", "@in"})
# kro copies an instance's name into a label, so a longer one breaks every RGD.
_INSTANCE_NAME = SUBDOMAIN._replace(max_length=LABEL_VALUE.max_length)
_TEXT: Schema = {"type": "string"}
# kro adds labels and annotations of its own before it evaluates anything.
_TEXTS: Schema = {"type": "object", "additionalProperties": _TEXT, "default": {}}
_METADATA: Schema = {
    "type": "object",
    "required": ["name", "namespace"],
    "properties": {
        **dict.fromkeys(("name", "namespace", "generateName"), _TEXT),
        **dict.fromkeys(("labels", "annotations"), _TEXTS),
    },
}
_SYNTAX: dict[tuple[str | None, ...], NameRule] = {
    ("metadata", "name"): _INSTANCE_NAME,
    ("metadata", "generateName"): _INSTANCE_NAME,
    ("metadata", "namespace"): DNS_LABEL,
    ("metadata", "labels", None): LABEL_VALUE,
}


class Field(Thing):
    """All the items of a list are one field, and so are all the values of a map."""

    __slots__ = (
        "_key",
        "calls",
        "clashing",
        "echoed",
        "element",
        "id",
        "is_in_condition",
        "is_in_name",
        "is_opened",
        "is_repeated",
        "kind",
        "met",
        "named",
        "parent",
        "path",
        "peers",
        "rules",
        "schema",
        "spellings",
        "targets",
    )

    def __init__(self, schema: Schema, parent: Field | None = None, step: str | None = None):
        self.id = -1  # until it is stated
        self.schema = schema
        self.parent = parent
        self.path: tuple[str | None, ...] = (*parent.path, step) if parent else ()
        self.kind = _kind(schema)
        self.named: dict[str, Field] = {}
        self.spellings: dict[str, str] = {}  # CEL's escaped names
        self.element: Field | None = None
        self._key: Field | None = None
        self.is_opened = False  # a list or mapping whose members are walked or counted
        self.is_in_condition = False  # an `includeWhen` computes with it
        self.is_in_name = False  # of an object that another could collide with
        self.is_repeated = False  # it matters whether two items agree in it
        self.calls: set[str] = set()  # the functions that it reaches
        self.met: dict[tuple[str, Any], None] = {}  # and the constants beside it there
        self.echoed: set[object] = set()  # those that only another resource's copy of it meets
        self.peers: dict[Field, None] = {}  # the fields that it is compared or computed with
        self.targets: dict[Target, bool] = {}  # where it is written, and whether as it is
        self.rules: list[tuple[int, int]] = []  # the scope and node of each `validation` rule
        self.clashing: dict[Any, None] = {}  # values that could give two objects one name

    @property
    def name(self) -> str:
        if self.parent is None:
            return ""
        step = self.path[-1]
        if step is None and self.parent.kind != "map":
            return f"{self.parent.name}[]"
        return f"{self.parent.name}.{step or '*'}".removeprefix(".")

    @property
    def is_scalar(self) -> bool:
        return self.kind not in ("object", "map", "array", "free")

    @property
    def syntax(self) -> NameRule | None:
        """What Kubernetes demands of the instance's own metadata."""
        return _SYNTAX.get(self.path)

    @property
    def key(self) -> Field:
        """The keys of a map, as a text field of their own."""
        if self._key is None:
            self._key = Field(_TEXT, self, "key")
        return self._key

    def integers(self, *functions: str) -> list[int]:
        """Those that stand beside it in one of these functions."""
        return [each for name, each in self.met if name in functions and type(each) is int]

    def member(self, name: str) -> Field | None:
        """What stands under a key; None if the schema does not say."""
        if self.kind == "map":
            self.key.met["_[_]", name] = None
            return self.items()
        if name not in self.named:
            declared = self.schema.get("properties", {})
            if name not in declared and (plain := unescape(name)) and plain in declared:
                self.spellings[name] = plain
                return self.member(plain)
            if name not in declared and self.kind not in ("free", "any"):
                return None
            self.named[name] = Field(declared.get(name, {}), self, name)
        return self.named[name]

    def items(self) -> Field | None:
        """The items of a list or the values of a map."""
        if self.element is None and self.kind in ("array", "map", "any"):
            schema = self.schema.get("items") or map_values(self.schema)
            self.element = Field(schema or {}, self)
        return self.element

    def opened(self) -> Field | None:
        self.is_opened = True
        return self.items()

    def below(self) -> Iterator[Field]:
        yield from self.named.values()
        if self.element:
            yield self.element

    def lineage(self) -> Iterator[Field]:
        field: Field | None = self
        while field:
            yield field
            field = field.parent


def instance_field(spec: Schema) -> Field:
    """The whole instance. It always has a `spec`, a name and a place for a namespace."""
    properties: dict[str, Schema] = {"metadata": _METADATA, "spec": {"type": "object", **spec}}
    root = Field({"type": "object", "required": list(properties), "properties": properties})
    metadata = root.member("metadata")
    root.member("spec")
    assert metadata
    metadata.member("name")
    metadata.member("namespace")
    return root


def _kind(schema: Schema) -> str:
    """A JSON type, `map`, `free` for a mapping of anything, or `any`."""
    declared: str = schema.get("type", "any")
    if declared != "object" or "properties" in schema:
        return declared
    if isinstance(schema.get("additionalProperties"), dict):
        return "map"
    return "free" if schema.get("x-kubernetes-preserve-unknown-fields") else "object"
