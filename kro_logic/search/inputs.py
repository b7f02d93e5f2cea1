"""The abstract instance: an input for each value that is chosen, and back to a document."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from kro_logic.base import limits
from kro_logic.base.json_data import Json
from kro_logic.base.json_paths import Path
from kro_logic.base.schema import Schema
from kro_logic.cel.values import MISSING
from kro_logic.engine.terms import quote
from kro_logic.model.facts.store import Facts, Thing
from kro_logic.runtime.places import may_supply
from kro_logic.search.effort import Effort
from kro_logic.search.lexicon import Lexicon
from kro_logic.search.values import ABSENT, UNKNOWN
from kro_logic.values.candidates import Candidate, Candidates
from kro_logic.values.coverage import Cover, is_pair_covered, list_cover, scalar_cover
from kro_logic.values.examples import NoExample, completed, example_value
from kro_logic.values.fields import Field

_FREE_ITEMS = 3  # later items of a list keep their sample, unless an index names them
_MOST_KEYS = 12  # that are made up for one map
_LAST_RANK = 39  # that `search.lp` has room for
_TURNS = 500  # the same for inputs of one rank
_MAPPING = object()


class Input(Thing):
    def __init__(self, facts: Facts, field: Field, parent: Input | None, preset: object) -> None:
        self.id = facts.new(self)
        self.field = field
        self.parent = parent
        # `preset` is what a default further out puts here, or MISSING.
        self.default = field.schema.get("default", MISSING) if preset is MISSING else preset
        self.usual = ABSENT  # the term that it holds unless another is picked
        self.options: dict[str, Candidate] = {}  # by term; of a value, `_MAPPING` or a `range`
        self.children: dict[str, Input] = {}
        self.items: list[Input] = []
        self.spare: dict[str, Candidate] = {}  # more options, which only an edit takes
        self.presence = "certain"  # as `input_member` has it

    @property
    def alternatives(self) -> list[str]:
        """The terms that the rules may pick."""
        terms = [*self.options, *[ABSENT] * (self.presence == "preset")]
        return [term for term in terms if term != self.usual]

    @property
    def path(self) -> Path:
        if (parent := self.parent) is None:
            return ()
        names = (name for name, child in parent.children.items() if child is self)
        return *parent.path, next(names) if parent.children else parent.items.index(self)

    @property
    def is_behind_the_first(self) -> bool:
        """Whether it lies in a later item of a list that nothing indexes."""
        if (parent := self.parent) is None:
            return False
        is_later = self in parent.items[1:] and not parent.field.integers("_[_]")
        return is_later or parent.is_behind_the_first

    def is_odd(self, term: str) -> bool:
        return self.presence == "odd" or (term != ABSENT and self.options[term].grade == "odd")

    def is_there(self, picks: Mapping[Input, str]) -> bool:
        """Whether all that holds it is, under these picks."""
        if (parent := self.parent) is None:
            return True
        option = parent.options.get(picks.get(parent, parent.usual))
        if option and isinstance(option.value, range):
            return self in parent.items[: len(option.value)] and parent.is_there(picks)
        return bool(option and option.value is _MAPPING) and parent.is_there(picks)

    def lies_in(self, other: Input) -> bool:
        return self.parent is not None and (self.parent is other or self.parent.lies_in(other))

    @property
    def ordinary(self) -> list[object]:
        return [each.value for each in self.options.values() if each.grade != "odd"]


class Inputs:
    """States one RGD's inputs, as `rules/search/instance.lp` describes them."""

    def __init__(
        self, lexicon: Lexicon, rgd: int, candidates: Candidates, effort: Effort, namespaced: bool
    ) -> None:
        self.rules: dict[Field, list[tuple[int, int]]] = {}  # the scope and node of each
        self._namespaced = namespaced
        self._facts = lexicon.facts
        self._ids = lexicon.ids
        self._rgd = rgd
        self._values = lexicon.values
        self._candidates = candidates
        self._effort = effort
        self.all: list[Input] = []
        self._least: dict[Field, dict[str, object]] = {}

    def state(self, instance: Field) -> Input:
        root = self._input(instance, None, MISSING, 0, True)
        for turn, own in enumerate(self.all):
            if own.alternatives or own.parent is root:
                self._facts.add("input_turn", own.id, turn % _TURNS)
        return root

    def _input(
        self, field: Field, parent: Input | None, preset: object, at: int, free: bool
    ) -> Input:
        """`at` is the position in the nearest list or map; only a `free` input has other values."""
        stated = self._ids[field]
        if field.kind == "any":
            self._facts.add("untyped_field", stated)
        own = Input(self._facts, field, parent, preset)
        self.all.append(own)
        options: list[tuple[str, Candidate]] = []
        if len(self.all) > limits.SEARCH_VALUES and field.path[:1] == ("spec",):
            self._effort.skip(field)
        elif field.path == ("metadata", "namespace") and not self._namespaced:
            options = [(ABSENT, Candidate(MISSING, "declared"))]
        elif field.kind == "array" or (field.kind == "any" and field.element and not field.named):
            options = self._list(own, free)
        elif not field.is_scalar or field.named:
            options = [self._mapping(own, at, free)]
        else:
            options = self._scalar(own, at, free)
        if field.kind == "any" and (field.named or field.element) and free:
            others = (each for each in self._candidates.others(field) if each.family == "type")
            options += ((self._values.term(each.value), each) for each in others)
        for scope, rule in self.rules.get(field, ()):
            self._facts.add("input_rule", own.id, scope, rule)
        self._offer(own, options or [(UNKNOWN, Candidate(MISSING, "declared"))])
        return own

    def _offer(self, own: Input, options: list[tuple[str, Candidate]]) -> None:
        """The first option is the sample."""
        own.usual, sample = options[0]
        add = self._facts.add
        add("input", own.id, self._rgd, self._ids[own.field], own.usual, sample.grade)
        for term, candidate in options:
            if term not in own.options:
                if own.options:
                    add(
                        "input_candidate",
                        own.id,
                        term,
                        candidate.grade,
                        min(len(own.options) + 1, _LAST_RANK),
                    )
                own.options[term] = candidate
                self._effort.grade(term, candidate)

    def _scalar(self, own: Input, at: int, free: bool) -> list[tuple[str, Candidate]]:
        field, candidates = own.field, self._candidates
        if own.default is MISSING or own.default is None:
            sample = candidates.sample(field, at) or candidates.sample(field)
        else:
            sample = Candidate(own.default, "declared")
        if sample is None:
            self._effort.skip(field)
            return []
        is_double = field.kind == "number"
        others = candidates.others(field) if free else []
        if at and not any("join" in holder.calls for holder in field.lineage()):
            # Unless the items are joined, what one of them can break the first can.
            others = [each for each in others if each.family == "clash" or _is_mild(each)]
        # Each value meets each comparison.
        room = min(limits.SEARCH_CANDIDATES, limits.SEARCH_STEPS // (len(field.met) or 1))
        if len(ordinary := [each for each in others if each.grade != "odd"]) > room:
            self._effort.skip(field)
            met = {constant for _, constant in field.met}
            others = sorted(ordinary, key=lambda each: each.value not in met)[:room]
        return [
            (
                self._values.term(
                    float(each.value) if is_double and isinstance(each.value, int) else each.value
                ),
                each,
            )
            for each in (sample, *others)
        ]

    def _list(self, own: Input, free: bool) -> list[tuple[str, Candidate]]:
        field = own.field
        given = own.default if isinstance(own.default, list) else None
        least = field.schema.get("minItems", 0)
        usual = least if given is None else len(given)
        lengths = [Candidate(range(usual), "declared")]
        if field.element:
            if usual > limits.SEARCH_LIST_ITEMS:
                self._effort.skip(field)
                return []
            lengths += self._candidates.lengths(field) if free else ()
            indexes = {constant for name, constant in field.met if name == "_[_]"}
            for at in range(max(map(_size, lengths))):
                preset = given[at] if given and at < len(given) else MISSING
                is_free = free and (at < _FREE_ITEMS or at in indexes)
                own.items.append(self._input(field.element, own, preset, at, is_free))
                self._facts.add("input_cell", f"items({own.id})", at, own.items[-1].id)
            self._state_uniqueness(own)
        return [(f"container(list,items({own.id}),{_size(each)})", each) for each in lengths]

    def _state_uniqueness(self, own: Input) -> None:
        schema = own.field.schema
        if schema.get("x-kubernetes-list-type") in ("set", "map"):
            keys = schema.get("x-kubernetes-list-map-keys")
            for at, item in enumerate(own.items[: 2 * _FREE_ITEMS]):
                parts = [item.children.get(key) for key in keys] if keys else [item]
                for number, part in enumerate(parts):
                    if part and part.field.is_scalar:
                        self._facts.add("input_item_key", own.id, at, number, part.id)

    def _mapping(self, own: Input, at: int, free: bool) -> tuple[str, Candidate]:
        field, add = own.field, self._facts.add
        given = own.default if isinstance(own.default, dict) else {}
        required = field.schema.get("required", ())
        if field.kind != "object":
            add("input_closed", own.id)
        is_metadata = field.kind == "map" and field.path[0] == "metadata"
        members = self._members(field, given, free)
        for position, (name, (member, is_odd)) in enumerate(members.items()):
            key = self._values.term(name)
            if is_metadata and may_supply(None, {}, (*field.path, name)):
                add("input_supplied", own.id, key)
                continue
            place = position if field.kind == "map" and member.is_in_name else at
            child = self._input(member, own, given.get(name, MISSING), place, free)
            own.children[name] = child
            if name in required or ("default" in member.schema and field.kind != "map"):
                presence = "certain"
            elif name in given:
                presence = "preset"
            else:
                presence = "odd" if is_odd else "optional"
                child.usual = ABSENT
            child.presence = presence
            add("input_member", own.id, key, child.id, presence)
            self._effort.grade(key, Candidate(name, "odd" if is_odd else "declared"))
            if field.is_opened:
                add("input_entry", own.id, len(own.children) - 1, key, child.id)
        for spelling, name in field.spellings.items():
            add("input_alias", own.id, self._values.term(spelling), own.children[name].id)
        size = len(own.children) if field.is_opened else 0
        grade = Candidate(_MAPPING, "plain" if field.kind == "free" else "declared")
        return f"container(map,fields({own.id}),{size})", grade

    def _members(
        self, field: Field, given: dict[str, object], free: bool
    ) -> dict[str, tuple[Field, bool]]:
        """Each key that the mapping may have, with its field, and whether the key is odd."""
        if field.kind != "map":
            return {name: (member, False) for name, member in field.named.items()}
        if field.element is None:
            return {}
        keys = dict.fromkeys(given if field.is_opened else (), False)
        keys |= {name: False for _, name in field.key.met if isinstance(name, str)}
        if field.is_opened and free:
            count = 2 if field.calls or field.key.calls else 1
            sizes = [size + 1 for name, size in field.met if name == "size" and type(size) is int]
            # A loop sees every subset of the keys.
            sizes = [size for size in sizes if size <= _FREE_ITEMS or "loop" not in field.calls]
            count = max(count, *sizes, *(n for target in field.targets for n in target.counts), 1)
            samples = (
                self._candidates.sample(field.key, at) for at in range(min(count, _MOST_KEYS))
            )
            # Where only declared names will do, any name of ours is an odd one.
            # If none of them takes a scalar, no name will do for a map of scalars.
            is_closed = any(
                each.get("type") not in ("object", "array") or not field.element.is_scalar
                for target in field.targets
                for each in target.schema.get("properties", {}).values()
            )
            for each in (*filter(None, samples), *self._candidates.others(field.key)):
                if self._candidates.with_odd or not is_closed:
                    keys.setdefault(str(each.value), is_closed or each.grade == "odd")
        return {name: (field.element, is_odd) for name, is_odd in keys.items()}

    def other_terms(self, own: Input, picks: Mapping[Input, str]) -> Iterator[tuple[str, bool]]:
        """What an edit may put in place of the input's value, and whether the RGD names that."""
        offered = [term for term in (own.usual, *own.alternatives) if not own.is_odd(term)]
        named = {t: t == ABSENT or own.options[t].grade == "declared" for t in offered}
        for at in range(2) if own.field.is_scalar else ():
            if sample := self._candidates.sample(own.field, at):
                term = self._values.term(sample.value)
                own.spare[term] = sample
                named.setdefault(term, sample.grade == "declared")
        return (each for each in named.items() if each[0] != picks.get(own, own.usual))

    def state_coverage(self) -> Iterator[Input]:
        """What the options stand for. Gives the inputs for which that rests on their rules."""
        single = {own.field: own for own in self.all if None not in own.field.path}
        for own in self.all:
            field, values, cover = own.field, own.ordinary, Cover()
            if UNKNOWN in own.options or field.kind == "any":
                continue
            if ABSENT in own.options:
                cover = Cover([("all",)])
            elif field.kind == "array":
                items = own.items[:_FREE_ITEMS]
                is_unasked = all(each.field.is_scalar and not each.field.met for each in items)
                usual = [each.usual for each in items]
                distinct = len(usual) if is_unasked and len(set(usual)) == len(usual) else 1
                cover = list_cover(
                    field, [len(each) for each in values if isinstance(each, range)], distinct
                )
            else:
                cover = scalar_cover(field, values) if field.is_scalar else Cover([("members",)])
            for name, *arguments in cover.aspects:
                terms = [quote(str(each)) for each in arguments[:-1]]
                terms += map(self._values.term, arguments[-1:])
                self._facts.add("covers", own.id, f"{name}({','.join(terms)})" if terms else name)
            if cover.has_all_sizes:
                self._facts.add("covers", f"size({own.id})", "all")
            for size in cover.sizes:
                self._facts.add("covers", f"size({own.id})", f"order({self._values.term(size)})")
            for other in filter(None, map(single.get, field.peers if field in single else ())):
                is_alone = len(field.peers) == 1 and other.field.peers.keys() == {field}
                if is_alone and is_pair_covered(field, values, other.field, other.ordinary):
                    self._facts.add("covers", own.id, f"against({other.id})")
            if cover.is_sifted:
                yield own

    def document(self, root: Input, picks: Mapping[Input, str]) -> dict[str, Json]:
        """The instance that has these picks, with all left out that a default would put back."""
        changed: set[Input] = set()
        for picked in picks:
            own: Input | None = picked
            while own and own not in changed:
                changed.add(own)
                own = own.parent
        document = self._written(root, picks, changed)
        assert isinstance(document, dict)
        return document

    def _written(self, own: Input, picks: Mapping[Input, str], changed: set[Input]) -> object:
        if own not in changed and own.default is not MISSING:
            return own.default
        option = (own.spare | own.options).get(picks.get(own, own.usual))
        value = option.value if option else MISSING
        if isinstance(value, range):
            items = [self._written(item, picks, changed) for item in own.items[: len(value)]]
            return items if own.items else _completed([], own.field.schema)
        if value is not _MAPPING:
            if value is MISSING and picks.get(own, own.usual) == UNKNOWN:
                with suppress(NoExample):
                    return example_value(own.field.schema)
            return value
        if own.field not in self._least:
            self._least[own.field] = self._unread_part(own.field)
        given = own.default if isinstance(own.default, dict) else {}
        mapping = self._least[own.field] | given
        for name, member in own.children.items():
            is_implied = member not in changed and name not in given
            if is_implied and member.default is not MISSING:
                continue
            mapping[name] = self._written(member, picks, changed)
            if mapping[name] is MISSING:
                del mapping[name]
        return mapping

    @staticmethod
    def _unread_part(field: Field) -> dict[str, object]:
        """Examples for the required members that have no input."""
        required = [name for name in field.schema.get("required", ()) if name not in field.named]
        part = _completed({}, {**field.schema, "required": required}) if required else {}
        return part if isinstance(part, dict) else {}


def _size(length: Candidate) -> int:
    assert isinstance(length.value, range)
    return len(length.value)


def _is_mild(candidate: Candidate) -> bool:
    is_number = type(candidate.value) in (int, float)
    return is_number or (candidate.grade != "odd" and not candidate.family)


def _completed(partial: Json, schema: Schema) -> Json:
    try:
        return completed(partial, schema)
    except NoExample:
        return partial  # admission will refuse it
