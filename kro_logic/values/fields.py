"""The places of an instance that an RGD's expressions reach, and what they meet there."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from kro_logic.base.names import DNS_LABEL, LABEL_VALUE, SUBDOMAIN, NameRule
from kro_logic.base.schema import RULES, TEXT, Schema, ValidationRule, rule_texts
from kro_logic.cel.names import unescape
from kro_logic.cel.syntax import EQUALITIES, ORDERINGS
from kro_logic.schema.instance import instance_schema
from kro_logic.schema.places import Place
from kro_logic.values.targets import Target

COMPARISONS = frozenset({*EQUALITIES, *ORDERINGS, "@in"})
# kro copies an instance's name into a label, so a longer one breaks every RGD.
_INSTANCE_NAME = SUBDOMAIN._replace(max_length=LABEL_VALUE.max_length)
_CHOSEN = ("name", "namespace", "labels", "annotations")  # the server sets the rest of `metadata`
_MOST_CLASHING = 12
_SYNTAX: dict[tuple[str | None, ...], NameRule] = {
    ("metadata", "name"): _INSTANCE_NAME,
    ("metadata", "generateName"): _INSTANCE_NAME,
    ("metadata", "namespace"): DNS_LABEL,
    ("metadata", "labels", None): LABEL_VALUE,
}


class Field(Place):
    """All the items of a list are one field, and so are all the values of a map.

    What is noted on it only suggests values to try.
    """

    path: tuple[str | None, ...]

    def __init__(self, schema: Schema, parent: Field | None = None, step: str | None = None):
        super().__init__(schema, parent, step)
        self.spellings: dict[str, str] = {}  # CEL's escaped names
        self.is_opened = False  # a list or mapping whose members are walked or counted
        self.is_in_condition = False  # an `includeWhen` computes with it
        self.is_in_name = False  # of an object that another could collide with
        self.is_repeated = False  # it matters whether two items agree in it
        self.clashing: tuple[str | int, ...] = ()  # values that could give two objects one name
        self.echoed: tuple[object, ...] = ()  # constants that only another resource's copy meets
        self.calls: set[str] = set()  # the functions that it reaches
        self.met: dict[tuple[str, object], None] = {}  # and the constants beside it there, in order
        self.peers: dict[Field, None] = {}  # the fields that it is computed with
        self.targets: dict[Target, bool] = {}  # where it goes, and whether as it is

    def note_call(self, function: str, constants: Iterable[object] = ()) -> None:
        self.calls.add(function)
        self.note_constants(function, constants)

    def note_constants(self, function: str, constants: Iterable[object]) -> None:
        for constant in constants:
            self.met[function, constant] = None

    def note_target(self, target: Target, as_it_is: bool) -> None:
        self.targets[target] = as_it_is or self.targets.get(target, False)

    def note_name(self) -> None:
        """Two items of a collection may agree in whatever their name is made of."""
        self.is_in_name = True
        self.is_repeated |= None in self.path

    def note_clash(self, value: str | int) -> None:
        if value not in self.clashing and len(self.clashing) < _MOST_CLASHING:
            self.clashing += (value,)

    @property
    def syntax(self) -> NameRule | None:
        """What Kubernetes demands of the instance's own metadata."""
        return _SYNTAX.get(self.path)

    @cached_property
    def key(self) -> Field:
        """The keys of a map, as a text field of their own."""
        return Field(TEXT, self, "key")

    @cached_property
    def is_editable(self) -> bool:
        is_fixed = any("self == oldSelf" in rule_texts(each.schema) for each in self.lineage())
        return self.path[:1] == ("spec",) and len(self.path) > 1 and not is_fixed

    def integers(self, *functions: str) -> list[int]:
        """Those that stand beside it in one of these functions."""
        return [each for name, each in self.met if name in functions and type(each) is int]

    def member(self, name: str) -> Field | None:
        """What stands under a key; None if the schema does not say."""
        if self.kind == "map":
            self.key.note_constants("_[_]", [name])
            return self.items()
        if found := self.named.get(name):
            return found
        declared = self.schema.get("properties", {})
        if name not in declared and (plain := unescape(name)) and plain in declared:
            self.spellings[name] = plain
        elif name not in declared and self.kind not in ("free", "any"):
            return None
        return super().member(name)

    def indexed(self, position: object) -> Field | None:
        self.note_constants("_[_]", [position])
        return self.opened()

    def opened(self) -> Field | None:
        self.is_opened = True
        return self.items()

    def key_place(self) -> Field | None:
        return self.key if self.kind == "map" else None

    def within(self) -> Iterator[Field]:
        yield self
        if not self.is_scalar:
            self.opened()
            if self.kind == "map":
                yield self.key
            for member in self.below():
                yield from member.within()


def instance_field(spec: Schema, rules: list[ValidationRule]) -> Field:
    """The whole instance. It always has a `spec`, a name and a place for a namespace."""
    whole = instance_schema({"type": "object", **spec}, namespaced=True)["properties"]
    chosen = {name: whole["metadata"]["properties"][name] for name in _CHOSEN}
    own: Schema = {"properties": chosen | {"generateName": TEXT}, "required": [*_CHOSEN[:2]]}
    properties = {"metadata": own | {"type": "object"}, "spec": whole["spec"]}
    top: Schema = {"type": "object", "required": list(properties), "properties": properties}
    root = Field(top | {RULES: rules})
    metadata = root.member("metadata")
    root.member("spec")
    assert metadata
    metadata.member("name")
    metadata.member("namespace")
    return root
